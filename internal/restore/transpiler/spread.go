package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// spreads undoes `...` in arrays, calls and objects, and computed keys.
func (j *job) spreads() {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch n.Kind {
		case ast.Call:
			for _, undo := range []func(*ast.Node, *ast.Function) *ast.Node{j.spreadArray, j.spreadCall, j.spreadObject} {
				if changed := undo(n, at.In); changed != nil {
					return changed
				}
			}
		case ast.New:
			return boundConstruction(n)
		case ast.Sequence:
			return j.filledObject(n)
		}
		return nil
	})
	if j.has(helper.DefineProperty) {
		j.rewriteLists(j.definedKey)
	}
}

func isDenseArray(n *ast.Node) bool {
	return n.Is(ast.Array) && !slices.ContainsFunc(n.Elements(), func(n *ast.Node) bool { return n.Kind == ast.Hole })
}

// isRestParameter reports whether a node always has the array that a rest parameter was given.
func (j *job) isRestParameter(n *ast.Node) bool {
	b := j.local(n.Var())
	return n.Is(ast.Identifier) && b.IsConstant() && b.Node.Is(ast.Spread)
}

// elementsOf gives what stands for an array in a list.
func elementsOf(array *ast.Node) []*ast.Node {
	if isDenseArray(array) {
		return array.Elements()
	}
	return one(spread(array))
}

func (j *job) spreadArray(n *ast.Node, in *ast.Function) *ast.Node {
	first := n.Arg(0)
	switch {
	case j.calls(n, helper.ToArray, 1, 1), j.calls(n, helper.Read, 1, 1):
		return ast.Make(ast.Array, spread(first)).From(n)
	case j.calls(n, helper.CopyArray, 1, 1):
		return ast.Make(ast.Array, elementsOf(first)...).From(n)
	case j.called(n) == helper.SpreadAll:
		array := ast.Make(ast.Array).From(n)
		for _, arg := range n.Args() {
			array.Append(elementsOf(arg)...)
		}
		return array
	case j.calls(n, helper.SpreadArray, 2, 3) && first.Is(ast.Array) && isPlainValue(n.Arg(2)):
		first.Append(elementsOf(n.Arg(1))...)
		return first
	}
	array := receiverOf(n, "concat")
	isUnknown := func(arg *ast.Node) bool { return !isDenseArray(arg) && !j.isRestParameter(arg) }
	if !array.Is(ast.Array) || slices.ContainsFunc(n.Args(), isUnknown) {
		return nil
	}
	spreads := func(part *ast.Node) bool {
		return hasSpread(part.Elements()) || part.Is(ast.Identifier) && j.isLoweredToES5(in)
	}
	if !j.rebuilt[in] && !slices.ContainsFunc(n.Args(), spreads) && !spreads(array) {
		return nil
	}
	for _, arg := range n.Args() {
		array.Append(elementsOf(arg)...)
	}
	return array
}

// spreadCall is for `apply` with what is known to be an array: it also takes null and objects that cannot be iterated.
func (j *job) spreadCall(n *ast.Node, in *ast.Function) *ast.Node {
	if j.calls(n, helper.Construct, 2, 2) {
		return ast.Make(ast.New, slices.Concat(one(n.Arg(0)), elementsOf(n.Arg(1)))...).From(n)
	}
	callee, this, args := receiverOf(n, "apply"), n.Arg(0), n.Arg(1)
	if callee == nil || len(n.Args()) != 2 || this.Is(ast.Spread) || isMember(callee, "bind") || callee.Is(ast.Closure) {
		return nil
	}
	isLowered := isDenseArray(args) && (j.rebuilt[in] || hasSpread(args.Elements())) || j.isRestParameter(args)
	if !isLowered || !j.isLoweredToES5(in) {
		return nil
	}
	if isUndefined(this) {
		return ast.NewCall(asValue(callee, ast.Place{Parent: n, Part: ast.CalleePart}), elementsOf(args)...).From(n)
	}
	return ast.NewCall(ast.NewMember(callee, "call"), slices.Concat(one(this), elementsOf(args))...).From(n)
}

// boundConstruction undoes tsc's `new (C.bind.apply(C, [undefined, …]))()`.
func boundConstruction(n *ast.Node) *ast.Node {
	call := n.Callee()
	bind, args := receiverOf(call, "apply"), call.Arg(1)
	if !isMember(bind, "bind") || len(n.Args()) > 0 || len(call.Args()) != 2 || !isSame(heldBy(bind.Object()), call.Arg(0)) {
		return nil
	}
	if !isDenseArray(args) || !isUndefined(args.First()) {
		return nil
	}
	return ast.Make(ast.New, slices.Concat(one(bind.Object()), args.Elements()[1:])...).From(n)
}

