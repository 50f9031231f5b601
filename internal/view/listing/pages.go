package listing

import "math"

// Pages cuts a view into pages. If there are several, each begins and ends with a
// line of links to the others. Only Count lays out the whole view.
type Pages struct {
	Layout
	body      int // lines of the view on a full page
	linkLines int // at each end of a page
}

// LastPage stands for the last page in a link that was made before they were counted.
const LastPage = -1

// Paginate returns the pages of a view, of at most size lines each.
func Paginate(layout Layout, size int) Pages {
	size = min(size, math.MaxInt32-1)
	if layout.Paging() == Uncut || layout.LinesUpTo(size+1) <= size {
		return Pages{layout, math.MaxInt32, 0}
	}
	return Pages{layout, size - 2, 1}
}

// Count returns the number of pages.
func (p Pages) Count() int { return max((p.LinesUpTo(math.MaxInt)+p.body-1)/p.body, 1) }

// Has reports whether there is such a page.
func (p Pages) Has(page int) bool {
	first, end := p.Span(page)
	return page == 0 || page > 0 && first < end
}

// Span returns the lines of the view that a page shows.
func (p Pages) Span(page int) (first, end int) {
	return page * p.body, p.LinesUpTo((page + 1) * p.body)
}

// Rows returns how many lines a page has.
func (p Pages) Rows(page int) int {
	first, end := p.Span(page)
	return end - first + 2*p.linkLines
}

// Place returns the page that a line of the view is on, and its row there.
func (p Pages) Place(line int) (page, row int) { return line / p.body, line%p.body + p.linkLines }

// LineAt returns the line of the view in a row of a page; -1 for a row of links.
func (p Pages) LineAt(page, row int) int {
	row -= p.linkLines
	if line := page*p.body + row; 0 <= row && row < p.body && p.LinesUpTo(line+1) > line {
		return line
	}
	return -1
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
	l.numbered(Comment, Subject{}, commentMark(p.View())+" page ", int64(page+1), " of ")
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
		if other == 0 || other == count-1 || max(other-page, page-other) <= pageLinks {
			l.numbered(Label, link(other), "", int64(other+1), "")
		}
	}
	return l
}
