package explore

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/listing"
)

// withoutRemoved narrows the instructions of some restored text. Those of removed code, such as a guard or a table,
// have fallen to the next node, and are dropped. A part that was brought from elsewhere does not begin a statement.
func (q javaScriptView) withoutRemoved(a anchor, isStatement bool) []int32 {
	compiled := q.view(listing.JavaScriptView).(javaScriptView)
	restored, asCompiled, code := q.claimsOf(a.function), compiled.claimsOf(a.function), q.r.Code(a.function)
	compiledText := func(offset int32) extent {
		if i := code.InstructionAt(offset); i >= 0 && asCompiled != nil {
			return asCompiled[i].extent
		}
		return extent{}
	}
	var kept, brought []int32
	for _, offset := range a.offsets {
		node := restored[code.InstructionAt(offset)]
		home := node.offset
		if _, origin := q.decompiled.statementAround(node.extent); origin.IsKnown() && int(origin.Function) == a.function {
			home = origin.Offset
		}
		statement, _ := compiled.decompiled.statementAround(compiledText(home))
		isAtHome := statement.holds(compiledText(offset))
		switch isNodes := offset == node.offset || compiledText(node.offset).holds(compiledText(offset)); {
		case isAtHome, isNodes && !isStatement:
			kept = append(kept, offset)
		case isNodes:
			brought = append(brought, offset)
		}
	}
	return slices.Concat(kept, brought)
}

// statementAround returns the innermost statement that holds a text, and its origin.
func (x *decompiled) statementAround(text extent) (extent, ast.Origin) {
	for span := x.SpanAt(text.start); span >= 0; span = x.Parents[span] {
		if n := x.Spans[span].Node; n.Kind.IsStatement() && x.spanExtent(span).holds(text) {
			return x.spanExtent(span), n.Origin
		}
	}
	return extent{}, ast.Origin{Function: -1, Offset: ast.NoOffset}
}
