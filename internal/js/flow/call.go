package flow

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

// Call is a call in one frame.
type Call struct {
	// Site has the Call, New or TaggedTemplate; or the loop, getter or class that makes a call without spelling it.
	Site
	// Key is the method's name, if that is written out.
	Key                  string
	Callee, This, Result Cell
	Args                 []Cell
	// Rest, if it is there, is an array of more arguments.
	Rest Cell
	// Targets are the frames that it runs. Callbacks are the calls that its callee is taken to make of the functions
	// among its arguments, if that cannot be seen into.
	Targets   []*Frame
	Callbacks []*Call
	// Parent is the call that makes this one, if that is of a built-in function or cannot be seen into.
	Parent *Call
	// IsOpaque says that it may call something that cannot be seen into.
	IsOpaque bool

	at         site
	form       callForm
	isAnswered bool
	isWatched  bool
	// skip is how many of Node's arguments come before Args; -1 if they are not Node's.
	skip     int8
	identity *object
	spread   []Cell
}

// IsNew reports whether the call constructs.
func (c *Call) IsNew() bool { return c.form == newCall || c.form == superCall }

// ArgNode is the expression of an argument, or nil if it has none of its own.
func (c *Call) ArgNode(index int) *ast.Node {
	if c.skip < 0 || index >= len(c.Args) || !c.Node.Is(ast.Call) && !c.Node.Is(ast.New) {
		return nil
	}
	return c.Node.Arg(index + int(c.skip))
}

// mostSpread is how many of the arguments that an array gives are told apart.
const mostSpread = 8

// Arg is an argument's cell, or 0 if the call has none there.
func (c *Call) Arg(index int) Cell {
	switch {
	case index < len(c.Args):
		return c.Args[index]
	case len(c.spread) > 0:
		return c.spread[min(index-len(c.Args), len(c.spread)-1)]
	}
	return 0
}

// begin records a call, and gives cells to the arguments in its Rest.
func (a *Analysis) begin(c *Call) *Call {
	a.calls, c.Frame.calls = append(a.calls, c), append(c.Frame.calls, c)
	a.steps += 4
	if c.Rest != 0 {
		for i := range mostSpread {
			key := a.text(strconv.Itoa(i))
			if i == mostSpread-1 {
				key = a.unknown
			}
			c.spread = append(c.spread, a.loaded(c.Rest, key, c.at))
		}
	}
	return c
}

// inner is a call that a built-in function makes.
func (a *Analysis) inner(parent *Call, c Call) *Call {
	c.Site, c.at, c.Parent, c.isAnswered = parent.Site, parent.at, parent, true
	if c.isWatched = c.isWatched || parent.isWatched; c.skip == 0 {
		c.skip = -1
	}
	if c.Result == 0 {
		c.Result = a.newCell()
	}
	made := a.begin(&c)
	// A function such as `call` can be made to call itself without end.
	depth := 0
	for ; parent != nil; parent = parent.Parent {
		depth++
	}
	if depth < mostDepth/4 {
		a.watch(made.Callee, func(callee *Value) { a.invoke(made, callee) })
	}
	return made
}

func (a *Analysis) runCall(f *Frame, o *op, at site) {
	c := &Call{Site: Site{f, o.node}, at: at, form: o.form, Callee: f.cell(o.a), This: f.cell(o.b), isWatched: f.isWatched}
	if o.kind == eachOp {
		a.runLoop(c, f.cell(o.a), f.cell(o.b), o.flag)
		return
	}
	if c.Result, c.Args = f.cell(o.to), f.cellsOf(o.list); o.flag {
		c.Args, c.Rest = c.Args[:len(c.Args)-1], c.Args[len(c.Args)-1]
	}
	key := c.Callee
	if o.form == methodCall {
		c.Callee = f.cell(o.callee())
	}
	a.begin(c)
	a.watch(c.Callee, func(callee *Value) { a.invoke(c, callee) })
	if o.form == methodCall {
		a.findMethod(c, key)
	}
	if !c.isAnswered {
		a.later(stuck, func() {
			if !c.isAnswered && !f.isSuperseded() {
				a.callUnseen(c, a.unknown)
			}
		})
	}
}

