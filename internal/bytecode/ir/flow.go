package ir

import (
	"errors"
	"fmt"
	"slices"
)

// flow finds which value each operand reads. V8's jumps go forward but for those of
// loops, so one pass in the order of the bytecode does.
type flow struct {
	*Function
	state     []Value // by register; nil where nothing leads
	waiting   [][]Value
	firstFrom []Value // the first instruction that jumps to each
	spare     [][]Value
	loops     []openLoop
	tries     []Handler
	parts     Value
	work      int64
	contextOf []int32 // memory for the scopeFinder
}

type openLoop struct {
	Loop
	state []Value
}

func (w *flow) run(f *Function) error {
	w.Function, w.parts, w.work = f, f.Length, 0
	w.waiting, w.firstFrom = filled(w.waiting, int(f.Length), nil), filled(w.firstFrom, int(f.Length), None)
	w.loops, w.tries = w.loops[:0], w.tries[:0]
	w.state = w.newState()
	f.Values = slices.Grow(f.Values, len(w.state))
	for r := range f.Accumulator() + 1 {
		w.state[r] = f.Add(Instruction{Op: Entry, Dest: r, Target: None, Acc: None})
	}
	loop, handler := 0, 0
	for i := range f.Length {
		w.arrive(i)
		for ; loop < len(f.Loops) && f.Loops[loop].Head == i; loop++ {
			w.enterLoop(f.Loops[loop])
		}
		for len(w.tries) > 0 && w.tries[len(w.tries)-1].End <= i {
			w.tries = w.tries[:len(w.tries)-1]
		}
		for ; handler < len(f.Handlers) && f.Handlers[handler].Start == i; handler++ {
			if err := w.enterTry(&f.Handlers[handler]); err != nil {
				return err
			}
		}
		if err := w.step(i); err != nil {
			return err
		}
		if w.work > maxFlowWork || len(f.Values)+len(f.phiInputs) > f.valueLimit() {
			return errTooLarge
		}
	}
	if w.state != nil {
		return errors.New("its bytecode runs off the end")
	}
	return nil
}

func (w *flow) newState() []Value {
	var state []Value
	if last := len(w.spare) - 1; last >= 0 {
		state, w.spare = w.spare[last], w.spare[:last]
	}
	size := int(w.Accumulator()) + 1
	w.work += int64(size)
	return slices.Grow(state[:0], size)[:size]
}

func (w *flow) copyOfState() []Value { return append(w.newState()[:0], w.state...) }

func (w *flow) dropState() {
	w.spare, w.state = append(w.spare, w.state), nil
}

func (w *flow) newPhi(r Register, at, first, from Value) Value {
	phi := w.Add(Instruction{Op: Phi, Dest: r, A: -1, Target: at, Acc: None})
	w.addInput(phi, first, from)
	return phi
}

func (w *flow) addInput(phi, value, from Value) {
	w.phiInputs = append(w.phiInputs, phiInput{value, from, w.Values[phi].A})
	w.Values[phi].A = int32(len(w.phiInputs) - 1)
}

func (w *flow) isPhiAt(v, at Value) bool { return w.Values[v].Op == Phi && w.Values[v].Target == at }

// flowTo merges the current state into that which waits at a later instruction.
func (w *flow) flowTo(target, from Value) {
	waiting := w.waiting[target]
	w.Values[target].Joins = true
	if waiting == nil {
		accumulator := w.Accumulator()
		waiting = w.copyOfState()
		waiting[accumulator] = w.newPhi(accumulator, target, waiting[accumulator], from)
		w.waiting[target], w.firstFrom[target] = waiting, from
		return
	}
	w.work += int64(len(waiting))
	for r, value := range w.state {
		switch old := waiting[r]; {
		case old == value:
		case !w.isPhiAt(old, target):
			waiting[r] = w.newPhi(Register(r), target, old, w.firstFrom[target])
			w.addInput(waiting[r], value, from)
		case r == len(waiting)-1 || w.phiInputs[w.Values[old].A].value != value:
			w.addInput(old, value, from)
		}
	}
}

func (w *flow) arrive(i Value) {
	if w.waiting[i] == nil {
		return
	}
	if w.state != nil {
		w.flowTo(i, i-1)
		w.dropState()
	}
	w.state, w.waiting[i] = w.waiting[i], nil
	// The accumulator's Phi was made in advance, so that it has every edge.
	accumulator := &w.state[w.Accumulator()]
	only := w.phiInputs[w.Values[*accumulator].A].value
	for value := range w.Inputs(*accumulator) {
		if value != only {
			return
		}
	}
	*accumulator = only
}

func (w *flow) enterLoop(loop Loop) {
	if w.state == nil {
		return
	}
	w.Values[loop.Head].Joins = true
	for r := range w.Accumulator() + 1 {
		if r >= w.Context() || w.IsWritten(r, loop.Head, loop.Tail) {
			w.state[r] = w.newPhi(r, loop.Head, w.state[r], loop.Head-1)
		}
	}
	w.loops = append(w.loops, openLoop{loop, w.copyOfState()})
}

