package listing

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// cuts are the pages of a script: a module of a bundle each, and never longer than a page may be.
type cuts struct {
	pages []cutPage
	runs  []run // in order of lines
}

type cutPage struct {
	Section
	runs []run
	rows int
}

// Section says what a page of a bundle shows.
type Section struct {
	Module *bundle.Module // nil if the script is no bundle
	Part   int            // of the module, from 0
}

// run is lines that follow each other, and their place on a page.
type run struct{ first, end, page, row int }

// cut returns nil if one page holds all.
func (js *JavaScript) cut(size int) *cuts {
	js.cutting.Do(func() {
		modules, byModule := js.moduleRuns()
		if len(modules) == 1 && js.LinesUpTo(size+1) <= size {
			return
		}
		js.cuts = &cuts{}
		for i, module := range modules {
			js.addPages(module, byModule[i], size-2)
		}
		slices.SortFunc(js.cuts.runs, func(a, b run) int { return a.first - b.first })
	})
	return js.cuts
}

func (js *JavaScript) addPages(module *bundle.Module, runs []run, most int) {
	c, page := js.cuts, cutPage{Section: Section{Module: module}}
	for len(runs) > 0 {
		next := run{runs[0].first, runs[0].end, len(c.pages), page.rows}
		isFull := page.rows+next.end-next.first > most
		if isFull {
			room := most - page.rows
			next.end = js.shallowestLine(next.first+room/2, next.first+room)
			runs[0].first = next.end
		} else {
			runs = runs[1:]
		}
		if next.end > next.first {
			page.runs, page.rows, c.runs = append(page.runs, next), page.rows+next.end-next.first, append(c.runs, next)
		}
		if isFull || len(runs) == 0 {
			c.pages, page = append(c.pages, page), cutPage{Section: Section{module, page.Part + 1}}
		}
	}
}

// shallowestLine picks where a page is to begin: with the last of the statements that are the least deep.
func (js *JavaScript) shallowestLine(first, last int) int {
	best, least := last, -1
	for line := last; line > first; line-- {
		text := js.textOn(line)
		code := bytes.TrimLeft(text, " ")
		begins := len(code) > 1 && bytes.IndexByte([]byte("})]"), code[0]) < 0 && js.NoteOn(line-1) == nil
		if depth := len(text) - len(code); begins && (least < 0 || depth < least) {
			best, least = line, depth
		}
	}
	return best
}

func (js *JavaScript) textOn(line int) []byte {
	start, end := js.Offsets(line)
	return js.Text[start:end]
}

// moduleRuns gives each module its lines. The first has all that no other has.
func (js *JavaScript) moduleRuns() (modules []*bundle.Module, byModule [][]run) {
	lines := scriptHeadLines + js.lineCount() + len(js.comments)
	if js.Bundle == nil {
		return []*bundle.Module{nil}, [][]run{{{end: lines}}}
	}
	modules = js.Bundle.Modules
	owners := make([]int32, lines)
	for _, held := range js.moduleSpans() {
		span := &js.Spans[held.span]
		first, end := js.LineOf(span.Start), js.LineOf(span.End-1)+1
		for first > scriptHeadLines && js.NoteOn(first-1) != nil {
			first--
		}
		if end < lines && len(js.textOn(end)) == 1 {
			end++ // the blank line
		}
		for line := first; line < end; line++ {
			owners[line] = held.module
		}
	}
	byModule = make([][]run, len(modules))
	for first, line := 0, 1; line <= lines; line++ {
		if line == lines || owners[line] != owners[first] {
			byModule[owners[first]] = append(byModule[owners[first]], run{first: first, end: line})
			first = line
		}
	}
	return modules, byModule
}

type moduleSpan struct{ span, module int32 }

// moduleSpans returns the statements that make up the modules, outer ones first.
func (s *Script) moduleSpans() (found []moduleSpan) {
	byNode := map[any]int32{}
	for i, module := range s.Bundle.Modules[1:] {
		if module.Loader != nil {
			byNode[module.Loader] = int32(i + 1)
		}
		for _, statement := range module.Statements {
			byNode[statement] = int32(i + 1)
		}
	}
	for i := range s.Spans {
		n := s.Spans[i].Node
		if !n.Kind.IsStatement() {
			continue
		}
		if module := max(byNode[n], byNode[n.Target().Var()]); module > 0 {
			if i > 0 && isHeadingOf(s.Spans[i-1].Node, s.Bundle.Modules[module]) {
				found = append(found, moduleSpan{int32(i - 1), module})
			}
			found = append(found, moduleSpan{int32(i), module})
		}
	}
	return found
}

func isHeadingOf(n *ast.Node, module *bundle.Module) bool {
	return n.Is(ast.Comment) && strings.Contains(n.Text(), module.Heading())
}

func (c *cuts) place(line int) (page, row int) {
	r := c.runs[min(sort.Search(len(c.runs), func(i int) bool { return c.runs[i].end > line }), len(c.runs)-1)]
	return r.page, r.row + line - r.first
}

func (p *cutPage) lineAt(row int) int {
	if row < 0 || row >= p.rows {
		return -1
	}
	r := p.runs[sort.Search(len(p.runs), func(i int) bool { return p.runs[i].row > row })-1]
	return r.first + row - r.row
}
