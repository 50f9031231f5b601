package flow

import "github.com/jscls/jscls/internal/js/ast"

// Frame is one call of a function or one turn of a loop, or else all of those that have no frame of their own.
type Frame struct {
	// Caller is the one call that it stands for, or nil.
	Caller *Call

	code  *code
	outer *Frame // the one in which the function was made
	id    int32
	base  Cell
	depth int
	calls []*Call
	// guess is the frame, this or one that leads here, that was run although nothing had called its function.
	guess               *Frame
	isCalled, isWatched bool
}

// Site is a node, in one frame.
type Site struct {
	Frame *Frame
	Node  *ast.Node
}

// Unit is the file that the frame's code is in.
func (f *Frame) Unit() *Unit { return f.code.unit }

// Func is the function that the frame's code is or lies in.
func (f *Frame) Func() *ast.Function {
	c := f.code
	for c.function == nil {
		c = c.parent
	}
	return c.function
}

// Throws reports whether the frame's function has a throw statement.
func (f *Frame) Throws() bool { return f.code.owner().throws }

// Calls are those that the frame makes, with those that built-in functions make for it.
func (f *Frame) Calls() []*Call { return f.calls }

// isSuperseded reports whether the frame comes from a guess at how a function is called, and real calls were found later.
func (f *Frame) isSuperseded() bool {
	return f.guess != nil && !f.guess.isCalled && f.guess.code.isInvoked
}

func (f *Frame) cell(r ref) Cell {
	if r.depth == constantDepth {
		return Cell(r.index)
	}
	for f.code.depth > r.depth {
		f = f.outer
	}
	return f.base + Cell(r.index)
}

func (f *Frame) cellsOf(refs []ref) []Cell {
	cells := make([]Cell, len(refs))
	for i, r := range refs {
		cells[i] = f.cell(r)
	}
	return cells
}

func (a *Analysis) siteOf(at site) Site {
	f := a.frames[at.frame]
	if int(at.op) >= len(f.code.ops) {
		return Site{f, f.code.node}
	}
	return Site{f, f.code.ops[at.op].node}
}

func (a *Analysis) newFrame(c *code, outer *Frame, caller *Call) *Frame {
	f := &Frame{Caller: caller, code: c, outer: outer, id: int32(len(a.frames)), base: Cell(len(a.cells))}
	if outer != nil {
		f.guess = outer.guess
	}
	if caller != nil {
		if f.depth = caller.Frame.depth + 1; caller.Frame.guess != nil {
			f.guess = caller.Frame.guess
		}
	}
	a.cells = append(a.cells, make([]cell, c.slots)...)
	a.frames, c.frames = append(a.frames, f), append(c.frames, f)
	a.steps += int(c.slots)
	a.later(running, func() {
		for i := range c.ops {
			a.run(f, &c.ops[i], site{f.id, int32(i)})
		}
	})
	return f
}

// made returns the object or function that an earlier operation of the frame put in a cell.
func (a *Analysis) made(c Cell) *Value { return a.cells[c].values[0] }

func (a *Analysis) run(f *Frame, o *op, at site) {
	switch o.kind {
	case copyOp:
		a.connect(f.cell(o.a), f.cell(o.to), o.via, at)
	case defaultOp:
		a.useDefault(f.cell(o.b), f.cell(o.a), f.cell(o.to), at)
	case loadOp:
		if o.to != none {
			a.load(f.cell(o.a), f.cell(o.b), f.cell(o.to), at)
		}
		if o.flag {
			a.defaultImport(f.cell(o.a), f.cell(o.to))
		}
	case storeOp:
		a.store(f.cell(o.a), f.cell(o.b), f.cell(o.list[0]), at)
		if key := a.fixed(f.cell(o.b)); o.flag && key != nil && key.Kind == Text {
			a.mayLack(f.cell(o.a), key)
		}
	case deleteOp:
		a.remove(f.cell(o.a), f.cell(o.b), at)
	case defineOp:
		a.define(a.made(f.cell(o.a)), slot{kind: o.slot, keyCell: f.cell(o.b), from: f.cell(o.list[0]), at: at}, o.flag)
	case yieldOp:
		a.watch(f.cell(o.a), func(list *Value) { a.put(list, slot{kind: wildSlot, from: f.cell(o.list[0]), at: at}) })
	case objectOp:
		a.add(f.cell(o.to), a.newObject(o.node, o.flag))
	case closureOp:
		a.add(f.cell(o.to), a.newClosure(o.code, f))
	case prototypeOp:
		if prototype := a.prototypeOf(a.made(f.cell(o.a))); o.flag {
			a.connect(prototype.instances, f.cell(o.to), viaCopy, at)
		} else {
			a.add(f.cell(o.to), prototype)
		}
	case joinOp:
		a.join(f.cellsOf(o.list), f.cell(o.to), o.flag, at)
	case importOp:
		a.require(f.Unit(), f.cell(o.a), f.cell(o.to), at)
	case bundledOp:
		a.newFrame(o.code, f, nil)
	case facadeOp:
		a.facade(f.cell(o.a), f.cell(o.to), a.fixed(f.cell(o.b)).Text)
	case callOp, getterOp, eachOp:
		a.runCall(f, o, at)
	case testOp, throwOp:
	}
}

