package notes

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

type statementAt struct {
	offset    int32
	statement *ast.Node
}

// Statement returns the statement that an instruction is part of; nil if no node is from its function. An
// instruction that no node stands for works for the next that one does.
func (t *Tree) Statement(function int, offset int32) *ast.Node {
	if function >= len(t.statements) || len(t.statements[function]) == 0 {
		return nil
	}
	list := t.statements[function]
	i, _ := slices.BinarySearchFunc(list, offset, func(at statementAt, offset int32) int { return cmp.Compare(at.offset, offset) })
	return list[min(i, len(list)-1)].statement
}

// InstructionOf is the inverse of Statement. It fails for a statement that has no instruction of its own.
func (t *Tree) InstructionOf(statement *ast.Node) (first Target, ok bool) {
	ast.Walk(statement, func(n *ast.Node) bool {
		function, offset := int(n.Origin.Function), n.Origin.Offset
		isEarlier := !ok || function == int(first.Function) && offset < first.Offset
		if n.Origin.IsKnown() && isEarlier && t.Statement(function, offset) == statement {
			first, ok = InstructionTarget(function, offset), true
		}
		return n == statement || !n.SpellsFunction()
	})
	return first, ok
}

// statementTargets is InstructionOf for all statements of a decompiled program.
func (t *Tree) statementTargets() map[*ast.Node]Target {
	targets := map[*ast.Node]Target{}
	for function, list := range t.statements {
		for _, at := range slices.Backward(list) {
			targets[at.statement] = InstructionTarget(function, at.offset)
		}
	}
	return targets
}

// statementStarts is Statement and then InstructionOf, without the tree. It has a list for each function.
type statementStarts [][]statementStart

// statementStart holds for the instructions up to last.
type statementStart struct{ last, first int32 }

func (t *Tree) statementStarts() statementStarts {
	all, targets := make(statementStarts, len(t.statements)), t.statementTargets()
	for function, list := range t.statements {
		for i, at := range list {
			if i+1 == len(list) || list[i+1].statement != at.statement {
				all[function] = append(all[function], statementStart{at.offset, targets[at.statement].Offset})
			}
		}
	}
	return all
}

func (all statementStarts) of(instruction Target) Target {
	if int(instruction.Function) < len(all) && len(all[instruction.Function]) > 0 {
		list := all[instruction.Function]
		i, _ := slices.BinarySearchFunc(list, instruction.Offset, func(s statementStart, offset int32) int { return cmp.Compare(s.last, offset) })
		instruction.Offset = list[min(i, len(list)-1)].first
	}
	return instruction
}
