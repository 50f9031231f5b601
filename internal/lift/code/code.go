// Package code is one function's instructions while they are lifted: the operations that idioms
// become, and the ways to look at instructions and to rewrite them.
package code

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// Code is a function's instructions. Reading another function into it reuses its memory.
type Code struct {
	Bytecode  decode.Code
	Positions []decode.SourcePosition
	IR        ir.Function
	// FirstTemporary is the lowest register that V8 is known to use for itself. Only those below it can be variables.
	FirstTemporary ir.Register
	// WasRead says, by value, whether any instruction read it before idioms were taken out.
	WasRead []bool
}

// Read takes a function's bytecode from a cache.
func (c *Code) Read(cache *decode.Cache, function int) {
	cache.Disassemble(function, &c.Bytecode)
	c.Positions = c.Bytecode.SourcePositions()
}

// Lower makes the instructions anew from the bytecode.
func (c *Code) Lower(h *heap.Heap) error {
	if err := c.IR.Build(h, &c.Bytecode); err != nil {
		return err
	}
	c.FirstTemporary = c.IR.Locals
	c.noteReads()
	return nil
}

// HasPositions reports whether the cache says where in the source the instructions come from.
func (c *Code) HasPositions() bool { return len(c.Positions) > 0 }

// At returns the instruction that makes a value. Adding a value may move it.
func (c *Code) At(v ir.Value) *ir.Instruction { return &c.IR.Values[v] }

// Root returns the instruction that made a value, through any moves.
func (c *Code) Root(v ir.Value) *ir.Instruction { return &c.IR.Values[c.IR.Root(v)] }

// Same reports whether two values are one, through any moves.
func (c *Code) Same(x, y ir.Value) bool { return c.IR.Root(x) == c.IR.Root(y) }

// Offset returns where in the bytecode a value comes to be, or ast.NoOffset.
func (c *Code) Offset(v ir.Value) int32 {
	if v >= c.IR.Length {
		v = c.At(v).Target
	}
	if v < 0 || v >= c.IR.Length {
		return ast.NoOffset
	}
	return c.Bytecode.Instructions[v].Offset
}

// ClosureOf returns the function that a value is a new closure of, or -1.
func (c *Code) ClosureOf(v ir.Value) int {
	if in := c.Root(v); in.Op == ir.Closure {
		return c.IR.Heap.Cache.FunctionOf(c.Bytecode.Constant(in.A))
	}
	return -1
}

// Next returns the first instruction with an effect from i on, or the function's length.
func (c *Code) Next(i ir.Value) ir.Value {
	for i < c.IR.Length && IsSilent(c.At(i).Op) {
		i++
	}
	return i
}

// Previous returns the last instruction with an effect before i, or None.
func (c *Code) Previous(i ir.Value) ir.Value {
	for i--; i >= 0 && IsSilent(c.At(i).Op); i-- {
	}
	return i
}

// Is reports whether i is an instruction, and has an operation and a mode.
func (c *Code) Is(i ir.Value, op ir.Op, mode ir.Mode) bool {
	return i >= 0 && i < c.IR.Length && c.At(i).Op == op && c.At(i).Mode == mode
}

// IsConstant reports whether a value is a constant of a mode, through any moves.
func (c *Code) IsConstant(v ir.Value, mode ir.Mode) bool {
	in := c.Root(v)
	return in.Op == ir.Constant && in.Mode == mode
}

func (c *Code) noteReads() {
	c.WasRead = grow.Zeroed(c.WasRead, len(c.IR.Values))
	for i := range c.IR.Length {
		for _, arg := range c.At(i).Args {
			c.WasRead[arg] = true
		}
	}
}

// WithReturn takes in the `return` for which V8 has left a scope, after working out its value there.
func (c *Code) WithReturn(start, end ir.Value) ir.Value {
	exit := c.Next(end)
	if !c.Is(exit, ir.Return, ir.Plain) && !c.Is(exit, ir.Return, Awaited) {
		return end
	}
	for i := end; i <= exit; i++ {
		if in := c.At(i); in.Joins || in.Op == ir.Move && in.Dest < c.FirstTemporary {
			return end
		}
	}
	made := c.IR.Root(c.At(exit).Args[0])
	isJoinedInside := c.At(made).Op == ir.Phi && c.At(made).Dest == c.IR.Accumulator() && c.At(made).Target > start
	if made == c.Previous(end) && made > start || isJoinedInside {
		return exit + 1
	}
	return end
}
