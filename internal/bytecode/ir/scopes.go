package ir

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// scopeFinder follows contexts through the data flow, to tell which variable a slot is.
type scopeFinder struct {
	*Function
	own     *heap.Scope
	context []int32 // by value
	phis    []Value // whose inputs were taken to agree
	outer   []*heap.Scope
}

const notVisited = LostContext - 1

func (f *Function) findScopes() {
	s := scopeFinder{Function: f, own: f.Heap.Scope(f.Code.Function.Scope)}
	f.flow.contextOf = filled(f.flow.contextOf, len(f.Values), notVisited)
	s.context = f.flow.contextOf
	f.Contexts = append(f.Contexts, Context{s.entryScope(), LostContext, None})
	for i := range f.Length {
		s.step(i)
	}
	for k := 0; k < len(s.phis); k++ {
		for input := range f.Inputs(s.phis[k]) {
			if s.of(input) != s.context[s.phis[k]] {
				f.forgetScopes()
				return
			}
		}
	}
}

// entryScope is that of the context that the function starts in. A script's or module's
// own context is made before its code runs.
func (s *scopeFinder) entryScope() *heap.Scope {
	if s.own == nil || s.own.Type == heap.ScriptScope || s.own.Type == heap.ModuleScope {
		return s.own
	}
	return s.own.Outer
}

func (f *Function) forgetScopes() {
	for i := range f.Length {
		f.Values[i].Scope, f.Values[i].Context = nil, LostContext
	}
}

// of returns the context that a value is. A Phi is taken to be its first input, which
// comes before it, and is checked when all of its inputs are known.
func (s *scopeFinder) of(v Value) int32 {
	start, context := v, int32(notVisited)
	for context == notVisited {
		switch in := &s.Values[v]; {
		case s.context[v] != notVisited:
			context = s.context[v]
		case in.Op == Entry && in.Dest == s.Context():
			context = 0
		case in.Op == Move || in.Op == Phi:
			v = s.source(v)
		default:
			context = LostContext
		}
	}
	for ; start != v; start = s.source(start) {
		s.context[start] = context
		if s.Values[start].Op == Phi && context != LostContext {
			s.phis = append(s.phis, start)
		}
	}
	return context
}

func (s *scopeFinder) source(v Value) (first Value) {
	if s.Values[v].Op == Move {
		return s.Values[v].Args[0]
	}
	for input := range s.Inputs(v) {
		first = input
	}
	return first
}

func (s *scopeFinder) step(i Value) {
	in := &s.Values[i]
	if in.Context == LostContext {
		return
	}
	in.Context = s.of(Value(in.Context))
	if in.Op == Runtime && (in.Name == "NewFunctionContext" || in.Name == "NewScriptContext" || in.Name == "PushModuleContext") {
		in.Op, in.Args = NewContext, nil
	}
	switch in.Op {
	case NewContext:
		in.Scope = s.own
		if len(in.Args) > 0 && s.Values[in.Args[0]].Mode == Pool {
			in.Scope = s.Heap.Scope(s.Constant(in.Args[0]))
		}
		s.context[i] = int32(len(s.Contexts))
		s.Contexts = append(s.Contexts, Context{in.Scope, in.Context, i})
	case PushContext:
		s.context[i] = in.Context
	case LoadSlot, StoreSlot, LoadCell, StoreCell, GetPrivate, SetPrivate:
		in.Scope = s.scopeAt(s.of(in.Args[0]), in.B)
	}
}

// scopeAt goes outward from a context. Each scope's Outer is that of its context's parent.
func (s *scopeFinder) scopeAt(context, depth int32) *heap.Scope {
	for ; depth > 0 && context > 0; depth-- {
		context = s.Contexts[context].Parent
	}
	if context == LostContext || depth < 0 {
		return nil
	}
	if depth == 0 {
		return s.Contexts[context].Scope
	}
	if s.outer == nil {
		s.outer = []*heap.Scope{s.Contexts[0].Scope}
	}
	for last := s.outer[len(s.outer)-1]; len(s.outer) <= int(depth); last = last.Outer {
		if last == nil {
			return nil
		}
		s.outer = append(s.outer, last.Outer)
	}
	return s.outer[depth]
}

// Variable returns the variable that an instruction loads or stores, if it is certain.
func (f *Function) Variable(i Value) (heap.Variable, bool) {
	in := &f.Values[i]
	// An unknown V8 may number a context's slots in another way, and nothing would show it.
	if in.Scope == nil || in.Op == NewContext || f.Heap.Cache.Program().Opcodes != decode.Known && f.Heap.Cache.Build.Profile == "" {
		return heap.Variable{}, false
	}
	return VariableOf(in)
}

// VariableOf is Function.Variable for a caller that says itself when opcodes are only inferred.
func VariableOf(in *Instruction) (variable heap.Variable, ok bool) {
	switch {
	case in.Scope == nil:
	case in.Op == LoadCell || in.Op == StoreCell:
		variable = in.Scope.Cells[in.A]
	case uint32(in.A) < uint32(len(in.Scope.Slots)):
		variable = in.Scope.Slots[in.A]
	}
	return variable, variable.Name.Ref.Kind != decode.NoValue
}
