package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/view/listing"
)

type stringJSON struct {
	Value     safetext.JSON   `json:"value"`
	Offset    uint32          `json:"offset"`
	Uses      int             `json:"uses"`
	Where     string          `json:"where"`
	Inferred  bool            `json:"inferred,omitempty"`
	Truncated bool            `json:"truncated,omitempty"`
	Functions []safetext.JSON `json:"functions"`
	Origin
}

var homes = map[decode.ValueKind]string{decode.ObjectRef: "cache", decode.RootRef: "root", decode.ReadOnlyHeap: "read-only"}

// StringList writes the strings of a cache.
type StringList struct {
	*Subject
	JSON bool
	// Users adds to the text the functions that use each string. JSON always has them.
	Users bool

	index *xref.Index
	found []xref.String
}

// NeedsProgram reports whether the list is only whole with the subject's JavaScript, which takes longer to make than all else.
func (l *StringList) NeedsProgram() bool {
	return l.JSON || l.Users || l.mayHideText()
}

func (l *StringList) mayHideText() bool {
	return slices.ContainsFunc(l.strings(), func(found xref.String) bool {
		text := string(l.Text(nil, found.Value, len("fromCodePoint")).Bytes)
		return text == "fromCharCode" || text == "fromCodePoint"
	})
}

func (l *StringList) strings() []xref.String {
	if l.index == nil {
		l.index = xref.New(l.Cache.Cache)
		l.found = l.index.Strings()
	}
	return l.found
}

// Write writes each string whole, with its offset and use count, and then those that are hidden as
// character codes. As text, it also lists the read-only references that have no name.
func (l *StringList) Write(w io.Writer) error {
	c := l.Cache.Cache
	out := newJSONWriter(w, listing.New(c, nil))
	for _, found := range l.strings() {
		text := spend(c, &out.budget, found.Value)
		row := stringJSON{text.Bytes, c.Tags[found.Tag].Offset, found.Uses, homes[found.Value.Kind], text.Certainty == decode.Inferred, text.Cut, nil, l.Origin}
		var users []int
		if l.JSON || l.Users {
			for _, site := range l.index.Instructions(found.Value) {
				users = append(users, int(site.Function))
			}
		}
		var err error
		switch {
		case l.JSON && text.Certainty == decode.Unknown:
		case l.JSON:
			err = l.writeJSON(out, row, users)
		case text.Certainty == decode.Unknown || text.Cut:
			err = l.writeLine(w, row, out.r.Literal(found.Value), users)
		default:
			note := map[decode.Certainty]string{decode.Inferred: " (inferred)"}[text.Certainty]
			err = l.writeLine(w, row, string(safetext.AppendQuoted(nil, text.Bytes))+note, users)
		}
		if err != nil {
			return err
		}
	}
	return l.writeHidden(w, out)
}

func (l *StringList) writeHidden(w io.Writer, out *jsonWriter) (err error) {
	if l.JS == nil || !l.mayHideText() {
		return nil
	}
	for _, hidden := range overview.Of(l.JS.Program).Hidden() {
		first := hidden.Places[0]
		offset := out.r.Code(first.Function).Offset + int(max(first.Offset, 0))
		row := stringJSON{Value: safetext.JSON(hidden.Text), Offset: uint32(offset), Uses: len(hidden.Places), Where: "hidden", Origin: l.Origin}
		var users []int
		for _, p := range hidden.Places {
			users = append(users, p.Function)
		}
		if slices.Sort(users); l.JSON {
			err = l.writeJSON(out, row, users)
		} else {
			err = l.writeLine(w, row, string(safetext.AppendQuoted(nil, row.Value))+" (hidden)", users)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *StringList) writeJSON(out *jsonWriter, row stringJSON, users []int) error {
	row.Functions = []safetext.JSON{}
	for _, function := range slices.Compact(users) {
		row.Functions = append(row.Functions, safetext.JSON(l.Name(function)))
	}
	return out.Encode(row)
}

func (l *StringList) writeLine(w io.Writer, row stringJSON, text string, users []int) error {
	const mostListed = 5
	if users = slices.Compact(users); l.Users && len(users) > 0 {
		var labels []string
		for _, function := range users[:min(len(users), mostListed)] {
			labels = append(labels, safetext.Line(l.Label(function)))
		}
		if text += "  in " + strings.Join(labels, ", "); len(users) > mostListed {
			text += fmt.Sprintf(" and %d more", len(users)-mostListed)
		}
	}
	_, err := fmt.Fprintf(w, "%s%08x %6d  %s\n", l.Origin.prefix(), row.Offset, row.Uses, text)
	return err
}
