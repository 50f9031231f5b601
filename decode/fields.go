package decode

import (
	"math"

	"github.com/jscls/jscls/versions"
)

// Field is one named piece of an object: a scalar, an array element, or a whole
// run of characters or bytes.
type Field struct {
	Name     string // "" for a slot of an object whose layout is not known
	Index    int    // in its array, or -1
	At, Size int    // in bytes, from the start of the object
	Kind     versions.FieldKind
	Bits     []versions.BitField
}

// segment is a stretch of an object made of equal pieces.
type segment struct {
	field      *versions.Field
	start, end int
	pieceSize  int
}

var (
	mapField     = versions.Field{Names: []string{"map"}}
	paddingField = versions.Field{Names: []string{"padding"}, Kind: versions.PaddingField}
	plainSlots   = versions.Field{Names: []string{""}}
)

// segment returns the ith of the object's placed+2 segments: its map, its fields,
// and the rest.
func (s *Shape) segment(i int) segment {
	slotSize := s.c.Build.SlotSize
	size := int(s.c.Objects[s.object].Slots) * slotSize
	switch {
	case i == 0:
		return segment{&mapField, 0, slotSize, slotSize}
	case s.layout == nil:
		return segment{&plainSlots, slotSize, size, slotSize}
	case i <= s.placed:
		field := &s.layout.Fields[i-1]
		g := segment{field, int(s.starts[i-1]), int(s.starts[i]), field.Size}
		if field.Kind >= versions.PaddingField {
			g.pieceSize = g.end - g.start
		}
		return g
	case s.placed == len(s.layout.Fields):
		return segment{&paddingField, int(s.starts[s.placed]), size, size}
	}
	return segment{&plainSlots, int(s.starts[s.placed]), size, slotSize}
}

func (s *Shape) segments() int {
	if s.layout == nil {
		return 2
	}
	return s.placed + 2
}

// pieces returns the first of the segment's pieces that overlap a range, and how many do.
func (g segment) pieces(from, to int) (first, count int) {
	from, to = max(from, g.start), min(to, g.end)
	if from >= to {
		return 0, 0
	}
	if g.end-g.start <= g.pieceSize {
		return 0, 1
	}
	first = (from - g.start) / g.pieceSize
	return first, (to-1-g.start)/g.pieceSize - first + 1
}

// CountFields returns how many fields overlap a range of the object's bytes.
func (s *Shape) CountFields(from, to int) (total int) {
	for i := range s.segments() {
		_, count := s.segment(i).pieces(from, to)
		total += count
	}
	return total
}

// NthField returns the nth of the fields that overlap a range, cut to that range.
func (s *Shape) NthField(from, to, n int) Field {
	for i := range s.segments() {
		g := s.segment(i)
		first, count := g.pieces(from, to)
		if n >= count {
			n -= count
			continue
		}
		piece, names := first+n, g.field.Names
		start := g.start + piece*g.pieceSize
		end := min(start+g.pieceSize, g.end)
		field := Field{names[piece%len(names)], -1, start, end - start, g.field.Kind, g.field.Bits}
		if g.field.Count != nil && g.field.Kind < versions.PaddingField {
			field.Index = piece / len(names)
		}
		if start < from || end > to {
			field.At, field.Kind = max(start, from), versions.BytesField
			field.Size = min(end, to) - field.At
		}
		return field
	}
	return Field{Index: -1}
}

// FieldOfSlot returns the field that a reference in the given slot fills. It has
// no name if the layout has untagged data there.
func (s *Shape) FieldOfSlot(slot int) Field {
	slotSize := s.c.Build.SlotSize
	field := s.NthField(slot*slotSize, (slot+1)*slotSize, 0)
	if field.Kind > versions.SelfPointerField {
		return Field{Index: -1, At: slot * slotSize, Size: slotSize}
	}
	return field
}

// Integer reads a field's bytes as a Smi or an integer. It fails for a slot whose
// bits are no Smi, and for fields of other kinds.
func (f Field) Integer(raw []byte) (int64, bool) {
	switch f.Kind {
	case versions.RefField, versions.SmiField, versions.SelfPointerField:
		value := smiOf(raw)
		return int64(value.N), value.Kind == Smi
	case versions.SignedField:
		return signedOf(raw), true
	case versions.UnsignedField:
		return int64(unsignedOf(raw)), true
	}
	return 0, false
}

// holeBits is the NaN that marks a missing element in an array of doubles.
const holeBits = 0xfff7fffffff7ffff

// Float reads a field's eight bytes as a double.
func (f Field) Float(raw []byte) (value float64, isHole bool) {
	bits := unsignedOf(raw)
	return math.Float64frombits(bits), bits == holeBits
}

// BitsValueName names the value of a bit field; "" if it is a plain number or flag,
// or its name is not known.
func (c *Cache) BitsValueName(bits versions.BitField, value int64) string {
	if bits.Name == "function_kind" {
		return c.functionKindName(value)
	}
	if int(value) < len(bits.Values) {
		return bits.Values[value]
	}
	return ""
}
