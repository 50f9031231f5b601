package decode

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// Opcode is a bytecode of the cache's V8, with what its operands refer to.
type Opcode struct {
	versions.Opcode
	// Does is its versions.Meaning in one word: "array", "constant:integer".
	Does         string
	Roles        [maxOperands]OperandRole
	Flags        []versions.BitField // of its flag operand, where they are known
	flow         flow
	usesVariable bool
	scale        uint8 // 2 or 4 if it is a prefix
	// implied is the register that a short Star writes, plus one.
	implied   int
	encodings [3]encoding // for the scales 1, 2 and 4
}

// maxOperands is more than any opcode has.
const maxOperands = 6

// OperandRole is what an operand's number stands for.
type OperandRole uint8

// The roles.
const (
	UnsignedOperand OperandRole = iota
	SignedOperand
	FlagOperand
	ConstantOperand
	FeedbackSlotOperand // only in versions that print it as one
	EmbeddedFeedbackOperand
	RuntimeOperand
	IntrinsicOperand
	NativeContextOperand
	RegisterCountOperand
	RegisterOperand
	RegisterPairOperand
	RegisterTripleOperand
	RegisterListOperand // its length is the next operand
)

var operandRoles = map[string]OperandRole{
	"Imm": SignedOperand, "Flag8": FlagOperand, "Flag16": FlagOperand, "FeedbackSlot": FeedbackSlotOperand,
	"EmbeddedFeedback": EmbeddedFeedbackOperand, "RuntimeId": RuntimeOperand, "IntrinsicId": IntrinsicOperand,
	"NativeContextIndex": NativeContextOperand, "RegCount": RegisterCountOperand,
	"Reg": RegisterOperand, "RegOut": RegisterOperand, "RegInOut": RegisterOperand,
	"RegPair": RegisterPairOperand, "RegOutPair": RegisterPairOperand, "RegOutTriple": RegisterTripleOperand,
	"RegList": RegisterListOperand, "RegOutList": RegisterListOperand,
}

// flow is where execution goes after an instruction.
type flow uint8

const (
	jumps flow = 1 << iota
	jumpsBack
	switches
	neverFallsThrough
	callsRuntime
	neverCompiled // only a debugger writes it
)

var flows = map[string]flow{
	"loop": jumps | jumpsBack | neverFallsThrough, "jump": jumps | neverFallsThrough, "branch": jumps, "branch_unless": jumps,
	"dispatch": switches, "switch": switches, "illegal": neverCompiled,
	"return": neverFallsThrough, "throw": neverFallsThrough, "abort": neverFallsThrough,
}

var variableOperations = []string{"load_slot", "store_slot", "load_cell", "store_cell", "get_private", "set_private"}

// takeMeaning lets an opcode that no known version has pass for no instruction.
func (op *Opcode) takeMeaning() {
	meaning, isKnown := op.Meaning()
	if !isKnown {
		op.flow = neverCompiled
		return
	}
	op.Does = strings.TrimSuffix(meaning.Operation+":"+meaning.Variant, ":")
	op.flow, op.usesVariable = flows[meaning.Operation], slices.Contains(variableOperations, meaning.Operation)
	for _, term := range meaning.Terms {
		if register, isImplied := strings.CutPrefix(term, ">r"); isImplied {
			op.implied = 1 + decimal(register)
		} else if meaning.Operation == "prefix" {
			op.scale = uint8(decimal(term[1:]))
		}
	}
}

func prepareOpcodes(definitions []versions.Opcode, v versions.Version) []Opcode {
	opcodes := make([]Opcode, len(definitions))
	for i, definition := range definitions {
		op := &opcodes[i]
		*op = Opcode{Opcode: definition, Flags: definition.FlagsIn(v)}
		op.takeMeaning()
		constants := definition.ConstantOperands()
		for j, operand := range op.Operands {
			op.Roles[j] = operandRoles[operand.Name]
			if constants>>j&1 != 0 {
				op.Roles[j] = ConstantOperand
			}
		}
		if op.Roles[0] == RuntimeOperand {
			op.flow |= callsRuntime
		}
		op.encodings = [...]encoding{op.encode(1), op.encode(2), op.encode(4)}
	}
	return opcodes
}

func decimal(digits string) (n int) {
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

// IsJump reports whether the instruction has one target, in Instruction.Target.
func (op *Opcode) IsJump() bool { return op.flow&jumps != 0 }

// IsSwitch reports whether the instruction jumps through a table, given by Code.CasesOf.
func (op *Opcode) IsSwitch() bool { return op.flow&switches != 0 }

// operand returns the index of the first operand with a role, or -1.
func (op *Opcode) operand(role OperandRole) int {
	for i := range op.Operands {
		if op.Roles[i] == role {
			return i
		}
	}
	return -1
}

// UsesVariable reports whether the instruction loads or stores a context slot or module cell.
func (op *Opcode) UsesVariable() bool { return op.usesVariable }
