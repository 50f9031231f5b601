package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// item is something that the function does, on a stack in the order in which it does them.
// An instruction takes its operands off the top, so that expressions grow without any
// effect changing places with another.
type item struct {
	kind  itemKind
	test  ir.Mode // with not, what a carrying branch asks of its value
	not   bool
	start value // its first instruction
	value value
	node  *node // the statement, the value, or the condition for jumping
	// carried is what a jump gives the Phi at its label.
	carried *node
	jump    *node
	label   *label
}

type itemKind uint8

const (
	statementItem itemKind = iota
	valueItem
	branchItem   // jumps if node holds
	carryingItem // jumps with the value of node if that passes the test
	armItem      // jumps with carried, which is worked out only if node holds or is nil
	coalesceItem // see opCoalesceTest
)

// maxAbsorbed bounds the statements that one operand can take in, and so the search for them.
const maxAbsorbed = 200

func (b *builder) push(it item) {
	if it.kind == valueItem {
		b.facts[it.value].item = int32(len(b.stack))
	}
	b.stack = append(b.stack, it)
}

func (b *builder) pushStatement(n *node, start value) {
	b.push(item{node: n, start: start})
	if rest := assignment(n).Value(); rest.Has(leavesOutKeys) {
		b.foldRest(b.f.At(rest.Origin.Offset))
	}
}

func (b *builder) pushValue(v value, n *node, start value) {
	if b.facts[v].uses == 0 {
		b.pushStatement(b.statement(n), start)
		return
	}
	b.push(item{kind: valueItem, value: v, node: n, start: start})
}

// top returns the region's last item, or nil.
func (b *builder) top() *item {
	if len(b.stack) == b.base {
		return nil
	}
	return &b.stack[len(b.stack)-1]
}

// isPending reports whether a value's one user may still take it.
func (b *builder) isPending(v value) bool {
	f := &b.facts[v]
	return f.uses == 1 && !f.spilled && !b.pinned[v]
}

// isAbsorbable reports whether an item can be an operand of the comma operator.
func (b *builder) isAbsorbable(it *item) bool {
	switch it.kind {
	case valueItem:
		return !b.isPending(it.value) && isExpressionLike(it.node)
	case statementItem:
		const deepest = 8
		return isExpressionStatement(it.node, deepest)
	}
	return false
}

