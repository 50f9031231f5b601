package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
)

func (b *Builder) newLabel(target value) *draft.Label {
	return b.tree.NewLabel(target, b.Offset(target))
}

func (b *Builder) jumpTo(target value) (*draft.Label, *node) {
	f := &b.built[target]
	if f.label == nil {
		f.label = b.newLabel(target)
	}
	jump := b.Make(ast.Break, b.Offset(b.now))
	jump.SetVar(&f.label.Variable)
	f.label.Jumps = append(f.label.Jumps, jump)
	return f.label, jump
}

func (b *Builder) buildJump(i value) {
	f := &b.values.Facts[i]
	l, jump := b.jumpTo(b.At(i).Target)
	if f.Carried != 0 {
		operands, start := b.take(b.values.Refs[f.Carried-1 : f.Carried])
		b.push(item{kind: armItem, carried: operands[0], jump: jump, label: l, start: start})
		return
	}
	before := i - 1
	for before > 0 && b.leavesNoText(before) {
		before--
	}
	if before >= 0 && (b.At(before).Op == ir.Branch || b.values.Facts[i].Statements > b.values.Facts[before].Statements) {
		jump.Flags |= draft.IsInSource
	}
	b.pushStatement(jump, i)
}

func (b *Builder) leavesNoText(i value) bool {
	op := b.At(i).Op
	return op == ir.Nop || op == ir.PopContext || op == ir.Constant || op == ir.Move && !b.values.Facts[i].Stored
}

func (b *Builder) buildBranch(i value, operands []*node, start value) {
	f, in := &b.values.Facts[i], b.At(i)
	it := item{kind: branchItem, start: start, test: in.Mode, not: in.Not}
	it.label, it.jump = b.jumpTo(in.Target)
	switch {
	case in.Op == code.CoalesceTest:
		it.kind, it.node, it.value = coalesceItem, operands[0], i
		if b.built[in.A].label == nil {
			b.built[in.A].label = b.newLabel(value(in.A))
		}
	case b.values.CarriesTested(i):
		it.kind, it.node = carryingItem, operands[0]
	case f.Carried != 0:
		it.kind, it.node = armItem, b.express.Tested(operands[0], in.Mode, in.Not, b.Offset(i))
		r := b.values.Refs[f.Carried-1]
		if b.built[r.Value].spilled = true; !b.holds(r, i) {
			b.RetryPinned(r.Via)
		}
		it.carried = b.express.Leaf(r, b.now)
	default:
		it.node = b.express.Tested(operands[0], in.Mode, in.Not, b.Offset(i))
	}
	b.push(it)
	b.mergeBranches(nil, false)
}

// appendJump spells out a jump that is part of no operator.
func (b *Builder) appendJump(list []*node, it *item) []*node {
	at, test, then := it.jump.Origin.Offset, it.node, []*node{it.jump}
	switch it.kind {
	case coalesceItem:
		b.RetryPlain(it.value)
	case carryingItem:
		phi := b.values.Temporary(b.values.Facts[it.label.Target].Phi)
		list = append(list, b.Statement(b.Assign(b.Identifier(phi, at), it.node, at)))
		test = b.express.Tested(b.Identifier(phi, at), it.test, it.not, at)
	case armItem:
		phi := b.values.Temporary(b.values.Facts[it.label.Target].Phi)
		if then = []*node{b.Statement(b.Assign(b.Identifier(phi, at), it.carried, at)), it.jump}; test == nil {
			return append(list, then...)
		}
	}
	return append(list, b.Make(ast.If, at, test, b.Block(then), nil))
}

// below returns the nearest item under stack[k] that cannot be part of an expression, or -1.
func (b *Builder) below(k int, absorb bool) int {
	lowest := max(b.base, k-1-draft.MaxAbsorbed)
	for k--; absorb && k > lowest && b.isAbsorbable(&b.stack[k]); k-- {
	}
	if k < b.base {
		return -1
	}
	return k
}

