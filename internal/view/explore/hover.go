package explore

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/hover"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/listing"
)

// Hover explains what is at a position, as Markdown; "" if there is nothing.
func (d *Document) Hover(page Page, position Position) (string, Range) {
	q := d.beginIn(page.View)
	defer q.end()
	s, ok := q.spotAt(page, position)
	if !ok {
		return "", Range{}
	}
	if s.isCut {
		return q.explainRest(s.Subject), s.Range
	}
	return q.explain(page.View, s.Subject), s.Range
}

const hoverBreak = "\n\n---\n\n"

func (q *query) explain(view listing.View, s listing.Subject) string {
	c := q.Cache.Cache
	switch s.Kind {
	case listing.AboutHeader:
		return hover.HeaderField(c, int(s.A))
	case listing.AboutTag:
		text := hover.Tag(c, int(s.A), q.r.Describe)
		if q.TagKind(int(s.A)) == decode.NewObject {
			text += hoverBreak + q.explainValue(view, q.Tags[s.A].Value())
		}
		return text
	case listing.AboutField:
		field, offset := q.r.Field(int(s.A), int(s.B))
		if s.B < 0 {
			return hover.Field(c, int(q.Tags[s.A].Owner), field, nil, q.r.Describe(q.Tags[s.A].Value()))
		}
		return hover.Field(c, int(q.Tags[s.A].Owner), field, q.Data[offset:offset+field.Size], q.r.FieldValue(int(s.A), int(s.B)))
	case listing.AboutValue:
		return q.explainValue(view, s.Value())
	case listing.AboutFunction, listing.AboutBytecode:
		return q.explainFunction(int(s.A))
	case listing.AboutSource:
		if s.B < 0 {
			return q.explainFunction(int(s.A))
		}
		code := q.r.Code(int(s.A))
		offset := code.Instructions[s.B].Offset
		return fmt.Sprintf("Offset %d in the bytecode, `0x%x` in the cache.", offset, code.Offset+int(offset)) + q.instructionSource(int(s.A), int(s.B))
	case listing.AboutInstruction:
		return q.explainInstruction(s)
	case listing.AboutOperand:
		return q.explainOperand(s)
	case listing.AboutHandler:
		return hover.Handler(q.r.IsFinally(int(s.A), int(s.B)), int(q.r.Code(int(s.A)).Handlers[s.B].Prediction))
	case listing.AboutToken:
		return javaScriptView{q}.explainToken(s.A)
	case listing.AboutNote:
		return q.explainNote(q.notes.Notes[s.A])
	case listing.AboutLabel:
		return fmt.Sprintf("A label for offset %d of %s.", s.B, safetext.Code(q.r.Name(int(s.A))))
	case listing.AboutVariable:
		scope := decode.ObjectValue(int(s.A))
		return fmt.Sprintf("A variable: slot %d of %s. Instructions that load or store it: %d.",
			s.B, safetext.Code(q.r.Describe(scope)), len(q.index.Variable(s.A, s.B)))
	}
	return ""
}

func (q *query) explainValue(view listing.View, v decode.Value) string {
	uses := len(q.index.Tags(v))
	if view != listing.StreamView {
		uses = len(q.index.Instructions(v))
	}
	text := hover.Value(q.Cache.Cache, v, uses, q.r.Describe)
	if q.TypeOf(v) == "SharedFunctionInfo" {
		return text + q.functionSource(q.FunctionOf(v))
	}
	const shortEnoughForTitle = 80
	if whole := q.Text(nil, v, hoverChars); whole.Length > shortEnoughForTitle {
		text += "\n\n" + safetext.Code(string(safetext.AppendQuoted(nil, whole.Bytes))+map[bool]string{true: "…"}[whole.Cut])
	}
	return text
}

const hoverChars = 4000

// explainRest shows a value that its line cuts short.
func (q *query) explainRest(s listing.Subject) string {
	whole, isCut := q.r.Whole(s, hoverChars)
	if isCut {
		return paragraphs(safetext.Code(whole), "The JavaScript view has all of it.")
	}
	return safetext.Code(whole)
}

func (q *query) explainFunction(function int) string {
	f, code := &q.Functions[function], q.r.Code(function)
	var b strings.Builder
	fmt.Fprintf(&b, "**%s** %s, object #%d\n\n", safetext.Code("function "+q.r.Name(function)), q.FunctionKind(f), f.Object)
	if name := q.usersName(function); name != "" {
		b.WriteString("**Your name** for it is " + safetext.Code(name) + ".\n\n")
	} else if q.decompiled != nil && q.decompiled.labels[function] != "" {
		b.WriteString("By its use it is " + safetext.Code(q.decompiled.labels[function]) + ".\n\n")
	}
	if comment := q.usersComment(function); comment != "" {
		b.WriteString(comment + "\n\n")
	}
	if name, _ := q.FunctionName(f); name != f.Name && name.Kind != decode.NoValue {
		b.WriteString("It is anonymous; V8 took this name from where it is assigned. ")
	}
	if f.IsLazy {
		b.WriteString("It was never compiled. The cache has no bytecode for it, and V8 needs the source to run it.")
	} else {
		fmt.Fprintf(&b, "Bytes of bytecode: %d. Instructions: %d. Registers: %d. Constants: %d. The cache does not keep the names of parameters and registers.",
			len(code.Bytes), len(code.Instructions), code.Registers, len(code.Constants))
	}
	return paragraphs(b.String(), q.explainVerdict(function)) + q.functionSource(function)
}

func (q *query) explainInstruction(s listing.Subject) string {
	code := q.r.Code(int(s.A))
	in := &code.Instructions[s.B]
	text := hover.Opcode(code.Opcode(in).Opcode)
	if in.Scale > 1 {
		text += fmt.Sprintf("\n\nIts first byte is the `%s` prefix, which makes each scalable operand %d bytes wide.",
			map[uint8]string{2: "Wide", 4: "ExtraWide"}[in.Scale], in.Scale)
	}
	if q.Cache.Program().Opcodes == decode.Inferred {
		text += "\n\n*This opcode's name is inferred from another version of V8.*"
	}
	return text + q.instructionSource(int(s.A), int(s.B))
}

func (q *query) explainOperand(s listing.Subject) string {
	code := q.r.Code(int(s.A))
	in := &code.Instructions[s.B]
	op := code.Opcode(in)
	text := fmt.Sprintf("Operand %d of `%s`, of type `%s`, with the value %d: %s.",
		s.C+1, op.Name, op.Operands[s.C].Name, in.Operands[s.C], hover.OperandRoles(op.Opcode)[s.C])
	if constant := code.Constant(in.Operands[s.C]); op.Roles[s.C] == decode.ConstantOperand && constant.Kind != decode.Smi {
		text += hoverBreak + q.explainValue(listing.CodeView, constant)
	}
	return text
}
