package lift

import (
	"strconv"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// findCalls gives each call the form that it has in JavaScript, where the callee implies `this`.
func (b *builder) findCalls() {
	for i := range b.f.Length {
		switch in := b.at(i); in.Op {
		case ir.Runtime:
			b.findRuntimeOperation(i)
		case ir.GetSuper:
			b.becomeSuperMember(i, in.Args)
		case ir.Call:
			b.findCall(i, in.Mode, in.Args)
		case ir.Construct:
			b.findConstruct(i, in.Mode, in.Args[0], in.Args[1], in.Args[2:])
		}
		// No variable has a literal before it is whole.
		if in := b.at(i); in.Op == opSpreadInto || in.Op == opAccessors || in.Op == opPrototype {
			for literal := in.Args[0]; b.at(literal).Op == ir.Move; literal = b.at(literal).Args[0] {
				b.noteTemporary(b.at(literal).Dest)
			}
		}
	}
}

func (b *builder) becomeSuperMember(i value, args []value) {
	b.become(i, opSuperMember, args[2]).A = int32(args[0])
}

func (b *builder) findCall(i value, mode ir.Mode, args []value) {
	callee, receiver := b.root(args[0]), args[1]
	kind := int32(givenReceiver)
	switch {
	case callee.Op == ir.Runtime && callee.Name == "ResolvePossiblyDirectEval":
		resolve := b.f.Root(args[0])
		if text := b.f.Root(callee.Args[1]); mode == listed && b.at(text).Op == ir.Get {
			b.become(text, opHidden)
		}
		b.forward(resolve, callee.Args[0])
		kind = directEval
	case callee.Op == ir.LoadLookup && callee.Mode == ir.Method:
		kind = methodReceiver
	case b.isConstant(receiver, ir.Undefined) && (callee.Op != ir.Get || !b.same(callee.Args[0], receiver)):
		kind = noReceiver
	case b.plain[i]:
	case callee.Op == ir.Get && b.same(callee.Args[0], receiver), callee.Op == opSuperMember && (b.isThis(receiver) || b.same(value(callee.A), receiver)):
		kind = methodReceiver
	}
	if kind != givenReceiver {
		args[1] = args[0]
		args = args[1:]
	}
	in := b.become(i, opApply, args...)
	in.Mode, in.A = mode, kind
}

func (b *builder) findConstruct(i value, mode ir.Mode, constructor, newTarget value, args []value) {
	from := b.f.Root(constructor)
	if b.at(from).Op == ir.Part {
		from = b.at(from).Target
	}
	switch op := b.at(from).Op; {
	case op == ir.SuperConstructor || op == ir.FindConstructor:
		b.findSuperCall(i, from)
		b.become(i, opSuperCall, args...).Mode = mode
	case newTarget == ir.None || b.same(constructor, newTarget):
		b.become(i, opNew, append([]value{constructor}, args...)...).Mode = mode
	default:
		b.giveUpAt(i, "a constructor is called with another new.target")
	}
}

// findSuperCall takes out the look-up of the parent's constructor, with its short cut past
// default constructors.
func (b *builder) findSuperCall(i, lookup value) {
	if check := b.previous(i); b.is(check, ir.CheckConstructor, ir.Plain) {
		b.erase(check)
	}
	if skip := b.next(lookup + 1); b.at(lookup).Op == ir.FindConstructor && b.is(skip, ir.Branch, ir.True) {
		joined := b.at(skip).Target
		b.erase(skip)
		// The instance is whichever of the two the next instructions read.
		for reader := joined; reader < min(joined+16, b.f.Length); reader++ {
			for _, arg := range b.at(reader).Args {
				if phi := b.f.Root(arg); b.at(phi).Op == ir.Phi && b.at(phi).Target == joined && b.joined(phi, i) {
					b.forward(phi, i)
				}
			}
		}
	}
	b.become(lookup, opHidden)
}

func (b *builder) findRuntimeOperation(i value) {
	in := b.at(i)
	switch args := in.Args; in.Name {
	case "reflect_apply":
		b.findCall(i, listed, args)
	case "reflect_construct":
		newTarget := ir.None
		if len(args) > 2 {
			newTarget = args[2]
		}
		b.findConstruct(i, listed, args[0], newTarget, args[1:2])
	case "LoadLookupSlotForCall":
		b.findLookupForCall(i)
	case "LoadFromSuper", "LoadKeyedFromSuper":
		b.becomeSuperMember(i, args)
	case "StoreToSuper", "StoreKeyedToSuper", "StoreToSuper_Strict", "StoreToSuper_Sloppy", "StoreKeyedToSuper_Strict", "StoreKeyedToSuper_Sloppy":
		b.become(i, opSetSuper, args[2], args[3])
	case "SetProperty":
		// A literal has it for an index. For a name, it is an assignment in code that runs only once.
		if key := b.heap.Constant(b.f.Constant(args[1])); key.Kind == heap.Unknown || key.Kind == heap.String && !isIndexText(key.Text) {
			b.become(i, ir.Set, args[:3]...)
		} else {
			b.become(i, ir.Define, args[:3]...)
		}
	case "CreateDataProperty", "AddPrivateField", "DefineObjectOwnProperty", "SetKeyedProperty":
		b.become(i, ir.Define, args[:3]...)
	case "InternalSetPrototype":
		b.become(i, opPrototype, args...)
	case "CopyDataProperties":
		b.become(i, opSpreadInto, args...)
	case "AppendElement":
		b.become(i, opAppend, args...)
	case "DefineAccessorPropertyUnchecked":
		b.become(i, opAccessors, args[:4]...)
	case "DefineGetterPropertyUnchecked":
		b.become(i, opAccessors, args[0], args[1], args[2], b.newConstant(ir.Null)).Mode = ir.Late
	case "DefineSetterPropertyUnchecked":
		b.become(i, opAccessors, args[0], args[1], b.newConstant(ir.Null), args[2]).Mode = ir.Late
	case "CopyDataPropertiesWithExcludedProperties", "CopyDataPropertiesWithExcludedPropertiesOnStack":
		in = b.become(i, opObjectRest, args[0])
		if in.A = int32(len(args) - 1); in.A > 0 {
			in.B = int32(b.f.Root(args[1]))
		}
	case "ThrowPatternAssignmentNonCoercible":
		b.findCoercibleCheck(i)
	case "ThrowConstAssignError", "ThrowUsingAssignError":
		b.become(i, opStoreConstant, b.assignedValue(i))
	case "GetModuleNamespace":
		b.findNamespaceImport(i)
	case "DynamicImportCall":
		b.findImportCall(i)
	case "AddDisposableValue", "AddAsyncDisposableValue":
		in.Args = args[1:2]
	case "DeclareGlobals", "DeclareGlobalsForInterpreter", "DeclareModuleExports":
		in.A, in.Args = b.root(args[0]).A, nil
	}
}

// assignedValue finds the right side of an assignment to a constant. V8 has no use for it, so it
// may not even have loaded it, and then the accumulator holds something else.
func (b *builder) assignedValue(throw value) value {
	start := throw
	if check := b.previous(throw); b.is(check, ir.CheckInitialized, ir.Plain) {
		start = min(check, b.at(check).Args[0])
	}
	assigned := b.at(start).Acc
	made := b.f.Root(assigned)
	isOwn := func(v value) bool {
		return b.root(v).Op == opHidden || b.root(v).Op == ir.Nop || b.root(v).Op == ir.Entry && b.root(v).Dest == b.f.Accumulator() || b.isConstant(v, ir.Hole)
	}
	isLeftOver := isOwn(assigned)
	if made >= b.f.Length && b.at(made).Op == ir.Phi {
		for input := range b.f.Inputs(made) {
			isLeftOver = isLeftOver || isOwn(input)
		}
		made = b.at(made).Target - 1
	}
	before := b.at(start - 1)
	isStored := start == throw && before.Op == ir.Move && before.Dest != b.f.Accumulator() && b.same(start-1, assigned)
	if isLeftOver || made < b.previous(start) || made >= b.f.Length || isStored && b.root(assigned).Op != opEach {
		return b.newConstant(ir.Undefined)
	}
	return assigned
}

// findLookupForCall leaves it to `with` to give the callee its receiver.
func (b *builder) findLookupForCall(i value) {
	b.become(i, ir.LoadLookup, b.at(i).Args...).Mode = ir.Method
	b.eachPart(i, func(part value) {
		if b.at(part).A == 0 {
			b.forward(part, i)
		} else {
			b.become(part, opHidden)
		}
	})
}

// eachPart visits the results of an instruction. Those of all are in order, so one cursor finds them.
func (b *builder) eachPart(i value, visit func(value)) {
	for b.nextPart = max(b.nextPart, b.f.Length); b.at(b.nextPart).Op != ir.Entry; b.nextPart++ {
		if in := b.at(b.nextPart); in.Op == ir.Part && in.Target > i {
			return
		} else if in.Op == ir.Part && in.Target == i {
			visit(b.nextPart)
		}
		if int(b.nextPart)+1 == len(b.f.Values) {
			return
		}
	}
}

// findCoercibleCheck recognises the test with which a pattern begins if no load would make it.
func (b *builder) findCoercibleCheck(throw value) {
	test := b.previous(b.previous(throw))
	if b.is(test, ir.Branch, ir.Null) {
		test = b.previous(test)
	}
	m := b.match(max(test, 0))
	tested := m.arg(m.start, 0)
	failed := m.branch(ir.Nullish, tested, true)
	passed := m.jump()
	m.label(failed)
	m.runtime("ThrowPatternAssignmentNonCoercible")
	m.label(passed)
	if m.collapse() {
		b.become(test, opCoercible, tested)
		if kept := test - 1; kept >= 0 && b.at(kept).Op == ir.Move && b.same(kept, tested) {
			b.noteTemporary(b.at(kept).Dest)
		}
	}
}

// findImportCall drops the importing function, and keeps in B the phase that newer versions pass.
func (b *builder) findImportCall(i value) {
	in := b.at(i)
	if in.Args, in.B = in.Args[1:], -1; len(in.Args) < 2 {
		return
	}
	if phase, ok := b.f.Integer(in.Args[1]); ok && b.EvaluationPhase > 0 {
		in.B, in.Args = phase, append(in.Args[:1], in.Args[2:]...)
	}
}

func isIndexText(text string) bool {
	index, err := strconv.ParseUint(text, 10, 32)
	return err == nil && strconv.FormatUint(index, 10) == text
}
