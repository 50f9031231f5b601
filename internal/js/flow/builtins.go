package flow

// functions are the built-in functions that move values, by module and steps.
var functions = map[string]func(*Analysis, *Call){}

func addFunctions(names string, model func(*Analysis, *Call)) {
	for name := range setOf(names) {
		functions[name] = model
	}
}

func giveFirst(a *Analysis, c *Call) { a.connect(c.Arg(0), c.Result, viaCopy, c.at) }

func init() {
	addFunctions(`.Object.freeze .Object.seal .Object.preventExtensions .Object .Proxy
		.structuredClone util.deprecate tslib.__importDefault tslib.__importStar
		@babel/runtime/helpers/interopRequireDefault @babel/runtime/helpers/interopRequireWildcard`, giveFirst)
	addFunctions(".setImmediate .queueMicrotask .process.nextTick timers.setImmediate", timer(1))
	addFunctions(".setTimeout .setInterval timers.setTimeout timers.setInterval", timer(2))
	addFunctions("module.createRequire", func(a *Analysis, c *Call) { a.add(c.Result, a.step(a.global, ".require")) })
	addFunctions(".Reflect.apply", func(a *Analysis, c *Call) {
		a.inner(c, Call{Callee: c.Arg(0), This: c.Arg(1), Rest: c.Arg(2), Result: c.Result})
	})
	addFunctions(".Reflect.construct", func(a *Analysis, c *Call) {
		a.inner(c, Call{Callee: c.Arg(0), Rest: c.Arg(1), Result: c.Result, form: newCall})
	})
	addFunctions(".Reflect.get", func(a *Analysis, c *Call) { a.load(c.Arg(0), c.Arg(1), c.Result, c.at) })
	addFunctions(".Reflect.set", func(a *Analysis, c *Call) { a.store(c.Arg(0), c.Arg(1), c.Arg(2), c.at) })
	addFunctions(".Reflect.deleteProperty", func(a *Analysis, c *Call) { a.remove(c.Arg(0), c.Arg(1), c.at) })
	addObjectFunctions()
	addCollections()
}

func timer(firstArgument int) func(*Analysis, *Call) {
	return func(a *Analysis, c *Call) {
		a.inner(c, Call{Callee: c.Arg(0), Args: c.Args[min(firstArgument, len(c.Args)):], skip: int8(firstArgument)})
		a.add(c.Result, a.unknown)
	}
}

// extend adds a slot to each object in a cell.
func (a *Analysis) extend(objects Cell, s slot) {
	a.watch(objects, func(v *Value) {
		if v.object != nil {
			a.put(v, s)
		}
	})
}

func addObjectFunctions() {
	addFunctions(".Object.assign", func(a *Analysis, c *Call) {
		giveFirst(a, c)
		for _, from := range c.Args[min(1, len(c.Args)):] {
			a.extend(c.Arg(0), slot{kind: copiedSlot, from: from, at: c.at})
		}
		if c.Rest != 0 {
			a.extend(c.Arg(0), slot{kind: copiedSlot, from: c.spread[mostSpread-1], at: c.at})
		}
	})
	addFunctions(".Object.create", func(a *Analysis, c *Call) {
		made := a.newObject(c.Node, false)
		a.put(made, slot{kind: prototypeSlot, from: c.Arg(0), at: c.at, isWritten: true})
		a.add(c.Result, made)
	})
	addFunctions(".Object.setPrototypeOf .Reflect.setPrototypeOf", func(a *Analysis, c *Call) {
		giveFirst(a, c)
		a.extend(c.Arg(0), slot{kind: prototypeSlot, from: c.Arg(1), at: c.at})
	})
	addFunctions("util.inherits", func(a *Analysis, c *Call) {
		prototypeOf := func(class Cell) Cell { return a.loaded(class, a.text("prototype"), c.at) }
		a.extend(prototypeOf(c.Arg(0)), slot{kind: prototypeSlot, from: prototypeOf(c.Arg(1)), at: c.at})
	})
	addFunctions(".Object.defineProperty .Reflect.defineProperty", func(a *Analysis, c *Call) {
		giveFirst(a, c)
		a.describe(c, c.Arg(1), c.Arg(2))
	})
	addFunctions(".Object.getOwnPropertyDescriptor .Reflect.getOwnPropertyDescriptor", func(a *Analysis, c *Call) {
		value := a.newCell()
		a.load(c.Arg(0), c.Arg(1), value, c.at)
		a.add(c.Result, a.record(c, []string{"value"}, value))
	})
	addFunctions(".Object.defineProperties", func(a *Analysis, c *Call) {
		giveFirst(a, c)
		a.eachSlot(c.Arg(1), c.at, func(s slot) { a.describe(c, a.keyCell(s), s.from) })
	})
	for name, listed := range map[string]string{
		".Object.keys .Object.getOwnPropertyNames .Reflect.ownKeys": "keys", ".Object.values": "values", ".Object.entries": "entries",
	} {
		addFunctions(name, func(a *Analysis, c *Call) { a.add(c.Result, a.listing(c, c.Arg(0), listed)) })
	}
	addFunctions(".Object.fromEntries", func(a *Analysis, c *Call) {
		a.add(c.Result, a.newObject(c.Node, false))
		a.eachPair(c, func(key, value Cell) { a.store(c.Result, key, value, c.at) })
	})
}

