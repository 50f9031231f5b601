package flow

import "slices"

const arrayPrototype = ".Array.prototype."

// A methodRun is one call of a method that has the name of a built-in one.
type methodRun struct {
	*Analysis
	*Call
	isStarted bool
}

// A method does what a built-in one would for one receiver, and reports whether that is all there is to it.
type method func(r *methodRun, receiver *Value) bool

// first reports whether no receiver has come before. The models work on the receivers' cell, so once is enough.
func (r *methodRun) first() bool {
	was := r.isStarted
	r.isStarted = true
	return !was
}

func (r *methodRun) call(c Call) *Call { return r.inner(r.Call, c) }

func (r *methodRun) give(from Cell) { r.connect(from, r.Result, viaCopy, r.at) }

// newList is the call's result.
func (r *methodRun) newList(elementsOf ...Cell) *Value {
	list := r.newObject(r.Node, true)
	for _, from := range elementsOf {
		r.put(list, slot{kind: elementsSlot, from: from, at: r.at})
	}
	r.add(r.Result, list)
	return list
}

func (r *methodRun) elements() Cell { return r.loaded(r.This, r.unknown, r.at) }

// eachElement calls the first argument with each element, and hands use the call.
func (r *methodRun) eachElement(use func(*Call, slot)) {
	r.eachTurn(r.Call, r.This, func(s slot) {
		made := r.call(Call{Callee: r.Arg(0), This: r.Arg(1), Args: []Cell{s.from, r.keyCell(s), r.This}})
		use(made, slot{kind: wildSlot, from: made.Result, at: r.at, generation: min(s.generation+1, mostGenerations)})
	})
}

func ignore(*Call, slot) {}

// isPlain reports whether a value is opaque and no module or anything made by one, whose methods may mean anything.
func isPlain(v *Value) bool {
	return v.isOpaque() && (v.Module == "" || hostModules[v.Module] && v.Text != "")
}

// ofList makes a method of arrays, which may as well be one of an opaque value.
func ofList(model func(r *methodRun)) method {
	return func(r *methodRun, receiver *Value) bool {
		if !receiver.IsList() && !receiver.isOpaque() {
			return false
		}
		// A package's function of that name, such as lodash's, has other arguments.
		if receiver.Kind == External && receiver.Text == "" {
			return false
		}
		if r.first() {
			model(r)
		}
		return receiver.IsList() || isPlain(receiver)
	}
}

// ofOwnList makes a method of the arrays that the app makes itself.
func ofOwnList(model func(r *methodRun, list *Value)) method {
	return func(r *methodRun, receiver *Value) bool {
		if receiver.IsList() {
			model(r, receiver)
		}
		return receiver.IsList()
	}
}

func once(model func(r *methodRun)) method {
	return ofOwnList(func(r *methodRun, _ *Value) {
		if r.first() {
			model(r)
		}
	})
}

var methods = map[string]method{}

func addMethods(names string, m method) {
	for name := range setOf(names) {
		methods[name] = m
	}
}

func init() {
	addMethods("some every findIndex findLastIndex", ofList(func(r *methodRun) {
		r.eachElement(ignore)
		r.add(r.Result, r.unknown)
	}))
	addMethods("forEach", forEach)
	addMethods("find findLast", ofList(func(r *methodRun) {
		r.eachElement(ignore)
		r.Analysis.cells[r.Result].isWide = true
		r.loadKey(r.This, nil, r.Result, r.at)
	}))
	addMethods("filter", ofList(func(r *methodRun) {
		r.eachElement(ignore)
		r.newList(r.This)
	}))
	addMethods("map", ofList(func(r *methodRun) {
		list := r.newList()
		r.eachElement(func(_ *Call, result slot) { r.put(list, result) })
	}))
	addMethods("flatMap", ofList(func(r *methodRun) {
		list := r.newList()
		r.eachElement(func(_ *Call, result slot) { r.flatten(list, result) })
	}))
	addMethods("reduce reduceRight", ofList(func(r *methodRun) {
		if r.give(r.Arg(1)); len(r.Args) < 2 {
			r.give(r.elements())
		}
		r.call(Call{Callee: r.Arg(0), Args: []Cell{r.Result, r.elements(), r.cellOf(r.unknown)}, Result: r.Result})
	}))
	addListMethods()
	addMethods("call", ofFunction(func(r *methodRun, callee *Value) {
		r.call(Call{Callee: r.cellOf(callee), This: r.Arg(0), Args: r.Args[min(1, len(r.Args)):], Rest: r.Rest, Result: r.Result, skip: 1})
	}))
	addMethods("apply", ofFunction(func(r *methodRun, callee *Value) {
		r.call(Call{Callee: r.cellOf(callee), This: r.Arg(0), Rest: r.Arg(1), Result: r.Result})
	}))
	addMethods("bind", ofFunction(bind))
	addMethods("get", getEntry)
	addMethods("set append", setEntry)
	addMethods("emit", emit)
	for name := range listens {
		methods[name] = listen
	}
}

