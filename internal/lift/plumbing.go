package lift

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// dropPlumbing takes out what every function does to set up `this`, new.target and their
// like, which JavaScript does unasked.
func (b *builder) dropPlumbing() {
	b.noteReads()
	b.markEntries()
	for i := range b.f.Length {
		switch in := b.at(i); in.Op {
		case ir.SwapMessage:
			b.become(i, opHidden)
		case ir.Dispatch:
			b.erase(i)
		case ir.PushContext:
			b.noteTemporary(in.Dest)
		case ir.LoadSlot, ir.StoreSlot:
			b.dropSlotPlumbing(i)
		case ir.LoadGlobal, ir.LoadLookup:
			if b.isKey(in.Args[0], "this") {
				b.become(i, opThis)
			}
		case ir.TemplateObject:
			b.noteTemporary(b.at(i + 1).Dest)
		case ir.GetPrivate, ir.SetPrivate:
			key := b.f.Add(ir.Instruction{Op: opPrivateName, A: in.A, Scope: in.Scope, Dest: ir.NoRegister, Target: i, Acc: ir.None})
			if in = b.at(i); in.Op == ir.GetPrivate {
				b.become(i, ir.Get, in.Args[1], key)
			} else {
				b.become(i, ir.Set, in.Args[1], key, in.Args[2])
			}
		case ir.Get, ir.Set:
			// Before it had a slot, the object that `super` starts from was a property of the method.
			if b.isSymbol(in.Args[1]) && b.isKey(in.Args[1], "@home_object_symbol") {
				b.become(i, opHidden)
			}
		case ir.Abort:
			b.dropOldResumption(i)
		case ir.Runtime:
			b.dropRuntimePlumbing(i)
		}
		b.noteListRegisters(i)
	}
}

func (b *builder) isSymbol(v value) bool {
	root, _ := b.cache.Root(b.f.Constant(v))
	return root.Name != "" && !root.IsString
}

func (b *builder) markEntries() {
	incoming := ir.NoRegister
	if b.info.Incoming != 0 {
		incoming = ir.Register(b.code.Register(b.info.Incoming).Index)
	}
	for v := b.f.Length; int(v) < len(b.f.Values); v++ {
		switch in := b.at(v); {
		case in.Op != ir.Entry && in.Op != ir.Phi && in.Op != ir.Part:
		case in.Op == ir.Part:
			b.noteTemporary(in.Dest)
		case in.Dest == b.f.Receiver():
			in.Op = opThis
		case in.Dest == b.f.Context():
			in.Op = opHidden
		case in.Dest == incoming && b.isResumable() && len(b.f.Writes(incoming)) > 0:
			in.Op = opHidden
		case in.Dest == incoming && in.Op == ir.Entry:
			in.Op = opNewTarget
		}
	}
}

func (b *builder) isResumable() bool {
	return b.info.Async || b.info.Generator || b.info.Form == heap.ModuleForm
}

// noteListRegisters relies on V8 putting each list of operands in registers of its own.
func (b *builder) noteListRegisters(i value) {
	in := b.at(i)
	first, shortest := 0, 2
	switch {
	case in.Op == ir.Call && len(in.Args) > 1 && !b.isConstant(in.Args[1], ir.Undefined):
		// A method is loaded into a temporary, since a variable would not give it a receiver.
		b.noteTemporary(b.at(in.Args[0]).Dest)
		return
	case in.Op == ir.Call:
		first, shortest = 2, 5
	case in.Op == ir.Construct:
		first, shortest = 2, 4
	case in.Op == ir.Define || in.Op == ir.DefineElement:
		b.noteTemporary(b.at(in.Args[1]).Dest)
		shortest = 1
	case in.Op != ir.Runtime:
		return
	}
	if len(in.Args) >= shortest {
		b.noteTemporary(b.at(in.Args[first]).Dest)
	}
}

func (b *builder) dropSlotPlumbing(i value) {
	in := b.at(i)
	variable, known := ir.VariableOf(in)
	if !known {
		b.giveUpAt(i, "which variable is meant cannot be told")
	}
	name := variable.Name.Text
	if len(name) == 0 || name[0] != '.' && name[0] != '#' && name != "this" && name != "new.target" {
		return
	}
	op := ir.Nop
	switch {
	case name == "this":
		op = opThis
	case strings.HasSuffix(name, "new.target"):
		op = opNewTarget
	case name[0] == '#' || name == ".brand":
		op = opPrivateName
	case name == ".this_function" || name == ".generator_object" || name == ".promise" || strings.HasSuffix(name, "home_object"):
		op = opHidden
	}
	switch slot, scope := in.A, in.Scope; {
	case op == ir.Nop:
	case in.Op == ir.LoadSlot:
		in = b.become(i, op)
		in.A, in.Scope = slot, scope
	case op == opThis:
		// As a move to the receiver's register, it tells later readers of the value that it is `this`.
		b.become(i, ir.Move, in.Args[1]).Dest = b.f.Receiver()
	case op != opPrivateName || variable.Mode < heap.PrivateMethod || variable.Mode > heap.PrivateAccessors:
		b.erase(i)
	}
}

func (b *builder) dropRuntimePlumbing(i value) {
	if b.at(i).Name == "" {
		b.nameOldCall(i)
	}
	switch in := b.at(i); in.Name {
	case "async_function_promise_create", "AsyncFunctionEnter", "CreateJSGeneratorObject", "CreatePrivateNameSymbol", "CreatePrivateBrandSymbol",
		"InitializeDisposableStack":
		b.noteListRegisters(i)
		b.become(i, opHidden)
	case "ToFastProperties":
		b.forward(i, in.Args[0])
	case "ReThrow":
		// It does not return, but V8 goes on as though it might.
		b.become(i, ir.Throw, in.Args[0]).Mode = ir.Again
	case "Call":
		b.noteListRegisters(i)
		b.become(i, ir.Call, in.Args...)
	case "GetProperty":
		b.noteListRegisters(i)
		b.become(i, ir.Get, in.Args[:2]...)
	case "ToString":
		b.become(i, ir.Convert, in.Args...).Mode = ir.String
	case "ToName":
		b.become(i, ir.Convert, in.Args...).Mode = ir.Name
	case "CreateObjectLiteralWithoutAllocationSite":
		b.becomeLiteral(i, ir.Object)
	case "CreateArrayLiteralWithoutAllocationSite":
		b.becomeLiteral(i, ir.Array)
	case "spread_iterable":
		b.become(i, ir.Array, in.Args...).Mode = ir.Spread
	case "":
		if in.Op == ir.Runtime {
			b.giveUpAt(i, "a function of V8's runtime whose name is not known is called")
		}
	}
}
