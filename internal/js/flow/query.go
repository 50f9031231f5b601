package flow

import (
	"iter"
	"slices"
	"sort"

	"github.com/jscls/jscls/internal/js/ast"
)

// Values are what a cell may hold. They are never none: the zero Cell holds undefined.
func (a *Analysis) Values(c Cell) Values {
	if c == 0 {
		c = a.cellOf(a.undefined)
	}
	if len(a.cells[c].values) == 0 {
		c = a.cellOf(a.unknown)
	}
	return a.cells[c].values
}

// Module is the object whose "exports" requiring the unit gives.
func (u *Unit) Module() *Value { return u.module.object }

// Frame is that of a Function's calls from code that cannot be seen, or nil.
func (v *Value) Frame() *Frame {
	if v.closure == nil {
		return nil
	}
	return v.closure.shared
}

// Reach visits frames, and those that they call, once each. It goes no further where visit returns false.
func Reach(from []*Frame, visit func(*Frame) bool) {
	seen := map[*Frame]bool{nil: true}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		if seen[f] {
			continue
		}
		if seen[f] = true; visit(f) {
			for _, c := range f.calls {
				pending = append(pending, c.Targets...)
			}
		}
	}
}

// IsRequired reports whether another unit requires this one.
func (u *Unit) IsRequired() bool { return u.joins }

// counts reports whether a frame stands for calls that may happen.
func (f *Frame) counts() bool {
	return !f.isSuperseded() || f == f.code.frames[0] && f.code.frames[len(f.code.frames)-1].isSuperseded()
}

// Frames are those of all functions and loops, of which each has at least one.
func (a *Analysis) Frames() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for _, f := range a.frames {
			if f.counts() && !yield(f) {
				return
			}
		}
	}
}

// Calls are those of all Frames.
func (a *Analysis) Calls() iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		for _, c := range a.calls {
			if c.Frame.counts() && !yield(c) {
				return
			}
		}
	}
}

// Losses are the watched Externals that are stored in something opaque, or that a cell had no room for.
func (a *Analysis) Losses() []Loss {
	losses := slices.Clone(a.losses)
	for _, lost := range a.crowded {
		if at, isKnown := a.Origin(lost.cell); lost.value.isWatched && isKnown {
			losses = append(losses, Loss{Site: at, Value: lost.value})
		}
	}
	return slices.DeleteFunc(losses, func(l Loss) bool { return !l.Frame.counts() || l.Node == nil })
}

// Mode is what a Use does.
type Mode uint8

// The modes.
const (
	Reads    Mode = iota // Object[Key], giving Value
	Writes               // Object[Key] = Value
	Deletes              // Object[Key]
	Holds                // a literal holds Value, or copies its properties
	Iterates             // over Value
	Joins                // Value is a sum or a template
	Imports              // Key, giving Value
)

// Use is an operation other than a call.
type Use struct {
	Site
	Mode               Mode
	Object, Key, Value Cell
}

// Uses are those of all Frames.
func (a *Analysis) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for f := range a.Frames() {
			for i := range f.code.ops {
				if use, isUse := f.use(&f.code.ops[i]); isUse && use.Node != nil && !yield(use) {
					return
				}
			}
		}
	}
}

func (f *Frame) use(o *op) (Use, bool) {
	at := Site{f, o.node}
	switch o.kind {
	case loadOp:
		return Use{at, Reads, f.cell(o.a), f.cell(o.b), f.cell(o.to)}, true
	case storeOp:
		return Use{at, Writes, f.cell(o.a), f.cell(o.b), f.cell(o.list[0])}, true
	case deleteOp:
		return Use{at, Deletes, f.cell(o.a), f.cell(o.b), 0}, true
	case defineOp:
		return Use{at, Holds, f.cell(o.a), f.cell(o.b), f.cell(o.list[0])}, o.slot != prototypeSlot
	case eachOp:
		return Use{Site: at, Mode: Iterates, Value: f.cell(o.a)}, true
	case joinOp:
		return Use{Site: at, Mode: Joins, Value: f.cell(o.to)}, true
	case importOp:
		return Use{Site: at, Mode: Imports, Key: f.cell(o.a), Value: f.cell(o.to)}, true
	}
	return Use{}, false
}

// Of is all that an Identifier's variable, a Member or a call may stand for, in any frame.
func (a *Analysis) Of(n *ast.Node) (values Values) {
	if n.Is(ast.Identifier) {
		if v := a.variables[n.Var()]; v != nil {
			values = a.valuesAt(v.position)
		}
	} else if at, isKnown := a.positions()[n]; isKnown {
		values = a.valuesAt(at)
	}
	if len(values) == 0 {
		return a.Values(a.cellOf(a.unknown))
	}
	return values
}