// mergeBranches makes `||` of two branches to one place, and `&&` of a branch and one
// that skips it by going to here.
func (b *Builder) mergeBranches(here *draft.Label, absorb bool) {
	for top := b.top(); top != nil && top.kind == branchItem && top.label != here; top = b.top() {
		k := b.below(len(b.stack)-1, absorb)
		if k < 0 || !b.mergeBranch(k, len(b.stack)-1, here) {
			return
		}
		b.stack = b.stack[:k+1]
		if here != nil && !here.HasOpenFrom(b.Offset(b.regionFrom)) && b.waitingCoalesce(here) < 0 {
			here, absorb = nil, false
		}
	}
}

// mergeBranch puts the branch stack[second], and the statements before it, into stack[first].
func (b *Builder) mergeBranch(first, second int, here *draft.Label) bool {
	left, right := &b.stack[first], &b.stack[second]
	at := right.jump.Origin.Offset
	test := func() *node { return b.sequence(first+1, second, right.node) }
	switch {
	case left.kind == branchItem && left.label == right.label:
		left.node = b.Operator(ast.Binary, ast.Or, left.jump.Origin.Offset, left.node, test())
	case left.kind == branchItem && left.label == here:
		left.node = b.Operator(ast.Binary, ast.And, left.jump.Origin.Offset, b.Not(left.node), test())
	case left.kind == coalesceItem && here != nil && left.label == right.label && value(b.At(left.value).A) == here.Target:
		left.node = b.Operator(ast.Binary, ast.Coalesce, at, left.node, b.Condition(test(), false))
	case left.kind == coalesceItem && left.label == here && value(b.At(left.value).A) == right.label.Target:
		left.node = b.Not(b.Operator(ast.Binary, ast.Coalesce, at, left.node, b.Condition(test(), true)))
	default:
		return false
	}
	left.jump.Kind = draft.Gone
	left.kind, left.label, left.jump = branchItem, right.label, right.jump
	return true
}

// waitingCoalesce finds a `??` in a condition, whose left side goes to a label if it is false.
func (b *Builder) waitingCoalesce(l *draft.Label) int {
	for k := b.below(len(b.stack), true); k >= 0; k = b.below(k, true) {
		if it := &b.stack[k]; it.kind == coalesceItem && value(b.At(it.value).A) == l.Target {
			return k
		} else if it.kind != branchItem || len(b.stack)-k > 4 {
			break
		}
	}
	return -1
}

// join settles the jumps of this region that lead to an instruction. If mustClose is false,
// those that need a block may be left to the region around.
func (b *Builder) join(i value, mustClose bool) {
	l, from := b.built[i].label, b.Offset(b.regionFrom)
	if b.values.Facts[i].Phi != 0 {
		if !mustClose || i != b.now || b.joinValues(i, l) {
			return
		}
	} else {
		b.mergeBranches(l, true)
		b.mergeBeforeElse(l)
	}
	open := l.OpenFrom(from)
	if len(open) == 0 {
		return
	}
	first := len(b.stack) - 1
	// The statements that one join leaves share their start.
	for lowest := b.IR.At(open[0].Origin.Offset); first > b.base && (b.stack[first].start > lowest || b.stack[first-1].start == b.stack[first].start); first-- {
	}
	if b.makeArm(first, l, len(open)) {
		return
	}
	start := b.stack[first].start
	list := b.tree.Settle(b.close(first), l, false)
	if mustClose && l.HasOpenFrom(from) {
		list = []*node{b.labelled(l, from, list)}
	}
	for _, statement := range list {
		b.pushStatement(statement, start)
	}
}

// labelled gives the open jumps from an offset on a block of their own to leave.
func (b *Builder) labelled(l *draft.Label, from int32, list []*node) *node {
	own := b.newLabel(l.Target)
	own.Jumps = slices.Clone(l.OpenFrom(from))
	for _, jump := range own.Jumps {
		jump.SetVar(&own.Variable)
	}
	n := b.Make(ast.Labelled, ast.NoOffset, b.Block(list))
	n.SetVar(&own.Variable)
	return n
}

