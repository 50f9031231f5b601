package explore

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/view/listing"
)

// Definitions returns where what is at a position comes from. A property has none unless its object is known.
func (d *Document) Definitions(ctx context.Context, page Page, position Position) (found []Location) {
	q := d.beginIn(page.View)
	defer q.end()
	s, ok := q.spotAt(page, position)
	switch {
	case !ok:
		return nil
	case s.Kind == listing.AboutView:
		return []Location{{Page: d.linkedPage(ctx, s.Subject)}}
	case s.Kind == listing.AboutSource:
		if at, ok := q.sourceLocation(int(s.A), int(s.B)); ok {
			found = append(found, at)
		}
		return found
	}
	targets := q.view(page.View).definitions(ctx, s)
	for _, t := range targets[:min(len(targets), mostDefinitions)] {
		found = append(found, q.locate(t))
	}
	return found
}

// More places than these are of no use in an editor, which would stall on them.
const (
	mostDefinitions = 50
	mostReferences  = 100_000
	mostHighlights  = 10_000
)

// useScope says which uses are wanted.
type useScope struct {
	withDeclaration bool
	sameView        bool // other views are not wanted
}

// References returns the uses of what is at a position, in all pages.
func (d *Document) References(ctx context.Context, page Page, position Position, withDeclaration bool) ([]Location, error) {
	q := d.beginIn(page.View)
	defer q.end()
	targets := q.usesAt(page, position, useScope{withDeclaration: withDeclaration})
	return q.locateAll(ctx, targets[:min(len(targets), mostReferences)])
}

// Highlights returns those that are on the same page.
func (d *Document) Highlights(ctx context.Context, page Page, position Position) ([]Location, error) {
	q := d.beginIn(page.View)
	defer q.end()
	targets := slices.DeleteFunc(q.usesAt(page, position, useScope{true, true}), func(t target) bool {
		number, _ := q.pages(t.view).Place(t.line)
		return (Page{t.view, number}) != page
	})
	return q.locateAll(ctx, targets[:min(len(targets), mostHighlights)])
}

func (q *query) usesAt(page Page, position Position, scope useScope) []target {
	if s, ok := q.spotAt(page, position); ok {
		return q.view(page.View).uses(s, scope)
	}
	return nil
}

func (q *query) locateAll(ctx context.Context, targets []target) ([]Location, error) {
	locations := make([]Location, len(targets))
	parallel.Halves(len(targets), func(first, end int) {
		half := q.fork()
		defer half.end()
		for i := first; i < end && ctx.Err() == nil; i++ {
			locations[i] = half.locate(targets[i])
		}
	})
	return locations, ctx.Err()
}

// Locate returns the line of the stream view that shows the byte at an offset.
func (d *Document) Locate(offset int) Location {
	q := d.begin()
	defer q.end()
	return q.locate(target{view: listing.StreamView, line: q.r.OffsetLine(offset)})
}

// Across returns what stands in another view for the thing at a position, the best place first.
func (d *Document) Across(ctx context.Context, page Page, position Position, to listing.View) ([]Location, error) {
	if err := d.Ready(ctx, to); err != nil {
		return nil, err
	}
	return d.across(page, position, to), nil
}

func (d *Document) across(page Page, position Position, to listing.View) []Location {
	q := d.begin()
	defer q.end()
	a := q.anchorAt(page, position)
	if a.function < 0 {
		return nil
	}
	a.offsets = a.offsets[:min(len(a.offsets), mostHighlights)]
	return q.view(to).show(a)
}

func (q *query) anchorAt(page Page, position Position) anchor {
	s, _ := q.spotAt(page, position)
	if s.line < 0 {
		return anchor{function: -1}
	}
	return q.view(page.View).anchorAt(s.line, s)
}

// Counterpart returns the same thing in the view that is a view's natural other, or else that view's top.
func (d *Document) Counterpart(page Page, position Position) Location {
	other := viewKinds[page.View].other
	if found := d.across(page, position, other); len(found) > 0 {
		return found[0]
	}
	return Location{Page: Page{View: other}}
}

// LocationOf returns where a view that is ready shows the instruction at an offset in a
// function's bytecode or, for a negative offset, the function.
func (d *Document) LocationOf(function, offset int, view listing.View) (Location, bool) {
	q := d.begin()
	defer q.end()
	a := anchor{function: function}
	if offset >= 0 {
		a.offsets = []int32{int32(offset)}
	}
	if found := q.view(view).show(a); len(found) > 0 {
		return found[0], true
	}
	return Location{}, false
}
