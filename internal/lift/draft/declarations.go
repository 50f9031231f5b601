package draft

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// IsFunctionDeclaration reports whether a statement is one.
func IsFunctionDeclaration(n *ast.Node) bool { return n.Kind == ast.DeclareFunction }

// takeHoisted moves the functions that V8 makes before an offset from a list to the front of another.
// They stand where the source has them, but exist from the start of their block.
func takeHoisted(list, hoisted []*ast.Node, before int32) (rest, all []*ast.Node) {
	isHoisted := func(n *ast.Node) bool { return IsFunctionDeclaration(n) && n.Origin.Offset < before }
	for _, n := range list {
		if isHoisted(n) {
			all = append(all, n)
		}
	}
	if all == nil {
		return list, hoisted
	}
	return slices.DeleteFunc(list, isHoisted), append(all, hoisted...)
}

// NeedsItsScope reports whether a statement can only be spelt as a declaration in its variable's own block.
// It ends a dead zone, or it is `f = f`: the copy of a block's function to the `var` that it hides.
func NeedsItsScope(statement *ast.Node) bool {
	a, needs := Assignment(statement), false
	if a == nil {
		return false
	}
	ast.EachTarget(a.Target(), func(target *ast.Node) {
		needs = needs || target.Has(Initializes) || isNamesake(target, a.Value())
	})
	return needs
}

// IsSwitchScope reports whether a block's scope can be the one between the braces of the switch that it ends with.
// The discriminant is outside those, so it must not see the scope.
func IsSwitchScope(block *ast.Node) bool {
	end := LastSwitch(block)
	if block.Kind != ast.Block || end == nil || len(end.Parts()) == 1 {
		return false
	}
	before := block.Statements()[:len(block.Statements())-1]
	return !slices.ContainsFunc(before, func(declaration *ast.Node) bool {
		return !IsFunctionDeclaration(declaration) || Contains(end.Discriminant(), 64, func(n *ast.Node) bool {
			return n.IsVariable(declaration.Var()) || n.Origin.Offset > block.Origin.Offset && (n.Func() != nil || n.Kind == ast.Identifier && n.Var().Name == "eval")
		})
	})
}

// LastSwitch returns the switch that a block ends with, whether or not that has a label; nil if there is none.
func LastSwitch(block *ast.Node) *ast.Node {
	end := Last(block.Statements())
	if end.Is(ast.Labelled) {
		end = end.Body()
	}
	if !end.Is(ast.Switch) {
		return nil
	}
	return end
}

// isNamesake reports whether two nodes are different captured variables of one name.
func isNamesake(x, y *ast.Node) bool {
	isCaptured := func(n *ast.Node) bool { return n.Kind == ast.Identifier && !IsRegister(n.Var()) }
	return isCaptured(x) && isCaptured(y) && x.Var() != y.Var() && x.Var().Name == y.Var().Name
}