func (a *Analysis) runLoop(loop *Call, over, body Cell, isOverKeys bool) {
	a.eachTurn(loop, over, func(s slot) {
		given := []Cell{s.from}
		if isOverKeys {
			given = []Cell{a.keyCell(s), s.from}
		}
		a.inner(loop, Call{Callee: body, Args: given})
	})
}

// mostGenerations is how many lists an element may be mapped through and still be told from the others.
const mostGenerations = 4

// eachTurn is eachSlot for a loop. One that adds to its own list would get new elements for ever, so those share a turn.
// Nested loops multiply their turns, so each place in the code has only so many in all its frames.
func (a *Analysis) eachTurn(loop *Call, over Cell, use func(slot)) {
	var shared Cell
	isOver := false
	hasTurnsLeft := func() bool {
		if !isOver && !a.hasTurns(loop) {
			isOver = true
			use(slot{kind: wildSlot, keyCell: a.madeFrom(over, loop.at), from: a.loaded(over, a.unknown, loop.at), at: loop.at, generation: mostGenerations})
		}
		return !isOver
	}
	if !hasTurnsLeft() {
		return
	}
	a.eachSlot(over, loop.at, func(s slot) {
		if !hasTurnsLeft() {
			return
		}
		a.turns[loop.Node]++
		isFedBack := s.generation >= mostGenerations
		for f := a.frames[s.at.frame]; f.Caller != nil && !isFedBack; f = f.Caller.Frame {
			isFedBack = f.Caller.at == loop.at
		}
		if !isFedBack {
			use(s)
			return
		}
		if shared == 0 {
			shared = a.newCell()
			use(slot{kind: wildSlot, from: shared, at: s.at, generation: mostGenerations})
		}
		a.connect(s.from, shared, viaCopy, loop.at)
	})
}

func (a *Analysis) findMethod(c *Call, key Cell) {
	if name := a.fixed(key); name != nil && name.Kind == Text {
		c.Key = name.Text
	}
	builtIn := methods[c.Key]
	if builtIn == nil {
		a.load(c.This, key, c.Callee, c.at)
		return
	}
	run := &methodRun{Analysis: a, Call: c}
	a.watch(c.This, func(receiver *Value) {
		if !receiver.isNothing() && builtIn(run, receiver) {
			c.isAnswered = true
		} else {
			a.loadFrom(receiver, a.fixed(key), c.Callee, c.at)
		}
	})
}

func (a *Analysis) invoke(c *Call, callee *Value) {
	switch {
	case callee.Kind == External:
		c.isAnswered = true
		a.callExternal(c, callee)
	case callee.Kind == Unknown:
		a.callUnseen(c, callee)
	case callee.Kind != Function:
	case callee.binding != nil:
		c.isAnswered = true
		a.callBound(c, callee.binding)
	case callee.closure.settles != nil:
		c.isAnswered = true
		for i, to := range callee.closure.settles {
			a.connect(c.Arg(i), to, viaCopy, c.at)
		}
	case callee.closure.code.mayBeInterop() && len(c.Args) > 0:
		c.isAnswered = true
		a.later(spelling, func() { a.callInterop(c, callee) })
	case a.entries[entry{c.Node, callee.closure.code}] >= mostEntries:
		// Its frame depends on its arguments, which may still be on their way.
		c.isAnswered = true
		a.later(spelling, func() { a.enter(c, callee) })
	default:
		c.isAnswered = true
		a.enter(c, callee)
	}
}

func (c *code) mayBeInterop() bool {
	const largest = 150
	return c.mentionsESModules && c.size < largest && !c.isLoop && c.parameters > 0
}

// callInterop skips a helper that makes a CommonJS module look like an ES module, by means too roundabout to follow.
func (a *Analysis) callInterop(c *Call, helper *Value) {
	given := a.cells[c.Args[0]].values.Defined()
	if len(given) == 1 && given[0].Kind == External && given[0].Module != "" && given[0].Text == "" {
		a.connect(c.Args[0], c.Result, viaCopy, c.at)
	} else {
		a.enter(c, helper)
	}
}

