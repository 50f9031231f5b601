package transpiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

var privateRoles = []helper.Role{
	helper.PrivateGet, helper.PrivateSet, helper.MapAdd, helper.SetAdd, helper.AssertBrand, helper.StaticGet, helper.StaticSet,
	helper.StaticMethod,
}

// privateMembers gives a class all of its private members, or none if a variable of theirs has another use.
func (j *job) privateMembers() {
	spent := map[*ast.Variable]bool{}
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		class := list[index]
		for !isClass(class) && (class.Is(ast.Expression) || class.Is(ast.Declare) || class.Is(ast.Assign) || class.Is(ast.Return)) {
			class = class.Value()
		}
		if !isClass(class) || class.Func() == nil {
			return 0, 0, nil
		}
		p := &privacy{
			job: j, class: class,
			explained: map[*ast.Variable]int{}, members: map[*ast.Variable]*private{}, brands: map[*ast.Variable]ast.Flags{},
		}
		p.noteNames()
		p.readConstructor()
		staying, count := p.readStatics(list[index+1:], isWrapped(class, list, at))
		if p.readUses(); !p.isWhole(staying) {
			return 0, 0, nil
		}
		p.commit(spent)
		return index, index + 1 + count, append(one(list[index]), staying...)
	})
	j.dropFunctions(spent)
}

// private is one member, by the variable that a tool has for it.
type private struct {
	name    *ast.Variable
	isField bool
	flags   ast.Flags
}

// privacy is what has been read of one class. The tree stays as it is until commit.
type privacy struct {
	*job
	class     *ast.Node
	explained map[*ast.Variable]int // reads
	members   map[*ast.Variable]*private
	brands    map[*ast.Variable]ast.Flags
	// code is searched for uses, and grows by the functions that those name.
	code    []*ast.Node
	changes []func()
	// isNameTaken has the private names in the class, and lost those that are to be made up.
	isNameTaken map[string]bool
	lost        []*ast.Variable
	isBroken    bool
}

func (p *privacy) require(holds bool) bool {
	p.isBroken = p.isBroken || !holds
	return holds
}

func (p *privacy) later(change func()) { p.changes = append(p.changes, change) }

func (p *privacy) add(v *ast.Variable, isField bool, flags ast.Flags) *private {
	p.require(p.members[v] == nil)
	member := &private{p.privateName(v), isField, flags}
	p.members[v] = member
	return member
}

func (m *private) key(from *ast.Node) *ast.Node {
	return ast.Make(ast.PrivateName).Named(m.name).From(from)
}

var privateAffixes = lazy.Regexp(`^_+([gs]et_)?|^[gs]et_|_(fn|[gs]et)\d*$`)

// privateName takes the author's from the tool's variable.
func (p *privacy) privateName(v *ast.Variable) *ast.Variable {
	stem := strings.TrimPrefix(v.Name, "_"+strings.TrimPrefix(p.class.Func().Name, "_")+"_")
	name := &ast.Variable{Name: "#" + privateAffixes().ReplaceAllString(stem, ""), Source: v.Source, Key: v.Key, ReadOnly: v.ReadOnly}
	isTaken := p.isNameTaken[name.Name] || name.Name == "#constructor"
	isSpelt := v.Source != ast.MadeUp && len(v.Name) > 2 && !minified.IsHexadecimal(v.Name)
	if isTaken || !isSpelt || !ast.IsPlainName(name.Name[1:]) {
		name.Name, name.Source = "", ast.MadeUp
		p.lost = append(p.lost, name)
	}
	p.isNameTaken[name.Name] = true
	return name
}

func (p *privacy) noteNames() {
	p.isNameTaken = map[string]bool{}
	ast.Walk(p.class, func(n *ast.Node) bool {
		if n.Is(ast.PrivateName) {
			p.isNameTaken[n.Var().Name] = true
		}
		return true
	})
}

