package ir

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

// FillsElement reports whether an instruction stores an element of an array literal. The
// oldest versions use a plain store, straight from the literal's register.
// Only a statement's position tells that from `a = [0]; a[0] = x`.
func (f *Function) FillsElement(i Value) bool {
	in := &f.Values[i]
	if in.Op != Set || !f.Heap.Cache.Build.Version.FillsArraysByPlainStores() {
		return in.Op == DefineElement
	}
	holder, index := &f.Values[in.Args[0]], &f.Values[in.Args[1]]
	if _, isConstant := f.Integer(in.Args[1]); !isConstant || holder.Op != Move || index.Op != Move {
		return false
	}
	array := &f.Values[holder.Args[0]]
	if array.Op != Array || array.Mode != Plain || index.Args[0] >= f.Length {
		return false
	}
	if f.statements == nil {
		f.statements = map[int32]bool{}
		for _, p := range f.Code.SourcePositions() {
			f.statements[p.Offset] = f.statements[p.Offset] || p.IsStatement
		}
	}
	return !f.statements[f.Code.Instructions[index.Args[0]].Offset]
}
