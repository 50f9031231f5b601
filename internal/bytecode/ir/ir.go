// Package ir gives a function's bytecode as instructions that are the same for every
// V8, in a flow graph whose operands lead to the instructions that made them.
package ir

import (
	"iter"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// Function is one function's instructions. Building another into it reuses its memory.
type Function struct {
	Heap *heap.Heap
	Code *decode.Code
	// Values begins with one entry for each of Code.Instructions. After those come the
	// values that no instruction stands for: operands' constants, Entry, Phi, Part and Exception.
	Values []Instruction
	Length Value // the number of instructions
	// Locals is the number of r0, r1, …. The registers after them are the receiver, the
	// parameters, and then Closure, Context and Accumulator.
	Locals, Parameters Register
	Handlers           []Handler // outermost first
	Loops              []Loop    // by head, and then outermost first
	Contexts           []Context

	args         []Value
	phiInputs    []phiInput
	writes       []Value        // the instructions that write each register, in order
	writesFrom   []int32        // by register, and then the end
	indexAt      []Value        // by bytecode offset
	statements   map[int32]bool // by bytecode offset; nil until they are needed
	slotKinds    heap.SlotKinds
	hasSlotKinds bool
	lowerings    lowerings
	flow         flow
}

// Value indexes Function.Values: an instruction, and also what it makes.
type Value int32

// None is the absence of a value or an instruction.
const None Value = -1

// Register is a place in the frame.
type Register int32

// NoRegister is where an instruction without a result puts it.
const NoRegister Register = -1

// Receiver is the register of `this`, which those of the parameters follow.
func (f *Function) Receiver() Register { return f.Locals }

// Closure is the register that holds the function itself.
func (f *Function) Closure() Register { return f.Locals + 1 + f.Parameters }

// Context is the register that holds the current context.
func (f *Function) Context() Register { return f.Closure() + 1 }

// Accumulator is the last register.
func (f *Function) Accumulator() Register { return f.Closure() + 2 }

// Instruction is an instruction, or another source of a value.
type Instruction struct {
	Op   Op
	Mode Mode
	Not  bool // a Branch that is taken if its test fails
	// Joins says that something jumps here, or that a handler begins here.
	Joins bool
	Dest  Register
	A, B  int32 // as the Op says
	// Target is where a Jump, Loop or Branch leads. For a Phi, Part or Exception it is the
	// instruction at which that comes to be.
	Target Value
	// Acc is what the accumulator holds as the instruction begins, and Context indexes Contexts.
	Acc     Value
	Context int32
	Args    []Value
	// Name is that of a Runtime function, without the underscore of an intrinsic; "" if it is not known.
	Name string
	// Scope declares the slot or cell A that is loaded or stored, or is that of a
	// NewContext. It is nil unless it is certain.
	Scope *heap.Scope
}

// Handler covers the instructions from Start up to End.
type Handler struct {
	Start, End, Target Value
	Exception          Value
	context            Register
}

// Loop is a jump back, from Tail to Head.
type Loop struct{ Head, Tail Value }

// Context is a link in the chain of contexts.
type Context struct {
	Scope   *heap.Scope
	Parent  int32 // LostContext for the one that the function starts in
	Created Value
}

// LostContext indexes no context: the one that is meant is not certain.
const LostContext = -1

type phiInput struct {
	value, from Value
	next        int32
}

// Inputs yields what may flow into a Phi, and the instruction that it comes from.
// Only the accumulator's Phi is sure to have an input for every edge.
func (f *Function) Inputs(phi Value) iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := f.Values[phi].A; i >= 0 && yield(f.phiInputs[i].value, f.phiInputs[i].from); i = f.phiInputs[i].next {
		}
	}
}

// SetInput changes what flows into a Phi from an instruction.
func (f *Function) SetInput(phi, from, to Value) {
	for i := f.Values[phi].A; i >= 0; i = f.phiInputs[i].next {
		if f.phiInputs[i].from == from {
			f.phiInputs[i].value = to
		}
	}
}

// Root follows moves back to the value that they copy.
func (f *Function) Root(v Value) Value {
	for v >= 0 && f.Values[v].Op == Move {
		v = f.Values[v].Args[0]
	}
	return v
}

// Add makes a value that no instruction stands for.
func (f *Function) Add(in Instruction) Value {
	f.Values = append(f.Values, in)
	return Value(len(f.Values) - 1)
}

// Writes returns the instructions that write a register other than the accumulator, in order.
func (f *Function) Writes(r Register) []Value { return f.writes[f.writesFrom[r]:f.writesFrom[r+1]] }

// IsWritten reports whether one of the instructions from start up to end writes a register.
func (f *Function) IsWritten(r Register, start, end Value) bool {
	writes := f.Writes(r)
	i, _ := slices.BinarySearch(writes, start)
	return i < len(writes) && writes[i] < end
}

// Cases yields the entries of a Switch: each number, and where it leads.
func (f *Function) Cases(at Value) iter.Seq2[int32, Value] {
	return func(yield func(int32, Value) bool) {
		for _, entry := range f.Code.CasesOf(&f.Code.Instructions[at]) {
			if !yield(entry.Value, f.indexAt[entry.Target]) {
				return
			}
		}
	}
}

// At returns the instruction that starts at a bytecode offset, or None.
func (f *Function) At(offset int32) Value {
	if uint32(offset) >= uint32(len(f.indexAt)) {
		return None
	}
	return f.indexAt[offset]
}

// Constant returns a value's entry in the constant pool; no value if it is no such constant.
func (f *Function) Constant(v Value) decode.Value {
	if in := &f.Values[f.Root(v)]; in.Op == Constant && in.Mode == Pool {
		return f.Code.Constant(in.A)
	}
	return decode.Value{}
}

// Integer returns a value that is a constant small integer.
func (f *Function) Integer(v Value) (int32, bool) {
	if in := &f.Values[f.Root(v)]; in.Op == Constant && in.Mode == Integer {
		return in.A, true
	}
	constant := f.Constant(v)
	return constant.N, constant.Kind == decode.Smi
}
