package lift

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// dropOldResumption takes out how the oldest versions get back into a generator: a test at the
// start, and another at each loop, both of which end in an Abort that is never reached.
func (b *builder) dropOldResumption(abort value) {
	if first := b.next(0); b.is(first, ir.Branch, ir.Undefined) && b.root(b.at(first).Args[0]).Op == opHidden && b.next(b.at(first).Target) == b.next(abort+1) {
		b.remove(first, abort+1)
		return
	}
	const executing = -2
	m := b.match(max(b.previous(b.previous(abort)), 0))
	test, _ := m.equals(executing)
	passed := m.branch(ir.True, test, true)
	m.op(ir.Abort, ir.Plain)
	m.label(passed)
	m.collapse()
}

// nameOldCall tells V8's helpers that are written in JavaScript by their operands, in the
// version that has no names for them. Only a few constructs call any.
func (b *builder) nameOldCall(i value) {
	in := b.at(i)
	if b.code.Opcode(&b.code.Instructions[i]).Roles[0] == decode.RuntimeOperand || !b.HasNamelessHelpers || len(in.Args) == 0 {
		return
	}
	isOwn := func(v value) bool { return b.root(v).Op == opHidden }
	isList := func(v value) bool { return b.root(v).Op == ir.Array }
	isSpread := func(v value) bool {
		return b.is(b.f.Root(v), ir.Array, ir.Spread) || b.root(v).Name == "spread_arguments"
	}
	if isOwn(in.Args[0]) && b.is(b.next(i+1), ir.Suspend, ir.Plain) {
		in.Name = "async_function_await"
		return
	}
	if !b.isConstant(in.Args[0], ir.Undefined) {
		return
	}
	args := in.Args[1:]
	_, endsInHash := b.f.Integer(in.Args[len(in.Args)-1])
	switch in.Args = args; {
	case len(args) == 0 && b.info.Async:
		in.Name = "async_function_promise_create"
	case len(args) == 0:
	case isOwn(args[0]) && b.info.Async && len(args) <= 3:
		in.Name = [...]string{"async_function_promise_release", "ResolvePromise", "RejectPromise"}[len(args)-1]
	case len(args) == 1:
		b.become(i, ir.Array, args...).Mode = ir.Spread
	case len(args) == 3 && endsInHash && isList(args[0]) && isList(args[1]):
		raw := b.root(args[1]).A
		b.become(b.f.Root(args[0]), opHidden)
		b.become(b.f.Root(args[1]), opHidden)
		in = b.become(i, ir.TemplateObject)
		in.Mode, in.A = ir.Pool, raw
	case slices.ContainsFunc(args, isSpread) && !slices.ContainsFunc(args, func(v value) bool { return !isList(v) }):
		in.Name = "spread_arguments"
	case len(args) == 3 && isSpread(args[2]):
		in.Name = "reflect_apply"
	case isSpread(args[1]):
		in.Name = "reflect_construct"
	case len(args) == 2:
		b.become(i, ir.Binary, args...).Mode = ir.Power
	}
}

// becomeLiteral is for the versions that call the runtime for a literal in code that runs only once.
func (b *builder) becomeLiteral(i value, op ir.Op) {
	b.noteListRegisters(i)
	template := b.root(b.at(i).Args[0])
	flags, _ := b.f.Integer(b.at(i).Args[1])
	if template.Op != ir.Constant || template.Mode != ir.Pool {
		b.giveUpAt(i, "a literal has no template")
	}
	in := b.become(i, op)
	in.A, in.B = template.A, flags
}

// joinLists makes one array of the parts in which the oldest versions gather spread arguments.
func (b *builder) joinLists(parts []*node, at int32) *node {
	whole := b.make(ast.Array, at)
	for _, part := range parts {
		if part.Kind == ast.Array {
			whole.Append(part.Parts()...)
		} else {
			whole.Append(b.make(ast.Spread, at, part))
		}
	}
	return whole
}

// findOldAsyncReturn recognises a function that resolves its promise and then returns that.
func (b *builder) findOldAsyncReturn(i value) {
	m := b.match(i)
	resolve := m.runtime("ResolvePromise")
	promise, result := m.arg(resolve, 0), m.arg(resolve, 1)
	if exit := m.op(ir.Return, ir.Plain, promise); m.collapse() {
		b.become(exit, ir.Return, result)
	}
}
