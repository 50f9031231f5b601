package values

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
)

// fuseAssignments recognises a load and a store that are one operator: `++`, `+=` and `||=`.
func (an *Analysis) fuseAssignments() {
	for i := range an.IR.Length {
		switch in := an.At(i); in.Op {
		case ir.CheckInitialized:
			an.dropCheck(i)
		case ir.Branch:
			if !an.IsPlainForm {
				an.fuseLogicalAssignment(i)
			}
		case ir.Move:
			if an.Facts[i].Stored {
				an.fuseRegisterUpdate(i)
			}
		case ir.StoreSlot, ir.StoreCell, ir.StoreGlobal, ir.StoreLookup, ir.Set, code.SetSuper:
			if !an.Plain[i] && !an.IsPlainForm {
				an.fuseStore(i)
			}
		}
	}
}

// dropCheck leaves it to JavaScript to check that a captured variable is initialized.
func (an *Analysis) dropCheck(i value) {
	load := an.At(i).Args[0]
	if op := an.At(load).Op; op != ir.LoadSlot && op != ir.LoadCell && op != ir.LoadLookup {
		return
	}
	an.Erase(i)
	an.Facts[load].checked = true
	store := an.Next(i + 1)
	if store == an.IR.Length || an.At(load).Op == ir.LoadLookup {
		return
	}
	in := an.At(store)
	if in.Op != code.StoreConstant && !an.samePlace(load, store) || an.Same(in.Args[len(in.Args)-1], load) {
		return
	}
	// In `old = x; x = 0` the check is that of the read, and the store needs none.
	for k := i + 1; k <= store; k++ {
		if an.At(k).Op == ir.Move && an.Same(k, load) || an.At(k).Joins {
			return
		}
	}
	an.Facts[store].checked, an.Facts[store].Variable = true, an.SlotVariable(an.At(load))
	an.Erase(load)
}

func (an *Analysis) samePlace(load, store value) bool {
	l, s := an.At(load), an.At(store)
	switch {
	case l.Op == ir.LoadSlot && s.Op == ir.StoreSlot, l.Op == ir.LoadCell && s.Op == ir.StoreCell:
		return l.Scope == s.Scope && l.A == s.A
	case l.Op == ir.LoadGlobal && s.Op == ir.StoreGlobal, l.Op == ir.LoadLookup && s.Op == ir.StoreLookup, l.Op == code.SuperMember && s.Op == code.SetSuper:
		return an.sameKey(l.Args[0], s.Args[0])
	case l.Op == ir.Get && s.Op == ir.Set:
		return an.sameKey(l.Args[0], s.Args[0]) && an.sameKey(l.Args[1], s.Args[1])
	}
	return false
}

func (an *Analysis) sameKey(x, y value) bool {
	switch p, q := an.Root(x), an.Root(y); {
	case p == q:
		return true
	case p.Op != q.Op:
		return false
	case p.Op == ir.Constant:
		return p.Mode == ir.Pool && q.Mode == ir.Pool && an.IR.Constant(x) == an.IR.Constant(y)
	default:
		return p.Op == code.This || p.Op == code.PrivateName && p.Scope == q.Scope && p.A == q.A
	}
}

// Direct follows a value through temporaries, but not through variables.
func (an *Analysis) Direct(v value) value {
	for an.At(v).Op == ir.Move && !an.Facts[v].Stored {
		v = an.At(v).Args[0]
	}
	return v
}

// follows reports whether nothing with an effect, not even a store to a variable, lies between two instructions.
func (an *Analysis) follows(i, before value) bool {
	for i--; i > before && code.IsSilent(an.At(i).Op) && !an.Facts[i].Stored; i-- {
	}
	return i == before
}

// stepped returns the instruction that an update takes the place of, and the value that it starts from.
func (an *Analysis) stepped(step value) (update, operand value) {
	operand = an.At(step).Args[0]
	old := an.Direct(operand)
	if (an.Is(old, ir.Convert, ir.Numeric) || an.Is(old, ir.Convert, ir.Number)) && an.follows(step, old) {
		return old, an.At(old).Args[0]
	}
	return step, operand
}

func (an *Analysis) isStep(v value) bool {
	return an.Is(v, ir.Unary, ir.Increment) || an.Is(v, ir.Unary, ir.Decrement)
}

func (an *Analysis) makeUpdate(update, step value, args ...value) *ir.Instruction {
	op, mode := code.Postfix, an.At(step).Mode
	if update == step {
		op = code.Prefix
	}
	an.Become(step, code.Hidden)
	in := an.Become(update, op, args...)
	in.Mode = mode
	return in
}

