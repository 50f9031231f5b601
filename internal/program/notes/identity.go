package notes

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/cache/heap"
)

// A function is followed into another build by two digests. Its place is of the names of the
// functions around it and of where its parent puts it; its code is of its own instructions and
// constants. Neither depends on which read-only names are known. What goes into them is part of
// the file format: a change leaves older notes unplaced after a rebuild.

type sum [8]byte

func (s sum) String() string { return hex.EncodeToString(s[:]) }

// hashed gathers the input of a sum.
type hashed []byte

func (h *hashed) number(n int64) { *h = binary.AppendVarint(*h, n) }
func (h *hashed) add(s sum)      { *h = append(*h, s[:]...) }

func (h *hashed) text(text string) {
	h.number(int64(len(text)))
	*h = append(*h, text...)
}

func (h hashed) sum() sum {
	whole := sha256.Sum256(h)
	return sum(whole[:len(sum{})])
}

// identities is safe for concurrent use.
type identities struct {
	c     *decode.Cache
	heap  *heap.Heap
	build func() string

	mu       sync.Mutex
	places   []sum
	children [][]int32
	ordinal  []int32 // among its parent's children
	atPlace  map[sum][]int32
	// byCode has, for the places that were asked about, each function under its code.
	byCode map[sum]map[string]int32
	codes  map[int32]sum
	values map[decode.Value]sum
	deep   map[int32]sum
}

func newIdentities(h *heap.Heap) *identities {
	return &identities{c: h.Cache, heap: h, build: sync.OnceValue(func() string { return digest(h.Cache.Data[:h.Cache.End]) })}
}

func (x *identities) prepare() {
	x.build()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.findPlaces()
}

func (x *identities) key(function int32) FunctionKey {
	x.prepare()
	x.mu.Lock()
	defer x.mu.Unlock()
	return FunctionKey{Build: x.build(), Object: x.c.Functions[function].Object, Place: x.places[function].String(), Code: x.code(function).String()}
}

// find returns the function that a key stands for, or -1.
func (x *identities) find(key FunctionKey) int32 {
	// A number that was lost in an edit reads as 0, so that one is not taken on trust.
	if key.Build == x.build() && key.Object > 0 && int(key.Object) < len(x.c.Objects) {
		return int32(x.c.FunctionOf(decode.ObjectValue(int(key.Object))))
	}
	place, err := hex.DecodeString(key.Place)
	if err != nil || len(place) != len(sum{}) {
		return -1
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.findPlaces()
	if function, ok := x.functionsAt(sum(place))[key.Code]; ok {
		return function
	}
	return -1
}

func (x *identities) code(function int32) sum {
	x.functionsAt(x.places[function])
	return x.codes[function]
}

// functionsAt works out the codes at a place. Twins, which agree in place and in all their own code, are
// told apart by their order, and that holds only while their parent and all inside them is unchanged.
func (x *identities) functionsAt(place sum) map[string]int32 {
	if found, done := x.byCode[place]; done {
		return found
	}
	found, count := map[string]int32{}, map[sum]int{}
	x.byCode[place] = found
	for _, function := range x.atPlace[place] {
		x.codes[function] = x.ownCode(function)
		count[x.codes[function]]++
	}
	for _, function := range x.atPlace[place] {
		if count[x.codes[function]] > 1 {
			var h hashed
			if parent := x.c.Functions[function].Parent; parent >= 0 {
				h.add(x.code(parent))
			} else {
				h.text(x.build())
			}
			h.number(int64(x.ordinal[function]))
			h.add(x.deepCode(function))
			x.codes[function] = h.sum()
		}
		found[x.codes[function].String()] = function
	}
	return found
}

func (x *identities) deepCode(function int32) sum {
	if _, done := x.deep[function]; !done {
		var h hashed
		x.deep[function] = sum{} // ends a cycle
		h.add(x.ownCode(function))
		for _, child := range x.children[function] {
			h.add(x.deepCode(child))
		}
		x.deep[function] = h.sum()
	}
	return x.deep[function]
}

func (x *identities) findPlaces() {
	if x.places != nil {
		return
	}
	count := len(x.c.Functions)
	x.places, x.children, x.ordinal = make([]sum, count), make([][]int32, count), make([]int32, count)
	x.atPlace, x.byCode, x.codes = map[sum][]int32{}, map[sum]map[string]int32{}, map[int32]sum{}
	x.values, x.deep = map[decode.Value]sum{}, map[int32]sum{}
	var pending []int32
	for i, f := range x.c.Functions {
		if f.Parent >= 0 {
			x.ordinal[i] = int32(len(x.children[f.Parent]))
			x.children[f.Parent] = append(x.children[f.Parent], int32(i))
		} else {
			x.ordinal[i], x.places[i] = int32(i), x.heading(int32(i))
			pending = append(pending, int32(i))
		}
	}
	var code decode.Code
	for len(pending) > 0 {
		parent := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], x.children[parent]...)
		sites := x.sites(parent, &code)
		for _, child := range x.children[parent] {
			var h hashed
			h.add(x.places[parent])
			h.add(x.heading(child))
			h.add(sites[child])
			x.places[child] = h.sum()
		}
	}
	for i, place := range x.places {
		x.atPlace[place] = append(x.atPlace[place], int32(i))
	}
}

