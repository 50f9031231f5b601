package verify

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// literal is an array or object that V8 copies from a template and then fills. The language adds
// each part in the order of the text, so a constant is translated straight after the part before it.
type literal struct {
	rest      []heap.Value // the elements of the template, or its keys and values, that are not translated yet
	done      int32        // elements
	filled    []int32      // the indices that the bytecode fills
	hasSpread bool
	accessors map[value][]int // the functions for each key
}

func (b *bytecode) literalOf(v ir.Value) *literal {
	v = b.f.Root(v)
	if b.literals[v] == nil {
		put(&b.literals, v, &literal{})
	}
	return b.literals[v]
}

func (b *bytecode) constantOf(in *ir.Instruction) value {
	switch in.Mode {
	case ir.Integer:
		return numberValue(float64(in.A))
	case ir.Null:
		return nullValue
	case ir.True:
		return trueValue
	case ir.False:
		return falseValue
	case ir.Hole:
		return holeValue
	case ir.Pool:
		return b.pooled(b.raw.Constant(in.A))
	}
	return undefinedValue
}

func (b *bytecode) pooled(ref decode.Value) value {
	v, isKnown := b.constants[ref]
	if isKnown {
		return v
	}
	if v = internalValue; !b.isTable(ref) {
		v = b.valueOf(b.heap.Constant(ref))
	}
	if v != unknownName {
		put(&b.constants, ref, v)
	}
	return v
}

// isTable recognises the constants that are for V8's runtime alone, without reading them.
func (b *bytecode) isTable(ref decode.Value) bool {
	kind := b.heap.Outline(ref, heap.InPool).Kind
	return kind >= heap.Array && kind != heap.FunctionValue
}

// unknownName stands for all the built-in names that are not known.
var unknownName = named("unknown name", isOtherString)

func (b *bytecode) valueOf(c heap.Value) value {
	switch c.Kind {
	case heap.Undefined:
		return undefinedValue
	case heap.Null:
		return nullValue
	case heap.Bool:
		return booleanValue(c.Bool)
	case heap.Hole:
		return holeValue
	case heap.Number:
		return numberValue(c.Number)
	case heap.BigInt:
		return bigIntValue(c.BigInt.String())
	case heap.String:
		return stringValue(c.Text)
	case heap.Symbol:
		return symbolValue(c.Text)
	case heap.FunctionValue:
		return closureValue(b.heap.Cache.FunctionOf(c.Ref))
	case heap.Unknown:
		b.cannotConfirm("it uses a built-in name that is not known")
		return unknownName
	}
	return internalValue
}

// closureOf returns the function that a value is a new closure of, or -1.
func (b *bytecode) closureOf(v ir.Value) int {
	if in := b.root(v); in.Op == ir.Closure {
		return b.heap.Cache.FunctionOf(b.raw.Constant(in.A))
	}
	return -1
}

func (b *bytecode) creation(i ir.Value, in *ir.Instruction) {
	dest := b.register(in.Dest)
	switch in.Op {
	case ir.Closure:
		b.set(dest, closureValue(b.closureOf(i)))
	case ir.RegExp:
		b.set(dest, regExpValue(b.pooled(b.raw.Constant(in.A)), in.B))
	case ir.TemplateObject:
		var strings value
		for _, raw := range b.heap.Constant(b.raw.Constant(in.A)).Elements {
			strings = templateValue(strings, b.valueOf(raw))
		}
		b.set(dest, strings)
	case ir.Arguments:
		b.set(dest, argumentsObject)
	case ir.Rest:
		b.set(dest, numbered(restArrays, int(b.f.Parameters), isPlainObject))
	case ir.Array:
		b.array(i, in)
	case ir.Object:
		b.object(i, in)
	case ir.DefineElement:
		b.fills(i, in)
	case ir.Define:
		b.define(in)
	case ir.SetPrototypeProperties:
		b.prototypeStores(i, in)
	default:
		b.cannotModel("it has an instruction «" + b.raw.Opcode(&b.raw.Instructions[i]).Name + "», which the verifier does not model")
	}
}

func (b *bytecode) template(in *ir.Instruction) heap.Value {
	if in.Mode != ir.Plain {
		return heap.Value{}
	}
	template := b.heap.Literal(b.raw.Constant(in.A), in.Op != ir.Object && in.Op != ir.SetPrototypeProperties)
	if template.Kind == heap.Unknown {
		b.cannotModel("a literal cannot be read")
	}
	return template
}

