package listing

import (
	"strconv"

	"github.com/jscls/jscls/decode"
)

func (r *Renderer) instructionLine(i int) {
	in := &r.code.Instructions[i]
	subject := Subject{Kind: AboutInstruction, A: int32(r.function), B: int32(i)}
	r.codeMargin(int(in.Offset), r.code.Bytes[in.Offset:int(in.Offset)+int(in.Size)], subject)
	start := len(r.line.Text)
	r.instruction(i)
	r.instructionComment(i, start)
}

// Instruction returns an instruction of a function as V8 prints it. The text is
// valid until the renderer is used again.
func (r *Renderer) Instruction(function, i int) []byte {
	r.Code(function)
	r.line.Reset()
	r.view = CodeView
	r.instruction(i)
	return r.line.Text
}

// ExplainedInstruction is Instruction with what its operands lead to.
func (r *Renderer) ExplainedInstruction(function, i int) string {
	r.Instruction(function, i)
	r.instructionComment(i, -commentAfter)
	return string(r.line.Text)
}

func (r *Renderer) instruction(i int) {
	l, in := &r.line, &r.code.Instructions[i]
	op := r.code.Opcode(in)
	start := len(l.Text)
	l.Plain(op.Name)
	switch {
	case r.view == PlainView:
	case in.Scale == 2:
		l.Plain(".Wide")
	case in.Scale == 4:
		l.Plain(".ExtraWide")
	}
	l.mark(start, Keyword, Subject{Kind: AboutInstruction, A: int32(r.function), B: int32(i)})
	separator := " "
	for j := range op.Operands {
		if op.Roles[j] == decode.RegisterCountOperand && j > 0 && op.Roles[j-1] == decode.RegisterListOperand ||
			r.view == PlainView && r.isIncidental(i, op, j) {
			continue
		}
		l.Plain(separator)
		separator = ", "
		r.operand(in, op, Subject{AboutOperand, int32(r.function), int32(i), int32(j)})
	}
}

// isIncidental reports whether an operand shifts when other code changes, and adds
// nothing to what the line's comment says.
func (r *Renderer) isIncidental(i int, op *decode.Opcode, j int) bool {
	switch op.Roles[j] {
	case decode.ConstantOperand, decode.FeedbackSlotOperand, decode.EmbeddedFeedbackOperand:
		return true
	case decode.UnsignedOperand, decode.SignedOperand:
		if op.UsesVariable() {
			return r.Variable(r.function, i).Name.Kind != decode.NoValue
		}
		return op.IsJump() || op.Operands[j].Name == "Idx"
	}
	return false
}

func (r *Renderer) operand(in *decode.Instruction, op *decode.Opcode, subject Subject) {
	l, number := &r.line, in.Operands[subject.C]
	unsigned := int64(uint32(number))
	switch role := op.Roles[subject.C]; role {
	case decode.SignedOperand:
		l.numbered(Number, subject, "[", int64(number), "]")
	case decode.FlagOperand:
		start := len(l.Text)
		l.Text = strconv.AppendInt(append(l.Text, '#'), unsigned, r.c.Program().FlagBase)
		l.mark(start, Number, subject)
	case decode.FeedbackSlotOperand:
		l.numbered(Number, subject, "FBV[", unsigned, "]")
	case decode.EmbeddedFeedbackOperand:
		if number == 0 {
			l.Put(Number, subject, "EmbeddedFeedback["+r.c.Program().NoFeedback+"]")
		} else {
			l.numbered(Number, subject, "EmbeddedFeedback[", unsigned, "]")
		}
	case decode.RegisterCountOperand:
		l.numbered(Number, subject, "#", unsigned, "")
	case decode.RuntimeOperand, decode.IntrinsicOperand, decode.NativeContextOperand:
		name, certainty := r.c.OperandName(role, number)
		if certainty == decode.Unknown {
			l.numbered(Doubtful, subject, "[unknown ", unsigned, "]")
			return
		}
		l.Plain("[")
		l.Put(FunctionName, subject, name)
		r.certainty(certainty, subject)
		l.Plain("]")
	case decode.UnsignedOperand, decode.ConstantOperand:
		l.numbered(Number, subject, "[", unsigned, "]")
	default:
		first, last, _ := r.code.RegisterRange(in, int(subject.C))
		r.register(first, subject)
		if role != decode.RegisterOperand {
			l.Plain("-")
			r.register(last, subject)
		}
	}
}

func (r *Renderer) register(operand int32, subject Subject) {
	register, start := r.code.Register(operand), len(r.line.Text)
	if operand == r.code.FirstRegister() {
		// An empty list is shown as r0-r0, even in a frame without registers.
		register = decode.Register{Kind: decode.LocalRegister}
	}
	if register.Kind == decode.LocalRegister {
		r.line.numbered(Register, subject, "r", int64(register.Index), "")
		return
	}
	r.line.Text = register.Append(r.line.Text)
	style := Parameter
	if register.Kind == decode.NoRegister {
		style = Doubtful
	}
	r.line.mark(start, style, subject)
}

// casesShown is how many of a switch's cases its own line has. All are listed
// after the function's instructions.
const casesShown = 6

// instructionComment says what the operands lead to.
func (r *Renderer) instructionComment(i, start int) {
	l, code := &r.line, r.code
	in := &code.Instructions[i]
	op, begun := code.Opcode(in), false
	next := func() {
		if begun {
			l.Plain(", ")
			return
		}
		begun = true
		if r.view != PlainView {
			l.padTo(start + commentAfter - 1)
		}
		l.Plain(" ")
		l.Put(Comment, Subject{}, ";")
		l.Plain(" ")
	}
	switch {
	case op.IsJump():
		next()
		l.Plain("→ ")
		r.label(in.Target)
	case op.IsSwitch():
		for n, entry := range code.CasesOf(in) {
			if next(); n == casesShown {
				l.Put(Comment, Subject{}, "…")
				break
			}
			r.switchCase(entry)
		}
	case op.UsesVariable():
		if variable := r.Variable(r.function, i); variable.Name.Kind != decode.NoValue {
			next()
			r.name(variable.Name, Register, Subject{Kind: AboutVariable, A: variable.Scope, B: variable.Slot})
		}
	default:
		for j := range op.Operands {
			if op.Roles[j] == decode.ConstantOperand {
				next()
				r.operandConstant(i, code.Constant(in.Operands[j]))
			}
		}
		if op.Flags != nil {
			r.flags(i, next)
		}
	}
}
