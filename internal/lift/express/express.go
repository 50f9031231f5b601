// Package express gives the expression for one instruction, from those for its operands. The structure
// stage calls it, and decides which those are.
package express

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/idioms"
	"github.com/jscls/jscls/internal/lift/unit"
	"github.com/jscls/jscls/internal/lift/values"
)

type (
	node  = ast.Node
	value = ir.Value
)

// Builder makes the expressions of one function.
type Builder struct {
	*unit.Function
	found  *idioms.Found
	values *values.Analysis
	tree   *draft.Tree
	// filled says how many parts of a literal are worked out before the next.
	filled map[*node]int
	// checkedConstants has the targets of the assignments to constants that a check has named.
	checkedConstants map[value]*ast.Variable
}

// NewBuilder returns one for a function whose values are known.
func NewBuilder(found *idioms.Found, known *values.Analysis, tree *draft.Tree) Builder {
	return Builder{Function: known.Function, found: found, values: known, tree: tree}
}
