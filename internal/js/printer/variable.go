package printer

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/js/ast"
)

func (w *writer) variable(v *ast.Variable, n *ast.Node, role Role) {
	start, class := len(w.flat), VariableToken
	switch n.Kind {
	case ast.PrivateName:
		class = PropertyToken
		w.text("#")
		if name := strings.TrimPrefix(v.Name, "#"); ast.IsPlainName(name) {
			// Older versions cannot read such a first character unless it is escaped.
			if first, size := utf8.DecodeRuneInString(name); first > 0xffff {
				w.flat, name = fmt.Appendf(w.flat, `\u{%X}`, first), name[size:]
			}
			w.text(name)
		} else {
			w.flat = (&ast.Variable{Name: name, Key: v.Key}).AppendName(w.flat)
		}
	case ast.Labelled, ast.Break, ast.Continue:
		class = LabelToken
		fallthrough
	default:
		w.flat = v.AppendName(w.flat)
	}
	w.endToken(start, Token{Node: n, Var: v, Class: class, Role: role})
}
