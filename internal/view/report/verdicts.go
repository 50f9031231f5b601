package report

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/verify"
)

// Counts says how far a cache's functions can be trusted. Each that has text is in one of the four.
type Counts struct {
	GivenUp    int `json:"givenUp"`
	Marked     int `json:"marked"`
	Unverified int `json:"unverified"`
	Verified   int `json:"verified"`
}

// CountsOf takes nil for a cache that was not decompiled.
func CountsOf(js *program.Program) Counts {
	if js == nil {
		return Counts{}
	}
	all := js.Verdicts
	return Counts{len(js.GivenUp), all.Count(verify.Differs), all.Count(verify.Unverified), all.Count(verify.Verified)}
}

// Add counts another cache in.
func (c *Counts) Add(other Counts) {
	*c = Counts{c.GivenUp + other.GivenUp, c.Marked + other.Marked, c.Unverified + other.Unverified, c.Verified + other.Verified}
}

func (c Counts) String() string {
	total := c.GivenUp + c.Marked + c.Unverified + c.Verified
	text := fmt.Sprintf("%d of %d functions verified against their bytecode", c.Verified, total)
	for _, part := range []struct {
		count int
		what  string
	}{{c.Unverified, "unverified"}, {c.Marked, "may be wrong"}, {c.GivenUp, "not decompiled"}} {
		if part.count > 0 {
			text += fmt.Sprintf("; %d %s", part.count, part.what)
		}
	}
	return text
}

// Flaws says which functions have no JavaScript or may be wrong, and why. They make the exit code 1.
func (s *Subject) Flaws() []string { return s.FlawsOf(func(*ast.Function) bool { return true }) }

// FlawsOf is Flaws for some of the functions.
func (s *Subject) FlawsOf(isChosen func(*ast.Function) bool) []string {
	chosen := func(all []*ast.Function) []*ast.Function {
		return slices.DeleteFunc(slices.Clone(all), func(f *ast.Function) bool { return !isChosen(f) })
	}
	const mostListed = 20
	reasons, marked := s.GivenUp(chosen(s.JS.GivenUp)), chosen(s.JS.Marked)
	for _, f := range marked[:min(len(marked), mostListed)] {
		reasons = append(reasons, fmt.Sprintf("%s may be wrong: %s", s.Where(place.Place{Function: f.Index, Offset: ast.NoOffset}), f.Warning))
	}
	if more := len(marked) - mostListed; more > 0 {
		reasons = append(reasons, fmt.Sprintf("%d more functions may be wrong", more))
	}
	return reasons
}
