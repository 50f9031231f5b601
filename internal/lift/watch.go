package lift

import (
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/lift/code"
)

func (l *lifter) afterPass(name string) {
	if l.isWatched() {
		_, _ = fmt.Fprintf(l.options.Passes, "== %s\n", name)
		l.dump(l.options.Passes)
	}
	if l.options.CheckInvariants {
		if err := l.checkInvariants(); err != nil {
			panic(fmt.Errorf("after the pass %q, %w", name, err))
		}
	}
}

func (l *lifter) isWatched() bool { return l.options.Passes != nil && l.options.PassesOf == l.Index }

func (l *lifter) dump(w io.Writer) {
	if l.tree == nil {
		l.IR.Dump(w, code.Names[:])
		return
	}
	for _, parameter := range l.tree.Params {
		_, _ = fmt.Fprintf(w, "parameter %s\n", printer.Text(parameter))
	}
	_, _ = fmt.Fprintln(w, printer.Text(l.tree.Body))
}

// reportFault is for a panic that is no refusal. Whatever the input, a pass should have seen it coming.
func (l *lifter) reportFault(reason any) (failure string) {
	fault := fmt.Errorf("panic in function %d: %v\n%s", l.Index, reason, debug.Stack())
	if l.isWatched() {
		_, _ = fmt.Fprintf(l.options.Passes, "== %v", fault)
	}
	if l.options.Fault != nil {
		l.options.Fault(fault)
	}
	summary, _, _ := strings.Cut(fmt.Sprint(reason), "\n")
	return fmt.Sprintf("jscls has a fault here, so please report this (%s)", summary)
}
