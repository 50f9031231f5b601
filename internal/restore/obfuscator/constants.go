package obfuscator

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Constants folds numbers that are spelt as sums, and joins strings that were split.
var Constants = step("split strings and numbers as sums", func(c *transform.Context) {
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		var folded *ast.Node
		switch isInSum := at.Parent.IsOp(ast.Binary, ast.Add) && at.Part == ast.LeftPart; {
		case n.Kind != ast.Binary:
		case n.Left().Is(ast.Number) && n.Right().Is(ast.Number) && n.Op >= ast.Add && n.Op <= ast.Multiply:
			folded = evaluate.Operator(n).From(n)
		case n.Op == ast.Add && !isInSum:
			folded = joinLeading(n)
		}
		if folded == nil {
			return n
		}
		c.Changed()
		return folded
	})
})

func isText(n *ast.Node) bool { return n.Is(ast.String) && !n.Has(ast.Unresolved) }

// joinLeading joins the strings that a sum begins with, all at once, since there may be thousands.
func joinLeading(sum *ast.Node) *ast.Node {
	var links []*ast.Node
	for link := sum; link.IsOp(ast.Binary, ast.Add); link = link.Left() {
		links = append(links, link)
	}
	slices.Reverse(links)
	pieces := []*ast.Node{links[0].Left()}
	for _, link := range links {
		if !isText(pieces[0]) || !isText(link.Right()) {
			break
		}
		pieces = append(pieces, link.Right())
	}
	if len(pieces) == 1 {
		return nil
	}
	links[len(pieces)-2].Become(joined(pieces))
	return sum
}

func joined(pieces []*ast.Node) *ast.Node {
	var text strings.Builder
	whole := ast.Make(ast.String).From(pieces[0])
	for _, piece := range pieces {
		if piece.Has(ast.Decoded) && !whole.Has(ast.Decoded) {
			whole.From(piece)
		}
		whole.With(piece.Flags & (ast.Decoded | ast.Inferred))
		text.WriteString(piece.Text())
	}
	whole.SetText(evaluate.PairSurrogates(text.String()))
	return whole
}
