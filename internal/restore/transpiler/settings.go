package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// settings are the assignments that lead up to a loop. Minifiers and V8 move them in and out of its head at will.
type settings struct {
	// start is the index of the first of them in their list.
	start      int
	statements []*ast.Node
	isTaken    map[*ast.Variable]*ast.Node // the statement
}

// maxSettings is more than any lowered loop has before it, with those of its neighbours.
const maxSettings = 12

// settingsOf gathers those before a statement, and those in its head if it is a loop.
func settingsOf(list []*ast.Node, index int) *settings {
	s := &settings{start: index, isTaken: map[*ast.Variable]*ast.Node{}}
	for ; s.start > 0 && index-s.start < maxSettings; s.start-- {
		if v, _ := assignedVariable(list[s.start-1]); v == nil && !isBareDeclaration(list[s.start-1]) {
			break
		}
	}
	s.statements = slices.Concat(list[s.start:index], headOf(unlabelled(list[index])))
	return s
}

// statementOf is the last that sets a variable; nil if none does.
func (s *settings) statementOf(n *ast.Node) *ast.Node {
	for _, statement := range slices.Backward(s.statements) {
		if v, _ := assignedVariable(statement); v != nil && n.IsVariable(v) {
			return statement
		}
	}
	return nil
}

// take returns the value that a variable has at the loop, and notes that its statement is to go.
func (s *settings) take(n *ast.Node) *ast.Node {
	statement := s.statementOf(n)
	if statement != nil {
		s.isTaken[n.Var()] = statement
	}
	_, value := assigned(statement)
	return value
}

func (s *settings) hasTaken(statement *ast.Node) bool {
	v, _ := assignedVariable(statement)
	return v != nil && s.isTaken[v] == statement
}

// others are the statements that stay.
func (s *settings) others() []*ast.Node {
	return slices.DeleteFunc(slices.Clone(s.statements), s.hasTaken)
}

// isPrivateTo reports whether the variables that were taken, but for one, have no use outside their statements and a loop.
func (s *settings) isPrivateTo(j *job, loop *ast.Node, except *ast.Variable) bool {
	code := []*ast.Node{loop.Test(), loop.Step(), loop.Body()}
	for _, statement := range s.isTaken {
		code = append(code, statement)
	}
	for v := range s.isTaken {
		if v != except && !j.isUsedOnlyIn(v, code) {
			return false
		}
	}
	return true
}

// isLast reports whether only constants are set after a variable, so that its value can be evaluated later.
func (s *settings) isLast(n *ast.Node) bool {
	for _, statement := range s.statements[slices.Index(s.statements, s.statementOf(n))+1:] {
		v, value := assignedVariable(statement)
		_, moved := assigned(s.statementOf(n))
		isConstant := v != nil && (value.Kind.IsLiteral() || isUndefined(value)) && (s.hasTaken(statement) || countUses(v, moved) == 0)
		if !isConstant && !isBareDeclaration(statement) {
			return false
		}
	}
	return true
}
