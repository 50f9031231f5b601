package lift

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

const nowhere = ast.NoOffset

// failedBody throws, and then has the functions that were inside, so that they can still be read.
func (p *program) failedBody(index int, failure string) *node {
	message := p.text(fmt.Sprintf("function #%d was not decompiled", p.cache.Functions[index].Object), nowhere)
	list := []*node{
		p.comment("Not decompiled: " + failure + "."),
		p.make(ast.Throw, nowhere, p.make(ast.New, nowhere, p.identifier(p.global("Error"), nowhere), message)),
	}
	for _, child := range p.units[index].children {
		if holder := p.holderOf(child); holder != nil {
			list = append(list, p.statement(holder))
		}
	}
	if len(list) > 2 {
		list = slices.Insert(list, 2, p.comment("The functions that it creates:"))
	}
	return p.block(list)
}

// holderOf puts a function where all that it says is allowed: a method in an object or a class.
func (p *program) holderOf(index int) *node {
	f, info := p.functions[index], p.infos[index]
	closure := p.make(ast.Closure, nowhere)
	closure.SetFunc(f)
	var members []*node
	switch info.Form {
	case heap.MemberInitializer, heap.StaticInitializer:
		for _, field := range p.fields(&class{}, index, info.Form == heap.StaticInitializer) {
			members = append(members, field.node)
		}
	case heap.Constructor:
		if info.DefaultConstructor {
			return nil
		}
		members = []*node{p.property(ast.Method, p.text("constructor", nowhere), closure, nowhere)}
	case heap.Method, heap.Getter, heap.Setter:
		method := p.property(methodKinds[info.Form], p.text(f.Name, nowhere), closure, nowhere)
		method.Flags |= ast.Computed
		closure = p.make(ast.Object, nowhere, method)
	}
	names := privateNamesIn(append(members, closure))
	if members == nil && names == nil {
		return closure
	}
	if members == nil {
		members = []*node{p.property(ast.Field, p.text("function", nowhere), closure, nowhere)}
	}
	holder := p.make(ast.Class, nowhere, p.make(ast.Null, nowhere))
	holder.SetFunc(&ast.Function{Index: index, Parent: f.Parent, Strict: true})
	own := map[*ast.Variable]*ast.Variable{}
	for _, v := range names {
		own[v] = new(*v)
		holder.Append(p.property(ast.Field, p.make(ast.PrivateName, nowhere).Named(v), nil, nowhere))
	}
	holder.Append(members...)
	rename(holder, own)
	dropDirectives(holder)
	return holder
}

// privateNamesIn returns those that are used in some nodes and not declared there.
func privateNamesIn(nodes []*node) (names []*ast.Variable) {
	declared := map[*ast.Variable]bool{}
	for _, n := range nodes {
		ast.Walk(n, func(n *node) bool {
			if n.Kind == ast.Property && n.Key().Is(ast.PrivateName) {
				declared[n.Key().Var()] = true
			} else if _, seen := declared[n.Var()]; n.Kind == ast.PrivateName && !seen {
				names, declared[n.Var()] = append(names, n.Var()), false
			}
			return true
		})
	}
	if names = slices.DeleteFunc(names, func(v *ast.Variable) bool { return declared[v] }); len(names) == 0 {
		return nil
	}
	return names
}

// mendDirectives deals with "use strict" where the parameters do not allow it. That is a method whose
// class was given up, or else no function that V8 compiled.
func (p *program) mendDirectives(result *Program, order []int) {
	for _, index := range order {
		f := p.functions[index]
		if !f.UseStrict || !slices.ContainsFunc(f.Params, func(n *node) bool { return n.Kind != ast.Identifier }) {
			continue
		}
		if f.UseStrict = false; f.Parent != nil && f.Parent.Failure == "" {
			f.Failure = "it is strict, in a place where its parameters do not allow that"
			f.Body.SetStatements(append(p.failedBody(index, f.Failure).Statements()[:2:2], f.Body.Statements()...))
			result.GivenUp = append(result.GivenUp, f)
		}
	}
}