// mergeBeforeElse joins `if (a) { x; if (b)` into one condition if both have one else part.
func (b *Builder) mergeBeforeElse(l *draft.Label) {
	top := b.top()
	switch {
	case top == nil || len(l.OpenFrom(b.Offset(b.regionFrom))) < 2:
		return
	case top.kind == armItem:
	case top.kind != statementItem || top.node.Kind != ast.Break || b.HasPositions() && top.node.Has(draft.IsInSource):
		return
	case len(b.loops) > 0 && b.tree.LabelOf(top.node).Target > b.loops[len(b.loops)-1].Tail:
		return
	}
	b.mergeAllTo(l)
}

// mergeAllTo makes one of the region's last branches to a label, with the expressions between them.
func (b *Builder) mergeAllTo(l *draft.Label) (at int) {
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
				b.built[b.stack[k].value].item = int32(k)
			}
		}
	}
	return at
}

// makeArm recognises the first half of `a ? b : c`.
func (b *Builder) makeArm(first int, l *draft.Label, jumps int) bool {
	branch, top := &b.stack[first], b.top()
	if jumps != 1 || branch.kind != branchItem || branch.label != l || top.kind != armItem || top.node != nil || b.below(len(b.stack)-1, true) != first {
		return false
	}
	branch.jump.Kind = draft.Gone
	arm := *top
	arm.node, arm.carried, arm.start = b.Not(branch.node), b.sequence(first+1, len(b.stack)-1, top.carried), branch.start
	b.stack = append(b.stack[:first], arm)
	return true
}

// joinValues makes one expression of all the ways in which a value reaches an instruction.
func (b *Builder) joinValues(i value, l *draft.Label) bool {
	f := &b.values.Facts[i]
	var result *node
	start := i
	if f.Falls != 0 {
		var operands []*node
		operands, start = b.take(b.values.Refs[f.Falls-1 : f.Falls])
		result = operands[0]
	} else if top := b.top(); top != nil && top.kind == armItem && top.label == l && top.node == nil {
		result, start, top.jump.Kind = top.carried, top.start, draft.Gone
		b.stack = b.stack[:len(b.stack)-1]
	}
	for result != nil && l.HasOpenFrom(0) {
		k := b.below(len(b.stack), true)
		if k < 0 || b.stack[k].label != l || !b.stack[k].isOperand() {
			break
		}
		it := &b.stack[k]
		result = b.operation(it, b.sequence(k+1, len(b.stack), result))
		it.jump.Kind, start, b.stack = draft.Gone, it.start, b.stack[:k]
	}
	switch {
	case result != nil && !l.HasOpenFrom(0):
		b.pushValue(f.Phi, result, start)
		return true
	case result != nil:
		b.pushStatement(b.Statement(b.Assign(b.Identifier(b.values.Temporary(f.Phi), result.Origin.Offset), result, result.Origin.Offset)), start)
	}
	b.built[f.Phi].spilled = true
	return false
}

func (it *item) isOperand() bool {
	return it.kind == armItem && it.node != nil ||
		it.kind == carryingItem && (code.LogicalOperator(it.test, it.not) != ast.NoOp || it.test == ir.Undefined && it.not)
}

func (b *Builder) operation(it *item, right *node) *node {
	at := it.jump.Origin.Offset
	switch op := code.LogicalOperator(it.test, it.not); {
	case it.kind == armItem:
		return b.Make(ast.Conditional, at, b.Condition(it.node, false), it.carried, right)
	case op == ast.NoOp:
		return b.Make(ast.Default, at, it.node, right)
	case right.IsOp(ast.Binary, op):
		// V8 has a || b || c as one operator, which JavaScript groups from the left.
		first := right
		for depth := 0; first.Left().IsOp(ast.Binary, op) && depth < draft.MaxAbsorbed; depth++ {
			first = first.Left()
		}
		first.SetLeft(b.Operator(ast.Binary, op, at, it.node, first.Left()))
		return right
	default:
		return b.Operator(ast.Binary, op, at, it.node, right)
	}
}
