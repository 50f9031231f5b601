package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// The flags of Babel's helper for `super.key`.
const (
	superOfPrototype = 1
	superAsCall      = 2
)

// home is a member of a class, whose code may say `super`.
type home struct {
	*job
	class, member *ast.Node
}

func (j *job) superAccesses() {
	j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		for _, member := range n.Members() {
			if member.IsMethod() {
				j.inlineSuperAccessors(member.Value().Func())
			}
			if isClass(n) && n.Heritage() != nil {
				home{j, n, member}.restore()
			}
		}
		return nil
	})
}

func (h home) restore() {
	code := one(h.member.Value())
	if h.member.IsMethod() {
		code = codeOf(h.member.Value().Func())
	}
	for _, part := range code {
		walkSameThis(part, func(n *ast.Node) {
			if changed := h.access(n); changed != nil {
				n.Become(changed)
				h.Changed()
			}
		})
	}
}

func newSuperMember(key, from *ast.Node) *ast.Node {
	return ast.Make(ast.Member, ast.Make(ast.Super).From(from), key).From(from)
}

// sideOf returns `C` for what stands for the member's own side of C: its prototype, or itself for a static one.
func (h home) sideOf(n *ast.Node) *ast.Node {
	switch {
	case h.member.Has(ast.Static):
		return n
	case isMember(n, "prototype"):
		return n.Object()
	}
	return nil
}

func (h home) isOwnClass(n *ast.Node) bool {
	return n.Is(ast.Identifier) && (n.Var() == h.class.Var() || h.valueOf(n) == h.class)
}

func (h home) isBabels(call *ast.Node, asCall int) bool {
	if !h.member.Has(ast.Static) {
		asCall |= superOfPrototype
	}
	return h.calls(call, helper.SuperGet, 3, 4) && h.isOwnClass(call.Arg(0)) && call.Arg(2).Is(ast.This) &&
		(integer(call.Arg(3)) == asCall || asCall == 0 && call.Arg(3) == nil)
}

func (h home) access(n *ast.Node) *ast.Node {
	first := n.Arg(0)
	switch {
	case h.isBabels(n, 0):
		return newSuperMember(n.Arg(1), n)
	case n.Is(ast.Call) && h.isBabels(n.Callee(), superAsCall) && len(n.Args()) == 1 && !first.Is(ast.Spread):
		return ast.NewCall(newSuperMember(n.Callee().Arg(1), n), elementsOf(first)...)
	case h.calls(n, helper.Get, 3, 3) && n.Arg(2).Is(ast.This) &&
		h.calls(first, helper.GetPrototypeOf, 1, 1) && h.isOwnClass(h.sideOf(first.Arg(0))):
		return newSuperMember(n.Arg(1), n)
	case h.calls(n, helper.SuperGetOf, 3, 3) && n.Arg(1).Is(ast.This) && h.isOwnClass(h.sideOf(first)):
		return newSuperMember(n.Arg(2), n)
	case h.calls(n, helper.AssertThis, 1, 1) && first.Is(ast.This):
		return first
	}
	i, base := invocationOf(n), h.class.Heritage()
	callsBase := i.this.Is(ast.This) && i.callee.Is(ast.Member) && isSame(h.sideOf(i.callee.Object()), base)
	if callsBase && h.madeClasses[h.class.Func()] && h.local(base.Var()).IsConstant() {
		i.callee.SetObject(ast.Make(ast.Super).From(i.callee))
		return n
	}
	return nil
}

// superRead returns the member that a node reads, if it is `() => super.key`.
func superRead(n *ast.Node) *ast.Node {
	if !n.Is(ast.Closure) || !n.Func().Arrow || !isPlainFunction(n.Func()) || len(n.Func().Params) > 0 {
		return nil
	}
	if member := returned(only(n.Func().Body)); member.Object().Is(ast.Super) && isKnownString(member.Key()) {
		return member
	}
	return nil
}

// isSuperMirror reports whether a node is tsc's `Object.create(null, { key: { get: () => super.key } })`.
func isSuperMirror(n *ast.Node) bool {
	if !receiverOf(n, "create").IsGlobal("Object") || len(n.Args()) != 2 || !isNull(n.Arg(0)) || !n.Arg(1).Is(ast.Object) {
		return false
	}
	for _, member := range n.Arg(1).Members() {
		read := superRead(optionsOf(member.Value(), "get")["get"])
		if member.Op != ast.Init || !isKnownString(member.Key()) || !read.HasKey(member.Key().Text()) {
			return false
		}
	}
	return true
}

// inlineSuperAccessors drops what let a generator that is now the method itself reach `super`.
func (j *job) inlineSuperAccessors(f *ast.Function) {
	if !j.made[f] {
		return
	}
	isCallee := map[*ast.Node]bool{} // where a member would give `this`
	walkSameThis(f.Body, func(n *ast.Node) {
		holder := n.Head()
		if n.Is(ast.Call) && len(n.Args()) == 0 && superRead(holder) != nil && !isCallee[n] {
			n.Become(superRead(holder))
			j.Changed()
			return
		}
		isCallee[n.Callee()] = true
		b := j.local(holder.Var())
		if !holder.Is(ast.Identifier) || !b.IsConstant() || b.Scope.Function != f || b.Keyword == scope.Parameter {
			return
		}
		switch value := b.Value(); {
		case n.Is(ast.Member) && isSuperMirror(value) && hasMember(value.Arg(1), n.Key()):
			n.SetObject(ast.Make(ast.Super).From(n))
		case n.Is(ast.Call) && len(n.Args()) == 0 && superRead(value) != nil && !isCallee[n]:
			n.Become(ast.Clone(superRead(value)))
		default:
			return
		}
		j.loose[b.Variable] = true
		j.Changed()
	})
}

func hasMember(object, key *ast.Node) bool {
	for _, member := range object.Members() {
		if isKnownString(key) && member.HasKey(key.Text()) {
			return true
		}
	}
	return false
}
