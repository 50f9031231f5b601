package explore

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// Match is something found in a cache.
type Match struct {
	// Text is the line, or a symbol's name.
	Text string
	// Excerpt is the part of it around the hit, which runs from HitStart to HitEnd in its UTF-16 columns.
	Excerpt          string
	HitStart, HitEnd int
	// Function is the label of the function that it is in, or "".
	Function   string
	IsFunction bool
	Score      int // of a symbol; the lowest is the best
	Location
}

// MostMatches bounds the answer to a search.
const MostMatches = 1000

// around returns a match with the text near a hit. A row in a list is narrow, so little comes before the hit.
func around(text []byte, start, end int32) (m Match) {
	const bytesBefore, bytesAfter, longestHit = 40, 80, 200
	end = min(end, start+longestHit)
	from, to := max(start-bytesBefore, 0), min(end+bytesAfter, int32(len(text)))
	for _, at := range []*int32{&from, &end, &to} {
		for int(*at) < len(text) && !utf8.RuneStart(text[*at]) {
			*at++
		}
	}
	before, after := squeezed(text[from:start]), squeezed(text[end:to])
	if before = strings.TrimLeft(before, " │"); from > 0 && len(bytes.TrimLeft(text[:from], " ")) > 0 {
		before = "…" + before
	}
	if int(to) < len(text) {
		after += "…"
	}
	m.Excerpt, m.HitStart = before+string(text[start:end])+after, width([]byte(before))
	m.HitEnd = m.HitStart + width(text[start:end])
	return m
}

// squeezed drops the padding between a line's columns.
func squeezed(text []byte) string {
	out := string(text)
	for strings.Contains(out, "   ") {
		out = strings.ReplaceAll(out, "   ", "  ")
	}
	return out
}

// lineMatch describes a hit on a line. What stands in the margin of the bytecode is of no help in a row.
func (q *query) lineMatch(view listing.View, n int, line *listing.Line, start, end int32) Match {
	const longestLine = 4000
	from := int32(0)
	for _, span := range line.Spans {
		if kind := span.Subject.Kind; span.Start <= start && (kind == listing.AboutInstruction && span.Style == listing.Keyword || kind == listing.AboutField && span.Style == listing.Property) {
			from = span.Start
			break
		}
	}
	before := []byte(squeezed(line.Text[max(from, start-longestLine):start]))
	m := around(append(before, line.Text[start:min(int(end)+longestLine, len(line.Text))]...), int32(len(before)), int32(len(before))+end-start)
	if m.Text = m.Excerpt; len(line.Text) <= longestLine {
		m.Text = string(line.Text)
	}
	c := columns{text: line.Text}
	m.Location = q.lineStart(view, n)
	m.Start, m.End = c.of(start), c.of(end)
	function := q.view(view).functionOn(n)
	if span, ok := line.At(int(start)); ok && span.Subject.Kind == listing.AboutToken && q.js.Tokens[span.Subject.A].Role != printer.Declares {
		function = q.js.Tokens[span.Subject.A].Func.Index
	}
	if function >= 0 {
		m.Function = q.label(function)
	}
	return m
}

