package decode

import "encoding/binary"

// TagOperand is one number in a tag.
type TagOperand struct {
	// Role is "space", "slots", "bytes", "index", "root", "page", "offset", "chunk",
	// "address", "count", "id", "skip", "alignment" or "operand".
	Role string
	// Offset and Size locate its bytes. Size is 0 for a number in the tag byte itself.
	Offset, Size int
	IsInteger    bool   // in V8's variable-length form
	Value        uint32 // as written
	Bias         uint32 // what V8 adds to Value
}

// integerAt reads V8's variable-length integer: the low two bits of the first
// byte are the length less one. The size is 0 if it runs past the end.
func integerAt(data []byte, at int) (value uint32, size int) {
	if at+4 <= len(data) {
		return integerIn(binary.LittleEndian.Uint32(data[at:]))
	}
	if at >= len(data) || at+int(data[at]&3) >= len(data) {
		return 0, 0
	}
	size = int(data[at]&3) + 1
	for i := range size {
		value |= uint32(data[at+i]) << (8 * i)
	}
	return value >> 2, size
}

func integerIn(word uint32) (value uint32, size int) {
	return word & (0xffffffff >> ((24 - 8*word) & 24)) >> 2, int(word&3) + 1
}

// The smallest counts that the two forms of repeat stand for.
const (
	fixedRepeatBias    = 2
	variableRepeatBias = 18
)

func (d *dialect) repeatBias(kind TagKind) uint32 {
	switch {
	case kind == FixedRepeat && d.RepeatPrevious:
		return 1
	case kind == FixedRepeat:
		return fixedRepeatBias
	case d.RepeatPrevious:
		return 0
	}
	return variableRepeatBias
}

type operandReader struct {
	data     []byte
	rule     tagRule
	tagAt    int
	at       int
	operands []TagOperand
}

func (r *operandReader) inTag(role string, bias uint32) {
	r.operands = append(r.operands, TagOperand{Role: role, Offset: r.tagAt, Value: uint32(r.rule.index), Bias: bias})
}

func (r *operandReader) integer(role string, bias uint32) {
	value, size := integerAt(r.data, r.at)
	r.operands = append(r.operands, TagOperand{role, r.at, size, true, value, bias})
	r.at += size
}

func (r *operandReader) plain(role string, size int) {
	var word [4]byte
	copy(word[:], r.data[r.at:r.at+size])
	r.operands = append(r.operands, TagOperand{Role: role, Offset: r.at, Size: size, Value: binary.LittleEndian.Uint32(word[:])})
	r.at += size
}

func (r *operandReader) address(d *dialect) {
	switch {
	case d.isIndexedSpace(r.rule.index):
		r.integer("index", 0)
	case d.PackedBackrefs:
		r.integer("address", 0)
	default:
		r.integer("chunk", 0)
		r.integer("offset", 0)
	}
}

// AppendOperands appends the numbers in a tag, in the order of their bytes.
func (c *Cache) AppendOperands(operands []TagOperand, tag int) []TagOperand {
	d, at := c.stream.dialect, int(c.Tags[tag].Offset)
	r := operandReader{data: c.Data, rule: c.rule(tag), tagAt: at, at: at + 1, operands: operands}
	if r.rule.skips || r.rule.kind == Skip {
		r.integer("skip", 0)
	}
	switch r.rule.kind {
	case NewObject:
		r.inTag("space", 0)
		if c.IsDeferredBody(tag) {
			r.address(d)
		}
		r.integer("slots", 0)
	case Backref:
		if d.reserved {
			r.inTag("space", 0)
			r.address(d)
		} else {
			r.integer("index", 0)
		}
	case ReadOnlyHeapRef:
		r.integer("page", 0)
		r.integer("offset", 0)
	case RootArray:
		r.integer("root", 0)
	case RootArrayConstant:
		r.inTag("root", 0)
	case HotObject:
		r.inTag("index", 0)
	case AttachedReference:
		r.integer("index", 0)
	case FixedRawData:
		r.inTag("slots", 1)
	case VariableRawData:
		r.integer(map[bool]string{false: "slots", true: "bytes"}[d.reserved], 0)
	case FixedRepeat:
		r.inTag("count", d.repeatBias(FixedRepeat))
	case VariableRepeat:
		r.integer("count", d.repeatBias(VariableRepeat))
	case ResolvePendingForwardRef:
		r.integer("id", 0)
	case NextChunk:
		r.plain("space", 1)
	case AlignmentPrefix:
		r.inTag("alignment", 1)
	}
	r.remaining(d)
	return r.operands
}

// remaining reads the operands that a tag's rule, rather than its kind, calls for.
func (r *operandReader) remaining(d *dialect) {
	switch {
	case r.rule.inline && r.rule.kind == RuntimeReference:
		r.plain("address", d.pointerSize)
	case r.rule.inline:
		r.plain("root", 1)
	}
	for range r.rule.integers {
		switch {
		case r.rule.kind != BackingStore:
			r.integer("operand", 0)
		case d.backingStoreWords:
			r.plain("bytes", 4)
		default:
			r.integer("bytes", 0)
		}
	}
}

// IsDeferredBody reports whether a NewObject tag of the older stream fills in an
// object that was allocated earlier.
func (c *Cache) IsDeferredBody(tag int) bool {
	return c.TagKind(tag) == NewObject && int(c.Objects[c.Tags[tag].Value().N].Tag) != tag
}

// SpaceName names a "space" operand.
func (c *Cache) SpaceName(number uint32) string {
	if int(number) < len(c.stream.Spaces) {
		return c.stream.Spaces[number]
	}
	return "unknown"
}
