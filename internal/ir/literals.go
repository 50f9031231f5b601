package ir

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// Filled returns, for each array literal's instruction, the indices in its template that the
// bytecode replaces. Such an element is a 0 there, which is no data.
func (f *Function) Filled() map[Value][]int32 {
	var filled map[Value][]int32
	for i := range f.Length {
		if !f.FillsElement(i) {
			continue
		}
		args := f.Values[i].Args
		if index, isConstant := f.Integer(args[1]); isConstant {
			if filled == nil {
				filled = map[Value][]int32{}
			}
			filled[f.Root(args[0])] = append(filled[f.Root(args[0])], index)
		}
	}
	return filled
}

// FillsElement reports whether an instruction stores an element of an array literal.
// The oldest versions use a plain store, at a place that the template keeps for it, and
// straight from the literal's register, which no variable has been given yet.
func (f *Function) FillsElement(i Value) bool {
	in := &f.Values[i]
	if in.Op != Set {
		return in.Op == DefineElement
	}
	_, isConstant := f.Integer(in.Args[1])
	holder := &f.Values[in.Args[0]]
	return isConstant && holder.Op == Move && f.Values[holder.Args[0]].Op == Array && f.Values[holder.Args[0]].Mode == Plain &&
		!f.hasElementOpcode()
}

func (f *Function) hasElementOpcode() bool {
	if f.lowerings.definesElements == nil {
		found := false
		if profile := versions.Load(f.Heap.Cache.Program().Profile); profile != nil {
			found = slices.ContainsFunc(profile.Opcodes, func(op versions.Opcode) bool {
				meaning, _ := op.Meaning()
				return meaning.Operation == DefineElement.String()
			})
		}
		f.lowerings.definesElements = &found
	}
	return *f.lowerings.definesElements
}
