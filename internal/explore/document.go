// Package explore answers an editor's questions about a cache's pages: what is at
// a position, where it is defined, and where it is used. It knows nothing of LSP.
package explore

import (
	"context"
	"sync"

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

// Prepare builds the indexes that later questions need.
func (d *Document) Prepare() { _ = d.PrepareContext(context.Background()) }

// PrepareContext is Prepare, until ctx ends.
func (d *Document) PrepareContext(ctx context.Context) error {
	for _, step := range []func(){func() { d.PageCount(listing.StreamView) }, d.index.Prepare, func() { d.symbols() }} {
		if ctx.Err() != nil {
			break
		}
		step()
	}
	return ctx.Err()
}

// Weight estimates the bytes that the document keeps now, its cache included.
func (d *Document) Weight() int {
	const perTag, perObject, perFunction = 16 + 4 + 4, 16 + 12, 160
	return len(d.Data) + perTag*len(d.Tags) + perObject*len(d.Objects) + perFunction*len(d.Functions)
}

// PageCount returns how many pages a view has. It lays out all of them.
func (d *Document) PageCount(view listing.View) int {
	q := d.begin()
	defer q.end()
	return q.pages(view).Count()
}

// HasPage reports whether there is such a page.
func (d *Document) HasPage(page Page) bool {
	q := d.begin()
	defer q.end()
	return q.pages(page.View).Has(page.Number)
}
