package lift

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// maxDepth is about where V8's own parser runs out of stack.
const maxDepth = 2000

func (b *builder) buildBody() {
	for r := range b.f.Closure() {
		if v := b.registers[r].variable; v != nil {
			b.local(v).uses = b.registers[r].uses
		}
	}
	list, _ := b.buildList(0, b.f.Length, true)
	for _, l := range b.labels {
		if l.target >= 0 && b.facts[l.target].label == l && l.hasOpenFrom(0) {
			for at := range b.switches {
				b.retryPlain(at)
			}
			b.giveUpAt(l.target, "a jump leads into the middle of a statement")
		}
	}
	if b.looseStrict != ir.None {
		b.warn("a part of a class's head stands outside the class, where it is not strict")
	}
	b.body = b.block(list)
}

// enter begins a region, and returns what leave needs to go back to the one around it.
func (b *builder) enter(start value) (base int, from value) {
	base, from = b.base, b.regionFrom
	if b.base, b.regionFrom, b.depth = len(b.stack), start, b.depth+1; b.depth > maxDepth {
		b.giveUp("its statements are nested more than %d deep", maxDepth)
	}
	return base, from
}

func (b *builder) leave(base int, from value) []*node {
	list := b.close(b.base)
	b.base, b.regionFrom, b.depth = base, from, b.depth-1
	return list
}

// run goes through a region's instructions, and settles the jumps to its end.
func (b *builder) run(i, end value, mustClose bool) value {
	if i = b.runTo(i, end); i < b.f.Length && b.facts[i].label != nil {
		b.now = i - 1
		b.join(i, mustClose)
	}
	return i
}

// runTo goes through the instructions up to end, or past it if a statement there does.
func (b *builder) runTo(i, end value) value {
	for i < end {
		if b.now = i; b.facts[i].label != nil {
			b.join(i, true)
		}
		if b.nextRegion < len(b.regions) && b.regions[b.nextRegion].start < i {
			b.giveUpAt(i, "a loop or try statement overlaps another")
		}
		if b.nextRegion < len(b.regions) && b.regions[b.nextRegion].start == i {
			b.nextRegion++
			i = b.buildRegion(b.regions[b.nextRegion-1], end)
		} else {
			i = b.buildInstruction(i, end)
		}
	}
	return i
}

func (b *builder) buildList(start, end value, mustClose bool) ([]*node, value) {
	base, from := b.enter(start)
	end = b.run(start, end, mustClose)
	return b.leave(base, from), end
}

// buildBlock is for the parts of a statement, whose ends are certain.
func (b *builder) buildBlock(start, end value, mustClose bool) *node {
	list, reached := b.buildList(start, end, mustClose)
	if b.next(end) < reached {
		b.giveUpAt(end, "a statement reaches past the block that holds it")
	}
	return b.bodyOf(list)
}

// bodyOf makes the Block of some statements, unless they are one.
func (b *builder) bodyOf(list []*node) *node {
	if len(list) == 1 && list[0].Kind == ast.Block {
		return list[0]
	}
	return b.block(list)
}

// close takes the items from one on off the stack, as statements.
func (b *builder) close(first int) []*node {
	b.orderDeclarations(b.stack[first:], first == b.base)
	list := b.statementsOf(b.stack[first:])
	b.stack = b.stack[:first]
	if end := last(list); first == b.base && end.Is(ast.Block) && end.Has(disposes) {
		list = append(list[:len(list)-1], end.Statements()...)
	}
	return list
}

