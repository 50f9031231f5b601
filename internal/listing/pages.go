package listing

// Pages cuts a view into pages. If there are several, each begins and ends with a
// line of links to the others.
type Pages struct {
	view  View
	lines int
	body  int // lines of the view on a full page
}

// Pages returns the pages of a view, of at most size lines each. The plain view,
// which is for comparing, is never cut.
func (l *Listing) Pages(view View, size int) Pages {
	lines := l.Lines(view)
	if view == PlainView || lines <= size {
		return Pages{view, lines, max(lines, 1)}
	}
	return Pages{view, lines, size - 2}
}

// Count returns the number of pages.
func (p Pages) Count() int { return max((p.lines+p.body-1)/p.body, 1) }

func (p Pages) linkLines() int { return min(p.Count()-1, 1) }

// Span returns the lines of the view that a page shows.
func (p Pages) Span(page int) (first, end int) { return page * p.body, min((page+1)*p.body, p.lines) }

// Rows returns how many lines a page has.
func (p Pages) Rows(page int) int {
	first, end := p.Span(page)
	return end - first + 2*p.linkLines()
}

// Place returns the page that a line of the view is on, and its row there.
func (p Pages) Place(line int) (page, row int) { return line / p.body, line%p.body + p.linkLines() }

// LineAt returns the line of the view in a row of a page; -1 for a row of links.
func (p Pages) LineAt(page, row int) int {
	first, end := p.Span(page)
	if line := first + row - p.linkLines(); first <= line && line < end {
		return line
	}
	return -1
}

// pageLinks is how many pages on each side of this one are linked by number.
const pageLinks = 15

// Row returns a row of a page. It is valid until the renderer is used again.
func (r *Renderer) Row(p Pages, page, row int) *Line {
	if line := p.LineAt(page, row); line >= 0 {
		return r.Line(p.view, line)
	}
	l := &r.line
	l.Reset()
	link := func(to int) Subject {
		l.Plain("  ")
		return Subject{Kind: AboutView, A: int32(p.view), B: int32(to)}
	}
	l.numbered(Comment, Subject{}, "; page ", int64(page+1), " of ")
	l.numbered(Comment, Subject{}, "", int64(p.Count()), "")
	if page > 0 {
		l.Put(Label, link(page-1), "previous")
	}
	if page+1 < p.Count() {
		l.Put(Label, link(page+1), "next")
	}
	for other := range p.Count() {
		if other == 0 || other == p.Count()-1 || max(other-page, page-other) <= pageLinks {
			l.numbered(Label, link(other), "", int64(other+1), "")
		}
	}
	return l
}
