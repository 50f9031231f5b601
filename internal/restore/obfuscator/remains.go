package obfuscator

import (
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/restore/transform"
)

// sign is something that obfuscated code has, and that is still there.
type sign struct {
	one, several string
	isAt         func(*ast.Node) bool
}

var stateMachines = sign{"a state machine, as js-confuser makes", "state machines, as js-confuser makes", isStateMachine}

var signs = []sign{
	stateMachines,
	{"a block with flattened control flow", "blocks with flattened control flow", func(n *ast.Node) bool {
		return n.Kind == ast.Switch && nextCase.Match(n.Discriminant()) != nil && len(n.Cases()) > 0 && isText(n.Cases()[0].Test())
	}},
	{"a proxy function", "proxy functions", func(n *ast.Node) bool { return n.Kind == ast.Property && IsMark(n) }},
	{"a guard that is not as the obfuscator writes it, or a domain lock", "guards that are not as the obfuscator writes them, or domain locks",
		func(n *ast.Node) bool {
			return isGuardCall(n) && n.Arg(0).Is(ast.This) && n.Callee().Is(ast.Identifier) && len(n.Arg(1).Func().Params) == 0
		}},
}

// Remains says what is left of the obfuscation. It changes nothing.
func (o *Obfuscator) Remains(c *transform.Context) (remains []string) {
	const mostTables = 5
	remains = append(remains, o.refusals[:min(len(o.refusals), mostTables)]...)
	if more := len(o.refusals) - mostTables; more > 0 {
		remains = append(remains, fmt.Sprintf("%d more string tables", more))
	}
	wanted := signs
	if !c.Obfuscated {
		wanted = signs[:1]
	}
	counts := make([]int, len(wanted))
	c.Main.Walk(func(n *ast.Node) bool {
		for index, s := range wanted {
			if s.isAt(n) {
				counts[index]++
			}
		}
		return true
	})
	for index, count := range counts {
		if count == 1 {
			remains = append(remains, wanted[index].one)
		} else if count > 1 {
			remains = append(remains, fmt.Sprint(count, " ", wanted[index].several))
		}
	}
	return remains
}

// isStateMachine recognises `while (a + b + c !== 7) switch (a + b + c)`, which may be inside a `with`.
func isStateMachine(n *ast.Node) bool {
	if n.Kind != ast.For || !n.Test().IsOp(ast.Binary, ast.StrictNotEqual) && !n.Test().IsOp(ast.Binary, ast.NotEqual) {
		return false
	}
	choice := n.Body().First()
	if choice.Is(ast.With) {
		choice = choice.Body().First()
	}
	state := n.Test().Left()
	return (state.IsOp(ast.Binary, ast.Add) || state.Is(ast.Call)) && match.Equal(state, choice.Discriminant())
}
