package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
)

// Subject is a cache that is being reported on, with the user's notes.
type Subject struct {
	*load.Cache
	Origin Origin
	Notes  *notes.Set
	// JS is nil until SetProgram is called.
	JS *program.Program

	comments printer.Options
	printer  *printer.Printer
	names    *place.Names
}

// SetProgram gives the subject its JavaScript, and that the user's names.
func (s *Subject) SetProgram(js *program.Program) {
	s.JS, s.comments = js, s.Notes.Apply(js.Program)
}

// Printer prints the subject's JavaScript.
func (s *Subject) Printer() *printer.Printer {
	if s.printer == nil {
		s.printer = printer.New(s.JS.Program)
	}
	return s.printer
}

// labels is nil for a function that is not in the JavaScript.
func (s *Subject) labels(function int) *place.Names {
	if s.JS == nil || s.JS.Functions[function] == nil && function > 0 {
		return nil
	}
	if s.names == nil {
		names := place.NamesOf(s.JS.Program)
		s.names = &names
	}
	return s.names
}

const longestName = 200

func shortName(name string) string {
	if len(name) > longestName {
		return strings.ToValidUTF8(name[:longestName], "") + "…"
	}
	return name
}

// Name is a function's own name, or its label if it has none. It is hostile text.
func (s *Subject) Name(function int) string {
	if names := s.labels(function); names != nil {
		return shortName(names.Name(function))
	}
	name, hasName := s.FunctionName(&s.Functions[function])
	switch text := s.Text(nil, name, longestName+1); {
	case function == 0:
		return place.TopLevel
	case !hasName:
		return place.Anonymous
	case text.Certainty == decode.Unknown:
		return "(unknown name)"
	default:
		return shortName(string(text.Bytes))
	}
}

// OwnName is the name that the cache gives a function, or "".
func (s *Subject) OwnName(function int) string {
	name, _ := s.FunctionName(&s.Functions[function])
	return string(s.Text(nil, name, longestName).Bytes)
}

// UserName is the name that the user's notes give a function, or "".
func (s *Subject) UserName(function int) string {
	return s.Notes.Text(notes.Name, notes.FunctionTarget(function))
}

// HasName reports whether a function has that name, user's name or number (#41). The empty name is that of the anonymous ones.
func (s *Subject) HasName(function int, wanted string) bool {
	f := &s.Functions[function]
	if wanted == "#"+strconv.Itoa(int(f.Object)) || wanted != "" && s.UserName(function) == wanted {
		return true
	}
	name, hasName := s.FunctionName(f)
	text := s.Text(nil, name, len(wanted))
	return hasName == (wanted != "") && !text.Cut && string(text.Bytes) == wanted
}

// FunctionsWhere lists the cache's functions that pass a test.
func (s *Subject) FunctionsWhere(isWanted func(function int) bool) (chosen []int) {
	for i := range s.Functions {
		if isWanted(i) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

// Label is the most telling name of a function. It is hostile text.
func (s *Subject) Label(function int) string {
	if name := s.UserName(function); name != "" {
		return "✎ " + shortName(name)
	}
	if names := s.labels(function); names != nil {
		return shortName(names.Label(function))
	}
	return s.Name(function)
}

// Where spells a place in one safe line: the function, its number for --function, and the offset in its bytecode.
func (s *Subject) Where(p place.Place) string {
	text := fmt.Sprintf("%s #%d", safetext.Line(s.Label(p.Function)), s.Functions[p.Function].Object)
	if p.Offset == ast.NoOffset {
		return text
	}
	return fmt.Sprintf("%s+%d", text, p.Offset)
}

// placeJSON is a place in JSON rows, which embed it.
type placeJSON struct {
	Function safetext.JSON `json:"function"`
	Label    safetext.JSON `json:"label"`
	Object   int32         `json:"object"`
	Offset   int32         `json:"offset"`
}

func (s *Subject) placeJSON(p place.Place) placeJSON {
	return placeJSON{safetext.JSON(s.Name(p.Function)), safetext.JSON(s.Label(p.Function)), s.Functions[p.Function].Object, p.Offset}
}

// GivenUp says which functions have no JavaScript, and why.
func (s *Subject) GivenUp(functions []*ast.Function) (reasons []string) {
	const mostListed = 20
	for _, f := range functions[:min(len(functions), mostListed)] {
		reasons = append(reasons, fmt.Sprintf("could not decompile %s: %s", s.Where(place.Place{Function: f.Index, Offset: ast.NoOffset}), f.Failure))
	}
	if more := len(functions) - mostListed; more > 0 {
		reasons = append(reasons, fmt.Sprintf("could not decompile %d more functions", more))
	}
	return reasons
}