// orderDeclarations moves the functions that V8 makes first back to where the source has them.
func (b *builder) orderDeclarations(items []item, isWhole bool) {
	isDeclaration := func(it item) bool { return it.kind == statementItem && isFunctionDeclaration(it.node) }
	first := slices.IndexFunc(items, isDeclaration)
	if first < 0 || !isWhole {
		return
	}
	var functions, others []item
	for _, it := range items[first:] {
		if isDeclaration(it) {
			functions = append(functions, it)
		} else {
			others = append(others, it)
		}
	}
	position := func(it item) int32 { return b.cache.Functions[it.node.Func().Index].Start }
	slices.SortStableFunc(functions, func(x, y item) int { return cmp.Compare(position(x), position(y)) })
	items = items[:first]
	for k, it := range others {
		at := b.statementPosition(it.start)
		if made := madeFunction(it.node); made != nil {
			at = b.cache.Functions[made.Index].Start
		}
		isEnd := k == len(others)-1 && it.node.Is(ast.Return) && it.node.Value().Is(ast.Undefined)
		continues := k > 0 && others[k-1].kind == valueItem && b.facts[others[k-1].value].uses > 0 && it.node.Kind != ast.Return
		for len(functions) > 0 && !continues && (position(functions[0]) < at || isEnd) {
			items, functions = append(items, functions[0]), functions[1:]
		}
		items = append(items, it)
	}
	_ = append(items, functions...)
}

// madeFunction returns the function or constructor that a statement only stores, which may have no position.
func madeFunction(statement *node) *ast.Function {
	if a := assignment(statement); a != nil && (a.Value().Kind == ast.Class || a.Value().Kind == ast.Closure) {
		return a.Value().Func()
	}
	return nil
}

// statementPosition looks ahead a little, since V8 gives a position only to what can throw or pause.
func (b *builder) statementPosition(i value) int32 {
	const furthest = 3
	for k := i; k < min(i+furthest, b.f.Length) && b.hasPositions; k++ {
		if b.facts[k].begins || k > 0 && b.facts[k].position != b.facts[k-1].position {
			return b.facts[k].position
		}
	}
	return b.facts[min(i, b.f.Length-1)].position
}

func (b *builder) buildRegion(r region, limit value) value {
	var n *node
	at, end := b.offset(r.start), r.end
	switch r.kind {
	case loopRegion:
		b.buildLoop(r)
		return r.end
	case usingRegion:
		n = b.block(b.buildBlock(r.start, r.middle, true).Statements())
		n.Origin.Offset, n.Flags = at, disposes
	case catchRegion:
		n, end = b.buildCatch(r, limit)
	default:
		body := b.buildBlock(r.start, r.middle, true)
		if len(body.Statements()) == 1 && body.Statements()[0].Kind == ast.Try && body.Statements()[0].Finally() == nil && body.Origin.Offset == ast.NoOffset {
			n = body.Statements()[0]
		} else {
			n = b.make(ast.Try, at, body, nil, nil, nil)
		}
		if end != ir.None {
			n.SetFinally(b.buildBlock(r.middle, end, true))
			break
		}
		end = b.buildLeavingFinally(n, r)
	}
	b.pushStatement(n, r.start)
	return end
}

// buildLeavingFinally is for a block that never completes. Nothing shows where it ends, and any
// place is right as long as the text leaves it there by a jump, which overrides what was under way.
func (b *builder) buildLeavingFinally(try *node, r region) (end value) {
	limit := b.facts[r.start].horizon
	if len(b.loops) > 0 {
		limit = min(limit, b.loops[len(b.loops)-1].Tail)
	}
	if end = b.endOfExit(r.middle, limit, b.f.Length); end == r.middle {
		end = limit
	}
	base, from := b.enter(r.middle)
	end = b.runTo(r.middle, end)
	list := b.leave(base, from)
	if end < b.f.Length && completes(list) {
		b.now = end - 1
		_, exit := b.jumpTo(end)
		list = append(list, exit.With(isInSource))
	}
	try.SetFinally(b.bodyOf(list))
	return end
}

