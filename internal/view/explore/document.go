// Package explore answers an editor's questions about a cache's pages: what is at
// a position, where it is defined, and where it is used. It knows nothing of LSP.
package explore

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// Document is an opened cache. It is safe for concurrent use.
type Document struct {
	*load.Cache
	listing   *listing.Listing
	index     *xref.Index
	pageSize  int
	renderers sync.Pool
	source    sourceLink
	// positions keeps the source positions of the functions that have too many to read for each question.
	positions sync.Map
	findings  func() []finding
	names     shared[*nameIndex]
	methods   func() methodIndex
	lastFlow  atomic.Pointer[dataFlow]
	options   program.Options
	programs  [listing.ViewCount]shared[*decompiled]
	// grown is the weight of all but the source.
	grown atomic.Int64

	store *notes.Store
	// builtIns are the user's names that Cache was given.
	builtIns map[int32]string
	renewing sync.Mutex
	now      atomic.Pointer[state]
}

// state is the part of a document that changes, all at once.
type state struct {
	notes     *notes.Set
	annotated [listing.ViewCount]listing.Layout
	forms     [listing.ViewCount]form // of the two views that have one
}

// Options say how a cache is shown.
type Options struct {
	PageSize int // in lines
	// Source is the user's choice of source file, NoSource, or "" to look beside the cache.
	Source      string
	NotesFolder string // "" for beside the cache
	Program     program.Options
}

// NoSource says that no source is to be linked.
const NoSource = "\x00none"

// OpenWith makes the document of a cache, and reads the user's notes on it.
func OpenWith(c *load.Cache, options Options) *Document {
	store := notes.Open(c, options.NotesFolder)
	set := store.Read()
	c = set.Named()
	d := &Document{
		Cache: c, listing: listing.New(c.Cache, c.Summary()), pageSize: options.PageSize,
		options: options.Program, store: store, builtIns: set.BuiltIns(),
	}
	d.index = xref.Of(d.listing.Heap)
	d.renderers.New = func() any { return d.listing.Renderer() }
	d.findings, d.methods = sync.OnceValue(d.findProblems), sync.OnceValue(d.indexMethods)
	d.grown.Store(int64(firstWeight(c)))
	d.source.chosen = options.Source
	d.now.Store(d.newState(set, &state{}))
	return d
}

func (d *Document) newState(set *notes.Set, old *state) *state {
	s := &state{notes: set}
	for _, view := range listing.Views {
		s.annotated[view] = listing.Annotate(d.listing.Layout(view), d.Cache.Cache, set)
		if x := old.forms[view].decompiled; x != nil {
			s.forms[view] = x.with(view, set)
		}
	}
	return s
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

// PrepareContext builds the indexes that later questions need.
func (d *Document) PrepareContext(ctx context.Context) error {
	for _, step := range []func(){func() { d.PageCount(listing.StreamView) }, d.index.Prepare, func() { d.methods() }} {
		if ctx.Err() != nil {
			break
		}
		step()
	}
	_, err := d.nameIndex(ctx)
	return err
}

// Weight estimates the bytes that the document keeps, its cache included. It counts the
// indexes that any reading builds from the start, and the JavaScript once that is there.
func (d *Document) Weight() int { return int(d.grown.Load() + d.source.weight.Load()) }

func firstWeight(c *load.Cache) int {
	const perByte, perTag, perObject, perFunction = 3, 24, 28, 200
	weight := perByte*len(c.Data) + perTag*len(c.Tags) + perObject*len(c.Objects) + perFunction*len(c.Functions)
	// The listing keeps a long function disassembled.
	const longBytecode, perByteOfIt = 4000, 24
	for i := range c.Functions {
		if bytecode := c.Functions[i].Bytecode; bytecode >= 0 {
			if size := min(int(c.Objects[bytecode].Slots)*c.Build.SlotSize, len(c.Data)); size >= longBytecode {
				weight += perByteOfIt * size
			}
		}
	}
	return weight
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
