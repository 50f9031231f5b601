package idioms

import (
	"strconv"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/unit"
)

// findCalls gives each call the form that it has in JavaScript, where the callee implies `this`.
func (fi *Finder) findCalls() {
	for i := range fi.IR.Length {
		switch in := fi.At(i); in.Op {
		case ir.Runtime:
			fi.findRuntimeOperation(i)
		case ir.GetSuper:
			fi.becomeSuperMember(i, in.Args)
		case ir.Call:
			fi.findCall(i, in.Mode, in.Args)
		case ir.Construct:
			fi.findConstruct(i, in.Mode, in.Args[0], in.Args[1], in.Args[2:])
		}
		// No variable has a literal before it is whole.
		if in := fi.At(i); in.Op == code.SpreadInto || in.Op == code.Accessors || in.Op == code.Prototype {
			for literal := in.Args[0]; fi.At(literal).Op == ir.Move; literal = fi.At(literal).Args[0] {
				fi.NoteTemporary(fi.At(literal).Dest)
			}
		}
	}
}

func (fi *Finder) becomeSuperMember(i value, args []value) {
	fi.Become(i, code.SuperMember, args[2]).A = int32(args[0])
}

func (fi *Finder) findCall(i value, mode ir.Mode, args []value) {
	if len(args) < 2 {
		fi.GiveUpAt(i, "a call has no receiver")
	}
	callee, receiver := fi.Root(args[0]), args[1]
	kind := int32(code.GivenReceiver)
	switch {
	case callee.Op == ir.Runtime && callee.Name == "ResolvePossiblyDirectEval":
		resolve := fi.IR.Root(args[0])
		if text := fi.IR.Root(callee.Args[1]); mode == code.Listed && fi.At(text).Op == ir.Get {
			fi.Become(text, code.Hidden)
		}
		fi.Forward(resolve, callee.Args[0])
		kind = code.DirectEval
	case callee.Op == ir.LoadLookup && callee.Mode == ir.Method:
		kind = code.MethodReceiver
	case fi.IsConstant(receiver, ir.Undefined) && (callee.Op != ir.Get || !fi.Same(callee.Args[0], receiver)):
		kind = code.NoReceiver
	case fi.Plain[i]:
	case callee.Op == ir.Get && fi.Same(callee.Args[0], receiver), callee.Op == code.SuperMember && (fi.isThis(receiver) || fi.Same(value(callee.A), receiver)):
		kind = code.MethodReceiver
	}
	if kind != code.GivenReceiver {
		args[1] = args[0]
		args = args[1:]
	}
	in := fi.Become(i, code.Apply, args...)
	in.Mode, in.A = mode, kind
}

func (fi *Finder) findConstruct(i value, mode ir.Mode, constructor, newTarget value, args []value) {
	from := fi.IR.Root(constructor)
	if fi.At(from).Op == ir.Part {
		from = fi.At(from).Target
	}
	switch op := fi.At(from).Op; {
	case op == ir.SuperConstructor || op == ir.FindConstructor:
		fi.findSuperCall(i, from)
		fi.Become(i, code.SuperCall, args...).Mode = mode
	case newTarget == ir.None || fi.Same(constructor, newTarget):
		fi.Become(i, code.New, append([]value{constructor}, args...)...).Mode = mode
	default:
		fi.GiveUpAt(i, "a constructor is called with another new.target")
	}
}

// findSuperCall takes out the look-up of the parent's constructor, with its short cut past
// default constructors.
func (fi *Finder) findSuperCall(i, lookup value) {
	if check := fi.Previous(i); fi.Is(check, ir.CheckConstructor, ir.Plain) {
		fi.Erase(check)
	}
	if skip := fi.Next(lookup + 1); fi.At(lookup).Op == ir.FindConstructor && fi.Is(skip, ir.Branch, ir.True) {
		joined := fi.At(skip).Target
		fi.Erase(skip)
		// The instance is whichever of the two the next instructions read.
		for reader := joined; reader < min(joined+16, fi.IR.Length); reader++ {
			for _, arg := range fi.At(reader).Args {
				if phi := fi.IR.Root(arg); fi.At(phi).Op == ir.Phi && fi.At(phi).Target == joined && fi.joined(phi, i) {
					fi.Forward(phi, i)
				}
			}
		}
	}
	fi.Become(lookup, code.Hidden)
}

