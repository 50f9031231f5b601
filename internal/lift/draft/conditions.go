package draft

import "github.com/jscls/jscls/internal/js/ast"

// Not makes `!n`.
func (a *Arena) Not(n *ast.Node) *ast.Node { return a.Operator(ast.Unary, ast.Not, n.Origin.Offset, n) }

// Opposites has the operator that a negation turns each into.
var Opposites = map[ast.Op]ast.Op{
	ast.Equal: ast.NotEqual, ast.NotEqual: ast.Equal, ast.StrictEqual: ast.StrictNotEqual,
	ast.StrictNotEqual: ast.StrictEqual, ast.And: ast.Or, ast.Or: ast.And,
}

// Condition moves the negations in a test down to its parts.
func (a *Arena) Condition(n *ast.Node, negate bool) *ast.Node {
	for n.IsOp(ast.Unary, ast.Not) {
		n, negate = n.Operand(), !negate
	}
	switch {
	case n.Kind == ast.Sequence:
		n.Elements()[len(n.Elements())-1] = a.Condition(Last(n.Elements()), negate)
	case n.Kind == ast.Binary && (n.Op == ast.And || n.Op == ast.Or):
		if negate {
			n.Op = Opposites[n.Op]
		}
		n.SetLeft(a.Condition(n.Left(), negate))
		n.SetRight(a.Condition(n.Right(), negate))
	case negate && n.Kind == ast.Binary && n.Op >= ast.Equal && n.Op <= ast.StrictNotEqual:
		n.Op = Opposites[n.Op]
	case negate:
		return a.Not(n)
	}
	return n
}