// heading is of a function's kind and name.
func (x *identities) heading(function int32) sum {
	var h hashed
	f := &x.c.Functions[function]
	h.text(x.c.FunctionKind(f))
	if x.isNamed(function) {
		h.add(x.constant(f.Name))
	}
	return h.sum()
}

func (x *identities) isNamed(function int32) bool {
	name := x.c.Functions[function].Name
	return name.Kind == decode.ReadOnlyHeap || x.c.Text(nil, name, 0).Length > 0
}

// sites says where a function puts those that it creates: a member in the class whose constructor came
// last, and an anonymous one under the name that it is stored by, or else after the last string.
func (x *identities) sites(parent int32, code *decode.Code) map[int32]sum {
	if len(x.children[parent]) == 0 {
		return nil
	}
	x.c.Disassemble(int(parent), code)
	sites, class, lastString := map[int32]sum{}, sum{}, decode.Value{}
	for i := range code.Instructions {
		constant := xref.FirstConstant(code, i)
		if x.isText(constant) {
			lastString = constant
		}
		child := int32(x.c.FunctionOf(constant))
		if child < 0 {
			continue
		}
		kind, storedBy := x.c.FunctionKind(&x.c.Functions[child]), xref.FirstConstant(code, i+1)
		isMember := strings.Contains(kind, "Method") || strings.Contains(kind, "etter") || strings.Contains(kind, "Initializer")
		switch {
		case strings.Contains(kind, "Constructor"):
			class = x.heading(child)
		case x.isText(storedBy):
			sites[child] = x.constant(storedBy)
		case isMember:
			sites[child] = class
		case !x.isNamed(child):
			sites[child] = x.constant(lastString)
		}
	}
	return sites
}

func (x *identities) isText(v decode.Value) bool {
	return v.Kind == decode.ReadOnlyHeap || x.c.IsString(v)
}

// ownCode has a captured variable by its name, since its slot moves when a neighbour is added. It has
// all offsets, registers and the function's own slots, since notes are keyed by them.
func (x *identities) ownCode(function int32) sum {
	var h hashed
	var code decode.Code
	x.c.Disassemble(int(function), &code)
	f := &x.c.Functions[function]
	h.number(int64(f.Parameters))
	h.add(x.constant(f.Scope))
	names := capturedNames(x.heap, &code)
	for i := range code.Instructions {
		in := &code.Instructions[i]
		op := code.Opcode(in)
		h.number(int64(in.Offset))
		h.text(op.Name)
		isNamed := op.UsesVariable() && names[i].Kind != decode.NoValue
		if isNamed {
			h.add(x.constant(names[i]))
		}
		for j := range op.Operands {
			if op.Roles[j] == decode.ConstantOperand {
				h.add(x.constant(code.Constant(in.Operands[j])))
			} else if !isNamed {
				h.number(int64(in.Operands[j]))
			}
		}
	}
	for _, entry := range code.Cases {
		h.number(int64(entry.Value)<<32 | int64(entry.Target))
	}
	for _, handler := range code.Handlers {
		h.number(int64(handler.Start)<<32 | int64(handler.End))
		h.number(int64(handler.Target))
	}
	h.text(string(code.Bytes[code.Decoded:]))
	if len(code.Instructions) == 0 {
		h.text(x.build()) // nothing could show that it is unchanged
	}
	return h.sum()
}

func (x *identities) constant(v decode.Value) sum {
	if _, done := x.values[v]; !done {
		x.values[v] = sum{} // ends a cycle
		x.values[v] = x.value(x.heap.Constant(v))
	}
	return x.values[v]
}

func (x *identities) value(v heap.Value) sum {
	var h hashed
	switch {
	case v.Ref.Kind == decode.ReadOnlyHeap:
		ref := x.c.ReadOnlyRefs[v.Ref.N]
		h.text("read-only")
		h.number(int64(ref.Page)<<32 | int64(ref.Offset))
	case v.Ref.Kind == decode.RootRef:
		h.text("root")
		h.number(int64(v.Ref.N))
	case v.Kind == heap.FunctionValue:
		if function := x.c.FunctionOf(v.Ref); function >= 0 {
			return x.heading(int32(function))
		}
	case v.Kind == heap.ScopeValue:
		if scope := x.heap.Scope(v.Ref); scope != nil {
			for _, slot := range scope.Slots {
				h.add(x.constant(slot.Name.Ref))
			}
		}
	case v.Kind == heap.Number:
		h.number(int64(math.Float64bits(v.Number)))
	case v.Kind == heap.BigInt:
		h.text(v.BigInt.Text(16))
	case v.Kind == heap.Unknown || v.Kind == heap.Other:
		h.text(x.c.TypeOf(v.Ref))
	default:
		h.text(v.Text)
		for _, element := range v.Elements {
			if element.Kind == heap.String {
				h.add(x.constant(element.Ref))
			} else {
				h.add(x.value(element))
			}
		}
	}
	return h.sum()
}
