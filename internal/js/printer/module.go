package printer

import "github.com/jscls/jscls/internal/js/ast"

func (w *writer) importOrExport(n *ast.Node) {
	if n.Kind == ast.Export {
		w.keywordAndSpace("export", n)
	} else {
		w.keywordAndSpace("import", n)
	}
	if n.Op != ast.NoOp {
		w.keywordAndSpace(n.Op.String(), n)
	}
	from, specifiers := n.Source(), n.Specifiers()
	if len(specifiers) > 0 || n.Kind == ast.Export {
		w.specifiers(n, specifiers)
		if from != nil {
			w.text(" ")
			w.keywordAndSpace("from", n)
		}
	}
	if from != nil {
		w.stringLiteral(from)
	}
	if attributes := n.Attributes(); attributes != nil {
		w.text(" ")
		w.keywordAndSpace("with", n)
		w.expression(attributes, precedenceAssign)
	}
	w.text(";")
}

func (w *writer) specifiers(n *ast.Node, list []*ast.Node) {
	if n.Kind == ast.Import && (n.Op == ast.SourcePhase || list[0].OldName().Is(ast.String) && list[0].OldName().Text() == "default") {
		w.pattern(list[0].NewName(), Declares)
		if list = list[1:]; len(list) == 0 {
			return
		}
		w.text(", ")
	}
	switch {
	case len(list) == 0:
		w.text("{}")
	case list[0].OldName() == nil:
		w.specifier(list[0], n.Kind)
	default:
		w.list("{", "}", list, listStyle{spaced: true, comma: true}, func(item *ast.Node) { w.specifier(item, n.Kind) })
	}
}

func (w *writer) specifier(n *ast.Node, of ast.Kind) {
	from, to := n.OldName(), n.NewName()
	switch {
	case from == nil:
		w.token("*", OperatorToken, n)
	case to != nil && spellsSameName(from, to):
		if from.Kind == ast.Identifier {
			to = from
		}
		w.moduleName(to, of)
		if to.Kind == ast.Identifier && w.Tokens {
			w.markShorthand(len(w.tokens) - 1)
		}
		return
	default:
		w.moduleName(from, of)
	}
	if to != nil {
		w.text(" ")
		w.keywordAndSpace("as", n)
		w.moduleName(to, of)
	}
}

func spellsSameName(a, b *ast.Node) bool {
	if a.Kind == ast.Identifier {
		a, b = b, a
	}
	if b.Kind == ast.Identifier {
		return isShorthand(a, b)
	}
	return a.Text() == b.Text()
}

func (w *writer) moduleName(n *ast.Node, of ast.Kind) {
	switch {
	case n.Kind != ast.Identifier:
		w.key(n, Reads)
	case of == ast.Import:
		w.variable(n.Var(), n, Declares)
	default:
		w.variable(n.Var(), n, Reads)
	}
}

func (w *writer) exportDefault(n *ast.Node) {
	w.keywordAndSpace("export", n)
	w.keywordAndSpace("default", n)
	value := n.Value()
	if value.Kind.IsStatement() {
		w.statement(value)
		return
	}
	w.exportStart = len(w.flat)
	w.expression(value, precedenceAssign)
	w.text(";")
}
