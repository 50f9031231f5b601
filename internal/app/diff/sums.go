package diff

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

func isSum(n *ast.Node) bool { return n.Kind == ast.Binary && n.Op == ast.Add }

// joinedTerms are the operands of a chain of additions, with the strings that follow each other
// made one. Newer versions of V8 do that as they parse, and older ones do not.
func joinedTerms(sum *ast.Node) (terms []*ast.Node) {
	var texts []string
	endText := func() {
		if texts != nil {
			terms, texts = append(terms, ast.NewString(strings.Join(texts, ""))), nil
		}
	}
	var add func(term *ast.Node)
	add = func(term *ast.Node) {
		switch {
		case term.Kind == ast.String && !term.Has(ast.Unresolved):
			texts = append(texts, term.Text())
		case isSum(term) && isConstantText(term):
			for _, inner := range flow.Terms(term) {
				add(inner)
			}
		default:
			endText()
			terms = append(terms, term)
		}
	}
	for _, term := range flow.Terms(sum) {
		add(term)
	}
	endText()
	return terms
}

func isConstantText(n *ast.Node) bool {
	for ; isSum(n); n = n.Left() {
		if !isConstantText(n.Right()) {
			return false
		}
	}
	return n.Kind == ast.String && !n.Has(ast.Unresolved)
}
