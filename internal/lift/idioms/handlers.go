package idioms

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// finally is V8's form of a finally block. Each way out of the try block stores a token and a
// value, and jumps to the one copy of the block, after which a dispatch on the token goes on.
type finally struct {
	ir.Handler
	entry          value
	token, result  ir.Register
	rethrow        int32
	dispatch, end  value
	exits, carried []value
}

// findHandlers turns the table of handlers into try statements, outermost first, so that
// what a dispatch goes on to is already a single return or jump.
func (fi *Finder) findHandlers() {
	if len(fi.IR.Handlers) == 0 {
		return
	}
	jumpsTo := map[value][]value{}
	for i := range fi.IR.Length {
		if fi.At(i).Op == ir.Jump {
			jumpsTo[fi.At(i).Target] = append(jumpsTo[fi.At(i).Target], i)
		}
	}
	for k := range fi.IR.Handlers {
		h := fi.IR.Handlers[k]
		if h.Exception == ir.None {
			continue
		}
		if end, ok := fi.isRejection(h); ok {
			fi.Remove(h.Target, end)
		} else if !fi.findFinally(h, jumpsTo) {
			fi.found.Regions = append(fi.found.Regions, Region{CatchRegion, h.Start, h.Target, ir.None, h.Exception})
		}
	}
}

// readFinally recognises the handler, which stores the exception and a token.
func (fi *Finder) readFinally(h ir.Handler) (f finally, ok bool) {
	i := h.Target
	if i+3 >= fi.IR.Length || fi.At(i).Op != ir.Move || !fi.Same(i, h.Exception) || fi.At(i+2).Op != ir.Move {
		return f, false
	}
	f = finally{Handler: h, result: fi.At(i).Dest, token: fi.At(i + 2).Dest, entry: i + 3}
	if f.rethrow, ok = fi.IR.Integer(i + 2); !ok {
		return f, false
	}
	// The pending message is set aside on this path alone, or on all of them.
	for entry := f.entry; entry < fi.IR.Length; entry++ {
		if fi.At(entry).Joins {
			f.entry = entry
			break
		}
		if op := fi.At(entry).Op; op == code.Hidden {
			f.entry = min(entry+2, fi.IR.Length-1)
		} else if entry >= f.entry && !fi.IsConstant(entry, ir.Hole) {
			break
		}
	}
	return f, true
}

func (fi *Finder) findFinally(h ir.Handler, jumpsTo map[value][]value) bool {
	f, ok := fi.readFinally(h)
	if !ok {
		return false
	}
	for _, exit := range jumpsTo[f.entry] {
		if fi.At(exit).Op == ir.Jump && fi.At(exit).Target == f.entry && exit >= h.Start {
			f.exits = append(f.exits, exit)
		}
	}
	closing := fi.match(f.entry)
	iterator := closing.iteratorClose()
	if closing.ok && fi.Plain[iterator] {
		return fi.keepAsCatch(h)
	}
	fi.findDispatch(&f, closing)
	continuations, ok := fi.followExits(&f)
	if !ok {
		return fi.keepAsCatch(h)
	}
	fi.rewriteExits(&f, continuations, jumpsTo)
	fi.NoteTemporary(min(f.token, f.result))
	fi.Remove(h.Target, f.entry)
	fi.Remove(f.dispatch, f.end)
	for i := f.dispatch; i < f.end; i++ {
		// No exit passes here any more, so nothing may depend on what is stored here.
		if in := fi.At(i); in.Op == ir.Move {
			in.Mode = code.Bypassed
		}
	}
	body := fi.match(f.entry)
	switch {
	case closing.collapse():
		fi.removeHandlersIn(f.entry, closing.pos)
		fi.iteratorAt(iterator).Handler, fi.iteratorAt(iterator).closed = h, true
	case body.peekRuntime("GeneratorClose", "async_function_promise_release") && fi.Next(fi.Next(f.entry)+1) >= f.end:
		fi.Remove(f.entry, f.dispatch)
	case body.disposal(f.dispatch):
		fi.Remove(f.entry, f.dispatch)
		fi.removeHandlersIn(f.entry, f.dispatch)
		fi.found.Regions = append(fi.found.Regions, Region{UsingRegion, h.Start, f.entry, f.entry, ir.None})
	default:
		fi.found.Regions = append(fi.found.Regions, Region{FinallyRegion, h.Start, f.entry, f.dispatch, ir.None})
	}
	return true
}

