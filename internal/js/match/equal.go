// Package match compares trees: with each other, and with patterns that are written as JavaScript.
package match

import (
	"math"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// Equal reports whether two trees are the same code. The variables that they declare may differ;
// all others must be the same.
func Equal(a, b *ast.Node) bool {
	var m matcher
	if declares(a) {
		m.own = declaredIn(a)
	}
	return m.node(a, b)
}

func declares(n *ast.Node) bool {
	return ast.Contains(n, func(n *ast.Node) bool { return n.Kind.IsStatement() || n.Func() != nil })
}

func declaredIn(n *ast.Node) map[*ast.Variable]bool {
	own := map[*ast.Variable]bool{}
	holder := &ast.Function{Body: ast.Make(ast.Block, n)}
	scope.Walk(holder, scope.Visitor{Declare: func(d scope.Declaration) { own[d.Variable] = true }})
	return own
}

// matcher compares a tree or a pattern, which comes first, with a tree.
type matcher struct {
	Captures
	isPattern bool
	own       map[*ast.Variable]bool // those that the first declares
	pairs     [][2]*ast.Variable
}

func (m *matcher) node(a, b *ast.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if m.isPattern {
		if name, isHole := holeIn(a); isHole && (a.Kind == ast.Identifier || b.Kind != ast.Expression) {
			return m.capture(name, b)
		}
		if a.Kind == ast.Undefined && b.IsOp(ast.Unary, ast.Void) && b.Operand().Is(ast.Number) {
			return true
		}
	}
	isSameOperation := a.Kind == b.Kind && a.Op == b.Op && (a.Flags^b.Flags)&ast.Syntax == 0
	if !isSameOperation || !sameConstant(a, b) || !m.variable(a.Var(), b.Var()) {
		return false
	}
	if a.SpellsFunction() && !m.function(a.Func(), b.Func()) {
		return false
	}
	return m.list(withoutTrailingNils(a.Parts()), withoutTrailingNils(b.Parts()))
}

func sameConstant(a, b *ast.Node) bool {
	if a.Kind == ast.Number {
		return math.Float64bits(a.Num()) == math.Float64bits(b.Num()) || math.IsNaN(a.Num()) && math.IsNaN(b.Num())
	}
	return a.Text() == b.Text()
}

func withoutTrailingNils(parts []*ast.Node) []*ast.Node {
	for len(parts) > 0 && parts[len(parts)-1] == nil {
		parts = parts[:len(parts)-1]
	}
	return parts
}

func (m *matcher) list(a, b []*ast.Node) bool {
	for index, part := range a {
		if name, isList := listHoleIn(part); isList && m.isPattern {
			end := len(b) - len(a[index+1:])
			return end >= index && m.captureList(name, b[index:end:end]) && m.list(a[index+1:], b[end:])
		}
		if index >= len(b) || !m.node(part, b[index]) {
			return false
		}
	}
	return len(a) == len(b)
}

func (m *matcher) function(a, b *ast.Function) bool {
	isSameKind := a.Arrow == b.Arrow && a.Async == b.Async && a.Generator == b.Generator
	// A pattern stands for sloppy and strict code alike, and for a function that has a name or has none.
	isSameSetting := m.isPattern || a.Strict == b.Strict
	isSameName := m.isPattern && a.Self == nil || m.variable(a.Self, b.Self)
	return isSameKind && isSameSetting && isSameName && m.list(a.Params, b.Params) && m.node(a.Body, b.Body)
}

func (m *matcher) variable(a, b *ast.Variable) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case m.isPattern && isHoleName(a.Name):
		return m.capture(a.Name[1:], ast.NewIdentifier(b))
	case m.isPattern && (a.Global || a.Key.Kind == ast.Arguments):
		return a.Name == b.Name && a.Global == b.Global
	case !m.isPattern && !m.own[a]:
		return a == b
	}
	for _, pair := range m.pairs {
		if pair[0] == a || pair[1] == b {
			return pair == [2]*ast.Variable{a, b}
		}
	}
	m.pairs = append(m.pairs, [2]*ast.Variable{a, b})
	return !b.Global
}