func (a *Analysis) valuesAt(at position) (values Values) {
	const most = 64
	for _, f := range at.code.frames[:min(len(at.code.frames), most)] {
		if f.counts() && len(values) < most {
			values = values.with(a.Values(f.cell(at.ref))...)
		}
	}
	if len(at.code.frames) > most || len(values) >= most {
		values = values.with(a.unknown)
	}
	return values
}

func (a *Analysis) positions() map[*ast.Node]position {
	if a.byNode != nil {
		return a.byNode
	}
	a.byNode = map[*ast.Node]position{}
	for _, f := range a.frames {
		for i := 0; f == f.code.frames[0] && i < len(f.code.ops); i++ {
			switch o := &f.code.ops[i]; {
			case o.kind == callOp && o.form == methodCall:
				a.byNode[o.node] = position{f.code, o.to}
				a.byNode[o.node.Callee()] = position{f.code, o.callee()}
			case o.kind == callOp, o.kind == closureOp, o.kind == loadOp && o.to != none:
				a.byNode[o.node] = position{f.code, o.to}
			}
		}
	}
	return a.byNode
}

// producer returns the frame that a cell belongs to, its slot there, and the operations that write it.
func (a *Analysis) producer(c Cell) (f *Frame, slot int32, writers []*op) {
	i := sort.Search(len(a.frames), func(i int) bool { return a.frames[i].base > c }) - 1
	if i < 0 || c >= a.frames[i].base+Cell(a.frames[i].code.slots) {
		return nil, 0, nil
	}
	f, slot = a.frames[i], int32(c-a.frames[i].base)
	if f.code.writers == nil {
		f.code.writers = make([][]*op, f.code.slots)
		for i := range f.code.ops {
			if o := &f.code.ops[i]; o.to.depth == f.code.depth && o.to.index > 0 {
				f.code.writers[o.to.index] = append(f.code.writers[o.to.index], o)
			}
		}
	}
	return f, slot, f.code.writers[slot]
}

// Origin is the expression that makes a cell's value, if there is just one.
func (a *Analysis) Origin(c Cell) (Site, bool) {
	f, _, writers := a.producer(c)
	if len(writers) == 0 || writers[0].node == nil || writers[0].node != writers[len(writers)-1].node {
		return Site{}, false
	}
	return Site{f, writers[0].node}, true
}

// Supplier returns the outermost call that gives a known argument which a cell's value is made from, or nil. Calls that a
// loop or a built-in function makes count only withLoops.
func (a *Analysis) Supplier(c Cell, withLoops bool) (outermost *Call) {
	const mostCells = 32
	pending := []Cell{c}
	for i := 0; i < len(pending) && i < mostCells; i++ {
		f, slot, writers := a.producer(pending[i])
		if f == nil || !slices.ContainsFunc(a.Texts(pending[i]), isTelling) {
			continue
		}
		if call := f.Caller; call != nil && slot >= restSlot && slot < firstParameter+f.code.parameters {
			if isSpelt := call.skip >= 0; (isSpelt || withLoops) && (outermost == nil || call.Frame.depth < outermost.Frame.depth) {
				outermost = call
			}
			pending = append(pending, call.Arg(int(max(slot-firstParameter, 0))))
		}
		for _, o := range writers[:min(len(writers), 2)] {
			switch o.kind {
			case copyOp, loadOp, joinOp, callOp:
				pending = append(pending, f.cellsOf(o.operands())...)
			case objectOp:
				slots := a.made(pending[i]).slots
				for _, s := range slots[:min(len(slots), mostCells)] {
					pending = append(pending, s.from)
				}
			}
		}
	}
	return outermost
}

// isTelling reports whether something is known of what a value is.
func isTelling(v *Value) bool {
	return v.Kind >= Function || v.Kind == Literal && !v.isNothing() || v.Kind == Text && v.Text != Gap
}

// operands are what an operation's value is made from.
func (o *op) operands() []ref {
	switch o.kind {
	case joinOp:
		return o.list[:min(len(o.list), 8)]
	case callOp:
		return append([]ref{o.b}, o.list[:min(len(o.list), 8)]...)
	case loadOp:
		return []ref{o.a, o.b}
	}
	return []ref{o.a}
}

// IsOneOfSeveral reports whether the frame's function runs in other frames too.
func (f *Frame) IsOneOfSeveral() bool { return len(f.code.frames) > 1 }

// DiffersByFrame reports whether a cell holds something else in another frame of its function.
func (a *Analysis) DiffersByFrame(c Cell) bool {
	f, slot, _ := a.producer(c)
	if f == nil {
		return false
	}
	others := f.code.frames[:min(len(f.code.frames), 4)]
	return len(others) == 1 || slices.ContainsFunc(others, func(other *Frame) bool {
		return !slices.Equal(a.cells[other.base+Cell(slot)].values, a.cells[c].values)
	})
}
