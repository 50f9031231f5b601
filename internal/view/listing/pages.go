package listing

import (
	"math"
	"sort"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/restore/bundle"
)

// Pages cuts a view into pages. If there are several, each begins and ends with a
// line of links to the others. Only Count lays out the whole view.
type Pages struct {
	Layout
	body      int // lines of the view on a full page
	linkLines int // at each end of a page
	// cuts replace body for a script, whose pages end where its statements and modules do.
	cuts *cuts
}

// LastPage stands for the last page in a link that was made before they were counted.
const LastPage = -1

// Paginate returns the pages of a view, of at most size lines each.
func Paginate(layout Layout, size int) Pages {
	size = min(size, math.MaxInt32-1)
	if js, isScript := layout.(*JavaScript); isScript && js.cut(size) != nil {
		return Pages{Layout: layout, linkLines: 1, cuts: js.cut(size)}
	}
	if layout.Paging() == Uncut || layout.LinesUpTo(size+1) <= size {
		return Pages{Layout: layout, body: math.MaxInt32}
	}
	return Pages{Layout: layout, body: size - 2, linkLines: 1}
}

// Count returns the number of pages.
func (p Pages) Count() int {
	if p.cuts != nil {
		return len(p.cuts.pages)
	}
	return max((p.LinesUpTo(math.MaxInt)+p.body-1)/p.body, 1)
}

// Has reports whether there is such a page.
func (p Pages) Has(page int) bool {
	first, end := p.Span(page)
	return page == 0 || page > 0 && first < end
}

func (p Pages) cutPage(page int) *cutPage {
	if page < 0 || page >= len(p.cuts.pages) {
		return &cutPage{}
	}
	return &p.cuts.pages[page]
}

// Section says which module a page shows.
func (p Pages) Section(page int) Section {
	if p.cuts == nil {
		return Section{}
	}
	return p.cutPage(page).Section
}

// Span returns the lines of the view from a page's first to its last. In a bundle, some of them may be on other pages.
func (p Pages) Span(page int) (first, end int) {
	if p.cuts == nil {
		return page * p.body, p.LinesUpTo((page + 1) * p.body)
	}
	if runs := p.cutPage(page).runs; len(runs) > 0 {
		return runs[0].first, runs[len(runs)-1].end
	}
	return 0, 0
}

// Rows returns how many lines a page has.
func (p Pages) Rows(page int) int {
	if p.cuts != nil {
		return p.cutPage(page).rows + 2*p.linkLines
	}
	first, end := p.Span(page)
	return end - first + 2*p.linkLines
}

// Place returns the page that a line of the view is on, and its row there.
func (p Pages) Place(line int) (page, row int) {
	if p.cuts != nil {
		page, row = p.cuts.place(line)
		return page, row + p.linkLines
	}
	return line / p.body, line%p.body + p.linkLines
}

// LineAt returns the line of the view in a row of a page; -1 for a row of links.
func (p Pages) LineAt(page, row int) int {
	if row -= p.linkLines; p.cuts != nil {
		return p.cutPage(page).lineAt(row)
	}
	if line := page*p.body + row; 0 <= row && row < p.body && p.LinesUpTo(line+1) > line {
		return line
	}
	return -1
}

// Clip returns the rows of a page that show some of the lines first to end.
func (p Pages) Clip(page, first, end int) (firstRow, endRow int) {
	pageFirst, pageEnd := p.Span(page)
	if end <= pageFirst || first >= pageEnd {
		return 0, 0
	}
	rowOf := func(line int) int {
		return p.linkLines + sort.Search(p.Rows(page)-2*p.linkLines, func(row int) bool { return p.LineAt(page, row+p.linkLines) >= line })
	}
	return rowOf(first), rowOf(end)
}

// PathRemark says how far a module's path can be trusted; "" if it is the true one.
func PathRemark(module *bundle.Module) string {
	return map[bundle.PathSource]string{bundle.MadeUp: "path made up", bundle.FromReference: "path inferred"}[module.PathSource]
}

// pageLinks is how many pages on each side of this one are linked by number.
const pageLinks = 15

// Row returns a row of a page. It is valid until the renderer is used again.
func (r *Renderer) Row(p Pages, page, row int) *Line {
	if line := p.LineAt(page, row); line >= 0 {
		return r.LineOf(p.Layout, line)
	}
	l := &r.line
	l.Reset()
	link := func(to int) Subject {
		l.Plain("  ")
		return Subject{Kind: AboutView, A: int32(p.View()), B: int32(to)}
	}
	heading := CommentMark(p.View())
	if module := p.Section(page).Module; module != nil {
		if heading += " module " + safetext.Line(module.Path); PathRemark(module) != "" {
			heading += " (" + PathRemark(module) + ")"
		}
		heading += ","
	}
	l.numbered(Comment, Subject{}, heading+" page ", int64(page+1), " of ")
	if page == 0 && p.Paging() == CountedLater {
		l.Put(Comment, Subject{}, "several")
		l.Put(Label, link(1), "next")
		l.Put(Label, link(LastPage), "last")
		return l
	}
	count := p.Count()
	l.numbered(Comment, Subject{}, "", int64(count), "")
	if page > 0 {
		l.Put(Label, link(page-1), "previous")
	}
	if page+1 < count {
		l.Put(Label, link(page+1), "next")
	}
	for other := range count {
		isNear := max(other-page, page-other) <= pageLinks && p.Section(other).Module == p.Section(page).Module
		if other == 0 || other == count-1 || isNear {
			l.numbered(Label, link(other), "", int64(other+1), "")
		}
	}
	return l
}
