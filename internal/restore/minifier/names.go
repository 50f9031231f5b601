package minifier

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Names clears the names that a minifier or an obfuscator destroyed, so that they get made-up ones.
var Names = transform.Transform{Tool: Tool, Name: "destroyed names", Run: func(c *transform.Context) {
	if !c.Obfuscated && c.Minified == nil {
		return
	}
	read := functionsWhoseNameIsRead(c)
	keepsTop := hasAuthorsNamesAtTop(c)
	isLost := func(name string, in *ast.Function) bool {
		isShortened := c.Minified.Has(in) && (in != c.Main || !keepsTop)
		return minified.IsHexadecimal(name) || isShortened && minified.IsShort(name)
	}
	kept := map[*ast.Variable]bool{}
	for _, b := range c.Scopes().Bindings {
		v := b.Variable
		if f := b.Value().Func(); read[f] && f.Name == v.Name || v.Fixed || b.Scope == nil {
			kept[v] = true
			continue
		}
		// Names of one character are built in, so they are among those that a cache may not spell.
		isUnspelt := v.Source == ast.Placeholder && c.Minified.Has(b.Scope.Function)
		isOwn := v.Source == ast.FromCache || v.Source == ast.InferredName
		if isUnspelt || isOwn && isLost(v.Name, b.Scope.Function) && !strings.HasPrefix(v.Name, "#") {
			clearName(b)
			c.Changed()
		}
	}
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		f := n.Func()
		if f == nil || n.Kind == ast.Property || read[f] || at.Parent.IsMethod() {
			return n
		}
		if own := ownName(n); isLost(f.Name, at.In) && !kept[own] && ast.NameFromPlace(n, at.Parent) != f.Name {
			f.Name = ""
		}
		dropUnusedOwnName(c.Scopes(), n)
		return n
	})
}}

// hasAuthorsNamesAtTop is true where a tool left the top level alone, as they do by default.
func hasAuthorsNamesAtTop(c *transform.Context) bool {
	lead := 0
	for _, b := range c.Scopes().Bindings {
		switch v := b.Variable; {
		case b.Scope == nil || b.Scope.Function != c.Main || v.Fixed || v.Source == ast.MadeUp || minified.IsHexadecimal(v.Name):
		case minified.IsShort(v.Name):
			lead--
		case len(v.Name) > 3:
			lead++
		}
	}
	return lead > 0
}

func clearName(b *scope.Binding) {
	v := b.Variable
	if f := b.Value().Func(); f != nil && f.Name == v.Name {
		f.Name = ""
	}
	v.Name, v.Source, v.Reason, v.ReadOnly = "", ast.MadeUp, "", 0
}

// ownName is the variable that a function or class declares for itself.
func ownName(n *ast.Node) *ast.Variable {
	if n.Kind == ast.Closure {
		return n.Func().Self
	}
	return n.Var()
}

func dropUnusedOwnName(scopes *scope.Analysis, n *ast.Node) {
	own := ownName(n)
	if own == nil || own.Name != "" || n.Kind.IsStatement() {
		return
	}
	if b := scopes.Of(own); b.Reads > 0 || b.Writes > 1 {
		return
	}
	if n.Kind == ast.Closure {
		n.Func().Self = nil
	} else {
		n.SetVar(nil)
	}
}
