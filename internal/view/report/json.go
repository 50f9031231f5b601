package report

import (
	"encoding/hex"
	"io"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/listing"
)

type tagJSON struct {
	Offset   uint32            `json:"offset"`
	Size     int               `json:"size"`
	Tag      string            `json:"tag"`
	Operands map[string]uint32 `json:"operands,omitempty"`
	Owner    *int32            `json:"owner,omitempty"`
	Slot     *uint32           `json:"slot,omitempty"`
	Field    string            `json:"field,omitempty"`
	Space    string            `json:"space,omitempty"`
	Target   *value            `json:"target,omitempty"`
	Fields   []fieldJSON       `json:"fields,omitempty"`
}

type fieldJSON struct {
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
	Name   string `json:"name,omitempty"`
	Index  *int   `json:"index,omitempty"`
	Text   string `json:"text"`
}

// Tags writes one JSON object for each of the tags first to end.
func Tags(w io.Writer, l *listing.Listing, first, end int) error {
	out := newJSONWriter(w, l)
	for tag := first; tag < end; tag++ {
		if err := out.Encode(out.tag(tag)); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) tag(tag int) tagJSON {
	c, t := w.c, w.c.Tags[tag]
	out := tagJSON{Offset: t.Offset, Size: c.TagEnd(tag) - int(t.Offset), Tag: c.TagName(tag), Operands: map[string]uint32{}}
	for _, operand := range c.AppendOperands(nil, tag) {
		out.Operands[operand.Role] = operand.Value + operand.Bias
	}
	if t.Owner >= 0 {
		out.Owner, out.Slot = &t.Owner, &t.Slot
		if c.FillsWithReference(tag) {
			field, _ := w.r.Field(tag, -1)
			out.Field = field.Name
		}
	}
	if v := t.Value(); v.Kind != decode.NoValue && v.Kind != decode.SelfRef {
		target := w.value(v)
		out.Target = &target
		if c.TagKind(tag) == decode.NewObject {
			out.Space = c.Space(int(v.N))
		}
	}
	for n := range w.r.TagLine(tag+1) - w.r.TagLine(tag) - 1 {
		field, offset := w.r.Field(tag, n)
		described := fieldJSON{Offset: offset, Size: field.Size, Name: field.Name, Text: w.r.FieldValue(tag, n)}
		if field.Index >= 0 {
			described.Index = &field.Index
		}
		out.Fields = append(out.Fields, described)
	}
	return out
}

type functionJSON struct {
	Name           safetext.JSON `json:"name"`
	NameInferred   bool          `json:"nameInferred,omitempty"`
	NameUnresolved bool          `json:"nameUnresolved,omitempty"`
	Object         int32         `json:"object"`
	Offset         uint32        `json:"offset"`
	Kind           string        `json:"kind,omitempty"`
	Parent         *int32        `json:"parent"`
	Start          int32         `json:"start"`
	End            int32         `json:"end"`
	Parameters     int32         `json:"parameters"`
	Registers      int           `json:"registers"`
	Strict         bool          `json:"strict"`
	Compiled       bool          `json:"compiled"`
	Inferred       bool          `json:"inferred,omitempty"`
	Problem        string        `json:"problem,omitempty"`
	ParentInferred bool          `json:"parentInferred,omitempty"`
	Bytecode       string        `json:"bytecode"`

	Instructions []instructionJSON `json:"instructions"`
	Constants    []value           `json:"constants"`
	Handlers     []handlerJSON     `json:"handlers"`
}

type instructionJSON struct {
	Offset           int32         `json:"offset"`
	Text             string        `json:"text"`
	Target           *int32        `json:"target,omitempty"`
	Cases            []caseJSON    `json:"cases,omitempty"`
	Variable         safetext.JSON `json:"variable,omitempty"`
	VariableInferred bool          `json:"variableInferred,omitempty"`
	Position         *int32        `json:"position,omitempty"`
	Statement        bool          `json:"statement,omitempty"`
}

type caseJSON struct {
	Value  int32 `json:"value"`
	Target int32 `json:"target"`
}

type handlerJSON struct {
	Start      int32 `json:"start"`
	End        int32 `json:"end"`
	Target     int32 `json:"target"`
	Prediction int32 `json:"prediction"`
	Context    int32 `json:"context"`
	Finally    bool  `json:"finally,omitempty"`
}

// Functions writes one JSON object for each of the given functions.
func Functions(w io.Writer, l *listing.Listing, functions []int) error {
	out := newJSONWriter(w, l)
	for _, function := range functions {
		code := out.r.Code(function)
		described := out.function(function, code)
		described.Instructions, described.Constants = out.instructions(function, code), out.constants(function, code)
		described.Handlers = make([]handlerJSON, len(code.Handlers))
		for i, h := range code.Handlers {
			described.Handlers[i] = handlerJSON{h.Start, h.End, h.Target, h.Prediction, h.Context, out.r.IsFinally(function, i)}
		}
		if err := out.Encode(described); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) function(function int, code *decode.Code) functionJSON {
	c, f := w.c, &w.c.Functions[function]
	name, isResolved := w.functionName(function)
	out := functionJSON{
		Name: name.Bytes, NameInferred: name.Certainty == decode.Inferred, NameUnresolved: !isResolved,
		Object: f.Object, Offset: c.Tags[c.Objects[f.Object].Tag].Offset, Kind: c.FunctionKind(f),
		Start: f.Start, End: f.End, Parameters: f.Parameters, Registers: code.Registers,
		Compiled: f.Bytecode >= 0, Inferred: f.Bytecode >= 0 && c.Program().Opcodes == decode.Inferred,
		Problem: code.Problem, Bytecode: hex.EncodeToString(code.Bytes),
		ParentInferred: f.ParentInferred, Strict: w.r.Heap.IsStrict(function),
	}
	if f.Parent >= 0 {
		out.Parent = &c.Functions[f.Parent].Object
	}
	return out
}

func (w *jsonWriter) constants(function int, code *decode.Code) []value {
	all := make([]value, len(code.Constants))
	for i, constant := range code.Constants {
		if all[i] = w.value(constant); all[i].Kind == "object" {
			all[i].Text, all[i].Truncated = w.r.WholeConstant(function, i, w.budget)
			w.budget -= len(all[i].Text)
		}
	}
	return all
}

func (w *jsonWriter) instructions(function int, code *decode.Code) []instructionJSON {
	all := make([]instructionJSON, len(code.Instructions))
	for i := range all {
		all[i] = w.instruction(function, code, i)
	}
	// Where an instruction has several positions, V8 reports the last.
	for _, p := range code.SourcePositions() {
		in := &all[code.InstructionAt(p.Offset)]
		in.Position, in.Statement = &p.Position, in.Statement || p.IsStatement
	}
	return all
}

func (w *jsonWriter) instruction(function int, code *decode.Code, i int) instructionJSON {
	in := &code.Instructions[i]
	out := instructionJSON{Offset: in.Offset, Text: string(w.r.Instruction(function, i))}
	switch op := code.Opcode(in); {
	case op.IsJump():
		out.Target = &in.Target
	case op.IsSwitch():
		for _, entry := range code.CasesOf(in) {
			out.Cases = append(out.Cases, caseJSON{entry.Value, entry.Target})
		}
	case op.UsesVariable():
		name := spend(w.c, &w.budget, w.r.Variable(function, i).Name)
		out.Variable, out.VariableInferred = name.Bytes, name.Certainty == decode.Inferred
	}
	return out
}
