package structure

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// noteStrictness remembers strict code in a sloppy function, which can only be in the head of a class.
func (b *Builder) noteStrictness(i value) {
	if b.Info.Strict || b.looseStrict != ir.None {
		return
	}
	switch in := b.At(i); {
	case in.Op == ir.Closure:
		// Its parameters would not allow it a directive of its own.
		if f := b.ClosureOf(i); f >= 0 && b.Infos[f].Strict && !b.Infos[f].SimpleParameters && b.Infos[f].Scope != nil {
			b.looseStrict = i
		}
	case (in.Op == code.Prefix || in.Op == code.Postfix) && in.B > 0, in.Op == code.Compound:
		if b.IR.IsStrict(value(in.B)) {
			b.looseStrict = i
		}
	case in.Op == ir.Set, in.Op == ir.StoreGlobal, in.Op == ir.StoreLookup, in.Op == ir.Delete:
		if b.IR.IsStrict(i) {
			b.looseStrict = i
		}
	}
}

// absorbClassHead puts what is worked out in a class's scope, or with its strictness, before its first operand.
func (b *Builder) absorbClassHead(i value, first **node, start value) value {
	class := b.found.Classes[i]
	since := class.Closure
	if b.At(i).Context > 0 {
		since = min(since, class.ScopeStart)
	}
	start = b.absorbSince(since, first, start)
	if b.looseStrict == ir.None {
		return start
	}
	for k := len(b.stack) - 1; start > b.looseStrict && k >= b.base && b.isAbsorbable(&b.stack[k]); k-- {
		if b.stack[k].start <= b.looseStrict {
			start = b.absorbSince(b.stack[k].start-1, first, start)
		}
	}
	if start <= b.looseStrict {
		b.looseStrict = ir.None
	}
	return start
}
