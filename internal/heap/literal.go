package heap

import (
	"math"

	"github.com/jscls/jscls/decode"
)

// manner says what a slot's place tells about its value. Old V8 writes object literals
// as plain arrays, and wraps a nested literal in an array that starts with its flags.
type manner uint8

const (
	asAtom manner = iota
	asConstant
	asObject
	asNested
)

type reading struct {
	v   decode.Value
	how manner
}

// maxDepth is more than V8's parser can nest on its default stack.
const maxDepth = 10000

// outline is a literal whose elements are still to be read.
type outline struct {
	Value
	elements, cooked decode.Value
	inner            manner
}

func (h *Heap) whole(r reading) Value {
	o, ok := h.outline(r)
	if !ok {
		return o.Value
	}
	return h.once(r, func() Value { return h.fill(o, r.v, 0) })
}

// outline fails for a value that has no elements to read, and then gives all of it.
func (h *Heap) outline(r reading) (o outline, ok bool) {
	c, v := h.Cache, r.v
	typeName := c.TypeOf(v)
	o = outline{elements: v, inner: asNested}
	switch {
	case r.how == asAtom:
		return outline{Value: h.atom(v)}, false
	case typeName == "ObjectBoilerplateDescription":
		s := c.Shape(int(v.N))
		o.Kind, o.NullPrototype = Object, flagsOf(&s, "flags").isSet("has_null_prototype")
	case typeName == "FixedArray" && r.how == asNested:
		return h.unwrap(v)
	case typeName == "FixedArray" && r.how == asObject:
		o.Kind = Object
	case typeName == "FixedArray" && h.isOldClass(v):
		return outline{Value: known(v, Value{Kind: ClassValue})}, false
	case typeName == "FixedArray" || typeName == "FixedDoubleArray":
		o.Kind, o.inner = Array, asAtom
	case typeName == "ArrayBoilerplateDescription" || typeName == "TemplateObjectDescription" || typeName == "Tuple2" || typeName == "Tuple3":
		o = h.outlineOfTuple(v, typeName)
	default:
		o.Value = h.atom(v)
		if r.how == asObject && h.rootName(v) == "empty_fixed_array" {
			o.Kind = Object
		}
		return o, false
	}
	o.Ref = v
	if o.Kind != Unknown {
		_, o.Certainty = c.Type(int(v.N))
	}
	return o, o.Kind != Unknown && o.Kind != Other
}

func (h *Heap) outlineOfTuple(v decode.Value, typeName string) outline {
	s, ok := h.shape(v, typeName)
	template := func(raw, cooked string) outline {
		return outline{Value{Kind: Template}, s.Value(raw), s.Value(cooked), asAtom}
	}
	elements, isArray := h.Cache.ArrayLiteralElements(v)
	switch {
	case !ok || isArray && !h.isOwned(elements):
		return outline{}
	case isArray && (elements.Kind != decode.Smi):
		return outline{Value: Value{Kind: Array}, elements: elements, inner: asNested}
	case typeName == "TemplateObjectDescription":
		return template("raw_strings", "cooked_strings")
	case h.Cache.TypeOf(s.Value("value1")) == "FixedArray":
		return template("value1", "value2")
	case h.Cache.TypeOf(s.Value("value3")) == "FixedArray":
		return template("value2", "value3")
	}
	return outline{Value: Value{Kind: Other}}
}

// unwrap reads a nested literal of old V8.
func (h *Heap) unwrap(v decode.Value) (o outline, ok bool) {
	const arrayFlags, nullPrototype = -1, 1 << 4
	pair, length := h.Cache.AppendElements(nil, v, 2)
	if length != 2 || len(pair) != 2 || pair[0].Kind != decode.Smi || !h.isOwned(pair[1]) {
		return outline{Value: Value{Ref: v}}, false
	}
	if pair[0].N == arrayFlags {
		return h.outline(reading{pair[1], asConstant})
	}
	o, ok = h.outline(reading{pair[1], asObject})
	o.NullPrototype = pair[0].N&nullPrototype != 0
	return o, ok
}

// fill reads the elements of a literal that lies depth levels inside top.
func (h *Heap) fill(o outline, top decode.Value, depth int) Value {
	var ok bool
	if h.Cache.TypeOf(o.elements) == "FixedDoubleArray" {
		o.Elements, ok = h.doubles(o.elements)
	} else {
		o.Elements, ok = h.elements(o, top, depth)
	}
	if ok && o.Kind == Template {
		o.elements = o.cooked
		o.Cooked, ok = h.elements(o, top, depth)
		ok = ok && len(o.Cooked) == len(o.Elements)
	}
	if !ok {
		return Value{Ref: o.Ref}
	}
	return o.Value
}

func (h *Heap) slots(o outline) (slots []decode.Value, ok bool) {
	if s, described := h.shape(o.elements, "ObjectBoilerplateDescription"); described {
		return s.Values("key")
	}
	slots, ok = h.list(o.elements)
	if o.Kind == Object {
		slots = slots[:len(slots)&^1] // an odd one at the end is a size
	}
	return slots, ok
}

func (h *Heap) elements(o outline, top decode.Value, depth int) ([]Value, bool) {
	slots, ok := h.slots(o)
	if !ok {
		return nil, false
	}
	values := make([]Value, len(slots))
	for i, v := range slots {
		if i > 0 && v == slots[i-1] && v.Kind != decode.ObjectRef {
			values[i] = values[i-1]
			continue
		}
		switch inner, nests := h.outline(reading{v, o.inner}); {
		case !nests:
			values[i] = inner.Value
		case v == top || !h.isOwned(v) || depth >= maxDepth:
			values[i] = Value{Ref: v}
		default:
			values[i] = h.fill(inner, top, depth+1)
		}
	}
	return values, true
}

func (h *Heap) doubles(v decode.Value) ([]Value, bool) {
	doubles, _ := h.Cache.Doubles(v, math.MaxInt)
	values := make([]Value, len(doubles))
	for i, double := range doubles {
		values[i] = Value{Kind: Hole, Certainty: decode.Known}
		if double != nil {
			values[i].Kind, values[i].Number = Number, *double
		}
	}
	return values, len(values) > 0
}
