package decode

import (
	"math"
	"math/big"
	"slices"
)

func (c *Cache) shapeOf(v Value, types ...string) (s Shape, ok bool) {
	if !slices.Contains(types, c.TypeOf(v)) {
		return s, false
	}
	return s, c.shapeInto(&s, v.N, c.typeOf(v.N).layout)
}

// Number returns the value of a heap number, in the cache or in the read-only heap.
func (c *Cache) Number(v Value) (float64, bool) {
	if object := c.ReadOnly(v); object.Type == "HeapNumber" {
		return object.Number, true
	}
	s, _ := c.shapeOf(v, "HeapNumber")
	raw, _, ok := s.run(fieldFirst)
	return math.Float64frombits(unsignedOf(raw)), ok
}

// BigInt returns the value of a BigInt, unless its digits take more than maxBytes.
func (c *Cache) BigInt(v Value, maxBytes int) (*big.Int, bool) {
	s, _ := c.shapeOf(v, "BigInt")
	raw, _, ok := s.run(fieldContent)
	if !ok || len(raw) > maxBytes {
		return nil, false
	}
	bigEndian := slices.Clone(raw)
	slices.Reverse(bigEndian)
	value := new(big.Int).SetBytes(bigEndian)
	if _, negative, _ := s.bits(fieldFlags, "is_negative"); negative != 0 {
		value.Neg(value)
	}
	return value, true
}

// AppendElements appends at most limit elements of an array of references, or keys
// and values in turn of an object literal. It returns how many there are in all.
// Of an array with millions of holes it gives only the first; Shape.Runs has them all.
func (c *Cache) AppendElements(values []Value, v Value, limit int) ([]Value, int) {
	s, _ := c.shapeOf(v, "FixedArray", "TrustedFixedArray", "WeakFixedArray", "ObjectBoilerplateDescription")
	return s.appendValues(values, fieldContent, limit)
}

// Doubles returns at most limit elements of an array of doubles, with nil for a
// hole, and how many there are in all.
func (c *Cache) Doubles(v Value, limit int) (values []*float64, count int) {
	s, _ := c.shapeOf(v, "FixedDoubleArray")
	raw, _, _ := s.run(fieldContent)
	for i := range min(len(raw)/8, limit) {
		if value, isHole := (Field{}).Float(raw[8*i : 8*i+8]); isHole {
			values = append(values, nil)
		} else {
			values = append(values, &value)
		}
	}
	return values, len(raw) / 8
}

// ArrayLiteralElements returns the array that holds an array literal's elements.
// Before it had a type of its own, the literal was a pair of a Smi and the array.
func (c *Cache) ArrayLiteralElements(v Value) (Value, bool) {
	s, ok := c.shapeOf(v, "ArrayBoilerplateDescription", "Tuple2")
	if ok && s.layout.Type == "Tuple2" && s.ref(fieldFirst).Kind != Smi {
		return Value{}, false
	}
	return s.ref(fieldSecond), ok
}

// TemplateStrings returns the array of a tagged template's raw strings.
func (c *Cache) TemplateStrings(v Value) (Value, bool) {
	s, ok := c.shapeOf(v, "TemplateObjectDescription")
	return s.ref(fieldFirst), ok
}

// AppendClassKeys appends what leads to the names of a class's members: the property
// tables of a ClassBoilerplate, or the entries of such a table.
func (c *Cache) AppendClassKeys(values []Value, v Value) []Value {
	switch c.TypeOf(v) {
	case "ClassBoilerplate", "DescriptorArray", "NameDictionary":
		var k cursor
		for k.begin(c, v.N); k.step(); {
			if tag := c.Tags[k.tag]; tag.Slot > 0 {
				values = append(values, tag.Value())
			}
		}
	}
	return values
}