func (a *Analysis) useDefault(given, otherwise, to Cell, at site) {
	isUsed := false
	a.watch(given, func(v *Value) {
		if !isUsed && (v.isNothing() || v.Kind == Unknown || v.Kind == External) {
			isUsed = true
			a.connect(otherwise, to, viaCopy, at)
		}
	})
}

// mayLack notes that a literal without a property may stay so.
func (a *Analysis) mayLack(objects Cell, key *Value) {
	a.watch(objects, func(v *Value) {
		if v.Node.Is(ast.Object) {
			if property := a.field(v, key, false); !v.fields[v.find(key)].isFinal {
				a.add(property, a.undefined)
			}
		}
	})
}

func (a *Analysis) join(parts []Cell, to Cell, isSum bool, at site) {
	a.add(to, &Value{Kind: Joined, parts: parts, isSum: isSum})
	for _, part := range parts {
		a.connect(part, to, Spliced, at)
	}
}

// facade shows a package's own values as that package.
func (a *Analysis) facade(from, to Cell, pkg string) {
	a.watch(from, func(v *Value) {
		// A bundler has one copy of its helpers for all modules, which may be counted as a package's.
		isHelper := v.Kind == Function && v.closure.code.mayBeInterop()
		if v.Kind == Unknown || v.Kind > External && !isHelper {
			v = a.moduleNamed(pkg)
		}
		a.add(to, v)
	})
}

// A closure is a function, with the frame that it was made in.
type closure struct {
	code    *code
	outer   *Frame
	shared  *Frame
	byPlace map[*ast.Node]*Frame
	// home is its `this` when the caller is not known.
	home      Cell
	prototype *Value
	// settles is for a function that settles a promise, which has no code of its own: where its arguments go.
	settles    []Cell
	isSupplied bool
}

func (a *Analysis) newClosure(c *code, outer *Frame) *Value {
	v := &Value{Kind: Function, Node: c.node, object: &object{}, closure: &closure{code: c, outer: outer}}
	if !c.isInvoked {
		a.later(opening, func() { a.open(v) })
	}
	return v
}

func (a *Analysis) sharedFrame(k *closure) *Frame {
	if k.shared == nil {
		k.shared = a.newFrame(k.code, k.outer, nil)
	}
	return k.shared
}

// open runs a function that nothing has called so far. Its arguments wait, in case a call turns up.
func (a *Analysis) open(function *Value) {
	k := function.closure
	if k.shared != nil || k.code.isInvoked {
		return
	}
	f := a.sharedFrame(k)
	if !f.isSuperseded() {
		f.guess = f
	}
	a.supplyThis(function, f)
	a.later(supplying, func() {
		if !f.isSuperseded() {
			a.supply(function)
		}
	})
}

func (a *Analysis) supplyThis(function *Value, f *Frame) {
	switch k := function.closure; {
	case k.home != 0 && !k.code.isClass:
		a.connect(k.home, f.base+thisSlot, viaCopy, site{frame: f.id})
	case k.code.isClass || k.prototype != nil:
		a.add(f.base+thisSlot, a.newInstance(function, k.code.node, site{frame: f.id}))
	default:
		a.add(f.base+thisSlot, a.unknown)
	}
}

// supply runs a function as a caller that cannot be seen would.
func (a *Analysis) supply(function *Value) {
	k := function.closure
	if k.isSupplied {
		return
	}
	k.isSupplied = true
	isNew := k.shared == nil
	f := a.sharedFrame(k)
	if f.isCalled = true; isNew || f.guess != f {
		a.supplyThis(function, f)
	}
	for i := range firstParameter + Cell(k.code.parameters) {
		if i > resultSlot {
			a.add(f.base+i, a.unknown)
		}
	}
}
