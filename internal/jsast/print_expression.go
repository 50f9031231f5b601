package jsast

import (
	"math"
	"strings"
)

type precedence uint8

const (
	precedenceLowest precedence = iota
	precedenceAssign
	precedenceConditional
	precedenceCoalesce
	precedenceOr
	precedenceAnd
	precedenceBitOr
	precedenceBitXor
	precedenceBitAnd
	precedenceEquality
	precedenceRelation
	precedenceShift
	precedenceSum
	precedenceProduct
	precedencePower
	precedenceUnary
	precedenceUpdate
	precedenceChain // an optional chain, which a further link would become part of
	precedenceMember
)

var binaryPrecedences = [StaticBlock + 1]precedence{
	Coalesce: precedenceCoalesce, Or: precedenceOr, And: precedenceAnd,
	BitOr: precedenceBitOr, BitXor: precedenceBitXor, BitAnd: precedenceBitAnd,
	Equal: precedenceEquality, NotEqual: precedenceEquality, StrictEqual: precedenceEquality, StrictNotEqual: precedenceEquality,
	Less: precedenceRelation, Greater: precedenceRelation, LessOrEqual: precedenceRelation, GreaterOrEqual: precedenceRelation,
	InstanceOf: precedenceRelation, In: precedenceRelation,
	ShiftLeft: precedenceShift, ShiftRight: precedenceShift, ShiftRightUnsigned: precedenceShift,
	Add: precedenceSum, Subtract: precedenceSum,
	Multiply: precedenceProduct, Divide: precedenceProduct, Remainder: precedenceProduct, Power: precedencePower,
}

func (w *writer) precedenceOf(n *Node) precedence {
	switch n.Kind {
	case Sequence:
		return precedenceLowest
	case Assign, Yield:
		return precedenceAssign
	case Closure:
		if n.Func.Arrow {
			return precedenceAssign
		}
	case Conditional:
		return precedenceConditional
	case Binary:
		return binaryPrecedences[n.Op]
	case Unary, Await:
		return precedenceUnary
	case Update:
		return precedenceUpdate
	case Chain:
		return precedenceChain
	case Undefined:
		if w.hidden.undefined {
			return precedenceUnary
		}
	case Number, BigInt:
		if isNegative(n) {
			return precedenceUnary
		}
	}
	return precedenceMember
}

func isNegative(n *Node) bool {
	return n.Kind == Number && math.Signbit(n.Num) && !math.IsNaN(n.Num) || n.Kind == BigInt && strings.HasPrefix(n.Text, "-")
}

// wouldBeMisread reports whether a node needs brackets here for another reason than precedence.
func (w *writer) wouldBeMisread(n *Node) bool {
	here := len(w.flat)
	switch n.Kind {
	case Assign:
		return true // or overlooked
	case Binary:
		return n.Op == In && w.inForInit
	case Object:
		return here == w.statementStart || here == w.arrowStart
	case Closure:
		return !n.Func.Arrow && (here == w.statementStart || here == w.exportStart)
	case Class:
		return here == w.statementStart || here == w.exportStart
	case Identifier:
		return (here == w.statementStart || here == w.forStart) && n.Var != nil &&
			(n.Var.Name == "let" || n.Var.Name == "async" && here == w.forStart)
	}
	return false
}

// expression writes a node where one of at least the given precedence may stand.
func (w *writer) expression(n *Node, least precedence) {
	switch {
	case n == nil:
		w.text("%nil")
	case w.precedenceOf(n) < least || w.wouldBeMisread(n):
		w.bracketed(n)
	default:
		w.bare(n)
	}
}

func (w *writer) bracketed(n *Node) {
	w.text("(")
	w.bare(n)
	w.text(")")
}

// effect writes an expression whose value is not used, so that an assignment is no surprise.
func (w *writer) effect(n *Node) {
	switch {
	case n.Is(Assign) && (len(w.flat) != w.statementStart || !n.Kids[0].Is(ObjectPattern)):
		w.bare(n)
	case n.Is(Sequence):
		w.sequence(n, true, w.effect)
	default:
		w.expression(n, precedenceAssign)
	}
}

