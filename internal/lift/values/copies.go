package values

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// findCopies finds which variable the source reads, where several hold one value. V8 keeps them
// in a ring until the next jump, and writes the one that follows the variable that is read.
func (an *Analysis) findCopies() {
	if an.IsPlainForm {
		return
	}
	rings := an.rings[:0]
	for i := range an.IR.Length {
		in := an.At(i)
		if in.Joins {
			rings = rings[:0]
		}
		if len(rings) > 0 {
			for k, arg := range in.Args {
				// Straight after a copy, V8 writes that for either. Only a binding reads a parameter that is not simple.
				if read := rings.before(arg); arg != i-1 && !an.isUnbound(read) {
					in.Args[k] = read
				}
			}
			rings = slices.DeleteFunc(rings, func(m ringMember) bool { return an.At(m.value).Dest == in.Dest })
		}
		if an.Facts[i].Stored && in.Dest != an.IR.Receiver() && !an.IsConstant(i, ir.Hole) {
			rings = an.addCopy(rings, i)
		}
		// A switch stands after its tests, but its discriminant is read before the first.
		isCase := in.Op == ir.Nop && an.Is(an.Previous(i), code.Case, ir.Plain)
		if an.Bytecode.Opcode(&an.Bytecode.Instructions[i]).IsJump() && !isCase || in.Op == code.Await || in.Op == code.Yield {
			rings = rings[:0]
		}
	}
	an.rings = rings
}

// rings has the members of each ring side by side, and in order.
type rings []ringMember

type ringMember struct{ value, ring value }

// mostInRings keeps the search short. Real code has a few.
const mostInRings = 32

func (r rings) find(v value) int {
	return slices.IndexFunc(r, func(m ringMember) bool { return m.value == v })
}

func (r rings) before(v value) value {
	k := r.find(v)
	if k < 0 {
		return v
	}
	if k > 0 && r[k-1].ring == r[k].ring {
		return r[k-1].value
	}
	for k+1 < len(r) && r[k+1].ring == r[k].ring {
		k++
	}
	return r[k].value
}

func (an *Analysis) addCopy(r rings, store value) rings {
	source, dest := an.At(store).Args[0], an.At(store).Dest
	for an.At(source).Op == ir.Move && !an.Facts[source].Stored && !an.isRestCopy(source) {
		source = an.At(source).Args[0]
	}
	held := an.At(source)
	switch k := r.find(source); {
	case len(r) >= mostInRings:
	case k >= 0:
		return slices.Insert(r, k+1, ringMember{store, r[k].ring})
	case an.HoldsVariable(source) || an.isRestCopy(source) || held.Op == code.This && source >= an.IR.Length && !an.Info.Derived:
		if held.Dest != dest && held.Dest != ir.NoRegister && an.stillHolds(source, store) {
			return append(r, ringMember{source, store}, ringMember{store, store})
		}
	case an.storesAgain(store) && r.find(store-1) < 0:
		return append(r, ringMember{store - 1, store}, ringMember{store, store})
	}
	return r
}

// storesAgain recognises the second store of `a = b = f()`.
func (an *Analysis) storesAgain(store value) bool {
	if store == 0 || an.At(store).Joins || !an.Facts[store-1].Stored {
		return false
	}
	first, second := an.At(store-1), an.At(store)
	return first.Args[0] == second.Args[0] && first.Dest != second.Dest && first.Dest != an.IR.Receiver()
}

func (an *Analysis) isUnbound(v value) bool {
	return !an.Info.SimpleParameters && (an.At(v).Op == ir.Entry && an.At(v).Dest > an.IR.Receiver() || an.isRestCopy(v))
}

// isRestCopy recognises the variable of V8's own in which the rest parameter arrives.
func (an *Analysis) isRestCopy(v value) bool {
	return v > 0 && v < an.IR.Length && an.At(v).Op == ir.Move && an.At(v-1).Op == ir.Rest
}

// stillHolds reports whether the variable that a store copies has not changed since it was read.
func (an *Analysis) stillHolds(source, store value) bool {
	read := store
	for an.At(read).Args[0] != source {
		read = an.At(read).Args[0]
	}
	return read <= store && !an.IR.IsWritten(an.At(source).Dest, read, store)
}

// findRereads gives a second read of a captured variable a node of its own. V8 leaves out that
// load if the accumulator still has the value, as in `f(x, x.length)`.
func (an *Analysis) findRereads() {
	for i := an.IR.Length - 1; i >= 0; i-- {
		f, op := an.Facts[i], an.At(i).Op
		for k := f.Refs; k < f.RefsEnd; k++ {
			switch v := an.Refs[k].Value; {
			case an.At(v).Op == ir.StoreSlot && !an.Facts[v].Done && (an.Facts[v].First || an.Facts[v].Statements < f.Statements):
				// As in `let a = x, b = x`.
				load := an.Refs[an.Facts[v].Refs].Value
				if an.At(load).Op == ir.LoadSlot && an.follows(v, load) && !an.samePlace(load, v) {
					an.reread(k, load, an.afterSilence(v))
				}
			case an.At(v).Op != ir.LoadSlot || an.Facts[v].Uses < 2:
			case !an.Facts[v].claimed:
				// The last to use it stands first in the text. A pattern's loads do share their object.
				an.Facts[v].claimed = true
				an.Facts[v].isReread = op == code.Apply || op == code.New || op == code.SuperCall || op == ir.Binary || op == ir.Set || an.isIndexing(i)
			case an.Facts[v].isReread:
				an.reread(k, v, an.afterSilence(v))
			}
		}
	}
}

func (an *Analysis) reread(ref int32, load, until value) {
	r := &an.Refs[ref]
	an.Facts[r.Value].Uses--
	r.Value = an.IR.Add(ir.Instruction{Op: code.Reread, A: int32(load), Dest: ir.NoRegister, Target: until, Acc: ir.None})
	an.Facts = append(an.Facts, Fact{Uses: 1})
}

// afterSilence is the first instruction after one that could change a variable.
func (an *Analysis) afterSilence(i value) value {
	for ; i+1 < an.IR.Length && !an.At(i+1).Joins; i++ {
		if !code.IsSilent(an.At(i+1).Op) || an.Facts[i+1].Stored {
			return i + 1
		}
	}
	return i
}
