package idioms

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// iterator is what is known of one use of the iteration protocol.
type iterator struct {
	// closed says that the Handler's finally block closes it, as for a loop or a pattern.
	closed bool
	ir.Handler
}

func (fi *Finder) iteratorAt(i value) *iterator {
	if fi.iterators == nil {
		fi.iterators = map[value]*iterator{}
	}
	if fi.iterators[i] == nil {
		fi.iterators[i] = &iterator{}
	}
	return fi.iterators[i]
}

// findIterators makes one instruction of each way to get an iterator, and of a for-in loop's head.
func (fi *Finder) findIterators() {
	for i := range fi.IR.Length {
		switch in := fi.At(i); {
		case in.Op == ir.GetIterator:
			fi.findIterator(i)
		case in.Op == ir.Get && fi.isSymbol(in.Args[1]) && fi.isKey(in.Args[1], "@async_iterator_symbol"):
			fi.findAsyncIterator(i)
		case in.Op == ir.Get && fi.isSymbol(in.Args[1]) && fi.isKey(in.Args[1], "@iterator_symbol"):
			fi.findIterator(i)
		case in.Op == ir.Branch && !in.Not && (in.Mode == ir.Nullish || in.Mode == ir.Undefined):
			fi.findForIn(i)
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

func (fi *Finder) findIterator(i value) {
	m, iterable := fi.match(i), fi.At(i).Args[0]
	result := m.syncIterator(iterable)
	if m.peek(ir.Branch, ir.AnyObject) {
		m.object(result, "ThrowSymbolIteratorInvalid")
	}
	if m.collapse() {
		fi.Become(result, code.Iterator, iterable)
		if phi := fi.At(m.pos).Acc; fi.At(phi).Op == ir.Phi && fi.At(phi).Target == m.pos {
			fi.Forward(phi, result)
		}
	}
}

func (fi *Finder) findAsyncIterator(i value) {
	m, iterable := fi.match(i), fi.At(i).Args[0]
	method := m.get(iterable, "@async_iterator_symbol")
	missing := m.branch(ir.Nullish, method, true)
	own := m.call(method, iterable)
	found := m.branch(ir.AnyObject, own, true)
	m.runtime("ThrowSymbolAsyncIteratorInvalid")
	m.label(missing)
	sync := m.syncIterator(iterable)
	wrapped := m.runtime("CreateAsyncFromSyncIterator")
	m.require(fi.Same(m.arg(wrapped, 0), sync))
	m.label(found)
	if m.collapse() {
		fi.Become(wrapped, code.Iterator, iterable).A = 1
		fi.Forward(fi.At(found).Acc, wrapped)
	}
}

// iteratorClose takes the finally block that calls an iterator's `return` unless it is done.
func (m *matcher) iteratorClose() (iterator value) {
	fi := m.fi
	end := m.branch(ir.True, anything, true)
	method := m.get(anything, "return")
	iterator = fi.IR.Root(m.arg(method, 0))
	m.require(fi.At(iterator).Op == code.Iterator)
	m.require(m.branch(ir.Nullish, method, true) == end)
	if m.peek(ir.Test, ir.TypeOf) {
		callable := m.branch(ir.True, m.op(ir.Test, ir.TypeOf, method), true)
		m.op(ir.Throw, ir.Plain, m.runtime("NewTypeError"))
		m.label(callable)
	}
	result := m.awaitIf(fi.At(iterator).A != 0, m.call(method, iterator))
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
func (fi *Finder) findSteps() {
	for i := range fi.IR.Length {
		switch in := fi.At(i); {
		case in.Op == code.Iterator && fi.iterators[i] != nil:
			fi.beginPattern(i)
		case in.Op == ir.Call && len(in.Args) == 2 && fi.isNextMethod(in.Args[0], in.Args[1]):
			fi.findStep(i)
		case in.Op == ir.DefineElement || in.Op == ir.Set && fi.Root(in.Args[0]).Op == ir.Array:
			fi.findElement(i)
		}
	}
}

// beginPattern holds until a step shows that the iterator is a loop's.
func (fi *Finder) beginPattern(i value) {
	m := fi.match(i + 1)
	next := m.get(i, "next")
	h := fi.iterators[i].Handler
	if m.require(fi.Next(m.pos) >= h.Start); !m.ok {
		fi.RetryPlain(i)
		return
	}
	fi.Become(next, code.Hidden, i)
	fi.NoteTemporary(fi.At(i + 1).Dest)
	fi.At(i).Op, fi.At(i).Target = code.Pattern, h.Target
}

func (fi *Finder) isNextMethod(method, receiver value) bool {
	switch in, iterator := fi.Root(method), fi.Root(receiver); {
	case iterator.Op == code.Iterator && !fi.Plain[fi.IR.Root(receiver)]:
		return in.Op == ir.Get && fi.Same(in.Args[0], receiver) && fi.isKey(in.Args[1], "next")
	case iterator.Op == code.Pattern:
		return in.Op == code.Hidden && len(in.Args) == 1 && fi.Same(in.Args[0], receiver)
	}
	return false
}

func (fi *Finder) findStep(i value) {
	iterator := fi.IR.Root(fi.At(i).Args[1])
	m := fi.match(i)
	result := m.awaitIf(fi.At(iterator).A != 0, m.op(ir.Call, ir.Plain))
	m.object(result, "ThrowIteratorResultNotAnObject")
	done := m.branch(ir.True, m.get(result, "done"), true)
	element := ir.None
	if loaded := m; !m.isAt(done) || fi.Next(m.pos) < done {
		element = loaded.get(result, "value")
		m = loaded
	}
	guard := fi.Previous(i)
	isGuarded := fi.Is(guard, ir.Branch, ir.True) && !fi.At(guard).Not && fi.At(guard).Target == done && guard > iterator
	if isGuarded {
		m.start = guard
	}
	switch loop := m; {
	case !m.ok:
	case element != ir.None && fi.findCollection(&loop, iterator, element, done):
	case fi.At(iterator).Op != code.Pattern:
	case isGuarded:
		fi.findPatternElement(&m, element, done)
	case element != ir.None:
		fi.findForOf(&m, iterator, element, done)
	}
	if fi.At(i).Op == ir.Call && fi.At(iterator).Op == code.Pattern {
		fi.RetryPlain(iterator)
	}
}

// findCollection recognises the loop that puts all that is left in an array.
func (fi *Finder) findCollection(m *matcher, iterator, element, done value) bool {
	var store value
	index := ir.None
	if m.peekRuntime("AppendElement") {
		store = m.op(ir.Runtime, ir.Plain, anything, element)
	} else {
		store = m.op(ir.DefineElement, ir.Plain, anything, anything, element)
		index = m.arg(store, 1)
		m.op(ir.Unary, ir.Increment, index)
	}
	array := fi.IR.Root(m.arg(store, 0))
	m.op(ir.JumpBack, ir.Plain)
	m.label(done)
	if m.require(fi.At(array).Op == ir.Array); fi.At(iterator).Op == code.Pattern {
		if m.require(fi.At(array).Mode == ir.Empty); m.collapse() {
			fi.Become(array, code.Element).Mode = ir.Spread
		}
		return m.ok
	}
	iterable := fi.At(iterator).Args[0]
	m.require(fi.Previous(fi.Previous(m.start)) == iterator)
	if m.start = iterator; m.collapse() {
		fi.dropIndex(index)
		fi.Become(store, code.Append, array, iterable).Mode = ir.Spread
	}
	return m.ok
}

func (fi *Finder) findPatternElement(m *matcher, element, done value) {
	// Some versions load the value even for a hole.
	if element == ir.None || m.pos <= done && fi.Next(m.pos) >= done {
		if m.collapse() {
			fi.Become(m.start, code.Element).Mode = ir.Hole
		}
		return
	}
	// With a default, the way for an iterator that is done leads to that.
	if m.peek(ir.Branch, ir.Undefined) {
		m.require(fi.Next(m.pos)+1 == done)
		if m.pos = element + 1; m.collapse() {
			fi.Become(element, code.Element)
		}
		return
	}
	joined := m.jump()
	m.require(m.pos == done && fi.IsConstant(done, ir.Undefined) && joined == done+1)
	if m.collapse() {
		fi.Become(element, code.Element)
		fi.Forward(done, element)
	}
}

func (fi *Finder) findForOf(m *matcher, iterator, element, done value) {
	h := fi.iterators[iterator].Handler
	m.require(fi.Next(h.Start) == m.start && fi.Next(done) >= h.Target)
	if !m.collapse() {
		return
	}
	fi.Become(element, code.Each)
	end := done
	if back := fi.Previous(done); fi.Is(back, ir.JumpBack, ir.Plain) && fi.At(back).Target <= m.start {
		fi.Erase(back)
		end = back
	}
	in := fi.At(iterator)
	in.Op, in.B, in.Target = code.ForOf, int32(end), done
}

func (fi *Finder) findForIn(i value) {
	m, object := fi.match(i), fi.At(i).Args[0]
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
	tail := fi.match(skip)
	tail.op(ir.ForIn, ir.Step)
	back := tail.op(ir.JumpBack, ir.Plain)
	tail.label(done)
	tail.label(end)
	if m.require(tail.ok && tail.target(back) > i && tail.target(back) < key); m.collapse() {
		fi.Remove(skip, back+1)
		fi.Become(key, code.Each)
		in := fi.Become(i, code.ForIn, object)
		in.B, in.Target = int32(skip), back+1
	}
}

// findElement recognises the stores that fill an array literal. After a spread, V8 counts
// the index itself.
func (fi *Finder) findElement(i value) {
	in := fi.At(i)
	array, index, element := in.Args[0], in.Args[1], in.Args[2]
	if in.Op == ir.Set && fi.isKey(index, "length") && fi.Previous(i) == fi.IR.Root(element) && fi.Is(fi.IR.Root(element), ir.Unary, ir.Increment) {
		if fi.isIndex(array, fi.Root(element).Args[0]) {
			fi.dropIndex(element)
			fi.Become(i, code.Append, array).Mode = ir.Hole
		}
		return
	}
	if _, isConstant := fi.IR.Integer(index); isConstant && fi.IR.FillsElement(i) && fi.Root(array).Mode != ir.Empty {
		in.Op = ir.DefineElement
	} else if in.Op == ir.DefineElement && fi.isIndex(array, index) {
		if after := fi.Next(i + 1); fi.Is(after, ir.Unary, ir.Increment) && fi.Same(fi.At(after).Args[0], index) {
			fi.dropIndex(after)
		}
		fi.dropIndex(index)
		fi.Become(i, code.Append, array, element)
	}
}

func (fi *Finder) isIndex(array, index value) bool {
	in := fi.Root(index)
	isLength := in.Op == ir.Get && fi.Same(in.Args[0], array) && fi.Root(array).Mode == ir.Spread
	return in.Op == code.Hidden || in.Op == ir.Constant && fi.Root(array).Mode == ir.Empty || isLength
}

// dropIndex hides the count of an array literal's elements, back to where it starts.
func (fi *Finder) dropIndex(index value) {
	for index != ir.None {
		index = fi.IR.Root(index)
		in, from := fi.At(index), ir.None
		switch in.Op {
		case ir.Unary:
			from = in.Args[0]
		case ir.Phi:
			for input := range fi.IR.Inputs(index) {
				from = input
			}
		case ir.Get:
		default:
			return
		}
		fi.Become(index, code.Hidden)
		index = from
	}
}
