package roundtrip

import (
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// effect is something that the program around a function could observe.
type effect struct {
	hash symbol // of all effects up to here
	name string
	at   ir.Value
}

// walker takes a function's instructions along the path that a seed picks.
type walker struct {
	*normalizer
	f         ir.Function
	incoming  ir.Register
	isModule  bool
	reached   []bool
	constants map[ir.Value]symbol
	slots     map[slot]symbol
	texts     map[symbol]text // the values that are certainly strings

	seed      symbol
	registers []symbol
	effects   []effect
	history   symbol
	isCut     bool // the path goes on after its last effect
	// stored has the captured variables that were set since the last effect, in any order.
	stored map[symbol]symbol
}

type slot struct {
	scope *heap.Scope
	index int32
}

func newWalker(h *heap.Heap) *walker {
	return &walker{normalizer: newNormalizer(h), slots: map[slot]symbol{}, stored: map[symbol]symbol{}}
}

func (w *walker) open(function int) bool {
	w.disassemble(function)
	if w.incoming = ir.NoRegister; w.heap.Function(function).Incoming != 0 {
		w.incoming = ir.Register(w.code.Register(w.heap.Function(function).Incoming).Index)
	}
	w.isModule = w.heap.Function(function).Form == heap.ModuleForm
	w.reached, w.constants = make([]bool, len(w.code.Instructions)), map[ir.Value]symbol{}
	w.texts = map[symbol]text{}
	return w.f.Build(w.heap, &w.code) == nil
}

// unknown makes some values such that tests go the other way. How many depends on the seed.
func (w *walker) unknown(s symbol) symbol {
	s = mix(s, w.seed)
	if few := [...]symbol{undefined, undefined, null, isFalse, isTrue, zero, zero + 1, zero + 2}; s>>8%(10<<(w.seed%3)) < symbol(len(few)) {
		return few[s>>32%symbol(len(few))]
	}
	return s
}

func (w *walker) toss(s symbol) symbol { return boolean(mix(s, w.seed)>>16%4 <= w.seed/3%3) }

func (w *walker) walk(seed uint64) []effect {
	f := &w.f
	w.seed, w.history, w.effects, w.isCut = symbol(seed), 0, w.effects[:0], false
	w.registers = append(w.registers[:0], make([]symbol, f.Accumulator()+1)...)
	for r := f.Receiver(); r <= f.Closure(); r++ {
		w.registers[r] = w.unknown(symbol(r - f.Receiver()))
	}
	if w.incoming != ir.NoRegister {
		w.registers[w.incoming] = w.unknown(named("new.target"))
	}
	clear(w.stored)
	const mostEffects = 100 // after which no loop is gone round again
	throwsAt := -1
	if seed%4 == 3 {
		throwsAt = 1 + int(seed/4)
	}
	for i, idle := ir.Value(0), 0; i != ir.None; idle++ {
		before := len(w.effects)
		w.reached[i] = true
		next := w.step(i)
		switch {
		case len(w.effects) == throwsAt && before < throwsAt && next == i+1:
			next = w.throw(i, mix(w.history, 1))
		case len(w.effects) > before:
			idle = 0
		case idle > 1<<12+int(f.Length):
			return append(w.effects, effect{name: "endless loop", at: i})
		}
		if i = next; i != ir.None && len(w.effects) >= mostEffects && f.Values[i].Op == ir.JumpBack {
			w.isCut = true
			break
		}
	}
	return w.effects
}

func (w *walker) effect(i ir.Value, name string, args ...symbol) symbol {
	var stores symbol
	for variable, value := range w.stored {
		stores += mix(variable, value)
	}
	clear(w.stored)
	w.history = mix(mix(w.history, stores, named(name)), args...)
	w.effects = append(w.effects, effect{w.history, name, i})
	return w.unknown(w.history)
}

func (w *walker) throw(i ir.Value, exception symbol) ir.Value {
	for _, h := range slices.Backward(w.f.Handlers) {
		if h.Start <= i && i < h.End {
			w.registers[w.f.Accumulator()] = exception
			return h.Target
		}
	}
	w.effect(i, "uncaught", exception)
	return ir.None
}

// step does one instruction and returns the next, or None.
func (w *walker) step(i ir.Value) ir.Value {
	in := &w.f.Values[i]
	args := make([]symbol, len(in.Args), 8+len(in.Args))
	for k, arg := range in.Args {
		if r := w.f.Values[arg].Dest; r == ir.NoRegister {
			args[k] = w.constantAt(arg)
		} else if r != w.f.Context() {
			args[k] = w.registers[r]
		}
	}
	switch in.Op {
	case ir.Jump, ir.JumpBack:
		return in.Target
	case ir.Branch:
		if w.test(in, args).isTruthy() != in.Not {
			return in.Target
		}
	case ir.Switch:
		for n, target := range w.f.Cases(i) {
			if args[0] == zero+symbol(n) {
				return target
			}
		}
	case ir.Return, ir.Abort:
		if w.isModule {
			args = nil // nothing sees the value of its last statement
		}
		w.effect(i, in.Op.String(), args...)
		return ir.None
	case ir.Throw:
		return w.throw(i, args[0])
	case ir.CheckInitialized:
		if args[0] == hole {
			return w.throw(i, named("not initialized"))
		}
	default:
		if in.Name == "ReThrow" {
			return w.throw(i, args[0])
		}
		result := w.result(i, args)
		if in.Dest != ir.NoRegister {
			w.registers[in.Dest] = result
		}
		for v := w.f.Length; hasParts[in.Op] && int(v) < len(w.f.Values) && w.f.Values[v].Op != ir.Entry; v++ {
			if part := &w.f.Values[v]; part.Op == ir.Part && part.Target == i {
				w.registers[part.Dest] = w.unknown(mix(w.history, symbol(part.A)))
			}
		}
	}
	return i + 1
}

var hasParts = map[ir.Op]bool{ir.ForIn: true, ir.FindConstructor: true, ir.IteratorNext: true, ir.Destructure: true}

func (w *walker) test(in *ir.Instruction, args []symbol) symbol {
	switch x := args[0]; in.Mode {
	case ir.True, ir.Boolean:
		return boolean(x.isTruthy())
	case ir.LogicalNot:
		return boolean(!x.isTruthy())
	case ir.Undefined:
		return boolean(x == undefined)
	case ir.Null:
		return boolean(x == null)
	case ir.Nullish, ir.Undetectable:
		return boolean(x <= null)
	case ir.AnyObject:
		return boolean(x > null)
	case ir.StrictEqual, ir.Same:
		if y := args[1]; x == y || x < 2*zero && y < 2*zero || min(x, y) <= hole {
			return boolean(x == y)
		}
	case ir.TypeOf:
		if x.isInteger() {
			return boolean(in.A == 0)
		}
		return w.toss(mix(x, symbol(in.A)))
	}
	return w.toss(args[0] + args[1] + symbol(in.Mode/ir.KeysDone)*w.history)
}

func (w *walker) result(i ir.Value, args []symbol) symbol {
	in := &w.f.Values[i]
	switch in.Op {
	case ir.Nop, ir.PushContext, ir.PopContext, ir.SwapMessage, ir.Dispatch, ir.CheckSuperCalled, ir.CheckSuperNotCalled:
		return undefined
	case ir.Move:
		return args[0]
	case ir.Constant, ir.Closure, ir.RegExp, ir.Array, ir.Object, ir.TemplateObject, ir.Arguments, ir.Rest:
		return mix(w.constantAt(i), args...)
	case ir.LoadSlot, ir.LoadCell:
		if v, _ := ir.VariableOf(in); v.Name.Text == "this" {
			return w.unknown(0)
		}
		if value, isStored := w.stored[w.variable(in.Scope, in.Op == ir.LoadCell, in.A)]; isStored {
			return value
		}
		return w.unknown(mix(w.history, w.variable(in.Scope, in.Op == ir.LoadCell, in.A)))
	case ir.StoreSlot, ir.StoreCell:
		if v, _ := ir.VariableOf(in); args[1] != hole && v.Name.Text != "this" {
			w.stored[w.variable(in.Scope, in.Op == ir.StoreCell, in.A)] = args[1]
		}
		return args[1]
	case ir.NewContext:
		if in.Scope == nil || in.Scope.Type != heap.CatchScope && in.Scope.Type != heap.WithScope {
			return undefined
		}
	case ir.LoadGlobal:
		if n, isNumber := map[symbol]float64{textOf("NaN").symbol(): math.NaN(), textOf("Infinity").symbol(): math.Inf(1)}[args[0]]; isNumber {
			return number(n)
		}
	case ir.Test:
		return w.test(in, args)
	case ir.Unary, ir.Convert, ir.Binary:
		left, isText := w.texts[args[0]]
		switch right, isRightText := w.texts[args[len(args)-1]]; {
		case in.Mode == ir.String && isText:
			return args[0]
		case in.Mode == ir.String:
			w.effect(i, "to string", args...)
			return w.newText(text{w.history, textBase})
		case in.Mode == ir.Plus && isText && isRightText:
			return w.newText(left.plus(right))
		case in.Mode == ir.LogicalNot, in.Mode == ir.Boolean, in.Mode == ir.StrictEqual, in.Mode == ir.Same:
			return w.test(in, args)
		case in.Mode == ir.Equal && args[0].isInteger() && args[1].isInteger():
			return boolean(args[0] == args[1])
		case in.Op == ir.Unary && in.Mode == ir.Minus && args[0] == number(math.Inf(1)):
			return number(math.Inf(-1))
		case in.Mode == ir.Numeric:
			return args[0]
		case in.Mode >= ir.Equal && in.Mode <= ir.In:
			return w.toss(w.effect(i, in.Mode.String(), args...) + w.history)
		case in.Mode == ir.BitOr && args[0].isInteger() && args[1] == zero:
			return args[0]
		}
	case ir.Runtime:
		// Most of a generator comes after it is resumed in the ordinary way.
		if in.Name == "GeneratorGetResumeMode" && w.seed%4 != 2 {
			return zero
		} else if strings.HasPrefix(in.Name, "CreatePrivate") && strings.HasSuffix(in.Name, "Symbol") {
			return undefined // the slot that it goes to has its name
		}
	}
	return w.effect(i, strings.TrimSpace(in.Op.String()+in.Mode.String()+in.Name), args...)
}

func (w *walker) newText(t text) symbol {
	w.texts[t.symbol()] = t
	return t.symbol()
}

func (w *walker) constantAt(v ir.Value) symbol {
	s, isKnown := w.constants[v]
	if in := &w.f.Values[v]; !isKnown {
		switch n, isInteger := w.f.Integer(v); {
		case isInteger:
			s = zero + symbol(n)
		case in.Op == ir.Constant && in.Mode != ir.Pool:
			s = map[ir.Mode]symbol{ir.Null: null, ir.False: isFalse, ir.True: isTrue, ir.Hole: hole}[in.Mode]
		case in.Op == ir.Arguments || in.Op == ir.Rest || in.Op == ir.RegExp || in.Mode != ir.Plain && in.Mode != ir.Pool:
			s = mix(named(in.Op.String()), symbol(in.Mode), symbol(map[bool]int32{true: in.B}[in.Op == ir.RegExp]))
			if in.Op == ir.RegExp {
				s = mix(s, named(w.constant("", w.code.Constant(in.A))))
			}
		case in.Op == ir.Constant && w.heap.Constant(w.code.Constant(in.A)).Kind == heap.String:
			s = w.newText(textOf(w.heap.Constant(w.code.Constant(in.A)).Text))
		default:
			s = named(w.constant(map[ir.Op]string{ir.Array: "ArrayLiteral", ir.Object: "ObjectLiteral"}[in.Op], w.code.Constant(in.A)))
		}
		w.constants[v] = s
	}
	return s
}

// variable knows one by its name, and by how many of that name it hides.
func (w *walker) variable(scope *heap.Scope, isCell bool, index int32) symbol {
	key := slot{scope, index}
	if isCell {
		key.index += 1 << 30
	}
	s, isKnown := w.slots[key]
	if isKnown || scope == nil {
		return s
	}
	name := scope.Cells[index].Name
	if !isCell {
		name = scope.Slots[index].Name
	}
	s = named(name.Text)
	for outer := scope.Outer; outer != nil; outer = outer.Outer {
		if slices.ContainsFunc(outer.Slots, func(v heap.Variable) bool { return v.Name.Ref == name.Ref && v.Name.Ref.Kind != decode.NoValue }) {
			s++
		}
	}
	w.slots[key] = s
	return s
}
