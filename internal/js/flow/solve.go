package flow

import (
	"context"
	"slices"
)

// Cell holds the values of one expression in one frame, or of one property of an object. The zero Cell is empty.
type Cell int32

type cell struct {
	values        Values
	edge, watcher int32 // the first of a list, and the last of a ring
	sent          int32 // how many of the values its edges and watchers have had
	// isFixed is for a constant, and isWide for what a table may give, which is allowed many more values.
	isFixed, isWide, isQueued, hasUnknown bool
}

// Via is how a value, or something made from it, gets from one cell to the next.
type Via uint8

// The ways. Values move along those before viaPart.
const (
	viaCopy    Via = iota
	viaDefined     // all but null and undefined
	Passed         // as an argument
	Returned       // to a caller
	Stored         // in a property or an element
	viaPart        // a property or element is read from it
	Spliced        // into a text
	Through        // a call that cannot be seen into
	Thrown
)

type edge struct {
	to   Cell
	next int32
	at   site
	via  Via
}

// A site is an operation in a frame.
type site struct{ frame, op int32 }

type watcher struct {
	see  func(*Value)
	next int32
}

// graph keeps its lists in three slices, whose first entries are not used.
type graph struct {
	cells    []cell
	edges    []edge
	watchers []watcher
	queue    []Cell
	// crowded has the values that a cell had no room for.
	crowded []crowding
}

type crowding struct {
	cell  Cell
	value *Value
}

func (a *Analysis) newCell() Cell {
	a.steps++
	a.cells = append(a.cells, cell{})
	return Cell(len(a.cells) - 1)
}

// cellOf is the constant that holds a value.
func (a *Analysis) cellOf(v *Value) Cell {
	if v.cell == 0 {
		v.cell = a.newCell()
		a.cells[v.cell] = cell{values: Values{v}, sent: 1, isFixed: true}
	}
	return v.cell
}

// fixed returns a constant's value, or nil.
func (a *Analysis) fixed(c Cell) *Value {
	if !a.cells[c].isFixed {
		return nil
	}
	return a.cells[c].values[0]
}

func (a *Analysis) hasRoom(c *cell, v *Value) bool {
	room := a.width
	switch {
	case c.isWide && v.Kind == Object:
		// Each of these costs all its properties wherever it is copied.
		room *= wideFactor / 4
	case c.isWide:
		room *= wideFactor
	}
	switch {
	case v.isWatched:
		room *= 2
	case v.Kind < External:
		// Texts and numbers are many, and must not keep functions out.
		room /= 2
	}
	return len(c.values) < room || v == a.unknown
}

func (a *Analysis) add(to Cell, v *Value) {
	c := &a.cells[to]
	hasRoom := a.hasRoom(c, v)
	isLossNoted := v.isCrowded || v.Kind < Function && !v.isWatched
	if a.steps++; to == 0 || c.isFixed || c.hasUnknown && (v == a.unknown || !hasRoom && isLossNoted) {
		return
	}
	if a.steps += len(c.values) / 16; slices.Contains(c.values, v) {
		return
	}
	if !hasRoom {
		if !isLossNoted {
			// A watched value is reported at each place, and an object once.
			a.crowded, v.isCrowded = append(a.crowded, crowding{to, v}), !v.isWatched
		}
		a.add(to, a.unknown)
		return
	}
	c.hasUnknown = c.hasUnknown || v == a.unknown
	if c.values = append(c.values, v); !c.isQueued {
		c.isQueued, a.queue = true, append(a.queue, to)
	}
}

func (a *Analysis) send(v *Value, to Cell, via Via) {
	if via < viaPart && (via != viaDefined || !v.isNothing()) {
		a.add(to, v)
	}
}

// connect makes to hold all that from does, or only notes that it is made from that.
func (a *Analysis) connect(from, to Cell, via Via, at site) {
	if from == 0 || to == 0 || from == to {
		return
	}
	c := &a.cells[from]
	if a.steps++; !c.isFixed {
		a.edges = append(a.edges, edge{to, c.edge, at, via})
		c.edge = int32(len(a.edges) - 1)
	}
	if via < viaPart {
		for _, v := range c.values[:c.sent] {
			a.send(v, to, via)
		}
	}
}

// watch calls see once for each value that a cell has or gets.
func (a *Analysis) watch(from Cell, see func(*Value)) {
	c := &a.cells[from]
	if from == 0 || a.isSpent() {
		return
	}
	if !c.isFixed {
		added := int32(len(a.watchers))
		if a.watchers = append(a.watchers, watcher{see, added}); c.watcher != 0 {
			a.watchers[added].next, a.watchers[c.watcher].next = a.watchers[c.watcher].next, added
		}
		c.watcher = added
	}
	a.steps += 1 + int(c.sent)
	for _, v := range c.values[:c.sent] {
		see(v)
	}
}

func (a *Analysis) sendOn(from Cell) {
	a.cells[from].isQueued = false
	for int(a.cells[from].sent) < len(a.cells[from].values) {
		a.cells[from].sent++
		c := a.cells[from]
		v := c.values[c.sent-1]
		for i := c.edge; i != 0; i = a.edges[i].next {
			a.steps++
			a.send(v, a.edges[i].to, a.edges[i].via)
		}
		// The oldest goes first, so that a table's rows get their frames in order. Those that are added meanwhile have seen v.
		for i := a.watchers[c.watcher].next; i != 0 && !a.isSpent(); i = a.watchers[i].next {
			a.steps++
			if a.watchers[i].see(v); i == c.watcher {
				break
			}
		}
	}
}

// A stage is a kind of work that waits until values have stopped moving, and all earlier stages are done.
type stage int

const (
	running   stage = iota // a new frame's operations
	spelling               // what needs a whole text
	opening                // running the functions that nothing calls
	supplying              // giving those unknown arguments
	missing                // giving a value to the properties that nothing sets
	stuck                  // and to the calls of nothing
	stages
)

type agenda [stages][]func()

func (a *Analysis) later(when stage, work func()) { a.agenda[when] = append(a.agenda[when], work) }

// next does one piece of work, and reports whether there was any.
func (a *Analysis) next() bool {
	for when := range stages {
		if waiting := a.agenda[when]; len(waiting) > 0 {
			work := waiting[0]
			waiting[0], a.agenda[when] = nil, waiting[1:]
			work()
			return true
		}
		if when == running && len(a.queue) > 0 {
			from := a.queue[0]
			a.queue = a.queue[1:]
			a.sendOn(from)
			return true
		}
	}
	return false
}

func (a *Analysis) solve(ctx context.Context) error {
	const between = 1 << 16
	for look := 0; a.next(); {
		if a.steps++; a.steps < look {
			continue
		}
		look = a.steps + between
		if a.narrow(); a.isSpent() || ctx.Err() != nil {
			break
		}
	}
	a.Exhausted = a.isSpent()
	a.watchers, a.queue, a.agenda = nil, nil, agenda{}
	clear(a.spelt)
	return ctx.Err()
}
