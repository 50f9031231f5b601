// Package minifier undoes what terser, esbuild and swc do to shorten code.
package minifier

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Tool is what the comment at the top calls them.
const Tool = "a minifier"

// Early are the transforms that give the other tools' code one shape, however it was spelt.
var Early = []transform.Transform{Literals, Comparisons, Statements}

// Late are those that would take the other tools' idioms apart, so they come when those are undone.
var Late = []transform.Transform{Branches, Leading, Loops, Negations, ModuleCalls}

// isSqueezed reports whether a function may have a minifier's shapes. In any other, the decompiler
// has chosen the author's. A parsed script has had no such help.
func isSqueezed(c *transform.Context, f *ast.Function) bool {
	return c.Source != nil || c.Obfuscated || c.Minified.Has(f)
}

func isAnySqueezed(c *transform.Context) bool {
	return c.Source != nil || c.Obfuscated || c.Minified != nil
}

// onExpressions makes a transform of a function that returns a node's replacement, or nil.
func onExpressions(name string, change func(*ast.Node, ast.Place) *ast.Node) transform.Transform {
	return transform.Transform{Tool: Tool, Name: name, Run: func(c *transform.Context) {
		if !isAnySqueezed(c) {
			return
		}
		c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
			if isSqueezed(c, at.In) {
				if changed := change(n, at); changed != nil {
					c.Changed()
					return changed
				}
			}
			return n
		})
	}}
}

// splitter returns the statements that one stands for. They are split again in their turn.
type splitter func(statement *ast.Node, in *ast.Function) (parts []*ast.Node, isSplit bool)

// onStatements makes a transform of a splitter.
func onStatements(name string, split splitter) transform.Transform {
	return transform.Transform{Tool: Tool, Name: name, Run: func(c *transform.Context) {
		if isAnySqueezed(c) {
			(&splitting{c, split}).function(c.Main)
		}
	}}
}

// splitting goes from the root down, so that it sees the blocks that it makes.
type splitting struct {
	*transform.Context
	split splitter
}

func (s *splitting) function(f *ast.Function) {
	for _, param := range f.Params {
		s.node(param, f)
	}
	s.node(f.Body, f)
}

func (s *splitting) node(n *ast.Node, in *ast.Function) {
	switch {
	case n == nil:
		return
	case n.SpellsFunction():
		s.function(n.Func())
	case !isSqueezed(s.Context, in):
	case n.Kind == ast.Block:
		s.block(n, in)
	case n.Kind == ast.If && n.Else().Is(ast.If):
		if parts, isSplit := s.split(n.Else(), in); isSplit {
			s.Changed()
			n.SetElse(block(parts...).From(n))
		}
	}
	for index, part := range n.Parts() {
		if isLoopHead := n.Kind == ast.For && index == 0 && part.Is(ast.Block); isLoopHead {
			for _, declaration := range part.Statements() {
				s.node(declaration, in)
			}
		} else {
			s.node(part, in)
		}
	}
	if lone := n.Else().Statements(); n.Kind == ast.If && len(lone) == 1 && lone[0].Kind == ast.If {
		n.SetElse(lone[0])
	}
}

func (s *splitting) block(n *ast.Node, in *ast.Function) {
	var done []*ast.Node
	var add func(parts []*ast.Node)
	add = func(parts []*ast.Node) {
		for _, part := range parts {
			if smaller, isSplit := s.split(part, in); isSplit {
				s.Changed()
				add(smaller)
			} else {
				done = append(done, part)
			}
		}
	}
	for index, statement := range n.Statements() {
		if parts, isSplit := s.split(statement, in); isSplit {
			s.Changed()
			done = append(done, n.Statements()[:index]...)
			add(parts)
			add(n.Statements()[index+1:])
			n.SetStatements(done)
			return
		}
	}
}

func block(statements ...*ast.Node) *ast.Node { return ast.Make(ast.Block, statements...) }

func asStatements(expressions []*ast.Node) (statements []*ast.Node) {
	for _, expression := range expressions {
		statements = append(statements, ast.NewStatement(expression))
	}
	return statements
}

// takeLeading replaces a Sequence by its last element, and returns the others as statements.
func takeLeading(sequence **ast.Node) []*ast.Node {
	elements := (*sequence).Elements()
	*sequence = elements[len(elements)-1]
	return asStatements(elements[:len(elements)-1])
}