// declare reads what a field or swc's accessor begins with, and returns the field's value.
func (p *privacy) declare(v *ast.Variable, value *ast.Node, isDescriptor bool, flags ast.Flags) (*private, *ast.Node) {
	if !isDescriptor {
		return p.add(v, true, flags), value
	}
	if options := optionsOf(value, "writable", "value", "_"); options["value"] != nil || options["_"] != nil {
		p.require(len(options) == 1 || len(options) == 2 && options["writable"].Is(ast.True))
		return p.add(v, true, flags), cmp.Or(options["value"], options["_"])
	}
	options, member := optionsOf(value, "get", "set"), p.add(v, false, flags)
	p.require(len(options) > 0)
	for index, op := range []ast.Op{ast.Get, ast.Set} {
		if function := options[[]string{"get", "set"}[index]]; !isNothing(function) {
			p.takeFunction(member, op, function, false)
			p.explained[function.Var()]++
		}
	}
	return member, nil
}

func (p *privacy) readConstructor() {
	start := firstOwnStatement(p.class)
	if start < 0 {
		return
	}
	body := p.class.Func().Body
	for _, statement := range body.Statements()[start:] {
		object, state, value := p.addition(statement)
		if !object.Is(ast.This) {
			continue
		}
		p.explained[state.Var()]++
		member := p.readAddition(state, &value, 0)
		p.later(func() {
			if member != nil && member.isField {
				addField(p.class, newField(p.class, member.key(state), nil, 0))
			}
			if value == nil || isUndefined(value) {
				body.SetStatements(slices.DeleteFunc(body.Statements(), func(n *ast.Node) bool { return n == statement }))
				return
			}
			statement.SetValue(p.note(assign(ast.Make(ast.Member, object, member.key(state)).From(state), value)))
		})
	}
}

// readAddition returns nil for a brand. It leaves in value what a field begins with.
func (p *privacy) readAddition(state *ast.Node, value **ast.Node, flags ast.Flags) (member *private) {
	if p.valueOf(state).Callee().IsGlobal("WeakSet") {
		p.require(*value == nil)
		p.brands[state.Var()] = flags
		return nil
	}
	member, *value = p.declare(state.Var(), *value, p.has(helper.DescriptorGet, helper.DescriptorSet, helper.DescriptorUpdate), flags)
	return member
}

// readStatics reads the statements after the class that give it static members, and returns those among them that stay.
func (p *privacy) readStatics(list []*ast.Node, isWrapped bool) (staying []*ast.Node, count int) {
	if !p.class.Is(ast.DeclareClass) {
		return nil, 0
	}
	var passed []*ast.Node
	for index, statement := range list {
		object, state, value := p.addition(statement)
		v, held := assignedVariable(statement)
		var member *private
		switch field := p.staticField(p.class, statement, isWrapped); {
		case object.IsVariable(p.class.Var()):
			p.explained[state.Var()]++
			member = p.readAddition(state, &value, ast.Static)
		case p.isCell(v, held):
			p.explained[v] = 0
			member, value = p.declare(v, held, true, ast.Static)
		case field != nil:
			p.code = append(p.code, field)
			p.later(func() { addField(p.class, field) })
		case isHoisted(statement) || isExportOf(p.class, statement) || isCollection(held) || held.Is(ast.Closure):
			passed = append(passed, statement)
			continue
		default:
			return staying, count
		}
		if member != nil && member.isField && p.require(canBeStaticValue(value)) {
			p.code = append(p.code, value)
			p.later(func() { addField(p.class, newField(p.class, member.key(statement), value, ast.Static)) })
		}
		staying, count = slices.Clone(passed), index+1
	}
	return staying, count
}

// isCell reports whether a variable is given the object in which a helper finds a static member.
func (p *privacy) isCell(v *ast.Variable, value *ast.Node) bool {
	b := p.local(v)
	if !value.Is(ast.Object) || !b.IsConstant() {
		return false
	}
	for u := range b.Uses() {
		givesPlace := p.calls(u.Parent, helper.AssertBrand, 3, 3) || p.calls(u.Parent, helper.StaticUpdate, 3, 3)
		if givesPlace || p.accessOf(u.Parent).cell == u.Node {
			return true
		}
	}
	return false
}