func addListMethods() {
	addMethods("push unshift add", ofOwnList(func(r *methodRun, list *Value) { r.addArguments(list, 0) }))
	addMethods("splice fill", ofOwnList(func(r *methodRun, list *Value) {
		if r.addArguments(list, map[string]int{"splice": 2}[r.Key]); r.first() {
			r.newList(r.This)
		}
	}))
	addMethods("pop shift at", ofOwnList(func(r *methodRun, list *Value) {
		list.isChanged = list.isChanged || r.Key != "at"
		r.loadFrom(list, nil, r.Result, r.at)
	}))
	addMethods("sort reverse", ofOwnList(func(r *methodRun, list *Value) {
		list.isChanged = true
		if r.add(r.Result, list); r.first() {
			r.call(Call{Callee: r.Arg(0), Args: []Cell{r.elements(), r.elements()}})
		}
	}))
	addMethods("slice toSorted toReversed", once(func(r *methodRun) {
		if len(r.Args) == 0 && r.Key == "slice" {
			r.put(r.newList(), slot{kind: copiedSlot, from: r.This, at: r.at, isWritten: true})
		} else {
			r.newList(r.This)
		}
	}))
	addMethods("flat", once(func(r *methodRun) { r.flatten(r.newList(), slot{kind: wildSlot, from: r.elements(), at: r.at}) }))
	addMethods("concat", concat)
	addMethods("join", once(func(r *methodRun) {
		r.IsOpaque = true
		r.add(r.Result, &Value{Kind: Joined, Call: r.Call})
	}))
	addMethods("keys values entries", ofOwnList(func(r *methodRun, list *Value) {
		if list.isMap {
			list = r.innerOf(list)
		}
		r.add(r.Result, r.listing(r.Call, r.cellOf(list), r.Key))
	}))
	addMethods("next", once(func(r *methodRun) {
		r.add(r.Result, r.record(r.Call, []string{"value", "done"}, r.elements(), r.cellOf(r.unknown)))
	}))
	addMethods("includes indexOf lastIndexOf has delete clear", once(func(r *methodRun) { r.add(r.Result, r.unknown) }))
}

func (r *methodRun) addArguments(list *Value, from int) {
	list.isChanged = true
	for _, argument := range r.Args[min(from, len(r.Args)):] {
		r.put(list, slot{kind: wildSlot, from: argument, at: r.at})
	}
	if r.Rest != 0 {
		r.put(list, slot{kind: elementsSlot, from: r.Rest, at: r.at})
	}
}

// flatten adds a slot's values to a list, or their elements if they are lists.
func (r *methodRun) flatten(list *Value, s slot) {
	lists, others := slot{kind: elementsSlot, at: s.at}, s
	others.from = 0
	r.watch(s.from, func(v *Value) {
		part := &others
		if v.IsList() {
			part = &lists
		}
		if part.from == 0 {
			part.from = r.newCell()
			r.connect(s.from, part.from, viaPart, s.at)
			r.put(list, *part)
		}
		r.add(part.from, v)
	})
}

