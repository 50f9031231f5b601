package explore

import (
	"sort"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
)

// Hint is source text to show at the end of a row. Spaces before it bring it to hintColumn.
type Hint struct {
	Position
	Text string
}

// hintColumn leaves room for an instruction's comment of usual length.
const hintColumn = 100

// Hints returns the source text to show beside rows first to end of a page.
func (d *Document) Hints(page Page, first, end int) []Hint {
	q := d.begin()
	defer q.end()
	return q.view(page.View).hints(page, first, end)
}

// hints has the source of each function's first line and of each statement.
func (q codeView) hints(page Page, first, end int) (hints []Hint) {
	const leastGap = 2
	file, _ := q.Source()
	pages := q.pages(page.View)
	if file == nil || !pages.Has(page.Number) {
		return nil
	}
	statements := statementFinder{query: q.query, function: -1}
	for row := max(first, 0); row < min(end, pages.Rows(page.Number)); row++ {
		line := pages.LineAt(page.Number, row)
		offset, isStatement := statements.on(line)
		if _, inFile := file.Position(offset); isStatement && inFile {
			end := width(q.line(page.View, line).Text)
			gap := strings.Repeat(" ", max(hintColumn-end, leastGap))
			hints = append(hints, Hint{Position{row, end}, gap + safetext.Line(file.Excerpt(offset, excerptChars))})
		}
	}
	return hints
}

// statementFinder keeps the source positions of the function that it is in.
type statementFinder struct {
	*query
	function int
	table    []decode.SourcePosition
}

// on returns the source offset of the function or statement that begins on a line of the code view.
func (s *statementFinder) on(line int) (offset int, ok bool) {
	function := s.listing.FunctionOnLine(line)
	if function < 0 {
		return 0, false
	}
	if function != s.function {
		s.function, s.table = function, s.sourcePositions(function)
	}
	instructions, i := s.r.Code(function).Instructions, line-s.listing.FunctionLine(function)-1
	if f := &s.Functions[function]; i < 0 || i >= len(instructions) {
		return int(f.Start), i < 0 && !f.IsTopLevel()
	}
	at := instructions[i].Offset
	for j := sort.Search(len(s.table), func(j int) bool { return s.table[j].Offset >= at }); j < len(s.table) && s.table[j].Offset == at; j++ {
		if s.table[j].IsStatement {
			offset, ok = int(s.table[j].Position), true
		}
	}
	return offset, ok
}
