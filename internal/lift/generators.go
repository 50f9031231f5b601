package lift

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// resumeNext is the mode of a generator that is simply to go on. The others' numbers vary.
const resumeNext = 0

// suspension takes the steps from leaving a generator to knowing how it was resumed.
func (m *matcher) suspension(result value) (input, mode value) {
	m.op(ir.Suspend, ir.Plain, result)
	if m.peek(ir.Resume, ir.Registers) {
		m.op(ir.Resume, ir.Registers)
		input = m.runtime("GeneratorGetInputOrDebugPos")
	} else {
		input = m.op(ir.Resume, ir.Plain)
	}
	return input, m.runtime("GeneratorGetResumeMode")
}

func isAwait(name string) bool {
	return strings.HasPrefix(name, "AsyncFunctionAwait") || strings.HasPrefix(name, "AsyncGeneratorAwait") ||
		strings.HasPrefix(name, "async_function_await") || strings.HasPrefix(name, "async_generator_await")
}

func (b *builder) findAwaits() {
	if !b.isResumable() {
		return
	}
	for i := range b.f.Length {
		if in := b.at(i); in.Op != ir.Runtime || !isAwait(in.Name) {
			continue
		}
		m := b.match(i)
		call := m.op(ir.Runtime, ir.Plain)
		awaited := m.arg(call, 1)
		input, mode := m.suspension(anything)
		test, tested := m.equals(resumeNext)
		m.require(b.same(tested, mode))
		resumed := m.branch(ir.True, test, true)
		m.op(ir.Throw, ir.Again, input)
		m.label(resumed)
		if m.collapse() {
			b.become(input, opAwait, awaited)
		}
	}
}

// findReturns makes each way of returning one instruction.
func (b *builder) findReturns() {
	if b.info.Derived {
		b.findDerivedReturns()
	}
	if !b.isResumable() {
		return
	}
	for i := range b.f.Length {
		m := b.match(i)
		if b.at(i).Name == "ResolvePromise" {
			b.findOldAsyncReturn(i)
		}
		if b.at(i).Op != ir.Runtime || !m.peekRuntime("AsyncFunctionResolve", "AsyncGeneratorResolve") {
			continue
		}
		resolve := m.op(ir.Runtime, ir.Plain)
		result := m.arg(resolve, 1)
		if exit := m.op(ir.Return, ir.Plain, resolve); m.collapse() {
			b.become(exit, ir.Return, result)
		}
	}
}

// findDerivedReturns undoes the one exit that all of a derived constructor's returns share,
// where undefined becomes `this`.
func (b *builder) findDerivedReturns() {
	exit := b.previous(b.f.Length)
	test := exit
	for steps := 0; test > 0 && steps < 4 && !b.is(test, ir.Branch, ir.Undefined); steps++ {
		test = b.previous(test)
	}
	m := b.match(max(test, 0))
	tested := m.arg(m.start, 0)
	implicit := m.branch(ir.Undefined, tested, true)
	m.op(ir.Return, ir.Plain, tested)
	m.label(implicit)
	if m.peek(ir.CheckSuperCalled, ir.Plain) {
		m.op(ir.CheckSuperCalled, ir.Plain)
	}
	m.require(b.isThis(m.arg(m.op(ir.Return, ir.Plain), 0)) && b.at(tested).Op == ir.Move && tested < b.f.Length)
	if !m.ok {
		return
	}
	entry, result := tested, b.at(b.at(tested).Args[0]).Dest
	for entry > 0 && !b.at(entry).Joins && isSilent(b.at(entry-1).Op) {
		entry--
	}
	var returns []value
	for i := range entry {
		if in := b.at(i); (in.Op == ir.Jump || in.Op == ir.Branch) && in.Target == entry {
			if returns = append(returns, i); in.Op == ir.Branch || b.writtenBefore(i, result) == ir.None {
				return
			}
		}
	}
	if before := b.previous(entry); len(returns) == 0 || b.at(before).Op.FallsThrough() {
		return
	}
	for _, i := range returns {
		b.become(i, ir.Return, b.writtenBefore(i, result))
	}
	b.noteTemporary(result)
	b.remove(entry, implicit)
}

// isRejection recognises the handler with which an async function rejects its promise.
func (b *builder) isRejection(h ir.Handler) (end value, ok bool) {
	m := b.match(h.Target)
	if m.peek(ir.LoadSlot, ir.Plain) {
		m.op(ir.LoadSlot, ir.Plain)
	}
	reject := m.runtime("AsyncFunctionReject", "AsyncGeneratorReject", "RejectPromise")
	if m.require(b.root(m.arg(reject, 0)).Op == opHidden); m.peek(ir.Jump, ir.Plain) {
		m.jump()
	} else {
		m.op(ir.Return, ir.Plain)
	}
	return m.pos, m.ok && (b.info.Async || b.info.Form == heap.ModuleForm)
}

func (b *builder) findYields() {
	if !b.isResumable() {
		return
	}
	first := b.info.Generator || b.info.Form == heap.ModuleForm
	for i := range b.f.Length {
		switch in := b.at(i); {
		case in.Name == "ResolvePromise":
			b.findOldAsyncReturn(i)
		case in.Op == opIterator:
			b.findDelegation(i)
		case in.Op == ir.Suspend && first:
			first = false
			b.findYield(i, true)
		case in.Op == ir.Suspend:
			b.findYield(i, false)
		case in.Op == ir.Return && b.info.Async && b.info.Generator:
			b.dropAwaitBeforeReturn(i)
		}
	}
}