// removeHandlersIn passes over those that an idiom has for its own use.
func (fi *Finder) removeHandlersIn(start, end value) {
	first, _ := slices.BinarySearchFunc(fi.IR.Handlers, start, func(h ir.Handler, start value) int { return int(h.Start - start) })
	for i := first; i < len(fi.IR.Handlers) && fi.IR.Handlers[i].Start < end; i++ {
		fi.IR.Handlers[i].Exception = ir.None
	}
}

// keepAsCatch leaves the tokens in sight, which is right unless a generator can be made to return there.
func (fi *Finder) keepAsCatch(h ir.Handler) bool {
	for i := h.Start; i < h.End; i++ {
		if fi.At(i).Op == ir.Suspend {
			fi.GiveUpAt(i, "a finally block of an unknown form lies around the yield")
		}
	}
	return false
}

// isToken reports whether a value is what a finally block has in its token's register.
func (fi *Finder) isToken(f *finally, v value) bool {
	for ; fi.At(v).Op == ir.Move && fi.At(v).Dest != f.token; v = fi.At(v).Args[0] {
	}
	in := fi.At(v)
	return in.Dest == f.token && (in.Op == ir.Phi && in.Target == f.entry || v == f.Target+2)
}

// findDispatch finds where the block ends. If it never does, there is no dispatch.
func (fi *Finder) findDispatch(f *finally, closing matcher) {
	f.dispatch, f.end = ir.None, ir.None
	i, limit := f.entry, fi.IR.Length
	if closing.ok {
		i = closing.pos
	}
	writes := fi.IR.Writes(f.token)
	if reuse, _ := slices.BinarySearch(writes, f.entry); reuse < len(writes) {
		limit = writes[reuse]
	}
	for ; i < limit; i++ {
		in := fi.At(i)
		isTest := in.Op == ir.Switch || in.Op == ir.Binary && (in.Mode == ir.Same || in.Mode == ir.StrictEqual)
		if isTest && fi.isToken(f, in.Args[0]) {
			f.dispatch, f.end = i, i
			return
		}
	}
	// With no other way into the block, there is no token to test before the exception is thrown again.
	if slices.ContainsFunc(f.exits, func(exit value) bool { return !fi.isRethrow(f, exit) }) {
		return
	}
	for i = f.entry; i < limit; i++ {
		if fi.Is(i, ir.Throw, ir.Again) && fi.isResult(f, fi.At(i).Args[0]) {
			f.dispatch, f.end = i, i
			return
		}
	}
}

// isResult reports whether a value is what the way into a finally block has brought.
func (fi *Finder) isResult(f *finally, v value) bool {
	in := fi.Root(v)
	return fi.Same(v, f.Exception) || in.Op == ir.Phi && in.Dest == f.result && in.Target == f.entry
}

// follow runs the dispatch for one token, up to the instruction that leaves it.
func (fi *Finder) follow(f *finally, token int32) (to value) {
	for i := f.dispatch; i < fi.IR.Length; {
		f.end = max(f.end, i+1)
		in := fi.At(i)
		switch {
		case in.Op == ir.Switch && fi.isToken(f, in.Args[0]):
			to = i + 1
			for number, target := range fi.IR.Cases(i) {
				if number == token {
					return target
				}
			}
			return to
		case in.Op == ir.Binary && fi.isToken(f, in.Args[0]) && fi.Is(fi.Next(i+1), ir.Branch, ir.True):
			branch := fi.Next(i + 1)
			number, _ := fi.IR.Integer(in.Args[1])
			if to = branch + 1; (number == token) != fi.At(branch).Not {
				to = fi.At(branch).Target
			}
			f.end = max(f.end, branch+1)
			if i = fi.Next(to); i < fi.IR.Length && fi.At(i).Op == ir.Binary && fi.isToken(f, fi.At(i).Args[0]) {
				continue
			}
			return to
		}
		return i
	}
	return fi.IR.Length
}

const fallThroughToken = -1

