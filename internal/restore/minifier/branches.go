package minifier

import "github.com/jscls/jscls/internal/js/ast"

// Branches makes an `if` of a returned or thrown `?:` that holds what were statements, or is a chain.
var Branches = onStatements("returns that were merged", func(n *ast.Node, _ *ast.Function) ([]*ast.Node, bool) {
	value := n.Value()
	if n.Kind != ast.Return && n.Kind != ast.Throw || !value.Is(ast.Conditional) {
		return nil, false
	}
	isChain := value.Then().Is(ast.Conditional) || value.Else().Is(ast.Conditional)
	if !isChain && !holdsStatements(value.Then()) && !holdsStatements(value.Else()) {
		return nil, false
	}
	test, early, late := value.Test(), value.Then(), value.Else()
	if holdsStatements(early) && !holdsStatements(late) && gain(test, maxDepth) > 0 {
		test, early, late = inverted(test), late, early
	}
	leave := func(with *ast.Node) *ast.Node { return ast.Make(n.Kind, with).From(n) }
	return []*ast.Node{ast.Make(ast.If, test, block(leave(early)).From(early)).From(value), leave(late)}, true
})

func holdsStatements(n *ast.Node) bool { return n.Is(ast.Sequence) || n.IsOp(ast.Unary, ast.Void) }
