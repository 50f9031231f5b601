package verify

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// bytecode translates one function's instructions after another to steps, and reuses its memory.
type bytecode struct {
	code
	*cache
	*doubts
	raw       decode.Code
	f         ir.Function
	info      heap.Function
	constants map[decode.Value]value
	list      []operand
	keys      []value

	idioms
}

// idioms is what is known of the function at hand beyond single instructions.
type idioms struct {
	// sent is the register for what a resumed function gets, and those from scratch on are free.
	sent, scratch operand
	parts         map[ir.Value][]operand // the registers of an instruction's several results
	// skipped instructions are part of an idiom that another translates.
	skipped                       map[ir.Value]bool
	tables                        map[ir.Value]operand // the register that each jump table of a `switch` tests
	literals                      map[ir.Value]*literal
	classes                       map[ir.Value]*classExtras // by the closure of the constructor
	catches                       map[*heap.Scope]operand
	scopeOwners                   map[*heap.Scope]ir.Value // likewise
	privateMethods                map[*heap.Scope]value
	hasStarted, shiftsResumeModes bool
	// isWaiting says that the next Suspend belongs to an action that is already translated.
	isWaiting bool
}

func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// open reads a function's instructions.
func (b *bytecode) open(index int, info heap.Function) error {
	b.info = info
	b.heap.Cache.Disassemble(index, &b.raw)
	return b.f.Build(b.heap, &b.raw)
}

func (b *bytecode) translate() {
	b.reset()
	b.sent = b.register(b.f.Accumulator()) + 1
	b.idioms = idioms{sent: b.sent, scratch: b.sent + 1}
	b.labels = append(b.labels, make([]labelState, b.f.Length)...)
	b.findIdioms()
	b.enter()
	handlers, ends := b.f.Handlers, []ir.Value{b.f.Length}
	for i := range b.f.Length {
		for ends[len(ends)-1] <= i {
			ends, b.region = ends[:len(ends)-1], b.regions[b.region].parent
		}
		for ; len(handlers) > 0 && handlers[0].Start == i; handlers = handlers[1:] {
			if h := handlers[0]; h.End > i {
				ends, b.region = append(ends, h.End), b.newRegion(b.regionOf(h))
			}
		}
		b.bind(labelOf(i))
		if b.source = b.raw.Instructions[i].Offset; b.skipped == nil || !b.skipped[i] {
			b.instruction(i, &b.f.Values[i])
		}
	}
	b.registers = max(b.registers, int(b.scratch)+2)
	b.finish()
}

func labelOf(i ir.Value) label { return firstLabel + label(i) }

func (b *bytecode) register(r ir.Register) operand {
	if r == ir.NoRegister {
		return unusedRegister
	}
	return firstRegister + operand(r)
}

func (b *bytecode) at(v ir.Value) *ir.Instruction   { return &b.f.Values[v] }
func (b *bytecode) root(v ir.Value) *ir.Instruction { return &b.f.Values[b.f.Root(v)] }

// operand takes from the data flow only which register an instruction names.
func (b *bytecode) operand(v ir.Value) operand {
	if in := b.at(v); in.Dest != ir.NoRegister {
		return b.register(in.Dest)
	}
	return b.constant(b.constantOf(b.at(v)))
}

// all returns operands that are valid until it is called again.
func (b *bytecode) all(values []ir.Value) []operand {
	b.list = b.list[:0]
	for _, v := range values {
		b.list = append(b.list, b.operand(v))
	}
	return b.list
}

func (b *bytecode) enter() {
	b.source = 0
	b.set(b.register(b.f.Receiver()), thisValue)
	b.set(b.register(b.f.Closure()), ownClosure)
	for i := range b.f.Parameters {
		b.set(b.register(b.f.Receiver()+1+i), numbered(parameters, int(i), isAnything))
	}
	if b.info.Incoming != 0 && !isResumable(&b.info) {
		b.set(b.register(ir.Register(b.raw.Register(b.info.Incoming).Index)), newTargetValue)
	}
}

func isResumable(info *heap.Function) bool {
	return info.Async || info.Generator || info.Form == heap.ModuleForm
}

func (b *bytecode) regionOf(h ir.Handler) region {
	// An async function's own handler only passes the exception on to its promise.
	for i := h.Target; i < b.f.Length && b.at(i).Op.FallsThrough() && b.at(i).Target == ir.None; i++ {
		if in := b.at(i); in.Op == ir.Runtime && rejects(in.Name) {
			return region{handler: uncaught, exception: thrownRegister, parent: b.region}
		} else if in.Op == ir.Runtime || in.Op > ir.PopContext && in.Op != ir.SwapMessage {
			break
		}
	}
	return region{handler: labelOf(h.Target), exception: b.register(b.f.Accumulator()), parent: b.region}
}