func (w *flow) closeLoop(i Value) error {
	last := len(w.loops) - 1
	if last < 0 || w.loops[last].Tail != i {
		if w.state == nil {
			return nil
		}
		return fmt.Errorf("the loop that ends at offset %d is not entered at its head, or overlaps another", w.Code.Instructions[i].Offset)
	}
	loop := w.loops[last]
	for r, value := range w.state {
		if phi := loop.state[r]; phi != value && w.isPhiAt(phi, loop.Head) {
			w.addInput(phi, value, i)
		}
	}
	w.loops, w.spare = w.loops[:last], append(w.spare, loop.state)
	return nil
}

// enterTry lets the handler see every value that a register has within the range.
func (w *flow) enterTry(h *Handler) error {
	if w.state == nil {
		return nil
	}
	outer := len(w.tries) - 1
	if w.waiting[h.Target] != nil || h.Target <= h.Start && h.Start < h.End || outer >= 0 && h.Target >= w.tries[outer].End {
		return fmt.Errorf("the handler at offset %d overlaps another", w.Code.Instructions[h.Target].Offset)
	}
	state := w.copyOfState()
	for r := range w.Context() {
		if w.IsWritten(r, h.Start, h.End) {
			state[r] = w.newPhi(r, h.Target, state[r], h.Start)
			w.showToHandler(r, state[r], h.Start)
		}
	}
	h.Exception = w.Add(Instruction{Op: Exception, Dest: w.Accumulator(), Target: h.Target, Acc: None})
	state[w.Context()], state[w.Accumulator()] = state[h.context], w.newPhi(w.Accumulator(), h.Target, h.Exception, h.Start)
	w.waiting[h.Target], w.firstFrom[h.Target], w.Values[h.Target].Joins = state, h.Start, true
	if h.Start < h.End {
		w.tries = append(w.tries, *h)
	}
	if h.Target == h.Start {
		w.arrive(h.Start)
	}
	return nil
}

func (w *flow) showToHandler(r Register, value, from Value) {
	if len(w.tries) == 0 || r >= w.Context() {
		return
	}
	target := w.tries[len(w.tries)-1].Target
	if phi := w.waiting[target][r]; w.isPhiAt(phi, target) {
		w.addInput(phi, value, from)
	}
}

func (w *flow) write(r Register, value, at Value) {
	w.state[r] = value
	w.showToHandler(r, value, at)
}

func (w *flow) step(i Value) error {
	in := &w.Values[i]
	op, target := in.Op, in.Target
	if op == JumpBack {
		if err := w.closeLoop(i); err != nil {
			return err
		}
	}
	if w.state == nil {
		*in = Instruction{Dest: NoRegister, Target: None, Acc: None, Context: LostContext}
		return nil
	}
	for k, arg := range in.Args {
		if arg < None {
			in.Args[k] = w.state[argumentRegister(arg)]
		}
	}
	// Until the scopes are found, Context is the value of the context's register.
	context := &w.state[w.Context()]
	in.Acc, in.Context = w.state[w.Accumulator()], int32(*context)
	if op == PushContext || op == PopContext {
		*context = in.Args[0]
	}
	if in.Dest != NoRegister {
		w.write(in.Dest, i, i)
	}
	for part := w.nextPart(&w.parts, i); part != None; part = w.nextPart(&w.parts, i) {
		w.write(w.Values[part].Dest, part, i)
	}
	switch op {
	case Jump, Branch:
		w.flowTo(target, i)
	case Switch:
		w.flowToCases(i)
	}
	// A generator goes on after the instruction that suspended it, so a Dispatch adds no edges.
	if !op.FallsThrough() && !w.isSuspension(i) {
		w.dropState()
	}
	return nil
}

func (w *flow) flowToCases(i Value) {
	// What a runtime function gives is the mode of a resumption, not its place.
	if w.Values[w.Root(w.Values[i].Args[0])].Op != Runtime && w.dispatches(i) {
		return
	}
	for _, target := range w.Cases(i) {
		w.flowTo(target, i)
	}
}

// isSuspension recognises the Return with which the oldest versions leave a generator.
func (w *flow) isSuspension(i Value) bool {
	if w.Values[i].Op != Return || i == 0 || w.Values[i-1].Op != Suspend {
		return false
	}
	w.Values[i].Op, w.Values[i].Args = Nop, nil
	return true
}

// dispatches recognises the switches with which the oldest versions resume a generator.
func (w *flow) dispatches(i Value) bool {
	for _, target := range w.Cases(i) {
		if w.Values[target].Op == Move {
			target++
		}
		op := w.Values[target].Op
		// Only those versions suspend with a Return of its own, and so have this operation.
		if op == Resume && w.Values[target].Mode == Registers || op == Dispatch || op == Switch && w.dispatches(target) {
			w.Values[i].Op = Dispatch
			return true
		}
		break
	}
	return false
}
