package lift

import "github.com/jscls/jscls/internal/bytecode/ir"

// noteStrictness remembers strict code in a sloppy function, which can only be in the head of a class.
func (b *builder) noteStrictness(i value) {
	if b.info.Strict || b.looseStrict != ir.None {
		return
	}
	switch in := b.at(i); {
	case in.Op == ir.Closure:
		// Its parameters would not allow it a directive of its own.
		if f := b.closureOf(i); f >= 0 && b.infos[f].Strict && !b.infos[f].SimpleParameters && b.infos[f].Scope != nil {
			b.looseStrict = i
		}
	case (in.Op == opPrefix || in.Op == opPostfix) && in.B > 0, in.Op == opCompound:
		if b.f.IsStrict(value(in.B)) {
			b.looseStrict = i
		}
	case in.Op == ir.Set, in.Op == ir.StoreGlobal, in.Op == ir.StoreLookup, in.Op == ir.Delete:
		if b.f.IsStrict(i) {
			b.looseStrict = i
		}
	}
}

// absorbClassHead puts what is worked out in a class's scope, or with its strictness, before its first operand.
func (b *builder) absorbClassHead(i value, first **node, start value) value {
	class := b.classes[i]
	since := class.closure
	if b.at(i).Context > 0 {
		since = min(since, class.scopeStart)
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
