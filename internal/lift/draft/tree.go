// Package draft is a function's tree before it is finished: the kinds and flags that one stage leaves
// for a later one, its labels, and the ways to make and to read its nodes.
package draft

import (
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// Tree is what the structure stage builds, and the later ones change.
type Tree struct {
	Params []*ast.Node
	Body   *ast.Node
	// Homes has the scopes whose variables a Block or a loop's head is to declare.
	Homes map[*ast.Node][]*heap.Scope
	// Globals are the variables that a script declares with `var` or `function`.
	Globals []*ast.Variable
	// SomeConstant stands for the constants that are assigned to, where the cache does not say which.
	SomeConstant *ast.Variable
	HasSwitch    bool
	Labels       []*Label

	arena *Arena
}

// Reset empties the tree, for a function whose nodes come from an arena.
func (t *Tree) Reset(arena *Arena) {
	const fewEnoughToClear = 8
	if len(t.Homes) > fewEnoughToClear {
		t.Homes = nil
	}
	clear(t.Homes)
	*t = Tree{arena: arena, Labels: t.Labels[:0], Homes: t.Homes}
}

// MaxDepth is about where V8's own parser runs out of stack.
const MaxDepth = 2000

// IsDeclarationScope reports whether a block has `var`s of its own, as a body does after parameters that are not simple.
func (t *Tree) IsDeclarationScope(n *ast.Node) bool {
	return len(t.Homes[n]) > 0 && t.Homes[n][0].DeclarationScope
}
