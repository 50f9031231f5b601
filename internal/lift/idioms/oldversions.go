package idioms

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// dropOldResumption takes out how the oldest versions get back into a generator: a test at the
// start, and another at each loop, both of which end in an Abort that is never reached.
func (fi *Finder) dropOldResumption(abort value) {
	first := fi.Next(0)
	testsForFirstCall := fi.Is(first, ir.Branch, ir.Undefined) && fi.Root(fi.At(first).Args[0]).Op == code.Hidden
	if testsForFirstCall && fi.Next(fi.At(first).Target) == fi.Next(abort+1) {
		fi.Remove(first, abort+1)
		return
	}
	const executing = -2
	m := fi.match(max(fi.Previous(fi.Previous(abort)), 0))
	test, _ := m.equals(executing)
	passed := m.branch(ir.True, test, true)
	m.op(ir.Abort, ir.Plain)
	m.label(passed)
	m.collapse()
}

// nameOldCall tells V8's helpers that are written in JavaScript by their operands, in the
// version that has no names for them. Only a few constructs call any.
func (fi *Finder) nameOldCall(i value) {
	in := fi.At(i)
	if fi.Bytecode.Opcode(&fi.Bytecode.Instructions[i]).Roles[0] == decode.RuntimeOperand || !fi.HasNamelessHelpers || len(in.Args) == 0 {
		return
	}
	isOwn := func(v value) bool { return fi.Root(v).Op == code.Hidden }
	isList := func(v value) bool { return fi.Root(v).Op == ir.Array }
	isSpread := func(v value) bool {
		return fi.Is(fi.IR.Root(v), ir.Array, ir.Spread) || fi.Root(v).Name == "spread_arguments"
	}
	if isOwn(in.Args[0]) && fi.Is(fi.Next(i+1), ir.Suspend, ir.Plain) {
		in.Name = "async_function_await"
		return
	}
	if !fi.IsConstant(in.Args[0], ir.Undefined) {
		return
	}
	args := in.Args[1:]
	_, endsInHash := fi.IR.Integer(in.Args[len(in.Args)-1])
	switch in.Args = args; {
	case len(args) == 0 && fi.Info.Async:
		in.Name = "async_function_promise_create"
	case len(args) == 0:
	case isOwn(args[0]) && fi.Info.Async && len(args) <= 3:
		in.Name = [...]string{"async_function_promise_release", "ResolvePromise", "RejectPromise"}[len(args)-1]
	case len(args) == 1:
		fi.Become(i, ir.Array, args...).Mode = ir.Spread
	case len(args) == 3 && endsInHash && isList(args[0]) && isList(args[1]):
		raw := fi.Root(args[1]).A
		fi.Become(fi.IR.Root(args[0]), code.Hidden)
		fi.Become(fi.IR.Root(args[1]), code.Hidden)
		in = fi.Become(i, ir.TemplateObject)
		in.Mode, in.A = ir.Pool, raw
	case slices.ContainsFunc(args, isSpread) && !slices.ContainsFunc(args, func(v value) bool { return !isList(v) }):
		in.Name = "spread_arguments"
	case len(args) == 3 && isSpread(args[2]):
		in.Name = "reflect_apply"
	case isSpread(args[1]):
		in.Name = "reflect_construct"
	case len(args) == 2:
		fi.Become(i, ir.Binary, args...).Mode = ir.Power
	}
}

// becomeLiteral is for the versions that call the runtime for a literal in code that runs only once.
func (fi *Finder) becomeLiteral(i value, op ir.Op) {
	fi.noteListRegisters(i)
	template := fi.Root(fi.At(i).Args[0])
	flags, _ := fi.IR.Integer(fi.At(i).Args[1])
	if template.Op != ir.Constant || template.Mode != ir.Pool {
		fi.GiveUpAt(i, "a literal has no template")
	}
	in := fi.Become(i, op)
	in.A, in.B = template.A, flags
}

// findOldAsyncReturn recognises a function that resolves its promise and then returns that.
func (fi *Finder) findOldAsyncReturn(i value) {
	m := fi.match(i)
	resolve := m.runtime("ResolvePromise")
	promise, result := m.arg(resolve, 0), m.arg(resolve, 1)
	if exit := m.op(ir.Return, ir.Plain, promise); m.collapse() {
		fi.Become(exit, ir.Return, result)
	}
}
