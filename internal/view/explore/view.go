package explore

import (
	"context"

	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/listing"
)

// View answers the questions that each way of listing a cache answers in its own
// way. A value lasts for one query. To add a view, implement this and enter it in viewKinds.
type View interface {
	layout() listing.Layout
	// definitions has several places for what is given a value in several.
	definitions(ctx context.Context, s spot) []target
	uses(s spot, scope useScope) []target
	// functionOn returns the innermost function that a line belongs to, or -1.
	functionOn(line int) int
	// anchorAt says what a line, or a spot on it if there is one, stands for, and
	// show where this view has that, the best place first. All views meet in anchors.
	anchorAt(line int, s spot) anchor
	show(a anchor) []Location
	folds(page Page) []Block
	outline(page Page) []*Symbol
	hints(page Page, first, end int) []Hint
	// nameAt and commentAt say what a new name or a comment at a spot would be on.
	nameAt(s spot) (nameable, error)
	commentAt(s spot) (notes.Target, error)
}

// anchor is a function and, unless all of it is meant, offsets in its bytecode.
type anchor struct {
	function int // -1 for nothing
	offsets  []int32
}

// viewKind makes a view.
type viewKind struct {
	// prepare does the work, if any, that may be slow or fail.
	prepare func(ctx context.Context, d *Document) error
	// open returns nil until that is done.
	open func(q *query) View
	// other is the view that switching leads to.
	other listing.View
}

var viewKinds = [...]viewKind{
	listing.StreamView: {other: listing.CodeView, open: func(q *query) View { return streamView{q} }},
	listing.CodeView:   {other: listing.StreamView, open: func(q *query) View { return codeView{q, listing.CodeView} }},
	listing.PlainView:  {other: listing.StreamView, open: func(q *query) View { return plainView{codeView{q, listing.PlainView}} }},
	listing.JavaScriptView: {
		other:   listing.CodeView,
		prepare: func(ctx context.Context, d *Document) error { _, err := d.decompile(ctx); return err },
		open:    func(q *query) View { return openJavaScript(q, listing.JavaScriptView) },
	},
	listing.RestoredView: {
		other:   listing.CodeView,
		prepare: func(ctx context.Context, d *Document) error { _, err := d.restore(ctx); return err },
		open:    func(q *query) View { return openJavaScript(q, listing.RestoredView) },
	},
}

// Ready prepares a view, which is empty until then.
func (d *Document) Ready(ctx context.Context, view listing.View) error {
	if prepare := viewKinds[view].prepare; prepare != nil {
		return prepare(ctx, d)
	}
	return nil
}

// IsReady reports whether Ready has nothing left to do.
func (d *Document) IsReady(view listing.View) bool {
	q := d.begin()
	defer q.end()
	return viewKinds[view].open(q) != nil
}

func (q *query) view(id listing.View) View {
	if q.views[id] == nil {
		if q.views[id] = viewKinds[id].open(q); q.views[id] == nil {
			q.views[id] = unreadyView{q.listing.Layout(id)}
		}
	}
	return q.views[id]
}

// unreadyView has no lines, and so no answers.
type unreadyView struct{ empty listing.Layout }

func (u unreadyView) layout() listing.Layout                   { return u.empty }
func (unreadyView) definitions(context.Context, spot) []target { return nil }
func (unreadyView) uses(spot, useScope) []target               { return nil }
func (unreadyView) functionOn(int) int                         { return -1 }
func (unreadyView) anchorAt(int, spot) anchor                  { return anchor{function: -1} }
func (unreadyView) show(anchor) []Location                     { return nil }
func (unreadyView) folds(Page) []Block                         { return nil }
func (unreadyView) outline(Page) []*Symbol                     { return nil }
func (unreadyView) hints(Page, int, int) []Hint                { return nil }
func (unreadyView) nameAt(spot) (nameable, error)              { return nameable{}, errNothingToName }
func (unreadyView) commentAt(spot) (notes.Target, error)       { return notes.Target{}, errNothingToComment }

// only is the list of a target that may not be there.
func only(t target, ok bool) []target {
	if !ok {
		return nil
	}
	return []target{t}
}
