package verify

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// Where a step of V8's has no syntax, the decompiler spells it out with built-ins. Those are taken to be the originals.

// instructionOf returns the instruction that a node says it stands for; one that does nothing if there is none.
func (t *tree) instructionOf(n *ast.Node) *ir.Instruction {
	if i := t.bytecode.f.At(n.Origin.Offset); i != ir.None && i < t.bytecode.f.Length {
		return t.bytecode.at(i)
	}
	return &ir.Instruction{}
}

// isBuiltIn reports whether a node is a global that the bytecode does not read itself.
func (t *tree) isBuiltIn(n *ast.Node, name string) bool {
	if !n.Is(ast.Identifier) || n.Var().Name != name {
		return false
	}
	b, withs := t.scope.resolve(name)
	return b == nil && withs == 0 && !t.isReadByName(n)
}

func (t *tree) isReadByName(n *ast.Node) bool {
	in := t.instructionOf(n)
	return in.Op == ir.LoadGlobal || in.Op == ir.LoadLookup || in.Name == "LoadLookupSlotForCall"
}

func (t *tree) isBuiltInMember(n *ast.Node, object, key string) bool {
	return n.Is(ast.Member) && t.isBuiltIn(n.Object(), object) && n.HasKey(key)
}

// onlyProperty returns the member of an object literal that has just one, with a value.
func onlyProperty(n *ast.Node) *ast.Node {
	if members := n.Members(); n.Is(ast.Object) && len(members) == 1 && members[0].IsOp(ast.Property, ast.Init) {
		return members[0]
	}
	return nil
}

// standIn translates an expression if it is one of those forms.
func (t *tree) standIn(n *ast.Node) (result operand, ok bool) {
	switch n.Kind {
	case ast.Member:
		return t.memberStandIn(n)
	case ast.New:
		switch hasMessage := len(n.Args()) == 1 && n.Arg(0).Is(ast.String); {
		case hasMessage && t.isBuiltIn(n.Callee(), "TypeError"):
			return t.constant(typeError), true
		case hasMessage && t.isBuiltIn(n.Callee(), "ReferenceError"):
			return t.constant(referenceError), true
		}
	case ast.Call:
		if t.isBuiltInMember(n.Callee(), "Reflect", "apply") && len(n.Args()) == 3 && n.Arg(2).Is(ast.Array) {
			function := t.expression(n.Arg(0))
			return t.invoke(calling, n.Arg(2).Elements(), function, t.expression(n.Arg(1))), true
		}
	}
	return 0, false
}

func (t *tree) memberStandIn(n *ast.Node) (result operand, ok bool) {
	switch object := n.Object(); object.Kind {
	case ast.Object:
		// `{ f: function () {} }.f` only gives a name.
		p := onlyProperty(object)
		if p != nil && p.Value().Func() != nil && !p.Has(ast.Computed) && !isPrototype(p) && p.Key().Is(ast.String) &&
			n.HasKey(p.Key().Text()) && t.instructionOf(n).Op != ir.Get {
			return t.named(p.Value(), p.Key().Text()), true
		}
	case ast.Call:
		// `Reflect.ownKeys({ [x]: 0 })[0]` makes a key of x.
		if p := onlyProperty(object.Arg(0)); p.Has(ast.Computed) && p.Value().Kind.IsLiteral() && n.Key().IsNumber(0) &&
			len(object.Args()) == 1 && t.isBuiltInMember(object.Callee(), "Reflect", "ownKeys") {
			return t.key(p), true
		}
	case ast.Identifier:
		if t.isBuiltInMember(n, "Symbol", "iterator") {
			return t.constant(iteratorSymbol), true
		}
	}
	return 0, false
}

// doubtBuiltIn is for a use of a global that is in none of those forms.
func (t *tree) doubtBuiltIn(n *ast.Node) {
	switch name := n.Var().Name; name {
	case "Object", "Reflect", "Symbol", "Error", "TypeError", "ReferenceError", "SyntaxError":
		if t.isBuiltIn(n, name) {
			t.doubt("the text calls a built-in function for a step of V8's own")
		}
	}
}
