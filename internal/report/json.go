package report

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"io"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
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

// functionJSON is followed by the lists "instructions", "constants" and "handlers".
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
	Compiled       bool          `json:"compiled"`
	Inferred       bool          `json:"inferred,omitempty"`
	Problem        string        `json:"problem,omitempty"`
	Bytecode       string        `json:"bytecode"`
}

type instructionJSON struct {
	Offset           int32         `json:"offset"`
	Text             string        `json:"text"`
	Target           *int32        `json:"target,omitempty"`
	Cases            []caseJSON    `json:"cases,omitempty"`
	Variable         safetext.JSON `json:"variable,omitempty"`
	VariableInferred bool          `json:"variableInferred,omitempty"`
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
}

// Functions writes one JSON object for each of the given functions. Its lists are written
// item by item, since a forged function can be as large as the file.
func Functions(w io.Writer, l *listing.Listing, functions []int) error {
	var pending bytes.Buffer
	out := newJSONWriter(&pending, l)
	var failure error
	add := func(item any, ending string) {
		failure = cmp.Or(failure, out.Encode(item))
		pending.Truncate(max(pending.Len()-len(ending), 0))
	}
	flushBeyond := func(size int) {
		if pending.Len() > size && failure == nil {
			_, failure = pending.WriteTo(w)
		}
	}
	list := func(name string, count int, item func(i int) any) {
		pending.WriteString(`,"` + name + `":[`)
		for i := 0; i < count && failure == nil; i++ {
			if i > 0 {
				pending.WriteByte(',')
			}
			add(item(i), "\n")
			flushBeyond(1 << 16)
		}
		pending.WriteByte(']')
	}
	for _, function := range functions {
		code := out.r.Code(function)
		add(out.function(function, code), "}\n")
		list("instructions", len(code.Instructions), func(i int) any { return out.instruction(function, code, i) })
		list("constants", len(code.Constants), func(i int) any { return out.constant(code.Constants[i]) })
		list("handlers", len(code.Handlers), func(i int) any { return handlerJSON(code.Handlers[i]) })
		pending.WriteString("}\n")
		if flushBeyond(0); failure != nil {
			break
		}
	}
	return failure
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
	}
	if f.Parent >= 0 {
		out.Parent = &c.Functions[f.Parent].Object
	}
	return out
}

func (w *jsonWriter) constant(constant decode.Value) value {
	described := w.value(constant)
	if described.Kind == "object" {
		described.Text = w.r.Literal(constant)
	}
	return described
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
