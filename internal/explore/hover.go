package explore

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/hover"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
)

// Hover explains what is at a position, as Markdown; "" if there is nothing.
func (d *Document) Hover(page Page, position Position) (string, Range) {
	r, release := d.renderer()
	defer release()
	s, ok := d.spotAt(r, page, position)
	if !ok {
		return "", Range{}
	}
	return d.explain(r, s.Subject), s.Range
}

const hoverBreak = "\n\n---\n\n"

func (d *Document) explain(r *listing.Renderer, s listing.Subject) string {
	c := d.Cache.Cache
	switch s.Kind {
	case listing.AboutHeader:
		return hover.HeaderField(c, int(s.A))
	case listing.AboutTag:
		text := hover.Tag(c, int(s.A), r.Describe)
		if d.TagKind(int(s.A)) == decode.NewObject {
			text += hoverBreak + d.explainValue(r, d.Tags[s.A].Value())
		}
		return text
	case listing.AboutField:
		field, offset := r.Field(int(s.A), int(s.B))
		if s.B < 0 {
			return hover.Field(c, int(d.Tags[s.A].Owner), field, nil, r.Describe(d.Tags[s.A].Value()))
		}
		return hover.Field(c, int(d.Tags[s.A].Owner), field, d.Data[offset:offset+field.Size], r.FieldValue(int(s.A), int(s.B)))
	case listing.AboutValue:
		return d.explainValue(r, s.Value())
	case listing.AboutFunction, listing.AboutBytecode:
		return d.explainFunction(r, int(s.A))
	case listing.AboutSource:
		if s.B < 0 {
			return d.explainFunction(r, int(s.A))
		}
		code := r.Code(int(s.A))
		offset := code.Instructions[s.B].Offset
		return fmt.Sprintf("Offset %d in the bytecode, `0x%x` in the cache.", offset, code.Offset+int(offset)) + d.instructionSource(r, int(s.A), int(s.B))
	case listing.AboutInstruction:
		return d.explainInstruction(r, s)
	case listing.AboutOperand:
		return d.explainOperand(r, s)
	case listing.AboutLabel:
		return fmt.Sprintf("A label for offset %d of %s.", s.B, safetext.Code(r.Name(int(s.A))))
	case listing.AboutVariable:
		scope := decode.ObjectValue(int(s.A))
		return fmt.Sprintf("A variable: slot %d of %s. Instructions that load or store it: %d.",
			s.B, safetext.Code(r.Describe(scope)), len(d.index.Variable(s.A, s.B)))
	}
	return ""
}

func (d *Document) explainValue(r *listing.Renderer, v decode.Value) string {
	text := hover.Value(d.Cache.Cache, v, len(d.index.Tags(v)), r.Describe)
	if d.TypeOf(v) == "SharedFunctionInfo" {
		return text + d.functionSource(d.FunctionOf(v))
	}
	const shortEnoughForTitle, hoverChars = 80, 4000
	if whole := d.Text(nil, v, hoverChars); whole.Length > shortEnoughForTitle {
		text += "\n\n" + safetext.Code(string(safetext.AppendQuoted(nil, whole.Bytes))+map[bool]string{true: "…"}[whole.Cut])
	}
	return text
}

func (d *Document) explainFunction(r *listing.Renderer, function int) string {
	f, code := &d.Functions[function], r.Code(function)
	var b strings.Builder
	fmt.Fprintf(&b, "**%s** %s, object #%d\n\n", safetext.Code("function "+r.Name(function)), d.FunctionKind(f), f.Object)
	if name, _ := d.FunctionName(f); name != f.Name && name.Kind != decode.NoValue {
		b.WriteString("It is anonymous; V8 took this name from where it is assigned. ")
	}
	if f.IsLazy {
		b.WriteString("It was never compiled. The cache has no bytecode for it, and V8 needs the source to run it.")
	} else {
		fmt.Fprintf(&b, "Bytes of bytecode: %d. Instructions: %d. Registers: %d. Constants: %d. The cache does not keep the names of parameters and registers.",
			len(code.Bytes), len(code.Instructions), code.Registers, len(code.Constants))
	}
	return b.String() + d.functionSource(function)
}

func (d *Document) explainInstruction(r *listing.Renderer, s listing.Subject) string {
	code := r.Code(int(s.A))
	in := &code.Instructions[s.B]
	text := hover.Opcode(code.Opcode(in).Opcode)
	if in.Scale > 1 {
		text += fmt.Sprintf("\n\nIts first byte is the `%s` prefix, which makes each scalable operand %d bytes wide.",
			map[uint8]string{2: "Wide", 4: "ExtraWide"}[in.Scale], in.Scale)
	}
	if d.Program().Opcodes == decode.Inferred {
		text += "\n\n*This opcode's name is inferred from another version of V8.*"
	}
	return text + d.instructionSource(r, int(s.A), int(s.B))
}

func (d *Document) explainOperand(r *listing.Renderer, s listing.Subject) string {
	code := r.Code(int(s.A))
	in := &code.Instructions[s.B]
	op := code.Opcode(in)
	text := fmt.Sprintf("Operand %d of `%s`, of type `%s`, with the value %d: %s.",
		s.C+1, op.Name, op.Operands[s.C].Name, in.Operands[s.C], hover.OperandRoles(op.Opcode)[s.C])
	if constant := code.Constant(in.Operands[s.C]); op.Roles[s.C] == decode.ConstantOperand && constant.Kind != decode.Smi {
		text += hoverBreak + d.explainValue(r, constant)
	}
	return text
}
