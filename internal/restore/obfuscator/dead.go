package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/restore/transform"
)

// DeadCode drops the branches that a comparison of two strings rules out: `if ("aBcDe" !== "aBcDe")`.
var DeadCode = step("dead code", func(c *transform.Context) {
	d := &deadCode{Context: c, decoys: helpers{}}
	c.Scopes()
	c.Main.Walk(d.visit)
	d.decoys.sweep(c)
})

type deadCode struct {
	*transform.Context
	decoys helpers
}

// outcome says what a test comes to, if that needs nothing but its own constants.
func outcome(test *ast.Node) (isTrue, isKnown bool) {
	if test.IsOp(ast.Unary, ast.Not) {
		isTrue, isKnown = outcome(test.Operand())
		return !isTrue, isKnown
	}
	if !test.Is(ast.Binary) || !test.Left().Is(ast.String) {
		return false, false
	}
	result := evaluate.Operator(test)
	return result.Is(ast.True), result.Is(ast.True) || result.Is(ast.False)
}

// visit goes from the root down, so that dead code is never looked into.
func (d *deadCode) visit(n *ast.Node) bool {
	for d.chooseExpression(n) {
		d.Changed()
	}
	switch {
	case n.Kind == ast.Block:
		n.SetStatements(d.statements(nil, n.Statements()))
	case n.Kind == ast.If && n.Else().Is(ast.If):
		if _, isKnown := outcome(n.Else().Test()); isKnown {
			n.SetElse(ast.Make(ast.Block, n.Else()).From(n))
		}
	}
	return true
}

// chooseExpression deals with the `?:` that a minifier makes of such an `if`.
func (d *deadCode) chooseExpression(n *ast.Node) bool {
	for index, part := range n.Parts() {
		var live *ast.Node
		switch isTrue, isKnown := outcome(part.First()); {
		case !isKnown:
			continue
		case part.Kind == ast.Conditional && isTrue:
			live = part.Then()
		case part.Kind == ast.Conditional:
			live = part.Else()
		case part.IsOp(ast.Binary, ast.And) && isTrue, part.IsOp(ast.Binary, ast.Or) && !isTrue:
			live = part.Right()
		case part.IsOp(ast.Binary, ast.And), part.IsOp(ast.Binary, ast.Or):
			live = ast.NewBoolean(isTrue).From(part)
		default:
			continue
		}
		if n.PartOf(index) == ast.CalleePart || n.IsOp(ast.Unary, ast.Delete) {
			live = asCallee(live)
		}
		n.Parts()[index] = live
		return true
	}
	return false
}

func (d *deadCode) statements(done, list []*ast.Node) []*ast.Node {
	isFirst := true
	for index, statement := range list {
		isTrue, isKnown := outcome(statement.Test())
		if statement.Kind != ast.If || !isKnown {
			done = append(done, statement)
			continue
		}
		if isFirst {
			d.noteDecoys(list, index, isTrue)
		}
		isFirst = false
		live, dead := statement.Then(), statement.Else()
		if !isTrue {
			live, dead = dead, live
		}
		rest := list[index+1:]
		dropped := []*ast.Node{dead}
		if !effect.Completes(live) {
			dropped = append(dropped, slices.DeleteFunc(slices.Clone(rest), isHoisted)...)
		}
		declarations, mayDrop := d.declarationsNeeded(dropped)
		if !mayDrop {
			done = append(done, statement)
			continue
		}
		d.Changed()
		isLast := !effect.Completes(live)
		done = d.statements(append(done, declarations...), contents(live))
		if isLast {
			return append(done, slices.DeleteFunc(rest, func(n *ast.Node) bool { return !isHoisted(n) })...)
		}
	}
	return done
}

func isHoisted(n *ast.Node) bool {
	return n.Kind == ast.DeclareFunction || n.Kind == ast.Import || n.Kind == ast.Export
}

// contents are the statements that can stand in a branch's place.
func contents(branch *ast.Node) []*ast.Node {
	disposes := func(n *ast.Node) bool { return n.IsOp(ast.Declare, ast.Using) || n.IsOp(ast.Declare, ast.AwaitUsing) }
	if branch != nil && (branch.Kind != ast.Block || slices.ContainsFunc(branch.Statements(), disposes)) {
		return []*ast.Node{branch}
	}
	return branch.Statements()
}

// declarationsNeeded returns the `var`s of dead statements that other code uses. If it uses anything
// else that they declare, they must stay.
func (d *deadCode) declarationsNeeded(dead []*ast.Node) (declarations []*ast.Node, mayDrop bool) {
	dead = slices.DeleteFunc(dead, func(n *ast.Node) bool { return n == nil })
	inside := scope.Analyze(&ast.Function{Body: ast.Make(ast.Block, dead...)})
	for _, b := range inside.Bindings {
		whole := d.Scopes().Of(b.Variable)
		if b.Scope == nil || whole.Reads == b.Reads && whole.Writes == b.Writes || whole.Keyword == scope.Parameter {
			continue
		}
		if b.Keyword != scope.Var {
			return nil, false
		}
		declarations = append(declarations, ast.Operation(ast.Declare, ast.Var, ast.NewIdentifier(b.Variable).From(b.Node)).From(b.Node))
	}
	return declarations, true
}
