package decode

import (
	"math/bits"
	"slices"

	"github.com/jscls/jscls/versions"
)

// fieldID stands for a field that the decoder itself reads.
type fieldID uint8

const (
	fieldLength fieldID = iota
	fieldFlags
	fieldContent // an array's elements, or a string's characters
	fieldFunctionData
	fieldOtherFunctionData
	fieldName
	fieldScope
	fieldInferredName
	fieldStart
	fieldEnd
	fieldTokenOffset
	fieldParameterCount
	fieldConstantPool
	fieldHandlerTable
	fieldPositionTable
	fieldFrameSize
	fieldParameterSize
	fieldFirst
	fieldSecond
	fieldIDs
)

var fieldIDsByName = map[string]fieldID{
	"length": fieldLength, "flags": fieldFlags, "bitfield": fieldFlags, "elements_kind": fieldFlags,
	"elements": fieldContent, "chars": fieldContent, "bytes": fieldContent, "key": fieldContent, "digits": fieldContent,
	"value": fieldFirst, "first": fieldFirst, "actual": fieldFirst, "parent": fieldFirst, "value1": fieldFirst,
	"raw_strings": fieldFirst, "second": fieldSecond, "value2": fieldSecond, "constant_elements": fieldSecond,
	"cooked_strings": fieldSecond, "offset": fieldStart,
	"function_data": fieldFunctionData, "untrusted_function_data": fieldFunctionData, "bytecode": fieldFunctionData,
	"trusted_function_data": fieldOtherFunctionData,
	"name":                  fieldName, "name_or_scope_info": fieldName, "function_variable_name": fieldName, "scope_info": fieldScope,
	"inferred_name": fieldInferredName, "inferred_function_name": fieldInferredName, "function_identifier": fieldInferredName,
	"start_position": fieldStart, "start_position_and_type": fieldStart, "end_position": fieldEnd,
	"function_token_offset": fieldTokenOffset, "formal_parameter_count": fieldParameterCount,
	"constant_pool": fieldConstantPool, "handler_table": fieldHandlerTable, "source_position_table": fieldPositionTable,
	"frame_size": fieldFrameSize, "parameter_size": fieldParameterSize,
}

// maxFields is more than any layout has.
const maxFields = 32

// layout is a versions.Layout prepared for reading.
type layout struct {
	*versions.Layout
	needed uint32 // the fields whose values place or check later ones
	// fixed has the offsets of the fields that are the same in every object, and then the offset after them.
	fixed []uint32
	byID  [fieldIDs]member
}

// member is one name of a tuple. The zero value is a field that the layout lacks.
type member struct{ fieldPlusOne, index uint8 }

func prepare(definition *versions.Layout, slotSize int) *layout {
	l := &layout{Layout: definition, fixed: []uint32{uint32(slotSize)}}
	for i, field := range l.Fields {
		if len(l.fixed) == i+1 && field.When == nil && field.Count == nil && field.Require == nil {
			length := uint32(field.Size * len(field.Names))
			if field.Kind == versions.PaddingField {
				length = -l.fixed[i] & uint32(slotSize-1)
			}
			l.fixed = append(l.fixed, l.fixed[i]+length)
		}
		for j, name := range field.Names {
			if id, ok := fieldIDsByName[name]; ok && l.byID[id].fieldPlusOne == 0 {
				l.byID[id] = member{uint8(i + 1), uint8(j)}
			}
		}
		if field.Count != nil && field.Count.Field >= 0 {
			l.needed |= 1 << field.Count.Field
		}
		for _, test := range []*versions.Test{field.When, field.Require} {
			if test != nil {
				l.needed |= 1 << test.Field
			}
		}
		if field.Unit != 0 {
			l.needed |= 1 << i
		}
	}
	return l
}

// fixedSize is the size of an object whose layout has no arrays or conditions.
func fixedSize(l *versions.Layout, slotSize int) int {
	size := slotSize
	for _, field := range l.Fields {
		size += field.Size * len(field.Names)
	}
	return (size + slotSize - 1) / slotSize * slotSize
}

