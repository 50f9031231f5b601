package heap

import (
	"iter"
	"math"
	"slices"

	"github.com/jscls/jscls/decode"
)

// Place is what a slot's place tells about its value. Old V8 writes object literals as
// plain arrays, and wraps a nested literal in an array that starts with its flags.
type Place uint8

// The places.
const (
	InPool          Place = iota
	InObjectOperand       // of CreateObjectLiteral
	InLiteral
	inList // where nothing has elements
)

type reading struct {
	v     decode.Value
	place Place
}

// maxDepth is more than V8's parser can nest on its default stack.
const maxDepth = 10000

// Outline is a value of which only the kind is read, for a reader that may stop early. It
// lacks the Text of a string, the BigInt and the Elements, which Parts gives.
type Outline struct {
	Value
	// Slot and Place give this outline again.
	Slot  decode.Value
	Place Place

	elements, cooked decode.Value // no value if there are none to read
	inner            Place
	top              decode.Value // the outermost literal
	depth            int
}

// MayBeFilled reports whether bytecode may replace zeros among the elements: a nested literal is all constant.
func (o *Outline) MayBeFilled() bool {
	return o.Kind == Array && o.Place == InPool && o.inner == InLiteral
}

// Outline begins to read a value.
func (h *Heap) Outline(v decode.Value, place Place) Outline {
	o := h.outline(v, place)
	o.Slot, o.Place, o.top = v, place, v
	return o
}

func (h *Heap) outline(v decode.Value, place Place) Outline {
	c := h.Cache
	typeName := c.TypeOf(v)
	o := Outline{elements: v, inner: InLiteral}
	switch {
	case c.IsString(v):
		return Outline{Value: Value{Kind: String, Ref: v}}
	case typeName == "BigInt":
		return Outline{Value: Value{Kind: BigInt, Ref: v}}
	case place == inList:
		return Outline{Value: h.atom(v)}
	case typeName == "ObjectBoilerplateDescription":
		s := c.Shape(int(v.N))
		o.Kind, o.NullPrototype = Object, flagsOf(&s, "flags").isSet("has_null_prototype")
	case typeName == "FixedArray" && place == InLiteral:
		return h.unwrap(v)
	case typeName == "FixedArray" && place == InObjectOperand:
		o.Kind = Object
	case typeName == "FixedArray" && h.isOldClass(v):
		o = Outline{Value: Value{Kind: ClassValue}}
	case typeName == "FixedArray" || typeName == "FixedDoubleArray":
		o.Kind, o.inner = Array, inList
	case typeName == "ArrayBoilerplateDescription" || typeName == "TemplateObjectDescription" || typeName == "Tuple2" || typeName == "Tuple3":
		o = h.outlineOfTuple(v, typeName)
	default:
		o = Outline{Value: h.atom(v)}
		if place == InObjectOperand && h.rootName(v) == "empty_fixed_array" {
			o.Kind = Object
		}
		return o
	}
	if o.Ref = v; o.Kind != Unknown {
		_, o.Certainty = c.Type(int(v.N))
	}
	return o
}

func (h *Heap) outlineOfTuple(v decode.Value, typeName string) Outline {
	s, ok := h.shape(v, typeName)
	template := func(raw, cooked string) Outline {
		return Outline{Value: Value{Kind: Template}, elements: s.Value(raw), cooked: s.Value(cooked), inner: inList}
	}
	elements, isArray := h.Cache.ArrayLiteralElements(v)
	switch {
	case !ok || isArray && (elements.Kind == decode.NoValue || !h.isOwned(elements)):
		return Outline{}
	case isArray && elements.Kind != decode.Smi:
		return Outline{Value: Value{Kind: Array}, elements: elements, inner: InLiteral}
	case typeName == "TemplateObjectDescription" && s.Value("raw_strings").Kind != decode.NoValue:
		return template("raw_strings", "cooked_strings")
	case h.Cache.TypeOf(s.Value("value1")) == "FixedArray":
		return template("value1", "value2")
	case h.Cache.TypeOf(s.Value("value3")) == "FixedArray":
		return template("value2", "value3")
	}
	return Outline{Value: Value{Kind: Other}}
}

