package tidy

import (
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/owntext"
	"github.com/jscls/jscls/internal/lift/unit"
)

func (t *tidier) pattern(n *node) *node {
	switch {
	case n == nil || n.Kind == ast.Identifier || n.Kind == ast.Hole:
	case n.Kind == ast.Default:
		target := n.Target()
		n.SetTarget(t.pattern(target))
		n.SetValue(t.named(target, n.Value()))
	case n.Kind == ast.Property:
		n.SetKey(t.expression(n.Key()))
		n.SetValue(t.pattern(n.Value()))
	case n.Kind == ast.Member:
		return t.expression(n)
	default:
		for k, kid := range n.Parts() {
			n.Parts()[k] = t.pattern(kid)
		}
	}
	return n
}

// named tidies a value that may take its name from a target, and so tells a register's name.
func (t *tidier) named(target, value *node) *node {
	if target.Is(ast.Identifier) && (value.Kind == ast.Class || value.Kind == ast.Closure && value.Func().Self == nil) {
		name := t.Infos[value.Func().Index].Name
		if draft.IsRegister(target.Var()) && target.Var().Name == "" && value.Func().Index != t.Index {
			t.SetName(target.Var(), name)
		}
		willTakeName := target.Var().Name == "" && (draft.IsRegister(target.Var()) || value.Func().Name == "default")
		if value.Kind == ast.Class && (target.Var().Name == value.Func().Name || willTakeName) {
			value.Flags |= draft.IsNamedByPlace
		}
	}
	return t.expression(value)
}

func (t *tidier) expression(n *node) *node {
	switch n.Kind {
	case ast.Identifier, ast.This:
		n.Flags &^= draft.Checks | draft.MayBeUndeclared
		return n
	case ast.Assign:
		owntext.Note(t.Result, n)
		return t.assignment(n)
	case ast.Call:
		owntext.Note(t.Result, n)
	case ast.Class:
		t.tidyClass(n)
		return n
	case ast.Property:
		if n.Key() != nil && n.Value().Is(ast.Class) && (n.Has(ast.Computed) || n.Key().Text() == n.Value().Func().Name) {
			n.Value().Flags |= draft.IsNamedByPlace
		}
	case ast.Template:
		if n.Has(draft.AwaitsTag) {
			unit.GiveUp("a template's strings are used without its tag")
		}
	case ast.Binary:
		t.regroup(n)
	case ast.Sequence:
		for k, e := range n.Elements()[:len(n.Elements())-1] {
			if mayBePartOfPattern(e) {
				n.Elements()[k] = t.asPattern(t.Statement(e))
			}
		}
	}
	if n.Has(draft.LeavesOutKeys) {
		t.GiveUpAt(t.IR.At(n.Origin.Offset), "a rest element is apart from its pattern")
	}
	n.Flags &^= draft.PrivateFlags
	for k, kid := range n.Parts() {
		if kid != nil {
			n.Parts()[k] = t.expression(kid)
		}
	}
	if n.Kind == ast.Default || n.Kind >= ast.FirstPrivateKind {
		return t.spellOut(n)
	}
	return t.factorNot(n)
}

// factorNot makes `!(a < b && c)` of `!(a < b) || !c`.
func (t *tidier) factorNot(n *node) *node {
	if n.Kind != ast.Binary || n.Op != ast.And && n.Op != ast.Or {
		return n
	}
	left, right := n.Left(), n.Right()
	if !left.IsOp(ast.Unary, ast.Not) || !right.IsOp(ast.Unary, ast.Not) || left.Operand().Kind != ast.Binary && right.Operand().Kind != ast.Binary {
		return n
	}
	n.Op = draft.Opposites[n.Op]
	n.SetLeft(left.Operand())
	n.SetRight(right.Operand())
	t.regroup(n)
	return t.Not(n)
}

// regroup makes `a && b && c` of `a && (b && c)`, which jumps do not tell apart.
func (t *tidier) regroup(n *node) {
	for n.Op.IsLogical() && n.Right().IsOp(ast.Binary, n.Op) {
		inner := n.Right()
		first, second, third := n.Left(), inner.Left(), inner.Right()
		inner.SetLeft(first)
		inner.SetRight(second)
		n.SetLeft(inner)
		n.SetRight(third)
	}
}

func (t *tidier) assignment(n *node) *node {
	target, value := n.Target(), n.Value()
	setsAgain := n.Op == ast.NoOp && target.Kind == ast.Identifier && !target.Has(draft.Initializes)
	if setsAgain && value.Kind == ast.Binary && value.Op < ast.And && draft.SameLeaf(target, value.Left()) {
		n.Op, value = value.Op, value.Right()
		n.SetValue(t.expression(value))
		return n
	}
	n.SetTarget(t.pattern(target))
	n.SetValue(t.named(target, value))
	return n
}

// tidyClass gives a class its name, unless it gets that from where it stands.
func (t *tidier) tidyClass(n *node) {
	// V8 keeps a class without a name in a variable too, for the checks of its static private methods.
	if n.Var() != nil && n.Var().Name == "" && n.Func().Name == "" {
		n.SetVar(nil)
	}
	name := t.Infos[n.Func().Index].Name
	canBeSpelt := name.Kind == heap.String && ast.IsIdentifier(name.Text) && !ast.IsReserved(name.Text)
	if n.Var() == nil && !n.Has(draft.IsNamedByPlace) && canBeSpelt {
		n.SetVar(&ast.Variable{Key: ast.Key{Kind: ast.OwnName, Function: int32(n.Func().Index), Offset: ast.NoOffset}})
		t.SetName(n.Var(), name)
	}
	n.Flags &^= draft.PrivateFlags
	if n.Heritage() != nil {
		n.SetHeritage(t.expression(n.Heritage()))
	}
	for _, computed := range n.Members() {
		computed.SetKey(t.expression(computed.Key()))
	}
}

// spellOut gives plain JavaScript for a part of an idiom that stands alone.
func (t *tidier) spellOut(n *node) *node {
	at, operand := n.Origin.Offset, n.First()
	switch n.Kind {
	case ast.Default:
		copied := t.NewTemporary(draft.TestsForDefault, at)
		test := t.Operator(ast.Binary, ast.StrictNotEqual, at, t.Assign(t.Identifier(copied, at), operand, at), t.Make(ast.Undefined, at))
		return t.Make(ast.Conditional, at, test, t.Identifier(copied, at), n.Value())
	case draft.Nullish:
		return t.Operator(ast.Binary, ast.Equal, at, operand, t.Make(ast.Null, at))
	case draft.Coercible:
		return t.Assign(t.Make(ast.ObjectPattern, at), operand, at)
	case draft.Key:
		if operand.Kind.IsLiteral() {
			return operand
		}
		object := t.Make(ast.Object, at, t.Property(ast.Init, n, t.Number(0, at), at))
		return t.Member(t.Make(ast.Call, at, t.Builtin(at, "Reflect", "ownKeys"), object), t.Number(0, at), at)
	case draft.Rest:
		return t.Make(ast.Object, at, t.Make(ast.Spread, at, t.Assign(t.Make(ast.ObjectPattern, at), operand, at)))
	}
	unit.GiveUp("«%s» at offset %d stands outside the idioms that are known", n.Text(), at)
	return nil
}
