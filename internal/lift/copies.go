package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
)

// findCopies finds which variable the source reads, where several hold one value. V8 keeps them
// in a ring until the next jump, and writes the one that follows the variable that is read.
func (b *builder) findCopies() {
	if b.isPlainForm {
		return
	}
	rings := b.rings[:0]
	for i := range b.f.Length {
		in := b.at(i)
		if in.Joins {
			rings = rings[:0]
		}
		if len(rings) > 0 {
			for k, arg := range in.Args {
				// Straight after a copy, V8 writes that for either. Only a binding reads a parameter that is not simple.
				if read := rings.before(arg); arg != i-1 && !b.isUnbound(read) {
					in.Args[k] = read
				}
			}
			rings = slices.DeleteFunc(rings, func(m ringMember) bool { return b.at(m.value).Dest == in.Dest })
		}
		if b.facts[i].stored && in.Dest != b.f.Receiver() && !b.isConstant(i, ir.Hole) {
			rings = b.addCopy(rings, i)
		}
		// A switch stands after its tests, but its discriminant is read before the first.
		isCase := in.Op == ir.Nop && b.is(b.previous(i), opCase, ir.Plain)
		if b.code.Opcode(&b.code.Instructions[i]).IsJump() && !isCase || in.Op == opAwait || in.Op == opYield {
			rings = rings[:0]
		}
	}
	b.rings = rings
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

func (b *builder) addCopy(r rings, store value) rings {
	source, dest := b.at(store).Args[0], b.at(store).Dest
	for b.at(source).Op == ir.Move && !b.facts[source].stored && !b.isRestCopy(source) {
		source = b.at(source).Args[0]
	}
	held := b.at(source)
	switch k := r.find(source); {
	case len(r) >= mostInRings:
	case k >= 0:
		return slices.Insert(r, k+1, ringMember{store, r[k].ring})
	case b.holdsVariable(source) || b.isRestCopy(source) || held.Op == opThis && source >= b.f.Length && !b.info.Derived:
		if held.Dest != dest && held.Dest != ir.NoRegister && b.stillHolds(source, store) {
			return append(r, ringMember{source, store}, ringMember{store, store})
		}
	case b.storesAgain(store) && r.find(store-1) < 0:
		return append(r, ringMember{store - 1, store}, ringMember{store, store})
	}
	return r
}

// storesAgain recognises the second store of `a = b = f()`.
func (b *builder) storesAgain(store value) bool {
	if store == 0 || b.at(store).Joins || !b.facts[store-1].stored {
		return false
	}
	first, second := b.at(store-1), b.at(store)
	return first.Args[0] == second.Args[0] && first.Dest != second.Dest && first.Dest != b.f.Receiver()
}

func (b *builder) isUnbound(v value) bool {
	return !b.info.SimpleParameters && (b.at(v).Op == ir.Entry && b.at(v).Dest > b.f.Receiver() || b.isRestCopy(v))
}

// isRestCopy recognises the variable of V8's own in which the rest parameter arrives.
func (b *builder) isRestCopy(v value) bool {
	return v > 0 && v < b.f.Length && b.at(v).Op == ir.Move && b.at(v-1).Op == ir.Rest
}

// stillHolds reports whether the variable that a store copies has not changed since it was read.
func (b *builder) stillHolds(source, store value) bool {
	read := store
	for b.at(read).Args[0] != source {
		read = b.at(read).Args[0]
	}
	return read <= store && !b.f.IsWritten(b.at(source).Dest, read, store)
}

// findRereads gives a second read of a captured variable a node of its own. V8 leaves out that
// load if the accumulator still has the value, as in `f(x, x.length)`.
func (b *builder) findRereads() {
	for i := b.f.Length - 1; i >= 0; i-- {
		f, op := b.facts[i], b.at(i).Op
		for k := f.refs; k < f.refsEnd; k++ {
			switch v := b.refs[k].value; {
			case b.at(v).Op == ir.StoreSlot && !b.facts[v].done && (b.facts[v].first || b.facts[v].statements < f.statements):
				// As in `let a = x, b = x`.
				load := b.refs[b.facts[v].refs].value
				if b.at(load).Op == ir.LoadSlot && b.follows(v, load) && !b.samePlace(load, v) {
					b.reread(k, load, b.afterSilence(v))
				}
			case b.at(v).Op != ir.LoadSlot || b.facts[v].uses < 2:
			case !b.facts[v].claimed:
				// The last to use it stands first in the text. A pattern's loads do share their object.
				b.facts[v].claimed = true
				b.facts[v].isReread = op == opApply || op == opNew || op == opSuperCall || op == ir.Binary || op == ir.Set || b.isIndexing(i)
			case b.facts[v].isReread:
				b.reread(k, v, b.afterSilence(v))
			}
		}
	}
}

func (b *builder) reread(ref int32, load, until value) {
	r := &b.refs[ref]
	b.facts[r.value].uses--
	r.value = b.f.Add(ir.Instruction{Op: opReread, A: int32(load), Dest: ir.NoRegister, Target: until, Acc: ir.None})
	b.facts = append(b.facts, fact{uses: 1})
}

// afterSilence is the first instruction after one that could change a variable.
func (b *builder) afterSilence(i value) value {
	for ; i+1 < b.f.Length && !b.at(i+1).Joins; i++ {
		if !isSilent(b.at(i+1).Op) || b.facts[i+1].stored {
			return i + 1
		}
	}
	return i
}