func (b *bytecode) findIdioms() {
	for v := b.f.Length; b.at(v).Op != ir.Entry; v++ {
		if part := b.at(v); part.Op == ir.Part {
			put(&b.parts, part.Target, append(b.parts[part.Target], b.register(part.Dest)))
		}
	}
	for i := range b.f.Length {
		switch in := b.at(i); in.Op {
		case ir.Switch:
			b.findTableGuard(i)
			b.findResumeModes(i)
			b.findToken(i, in)
		case ir.Binary:
			if in.Mode == ir.Same {
				b.findToken(i, in)
			}
		case ir.Set, ir.DefineElement:
			b.findElement(i, in)
			b.findFieldInitializer(in)
		case ir.Get:
			b.findNeedlessBrandCheck(i, in)
		case ir.StoreSlot:
			b.findPrivateMethod(in)
		case ir.Runtime:
			b.findAccessors(i, in)
			b.findClass(in)
		case ir.NewContext:
			if hasUnnamedException(in.Scope) {
				put(&b.catches, in.Scope, b.scratch)
				b.scratch++
			}
		}
	}
}

func (b *bytecode) instruction(i ir.Value, in *ir.Instruction) {
	dest := b.register(in.Dest)
	switch in.Op {
	case ir.Nop, ir.PushContext, ir.PopContext, ir.Dispatch, ir.CheckSuperNotCalled, ir.CheckConstructor:
	case ir.Move:
		b.move(dest, b.operand(in.Args[0]))
	case ir.Constant:
		b.set(dest, b.constantOf(in))
	case ir.SwapMessage:
		b.set(dest, internalValue)
	case ir.Debugger:
		b.do(debugging)
	case ir.LoadGlobal, ir.StoreGlobal, ir.LoadLookup, ir.StoreLookup:
		b.variableByName(i, in)
	case ir.LoadSlot, ir.LoadCell, ir.StoreSlot, ir.StoreCell:
		b.variableInScope(in)
	case ir.CheckInitialized:
		b.checkInitialized(in)
	case ir.CheckSuperCalled:
		b.do(checkingInitialized, b.constant(thisValue))
	case ir.NewContext:
		b.newContext(in)
	case ir.Get, ir.GetSuper, ir.GetPrivate, ir.SetPrivate, ir.Set, ir.Delete:
		b.property(i, in)
	case ir.Binary:
		b.binary(dest, in.Mode, b.operand(in.Args[0]), b.operand(in.Args[1]))
	case ir.Unary, ir.Convert:
		b.unary(dest, in.Mode, b.operand(in.Args[0]))
	case ir.Test:
		b.test(dest, b.operand(in.Args[0]), b.testedTypes(in))
	case ir.Call:
		b.call(dest, formOf(in.Mode), in.Args)
	case ir.Construct:
		b.construct(dest, formOf(in.Mode), in.Args[0], in.Args[2:])
	case ir.Runtime:
		b.runtime(i, in)
	case ir.SuperConstructor:
		b.set(dest, parentClass)
	case ir.FindConstructor:
		// It may skip default constructors, which comes to the same as calling them.
		b.set(b.parts[i][0], falseValue)
		b.set(b.parts[i][1], parentClass)
	case ir.ForIn:
		b.forIn(i, in)
	case ir.GetIterator:
		b.iterator(dest, in)
	case ir.Jump, ir.JumpBack, ir.Branch, ir.Switch, ir.Return, ir.Throw, ir.Suspend, ir.Resume:
		b.control(i, in)
	default:
		b.creation(i, in)
	}
}

func (b *bytecode) property(i ir.Value, in *ir.Instruction) {
	dest, args := b.register(in.Dest), b.all(in.Args)
	switch in.Op {
	case ir.Get:
		if b.isInternalKey(in.Args[1]) {
			b.set(dest, internalValue)
		} else {
			b.act(dest, getting, args...)
		}
	case ir.GetSuper:
		b.act(dest, gettingSuper, args[2])
	case ir.GetPrivate:
		b.act(dest, getting, args[1], b.constant(privateKey(in.Scope, in.A)))
	case ir.SetPrivate:
		b.do(setting, args[1], b.constant(privateKey(in.Scope, in.A)), args[2], b.constant(trueValue))
	case ir.Delete:
		b.act(dest, deleting, args[0], args[1], b.strictness(i))
	case ir.Set:
		if !b.fills(i, in) && !b.isInternalKey(in.Args[1]) {
			b.do(setting, args[0], args[1], args[2], b.strictness(i))
		}
	}
}

func (b *bytecode) strictness(i ir.Value) operand {
	scope := b.scopeAt(i)
	return b.constant(booleanValue(b.info.Strict || scope != nil && scope.Strict))
}

// isInternalKey recognises the properties in which V8 keeps a class's field initializer and a method's home.
func (b *bytecode) isInternalKey(key ir.Value) bool {
	in := b.at(key)
	if in.Op != ir.Constant || in.Mode != ir.Pool {
		return false
	}
	v := b.constantOf(in)
	return v == fieldsSymbol || v == homeSymbol
}

