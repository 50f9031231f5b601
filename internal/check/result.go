// Package check says whether a runtime would accept a cache, by going through
// the checks of V8's deserializer without running anything.
package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Verdict is what V8 would do with the cache.
type Verdict string

// The verdicts. Accepted holds under the result's assumptions.
const (
	Accepted   Verdict = "accepted"
	Rejected   Verdict = "rejected"
	CannotKnow Verdict = "cannot know"
)

// Status is the outcome of one check.
type Status string

// The statuses.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	Unknown    Status = "unknown"
	NotChecked Status = "not checked" // by this V8
)

// Result is the answer for one cache and one runtime or other cache.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// WithBytenode is the verdict when bytenode loads the cache.
	WithBytenode Verdict `json:"withBytenode"`
	// Reason names the first check that fails, which is the one V8 stops at.
	Reason  string `json:"reason,omitempty"`
	Summary string `json:"summary"`
	MadeBy  string `json:"madeBy"`
	Target  string `json:"target"` // the runtime, or the other cache's maker
	Advice  string `json:"advice,omitempty"`
	// Assumes lists what must hold besides, and cannot be read from the files.
	Assumes   []string   `json:"assumes"`
	Bytenode  string     `json:"bytenode"` // what it patches at load
	Checks    []Check    `json:"checks"`   // in V8's order
	Snapshots []Snapshot `json:"snapshots,omitempty"`
	Warnings  []Warning  `json:"warnings"`
}

// Check is one of V8's checks. Its name is that of the header's field.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Offset int    `json:"offset"` // of the field; -1 if the header has none
	Cache  string `json:"cache"`
	// Expected is empty where it is not known.
	Expected string `json:"expected"`
	Message  string `json:"message"`
}

// Snapshot is one of the snapshots that a runtime can start from.
type Snapshot struct {
	File     string `json:"file"`
	UsedBy   string `json:"usedBy"`
	Checksum string `json:"checksum"`
	Matches  bool   `json:"matches"`
}

// Warning is a trouble that V8's checks do not catch.
type Warning struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Count   int    `json:"count,omitempty"`
	// Functions holds the first few that it is about.
	Functions []Function `json:"functions,omitempty"`
}

// The kinds of warning.
const (
	ForeignHeap   = "foreign-heap"
	Damaged       = "damaged"
	NeverCompiled = "never-compiled"
	AsyncArrow    = "async-arrow"
)

// Function locates a function. Its name comes from the cache, unescaped.
type Function struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"` // of its NewObject tag
}

// Mismatched reports whether the cache will not work in some or all of the
// target's processes: it is not accepted, or accepted and then misread.
func (r *Result) Mismatched() bool {
	return r.Verdict != Accepted ||
		slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.Kind == ForeignHeap || w.Kind == Damaged })
}

// Text renders the result for a terminal. Names and paths are escaped.
func (r *Result) Text() string {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(strings.TrimRight(printable(fmt.Sprintf(format, args...)), " "))
		out.WriteByte('\n')
	}
	line("%s. %s", strings.ToUpper(string(r.Verdict[:1]))+string(r.Verdict[1:]), r.Summary)
	line("")
	line("made by  %s", r.MadeBy)
	line("against  %s", r.Target)
	line("")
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
	if len(r.Snapshots) > 1 {
		line("")
		for _, s := range r.Snapshots {
			line("snapshot %s  %-7s  %s: %s", s.Checksum, map[bool]string{true: "matches", false: "differs"}[s.Matches], s.File, s.UsedBy)
		}
	}
	line("")
	if r.Advice != "" {
		line("What to do: %s", r.Advice)
	}
	if r.Verdict != Rejected && len(r.Assumes) > 0 {
		line("This assumes that %s.", strings.Join(r.Assumes, ", and that "))
	}
	line("With bytenode: %s. %s", r.WithBytenode, r.Bytenode)
	for _, w := range r.Warnings {
		line("")
		line("warning: %s", w.Message)
		for _, f := range w.Functions {
			line("  %08x  %s", f.Offset, f.Name)
		}
		if more := w.Count - len(w.Functions); more > 0 {
			line("  and %d more", more)
		}
	}
	return out.String()
}

// printable escapes line breaks, terminal controls and bidirectional overrides.
func printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