// frameFor picks the frame that a call runs.
func (a *Analysis) frameFor(c *Call, k *closure) *Frame {
	hasArguments := len(c.Args) > 0 || c.Rest != 0
	dependsOnCall := k.code.usesThis && (c.This != 0 || c.IsNew()) ||
		hasArguments && (k.code.parameters > 0 || k.code.hasRest || k.code.usesArguments)
	if !dependsOnCall {
		return a.sharedFrame(k)
	}
	// A bundler's require calls itself with other constants, and those calls must stay apart.
	if first := a.fixed(c.Arg(0)); first == nil || first.Kind == Unknown || first.isNothing() {
		for f := c.Frame; f != nil; f = f.Caller.Frame {
			if f.code == k.code && f.outer == k.outer {
				return f
			}
			if f.Caller == nil {
				break
			}
		}
	}
	if a.affords(k.code, c, slices.ContainsFunc(c.Args, a.isSpecific)) {
		return a.newFrame(k.code, k.outer, c)
	}
	return a.frameOfPlace(c, k)
}

// isSpecific reports whether an argument is so far one function, or one text, as a handler and its channel are.
func (a *Analysis) isSpecific(argument Cell) bool {
	given := a.cells[argument].values
	if len(given) != 1 {
		return false
	}
	return given[0].Kind == Function || given[0].Kind == Text
}

// frameOfPlace is shared by the calls from one place in the text, while those frames last, and else by all.
func (a *Analysis) frameOfPlace(c *Call, k *closure) *Frame {
	if f := k.byPlace[c.Node]; f != nil {
		return f
	}
	if k.code.pkg != "" || k.code.isLoop || !a.pays(forPlaces, k.code, 0) {
		return a.sharedFrame(k)
	}
	if k.byPlace == nil {
		k.byPlace = map[*ast.Node]*Frame{}
	}
	k.byPlace[c.Node] = a.newFrame(k.code, k.outer, nil)
	return k.byPlace[c.Node]
}

func (a *Analysis) enter(c *Call, callee *Value) {
	k := callee.closure
	f := a.frameFor(c, k)
	if k.code.isInvoked = true; !c.Frame.isSuperseded() && f != c.Frame.guess {
		f.isCalled = true
	} else if f == c.Frame.guess {
		k.code.isInvoked = len(k.code.frames) > 1
	}
	f.isWatched = f.isWatched || c.isWatched
	c.Targets = append(c.Targets, f)
	a.passThis(c, callee, f)
	for i := range int(k.code.parameters) {
		a.connect(a.orUndefined(c.Arg(i)), f.base+firstParameter+Cell(i), Passed, c.at)
	}
	if k.code.hasRest {
		a.add(f.base+restSlot, a.listOfArguments(c, int(k.code.parameters)))
	}
	if k.code.usesArguments {
		a.add(f.base+argumentsSlot, a.listOfArguments(c, 0))
	}
	if c.IsNew() {
		a.connect(f.base+resultSlot, c.Result, viaDefined, c.at)
	} else {
		a.connect(f.base+resultSlot, c.Result, Returned, c.at)
	}
}

func (a *Analysis) orUndefined(c Cell) Cell {
	if c == 0 {
		return a.cellOf(a.undefined)
	}
	return c
}

func (a *Analysis) passThis(c *Call, callee *Value, f *Frame) {
	k := callee.closure
	switch {
	case c.form == newCall:
		instance := a.newInstance(callee, c.Node, c.at)
		a.add(f.base+thisSlot, instance)
		a.add(c.Result, instance)
	case !k.code.usesThis:
	case c.This != 0:
		if a.connect(c.This, f.base+thisSlot, viaCopy, c.at); c.form == superCall {
			a.watch(c.This, func(instance *Value) { a.noteInstance(a.prototypeOf(callee), instance) })
		}
	case k.home != 0:
		a.connect(k.home, f.base+thisSlot, viaCopy, c.at)
	default:
		a.add(f.base+thisSlot, a.unknown)
	}
}

// listOfArguments is an array of a call's arguments from an index on.
func (a *Analysis) listOfArguments(c *Call, from int) *Value {
	list := a.newObject(c.Node, true)
	count := len(c.Args)
	if c.Rest != 0 && from != count {
		// The last of the spread holds any element, which would blur those that are in place.
		count += mostSpread - 1
		list.isChanged = true
	}
	for i := from; i < count; i++ {
		a.put(list, slot{kind: namedSlot, key: a.text(strconv.Itoa(i - from)), from: c.Arg(i), at: c.at, isWritten: true})
	}
	if c.Rest != 0 && from == len(c.Args) {
		a.put(list, slot{kind: copiedSlot, from: c.Rest, at: c.at, isWritten: true})
	}
	return list
}
