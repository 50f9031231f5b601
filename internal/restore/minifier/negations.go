package minifier

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

var opposites = map[ast.Op]ast.Op{
	ast.Equal: ast.NotEqual, ast.NotEqual: ast.Equal, ast.StrictEqual: ast.StrictNotEqual, ast.StrictNotEqual: ast.StrictEqual,
	ast.And: ast.Or, ast.Or: ast.And,
}

// Negations moves `!` inwards where that leaves fewer negations: `!(!a || b !== c)` is `a && b === c`.
var Negations = onExpressions("negated conditions", func(n *ast.Node, at ast.Place) *ast.Node {
	if !n.IsOp(ast.Unary, ast.Not) || !n.Operand().Is(ast.Binary) || opposites[n.Operand().Op] == ast.NoOp {
		return nil
	}
	isTest := at.Part == ast.TestPart && at.Parent != nil && at.Parent.Kind != ast.Case
	if gain(n.Operand(), maxDepth) < 0 || !isTest && !staysBoolean(n.Operand()) {
		return nil
	}
	return inverted(n.Operand())
})

// maxDepth keeps the cost of asking at each level of a deep condition linear.
const maxDepth = 16

// negated returns a test for the opposite. Only its truth is the same as that of `!test`.
func negated(test *ast.Node) *ast.Node {
	if gain(test, maxDepth) < 0 {
		return ast.Operation(ast.Unary, ast.Not, test).From(test)
	}
	return inverted(test)
}

func isConnective(n *ast.Node) bool { return n.IsOp(ast.Binary, ast.And) || n.IsOp(ast.Binary, ast.Or) }

// gain is how many negations fewer a test has when it is inverted.
func gain(n *ast.Node, depth int) int {
	switch {
	case isConnective(n) && depth == 0:
		return -maxDepth
	case isConnective(n):
		return gain(n.Left(), depth-1) + gain(n.Right(), depth-1)
	case n.IsOp(ast.Unary, ast.Not):
		return 1
	case n.Kind == ast.Binary && opposites[n.Op] != ast.NoOp:
		return 0
	}
	return -1
}

func inverted(n *ast.Node) *ast.Node {
	switch {
	case isConnective(n):
		return ast.Operation(ast.Binary, opposites[n.Op], inverted(n.Left()), inverted(n.Right())).From(n)
	case n.IsOp(ast.Unary, ast.Not):
		return n.Operand()
	case n.Kind == ast.Binary && opposites[n.Op] != ast.NoOp:
		return ast.Operation(ast.Binary, opposites[n.Op], n.Left(), n.Right()).From(n)
	}
	return ast.Operation(ast.Unary, ast.Not, n).From(n)
}

func staysBoolean(n *ast.Node) bool {
	if isConnective(n) {
		return staysBoolean(n.Left()) && staysBoolean(n.Right())
	}
	return !n.IsOp(ast.Unary, ast.Not) || effect.TypeOf(n.Operand()) == effect.Boolean
}