// takeFunction makes a member of the function that a node is or holds.
func (p *privacy) takeFunction(member *private, op ast.Op, holder *ast.Node, passesObject bool) {
	site := p.valueOf(holder)
	if !p.require(site.SpellsFunction() && !p.isHelperCode[site.Func()] && (!passesObject || len(site.Func().Params) > 0)) {
		return
	}
	f := new(*site.Func())
	closure := ast.NewClosure(f).From(site)
	if passesObject {
		object := f.Params[0]
		p.require(object.Is(ast.Identifier) && !sameThisHas(dependsOnCall, codeOf(f)...) && countUses(object.Var(), f.Params...) == 1)
		f.Params = f.Params[1:]
		p.later(func() {
			f.Body.SetStatements(append(one(declare(ast.Var, object, ast.Make(ast.This).From(object))), f.Body.Statements()...))
		})
	}
	method := p.method(op, member.key(site), closure, member.flags)
	p.require(method != nil && !ast.Contains(closure, needsSloppyCode))
	p.code = append(p.code, closure)
	p.later(func() {
		original := site.Func()
		*original = *f
		closure.SetFunc(original)
		if makeStrict(method); site.Is(ast.Closure) {
			site.Become(ast.Make(ast.Undefined).From(site))
		}
		original.Self, original.Name = nil, member.name.Name
		p.class.Append(method)
	})
}

func (p *privacy) readUses() {
	p.code = append(p.code, p.class.Members()...)
	for index := 0; index < len(p.code) && !p.isBroken; index++ {
		var visit func(n *ast.Node) bool
		visit = func(n *ast.Node) bool {
			a := p.accessOf(n)
			if a.object == nil || !p.isOwnState(a.state) {
				return true
			}
			p.readUse(n, a)
			ast.Walk(a.object, visit)
			ast.Walk(a.value, visit)
			return false
		}
		ast.Walk(p.code[index], visit)
	}
}

func (p *privacy) isOwnState(state *ast.Node) bool {
	_, isBrand := p.brands[state.Var()]
	return state.Is(ast.Identifier) && (isBrand || p.members[state.Var()] != nil || state.Var() == p.class.Var())
}

func (p *privacy) readUse(n *ast.Node, a access) {
	holder := cmp.Or(a.cell, a.method, a.getter, a.setter, a.state)
	flags, isBrand := p.brands[a.state.Var()]
	if a.state.Var() == p.class.Var() {
		flags, isBrand = ast.Static, true
	} else {
		p.explained[a.state.Var()]++
	}
	v := cmp.Or(holder.Var(), new(ast.Variable)) // a minifier may have put the function itself there
	if holder != a.state && holder.Is(ast.Identifier) {
		p.explained[v]++
	}
	if isFunction := holder != a.state && holder != a.cell; isFunction && p.members[v] == nil {
		op := map[*ast.Node]ast.Op{a.method: ast.Method, a.getter: ast.Get, a.setter: ast.Set}[holder]
		p.takeFunction(p.add(v, false, flags), op, holder, a.passesObject)
		if b := p.local(v); holder.Is(ast.Identifier) { // its function must see no more than the class does
			p.require(b.IsConstant() && isVisibleFrom(writeOf(b).Scope, p.Scopes().Of(a.state.Var())))
		}
	}
	member := p.members[v]
	if !p.require(member != nil && isBrand == (holder != a.state)) {
		return
	}
	p.later(func() {
		place := ast.Make(ast.Member, a.object, member.key(n)).From(n)
		switch {
		case a.isTest:
			n.Become(binary(ast.In, member.key(n), a.object))
		case a.value != nil:
			n.Become(assign(place, a.value).From(n))
		default:
			n.Become(place)
		}
	})
}

// isWhole takes the statements that a static value is to be moved before.
func (p *privacy) isWhole(passed []*ast.Node) bool {
	delete(p.explained, nil)
	for v, count := range p.explained {
		p.require(p.reads(v) == count)
	}
	for _, statement := range passed {
		v, _ := assignedVariable(statement)
		_, goes := p.explained[v]
		p.require(v == nil || goes)
	}
	return !p.isBroken && len(p.explained) > 0 && len(p.members) > 0
}

func (p *privacy) commit(spent map[*ast.Variable]bool) {
	for _, name := range p.lost {
		p.privateCount++
		name.Name = fmt.Sprint("#private", p.privateCount)
	}
	for _, change := range p.changes {
		change()
	}
	for v := range p.explained {
		p.loose[v], spent[v] = true, true
	}
	dropDefaultConstructor(p.class)
}
