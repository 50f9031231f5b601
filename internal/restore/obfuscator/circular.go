package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// circularDecoys deals with dead code that changes the very proxy object by which it is dead. Under short names, a
// decoy's variable can happen to be that object's. If only such code could change the objects, none is ever the first to.
var circularDecoys = step("dead code", func(c *transform.Context) {
	a := &assumption{Analysis: c.Scopes(), used: map[*scope.Binding]bool{}, dead: map[*ast.Node]bool{}, tests: map[*ast.Node]*ast.Node{}}
	c.Main.Walk(a.visit)
	if len(a.tests) == 0 {
		return
	}
	written := newConstantObjects(c).written
	for b := range a.used {
		for use := range b.Uses() {
			isRead := use.Parent.Is(ast.Member) && use.Parent.Object() == use.Node && !written[use.Parent] && a.entry(use.Parent, 0) != nil
			if !isRead && !a.dead[use.Node] && use.Parent != b.Node {
				return
			}
		}
	}
	for statement, test := range a.tests {
		statement.SetTest(test)
		c.Changed()
	}
})

// assumption is what follows if each proxy object stays as it is declared.
type assumption struct {
	*scope.Analysis
	used  map[*scope.Binding]bool
	dead  map[*ast.Node]bool
	tests map[*ast.Node]*ast.Node // by their If, with strings for the objects' entries
}

func (a *assumption) visit(n *ast.Node) bool {
	list := n.Statements()
	for index, statement := range list {
		if !statement.Is(ast.If) || a.dead[statement] {
			continue
		}
		test := a.spelt(statement.Test())
		isTrue, isKnown := outcome(test)
		if !isKnown {
			continue
		}
		a.tests[statement] = test
		live, dead := statement.Then(), statement.Else()
		if !isTrue {
			live, dead = dead, live
		}
		dropped := []*ast.Node{dead}
		if !effect.Completes(live) {
			dropped = append(dropped, slices.DeleteFunc(slices.Clone(list[index+1:]), isHoisted)...)
		}
		for _, code := range dropped {
			ast.Walk(code, func(part *ast.Node) bool {
				a.dead[part] = true
				return true
			})
		}
	}
	return !a.dead[n]
}

// spelt returns a test as a comparison of two strings from the objects, or nil.
func (a *assumption) spelt(test *ast.Node) *ast.Node {
	if test.IsOp(ast.Unary, ast.Not) {
		if operand := a.spelt(test.Operand()); operand != nil {
			return ast.Operation(ast.Unary, ast.Not, operand).From(test)
		}
		return nil
	}
	comparison, operands := test, test.Parts()
	if test.Is(ast.Call) {
		comparison, operands = a.operation(test.Callee(), 0), test.Args()
	}
	isEquality := comparison.IsOp(ast.Binary, ast.StrictEqual) || comparison.IsOp(ast.Binary, ast.StrictNotEqual)
	if !isEquality || len(operands) != 2 {
		return nil
	}
	left, right := a.entry(operands[0], 0), a.entry(operands[1], 0)
	if !isText(left) || !isText(right) || !test.Is(ast.Call) && left == operands[0] && right == operands[1] {
		return nil
	}
	return ast.Operation(ast.Binary, comparison.Op, left.Shallow(), right.Shallow()).From(test)
}

// operation returns what a proxy does with two arguments, also where it passes them on to another.
func (a *assumption) operation(callee *ast.Node, depth int) *ast.Node {
	f := a.entry(callee, 0).Func()
	if !isOneReturn(f) || depth > longestRoute {
		return nil
	}
	isPassed := func(param, arg *ast.Node) bool { return param.Is(ast.Identifier) && arg.IsVariable(param.Var()) }
	if next := f.Body.First().Value(); next.Is(ast.Call) && len(f.Params) == 2 && slices.EqualFunc(f.Params, next.Args(), isPassed) {
		if f.Params[0].Var() != f.Params[1].Var() {
			return a.operation(next.Callee(), depth+1)
		}
	}
	return proxyOf(f)
}

// entry returns a string as it is, and for `object.key` what that is declared as.
func (a *assumption) entry(n *ast.Node, depth int) *ast.Node {
	if n.Is(ast.String) || n.Is(ast.Closure) && depth > 0 {
		return n
	}
	b := a.Of(n.Object().Var())
	if !n.Is(ast.Member) || !isPrivate(b) || !b.Node.Is(ast.Declare) || !isStorage(b.Node.Value()) || depth > longestRoute {
		return nil
	}
	for _, member := range slices.Backward(b.Node.Value().Members()) {
		if isText(n.Key()) && member.HasKey(n.Key().Text()) {
			a.used[b] = true
			return a.entry(member.Value(), depth+1)
		}
	}
	return nil
}
