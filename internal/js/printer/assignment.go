package printer

import "github.com/jscls/jscls/internal/js/ast"

var assignmentOperators = func() (texts [ast.Coalesce + 1]string) {
	for op := range texts {
		texts[op] = ast.Op(op).String() + "="
	}
	return texts
}()

func (w *writer) assignment(n *ast.Node) {
	start, target, value := len(w.flat), n.Target(), n.Value()
	w.pattern(target, Writes)
	w.text(" ")
	w.token(assignmentOperators[n.Op], OperatorToken, n)
	if !value.Is(ast.Assign) {
		w.assigned(value, start, target.Is(ast.ObjectPattern) || target.Is(ast.ArrayPattern))
		return
	}
	// A run of assignments is broken into a column.
	g := w.open()
	w.indent()
	for ; value.Is(ast.Assign); value = value.Value() {
		w.line()
		w.pattern(value.Target(), Writes)
		w.text(" ")
		w.token(assignmentOperators[value.Op], OperatorToken, value)
	}
	hold := len(w.marks)
	w.assigned(value, start, false)
	if value.Is(ast.Closure) || value.Is(ast.Object) || value.Is(ast.Class) {
		w.hold(g, max(hold, w.hugPoint))
	}
	w.close(g)
}

// assigned writes what follows an `=` or a key's colon, whose left side began at start.
func (w *writer) assigned(value *ast.Node, start int, isPattern bool) {
	const shortKey = len("abcd:")
	switch {
	case value == nil:
		w.text(" %nil")
	case value.Kind == ast.Binary && !endsWithLiteralBody(value),
		value.Kind == ast.Conditional && value.Test().Is(ast.Binary):
		g := w.open()
		w.indent()
		w.line()
		inner := w.open()
		w.unindented(value, precedenceAssign)
		w.close(inner)
		w.close(g)
	case len(w.flat)-start <= shortKey || isRequire(value) || neverMovesDown(value.Kind) || isPattern && value.Kind == ast.Identifier:
		w.text(" ")
		w.item(value)
	default:
		g := w.open()
		w.indent()
		w.line()
		if !isPlainPath(value) {
			w.hold(g, len(w.marks))
		}
		w.item(value)
		w.close(g)
	}
}

func neverMovesDown(kind ast.Kind) bool {
	switch kind {
	case ast.Template, ast.TaggedTemplate, ast.True, ast.False, ast.Number, ast.Class, ast.Object, ast.Array, ast.Closure:
		return true
	}
	return false
}

// isPlainPath is true of `a.b.c` and `a.b(c)`, which have no good place to break.
func isPlainPath(n *ast.Node) bool {
	const longest, shortArgument = 6, 20
	for range longest {
		switch {
		case n.Is(ast.Await), n.Is(ast.Unary), n.Is(ast.Chain), n.Is(ast.Member), n.Is(ast.Call) && len(n.Parts()) == 1:
		case n.Is(ast.Call) && len(n.Parts()) == 2 && !n.Callee().Is(ast.Call) && (n.Args()[0].Is(ast.This) || n.Args()[0].Is(ast.Number) ||
			n.Args()[0].Is(ast.Identifier) && len(n.Args()[0].Var().Name) <= shortArgument):
		default:
			return n.Is(ast.Identifier) || n.Is(ast.This)
		}
		n = n.First()
	}
	return false
}
