package verify

import "github.com/jscls/jscls/internal/js/ast"

// Status is what the verifier concludes about a function.
type Status uint8

// The statuses.
const (
	// Unverified is neither shown to be the same nor to differ.
	Unverified Status = iota
	// Verified does what its bytecode does, on every path.
	Verified
	// Differs has a path on which it does something else, or is marked for another reason.
	Differs
	// Absent has no code in the tree: it was given up, or nothing creates it.
	Absent
)

func (s Status) String() string {
	return [...]string{"unverified", "verified", "differs", "absent"}[s]
}

// Verdict is the conclusion about one function, without those inside it.
type Verdict struct {
	Status Status
	// Offset is the place of the first difference in the bytecode, or ast.NoOffset.
	Offset int32
	// Reason is the first difference, or why the function is unverified. It may quote hostile strings.
	Reason string
	// Node is the place of the first difference in the tree; nil if it is the function as a whole.
	Node *ast.Node
}

// Verdicts is indexed like Cache.Functions.
type Verdicts []Verdict

// Count returns how many functions have a status.
func (all Verdicts) Count(status Status) (count int) {
	for i := range all {
		if all[i].Status == status {
			count++
		}
	}
	return count
}
