package lift

import "github.com/jscls/jscls/internal/bytecode/ir"

// iterator is what is known of one use of the iteration protocol.
type iterator struct {
	// closed says that the Handler's finally block closes it, as for a loop or a pattern.
	closed bool
	ir.Handler
}

func (b *builder) iteratorAt(i value) *iterator {
	if b.iterators == nil {
		b.iterators = map[value]*iterator{}
	}
	if b.iterators[i] == nil {
		b.iterators[i] = &iterator{}
	}
	return b.iterators[i]
}

// findIterators makes one instruction of each way to get an iterator, and of a for-in loop's head.
func (b *builder) findIterators() {
	for i := range b.f.Length {
		switch in := b.at(i); {
		case in.Op == ir.GetIterator:
			b.findIterator(i)
		case in.Op == ir.Get && b.isSymbol(in.Args[1]) && b.isKey(in.Args[1], "@async_iterator_symbol"):
			b.findAsyncIterator(i)
		case in.Op == ir.Get && b.isSymbol(in.Args[1]) && b.isKey(in.Args[1], "@iterator_symbol"):
			b.findIterator(i)
		case in.Op == ir.Branch && !in.Not && (in.Mode == ir.Nullish || in.Mode == ir.Undefined):
			b.findForIn(i)
		}
	}
}

// syncIterator takes the call of an object's Symbol.iterator, in whichever steps the version has.
func (m *matcher) syncIterator(iterable value) value {
	switch {
	case m.peek(ir.GetIterator, ir.Plain):
		return m.op(ir.GetIterator, ir.Plain, iterable)
	case m.peek(ir.GetIterator, ir.Method):
		return m.call(m.op(ir.GetIterator, ir.Method, iterable), iterable)
	}
	return m.call(m.get(iterable, "@iterator_symbol"), iterable)
}

func (b *builder) findIterator(i value) {
	m, iterable := b.match(i), b.at(i).Args[0]
	result := m.syncIterator(iterable)
	if m.peek(ir.Branch, ir.AnyObject) {
		m.object(result, "ThrowSymbolIteratorInvalid")
	}
	if m.collapse() {
		b.become(result, opIterator, iterable)
		if phi := b.at(m.pos).Acc; b.at(phi).Op == ir.Phi && b.at(phi).Target == m.pos {
			b.forward(phi, result)
		}
	}
}

func (b *builder) findAsyncIterator(i value) {
	m, iterable := b.match(i), b.at(i).Args[0]
	method := m.get(iterable, "@async_iterator_symbol")
	missing := m.branch(ir.Nullish, method, true)
	own := m.call(method, iterable)
	found := m.branch(ir.AnyObject, own, true)
	m.runtime("ThrowSymbolAsyncIteratorInvalid")
	m.label(missing)
	sync := m.syncIterator(iterable)
	wrapped := m.runtime("CreateAsyncFromSyncIterator")
	m.require(b.same(m.arg(wrapped, 0), sync))
	m.label(found)
	if m.collapse() {
		b.become(wrapped, opIterator, iterable).A = 1
		b.forward(b.at(found).Acc, wrapped)
	}
}

// iteratorClose takes the finally block that calls an iterator's `return` unless it is done.
func (m *matcher) iteratorClose() (iterator value) {
	b := m.b
	end := m.branch(ir.True, anything, true)
	method := m.get(anything, "return")
	iterator = b.f.Root(m.arg(method, 0))
	m.require(b.at(iterator).Op == opIterator)
	m.require(m.branch(ir.Nullish, method, true) == end)
	if m.peek(ir.Test, ir.TypeOf) {
		callable := m.branch(ir.True, m.op(ir.Test, ir.TypeOf, method), true)
		m.op(ir.Throw, ir.Plain, m.runtime("NewTypeError"))
		m.label(callable)
	}
	result := m.awaitIf(b.at(iterator).A != 0, m.call(method, iterator))
	m.require(m.branch(ir.AnyObject, result, true) == end)
	m.runtime("ThrowIteratorResultNotAnObject")
	m.require(m.jump() == end)
	// What this throws is dropped if an exception is already under way.
	test, _ := m.equals(0)
	m.require(m.branch(ir.True, test, true) == end)
	m.op(ir.Throw, ir.Again)
	m.label(end)
	return iterator
}

