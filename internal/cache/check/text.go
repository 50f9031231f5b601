package check

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
)

// headline never says "accepted" of a cache that V8 accepts and then misreads.
func (r *Result) headline() (word, summary string) {
	o := r.outcome()
	if o.verdict == Accepted {
		for _, w := range r.Warnings {
			if word := map[string]string{ForeignHeap: "mismatched", Damaged: string(Broken)}[w.Kind]; word != "" {
				return word, w.Message
			}
		}
	}
	return string(o.verdict), o.summary
}

// Row renders the result as one line, for a list of caches. The name must be safe to print.
func (r *Result) Row(name string) string {
	word, summary := r.headline()
	row := fmt.Sprintf("%-11s  %-26s  %s", word, safetext.Line(r.V8), name)
	if r.Mismatched() {
		row += ": " + safetext.Line(summary)
	}
	var kinds []string
	for _, w := range r.Warnings {
		kinds = append(kinds, w.Kind)
	}
	if len(kinds) > 0 {
		row += "  [" + strings.Join(kinds, ", ") + "]"
	}
	return row + "\n"
}

// Text renders the result for a terminal. Names and paths are escaped.
func (r *Result) Text() string {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(strings.TrimRight(safetext.Line(fmt.Sprintf(format, args...)), " "))
		out.WriteByte('\n')
	}
	word, summary := r.headline()
	if _, isLoader := r.outcomes[r.Loader]; isLoader {
		word += " with " + string(r.Loader)
	}
	line("%s. %s", strings.ToUpper(word[:1])+word[1:], summary)
	line("")
	line("made by  %s", r.MadeBy)
	if r.Target != "" {
		line("against  %s", r.Target)
	}
	line("")
	r.writeChecks(line)
	line("")
	o := r.outcome()
	if o.advice != "" {
		line("What to do: %s", o.advice)
	}
	if o.verdict != Rejected && len(r.Assumes) > 0 {
		line("This assumes that %s.", strings.Join(r.Assumes, ", and that "))
	}
	line("With bytenode: %s. %s", r.WithBytenode, r.Bytenode)
	line("With electron-vite: %s. %s", r.WithElectronVite, r.ElectronVite)
	for _, w := range r.Warnings {
		if w.Message == summary {
			continue
		}
		line("")
		line("warning: %s [%s]", w.Message, w.Kind)
		for _, f := range w.Functions {
			line("  %08x  %s", f.Offset, f.Name)
		}
		if more := w.Count - len(w.Functions); more > 0 {
			line("  and %d more", more)
		}
	}
	return out.String()
}

func (r *Result) writeChecks(line func(string, ...any)) {
	const row = "%-8s  %-18s  %-11s  %-12s  %s"
	line(row, "offset", "check", "status", "cache", "expected")
	for _, c := range r.Checks {
		offset := ""
		if c.Offset >= 0 {
			offset = fmt.Sprintf("%08x", c.Offset)
		}
		line(row, offset, c.Name, c.Status, c.Cache, c.Expected)
		if c.Status != Pass {
			line("          %s", c.Message)
		}
	}
	if len(r.Snapshots) < 2 {
		return
	}
	line("")
	for _, s := range r.Snapshots {
		usedBy := s.UsedBy
		if s.Architecture != "" {
			usedBy = "on " + s.Architecture + ", " + usedBy
		}
		line("snapshot %s  %-7s  %s: %s", s.Checksum, map[bool]string{true: "matches", false: "differs"}[s.Matches], s.File, usedBy)
	}
}
