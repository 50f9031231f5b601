// Package transform is what the steps that undo a build tool have in common.
package transform

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/js/scope"
)

// Transform undoes one thing that a tool does. It leaves code alone unless it can show that the
// program behaves the same afterwards, and gives each new node the origin of one that it replaces.
// Names need no care: a variable without one gets one later, and so does one that would be misread.
type Transform struct {
	// Tool and Name are for the comment at the top: "a minifier", "commas as statements".
	Tool, Name string
	Run        func(*Context)
}

// Context is the program that transforms work on, one after another.
type Context struct {
	*ast.Program
	// Minified is the functions that were minified. Obfuscated says that an obfuscator's marks were seen.
	Minified   minified.Set
	Obfuscated bool
	// HasOtherFiles says that it will run with files that cannot be seen from here, and that may use its exports.
	HasOtherFiles bool
	// IsLoader, if set, reports whether a call is a bundle's way to require one of its modules.
	IsLoader func(call *ast.Node) bool
	// Remains is for the comment at the top: what was recognised and not undone. Add to it only in a
	// transform that runs once, after the others.
	Remains []string

	scopes  *scope.Analysis
	size    scope.Size
	changes int
}

// Scopes returns the analysis of the tree as the running transform found it.
func (c *Context) Scopes() *scope.Analysis {
	if c.scopes == nil {
		c.scopes = c.size.Analyze(c.Main, nil)
		c.size = c.scopes.Size()
	}
	return c.scopes
}

// Changed counts one change. A transform that changes the tree must call it.
func (c *Context) Changed() { c.changes++ }

// Reanalyze makes the next call of Scopes look at the tree as it is then.
func (c *Context) Reanalyze() { c.scopes = nil }

// Apply runs a transform, and returns how many changes it made.
func (c *Context) Apply(t Transform) int {
	c.changes = 0
	if t.Run(c); c.changes > 0 {
		c.Reanalyze()
	}
	return c.changes
}