// findSteps tells by their steps what iterators are for: a loop, a pattern or a spread.
func (b *builder) findSteps() {
	for i := range b.f.Length {
		switch in := b.at(i); {
		case in.Op == opIterator && b.iterators[i] != nil:
			b.beginPattern(i)
		case in.Op == ir.Call && len(in.Args) == 2 && b.isNextMethod(in.Args[0], in.Args[1]):
			b.findStep(i)
		case in.Op == ir.DefineElement || in.Op == ir.Set && b.root(in.Args[0]).Op == ir.Array:
			b.findElement(i)
		}
	}
}

// beginPattern holds until a step shows that the iterator is a loop's.
func (b *builder) beginPattern(i value) {
	m := b.match(i + 1)
	next := m.get(i, "next")
	h := b.iterators[i].Handler
	if m.require(b.next(m.pos) >= h.Start); !m.ok {
		b.retryPlain(i)
		return
	}
	b.become(next, opHidden, i)
	b.noteTemporary(b.at(i + 1).Dest)
	b.at(i).Op, b.at(i).Target = opPattern, h.Target
}

func (b *builder) isNextMethod(method, receiver value) bool {
	switch in, iterator := b.root(method), b.root(receiver); {
	case iterator.Op == opIterator && !b.plain[b.f.Root(receiver)]:
		return in.Op == ir.Get && b.same(in.Args[0], receiver) && b.isKey(in.Args[1], "next")
	case iterator.Op == opPattern:
		return in.Op == opHidden && len(in.Args) == 1 && b.same(in.Args[0], receiver)
	}
	return false
}

func (b *builder) findStep(i value) {
	iterator := b.f.Root(b.at(i).Args[1])
	m := b.match(i)
	result := m.awaitIf(b.at(iterator).A != 0, m.op(ir.Call, ir.Plain))
	m.object(result, "ThrowIteratorResultNotAnObject")
	done := m.branch(ir.True, m.get(result, "done"), true)
	element := ir.None
	if loaded := m; !m.isAt(done) || b.next(m.pos) < done {
		element = loaded.get(result, "value")
		m = loaded
	}
	guard := b.previous(i)
	isGuarded := b.is(guard, ir.Branch, ir.True) && !b.at(guard).Not && b.at(guard).Target == done && guard > iterator
	if isGuarded {
		m.start = guard
	}
	switch loop := m; {
	case !m.ok:
	case element != ir.None && b.findCollection(&loop, iterator, element, done):
	case b.at(iterator).Op != opPattern:
	case isGuarded:
		b.findPatternElement(&m, element, done)
	case element != ir.None:
		b.findForOf(&m, iterator, element, done)
	}
	if b.at(i).Op == ir.Call && b.at(iterator).Op == opPattern {
		b.retryPlain(iterator)
	}
}

// findCollection recognises the loop that puts all that is left in an array.
func (b *builder) findCollection(m *matcher, iterator, element, done value) bool {
	var store value
	index := ir.None
	if m.peekRuntime("AppendElement") {
		store = m.op(ir.Runtime, ir.Plain, anything, element)
	} else {
		store = m.op(ir.DefineElement, ir.Plain, anything, anything, element)
		index = m.arg(store, 1)
		m.op(ir.Unary, ir.Increment, index)
	}
	array := b.f.Root(m.arg(store, 0))
	m.op(ir.JumpBack, ir.Plain)
	m.label(done)
	if m.require(b.at(array).Op == ir.Array); b.at(iterator).Op == opPattern {
		if m.require(b.at(array).Mode == ir.Empty); m.collapse() {
			b.become(array, opElement).Mode = ir.Spread
		}
		return m.ok
	}
	iterable := b.at(iterator).Args[0]
	m.require(b.previous(b.previous(m.start)) == iterator)
	if m.start = iterator; m.collapse() {
		b.dropIndex(index)
		b.become(store, opAppend, array, iterable).Mode = ir.Spread
	}
	return m.ok
}

