package obfuscator

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// helpers are variables that the obfuscator added, whose definitions have no effect but on them.
// Each has the other statements, if any, that only work on it.
type helpers map[*ast.Variable][]*ast.Node

func (h helpers) add(v *ast.Variable, statements ...*ast.Node) { h[v] = append(h[v], statements...) }

// sweep removes the helpers that only helpers use.
func (h helpers) sweep(c *transform.Context) {
	if len(h) == 0 {
		return
	}
	s := &sweeper{helpers: h, owners: map[*ast.Node]*ast.Variable{}, waiting: helpers{}, isUsed: map[*ast.Variable]bool{}}
	for v, statements := range h {
		for _, statement := range statements {
			s.owners[statement] = v
		}
	}
	c.Main.Walk(s.visit)
	for len(s.due) > 0 {
		statement := s.due[len(s.due)-1]
		s.due = s.due[:len(s.due)-1]
		ast.Walk(statement, s.visit)
	}
	unused := map[*ast.Node]bool{}
	for _, statements := range s.waiting {
		for _, statement := range statements {
			unused[statement] = true
		}
	}
	removeStatements(c, unused)
}

func removeStatements(c *transform.Context, statements map[*ast.Node]bool) {
	if len(statements) == 0 {
		return
	}
	c.Changed()
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if n.Kind == ast.Block {
			n.SetStatements(slices.DeleteFunc(n.Statements(), func(statement *ast.Node) bool { return statements[statement] }))
		}
		if at.Parent != nil && at.Part == ast.InitPart && (statements[n] || n.Kind == ast.Block && len(n.Statements()) == 0) {
			return nil
		}
		return n
	})
}

type sweeper struct {
	helpers
	owners  map[*ast.Node]*ast.Variable
	waiting helpers     // the statements of those that are not used so far
	due     []*ast.Node // the statements of those that turned out to be
	isUsed  map[*ast.Variable]bool
	byName  map[string][]*ast.Variable
}

func (s *sweeper) visit(n *ast.Node) bool {
	if n.Kind.IsStatement() {
		owner, _ := definition(n)
		if attached := s.owners[n]; attached != nil {
			owner = attached
		}
		if _, isHelper := s.helpers[owner]; isHelper && !s.isUsed[owner] {
			s.waiting.add(owner, n)
			return false
		}
	} else if n.Kind == ast.Identifier {
		s.use(n.Var())
	} else if scope.IsDirectEval(n) {
		ast.Walk(n.Arg(0), s.useNamesIn)
	}
	return true
}

func (s *sweeper) use(v *ast.Variable) {
	if _, isHelper := s.helpers[v]; isHelper && !s.isUsed[v] {
		s.isUsed[v], s.due = true, append(s.due, s.waiting[v]...)
		delete(s.waiting, v)
	}
}

// useNamesIn is for the text of an `eval`, which the obfuscator rewrites to call its helpers.
func (s *sweeper) useNamesIn(n *ast.Node) bool {
	if s.byName == nil {
		s.byName = map[string][]*ast.Variable{}
		for v := range s.helpers {
			s.byName[v.Name] = append(s.byName[v.Name], v)
		}
	}
	for word := range strings.FieldsFuncSeq(n.Text(), func(char rune) bool { return !ast.IsPlainName("_" + string(char)) }) {
		for _, v := range s.byName[word] {
			s.use(v)
		}
	}
	return true
}