// unindented writes an expression that starts a line of its own if its group is broken.
func (w *writer) unindented(n *Node, least precedence) {
	switch {
	case n.Is(Binary) && n.Op.IsLogical():
		w.operands(n, false)
	case n.Is(Binary) && !w.wouldBeMisread(n):
		g := w.open()
		w.operands(n, false)
		w.close(g)
	case n.Is(Conditional):
		g := w.open()
		w.conditional(n, false)
		w.close(g)
	case n.Is(Sequence) && least == precedenceLowest:
		w.sequence(n, false, w.item)
	default:
		w.expression(n, least)
	}
}

// item writes one of a list of expressions.
func (w *writer) item(n *Node) { w.expression(n, precedenceAssign) }

// bare writes an expression without brackets.
func (w *writer) bare(n *Node) {
	switch n.Kind {
	case Member, Call, Binary, Conditional, Sequence, ArrayPattern, ObjectPattern, Default:
		w.spell(n) // which records the span on every path
	default:
		w.startExpression(n)
		w.spell(n)
		w.endExpression(n)
	}
}

func (w *writer) spell(n *Node) {
	switch n.Kind {
	case Identifier, PrivateName:
		w.variable(n.Var, n, Reads)
	case This:
		w.keyword("this", n)
	case Super:
		w.keyword("super", n)
	case NewTarget:
		w.keyword("new.target", n)
	case ImportMeta:
		w.keyword("import.meta", n)
	case Undefined:
		if w.hidden.undefined {
			w.keyword("void 0", n)
		} else {
			w.keyword("undefined", n)
		}
	case Null:
		w.keyword("null", n)
	case True:
		w.keyword("true", n)
	case False:
		w.keyword("false", n)
	case Number:
		w.number(n)
	case BigInt:
		w.bigInt(n)
	case String:
		w.stringLiteral(n)
	case RegExp:
		w.regExp(n)
	case Template:
		w.template(n, false)
	case TaggedTemplate:
		w.taggedTemplate(n)
	case Array:
		w.array(n, w.item)
	case Hole:
	case Object:
		w.object(n, w.objectMember)
	case Property:
		w.objectMember(n)
	case Spread:
		w.token("...", OperatorToken, n)
		w.item(n.Kids[0])
	case Closure:
		w.closure(n, false)
	case Class:
		w.class(n)
	case Member, Call:
		w.chain(n, Reads)
	case New:
		w.construct(n)
	case ImportCall:
		w.keyword("import", n)
		if isPhase(n.Text) {
			w.text("." + n.Text)
		}
		w.list("(", ")", n.Kids, listStyle{}, w.item)
	case Chain:
		w.expression(n.Kids[0], precedenceChain)
	case Unary:
		w.unary(n)
	case Update:
		w.update(n)
	case Binary:
		g := w.open()
		w.operands(n, true)
		w.close(g)
	case Assign:
		w.assignment(n)
	case Conditional:
		g := w.open()
		w.conditional(n, true)
		w.close(g)
	case Sequence:
		w.sequence(n, true, w.item)
	case Await:
		w.keywordAndSpace("await", n)
		w.expression(n.Kids[0], precedenceUnary)
	case Yield:
		w.yield(n)
	case ArrayPattern, ObjectPattern, Default:
		w.pattern(n, Writes)
	default:
		w.unfinished(n)
	}
}

// unfinished writes what only a pass leaves in an expression.
func (w *writer) unfinished(n *Node) {
	if n.Kind.IsStatement() {
		w.block(n)
		return
	}
	w.text("%" + n.Text)
	kids := n.Kids
	if n.Var != nil {
		kids = append([]*Node{{Kind: Identifier, Var: n.Var}}, kids...)
	}
	w.list("(", ")", kids, listStyle{}, w.item)
}

func (w *writer) sequence(n *Node, indents bool, item func(*Node)) {
	w.startExpression(n)
	defer w.endExpression(n)
	g := w.open()
	for i, kid := range n.Kids {
		if i == 1 && indents {
			w.indent()
		}
		if i > 0 {
			w.text(",")
			if i == 1 && n.Kids[0].Is(Number) {
				w.text(" ")
				w.hold(g, len(w.marks))
			} else {
				w.line()
			}
		}
		item(kid)
	}
	w.close(g)
}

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
	w.text("(")
	g := w.open()
	w.indent()
	w.softLine()
	w.operands(n, false)
	w.lastLine(false, false)
	w.close(g)
	w.text(")")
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
