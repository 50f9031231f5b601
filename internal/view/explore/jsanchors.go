package explore

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// claim ties an instruction to the text of the node that it does the work of.
type claim struct {
	offset     int32
	start, end int32 // in the script
	// rank picks among nodes with one instruction: an expression, then a leaf, then a statement.
	rank uint8
}

const (
	byExpression uint8 = iota
	byLeaf
	byStatement
)

// claimIndex has the claims of the functions that were asked about, in order of offsets.
type claimIndex struct{ byFunction sync.Map }

func isLeaf(n *ast.Node) bool {
	return n != nil && len(n.Parts()) == 0 && n.Func() == nil && !n.Kind.IsStatement()
}

func (x *decompiled) claimsOf(function int) []claim {
	if kept, ok := x.claims.byFunction.Load(function); ok {
		return kept.([]claim)
	}
	var claims []claim
	f := x.Program.Functions[function]
	start, end := x.Extent(function)
	for _, span := range x.Spans[x.SpanFrom(start):x.SpanFrom(end)] {
		if rank := byExpression; span.Func == f && span.Node.Origin.Offset >= 0 {
			if span.Node.Kind.IsStatement() {
				rank = byStatement
			}
			claims = append(claims, claim{span.Node.Origin.Offset, span.Start, span.End, rank})
		}
	}
	for _, token := range x.Tokens[x.TokenFrom(start):x.TokenFrom(end)] {
		if rank := byLeaf; token.Func == f && token.Node != nil && token.Node.Origin.Offset >= 0 {
			if !isLeaf(token.Node) {
				rank = byStatement // for those without a span, such as a literal's property
			}
			claims = append(claims, claim{token.Node.Origin.Offset, token.Start, token.End, rank})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.rank, b.rank)) })
	claims = slices.CompactFunc(claims, func(a, b claim) bool { return a.offset == b.offset })
	x.claims.byFunction.Store(function, claims)
	return claims
}

// claimOn returns the claim that an instruction falls to. One that no node stands for keeps the
// result of the one before it in a register, or else works for the next.
func claimOn(claims []claim, code *decode.Code, instruction int) *claim {
	in := &code.Instructions[instruction]
	i := sort.Search(len(claims), func(i int) bool { return claims[i].offset >= in.Offset })
	if i == len(claims) || i > 0 && claims[i].offset > in.Offset && keepsResult(code.Opcode(in)) && instruction > 0 &&
		claims[i-1].offset == code.Instructions[instruction-1].Offset {
		i--
	}
	return &claims[i]
}

func keepsResult(op *decode.Opcode) bool {
	return op.Reads && !op.Writes && !op.IsJump() && (len(op.Operands) == 0 || op.Operands[0].Name == "RegOut")
}

// functionWritten returns the function whose heading a token is part of, or nil.
func (q javaScriptView) functionWritten(i int32) *ast.Function {
	token, span := &q.js.Tokens[i], q.js.SpanAt(q.js.Tokens[i].Start)
	if token.Var != nil && token.Role == printer.Declares {
		if held := q.decompiled.tree.Holds(token.Var); held >= 0 {
			return q.js.Program.Functions[held]
		}
	}
	if span < 0 {
		return nil
	}
	n := q.js.Spans[span].Node
	if token.Role == printer.Declares && n.Op != ast.Field || token.Node == n && n.Op != ast.Field {
		return listing.HeldBy(n)
	}
	return nil
}

// thingAt returns the text that a spot means: a leaf, the expression that a token is part of, or
// for no token what begins the line.
func (q javaScriptView) thingAt(line int, s spot) (in *ast.Function, start, end int32) {
	offset := q.firstWord(line)
	if s.Kind == listing.AboutToken {
		token := &q.js.Tokens[s.A]
		if offset = token.Start; isLeaf(token.Node) && q.ownsInstruction(token) {
			return token.Func, token.Start, token.End
		}
	}
	span := q.js.SpanAt(offset)
	if span < 0 {
		return q.js.Program.Main, 0, 0
	}
	for s.Kind != listing.AboutToken && q.js.Parents[span] >= 0 && q.js.Spans[q.js.Parents[span]].Start == offset {
		span = q.js.Parents[span]
	}
	at := &q.js.Spans[span]
	if f := listing.HeldBy(at.Node); f != nil && !listing.IsClass(at.Node) {
		if at.Node.Op == ast.Field {
			return f, at.Start, at.End
		}
		return f, 0, 0
	}
	return at.Func, at.Start, at.End
}