// followExits returns the return or jump that each exit stands for; None if it falls through.
func (fi *Finder) followExits(f *finally) (continuations []value, ok bool) {
	leave := func(token int32) value {
		i := fi.Next(fi.follow(f, token))
		f.end = max(f.end, i+1)
		return i
	}
	if f.dispatch != ir.None && !fi.Is(leave(f.rethrow), ir.Throw, ir.Again) {
		return nil, false
	}
	// The table has cases for exits that turned out to be dead, too.
	if fi.Is(f.dispatch, ir.Switch, ir.Plain) {
		for token := range fi.IR.Cases(f.dispatch) {
			if i := fi.Next(fi.follow(f, token)); token != fallThroughToken && i < fi.IR.Length && !fi.At(i).Op.FallsThrough() {
				leave(token)
			}
		}
	}
	for _, exit := range f.exits {
		store, result := fi.writtenBefore(exit, f.token), fi.writtenBefore(exit, f.result)
		if store == ir.None {
			return nil, false
		}
		token, isInteger := fi.IR.Integer(store)
		continuation := ir.None
		switch {
		case !isInteger:
			return nil, false
		case token == fallThroughToken && exit >= f.End:
		case f.dispatch == ir.None:
			// The block overrides whatever was under way.
			continuation = exit
		default:
			if continuation = leave(token); continuation >= fi.IR.Length || fi.At(continuation).Op.FallsThrough() {
				return nil, false
			}
		}
		if result == ir.None {
			if continuation != ir.None && continuation != exit && fi.At(continuation).Op != ir.Jump {
				return nil, false
			}
			result = store
		}
		continuations, f.carried = append(continuations, continuation), append(f.carried, result)
	}
	return continuations, true
}

func (fi *Finder) rewriteExits(f *finally, continuations []value, jumpsTo map[value][]value) {
	for k, exit := range f.exits {
		switch continuation := continuations[k]; {
		case continuation == ir.None:
			fi.Erase(exit)
		case continuation == exit && fi.isRethrow(f, exit):
			fi.Become(exit, ir.Throw, f.carried[k]).Mode = ir.Again
		case continuation == exit:
			// A `break` or `continue` has the token for its value, and may as well end the try block.
			if !fi.Same(f.carried[k], fi.writtenBefore(exit, f.token)) {
				fi.Become(exit, ir.Return, f.carried[k])
			}
		default:
			model := *fi.At(continuation)
			in := fi.Become(exit, model.Op)
			in.Mode, in.Target = model.Mode, model.Target
			if model.Op != ir.Jump {
				in.Args = []value{f.carried[k]}
			} else {
				jumpsTo[model.Target] = append(jumpsTo[model.Target], exit)
			}
		}
	}
	if f.dispatch == ir.None {
		return
	}
	// A jump from the dispatch to its end is the way on for a block that fell through.
	if i := fi.Next(fi.follow(f, fallThroughToken)); i < f.end && fi.At(i).Op == ir.Jump && slices.Contains(continuations, ir.None) {
		if target := fi.At(i).Target; fi.Next(target) != fi.Next(f.end) {
			fi.GiveUpAt(i, "a finally block does not go on after its end")
		}
	}
}

func (fi *Finder) isRethrow(f *finally, exit value) bool {
	store := fi.writtenBefore(exit, f.token)
	if store == ir.None {
		return false
	}
	token, isInteger := fi.IR.Integer(store)
	return isInteger && token == f.rethrow
}

// disposal takes the finally block that disposes of `using` variables.
func (m *matcher) disposal(end value) bool {
	disposed := m.runtime("DisposeDisposableStack")
	if m.peek(code.Await, ir.Plain) {
		m.op(code.Await, ir.Plain, disposed)
	} else if m.peek(ir.Binary, ir.Same) {
		finished := m.branch(ir.True, m.op(ir.Binary, ir.Same, disposed), true)
		m.op(code.Await, ir.Plain, disposed)
		again := m.jump()
		m.runtime("HandleExceptionsInDisposeDisposableStack")
		m.label(again)
		m.op(ir.JumpBack, ir.Plain)
		m.label(finished)
	}
	return end != ir.None && m.fi.Next(m.pos) >= end && m.ok
}

func (fi *Finder) findLoops() {
	for _, loop := range fi.IR.Loops {
		if fi.At(loop.Tail).Op == ir.JumpBack {
			fi.found.Regions = append(fi.found.Regions, Region{LoopRegion, loop.Head, loop.Tail, loop.Tail + 1, ir.None})
		}
	}
	slices.SortStableFunc(fi.found.Regions, func(x, y Region) int {
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.Middle, x.Middle))
	})
}
