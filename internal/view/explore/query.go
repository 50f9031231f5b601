package explore

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/view/listing"
)

// query is one question's hold on a document. Its views do not change under it. It is
// not safe for concurrent use.
type query struct {
	*Document
	*state
	// form is the JavaScript that names and labels are taken from: the restored one if the question is about that.
	form
	r     *listing.Renderer
	views [listing.ViewCount]View
	paged [listing.ViewCount]listing.Pages
}

func (d *Document) begin() *query { return d.beginIn(listing.JavaScriptView) }

// beginIn starts a question about a view.
func (d *Document) beginIn(view listing.View) *query {
	q := &query{Document: d, state: d.now.Load(), r: d.renderers.Get().(*listing.Renderer)}
	if q.form = q.forms[view]; q.js == nil {
		q.form = q.forms[listing.JavaScriptView]
	}
	return q
}

// fork returns a query with the same views, for another goroutine.
func (q *query) fork() *query {
	other := q.begin()
	other.state, other.form = q.state, q.form
	return other
}

func (q *query) end() { q.renderers.Put(q.r) }

func (q *query) pages(view listing.View) listing.Pages {
	if q.paged[view].Layout == nil {
		q.paged[view] = listing.Paginate(q.view(view).layout(), q.pageSize)
	}
	return q.paged[view]
}

// line is valid until the renderer is used again.
func (q *query) line(view listing.View, n int) *listing.Line {
	return q.r.LineOf(q.pages(view).Layout, n)
}

// row is line for a row of a page. The first warns of what only the stream view has the details of.
func (q *query) row(page Page, n int) *listing.Line {
	notice := ""
	if n == 0 && (page.View == listing.CodeView || page.View.IsJavaScript()) {
		notice = q.notice()
	}
	line := q.r.Row(q.pages(page.View), page.Number, n)
	if notice != "" {
		line.PutFirst(listing.Doubtful, listing.CommentMark(page.View)+" ⚠ "+notice+"   ")
	}
	return line
}

// spot is what lies at a position.
type spot struct {
	listing.Subject
	line int // of the view; -1 in a row of links
	Range
	word  string // its text, if it is a register or parameter
	isCut bool   // it stands for the rest of a value
}

func (q *query) spotAt(page Page, position Position) (spot, bool) {
	pages := q.pages(page.View)
	if !pages.Has(page.Number) || position.Row < 0 || position.Row >= pages.Rows(page.Number) {
		return spot{line: -1}, false
	}
	line := q.row(page, position.Row)
	span, ok := line.At(byteOffset(line.Text, position.Column))
	s := spot{span.Subject, pages.LineAt(page.Number, position.Row), rangeOf(line, position.Row, span), "", span.IsCut()}
	if span.Style == listing.Register || span.Style == listing.Parameter {
		s.word = string(line.Text[span.Start:span.End])
	}
	if !ok {
		s.Start, s.End = position.Column, position.Column
	}
	return s, ok
}

// target is a line of a view, and which span of it to point at.
type target struct {
	view listing.View
	line int
	// subject picks the first span about it; failing that, the line's keyword is taken.
	subject listing.Subject
	word    string // picks the first span with that text instead
}

func (q *query) locate(t target) Location {
	page, row := q.pages(t.view).Place(t.line)
	line, span := q.spanOf(t)
	return Location{Page: Page{t.view, page}, Range: rangeOf(line, row, span)}
}

func (q *query) spanOf(t target) (line *listing.Line, chosen listing.Span) {
	line = q.line(t.view, t.line)
	for _, span := range line.Spans {
		isWanted := t.subject.Kind != listing.Nothing && span.Subject == t.subject ||
			span.Style != listing.FunctionName && string(line.Text[span.Start:span.End]) == t.word
		if isWanted && (t.subject.Kind != listing.AboutFunction || span.Style != listing.Keyword) {
			chosen = span
			break
		}
		if span.Style == listing.Keyword && chosen.End == 0 {
			chosen = span
		}
	}
	return line, chosen
}

// lineStart is a location that needs no rendering, for long lists.
func (q *query) lineStart(view listing.View, line int) Location {
	page, row := q.pages(view).Place(line)
	return Location{Page: Page{view, page}, Range: Range{Row: row}}
}

func (q *query) tagTarget(tag int) target {
	return target{view: listing.StreamView, line: q.listing.TagLine(tag)}
}

// homeTarget is the tag that makes a value, or first refers to it.
func (q *query) homeTarget(v decode.Value) (target, bool) {
	home := q.index.Home(v)
	return q.tagTarget(max(home, 0)), home >= 0
}

func (q *query) functionTag(function int) target {
	return q.tagTarget(int(q.Objects[q.Functions[function].Object].Tag))
}

// functionTarget and instructionTarget are for the code view and the plain one.
func (q *query) functionTarget(view listing.View, function int) target {
	return target{view: view, line: q.listing.FunctionLine(function), subject: listing.Subject{Kind: listing.AboutFunction, A: int32(function)}}
}

func (q *query) instructionTarget(view listing.View, site xref.Site, subject listing.Subject) target {
	return target{view: view, line: q.listing.FunctionLine(int(site.Function)) + 1 + int(site.Instruction), subject: subject}
}
