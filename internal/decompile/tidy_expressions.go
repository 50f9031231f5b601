package decompile

import (
	"github.com/jscls/jscls/internal/heap"
	"github.com/jscls/jscls/internal/jsast"
)

func (t *tidier) pattern(n *node) *node {
	switch {
	case n == nil || n.Kind == jsast.Identifier || n.Kind == jsast.Hole:
	case n.Kind == jsast.Default:
		n.Kids[0], n.Kids[1] = t.pattern(n.Kids[0]), t.named(n.Kids[0], n.Kids[1])
	case n.Kind == jsast.Property:
		n.Kids[0], n.Kids[1] = t.expression(n.Kids[0]), t.pattern(n.Kids[1])
	case n.Kind == jsast.Member:
		return t.expression(n)
	default:
		for k, kid := range n.Kids {
			n.Kids[k] = t.pattern(kid)
		}
	}
	return n
}

// named tidies a value that may take its name from a target, and so tells a register's name.
func (t *tidier) named(target, value *node) *node {
	if target.Is(jsast.Identifier) && (value.Kind == jsast.Class || value.Kind == jsast.Closure && value.Func.Self == nil) {
		name := t.infos[value.Func.Index].Name
		if isRegister(target.Var) && target.Var.Name == "" && value.Func.Index != t.index {
			t.name(target.Var, name)
		}
		if value.Kind == jsast.Class && (target.Var.Name == value.Func.Name || target.Var.Name == "" && (isRegister(target.Var) || value.Func.Name == "default")) {
			value.Flags |= explicit
		}
	}
	return t.expression(value)
}

func (t *tidier) expression(n *node) *node {
	switch n.Kind {
	case jsast.Identifier, jsast.This:
		n.Flags &^= checks | explicit
		return n
	case jsast.Assign:
		return t.assignment(n)
	case jsast.Class:
		t.tidyClass(n)
		return n
	case jsast.Property:
		if n.Kids[0] != nil && n.Kids[1].Is(jsast.Class) && (n.Has(jsast.Computed) || n.Kids[0].Text == n.Kids[1].Func.Name) {
			n.Kids[1].Flags |= explicit
		}
	case jsast.Array, jsast.Object:
		n.Num = 0
	case jsast.Template:
		if n.Has(explicit) {
			t.giveUp("a template's strings are used without its tag")
		}
	case jsast.Binary:
		t.regroup(n)
	}
	n.Flags &^= privateFlags
	for k, kid := range n.Kids {
		if kid != nil {
			n.Kids[k] = t.expression(kid)
		}
	}
	if n.Kind == jsast.Default || n.Kind >= jsast.FirstPrivateKind {
		return t.spellOut(n)
	}
	return t.factorNot(n)
}

// factorNot makes `!(a < b && c)` of `!(a < b) || !c`.
func (t *tidier) factorNot(n *node) *node {
	if n.Kind != jsast.Binary || n.Op != jsast.And && n.Op != jsast.Or {
		return n
	}
	left, right := n.Kids[0], n.Kids[1]
	if !isOperator(left, jsast.Unary, jsast.Not) || !isOperator(right, jsast.Unary, jsast.Not) || left.Kids[0].Kind != jsast.Binary && right.Kids[0].Kind != jsast.Binary {
		return n
	}
	n.Op, n.Kids[0], n.Kids[1] = opposites[n.Op], left.Kids[0], right.Kids[0]
	t.regroup(n)
	return t.not(n)
}

// regroup makes `a && b && c` of `a && (b && c)`, which jumps do not tell apart.
func (t *tidier) regroup(n *node) {
	for n.Op.IsLogical() && isOperator(n.Kids[1], jsast.Binary, n.Op) {
		right := n.Kids[1]
		n.Kids[0], n.Kids[1], right.Kids[0], right.Kids[1] = right, right.Kids[1], n.Kids[0], right.Kids[0]
	}
}

func (t *tidier) assignment(n *node) *node {
	target, value := n.Kids[0], n.Kids[1]
	if n.Op == jsast.NoOp && target.Kind == jsast.Identifier && !target.Has(initializes) && value.Kind == jsast.Binary && value.Op < jsast.And && sameLeaf(target, value.Kids[0]) {
		n.Op, value = value.Op, value.Kids[1]
		n.Kids[1] = t.expression(value)
		return n
	}
	n.Kids[0], n.Kids[1] = t.pattern(target), t.named(target, value)
	return n
}

// tidyClass gives a class its name, unless it gets that from where it stands.
func (t *tidier) tidyClass(n *node) {
	if name := t.infos[n.Func.Index].Name; n.Var == nil && !n.Has(explicit) && name.Kind == heap.String && jsast.IsIdentifier(name.Text) && !jsast.IsReserved(name.Text) {
		n.Var = &jsast.Variable{Key: jsast.Key{Kind: jsast.OwnName, Function: int32(n.Func.Index), Offset: jsast.NoOffset}}
		t.name(n.Var, name)
	}
	n.Flags &^= privateFlags
	if n.Kids[0] != nil {
		n.Kids[0] = t.expression(n.Kids[0])
	}
	for _, computed := range n.Kids[1:] {
		computed.Kids[0] = t.expression(computed.Kids[0])
	}
}

// spellOut gives plain JavaScript for a part of an idiom that stands alone.
func (t *tidier) spellOut(n *node) *node {
	at, operand := n.At, n.Kid(0)
	switch n.Kind {
	case jsast.Default:
		copied := t.newTemporary(t.f.At(at), 4)
		test := t.operator(jsast.Binary, jsast.StrictNotEqual, at, t.assign(t.identifier(copied, at), operand, at), t.make(jsast.Undefined, at))
		return t.make(jsast.Conditional, at, test, t.identifier(copied, at), n.Kids[1])
	case kindNullish:
		return t.operator(jsast.Binary, jsast.Equal, at, operand, t.make(jsast.Null, at))
	case kindCoercible:
		return t.assign(t.make(jsast.ObjectPattern, at), operand, at)
	case kindKey:
		if isLiteral(operand) {
			return operand
		}
		object := t.make(jsast.Object, at, t.property(jsast.Init, n, t.number(0, at), at))
		return t.member(t.make(jsast.Call, at, t.builtin(at, "Reflect", "ownKeys"), object), t.number(0, at), at)
	case kindRest:
		if n.Num == 0 {
			return t.make(jsast.Object, at, t.make(jsast.Spread, at, t.assign(t.make(jsast.ObjectPattern, at), operand, at)))
		}
	}
	t.giveUp("«%s» at offset %d stands outside the idioms that are known", n.Text, at)
	return nil
}
