package verify

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// slot is where the cache keeps a variable that closures share.
type slot struct {
	scope  *heap.Scope // nil if there is none
	index  int32
	isCell bool
}

func slotOf(in *ir.Instruction) slot {
	return slot{in.Scope, in.A, in.Op == ir.LoadCell || in.Op == ir.StoreCell}
}

// value names the variable; it is undefined if there is none.
func (s slot) value() value {
	switch {
	case s.scope == nil:
		return undefinedValue
	case s.isCell:
		return mix(mix(20, value(s.scope.Object)), value(s.index)).as(isSymbol)
	}
	return mix(mix(21, value(s.scope.Object)), value(s.index)).as(isSymbol)
}

func (s slot) variable() heap.Variable {
	switch {
	case s.scope == nil:
	case s.isCell:
		return s.scope.Cells[s.index]
	case uint(s.index) < uint(len(s.scope.Slots)):
		return s.scope.Slots[s.index]
	}
	return heap.Variable{}
}

func privateKey(scope *heap.Scope, index int32) value {
	return slot{scope: scope, index: index}.value()
}

func privateMethod(s slot) value { return s.value().as(isFunction) }

func brandOf(scope *heap.Scope) value { return privateKey(scope, -1) }

// fieldKey is the variable that keeps a field's computed key, by its number in its class.
func fieldKey(number string) value { return mix(22, hashOf(number)).as(isSymbol) }

// The variables that stand for a script's declaring a global, and giving it a function.
func declaredGlobal(name value) value { return mix(23, name).as(isSymbol) }
func globalFunction(name value) value { return mix(24, name).as(isSymbol) }

func isPrivateMethod(v heap.Variable) bool {
	return v.Mode >= heap.PrivateMethod && v.Mode <= heap.PrivateAccessors
}

// implicitValue returns the value of a slot that the language fills unasked, or 0.
func (b *bytecode) implicitValue(s slot) value {
	v := s.variable()
	name := v.Name.Text
	switch {
	case name == "" || name[0] != '.' && name[0] != '#' && name != "this" && name != "new.target":
		return 0
	case name == "this":
		return thisValue
	case strings.HasSuffix(name, "new.target"):
		return newTargetIn(&b.info)
	case isPrivateMethod(v):
		return privateMethod(s)
	case name[0] == '#':
		return s.value()
	case name == ".brand":
		return brandOf(s.scope)
	case name == ".this_function" || name == ".generator_object" || strings.HasSuffix(name, "home_object"):
		return internalValue
	}
	return 0
}

// newTargetIn knows that a generator or an async function is no constructor.
func newTargetIn(info *heap.Function) value {
	if isResumable(info) && info.Form != heap.Arrow {
		return undefinedValue
	}
	return newTargetValue
}

func (b *bytecode) variableInScope(in *ir.Instruction) {
	s := slotOf(in)
	if s.scope == nil {
		b.cannotModel("which variable an instruction means cannot be told")
		return
	}
	isLoad, implicit := in.Op == ir.LoadSlot || in.Op == ir.LoadCell, b.implicitValue(s)
	exception, isException := b.catches[s.scope]
	variable, name := s.value(), s.variable().Name.Text
	number, isFieldKey := strings.CutPrefix(name, ".class-field-")
	if isFieldKey {
		variable = fieldKey(number)
	}
	switch {
	case isLoad && implicit != 0:
		b.set(b.register(in.Dest), implicit)
	case isLoad && isException:
		b.move(b.register(in.Dest), exception)
	case isLoad:
		if !s.isCell && s.variable().Mode == heap.Const && !b.unchanging[variable] && !b.makes(s.scope) {
			grow.Put(&b.unchanging, variable, true)
		}
		b.load(b.register(in.Dest), variable)
	case implicit != 0, b.root(in.Args[1]).Mode == ir.Hole:
		// A dead zone follows from the kind of the variable, which is compared where the tree declares it.
	case b.root(in.Args[1]).Op == ir.Arguments && name == "arguments" && !b.info.SimpleParameters && s.variable().Mode == heap.Let:
		// A parameter has that name, and its dead zone begins next.
	case s.scope.Type == heap.ClassScope && !isFieldKey:
		// A class's name for itself.
	case isException:
		b.move(exception, b.operand(in.Args[1]))
	default:
		b.store(variable, b.operand(in.Args[1]))
	}
}

func (b *bytecode) checkInitialized(in *ir.Instruction) {
	switch load := b.at(in.Args[0]); {
	case load.Op != ir.LoadSlot && load.Op != ir.LoadCell:
		b.throwIf(b.operand(in.Args[0]), isHole, referenceError)
	case b.implicitValue(slotOf(load)) == 0 && !strings.HasPrefix(slotOf(load).variable().Name.Text, ".class-field-"):
		b.do(checkingInitialized, b.constant(slotOf(load).value()))
	}
}

// hasUnnamedException recognises the scope of a `catch` that has a pattern or nothing, which no closure can see.
func hasUnnamedException(scope *heap.Scope) bool {
	return scope != nil && scope.Type == heap.CatchScope && exceptionSlot(scope).variable().Name.Text == ".catch"
}

func exceptionSlot(scope *heap.Scope) slot {
	return slot{scope: scope, index: int32(len(scope.Slots) - 1)}
}

