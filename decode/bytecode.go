package decode

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// Code is one function's bytecode, disassembled. One Code can be filled again and
// again, and then reuses its memory.
type Code struct {
	Function              *Function
	Bytes                 []byte
	Offset                int // of Bytes in the cache
	Registers, Parameters int // Parameters counts the receiver
	Constants             []Value
	Instructions          []Instruction
	Handlers              []Handler
	Cases                 []Case  // of all switches, in their order
	Labels                []int32 // the offsets that something jumps to, in order
	// Decoded is where the instructions end. It falls short of Bytes if they are damaged.
	Decoded int
	Problem string // the first thing that is wrong with the code, at ProblemAt
	// ProblemAt is an offset in Bytes.
	ProblemAt int

	c             *Cache
	set           *instructionSet
	shape         Shape
	pool          Value
	positionTable Value
	handlerTable  Value
	runtimeCalls  []runtimeCall
}

// Instruction is one bytecode with its operands.
type Instruction struct {
	Offset   int32
	Target   int32 // of a jump; -1 otherwise
	Operands [maxOperands]int32
	Size     uint8 // with its prefix
	Scale    uint8 // 1, or 2 or 4 after a Wide or ExtraWide prefix
	opcode   uint8
}

// Handler is a row of the table of exception handlers.
type Handler struct {
	Start, End, Target int32
	Prediction         int32
	Context            int32 // the register that holds the context to restore
}

// Case is an entry of a switch table.
type Case struct{ Switch, Value, Target int32 } // Switch is the instruction's offset

// instructionSet is one way to read bytecode.
type instructionSet struct {
	opcodes       []Opcode
	firstRegister int32
	handlerShift  int
}

// Disassemble fills code with a function's bytecode. A function without any gives
// an empty Code.
func (c *Cache) Disassemble(function int, code *Code) {
	p := c.lazy.program()
	c.disassemble(&c.Functions[function], &p.instructionSet, !p.refused[int32(function)], code)
}

func (c *Cache) disassemble(f *Function, set *instructionSet, readable bool, code *Code) {
	if c.open(f, set, code) && readable {
		code.read()
	}
}

// open reads what a function's BytecodeArray says of it, and reports whether it has bytes.
func (c *Cache) open(f *Function, set *instructionSet, code *Code) bool {
	*code = Code{
		Function: f, c: c, set: set, Constants: code.Constants[:0], Instructions: code.Instructions[:0],
		Handlers: code.Handlers[:0], Cases: code.Cases[:0], Labels: code.Labels[:0], runtimeCalls: code.runtimeCalls[:0],
	}
	return f.Bytecode >= 0 && code.readArray()
}

func (code *Code) read() {
	if code.set.opcodes == nil {
		return
	}
	code.Constants, _ = code.c.AppendElements(code.Constants, code.pool, math.MaxInt)
	code.readInstructions()
	code.readHandlers()
	slices.Sort(code.Labels)
	code.Labels = slices.Compact(code.Labels)
	code.Labels = slices.DeleteFunc(code.Labels, func(label int32) bool {
		stray := code.InstructionAt(label) < 0
		if stray && code.Decoded == len(code.Bytes) {
			code.fail(0, "something jumps to offset %d, where no instruction starts", label)
		}
		return stray
	})
}

func (code *Code) fail(at int, format string, args ...any) {
	if code.Problem == "" {
		code.Problem, code.ProblemAt = fmt.Sprintf(format, args...), at
	}
}

func (code *Code) readArray() bool {
	c, s := code.c, &code.shape
	c.shapeInto(s, code.Function.Bytecode, c.typeOf(code.Function.Bytecode).layout)
	code.pool, code.handlerTable, code.positionTable = s.ref(fieldConstantPool), s.ref(fieldHandlerTable), s.ref(fieldPositionTable)
	frameSize, _ := s.number(fieldFrameSize)
	parameters, _ := s.number(fieldParameterSize)
	if field, _, _ := s.find(fieldParameterSize); field != nil && field.Unit != 0 {
		parameters /= int64(field.Unit)
	}
	code.Registers, code.Parameters = max(int(frameSize)/c.Build.PointerSize, 0), max(int(parameters), 0)
	var ok bool
	code.Bytes, code.Offset, ok = s.run(fieldContent)
	if !ok {
		code.Offset = c.offsetOf(code.Function.Bytecode)
		code.fail(0, "its bytecode cannot be read")
	}
	return ok
}