func (an *Analysis) fuseRegisterUpdate(store value) {
	step, r := an.Direct(an.At(store).Args[0]), an.At(store).Dest
	if !an.isStep(step) || !an.follows(store, step) || an.Pinned[store] {
		return
	}
	update, operand := an.stepped(step)
	held := an.Direct(operand)
	if copied := an.At(held); an.Facts[held].Stored && copied.Op == ir.Move && copied.Dest != r && an.follows(update, held) {
		held = an.Direct(copied.Args[0])
	}
	if !an.HoldsVariable(held) || an.At(held).Dest != r {
		// V8 does not load a variable whose value is still at hand.
		writes := an.IR.Writes(r)
		k, _ := slices.BinarySearch(writes, update)
		if k == 0 || !an.Same(writes[k-1], operand) || !an.follows(update, writes[k-1]) && an.Facts[writes[k-1]].Statements+4 < an.Facts[update].Statements {
			return
		}
	}
	an.makeUpdate(update, step)
	an.Facts[update].Variable, an.Facts[store].Done = an.RegisterVariable(store), true
	an.registers[r].uses++
}

func (an *Analysis) fuseStore(store value) {
	args := an.At(store).Args
	result := an.Direct(args[len(args)-1])
	if !an.follows(store, result) {
		return
	}
	in := an.At(result)
	switch op := code.BinaryOperator(in.Mode); {
	case an.isStep(result):
		update, operand := an.stepped(result)
		if load := an.Direct(operand); an.samePlace(load, store) {
			an.makeUpdate(update, result, load).B = int32(store)
			an.dropStore(store, result)
		}
	case in.Op == ir.Binary && op < ast.And && (an.At(store).Op == ir.Set || an.At(store).Op == code.SetSuper):
		if load := an.Direct(in.Args[0]); an.samePlace(load, store) && !an.isStoredBefore(load, result) {
			in.Op, in.A, in.B = code.Compound, int32(op), int32(store)
			an.dropStore(store, result)
		}
	}
}

// dropStore leaves a store to the operator before it. One that V8's runtime makes gives the value back.
func (an *Analysis) dropStore(store, stored value) {
	if op := an.At(store).Op; op == ir.StoreLookup || op == code.SetSuper {
		an.Forward(store, stored)
	} else {
		an.Erase(store)
	}
}

// isStoredBefore reports whether a variable gets a value straight after it is made.
func (an *Analysis) isStoredBefore(v, end value) bool {
	for i := v + 1; i < end && code.IsSilent(an.At(i).Op); i++ {
		if an.Facts[i].Stored && an.Same(i, v) {
			return true
		}
	}
	return false
}

// fuseLogicalAssignment is for a member whose object is worked out only once. Others read
// as well without the operator, which older versions lack.
func (an *Analysis) fuseLogicalAssignment(i value) {
	in := an.At(i)
	load, op := an.Direct(in.Args[0]), code.LogicalOperator(in.Mode, in.Not)
	if op == ast.NoOp || !an.HasLogicalAssignment || load >= an.IR.Length || an.At(load).Op != ir.Get && an.At(load).Op != code.SuperMember || !an.follows(i, load) {
		return
	}
	store := an.Previous(in.Target)
	if store <= i || an.Plain[store] || !an.samePlace(load, store) {
		return
	}
	if op != ast.Coalesce && !slices.ContainsFunc(an.At(load).Args, func(arg value) bool { return !an.IsLeaf(an.Direct(arg)) }) {
		return
	}
	args, end := an.At(store).Args, in.Target
	if !an.follows(end, store) || !an.takeResult(end, store) {
		return
	}
	an.Erase(i)
	grow.Put(&an.skipsTo, i, store)
	in = an.Become(store, code.Compound, load, args[len(args)-1])
	in.A, in.B = int32(op), int32(store)
}

// takeResult makes a store the value that goes on at a join, if that is unused or what it stores.
func (an *Analysis) takeResult(join, store value) bool {
	phi, args := an.Facts[join].Phi, an.At(store).Args
	if phi == 0 {
		return true
	}
	for input, from := range an.IR.Inputs(phi) {
		if from == join-1 && (an.Same(input, args[len(args)-1]) || an.Same(input, store)) {
			an.IR.SetInput(phi, from, store)
			return true
		}
	}
	return false
}
