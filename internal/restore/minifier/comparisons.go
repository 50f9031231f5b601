package minifier

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

var mirrored = map[ast.Op]ast.Op{
	ast.Equal: ast.Equal, ast.NotEqual: ast.NotEqual, ast.StrictEqual: ast.StrictEqual, ast.StrictNotEqual: ast.StrictNotEqual,
	ast.Less: ast.Greater, ast.Greater: ast.Less, ast.LessOrEqual: ast.GreaterOrEqual, ast.GreaterOrEqual: ast.LessOrEqual,
}

// Comparisons puts the constant on the right, and spells `typeof x < "u"` and `typeof x == "string"` out.
var Comparisons = onExpressions("reversed and shortened comparisons", func(n *ast.Node, _ ast.Place) *ast.Node {
	if n.Kind != ast.Binary || mirrored[n.Op] == ast.NoOp {
		return nil
	}
	left, right, op := n.Left(), n.Right(), n.Op
	if left.Kind.IsLiteral() && !right.Kind.IsLiteral() {
		left, right, op = right, left, mirrored[op]
	}
	if left.IsOp(ast.Unary, ast.TypeOf) && effect.TypeOf(right) == effect.String {
		switch {
		case op == ast.Equal:
			op = ast.StrictEqual
		case op == ast.NotEqual:
			op = ast.StrictNotEqual
		case op == ast.Less && right.IsString("u"):
			op, right = ast.StrictNotEqual, ast.NewString("undefined").From(right)
		case op == ast.Greater && right.IsString("u"):
			op, right = ast.StrictEqual, ast.NewString("undefined").From(right)
		}
	}
	if left == n.Left() && op == n.Op {
		return nil
	}
	return ast.Operation(ast.Binary, op, left, right).From(n)
})