// unwrap reads a nested literal of old V8.
func (h *Heap) unwrap(v decode.Value) Outline {
	const arrayFlags, nullPrototype = -1, 1 << 4
	pair, length := h.Cache.AppendElements(nil, v, 2)
	if length != 2 || len(pair) != 2 || pair[0].Kind != decode.Smi || !h.isOwned(pair[1]) {
		return Outline{Value: Value{Ref: v}}
	}
	if pair[0].N == arrayFlags {
		return h.outline(pair[1], InPool)
	}
	o := h.outline(pair[1], InObjectOperand)
	o.NullPrototype = pair[0].N&nullPrototype != 0
	return o
}

// Parts yields at least the first limit elements of an array, object or template, each with
// how often it stands in a row. Count is the number of all, or -1 if they cannot be read.
func (h *Heap) Parts(o Outline, limit int) (parts iter.Seq2[Outline, int], count int) {
	typeName, field := h.Cache.TypeOf(o.elements), "elements"
	switch typeName {
	case "FixedDoubleArray":
		return h.doubles(o.elements, limit)
	case "ObjectBoilerplateDescription":
		field = "key"
	case "FixedArray":
	default:
		if o.elements.Kind != decode.NoValue && h.rootName(o.elements) != "empty_fixed_array" {
			count = -1
		}
		return func(func(Outline, int) bool) {}, count
	}
	s := h.Cache.Shape(int(o.elements.N))
	runs, count := s.Runs(field)
	if o.Kind == Object && count > 0 {
		count &^= 1 // an odd one at the end is a size
	}
	return func(yield func(Outline, int) bool) {
		left := count
		for v, n := range runs {
			if n = min(n, left); n == 0 || !yield(h.part(&o, v), n) {
				return
			}
			left -= n
		}
	}, count
}

func (h *Heap) part(of *Outline, v decode.Value) Outline {
	o := h.Outline(v, of.inner)
	o.top, o.depth = of.top, of.depth+1
	if o.elements.Kind != decode.NoValue && (v == o.top || o.depth > maxDepth || !h.isOwned(v)) {
		return Outline{Value: Value{Ref: v}, Slot: v, Place: inList}
	}
	return o
}

func (h *Heap) doubles(v decode.Value, limit int) (iter.Seq2[Outline, int], int) {
	doubles, count := h.Cache.Doubles(v, limit)
	if count == 0 {
		count = -1 // V8 has a root for the empty array
	}
	return func(yield func(Outline, int) bool) {
		for _, double := range doubles {
			value := Value{Kind: Hole, Certainty: decode.Known}
			if double != nil {
				value.Kind, value.Number = Number, *double
			}
			if !yield(Outline{Value: value}, 1) {
				return
			}
		}
	}, count
}

func (h *Heap) whole(r reading) Value {
	o := h.Outline(r.v, r.place)
	if o.elements.Kind == decode.NoValue {
		return h.fill(o)
	}
	return h.once(r, func() Value { return h.fill(o) })
}

// fill reads all that an outline leaves out.
func (h *Heap) fill(o Outline) Value {
	if o.Kind == String || o.Kind == BigInt {
		return h.atom(o.Ref)
	}
	ok := true
	if o.elements.Kind != decode.NoValue {
		o.Elements, ok = h.elements(o)
	}
	if ok && o.Kind == Template {
		o.elements = o.cooked
		o.Cooked, ok = h.elements(o)
		ok = ok && len(o.Cooked) == len(o.Elements)
	}
	if !ok {
		return Value{Ref: o.Ref}
	}
	return o.Value
}

// spareElements is how many elements a heap's literals may have beyond one for each
// byte of the cache. A few bytes can stand for millions of holes.
const spareElements = 1 << 23

func (h *Heap) elements(o Outline) ([]Value, bool) {
	parts, count := h.Parts(o, math.MaxInt)
	if count < 0 {
		return nil, false
	}
	if h.elementsRead.Add(int64(count)) > int64(spareElements+len(h.Cache.Data)) {
		h.elementsRead.Add(-int64(count))
		return nil, false
	}
	values := slices.Grow([]Value(nil), count)
	for part, n := range parts {
		for value := h.fill(part); n > 0; n-- {
			values = append(values, value)
		}
	}
	return values, true
}
