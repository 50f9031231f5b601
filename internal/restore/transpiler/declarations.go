package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// declarations declares a variable where it gets its first value, in the functions whose `var`s a transpiler moved
// to the top.
func (j *job) declarations() {
	s := &sinker{job: j, seen: map[*ast.Variable]int{}, isMoved: map[*ast.Variable]bool{}}
	j.eachFunction(func(f *ast.Function, _ ast.Place) bool {
		s.enter(f)
		return false
	})
	s.enter(j.Main)
	if len(s.isMoved) > 0 {
		j.dropStatements(func(n *ast.Node) bool { return isBareDeclaration(n) && s.isMoved[n.Target().Var()] })
	}
}

type sinker struct {
	*job
	function *ast.Function
	seen     map[*ast.Variable]int // uses so far, in the function's own code
	isMoved  map[*ast.Variable]bool
}

func (s *sinker) enter(f *ast.Function) {
	if s.rebuilt[f] || len(s.sinks) > 0 {
		s.function = f
		s.visit(f.Body)
	}
}

func (s *sinker) visit(n *ast.Node) {
	switch {
	case n == nil:
	case n.Kind == ast.Identifier:
		if b := s.local(n.Var()); b != nil && b.Scope.Function == s.function {
			s.seen[n.Var()]++
		}
	case n.Kind == ast.Block:
		s.list(n.Statements())
	case n.Kind == ast.For && s.isFirstWrite(n.Init()), n.Kind.IsLoop() && s.isUnseen(n.Target()):
		s.loop(n)
	default:
		s.parts(n)
	}
}

func (s *sinker) parts(n *ast.Node) {
	for _, part := range n.Parts() {
		s.visit(part)
	}
}

// isUnseen reports whether a target has only variables that have a bare declaration, and no use yet.
func (s *sinker) isUnseen(target *ast.Node) bool {
	holds := target != nil
	ast.EachTarget(target, func(n *ast.Node) {
		b := s.local(n.Var())
		holds = holds && n.Is(ast.Identifier) && b != nil && b.Scope.Function == s.function && s.seen[n.Var()] == 0 &&
			(s.rebuilt[s.function] || s.sinks[n.Var()]) && b.Declarations == 1 && isBareDeclaration(b.Node) &&
			(b.Keyword == scope.Var || b.Keyword == scope.Let && !b.Captured)
	})
	return holds
}

func (s *sinker) isFirstWrite(n *ast.Node) bool {
	holds := n.IsOp(ast.Assign, ast.NoOp) && s.isUnseen(n.Target())
	if holds {
		ast.EachTarget(n.Target(), func(target *ast.Node) { holds = holds && countUses(target.Var(), n) == 1 })
	}
	return holds
}

// keywordFor is asked at the end of what would be the scope of a target's variables. It is NoOp if they are used later.
func (s *sinker) keywordFor(target *ast.Node) ast.Op {
	keyword, mayBeVar := ast.Const, true
	ast.EachTarget(target, func(n *ast.Node) {
		b := s.local(n.Var())
		mayBeVar = mayBeVar && b.Keyword == scope.Var && b.Captured
		switch {
		case b.Captured || s.seen[n.Var()] < usesOf(b):
			keyword = ast.Var // which is shared by the turns of a loop, and can be read early
		case b.Writes > 1 && keyword == ast.Const:
			keyword = ast.Let
		}
	})
	if keyword == ast.Var && !mayBeVar {
		return ast.NoOp
	}
	ast.EachTarget(target, func(n *ast.Node) { s.isMoved[n.Var()] = true })
	s.Changed()
	return keyword
}

func (s *sinker) list(list []*ast.Node) {
	var firsts []*ast.Node
	for _, statement := range list {
		if s.isFirstWrite(expressionOf(statement)) {
			firsts = append(firsts, statement)
		}
		if !isBareDeclaration(statement) {
			s.visit(statement)
		}
	}
	for _, statement := range firsts {
		target, value := assigned(statement)
		if keyword := s.keywordFor(target); keyword != ast.NoOp {
			statement.Become(declare(keyword, target, value).From(statement))
		}
	}
}

func (s *sinker) loop(n *ast.Node) {
	s.parts(n)
	target, value := n.Target(), (*ast.Node)(nil)
	if n.Kind == ast.For {
		target, value = assigned(n.Init())
	}
	isReadInHead := false
	ast.EachTarget(target, func(t *ast.Node) { isReadInHead = isReadInHead || countUses(t.Var(), n.Object()) > 0 })
	if isReadInHead {
		return
	}
	if keyword := s.keywordFor(target); keyword != ast.NoOp {
		*n.FirstRef() = declare(keyword, target, value)
	}
}