func (fi *Finder) findRuntimeOperation(i value) {
	in := fi.At(i)
	switch args := in.Args; in.Name {
	case "reflect_apply":
		fi.findCall(i, code.Listed, args)
	case "reflect_construct":
		newTarget := ir.None
		if len(args) > 2 {
			newTarget = args[2]
		}
		fi.findConstruct(i, code.Listed, args[0], newTarget, args[1:2])
	case "LoadLookupSlotForCall":
		fi.findLookupForCall(i)
	case "LoadFromSuper", "LoadKeyedFromSuper":
		fi.becomeSuperMember(i, args)
	case "StoreToSuper", "StoreKeyedToSuper", "StoreToSuper_Strict", "StoreToSuper_Sloppy", "StoreKeyedToSuper_Strict", "StoreKeyedToSuper_Sloppy":
		fi.Become(i, code.SetSuper, args[2], args[3])
	case "SetProperty":
		// A literal has it for an index. For a name, it is an assignment in code that runs only once.
		if key := fi.Heap.Constant(fi.IR.Constant(args[1])); key.Kind == heap.Unknown || key.Kind == heap.String && !isIndexText(key.Text) {
			fi.Become(i, ir.Set, args[:3]...)
		} else {
			fi.Become(i, ir.Define, args[:3]...)
		}
	case "CreateDataProperty", "AddPrivateField", "DefineObjectOwnProperty", "SetKeyedProperty":
		fi.Become(i, ir.Define, args[:3]...)
	case "InternalSetPrototype":
		fi.Become(i, code.Prototype, args...)
	case "CopyDataProperties":
		fi.Become(i, code.SpreadInto, args...)
	case "AppendElement":
		fi.Become(i, code.Append, args...)
	case "DefineAccessorPropertyUnchecked":
		fi.Become(i, code.Accessors, args[:4]...)
	case "DefineGetterPropertyUnchecked":
		fi.Become(i, code.Accessors, args[0], args[1], args[2], fi.NewConstant(ir.Null)).Mode = ir.Late
	case "DefineSetterPropertyUnchecked":
		fi.Become(i, code.Accessors, args[0], args[1], fi.NewConstant(ir.Null), args[2]).Mode = ir.Late
	case "CopyDataPropertiesWithExcludedProperties", "CopyDataPropertiesWithExcludedPropertiesOnStack":
		in = fi.Become(i, code.ObjectRest, args[0])
		if in.A = int32(len(args) - 1); in.A > 0 {
			in.B = int32(fi.IR.Root(args[1]))
		}
	case "ThrowPatternAssignmentNonCoercible":
		fi.findCoercibleCheck(i)
	case "ThrowConstAssignError", "ThrowUsingAssignError":
		fi.Become(i, code.StoreConstant, fi.assignedValue(i))
	case "GetModuleNamespace":
		fi.findNamespaceImport(i)
	case "DynamicImportCall":
		fi.findImportCall(i)
	case "AddDisposableValue", "AddAsyncDisposableValue":
		in.Args = args[1:2]
	case "DeclareGlobals", "DeclareGlobalsForInterpreter", "DeclareModuleExports":
		in.A, in.Args = fi.Root(args[0]).A, nil
	}
}

// assignedValue finds the right side of an assignment to a constant. V8 has no use for it, so it
// may not even have loaded it, and then the accumulator holds something else.
func (fi *Finder) assignedValue(throw value) value {
	start := throw
	if check := fi.Previous(throw); fi.Is(check, ir.CheckInitialized, ir.Plain) {
		start = min(check, fi.At(check).Args[0])
	}
	assigned := fi.At(start).Acc
	made := fi.IR.Root(assigned)
	isOwn := func(v value) bool {
		return fi.Root(v).Op == code.Hidden || fi.Root(v).Op == ir.Nop || fi.Root(v).Op == ir.Entry && fi.Root(v).Dest == fi.IR.Accumulator() || fi.IsConstant(v, ir.Hole)
	}
	isLeftOver := isOwn(assigned)
	if made >= fi.IR.Length && fi.At(made).Op == ir.Phi {
		for input := range fi.IR.Inputs(made) {
			isLeftOver = isLeftOver || isOwn(input)
		}
		made = fi.At(made).Target - 1
	}
	isStored := start == throw && start > 0 && fi.At(start-1).Op == ir.Move && fi.At(start-1).Dest != fi.IR.Accumulator() && fi.Same(start-1, assigned)
	if isLeftOver || made < fi.Previous(start) || made >= fi.IR.Length || isStored && fi.Root(assigned).Op != code.Each {
		return fi.NewConstant(ir.Undefined)
	}
	return assigned
}