// describe gives a call's first argument the property that a descriptor stands for.
func (a *Analysis) describe(c *Call, key, descriptor Cell) {
	value := a.newCell()
	a.connect(a.loaded(descriptor, a.text("value"), c.at), value, viaDefined, c.at)
	a.inner(c, Call{Callee: a.loaded(descriptor, a.text("get"), c.at), This: c.Arg(0), Result: value})
	a.store(c.Arg(0), key, value, c.at)
}

// listing is an array of the "keys", "values" or "entries" of a cell's objects.
func (a *Analysis) listing(c *Call, objects Cell, listed string) *Value {
	list, seen := a.newObject(c.Node, true), map[*Value]bool{}
	a.eachSlot(objects, c.at, func(s slot) {
		element := s.from
		switch {
		case listed == "keys" && seen[s.key], s.generation >= mostGenerations:
			return
		case listed == "keys":
			seen[s.key], element = true, a.keyCell(s)
		case listed == "entries":
			element = a.pair(a.keyCell(s), s.from, c.at)
		}
		a.put(list, slot{kind: wildSlot, from: element, at: c.at, generation: s.generation + 1})
	})
	return list
}

// eachPair takes apart the pairs in a call's first argument.
func (a *Analysis) eachPair(c *Call, use func(key, value Cell)) {
	seen := map[site]int{}
	a.eachSlot(c.Arg(0), c.at, func(s slot) {
		// A Map that is made from itself would get new pairs for ever.
		if seen[s.at]++; s.at != c.at && seen[s.at] <= wideFactor*a.width {
			use(a.loaded(s.from, a.text("0"), c.at), a.loaded(s.from, a.text("1"), c.at))
		}
	})
}

func addCollections() {
	addFunctions(".Map .WeakMap", func(a *Analysis, c *Call) {
		made := a.newObject(c.Node, true)
		made.isMap = true
		a.add(c.Result, made)
		a.eachPair(c, func(key, value Cell) { a.addEntry(made, key, value, c.at) })
	})
	addFunctions(".Set .WeakSet .Array.from", func(a *Analysis, c *Call) {
		run := &methodRun{Analysis: a, Call: c}
		if len(c.Args) < 2 {
			run.newList(c.Arg(0))
			return
		}
		mapped := a.inner(c, Call{Callee: c.Arg(1), Args: []Cell{a.loaded(c.Arg(0), a.unknown, c.at), a.cellOf(a.unknown)}})
		a.put(run.newList(), slot{kind: wildSlot, from: mapped.Result, at: c.at})
	})
	addFunctions(".Array .Array.of", func(a *Analysis, c *Call) {
		run := &methodRun{Analysis: a, Call: c}
		run.addArguments(run.newList(), 0)
	})
}
