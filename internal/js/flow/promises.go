package flow

func init() {
	addFunctions(".Promise.resolve .Promise.all", giveFirst)
	addFunctions(".Promise.race .Promise.any", func(a *Analysis, c *Call) { a.loadKey(c.Arg(0), nil, c.Result, c.at) })
	addFunctions(".Promise.reject", func(a *Analysis, c *Call) {
		a.connect(c.Arg(0), a.rejection(c), viaCopy, c.at)
		a.add(c.Result, a.unknown)
	})
	addFunctions(".Promise", func(a *Analysis, c *Call) {
		a.inner(c, Call{Callee: c.Arg(0), Args: []Cell{a.settler(c.Result), a.settler(a.rejection(c))}})
		a.settleAtLast(c.Result)
	})
	addFunctions(".Promise.withResolvers", func(a *Analysis, c *Call) {
		promise := a.newCell()
		a.settleAtLast(promise)
		a.add(c.Result, a.record(c, []string{"promise", "resolve", "reject"}, promise, a.settler(promise), a.settler(a.rejection(c))))
	})
	addFunctions(".Promise.allSettled", func(a *Analysis, c *Call) {
		outcome := a.record(c, []string{"value", "reason", "status"}, a.loaded(c.Arg(0), a.unknown, c.at), a.reasonFor(c), a.cellOf(a.unknown))
		a.put((&methodRun{Analysis: a, Call: c}).newList(), slot{kind: wildSlot, from: a.cellOf(outcome), at: c.at})
	})
	addFunctions("util.promisify", func(a *Analysis, c *Call) {
		a.watch(c.Arg(0), func(v *Value) {
			if v.Func() != nil {
				v = a.bound(v, &binding{isPromisified: true})
			}
			a.add(c.Result, v)
		})
	})
	addMethods("then", ofPromise(func(r *methodRun) {
		r.call(Call{Callee: r.Arg(0), Args: []Cell{r.This}, Result: r.Result})
		if len(r.Args) > 1 {
			r.call(Call{Callee: r.Arg(1), Args: []Cell{r.reasonFor(r.Call)}, Result: r.Result})
		}
	}))
	addMethods("catch", ofPromise(func(r *methodRun) {
		r.give(r.This)
		r.call(Call{Callee: r.Arg(0), Args: []Cell{r.reasonFor(r.Call)}, Result: r.Result})
	}))
	addMethods("finally", ofPromise(func(r *methodRun) {
		r.give(r.This)
		r.call(Call{Callee: r.Arg(0)})
	}))
}

// ofPromise makes a method of anything, since a promise stands for its value.
func ofPromise(model func(r *methodRun)) method {
	return func(r *methodRun, _ *Value) bool {
		if r.first() {
			model(r)
		}
		return true
	}
}

// settler holds a function that puts each of its arguments in a cell.
func (a *Analysis) settler(cells ...Cell) Cell {
	return a.cellOf(&Value{Kind: Function, object: &object{}, closure: &closure{code: &code{}, settles: cells, isSupplied: true}})
}

// settleAtLast is for a promise that is settled with nothing, or out of sight, and must still run its `then`.
func (a *Analysis) settleAtLast(promise Cell) {
	a.later(missing, func() {
		if len(a.cells[promise].values) == 0 {
			a.add(promise, a.unknown)
		}
	})
}

// record is a new object that a built-in function gives.
func (a *Analysis) record(c *Call, keys []string, values ...Cell) *Value {
	made := a.newObject(c.Node, false)
	for i, key := range keys {
		a.define(made, slot{key: a.text(key), from: values[i], at: c.at}, true)
	}
	return made
}
