package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/app/where"
	"github.com/jscls/jscls/internal/base/safetext"
)

// Answer is the code at a position in a stack trace.
type Answer struct {
	placeJSON
	Text       safetext.JSON `json:"text"`
	Expression safetext.JSON `json:"expression"`
	Position   string        `json:"position"`
	Exact      bool          `json:"exact"`
	// Possible says that the position fits several of an app's caches.
	Possible bool `json:"possible,omitempty"`
	Origin

	heading string
	code    where.Code
}

// Shows reports whether the subject's JavaScript has any code for a hit.
func (s *Subject) Shows(hit where.Hit) bool {
	return s.JS.Functions[hit.Function] != nil || where.CodeAt(s.JS.Program, s.Printer(), hit.Place).Text != ""
}

// Answer describes a hit. The subject must have its JavaScript.
func (s *Subject) Answer(position where.Position, hit where.Hit) Answer {
	code := where.CodeAt(s.JS.Program, s.Printer(), hit.Place)
	if !hit.Exact {
		code.End = code.Start
	}
	return Answer{
		placeJSON: s.placeJSON(hit.Place), Text: safetext.JSON(code.Text), Expression: safetext.JSON(code.Text[code.Start:code.End]),
		Position: position.String(), Exact: hit.Exact, Origin: s.Origin, heading: s.Origin.prefix() + s.Where(hit.Place), code: code,
	}
}

// Lines is the function, the statement and a mark below its part that was running.
func (a Answer) Lines(indent string) string {
	heading := a.heading
	switch {
	case a.Possible:
		heading = "possibly " + heading
	case !a.Exact && a.Offset >= 0:
		heading += " (the nearest before " + a.Position + ", which is no position of this cache)"
	case !a.Exact:
		heading += " (the cache has no position at or before " + a.Position + " in this function)"
	}
	text := indent + heading + "\n"
	if a.code.Text != "" {
		text += indent + "  " + safetext.Line(a.code.Text) + "\n"
	}
	if a.code.End > a.code.Start {
		width := func(part string) int { return utf8.RuneCountInString(safetext.Line(part)) }
		text += fmt.Sprintf("%s  %*s%s\n", indent, width(a.code.Text[:a.code.Start]), "", strings.Repeat("^", width(string(a.Expression))))
	}
	return text
}
