package explore

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/jscls/jscls/internal/base/parallel"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/view/listing"
)

// Sheet is the text of one page: of a cache, a container's index, or a message.
// It is not safe for concurrent use.
type Sheet struct {
	Rows int
	row  func(n int) *listing.Line
	// linkRows is how many rows at its top can have links; so can its last.
	linkRows int
	// Close, which is optional, lets the next sheet reuse this one's memory.
	Close func()
	// twin, which is optional, gives the same sheet for another goroutine.
	twin func() Sheet
}

// Sheet returns a page's sheet.
func (d *Document) Sheet(page Page) Sheet {
	return d.begin().sheet(page)
}

func (q *query) sheet(page Page) Sheet {
	pages := q.pages(page.View)
	if !pages.Has(page.Number) {
		defer q.end()
		if page.Number < 0 {
			return MessageSheet("the bundle no longer has this module")
		}
		return MessageSheet(fmt.Sprintf("the %v view now ends at page %d", page.View, pages.Count()))
	}
	row := func(n int) *listing.Line { return q.row(page, n) }
	return Sheet{pages.Rows(page.Number), row, 1 + pages.HeadLines(), q.end, func() Sheet { return q.fork().sheet(page) }}
}

// Write writes a whole view without its links to other pages. The JavaScript can then be run.
func (d *Document) Write(ctx context.Context, view listing.View, w io.Writer) error {
	if err := d.Ready(ctx, view); err != nil {
		return err
	}
	q := d.begin()
	defer q.end()
	out, first := bufio.NewWriterSize(w, 1<<16), 0
	if view.IsJavaScript() {
		first = q.pages(view).HeadLines()
	}
	for n, lines := first, q.pages(view).LinesUpTo(math.MaxInt); n < lines; n++ {
		if isCancelled(ctx, n) {
			return ctx.Err()
		}
		line := q.line(view, n)
		line.Plain("\n")
		if _, err := out.Write(line.Text); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Links visits a page's links to other pages.
func (d *Document) Links(ctx context.Context, page Page, visit func(Range, Page)) error {
	sheet := d.Sheet(page)
	defer sheet.Close()
	return sheet.Links(ctx, func(at Range, span listing.Span) {
		if span.Subject.Kind == listing.AboutView {
			visit(at, d.linkedPage(ctx, span.Subject))
		}
	})
}

func (d *Document) linkedPage(ctx context.Context, link listing.Subject) Page {
	page := Page{listing.View(link.A), int(link.B)}
	// A large cache is not decompiled for a link. Its restored view serves whether or not it was built.
	if page.Number == listing.BestForm {
		if page.Number = 0; len(d.Data) <= quicklyDecompiled || d.IsReady(page.View) {
			page.View = d.BestView(ctx)
		}
	}
	if page.Number == listing.LastPage {
		page.Number = d.PageCount(page.View) - 1
	}
	return page
}

// MessageSheet stands in for a page that cannot be shown.
func MessageSheet(message string) Sheet {
	var line listing.Line
	line.Put(listing.Doubtful, listing.Subject{}, "; "+safetext.Line(message))
	return Sheet{1, func(int) *listing.Line { return &line }, 0, func() {}, nil}
}

// ScriptSheet shows a plain file of a container. What would not show as itself is replaced, and the columns stay.
func ScriptSheet(text []byte) Sheet {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(string(text), "\ufeff"), "\n"), "\n")
	var line listing.Line
	return Sheet{len(lines), func(n int) *listing.Line {
		line.Reset()
		line.Plain(safetext.InPlace(strings.TrimSuffix(lines[n], "\r")))
		return &line
	}, 0, func() {}, nil}
}

// IndexSheet lists a container's entries as links.
func IndexSheet(file *container.File) Sheet {
	heading := []string{fmt.Sprintf("; %s; caches inside: %d", file.Kind, len(file.Entries))}
	for _, note := range file.Notes {
		heading = append(heading, "; "+note)
	}
	for _, problem := range file.Problems {
		heading = append(heading, "; damaged: "+problem)
	}
	heading = append(heading, "")
	var line listing.Line
	return Sheet{len(heading) + len(file.Entries), func(n int) *listing.Line {
		line.Reset()
		if n < len(heading) {
			line.Put(listing.Comment, listing.Subject{}, safetext.Line(heading[n]))
			return &line
		}
		entry, subject := file.Entries[n-len(heading)], listing.Subject{Kind: listing.AboutEntry, A: int32(n - len(heading))}
		line.Put(listing.Label, subject, safetext.Line(entry.Name))
		line.Plain("   ")
		line.Put(listing.Comment, listing.Subject{}, fmt.Sprintf("; %d bytes", entry.Size))
		return &line
	}, math.MaxInt, func() {}, nil}
}

// each visits the rows from first to end that exist, until ctx ends.
func (s Sheet) each(ctx context.Context, first, end int, visit func(row int, line *listing.Line)) error {
	for row := max(first, 0); row < min(end, s.Rows); row++ {
		if isCancelled(ctx, row) {
			return ctx.Err()
		}
		visit(row, s.row(row))
	}
	return nil
}

// Text returns the whole sheet.
func (s Sheet) Text(ctx context.Context) ([]byte, error) {
	return s.AppendLines(ctx, "", func(text, line []byte, _ int) []byte { return append(append(text, line...), '\n') })
}

// AppendLines builds a text from a start and the sheet's lines, in the form that add gives them.
// The halves of a long sheet are added at once.
func (s Sheet) AppendLines(ctx context.Context, start string, add func(text, line []byte, row int) []byte) ([]byte, error) {
	const longUsualLine, fewestToShare = 112, 2000
	fill := func(s Sheet, text []byte, first, end int) []byte {
		_ = s.each(ctx, first, end, func(row int, line *listing.Line) { text = add(text, line.Text, row) })
		return text
	}
	room := make([]byte, len(start)+min(s.Rows, 1<<20)*longUsualLine)
	if s.twin == nil || s.Rows < fewestToShare {
		return fill(s, append(room[:0], start...), 0, s.Rows), ctx.Err()
	}
	twin, middle := s.twin(), len(room)/2
	defer twin.Close()
	var first, second []byte
	parallel.Both(
		func() { first = fill(s, append(room[:0:middle], start...), 0, s.Rows/2) },
		func() { second = fill(twin, room[middle:middle], s.Rows/2, s.Rows) })
	if cap(first) == middle {
		first = room[:len(first)] // it is still there, and the second half can move up to it
	}
	return append(first, second...), ctx.Err()
}

// Links visits the spans of the rows that can link to a page or an entry.
func (s Sheet) Links(ctx context.Context, visit func(Range, listing.Span)) error {
	return cmp.Or(s.Spans(ctx, 0, s.linkRows, visit), s.Spans(ctx, max(s.Rows-1, s.linkRows), s.Rows, visit))
}

// Spans visits the spans in rows first to end.
func (s Sheet) Spans(ctx context.Context, first, end int, visit func(Range, listing.Span)) error {
	return s.each(ctx, first, end, func(row int, line *listing.Line) {
		c := columns{text: line.Text}
		for _, span := range line.Spans {
			if span.Style != listing.Uncoloured {
				visit(Range{row, c.of(span.Start), c.of(span.End)}, span)
			}
		}
	})
}

// EntryAt returns the container's entry that is linked at a position.
func (s Sheet) EntryAt(position Position) (int, bool) {
	if position.Row >= s.Rows {
		return 0, false
	}
	for _, span := range s.row(position.Row).Spans {
		if span.Subject.Kind == listing.AboutEntry {
			return int(span.Subject.A), true
		}
	}
	return 0, false
}