// Opcode returns an instruction's opcode.
func (code *Code) Opcode(in *Instruction) *Opcode { return &code.set.opcodes[in.opcode] }

// InstructionAt returns the index of the instruction that starts at an offset, or -1.
func (code *Code) InstructionAt(offset int32) int {
	i := sort.Search(len(code.Instructions), func(i int) bool { return code.Instructions[i].Offset >= offset })
	if i == len(code.Instructions) || code.Instructions[i].Offset != offset {
		return -1
	}
	return i
}

// origin is what jumps count from: the opcode, after any prefix.
func (in *Instruction) origin() int32 { return in.Offset + int32(min(in.Scale-1, 1)) }

func (code *Code) readJump(in *Instruction, op *Opcode) {
	distance := in.Operands[0]
	if op.Roles[0] == ConstantOperand {
		constant := code.Constant(distance)
		if constant.Kind != Smi {
			code.fail(int(in.Offset), "%s takes its distance from a constant that is no Smi", op.Name)
			return
		}
		distance = constant.N
	}
	if op.flow&jumpsBack != 0 {
		distance = -distance
	}
	in.Target = in.origin() + distance
	code.Labels = append(code.Labels, in.Target)
}

// Constant returns an entry of the constant pool; no value if there is none at that index.
func (code *Code) Constant(index int32) Value {
	if uint32(index) >= uint32(len(code.Constants)) {
		return Value{}
	}
	return code.Constants[index]
}

// readSwitch returns the size of the table. Tables never overlap, so the pool has
// only so much room for them.
func (code *Code) readSwitch(in *Instruction, op *Opcode, room int) int {
	at := op.operand(ConstantOperand)
	first, size, firstValue := int(uint32(in.Operands[at])), int(uint32(in.Operands[at+1])), in.Operands[at+2]
	if size > room || first+size > len(code.Constants) {
		code.fail(int(in.Offset), "a switch table lies outside the constant pool")
		return 0
	}
	for i, distance := range code.Constants[first : first+size] {
		if distance.Kind == Smi {
			code.Cases = append(code.Cases, Case{in.Offset, firstValue + int32(i), in.origin() + distance.N})
			code.Labels = append(code.Labels, in.origin()+distance.N)
		}
	}
	return size
}

// CasesOf returns the entries of one switch's table, without its holes.
func (code *Code) CasesOf(in *Instruction) []Case {
	from := sort.Search(len(code.Cases), func(i int) bool { return code.Cases[i].Switch >= in.Offset })
	to := sort.Search(len(code.Cases), func(i int) bool { return code.Cases[i].Switch > in.Offset })
	return code.Cases[from:to]
}

func (code *Code) readHandlers() {
	if code.handlerTable.Kind != ObjectRef {
		return
	}
	var words []int32
	if s, ok := code.c.shapeOf(code.handlerTable, "ByteArray", "TrustedByteArray"); ok {
		raw, _, _ := s.run(fieldContent)
		for ; len(raw) >= 4; raw = raw[4:] {
			words = append(words, int32(signedOf(raw[:4])))
		}
	}
	// The oldest versions keep the table as an array of Smis.
	smis, _ := code.c.AppendElements(nil, code.handlerTable, math.MaxInt)
	for _, smi := range smis {
		words = append(words, smi.N)
	}
	const predictionMask = 7
	for ; len(words) >= 4; words = words[4:] {
		h := Handler{words[0], words[1], int32(uint32(words[2]) >> code.set.handlerShift), words[2] & predictionMask, words[3]}
		if h.Start < 0 || h.Start > h.End || h.End > h.Target || int(h.Target) >= len(code.Bytes) {
			code.fail(0, "the handler at %d for the range %d to %d is not in the bytecode after that range", h.Target, h.Start, h.End)
		}
		code.Handlers, code.Labels = append(code.Handlers, h), append(code.Labels, h.Target)
	}
}
