package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// The limits keep the work on a forged function near that on the largest real ones.
const (
	// maxFlowWork bounds the registers times the jumps and handlers of one function.
	maxFlowWork = 1 << 28
	// maxValuesPerByte bounds the operands, and the values at joins, against the bytecode's size.
	maxValuesPerByte = 24
	freeValues       = 1 << 16
	// freeRegisters covers those that take no room in the source or the bytecode, such as a wrapper's parameters.
	freeRegisters = 1 << 10
)

var (
	errTooLarge      = errors.New("it has too many registers for its number of jumps")
	errRegisterCount = errors.New("it claims more parameters and registers than its source has room for")
)

// Build fills f from a function's bytecode, which must stay as it is while f is in use.
func (f *Function) Build(h *heap.Heap, code *decode.Code) error {
	if f.Heap != h {
		f.lowerings = lowerings{}
	}
	f.Heap, f.Code, f.Length = h, code, Value(len(code.Instructions))
	f.Locals, f.Parameters = Register(code.Registers), Register(max(code.Parameters-1, 0))
	f.Handlers, f.Loops, f.Contexts = f.Handlers[:0], f.Loops[:0], f.Contexts[:0]
	f.args, f.phiInputs, f.statements, f.hasSlotKinds = f.args[:0], f.phiInputs[:0], nil, false
	f.Values = slices.Grow(f.Values[:0], 2*int(f.Length))[:f.Length]
	switch {
	case code.Problem != "":
		return errors.New(code.Problem)
	case f.Length == 0:
		return errors.New("it has no instructions")
	case int(f.Accumulator()) > freeRegisters+len(code.Bytes)+max(int(code.Function.End)-int(code.Function.Start), 0):
		return errRegisterCount
	case int64(f.Accumulator())*int64(len(code.Labels)+len(code.Cases)) > maxFlowWork || int(f.Accumulator()) > f.valueLimit():
		return errTooLarge
	}
	f.indexAt = filled(f.indexAt, len(code.Bytes)+1, None)
	for i := range code.Instructions {
		f.indexAt[code.Instructions[i].Offset] = Value(i)
	}
	f.indexAt[len(code.Bytes)] = f.Length
	for i := range f.Length {
		if err := f.lower(i); err != nil {
			return err
		}
		if len(f.args)+len(f.Values) > f.valueLimit() {
			return errTooLarge
		}
	}
	if err := f.findRanges(); err != nil {
		return err
	}
	f.indexWrites()
	if err := f.flow.run(f); err != nil {
		return err
	}
	f.findScopes()
	return nil
}

func (f *Function) valueLimit() int { return maxValuesPerByte*len(f.Code.Bytes) + freeValues }

func filled[T any](s []T, length int, value T) []T {
	s = slices.Grow(s[:0], length)[:length]
	for i := range s {
		s[i] = value
	}
	return s
}

// findRanges lists the loops and handlers.
func (f *Function) findRanges() error {
	for i := range f.Length {
		in := &f.Values[i]
		if in.Op == JumpBack {
			f.Loops = append(f.Loops, Loop{in.Target, i})
		}
		isForward := in.Op == Jump || in.Op == Branch
		if isForward && (in.Target <= i || in.Target >= f.Length) || in.Op == JumpBack && (in.Target < 0 || in.Target > i) {
			return fmt.Errorf("the jump at offset %d goes the wrong way", f.Code.Instructions[i].Offset)
		}
	}
	for _, entry := range f.Code.Cases {
		if target := f.At(entry.Target); entry.Target <= entry.Switch || target == None || target == f.Length {
			return fmt.Errorf("the switch at offset %d goes the wrong way", entry.Switch)
		}
	}
	slices.SortFunc(f.Loops, func(a, b Loop) int { return cmp.Or(cmp.Compare(a.Head, b.Head), cmp.Compare(b.Tail, a.Tail)) })
	for _, row := range f.Code.Handlers {
		h := Handler{f.At(row.Start), f.At(row.End), f.At(row.Target), None, Register(row.Context)}
		if h.Start == None || h.End == None || h.Target == None || h.context < 0 || h.context >= f.Locals {
			return fmt.Errorf("the handler at offset %d does not fit the instructions", row.Target)
		}
		f.Handlers = append(f.Handlers, h)
	}
	slices.SortStableFunc(f.Handlers, func(a, b Handler) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	return nil
}

func (f *Function) indexWrites() {
	accumulator := f.Accumulator()
	f.writesFrom = filled(f.writesFrom, int(accumulator)+2, 0)
	parts := f.Length
	each := func(visit func(Register, Value)) {
		parts = f.Length
		for i := range f.Length {
			if dest := f.Values[i].Dest; dest != NoRegister && dest != accumulator {
				visit(dest, i)
			}
			for part := f.nextPart(&parts, i); part != None; part = f.nextPart(&parts, i) {
				visit(f.Values[part].Dest, i)
			}
		}
	}
	each(func(r Register, _ Value) { f.writesFrom[r+2]++ })
	for r := 2; r < len(f.writesFrom); r++ {
		f.writesFrom[r] += f.writesFrom[r-1]
	}
	f.writes = filled(f.writes, int(f.writesFrom[accumulator+1]), None)
	each(func(r Register, i Value) {
		f.writes[f.writesFrom[r+1]] = i
		f.writesFrom[r+1]++
	})
}

// nextPart goes through the Parts, which are in the order of their instructions, and
// returns the next one if it is instruction i's.
func (f *Function) nextPart(cursor *Value, i Value) Value {
	for ; int(*cursor) < len(f.Values); *cursor++ {
		switch in := &f.Values[*cursor]; {
		case in.Op == Constant || in.Op == Part && in.Target < i:
		case in.Op == Part && in.Target == i:
			*cursor++
			return *cursor - 1
		default:
			return None
		}
	}
	return None
}
