// Package heap reads the objects of a cache as what they mean to the program: whole
// constants and literals, functions, scopes, classes and module tables, in one form for
// every V8. Nothing is cut short, and what cannot be read is Unknown.
package heap

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/versions"
)

// Heap reads one cache as it is asked. It is safe for concurrent use. Its results
// share memory, so they must not be changed.
type Heap struct {
	Cache *decode.Cache

	rules   versions.Traits
	scopes  scopeTable
	classes sync.Map // object to *Class
	large   sync.Map // reading to Value
	shared  func() []bool
	module  func() *Module

	elementsRead atomic.Int64
}

// Of returns the heap of a cache. Keep it: two heaps have different *Scopes.
func Of(c *decode.Cache) *Heap {
	h := &Heap{Cache: c, rules: versions.TraitsOf(c.Build.Version), scopes: scopeTable{byObject: map[int32]*Scope{}}}
	h.shared, h.module = sync.OnceValue(h.findShared), sync.OnceValue(h.readModule)
	return h
}

// findShared marks the objects that more than one slot refers to.
func (h *Heap) findShared() []bool {
	held, shared := make([]bool, len(h.Cache.Objects)), make([]bool, len(h.Cache.Objects))
	for i := range h.Cache.Tags {
		tag := &h.Cache.Tags[i]
		if v := tag.Value(); v.Kind == decode.ObjectRef && tag.Owner >= 0 && tag.Owner != v.N {
			held[v.N], shared[v.N] = true, held[v.N]
		}
	}
	return shared
}

// isOwned reports whether a part of a literal or table has no other holder, as V8
// always writes it. Reading only such parts keeps the work linear.
func (h *Heap) isOwned(v decode.Value) bool { return v.Kind != decode.ObjectRef || !h.shared()[v.N] }

// shape fails unless v is an object of that type that fits its layout.
func (h *Heap) shape(v decode.Value, typeName string) (s decode.Shape, ok bool) {
	if h.Cache.TypeOf(v) != typeName {
		return s, false
	}
	s = h.Cache.Shape(int(v.N))
	return s, s.IsKnown()
}

func (h *Heap) rootName(v decode.Value) string {
	root, _ := h.Cache.Root(v)
	return root.Name
}

// list returns the elements of a plain array.
func (h *Heap) list(v decode.Value) ([]decode.Value, bool) {
	if s, ok := h.shape(v, "FixedArray"); ok {
		return s.Values("elements")
	}
	return nil, h.rootName(v) == "empty_fixed_array"
}

// lengthOf is the length of a plain array, without reading it.
func (h *Heap) lengthOf(v decode.Value) int {
	_, length := h.Cache.AppendElements(nil, v, 0)
	return length
}

// integer returns a field's number, or else absent.
func integer(s *decode.Shape, name string, absent int32) int32 {
	if value, _, ok := s.Integer(name); ok && value <= math.MaxInt32 {
		return int32(value)
	}
	return absent
}

// flags is a field that is divided into named bits.
type flags struct {
	value int64
	bits  []versions.BitField
}

func flagsOf(s *decode.Shape, field string) flags {
	if value, bits, ok := s.Integer(field); ok {
		return flags{value, bits}
	}
	return flags{}
}

func (f flags) find(name string) *versions.BitField {
	for i := range f.bits {
		if f.bits[i].Name == name {
			return &f.bits[i]
		}
	}
	return nil
}

func (f flags) has(name string) bool { return f.find(name) != nil }

func (f flags) isSet(name string) bool { return f.number(name, 0) != 0 }

func (f flags) number(name string, absent int) int {
	if bits := f.find(name); bits != nil {
		return int(bits.Of(f.value))
	}
	return absent
}

// word names the value of some bits; "" if it is not known.
func (f flags) word(name string) string {
	if bits := f.find(name); bits != nil && int(bits.Of(f.value)) < len(bits.Values) {
		return bits.Values[bits.Of(f.value)]
	}
	return ""
}