// endOfExit finds the end of statements that never complete, among at most some instructions.
func (b *builder) endOfExit(start, limit, most value) value {
	reach, region, lastExit := start, b.nextRegion, start
	for i := start; i < min(limit, start+most); i++ {
		in := b.at(i)
		for ; region < len(b.regions) && b.regions[region].start <= i; region++ {
			reach = max(reach, b.regions[region].middle)
		}
		leaves := !in.Op.FallsThrough()
		if isFinally := most == b.f.Length; isFinally && in.Op == ir.JumpBack {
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
		if cases := b.switches[i]; in.Op == opSwitch {
			reach = max(reach, cases[len(cases)-1].body)
		}
	}
	return lastExit
}

// shortExit is how many instructions are taken for a block of their own where nothing shows its end.
const shortExit = 40

func (b *builder) buildCatch(r region, limit value) (*node, value) {
	end := ir.None
	if jump := r.middle - 1; jump >= r.start && b.at(jump).Op == ir.Jump && b.isTryEnd(jump, r, limit) {
		end = b.at(jump).Target
		b.erase(jump)
	}
	n := b.make(ast.Try, b.offset(r.start), b.buildBlock(r.start, r.middle, true), nil, nil, nil)
	var parameter *ast.Variable
	for i := r.middle; i < b.next(r.middle); i++ {
		if in := b.at(i); in.Op == ir.NewContext && in.Scope != nil && in.Scope.Type == heap.CatchScope && b.same(in.Args[1], r.exception) {
			parameter = b.variablesOf(in.Scope).only()
			b.local(parameter)
			if k, _ := slices.BinarySearchFunc(b.f.Contexts, i, func(c ir.Context, i value) int { return int(c.Created - i) }); end == ir.None {
				end = b.withReturn(i, b.contextEnd[k])
			}
			break
		}
	}
	if parameter == nil && b.facts[r.exception].uses > 0 {
		parameter = b.temporary(r.exception)
	}
	if end == ir.None {
		end = b.endOfExit(r.middle, min(limit, b.facts[r.start].horizon), shortExit)
	}
	list, end := b.buildList(r.middle, max(end, r.middle), false)
	if n.SetCatch(b.bodyOf(list)); parameter != nil {
		n.SetCatchParam(b.absorbBinding(b.identifier(parameter, b.offset(r.middle)), n.Catch(), parameter.Name == "" && !isRegister(parameter)))
	}
	return n, end
}

// isTryEnd tells the jump over a catch block from a `break` that ends the try block.
func (b *builder) isTryEnd(jump value, r region, limit value) bool {
	k := slices.IndexFunc(b.f.Handlers[b.nextHandler:], func(h ir.Handler) bool { return h.Target == r.middle })
	if k < 0 {
		return false
	}
	h := b.f.Handlers[b.nextHandler+k]
	b.nextHandler += k
	return jump >= h.End && b.at(jump).Target <= limit && b.facts[jump].carried == 0
}

func (b *builder) buildScope(i, limit value, operands []*node, start value) value {
	in := b.at(i)
	list, end := b.buildList(i+1, min(in.Target, limit), false)
	n := b.block(list)
	if in.Scope.Type == heap.WithScope {
		n = b.make(ast.With, b.offset(i), operands[0], b.bodyOf(list))
	} else if b.isHeadScope(in.Scope, list) {
		n = list[0]
	} else {
		n.Origin.Offset = b.offset(i)
		put(&b.homes, n, []*heap.Scope{in.Scope})
	}
	b.pushStatement(n, start)
	return end
}

// isHeadScope recognises the scope in which a for-in or for-of loop's variables exist, never to
// be initialized, while its object is worked out. The loop's head declares them again.
func (b *builder) isHeadScope(scope *heap.Scope, list []*node) bool {
	if len(list) != 1 || list[0].Kind != ast.ForIn && list[0].Kind != ast.ForOf || len(b.homes[list[0]]) == 0 {
		return false
	}
	inner, sameAs := b.variablesOf(b.homes[list[0]][0]).byName(), map[*ast.Variable]*ast.Variable{}
	for name, v := range b.variablesOf(scope).byName() {
		if sameAs[v] = inner[name]; inner[name] == nil || b.local(v).isInitialized {
			return false
		}
	}
	b.result.renamed = append(b.result.renamed, renaming{list[0].Object(), sameAs})
	return true
}

func (b *builder) isDeclarationScope(n *node) bool {
	return len(b.homes[n]) > 0 && b.homes[n][0].DeclarationScope
}

// breakable gives a loop or switch the label that its jumps name until they are seen not to need it.
func (b *builder) breakable(n *node, end value) *node {
	l := b.newLabel(b.f.At(n.Origin.Offset))
	if l.end = int32(len(b.code.Bytes)); end < b.f.Length {
		l.end = b.offset(end)
	}
	return n.Named(&l.Variable)
}

func (b *builder) buildSwitch(i, limit value, operands []*node, start value) value {
	cases := b.switches[i]
	for _, r := range b.refs[b.facts[i].refs+1 : b.facts[i].refsEnd] {
		if !b.facts[r.value].inlined {
			b.retryPlain(i)
		}
	}
	if table := value(b.at(i).A); table != ir.None && b.top() != nil && b.top().start > table {
		// What comes after the table is not for the values that are in it.
		b.retryPlain(i)
	}
	end := b.endOfSwitch(i, cases, min(limit, b.facts[i].horizon))
	n := b.make(ast.Switch, b.offset(i), operands[0])
	for k, c := range cases {
		var test *node
		switch {
		case c.operand > 0:
			test = operands[c.operand]
		case c.operand == 0:
			test = b.number(float64(c.number), n.Origin.Offset)
		case c.body == end:
			continue
		}
		next := end
		if k+1 < len(cases) {
			next = cases[k+1].body
		}
		if next > end {
			b.retryPlain(i)
			b.giveUpAt(i, "the cases do not lie within the switch")
		}
		list, reached := b.buildList(c.body, next, next < end)
		if k+1 == len(cases) {
			end = reached
		}
		if first := slices.IndexFunc(list, isUsing); first >= 0 {
			if slices.ContainsFunc(list[:first], needsItsScope) {
				list = append(list[:first:first], b.block(list[first:]))
			} else {
				list = []*node{b.block(list)}
			}
		}
		if isIdle := test == nil && len(list) == 0 && k+1 == len(cases) && k > 0; !isIdle {
			n.Append(b.make(ast.Case, b.offset(c.body), test, b.block(list)))
		}
	}
	b.pushStatement(b.breakable(n, end), start)
	return end
}

// beginsScope reports whether a switch is all that a scope holds, but for the functions that it declares.
func (b *builder) beginsScope(i value) bool {
	isOther := func(it item) bool { return it.kind != statementItem || !isFunctionDeclaration(it.node) }
	discriminant := b.refs[b.facts[i].refs].value
	return b.regionFrom > 0 && b.at(b.regionFrom-1).Op == opScope && !slices.ContainsFunc(b.stack[b.base:], isOther) &&
		(discriminant < b.regionFrom || discriminant >= b.f.Length || b.hasLongSwitches)
}

// endOfDeadZones goes on from end, past the last use of each register that a switch's cases declare and
// that V8 checks.
func (b *builder) endOfDeadZones(start, end value) value {
	for i := start; i < end; i++ {
		if f, r := b.facts[i], b.at(i).Dest; f.stored && f.first && b.local(b.variableIn(r)).hasDeadZone {
			end = max(end, b.registers[r].lastUse+1)
		}
	}
	for b.hasPositions && end < b.f.Length && !b.facts[end].begins && !b.at(end).Joins {
		end++
	}
	return end
}

func isUsing(statement *node) bool {
	a := assignment(statement)
	return a != nil && a.Value().Kind == kindUsing || statement.Is(ast.Expression) && statement.Value().Kind == kindUsing
}

// endOfSwitch goes by the breaks. Without any, what follows the last label is as well after the switch.
func (b *builder) endOfSwitch(i value, cases []switchCase, limit value) value {
	final := cases[len(cases)-1]
	end := limit + 1
	for k := i + 1; k < final.body; k++ {
		in := b.at(k)
		mayFallThrough := b.hasLongSwitches && in.Target == final.body && len(cases) > 1 && k >= cases[len(cases)-2].body
		if in.Op == ir.Jump && in.Target >= final.body && b.facts[k].carried == 0 && !mayFallThrough {
			end = min(end, in.Target)
		}
	}
	switch {
	case end <= limit:
		return end
	case b.beginsScope(i) && b.at(b.regionFrom-1).Target == limit:
		return limit
	case b.hasLongSwitches:
		return min(b.endOfDeadZones(i, final.body), limit)
	case final.operand < 0 && (len(cases) < 2 || cases[len(cases)-2].body != final.body):
		return min(final.body, limit)
	}
	return b.endOfExit(final.body, limit, shortExit)
}
