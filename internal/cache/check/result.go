// Package check says whether a runtime would accept a cache, by going through
// the checks of V8's deserializer without running anything.
package check

import "slices"

// Verdict is what V8 would do with the cache.
type Verdict string

// The verdicts. Accepted holds under the result's assumptions.
const (
	Accepted   Verdict = "accepted"
	Rejected   Verdict = "rejected"
	CannotKnow Verdict = "cannot know"
	// Broken is for a cache that no check is known to stop, and whose stream is not what V8 wrote.
	Broken Verdict = "damaged"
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
	// WithElectronVite is the verdict when the loader that electron-vite writes does.
	WithElectronVite Verdict `json:"withElectronVite"`
	// Loader is the one that was asked about, if any.
	Loader Loader `json:"loader,omitempty"`
	// Reason names the first check that fails, which is the one V8 stops at.
	Reason  string `json:"reason,omitempty"`
	Summary string `json:"summary"`
	V8      string `json:"v8"`
	MadeBy  string `json:"madeBy"`
	Target  string `json:"target"` // the runtime, or the other cache's maker; empty if there is neither
	Advice  string `json:"advice,omitempty"`
	// Assumes lists what must hold besides, and cannot be read from the files.
	Assumes      []string   `json:"assumes"`
	Bytenode     string     `json:"bytenode"` // what it patches at load, or why it fails
	ElectronVite string     `json:"electronVite"`
	Checks       []Check    `json:"checks"` // in V8's order
	Snapshots    []Snapshot `json:"snapshots,omitempty"`
	Warnings     []Warning  `json:"warnings"`
	// Architectures are the halves of a universal app that the cache fits.
	Architectures []string `json:"architectures,omitempty"`

	outcomes map[Loader]outcome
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
	File         string `json:"file"`
	UsedBy       string `json:"usedBy"`
	Architecture string `json:"architecture,omitempty"`
	Checksum     string `json:"checksum"`
	Matches      bool   `json:"matches"`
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
	DynamicImport = "dynamic-import"
	OtherKind     = "other-kind"
)

// WarningKinds lists them.
var WarningKinds = []string{ForeignHeap, Damaged, OtherKind, NeverCompiled, AsyncArrow, DynamicImport}

// Function locates a function. Its name comes from the cache, unescaped.
type Function struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"` // of its NewObject tag
}

// Under makes the result speak for a loader: in its headline, and in Mismatched.
func (r *Result) Under(loader Loader) *Result {
	r.Loader = loader
	return r
}

func (r *Result) outcome() outcome {
	if chosen, ok := r.outcomes[r.Loader]; ok {
		return chosen
	}
	return outcome{r.Verdict, r.Reason, r.Summary, r.Advice}
}

// Warns reports whether there is a warning of one of these kinds.
func (r *Result) Warns(kinds ...string) bool {
	return slices.ContainsFunc(r.Warnings, func(w Warning) bool { return slices.Contains(kinds, w.Kind) })
}

// Mismatched reports whether the cache will not work in some or all of the
// target's processes: it is not accepted, or accepted and then misread. With no
// target, it reports whether the file alone shows that.
func (r *Result) Mismatched() bool {
	verdict := r.outcome().verdict
	return verdict != Accepted && (verdict != CannotKnow || r.Target != "") || r.Warns(ForeignHeap, Damaged)
}
