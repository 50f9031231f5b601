package minifier

import "github.com/jscls/jscls/internal/js/ast"

// Loops takes the statements that came before a loop out of its head.
var Loops = onStatements("statements in the head of a loop", func(n *ast.Node, _ *ast.Function) ([]*ast.Node, bool) {
	head := n.Init()
	if head == nil {
		return nil, false
	}
	parts := []*ast.Node{head}
	switch {
	case head.Kind == ast.Block:
		parts = head.Statements()
	case head.Kind != ast.Declare:
		parts[0] = ast.NewStatement(head)
	}
	count := 0
	for count < len(parts) && cameBefore(parts[count], n.Step()) {
		count++
	}
	if count == 0 || count == len(parts) && n.Step() != nil {
		return nil, false
	}
	if n.SetInit(nil); count < len(parts) {
		n.SetInit(block(parts[count:]...).From(head))
	}
	return append(parts[:count:count], n), true
})

// cameBefore reports whether a part of a loop's head can stand before it, and is not about its counter.
func cameBefore(part, step *ast.Node) bool {
	if part.Kind == ast.Expression {
		return step == nil
	}
	isStepped := ast.Contains(step, func(n *ast.Node) bool { return n.IsVariable(part.Target().Var()) })
	return part.Op == ast.Var && !isStepped
}