// Shape is where one object's fields lie. It is not safe for concurrent use.
type Shape struct {
	cursor
	layout *layout // nil if the object's layout is not known
	// starts has each placed field's offset in the object, and then the offset after them.
	starts [maxFields + 1]uint32
	placed int
}

// Shape lays out an object's fields.
func (c *Cache) Shape(object int) (s Shape) {
	c.shapeInto(&s, int32(object), c.typeOf(int32(object)).layout)
	return s
}

// IsKnown reports whether the object fits a layout of its type.
func (s *Shape) IsKnown() bool { return s.layout != nil }

// Object returns the index of the object that s describes.
func (s *Shape) Object() int { return int(s.object) }

// shapeInto reports whether the object's size is what the layout calls for. For an
// object that damage cut short, it places the fields that can still be placed.
func (c *Cache) shapeInto(s *Shape, object int32, l *layout) bool {
	s.begin(c, object)
	if s.layout, s.placed = l, 0; l == nil {
		return false
	}
	slotSize := int64(c.Build.SlotSize)
	size, at := int64(c.Objects[object].Slots)*slotSize, int64(l.fixed[len(l.fixed)-1])
	if at > size {
		s.layout = nil
		return false
	}
	var values [maxFields]int64
	copy(s.starts[:], l.fixed)
	for needed := l.needed & (1<<(len(l.fixed)-1) - 1); needed != 0; needed &= needed - 1 {
		if s.placed = bits.TrailingZeros32(needed); !s.readNeeded(l.fixed[s.placed+1], &values) {
			return s.layout != nil
		}
	}
	for i := len(l.fixed) - 1; i < len(l.Fields); i++ {
		field := &l.Fields[i]
		s.starts[i] = uint32(at)
		s.placed = i
		if field.When != nil && !field.When.Holds(values[field.When.Field]) {
			continue
		}
		length := int64(field.Size * len(field.Names))
		switch {
		case field.Kind == versions.PaddingField:
			length = -at & (slotSize - 1)
		case field.Require != nil && !field.Require.Holds(values[field.Require.Field]):
			length = -1
		case field.Count != nil && field.Count.Field < 0:
			length *= (size - at) / length
		case field.Count != nil:
			length *= field.Count.Of(values[field.Count.Field])
		}
		if length < 0 || at+length > size {
			s.layout = nil
			return false
		}
		if at += length; l.needed>>i&1 != 0 && !s.readNeeded(uint32(at), &values) {
			return s.layout != nil
		}
	}
	s.placed = len(l.Fields)
	s.starts[s.placed] = uint32(at)
	if size-at >= slotSize {
		s.layout = nil
	}
	return s.layout != nil
}

// readNeeded notes the value of the field that is being placed, which ends at end. If it
// fails for any reason but that the object was cut short, the layout does not fit.
func (s *Shape) readNeeded(end uint32, values *[maxFields]int64) bool {
	field := &s.layout.Fields[s.placed]
	value, ok := s.numberAt(field, end-uint32(field.Size))
	if !ok && s.isWhole() || ok && field.Unit != 0 && value&int64(field.Unit-1) != 0 {
		s.layout, ok = nil, false
	}
	values[s.placed] = value
	return ok
}

func (s *Shape) numberAt(field *versions.Field, at uint32) (int64, bool) {
	if field.Kind == versions.SmiField || field.Kind == versions.RefField {
		value := s.value(at)
		return int64(value.N), value.Kind == Smi
	}
	raw, ok := s.bytes(at, field.Size)
	if ok && field.Kind == versions.SignedField {
		return signedOf(raw), true
	}
	return int64(unsignedOf(raw)), ok
}

// find returns a field's definition, offset and length in bytes; nil if the object lacks it.
func (s *Shape) find(id fieldID) (field *versions.Field, at uint32, length int) {
	if s.layout == nil {
		return nil, 0, 0
	}
	m := s.layout.byID[id]
	i := int(m.fieldPlusOne) - 1
	if i < 0 || i >= s.placed {
		return nil, 0, 0
	}
	field, length = &s.layout.Fields[i], int(s.starts[i+1]-s.starts[i])
	if length == 0 && field.Count == nil {
		return nil, 0, 0
	}
	return field, s.starts[i] + uint32(int(m.index)*field.Size), length
}

