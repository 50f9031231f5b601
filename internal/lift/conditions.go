package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

func (b *builder) not(n *node) *node { return b.operator(ast.Unary, ast.Not, n.Origin.Offset, n) }

// tested is the condition under which a branch is taken.
func (b *builder) tested(n *node, test ir.Mode, not bool, at int32) *node {
	switch test {
	case ir.True:
	case ir.Undefined:
		n = b.operator(ast.Binary, ast.StrictEqual, at, n, b.make(ast.Undefined, at))
	case ir.Null:
		n = b.operator(ast.Binary, ast.StrictEqual, at, n, b.make(ast.Null, at))
	case ir.Nullish:
		n = b.make(kindNullish, at, n)
	case ir.AnyObject:
		n = b.isObject(n, at)
	default:
		b.giveUpAt(b.now, "a step of a for-in loop stands alone")
	}
	if not {
		return b.not(n)
	}
	return n
}

var opposites = map[ast.Op]ast.Op{
	ast.Equal: ast.NotEqual, ast.NotEqual: ast.Equal, ast.StrictEqual: ast.StrictNotEqual,
	ast.StrictNotEqual: ast.StrictEqual, ast.And: ast.Or, ast.Or: ast.And,
}

// condition moves the negations in a test down to its parts.
func (b *builder) condition(n *node, negate bool) *node {
	for n.IsOp(ast.Unary, ast.Not) {
		n, negate = n.Operand(), !negate
	}
	switch {
	case n.Kind == ast.Sequence:
		n.Elements()[len(n.Elements())-1] = b.condition(last(n.Elements()), negate)
	case n.Kind == ast.Binary && (n.Op == ast.And || n.Op == ast.Or):
		if negate {
			n.Op = opposites[n.Op]
		}
		n.SetLeft(b.condition(n.Left(), negate))
		n.SetRight(b.condition(n.Right(), negate))
	case negate && n.Kind == ast.Binary && n.Op >= ast.Equal && n.Op <= ast.StrictNotEqual:
		n.Op = opposites[n.Op]
	case negate:
		return b.not(n)
	}
	return n
}
