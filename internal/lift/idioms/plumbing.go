package idioms

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
)

// dropPlumbing takes out what every function does to set up `this`, new.target and their
// like, which JavaScript does unasked.
func (fi *Finder) dropPlumbing() {
	fi.markEntries()
	for i := range fi.IR.Length {
		switch in := fi.At(i); in.Op {
		case ir.SwapMessage:
			fi.Become(i, code.Hidden)
		case ir.Dispatch:
			fi.Erase(i)
		case ir.PushContext:
			fi.NoteTemporary(in.Dest)
		case ir.LoadSlot, ir.StoreSlot:
			fi.dropSlotPlumbing(i)
		case ir.LoadGlobal, ir.LoadLookup:
			if fi.isKey(in.Args[0], "this") {
				fi.Become(i, code.This)
			} else if in.Op == ir.LoadLookup && (fi.isKey(in.Args[0], ".home_object") || fi.isKey(in.Args[0], ".static_home_object")) {
				fi.Become(i, code.Hidden)
			}
		case ir.TemplateObject:
			fi.NoteTemporary(fi.At(i + 1).Dest)
		case ir.GetPrivate, ir.SetPrivate:
			key := fi.IR.Add(ir.Instruction{Op: code.PrivateName, A: in.A, Scope: in.Scope, Dest: ir.NoRegister, Target: i, Acc: ir.None})
			if in = fi.At(i); in.Op == ir.GetPrivate {
				fi.Become(i, ir.Get, in.Args[1], key)
			} else {
				fi.Become(i, ir.Set, in.Args[1], key, in.Args[2])
			}
		case ir.Get, ir.Set:
			// Before it had a slot, the object that `super` starts from was a property of the method.
			if fi.isSymbol(in.Args[1]) && fi.isKey(in.Args[1], "@home_object_symbol") {
				fi.Become(i, code.Hidden)
			}
		case ir.Abort:
			fi.dropOldResumption(i)
		case ir.Runtime:
			fi.dropRuntimePlumbing(i)
		}
		fi.noteListRegisters(i)
	}
}

func (fi *Finder) isSymbol(v value) bool {
	root, _ := fi.Cache.Root(fi.IR.Constant(v))
	return root.Name != "" && !root.IsString
}

func (fi *Finder) markEntries() {
	incoming := ir.NoRegister
	if fi.Info.Incoming != 0 {
		incoming = ir.Register(fi.Bytecode.Register(fi.Info.Incoming).Index)
	}
	for v := fi.IR.Length; int(v) < len(fi.IR.Values); v++ {
		switch in := fi.At(v); {
		case in.Op != ir.Entry && in.Op != ir.Phi && in.Op != ir.Part:
		case in.Op == ir.Part:
			fi.NoteTemporary(in.Dest)
		case in.Dest == fi.IR.Receiver():
			in.Op = code.This
		case in.Dest == fi.IR.Context():
			in.Op = code.Hidden
		case in.Dest == incoming && fi.isResumable() && len(fi.IR.Writes(incoming)) > 0:
			in.Op = code.Hidden
		case in.Dest == incoming && in.Op == ir.Entry:
			in.Op = code.NewTarget
		}
	}
}

func (fi *Finder) isResumable() bool {
	return fi.Info.Async || fi.Info.Generator || fi.Info.Form == heap.ModuleForm
}

// noteListRegisters relies on V8 putting each list of operands in registers of its own.
func (fi *Finder) noteListRegisters(i value) {
	in := fi.At(i)
	first, shortest := 0, 2
	switch {
	case in.Op == ir.Call && len(in.Args) > 1 && !fi.IsConstant(in.Args[1], ir.Undefined):
		// A method is loaded into a temporary, since a variable would not give it a receiver.
		fi.NoteTemporary(fi.At(in.Args[0]).Dest)
		return
	case in.Op == ir.Call:
		first, shortest = 2, 5
	case in.Op == ir.Construct:
		first, shortest = 2, 4
	case in.Op == ir.Define || in.Op == ir.DefineElement:
		fi.NoteTemporary(fi.At(in.Args[1]).Dest)
		shortest = 1
	case in.Op != ir.Runtime:
		return
	}
	if len(in.Args) >= shortest {
		fi.NoteTemporary(fi.At(in.Args[first]).Dest)
	}
}

func (fi *Finder) dropSlotPlumbing(i value) {
	in := fi.At(i)
	variable, known := ir.VariableOf(in)
	if !known {
		fi.GiveUpAt(i, "which variable is meant cannot be told")
	}
	name := variable.Name.Text
	if len(name) == 0 || name[0] != '.' && name[0] != '#' && name != "this" && name != "new.target" {
		return
	}
	op := ir.Nop
	switch {
	case name == "this":
		op = code.This
	case strings.HasSuffix(name, "new.target"):
		op = code.NewTarget
	case name[0] == '#' || name == ".brand":
		op = code.PrivateName
	case name == ".this_function" || name == ".generator_object" || name == ".promise" || strings.HasSuffix(name, "home_object"):
		op = code.Hidden
	}
	switch slot, scope := in.A, in.Scope; {
	case op == ir.Nop:
	case in.Op == ir.LoadSlot:
		in = fi.Become(i, op)
		in.A, in.Scope = slot, scope
	case op == code.This:
		// As a move to the receiver's register, it tells later readers of the value that it is `this`.
		fi.Become(i, ir.Move, in.Args[1]).Dest = fi.IR.Receiver()
	case op != code.PrivateName || variable.Mode < heap.PrivateMethod || variable.Mode > heap.PrivateAccessors:
		fi.Erase(i)
	}
}

func (fi *Finder) dropRuntimePlumbing(i value) {
	if fi.At(i).Name == "" {
		fi.nameOldCall(i)
	}
	if in := fi.At(i); len(in.Args) < fewestArguments[in.Name] {
		fi.GiveUpAt(i, "V8's runtime function «"+in.Name+"» is given too few arguments")
	}
	switch in := fi.At(i); in.Name {
	case "async_function_promise_create", "AsyncFunctionEnter", "CreateJSGeneratorObject", "CreatePrivateNameSymbol", "CreatePrivateBrandSymbol",
		"InitializeDisposableStack":
		fi.noteListRegisters(i)
		fi.Become(i, code.Hidden)
	case "ToFastProperties":
		fi.Forward(i, in.Args[0])
	case "ReThrow":
		// It does not return, but V8 goes on as though it might.
		fi.Become(i, ir.Throw, in.Args[0]).Mode = ir.Again
	case "Call":
		fi.noteListRegisters(i)
		fi.Become(i, ir.Call, in.Args...)
	case "GetProperty":
		fi.noteListRegisters(i)
		fi.Become(i, ir.Get, in.Args[:2]...)
	case "ToString":
		fi.Become(i, ir.Convert, in.Args...).Mode = ir.String
	case "ToName":
		fi.Become(i, ir.Convert, in.Args...).Mode = ir.Name
	case "CreateObjectLiteralWithoutAllocationSite":
		fi.becomeLiteral(i, ir.Object)
	case "CreateArrayLiteralWithoutAllocationSite":
		fi.becomeLiteral(i, ir.Array)
	case "spread_iterable":
		fi.Become(i, ir.Array, in.Args...).Mode = ir.Spread
	case "":
		if in.Op == ir.Runtime {
			fi.GiveUpAt(i, "a function of V8's runtime whose name is not known is called")
		}
	}
}
