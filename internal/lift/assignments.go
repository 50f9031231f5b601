package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// fuseAssignments recognises a load and a store that are one operator: `++`, `+=` and `||=`.
func (b *builder) fuseAssignments() {
	for i := range b.f.Length {
		switch in := b.at(i); in.Op {
		case ir.CheckInitialized:
			b.dropCheck(i)
		case ir.Branch:
			if !b.isPlainForm {
				b.fuseLogicalAssignment(i)
			}
		case ir.Move:
			if b.facts[i].stored {
				b.fuseRegisterUpdate(i)
			}
		case ir.StoreSlot, ir.StoreCell, ir.StoreGlobal, ir.StoreLookup, ir.Set, opSetSuper:
			if !b.plain[i] && !b.isPlainForm {
				b.fuseStore(i)
			}
		}
	}
}

// dropCheck leaves it to JavaScript to check that a captured variable is initialized.
func (b *builder) dropCheck(i value) {
	load := b.at(i).Args[0]
	if op := b.at(load).Op; op != ir.LoadSlot && op != ir.LoadCell && op != ir.LoadLookup {
		return
	}
	b.erase(i)
	b.facts[load].checked = true
	store := b.next(i + 1)
	if store == b.f.Length || b.at(load).Op == ir.LoadLookup {
		return
	}
	in := b.at(store)
	if in.Op != opStoreConstant && !b.samePlace(load, store) || b.same(in.Args[len(in.Args)-1], load) {
		return
	}
	// In `old = x; x = 0` the check is that of the read, and the store needs none.
	for k := i + 1; k <= store; k++ {
		if b.at(k).Op == ir.Move && b.same(k, load) || b.at(k).Joins {
			return
		}
	}
	b.facts[store].checked, b.facts[store].variable = true, b.slotVariable(b.at(load))
	b.erase(load)
}

func (b *builder) samePlace(load, store value) bool {
	l, s := b.at(load), b.at(store)
	switch {
	case l.Op == ir.LoadSlot && s.Op == ir.StoreSlot, l.Op == ir.LoadCell && s.Op == ir.StoreCell:
		return l.Scope == s.Scope && l.A == s.A
	case l.Op == ir.LoadGlobal && s.Op == ir.StoreGlobal, l.Op == ir.LoadLookup && s.Op == ir.StoreLookup, l.Op == opSuperMember && s.Op == opSetSuper:
		return b.sameKey(l.Args[0], s.Args[0])
	case l.Op == ir.Get && s.Op == ir.Set:
		return b.sameKey(l.Args[0], s.Args[0]) && b.sameKey(l.Args[1], s.Args[1])
	}
	return false
}

func (b *builder) sameKey(x, y value) bool {
	switch p, q := b.root(x), b.root(y); {
	case p == q:
		return true
	case p.Op != q.Op:
		return false
	case p.Op == ir.Constant:
		return p.Mode == ir.Pool && q.Mode == ir.Pool && b.f.Constant(x) == b.f.Constant(y)
	default:
		return p.Op == opThis || p.Op == opPrivateName && p.Scope == q.Scope && p.A == q.A
	}
}

// direct follows a value through temporaries, but not through variables.
func (b *builder) direct(v value) value {
	for b.at(v).Op == ir.Move && !b.facts[v].stored {
		v = b.at(v).Args[0]
	}
	return v
}

// follows reports whether nothing with an effect, not even a store to a variable, lies between two instructions.
func (b *builder) follows(i, before value) bool {
	for i--; i > before && isSilent(b.at(i).Op) && !b.facts[i].stored; i-- {
	}
	return i == before
}

// stepped returns the instruction that an update takes the place of, and the value that it starts from.
func (b *builder) stepped(step value) (update, operand value) {
	operand = b.at(step).Args[0]
	old := b.direct(operand)
	if (b.is(old, ir.Convert, ir.Numeric) || b.is(old, ir.Convert, ir.Number)) && b.follows(step, old) {
		return old, b.at(old).Args[0]
	}
	return step, operand
}

func (b *builder) isStep(v value) bool {
	return b.is(v, ir.Unary, ir.Increment) || b.is(v, ir.Unary, ir.Decrement)
}

func (b *builder) makeUpdate(update, step value, args ...value) *ir.Instruction {
	op, mode := opPostfix, b.at(step).Mode
	if update == step {
		op = opPrefix
	}
	b.become(step, opHidden)
	in := b.become(update, op, args...)
	in.Mode = mode
	return in
}

