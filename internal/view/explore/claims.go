package explore

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// claim ties an instruction to the text of the node that it does the work of.
type claim struct {
	offset int32 // of the node's own instruction
	extent
	// rank picks among nodes with one instruction: an expression, then a leaf, then a statement.
	rank uint8
}

// extent is a part of the script. An empty one stands for a function's heading.
type extent struct{ start, end int32 }

func (e extent) isEmpty() bool { return e.start == e.end }
func (e extent) holds(inner extent) bool {
	return e.start <= inner.start && inner.end <= e.end && !inner.isEmpty()
}

const (
	byExpression uint8 = iota
	byLeaf
	byStatement
)

// claimIndex has a claim for each instruction of the functions that were asked about.
type claimIndex struct {
	byFunction sync.Map
	// reach has the text in which each function's nodes lie. Restoring moves some out of their function.
	reach     []extent
	findReach sync.Once
}

func isLeaf(n *ast.Node) bool {
	return n != nil && len(n.Parts()) == 0 && n.Func() == nil && !n.Kind.IsStatement()
}

func (x *decompiled) spanExtent(span int32) extent {
	return extent{x.Spans[span].Start, x.Spans[span].End}
}

// eachClaim visits the nodes that begin in a part of the script and have an instruction.
func (x *decompiled) eachClaim(in extent, visit func(function int32, c claim)) {
	for _, span := range x.Spans[x.SpanFrom(in.start):x.SpanFrom(in.end)] {
		if origin, rank := span.Node.Origin, byExpression; origin.IsKnown() {
			if span.Node.Kind.IsStatement() {
				rank = byStatement
			}
			visit(origin.Function, claim{origin.Offset, extent{span.Start, span.End}, rank})
		}
	}
	for _, token := range x.Tokens[x.TokenFrom(in.start):x.TokenFrom(in.end)] {
		if rank := byLeaf; token.Node != nil && token.Node.Origin.IsKnown() {
			if !isLeaf(token.Node) {
				rank = byStatement // for those without a span, such as a literal's property
			}
			visit(token.Node.Origin.Function, claim{token.Node.Origin.Offset, extent{token.Start, token.End}, rank})
		}
	}
}

func (x *decompiled) reachOf(function int) extent {
	x.claims.findReach.Do(func() {
		reach := make([]extent, len(x.Program.Functions))
		x.eachClaim(extent{0, int32(len(x.Text))}, func(function int32, c claim) {
			if int(function) >= len(reach) {
				return
			}
			if old := reach[function]; !old.isEmpty() {
				c.extent = extent{min(old.start, c.start), max(old.end, c.end)}
			}
			reach[function] = c.extent
		})
		x.claims.reach = reach
	})
	return x.claims.reach[function]
}

// ownClaims are those of a function's nodes, one for an instruction, in order of offsets.
func (x *decompiled) ownClaims(function int) (claims []claim) {
	x.eachClaim(x.reachOf(function), func(of int32, c claim) {
		if int(of) == function {
			claims = append(claims, c)
		}
	})
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.rank, b.rank)) })
	return slices.CompactFunc(claims, func(a, b claim) bool { return a.offset == b.offset })
}

// claimsOf returns the claim that each of a function's instructions falls to; nil if no node is from it.
func (q javaScriptView) claimsOf(function int) []claim {
	x := q.decompiled
	if kept, ok := x.claims.byFunction.Load(function); ok {
		return kept.([]claim)
	}
	var all []claim
	if own, code := x.ownClaims(function), q.r.Code(function); len(own) > 0 {
		all = x.shareOut(own, code)
		x.claimHandlers(all, own, code)
	}
	x.claims.byFunction.Store(function, all)
	return all
}

// shareOut gives the instructions that no node stands for to their neighbours. They work for the next
// node, from the last place where V8 begins a statement or code joins. What is before that ends the last one.
func (x *decompiled) shareOut(own []claim, code *decode.Code) []claim {
	begins := map[int32]bool{}
	for _, position := range code.SourcePositions() {
		begins[position.Offset] = begins[position.Offset] || position.IsStatement
	}
	all, gap := make([]claim, len(code.Instructions)), 0
	previous := claim{offset: ast.NoOffset, rank: byStatement}
	fill := func(end int, next claim) {
		split := end
		for split > gap && !beginsAnew(code, split, begins) {
			split--
		}
		if split == gap && gap > 0 && gap < end && !beginsAnew(code, gap, begins) && keepsResult(code.Opcode(&code.Instructions[gap])) {
			split++
		}
		ended := x.endedBetween(previous, next)
		for i := gap; i < end; i++ {
			switch {
			case i >= split:
				all[i] = next
			case i == gap && keepsResult(code.Opcode(&code.Instructions[i])):
				all[i] = previous
			default:
				all[i] = ended
			}
		}
	}
	for _, c := range own {
		if i := code.InstructionAt(c.offset); i >= gap {
			fill(i, c)
			all[i], previous, gap = c, c, i+1
		}
	}
	// What follows the last node, such as the return that the source leaves out, has no next one.
	for i, ended := gap, x.endedBetween(previous, claim{}); i < len(all); i++ {
		all[i] = ended
	}
	return all
}

