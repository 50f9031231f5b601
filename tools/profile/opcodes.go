package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscls/jscls/versions"
)

// opcodeTables finds the arrays of V8's class Bytecodes, each by what it must
// hold for a few opcodes that have never changed.
type opcodeTables struct {
	*image
	names []string
}

func (t opcodeTables) index(name string) int { return slices.Index(t.names, name) }

// operandsOf returns an opcode's first n entries in an array of pointers to bytes.
func (t opcodeTables) operandsOf(table int, name string, n int) []byte {
	return t.bytes(t.pointer(table+8*t.index(name)), n)
}

// findValues finds an array of integers of one width from some of its entries.
func (t opcodeTables) findValues(width int, known map[string]int) (int, bool) {
	var entries [][2]int
	for name, value := range known {
		entries = append(entries, [2]int{width * t.index(name), value})
	}
	slices.SortFunc(entries, func(a, b [2]int) int { return b[1] - a[1] })
	return first(t.search(width, func(at int) bool {
		for _, entry := range entries {
			if t.byte(at+entry[0]) != entry[1] {
				return false
			}
		}
		for i := range t.names {
			if t.byte(at+width*i) > 15 {
				return false
			}
		}
		return true
	}))
}

func (t opcodeTables) findTypes() (int, bool) {
	sample := 8 * t.index("DebugBreak6")
	return first(t.search(8, func(at int) bool {
		if !t.isData(t.pointer(at + sample)) {
			return false
		}
		debug := t.operandsOf(at, "DebugBreak6", 4)
		id, reg := debug[0], debug[1]
		if id == reg || debug[2] != reg || debug[3] != reg {
			return false
		}
		out := t.operandsOf(at, "Star", 1)[0]
		return out != reg && t.operandsOf(at, "Ldar", 1)[0] == reg &&
			slices.Equal(t.operandsOf(at, "Mov", 2), []byte{reg, out}) &&
			t.operandsOf(at, "CallRuntime", 1)[0] == id
	}))
}

// readSizes returns each operand type's size and whether a prefix widens it. V8's
// array is by scale and then opcode, or in old versions the other way round.
func (t opcodeTables) readSizes(types, counts int) (map[byte]versions.OperandType, error) {
	for _, stride := range []struct{ opcode, scale int }{{8, 8 * len(t.names)}, {3 * 8, 8}} {
		var sizes map[byte]versions.OperandType
		sample := stride.opcode * t.index("Mov")
		fits := func(table int) bool {
			if string(t.bytes(t.pointer(table+sample), 2)) != "\x01\x01" {
				return false
			}
			sizes = map[byte]versions.OperandType{}
			for opcode := range t.names {
				entry := table + stride.opcode*opcode
				for i, number := range t.bytes(t.pointer(types+8*opcode), t.int32(counts+4*opcode)) {
					size, wide := t.byte(t.pointer(entry)+i), t.byte(t.pointer(entry+stride.scale)+i)
					operand := versions.OperandType{Size: size, Scalable: size == 1 && wide == 2}
					if known, ok := sizes[number]; ok && known != operand || size < 1 || size > 2 || wide != size && !operand.Scalable {
						return false
					}
					sizes[number] = operand
				}
			}
			return sizes[t.operandsOf(types, "Mov", 1)[0]].Scalable
		}
		if _, ok := first(t.search(8, fits)); ok {
			return sizes, nil
		}
	}
	return nil, errors.New("found no table of operand sizes")
}

