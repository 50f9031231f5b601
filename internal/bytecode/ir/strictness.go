package ir

import "strings"

// IsStrict reports whether the instruction at i, a Set, StoreGlobal, StoreLookup or Delete, is strict
// code. In a sloppy function, those in the head of a class are. It reads the instruction as the
// cache has it, whatever a pass has made of it since.
func (f *Function) IsStrict(i Value) bool {
	raw := &f.Code.Instructions[i]
	opcode := f.Code.Opcode(raw)
	last := raw.Operands[max(len(opcode.Operands)-1, 0)]
	switch op := f.lowerings.of(opcode).op; {
	case strings.HasSuffix(opcode.Name, "Strict"):
		return true
	case strings.HasSuffix(opcode.Name, "Sloppy"):
		return false
	case op == StoreLookup || strings.HasSuffix(opcode.Name, "NoFeedback") && op == Set:
		return last&1 != 0
	case op == Set || op == StoreGlobal:
		if !f.hasSlotKinds {
			f.slotKinds, f.hasSlotKinds = f.Heap.SlotKinds(f.Code.Function), true
		}
		if isStrict, isKnown := f.slotKinds.IsStrict(last); isKnown {
			return isStrict
		}
	}
	return f.Heap.IsStrictFunction(f.Code.Function)
}
