package ast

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
