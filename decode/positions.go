package decode

import "encoding/binary"

// SourcePosition ties an instruction to a place in the source.
type SourcePosition struct {
	Offset      int32 // in the bytecode
	Position    int32 // in UTF-16 units from the start of the script
	IsStatement bool
}

// SourcePositions returns the function's source position table, in the order of
// offsets. It is empty if V8 left the table out, or if no known encoding reads it
// so that every entry is on an instruction and in the source.
func (code *Code) SourcePositions() []SourcePosition {
	s, _ := code.c.shapeOf(code.positionTable, "ByteArray", "TrustedByteArray")
	table, _, _ := s.run(fieldContent)
	if len(code.Instructions) == 0 {
		return nil
	}
	for _, encoding := range code.c.traits.PositionEncoding {
		if positions, ok := code.readPositions(table, encoding); ok {
			return positions
		}
	}
	return nil
}

func (code *Code) readPositions(table []byte, encoding string) (positions []SourcePosition, ok bool) {
	// V8 counts the entry into a function as offset -1.
	const functionEntry = -1
	offset, packed := int64(code.c.traits.FirstPositionOffset), int64(0)
	for len(table) > 0 {
		first, firstSize := binary.Uvarint(table)
		second, secondSize := binary.Varint(table[max(firstSize, 0):])
		if firstSize <= 0 || secondSize <= 0 {
			return nil, false
		}
		table = table[firstSize+secondSize:]
		// Zigzag keeps a sign in the lowest bit, and a negative distance marks an expression.
		distance, isStatement := int64(first>>1), first&1 == 0
		switch encoding {
		case "flags":
			distance, isStatement = int64(first>>2), first&1 != 0
		case "absolute":
			distance, isStatement = int64(first>>3), first&1 != 0
			if first&4 != 0 {
				packed = 0
			}
		}
		offset, packed = offset+distance, packed+second
		const positionMask = 1<<30 - 1
		position := packed>>code.c.traits.PositionShift&positionMask - 1
		if offset == functionEntry {
			continue
		}
		if offset >= int64(len(code.Bytes)) || code.InstructionAt(int32(offset)) < 0 || position < 0 ||
			code.c.Header.SourceLength >= 0 && position > int64(code.c.Header.SourceLength) {
			return nil, false
		}
		positions = append(positions, SourcePosition{int32(offset), int32(position), isStatement})
	}
	return positions, true
}
