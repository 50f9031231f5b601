package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/idioms"
	"github.com/jscls/jscls/internal/lift/unit"
)

func (b *Builder) buildBody() {
	list, _ := b.buildList(0, b.IR.Length, true)
	for _, l := range b.tree.Labels {
		if l.Target >= 0 && b.built[l.Target].label == l && l.HasOpenFrom(0) {
			for at := range b.found.Switches {
				b.RetryPlain(at)
			}
			b.GiveUpAt(l.Target, "a jump leads into the middle of a statement")
		}
	}
	if b.looseStrict != ir.None {
		b.Warn("a part of a class's head stands outside the class, where it is not strict")
	}
	b.tree.Body, b.tree.HasSwitch = b.Block(list), len(b.found.Switches) > 0
}

// enter begins a region, and returns what leave needs to go back to the one around it.
func (b *Builder) enter(start value) (base int, from value) {
	base, from = b.base, b.regionFrom
	if b.base, b.regionFrom, b.depth = len(b.stack), start, b.depth+1; b.depth > draft.MaxDepth {
		unit.GiveUp("its statements are nested more than %d deep", draft.MaxDepth)
	}
	return base, from
}

func (b *Builder) leave(base int, from value) []*node {
	list := b.close(b.base)
	b.base, b.regionFrom, b.depth = base, from, b.depth-1
	return list
}

// run goes through a region's instructions, and settles the jumps to its end.
func (b *Builder) run(i, end value, mustClose bool) value {
	if i = b.runTo(i, end); i < b.IR.Length && b.built[i].label != nil {
		b.now = i - 1
		b.join(i, mustClose)
	}
	return i
}

// runTo goes through the instructions up to end, or past it if a statement there does.
func (b *Builder) runTo(i, end value) value {
	for i < end {
		if b.now = i; b.built[i].label != nil {
			b.join(i, true)
		}
		if b.nextRegion < len(b.found.Regions) && b.found.Regions[b.nextRegion].Start < i {
			b.GiveUpAt(i, "a loop or try statement overlaps another")
		}
		if b.nextRegion < len(b.found.Regions) && b.found.Regions[b.nextRegion].Start == i {
			b.nextRegion++
			i = b.buildRegion(b.found.Regions[b.nextRegion-1], end)
		} else {
			i = b.buildInstruction(i, end)
		}
	}
	return i
}

func (b *Builder) buildList(start, end value, mustClose bool) ([]*node, value) {
	base, from := b.enter(start)
	end = b.run(start, end, mustClose)
	return b.leave(base, from), end
}

// buildBlock is for the parts of a statement, whose ends are certain.
func (b *Builder) buildBlock(start, end value, mustClose bool) *node {
	list, reached := b.buildList(start, end, mustClose)
	if b.Next(end) < reached {
		b.GiveUpAt(end, "a statement reaches past the block that holds it")
	}
	return b.BodyOf(list)
}

// close takes the items from one on off the stack, as statements.
func (b *Builder) close(first int) []*node {
	b.orderDeclarations(b.stack[first:], first == b.base)
	list := b.statementsOf(b.stack[first:])
	b.stack = b.stack[:first]
	if end := draft.Last(list); first == b.base && end.Is(ast.Block) && end.Has(draft.Disposes) && !slices.ContainsFunc(list, isUsing) {
		list = append(list[:len(list)-1], end.Statements()...)
	}
	return list
}

func (b *Builder) buildRegion(r idioms.Region, limit value) value {
	var n *node
	at, end := b.Offset(r.Start), r.End
	switch r.Kind {
	case idioms.LoopRegion:
		b.buildLoop(r)
		return r.End
	case idioms.UsingRegion:
		n = b.Block(b.buildBlock(r.Start, r.Middle, true).Statements())
		n.Origin.Offset, n.Flags = at, draft.Disposes
	case idioms.CatchRegion:
		n, end = b.buildCatch(r, limit)
	default:
		body := b.buildBlock(r.Start, r.Middle, true)
		if len(body.Statements()) == 1 && body.Statements()[0].Kind == ast.Try && body.Statements()[0].Finally() == nil && body.Origin.Offset == ast.NoOffset {
			n = body.Statements()[0]
		} else {
			n = b.Make(ast.Try, at, body, nil, nil, nil)
		}
		if end != ir.None {
			n.SetFinally(b.buildBlock(r.Middle, end, true))
			break
		}
		end = b.buildLeavingFinally(n, r)
	}
	b.pushStatement(n, r.Start)
	return end
}

func (b *Builder) buildScope(i, limit value, operands []*node, start value) value {
	in := b.At(i)
	list, end := b.buildList(i+1, min(in.Target, limit), false)
	n := b.Block(list)
	if in.Scope.Type == heap.WithScope {
		n = b.Make(ast.With, b.Offset(i), operands[0], b.BodyOf(list))
	} else if b.isHeadScope(in.Scope, list) {
		n = list[0]
	} else {
		n.Origin.Offset = b.Offset(i)
		grow.Put(&b.tree.Homes, n, []*heap.Scope{in.Scope})
	}
	b.pushStatement(n, start)
	return end
}

// isHeadScope recognises the scope in which a for-in or for-of loop's variables exist, never to
// be initialized, while its object is worked out. The loop's head declares them again.
func (b *Builder) isHeadScope(scope *heap.Scope, list []*node) bool {
	if len(list) != 1 || list[0].Kind != ast.ForIn && list[0].Kind != ast.ForOf || len(b.tree.Homes[list[0]]) == 0 {
		return false
	}
	inner, sameAs := b.VariablesOf(b.tree.Homes[list[0]][0]).ByName(), map[*ast.Variable]*ast.Variable{}
	for name, v := range b.VariablesOf(scope).ByName() {
		if sameAs[v] = inner[name]; inner[name] == nil || b.Local(v).IsInitialized {
			return false
		}
	}
	b.Result.Renamed = append(b.Result.Renamed, unit.Renaming{In: list[0].Object(), SameAs: sameAs})
	return true
}

// breakable gives a loop or switch the label that its jumps name until they are seen not to need it.
func (b *Builder) breakable(n *node, end value) *node {
	l := b.newLabel(b.IR.At(n.Origin.Offset))
	if l.End = int32(len(b.Bytecode.Bytes)); end < b.IR.Length {
		l.End = b.Offset(end)
	}
	return n.Named(&l.Variable)
}
