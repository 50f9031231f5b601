package notes

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

type statementAt struct {
	offset    int32
	statement *ast.Node
	// isFieldKey marks an entry that is only for classesV1.
	isFieldKey bool
}

// statementIndex has, for each function, the innermost statement of each offset, in order of offsets.
type statementIndex [][]statementAt

func indexStatements(program *ast.Program) (statementIndex, classesV1) {
	x, classes := make(statementIndex, len(program.Functions)), classesV1{}
	x.function(program.Main)
	for i, list := range x {
		slices.SortStableFunc(list, func(a, b statementAt) int { return cmp.Compare(a.offset, b.offset) })
		classes.collect(i, list)
		list = slices.DeleteFunc(list, func(at statementAt) bool { return at.isFieldKey })
		x[i] = slices.Clone(slices.CompactFunc(list, func(a, b statementAt) bool { return a.offset == b.offset }))
	}
	return x, classes
}

func (x statementIndex) function(f *ast.Function) {
	x.nodes(f.Params, nil)
	x.node(f.Body, nil)
}

func (x statementIndex) nodes(list []*ast.Node, statement *ast.Node) {
	for _, n := range list {
		x.node(n, statement)
	}
}

func isCommentable(n *ast.Node) bool {
	return n.Kind.IsStatement() && n.Kind != ast.Block && n.Kind != ast.Comment && n.Kind != ast.Specifier
}

func (x statementIndex) node(n, statement *ast.Node) {
	if n != nil && isCommentable(n) {
		statement = n
	}
	x.partOf(statement, n)
}

// partOf notes a node after its parts, so that the innermost statement with an offset gets it.
func (x statementIndex) partOf(statement, n *ast.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case ast.Closure, ast.DeclareFunction:
		x.function(n.Func())
	case ast.Class, ast.DeclareClass:
		x.class(n, statement)
	case ast.For, ast.ForIn, ast.ForOf:
		x.loopHead(n.First(), statement)
		x.nodes(n.Parts()[1:], statement)
	default:
		x.nodes(n.Parts(), statement)
	}
	if at := n.Origin; at.IsKnown() && statement != nil && n.Kind != ast.Block && int(at.Function) < len(x) {
		x[at.Function] = append(x[at.Function], statementAt{offset: at.Offset, statement: statement})
	}
}

// loopHead is for the declarations that are no statements in the text, though they are in the tree.
func (x statementIndex) loopHead(head, loop *ast.Node) {
	if !head.Is(ast.Block) {
		x.partOf(loop, head)
		return
	}
	for _, declaration := range head.Parts() {
		x.partOf(loop, declaration)
	}
}

func (x statementIndex) class(n, statement *ast.Node) {
	x.node(n.Heritage(), statement)
	for _, member := range n.Members() {
		x.noteFieldKey(n, member.Key(), statement)
		if x.node(member.Key(), statement); member.Op == ast.Field && member.Func() != nil {
			x.node(member.Value(), nil) // the initializer's code
		} else {
			x.node(member.Value(), statement)
		}
	}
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
