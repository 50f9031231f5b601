package minifier

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Lines has a string of several lines, such as SQL, printed as a template.
var Lines = transform.Transform{Name: "strings of several lines", Run: func(c *transform.Context) {
	c.Main.Walk(func(n *ast.Node) bool {
		if n.Kind == ast.String && !n.Has(ast.Multiline) && hasSeveralLines(n.Text()) {
			n.Flags |= ast.Multiline
			c.Changed()
		}
		return true
	})
}}

// hasSeveralLines is false of a short message with a line break, which was likely written with `\n`.
func hasSeveralLines(text string) bool {
	const fewestLines, shortestText = 3, 40
	if len(text) < shortestText || strings.Contains(text, "\r") {
		return false
	}
	lines := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines++
		}
	}
	return lines >= fewestLines || lines == 2 && strings.Contains(text, "\n  ")
}
