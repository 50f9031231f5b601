package structure

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/draft"
)

// sequence puts the items stack[from:to] before an expression.
func (b *Builder) sequence(from, to int, e *node) *node {
	if from == to {
		return e
	}
	var before []*node
	for _, statement := range b.statementsOf(b.stack[from:to]) {
		before = b.AppendExpressions(before, statement)
	}
	return b.JoinExpressions(before, e)
}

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
	label   *draft.Label
}

type itemKind uint8

const (
	statementItem itemKind = iota
	valueItem
	branchItem   // jumps if node holds
	carryingItem // jumps with the value of node if that passes the test
	armItem      // jumps with carried, which is worked out only if node holds or is nil
	coalesceItem // see code.CoalesceTest
)

func (b *Builder) push(it item) {
	if it.kind == valueItem {
		b.built[it.value].item = int32(len(b.stack))
	}
	b.stack = append(b.stack, it)
}

func (b *Builder) pushStatement(n *node, start value) {
	b.push(item{node: n, start: start})
	if rest := draft.Assignment(n).Value(); rest.Has(draft.LeavesOutKeys) {
		b.foldRest(b.IR.At(rest.Origin.Offset))
	}
}

func (b *Builder) pushValue(v value, n *node, start value) {
	if b.values.Facts[v].Uses == 0 {
		b.pushStatement(b.Statement(n), start)
		return
	}
	b.push(item{kind: valueItem, value: v, node: n, start: start})
}

// top returns the region's last item, or nil.
func (b *Builder) top() *item {
	if len(b.stack) == b.base {
		return nil
	}
	return &b.stack[len(b.stack)-1]
}

// isPending reports whether a value's one user may still take it.
func (b *Builder) isPending(v value) bool {
	f := &b.values.Facts[v]
	return f.Uses == 1 && !f.NeedsVariable && !b.built[v].spilled && !b.Pinned[v]
}

// isAbsorbable reports whether an item can be an operand of the comma operator.
func (b *Builder) isAbsorbable(it *item) bool {
	switch it.kind {
	case valueItem:
		return !b.isPending(it.value) && draft.IsExpressionLike(it.node)
	case statementItem:
		const deepest = 8
		return draft.IsExpressionStatement(it.node, deepest)
	}
	return false
}

// statementsOf closes some items: nothing can take a value from them any more.
func (b *Builder) statementsOf(items []item) []*node {
	list := b.List(len(items))[:0]
	for k := range items {
		switch it := &items[k]; it.kind {
		case statementItem:
			list = append(list, it.node)
		case valueItem:
			f, n := &b.values.Facts[it.value], it.node
			if b.built[it.value].spilled = true; f.Uses > 0 {
				n = b.Assign(b.Identifier(b.values.Temporary(it.value), n.Origin.Offset), n, n.Origin.Offset)
				b.Local(n.Target().Var()).IsSingle = true
			}
			list = append(list, b.Statement(n))
		default:
			list = b.appendJump(list, it)
		}
	}
	return b.patterns.FoldObjectPatterns(list)
}
