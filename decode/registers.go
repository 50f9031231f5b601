package decode

import "strconv"

// Register is a place in a function's frame.
type Register struct {
	Kind  RegisterKind
	Index int32 // of a local or a parameter; the raw operand for NoRegister
}

// RegisterKind tells the parts of a frame apart.
type RegisterKind uint8

// The kinds of register.
const (
	NoRegister RegisterKind = iota // outside the frame
	LocalRegister
	ParameterRegister
	ReceiverRegister
	ContextRegister
	ClosureRegister
)

// A register operand is a slot's distance from the frame pointer. These are the
// same in every version.
const (
	nearestParameterOperand = 2
	contextOperand          = -1
	closureOperand          = -2
)

// Register interprets a register operand.
func (code *Code) Register(operand int32) Register {
	local, parameter := int64(code.set.firstRegister)-int64(operand), int64(operand)-nearestParameterOperand
	switch {
	case 0 <= local && local < int64(code.Registers):
		return Register{LocalRegister, int32(local)}
	case operand == contextOperand:
		return Register{Kind: ContextRegister}
	case operand == closureOperand:
		return Register{Kind: ClosureRegister}
	case parameter < 0 || parameter >= int64(code.Parameters):
		return Register{NoRegister, operand}
	}
	if code.c.traits.ReversedParameters {
		parameter = int64(code.Parameters) - 1 - parameter
	}
	if parameter == 0 {
		return Register{Kind: ReceiverRegister}
	}
	return Register{ParameterRegister, int32(parameter - 1)}
}

// RegisterRange returns the operands for the first and last registers that an
// operand covers. V8 shows an empty list as r0-r0.
func (code *Code) RegisterRange(in *Instruction, operand int) (first, last int32, empty bool) {
	first, count := in.Operands[operand], int32(1)
	switch code.Opcode(in).Roles[operand] {
	case RegisterPairOperand:
		count = 2
	case RegisterTripleOperand:
		count = 3
	case RegisterListOperand:
		count = in.Operands[operand+1]
	}
	if count == 0 {
		return code.set.firstRegister, code.set.firstRegister, true
	}
	return first, first - (count - 1), false
}

// Append appends the register as V8 spells it.
func (r Register) Append(text []byte) []byte {
	switch r.Kind {
	case LocalRegister:
		return strconv.AppendInt(append(text, 'r'), int64(r.Index), 10)
	case ParameterRegister:
		return strconv.AppendInt(append(text, 'a'), int64(r.Index), 10)
	case ReceiverRegister:
		return append(text, "<this>"...)
	case ContextRegister:
		return append(text, "<context>"...)
	case ClosureRegister:
		return append(text, "<closure>"...)
	}
	return append(strconv.AppendInt(append(text, "<invalid "...), int64(r.Index), 10), '>')
}

// FirstRegister returns the operand that means r0.
func (code *Code) FirstRegister() int32 { return code.set.firstRegister }