// findLookupForCall leaves it to `with` to give the callee its receiver.
func (fi *Finder) findLookupForCall(i value) {
	fi.Become(i, ir.LoadLookup, fi.At(i).Args...).Mode = ir.Method
	fi.eachPart(i, func(part value) {
		if fi.At(part).A == 0 {
			fi.Forward(part, i)
		} else {
			fi.Become(part, code.Hidden)
		}
	})
}

// eachPart visits the results of an instruction. Those of all are in order, so one cursor finds them.
func (fi *Finder) eachPart(i value, visit func(value)) {
	for fi.nextPart = max(fi.nextPart, fi.IR.Length); fi.At(fi.nextPart).Op != ir.Entry; fi.nextPart++ {
		if in := fi.At(fi.nextPart); in.Op == ir.Part && in.Target > i {
			return
		} else if in.Op == ir.Part && in.Target == i {
			visit(fi.nextPart)
		}
		if int(fi.nextPart)+1 == len(fi.IR.Values) {
			return
		}
	}
}

// findCoercibleCheck recognises the test with which a pattern begins if no load would make it.
func (fi *Finder) findCoercibleCheck(throw value) {
	test := fi.Previous(fi.Previous(throw))
	if fi.Is(test, ir.Branch, ir.Null) {
		test = fi.Previous(test)
	}
	m := fi.match(max(test, 0))
	tested := m.arg(m.start, 0)
	failed := m.branch(ir.Nullish, tested, true)
	passed := m.jump()
	m.label(failed)
	m.runtime("ThrowPatternAssignmentNonCoercible")
	m.label(passed)
	if m.collapse() {
		fi.Become(test, code.Coercible, tested)
		if kept := test - 1; kept >= 0 && fi.At(kept).Op == ir.Move && fi.Same(kept, tested) {
			fi.NoteTemporary(fi.At(kept).Dest)
		}
	}
}

// findImportCall drops the importing function, and keeps in B the phase that newer versions pass.
func (fi *Finder) findImportCall(i value) {
	in := fi.At(i)
	if in.Args, in.B = in.Args[1:], -1; len(in.Args) < 2 {
		return
	}
	if phase, ok := fi.IR.Integer(in.Args[1]); ok && fi.EvaluationPhase > 0 {
		in.B, in.Args = phase, append(in.Args[:1], in.Args[2:]...)
	}
}

func isIndexText(text string) bool {
	index, err := strconv.ParseUint(text, 10, 32)
	return err == nil && strconv.FormatUint(index, 10) == text
}

// findNamespaceImport leaves it to the import declaration to set the variable, whose value stays as a leaf.
func (fi *Finder) findNamespaceImport(i value) {
	request, _ := fi.IR.Integer(fi.At(i).Args[0])
	if module := fi.Heap.Module(); fi.Index != 0 || module == nil || uint(request) >= uint(len(module.Requests)) {
		fi.GiveUpAt(i, "it takes the namespace of a module that is not imported")
	}
	v := &ast.Variable{Key: ast.Key{Kind: ast.Register, Function: int32(fi.Index), Index: int32(fi.At(i + 1).Dest), Offset: fi.Offset(i + 1)}}
	if store := fi.Next(i + 1); store < fi.IR.Length && (fi.At(store).Op == ir.StoreSlot || fi.At(store).Op == ir.StoreCell) && fi.Same(fi.At(store).Args[1], i) {
		v = fi.SlotVariable(fi.At(store))
		fi.Erase(store)
	}
	fi.Local(v).IsDeclared = true
	fi.Become(i, code.Namespace).A = int32(len(fi.Result.Namespaces))
	fi.Result.Namespaces = append(fi.Result.Namespaces, unit.Namespace{Request: int(request), Variable: v})
}
