package ast

func (w *writer) unary(n *Node) {
	operand := n.Kids[0]
	if n.Op >= TypeOf {
		w.keywordAndSpace(n.Op.String(), n)
	} else {
		w.token(n.Op.String(), OperatorToken, n)
	}
	switch {
	case operand.Is(Binary):
		w.bracketedOperands(operand)
	case operand != nil && n.Op == leadingSign(operand):
		w.bracketed(operand)
	default:
		w.expression(operand, precedenceUnary)
	}
}

// leadingSign is Plus or Negate if a unary expression starts with that character.
func leadingSign(n *Node) Op {
	switch {
	case n.Kind == Unary && (n.Op == Plus || n.Op == Negate):
		return n.Op
	case n.Kind == Update && n.Has(Prefix) && n.Op == Add:
		return Plus
	case n.Kind == Update && n.Has(Prefix), isNegative(n):
		return Negate
	}
	return NoOp
}

func (w *writer) bracketedOperands(n *Node) {
	w.inBrackets(func() { w.operands(n, false) })
}

func (w *writer) update(n *Node) {
	operator := "++"
	if n.Op == Subtract {
		operator = "--"
	}
	if n.Has(Prefix) {
		w.token(operator, OperatorToken, n)
	}
	w.pattern(n.Kids[0], Writes)
	if !n.Has(Prefix) {
		w.token(operator, OperatorToken, n)
	}
}

func (w *writer) yield(n *Node) {
	if n.Has(Delegate) {
		w.keyword("yield*", n)
	} else {
		w.keyword("yield", n)
	}
	if operand := n.Kid(0); operand != nil {
		w.text(" ")
		w.item(operand)
	}
}

// continuesRun reports whether a left operand reads as part of its parent's run of operators.
func continuesRun(parent, left Op) bool {
	level := binaryPrecedences[parent]
	switch {
	case level != binaryPrecedences[left], level == precedencePower, level == precedenceEquality, level == precedenceShift:
		return false
	case level == precedenceProduct:
		return parent == left && parent != Remainder
	}
	return true
}

// operands writes a run of operators, with its lines in the group that is open.
func (w *writer) operands(n *Node, indents bool) {
	base := len(w.links)
	for link := n; ; link = link.Kids[0] {
		w.links = append(w.links, link)
		w.startExpression(link)
		if left := link.Kids[0]; !left.Is(Binary) || !continuesRun(link.Op, left.Op) || w.wouldBeMisread(left) {
			break
		}
	}
	first := w.links[len(w.links)-1]
	w.operand(first.Kids[0], first.Op, true)
	indents = indents && !endsWithLiteralBody(n)
	if indents {
		w.indent()
	}
	for i := len(w.links) - 1; i >= base; i-- {
		link := w.links[i]
		w.text(" ")
		if link.Op == In || link.Op == InstanceOf {
			w.keyword(link.Op.String(), link)
		} else {
			w.token(link.Op.String(), OperatorToken, link)
		}
		if endsWithLiteralBody(link) {
			w.text(" ")
		} else {
			w.line()
		}
		w.operand(link.Kids[1], link.Op, false)
		w.endExpression(link)
	}
	if indents {
		w.dedent()
	}
	w.links = w.links[:base]
}

// endsWithLiteralBody is true of `a || { b }`, which breaks inside its braces.
func endsWithLiteralBody(n *Node) bool {
	right := n.Kids[1]
	return n.Op.IsLogical() && (right.Is(Object) || right.Is(Array)) && len(right.Kids) > 0
}

func (w *writer) operand(n *Node, of Op, isLeft bool) {
	level := binaryPrecedences[of]
	switch {
	case !n.Is(Binary):
		if of == Power && isLeft {
			w.expression(n, precedenceUpdate)
		} else if n.Is(Await) {
			w.bracketed(n)
		} else {
			w.expression(n, precedenceUnary)
		}
	case of.IsLogical() && n.Op == of && !isLeft:
		w.operands(n, false) // these are associative
	case binaryPrecedences[n.Op] <= level || isClearerInBrackets(n.Op, of) || w.wouldBeMisread(n):
		w.bracketed(n)
	default:
		w.bare(n)
	}
}

func isClearerInBrackets(inner, outer Op) bool {
	return inner.IsLogical() || BitOr <= outer && outer <= ShiftRightUnsigned ||
		inner == Remainder && binaryPrecedences[outer] == precedenceSum
}

func (w *writer) conditional(n *Node, indentsTest bool) {
	w.startExpression(n)
	defer w.endExpression(n)
	if test := n.Kids[0]; test.Is(Binary) && test.Op != Coalesce && !w.wouldBeMisread(test) {
		g := w.open()
		w.operands(test, indentsTest)
		w.close(g)
	} else {
		w.expression(test, precedenceOr)
	}
	w.indent()
	for i, operator := range [...]string{"?", ":"} {
		w.line()
		w.token(operator, OperatorToken, n)
		w.text(" ")
		w.indent()
		switch branch := n.Kids[i+1]; {
		case !branch.Is(Conditional):
			g := w.open()
			w.unindented(branch, precedenceAssign)
			w.close(g)
		case i == 0:
			w.bracketed(branch)
		default:
			w.dedent()
			w.conditional(branch, true)
			w.indent()
		}
		w.dedent()
	}
	w.dedent()
}