func (b *bytecode) array(i ir.Value, in *ir.Instruction) {
	dest := b.register(in.Dest)
	if in.Mode == ir.Spread {
		b.act(b.scratch, creatingArray)
		b.do(spreadingIntoArray, b.scratch, b.operand(in.Args[0]))
		b.move(dest, b.scratch)
		return
	}
	b.act(dest, creatingArray)
	if elements := b.template(in).Elements; len(elements) > 0 {
		l := b.literalOf(i)
		l.rest = elements
		b.constantElements(dest, l)
	}
}

func (b *bytecode) constantElements(array operand, l *literal) {
	for ; len(l.rest) > 0 && (len(l.filled) == 0 || l.filled[0] != l.done); l.rest, l.done = l.rest[1:], l.done+1 {
		b.do(appending, array, b.constantPart(l.rest[0], b.scratch))
	}
}

// maxSteps bounds what the literals of a function may unfold to: a few bytes can stand for millions of holes.
const maxSteps = 1 << 21

// constantPart makes a constant, in the registers from free on if it is a literal.
func (b *bytecode) constantPart(c heap.Value, free operand) operand {
	if len(b.steps) > maxSteps {
		panic(tooLargeReason)
	}
	b.registers = max(b.registers, int(free)+1)
	switch c.Kind {
	case heap.Array:
		b.act(free, creatingArray)
		for _, element := range c.Elements {
			b.do(appending, free, b.constantPart(element, free+1))
		}
	case heap.Object:
		b.act(free, creatingObject, b.constant(booleanValue(c.NullPrototype)))
		b.constantProperties(free, &literal{rest: b.withoutRepeats(c.Elements, nil)}, free+1)
	default:
		return b.constant(b.valueOf(c))
	}
	return free
}

var lengthKey = stringValue("length")

func (b *bytecode) findElement(i ir.Value, in *ir.Instruction) {
	if b.root(in.Args[0]).Op != ir.Array {
		return
	}
	if !b.f.FillsElement(i) {
		if b.addsHole(in) {
			b.skipLength(in.Args[2], map[ir.Value]bool{})
		}
		return
	}
	l := b.literalOf(in.Args[0])
	if index, isConstant := b.f.Integer(in.Args[1]); isConstant {
		l.filled = append(l.filled, index)
	} else {
		l.hasSpread = true
		b.skipLength(in.Args[1], map[ir.Value]bool{})
	}
}

// addsHole recognises `array.length = ++index`, which is a hole after a spread.
func (b *bytecode) addsHole(set *ir.Instruction) bool {
	array, stored := b.root(set.Args[0]), b.root(set.Args[2])
	return array.Op == ir.Array && (array.Mode == ir.Spread || b.literalOf(set.Args[0]).hasSpread) &&
		stored.Mode == ir.Increment && b.at(set.Args[1]).Op == ir.Constant && b.constantOf(b.at(set.Args[1])) == lengthKey
}

// skipLength takes out V8's reckoning of the index after a spread, which is always the array's end.
func (b *bytecode) skipLength(index ir.Value, seen map[ir.Value]bool) {
	index = b.f.Root(index)
	if seen[index] || b.skipped[index] {
		return
	}
	seen[index] = true
	switch in := b.at(index); {
	case in.Op == ir.Phi:
		for input := range b.f.Inputs(index) {
			b.skipLength(input, seen)
		}
	case in.Op == ir.Unary && in.Mode == ir.Increment:
		put(&b.skipped, index, true)
		b.skipLength(in.Args[0], seen)
	case in.Op == ir.Get:
		*in = ir.Instruction{Op: ir.Constant, Mode: ir.Integer, Dest: in.Dest, Target: ir.None, Context: in.Context}
	}
}

// fills translates a store if it adds to an array literal.
func (b *bytecode) fills(i ir.Value, in *ir.Instruction) bool {
	array := b.operand(in.Args[0])
	if !b.f.FillsElement(i) {
		if !b.addsHole(in) {
			return false
		}
		b.doubt("it sets the length of an array literal")
		b.do(appending, array, b.constant(holeValue))
		return true
	}
	b.do(appending, array, b.operand(in.Args[2]))
	if l := b.literals[b.f.Root(in.Args[0])]; l != nil && len(l.rest) > 0 {
		l.rest, l.filled, l.done = l.rest[1:], l.filled[1:], l.done+1
		b.constantElements(array, l)
	}
	return true
}

