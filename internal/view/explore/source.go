package explore

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/view/listing"
)

func (q *query) sourcePositions(function int) []decode.SourcePosition {
	const many, bytesEach = 1000, 12
	if kept, ok := q.positions.Load(function); ok {
		return kept.([]decode.SourcePosition)
	}
	positions := q.r.Code(function).SourcePositions()
	if len(positions) >= many {
		q.positions.Store(function, positions)
		q.grown.Add(int64(bytesEach * len(positions)))
	}
	return positions
}

// positionAt returns the source position in force at an instruction.
func (q *query) positionAt(function, instruction int) (decode.SourcePosition, bool) {
	if instruction < 0 {
		return decode.SourcePosition{}, false
	}
	positions, offset := q.sourcePositions(function), q.r.Code(function).Instructions[instruction].Offset
	i := sort.Search(len(positions), func(i int) bool { return positions[i].Offset > offset }) - 1
	if i < 0 {
		return decode.SourcePosition{}, false
	}
	return positions[i], true
}

func (q *query) sourceLocation(function, instruction int) (Location, bool) {
	file, _ := q.Source()
	if file == nil {
		return Location{}, false
	}
	offset := int(q.Functions[function].Start)
	if position, ok := q.positionAt(function, instruction); ok {
		offset = int(position.Position)
	}
	place, _ := file.Position(offset)
	return Location{Path: file.Path, Range: Range{place.Line, place.Column, place.Column}}, offset >= 0
}

const (
	excerptChars  = 100
	functionChars = 1500
	functionLines = 25
)

func (q *query) instructionSource(function, instruction int) string {
	position, ok := q.positionAt(function, instruction)
	if !ok {
		return ""
	}
	text := hoverBreak + fmt.Sprintf("Source position %d", position.Position)
	switch {
	case position.Offset != q.r.Code(function).Instructions[instruction].Offset:
		text += fmt.Sprintf(", as for the instruction at offset %d", position.Offset)
	case position.IsStatement:
		text += ", where a statement begins"
	}
	file, _ := q.Source()
	if file == nil {
		return text + ". Under bytenode, a stack trace gives it as " + fmt.Sprintf("`1:%d`.", position.Position+1)
	}
	place, _ := file.Position(int(position.Position))
	text += fmt.Sprintf(". In the source, at %d:%d:", place.Line+1, place.Column+1)
	return paragraphs(text, safetext.Block("js", []string{file.Excerpt(int(position.Position), excerptChars)}))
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

// FromEditedSource is FromSource for a place in the text of an editor that has not saved it.
func (d *Document) FromEditedSource(file *source.File, text string, place source.Position) (Location, bool) {
	return d.FromSource(file, file.TraceBack(text, place))
}

// FromSource returns the bytecode for a place in the linked source: in the innermost
// function there, the instruction nearest to it on its line, or else the last before it.
func (d *Document) FromSource(file *source.File, place source.Position) (Location, bool) {
	q := d.begin()
	defer q.end()
	at := sourcePlace{file, place.Line, int32(file.Offset(place))}
	function := q.functionAtSource(at)
	if function < 0 {
		return Location{}, false
	}
	a := anchor{function: function}
	if offset, distance := q.nearestInstruction(function, at); distance < math.MaxInt32 && (at.offset > q.Functions[function].Start || q.isInitializer(function)) {
		a.offsets = []int32{offset}
	}
	return q.view(listing.CodeView).show(a)[0], true
}

type sourcePlace struct {
	file   *source.File
	line   int
	offset int32
}

func (q *query) isInitializer(function int) bool {
	return strings.Contains(q.FunctionKind(&q.Functions[function]), "Initializer")
}

// onOtherLine is added to the distance of an instruction on an earlier line.
const onOtherLine = 1 << 30

func (q *query) nearestInstruction(function int, at sourcePlace) (offset, distance int32) {
	distance = math.MaxInt32
	for _, position := range q.sourcePositions(function) {
		away := at.offset - position.Position
		if place, _ := at.file.Position(int(position.Position)); place.Line == at.line {
			away = max(away, -away)
		} else if away >= 0 {
			away += onOtherLine
		}
		if 0 <= away && away < distance {
			offset, distance = position.Offset, away
		}
	}
	return offset, distance
}

func (q *query) functionAtSource(at sourcePlace) int {
	function := -1
	for i := range q.Functions {
		f := &q.Functions[i]
		if f.Start < 0 || at.offset >= f.End || q.isInitializer(i) {
			continue
		}
		if start, _ := at.file.Position(int(f.Start)); f.Start <= at.offset || start.Line == at.line && namesFunction(at.file, f, at.offset) {
			function = i
		}
	}
	if function < 0 {
		return -1
	}
	// The ranges of a class's initializers overlap each other and its methods, so their instructions decide.
	best, least := function, int32(math.MaxInt32)
	for i := range q.Functions {
		f := &q.Functions[i]
		if !q.isInitializer(i) || f.Start < q.Functions[function].Start || f.End > q.Functions[function].End {
			continue
		}
		if _, distance := q.nearestInstruction(i, at); distance < least && q.initializerHolds(i, at) {
			best, least = i, distance
		}
	}
	return best
}

// initializerHolds allows that in some versions the range is that of the last member alone, and
// that a field's first position is its value's.
func (q *query) initializerHolds(function int, at sourcePlace) bool {
	start := q.Functions[function].Start
	for _, position := range q.sourcePositions(function) {
		start = min(start, position.Position)
	}
	between, cut := at.file.Text(int(at.offset), int(start), excerptChars)
	return at.offset < q.Functions[function].End && !cut && !strings.ContainsAny(between, "{};\n")
}

// namesFunction reports whether only the keyword and the name lie between an offset
// and a function's parameters.
func namesFunction(file *source.File, f *decode.Function, offset int32) bool {
	between, cut := file.Text(int(offset), int(f.Start), excerptChars)
	return !cut && !strings.ContainsAny(between, "(){}[];,=")
}
