package minifier

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// ModuleCalls spells `(0, x.f)(…)` as `x.f(…)` where x is a module, whose functions were imported by
// name. Of any other object the method might use `this`.
var ModuleCalls = transform.Transform{Tool: Tool, Name: "(0, x.f)(…)", Run: func(c *transform.Context) {
	c.Main.Walk(func(n *ast.Node) bool {
		callee := n.Callee()
		if n.Kind == ast.New || !callee.Is(ast.Sequence) {
			return true
		}
		parts := callee.Elements()
		if len(parts) == 2 && parts[0].Is(ast.Number) && parts[1].Is(ast.Member) && isModule(c, parts[1].Object(), maxDepth) {
			n.SetCallee(parts[1])
			c.Changed()
		}
		return true
	})
}}

func isModule(c *transform.Context, n *ast.Node, depth int) bool {
	switch {
	case depth == 0:
		return false
	case n.Is(ast.Identifier):
		return isWrapperParameter(c, n, "exports") || isModule(c, c.Scopes().Of(n.Var()).Value(), depth-1)
	case n.Is(ast.Call):
		isInterop := n.Callee().Is(ast.Identifier) && n.Arg(0).Is(ast.Call) && isModule(c, n.Arg(0), depth-1)
		return isInterop || isWrapperParameter(c, n.Callee(), "require") || c.IsLoader != nil && c.IsLoader(n)
	}
	return false
}

func isWrapperParameter(c *transform.Context, n *ast.Node, name string) bool {
	if !n.Is(ast.Identifier) {
		return false
	}
	b := c.Scopes().Of(n.Var())
	if b.Keyword != scope.Parameter || b.Scope.Function != c.Main {
		return n.Var().Name == name
	}
	for index, param := range c.Main.Params[:min(len(c.Main.Params), len(ast.WrapperParameters))] {
		if param.IsVariable(n.Var()) {
			return ast.WrapperParameters[index] == name
		}
	}
	return false
}
