package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/bytecode/sizes"
	"github.com/jscls/jscls/internal/js/ast"
)

type sizeJSON struct {
	Kind   string        `json:"kind"`
	Name   safetext.JSON `json:"name"`
	Bytes  int           `json:"bytes"`
	Count  int           `json:"count,omitempty"`
	Label  safetext.JSON `json:"label,omitempty"`
	Object *int32        `json:"object,omitempty"`
	Origin
}

const unknownType = "(unknown type)"

// Sizes writes the subject's bytes by type and by function, largest first, and at most top of each unless that is 0.
func Sizes(w io.Writer, s *Subject, top int, asJSON bool) error {
	types, functions := sizes.Of(s.Cache.Cache)
	if top > 0 {
		types, functions = types[:min(top, len(types))], functions[:min(top, len(functions))]
	}
	var rows []sizeJSON
	var text bytes.Buffer
	row := func(size int, what string) {
		fmt.Fprintf(&text, "%s%10d %5.1f%%  %s\n", s.Origin.prefix(), size, 100*float64(size)/float64(len(s.Data)), what)
	}
	row(len(s.Data), "in all")
	for _, t := range types {
		name := cmp.Or(t.Name, unknownType)
		rows = append(rows, sizeJSON{Kind: "type", Name: safetext.JSON(name), Bytes: t.Bytes, Count: t.Count, Origin: s.Origin})
		row(t.Bytes, fmt.Sprintf("type      %s × %d", safetext.Line(name), t.Count))
	}
	for _, f := range functions {
		at := place.Place{Function: f.Index, Offset: ast.NoOffset}
		named := s.placeJSON(at)
		rows = append(rows, sizeJSON{Kind: "function", Name: named.Function, Bytes: f.Bytes, Label: named.Label, Object: &named.Object, Origin: s.Origin})
		row(f.Bytes, "function  "+s.Where(at))
	}
	if asJSON {
		return EncodeAll(w, rows)
	}
	_, err := text.WriteTo(w)
	return err
}

// EncodeAll writes one JSON object a line.
func EncodeAll[T any](w io.Writer, rows []T) error {
	encoder := NewEncoder(w)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return nil
}
