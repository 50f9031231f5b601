package verify

import "github.com/jscls/jscls/internal/js/ast"

// iterator is the registers of an iteration.
type iterator struct {
	object, next operand
	// isDone says that it has ended or failed, and so is not to be closed.
	isDone  operand
	isAsync bool
}

var (
	nextKey, doneKey, valueKey = stringValue("next"), stringValue("done"), stringValue("value")
	returnKey, throwKey        = stringValue("return"), stringValue("throw")
)

func (t *tree) getKey(object operand, key value) operand {
	return t.result(getting, object, t.constant(key))
}

func (t *tree) callMethod(method, receiver operand, args ...operand) operand {
	result := t.result(calling, t.constant(plainArguments), method, receiver)
	t.more(args...)
	return result
}

func (t *tree) iterate(iterable operand, isAsync bool) iterator {
	it := iterator{object: t.temporary(), isAsync: isAsync}
	if isAsync {
		synchronous, end := t.newLabel(), t.newLabel()
		method := t.getKey(iterable, asyncIteratorSymbol)
		t.branch(method, isNullish, synchronous)
		t.move(it.object, t.callMethod(method, iterable))
		t.throwIf(it.object, ^isObject, typeError)
		t.jump(end)
		t.bind(synchronous)
		t.act(it.object, adaptingIterator, t.callMethod(t.getKey(iterable, iteratorSymbol), iterable))
		t.bind(end)
		t.live = it.object + 1
	} else {
		t.getIterator(it.object, iterable)
	}
	it.next, it.isDone = t.getKey(it.object, nextKey), t.temporary()
	t.set(it.isDone, falseValue)
	return it
}

// checked awaits what an iterator's method gave, if that is asynchronous, and requires an object.
func (t *tree) checked(it iterator, result operand) operand {
	if it.isAsync {
		result = t.await(result)
	}
	t.throwIf(result, ^isObject, typeError)
	return result
}

func (t *tree) nextResult(it iterator, ended label) operand {
	t.set(it.isDone, trueValue)
	result := t.checked(it, t.callMethod(it.next, it.object))
	t.branch(t.getKey(result, doneKey), isTruthy, ended)
	return result
}

func (t *tree) nextValue(it iterator, ended label) operand {
	element := t.getKey(t.nextResult(it, ended), valueKey)
	t.set(it.isDone, falseValue)
	return element
}

func (t *tree) appendAll(array operand, it iterator) {
	again, end := t.newLabel(), t.newLabel()
	t.bind(again)
	t.do(appending, array, t.nextValue(it, end))
	t.jump(again)
	t.bind(end)
}

// closing closes an iterator that is not done, however some code is left. An error in closing it
// gives way to one that was already thrown.
func (t *tree) closing(it iterator, body func()) {
	t.tryFinally(body, func(f *finally) {
		end := t.newLabel()
		t.branch(it.isDone, isTrue, end)
		method, isFirst := t.temporary(), t.habits.HasOldIdioms && t.has(readsCloserFirst)
		getMethod := func() {
			t.move(method, t.getKey(it.object, returnKey))
			t.branch(method, isNullish, end)
		}
		if isFirst {
			getMethod()
		}
		t.tryCatch(func() {
			if isFirst {
				t.throwIf(method, ^isFunction, typeError)
			} else {
				getMethod()
			}
			t.checked(it, t.callMethod(method, it.object))
		}, func(exception operand) {
			t.branchIfEqual(f.token, t.integer(thrownToken), end)
			t.throw(exception)
		})
		t.bind(end)
	})
}

func (t *tree) await(awaited operand) operand {
	sent, resumed := t.result(awaiting, awaited), t.newLabel()
	t.branchIfEqual(resumeRegister, t.integer(resumeNext), resumed)
	t.throw(sent)
	t.bind(resumed)
	return sent
}

func (t *tree) yield(n *ast.Node) operand {
	yielded := t.constant(undefinedValue)
	if n.Operand() != nil {
		yielded = t.expression(n.Operand())
	}
	if n.Has(ast.Delegate) {
		return t.delegate(t.iterate(yielded, t.function.Async))
	}
	if !t.function.Async {
		result := t.temporary()
		t.derive(result, iteratorResult, yielded, t.constant(falseValue))
		yielded = result
	}
	sent, resumed, returns := t.result(yielding, yielded), t.newLabel(), t.newLabel()
	t.branchIfEqual(resumeRegister, t.integer(resumeNext), resumed)
	t.branchIfEqual(resumeRegister, t.integer(resumeReturn), returns)
	t.throw(sent)
	t.bind(returns)
	t.returnValue(sent)
	t.bind(resumed)
	return sent
}

// delegate is `yield*`, which passes each way of being resumed on to an iterator.
func (t *tree) delegate(it iterator) operand {
	sent, mode, result := t.temporary(), t.temporary(), t.temporary()
	t.set(sent, undefinedValue)
	t.move(mode, t.integer(resumeNext))
	again, returns, throws, called, done := t.newLabel(), t.newLabel(), t.newLabel(), t.newLabel(), t.newLabel()
	// pass calls one of the iterator's methods, and goes on here if it has none.
	pass := func(key value) {
		method, missing := t.getKey(it.object, key), t.newLabel()
		t.branch(method, isNullish, missing)
		t.move(result, t.callMethod(method, it.object, sent))
		t.jump(called)
		t.bind(missing)
	}
	t.bind(again)
	t.branchIfEqual(mode, t.integer(resumeReturn), returns)
	t.branchIfEqual(mode, t.integer(resumeThrow), throws)
	t.move(result, t.callMethod(it.next, it.object, sent))
	t.jump(called)

	t.bind(returns)
	if pass(returnKey); it.isAsync {
		t.returnValue(t.await(sent))
	} else {
		t.returnValue(sent)
	}

	t.bind(throws)
	pass(throwKey)
	closer, closed := t.getKey(it.object, returnKey), t.newLabel()
	t.branch(closer, isNullish, closed)
	t.checked(it, t.callMethod(closer, it.object))
	t.bind(closed)
	t.throw(t.constant(typeError))

	t.bind(called)
	t.live = result + 1
	t.move(result, t.checked(it, result))
	t.branch(t.getKey(result, doneKey), isTruthy, done)
	if it.isAsync {
		t.act(sent, yielding, t.getKey(result, valueKey))
	} else {
		t.act(sent, yielding, result)
	}
	t.move(mode, resumeRegister)
	t.jump(again)

	t.bind(done)
	last, goesOn := t.getKey(result, valueKey), t.newLabel()
	t.equal(result, mode, t.integer(resumeReturn))
	t.branch(result, isFalse, goesOn)
	t.returnValue(last)
	t.bind(goesOn)
	return last
}
