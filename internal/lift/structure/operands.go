package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/values"
)

// take returns the expressions for some operands, and the first instruction in them.
func (b *Builder) take(refs []values.Ref) (operands []*node, start value) {
	operands = b.List(len(refs))
	top, right, start := len(b.stack), len(refs), b.now
	for k := len(refs) - 1; k >= 0; k-- {
		v := refs[k].Value
		if b.values.IsLeaf(v) || !b.isPending(v) {
			continue
		}
		at := int(b.built[v].item)
		if at < b.base || at >= top || b.stack[at].kind != valueItem || b.stack[at].value != v ||
			!b.mayAbsorb(v, at+1, top, refs[k+1:]) || !b.place(refs, operands, k+1, right, at+1, top, start) {
			b.built[v].spilled = true
			continue
		}
		operands[k], b.built[v].inlined = b.stack[at].node, true
		top, right, start = at, k, b.stack[at].start
	}
	// A variable that was read before an assignment among the operands must be read before it in the text.
	const furthest = 4
	from := top
	if from > b.base && !b.IsPlainForm && b.isOperandToo(&b.stack[from-1], refs[:right]) {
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
func (b *Builder) isOperandToo(it *item, refs []values.Ref) bool {
	op := b.At(b.now).Op
	onlyPassesOn := op == ir.Move || op == code.Switch || op == code.Case || op == code.Discard
	if !b.HasPositions() || onlyPassesOn || it.kind != statementItem || it.node.Kind != ast.Expression {
		return false
	}
	e := it.node.Value()
	setsRegister := (e.Kind == ast.Update || e.Kind == ast.Assign) && e.Target().Kind == ast.Identifier && draft.IsRegister(e.Target().Var())
	if !setsRegister || !draft.IsExpressionLike(e) || e.Value().Is(draft.Rest) {
		return false
	}
	isSet := b.At(b.now).Op == ir.Set && e.Kind == ast.Assign
	return slices.ContainsFunc(refs, func(r values.Ref) bool {
		v := r.Value
		if v >= b.IR.Length || v < it.start || b.isEarlierOperand(v) || b.Pinned[v] {
			return false
		}
		f, register := &b.values.Facts[v], b.At(v).Dest
		isStoredHere := f.Stored && f.Statements == b.values.Facts[b.now].Statements && register != b.IR.Receiver()
		if !isStoredHere || b.values.RegisterVariable(v) != e.Target().Var() {
			return false
		}
		// The one store of a local is more likely its declaration.
		return register > b.IR.Receiver() || isSet && r == refs[len(refs)-1] || len(b.IR.Writes(register)) > 1
	})
}

// isEarlierOperand reports whether the next instruction takes a value and then this one's: `f(x -= 1, x + 2)`.
func (b *Builder) isEarlierOperand(v value) bool {
	next := b.Next(b.now + 1)
	if next == b.IR.Length {
		return false
	}
	refs := b.values.Operands(next)
	own := slices.IndexFunc(refs, func(r values.Ref) bool { return r.Value == b.now })
	return own > 0 && slices.ContainsFunc(refs[:own], func(r values.Ref) bool { return r.Value == v })
}

// absorbSince puts the expressions after an instruction before an operand, in whose scope they belong.
func (b *Builder) absorbSince(i value, operand **node, start value) value {
	from := len(b.stack)
	for ; from > b.base && b.stack[from-1].start > i && b.isAbsorbable(&b.stack[from-1]); from-- {
		start = b.stack[from-1].start
	}
	*operand, b.stack = b.sequence(from, len(b.stack), *operand), b.stack[:from]
	return start
}

// keepOverwritten asks for a temporary where a variable no longer holds an operand.
func (b *Builder) keepOverwritten(refs []values.Ref, operands []*node, right int, start value) {
	for k, r := range refs[:right] {
		switch operands[k] = b.express.Leaf(r, b.now); {
		case b.holds(r, start):
		case r.Via != ir.None && (right == len(refs) || !b.holds(r, b.now)):
			b.RetryPinned(r.Via)
		case right < len(refs):
			b.RetryPinned(refs[right].Value)
		default:
			b.GiveUpAt(b.now, "an operand is lost")
		}
	}
}

// mayAbsorb reports whether the items after a value can become part of the operands after it.
func (b *Builder) mayAbsorb(v value, from, to int, later []values.Ref) bool {
	if to-from > draft.MaxAbsorbed {
		return false
	}
	for k := from; k < to; k++ {
		it := &b.stack[k]
		// Without positions, a variable that is read once looks just like a temporary.
		if !b.isAbsorbable(it) || !b.HasPositions() && b.mayBeVariable(v) && !b.isLikelyOperand(it, later) {
			return false
		}
	}
	return true
}

// isLikelyOperand reports whether an item looks like a part of some operands, and not like a statement before them.
func (b *Builder) isLikelyOperand(it *item, operands []values.Ref) bool {
	if it.kind == valueItem {
		return true
	}
	switch e := it.node.Value(); {
	case it.node.Kind != ast.Expression:
		return false
	case e.Kind != ast.Assign && e.Kind != ast.Update:
		return e.Has(draft.Checks | draft.OnlyThrows)
	case e.Target().Kind == ast.Member && !e.Value().Is(ast.Member):
		return slices.ContainsFunc(operands, func(r values.Ref) bool { return b.gives(it, r) })
	}
	return slices.ContainsFunc(operands, func(r values.Ref) bool { return b.At(r.Value).Op != ir.Constant })
}

func (b *Builder) mayBeVariable(v value) bool {
	after := v + 1
	if v >= b.IR.Length {
		after = b.At(v).Target
	}
	// The check that a captured variable is initialized has left a gap.
	for after+1 < b.IR.Length && b.At(after).Op == ir.Nop {
		after++
	}
	return b.At(after).Op == ir.Move && b.At(after).Dest < b.FirstTemporary
}

// place puts the leaves operands[first:right] among the statements stack[from:to], each where
// its variable has the right value. The statements go before the operand that follows them.
func (b *Builder) place(refs []values.Ref, operands []*node, first, right, from, to int, end value) bool {
	if from == to {
		for _, r := range refs[first:right] {
			if !b.holds(r, end) {
				return false
			}
		}
		for k := first; k < right; k++ {
			operands[k] = b.express.Leaf(refs[k], b.now)
		}
		return true
	}
	gaps, ok := b.findGaps(refs, first, right, from, to, end, b.lastOfPatternTarget(refs, operands, right))
	if !ok {
		return false
	}
	for k := first; k < right; k++ {
		operands[k] = b.sequence(from, gaps[k-first], b.express.Leaf(refs[k], b.now))
		from = gaps[k-first]
	}
	if right < len(refs) {
		operands[right] = b.sequence(from, to, operands[right])
	}
	return true
}

// lastOfPatternTarget is for a store of what a pattern gives, which has no place for an expression before it.
// It returns the last operand of the target that has; -1 for any other instruction.
func (b *Builder) lastOfPatternTarget(refs []values.Ref, operands []*node, right int) int {
	const object, key, stored = 0, 1, 2
	if b.At(b.now).Op != ir.Set || right != stored || len(refs) <= stored {
		return -1
	}
	given := operands[stored]
	for given.Kind == ast.Default || given.Kind == ast.Member {
		given = given.First()
	}
	isKeptSource := given != operands[stored] && given.Kind == ast.Identifier && given.Var().Key.Kind == ast.Temporary
	switch {
	case given.Kind != draft.Element && given.Kind != draft.Rest && given.Kind != draft.Each && !isKeptSource:
		return -1
	case b.isImplied(refs[key]):
		return object
	}
	return key
}

// isImplied reports whether an operand is part of the instruction, such as a property's name, and so has
// no place for an expression.
func (b *Builder) isImplied(r values.Ref) bool {
	return r.Value >= b.IR.Length && b.At(r.Value).Op == ir.Constant || b.At(r.Value).Op == code.PrivateName
}

// findGaps puts each operand as early as it can stand, but the operand late after all the statements.
func (b *Builder) findGaps(refs []values.Ref, first, right, gap, to int, end value, late int) (gaps []int, ok bool) {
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
		if k == late && b.holds(refs[k], end) {
			gap = to
		}
		if !b.holds(refs[k], time(gap)) || gap > from && b.isImplied(refs[k]) {
			return nil, false
		}
		gaps = append(gaps, gap)
	}
	return gaps, gap == to || right < len(refs)
}

// gives reports whether a statement is an expression whose value is the operand.
func (b *Builder) gives(it *item, r values.Ref) bool {
	if it.kind == valueItem && it.node.Kind != ast.Assign || it.kind == statementItem && it.node.Kind != ast.Expression || !b.values.IsLeaf(r.Value) {
		return false
	}
	e := it.node
	if e.Kind == ast.Expression {
		e = e.Value()
	}
	if e.Kind == ast.Assign && e.Op == ast.NoOp {
		e = e.Value()
	} else if !e.Has(draft.Checks) {
		return false
	}
	isVariable := b.values.HoldsVariable(r.Value) && b.At(r.Value).Dest != b.IR.Receiver()
	return e.Kind == ast.This && b.At(r.Value).Op == code.This || isVariable && e.IsVariable(b.values.RegisterVariable(r.Value))
}

// holds reports whether a leaf, read just before an instruction, gives the operand's value.
func (b *Builder) holds(r values.Ref, time value) bool {
	in := b.At(r.Value)
	switch {
	case !b.values.HoldsVariable(r.Value):
		if in.Op == code.Reread {
			return value(in.A) < time && time <= in.Target
		} else if r.Value >= b.IR.Length {
			return in.Op != ir.Phi || in.Target <= time
		}
		return r.Value < time || b.values.IsLeaf(r.Value)
	case in.Dest == b.IR.Receiver() || b.Pinned[r.Value]:
		return r.Value < time
	}
	from, to := min(r.At, time), max(r.At, time)
	for _, loop := range b.loops {
		if loop.Head > r.At {
			to = loop.Tail
			break
		}
	}
	return from == to || !b.IR.IsWritten(in.Dest, from, to)
}
