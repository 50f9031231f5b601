package tidy

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// moveScopeIntoLabel gives a block's statements and scope to the label that it ends with, if a statement in there needs that.
func (t *tidier) moveScopeIntoLabel(block *node) bool {
	k := len(block.Statements()) - 1
	for k >= 0 && draft.IsFunctionDeclaration(block.Statements()[k]) {
		k--
	}
	if k < 0 || block.Statements()[k].Kind != ast.Labelled || !slices.ContainsFunc(block.Statements()[k].Body().Statements(), draft.NeedsItsScope) {
		return false
	}
	labelled := block.Statements()[k]
	inner := labelled.Body()
	inner.SetStatements(slices.Concat(block.Statements()[:k], block.Statements()[k+1:], inner.Statements()))
	block.SetStatements([]*node{labelled})
	t.tree.Homes[inner] = t.tree.Homes[block]
	delete(t.tree.Homes, block)
	return true
}

// putSwitchLast moves the functions of a switch's scope in front of it, wherever its cases declare them.
func putSwitchLast(block *node) {
	k := slices.IndexFunc(block.Statements(), func(n *node) bool { return !draft.IsFunctionDeclaration(n) })
	if k < 0 || block.Statements()[k].Kind != ast.Switch {
		return
	}
	moved := *block
	if moved.SetStatements(slices.Concat(block.Statements()[:k], block.Statements()[k+1:], block.Statements()[k:k+1])); draft.IsSwitchScope(&moved) {
		block.SetStatements(moved.Statements())
	}
}

// placeDeclarations brings the statements that declare something into the block that has the scope.
func (t *tidier) placeDeclarations(block *node) {
	if t.moveScopeIntoLabel(block) {
		return
	}
	if putSwitchLast(block); !t.Info.Strict {
		t.restoreBlockFunctions(block)
	}
}

// mayBeVarOf reports whether a register can have the name of a block's function, and be a `var`.
func (t *tidier) mayBeVarOf(register, function *ast.Variable, block *node) bool {
	isTaken := register.Name != "" && register.Name != function.Name || t.blockVars[function.Name] != nil && t.blockVars[function.Name] != register
	if register.Key.Kind != ast.Register || isTaken || t.Local(register).HasDeadZone || countMentions(block, register) > 1 {
		return false
	}
	// What is used inside `with`, and was not looked for on its object, was declared there.
	for scope := t.ScopeAt(t.Local(register).LastRead); scope != nil && t.IsOwnScope(scope); scope = scope.Outer {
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
	if end := draft.Last(block.Statements()); end.Is(ast.Switch) {
		for _, c := range end.Cases() {
			lists = append(lists, c.Body().Statements())
		}
	}
	// A register does as well as a constant, unless it has to be between the braces of a switch, or
	// an assignment in place of the copy would look for its variable on the object of a `with`.
	isSwitch := len(t.tree.Homes[block]) > 0 && draft.IsSwitchScope(block)
	declarations := map[*ast.Variable][]*node{} // sloppy code may declare a name twice
	for _, n := range block.Statements() {
		if draft.IsFunctionDeclaration(n) && (!draft.IsRegister(n.Var()) || t.isInWith || isSwitch) {
			declarations[n.Var()] = append(declarations[n.Var()], n)
		}
	}
	var registers []*ast.Variable
	for _, mayGuess := range []bool{false, true} {
		for _, n := range slices.Concat(lists...) {
			outer, inner := draft.Assignment(n).Target().Var(), draft.Assignment(n).Value().Var()
			isCopy := draft.Assignment(n).Target().Is(ast.Identifier) && draft.Assignment(n).Value().Is(ast.Identifier) && outer != inner
			if !isCopy || len(declarations[inner]) == 0 || !t.takeAsVar(outer, inner, block, mayGuess && (t.isInWith || isSwitch)) {
				continue
			}
			declaration := declarations[inner][0]
			declarations[inner] = declarations[inner][1:]
			*n, declaration.Kind = *declaration, draft.Gone
			if n.Flags |= draft.CopiesToVar; draft.IsRegister(inner) && !isSwitch {
				registers = append(registers, inner)
			}
		}
	}
	block.SetStatements(slices.DeleteFunc(block.Statements(), func(n *node) bool { return n.Kind == draft.Gone }))
	for _, v := range registers {
		t.encloseUses(block, v)
	}
}

// takeAsVar reports whether a variable is the `var` of a block's function, and if so fixes both names.
func (t *tidier) takeAsVar(outer, function *ast.Variable, block *node, mayGuess bool) bool {
	switch {
	case !draft.IsRegister(outer):
		if outer.Name != function.Name {
			return false
		}
	case outer.Name == "" && outer.Key.Kind == ast.Register && t.Local(outer).Uses == 0:
		return true
	case mayGuess && t.mayBeVarOf(outer, function, block):
		outer.Name, outer.Source, outer.ReadOnly = function.Name, function.Source, function.ReadOnly
		t.Local(outer).Keyword = ast.Var
		grow.Put(&t.blockVars, outer.Name, outer)
	default:
		return false
	}
	t.Result.Fixed = append(t.Result.Fixed, outer, function)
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
	if part := list[first:end]; len(part) < len(list) && !slices.ContainsFunc(part, draft.NeedsItsScope) {
		inner := t.Block(slices.Clone(part))
		block.SetStatements(slices.Replace(list, first, end, inner))
	}
}

func countMentions(in *node, v *ast.Variable) (count int) {
	draft.Contains(in, draft.Everything, func(n *node) bool {
		if n.Var() == v {
			count++
		}
		return false
	})
	return count
}