// isPlainObject reports whether a node is a literal whose members mean the same in another literal, or when they are copied.
func isPlainObject(n *ast.Node) bool {
	return n.Is(ast.Object) && !slices.ContainsFunc(n.Members(), func(member *ast.Node) bool {
		usesSuper := member.IsMethod() && sameThisHas(isSuper, codeOf(member.Value().Func())...)
		return member.Op == ast.Get || member.Op == ast.Set || member.HasKey("__proto__") || usesSuper
	})
}

func assignsObjects(n *ast.Node) bool {
	return receiverOf(n, "assign").IsGlobal("Object") && len(n.Args()) == 2 && !hasSpread(n.Args())
}

// isObjectSpreadMark reports whether a node is a spread as tsc spells it. Authors give Object.assign all of its
// sources at once, and it is not quite a spread: it calls setters, such as that of `__proto__`.
func isObjectSpreadMark(n *ast.Node) bool {
	return assignsObjects(n) && assignsObjects(n.Arg(0)) && isPlainObject(n.Arg(0).Arg(0))
}

func (j *job) spreadObject(n *ast.Node, _ *ast.Function) *ast.Node {
	role, object, sources := j.called(n), n.Arg(0), n.Args()
	switch {
	case isObjectSpreadMark(n):
		object, sources = object.Arg(0), []*ast.Node{nil, object.Arg(1), n.Arg(1)}
	case !object.Is(ast.Object):
		return nil
	case j.calls(n, helper.DefineProperty, 3, 3):
		object.Append(newProperty(ast.Init, n.Arg(1), n.Arg(2)))
		return object
	case role == helper.Assign && isPlainObject(object), assignsObjects(n) && j.madeNodes[object]:
	case role != helper.ObjectSpread && role != helper.SpreadValues && role != helper.SpreadLiteral:
		return nil
	}
	// These helpers copy a literal's accessors as they are.
	isLiteral := func(index int) bool {
		return role == helper.SpreadLiteral || role == helper.ObjectSpread && index%2 == 0
	}
	for index := 1; index < len(sources); index++ {
		if isLiteral(index) && !sources[index].Is(ast.Object) {
			return nil
		}
	}
	for index := 1; index < len(sources); index++ {
		if source := sources[index]; isLiteral(index) || isPlainObject(source) {
			object.Append(source.Members()...)
		} else {
			object.Append(spread(source))
		}
	}
	return j.note(object)
}

// definedKey puts a key that swc defines in the next statement into its literal.
func (j *job) definedKey(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	call := expressionOf(list[index])
	if _, begun := assignedVariable(call.Arg(0)); j.calls(call, helper.DefineProperty, 3, 3) && begun.Is(ast.Object) {
		first := ast.NewStatement(call.Arg(0).Shallow())
		call.Arg(0).Become(call.Arg(0).Target().Shallow())
		return index, index + 1, []*ast.Node{first, list[index]}
	}
	v, object := assignedVariable(nth(list, index-1))
	if !j.calls(call, helper.DefineProperty, 3, 3) || !object.Is(ast.Object) || !call.Arg(0).IsVariable(v) {
		return 0, 0, nil
	}
	if b := j.local(v); b == nil || b.Captured || countUses(v, call) > 1 {
		return 0, 0, nil
	}
	j.forget(call.Arg(0))
	object.Append(newProperty(ast.Init, call.Arg(1), call.Arg(2)))
	return index, index + 1, nil
}

// filledObject undoes `(t.a = x, t.b = y, t)`, by which a state machine finishes a literal after a `yield`.
func (j *job) filledObject(n *ast.Node) *ast.Node {
	parts := n.Elements()
	v := last(parts).Var()
	if !last(parts).Is(ast.Identifier) || !j.loose[v] || j.reads(v) != len(parts) || j.local(v).Captured {
		return nil
	}
	begun := j.local(v).Value()
	if !isPlainObject(begun) {
		return nil
	}
	object := ast.Make(ast.Object).From(n)
	if len(begun.Members()) > 0 {
		object.Append(spread(last(parts)))
	}
	for _, part := range parts[:len(parts)-1] {
		target, value := assigned(part)
		if !target.Is(ast.Member) || !target.Object().IsVariable(v) || !target.Key().Is(ast.String) || target.HasKey("__proto__") {
			return nil
		}
		object.Append(newProperty(ast.Init, target.Key(), value))
	}
	return object
}

// withoutSpreadLiteral opens a literal that a temporary left as the first spread of another.
func withoutSpreadLiteral(n *ast.Node) *ast.Node {
	if first := n.First(); first.Is(ast.Spread) && isPlainObject(first.Operand()) {
		n.SetMembers(slices.Concat(first.Operand().Members(), n.Members()[1:]))
		return n
	}
	return nil
}
