package report

import (
	"encoding/json"
	"io"
	"math"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/listing"
)

// value is a decode.Value in JSON.
type value struct {
	Kind string `json:"kind"`
	// Value is a string, a number, or the spelling of a number that JSON lacks.
	Value     any     `json:"value,omitempty"`
	Truncated bool    `json:"truncated,omitempty"`
	Inferred  bool    `json:"inferred,omitempty"`
	Object    *int32  `json:"object,omitempty"`
	Type      string  `json:"type,omitempty"`
	Root      string  `json:"root,omitempty"`
	RootIndex *int32  `json:"rootIndex,omitempty"`
	Page      *uint32 `json:"page,omitempty"`
	Offset    *uint32 `json:"offset,omitempty"`
	Text      string  `json:"text,omitempty"`
}

// jsonWriter writes JSON Lines about one cache.
type jsonWriter struct {
	*json.Encoder
	c *decode.Cache
	r *listing.Renderer
	// budget is how many more characters of strings may be written whole. It keeps
	// the output in proportion when one huge string is used over and over.
	budget int
}

func newJSONWriter(w io.Writer, l *listing.Listing) *jsonWriter {
	return &jsonWriter{NewEncoder(w), l.Cache, l.Renderer(), stringBudget(l.Cache)}
}

// NewEncoder returns the encoder for all JSON output.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func stringBudget(c *decode.Cache) int { return 1<<20 + 16*len(c.Data) }

// shortString is how much of a string is written once the budget is spent.
const shortString = 80

func spend(c *decode.Cache, budget *int, v decode.Value) decode.Text {
	text := c.Text(nil, v, max(*budget, shortString))
	*budget -= len(text.Bytes)
	if text.Certainty == decode.Unknown && v.Kind == decode.ObjectRef && c.IsString(v) {
		// A rope that cannot be read may have taken a step for every object.
		*budget -= len(c.Objects)
	}
	return text
}

func (w *jsonWriter) value(v decode.Value) value {
	c := w.c
	out := value{Kind: "unresolved"}
	certainty := decode.Unknown
	switch v.Kind {
	case decode.Smi:
		return value{Kind: "smi", Value: v.N}
	case decode.AttachedRef:
		return value{Kind: "attached", Value: v.N}
	case decode.ClearedRef:
		return value{Kind: "cleared"}
	case decode.ObjectRef:
		out.Kind, out.Object = "object", &v.N
		out.Type, certainty = c.Type(int(v.N))
	case decode.RootRef:
		root, rootCertainty := c.Root(v)
		out.Root, out.RootIndex, certainty = root.Name, &v.N, rootCertainty
		if certainty != decode.Unknown {
			out.Kind = "root"
		}
	case decode.ReadOnlyHeap:
		ref, object := c.ReadOnlyRefs[v.N], c.ReadOnly(v)
		out.Page, out.Offset, out.Type, certainty = &ref.Page, &ref.Offset, object.Type, object.Certainty
		if certainty != decode.Unknown {
			out.Kind = "read-only"
		}
	}
	out.Inferred = certainty == decode.Inferred
	w.addContent(&out, v)
	return out
}

func (w *jsonWriter) addContent(out *value, v decode.Value) {
	const bigIntBytes = 1024
	c := w.c
	if c.IsString(v) {
		if text := spend(c, &w.budget, v); text.Certainty == decode.Unknown {
			out.Kind = "unresolved"
		} else {
			out.Kind, out.Value, out.Truncated, out.Inferred = "string", safetext.JSON(text.Bytes), text.Cut, text.Certainty == decode.Inferred
		}
	} else if number, ok := c.Number(v); ok {
		out.Kind, out.Value = "number", number
		if math.IsNaN(number) || math.IsInf(number, 0) {
			out.Value = listing.FormatNumber(number)
		}
	} else if integer, ok := c.BigInt(v, bigIntBytes); ok {
		out.Kind, out.Value = "bigint", integer.String()
	} else if function := c.FunctionOf(v); c.TypeOf(v) == "SharedFunctionInfo" {
		out.Kind = "function"
		if name, _ := w.functionName(function); name.Certainty != decode.Unknown {
			out.Value, out.Inferred = safetext.JSON(name.Bytes), name.Certainty == decode.Inferred
		}
	}
}

// functionName gives an anonymous function the empty name.
func (w *jsonWriter) functionName(function int) (text decode.Text, isResolved bool) {
	name, hasName := w.c.FunctionName(&w.c.Functions[function])
	if !hasName {
		return decode.Text{Certainty: decode.Known}, true
	}
	text = spend(w.c, &w.budget, name)
	return text, text.Certainty != decode.Unknown
}
