// Package check tests what every pass must leave true of a tree. A failure is a fault of the pass.
package check

import (
	"errors"
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/js/scope"
)

// maxFaults keeps the report of a broken pass readable.
const maxFaults = 5

// Program returns the first faults of a tree, each with the code that it is in. Variables need no names.
func Program(program *ast.Program) error {
	c := &checker{program: program, seen: map[*ast.Node]bool{}, spelt: map[*ast.Function]bool{}}
	program.Main.Walk(c.shape)
	if len(c.faults) == 0 { // the scopes of a tree with the wrong shape cannot be read
		c.variables(scope.AnalyzeWith(program.Main, c.setting))
	}
	return errors.Join(c.faults...)
}

type checker struct {
	program *ast.Program
	seen    map[*ast.Node]bool
	spelt   map[*ast.Function]bool
	faults  []error
}

func (c *checker) require(holds bool, n *ast.Node, fault string) bool {
	if !holds && len(c.faults) < maxFaults {
		c.faults = append(c.faults, fmt.Errorf("%s: the %v from function %d, offset %d: %.400s",
			fault, n.Kind, n.Origin.Function, n.Origin.Offset, textOf(n)))
	}
	return holds
}

func textOf(n *ast.Node) (text string) {
	defer func() {
		if recover() != nil {
			text = "(it cannot be printed)"
		}
	}()
	return printer.Text(n)
}

// setting checks what depends on the function that a node is in.
func (c *checker) setting(n, _ *ast.Node, in *scope.Scope) {
	isTopOfModule := in.Function == c.program.Main && c.program.Form == ast.Module
	switch {
	case in.Function.Failure != "":
	case n.Kind == ast.Await, n.Has(ast.Awaited):
		c.require(in.Function.Async || isTopOfModule, n, "it awaits in a function that is not async")
	case n.Kind == ast.Yield:
		c.require(in.Function.Generator, n, "it yields in a function that is no generator")
	case n.Kind == ast.With:
		c.require(!in.Strict, n, "it is in strict code")
	}
}

func (c *checker) variables(analysis *scope.Analysis) {
	globals := map[string]bool{}
	for _, b := range analysis.Bindings {
		v := b.Variable
		for use := range b.Uses() {
			if b.Scope == nil {
				isSupplied := v.Global || v.Fixed || v.Key.Kind == ast.Arguments
				c.require(isSupplied || c.hasFailures(), use.Node, "nothing declares its variable")
			} else if !v.Fixed {
				c.require(b.Scope.Contains(use.Scope), use.Node, "it is outside the scope of its variable")
			}
			if v.Global {
				c.require(!globals[v.Name], use.Node, "two variables stand for its global")
			}
		}
		globals[v.Name] = globals[v.Name] || v.Global
		isLexical := b.Keyword == scope.Let || b.Keyword == scope.Const || b.Keyword == scope.ClassName
		c.require(!isLexical || b.Declarations == 1, b.Node, "its variable is declared again")
	}
}

// hasFailures reports whether a function was given up, and its declarations with it.
func (c *checker) hasFailures() bool {
	for _, f := range c.program.Functions {
		if f != nil && f.Failure != "" {
			return true
		}
	}
	return false
}
