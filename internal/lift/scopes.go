package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// findScopes marks where the blocks with a context begin and end.
func (b *builder) findScopes() {
	b.contextEnd = zeroed(b.contextEnd, len(b.f.Contexts))
	for i := range b.f.Length {
		if context := b.at(i).Context; context > 0 {
			b.contextEnd[context] = i + 1
		}
	}
	for c := len(b.f.Contexts) - 1; c > 0; c-- {
		if parent := b.f.Contexts[c].Parent; parent > 0 {
			b.contextEnd[parent] = max(b.contextEnd[parent], b.contextEnd[c])
		}
	}
	for i := range b.f.Length - 1 {
		context := b.at(i + 1).Context
		if b.at(i).Op != ir.PushContext || context <= 0 {
			continue
		}
		scope, created := b.f.Contexts[context].Scope, b.at(b.f.Contexts[context].Created)
		var args []value
		switch {
		case scope == nil:
			b.giveUpAt(i, "a scope cannot be read")
		case scope.Type == heap.WithScope:
			object := b.f.Root(created.Args[1])
			if args = []value{object}; b.is(object, ir.Convert, ir.AnyObject) {
				args[0] = b.at(object).Args[0]
				b.become(object, opHidden)
			}
		case scope.Type != heap.BlockScope || !b.hasOwnVariables(scope):
			continue
		}
		in := b.become(i, opScope, args...)
		in.Scope, in.Target = scope, b.withReturn(i, b.contextEnd[context])
	}
}

// withReturn takes in the `return` for which V8 has left a scope, after working out its value there.
func (b *builder) withReturn(start, end value) value {
	exit := b.next(end)
	if !b.is(exit, ir.Return, ir.Plain) {
		return end
	}
	for i := end; i <= exit; i++ {
		if in := b.at(i); in.Joins || in.Op == ir.Move && in.Dest < b.firstTemporary {
			return end
		}
	}
	if made := b.f.Root(b.at(exit).Args[0]); made == b.previous(end) && made > start || b.at(made).Op == ir.Phi && b.at(made).Dest == b.f.Accumulator() && b.at(made).Target > start {
		return exit + 1
	}
	return end
}

func (b *builder) hasOwnVariables(scope *heap.Scope) bool {
	for slot, v := range b.variablesOf(scope).slots {
		if v != nil && isDeclared(scope.Slots[slot]) && !b.classNames[v] {
			return true
		}
	}
	return false
}
