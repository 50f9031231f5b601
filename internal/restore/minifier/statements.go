package minifier

import "github.com/jscls/jscls/internal/js/ast"

// Statements takes apart the commas, `&&`, `||` and `?:` that stand for statements.
var Statements = onStatements("commas, && and ?: as statements", func(n *ast.Node, in *ast.Function) ([]*ast.Node, bool) {
	var first **ast.Node
	switch n.Kind {
	case ast.Expression:
		return splitExpression(n.Value())
	case ast.Return:
		// An async generator awaits what it returns, even `undefined`.
		if value := n.Value(); value.IsOp(ast.Unary, ast.Void) && (!in.Async || !in.Generator) {
			return []*ast.Node{ast.NewStatement(value.Operand()), ast.Make(ast.Return).From(n)}, true
		}
		first = n.Ref(ast.ValuePart)
	case ast.Throw, ast.If, ast.Switch:
		first = n.FirstRef()
	case ast.ForIn, ast.ForOf:
		first = n.Ref(ast.ObjectPart)
	case ast.For:
		first = n.Ref(ast.InitPart)
		if (*first).Is(ast.Sequence) && n.Step().Is(ast.Sequence) {
			return nil, false // as in `for (i = 0, j = n; …; i++, j--)`
		}
	default:
		return nil, false
	}
	if !(*first).Is(ast.Sequence) {
		return nil, false
	}
	return append(takeLeading(first), n), true
})

func splitExpression(value *ast.Node) ([]*ast.Node, bool) {
	branch := func(expression *ast.Node) *ast.Node { return block(ast.NewStatement(expression)).From(expression) }
	switch {
	case value.Kind == ast.Sequence:
		return asStatements(value.Elements()), true
	case value.Kind.IsLiteral() && value.Kind != ast.String:
		return nil, true
	case value.IsOp(ast.Unary, ast.Not), value.IsOp(ast.Unary, ast.Void):
		return []*ast.Node{ast.NewStatement(value.Operand())}, true
	case value.IsOp(ast.Binary, ast.And):
		return []*ast.Node{ast.Make(ast.If, value.Left(), branch(value.Right())).From(value)}, true
	case value.IsOp(ast.Binary, ast.Or):
		return []*ast.Node{ast.Make(ast.If, negated(value.Left()), branch(value.Right())).From(value)}, true
	case value.Kind == ast.Conditional:
		return []*ast.Node{ast.Make(ast.If, value.Test(), branch(value.Then()), branch(value.Else())).From(value)}, true
	}
	return nil, false
}
