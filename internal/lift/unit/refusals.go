package unit

import (
	"fmt"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
)

// Refusal is why a function is given up. It travels as a panic, from any depth of any pass. Any
// other panic is a fault of ours.
type Refusal string

// GiveUp ends the attempt. Unless that has left new Hints, the function is not decompiled.
func GiveUp(format string, args ...any) { panic(Refusal(fmt.Sprintf(format, args...))) }

// GiveUpAt is GiveUp for what is wrong at an instruction.
func (fn *Function) GiveUpAt(i ir.Value, what string) { giveUpAtOffset(fn.Offset(i), what) }

func giveUpAtOffset(offset int32, what string) { GiveUp("%s at offset %d", what, offset) }

// Warn marks the function as one whose text may not do what its bytecode does.
func (fn *Function) Warn(reason string) { fn.Result.Warning = reason }

// Hints are what one attempt at a function leaves for the next. A pass may fuse instructions in the
// hope that they make one expression. Where they do not, the function is lifted again, with plainer results.
type Hints struct {
	// Plain has the instructions that are not to be fused, and Pinned the values that are to get a variable.
	Plain, Pinned map[ir.Value]bool
	// IsPlainForm asks for as few guesses at the source as will do.
	IsPlainForm bool
	// HasLongSwitches lets a switch without a `break` take in what follows, as far as that uses its variables.
	HasLongSwitches bool

	// HasNewHints says that another attempt would differ, and IsUnsettled that this one's tree is of no use.
	HasNewHints, IsUnsettled bool
}

// RetryPlain asks for an attempt in which an instruction is not fused with others.
func (h *Hints) RetryPlain(i ir.Value) { h.retry(&h.Plain, i) }

// RetryPinned asks for an attempt in which a value is kept in a variable.
func (h *Hints) RetryPinned(i ir.Value) { h.retry(&h.Pinned, i) }

// RetryWithLongSwitches asks for an attempt with HasLongSwitches, unless this is one.
func (h *Hints) RetryWithLongSwitches() {
	h.HasNewHints = h.HasNewHints || !h.HasLongSwitches
	h.HasLongSwitches = true
}

func (h *Hints) retry(marks *map[ir.Value]bool, i ir.Value) {
	h.HasNewHints, h.IsUnsettled = h.HasNewHints || !(*marks)[i], true
	grow.Put(marks, i, true)
}
