package ast

var assignmentOperators = func() (texts [Coalesce + 1]string) {
	for op := range texts {
		texts[op] = Op(op).String() + "="
	}
	return texts
}()

func (w *writer) assignment(n *Node) {
	start, target, value := len(w.flat), n.Kids[0], n.Kids[1]
	w.pattern(target, Writes)
	w.text(" ")
	w.token(assignmentOperators[n.Op], OperatorToken, n)
	if !value.Is(Assign) {
		w.assigned(value, start, target.Is(ObjectPattern) || target.Is(ArrayPattern))
		return
	}
	// A run of assignments is broken into a column.
	g := w.open()
	w.indent()
	for ; value.Is(Assign); value = value.Kids[1] {
		w.line()
		w.pattern(value.Kids[0], Writes)
		w.text(" ")
		w.token(assignmentOperators[value.Op], OperatorToken, value)
	}
	hold := len(w.marks)
	w.assigned(value, start, false)
	if value.Is(Closure) || value.Is(Object) || value.Is(Class) {
		w.hold(g, max(hold, w.hugPoint))
	}
	w.close(g)
}

// assigned writes what follows an `=` or a key's colon, whose left side began at start.
func (w *writer) assigned(value *Node, start int, isPattern bool) {
	const shortKey = len("abcd:")
	switch {
	case value == nil:
		w.text(" %nil")
	case value.Kind == Binary && !endsWithLiteralBody(value),
		value.Kind == Conditional && value.Kids[0].Is(Binary):
		g := w.open()
		w.indent()
		w.line()
		inner := w.open()
		w.unindented(value, precedenceAssign)
		w.close(inner)
		w.close(g)
	case len(w.flat)-start <= shortKey || isRequire(value) || neverMovesDown(value.Kind) || isPattern && value.Kind == Identifier:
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

func neverMovesDown(kind Kind) bool {
	switch kind {
	case Template, TaggedTemplate, True, False, Number, Class, Object, Array, Closure:
		return true
	}
	return false
}

// isPlainPath is true of `a.b.c` and `a.b(c)`, which have no good place to break.
func isPlainPath(n *Node) bool {
	const longest, shortArgument = 6, 20
	for range longest {
		switch {
		case n.Is(Await), n.Is(Unary), n.Is(Chain), n.Is(Member), n.Is(Call) && len(n.Kids) == 1:
		case n.Is(Call) && len(n.Kids) == 2 && !n.Kids[0].Is(Call) && (n.Kids[1].Is(This) || n.Kids[1].Is(Number) ||
			n.Kids[1].Is(Identifier) && len(n.Kids[1].Var.Name) <= shortArgument):
		default:
			return n.Is(Identifier) || n.Is(This)
		}
		n = n.Kids[0]
	}
	return false
}
