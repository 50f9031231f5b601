package decode

import (
	"encoding/binary"
	"slices"
)

// encoding is where an opcode's operands lie at one scale.
type encoding struct {
	size     uint8 // without the prefix
	operands [maxOperands]operandEncoding
}

// operandEncoding takes an operand out of the four bytes that start with it.
type operandEncoding struct {
	at    uint8 // from the opcode
	bound bound
	mask  uint32 // 0 for an operand that the opcode lacks
	sign  uint32 // the highest bit of a signed one
}

// bound is the quick test that an operand must pass to need no closer look.
type bound uint8

const (
	unbounded bound = iota
	inPool
	inFrame
	neverQuick
)

// interval is the values from first on, less a gap among them.
type interval struct {
	first, gapFirst uint32
	last, gapCount  int64 // last counts from first
}

func (op *Opcode) encode(scale int) (e encoding) {
	e.size = 1
	for i, operand := range op.Operands {
		size := operand.Size
		if operand.Scalable {
			size *= scale
		}
		o, role := operandEncoding{at: e.size, mask: 1<<(8*size) - 1}, op.Roles[i]
		if role == SignedOperand || role >= RegisterOperand {
			o.sign = 1 << (8*size - 1)
		}
		switch {
		case role == ConstantOperand:
			o.bound = inPool
		case role == RegisterOperand:
			o.bound = inFrame
		case role > RegisterOperand:
			o.bound = neverQuick
		}
		e.operands[i] = o
		e.size += uint8(size)
	}
	return e
}

func (code *Code) bounds() [4]interval {
	lowest, firstAbove := code.set.firstRegister-int32(code.Registers)+1, code.set.firstRegister+1
	return [...]interval{
		unbounded: {last: 1 << 32},
		inPool:    {last: int64(len(code.Constants)) - 1},
		inFrame: {
			first: uint32(lowest), last: int64(nearestParameterOperand+code.Parameters-1) - int64(lowest),
			gapFirst: uint32(firstAbove), gapCount: int64(nearestParameterOperand - firstAbove),
		},
		neverQuick: {last: -1},
	}
}

// window has room for the longest instruction, and for reading its last operand as a word.
type window = [32 + 4]byte

func (code *Code) readInstructions() {
	tableEntries, bounds := 0, code.bounds()
	var op *Opcode
	code.Instructions = slices.Grow(code.Instructions, len(code.Bytes)/3+1)
	for code.Decoded < len(code.Bytes) {
		code.Instructions = append(code.Instructions, Instruction{})
		in := &code.Instructions[len(code.Instructions)-1]
		if op = code.readInstruction(in, &bounds); op == nil {
			code.Instructions = code.Instructions[:len(code.Instructions)-1]
			return
		}
		code.Decoded += int(in.Size)
		switch {
		case op.flow&(jumps|switches|callsRuntime) == 0:
		case op.flow&jumps != 0:
			code.readJump(in, op)
		case op.flow&switches != 0:
			tableEntries += code.readSwitch(in, op, len(code.Constants)-tableEntries)
		default:
			code.runtimeCalls = append(code.runtimeCalls, runtimeCall{in.Operands[0], in.Operands[op.operand(RegisterCountOperand)]})
		}
	}
	if op == nil || op.flow&neverFallsThrough == 0 {
		code.fail(len(code.Bytes), "its bytecode runs off the end of the array")
	}
}

// readInstruction returns nil if the next bytes are no instruction.
func (code *Code) readInstruction(in *Instruction, bounds *[4]interval) *Opcode {
	at, opcodes := code.Decoded, code.set.opcodes
	in.Offset, in.Target, in.Scale, in.opcode = int32(at), -1, 1, code.Bytes[at]
	if int(in.opcode) < len(opcodes) && opcodes[in.opcode].scale != 0 && at+1 < len(code.Bytes) {
		at++
		in.Scale, in.opcode = opcodes[in.opcode].scale, code.Bytes[at]
	}
	if int(in.opcode) >= len(opcodes) || opcodes[in.opcode].scale != 0 || opcodes[in.opcode].flow&neverCompiled != 0 {
		code.fail(at, "byte 0x%02x is no instruction of this V8", in.opcode)
		return nil
	}
	op := &opcodes[in.opcode]
	e := &op.encodings[in.Scale/2]
	if at+int(e.size) > len(code.Bytes) {
		code.fail(int(in.Offset), "%s is cut short by the end of the array", op.Name)
		return nil
	}
	in.Size = e.size + uint8(at-code.Decoded)

	var bytes *window
	if rest := code.c.Data[code.Offset+at:]; len(rest) >= len(bytes) {
		bytes = (*window)(rest)
	} else {
		bytes = new(window)
		copy(bytes[:], rest)
	}
	// Reading three operands whether or not they are there beats a loop that is mispredicted.
	doubts := e.operands[0].read(bytes, bounds, &in.Operands[0]) | e.operands[1].read(bytes, bounds, &in.Operands[1]) | e.operands[2].read(bytes, bounds, &in.Operands[2])
	for i := 3; i < len(op.Operands); i++ {
		doubts |= e.operands[i].read(bytes, bounds, &in.Operands[i])
	}
	if doubts < 0 || op.implied > code.Registers {
		code.checkOperands(in, op)
	}
	return op
}

// read returns a negative number if the operand is out of its bound.
func (o *operandEncoding) read(bytes *window, bounds *[4]interval, operand *int32) int64 {
	value, b := (binary.LittleEndian.Uint32(bytes[o.at%32:])&o.mask^o.sign)-o.sign, &bounds[o.bound%4]
	*operand = int32(value)
	return (b.last - int64(value-b.first)) | (int64(value-b.gapFirst) - b.gapCount)
}

func (code *Code) checkOperands(in *Instruction, op *Opcode) {
	if op.implied > code.Registers {
		code.fail(int(in.Offset), "%s names a register outside the frame", op.Name)
	}
	for i := range op.Operands {
		switch role := op.Roles[i]; {
		case role == ConstantOperand && uint32(in.Operands[i]) >= uint32(len(code.Constants)) && op.flow&switches == 0:
			code.fail(int(in.Offset), "%s names constant %d of a pool of %d", op.Name, uint32(in.Operands[i]), len(code.Constants))
		case role >= RegisterOperand:
			if first, last, empty := code.RegisterRange(in, i); !empty && (code.Register(first).Kind == NoRegister || code.Register(last).Kind == NoRegister) {
				code.fail(int(in.Offset), "%s names a register outside the frame", op.Name)
			}
		}
	}
}
