package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
)

var definesProperty = match.Statements("Object.defineProperty($target, $key, $descriptor);")

// definedOn returns the variable that a statement does nothing but define a constant or a getter on.
func definedOn(statement *ast.Node) *ast.Variable {
	holes := definesProperty.Match(statement)
	if holes == nil || !isInertValue(holes.Node("descriptor")) || ast.Contains(holes.Node("descriptor"), isBareName(holes.Node("descriptor"))) {
		return nil
	}
	if key := holes.Node("key"); !key.Is(ast.String) && !key.Object().IsGlobal("Symbol") {
		return nil
	}
	return holes.Node("target").Var()
}

// isBareName finds a variable that is the value of one of an object's members, and so is read at once.
func isBareName(object *ast.Node) func(*ast.Node) bool {
	return func(n *ast.Node) bool {
		return n.Is(ast.Property) && n.Value().Is(ast.Identifier) && slices.Contains(object.Members(), n)
	}
}

// isInertValue reports whether evaluating an expression runs no code of the program.
func isInertValue(value *ast.Node) bool {
	switch {
	case value == nil, value.Kind.IsLiteral(), value.Is(ast.Closure), value.Is(ast.RegExp), value.Is(ast.Identifier):
		return true
	case value.Is(ast.Object), value.Is(ast.Array), value.Is(ast.Property) && !value.Has(ast.Computed):
		return !slices.ContainsFunc(value.Parts(), func(part *ast.Node) bool { return !isInertValue(part) })
	}
	return false
}

// sinkNamespaces moves each namespace object, which webpack makes before all the concatenated
// modules, down to the first statement that uses it.
func sinkNamespaces(list []*ast.Node) []*ast.Node {
	groups := map[*ast.Variable][]*ast.Node{}
	inGroup := map[*ast.Node]bool{}
	for index := 0; index+1 < len(list); index++ {
		v, value := list[index].Target().Var(), list[index].Value()
		if !list[index].Is(ast.Declare) || v == nil || !value.Is(ast.Object) || len(value.Members()) > 0 {
			continue
		}
		end := index + 1
		for end < len(list) && definedOn(list[end]) == v {
			end++
		}
		if end > index+1 {
			groups[v] = list[index:end]
		}
	}
	if len(groups) == 0 {
		return list
	}
	for _, group := range groups {
		for _, statement := range group {
			inGroup[statement] = true
		}
	}
	rest := slices.DeleteFunc(slices.Clone(list), func(statement *ast.Node) bool { return inGroup[statement] })
	return insertBeforeUse(rest, groups, declaredIn(list, groups))
}

// declaredIn returns the variables of the groups in the order of a list.
func declaredIn(list []*ast.Node, groups map[*ast.Variable][]*ast.Node) (order []*ast.Variable) {
	for _, statement := range list {
		if v := statement.Target().Var(); groups[v] != nil && groups[v][0] == statement {
			order = append(order, v)
		}
	}
	return order
}

// insertBeforeUse puts each group of statements before the first of a list that can reach its variable,
// also through a function that is declared later. One that nothing uses comes first.
func insertBeforeUse(list []*ast.Node, groups map[*ast.Variable][]*ast.Node, order []*ast.Variable) []*ast.Node {
	functions := map[*ast.Variable]*ast.Node{}
	for _, statement := range list {
		if statement.Is(ast.DeclareFunction) {
			functions[statement.Var()] = statement
		}
	}
	var sorted []*ast.Node
	var visit func(n *ast.Node) bool
	visit = func(n *ast.Node) bool {
		v := n.Var()
		if group := groups[v]; group != nil {
			delete(groups, v)
			for _, statement := range group {
				ast.Walk(statement, visit)
			}
			sorted = append(sorted, group...)
		} else if function := functions[v]; function != nil {
			delete(functions, v)
			if function != n {
				function.Func().Walk(visit)
			}
		}
		return true
	}
	for _, statement := range list {
		ast.Walk(statement, visit)
		sorted = append(sorted, statement)
	}
	var unused []*ast.Node
	for _, v := range order {
		unused = append(unused, groups[v]...)
	}
	return append(unused, sorted...)
}

// sinkBareVariables moves each `var x;`, which the decompiler puts first, down to the first statement that uses it.
func sinkBareVariables(list []*ast.Node) []*ast.Node {
	groups := map[*ast.Variable][]*ast.Node{}
	rest := slices.DeleteFunc(slices.Clone(list), func(statement *ast.Node) bool {
		v := statement.Target().Var()
		if isBareVariable(statement) && groups[v] == nil {
			groups[v] = []*ast.Node{statement}
			return true
		}
		return false
	})
	return insertBeforeUse(rest, groups, declaredIn(list, groups))
}
