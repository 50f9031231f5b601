package lift

import "github.com/jscls/jscls/internal/bytecode/ir"

// findChains recognises `??` and `?.`, which are all that is left of the tests for a nullish value.
func (b *builder) findChains() {
	var links map[value][]value
	for i := range b.f.Length {
		if waiting := links[i]; waiting != nil && !b.plain[waiting[0]] {
			b.findChain(waiting, i)
		}
		if in := b.at(i); in.Op == ir.Branch && in.Mode == ir.Nullish && !in.Not && !b.findCoalescing(i) {
			if links == nil {
				links = map[value][]value{}
			}
			links[in.Target] = append(links[in.Target], i)
		}
	}
}

func (b *builder) findCoalescing(i value) bool {
	tested, right := b.at(i).Args[0], b.at(i).Target
	switch {
	case right == i+2 && b.at(i+1).Op == ir.Jump:
		in := b.at(i + 1)
		in.Op, in.Mode, in.Not, in.Args = ir.Branch, ir.Nullish, true, []value{tested}
	case right == i+3 && b.is(i+1, ir.Branch, ir.True) && b.at(i+2).Op == ir.Jump && b.same(b.at(i + 1).Args[0], tested):
		if b.plain[i+1] || b.at(i+1).Not {
			return true
		}
		in := b.at(i + 1)
		in.Op, in.A = opCoalesceTest, int32(b.at(i+2).Target)
		b.erase(i + 2)
	default:
		return false
	}
	b.erase(i)
	return true
}

// findChain follows a chain back from its result, to the operand that each of its links tests.
func (b *builder) findChain(links []value, skipped value) {
	jump := skipped - 1
	if !b.is(jump, ir.Jump, ir.Plain) || b.at(jump).Target != skipped+1 {
		return
	}
	end := b.f.Root(b.at(jump).Acc)
	mode := ir.Undefined
	if b.at(end).Op == ir.Delete {
		mode = ir.True
	}
	if !b.isConstant(skipped, mode) {
		return
	}
	users := make([]value, len(links))
	step := end
	for k := len(links) - 1; k >= 0; {
		in := b.at(step)
		if step < links[k] || step >= b.f.Length || in.Op != ir.Get && in.Op != opApply && in.Op != ir.Delete {
			return
		}
		if b.same(in.Args[0], b.at(links[k]).Args[0]) {
			users[k] = step
			k--
		}
		step = b.f.Root(in.Args[0])
	}
	for k, link := range links {
		b.become(link, opOptional, b.at(link).Args[0])
		put(&b.skipsTo, link, jump)
		b.noteTemporary(b.at(b.at(users[k]).Args[0]).Dest)
		b.at(users[k]).Args[0] = link
	}
	in := b.become(jump, opChain, end)
	in.A, in.B = int32(len(links)), int32(links[0])
	b.forward(skipped, jump)
}
