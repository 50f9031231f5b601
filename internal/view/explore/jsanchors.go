package explore

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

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

// thingAt returns the text that a spot means: a leaf, the expression that a token is part of, or for
// no token what begins the line. The span is that of the text, or else the one around it.
func (q javaScriptView) thingAt(line int, s spot) (thing extent, span int32) {
	offset := q.firstWord(line)
	if s.Kind == listing.AboutToken {
		token := &q.js.Tokens[s.A]
		span = q.js.SpanAt(token.Start)
		if span >= 0 && q.js.Spans[span].Node.Kind == ast.Try && q.js.Spans[span].Start < token.Start {
			for i := s.A; q.js.Tokens[i].Node != q.js.Spans[span].Node; i-- {
				token = &q.js.Tokens[i-1]
			}
			return q.decompiled.clauseHead(token), span
		}
		if offset = token.Start; isLeaf(token.Node) {
			return extent{token.Start, token.End}, span
		}
	} else if next := q.js.TokenFrom(offset); int(next) < len(q.js.Tokens) && q.js.Text[offset] == '}' && q.js.LineOf(q.js.Tokens[next].Start) == line {
		// As in `} catch (error) {`.
		return q.thingAt(line, spot{Subject: listing.Subject{Kind: listing.AboutToken, A: next}})
	}
	if span = q.js.SpanAt(offset); span < 0 {
		return extent{}, span
	}
	for s.Kind != listing.AboutToken && q.js.Parents[span] >= 0 && q.js.Spans[q.js.Parents[span]].Start == offset {
		span = q.js.Parents[span]
	}
	return q.decompiled.spanExtent(span), span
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
	thing, span := q.thingAt(line, s)
	// Some parts have no instruction, such as `this` or the target of a store. What is around them has.
	for ; span >= 0; span = q.js.Parents[span] {
		at, around := &q.js.Spans[span], q.decompiled.spanExtent(span)
		held := listing.HeldBy(at.Node)
		for _, text := range slices.Compact([]extent{thing, around}) {
			if text == around && held != nil && !listing.IsClass(at.Node) && at.Node.Op != ast.Field {
				return anchor{function: held.Index}
			}
			if a := q.instructionsOf(text, q.functionBehind(text, at)); len(a.offsets) > 0 {
				return a
			}
		}
		if thing = around; at.Node.Kind.IsStatement() && at.Node.Kind != ast.Block {
			return anchor{function: at.Func.Index}
		}
	}
	return anchor{function: q.js.Program.Main.Index}
}

// functionBehind returns the function whose bytecode has the first node of a text that any has.
func (q javaScriptView) functionBehind(text extent, around *printer.Span) int {
	if around.Node.Op == ast.Field && around.Node.Func() != nil {
		return around.Node.Func().Index
	}
	if origin := around.Node.Origin; origin.IsKnown() && text == (extent{around.Start, around.End}) {
		return int(origin.Function)
	}
	for _, token := range q.js.Tokens[q.js.TokenFrom(text.start):q.js.TokenFrom(text.end)] {
		if token.Func == around.Func && token.Node != nil && token.Node.Origin.IsKnown() {
			return int(token.Node.Origin.Function)
		}
	}
	return around.Func.Index
}

// instructionsOf puts the best one first: an expression's own, and a statement's first.
func (q javaScriptView) instructionsOf(text extent, function int) anchor {
	a, isStatement := anchor{function: function}, q.isStatement(text)
	claims, code := q.claimsOf(function), q.r.Code(function)
	for i, c := range claims {
		switch offset := code.Instructions[i].Offset; {
		case !text.holds(c.extent):
		case c.extent == text && c.offset == offset && c.rank != byStatement && !isStatement:
			a.offsets = slices.Insert(a.offsets, 0, offset)
		default:
			a.offsets = append(a.offsets, offset)
		}
	}
	if q.isRestored() {
		a.offsets = q.withoutRemoved(a, isStatement)
	}
	return a
}

func (q javaScriptView) isStatement(text extent) bool {
	i := q.js.SpanFrom(text.start)
	return int(i) < len(q.js.Spans) && q.js.Spans[i].End == text.end && q.js.Spans[i].Node.Kind.IsStatement()
}

func (q javaScriptView) show(a anchor) (found []Location) {
	claims := q.claimsOf(a.function)
	for _, offset := range a.offsets {
		if i := q.r.Code(a.function).InstructionAt(offset); i >= 0 && claims != nil && !claims[i].isEmpty() {
			found = append(found, q.rowsOf(&claims[i])...)
		}
	}
	if found != nil {
		return slices.Compact(found)
	}
	if t, ok := q.functionName(a.function); ok {
		return []Location{q.locate(t)}
	}
	// Restoring has merged the function into another, or found no use for it.
	if i := slices.IndexFunc(claims, func(c claim) bool { return !c.isEmpty() }); i >= 0 {
		return q.rowsOf(&claims[i])
	}
	return nil
}

// rowsOf gives the first few rows of an expression, and only the first of a statement, which may have a long body.
func (q javaScriptView) rowsOf(c *claim) (rows []Location) {
	const mostRows = 8
	first, last := q.js.LineOf(c.start), q.js.LineOf(max(c.end-1, c.start))
	if c.rank == byStatement {
		last = first
	}
	for line := first; line <= min(last, first+mostRows-1); line++ {
		at := q.lineStart(q.js.View(), line)
		start, end := q.js.Offsets(line)
		if q.js.NoteOn(line) != nil || start == end {
			continue
		}
		rendered := q.line(q.js.View(), line)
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
