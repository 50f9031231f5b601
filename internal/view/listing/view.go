package listing

import (
	"math"
	"slices"
)

// View names one way to list a cache.
type View uint8

// The views.
const (
	StreamView View = iota
	CodeView
	PlainView // the code without offsets and indices, for comparing caches
	JavaScriptView
	RestoredView // the JavaScript with the build tools undone

	ViewCount = iota
)

// Views lists them all.
var Views = []View{StreamView, CodeView, PlainView, JavaScriptView, RestoredView}

var viewNames = []string{StreamView: "stream", CodeView: "code", PlainView: "plain", JavaScriptView: "js", RestoredView: "restored"}

func (v View) String() string { return viewNames[v] }

// IsJavaScript reports whether a view is one of the two forms of the program.
func (v View) IsJavaScript() bool { return v == JavaScriptView || v == RestoredView }

// ParseView is the inverse of View.String.
func ParseView(name string) (View, bool) {
	view := slices.Index(viewNames, name)
	return View(max(view, 0)), view >= 0
}

// Layout is the lines of one view. It is safe for concurrent use.
type Layout interface {
	View() View
	// LinesUpTo returns how many lines there are, or limit if that is fewer. It lays
	// out no more than it must to tell.
	LinesUpTo(limit int) int
	// HeadLines returns how many lines come before the first tag or function.
	HeadLines() int
	// Paging says how the view is cut into pages.
	Paging() Paging
	// render appends line n to the renderer's line.
	render(r *Renderer, n int)
}

// Paging is how a view is cut into pages.
type Paging uint8

// The ways of paging.
const (
	Counted      Paging = iota
	CountedLater        // counting the lines takes so long that the first page does without
	Uncut
)

// Layout returns the lines of a view that needs nothing but the cache. The
// JavaScript view has none here: its layout is a Script.
func (l *Listing) Layout(view View) Layout {
	switch view {
	case StreamView:
		return streamLayout{l}
	case CodeView:
		return codeLayout{l}
	case PlainView:
		return plainLayout{codeLayout{l}}
	}
	return emptyLayout{view}
}

// Lines returns how many lines a view has.
func (l *Listing) Lines(view View) int { return l.Layout(view).LinesUpTo(math.MaxInt) }

// Line returns line n of a view. It is valid until the renderer is used again.
func (r *Renderer) Line(view View, n int) *Line { return r.LineOf(r.Layout(view), n) }

// LineOf is Line for any layout.
func (r *Renderer) LineOf(layout Layout, n int) *Line {
	r.line.Reset()
	r.view = layout.View()
	layout.render(r, n)
	return &r.line
}

type streamLayout struct{ l *Listing }

func (streamLayout) View() View                { return StreamView }
func (s streamLayout) HeadLines() int          { return s.l.firstTagLine() }
func (streamLayout) render(r *Renderer, n int) { r.streamLine(n) }

func (s streamLayout) LinesUpTo(limit int) int {
	lines := s.l.tagLinesPast(limit)
	return min(int(lines[len(lines)-1])+s.l.trailerLines(), limit)
}

func (s streamLayout) Paging() Paging {
	const quicklyCounted = 200_000
	if len(s.l.Cache.Tags) > quicklyCounted {
		return CountedLater
	}
	return Counted
}

type codeLayout struct{ l *Listing }

func (codeLayout) View() View                { return CodeView }
func (codeLayout) HeadLines() int            { return firstFunctionLine }
func (codeLayout) Paging() Paging            { return Counted }
func (codeLayout) render(r *Renderer, n int) { r.codeLine(n) }

func (c codeLayout) LinesUpTo(limit int) int {
	return min(c.l.FunctionLine(len(c.l.Cache.Functions)), limit)
}

// plainLayout is never cut, since it is for comparing.
type plainLayout struct{ codeLayout }

func (plainLayout) View() View     { return PlainView }
func (plainLayout) Paging() Paging { return Uncut }

type emptyLayout struct{ view View }

func (e emptyLayout) View() View          { return e.view }
func (emptyLayout) LinesUpTo(int) int     { return 0 }
func (emptyLayout) HeadLines() int        { return 0 }
func (emptyLayout) Paging() Paging        { return Uncut }
func (emptyLayout) render(*Renderer, int) {}

type invitation struct {
	view View
	page int32
	text string
}

// BestForm stands for a page in a link to the restored view that may lead to the decompiled one, if they are the same.
const BestForm = -2

var (
	toCode       = invitation{CodeView, 0, "read the functions in the code view"}
	toStream     = invitation{StreamView, 0, "see how they are stored in the stream view"}
	toJavaScript = invitation{RestoredView, BestForm, "read them as JavaScript"}
	toCompiled   = invitation{JavaScriptView, 0, "see it as compiled"}
)

// CommentMark begins a line that is no part of a view's content.
func CommentMark(view View) string {
	if view.IsJavaScript() {
		return "//"
	}
	return ";"
}

// viewLinks leads from one view to the others.
func (r *Renderer) viewLinks(links ...invitation) {
	l, arrow := &r.line, CommentMark(r.view)+" →"
	for _, link := range links {
		if len(l.Text) > 0 {
			l.Plain("   ")
		}
		l.Put(Comment, Subject{}, arrow)
		l.Plain(" ")
		l.Put(Label, Subject{Kind: AboutView, A: int32(link.view), B: link.page}, link.text)
		arrow = "→"
	}
}
