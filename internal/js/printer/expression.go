package printer

import (
	"math"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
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

var binaryPrecedences = [ast.StaticBlock + 1]precedence{
	ast.Coalesce: precedenceCoalesce, ast.Or: precedenceOr, ast.And: precedenceAnd,
	ast.BitOr: precedenceBitOr, ast.BitXor: precedenceBitXor, ast.BitAnd: precedenceBitAnd,
	ast.Equal: precedenceEquality, ast.NotEqual: precedenceEquality, ast.StrictEqual: precedenceEquality, ast.StrictNotEqual: precedenceEquality,
	ast.Less: precedenceRelation, ast.Greater: precedenceRelation, ast.LessOrEqual: precedenceRelation, ast.GreaterOrEqual: precedenceRelation,
	ast.InstanceOf: precedenceRelation, ast.In: precedenceRelation,
	ast.ShiftLeft: precedenceShift, ast.ShiftRight: precedenceShift, ast.ShiftRightUnsigned: precedenceShift,
	ast.Add: precedenceSum, ast.Subtract: precedenceSum,
	ast.Multiply: precedenceProduct, ast.Divide: precedenceProduct, ast.Remainder: precedenceProduct, ast.Power: precedencePower,
}

func (w *writer) precedenceOf(n *ast.Node) precedence {
	switch n.Kind {
	case ast.Sequence:
		return precedenceLowest
	case ast.Assign, ast.Yield:
		return precedenceAssign
	case ast.Closure:
		if n.Func().Arrow {
			return precedenceAssign
		}
	case ast.Conditional:
		return precedenceConditional
	case ast.Binary:
		return binaryPrecedences[n.Op]
	case ast.Unary, ast.Await:
		return precedenceUnary
	case ast.Update:
		return precedenceUpdate
	case ast.Chain:
		return precedenceChain
	case ast.Undefined:
		if w.hidden.undefined {
			return precedenceUnary
		}
	case ast.Number, ast.BigInt:
		if isNegative(n) {
			return precedenceUnary
		}
	}
	return precedenceMember
}

func isNegative(n *ast.Node) bool {
	return n.Kind == ast.Number && math.Signbit(n.Num()) && !math.IsNaN(n.Num()) || n.Kind == ast.BigInt && strings.HasPrefix(n.Text(), "-")
}

// wouldBeMisread reports whether a node needs brackets here for another reason than precedence.
func (w *writer) wouldBeMisread(n *ast.Node) bool {
	here := len(w.flat)
	switch n.Kind {
	case ast.Assign:
		return true // or overlooked
	case ast.Binary:
		return n.Op == ast.In && w.inForInit
	case ast.Object:
		return here == w.statementStart || here == w.arrowStart
	case ast.Closure:
		return !n.Func().Arrow && (here == w.statementStart || here == w.exportStart)
	case ast.Class:
		return here == w.statementStart || here == w.exportStart
	case ast.Identifier:
		return (here == w.statementStart || here == w.forStart) && n.Var() != nil &&
			(n.Var().Name == "let" || n.Var().Name == "async" && here == w.forStart)
	}
	return false
}

// expression writes a node where one of at least the given precedence may stand.
func (w *writer) expression(n *ast.Node, least precedence) {
	switch {
	case n == nil:
		w.text("%nil")
	case w.precedenceOf(n) < least || w.wouldBeMisread(n):
		w.bracketed(n)
	default:
		w.bare(n)
	}
}

func (w *writer) bracketed(n *ast.Node) {
	w.text("(")
	w.bare(n)
	w.text(")")
}

// effect writes an expression whose value is not used, so that an assignment is no surprise.
func (w *writer) effect(n *ast.Node) {
	switch {
	case n.Is(ast.Assign) && (len(w.flat) != w.statementStart || !n.Target().Is(ast.ObjectPattern)):
		w.bare(n)
	case n.Is(ast.Sequence):
		w.sequence(n, true, w.effect)
	default:
		w.expression(n, precedenceAssign)
	}
}

// unindented writes an expression that starts a line of its own if its group is broken.
func (w *writer) unindented(n *ast.Node, least precedence) {
	switch {
	case n.Is(ast.Binary) && n.Op.IsLogical():
		w.operands(n, false)
	case n.Is(ast.Binary) && !w.wouldBeMisread(n):
		g := w.open()
		w.operands(n, false)
		w.close(g)
	case n.Is(ast.Conditional):
		g := w.open()
		w.conditional(n, false)
		w.close(g)
	case n.Is(ast.Sequence) && least == precedenceLowest:
		w.sequence(n, false, w.item)
	default:
		w.expression(n, least)
	}
}

// item writes one of a list of expressions.
func (w *writer) item(n *ast.Node) { w.expression(n, precedenceAssign) }

// bare writes an expression without brackets.
func (w *writer) bare(n *ast.Node) {
	switch n.Kind {
	case ast.Member, ast.Call, ast.Binary, ast.Conditional, ast.Sequence, ast.ArrayPattern, ast.ObjectPattern, ast.Default:
		w.spell(n) // which records the span on every path
	default:
		w.startExpression(n)
		w.spell(n)
		w.endExpression(n)
	}
}

func (w *writer) spell(n *ast.Node) {
	switch n.Kind {
	case ast.Identifier, ast.PrivateName:
		w.variable(n.Var(), n, Reads)
	case ast.This:
		w.keyword("this", n)
	case ast.Super:
		w.keyword("super", n)
	case ast.NewTarget:
		w.keyword("new.target", n)
	case ast.ImportMeta:
		w.keyword("import.meta", n)
	case ast.Undefined:
		if w.hidden.undefined {
			w.keyword("void 0", n)
		} else {
			w.keyword("undefined", n)
		}
	case ast.Null:
		w.keyword("null", n)
	case ast.True:
		w.keyword("true", n)
	case ast.False:
		w.keyword("false", n)
	case ast.Number:
		w.number(n)
	case ast.BigInt:
		w.bigInt(n)
	case ast.String:
		w.stringValue(n)
	case ast.RegExp:
		w.regExp(n)
	case ast.Template:
		w.template(n, false)
	case ast.TaggedTemplate:
		w.taggedTemplate(n)
	case ast.Array:
		w.array(n, w.item)
	case ast.Hole:
	case ast.Object:
		w.object(n, w.objectMember)
	case ast.Property:
		w.objectMember(n)
	case ast.Spread:
		w.token("...", OperatorToken, n)
		w.item(n.Operand())
	case ast.Closure:
		w.closure(n, false)
	case ast.Class:
		w.class(n)
	case ast.Member, ast.Call:
		w.chain(n, Reads)
	case ast.New:
		w.construct(n)
	case ast.ImportCall:
		w.keyword("import", n)
		if n.Op != ast.NoOp {
			w.text("." + n.Op.String())
		}
		w.list("(", ")", n.Args(), listStyle{}, w.item)
	case ast.Chain:
		w.expression(n.Operand(), precedenceChain)
	case ast.Unary:
		w.unary(n)
	case ast.Update:
		w.update(n)
	case ast.Binary:
		g := w.open()
		w.operands(n, true)
		w.close(g)
	case ast.Assign:
		w.assignment(n)
	case ast.Conditional:
		g := w.open()
		w.conditional(n, true)
		w.close(g)
	case ast.Sequence:
		w.sequence(n, true, w.item)
	case ast.Await:
		w.keywordAndSpace("await", n)
		w.expression(n.Operand(), precedenceUnary)
	case ast.Yield:
		w.yield(n)
	case ast.ArrayPattern, ast.ObjectPattern, ast.Default:
		w.pattern(n, Writes)
	default:
		w.unfinished(n)
	}
}

// unfinished writes what only a pass leaves in an expression.
func (w *writer) unfinished(n *ast.Node) {
	if n.Kind.IsStatement() {
		w.block(n)
		return
	}
	w.text("%" + n.Text())
	kids := n.Parts()
	if n.Var() != nil {
		kids = append([]*ast.Node{ast.NewIdentifier(n.Var())}, kids...)
	}
	w.list("(", ")", kids, listStyle{}, w.item)
}

func (w *writer) sequence(n *ast.Node, indents bool, item func(*ast.Node)) {
	w.startExpression(n)
	defer w.endExpression(n)
	g := w.open()
	for i, kid := range n.Elements() {
		if i == 1 && indents {
			w.indent()
		}
		if i > 0 {
			w.text(",")
			if i == 1 && n.Elements()[0].Is(ast.Number) {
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
