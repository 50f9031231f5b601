package explore

import (
	"os"
	"sort"
	"strings"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
	"github.com/jscls/jscls/internal/source"
	"github.com/jscls/jscls/internal/xref"
)

// sourceLink remembers the verdict on each possible source until that file changes.
type sourceLink struct {
	chosen string
	mu     sync.Mutex
	tried  map[string]triedSource
}

type triedSource struct {
	info os.FileInfo
	file *source.File
	err  error
}

// Unchanged reports whether two looks at a path saw the same file, or both none.
func Unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

// Source returns the source that fits the cache. If there is none, the error says
// why a file that looked like it was refused; it is nil if there was no such file.
func (d *Document) Source() (file *source.File, refusal error) {
	link := &d.source
	paths := []string{link.chosen}
	if link.chosen == "" {
		paths = source.Beside(d.Path)
	}
	link.mu.Lock()
	defer link.mu.Unlock()
	for _, path := range paths {
		info, err := os.Stat(path)
		if link.chosen == "" && (err != nil || info.IsDir() || path == d.Path) {
			continue
		}
		tried, seen := link.tried[path]
		if !seen || !Unchanged(tried.info, info) {
			tried.info = info
			tried.file, tried.err = source.Open(d.Cache.Cache, path)
			if link.tried == nil {
				link.tried = map[string]triedSource{}
			}
			link.tried[path] = tried
		}
		if tried.err == nil {
			return tried.file, nil
		}
		if refusal == nil {
			refusal = tried.err
		}
	}
	return nil, refusal
}

// positionOf returns the source offset in force at an instruction.
func positionOf(positions []decode.SourcePosition, offset int32) (int, bool) {
	i := sort.Search(len(positions), func(i int) bool { return positions[i].Offset > offset }) - 1
	if i < 0 {
		return 0, false
	}
	return int(positions[i].Position), true
}

// sourceOffset falls back on the function's start, which is all that instruction -1 asks for.
func (q *query) sourceOffset(function, instruction int) (offset int, isExact bool) {
	if code := q.r.Code(function); instruction >= 0 {
		if offset, ok := positionOf(code.SourcePositions(), code.Instructions[instruction].Offset); ok {
			return offset, true
		}
	}
	return int(q.Functions[function].Start), false
}

func (q *query) sourceLocation(function, instruction int) (Location, bool) {
	file, _ := q.Source()
	if file == nil {
		return Location{}, false
	}
	offset, _ := q.sourceOffset(function, instruction)
	place, _ := file.Position(offset)
	return Location{Path: file.Path, Range: Range{place.Line, place.Column, place.Column}}, offset >= 0
}

const (
	excerptChars  = 100
	functionChars = 1500
	functionLines = 25
)

func (q *query) instructionSource(function, instruction int) string {
	if file, _ := q.Source(); file != nil {
		if offset, isExact := q.sourceOffset(function, instruction); isExact {
			return hoverBreak + "In the source:\n\n" + safetext.Block("js", []string{file.Excerpt(offset, excerptChars)})
		}
	}
	return ""
}

func (q *query) functionSource(function int) string {
	f := &q.Functions[function]
	file, refusal := q.Source()
	if refusal != nil {
		return hoverBreak + "No source is linked: " + safetext.Code(refusal.Error())
	}
	if file == nil || f.Start < 0 {
		return ""
	}
	// The range starts at the parameters, so the rest of that line is shown before it.
	from := int(f.Start)
	if place, _ := file.Position(from); place.Column < excerptChars {
		from -= place.Column
	}
	text, cut := file.Text(from, int(f.End), functionChars)
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if cut || len(lines) > functionLines {
		lines = append(lines[:min(len(lines), functionLines)], "…")
	}
	return hoverBreak + safetext.Block("js", lines)
}

// Hint is source text to show at the end of a row.
type Hint struct {
	Position
	Text string
}

// Hints returns the source text to show beside rows first to end of a page.
func (d *Document) Hints(page Page, first, end int) []Hint {
	q := d.begin()
	defer q.end()
	return q.view(page.View).hints(page, first, end)
}

// hints has the source of each function's first line and of each statement.
func (q codeView) hints(page Page, first, end int) (hints []Hint) {
	file, _ := q.Source()
	pages := q.pages(page.View)
	if file == nil || !pages.Has(page.Number) {
		return nil
	}
	function, statements := -1, map[int]int{}
	for row := max(first, 0); row < min(end, pages.Rows(page.Number)); row++ {
		line := pages.LineAt(page.Number, row)
		if inside := q.listing.FunctionOnLine(line); inside != function && inside >= 0 {
			function, statements = inside, q.statementLines(inside)
		}
		offset, isStatement := statements[line]
		if _, inFile := file.Position(offset); isStatement && inFile {
			text := q.r.Line(page.View, line).Text
			c := columns{text: text}
			hints = append(hints, Hint{Position{row, c.of(int32(len(text)))}, safetext.Line(file.Excerpt(offset, excerptChars))})
		}
	}
	return hints
}

// statementLines returns the source offset for each of a function's lines that begins a statement.
func (q *query) statementLines(function int) map[int]int {
	code, first := q.r.Code(function), q.listing.FunctionLine(function)
	lines := map[int]int{}
	if f := &q.Functions[function]; !f.IsTopLevel() {
		lines[first] = int(f.Start)
	}
	for _, position := range code.SourcePositions() {
		if position.IsStatement {
			lines[first+1+code.InstructionAt(position.Offset)] = int(position.Position)
		}
	}
	return lines
}

// FromSource returns the bytecode for a place in the linked source: in the innermost
// function there, the instruction nearest to it on its line, or else the last before it.
func (d *Document) FromSource(file *source.File, place source.Position) (Location, bool) {
	offset, function := int32(file.Offset(place)), -1
	for i := range d.Functions {
		f := &d.Functions[i]
		isInitializer := strings.Contains(d.FunctionKind(f), "Initializer")
		if start, _ := file.Position(int(f.Start)); f.Start >= 0 && offset < f.End && !isInitializer &&
			(f.Start <= offset || start.Line == place.Line && d.namesFunction(file, f, offset)) {
			function = i
		}
	}
	if function < 0 {
		return Location{}, false
	}
	q := d.begin()
	defer q.end()
	code, best, bestDistance := q.r.Code(function), q.functionTarget(listing.CodeView, function), int32(-1)
	for _, position := range code.SourcePositions() {
		distance := offset - position.Position
		if at, _ := file.Position(int(position.Position)); at.Line == place.Line {
			distance = max(distance, -distance)
		} else if distance >= 0 {
			distance += 1 << 30
		}
		if offset > q.Functions[function].Start && distance >= 0 && (bestDistance < 0 || distance < bestDistance) {
			site := xref.Site{Function: int32(function), Instruction: int32(code.InstructionAt(position.Offset))}
			best, bestDistance = q.instructionTarget(listing.CodeView, site, listing.Subject{}), distance
		}
	}
	return q.locate(best), true
}

// namesFunction reports whether only the keyword and the name lie between an offset
// and a function's parameters.
func (d *Document) namesFunction(file *source.File, f *decode.Function, offset int32) bool {
	between, cut := file.Text(int(offset), int(f.Start), excerptChars)
	return !cut && !strings.ContainsAny(between, "(){}[];,=")
}