func concat(r *methodRun, receiver *Value) bool {
	switch {
	case receiver.IsList():
		if r.first() {
			list := r.newList(r.This, r.Rest)
			for _, argument := range r.Args {
				r.flatten(list, slot{kind: wildSlot, from: argument, at: r.at})
			}
		}
	case receiver.Kind == Text || receiver.Kind == Joined:
		if r.first() {
			r.join(slices.Concat([]Cell{r.This}, r.Args, r.spread), r.Result, false, r.at)
		}
	default:
		return false
	}
	return true
}

func forEach(r *methodRun, receiver *Value) bool {
	if !receiver.IsList() || !receiver.isMap {
		return ofList(func(r *methodRun) { r.eachElement(ignore) })(r, receiver)
	}
	r.eachSlot(r.cellOf(r.innerOf(receiver)), r.at, func(s slot) {
		r.call(Call{Callee: r.Arg(0), Args: []Cell{s.from, r.keyCell(s)}})
	})
	return true
}

func ofFunction(model func(r *methodRun, callee *Value)) method {
	return func(r *methodRun, receiver *Value) bool {
		// What a call returned is more likely an object with a method of that name, such as a socket's bind.
		isFunction := receiver.Kind == Function || receiver.Kind == External && receiver.Call == nil && !receiver.IsGlobal(".Reflect")
		if isFunction {
			model(r, receiver)
		}
		return isFunction
	}
}

// keepsEntries reports whether a value is a Map, or something from outside that may work like one.
func keepsEntries(v *Value) bool {
	return v.object != nil && (v.isMap || v.Kind == External && v.Call != nil)
}

func getEntry(r *methodRun, receiver *Value) bool {
	if !keepsEntries(receiver) {
		return false
	}
	entries := r.innerOf(receiver)
	r.cells[r.Result].isWide = true
	r.eachKey(r.Arg(0), func(key *Value) { r.connect(r.field(entries, key, false), r.Result, viaCopy, r.at) })
	if receiver.isMap {
		r.add(r.Result, r.undefined)
	}
	return receiver.isMap
}

func setEntry(r *methodRun, receiver *Value) bool {
	if !keepsEntries(receiver) {
		return false
	}
	if r.addEntry(receiver, r.Arg(0), r.Arg(1), r.at); receiver.isMap {
		r.add(r.Result, receiver)
	}
	return receiver.isMap
}

// addEntry also makes the pair that a loop over a Map gets.
func (a *Analysis) addEntry(holder *Value, key, value Cell, at site) {
	entries := a.innerOf(holder)
	a.eachKey(key, func(name *Value) { a.put(entries, slot{keyCell: key, from: value, at: at}.withKey(name)) })
	if holder.isMap {
		a.put(holder, slot{kind: wildSlot, from: a.pair(key, value, at), at: at})
	}
}

func (a *Analysis) pair(key, value Cell, at site) Cell {
	pair := a.newObject(a.siteOf(at).Node, true)
	a.define(pair, slot{key: a.text("0"), from: key, at: at}, false)
	a.define(pair, slot{key: a.text("1"), from: value, at: at}, false)
	// It has a cell of its own, since what a constant holds is made from nothing.
	held := a.newCell()
	a.add(held, pair)
	return held
}

func listen(r *methodRun, receiver *Value) bool {
	if receiver.object != nil && !receiver.isList {
		listeners := r.innerOf(receiver)
		r.eachKey(r.Arg(0), func(name *Value) { r.put(listeners, slot{from: r.Arg(1), at: r.at}.withKey(name)) })
	}
	return false
}

func emit(r *methodRun, receiver *Value) bool {
	if receiver.object == nil || receiver.isList {
		return false
	}
	listeners := r.innerOf(receiver)
	r.eachKey(r.Arg(0), func(name *Value) {
		callee := r.field(listeners, name, false)
		r.call(Call{Callee: callee, This: r.This, Args: r.Args[min(1, len(r.Args)):], Rest: r.Rest, skip: 1})
	})
	return false
}
