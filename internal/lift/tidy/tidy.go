// Package tidy is the fourth stage of lifting. It gives each node the form that a person would write.
//
// It needs a tree whose parameters are folded. It leaves none of package draft's kinds but the fields of
// an initializer, and only the labels that a jump has to name.
package tidy

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

type node = ast.Node

type tidier struct {
	*unit.Function
	tree            *draft.Tree
	breakable, loop *node // the innermost
	depth           int
	blockVars       map[string]*ast.Variable // the registers that are taken for the `var` of a block's function
	isInWith        bool
}

// Function tidies a function's tree.
func Function(fn *unit.Function, tree *draft.Tree) {
	t := tidier{Function: fn, tree: tree}
	for k, param := range tree.Params {
		tree.Params[k] = t.pattern(param)
	}
	t.statements(tree.Body)
	t.dropLastReturn(tree.Body)
}