func (q javaScriptView) ownsInstruction(token *printer.Token) bool {
	claims := q.decompiled.claimsOf(token.Func.Index)
	i, found := slices.BinarySearchFunc(claims, token.Node.Origin.Offset, func(c claim, offset int32) int { return cmp.Compare(c.offset, offset) })
	return found && claims[i].start == token.Start && claims[i].end == token.End
}

func (q javaScriptView) anchorAt(line int, s spot) anchor {
	if line < q.js.HeadLines() {
		return anchor{function: -1}
	}
	if s.Kind == listing.AboutToken {
		if f := q.functionWritten(s.A); f != nil {
			return anchor{function: f.Index}
		}
	}
	in, start, end := q.thingAt(line, s)
	a, claims := anchor{function: in.Index}, q.decompiled.claimsOf(in.Index)
	if len(claims) == 0 || start == end {
		return a
	}
	code := q.r.Code(in.Index)
	for i := range code.Instructions {
		c := claimOn(claims, code, i)
		if c.start < start || c.end > end {
			continue
		}
		// An expression's own instruction is the best place to go to; a statement's is its first.
		if offset := code.Instructions[i].Offset; c.start == start && c.end == end && c.offset == offset && c.rank != byStatement && !q.isStatement(start, end) {
			a.offsets = slices.Insert(a.offsets, 0, offset)
		} else {
			a.offsets = append(a.offsets, offset)
		}
	}
	return a
}

func (q javaScriptView) isStatement(start, end int32) bool {
	i := q.js.SpanFrom(start)
	return int(i) < len(q.js.Spans) && q.js.Spans[i].End == end && q.js.Spans[i].Node.Kind.IsStatement()
}

func (q javaScriptView) show(a anchor) (found []Location) {
	if q.js.Program.Functions[a.function] == nil {
		// Such as the script that only makes the CommonJS wrapper.
		return nil
	}
	claims := q.decompiled.claimsOf(a.function)
	for _, offset := range a.offsets {
		code := q.r.Code(a.function)
		if i := code.InstructionAt(offset); i >= 0 && len(claims) > 0 {
			found = append(found, q.rowsOf(claimOn(claims, code, i))...)
		}
	}
	if t, ok := q.functionName(a.function); ok && found == nil {
		found = append(found, q.locate(t))
	}
	return slices.Compact(found)
}

// rowsOf gives the first few rows of an expression, and only the first of a statement, which may have a long body.
func (q javaScriptView) rowsOf(c *claim) (rows []Location) {
	const mostRows = 8
	first, last := q.js.LineOf(c.start), q.js.LineOf(max(c.end-1, c.start))
	if c.rank == byStatement {
		last = first
	}
	for line := first; line <= min(last, first+mostRows-1); line++ {
		at := q.lineStart(listing.JavaScriptView, line)
		start, end := q.js.Offsets(line)
		if q.js.NoteOn(line) != nil || start == end {
			continue
		}
		rendered := q.line(listing.JavaScriptView, line)
		columns := columns{text: rendered.Text}
		at.Start = columns.of(q.shifted(rendered, start, max(c.start, q.firstWord(line))))
		at.End = columns.of(q.shifted(rendered, start, min(c.end, end-1)))
		rows = append(rows, at)
	}
	return rows
}

// shifted converts an offset in the script to one in its line as shown, where names may have other lengths.
func (q javaScriptView) shifted(line *listing.Line, lineStart, offset int32) int32 {
	shift := -lineStart
	for _, span := range line.Spans {
		if token := &q.js.Tokens[span.Subject.A]; token.End <= offset {
			shift = span.End - token.End
		}
	}
	return min(offset+shift, int32(len(line.Text)))
}