var fieldsSymbol, homeSymbol = symbolValue("class_fields_symbol"), symbolValue("home_object_symbol")

// operatorValue names an operator by its spelling, which is all that the two sides share.
func operatorValue(spelling string) value { return stringValue(spelling) }

func (b *bytecode) binary(dest operand, mode ir.Mode, left, right operand) {
	switch {
	case mode == ir.StrictEqual || mode == ir.Same:
		b.equal(dest, left, right)
	case mode == ir.Equal:
		b.act(dest, comparingLoosely, left, right)
	case mode == ir.Plus:
		b.act(dest, adding, left, right)
	case mode < ir.Equal:
		b.act(dest, calculating, b.constant(operatorValue(mode.String())), left, right)
	default:
		b.act(dest, comparing, b.constant(operatorValue(mode.String())), left, right)
	}
}

func (b *bytecode) unary(dest operand, mode ir.Mode, from operand) {
	switch mode {
	case ir.Increment:
		b.arithmetic(dest, incremented, from)
	case ir.Decrement:
		b.arithmetic(dest, decremented, from)
	case ir.Minus:
		b.arithmetic(dest, negated, from)
	case ir.BitNot:
		b.arithmetic(dest, inverted, from)
	case ir.LogicalNot:
		b.test(dest, from, ^isTruthy)
	case ir.Boolean:
		b.test(dest, from, isTruthy)
	case ir.TypeOf:
		b.derive(dest, typeOf, from, from)
	case ir.Number:
		b.act(dest, convertingToNumber, from)
	case ir.Numeric:
		b.act(dest, convertingToNumeric, from)
	case ir.Name:
		b.act(dest, convertingToKey, from)
	case ir.String:
		b.act(dest, convertingToString, from)
	default:
		b.act(dest, convertingToObject, from)
	}
}

// typesByNumber is in the order in which TestTypeOf numbers them.
var typesByNumber = [...]types{
	isNumber, isString, isSymbol, isBoolean, isBigInt, isUndefined, isFunction, isPlainObject | isNull,
}

func (b *bytecode) testedTypes(in *ir.Instruction) types {
	switch in.Mode {
	case ir.True:
		return isTruthy
	case ir.Null:
		return isNull
	case ir.Undefined:
		return isUndefined
	case ir.Nullish, ir.Undetectable:
		return isNullish
	case ir.AnyObject:
		return isObject
	}
	const bigInt = 4
	if in.A >= bigInt && !b.habits.HasBigIntType {
		return typesByNumber[in.A+1]
	}
	return typesByNumber[in.A]
}

func formOf(mode ir.Mode) value {
	if mode == ir.Spread {
		return lastIsSpread
	}
	return plainArguments
}

// call takes the function, the receiver and the arguments.
func (b *bytecode) call(dest operand, form value, args []ir.Value) {
	// The language runs a class's field initializer unasked.
	if callee := b.root(args[0]); callee.Op == ir.Get && b.isInternalKey(callee.Args[1]) || b.isEmptyInitializer(b.closureOf(args[0])) {
		return
	}
	operands := b.all(args)
	b.act(dest, calling, b.constant(form))
	b.more(operands...)
}

func (b *bytecode) construct(dest operand, form value, constructor ir.Value, args []ir.Value) {
	from := b.root(constructor)
	if from.Op == ir.Part {
		from = b.at(from.Target)
	}
	if from.Op == ir.SuperConstructor || from.Op == ir.FindConstructor {
		b.act(dest, constructingParent, b.constant(form))
	} else {
		b.act(dest, constructing, b.constant(form), b.operand(constructor))
	}
	b.more(b.all(args)...)
}

func (b *bytecode) iterator(dest operand, in *ir.Instruction) {
	b.doubtIfOld()
	if in.Mode == ir.Method {
		b.act(dest, getting, b.operand(in.Args[0]), b.constant(iteratorSymbol))
	} else {
		b.getIterator(dest, b.operand(in.Args[0]))
	}
}

func (b *bytecode) forIn(i ir.Value, in *ir.Instruction) {
	dest := b.register(in.Dest)
	switch in.Mode {
	case ir.Enumerate:
		b.act(dest, listingKeys, b.operand(in.Args[0]))
	case ir.Prepare:
		keys := b.register(b.f.Accumulator())
		// The oldest versions list the keys in this instruction too.
		if i > 0 && b.at(i-1).Op == ir.Convert {
			keys = b.scratch
			b.act(keys, listingKeys, b.operand(i-1))
		}
		for _, part := range b.parts[i] {
			b.move(part, keys)
		}
	case ir.Continue:
		b.act(dest, askingForKey, b.operand(in.Args[1]))
	case ir.Next:
		b.act(dest, takingKey, b.operand(in.Args[0]))
	default:
		b.set(dest, zero)
	}
}