func (b *builder) fuseRegisterUpdate(store value) {
	step, r := b.direct(b.at(store).Args[0]), b.at(store).Dest
	if !b.isStep(step) || !b.follows(store, step) || b.pinned[store] {
		return
	}
	update, operand := b.stepped(step)
	held := b.direct(operand)
	if copied := b.at(held); b.facts[held].stored && copied.Op == ir.Move && copied.Dest != r && b.follows(update, held) {
		held = b.direct(copied.Args[0])
	}
	if !b.holdsVariable(held) || b.at(held).Dest != r {
		// V8 does not load a variable whose value is still at hand.
		writes := b.f.Writes(r)
		k, _ := slices.BinarySearch(writes, update)
		if k == 0 || !b.same(writes[k-1], operand) || !b.follows(update, writes[k-1]) && b.facts[writes[k-1]].statements+4 < b.facts[update].statements {
			return
		}
	}
	b.makeUpdate(update, step)
	b.facts[update].variable, b.facts[store].done = b.registerVariable(store), true
	b.registers[r].uses++
}

func (b *builder) fuseStore(store value) {
	args := b.at(store).Args
	result := b.direct(args[len(args)-1])
	if !b.follows(store, result) {
		return
	}
	in := b.at(result)
	switch op := binaryOperators[in.Mode]; {
	case b.isStep(result):
		update, operand := b.stepped(result)
		if load := b.direct(operand); b.samePlace(load, store) {
			b.makeUpdate(update, result, load).B = int32(store)
			b.dropStore(store, result)
		}
	case in.Op == ir.Binary && op < ast.And && (b.at(store).Op == ir.Set || b.at(store).Op == opSetSuper):
		if load := b.direct(in.Args[0]); b.samePlace(load, store) && !b.isStoredBefore(load, result) {
			in.Op, in.A, in.B = opCompound, int32(op), int32(store)
			b.dropStore(store, result)
		}
	}
}

// dropStore leaves a store to the operator before it. One that V8's runtime makes gives the value back.
func (b *builder) dropStore(store, stored value) {
	if op := b.at(store).Op; op == ir.StoreLookup || op == opSetSuper {
		b.forward(store, stored)
	} else {
		b.erase(store)
	}
}

// isStoredBefore reports whether a variable gets a value straight after it is made.
func (b *builder) isStoredBefore(v, end value) bool {
	for i := v + 1; i < end && isSilent(b.at(i).Op); i++ {
		if b.facts[i].stored && b.same(i, v) {
			return true
		}
	}
	return false
}

// fuseLogicalAssignment is for a member whose object is worked out only once. Others read
// as well without the operator, which older versions lack.
func (b *builder) fuseLogicalAssignment(i value) {
	in := b.at(i)
	load, op := b.direct(in.Args[0]), logicalOperator(in.Mode, in.Not)
	if op == ast.NoOp || !b.HasLogicalAssignment || load >= b.f.Length || b.at(load).Op != ir.Get && b.at(load).Op != opSuperMember || !b.follows(i, load) {
		return
	}
	store := b.previous(in.Target)
	if store <= i || b.plain[store] || !b.samePlace(load, store) {
		return
	}
	if op != ast.Coalesce && !slices.ContainsFunc(b.at(load).Args, func(arg value) bool { return !b.isLeaf(b.direct(arg)) }) {
		return
	}
	args, end := b.at(store).Args, in.Target
	if !b.follows(end, store) || !b.takeResult(end, store) {
		return
	}
	b.erase(i)
	put(&b.skipsTo, i, store)
	in = b.become(store, opCompound, load, args[len(args)-1])
	in.A, in.B = int32(op), int32(store)
}

// takeResult makes a store the value that goes on at a join, if that is unused or what it stores.
func (b *builder) takeResult(join, store value) bool {
	phi, args := b.facts[join].phi, b.at(store).Args
	if phi == 0 {
		return true
	}
	for input, from := range b.f.Inputs(phi) {
		if from == join-1 && (b.same(input, args[len(args)-1]) || b.same(input, store)) {
			b.f.SetInput(phi, from, store)
			return true
		}
	}
	return false
}

// logicalOperator is the one that skips its right side when a branch is taken.
func logicalOperator(test ir.Mode, not bool) ast.Op {
	switch {
	case test == ir.True && not:
		return ast.And
	case test == ir.True:
		return ast.Or
	case test == ir.Nullish && not:
		return ast.Coalesce
	}
	return ast.NoOp
}
