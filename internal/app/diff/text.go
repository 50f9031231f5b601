package diff

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
)

// A copier makes the tree that is printed for a function. The programs may be shared, so they stay as they are.
type copier struct {
	rename func(*ast.Variable) *ast.Variable
	// shown has the functions that keep their bodies.
	shown  map[*ast.Function]*unit
	elided map[*ast.Function]bool
}

// text prints a unit with the bodies of those inner functions that, like itself, have no match.
func text(u *unit, form ast.ProgramForm, rename func(*ast.Variable) *ast.Variable) string {
	c := copier{rename, map[*ast.Function]*unit{}, map[*ast.Function]bool{}}
	c.show(u)
	options := printer.Options{Elide: func(f *ast.Function) bool { return c.elided[f] }}
	if u.holder == nil {
		return string(printer.New(&ast.Program{Form: form, Main: c.function(u.f)}).Program(options).Text)
	}
	return string(new(printer.Printer).Node(c.node(u.holder), nil, options).Text)
}

func (c *copier) show(u *unit) {
	c.shown[u.f] = u
	for _, child := range u.children {
		if u.match == nil && child.match == nil && child.part == "" {
			c.show(child)
		}
	}
}

func (c *copier) function(f *ast.Function) *ast.Function {
	copied := *f
	copied.Self, copied.Params, copied.Body = c.rename(f.Self), c.nodes(f.Params), ast.Make(ast.Block)
	if c.elided[&copied] = c.shown[f] == nil; c.shown[f] != nil {
		copied.Body.SetStatements(c.nodes(slices.DeleteFunc(slices.Clone(c.shown[f].statements), func(n *ast.Node) bool {
			return n.Kind == ast.DeclareFunction && c.shown[n.Func()] == nil
		})))
	}
	return &copied
}

func (c *copier) nodes(all []*ast.Node) []*ast.Node {
	copies := make([]*ast.Node, len(all))
	for i, n := range all {
		copies[i] = c.node(n)
	}
	return copies
}

func (c *copier) node(n *ast.Node) *ast.Node {
	if n == nil {
		return nil
	}
	if isSum(n) {
		terms := c.nodes(joinedTerms(n))
		for _, term := range terms[1:] {
			terms[0] = ast.Operation(ast.Binary, ast.Add, terms[0], term)
		}
		return terms[0]
	}
	copied := *n
	copied.SetVar(c.rename(n.Var()))
	copied.SetParts(c.nodes(n.Parts()))
	if n.Kind == ast.Closure || n.Kind == ast.DeclareFunction {
		copied.SetFunc(c.function(n.Func()))
	}
	return &copied
}

func keepName(v *ast.Variable) *ast.Variable { return v }

// renamer gives an old function's variables the names that they have now, so that only real
// changes show. One that is gone gets a suffix if its name is now another's.
func (c *comparison) renamer(old *unit) func(*ast.Variable) *ast.Variable {
	taken := map[string]bool{}
	for _, t := range old.tokens {
		if now := c.newOf[t.v]; now != nil {
			taken[now.Name] = true
		}
	}
	for _, t := range old.match.tokens {
		// Two that each have no match may as well look alike, if they are the function's own.
		if t.v != nil && (c.oldOf[t.v] != nil || int(t.v.Key.Function) != old.match.f.Index) {
			taken[t.v.Name] = true
		}
	}
	return func(v *ast.Variable) *ast.Variable {
		if now := c.newOf[v]; now != nil && !c.renamed[v] {
			return now
		}
		if v == nil || v.Fixed || !taken[v.Name] {
			return v
		}
		gone := *v
		gone.Name += "_old"
		return &gone
	}
}
