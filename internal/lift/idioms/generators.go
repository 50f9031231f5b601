package idioms

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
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

func (fi *Finder) findAwaits() {
	if !fi.isResumable() {
		return
	}
	for i := range fi.IR.Length {
		if in := fi.At(i); in.Op != ir.Runtime || !isAwait(in.Name) {
			continue
		}
		m := fi.match(i)
		call := m.op(ir.Runtime, ir.Plain)
		awaited := m.arg(call, 1)
		input, mode := m.suspension(anything)
		test, tested := m.equals(resumeNext)
		m.require(fi.Same(tested, mode))
		resumed := m.branch(ir.True, test, true)
		m.op(ir.Throw, ir.Again, input)
		m.label(resumed)
		if m.collapse() {
			fi.Become(input, code.Await, awaited)
		}
	}
}

// findReturns makes each way of returning one instruction.
func (fi *Finder) findReturns() {
	if fi.Info.Derived {
		fi.findDerivedReturns()
	}
	if !fi.isResumable() {
		return
	}
	for i := range fi.IR.Length {
		m := fi.match(i)
		if fi.At(i).Name == "ResolvePromise" {
			fi.findOldAsyncReturn(i)
		}
		if fi.At(i).Op != ir.Runtime || !m.peekRuntime("AsyncFunctionResolve", "AsyncGeneratorResolve") {
			continue
		}
		resolve := m.op(ir.Runtime, ir.Plain)
		result := m.arg(resolve, 1)
		if exit := m.op(ir.Return, ir.Plain, resolve); m.collapse() {
			fi.Become(exit, ir.Return, result)
		}
	}
}

// findDerivedReturns undoes the one exit that all of a derived constructor's returns share,
// where undefined becomes `this`.
func (fi *Finder) findDerivedReturns() {
	exit := fi.Previous(fi.IR.Length)
	test := exit
	for steps := 0; test > 0 && steps < 4 && !fi.Is(test, ir.Branch, ir.Undefined); steps++ {
		test = fi.Previous(test)
	}
	m := fi.match(max(test, 0))
	tested := m.arg(m.start, 0)
	implicit := m.branch(ir.Undefined, tested, true)
	m.op(ir.Return, ir.Plain, tested)
	m.label(implicit)
	if m.peek(ir.CheckSuperCalled, ir.Plain) {
		m.op(ir.CheckSuperCalled, ir.Plain)
	}
	m.require(fi.isThis(m.arg(m.op(ir.Return, ir.Plain), 0)) && fi.At(tested).Op == ir.Move && tested < fi.IR.Length)
	if !m.ok {
		return
	}
	entry, result := tested, fi.At(fi.At(tested).Args[0]).Dest
	for entry > 0 && !fi.At(entry).Joins && code.IsSilent(fi.At(entry-1).Op) {
		entry--
	}
	var returns []value
	for i := range entry {
		if in := fi.At(i); (in.Op == ir.Jump || in.Op == ir.Branch) && in.Target == entry {
			if returns = append(returns, i); in.Op == ir.Branch || fi.writtenBefore(i, result) == ir.None {
				return
			}
		}
	}
	if before := fi.Previous(entry); len(returns) == 0 || fi.At(before).Op.FallsThrough() {
		return
	}
	for _, i := range returns {
		fi.Become(i, ir.Return, fi.writtenBefore(i, result))
	}
	fi.NoteTemporary(result)
	fi.Remove(entry, implicit)
}

// isRejection recognises the handler with which an async function rejects its promise.
func (fi *Finder) isRejection(h ir.Handler) (end value, ok bool) {
	m := fi.match(h.Target)
	if m.peek(ir.LoadSlot, ir.Plain) {
		m.op(ir.LoadSlot, ir.Plain)
	}
	reject := m.runtime("AsyncFunctionReject", "AsyncGeneratorReject", "RejectPromise")
	if m.require(fi.Root(m.arg(reject, 0)).Op == code.Hidden); m.peek(ir.Jump, ir.Plain) {
		m.jump()
	} else {
		m.op(ir.Return, ir.Plain)
	}
	return m.pos, m.ok && (fi.Info.Async || fi.Info.Form == heap.ModuleForm)
}

func (fi *Finder) findYields() {
	if !fi.isResumable() {
		return
	}
	first := fi.Info.Generator || fi.Info.Form == heap.ModuleForm
	for i := range fi.IR.Length {
		switch in := fi.At(i); {
		case in.Name == "ResolvePromise":
			fi.findOldAsyncReturn(i)
		case in.Op == code.Iterator:
			fi.findDelegation(i)
		case in.Op == ir.Suspend && first:
			first = false
			fi.findYield(i, true)
		case in.Op == ir.Suspend:
			fi.findYield(i, false)
		case in.Op == ir.Return && fi.Info.Async && fi.Info.Generator:
			fi.dropAwaitBeforeReturn(i)
		}
	}
}

// dropAwaitBeforeReturn leaves it to `return` to await, as it does in an async generator.
// Without that, V8 returns only the undefined of a bare `return`.
func (fi *Finder) dropAwaitBeforeReturn(i value) {
	result := fi.IR.Root(fi.At(i).Args[0])
	if fi.At(result).Op == code.Await && fi.Previous(i) == result {
		fi.Forward(result, fi.At(result).Args[0])
		fi.At(i).Mode = code.Awaited
	}
}

func (fi *Finder) findYield(suspend value, isFirst bool) {
	m := fi.match(suspend)
	yielded := anything
	if !isFirst {
		m = fi.match(max(fi.Previous(suspend), 0))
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
		fi.Become(suspend, code.FirstYield)
		fi.Become(input, ir.Constant).Mode = ir.Undefined
	default:
		fi.Become(input, code.Yield, yielded)
	}
}

// yielded returns the value in the result that a generator hands out.
func (m *matcher) yielded(wrapped value) value {
	switch m.fi.At(wrapped).Name {
	case "CreateIterResultObject":
		return m.arg(wrapped, 0)
	case "GeneratorYieldResult":
		if first := m.arg(wrapped, 0); m.fi.Root(first).Op != code.Hidden {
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
		for number, target := range m.fi.IR.Cases(table) {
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
		return m.op(code.Await, ir.Plain, v)
	}
	return v
}

// findDelegation recognises `yield*`: a loop that passes each way of resuming on to the iterator.
func (fi *Finder) findDelegation(iterator value) {
	async, iterable := fi.At(iterator).A != 0, fi.At(iterator).Args[0]
	m := fi.match(iterator)
	m.op(code.Iterator, ir.Plain)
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
	m.op(ir.Return, ir.Plain, m.awaitIf(m.peek(code.Await, ir.Plain), sent))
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
		m.require(fi.Same(m.yielded(m.op(ir.Runtime, ir.Plain)), yielded))
	}
	m.suspension(anything)
	back := m.op(ir.JumpBack, ir.Plain)
	m.require(m.target(back) > iterator)
	m.label(finished)
	output := m.get(result, "value")
	test, _ := m.equals(resumeReturn)
	completed := m.branch(ir.True, test, false)
	m.op(ir.Return, ir.Plain, m.awaitIf(m.peek(code.Await, ir.Plain), output))
	m.label(completed)
	if m.collapse() {
		fi.Become(output, code.Yield, iterable).A = 1
	}
}
