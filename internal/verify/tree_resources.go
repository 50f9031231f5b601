package verify

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

func isUsing(n *ast.Node) bool { return n.IsOp(ast.Declare, ast.Using) || isAwaitUsing(n) }

func isAwaitUsing(n *ast.Node) bool { return n.IsOp(ast.Declare, ast.AwaitUsing) }

// resource hands a value to the scope that will dispose of it, if a declaration says so.
func (t *tree) resource(declaration *ast.Node, given operand) operand {
	if isUsing(declaration) {
		t.do(addingResource, t.constant(booleanValue(isAwaitUsing(declaration))), given)
		t.set(t.holdsResources, trueValue)
	}
	return given
}

// disposing runs the code of a scope, and then disposes of what the scope's statements declare with `using`.
func (t *tree) disposing(statements []*ast.Node, body func()) {
	if !slices.ContainsFunc(statements, isUsing) {
		body()
		return
	}
	outer, holdsAny := t.holdsResources, t.temporary()
	t.set(holdsAny, falseValue)
	t.holdsResources = holdsAny
	t.tryFinally(body, func(f *finally) {
		again, end := t.newLabel(), t.newLabel()
		t.bind(again)
		promise := t.temporary()
		t.dispose(promise, holdsAny, f.token, t.integer(thrownToken), f.kept)
		if slices.ContainsFunc(statements, isAwaitUsing) {
			t.branch(promise, isTrue, end)
			t.tryCatch(func() { t.await(promise) }, func(exception operand) { t.do(notingDisposalError, exception) })
			t.jump(again)
		}
		t.bind(end)
	})
	t.holdsResources = outer
}
