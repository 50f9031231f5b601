package unit

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// ConstantOperand makes the node for an ir.Constant.
func (fn *Function) ConstantOperand(v ir.Value, at int32) *ast.Node {
	switch in := fn.At(v); in.Mode {
	case ir.Integer:
		return fn.Number(float64(in.A), at)
	case ir.Pool:
		ref := fn.Bytecode.Constant(in.A)
		if text, ok := fn.strings[ref]; ok {
			return fn.Text(text, at)
		}
		n := fn.Constant(fn.Heap.Constant(ref), at)
		if n.Kind == ast.String && n.Flags == 0 {
			fn.strings[ref] = n.Text()
		}
		return n
	case ir.Null:
		return fn.Make(ast.Null, at)
	case ir.True:
		return fn.Make(ast.True, at)
	case ir.False:
		return fn.Make(ast.False, at)
	case ir.Hole:
		giveUpAtOffset(at, "V8's mark for a missing value is used")
	}
	return fn.Make(ast.Undefined, at)
}

// placeholder spells a name that the runtime has and the cache lacks.
func placeholder(c *decode.Cache, v decode.Value) (string, bool) {
	switch v.Kind {
	case decode.ReadOnlyHeap:
		place := c.ReadOnlyRefs[v.N]
		return fmt.Sprintf("__unknown_%d_%d", place.Page, place.Offset), true
	case decode.RootRef:
		return fmt.Sprintf("__unknown_root_%d", v.N), true
	}
	return "", false
}

var wellKnownSymbols = map[string]string{"iterator_symbol": "iterator", "async_iterator_symbol": "asyncIterator"}

// Constant makes the node for a value of the cache, which may be a whole literal.
func (fn *Function) Constant(c heap.Value, at int32) *ast.Node {
	if fn.Result.constants++; fn.Result.constants > maxConstantsPerByte*len(fn.Cache.Data) {
		GiveUp("its literals share their parts, which V8's never do")
	}
	n := fn.Make(ast.Undefined, at)
	switch c.Kind {
	case heap.Undefined:
	case heap.Computed:
		n.Flags |= draft.IsToCome
	case heap.Null:
		n.Kind = ast.Null
	case heap.Bool:
		if n.Kind = ast.False; c.Bool {
			n.Kind = ast.True
		}
	case heap.Hole:
		n.Kind = ast.Hole
	case heap.Number:
		n.Kind = ast.Number
		n.SetNum(c.Number)
	case heap.BigInt:
		n.Kind = ast.BigInt
		n.SetText(c.BigInt.String())
	case heap.String:
		n.Kind = ast.String
		n.SetText(c.Text)
	case heap.Array, heap.Template:
		n.Kind = ast.Array
		n.SetParts(fn.List(len(c.Elements)))
		for k, element := range c.Elements {
			n.Elements()[k] = fn.Constant(element, at)
		}
		if c.Kind == heap.Template {
			n.Kind, n.Flags = ast.Template, draft.AwaitsTag
		}
	case heap.Object:
		fn.objectConstant(n, c)
	case heap.FunctionValue:
		return fn.Closure(fn.Cache.FunctionOf(c.Ref), at)
	default:
		return fn.unreadable(n, c)
	}
	fn.noteOrigin(n, c)
	return n
}

// maxConstantsPerByte allows for a long run of holes, which takes a few bytes.
const maxConstantsPerByte = 1 << 14

func (fn *Function) unreadable(n *ast.Node, c heap.Value) *ast.Node {
	if name := wellKnownSymbols[c.Text]; c.Kind == heap.Symbol && name != "" {
		return fn.Builtin(n.Origin.Offset, "Symbol", name)
	}
	text, ok := placeholder(fn.Cache, c.Ref)
	if !ok || c.Kind != heap.Unknown {
		giveUpAtOffset(n.Origin.Offset, "a constant cannot be read")
	}
	n.Kind = ast.String
	n.SetText(text)
	n.Flags = ast.Unresolved
	fn.noteOrigin(n, c)
	return n
}

func (fn *Function) noteOrigin(n *ast.Node, c heap.Value) {
	if c.Ref.Kind == decode.ReadOnlyHeap && n.Kind == ast.String {
		n.SetReadOnlyRef(int32(c.Ref.N))
	}
	if c.Certainty == decode.Inferred && (n.Kind == ast.String || n.Kind == ast.Number) {
		n.Flags |= ast.Inferred
	}
	if n.Has(ast.Inferred | ast.Unresolved) {
		fn.Result.Doubtful = append(fn.Result.Doubtful, c.Ref)
	}
}

// PropertyKey is equal for two constant keys that are the same.
type PropertyKey struct {
	text   string
	number float64
}

// KeyOf takes a String or a Number.
func KeyOf(n *ast.Node) PropertyKey {
	if n.Kind == ast.Number {
		return PropertyKey{number: n.Num()}
	}
	return PropertyKey{n.Text(), -1}
}

// objectConstant keeps a key that is there twice in its first place, with its last value.
func (fn *Function) objectConstant(n *ast.Node, c heap.Value) {
	n.Kind = ast.Object
	if c.NullPrototype {
		n.Append(fn.PrototypeProperty(fn.Make(ast.Null, n.Origin.Offset)))
	}
	const few = 8
	var places map[PropertyKey]*ast.Node
	for pairs := c.Elements; len(pairs) >= 2; pairs = pairs[2:] {
		property := fn.DataProperty(fn.Constant(pairs[0], n.Origin.Offset), fn.Constant(pairs[1], n.Origin.Offset), n.Origin.Offset)
		key := KeyOf(property.Key())
		earlier := places[key]
		if len(c.Elements) > 2*few {
			if earlier == nil {
				grow.Put(&places, key, property)
			}
		} else if k := slices.IndexFunc(n.Members(), func(p *ast.Node) bool { return KeyOf(p.Key()) == key && p.Flags == property.Flags }); k >= 0 {
			earlier = n.Members()[k]
		}
		if earlier != nil {
			earlier.SetValue(property.Value())
		} else {
			n.Append(property)
		}
	}
}

// PrototypeProperty makes `__proto__: prototype`.
func (fn *Function) PrototypeProperty(prototype *ast.Node) *ast.Node {
	return fn.Property(ast.Init, fn.Text("__proto__", prototype.Origin.Offset), prototype, prototype.Origin.Offset)
}

// DataProperty makes a member of an object literal that sets no prototype, whatever its key.
func (fn *Function) DataProperty(key, value *ast.Node, at int32) *ast.Node {
	op := ast.Init
	if value.Kind == ast.Closure && fn.Infos[value.Func().Index].Form == heap.Method {
		op = ast.Method
	}
	n := fn.Property(op, key, value, at)
	if n.Key().Kind == ast.String && n.Key().Text() == "__proto__" && op == ast.Init {
		n.Flags |= ast.Computed
	}
	return n
}
