package idioms

import (
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/unit"
)

// findScopes marks where the blocks with a context begin and end.
func (fi *Finder) findScopes() {
	fi.found.ContextEnd = grow.Zeroed(fi.found.ContextEnd, len(fi.IR.Contexts))
	for i := range fi.IR.Length {
		if context := fi.At(i).Context; context > 0 {
			fi.found.ContextEnd[context] = i + 1
		}
	}
	for c := len(fi.IR.Contexts) - 1; c > 0; c-- {
		if parent := fi.IR.Contexts[c].Parent; parent > 0 {
			fi.found.ContextEnd[parent] = max(fi.found.ContextEnd[parent], fi.found.ContextEnd[c])
		}
	}
	for i := range fi.IR.Length - 1 {
		context := fi.At(i + 1).Context
		if fi.At(i).Op != ir.PushContext || context <= 0 {
			continue
		}
		scope, created := fi.IR.Contexts[context].Scope, fi.At(fi.IR.Contexts[context].Created)
		var args []value
		switch {
		case scope == nil:
			fi.GiveUpAt(i, "a scope cannot be read")
		case scope.Type == heap.WithScope:
			object := fi.IR.Root(created.Args[1])
			if args = []value{object}; fi.Is(object, ir.Convert, ir.AnyObject) {
				args[0] = fi.At(object).Args[0]
				fi.Become(object, code.Hidden)
			}
		case scope.Type != heap.BlockScope || !fi.hasOwnVariables(scope):
			continue
		}
		in := fi.Become(i, code.Scope, args...)
		in.Scope, in.Target = scope, fi.WithReturn(i, fi.found.ContextEnd[context])
	}
}

func (fi *Finder) hasOwnVariables(scope *heap.Scope) bool {
	for slot, v := range fi.VariablesOf(scope).Slots {
		if v != nil && unit.IsDeclaredInSource(scope.Slots[slot]) && !fi.ClassNames[v] {
			return true
		}
	}
	return false
}
