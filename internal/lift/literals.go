package lift

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

func (b *builder) buildConstant(v value, at int32) *node {
	switch in := b.at(v); in.Mode {
	case ir.Integer:
		return b.number(float64(in.A), at)
	case ir.Pool:
		ref := b.code.Constant(in.A)
		if text, ok := b.strings[ref]; ok {
			return b.text(text, at)
		}
		n := b.constant(b.heap.Constant(ref), at)
		if n.Kind == ast.String && n.Flags == 0 {
			b.strings[ref] = n.Text()
		}
		return n
	case ir.Null:
		return b.make(ast.Null, at)
	case ir.True:
		return b.make(ast.True, at)
	case ir.False:
		return b.make(ast.False, at)
	case ir.Hole:
		b.giveUpAt(b.now, "V8's mark for a missing value is used")
	}
	return b.make(ast.Undefined, at)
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

func (b *builder) constant(c heap.Value, at int32) *node {
	if b.result.constants++; b.result.constants > maxConstantsPerByte*len(b.cache.Data) {
		b.giveUp("its literals share their parts, which V8's never do")
	}
	n := b.make(ast.Undefined, at)
	switch c.Kind {
	case heap.Undefined:
	case heap.Computed:
		n.Flags |= isToCome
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
		n.SetParts(b.list(len(c.Elements)))
		for k, element := range c.Elements {
			n.Elements()[k] = b.constant(element, at)
		}
		if c.Kind == heap.Template {
			n.Kind, n.Flags = ast.Template, awaitsTag
		}
	case heap.Object:
		b.objectConstant(n, c)
	case heap.FunctionValue:
		return b.closure(b.cache.FunctionOf(c.Ref), at)
	default:
		return b.unreadable(n, c)
	}
	b.noteOrigin(n, c)
	return n
}

// maxConstantsPerByte allows for a long run of holes, which takes a few bytes.
const maxConstantsPerByte = 1 << 14

func (b *builder) unreadable(n *node, c heap.Value) *node {
	if name := wellKnownSymbols[c.Text]; c.Kind == heap.Symbol && name != "" {
		return b.builtin(n.Origin.Offset, "Symbol", name)
	}
	text, ok := placeholder(b.cache, c.Ref)
	if !ok || c.Kind != heap.Unknown {
		b.giveUpAt(b.now, "a constant cannot be read")
	}
	n.Kind = ast.String
	n.SetText(text)
	n.Flags = ast.Unresolved
	b.noteOrigin(n, c)
	return n
}

func (b *builder) noteOrigin(n *node, c heap.Value) {
	if c.Ref.Kind == decode.ReadOnlyHeap && n.Kind == ast.String {
		n.SetReadOnlyRef(int32(c.Ref.N))
	}
	if c.Certainty == decode.Inferred && (n.Kind == ast.String || n.Kind == ast.Number) {
		n.Flags |= ast.Inferred
	}
	if n.Has(ast.Inferred | ast.Unresolved) {
		b.result.doubtful = append(b.result.doubtful, c.Ref)
	}
}

type propertyKey struct {
	text   string
	number float64
}

func keyOf(n *node) propertyKey {
	if n.Kind == ast.Number {
		return propertyKey{number: n.Num()}
	}
	return propertyKey{n.Text(), -1}
}

// objectConstant keeps a key that is there twice in its first place, with its last value.
func (b *builder) objectConstant(n *node, c heap.Value) {
	n.Kind = ast.Object
	if c.NullPrototype {
		n.Append(b.prototypeProperty(b.make(ast.Null, n.Origin.Offset)))
	}
	const few = 8
	var places map[propertyKey]*node
	for pairs := c.Elements; len(pairs) >= 2; pairs = pairs[2:] {
		property := b.dataProperty(b.constant(pairs[0], n.Origin.Offset), b.constant(pairs[1], n.Origin.Offset), n.Origin.Offset)
		key := keyOf(property.Key())
		earlier := places[key]
		if len(c.Elements) > 2*few {
			if earlier == nil {
				put(&places, key, property)
			}
		} else if k := slices.IndexFunc(n.Members(), func(p *node) bool { return keyOf(p.Key()) == key && p.Flags == property.Flags }); k >= 0 {
			earlier = n.Members()[k]
		}
		if earlier != nil {
			earlier.SetValue(property.Value())
		} else {
			n.Append(property)
		}
	}
}

func (b *builder) prototypeProperty(prototype *node) *node {
	return b.property(ast.Init, b.text("__proto__", prototype.Origin.Offset), prototype, prototype.Origin.Offset)
}

func (b *builder) dataProperty(key, value *node, at int32) *node {
	op := ast.Init
	if value.Kind == ast.Closure && b.infos[value.Func().Index].Form == heap.Method {
		op = ast.Method
	}
	n := b.property(op, key, value, at)
	if n.Key().Kind == ast.String && n.Key().Text() == "__proto__" && op == ast.Init {
		n.Flags |= ast.Computed
	}
	return n
}

// The flag of an object literal's instruction for `__proto__: null`.
const hasNullPrototype = 1 << 4

func (b *builder) buildLiteral(i value, operands []*node) *node {
	in, at := b.at(i), b.offset(i)
	if in.Op == ir.RegExp {
		return b.make(ast.RegExp, at, b.constant(b.heap.Constant(b.code.Constant(in.A)), at), b.text(b.regExpFlags(in.B), at))
	}
	n := b.make(ast.Array, at)
	if in.Op == ir.Object {
		n.Kind = ast.Object
	}
	c := heap.Value{}
	switch in.Mode {
	case ir.Spread:
		n.SetParts([]*node{b.make(ast.Spread, at, operands[0])})
		b.setFilled(n, 1)
	case ir.Plain:
		if c = b.heap.Literal(b.code.Constant(in.A), in.Op == ir.Array); c.Kind != heap.Array && c.Kind != heap.Object {
			b.giveUpAt(i, "a literal cannot be read")
		}
		n = b.constant(c, at)
	}
	if in.Op == ir.Object && in.B&hasNullPrototype != 0 && !c.NullPrototype {
		n.SetMembers(append([]*node{b.prototypeProperty(b.make(ast.Null, at))}, n.Members()...))
	}
	return n
}

func (b *builder) regExpFlags(bits int32) string {
	var flags []byte
	for _, flag := range [...]struct {
		letter byte
		bit    int32
	}{{'d', 128}, {'g', 1}, {'i', 2}, {'l', 64}, {'m', 4}, {'s', 32}, {'u', 16}, {'v', 256}, {'y', 8}} {
		if bits&flag.bit != 0 {
			flags, bits = append(flags, flag.letter), bits&^flag.bit
		}
	}
	if bits != 0 {
		b.giveUpAt(b.now, "a regular expression has a flag that is not known")
	}
	return string(flags)
}

func (b *builder) setFilled(literal *node, count int) { put(&b.filled, literal, count) }

// fillLiteral puts a value into the literal that is being made.
func (b *builder) fillLiteral(i value, operands []*node) *node {
	in, at, literal := b.at(i), b.offset(i), operands[0]
	isOpen := literal.Kind == ast.Array || literal.Kind == ast.Object
	switch {
	case in.Op == ir.Define && literal.Kind == ast.This && (b.info.Form == heap.MemberInitializer || b.info.Form == heap.StaticInitializer):
		return b.make(kindField, at, operands[1], operands[2])
	case !isOpen:
		return b.fillTemporary(i, operands)
	case in.Op == ir.DefineElement:
		if index := operands[1]; index.Kind != ast.Number || int(index.Num()) >= len(literal.Elements()) || int(index.Num()) < b.filled[literal] {
			b.giveUpAt(i, "an element does not fit its array literal")
		}
		literal.Elements()[int(operands[1].Num())] = operands[2]
		b.setFilled(literal, int(operands[1].Num()))
	case in.Op == opAppend && in.Mode == ir.Hole:
		literal.Append(b.make(ast.Hole, at))
	case in.Op == opAppend && in.Mode == ir.Plain:
		literal.Append(operands[1])
	case in.Op == opAppend || in.Op == opSpreadInto:
		literal.Append(b.make(ast.Spread, at, operands[1]))
		b.setFilled(literal, len(literal.Parts()))
	case in.Op == opPrototype:
		literal.SetMembers(slices.Insert(literal.Members(), b.filled[literal], b.prototypeProperty(operands[1])))
		b.setFilled(literal, b.filled[literal]+1)
	default:
		replaced := b.takeReplacedValue(i, operands)
		properties := append(replaced, b.propertiesOf(i, operands)...)
		b.addProperties(literal, properties, in.Mode == ir.Late, in.Op == opAccessors && replaced == nil)
	}
	return literal
}

// takeReplacedValue finds a place for the values that V8 works out and drops before a method or
// accessor, since later members have their keys. Under its key, it replaces them just as well.
func (b *builder) takeReplacedValue(i value, operands []*node) []*node {
	var before []*node
	for k, operand := range operands[2:] {
		elements := operand.Elements()
		isMethod := last(elements).Is(ast.Closure) && b.infos[last(elements).Func().Index].Form == heap.Method
		if operand.Kind == ast.Sequence && (isMethod || b.at(i).Op == opAccessors) {
			before, operands[2+k] = append(before, elements[:len(elements)-1]...), last(elements)
		}
	}
	switch key := operands[1]; {
	case before == nil:
		return nil
	case b.at(i).Mode == ir.Late || !key.Kind.IsLiteral():
		operands[1] = b.make(ast.Sequence, key.Origin.Offset, append(before, key)...)
		return nil
	default:
		return []*node{b.dataProperty(key.Shallow(), b.joinExpressions(before[:len(before)-1], last(before)), b.offset(i))}
	}
}

func (b *builder) propertiesOf(i value, operands []*node) (properties []*node) {
	in, at, key := b.at(i), b.offset(i), operands[1]
	if key.Kind == ast.Sequence {
		key = b.make(kindKey, at, withoutConversion(key))
	}
	if in.Op == ir.Define {
		property := b.dataProperty(key, operands[2], at)
		if in.Mode == ir.Late && in.A == 0 && property.Has(ast.Computed) && property.Op == ast.Init && isAnonymous(operands[2]) {
			property.SetValue(b.unbound(operands[2]))
		}
		return []*node{property}
	}
	for k, op := range [...]ast.Op{ast.Get, ast.Set} {
		if accessor := operands[2+k]; accessor.Kind == ast.Closure {
			again := *key
			properties = append(properties, b.property(op, &again, accessor, at))
		} else if accessor.Kind != ast.Null {
			b.giveUpAt(i, "an accessor is split from its literal")
		}
	}
	return properties
}

// buildReplacedMethod is for a method that V8 creates and drops, since a later member has its key.
// Just before the first member with that key, it changes nothing.
func (b *builder) buildReplacedMethod(i value) bool {
	function, at := b.closureOf(i), b.offset(i)
	if function < 0 || b.infos[function].Form != heap.Method {
		return false
	}
	name := b.constant(b.infos[function].Name, at)
	method := b.property(ast.Method, name, b.closure(function, at), at)
	hasKey := func(member *node) bool {
		key, _ := member.KeyName()
		return member.Kind == ast.Property && key == name.Text()
	}
	for k := len(b.stack) - 1; k >= max(b.base, len(b.stack)-maxAbsorbed); k-- {
		if literal := b.stack[k].node; b.stack[k].kind == valueItem && literal.Is(ast.Object) && b.isPending(b.stack[k].value) {
			place := slices.IndexFunc(literal.Members(), hasKey)
			if place < 0 {
				break
			}
			literal.SetMembers(slices.Insert(literal.Members(), place, method))
			if place < b.filled[literal] {
				b.setFilled(literal, b.filled[literal]+1)
			}
			return true
		}
	}
	b.pushStatement(b.statement(b.make(ast.Object, at, method)), i)
	return true
}

func isAnonymous(n *node) bool {
	return n.Kind == ast.Closure && n.Func().Self == nil && n.Func().Name == ""
}

// addProperties fills the place that the template keeps for a key, if that keeps the order of effects.
func (b *builder) addProperties(literal *node, properties []*node, isLate, isPure bool) {
	from := b.filled[literal]
	if isPure {
		from = 0
	}
	if key := properties[0].Key(); !isLate && (key.Kind == ast.String || key.Kind == ast.Number) {
		for k := from; k < len(literal.Members()); k++ {
			if p := literal.Members()[k]; p.Kind == ast.Property && p.Value().Has(isToCome) && keyOf(p.Key()) == keyOf(key) {
				literal.SetMembers(slices.Replace(literal.Members(), k, k+1, properties...))
				b.setFilled(literal, max(b.filled[literal]+len(properties)-1, k+len(properties)))
				return
			}
		}
	}
	literal.Append(properties...)
	b.setFilled(literal, len(literal.Members()))
}

// fillTemporary adds to a literal that had to be kept in a variable before it was whole.
func (b *builder) fillTemporary(i value, operands []*node) *node {
	in, at, object := b.at(i), b.offset(i), operands[0]
	call := func(method string, args ...*node) *node {
		return b.make(ast.Call, at, append([]*node{b.builtin(at, "Object", method)}, args...)...)
	}
	from := func(properties ...*node) *node {
		return call("defineProperties", object, call("getOwnPropertyDescriptors", b.make(ast.Object, at, properties...)))
	}
	switch {
	case in.Op == opSpreadInto:
		return from(b.make(ast.Spread, at, operands[1]))
	case in.Op == ir.DefineElement:
		return from(b.dataProperty(operands[1], operands[2], at))
	case in.Op == opAppend && in.Mode != ir.Hole:
		element := operands[1]
		if in.Mode == ir.Spread {
			element = b.make(ast.Spread, at, element)
		}
		again, push := *object, b.make(ast.Call, at, b.member(object, b.text("push", at), at), element)
		if b.facts[i].uses == 0 {
			return push
		} else if object.Kind == ast.Identifier {
			return b.make(ast.Sequence, at, push, &again)
		}
	case in.Op == ir.Define && operands[1].Kind != ast.PrivateName && operands[2].Kind != ast.Closure:
		return from(b.propertiesOf(i, operands)...)
	case in.Op == ir.Define && operands[2].Kind == ast.Closure && b.infos[operands[2].Func().Index].Form != heap.Method:
		return from(b.propertiesOf(i, operands)...)
	}
	b.giveUpAt(i, "a literal is split by statements")
	return nil
}

// buildPrototypeStores undoes the fusing of `A.prototype.x = …` statements.
func (b *builder) buildPrototypeStores(i value, constructor *node, start value) {
	at := b.offset(i)
	c := b.heap.Literal(b.code.Constant(b.at(i).A), false)
	if c.Kind != heap.Object || constructor.Kind != ast.Identifier {
		b.giveUpAt(i, "the properties of a prototype cannot be read")
	}
	// The source named the variable in each statement.
	if top := b.top(); top != nil && top.kind == valueItem && top.node.Kind == ast.Identifier && b.facts[top.value].uses == 1 && b.facts[top.value].variable == constructor.Var() {
		constructor, start, b.stack = top.node, top.start, b.stack[:len(b.stack)-1]
	}
	for pairs := c.Elements; len(pairs) >= 2; pairs = pairs[2:] {
		prototype := b.member(b.identifier(constructor.Var(), at), b.text("prototype", at), at)
		b.pushStatement(b.statement(b.assign(b.member(prototype, b.constant(pairs[0], at), at), b.constant(pairs[1], at), at)), start)
	}
}