func isExpressionStatement(n *node, depth int) bool {
	switch {
	case n == nil:
	case n.Kind == ast.Expression:
		return isExpressionLike(n.Value())
	case n.Kind == ast.If && depth > 0:
		return isExpressionStatement(n.Then(), depth-1) && isExpressionStatement(n.Else(), depth-1)
	case n.Kind == ast.Block && n.Origin.Offset == ast.NoOffset && len(n.Statements()) <= maxAbsorbed:
		for _, statement := range n.Statements() {
			if !isExpressionStatement(statement, depth) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// isExpressionLike is false for a declaration, and for a part of a pattern that is still open.
func isExpressionLike(n *node) bool {
	if n.Kind == ast.Assign {
		declares := false
		ast.EachTarget(n.Target(), func(target *node) { declares = declares || target.Has(initializes) })
		if declares {
			return false
		}
		n = n.Value()
	}
	for n.Kind == ast.Default || n.Kind == ast.Member || n.Kind == kindCoercible || n.Kind == kindRest {
		n = n.First()
	}
	return !n.Has(onlyThrows) && n.Kind != kindElement && n.Kind != kindEach && n.Kind != kindField && n.Kind != kindUsing && n.Kind != kindFirstYield
}

// take returns the expressions for some operands, and the first instruction in them.
func (b *builder) take(refs []ref) (operands []*node, start value) {
	operands = b.list(len(refs))
	top, right, start := len(b.stack), len(refs), b.now
	for k := len(refs) - 1; k >= 0; k-- {
		v := refs[k].value
		if b.isLeaf(v) || !b.isPending(v) {
			continue
		}
		at := int(b.facts[v].item)
		if at < b.base || at >= top || b.stack[at].kind != valueItem || b.stack[at].value != v ||
			!b.mayAbsorb(v, at+1, top) || !b.place(refs, operands, k+1, right, at+1, top, start) {
			b.facts[v].spilled = true
			continue
		}
		operands[k], b.facts[v].inlined = b.stack[at].node, true
		top, right, start = at, k, b.stack[at].start
	}
	// A variable that was read before an assignment among the operands must be read before it in the text.
	const furthest = 4
	from := top
	if from > b.base && !b.isPlainForm && b.isOperandToo(&b.stack[from-1], refs[:right]) {
		from--
	}
	for !b.place(refs, operands, 0, right, from, top, start) {
		if from--; from < b.base || top-from > furthest || !b.isAbsorbable(&b.stack[from]) {
			b.keepOverwritten(refs, operands, right, start)
			from = top
			break
		}
	}
	if from < top {
		start = b.stack[from].start
	}
	b.stack = b.stack[:from]
	return operands, start
}

// isOperandToo tells `a[++i]` from `i++; a[i]` by the positions of statements.
func (b *builder) isOperandToo(it *item, refs []ref) bool {
	if op := b.at(b.now).Op; !b.hasPositions || it.kind != statementItem || it.node.Kind != ast.Expression || op == ir.Move || op == opSwitch || op == opCase || op == opDiscard {
		return false
	}
	e := it.node.Value()
	if e.Kind != ast.Update && e.Kind != ast.Assign || e.Target().Kind != ast.Identifier || !isRegister(e.Target().Var()) || !isExpressionLike(e) || e.Value().Is(kindRest) {
		return false
	}
	isSet := b.at(b.now).Op == ir.Set && e.Kind == ast.Assign
	return slices.ContainsFunc(refs, func(r ref) bool {
		v := r.value
		return v < b.f.Length && v >= it.start && !b.isEarlierOperand(v) && b.facts[v].stored && b.facts[v].statements == b.facts[b.now].statements && !b.pinned[v] &&
			b.at(v).Dest != b.f.Receiver() && b.registerVariable(v) == e.Target().Var() && (b.at(v).Dest > b.f.Receiver() || isSet && r == refs[len(refs)-1] || len(b.f.Writes(b.at(v).Dest)) > 1)
	})
}

// isEarlierOperand reports whether the next instruction takes a value and then this one's: `f(x -= 1, x + 2)`.
func (b *builder) isEarlierOperand(v value) bool {
	next := b.next(b.now + 1)
	if next == b.f.Length {
		return false
	}
	refs := b.refs[b.facts[next].refs:b.facts[next].refsEnd]
	own := slices.IndexFunc(refs, func(r ref) bool { return r.value == b.now })
	return own > 0 && slices.ContainsFunc(refs[:own], func(r ref) bool { return r.value == v })
}

// absorbSince puts the expressions after an instruction before an operand, in whose scope they belong.
func (b *builder) absorbSince(i value, operand **node, start value) value {
	from := len(b.stack)
	for ; from > b.base && b.stack[from-1].start > i && b.isAbsorbable(&b.stack[from-1]); from-- {
		start = b.stack[from-1].start
	}
	*operand, b.stack = b.sequence(from, len(b.stack), *operand), b.stack[:from]
	return start
}

// keepOverwritten asks for a temporary where a variable no longer holds an operand.
func (b *builder) keepOverwritten(refs []ref, operands []*node, right int, start value) {
	for k, r := range refs[:right] {
		switch operands[k] = b.leaf(r); {
		case b.holds(r, start):
		case r.via != ir.None && (right == len(refs) || !b.holds(r, b.now)):
			b.retryPinned(r.via)
		case right < len(refs):
			b.retryPinned(refs[right].value)
		default:
			b.giveUpAt(b.now, "an operand is lost")
		}
	}
}

// mayAbsorb reports whether the items after a value can become part of the operands after it.
func (b *builder) mayAbsorb(v value, from, to int) bool {
	if to-from > maxAbsorbed {
		return false
	}
	for k := from; k < to; k++ {
		it := &b.stack[k]
		if !b.isAbsorbable(it) {
			return false
		}
		// Without positions, a variable that is read once looks just like a temporary.
		isStep := it.kind == valueItem || it.node.Kind == ast.Expression && (it.node.Value().Kind == ast.Assign || it.node.Value().Kind == ast.Update || it.node.Value().Has(checks|onlyThrows))
		if !isStep && !b.hasPositions && b.mayBeVariable(v) {
			return false
		}
	}
	return true
}

func (b *builder) mayBeVariable(v value) bool {
	after := v + 1
	if v >= b.f.Length {
		after = b.at(v).Target
	}
	return b.at(after).Op == ir.Move && b.at(after).Dest < b.firstTemporary
}

// place puts the leaves operands[first:right] among the statements stack[from:to], each where
// its variable has the right value. The statements go before the operand that follows them.
func (b *builder) place(refs []ref, operands []*node, first, right, from, to int, end value) bool {
	if from == to {
		for _, r := range refs[first:right] {
			if !b.holds(r, end) {
				return false
			}
		}
		for k := first; k < right; k++ {
			operands[k] = b.leaf(refs[k])
		}
		return true
	}
	gaps, ok := b.findGaps(refs, first, right, from, to, end)
	if !ok {
		return false
	}
	for k := first; k < right; k++ {
		operands[k] = b.sequence(from, gaps[k-first], b.leaf(refs[k]))
		from = gaps[k-first]
	}
	if right < len(refs) {
		operands[right] = b.sequence(from, to, operands[right])
	}
	return true
}

func (b *builder) findGaps(refs []ref, first, right, gap, to int, end value) (gaps []int, ok bool) {
	time := func(gap int) value {
		if gap < to {
			return b.stack[gap].start
		}
		return end
	}
	for k := first; k < right; k++ {
		from := gap
		for gap < to && (!b.holds(refs[k], time(gap)) || k == len(refs)-1 || b.gives(&b.stack[gap], refs[k]) && b.holds(refs[k], time(gap+1))) {
			gap++
		}
		// An operand that is part of the instruction, such as a property's name, has no place for an expression.
		isImplied := refs[k].value >= b.f.Length && b.at(refs[k].value).Op == ir.Constant || b.at(refs[k].value).Op == opPrivateName
		if !b.holds(refs[k], time(gap)) || gap > from && isImplied {
			return nil, false
		}
		gaps = append(gaps, gap)
	}
	return gaps, gap == to || right < len(refs)
}

// gives reports whether a statement is an expression whose value is the operand.
func (b *builder) gives(it *item, r ref) bool {
	if it.kind == valueItem && it.node.Kind != ast.Assign || it.kind == statementItem && it.node.Kind != ast.Expression || !b.isLeaf(r.value) {
		return false
	}
	e := it.node
	if e.Kind == ast.Expression {
		e = e.Value()
	}
	if e.Kind == ast.Assign && e.Op == ast.NoOp {
		e = e.Value()
	} else if !e.Has(checks) {
		return false
	}
	return e.Kind == ast.This && b.at(r.value).Op == opThis || b.holdsVariable(r.value) && b.at(r.value).Dest != b.f.Receiver() && e.IsVariable(b.registerVariable(r.value))
}

// holds reports whether a leaf, read just before an instruction, gives the operand's value.
func (b *builder) holds(r ref, time value) bool {
	in := b.at(r.value)
	switch {
	case !b.holdsVariable(r.value):
		if in.Op == opReread {
			return value(in.A) < time && time <= in.Target
		} else if r.value >= b.f.Length {
			return in.Op != ir.Phi || in.Target <= time
		}
		return r.value < time || b.isLeaf(r.value)
	case in.Dest == b.f.Receiver() || b.pinned[r.value]:
		return r.value < time
	}
	from, to := min(r.at, time), max(r.at, time)
	for _, loop := range b.loops {
		if loop.Head > r.at {
			to = loop.Tail
			break
		}
	}
	return from == to || !b.f.IsWritten(in.Dest, from, to)
}

// statementsOf closes some items: nothing can take a value from them any more.
func (b *builder) statementsOf(items []item) []*node {
	list := b.list(len(items))[:0]
	for k := range items {
		switch it := &items[k]; it.kind {
		case statementItem:
			list = append(list, it.node)
		case valueItem:
			f, n := &b.facts[it.value], it.node
			if f.spilled = true; f.uses > 0 {
				n = b.assign(b.identifier(b.temporary(it.value), n.Origin.Offset), n, n.Origin.Offset)
				b.local(n.Target().Var()).isSingle = true
			}
			list = append(list, b.statement(n))
		default:
			list = b.appendJump(list, it)
		}
	}
	return b.foldObjectPatterns(list)
}
