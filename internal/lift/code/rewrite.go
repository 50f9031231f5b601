package code

import "github.com/jscls/jscls/internal/bytecode/ir"

// Remove takes out the instructions of an idiom. Moves and constants stay for whatever
// reads them later, and show which registers are V8's own.
func (c *Code) Remove(start, end ir.Value) {
	for i := start; i < end; i++ {
		if in := c.At(i); in.Op == ir.Move {
			c.NoteTemporary(in.Dest)
		} else if !IsSilent(in.Op) {
			c.Erase(i)
		}
	}
}

// Erase takes out one instruction.
func (c *Code) Erase(i ir.Value) { c.Become(i, ir.Nop) }

// Become gives an instruction another operation. Its result stays where it was.
func (c *Code) Become(i ir.Value, op ir.Op, args ...ir.Value) *ir.Instruction {
	in := c.At(i)
	c.NoteTemporary(in.Dest)
	*in = ir.Instruction{Op: op, Args: args, Joins: in.Joins, Dest: in.Dest, Target: ir.None, Acc: in.Acc, Context: in.Context}
	return in
}

// Forward makes all that read one value read another.
func (c *Code) Forward(from, to ir.Value) {
	in := c.At(from)
	in.Op, in.Mode, in.Args = ir.Move, ir.Plain, []ir.Value{to}
	c.NoteTemporary(in.Dest)
}

// NoteTemporary records that V8 uses a register for its own ends. It numbers the variables first.
func (c *Code) NoteTemporary(r ir.Register) {
	if r >= 0 && r < c.FirstTemporary {
		c.FirstTemporary = r
	}
}

// NewConstant makes an operand such as `undefined`.
func (c *Code) NewConstant(mode ir.Mode) ir.Value {
	return c.IR.Add(ir.Instruction{Op: ir.Constant, Mode: mode, Dest: ir.NoRegister, Target: ir.None, Acc: ir.None})
}
