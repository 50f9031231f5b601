package report

import (
	"fmt"
	"io"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
)

// AppStyle says how the answers about a whole app are written.
type AppStyle struct {
	JSON bool
	// Many says that text names the file of each place, and Fold that it has one line for each package.
	Many, Fold bool
}

func (s AppStyle) origin(f *modules.File) Origin {
	return Origin{File: safetext.JSON(f.Path), Entry: safetext.JSON(f.Entry), Many: s.Many}
}

// function spells a function in one safe line: with its number for --function, or its line in a script.
func function(at modules.Place) string {
	if at.File.IsScript {
		return fmt.Sprintf("%s, line %d", safetext.Line(at.Label), at.Line)
	}
	return fmt.Sprintf("%s #%d", safetext.Line(at.Label), at.Object)
}

// where spells a place in one safe line.
func (s AppStyle) where(at modules.Place) string {
	text := s.origin(at.File).String()
	if at.Function >= 0 {
		text = s.origin(at.File).prefix() + function(at)
	}
	if at.Offset != ast.NoOffset && at.File.IsScript {
		text += fmt.Sprintf(":%d", at.Column)
	} else if at.Offset != ast.NoOffset {
		text += fmt.Sprintf("+%d", at.Offset)
	}
	return text + inPackage(at.Package)
}

func inPackage(name string) string {
	if name == "" {
		return ""
	}
	return " [" + safetext.Line(name) + "]"
}

// appPlaceJSON is a place in a cache or a script.
type appPlaceJSON struct {
	placeJSON
	Line    int           `json:"line,omitempty"`
	Column  int           `json:"column,omitempty"`
	Package safetext.JSON `json:"package"`
	Origin
}

func (s AppStyle) placeJSON(at modules.Place) appPlaceJSON {
	inFile := placeJSON{safetext.JSON(at.Name), safetext.JSON(at.Label), at.Object, at.Offset}
	return appPlaceJSON{inFile, at.Line, at.Column, safetext.JSON(at.Package), s.origin(at.File)}
}

// tally counts things by name, in the order in which the names come.
type tally struct {
	names  []string
	counts map[string]int
}

func (t *tally) add(name string) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	if t.counts[name]++; t.counts[name] == 1 {
		t.names = append(t.names, name)
	}
}

// folded counts the rows of each package by their kinds.
type folded struct {
	packages tally
	kinds    map[string]*tally
}

func (f *folded) add(pkg, kind string) {
	if f.kinds == nil {
		f.kinds = map[string]*tally{}
	}
	if f.packages.add(pkg); f.kinds[pkg] == nil {
		f.kinds[pkg] = &tally{}
	}
	f.kinds[pkg].add(kind)
}

// write gives each package its line, and forgets them.
func (f *folded) write(w io.Writer) error {
	for _, name := range f.packages.names {
		line := fmt.Sprintf("%-8s %-23s ", "package", safetext.Line(name))
		for i, kind := range f.kinds[name].names {
			if i > 0 {
				line += ","
			}
			line += fmt.Sprintf(" %d %s", f.kinds[name].counts[kind], kind)
		}
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	*f = folded{}
	return nil
}
