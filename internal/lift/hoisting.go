package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

func isFunctionDeclaration(n *node) bool { return n.Kind == ast.DeclareFunction }

// takeHoisted moves the functions that V8 makes before an offset from a list to the front of another.
// They stand where the source has them, but exist from the start of their block.
func takeHoisted(list, hoisted []*node, before int32) (rest, all []*node) {
	isHoisted := func(n *node) bool { return isFunctionDeclaration(n) && n.Origin.Offset < before }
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

// needsItsScope reports whether a statement can only be spelt as a declaration in its variable's own block.
// It ends a dead zone, or it is `f = f`: the copy of a block's function to the `var` that it hides.
func needsItsScope(statement *node) bool {
	a, needs := assignment(statement), false
	if a == nil {
		return false
	}
	ast.EachTarget(a.Target(), func(target *node) {
		if value := a.Value(); target.Kind == ast.Identifier && !isRegister(target.Var()) {
			isCopy := value.Kind == ast.Identifier && value.Var() != target.Var() && !isRegister(value.Var()) && value.Var().Name == target.Var().Name
			needs = needs || isCopy || target.Has(initializes)
		}
	})
	return needs
}

// moveScopeIntoLabel gives a block's statements and scope to the label that it ends with, if a statement in there needs that.
func (t *tidier) moveScopeIntoLabel(block *node) bool {
	k := len(block.Statements()) - 1
	for k >= 0 && isFunctionDeclaration(block.Statements()[k]) {
		k--
	}
	if k < 0 || block.Statements()[k].Kind != ast.Labelled || !slices.ContainsFunc(block.Statements()[k].Body().Statements(), needsItsScope) {
		return false
	}
	labelled := block.Statements()[k]
	inner := labelled.Body()
	inner.SetStatements(slices.Concat(block.Statements()[:k], block.Statements()[k+1:], inner.Statements()))
	block.SetStatements([]*node{labelled})
	t.homes[inner] = t.homes[block]
	delete(t.homes, block)
	return true
}

// isSwitchScope reports whether a block's scope can be the one between the braces of the switch that it ends with.
// The discriminant is outside those, so it must not see the scope.
func isSwitchScope(block *node) bool {
	end := last(block.Statements())
	if block.Kind != ast.Block || !end.Is(ast.Switch) || len(end.Parts()) == 1 {
		return false
	}
	before := block.Statements()[:len(block.Statements())-1]
	return !slices.ContainsFunc(before, func(declaration *node) bool {
		return !isFunctionDeclaration(declaration) || contains(end.Discriminant(), 64, func(n *node) bool {
			return isVariable(n, declaration.Var()) || n.Origin.Offset > block.Origin.Offset && (n.Func() != nil || n.Kind == ast.Identifier && n.Var().Name == "eval")
		})
	})
}

// putSwitchLast moves the functions of a switch's scope in front of it, wherever its cases declare them.
func putSwitchLast(block *node) {
	k := slices.IndexFunc(block.Statements(), func(n *node) bool { return !isFunctionDeclaration(n) })
	if k < 0 || block.Statements()[k].Kind != ast.Switch {
		return
	}
	moved := *block
	if moved.SetStatements(slices.Concat(block.Statements()[:k], block.Statements()[k+1:], block.Statements()[k:k+1])); isSwitchScope(&moved) {
		block.SetStatements(moved.Statements())
	}
}

// placeDeclarations brings the statements that declare something into the block that has the scope.
func (t *tidier) placeDeclarations(block *node) {
	if t.moveScopeIntoLabel(block) {
		return
	}
	if putSwitchLast(block); !t.info.Strict {
		t.restoreBlockFunctions(block)
	}
}

// restoreBlockFunctions lets the declaration of a function in a sloppy block stand for V8's copy of
// it to the `var` of the same name, which JavaScript makes when it gets there.
func (t *tidier) restoreBlockFunctions(block *node) {
	lists := [][]*node{block.Statements()}
	if end := last(block.Statements()); end.Is(ast.Switch) {
		for _, c := range end.Cases() {
			lists = append(lists, c.Body().Statements())
		}
	}
	declarations := map[*ast.Variable][]*node{} // sloppy code may declare a name twice
	for _, n := range block.Statements() {
		if isFunctionDeclaration(n) && !isRegister(n.Var()) {
			declarations[n.Var()] = append(declarations[n.Var()], n)
		}
	}
	for _, list := range lists {
		for _, n := range list {
			a := assignment(n)
			if a == nil || a.Target().Kind != ast.Identifier || a.Value().Kind != ast.Identifier {
				continue
			}
			outer, inner := a.Target().Var(), a.Value().Var()
			if len(declarations[inner]) == 0 || outer == inner || !isRegister(outer) && outer.Name != inner.Name {
				continue
			}
			if isRegister(outer) {
				if outer.Name != "" || outer.Key.Kind != ast.Register || t.local(outer).uses > 0 {
					continue
				}
			} else {
				t.result.fixed = append(t.result.fixed, outer, inner)
			}
			declaration := declarations[inner][0]
			declarations[inner] = declarations[inner][1:]
			*n, declaration.Kind = *declaration, kindGone
			n.Flags |= explicit
		}
	}
	block.SetStatements(slices.DeleteFunc(block.Statements(), func(n *node) bool { return n.Kind == kindGone }))
}
