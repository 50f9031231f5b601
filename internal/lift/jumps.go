package lift

import (
	"slices"
	"sort"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// label is a place that jumps lead to. Every jump is at first a `break` out of a block that
// ends there, which is always right; most then turn out to be an `if`, an operator or a loop's.
type label struct {
	ast.Variable
	target  value
	jumps   []*node // Break nodes, in order; those that are settled stay until they are passed
	end     int32   // of the loop or switch that it names, as an offset
	isNamed bool    // a jump has to name it
}

func (b *builder) newLabel(target value) *label {
	l := &label{target: target}
	l.Key, l.Scratch = ast.Key{Kind: ast.Label, Function: int32(b.index), Offset: b.offset(target)}, int32(len(b.labels))
	b.labels = append(b.labels, l)
	return l
}

// labelOf returns the label that a jump, a labelled block, a loop or a switch has.
func (b *builder) labelOf(n *node) *label { return b.labels[n.Var().Scratch] }

func (l *label) isOpen(jump *node) bool { return jump.Kind == ast.Break && jump.Var() == &l.Variable }

// openFrom returns the jumps from an offset on that are not settled.
func (l *label) openFrom(offset int32) []*node {
	first := sort.Search(len(l.jumps), func(k int) bool { return l.jumps[k].Origin.Offset >= offset })
	open := slices.DeleteFunc(l.jumps[first:], func(jump *node) bool { return !l.isOpen(jump) })
	l.jumps = l.jumps[:first+len(open)]
	return open
}

// hasOpenFrom is openFrom for asking often.
func (l *label) hasOpenFrom(offset int32) bool {
	for len(l.jumps) > 0 && !l.isOpen(last(l.jumps)) {
		l.jumps = l.jumps[:len(l.jumps)-1]
	}
	return len(l.jumps) > 0 && last(l.jumps).Origin.Offset >= offset
}

func (b *builder) jumpTo(target value) (*label, *node) {
	f := &b.facts[target]
	if f.label == nil {
		f.label = b.newLabel(target)
	}
	jump := b.make(ast.Break, b.offset(b.now))
	jump.SetVar(&f.label.Variable)
	f.label.jumps = append(f.label.jumps, jump)
	return f.label, jump
}

func (b *builder) buildJump(i value) {
	f := &b.facts[i]
	l, jump := b.jumpTo(b.at(i).Target)
	if f.carried != 0 {
		operands, start := b.take(b.refs[f.carried-1 : f.carried])
		b.push(item{kind: armItem, carried: operands[0], jump: jump, label: l, start: start})
		return
	}
	before := i - 1
	for before > 0 && (b.at(before).Op == ir.Nop || b.at(before).Op == ir.PopContext || b.at(before).Op == ir.Move && !b.facts[before].stored || b.at(before).Op == ir.Constant) {
		before--
	}
	if before >= 0 && (b.at(before).Op == ir.Branch || b.facts[i].statements > b.facts[before].statements) {
		jump.Flags |= isInSource
	}
	b.pushStatement(jump, i)
}

func (b *builder) buildBranch(i value, operands []*node, start value) {
	f, in := &b.facts[i], b.at(i)
	it := item{kind: branchItem, start: start, test: in.Mode, not: in.Not}
	it.label, it.jump = b.jumpTo(in.Target)
	switch {
	case in.Op == opCoalesceTest:
		it.kind, it.node, it.value = coalesceItem, operands[0], i
		if b.facts[in.A].label == nil {
			b.facts[in.A].label = b.newLabel(value(in.A))
		}
	case b.carriesTested(i):
		it.kind, it.node = carryingItem, operands[0]
	case f.carried != 0:
		it.kind, it.node = armItem, b.tested(operands[0], in.Mode, in.Not, b.offset(i))
		r := b.refs[f.carried-1]
		if b.facts[r.value].spilled = true; !b.holds(r, i) {
			b.retryPinned(r.via)
		}
		it.carried = b.leaf(r)
	default:
		it.node = b.tested(operands[0], in.Mode, in.Not, b.offset(i))
	}
	b.push(it)
	b.mergeBranches(nil, false)
}

// appendJump spells out a jump that is part of no operator.
func (b *builder) appendJump(list []*node, it *item) []*node {
	at, test, then := it.jump.Origin.Offset, it.node, []*node{it.jump}
	switch it.kind {
	case coalesceItem:
		b.retryPlain(it.value)
	case carryingItem:
		phi := b.temporary(b.facts[it.label.target].phi)
		list = append(list, b.statement(b.assign(b.identifier(phi, at), it.node, at)))
		test = b.tested(b.identifier(phi, at), it.test, it.not, at)
	case armItem:
		phi := b.temporary(b.facts[it.label.target].phi)
		if then = []*node{b.statement(b.assign(b.identifier(phi, at), it.carried, at)), it.jump}; test == nil {
			return append(list, then...)
		}
	}
	return append(list, b.make(ast.If, at, test, b.block(then), nil))
}

// below returns the nearest item under stack[k] that cannot be part of an expression, or -1.
func (b *builder) below(k int, absorb bool) int {
	lowest := max(b.base, k-1-maxAbsorbed)
	for k--; absorb && k > lowest && b.isAbsorbable(&b.stack[k]); k-- {
	}
	if k < b.base {
		return -1
	}
	return k
}

// mergeBranches makes `||` of two branches to one place, and `&&` of a branch and one
// that skips it by going to here.
func (b *builder) mergeBranches(here *label, absorb bool) {
	for top := b.top(); top != nil && top.kind == branchItem && top.label != here; top = b.top() {
		k := b.below(len(b.stack)-1, absorb)
		if k < 0 || !b.mergeBranch(k, len(b.stack)-1, here) {
			return
		}
		b.stack = b.stack[:k+1]
		if here != nil && !here.hasOpenFrom(b.offset(b.regionFrom)) && b.waitingCoalesce(here) < 0 {
			here, absorb = nil, false
		}
	}
}

// mergeBranch puts the branch stack[second], and the statements before it, into stack[first].
func (b *builder) mergeBranch(first, second int, here *label) bool {
	left, right := &b.stack[first], &b.stack[second]
	at := right.jump.Origin.Offset
	test := func() *node { return b.sequence(first+1, second, right.node) }
	switch {
	case left.kind == branchItem && left.label == right.label:
		left.node = b.operator(ast.Binary, ast.Or, left.jump.Origin.Offset, left.node, test())
	case left.kind == branchItem && left.label == here:
		left.node = b.operator(ast.Binary, ast.And, left.jump.Origin.Offset, b.not(left.node), test())
	case left.kind == coalesceItem && here != nil && left.label == right.label && value(b.at(left.value).A) == here.target:
		left.node = b.operator(ast.Binary, ast.Coalesce, at, left.node, b.condition(test(), false))
	case left.kind == coalesceItem && left.label == here && value(b.at(left.value).A) == right.label.target:
		left.node = b.not(b.operator(ast.Binary, ast.Coalesce, at, left.node, b.condition(test(), true)))
	default:
		return false
	}
	left.jump.Kind = kindGone
	left.kind, left.label, left.jump = branchItem, right.label, right.jump
	return true
}

// waitingCoalesce finds a `??` in a condition, whose left side goes to a label if it is false.
func (b *builder) waitingCoalesce(l *label) int {
	for k := b.below(len(b.stack), true); k >= 0; k = b.below(k, true) {
		if it := &b.stack[k]; it.kind == coalesceItem && value(b.at(it.value).A) == l.target {
			return k
		} else if it.kind != branchItem || len(b.stack)-k > 4 {
			break
		}
	}
	return -1
}

// join settles the jumps of this region that lead to an instruction. If mustClose is false,
// those that need a block may be left to the region around.
func (b *builder) join(i value, mustClose bool) {
	l, from := b.facts[i].label, b.offset(b.regionFrom)
	if b.facts[i].phi != 0 {
		if !mustClose || i != b.now || b.joinValues(i, l) {
			return
		}
	} else {
		b.mergeBranches(l, true)
		b.mergeBeforeElse(l)
	}
	open := l.openFrom(from)
	if len(open) == 0 {
		return
	}
	first := len(b.stack) - 1
	// The statements that one join leaves share their start.
	for lowest := b.f.At(open[0].Origin.Offset); first > b.base && (b.stack[first].start > lowest || b.stack[first-1].start == b.stack[first].start); first-- {
	}
	if b.makeArm(first, l, len(open)) {
		return
	}
	start := b.stack[first].start
	list := b.settle(b.close(first), l, false)
	if mustClose && l.hasOpenFrom(from) {
		list = []*node{b.labelled(l, from, list)}
	}
	for _, statement := range list {
		b.pushStatement(statement, start)
	}
}

// labelled gives the open jumps from an offset on a block of their own to leave.
func (b *builder) labelled(l *label, from int32, list []*node) *node {
	own := b.newLabel(l.target)
	own.jumps = slices.Clone(l.openFrom(from))
	for _, jump := range own.jumps {
		jump.SetVar(&own.Variable)
	}
	n := b.make(ast.Labelled, ast.NoOffset, b.block(list))
	n.SetVar(&own.Variable)
	return n
}

// mergeBeforeElse joins `if (a) { x; if (b)` into one condition if both have one else part.
func (b *builder) mergeBeforeElse(l *label) {
	top := b.top()
	switch {
	case top == nil || len(l.openFrom(b.offset(b.regionFrom))) < 2:
		return
	case top.kind == armItem:
	case top.kind != statementItem || top.node.Kind != ast.Break || b.hasPositions && top.node.Has(isInSource):
		return
	case len(b.loops) > 0 && b.labelOf(top.node).target > b.loops[len(b.loops)-1].Tail:
		return
	}
	b.mergeAllTo(l)
}

// mergeAllTo makes one of the region's last branches to a label, with the expressions between them.
func (b *builder) mergeAllTo(l *label) (at int) {
	for at = len(b.stack) - 1; at >= b.base && (b.stack[at].kind != branchItem || b.stack[at].label != l); at-- {
	}
	for at >= b.base {
		k := b.below(at, true)
		if k < 0 || b.stack[k].label != l || !b.mergeBranch(k, at, nil) {
			break
		}
		b.stack = slices.Delete(b.stack, k+1, at+1)
		for at = k; k < len(b.stack); k++ {
			if b.stack[k].kind == valueItem {
				b.facts[b.stack[k].value].item = int32(k)
			}
		}
	}
	return at
}

// makeArm recognises the first half of `a ? b : c`.
func (b *builder) makeArm(first int, l *label, jumps int) bool {
	branch, top := &b.stack[first], b.top()
	if jumps != 1 || branch.kind != branchItem || branch.label != l || top.kind != armItem || top.node != nil || b.below(len(b.stack)-1, true) != first {
		return false
	}
	branch.jump.Kind = kindGone
	arm := *top
	arm.node, arm.carried, arm.start = b.not(branch.node), b.sequence(first+1, len(b.stack)-1, top.carried), branch.start
	b.stack = append(b.stack[:first], arm)
	return true
}

// joinValues makes one expression of all the ways in which a value reaches an instruction.
func (b *builder) joinValues(i value, l *label) bool {
	f := &b.facts[i]
	var result *node
	start := i
	if f.falls != 0 {
		var operands []*node
		operands, start = b.take(b.refs[f.falls-1 : f.falls])
		result = operands[0]
	} else if top := b.top(); top != nil && top.kind == armItem && top.label == l && top.node == nil {
		result, start, top.jump.Kind = top.carried, top.start, kindGone
		b.stack = b.stack[:len(b.stack)-1]
	}
	for result != nil && l.hasOpenFrom(0) {
		k := b.below(len(b.stack), true)
		if k < 0 || b.stack[k].label != l || !b.stack[k].isOperand() {
			break
		}
		it := &b.stack[k]
		result = b.operation(it, b.sequence(k+1, len(b.stack), result))
		it.jump.Kind, start, b.stack = kindGone, it.start, b.stack[:k]
	}
	switch {
	case result != nil && !l.hasOpenFrom(0):
		b.pushValue(f.phi, result, start)
		return true
	case result != nil:
		b.pushStatement(b.statement(b.assign(b.identifier(b.temporary(f.phi), result.Origin.Offset), result, result.Origin.Offset)), start)
	}
	b.facts[f.phi].spilled = true
	return false
}

func (it *item) isOperand() bool {
	return it.kind == armItem && it.node != nil ||
		it.kind == carryingItem && (logicalOperator(it.test, it.not) != ast.NoOp || it.test == ir.Undefined && it.not)
}

func (b *builder) operation(it *item, right *node) *node {
	at := it.jump.Origin.Offset
	switch op := logicalOperator(it.test, it.not); {
	case it.kind == armItem:
		return b.make(ast.Conditional, at, b.condition(it.node, false), it.carried, right)
	case op == ast.NoOp:
		return b.make(ast.Default, at, it.node, right)
	case right.IsOp(ast.Binary, op):
		// V8 has a || b || c as one operator, which JavaScript groups from the left.
		first := right
		for depth := 0; first.Left().IsOp(ast.Binary, op) && depth < maxAbsorbed; depth++ {
			first = first.Left()
		}
		first.SetLeft(b.operator(ast.Binary, op, at, it.node, first.Left()))
		return right
	default:
		return b.operator(ast.Binary, op, at, it.node, right)
	}
}

// settle takes out the jumps to the end of a list that its structure can stand for. Unless
// forced, it keeps those that the source spelt out.
func (b *builder) settle(list []*node, l *label, force bool) []*node {
	list = b.settleEnd(list, l, force)
	var hoisted []*node
	for k := len(list) - 2; k >= 0 && l.hasOpenFrom(0); k-- {
		n := list[k]
		if n.Kind != ast.If || n.Else() != nil {
			continue
		}
		then := n.Then()
		jump := last(then.Statements())
		if jump == nil || !l.isOpen(jump) || jump.Has(isInSource) && !force {
			continue
		}
		rest := list[k+1:]
		if slices.ContainsFunc(rest, needsItsScope) {
			break
		}
		rest, hoisted = takeHoisted(rest, hoisted, jump.Origin.Offset)
		list = list[: k+1 : k+1]
		then.SetStatements(b.settle(then.Statements(), l, force))
		if len(then.Statements()) == 0 && then.Origin.Offset == ast.NoOffset {
			n.SetTest(b.condition(n.Test(), true))
			n.SetThen(b.bodyOf(rest))
		} else {
			n.SetElse(b.bodyOf(rest))
		}
	}
	if len(hoisted) > 0 {
		list = slices.Insert(list, len(list)-1, hoisted...)
	}
	return list
}

// settleEnd goes into the last statement, whose end is that of the list.
func (b *builder) settleEnd(list []*node, l *label, force bool) []*node {
	n := last(list)
	into := func(blocks ...*node) {
		for _, block := range blocks {
			if block != nil {
				block.SetStatements(b.settle(block.Statements(), l, force))
			}
		}
	}
	switch {
	case n == nil || !l.hasOpenFrom(n.Origin.Offset):
	case l.isOpen(n):
		n.Kind = kindGone
		return b.settleEnd(list[:len(list)-1], l, force)
	case n.Kind == ast.If:
		wasEmpty := len(n.Then().Statements()) == 0
		if into(n.Else(), n.Then()); !wasEmpty && len(n.Then().Statements()) == 0 && n.Else() == nil {
			n.SetTest(b.condition(n.Test(), true))
		}
	case n.Kind == ast.Block:
		into(n)
	case n.Kind == ast.Labelled:
		into(n.Body())
	case n.Kind == ast.With:
		into(n.Body())
	case n.Kind == ast.Try:
		into(n.Catch(), n.Body())
	case n.Kind.IsLoop() || n.Kind == ast.Switch:
		for _, jump := range l.openFrom(n.Origin.Offset) {
			if jump.Origin.Offset < b.labelOf(n).end {
				jump.SetVar(n.Var())
			}
		}
	}
	return list
}