// Search finds the lines of a view that hold a text in any case, be it in a part of a value that they have no room for.
func (d *Document) Search(ctx context.Context, view listing.View, text string) (matches []Match, err error) {
	if err := d.Ready(ctx, view); err != nil {
		return nil, err
	}
	const linesAtOnce = 8192
	q := d.beginIn(view)
	defer q.end()
	pair := [2]search{{q, findersOf(text), map[listing.Subject]*Match{}}, {q.fork(), findersOf(text), map[listing.Subject]*Match{}}}
	defer pair[1].end()
	for n, lines := 0, q.pages(view).LinesUpTo(math.MaxInt); n < lines && len(matches) < MostMatches; n += 2 * linesAtOnce {
		var first, second []Match
		parallel.Both(
			func() { first = pair[0].lines(ctx, view, n, min(n+linesAtOnce, lines)) },
			func() { second = pair[1].lines(ctx, view, n+linesAtOnce, min(n+2*linesAtOnce, lines)) })
		if matches = append(append(matches, first...), second...); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	matches = matches[:min(len(matches), MostMatches)]
	if len(matches) > 0 && q.decompiled == nil {
		d.relabel(ctx, matches)
	}
	return matches, nil
}

// SearchScript is Search for the page that ScriptSheet makes of a plain file.
func SearchScript(script []byte, text string) (matches []Match) {
	wanted := findersOf(text)
	if _, _, ok := wanted.in(script); !ok {
		return nil
	}
	sheet := ScriptSheet(script)
	for row := 0; row < sheet.Rows && len(matches) < MostMatches; row++ {
		line := sheet.row(row).Text
		if start, end, ok := wanted.in(line); ok {
			m, c := around(line, start, end), columns{text: line}
			m.Text, m.Location = m.Excerpt, Location{Page: Page{View: listing.JavaScriptView}, Range: Range{Row: row, Start: c.of(start), End: c.of(end)}}
			matches = append(matches, m)
		}
	}
	return matches
}

// relabel gives matches the labels that are to be had once a cache is decompiled.
func (d *Document) relabel(ctx context.Context, matches []Match) {
	d.wantLabels(ctx)
	q := d.begin()
	defer q.end()
	for i := range matches {
		m := &matches[i]
		if function := q.view(m.View).functionOn(q.pages(m.View).LineAt(m.Number, m.Row)); function >= 0 {
			m.Function = q.label(function)
		}
	}
}

type search struct {
	*query
	finders
	// hidden has the hit, or nil, in each value that was cut short.
	hidden map[listing.Subject]*Match
}

func (s search) lines(ctx context.Context, view listing.View, first, end int) (matches []Match) {
	for n := first; n < end && len(matches) < MostMatches && !isCancelled(ctx, n); n++ {
		line := s.line(view, n)
		if start, end, ok := s.in(line.Text); ok {
			matches = append(matches, s.lineMatch(view, n, line, start, end))
		} else if slices.ContainsFunc(line.Spans, listing.Span.IsCut) && ctx.Err() == nil {
			matches = append(matches, s.cutValues(view, n, slices.Clone(line.Spans))...)
		}
	}
	return matches
}

// cutValues gives a hit in a value that is cut short the place of the words that say so.
func (s search) cutValues(view listing.View, n int, spans []listing.Span) []Match {
	const longestValue = 256 << 20
	for _, span := range slices.Backward(spans) {
		if !span.IsCut() {
			continue
		}
		hit, known := s.hidden[span.Subject]
		if !known {
			whole, _ := s.r.Whole(span.Subject, min(longestValue, 16*len(s.Data)))
			if start, end, ok := s.in([]byte(whole)); ok {
				hit = new(around([]byte(whole), start, end))
			}
			s.hidden[span.Subject] = hit
		}
		if hit != nil {
			m := s.lineMatch(view, n, s.line(view, n), span.Start, span.End)
			m.Text += "   " + hit.Excerpt
			m.Excerpt, m.HitStart, m.HitEnd = hit.Excerpt, hit.HitStart, hit.HitEnd
			return []Match{m}
		}
	}
	return nil
}

// ReferenceRows returns the References, declarations included, with their lines and functions.
func (d *Document) ReferenceRows(ctx context.Context, page Page, position Position) ([]Match, error) {
	d.wantLabels(ctx)
	q := d.beginIn(page.View)
	defer q.end()
	targets := q.usesAt(page, position, useScope{withDeclaration: true})
	rows := make([]Match, min(len(targets), mostReferences))
	for i := range rows {
		if isCancelled(ctx, i) {
			return nil, ctx.Err()
		}
		line, span := q.spanOf(targets[i])
		rows[i] = q.lineMatch(targets[i].view, targets[i].line, line, span.Start, span.End)
	}
	return rows, nil
}

// RowAt describes a location as ReferenceRows does.
func (d *Document) RowAt(at Location) Match {
	q := d.beginIn(at.View)
	defer q.end()
	n := q.pages(at.View).LineAt(at.Number, at.Row)
	if n < 0 {
		return Match{Location: at}
	}
	line := q.line(at.View, n)
	return q.lineMatch(at.View, n, line, int32(byteOffset(line.Text, at.Start)), int32(byteOffset(line.Text, at.End)))
}