// dropAwaitBeforeReturn leaves it to `return` to await, as it does in an async generator.
// Without that, V8 returns only the undefined of a bare `return`.
func (b *builder) dropAwaitBeforeReturn(i value) {
	result := b.f.Root(b.at(i).Args[0])
	if b.at(result).Op == opAwait && b.previous(i) == result {
		b.forward(result, b.at(result).Args[0])
		b.at(i).Mode = awaited
	}
}

func (b *builder) findYield(suspend value, isFirst bool) {
	m := b.match(suspend)
	yielded := anything
	if !isFirst {
		m = b.match(max(b.previous(suspend), 0))
		yielded = m.yielded(m.op(ir.Runtime, ir.Plain))
	}
	input, mode := m.suspension(anything)
	modes := m.resumeModes(mode)
	if m.peek(ir.Throw, ir.Again) {
		m.op(ir.Throw, ir.Again, input)
	}
	m.op(ir.Throw, ir.Plain, input)
	m.modeHere(modes)
	m.op(ir.Return, ir.Plain, input)
	m.label(modes[resumeNext])
	switch {
	case !m.collapse():
	case isFirst:
		b.become(suspend, opFirstYield)
		b.become(input, ir.Constant).Mode = ir.Undefined
	default:
		b.become(input, opYield, yielded)
	}
}

// yielded returns the value in the result that a generator hands out.
func (m *matcher) yielded(wrapped value) value {
	switch m.b.at(wrapped).Name {
	case "CreateIterResultObject":
		return m.arg(wrapped, 0)
	case "GeneratorYieldResult":
		if first := m.arg(wrapped, 0); m.b.root(first).Op != opHidden {
			return first
		}
	case "AsyncGeneratorYield", "AsyncGeneratorYieldWithAwait", "AsyncGeneratorResolve":
	default:
		m.require(false)
	}
	return m.arg(wrapped, 1)
}

func (m *matcher) resumeModes(mode value) map[int32]value {
	modes := map[int32]value{}
	if table := m.op(ir.Switch, ir.Plain, mode); m.ok {
		for number, target := range m.b.f.Cases(table) {
			modes[number] = target
		}
	}
	return modes
}

// modeHere requires that one of the modes, other than going on, leads to the next instruction.
func (m *matcher) modeHere(modes map[int32]value) int32 {
	for mode, target := range modes {
		if mode != resumeNext && m.isAt(target) {
			return mode
		}
	}
	m.require(false)
	return resumeNext
}

// awaitIf takes the await that an asynchronous step has.
func (m *matcher) awaitIf(async bool, v value) value {
	if async {
		return m.op(opAwait, ir.Plain, v)
	}
	return v
}

// findDelegation recognises `yield*`: a loop that passes each way of resuming on to the iterator.
func (b *builder) findDelegation(iterator value) {
	async, iterable := b.at(iterator).A != 0, b.at(iterator).Args[0]
	m := b.match(iterator)
	m.op(opIterator, ir.Plain)
	next := anything
	if m.peek(ir.Get, ir.Plain) {
		next = m.get(iterator, "next")
	}
	modes := m.resumeModes(anything)
	if next == anything {
		next = m.get(iterator, "next")
	}
	sent := m.arg(m.call(next, iterator, anything), 2)
	called := m.jump()
	forward := func(name string) {
		method := m.get(iterator, name)
		missing := m.branch(ir.Nullish, method, true)
		m.call(method, iterator, sent)
		m.require(m.jump() == called)
		m.label(missing)
	}
	resumeReturn := m.modeHere(modes)
	forward("return")
	m.op(ir.Return, ir.Plain, m.awaitIf(m.peek(opAwait, ir.Plain), sent))
	m.modeHere(modes)
	forward("throw")
	method := m.get(iterator, "return")
	missing := m.branch(ir.Nullish, method, true)
	closed := m.call(method, iterator)
	if m.peek(ir.Jump, ir.Plain) {
		m.label(m.jump())
	}
	m.object(m.awaitIf(async, closed), "ThrowIteratorResultNotAnObject")
	m.label(missing)
	m.runtime("ThrowThrowMethodMissing")
	m.label(called)
	result := m.awaitIf(async, anything)
	m.object(result, "ThrowIteratorResultNotAnObject")
	done := m.get(result, "done")
	result = m.arg(done, 0)
	finished := m.branch(ir.True, done, true)
	if async {
		yielded := m.get(result, "value")
		m.require(b.same(m.yielded(m.op(ir.Runtime, ir.Plain)), yielded))
	}
	m.suspension(anything)
	back := m.op(ir.JumpBack, ir.Plain)
	m.require(m.target(back) > iterator)
	m.label(finished)
	output := m.get(result, "value")
	test, _ := m.equals(resumeReturn)
	completed := m.branch(ir.True, test, false)
	m.op(ir.Return, ir.Plain, m.awaitIf(m.peek(opAwait, ir.Plain), output))
	m.label(completed)
	if m.collapse() {
		b.become(output, opYield, iterable).A = 1
	}
}
