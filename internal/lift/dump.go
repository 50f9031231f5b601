package lift

import (
	"fmt"
	"runtime/debug"

	"github.com/jscls/jscls/internal/js/printer"
)

func (b *builder) isWatched() bool { return b.options.Passes != nil && b.options.PassesOf == b.index }

func (b *builder) dump(pass string) {
	if !b.isWatched() {
		return
	}
	w := b.options.Passes
	_, _ = fmt.Fprintf(w, "== %s\n", pass)
	if b.body == nil {
		b.f.Dump(w, privateOpNames[:])
		return
	}
	for _, parameter := range b.result.params {
		_, _ = fmt.Fprintf(w, "parameter %s\n", printer.Text(parameter))
	}
	_, _ = fmt.Fprintln(w, printer.Text(b.body))
}

func (b *builder) dumpPanic(reason any) {
	if b.isWatched() {
		_, _ = fmt.Fprintf(b.options.Passes, "== %v\n%s", reason, debug.Stack())
	}
}