func (b *bytecode) newContext(in *ir.Instruction) {
	switch exception, isUnnamed := b.catches[in.Scope]; {
	case in.Scope == nil:
		b.cannotModel("a scope cannot be read")
	case isUnnamed:
		b.move(exception, b.operand(in.Args[1]))
	case in.Scope.Type == heap.CatchScope:
		b.store(exceptionSlot(in.Scope).value(), b.operand(in.Args[1]))
	}
	b.set(b.register(in.Dest), internalValue)
}

// scopeAt returns the scope of the context that an instruction runs in; nil for the global one.
func (b *bytecode) scopeAt(i ir.Value) *heap.Scope {
	if i == ir.None || i >= b.f.Length || b.at(i).Context == ir.LostContext {
		return nil
	}
	return b.f.Contexts[b.at(i).Context].Scope
}

// makes reports whether the function creates the context of a scope.
func (b *bytecode) makes(scope *heap.Scope) bool {
	return slices.ContainsFunc(b.f.Contexts[1:], func(context ir.Context) bool { return context.Scope == scope })
}

// lookUp finds a name from a scope outward, and counts the `with` statements on the way.
func (c *cache) lookUp(scope *heap.Scope, name string) (found slot, withs int) {
	for ; scope != nil; scope = scope.Outer {
		if scope.Type == heap.WithScope {
			withs++
		} else if found = c.slotNamed(scope, name); found.scope != nil {
			break
		}
	}
	return found, withs
}

// withValue says where a name is looked for: in some objects, and then in a variable or the globals.
func withValue(otherwise slot, withs int) value { return numbered(otherwise.value(), withs, isSymbol) }

// The uses of a name inside `with`.
var (
	forValue, forTypeOf = falseValue, trueValue
	forCall             = nullValue
)

// nameUse is an instruction's use of a variable by its name.
type nameUse struct {
	name  operand
	text  string
	slot  slot
	withs int
}

func (b *bytecode) nameUse(i, name ir.Value) nameUse {
	use := nameUse{name: b.constant(b.constantOf(b.root(name)))}
	switch op := b.at(i).Op; {
	case op != ir.LoadGlobal && op != ir.StoreGlobal:
		use.text = b.heap.Constant(b.f.Constant(name)).Text
		use.slot, use.withs = b.lookUp(b.scopeAt(i), use.text)
	case b.scriptScope != nil:
		use.slot = b.slotNamed(b.scriptScope, b.heap.Constant(b.f.Constant(name)).Text)
	}
	return use
}

func (b *bytecode) variableByName(i ir.Value, in *ir.Instruction) {
	use := b.nameUse(i, in.Args[0])
	switch {
	case in.Op == ir.LoadGlobal || in.Op == ir.LoadLookup:
		b.loadByName(b.register(in.Dest), use, booleanValue(in.Mode == ir.TypeOf))
	case use.withs > 0:
		b.do(storingInWith, use.name, b.constant(withValue(use.slot, use.withs)), b.operand(in.Args[1]), b.strictness(i))
	case use.slot.scope == nil:
		b.do(storingGlobal, use.name, b.operand(in.Args[1]), b.strictness(i))
	default:
		if mode := use.slot.variable().Mode; mode == heap.Const || mode == heap.FunctionName {
			b.doubt("it assigns to a constant by its name")
		}
		b.store(use.slot.value(), b.operand(in.Args[1]))
	}
}

// loadByName leaves out the variables that a direct eval may add, as both sides would see the same ones.
func (b *bytecode) loadByName(dest operand, use nameUse, purpose value) {
	switch {
	case b.read(nil, use.name) == thisName:
		b.set(dest, thisValue)
	case use.withs > 0:
		b.act(dest, loadingInWith, use.name, b.constant(withValue(use.slot, use.withs)), b.constant(purpose))
	case use.slot.scope == nil && use.text == "undefined":
		b.set(dest, undefinedValue)
	case use.slot.scope == nil:
		b.act(dest, loadingGlobal, use.name, b.constant(booleanValue(purpose == forTypeOf)))
	case b.implicitValue(use.slot) != 0:
		b.set(dest, b.implicitValue(use.slot))
	default:
		b.load(dest, use.slot.value())
	}
}

var thisName = stringValue("this")

func (b *bytecode) loadForCall(i ir.Value, in *ir.Instruction) {
	use, callee, receiver := b.nameUse(i, in.Args[0]), b.parts[i][0], b.parts[i][1]
	if b.loadByName(callee, use, forCall); use.withs > 0 {
		b.derive(receiver, receiverInWith, callee, callee)
	} else {
		b.set(receiver, undefinedValue)
	}
}

func (b *bytecode) deleteByName(i ir.Value, in *ir.Instruction) {
	if use := b.nameUse(i, in.Args[0]); use.withs == 0 && use.slot.scope != nil {
		b.doubt("it deletes a variable that eval may have declared")
		b.set(b.register(in.Dest), falseValue)
	} else {
		b.act(b.register(in.Dest), deletingName, use.name, b.constant(withValue(use.slot, use.withs)))
	}
}

func (b *bytecode) declare(list ir.Value) {
	for _, declared := range b.heap.Declarations(b.f.Constant(list)) {
		variable := slot{scope: b.info.Scope, index: declared.Cell, isCell: true}.value()
		if b.info.Form != heap.ModuleForm {
			name := b.valueOf(declared.Name)
			b.store(declaredGlobal(name), b.constant(trueValue))
			variable = globalFunction(name)
		}
		if declared.Function >= 0 {
			b.store(variable, b.constant(closureValue(declared.Function)))
		}
	}
}