// declarePrivateNames adds the fields that a class lacks because its initializer was given up.
func (p *program) declarePrivateNames(n *node, classes []*node) {
	ast.Walk(n, func(inner *node) bool {
		isClass := inner.Kind == ast.Class || inner.Kind == ast.DeclareClass
		switch {
		case isClass && inner != n:
			p.declarePrivateNames(inner, append(classes, inner))
			return false
		case isClass:
			for _, m := range inner.Members() {
				if key := m.Key(); !key.Is(ast.PrivateName) {
					continue
				} else if p.declaredPrivate[key.Var()] == inner && m.Op != ast.Get && m.Op != ast.Set {
					p.makeStray(key)
				} else {
					put(&p.declaredPrivate, key.Var(), inner)
				}
			}
		case inner.Kind != ast.PrivateName || slices.Contains(classes, p.declaredPrivate[inner.Var()]):
		case len(classes) == 0:
			p.makeStray(inner)
		default:
			class, key := last(classes), *inner
			class.Append(p.property(ast.Field, &key, nil, nowhere))
			put(&p.declaredPrivate, inner.Var(), class)
			p.strayPrivateNames++
		}
		return true
	})
}

func (p *program) makeStray(name *node) {
	name.Kind = ast.String
	name.SetText(name.Var().Name)
	name.SetVar(nil)
	p.strayPrivateNames++
}

// unknownParameters keeps the length of a function that was given up.
func (p *program) unknownParameters(index int, info heap.Function) (params []*node) {
	// Some versions have 65,535 for the length of a function that they have not compiled.
	const mostCredible = 255
	count := max(info.Length, 0)
	if count > mostCredible {
		count = 0
	}
	switch info.Form {
	case heap.Setter:
		count = 1
	case heap.Getter, heap.Script, heap.ModuleForm:
		count = 0
	}
	for k := range int32(count) {
		v := &ast.Variable{Key: ast.Key{Kind: ast.Parameter, Function: int32(index), Index: k, Offset: nowhere}}
		params = append(params, p.identifier(v, nowhere))
	}
	return params
}

// header says what in the text is unknown or inferred.
func (p *program) header(result *Program, order []int) (comments []*node) {
	for _, index := range order {
		for _, ref := range p.units[index].doubtful {
			p.doubtful.Store(ref, true)
		}
	}
	unknown, inferred := 0, 0
	for ref := range p.doubtful.Range {
		if p.heap.Constant(ref.(decode.Value)).Kind == heap.Unknown {
			unknown++
		} else if !p.cache.ReadOnly(ref.(decode.Value)).ByUser {
			inferred++
		}
	}
	add := func(when bool, format string, args ...any) {
		if when {
			comments = append(comments, p.comment(fmt.Sprintf(format, args...)))
		}
	}
	add(unknown > 0, "Built-in names that are not known: %d. Each is written __unknown_…, so this text does not run as\n"+
		"the cache does. To name them, decompile with --runtime and the app's folder or its Node executable.", unknown)
	add(inferred > 0, "Built-in names that are inferred from other builds, and were not read from this one: %d.\n"+
		"To be certain of them, decompile with --runtime and the app's folder or its Node executable.", inferred)
	program := p.cache.Program()
	add(program.Opcodes == decode.Inferred, "The instructions of this V8 are inferred from those of %s, which fit all functions.", program.Profile)
	add(program.Opcodes == decode.Known && program.RuntimeNames == decode.Inferred, "The names of this V8's runtime functions are inferred from those of a similar build.")
	add(len(result.GivenUp) > 0, "Functions that are not decompiled, and only throw: %d.", len(result.GivenUp))
	add(p.strayPrivateNames > 0, "Private names whose declarations could not be read, and were made up for: %d.", p.strayPrivateNames)
	lost := 0
	for index, f := range result.Functions {
		if f == nil && p.cache.Functions[index].Parent < 0 {
			lost++
		}
	}
	add(lost > 0, "Functions of the cache that nothing here creates, and that are left out: %d.", lost)
	return comments
}
