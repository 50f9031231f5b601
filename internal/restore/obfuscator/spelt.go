package obfuscator

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/restore/transform"
)

// SpeltTool is what the comment at the top calls whatever spelt text as numbers.
const SpeltTool = "protected strings"

// shortestSpelt leaves alone an author's `String.fromCharCode(13, 10)` and a file's magic number.
const shortestSpelt = 5

// Spelt writes as text what electron-vite and others spell as `String.fromCharCode(…)` or
// `Buffer.from([…])`.
var Spelt = transform.Transform{Tool: SpeltTool, Name: "text spelt as numbers", Run: func(c *transform.Context) {
	isChecked, isPatched := false, false
	c.Main.Walk(func(n *ast.Node) bool {
		text := speltText(n)
		if text == nil {
			return true
		}
		if !isChecked {
			isChecked, isPatched = true, patchedBuiltIn(c) != ""
		}
		if !isPatched {
			n.Become(text)
			c.Changed()
		}
		return true
	})
}}

// IsSpelt reports whether a node is text spelt as numbers.
func IsSpelt(n *ast.Node) bool { return speltText(n) != nil }

var (
	bufferOfBytes = match.Expression(`Buffer.from([$$bytes])`)
	textOfBuffer  = match.Expression(`$buffer.toString($$encoding)`)
)

func speltText(n *ast.Node) *ast.Node {
	if n.Kind != ast.Call {
		return nil
	}
	decoded := func(text string) *ast.Node { return ast.NewString(text).With(ast.Decoded).From(n) }
	switch callee := n.Callee(); {
	case callee.HasKey("fromCharCode") && isSpelling(n.Args()), isSpellingFunction(callee) && isSpelling(n.Arg(0).Elements()):
		budget := &evaluate.Budget{Steps: 1000 + 20*(len(n.Args())+len(n.Arg(0).Elements()))}
		if text, err := evaluate.Expression(n, budget); err == nil && text.Is(ast.String) {
			return decoded(text.Text())
		}
	case callee.HasKey("toString"):
		found := textOfBuffer.Match(n)
		isUTF8 := n.Arg(0) == nil || n.Arg(0).IsString("utf8") || n.Arg(0).IsString("utf-8")
		if found != nil && isUTF8 && len(n.Args()) <= 1 {
			if text := textOfBytes(found.Node("buffer")); text != "" {
				return decoded(text)
			}
		}
	case callee.HasKey("from"):
		if text := textOfBytes(n); len(text) >= shortestSpelt {
			return ast.NewCall(callee, decoded(text)).From(n)
		}
	}
	return nil
}

func isSpelling(codes []*ast.Node) bool {
	return len(codes) >= 3 && !slices.ContainsFunc(codes, func(n *ast.Node) bool { return n.Kind != ast.Number })
}

// isSpellingFunction is for `(function (codes) { return String.fromCharCode(...codes); })([…])`.
func isSpellingFunction(callee *ast.Node) bool {
	return callee.Is(ast.Closure) && isOneReturn(callee.Func()) && callee.Func().Body.First().Value().Callee().HasKey("fromCharCode")
}

// textOfBytes is "" unless the node makes a Buffer of readable UTF-8.
func textOfBytes(n *ast.Node) string {
	found := bufferOfBytes.Match(n)
	if found == nil {
		return ""
	}
	var bytes []byte
	for _, element := range found.List("bytes") {
		if !element.IsNumber(float64(byte(element.Num()))) {
			return ""
		}
		bytes = append(bytes, byte(element.Num()))
	}
	isUnreadable := func(char rune) bool { return !unicode.IsPrint(char) && char != '\n' && char != '\t' }
	if !utf8.Valid(bytes) || strings.ContainsFunc(string(bytes), isUnreadable) {
		return ""
	}
	return string(bytes)
}
