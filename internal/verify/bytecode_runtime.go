package verify

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
)

// thrownBy has the functions of V8's runtime that only throw.
var thrownBy = map[string]value{
	"ThrowIteratorResultNotAnObject": typeError, "ThrowSymbolIteratorInvalid": typeError,
	"ThrowSymbolAsyncIteratorInvalid": typeError, "ThrowThrowMethodMissing": typeError,
	"ThrowPatternAssignmentNonCoercible": typeError, "ThrowCalledNonCallable": typeError,
	"ThrowConstAssignError": typeError, "ThrowUsingAssignError": typeError, "ThrowStaticPrototypeError": typeError,
	"ThrowUnsupportedSuperError": referenceError,
}

func rejects(name string) bool {
	return name == "AsyncFunctionReject" || name == "AsyncGeneratorReject" || name == "RejectPromise"
}

func (b *bytecode) runtime(i ir.Value, in *ir.Instruction) {
	dest, args := b.register(in.Dest), in.Args
	if thrown, ok := thrownBy[in.Name]; ok {
		b.doubtIfOld()
		b.throw(b.constant(thrown))
		return
	}
	switch in.Name {
	case "DeclareGlobals", "DeclareGlobalsForInterpreter", "DeclareModuleExports":
		b.declare(args[0])
		return
	case "LoadLookupSlotForCall":
		b.loadForCall(i, in)
	case "DeleteLookupSlot":
		b.deleteByName(i, in)
	case "ResolvePossiblyDirectEval":
		b.derive(dest, directEval, b.operand(args[0]), b.operand(args[3]))
	case "ReThrow":
		b.throw(b.operand(args[0]))
	case "NewTypeError":
		b.set(dest, typeError)
	case "NewReferenceError":
		b.set(dest, referenceError)
	case "IsJSReceiver":
		b.test(dest, b.operand(args[0]), isObject)
	case "ToString":
		b.act(dest, convertingToString, b.operand(args[0]))
	case "ToName":
		b.act(dest, convertingToKey, b.operand(args[0]))
	case "Call":
		b.call(dest, plainArguments, args)
	case "reflect_apply":
		b.call(dest, inOneArray, args)
	case "reflect_construct":
		b.construct(dest, inOneArray, args[0], args[1:2])
	case "GetImportMetaObject":
		b.set(dest, importMeta)
	case "GetModuleNamespace":
		request, _ := b.f.Integer(args[0])
		b.set(dest, namespaceValue(b.heap.Module().Requests[request].Specifier.Text))
	case "DynamicImportCall":
		b.importCall(dest, args[1:])
	default:
		if !b.objectRuntime(in) && !b.classRuntime(in) && !b.resumableRuntime(i, in) && !b.resourceRuntime(in) {
			b.cannotModel("it calls V8's runtime function «" + in.Name + "», which the verifier does not model")
		}
	}
	b.doubtIfOld()
}

// The phases of an import.
var evaluationPhase, sourcePhase, deferPhase = stringValue("evaluation"), stringValue("source"), stringValue("defer")

func (b *bytecode) importCall(dest operand, args []ir.Value) {
	specifier, options, phase := args[0], args[1:], evaluationPhase
	if b.habits.EvaluationPhase > 0 && len(options) > 0 {
		switch number, _ := b.f.Integer(options[0]); {
		case number == 0:
			phase = sourcePhase
		case number < b.habits.EvaluationPhase:
			phase = deferPhase
		}
		options = options[1:]
	}
	b.act(dest, importing, b.constant(phase), b.operand(specifier))
	b.more(b.all(options)...)
}

