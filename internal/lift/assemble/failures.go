package assemble

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/unit"
)

const nowhere = ast.NoOffset

// failedBody throws, and then has the functions that were inside, so that they can still be read.
func (as *assembler) failedBody(index int, failure string) *node {
	message := as.Text(fmt.Sprintf("function #%d was not decompiled", as.Cache.Functions[index].Object), nowhere)
	list := []*node{
		as.Comment("Not decompiled: " + failure + "."),
		as.Make(ast.Throw, nowhere, as.Make(ast.New, nowhere, as.Identifier(as.Global("Error"), nowhere), message)),
	}
	for _, child := range as.Results[index].Children {
		if holder := as.holderOf(child); holder != nil {
			list = append(list, as.Statement(holder))
		}
	}
	if len(list) > 2 {
		list = slices.Insert(list, 2, as.Comment("The functions that it creates:"))
	}
	return as.Block(list)
}

// holderOf puts a function where all that it says is allowed: a method in an object or a class.
func (as *assembler) holderOf(index int) *node {
	f, info := as.Functions[index], as.Infos[index]
	closure := as.Make(ast.Closure, nowhere)
	closure.SetFunc(f)
	var members []*node
	switch info.Form {
	case heap.MemberInitializer, heap.StaticInitializer:
		for _, field := range as.fields(&unit.Class{}, index, info.Form == heap.StaticInitializer) {
			members = append(members, field.Node)
		}
	case heap.Constructor:
		if info.DefaultConstructor {
			return nil
		}
		members = []*node{as.Property(ast.Method, as.Text("constructor", nowhere), closure, nowhere)}
	case heap.Method, heap.Getter, heap.Setter:
		method := as.Property(unit.MethodKinds[info.Form], as.Text(f.Name, nowhere), closure, nowhere)
		method.Flags |= ast.Computed
		closure = as.Make(ast.Object, nowhere, method)
	}
	names := privateNamesIn(append(members, closure))
	if members == nil && names == nil {
		return closure
	}
	if members == nil {
		members = []*node{as.Property(ast.Field, as.Text("function", nowhere), closure, nowhere)}
	}
	holder := as.Make(ast.Class, nowhere, as.Make(ast.Null, nowhere))
	holder.SetFunc(&ast.Function{Index: index, Parent: f.Parent, Strict: true})
	own := map[*ast.Variable]*ast.Variable{}
	for _, v := range names {
		own[v] = new(*v)
		holder.Append(as.Property(ast.Field, as.Make(ast.PrivateName, nowhere).Named(v), nil, nowhere))
	}
	holder.Append(members...)
	rename(holder, own)
	dropDirectives(holder)
	return holder
}

// mendDirectives deals with "use strict" where the parameters do not allow it. That is a method whose
// class was given up, or else no function that V8 compiled.
func (as *assembler) mendDirectives(order []int) {
	for _, index := range order {
		f := as.Functions[index]
		if !f.UseStrict || !slices.ContainsFunc(f.Params, func(n *node) bool { return n.Kind != ast.Identifier }) {
			continue
		}
		if f.UseStrict = false; f.Parent != nil && f.Parent.Failure == "" {
			f.Failure = "it is strict, in a place where its parameters do not allow that"
			f.Body.SetStatements(append(as.failedBody(index, f.Failure).Statements()[:2:2], f.Body.Statements()...))
			as.givenUp = append(as.givenUp, f)
		}
	}
}

// unknownParameters keeps the length of a function that was given up.
func (as *assembler) unknownParameters(index int, info heap.Function) (params []*node) {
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
		params = append(params, as.Identifier(v, nowhere))
	}
	return params
}