func (s *Shape) ref(id fieldID) Value {
	if field, at, _ := s.find(id); field != nil {
		return s.value(at)
	}
	return Value{}
}

func (s *Shape) number(id fieldID) (int64, bool) {
	if field, at, _ := s.find(id); field != nil {
		return s.numberAt(field, at)
	}
	return 0, false
}

// bits reads a named run of bits in a field.
func (s *Shape) bits(id fieldID, name string) (versions.BitField, int64, bool) {
	if field, at, _ := s.find(id); field != nil {
		for i := range field.Bits {
			if bits := &field.Bits[i]; bits.Name == name {
				value, ok := s.numberAt(field, at)
				return *bits, bits.Of(value), ok
			}
		}
	}
	return versions.BitField{}, 0, false
}

// run returns the bytes of a field that is raw data throughout, and their offset in the file.
func (s *Shape) run(id fieldID) (raw []byte, offset int, ok bool) {
	field, at, length := s.find(id)
	if field == nil {
		return nil, 0, false
	}
	offset, _ = s.place(at)
	raw, ok = s.bytes(at, length)
	return raw, offset, ok
}

// sparsePrefix is how much of a sparse array is read slot by slot.
const sparsePrefix = 64

// appendValues appends at most limit of an array field's values, and returns how many it has.
func (s *Shape) appendValues(values []Value, id fieldID, limit int) ([]Value, int) {
	field, at, length := s.find(id)
	return s.appendValuesAt(values, field, at, length, limit)
}

func (s *Shape) appendValuesAt(values []Value, field *versions.Field, at uint32, length, limit int) ([]Value, int) {
	if field == nil || field.Kind > versions.SmiField {
		return values, 0
	}
	count := length / field.Size
	if count > sparsePrefix && s.c.stream.sparse[s.object] {
		limit = min(limit, sparsePrefix)
	}
	values = slices.Grow(values, min(count, limit, int(s.filled)))
	// An object that was cut short declares slots that no tag paid for.
	end := min(int(at)+min(count, limit)*field.Size, int(s.filled)*field.Size)
	for ; int(at) < end; at += uint32(field.Size) {
		values = append(values, s.value(at))
	}
	return values, count
}

// fits is the thorough test of a layout, used to choose one: besides the size,
// references, Smis and raw fields must lie where the layout has them.
func (c *Cache) fits(object int32, l *layout) bool {
	var s Shape
	if !c.shapeInto(&s, object, l) {
		return false
	}
	const elementsChecked = 64
	for i := range s.placed {
		field := &l.Fields[i]
		step := uint32(max(field.Size, 1))
		for at, n := s.starts[i], 0; at < s.starts[i+1] && n < elementsChecked; at, n = at+step, n+1 {
			if at/uint32(c.Build.SlotSize) < s.filled && !s.holds(field, at) {
				return false
			}
		}
	}
	return true
}

func (s *Shape) holds(field *versions.Field, at uint32) bool {
	_, rawBytes := s.place(at)
	if field.Kind > versions.SelfPointerField {
		return rawBytes > 0
	}
	if at%uint32(s.c.Build.SlotSize) != 0 {
		return false
	}
	switch value := s.value(at); {
	case field.Kind == versions.SmiField:
		return value.Kind == Smi
	case field.Kind == versions.SelfPointerField || value.Kind == SelfRef:
		// The first versions with the sandbox wrote the handle as a zero.
		return field.Kind == versions.SelfPointerField && (value.Kind == SelfRef || value == Value{Kind: Smi})
	case value.Kind == ObjectRef:
		target := s.c.typeOf(value.N).name
		return field.Targets == nil || target == "" || slices.Contains(field.Targets, target)
	default:
		return rawBytes == 0 || value.Kind == Smi
	}
}