// findAccessors notes those of an object literal, which V8 defines after its other properties.
func (b *bytecode) findAccessors(i ir.Value, in *ir.Instruction) {
	// A literal that begins with a spread has no template to keep their places.
	if in.Name != "DefineAccessorPropertyUnchecked" || b.root(in.Args[0]).Mode == ir.Spread {
		return
	}
	l, key := b.literalOf(in.Args[0]), b.constantOf(b.root(in.Args[1]))
	for _, accessor := range in.Args[2:4] {
		if function := b.closureOf(accessor); function >= 0 {
			put(&l.accessors, key, append(l.accessors[key], function))
		}
	}
	put(&b.skipped, i, true)
}

// hasNullPrototype is the flag of an object literal's instruction for `__proto__: null`.
const hasNullPrototype = 1 << 4

func (b *bytecode) object(i ir.Value, in *ir.Instruction) {
	dest, template := b.register(in.Dest), b.template(in)
	b.act(dest, creatingObject, b.constant(booleanValue(template.NullPrototype || in.B&hasNullPrototype != 0)))
	if in.Mode == ir.Spread {
		b.do(spreadingIntoObject, dest, b.operand(in.Args[0]))
	}
	if len(template.Elements) > 0 {
		l := b.literalOf(i)
		l.rest = b.withoutRepeats(template.Elements, l.accessors)
		b.constantProperties(dest, l, b.scratch)
	}
}

// withoutRepeats keeps a key that is there twice in its first place, with its last value.
func (b *bytecode) withoutRepeats(pairs []heap.Value, accessors map[value][]int) []heap.Value {
	keys := b.keys[:0]
	for k := 0; k < len(pairs); k += 2 {
		keys = append(keys, b.valueOf(pairs[k]))
	}
	slices.Sort(keys)
	if b.keys = keys; len(slices.Compact(keys)) == len(pairs)/2 {
		return pairs
	}
	var kept []heap.Value
	places := map[value]int{}
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		key := b.valueOf(pairs[0])
		place, isRepeated := places[key]
		if !isRepeated || key == unknownName {
			places[key], kept = len(kept), append(kept, pairs[:2]...)
			continue
		}
		if kept[place+1] = pairs[1]; len(accessors[key]) < 2 {
			b.repeatsKey = true
		}
	}
	return kept
}

func (b *bytecode) constantProperties(object operand, l *literal, free operand) {
	for ; len(l.rest) >= 2; l.rest = l.rest[2:] {
		key := b.valueOf(l.rest[0])
		switch functions := l.accessors[key]; {
		case functions != nil:
			for _, function := range functions {
				b.do(definingAccessor, object, b.constant(key), b.constant(closureValue(function)))
			}
		case l.rest[1].Kind == heap.Computed:
			return
		default:
			b.do(definingInLiteral, object, b.constant(key), b.constantPart(l.rest[1], free), b.constant(falseValue))
		}
	}
}

func (b *bytecode) define(in *ir.Instruction) {
	object, key, defined := b.operand(in.Args[0]), b.operand(in.Args[1]), b.operand(in.Args[2])
	switch holder := b.root(in.Args[0]); {
	case b.isBrand(in.Args[1]):
		// The language marks an instance as having its class's private methods unasked.
	case holder.Op == ir.Entry || holder.Op == ir.LoadSlot:
		b.do(definingField, object, key, defined)
	default:
		function := b.closureOf(in.Args[2])
		isNamed := in.Mode == ir.Late && in.A != 0 && function >= 0 && b.heap.Form(function) != heap.Constructor
		b.do(definingInLiteral, object, key, defined, b.constant(booleanValue(isNamed)))
		if l := b.literals[b.f.Root(in.Args[0])]; l != nil && len(l.rest) >= 2 {
			l.rest = l.rest[2:]
			b.constantProperties(object, l, b.scratch)
		}
	}
}

// prototypeStores is the statements `A.prototype.key = constant`, which V8 has fused.
func (b *bytecode) prototypeStores(i ir.Value, in *ir.Instruction) {
	constructor, source := b.operand(in.Args[0]), b.at(in.Args[0])
	for pairs := b.template(in).Elements; len(pairs) >= 2; pairs = pairs[2:] {
		if source.Op == ir.LoadSlot || source.Op == ir.LoadCell {
			b.variableInScope(source)
		}
		b.act(b.scratch, getting, constructor, b.constant(prototypeKey))
		b.do(setting, b.scratch, b.constant(b.valueOf(pairs[0])), b.constantPart(pairs[1], b.scratch+1), b.strictness(i))
	}
}

var prototypeKey = stringValue("prototype")