// operandExemplars names each operand type by an opcode and position that has
// it. A type takes the first name that fits, so where an old V8 has Idx or Flag8
// in the place of a newer type, the older name stands.
var operandExemplars = []struct {
	name, opcode string
	position     int
}{
	{"Reg", "Ldar", 0}, {"RegOut", "Star", 0}, {"Imm", "LdaSmi", 0},
	{"RuntimeId", "CallRuntime", 0}, {"RegList", "CallRuntime", 1}, {"RegCount", "CallRuntime", 2},
	{"RegOutPair", "CallRuntimeForPair", 3}, {"IntrinsicId", "InvokeIntrinsic", 0},
	{"RegPair", "ForInNext", 2}, {"RegOutTriple", "ForInPrepare", 0},
	{"RegInOut", "ForInStep", 0}, {"UImm", "Jump", 0}, {"Flag8", "TestTypeOf", 0},
	{"ConstantPoolIndex", "LdaConstant", 0}, {"FeedbackSlot", "LdaGlobal", 1},
	{"ContextSlot", "LdaCurrentContextSlot", 0}, {"CoverageSlot", "IncBlockCounter", 0},
	{"NativeContextIndex", "CallJSRuntime", 0}, {"Flag16", "CreateRegExpLiteral", 2},
	{"AbortReason", "Abort", 0}, {"EmbeddedFeedback", "TestEqualStrict", 1},
	// These operands have moved, so they come after whatever may be in their place.
	{"RegOutTriple", "ForInPrepare", 1}, {"RegOutList", "ResumeGenerator", 1}, {"RegOutList", "RestoreGeneratorRegisters", 1},
}

func (t opcodeTables) nameOperandTypes(types, counts int) map[byte]string {
	names := map[byte]string{}
	for _, e := range operandExemplars {
		opcode := t.index(e.opcode)
		if opcode < 0 || e.position >= t.int32(counts+4*opcode) {
			continue
		}
		if number := t.operandsOf(types, e.opcode, e.position+1)[e.position]; names[number] == "" {
			names[number] = e.name
		}
	}
	if global := t.operandsOf(types, "LdaGlobal", 2); global[0] == global[1] {
		names[global[0]] = "Idx"
	}
	return names
}

func readOpcodeNames(m *image) ([]string, error) {
	for _, names := range m.switchNames("Wide", "LdaUndefined", 256) {
		// Some versions of Clang order the cases as signed bytes.
		if names[128] == "Wide" {
			names = slices.Concat(names[128:], names[:128])
		}
		if count := slices.Index(names, "Illegal") + 1; count > 0 && names[0] == "Wide" && !slices.Contains(names[:count], "") {
			return names[:count], nil
		}
	}
	return nil, errors.New("found no opcode names")
}

func readOpcodes(m *image) ([]versions.Opcode, error) {
	names, err := readOpcodeNames(m)
	if err != nil {
		return nil, err
	}
	t := opcodeTables{m, names}
	counts, hasCounts := t.findValues(4, map[string]int{
		"DebugBreak0": 0, "DebugBreak1": 1, "DebugBreak2": 2, "DebugBreak3": 3, "DebugBreak4": 4,
		"DebugBreak5": 3, "DebugBreak6": 4, "Mov": 2, "Ldar": 1, "CallRuntime": 3, "Return": 0,
	})
	uses, hasUses := t.findValues(1, map[string]int{
		"Wide": 0, "ExtraWide": 0, "LdaZero": 2, "LdaSmi": 2, "LdaTrue": 2, "Ldar": 2, "Sub": 3, "Mul": 3,
		"Throw": 1, "Star": 1, "Mov": 0, "Add": 3, "Jump": 0, "Return": 1, "Illegal": 0,
	})
	types, hasTypes := t.findTypes()
	if !hasCounts || !hasUses || !hasTypes {
		return nil, fmt.Errorf("opcode tables found: operand counts %t, accumulator use %t, operand types %t", hasCounts, hasUses, hasTypes)
	}
	operands, err := t.readSizes(types, counts)
	if err != nil {
		return nil, err
	}
	typeNames := t.nameOperandTypes(types, counts)

	// The third bit marked the short Star opcodes before it came to mean "clobbers".
	clobberBit := 4
	if star := t.index("Star0"); star >= 0 {
		clobberBit &^= m.byte(uses + star)
	}
	opcodes := make([]versions.Opcode, len(names))
	for i, name := range names {
		use := m.byte(uses + i)
		opcodes[i] = versions.Opcode{Name: name, Reads: use&1 != 0, Writes: use&2 != 0, Clobbers: use&clobberBit != 0}
		for position, number := range t.operandsOf(types, name, m.int32(counts+4*i)) {
			if typeNames[number] == "" {
				return nil, fmt.Errorf("operand %d of %s has a new type, number %d: add it to operandExemplars", position, name, number)
			}
			operand := operands[number]
			operand.Name = typeNames[number]
			opcodes[i].Operands = append(opcodes[i].Operands, operand)
		}
	}
	return opcodes, nil
}
