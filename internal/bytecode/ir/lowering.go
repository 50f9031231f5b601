package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
)

// lowering is an opcode's meaning, made ready for use.
type lowering struct {
	opcode  *decode.Opcode
	op      Op
	mode    Mode
	not     bool
	inputs  []term
	numbers []term
	outputs []int    // operands
	dest    Register // that the opcode itself names
	err     error
}

type lowerings struct {
	byOpcode map[*decode.Opcode]*lowering
}

type term struct {
	kind termKind
	n    int32
}

type termKind uint8

const (
	operandTerm termKind = iota
	numberTerm
	accumulatorTerm
	contextTerm
	undefinedTerm
)

var namedTerms = map[string]termKind{"acc": accumulatorTerm, "context": contextTerm, "undefined": undefinedTerm}

func (all *lowerings) of(opcode *decode.Opcode) *lowering {
	l := all.byOpcode[opcode]
	if l == nil {
		if all.byOpcode == nil {
			all.byOpcode = map[*decode.Opcode]*lowering{}
		}
		l = &lowering{opcode: opcode, dest: NoRegister}
		l.err = l.read()
		all.byOpcode[opcode] = l
	}
	return l
}

func (l *lowering) read() error {
	meaning, ok := l.opcode.Meaning()
	operation, not := strings.CutSuffix(meaning.Operation, "_unless")
	op, mode := slices.Index(opNames[:], operation), slices.Index(modeNames[:], meaning.Variant)
	if !ok || op < 0 || mode < 0 {
		return fmt.Errorf("what %s does is not known", l.opcode.Name)
	}
	l.op, l.mode, l.not = Op(op), Mode(mode), not
	for _, word := range meaning.Terms {
		if kind, isNamed := namedTerms[word]; isNamed {
			l.inputs = append(l.inputs, term{kind: kind})
			continue
		}
		n, _ := strconv.Atoi(strings.TrimLeft(word, "#=>r"))
		switch {
		case word[0] == '>':
			l.dest = Register(n)
		case word[0] == '=':
			l.numbers = append(l.numbers, term{numberTerm, int32(n)})
		case n >= len(l.opcode.Operands):
			return fmt.Errorf("%s has other operands than those that are known", l.opcode.Name)
		case word[0] == '#':
			l.numbers = append(l.numbers, term{operandTerm, int32(n)})
		default:
			l.inputs = append(l.inputs, term{operandTerm, int32(n)})
		}
	}
	for i, operand := range l.opcode.Operands {
		if strings.Contains(operand.Name, "Out") && l.op != Resume {
			l.outputs = append(l.outputs, i)
		}
	}
	return nil
}

// Until the data flow is known, an argument that is a register is kept as a number below None.
func registerArgument(r Register) Value { return None - 1 - Value(r) }
func argumentRegister(v Value) Register { return Register(None - 1 - v) }

func (f *Function) register(operand int32) Register {
	switch r := f.Code.Register(operand); r.Kind {
	case decode.LocalRegister:
		return Register(r.Index)
	case decode.ParameterRegister:
		return f.Receiver() + 1 + Register(r.Index)
	case decode.ReceiverRegister:
		return f.Receiver()
	case decode.ClosureRegister:
		return f.Closure()
	}
	return f.Context()
}

// lower translates instruction i, but for its data flow.
func (f *Function) lower(i Value) error {
	raw := &f.Code.Instructions[i]
	l := f.lowerings.of(f.Code.Opcode(raw))
	if l.err != nil {
		return l.err
	}
	in := Instruction{Op: l.op, Mode: l.mode, Not: l.not, Dest: l.dest, Target: f.At(raw.Target), Acc: None}
	for k, number := range l.numbers {
		if number.kind == operandTerm {
			number.n = raw.Operands[number.n]
		}
		*[...]*int32{&in.A, &in.B}[k] = number.n
	}
	first := len(f.args)
	for _, input := range l.inputs {
		f.lowerInput(raw, l.opcode, input)
	}
	in.Args = f.args[first:len(f.args):len(f.args)]
	if l.op == Runtime {
		name, _ := f.Heap.Cache.OperandName(l.opcode.Roles[0], in.A)
		if in.Name = strings.TrimPrefix(name, "_"); in.Name == "Abort" {
			in.Op = Abort
		}
	}
	if l.opcode.Writes {
		in.Dest = f.Accumulator()
	}
	for _, operand := range l.outputs {
		first, last, empty := f.Code.RegisterRange(raw, operand)
		if first == last && !empty && in.Dest == NoRegister {
			in.Dest = f.register(first)
			continue
		}
		for n := int32(0); !empty && n <= first-last; n++ {
			f.Add(Instruction{Op: Part, Dest: f.register(first - n), A: n, Target: i, Acc: None})
		}
	}
	f.Values[i] = in
	return nil
}

func (f *Function) lowerInput(raw *decode.Instruction, opcode *decode.Opcode, input term) {
	constant := func(mode Mode, n int32) {
		f.args = append(f.args, f.Add(Instruction{Op: Constant, Mode: mode, A: n, Dest: NoRegister, Target: None, Acc: None}))
	}
	switch {
	case input.kind == accumulatorTerm:
		f.args = append(f.args, registerArgument(f.Accumulator()))
	case input.kind == contextTerm:
		f.args = append(f.args, registerArgument(f.Context()))
	case input.kind == undefinedTerm:
		constant(Undefined, 0)
	case opcode.Roles[input.n] == decode.ConstantOperand:
		constant(Pool, raw.Operands[input.n])
	case opcode.Roles[input.n] < decode.RegisterOperand:
		constant(Integer, raw.Operands[input.n])
	default:
		first, last, empty := f.Code.RegisterRange(raw, int(input.n))
		for operand := first; !empty && operand >= last; operand-- {
			f.args = append(f.args, registerArgument(f.register(operand)))
		}
	}
}
