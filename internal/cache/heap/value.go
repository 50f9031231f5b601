package heap

import (
	"math"
	"math/big"
	"strings"

	"github.com/jscls/jscls/decode"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Undefined
	Null
	Bool
	Hole
	// Computed is a place in a literal that the bytecode fills in. Only objects mark
	// them: an array has a plain 0 there.
	Computed
	Number
	BigInt
	String
	Symbol
	Array
	Object
	Template
	FunctionValue
	ScopeValue
	ClassValue
	Other
)

// Value is a whole constant.
type Value struct {
	Kind          Kind
	Certainty     decode.Certainty // of this value alone; its elements have their own
	Bool          bool
	NullPrototype bool
	Ref           decode.Value // no value for an element of an array of doubles
	Number        float64
	BigInt        *big.Int
	// Text is a string, encoded as decode.Text is; or a symbol's name among the roots,
	// such as "iterator_symbol", or else its description.
	Text string
	// Elements are those of an array, an object's keys and values in turn, or a template's raw strings.
	Elements []Value
	Cooked   []Value // of a template; Undefined where an escape is not valid
}

var rootValues = map[string]Value{
	"undefined_value": {Kind: Undefined}, "null_value": {Kind: Null},
	"true_value": {Kind: Bool, Bool: true}, "false_value": {Kind: Bool},
	"the_hole_value": {Kind: Hole}, "uninitialized_value": {Kind: Computed},
	"nan_value": {Kind: Number, Number: math.NaN()}, "minus_zero_value": {Kind: Number, Number: math.Copysign(0, -1)},
	"infinity_value": {Kind: Number, Number: math.Inf(1)}, "minus_infinity_value": {Kind: Number, Number: math.Inf(-1)},
	"empty_fixed_array": {Kind: Array}, "empty_array_boilerplate_description": {Kind: Array},
	"empty_object_boilerplate_description": {Kind: Object}, "empty_boilerplate_description": {Kind: Object},
	"empty_scope_info": {Kind: ScopeValue},
}

// Constant returns an entry of a constant pool, or the content of any other slot.
func (h *Heap) Constant(v decode.Value) Value { return h.whole(reading{v, InPool}) }

// Literal returns the operand of CreateArrayLiteral, or else of CreateObjectLiteral or
// SetPrototypeProperties. Up to V8 6.8 only the instruction's flags say NullPrototype.
func (h *Heap) Literal(v decode.Value, array bool) Value {
	place, want := InObjectOperand, Object
	if array {
		place, want = InPool, Array
	}
	if value := h.whole(reading{v, place}); value.Kind == want {
		return value
	}
	return Value{Ref: v}
}

func known(v decode.Value, value Value) Value {
	value.Ref, value.Certainty = v, decode.Known
	return value
}

// atom reads a value that has no elements.
func (h *Heap) atom(v decode.Value) Value {
	c := h.Cache
	switch {
	case v.Kind == decode.Smi:
		return known(v, Value{Kind: Number, Number: float64(v.N)})
	case c.IsString(v):
		return h.string(v)
	case v.Kind == decode.RootRef:
		return h.root(v)
	case v.Kind == decode.ReadOnlyHeap:
		return h.readOnly(v)
	case v.Kind != decode.ObjectRef:
		return Value{Ref: v}
	}
	typeName, certainty := c.Type(int(v.N))
	value, ok := Value{Kind: Other}, certainty != decode.Unknown
	switch typeName {
	case "HeapNumber":
		value.Kind = Number
		value.Number, ok = c.Number(v)
	case "BigInt":
		value, ok = h.bigInt(v)
	case "Symbol":
		s, _ := h.shape(v, typeName)
		value = Value{Kind: Symbol, Text: h.string(s.Value("description")).Text}
	case "SharedFunctionInfo":
		value.Kind = FunctionValue
	case "ScopeInfo":
		value.Kind = ScopeValue
	case "ClassBoilerplate":
		value.Kind = ClassValue
	}
	if !ok {
		return Value{Ref: v}
	}
	value.Ref, value.Certainty = v, certainty
	return value
}

// largeSlots is the size from which a value is worth keeping, since it may be used often.
const largeSlots = 64

func (h *Heap) isLarge(v decode.Value) bool {
	return v.Kind == decode.ObjectRef && h.Cache.Objects[v.N].Slots >= largeSlots
}

// once reads a large value only the first time that it is asked for.
func (h *Heap) once(key reading, read func() Value) Value {
	kept, ok := h.large.Load(key)
	if !ok {
		kept, _ = h.large.LoadOrStore(key, read())
	}
	return kept.(Value)
}

func (h *Heap) bigInt(v decode.Value) (Value, bool) {
	read := func() Value {
		integer, _ := h.Cache.BigInt(v, math.MaxInt)
		return Value{Kind: BigInt, BigInt: integer}
	}
	var value Value
	if h.isLarge(v) {
		value = h.once(reading{v, inList}, read)
	} else {
		value = read()
	}
	return value, value.BigInt != nil
}

// string reads a value that should be a string.
func (h *Heap) string(v decode.Value) Value {
	read := func(buffer []byte, limit int) (Value, bool) {
		text := h.Cache.Text(buffer, v, limit)
		if text.Certainty == decode.Unknown {
			return Value{Ref: v}, true
		}
		return Value{Kind: String, Certainty: text.Certainty, Ref: v, Text: string(text.Bytes)}, !text.Cut
	}
	const short = 256
	if value, whole := read(nil, short); whole {
		return value
	}
	return h.once(reading{v, inList}, func() Value {
		// Only a rope that shares its parts is longer than the file.
		if value, whole := read(nil, len(h.Cache.Data)); whole {
			return value
		}
		return Value{Ref: v}
	})
}

func (h *Heap) root(v decode.Value) Value {
	root, certainty := h.Cache.Root(v)
	value, ok := rootValues[root.Name]
	switch {
	case ok:
	case certainty == decode.Unknown || strings.HasSuffix(root.Name, "_string"):
		return Value{Ref: v}
	case strings.HasSuffix(root.Name, "_symbol"):
		value = Value{Kind: Symbol, Text: root.Name}
	default:
		value.Kind = Other
	}
	value.Ref, value.Certainty = v, certainty
	return value
}

func (h *Heap) readOnly(v decode.Value) Value {
	object := h.Cache.ReadOnly(v)
	value := Value{Kind: Other, Ref: v, Certainty: object.Certainty}
	switch {
	case object.Certainty == decode.Unknown:
		value.Kind = Unknown
	case object.Type == "HeapNumber":
		value.Kind, value.Number = Number, object.Number
	case object.Type == "Symbol":
		value.Kind, value.Text = Symbol, object.Text
	}
	return value
}
