package printer

import "github.com/jscls/jscls/internal/js/ast"

func (w *writer) unary(n *ast.Node) {
	operand := n.Operand()
	if n.Op >= ast.TypeOf {
		w.keywordAndSpace(n.Op.String(), n)
	} else {
		w.token(n.Op.String(), OperatorToken, n)
	}
	switch {
	case operand.Is(ast.Binary):
		w.bracketedOperands(operand)
	case operand != nil && n.Op == leadingSign(operand):
		w.bracketed(operand)
	default:
		w.expression(operand, precedenceUnary)
	}
}

// leadingSign is Plus or Negate if a unary expression starts with that character.
func leadingSign(n *ast.Node) ast.Op {
	switch {
	case n.Kind == ast.Unary && (n.Op == ast.Plus || n.Op == ast.Negate):
		return n.Op
	case n.Kind == ast.Update && n.Has(ast.Prefix) && n.Op == ast.Add:
		return ast.Plus
	case n.Kind == ast.Update && n.Has(ast.Prefix), isNegative(n):
		return ast.Negate
	}
	return ast.NoOp
}

func (w *writer) bracketedOperands(n *ast.Node) {
	w.inBrackets(func() { w.operands(n, false) })
}

func (w *writer) update(n *ast.Node) {
	operator := "++"
	if n.Op == ast.Subtract {
		operator = "--"
	}
	if n.Has(ast.Prefix) {
		w.token(operator, OperatorToken, n)
	}
	w.pattern(n.Target(), Writes)
	if !n.Has(ast.Prefix) {
		w.token(operator, OperatorToken, n)
	}
}

func (w *writer) yield(n *ast.Node) {
	if n.Has(ast.Delegate) {
		w.keyword("yield*", n)
	} else {
		w.keyword("yield", n)
	}
	if operand := n.Operand(); operand != nil {
		w.text(" ")
		w.item(operand)
	}
}

// continuesRun reports whether a left operand reads as part of its parent's run of operators.
func continuesRun(parent, left ast.Op) bool {
	level := binaryPrecedences[parent]
	switch {
	case level != binaryPrecedences[left], level == precedencePower, level == precedenceEquality, level == precedenceShift:
		return false
	case level == precedenceProduct:
		return parent == left && parent != ast.Remainder
	}
	return true
}

// operands writes a run of operators, with its lines in the group that is open.
func (w *writer) operands(n *ast.Node, indents bool) {
	base := len(w.links)
	for link := n; ; link = link.Left() {
		w.links = append(w.links, link)
		w.startExpression(link)
		if left := link.Left(); !left.Is(ast.Binary) || !continuesRun(link.Op, left.Op) || w.wouldBeMisread(left) {
			break
		}
	}
	first := w.links[len(w.links)-1]
	w.operand(first.Left(), first.Op, true)
	indents = indents && !endsWithLiteralBody(n)
	if indents {
		w.indent()
	}
	for i := len(w.links) - 1; i >= base; i-- {
		link := w.links[i]
		w.text(" ")
		if link.Op == ast.In || link.Op == ast.InstanceOf {
			w.keyword(link.Op.String(), link)
		} else {
			w.token(link.Op.String(), OperatorToken, link)
		}
		if endsWithLiteralBody(link) {
			w.text(" ")
		} else {
			w.line()
		}
		w.operand(link.Right(), link.Op, false)
		w.endExpression(link)
	}
	if indents {
		w.dedent()
	}
	w.links = w.links[:base]
}

// endsWithLiteralBody is true of `a || { b }`, which breaks inside its braces.
func endsWithLiteralBody(n *ast.Node) bool {
	right := n.Right()
	return n.Op.IsLogical() && (right.Is(ast.Object) || right.Is(ast.Array)) && len(right.Parts()) > 0
}

func (w *writer) operand(n *ast.Node, of ast.Op, isLeft bool) {
	level := binaryPrecedences[of]
	switch {
	case !n.Is(ast.Binary):
		if of == ast.Power && isLeft {
			w.expression(n, precedenceUpdate)
		} else if n.Is(ast.Await) {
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

func isClearerInBrackets(inner, outer ast.Op) bool {
	return inner.IsLogical() || ast.BitOr <= outer && outer <= ast.ShiftRightUnsigned ||
		inner == ast.Remainder && binaryPrecedences[outer] == precedenceSum
}

func (w *writer) conditional(n *ast.Node, indentsTest bool) {
	w.startExpression(n)
	defer w.endExpression(n)
	if test := n.Test(); test.Is(ast.Binary) && test.Op != ast.Coalesce && !w.wouldBeMisread(test) {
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
		switch branch := n.Parts()[i+1]; {
		case !branch.Is(ast.Conditional):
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
