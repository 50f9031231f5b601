package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

// Terser writes a lazy module as one expression where it can, and puts that in the place of its only call.

// lazyExpression is `has ? result : (has = 1, …)` or `(has || (has = 1, …), result)`.
type lazyExpression struct {
	whole *ast.Node
	// steps is the Sequence that begins with `has = 1`.
	has, steps, result *ast.Node
}

func asLazyExpression(n *ast.Node) *lazyExpression {
	var e lazyExpression
	switch {
	case n.Is(ast.Conditional):
		e = lazyExpression{n, n.Test(), n.Else(), n.Then()}
	case n.Is(ast.Sequence) && len(n.Elements()) == 2 && n.First().IsOp(ast.Binary, ast.Or):
		e = lazyExpression{n, n.First().Left(), n.First().Right(), n.Elements()[1]}
	default:
		return nil
	}
	sets := e.steps.First()
	if !e.has.Is(ast.Identifier) || !e.steps.Is(ast.Sequence) || !sets.IsOp(ast.Assign, ast.NoOp) {
		return nil
	}
	if !sets.Target().IsVariable(e.has.Var()) || !sets.Value().IsNumber(1) {
		return nil
	}
	return new(e)
}

// statements are a function's that returns the same, in the first of the rollupForms.
func (e *lazyExpression) statements() []*ast.Node {
	returns := func(value *ast.Node) *ast.Node { return ast.Make(ast.Return, value).From(value) }
	steps, last := e.steps.Elements(), ast.Clone(e.result)
	if e.whole.Is(ast.Conditional) {
		steps, last = steps[:len(steps)-1], steps[len(steps)-1]
	}
	list := []*ast.Node{ast.Make(ast.If, e.has, ast.Make(ast.Block, returns(e.result)).From(e.has), nil).From(e.has)}
	for _, step := range steps {
		list = append(list, ast.NewStatement(step))
	}
	return append(list, returns(last))
}

// spelledOut gives a function's statements without a lazyExpression as its result.
func spelledOut(list []*ast.Node) []*ast.Node {
	last := len(list) - 1
	if last < 0 || !list[last].Is(ast.Return) {
		return list
	}
	if e := asLazyExpression(list[last].Value()); e != nil {
		return slices.Concat(list[:last], e.statements())
	}
	return list
}

// carving is the function that was put around a lazyExpression, to see whether that is a module.
type carving struct{ *ast.Function }

func (c *carving) putBack() *ast.Node { return c.Body.First().Value() }

var splitLazyExpression = match.Statements("if (!$has) { $has = 1; $$steps; }")

// joinInlined undoes what the minifier's transforms made of `const x = (has || (has = 1, …), result)`.
func (d *Draft) joinInlined(top *ast.Function) {
	d.Scopes()
	top.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		for index := 0; index+1 < len(list); index++ {
			holes, next := splitLazyExpression.Match(list[index]), list[index+1]
			if holes == nil || !next.Is(ast.Declare) || !d.isFlagOf(holes.Node("has"), top) || !isResultOf(next.Value(), list[index]) {
				continue
			}
			var steps []*ast.Node
			for _, statement := range list[index].Then().Statements() {
				if statement.Is(ast.Expression) {
					steps = append(steps, statement.Value())
				}
			}
			if len(steps) == len(list[index].Then().Statements()) {
				guard := ast.Operation(ast.Binary, ast.Or, holes.Node("has"), ast.Make(ast.Sequence, steps...).From(steps[0])).From(steps[0])
				next.SetValue(ast.Make(ast.Sequence, guard, next.Value()).From(guard))
				list[index] = nil
			}
		}
		return slices.DeleteFunc(list, func(statement *ast.Node) bool { return statement == nil })
	})
}

// isFlagOf reports whether a node is a variable of top that is read once and set once.
func (d *Draft) isFlagOf(n *ast.Node, top *ast.Function) bool {
	b := d.Scopes().Of(n.Var())
	return b != nil && b.Scope != nil && b.Scope.Node == top.Body && b.Reads == 1 && b.Writes == 1
}

// isResultOf reports whether a value is `holder` or `holder.exports`, with a holder that some code works on.
func isResultOf(value, code *ast.Node) bool {
	if value.HasKey("exports") {
		value = value.Object()
	}
	return value.Is(ast.Identifier) && mentions(code, value.Var())
}

// carveInlined makes `(function () { return … })()` of each lazyExpression that is not a function's whole text.
// It returns those calls.
func (d *Draft) carveInlined(top *ast.Function) map[*ast.Node]*carving {
	calls := map[*ast.Node]*carving{}
	d.joinInlined(top)
	top.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if asLazyExpression(n) == nil || at.Parent.Is(ast.Return) || at.IsCallee() {
			return n
		}
		if at.In.Async || at.In.Generator || usesFrame(n) || ast.Contains(n, scope.IsDirectEval) {
			return n
		}
		body := ast.Make(ast.Block, ast.Make(ast.Return, n).From(n)).From(n)
		f := &ast.Function{Index: at.In.Index, Parent: at.In, Strict: at.In.Strict, Body: body}
		call := ast.NewCall(ast.NewClosure(f).From(n))
		calls[call] = &carving{f}
		return call
	})
	if len(calls) > 0 {
		d.Reanalyze()
	}
	return calls
}
