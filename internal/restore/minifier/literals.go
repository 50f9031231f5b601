package minifier

import (
	"math"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

// Literals spells `void 0`, `!0`, `!![]`, `1 / 0` and `while (1)` out.
var Literals = onExpressions("short spellings of constants", func(n *ast.Node, _ ast.Place) *ast.Node {
	switch operand := n.Operand(); {
	case n.IsOp(ast.Unary, ast.Void) && operand.Kind.IsLiteral():
		return ast.Make(ast.Undefined).From(n)
	case n.IsOp(ast.Unary, ast.Negate) && operand.Is(ast.Number):
		return ast.NewNumber(-operand.Num()).From(n)
	case n.IsOp(ast.Unary, ast.Not):
		if isTrue, isKnown := truthOfLiteral(operand); isKnown {
			return ast.NewBoolean(!isTrue).From(n)
		}
	case n.IsOp(ast.Binary, ast.Divide) && n.Right().IsNumber(0) && math.Abs(n.Left().Num()) == 1 && n.Left().Is(ast.Number):
		return ast.NewNumber(n.Left().Num() / n.Right().Num()).From(n)
	case n.Kind == ast.For:
		if isTrue, _ := truthOfLiteral(n.Test()); isTrue {
			n.SetTest(nil)
			return n
		}
	}
	return nil
})

func truthOfLiteral(n *ast.Node) (isTrue, isKnown bool) {
	if n == nil || !n.Kind.IsLiteral() && (n.Kind != ast.Array || len(n.Elements()) > 0) {
		return false, false
	}
	return effect.Truth(n)
}