func beginsAnew(code *decode.Code, instruction int, beginsStatement map[int32]bool) bool {
	offset := code.Instructions[instruction].Offset
	_, isLabel := slices.BinarySearch(code.Labels, offset)
	return isLabel || beginsStatement[offset] || instruction > 0 && code.Opcode(&code.Instructions[instruction-1]).IsJump()
}

func keepsResult(op *decode.Opcode) bool {
	return op.Reads && !op.Writes && !op.IsJump() && (len(op.Operands) == 0 || op.Operands[0].Name == "RegOut")
}

// endedBetween returns the widest node of its function that has one claim and lacks the next, such as a loop.
func (x *decompiled) endedBetween(previous, next claim) claim {
	if previous.isEmpty() {
		return previous
	}
	span := x.SpanAt(previous.start)
	for inner := span; span >= 0 && x.Spans[span].Func == x.Spans[inner].Func; span = x.Parents[span] {
		around := x.spanExtent(span)
		if around.holds(next.extent) {
			break
		}
		if !around.holds(previous.extent) {
			inner = max(x.Parents[span], 0)
		} else if previous.extent = around; x.Spans[span].Node.Kind.IsStatement() {
			previous.rank = byStatement
		}
	}
	return previous
}

// claimHandlers gives the instructions with which a handler begins to its `catch` or `finally`.
func (x *decompiled) claimHandlers(all, own []claim, code *decode.Code) {
	const longestPreamble = 8
	for _, h := range code.Handlers {
		first := code.InstructionAt(h.Target)
		last, _ := slices.BinarySearchFunc(own, h.Target, func(c claim, offset int32) int { return cmp.Compare(c.offset, offset) })
		if first < 0 || last == 0 || own[last-1].offset < h.Start {
			continue
		}
		keyword, ok := x.handlerKeyword(own[last-1].extent, h, own)
		for i := first; ok && i < min(len(all), first+longestPreamble); i++ {
			isAnothers := all[i].offset == code.Instructions[i].Offset && !keyword.holds(all[i].extent)
			if i > first && (isAnothers || code.Opcode(&code.Instructions[i-1]).IsJump()) {
				break
			}
			if all[i] = (claim{h.Target, keyword, byLeaf}); code.Opcode(&code.Instructions[i]).Does == "swap_message" {
				break
			}
		}
	}
}

// handlerKeyword finds the first `catch` or `finally` after the last node that a handler covers, if the
// handler covers nothing outside that `try`. V8 also has handlers for loops, which have no such word.
func (x *decompiled) handlerKeyword(covered extent, h decode.Handler, own []claim) (extent, bool) {
	first, _ := slices.BinarySearchFunc(own, h.Start, func(c claim, offset int32) int { return cmp.Compare(c.offset, offset) })
	for span := x.SpanAt(covered.start); span >= 0; span = x.Parents[span] {
		try := &x.Spans[span]
		if try.Node.Kind != ast.Try || !x.spanExtent(span).holds(own[first].extent) {
			continue
		}
		if try.Node.Origin.Offset > h.Start+tryPreamble || try.Node.Origin.Offset < h.Start-tryPreamble {
			continue
		}
		for _, token := range x.Tokens[x.TokenFrom(covered.start+1):x.TokenFrom(try.End)] {
			if token.Node == try.Node && token.Class == printer.KeywordToken {
				return x.clauseHead(&token), true
			}
		}
	}
	return extent{}, false
}

// clauseHead is a `catch` with its parameter, or a `finally`.
func (x *decompiled) clauseHead(keyword *printer.Token) extent {
	if rest := x.Text[keyword.End:]; bytes.HasPrefix(rest, []byte(" (")) {
		return extent{keyword.Start, keyword.End + int32(bytes.Index(rest, []byte(") {"))) + 1}
	}
	return extent{keyword.Start, keyword.End}
}

// tryPreamble is room for the moves that keep the context, which lie between a statement's two ranges.
const tryPreamble = 6
