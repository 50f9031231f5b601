package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
)

// region is a stretch of instructions that becomes one statement, and has no instruction to begin it.
type region struct {
	kind regionKind
	// A try's first block ends at middle, and the second, if that is known, at end.
	start, middle, end value
	exception          value
}

type regionKind uint8

const (
	catchRegion regionKind = iota
	finallyRegion
	usingRegion
	loopRegion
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
func (b *builder) findHandlers() {
	if len(b.f.Handlers) == 0 {
		return
	}
	jumpsTo := map[value][]value{}
	for i := range b.f.Length {
		if b.at(i).Op == ir.Jump {
			jumpsTo[b.at(i).Target] = append(jumpsTo[b.at(i).Target], i)
		}
	}
	for k := range b.f.Handlers {
		h := b.f.Handlers[k]
		if h.Exception == ir.None {
			continue
		}
		if end, ok := b.isRejection(h); ok {
			b.remove(h.Target, end)
		} else if !b.findFinally(h, jumpsTo) {
			b.regions = append(b.regions, region{catchRegion, h.Start, h.Target, ir.None, h.Exception})
		}
	}
}

// readFinally recognises the handler, which stores the exception and a token.
func (b *builder) readFinally(h ir.Handler) (f finally, ok bool) {
	i := h.Target
	if i+3 >= b.f.Length || b.at(i).Op != ir.Move || !b.same(i, h.Exception) || b.at(i+2).Op != ir.Move {
		return f, false
	}
	f = finally{Handler: h, result: b.at(i).Dest, token: b.at(i + 2).Dest, entry: i + 3}
	if f.rethrow, ok = b.f.Integer(i + 2); !ok {
		return f, false
	}
	// The pending message is set aside on this path alone, or on all of them.
	for entry := f.entry; entry < b.f.Length; entry++ {
		if b.at(entry).Joins {
			f.entry = entry
			break
		}
		if op := b.at(entry).Op; op == opHidden {
			f.entry = min(entry+2, b.f.Length-1)
		} else if entry >= f.entry && !b.isConstant(entry, ir.Hole) {
			break
		}
	}
	return f, true
}

func (b *builder) findFinally(h ir.Handler, jumpsTo map[value][]value) bool {
	f, ok := b.readFinally(h)
	if !ok {
		return false
	}
	for _, exit := range jumpsTo[f.entry] {
		if b.at(exit).Op == ir.Jump && b.at(exit).Target == f.entry && exit >= h.Start {
			f.exits = append(f.exits, exit)
		}
	}
	closing := b.match(f.entry)
	iterator := closing.iteratorClose()
	if closing.ok && b.plain[iterator] {
		return b.keepAsCatch(h)
	}
	b.findDispatch(&f, closing)
	continuations, ok := b.followExits(&f)
	if !ok {
		return b.keepAsCatch(h)
	}
	b.rewriteExits(&f, continuations, jumpsTo)
	b.noteTemporary(min(f.token, f.result))
	b.remove(h.Target, f.entry)
	b.remove(f.dispatch, f.end)
	for i := f.dispatch; i < f.end; i++ {
		// No exit passes here any more, so nothing may depend on what is stored here.
		if in := b.at(i); in.Op == ir.Move {
			in.Mode = bypassed
		}
	}
	body := b.match(f.entry)
	switch {
	case closing.collapse():
		b.removeHandlersIn(f.entry, closing.pos)
		b.iteratorAt(iterator).Handler, b.iteratorAt(iterator).closed = h, true
	case body.peekRuntime("GeneratorClose", "async_function_promise_release") && b.next(b.next(f.entry)+1) >= f.end:
		b.remove(f.entry, f.dispatch)
	case body.disposal(f.dispatch):
		b.remove(f.entry, f.dispatch)
		b.removeHandlersIn(f.entry, f.dispatch)
		b.regions = append(b.regions, region{usingRegion, h.Start, f.entry, f.entry, ir.None})
	default:
		b.regions = append(b.regions, region{finallyRegion, h.Start, f.entry, f.dispatch, ir.None})
	}
	return true
}

// removeHandlersIn passes over those that an idiom has for its own use.
func (b *builder) removeHandlersIn(start, end value) {
	first, _ := slices.BinarySearchFunc(b.f.Handlers, start, func(h ir.Handler, start value) int { return int(h.Start - start) })
	for i := first; i < len(b.f.Handlers) && b.f.Handlers[i].Start < end; i++ {
		b.f.Handlers[i].Exception = ir.None
	}
}

// keepAsCatch leaves the tokens in sight, which is right unless a generator can be made to return there.
func (b *builder) keepAsCatch(h ir.Handler) bool {
	for i := h.Start; i < h.End; i++ {
		if b.at(i).Op == ir.Suspend {
			b.giveUpAt(i, "a finally block of an unknown form lies around the yield")
		}
	}
	return false
}

// isToken reports whether a value is what a finally block has in its token's register.
func (b *builder) isToken(f *finally, v value) bool {
	for ; b.at(v).Op == ir.Move && b.at(v).Dest != f.token; v = b.at(v).Args[0] {
	}
	in := b.at(v)
	return in.Dest == f.token && (in.Op == ir.Phi && in.Target == f.entry || v == f.Target+2)
}

// findDispatch finds where the block ends. If it never does, there is no dispatch.
func (b *builder) findDispatch(f *finally, closing matcher) {
	f.dispatch, f.end = ir.None, ir.None
	i, limit := f.entry, b.f.Length
	if closing.ok {
		i = closing.pos
	}
	writes := b.f.Writes(f.token)
	if reuse, _ := slices.BinarySearch(writes, f.entry); reuse < len(writes) {
		limit = writes[reuse]
	}
	for ; i < limit; i++ {
		in := b.at(i)
		isTest := in.Op == ir.Switch || in.Op == ir.Binary && (in.Mode == ir.Same || in.Mode == ir.StrictEqual)
		if isTest && b.isToken(f, in.Args[0]) {
			f.dispatch, f.end = i, i
			return
		}
	}
	// With no other way into the block, there is no token to test before the exception is thrown again.
	if slices.ContainsFunc(f.exits, func(exit value) bool { return !b.isRethrow(f, exit) }) {
		return
	}
	for i = f.entry; i < limit; i++ {
		if b.is(i, ir.Throw, ir.Again) && b.isResult(f, b.at(i).Args[0]) {
			f.dispatch, f.end = i, i
			return
		}
	}
}

// isResult reports whether a value is what the way into a finally block has brought.
func (b *builder) isResult(f *finally, v value) bool {
	in := b.root(v)
	return b.same(v, f.Exception) || in.Op == ir.Phi && in.Dest == f.result && in.Target == f.entry
}

// follow runs the dispatch for one token, up to the instruction that leaves it.
func (b *builder) follow(f *finally, token int32) (to value) {
	for i := f.dispatch; i < b.f.Length; {
		f.end = max(f.end, i+1)
		in := b.at(i)
		switch {
		case in.Op == ir.Switch && b.isToken(f, in.Args[0]):
			to = i + 1
			for number, target := range b.f.Cases(i) {
				if number == token {
					return target
				}
			}
			return to
		case in.Op == ir.Binary && b.isToken(f, in.Args[0]) && b.is(b.next(i+1), ir.Branch, ir.True):
			branch := b.next(i + 1)
			number, _ := b.f.Integer(in.Args[1])
			if to = branch + 1; (number == token) != b.at(branch).Not {
				to = b.at(branch).Target
			}
			f.end = max(f.end, branch+1)
			if i = b.next(to); i < b.f.Length && b.at(i).Op == ir.Binary && b.isToken(f, b.at(i).Args[0]) {
				continue
			}
			return to
		}
		return i
	}
	return b.f.Length
}

const fallThroughToken = -1

// followExits returns the return or jump that each exit stands for; None if it falls through.
func (b *builder) followExits(f *finally) (continuations []value, ok bool) {
	leave := func(token int32) value {
		i := b.next(b.follow(f, token))
		f.end = max(f.end, i+1)
		return i
	}
	if f.dispatch != ir.None && !b.is(leave(f.rethrow), ir.Throw, ir.Again) {
		return nil, false
	}
	// The table has cases for exits that turned out to be dead, too.
	if b.is(f.dispatch, ir.Switch, ir.Plain) {
		for token := range b.f.Cases(f.dispatch) {
			if i := b.next(b.follow(f, token)); token != fallThroughToken && i < b.f.Length && !b.at(i).Op.FallsThrough() {
				leave(token)
			}
		}
	}
	for _, exit := range f.exits {
		store, result := b.writtenBefore(exit, f.token), b.writtenBefore(exit, f.result)
		if store == ir.None {
			return nil, false
		}
		token, isInteger := b.f.Integer(store)
		continuation := ir.None
		switch {
		case !isInteger:
			return nil, false
		case token == fallThroughToken && exit >= f.End:
		case f.dispatch == ir.None:
			// The block overrides whatever was under way.
			continuation = exit
		default:
			if continuation = leave(token); continuation >= b.f.Length || b.at(continuation).Op.FallsThrough() {
				return nil, false
			}
		}
		if result == ir.None {
			if continuation != ir.None && continuation != exit && b.at(continuation).Op != ir.Jump {
				return nil, false
			}
			result = store
		}
		continuations, f.carried = append(continuations, continuation), append(f.carried, result)
	}
	return continuations, true
}

func (b *builder) rewriteExits(f *finally, continuations []value, jumpsTo map[value][]value) {
	for k, exit := range f.exits {
		switch continuation := continuations[k]; {
		case continuation == ir.None:
			b.erase(exit)
		case continuation == exit && b.isRethrow(f, exit):
			b.become(exit, ir.Throw, f.carried[k]).Mode = ir.Again
		case continuation == exit:
			// A `break` or `continue` has the token for its value, and may as well end the try block.
			if !b.same(f.carried[k], b.writtenBefore(exit, f.token)) {
				b.become(exit, ir.Return, f.carried[k])
			}
		default:
			model := *b.at(continuation)
			in := b.become(exit, model.Op)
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
	if i := b.next(b.follow(f, fallThroughToken)); i < f.end && b.at(i).Op == ir.Jump && slices.Contains(continuations, ir.None) {
		if target := b.at(i).Target; b.next(target) != b.next(f.end) {
			b.giveUpAt(i, "a finally block does not go on after its end")
		}
	}
}

func (b *builder) isRethrow(f *finally, exit value) bool {
	store := b.writtenBefore(exit, f.token)
	if store == ir.None {
		return false
	}
	token, isInteger := b.f.Integer(store)
	return isInteger && token == f.rethrow
}

// disposal takes the finally block that disposes of `using` variables.
func (m *matcher) disposal(end value) bool {
	disposed := m.runtime("DisposeDisposableStack")
	if m.peek(opAwait, ir.Plain) {
		m.op(opAwait, ir.Plain, disposed)
	} else if m.peek(ir.Binary, ir.Same) {
		finished := m.branch(ir.True, m.op(ir.Binary, ir.Same, disposed), true)
		m.op(opAwait, ir.Plain, disposed)
		again := m.jump()
		m.runtime("HandleExceptionsInDisposeDisposableStack")
		m.label(again)
		m.op(ir.JumpBack, ir.Plain)
		m.label(finished)
	}
	return end != ir.None && m.b.next(m.pos) >= end && m.ok
}
