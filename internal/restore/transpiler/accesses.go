package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// access is a use of a private member, as one of the tools spells it.
type access struct {
	object *ast.Node
	// state is the WeakMap of a field; for other members it is a WeakSet, or the class if they are static.
	state *ast.Node
	// cell is the object that has a static field's value, or a static accessor's functions.
	cell                   *ast.Node
	method, getter, setter *ast.Node
	// value is what is assigned.
	value *ast.Node
	// isTest says that it is `#name in object`, and passesObject that an accessor has its object as a parameter.
	isTest, passesObject bool
}

// accessOf returns one without an object if a node is none.
func (j *job) accessOf(n *ast.Node) access {
	a, b, c, d := n.Arg(0), n.Arg(1), n.Arg(2), n.Arg(3)
	switch {
	case n.Is(ast.Member):
		return j.placeOf(n)
	case j.calls(n, helper.PrivateGet, 2, 4):
		return byKind(access{object: a, state: b}, c, d)
	case j.calls(n, helper.PrivateSet, 3, 5) && !d.IsString("m"):
		return byKind(access{object: a, state: b, value: c}, d, n.Arg(4))
	case j.calls(n, helper.PrivateIn, 2, 2):
		return access{object: b, state: a, isTest: true}
	case len(n.Args()) == 1 && j.calls(a, helper.CheckIn, 1, 1) && receiverOf(n, "has") != nil:
		return access{object: a.Arg(0), state: receiverOf(n, "has"), isTest: true}
	case j.calls(n, helper.MapGet, 2, 2):
		return access{object: b, state: a}
	case j.calls(n, helper.MapSet, 3, 3):
		return access{object: b, state: a, value: c}
	case j.calls(n, helper.AssertBrand, 3, 3):
		return access{object: b, state: a, method: c}
	case j.calls(n, helper.BrandGet, 3, 3):
		return access{object: b, state: a, getter: c, passesObject: true}
	case j.calls(n, helper.BrandSet, 4, 4):
		return access{object: c, state: a, setter: b, value: d, passesObject: true}
	case j.calls(n, helper.MemberGet, 2, 3):
		return access{object: a, state: b, getter: c}
	case j.calls(n, helper.MemberSet, 3, 4):
		return access{object: a, state: b, value: c, setter: d}
	case j.calls(n, helper.MethodGet, 3, 3), j.calls(n, helper.StaticMethod, 3, 3):
		return access{object: a, state: b, method: c}
	case j.calls(n, helper.DescriptorGet, 2, 2), j.calls(n, helper.DescriptorSet, 3, 3):
		return access{object: a, state: b, value: c}
	case j.calls(n, helper.StaticGet, 3, 3), j.calls(n, helper.StaticSet, 4, 4):
		return access{object: a, state: b, cell: c, value: d}
	}
	return access{}
}

// byKind reads the last arguments of tsc's helpers.
func byKind(a access, kind, held *ast.Node) access {
	switch {
	case kind == nil || kind.IsString("f"):
		a.cell = held
	case kind.IsString("m") && held != nil:
		a.method = held
	case kind.IsString("a") && held != nil && a.value == nil:
		a.getter = held
	case kind.IsString("a") && held != nil:
		a.setter = held
	default:
		return access{}
	}
	return a
}

// placeOf is accessOf for the members that stand for a private one where it is updated or destructured into.
func (j *job) placeOf(member *ast.Node) access {
	call := member.Object()
	a, b, c := call.Arg(0), call.Arg(1), call.Arg(2)
	switch {
	case isMember(member, "_") && j.calls(call, helper.MemberWrapper, 2, 2),
		isMember(member, "value") && j.calls(call, helper.DescriptorUpdate, 2, 2):
		return access{object: a, state: b}
	case isMember(member, "value") && j.calls(call, helper.StaticUpdate, 3, 3):
		return access{object: a, state: b, cell: c}
	case isMember(member, "_") && j.calls(call, helper.AssertBrand, 3, 3):
		return access{object: b, state: a, cell: c}
	}
	return access{}
}

// addition takes apart a statement that gives an object a private field, or the brand of private methods.
func (j *job) addition(statement *ast.Node) (object, state, value *ast.Node) {
	n := expressionOf(statement)
	isTSCs := j.has(helper.PrivateGet, helper.PrivateSet) && !hasSpread(n.Args())
	switch {
	case j.calls(n, helper.MapAdd, 2, 3), j.calls(n, helper.SetAdd, 2, 2):
		object, state, value = n.Arg(0), n.Arg(1), n.Arg(2)
	case isTSCs && receiverOf(n, "set") != nil && len(n.Args()) == 2, isTSCs && receiverOf(n, "add") != nil && len(n.Args()) == 1:
		object, state, value = n.Arg(0), n.Callee().Object(), n.Arg(1)
	}
	if !state.Is(ast.Identifier) || !isCollection(j.valueOf(state)) {
		return nil, nil, nil
	}
	return object, state, value
}

func isCollection(n *ast.Node) bool {
	return n.Is(ast.New) && len(n.Args()) == 0 && (n.Callee().IsGlobal("WeakMap") || n.Callee().IsGlobal("WeakSet"))
}
