package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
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
		needs = needs || target.Has(initializes) || isNamesake(target, a.Value())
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
			return n.IsVariable(declaration.Var()) || n.Origin.Offset > block.Origin.Offset && (n.Func() != nil || n.Kind == ast.Identifier && n.Var().Name == "eval")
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

// mayBeVarOf reports whether a register can have the name of a block's function, and be a `var`.
func (t *tidier) mayBeVarOf(register, function *ast.Variable, block *node) bool {
	isTaken := register.Name != "" && register.Name != function.Name || t.blockVars[function.Name] != nil && t.blockVars[function.Name] != register
	if register.Key.Kind != ast.Register || isTaken || t.local(register).hasDeadZone || countMentions(block, register) > 1 {
		return false
	}
	// What is used inside `with`, and was not looked for on its object, was declared there.
	for scope := t.scopeAt(t.registers[register.Key.Index].lastUse); scope != nil && t.isOwnScope(scope); scope = scope.Outer {
		if scope.Type == heap.WithScope {
			return false
		}
	}
	return true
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
	// A register does as well as a constant, unless it has to be between the braces of a switch, or
	// an assignment in place of the copy would look for its variable on the object of a `with`.
	isSwitch := len(t.homes[block]) > 0 && isSwitchScope(block)
	declarations := map[*ast.Variable][]*node{} // sloppy code may declare a name twice
	for _, n := range block.Statements() {
		if isFunctionDeclaration(n) && (!isRegister(n.Var()) || t.isInWith || isSwitch) {
			declarations[n.Var()] = append(declarations[n.Var()], n)
		}
	}
	var registers []*ast.Variable
	for _, mayGuess := range []bool{false, true} {
		for _, n := range slices.Concat(lists...) {
			outer, inner := assignment(n).Target().Var(), assignment(n).Value().Var()
			isCopy := assignment(n).Target().Is(ast.Identifier) && assignment(n).Value().Is(ast.Identifier) && outer != inner
			if !isCopy || len(declarations[inner]) == 0 || !t.takeAsVar(outer, inner, block, mayGuess && (t.isInWith || isSwitch)) {
				continue
			}
			declaration := declarations[inner][0]
			declarations[inner] = declarations[inner][1:]
			*n, declaration.Kind = *declaration, kindGone
			if n.Flags |= copiesToVar; isRegister(inner) && !isSwitch {
				registers = append(registers, inner)
			}
		}
	}
	block.SetStatements(slices.DeleteFunc(block.Statements(), func(n *node) bool { return n.Kind == kindGone }))
	for _, v := range registers {
		t.encloseUses(block, v)
	}
}

// takeAsVar reports whether a variable is the `var` of a block's function, and if so fixes both names.
func (t *tidier) takeAsVar(outer, function *ast.Variable, block *node, mayGuess bool) bool {
	switch {
	case !isRegister(outer):
		if outer.Name != function.Name {
			return false
		}
	case outer.Name == "" && outer.Key.Kind == ast.Register && t.local(outer).uses == 0:
		return true
	case mayGuess && t.mayBeVarOf(outer, function, block):
		outer.Name, outer.Source, outer.ReadOnly = function.Name, function.Source, function.ReadOnly
		t.local(outer).keyword = ast.Var
		put(&t.blockVars, outer.Name, outer)
	default:
		return false
	}
	t.result.fixed = append(t.result.fixed, outer, function)
	return true
}

// encloseUses gives a block's function a block again, so that it hides its `var` from no more than it did.
func (t *tidier) encloseUses(block *node, v *ast.Variable) {
	list := block.Statements()
	mentions := func(statement *node) bool { return countMentions(statement, v) > 0 }
	first, end := slices.IndexFunc(list, mentions), len(list)
	for end > first+1 && !mentions(list[end-1]) {
		end--
	}
	if part := list[first:end]; len(part) < len(list) && !slices.ContainsFunc(part, needsItsScope) {
		inner := t.block(slices.Clone(part))
		block.SetStatements(slices.Replace(list, first, end, inner))
	}
}

func countMentions(in *node, v *ast.Variable) (count int) {
	contains(in, everything, func(n *node) bool {
		if n.Var() == v {
			count++
		}
		return false
	})
	return count
}

// isNamesake reports whether two nodes are different captured variables of one name.
func isNamesake(x, y *node) bool {
	isCaptured := func(n *node) bool { return n.Kind == ast.Identifier && !isRegister(n.Var()) }
	return isCaptured(x) && isCaptured(y) && x.Var() != y.Var() && x.Var().Name == y.Var().Name
}
