// Package notes keeps the names and comments that the user gives to the parts of a
// cache. They are keyed by facts of the cache, and followed into other builds by landmarks.
package notes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jscls/jscls/decode"
)

// Kind is what a note gives.
type Kind string

// The kinds of note.
const (
	Name    Kind = "name"
	Comment Kind = "comment"
)

// On is the sort of thing that a note is about.
type On string

// What a note can be about.
const (
	OnFunction    On = "function"
	OnInstruction On = "instruction" // and so the statement that it is part of
	OnParameter   On = "parameter"
	OnRegister    On = "register"
	OnSlot        On = "slot"
	OnCell        On = "cell"
	OnTemporary   On = "temporary"
	OnOwnName     On = "ownName"
	OnLabel       On = "label"
	OnBuiltIn     On = "builtIn"
)

// Note is one entry of a notes file. docs/notes.md describes the fields.
type Note struct {
	Kind      Kind        `json:"kind"`
	Text      string      `json:"text"`
	About     string      `json:"about,omitzero"`
	Code      string      `json:"code,omitzero"`
	Entry     string      `json:"entry,omitzero"`
	On        On          `json:"on"`
	Index     *int32      `json:"index,omitzero"`
	Offset    *int32      `json:"offset,omitzero"`
	Function  FunctionKey `json:"function,omitzero"`
	Landmarks []string    `json:"landmarks,omitzero"`
	Heap      string      `json:"heap,omitzero"`
	// Unknown has the fields of later releases, which are written back as they came.
	Unknown jsontext.Value `json:",embed"` //nolint:staticcheck // an option of go-json-experiment
}

// FunctionKey finds a function in the cache that it was noted in, and in later builds.
type FunctionKey struct {
	Build   string         `json:"build"`
	Object  int32          `json:"object"`
	Place   string         `json:"place"`
	Code    string         `json:"code"`
	Unknown jsontext.Value `json:",embed"` //nolint:staticcheck // an option of go-json-experiment
}

// Target is a part of one cache.
type Target struct {
	On On
	// Function indexes Cache.Functions, or is -1 for a built-in.
	Function int32
	// Index and Offset are those of a ast.Key, or -1. A built-in's Index is in Cache.ReadOnlyRefs.
	Index, Offset int32
}

// FunctionTarget is a function as a whole.
func FunctionTarget(function int) Target { return Target{OnFunction, int32(function), -1, -1} }

// InstructionTarget is the instruction at an offset in a function's bytecode.
func InstructionTarget(function int, offset int32) Target {
	return Target{OnInstruction, int32(function), -1, offset}
}

// BuiltInTarget is Cache.ReadOnlyRefs[index].
func BuiltInTarget(index int32) Target { return Target{OnBuiltIn, -1, index, -1} }

// Scope returns the ScopeInfo object of a slot or cell: its function's, or that of the context made at its offset.
func (t Target) Scope(c *decode.Cache, code *decode.Code) int32 {
	if t.Offset >= 0 {
		if code.Function != &c.Functions[t.Function] {
			c.Disassemble(int(t.Function), code)
		}
		if i := code.InstructionAt(t.Offset); i >= 0 {
			in := &code.Instructions[i]
			op := code.Opcode(in)
			if j := slices.Index(op.Roles[:len(op.Operands)], decode.ConstantOperand); j >= 0 {
				return code.Constant(in.Operands[j]).N
			}
		}
	}
	return c.Functions[t.Function].Scope.N
}

func optional(number int32) *int32 {
	if number < 0 {
		return nil
	}
	return &number
}

func orNone(number *int32) int32 {
	if number == nil {
		return -1
	}
	return *number
}

// ID tells a note from the others in its file. It does not depend on the text.
func (n *Note) ID() string {
	return digest(fmt.Appendf(nil, "%q %q %q %d %d %q %d %q", n.Kind, n.Entry, n.On, orNone(n.Index), orNone(n.Offset), n.Function.Build, n.Function.Object, n.Heap))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// compareNotes gives a file one order, whoever wrote it, so that its changes merge.
func compareNotes(a, b Note) int {
	return cmp.Or(
		cmp.Compare(a.Entry, b.Entry), cmp.Compare(a.Heap, b.Heap), cmp.Compare(a.Function.Build, b.Function.Build),
		cmp.Compare(a.Function.Object, b.Function.Object), cmp.Compare(a.On, b.On), cmp.Compare(orNone(a.Index), orNone(b.Index)),
		cmp.Compare(orNone(a.Offset), orNone(b.Offset)), cmp.Compare(a.Kind, b.Kind))
}
