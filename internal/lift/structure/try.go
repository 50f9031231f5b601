package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/idioms"
)

// buildLeavingFinally is for a block that never completes. Nothing shows where it ends, and any
// place is right as long as the text leaves it there by a jump, which overrides what was under way.
func (b *Builder) buildLeavingFinally(try *node, r idioms.Region) (end value) {
	limit := b.values.Facts[r.Start].Horizon
	if len(b.loops) > 0 {
		limit = min(limit, b.loops[len(b.loops)-1].Tail)
	}
	if end = b.endOfExit(r.Middle, limit, b.IR.Length); end == r.Middle {
		end = limit
	}
	base, from := b.enter(r.Middle)
	end = b.runTo(r.Middle, end)
	list := b.leave(base, from)
	if end < b.IR.Length && draft.Completes(list) {
		b.now = end - 1
		_, exit := b.jumpTo(end)
		list = append(list, exit.With(draft.IsInSource))
	}
	try.SetFinally(b.BodyOf(list))
	return end
}

// endOfExit finds the end of statements that never complete, among at most some instructions.
func (b *Builder) endOfExit(start, limit, most value) value {
	reach, region, lastExit := start, b.nextRegion, start
	for i := start; i < min(limit, start+most); i++ {
		in := b.At(i)
		for ; region < len(b.found.Regions) && b.found.Regions[region].Start <= i; region++ {
			reach = max(reach, b.found.Regions[region].Middle)
		}
		leaves := !in.Op.FallsThrough()
		if isFinally := most == b.IR.Length; isFinally && in.Op == ir.JumpBack {
			continue
		} else if leaves && reach <= i {
			return i + 1
		} else if leaves && reach == i+1 && lastExit == start && isFinally {
			// If nothing after this leaves for good, a jump to just past it was one out of the block.
			lastExit = i + 1
		}
		if in.Op != ir.JumpBack && in.Target > i && in.Target < limit {
			reach = max(reach, in.Target)
		}
		if cases := b.found.Switches[i]; in.Op == code.Switch {
			reach = max(reach, cases[len(cases)-1].Body)
		}
	}
	return lastExit
}

// shortExit is how many instructions are taken for a block of their own where nothing shows its end.
const shortExit = 40

func (b *Builder) buildCatch(r idioms.Region, limit value) (*node, value) {
	end := ir.None
	if jump := r.Middle - 1; jump >= r.Start && b.At(jump).Op == ir.Jump && b.isTryEnd(jump, r, limit) {
		end = b.At(jump).Target
		b.Erase(jump)
	}
	n := b.Make(ast.Try, b.Offset(r.Start), b.buildBlock(r.Start, r.Middle, true), nil, nil, nil)
	var parameter *ast.Variable
	for i := r.Middle; i < b.Next(r.Middle); i++ {
		if in := b.At(i); in.Op == ir.NewContext && in.Scope != nil && in.Scope.Type == heap.CatchScope && b.Same(in.Args[1], r.Exception) {
			parameter = b.VariablesOf(in.Scope).Only()
			b.Local(parameter)
			if k, _ := slices.BinarySearchFunc(b.IR.Contexts, i, func(c ir.Context, i value) int { return int(c.Created - i) }); end == ir.None {
				end = b.WithReturn(i, b.found.ContextEnd[k])
			}
			break
		}
	}
	if parameter == nil && b.values.Facts[r.Exception].Uses > 0 {
		parameter = b.values.Temporary(r.Exception)
	}
	if end == ir.None {
		end = b.endOfExit(r.Middle, min(limit, b.values.Facts[r.Start].Horizon), shortExit)
	}
	list, end := b.buildList(r.Middle, max(end, r.Middle), false)
	if n.SetCatch(b.BodyOf(list)); parameter != nil {
		isHidden := parameter.Name == "" && !draft.IsRegister(parameter)
		n.SetCatchParam(b.patterns.AbsorbBinding(b.Identifier(parameter, b.Offset(r.Middle)), n.Catch(), isHidden, end))
	}
	return n, end
}

// isTryEnd tells the jump over a catch block from a `break` that ends the try block.
func (b *Builder) isTryEnd(jump value, r idioms.Region, limit value) bool {
	k := slices.IndexFunc(b.IR.Handlers[b.nextHandler:], func(h ir.Handler) bool { return h.Target == r.Middle })
	if k < 0 {
		return false
	}
	h := b.IR.Handlers[b.nextHandler+k]
	b.nextHandler += k
	return jump >= h.End && b.At(jump).Target <= limit && b.values.Facts[jump].Carried == 0
}
