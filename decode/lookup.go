package decode

import (
	"iter"
	"math"

	"github.com/jscls/jscls/versions"
)

// named finds the first field of that name that the object has, as find does.
func (s *Shape) named(name string) (field *versions.Field, at uint32, length int) {
	if s.layout == nil {
		return nil, 0, 0
	}
	for i := range s.placed {
		field, length = &s.layout.Fields[i], int(s.starts[i+1]-s.starts[i])
		for j, candidate := range field.Names {
			if length > 0 && candidate == name {
				return field, s.starts[i] + uint32(j*field.Size), length
			}
		}
	}
	return nil, 0, 0
}

// Value returns the Smi or reference in a field; no value if the object lacks the field.
func (s *Shape) Value(name string) Value {
	if field, at, _ := s.named(name); field != nil && field.Kind <= versions.SmiField {
		return s.value(at)
	}
	return Value{}
}

// Integer returns the number in a field, with the field's division into bits.
func (s *Shape) Integer(name string) (value int64, bits []versions.BitField, ok bool) {
	field, at, _ := s.named(name)
	if field == nil {
		return 0, nil, false
	}
	value, ok = s.numberAt(field, at)
	return value, field.Bits, ok
}

// Values returns the elements of an array field. An array of tuples goes by its first
// member's name, and gives the members in turn. It fails if damage cut the array short.
func (s *Shape) Values(name string) (values []Value, whole bool) {
	field, at, length := s.named(name)
	values, count := s.appendValuesAt(nil, field, at, length, math.MaxInt)
	return values, s.layout != nil && s.isWhole() && len(values) == count
}

// Runs yields what Values gives, each value with the number of slots in a row that one
// tag fills with it. Count is the number of slots, or -1 if damage cut the array short.
func (s *Shape) Runs(name string) (runs iter.Seq2[Value, int], count int) {
	field, at, length := s.named(name)
	switch {
	case s.layout == nil || !s.isWhole():
		count = -1
	case field != nil && field.Kind <= versions.SmiField:
		count = length / field.Size
	}
	start := s.cursor
	return func(yield func(Value, int) bool) {
		k := start
		for i := 0; i < count; {
			offset, n := at+uint32(i*field.Size), 1
			v := k.value(offset)
			if k.rawEnd == 0 && offset < k.to {
				n = min(max(int(k.to-offset)/field.Size, 1), count-i)
			}
			if i += n; !yield(v, n) {
				return
			}
		}
	}, count
}
