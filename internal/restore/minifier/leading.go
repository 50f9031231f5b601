package minifier

import "github.com/jscls/jscls/internal/js/ast"

// Leading gives a statement of its own to the comma or assignment that a statement begins with:
// `if (!(x = f()))` is `x = f(); if (!x)`.
var Leading = onStatements("assignments inside other statements", func(n *ast.Node, _ *ast.Function) ([]*ast.Node, bool) {
	var at **ast.Node
	switch n.Kind {
	case ast.Expression, ast.Declare, ast.Return, ast.Throw:
		at = n.Ref(ast.ValuePart)
	case ast.If, ast.Switch:
		at = n.FirstRef()
	}
	// An assignment that is a whole statement, or a link in `a = b = c`, is as its author wrote it.
	isChain := n.Kind == ast.Expression || n.Kind == ast.Declare
	for at != nil && *at != nil {
		switch part := *at; {
		case part.Kind == ast.Sequence:
			return append(takeLeading(at), n), true
		case part.Kind == ast.Assign && isLocal(part.Target()) && !isChain:
			*at = part.Target().Shallow()
			return []*ast.Node{ast.NewStatement(part), n}, true
		default:
			at = evaluatedFirst(part)
			isChain = isChain && part.Kind == ast.Assign && isLocal(part.Target())
		}
	}
	return nil, false
})

func isLocal(n *ast.Node) bool { return n.Is(ast.Identifier) && !n.Var().Fixed }

// evaluatedFirst is the part of an expression before which nothing happens, and where any expression
// may stand for its value; nil if there is none.
func evaluatedFirst(n *ast.Node) **ast.Node {
	switch n.Kind {
	case ast.Binary, ast.Conditional, ast.Member, ast.Await, ast.Chain:
		return n.FirstRef()
	case ast.Unary:
		if n.Op != ast.Delete && (n.Op != ast.TypeOf || n.Operand().Kind != ast.Sequence) {
			return n.FirstRef()
		}
	case ast.Call:
		if n.Callee().Kind != ast.Sequence && n.Callee().Kind != ast.Assign {
			return n.FirstRef()
		}
	case ast.Assign:
		if n.Op == ast.NoOp && isLocal(n.Target()) {
			return n.Ref(ast.ValuePart)
		}
		if n.Target().Kind == ast.Member {
			return n.FirstRef()
		}
	}
	return nil
}