func (b *bytecode) objectRuntime(in *ir.Instruction) (isKnown bool) {
	dest, args := b.register(in.Dest), b.all(in.Args)
	switch in.Name {
	case "InternalSetPrototype":
		b.do(settingPrototype, args[:2]...)
	case "CopyDataProperties":
		b.do(spreadingIntoObject, args[:2]...)
	case "DefineGetterPropertyUnchecked", "DefineSetterPropertyUnchecked":
		b.do(definingAccessor, args[:3]...)
	case "DefineAccessorPropertyUnchecked":
		for half, accessor := range in.Args[2:4] {
			if b.closureOf(accessor) >= 0 {
				b.do(definingAccessor, args[0], args[1], args[2+half])
			}
		}
	case "CopyDataPropertiesWithExcludedProperties", "CopyDataPropertiesWithExcludedPropertiesOnStack":
		b.act(dest, takingRest, args...)
	case "CreateDataProperty", "AddPrivateField", "DefineObjectOwnProperty":
		b.define(in)
	case "GetProperty":
		b.act(dest, getting, args[:2]...)
	case "SetKeyedProperty", "SetProperty", "SetNamedProperty":
		// Old versions have this for a literal's numbered properties, and for any store in code that runs once.
		if l := b.literals[b.f.Root(in.Args[0])]; l != nil && len(l.rest) > 0 {
			b.define(in)
		} else {
			b.do(setting, args[0], args[1], args[2], b.constant(booleanValue(b.info.Strict)))
			b.move(dest, args[2])
		}
	case "ToFastProperties":
		b.move(dest, args[0])
	default:
		return false
	}
	return true
}

func (b *bytecode) resumableRuntime(i ir.Value, in *ir.Instruction) (isKnown bool) {
	dest, args, name := b.register(in.Dest), b.all(in.Args), in.Name
	switch {
	case name == "CreateJSGeneratorObject", name == "AsyncFunctionEnter", name == "GeneratorClose":
		b.set(dest, internalValue)
	case name == "async_function_promise_create", name == "async_function_promise_release":
		b.set(dest, internalValue)
	case name == "ResolvePromise" && b.root(in.Args[0]).Name == "async_function_promise_create":
		// The oldest versions go on to return the promise, which from here on stands for its value.
		b.move(b.register(b.at(b.f.Root(in.Args[0])+1).Dest), args[1])
		b.move(args[0], args[1])
	case name == "GeneratorGetResumeMode":
		b.resumeMode(dest)
	case name == "CreateIterResultObject":
		b.derive(dest, iteratorResult, args[0], args[1])
	case name == "GeneratorYieldResult":
		if b.root(in.Args[0]).Name == "CreateJSGeneratorObject" {
			args = args[1:]
		}
		b.derive(dest, iteratorResult, args[0], b.constant(falseValue))
	case name == "CreateAsyncFromSyncIterator":
		b.act(dest, adaptingIterator, args[0])
	case strings.HasPrefix(name, "AsyncFunctionAwait"), strings.HasPrefix(name, "AsyncGeneratorAwait"),
		strings.HasPrefix(name, "async_function_await"):
		b.act(b.sent, awaiting, args[1])
		b.isWaiting = true
	case strings.HasPrefix(name, "AsyncGeneratorYield"), name == "AsyncGeneratorResolve" && b.at(i+1).Op == ir.Suspend:
		b.act(b.sent, yielding, args[1])
		b.isWaiting = true
	case name == "AsyncFunctionResolve", name == "AsyncGeneratorResolve":
		b.move(dest, args[1])
	case rejects(name):
		b.move(thrownRegister, args[1])
		b.jump(uncaught)
	default:
		return false
	}
	return true
}

func (b *bytecode) resourceRuntime(in *ir.Instruction) (isKnown bool) {
	const rethrowToken = 0
	dest, args := b.register(in.Dest), b.all(in.Args)
	switch in.Name {
	case "InitializeDisposableStack":
		// All that is kept of a stack is whether it holds anything.
		b.set(dest, falseValue)
	case "AddDisposableValue", "AddAsyncDisposableValue":
		b.do(addingResource, b.constant(booleanValue(in.Name == "AddAsyncDisposableValue")), args[1])
		b.set(b.register(b.at(b.f.Root(in.Args[0])+1).Dest), trueValue)
		b.move(dest, args[1])
	case "DisposeDisposableStack":
		b.dispose(dest, args[0], args[1], b.integer(rethrowToken), args[2])
	case "HandleExceptionsInDisposeDisposableStack":
		b.do(notingDisposalError, args[1])
		b.set(dest, trueValue)
	default:
		return false
	}
	return true
}
