package idioms

import (
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// findChains recognises `??` and `?.`, which are all that is left of the tests for a nullish value.
func (fi *Finder) findChains() {
	var links map[value][]value
	for i := range fi.IR.Length {
		if waiting := links[i]; waiting != nil && !fi.Plain[waiting[0]] {
			fi.findChain(waiting, i)
		}
		if in := fi.At(i); in.Op == ir.Branch && in.Mode == ir.Nullish && !in.Not && !fi.findCoalescing(i) {
			if links == nil {
				links = map[value][]value{}
			}
			links[in.Target] = append(links[in.Target], i)
		}
	}
}

func (fi *Finder) findCoalescing(i value) bool {
	tested, right := fi.At(i).Args[0], fi.At(i).Target
	switch {
	case right == i+2 && fi.At(i+1).Op == ir.Jump:
		in := fi.At(i + 1)
		in.Op, in.Mode, in.Not, in.Args = ir.Branch, ir.Nullish, true, []value{tested}
	case right == i+3 && fi.Is(i+1, ir.Branch, ir.True) && fi.At(i+2).Op == ir.Jump && fi.Same(fi.At(i + 1).Args[0], tested):
		if fi.Plain[i+1] || fi.At(i+1).Not {
			return true
		}
		in := fi.At(i + 1)
		in.Op, in.A = code.CoalesceTest, int32(fi.At(i+2).Target)
		fi.Erase(i + 2)
	default:
		return false
	}
	fi.Erase(i)
	return true
}

// findChain follows a chain back from its result, to the operand that each of its links tests.
func (fi *Finder) findChain(links []value, skipped value) {
	jump := skipped - 1
	if !fi.Is(jump, ir.Jump, ir.Plain) || fi.At(jump).Target != skipped+1 {
		return
	}
	end := fi.IR.Root(fi.At(jump).Acc)
	mode := ir.Undefined
	if fi.At(end).Op == ir.Delete {
		mode = ir.True
	}
	if !fi.IsConstant(skipped, mode) {
		return
	}
	users := make([]value, len(links))
	step := end
	for k := len(links) - 1; k >= 0; {
		in := fi.At(step)
		if step < links[k] || step >= fi.IR.Length || in.Op != ir.Get && in.Op != code.Apply && in.Op != ir.Delete {
			return
		}
		if fi.Same(in.Args[0], fi.At(links[k]).Args[0]) {
			users[k] = step
			k--
		}
		step = fi.IR.Root(in.Args[0])
	}
	for k, link := range links {
		fi.Become(link, code.Optional, fi.At(link).Args[0])
		grow.Put(&fi.found.SkipsTo, link, jump)
		fi.NoteTemporary(fi.At(fi.At(users[k]).Args[0]).Dest)
		fi.At(users[k]).Args[0] = link
	}
	in := fi.Become(jump, code.Chain, end)
	in.A, in.B = int32(len(links)), int32(links[0])
	fi.Forward(skipped, jump)
}
