// Package explore answers an editor's questions about a cache's pages: what is at
// a position, where it is defined, and where it is used. It knows nothing of LSP.
package explore

import (
	"sync"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/load"
	"github.com/jscls/jscls/internal/xref"
)

// Document is an opened cache. It is safe for concurrent use.
type Document struct {
	*load.Cache
	listing   *listing.Listing
	index     *xref.Index
	pageSize  int
	renderers sync.Pool
	symbols   func() []symbol
	source    sourceLink
}

// Open makes the document of a cache, with pages of at most pageSize lines.
// SourcePath is the user's choice of source, or "" to look beside the cache.
func Open(c *load.Cache, pageSize int, sourcePath string) *Document {
	d := &Document{Cache: c, listing: listing.New(c.Cache, c.Summary()), index: xref.New(c.Cache), pageSize: pageSize}
	d.renderers.New = func() any { return d.listing.Renderer() }
	d.symbols = sync.OnceValue(d.collectSymbols)
	d.source.chosen = sourcePath
	return d
}

// Prepare builds the indexes that later questions need.
func (d *Document) Prepare() {
	d.symbols()
	d.index.Prepare()
}

// renderer lends a renderer until the returned function is called.
func (d *Document) renderer() (*listing.Renderer, func()) {
	r := d.renderers.Get().(*listing.Renderer)
	return r, func() { d.renderers.Put(r) }
}

// Page is one page of a view, counted from 0.
type Page struct {
	View   listing.View
	Number int
}

// Position is a row of a page and a UTF-16 column, both from 0.
type Position struct{ Row, Column int }

// Range is a part of one row, in UTF-16 columns.
type Range struct{ Row, Start, End int }

// Location is a range on a page or, if Path is set, in that source file.
type Location struct {
	Page
	Range
	Path string
}

func (d *Document) pages(view listing.View) listing.Pages { return d.listing.Pages(view, d.pageSize) }

// PageCount returns how many pages a view has.
func (d *Document) PageCount(view listing.View) int { return d.pages(view).Count() }

// columns converts rising byte offsets in one line to UTF-16 columns. All
// conversion between the two is here.
type columns struct {
	text       []byte
	at, column int
}

func (c *columns) of(offset int32) int {
	for ; c.at < int(offset); c.at++ {
		switch b := c.text[c.at]; {
		case b >= 0xf0:
			c.column += 2
		case utf8.RuneStart(b):
			c.column++
		}
	}
	return c.column
}

// byteOffset is the inverse. A column past the end of the line means its end.
func byteOffset(text []byte, column int) int {
	c := columns{text: text}
	for c.at < len(text) && (c.column < column || !utf8.RuneStart(text[c.at])) {
		c.of(int32(c.at + 1))
	}
	return c.at
}

func rangeOf(line *listing.Line, row int, span listing.Span) Range {
	c := columns{text: line.Text}
	return Range{row, c.of(span.Start), c.of(span.End)}
}

// spot is what lies at a position.
type spot struct {
	listing.Subject
	view listing.View
	line int // of the view; -1 in a row of links
	Range
}

func (d *Document) spotAt(r *listing.Renderer, page Page, position Position) (spot, bool) {
	pages := d.pages(page.View)
	if page.Number >= pages.Count() || position.Row >= pages.Rows(page.Number) {
		return spot{}, false
	}
	line := r.Row(pages, page.Number, position.Row)
	span, ok := line.At(byteOffset(line.Text, position.Column))
	return spot{span.Subject, page.View, pages.LineAt(page.Number, position.Row), rangeOf(line, position.Row, span)}, ok
}

// target is a line of a view, and which span of it to point at.
type target struct {
	view listing.View
	line int
	// subject picks the first span about it; failing that, the line's keyword is taken.
	subject listing.Subject
}

func (d *Document) locate(r *listing.Renderer, t target) Location {
	page, row := d.pages(t.view).Place(t.line)
	line := r.Line(t.view, t.line)
	var chosen listing.Span
	for _, span := range line.Spans {
		isWanted := t.subject.Kind != listing.Nothing && span.Subject == t.subject
		if isWanted && (t.subject.Kind != listing.AboutFunction || span.Style != listing.Keyword) {
			chosen = span
			break
		}
		if span.Style == listing.Keyword && chosen.End == 0 {
			chosen = span
		}
	}
	return Location{Page: Page{t.view, page}, Range: rangeOf(line, row, chosen)}
}

// lineStart is a location that needs no rendering, for long lists.
func (d *Document) lineStart(view listing.View, line int) Location {
	page, row := d.pages(view).Place(line)
	return Location{Page: Page{view, page}, Range: Range{Row: row}}
}

func (d *Document) tagTarget(tag int) target {
	return target{view: listing.StreamView, line: d.listing.TagLine(tag)}
}

func (d *Document) functionTarget(function int) target {
	return target{listing.CodeView, d.listing.FunctionLine(function), listing.Subject{Kind: listing.AboutFunction, A: int32(function)}}
}

func (d *Document) instructionTarget(site xref.Site, subject listing.Subject) target {
	return target{listing.CodeView, d.listing.FunctionLine(int(site.Function)) + 1 + int(site.Instruction), subject}
}
