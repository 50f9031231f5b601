package diff

import (
	"strings"

	"github.com/jscls/jscls/internal/flow"
	"github.com/jscls/jscls/internal/jsast"
)

func isSum(n *jsast.Node) bool { return n.Kind == jsast.Binary && n.Op == jsast.Add }

// joinedTerms are the operands of a chain of additions, with the strings that follow each other
// made one. Newer versions of V8 do that as they parse, and older ones do not.
func joinedTerms(sum *jsast.Node) (terms []*jsast.Node) {
	var texts []string
	endText := func() {
		if texts != nil {
			terms, texts = append(terms, &jsast.Node{Kind: jsast.String, At: jsast.NoOffset, Text: strings.Join(texts, "")}), nil
		}
	}
	var add func(term *jsast.Node)
	add = func(term *jsast.Node) {
		switch {
		case term.Kind == jsast.String && !term.Has(jsast.Unresolved):
			texts = append(texts, term.Text)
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

func isConstantText(n *jsast.Node) bool {
	for ; isSum(n); n = n.Kids[0] {
		if !isConstantText(n.Kids[1]) {
			return false
		}
	}
	return n.Kind == jsast.String && !n.Has(jsast.Unresolved)
}