func (b *builder) findPatternElement(m *matcher, element, done value) {
	// Some versions load the value even for a hole.
	if element == ir.None || m.pos <= done && b.next(m.pos) >= done {
		if m.collapse() {
			b.become(m.start, opElement).Mode = ir.Hole
		}
		return
	}
	// With a default, the way for an iterator that is done leads to that.
	if m.peek(ir.Branch, ir.Undefined) {
		m.require(b.next(m.pos)+1 == done)
		if m.pos = element + 1; m.collapse() {
			b.become(element, opElement)
		}
		return
	}
	joined := m.jump()
	m.require(m.pos == done && b.isConstant(done, ir.Undefined) && joined == done+1)
	if m.collapse() {
		b.become(element, opElement)
		b.forward(done, element)
	}
}

func (b *builder) findForOf(m *matcher, iterator, element, done value) {
	h := b.iterators[iterator].Handler
	m.require(b.next(h.Start) == m.start && b.next(done) >= h.Target)
	if !m.collapse() {
		return
	}
	b.become(element, opEach)
	end := done
	if back := b.previous(done); b.is(back, ir.JumpBack, ir.Plain) && b.at(back).Target <= m.start {
		b.erase(back)
		end = back
	}
	in := b.at(iterator)
	in.Op, in.B, in.Target = opForOf, int32(end), done
}

func (b *builder) findForIn(i value) {
	m, object := b.match(i), b.at(i).Args[0]
	end := m.branch(ir.Nullish, object, true)
	receiver := m.op(ir.Convert, ir.AnyObject, object)
	if m.peek(ir.ForIn, ir.Enumerate) {
		m.op(ir.ForIn, ir.Enumerate, receiver)
	}
	m.op(ir.ForIn, ir.Prepare)
	var done value
	if m.peek(ir.ForIn, ir.Continue) {
		done = m.branch(ir.True, m.op(ir.ForIn, ir.Continue), false)
	} else {
		done = m.branch(ir.KeysDone, anything, true)
	}
	key := m.op(ir.ForIn, ir.Next, receiver)
	skip := m.branch(ir.Undefined, key, true)
	tail := b.match(skip)
	tail.op(ir.ForIn, ir.Step)
	back := tail.op(ir.JumpBack, ir.Plain)
	tail.label(done)
	tail.label(end)
	if m.require(tail.ok && tail.target(back) > i && tail.target(back) < key); m.collapse() {
		b.remove(skip, back+1)
		b.become(key, opEach)
		in := b.become(i, opForIn, object)
		in.B, in.Target = int32(skip), back+1
	}
}

// findElement recognises the stores that fill an array literal. After a spread, V8 counts
// the index itself.
func (b *builder) findElement(i value) {
	in := b.at(i)
	array, index, element := in.Args[0], in.Args[1], in.Args[2]
	if in.Op == ir.Set && b.isKey(index, "length") && b.previous(i) == b.f.Root(element) && b.is(b.f.Root(element), ir.Unary, ir.Increment) {
		if b.isIndex(array, b.root(element).Args[0]) {
			b.dropIndex(element)
			b.become(i, opAppend, array).Mode = ir.Hole
		}
		return
	}
	if _, isConstant := b.f.Integer(index); isConstant && b.f.FillsElement(i) && b.root(array).Mode != ir.Empty {
		in.Op = ir.DefineElement
	} else if in.Op == ir.DefineElement && b.isIndex(array, index) {
		if after := b.next(i + 1); b.is(after, ir.Unary, ir.Increment) && b.same(b.at(after).Args[0], index) {
			b.dropIndex(after)
		}
		b.dropIndex(index)
		b.become(i, opAppend, array, element)
	}
}

func (b *builder) isIndex(array, index value) bool {
	in := b.root(index)
	return in.Op == opHidden || in.Op == ir.Constant && b.root(array).Mode == ir.Empty || in.Op == ir.Get && b.same(in.Args[0], array) && b.root(array).Mode == ir.Spread
}

// dropIndex hides the count of an array literal's elements, back to where it starts.
func (b *builder) dropIndex(index value) {
	for index != ir.None {
		index = b.f.Root(index)
		in, from := b.at(index), ir.None
		switch in.Op {
		case ir.Unary:
			from = in.Args[0]
		case ir.Phi:
			for input := range b.f.Inputs(index) {
				from = input
			}
		case ir.Get:
		default:
			return
		}
		b.become(index, opHidden)
		index = from
	}
}
