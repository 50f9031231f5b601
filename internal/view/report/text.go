// Package report writes what the command line prints: views as text or JSON Lines,
// the summary, and the strings.
package report

import (
	"io"
	"runtime"

	"github.com/jscls/jscls/internal/view/listing"
)

// ansiColours has the terminal's colour for each listing.Style.
var ansiColours = [...]string{
	listing.Comment: "90", listing.Keyword: "35", listing.Number: "32", listing.String: "33", listing.Type: "36",
	listing.Property: "94", listing.FunctionName: "93", listing.Constant: "34", listing.Register: "96",
	listing.Parameter: "96", listing.Label: "1", listing.Doubtful: "31",
}

// Lines writes lines first to end of a view.
func Lines(w io.Writer, l *listing.Listing, view listing.View, first, end int, colour bool) error {
	return Layout(w, l, l.Layout(view), first, end, colour)
}

// Layout is Lines for any layout.
func Layout(w io.Writer, l *listing.Listing, layout listing.Layout, first, end int, colour bool) error {
	const linesPerChunk = 4096
	return inChunks(w, l, first, end, linesPerChunk, func(out []byte, r *listing.Renderer, n int) []byte {
		line := r.LineOf(layout, n)
		if !colour {
			return append(append(out, line.Text...), '\n')
		}
		written := int32(0)
		for _, span := range line.Spans {
			out = append(append(out, line.Text[written:span.Start]...), "\x1b["...)
			out = append(append(out, ansiColours[span.Style]...), 'm')
			out = append(append(out, line.Text[span.Start:span.End]...), "\x1b[m"...)
			written = span.End
		}
		return append(append(out, line.Text[written:]...), '\n')
	})
}

// inChunks renders items on several cores, and writes them in order.
func inChunks(w io.Writer, l *listing.Listing, first, end, perChunk int, render func([]byte, *listing.Renderer, int) []byte) error {
	const mostWorkers = 4
	workers := make([]chan []byte, min(runtime.GOMAXPROCS(0), mostWorkers))
	stop := make(chan struct{})
	defer close(stop)
	for i := range workers {
		workers[i] = make(chan []byte)
		go func() {
			r := l.Renderer()
			// One buffer is being written while the other is filled.
			var filling, sent []byte
			for start := first + i*perChunk; start < end; start += len(workers) * perChunk {
				for n := start; n < min(start+perChunk, end); n++ {
					filling = render(filling, r, n)
				}
				select {
				case workers[i] <- filling:
					filling, sent = sent[:0], filling
				case <-stop:
					return
				}
			}
		}()
	}
	for chunk := 0; first+chunk*perChunk < end; chunk++ {
		if _, err := w.Write(<-workers[chunk%len(workers)]); err != nil {
			return err
		}
	}
	return nil
}
