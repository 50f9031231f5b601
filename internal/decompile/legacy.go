package decompile

import "github.com/jscls/jscls/internal/ir"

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

// nameOldAsyncCall tells the helpers of an async function by their operands, where V8 has no
// names for them. They get a receiver first, and all but one a value that no source can reach.
func (b *builder) nameOldAsyncCall(i value) {
	in := b.at(i)
	if !b.info.Async || len(in.Args) == 0 || !b.isConstant(in.Args[0], ir.Undefined) {
		return
	}
	args := in.Args[1:]
	switch {
	case len(args) == 0 && !b.info.Generator:
		in.Name = "async_function_promise_create"
	case len(args) == 0 || b.root(args[0]).Op != opHidden:
		return
	case b.is(b.next(i+1), ir.Suspend, ir.Plain):
		in.Name = "async_function_await"
	case len(args) <= 3:
		in.Name = [...]string{"async_function_promise_release", "ResolvePromise", "RejectPromise"}[len(args)-1]
	}
	in.Args = args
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
