package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// openedOnce puts back the function around a guard's `once`, which a minifier has taken away:
// `var first = true; var once = function (self, f) {…}`.
var openedOnce = step("guards", func(c *transform.Context) {
	g := &guardFinder{Analysis: c.Scopes(), verdict: map[piece]bool{}, unused: helpers{}}
	c.Main.Walk(func(n *ast.Node) bool {
		if n.Is(ast.Sequence) && len(n.Elements()) == 2 && n.First().IsOp(ast.Assign, ast.NoOp) {
			if function := n.Elements()[1]; g.closeOnce(n.First().Target().Var(), n.First().Value(), function) {
				n.Become(function)
				c.Changed()
			}
		}
		list := n.Statements()
		for index, statement := range list {
			if flag, value := definition(statement); value.Is(ast.True) {
				g.closeOnce(flag, value, firstEvaluated(list[index+1:]))
			}
		}
		return true
	})
	g.unused.sweep(c)
})

// firstEvaluated returns the value that some statements begin with, or what is called there.
func firstEvaluated(list []*ast.Node) *ast.Node {
	next := slices.IndexFunc(list, func(n *ast.Node) bool { return !n.Is(ast.DeclareFunction) && !n.Is(ast.Declare) || n.Value() != nil })
	if next < 0 {
		return nil
	}
	_, value := definition(list[next])
	if value == nil {
		value = list[next].Value()
	}
	for value.Is(ast.Call) {
		value = value.Callee()
	}
	return value
}

// closeOnce takes a function that is made just after a variable is set to a value.
func (g *guardFinder) closeOnce(v *ast.Variable, value, place *ast.Node) (isClosed bool) {
	flag, function := g.Of(v), place
	if place.Is(ast.Sequence) && len(place.Elements()) == 2 && place.First().IsNumber(0) { // which keeps it from getting a name
		function = place.Elements()[1]
	}
	if !value.Is(ast.True) || !isPrivate(flag) || flag.Writes != 2 {
		return false
	}
	if !function.Is(ast.Closure) || len(function.Func().Params) != 2 || readsOf(v, function) != flag.Reads+1 {
		return false
	}
	own := &ast.Variable{}
	cloner := ast.Cloner{Variable: func(other *ast.Variable) *ast.Variable {
		if other == v {
			return own
		}
		return other
	}}
	around := flag.Scope.Function
	body := ast.Make(ast.Block,
		ast.Operation(ast.Declare, ast.Let, ast.NewIdentifier(own).From(value), value.Shallow()).From(value),
		ast.Make(ast.Return, cloner.Node(function)).From(function)).From(value)
	maker := ast.NewCall(ast.NewClosure(&ast.Function{Index: around.Index, Parent: around, Strict: around.Strict, Body: body}).From(value))
	if !g.is(once, maker, nil) {
		return false
	}
	place.Become(maker)
	g.unused.add(v)
	return true
}
