package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/match"
)

// choice is one case of a machine's switch; its test is nil for the default.
type choice struct{ test, jump *ast.Node }

// asSwitch makes one statement of blocks that begin together with a dispatch to their ends, and of what follows them:
//
//	b: { a: { if (x === 1) break a; if (x === 2) break b; break end; } first } second
func asSwitch(outermost *ast.Node, rest []*ast.Node) *ast.Node {
	var labels []*ast.Variable // innermost first
	var bodies [][]*ast.Node
	if !outermost.Is(ast.Labelled) {
		return nil
	}
	list := append(one(outermost), rest...)
	for first := nth(list, 0); first.Is(ast.Labelled) && first.Body().Is(ast.Block); first = nth(list, 0) {
		labels, bodies = slices.Insert(labels, 0, first.Var()), slices.Insert(bodies, 0, list[1:])
		list = first.Body().Statements()
	}
	discriminant, choices := readDispatch(list)
	if len(labels) == 0 || len(choices) == 0 || len(choices) < 3 && !nth(list, 0).Is(ast.Switch) {
		return nil
	}
	n := ast.Make(ast.Switch, discriminant).From(outermost)
	add := func(c choice, body []*ast.Node) {
		n.Append(ast.Make(ast.Case, c.test, block(c.jump, body...)).From(c.jump))
	}
	var leaving []choice
	for _, c := range choices {
		if !slices.Contains(labels, c.jump.Var()) {
			leaving = append(leaving, c)
		}
	}
	for index, label := range labels {
		here := slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return c.jump.Var() != label })
		if len(here) == 0 || jumpsTo(label, outermost) != len(here) {
			return nil
		}
		for _, c := range here[:len(here)-1] {
			add(c, nil)
		}
		add(here[len(here)-1], bodies[index])
	}
	ordinary := n.Cases()
	n.SetCases(nil)
	for _, c := range leaving {
		if c.test != nil {
			add(c, one(c.jump))
		}
	}
	n.Append(ordinary...)
	for _, c := range leaving {
		if c.test == nil {
			if effect.Completes(last(ordinary).Body()) {
				last(ordinary).Body().Append(ast.Make(ast.Break).From(c.jump))
			}
			add(c, one(c.jump))
		}
	}
	if !keepsOrder(n.Cases(), choices) || slices.ContainsFunc(bodies, hasPlainBreak) {
		return nil
	}
	return n
}

func hasPlainBreak(list []*ast.Node) (found bool) {
	for _, statement := range list {
		walkOwn(statement, func(n *ast.Node) bool {
			found = found || n.Kind == ast.Break && n.Var() == nil
			return n.Kind.IsStatement() && !n.Kind.IsLoop() && n.Kind != ast.Switch
		})
	}
	return found
}

// keepsOrder reports whether the tests are made in the order of the dispatch, or are different constants.
func keepsOrder(cases []*ast.Node, choices []choice) bool {
	var tests []*ast.Node
	for _, clause := range cases {
		if clause.Test() != nil {
			tests = append(tests, clause.Test())
		}
	}
	if slices.EqualFunc(tests, choices[:len(choices)-1], func(test *ast.Node, c choice) bool { return test == c.test }) {
		return true
	}
	type constant struct {
		kind   ast.Kind
		text   string
		number float64
	}
	seen := map[constant]bool{}
	return !slices.ContainsFunc(tests, func(test *ast.Node) bool {
		key := constant{test.Kind, test.Text(), test.Num()}
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated || !test.Kind.IsLiteral()
	})
}

func isJump(n *ast.Node) bool { return (n.Is(ast.Break) || n.Is(ast.Continue)) && n.Var() != nil }

// readDispatch reads a switch whose cases only jump, or the same as `if`s, and the jump after it.
func readDispatch(list []*ast.Node) (discriminant *ast.Node, choices []choice) {
	if len(list) < 2 || !isJump(last(list)) {
		return nil, nil
	}
	otherwise := choice{nil, last(list)}
	if n := list[0]; n.Is(ast.Switch) && len(list) == 2 {
		for _, clause := range n.Cases() {
			if clause.Test() == nil || !isJump(only(clause.Body())) {
				return nil, nil
			}
			choices = append(choices, choice{clause.Test(), only(clause.Body())})
		}
		return n.Discriminant(), append(choices, otherwise)
	}
	var subject *ast.Node
	for index, n := range list[:len(list)-1] {
		if !n.Is(ast.If) || n.Else() != nil || !isJump(only(n.Then())) || !n.Test().IsOp(ast.Binary, ast.StrictEqual) {
			return nil, nil
		}
		left, test := n.Test().Left(), n.Test().Right()
		if left.Kind.IsLiteral() {
			left, test = test, left
		}
		if index == 0 {
			if discriminant, subject = left, left; left.IsOp(ast.Assign, ast.NoOp) {
				subject = left.Target()
			}
		} else if !match.Equal(subject, left) {
			return nil, nil
		}
		// Babel's old runtime keeps it in the context.
		holder := subject
		if subject.Is(ast.Member) && temporaryKey().MatchString(subject.Key().Text()) {
			holder = subject.Object()
		}
		if !holder.Is(ast.Identifier) || countUses(holder.Var(), test) > 0 {
			return nil, nil
		}
		choices = append(choices, choice{test, only(n.Then())})
	}
	return discriminant, append(choices, otherwise)
}
