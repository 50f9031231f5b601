package edits

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// The edits that move nodes, each of which leaves a tree of a shape that the decompiler could make.

// listOf returns the list that a node ends with, unless its length or order is fixed, and the parts before it.
func listOf(s site) (before, list []*ast.Node) {
	if s.Kind == ast.Template || s.Kind == ast.Block && s.Parent != nil && s.Place.Part == ast.InitPart {
		return nil, nil
	}
	list = slices.Clone(s.List())
	return slices.Clip(s.Parts()[:len(s.Parts())-len(list)]), list
}

func (e *editor) remove(s site) bool {
	before, list := listOf(s)
	if len(list) == 0 || s.Kind == ast.Sequence && len(list) <= 2 {
		return e.removeOptionalPart(s)
	}
	index := e.random.IntN(len(list))
	s.SetParts(append(before, slices.Delete(list, index, index+1)...))
	return true
}

var optionalParts = map[ast.Kind][]ast.Part{
	ast.If: {ast.ElsePart}, ast.For: {ast.InitPart, ast.StepPart}, ast.Try: {ast.CatchParamPart, ast.FinallyPart},
	ast.Return: {ast.ValuePart}, ast.Declare: {ast.ValuePart}, ast.Yield: {ast.OperandPart}, ast.Case: {ast.TestPart},
}

func (e *editor) removeOptionalPart(s site) bool {
	if optionalParts[s.Kind] == nil {
		return false
	}
	part := pick(e.random, optionalParts[s.Kind])
	if s.Node.Part(part) == nil {
		return false
	}
	*s.Ref(part) = nil
	return true
}

func (e *editor) repeat(s site) bool {
	before, list := listOf(s)
	if len(list) == 0 {
		return false
	}
	index := e.random.IntN(len(list))
	s.SetParts(append(before, slices.Insert(list, index, ast.Clone(list[index]))...))
	return true
}

func (e *editor) swap(s site) bool {
	parts := s.Parts()
	switch before, list := listOf(s); {
	case len(list) > 1:
		parts = parts[len(before)+e.random.IntN(len(list)-1):]
	case s.Kind == ast.Conditional, s.Kind == ast.If && s.Else().Is(ast.Block):
		parts = parts[1:]
	case s.Kind != ast.Binary:
		return false
	}
	parts[0], parts[1] = parts[1], parts[0]
	return true
}

// isValue reports whether any expression may stand where a node does.
func isValue(s site) bool {
	switch s.Kind {
	case ast.PrivateName, ast.Super, ast.Hole, ast.Property, ast.Spread:
		return false
	}
	switch {
	case s.Kind > ast.Yield || s.Parent == nil || s.Parent.IsMethod() || s.Parent.Kind.IsPattern() || s.Parent.Kind == ast.Chain:
		return false
	case s.Place.Part == ast.KeyPart:
		return s.Parent.Kind == ast.Member || s.Parent.Has(ast.Computed)
	case s.Parent.Kind == ast.Template, s.Parent.Kind == ast.RegExp, s.Parent.Kind == ast.Specifier:
		return !s.Is(ast.String) && s.Parent.Kind == ast.Template
	}
	isTarget := s.Place.Part == ast.TargetPart || s.Place.Part == ast.CatchParamPart || s.Kind == ast.Identifier && s.Parent.Kind == ast.Property
	return !isTarget && s.Place.Part != ast.TemplatePart && s.Place.Part != ast.SourcePart && !isInChain(s.Node)
}

func isInChain(n *ast.Node) bool {
	for ; n.Is(ast.Member) || n.Is(ast.Call); n = n.Head() {
		if n.Has(ast.Optional) {
			return true
		}
	}
	return false
}

// unwrap puts one of a node's parts in its place.
func (e *editor) unwrap(s site) bool {
	if len(s.Parts()) == 0 || s.Parent == nil {
		return false
	}
	index := e.random.IntN(len(s.Parts()))
	part := site{s.Parts()[index], ast.Place{Parent: s.Node, Part: s.PartOf(index)}}
	isBody := s.Place.Part == ast.StatementsPart && s.Kind != ast.Block && part.Is(ast.Block) && part.Place.Part != ast.InitPart
	if part.Node == nil || !isBody && (!isValue(s) || !isValue(part)) {
		return false
	}
	s.Become(part.Node)
	return true
}

func (e *editor) wrap(s site) bool {
	switch inner := s.Shallow(); {
	case s.Parent != nil && s.Place.Part == ast.StatementsPart && s.Kind != ast.Expression && s.Kind != ast.Comment:
		s.Become(ast.Make(ast.Block, inner))
	case !isValue(s):
		return false
	case s.IsCallee() || s.IsAnonymous():
		s.Become(ast.Make(ast.Sequence, ast.NewNumber(0), inner))
	default:
		s.Become(ast.Operation(ast.Unary, pick(e.random, []ast.Op{ast.Not, ast.Plus, ast.Void}), inner))
	}
	return true
}

// moveAcrossBlock moves a statement into or out of a block of the one next to it.
func (e *editor) moveAcrossBlock(s site) bool {
	_, list := listOf(s)
	if s.Kind != ast.Block || len(list) == 0 {
		return false
	}
	at := e.random.IntN(len(list))
	inner := e.blockOf(list[at])
	if inner == nil {
		return false
	}
	held := inner.Statements()
	switch choice, last := e.random.IntN(4), len(held)-1; {
	case choice == 0 && at > 0:
		held = slices.Insert(held, 0, list[at-1])
		list = slices.Delete(list, at-1, at)
	case choice == 1 && at+1 < len(list):
		held = append(held, list[at+1])
		list = slices.Delete(list, at+1, at+2)
	case choice == 2 && last >= 0:
		list, held = slices.Insert(list, at, held[0]), held[1:]
	case choice == 3 && last >= 0:
		list, held = slices.Insert(list, at+1, held[last]), held[:last]
	default:
		return false
	}
	s.SetStatements(list)
	inner.SetStatements(held)
	return true
}

func (e *editor) blockOf(statement *ast.Node) *ast.Node {
	if statement.Kind == ast.Block {
		return statement
	}
	var blocks []*ast.Node
	for index, part := range statement.Parts() {
		if part.Is(ast.Case) {
			blocks = append(blocks, part.Body())
		} else if part.Is(ast.Block) && statement.PartOf(index) != ast.InitPart {
			blocks = append(blocks, part)
		}
	}
	if blocks == nil {
		return nil
	}
	return pick(e.random, blocks)
}
