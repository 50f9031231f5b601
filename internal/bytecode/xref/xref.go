// Package xref finds where a cache uses a value: in the stream's tags, and in
// instructions. Each index is built once, when it is first needed.
package xref

import (
	"cmp"
	"slices"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// Site is an instruction.
type Site struct{ Function, Instruction int32 }

// Index is safe for concurrent use.
type Index struct {
	c            *decode.Cache
	heap         *heap.Heap
	tags         func() grouped[int32]
	instructions func() grouped[Site]
	variables    func() grouped[variableUse]
}

type variableUse struct {
	slot int32
	Site
}

// New returns the index of a cache.
func New(c *decode.Cache) *Index { return Of(heap.Of(c)) }

// Of is New for a cache whose heap is in use already.
func Of(h *heap.Heap) *Index {
	x := &Index{c: h.Cache, heap: h}
	x.tags, x.instructions, x.variables = sync.OnceValue(x.indexTags), sync.OnceValue(x.indexInstructions), sync.OnceValue(x.indexVariables)
	return x
}

// Tags returns the tags that put a value in a slot, an object's own NewObject among them.
func (x *Index) Tags(v decode.Value) []int32 { return x.tags().of(x.key(v)) }

// Instructions returns the instructions that have a value as a constant, or inside
// a literal or a list of declarations that is one.
func (x *Index) Instructions(v decode.Value) []Site { return x.instructions().of(x.key(v)) }

// Variable returns the instructions that load or store a slot of a scope.
func (x *Index) Variable(scope, slot int32) (sites []Site) {
	for _, use := range x.variables().of(scope) {
		if use.slot == slot {
			sites = append(sites, use.Site)
		}
	}
	return sites
}

// Scope returns the instructions that load or store any slot of a scope.
func (x *Index) Scope(scope int32) (sites []Site) {
	for _, use := range x.variables().of(scope) {
		sites = append(sites, use.Site)
	}
	return sites
}

// Prepare builds all indexes now.
func (x *Index) Prepare() {
	x.tags()
	x.instructions()
	x.variables()
}

// tableKeys is room for the indices of roots, or of attached objects.
const tableKeys = 1 << 13

func (x *Index) keys() int { return 2*tableKeys + len(x.c.Objects) + len(x.c.ReadOnlyRefs) }

// key numbers the values that have an identity; it is -1 for the others.
func (x *Index) key(v decode.Value) int32 {
	switch v.Kind {
	case decode.RootRef:
		return v.N
	case decode.AttachedRef:
		return tableKeys + v.N
	case decode.ObjectRef:
		return 2*tableKeys + v.N
	case decode.ReadOnlyHeap:
		return 2*tableKeys + int32(len(x.c.Objects)) + v.N
	}
	return -1
}

// grouped is a list of items for each key, all in one slice.
type grouped[T any] struct {
	starts []int32
	items  []T
}

func (g grouped[T]) of(key int32) []T {
	if key < 0 {
		return nil
	}
	return g.items[g.starts[key]:g.starts[key+1]]
}

// group sorts n items by key, keeping their order, and drops those whose key is -1.
func group[T any](keys, n int, key func(i int) int32, item func(i int) T) grouped[T] {
	ends := make([]int32, keys+2)
	for i := range n {
		if k := key(i); k >= 0 {
			ends[k+2]++
		}
	}
	for k := 1; k < len(ends); k++ {
		ends[k] += ends[k-1]
	}
	items := make([]T, ends[keys+1])
	for i := range n {
		if k := key(i); k >= 0 {
			items[ends[k+1]] = item(i)
			ends[k+1]++
		}
	}
	return grouped[T]{ends, items}
}

func (x *Index) indexTags() grouped[int32] {
	c := x.c
	key := func(tag int) int32 {
		k := x.key(c.Tags[tag].Value())
		if k >= 0 && (c.Tags[tag].Owner < 0 || c.TagKind(tag) == decode.ResolvePendingForwardRef) {
			return -1
		}
		return k
	}
	return group(x.keys(), len(c.Tags), key, func(tag int) int32 { return int32(tag) })
}

// likelyUses saves growing a list by copying: about a third of instructions have a constant.
func (x *Index) likelyUses() int { return x.c.Program().Instructions * 2 / 5 }

type use struct {
	key int32
	Site
}

func (x *Index) indexInstructions() grouped[Site] {
	uses := make([]use, 0, x.likelyUses())
	var code decode.Code
	opened := make([]bool, len(x.c.Objects))
	var pending []decode.Value
	for function := range x.c.Functions {
		x.c.Disassemble(function, &code)
		for i := range code.Instructions {
			in := &code.Instructions[i]
			op := code.Opcode(in)
			for j := range op.Operands {
				if op.Roles[j] == decode.ConstantOperand && !op.IsJump() && !op.IsSwitch() {
					pending = append(pending, code.Constant(in.Operands[j]))
				}
			}
			first := len(uses)
			for len(pending) > 0 {
				v := pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				if key := x.key(v); key >= 0 {
					uses = append(uses, use{key, Site{int32(function), int32(i)}})
				}
				// V8 gives each literal to one instruction, so once is enough, and ends cycles.
				if v.Kind == decode.ObjectRef && !opened[v.N] {
					opened[v.N] = true
					pending = x.appendContents(pending, v)
				}
			}
			if added := uses[first:]; len(added) > 1 {
				slices.SortFunc(added, func(a, b use) int { return cmp.Compare(a.key, b.key) })
				uses = uses[:first+len(slices.Compact(added))]
			}
		}
	}
	return group(x.keys(), len(uses), func(i int) int32 { return uses[i].key }, func(i int) Site { return uses[i].Site })
}

var elementFields = map[string]string{"FixedArray": "elements", "TrustedFixedArray": "elements", "ObjectBoilerplateDescription": "key"}

func (x *Index) appendContents(values []decode.Value, v decode.Value) []decode.Value {
	if elements, ok := x.c.ArrayLiteralElements(v); ok {
		return append(values, elements)
	}
	if strings, ok := x.c.TemplateStrings(v); ok {
		return append(values, strings)
	}
	if field, ok := elementFields[x.c.TypeOf(v)]; ok {
		shape := x.c.Shape(int(v.N))
		runs, _ := shape.Runs(field)
		for element := range runs {
			values = append(values, element)
		}
	}
	return x.c.AppendClassKeys(values, v)
}

func (x *Index) indexVariables() grouped[variableUse] {
	uses, scopes := make([]variableUse, 0, x.likelyUses()/2), make([]int32, 0, x.likelyUses()/2)
	var code decode.Code
	var flow Flow
	var variables []Variable
	for function := range x.c.Functions {
		x.c.Disassemble(function, &code)
		flow.Enter(x.heap, &code)
		variables = flow.Variables(variables)
		for i, v := range variables {
			if v.Name.Kind != decode.NoValue {
				uses, scopes = append(uses, variableUse{v.Slot, Site{int32(function), int32(i)}}), append(scopes, v.Scope)
			}
		}
	}
	return group(len(x.c.Objects), len(uses), func(i int) int32 { return scopes[i] }, func(i int) variableUse { return uses[i] })
}

// String is a string that a cache holds or refers to.
type String struct {
	Value decode.Value
	Tag   int // where it is written, or first referred to
	Uses  int
}

// Strings returns the cache's own strings and those of the runtime that it refers
// to, in the order of the stream. A read-only reference that has no name is
// included, since nearly all are strings.
func (x *Index) Strings() (found []String) {
	for tag, t := range x.c.Tags {
		v := t.Value()
		if !x.c.IsString(v) && (v.Kind != decode.ReadOnlyHeap || x.c.ReadOnly(v).Certainty != decode.Unknown) {
			continue
		}
		if x.Home(v) == tag {
			found = append(found, String{v, tag, len(x.Tags(v))})
		}
	}
	return found
}

// Home returns the tag that makes an object, or first refers to something in the runtime; -1 if none does.
func (x *Index) Home(v decode.Value) int {
	if v.Kind == decode.ObjectRef {
		return int(x.c.Objects[v.N].Tag)
	}
	if tags := x.Tags(v); len(tags) > 0 {
		return int(tags[0])
	}
	return -1
}

// FirstConstant returns the first constant among an instruction's operands; no value if it has none, or there is no such instruction.
func FirstConstant(code *decode.Code, instruction int) decode.Value {
	if instruction < len(code.Instructions) {
		in := &code.Instructions[instruction]
		op := code.Opcode(in)
		for j := range op.Operands {
			if op.Roles[j] == decode.ConstantOperand {
				return code.Constant(in.Operands[j])
			}
		}
	}
	return decode.Value{}
}
