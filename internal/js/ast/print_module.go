package ast

func (w *writer) importOrExport(n *Node) {
	if n.Kind == Export {
		w.keywordAndSpace("export", n)
	} else {
		w.keywordAndSpace("import", n)
	}
	if isPhase(n.Text) {
		w.keywordAndSpace(n.Text, n)
	}
	from, specifiers := n.Kid(0), n.Kids[min(2, len(n.Kids)):]
	if len(specifiers) > 0 || n.Kind == Export {
		w.specifiers(n, specifiers)
		if from != nil {
			w.text(" ")
			w.keywordAndSpace("from", n)
		}
	}
	if from != nil {
		w.stringLiteral(from)
	}
	if attributes := n.Kid(1); attributes != nil {
		w.text(" ")
		w.keywordAndSpace("with", n)
		w.expression(attributes, precedenceAssign)
	}
	w.text(";")
}

func isPhase(text string) bool { return text == "source" || text == "defer" }

func (w *writer) specifiers(n *Node, list []*Node) {
	if n.Kind == Import && (n.Text == "source" || list[0].Kids[0].Is(String) && list[0].Kids[0].Text == "default") {
		w.pattern(list[0].Kids[1], Declares)
		if list = list[1:]; len(list) == 0 {
			return
		}
		w.text(", ")
	}
	switch {
	case len(list) == 0:
		w.text("{}")
	case list[0].Kid(0) == nil:
		w.specifier(list[0], n.Kind)
	default:
		w.list("{", "}", list, listStyle{spaced: true, comma: true}, func(item *Node) { w.specifier(item, n.Kind) })
	}
}

func (w *writer) specifier(n *Node, of Kind) {
	from, to := n.Kid(0), n.Kid(1)
	switch {
	case from == nil:
		w.token("*", OperatorToken, n)
	case to != nil && spellsSameName(from, to):
		if from.Kind == Identifier {
			to = from
		}
		w.moduleName(to, of)
		if to.Kind == Identifier && w.Tokens {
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

func spellsSameName(a, b *Node) bool {
	if a.Kind == Identifier {
		a, b = b, a
	}
	if b.Kind == Identifier {
		return isShorthand(a, b)
	}
	return a.Text == b.Text
}

func (w *writer) moduleName(n *Node, of Kind) {
	switch {
	case n.Kind != Identifier:
		w.key(n, Reads)
	case of == Import:
		w.variable(n.Var, n, Declares)
	default:
		w.variable(n.Var, n, Reads)
	}
}

func (w *writer) exportDefault(n *Node) {
	w.keywordAndSpace("export", n)
	w.keywordAndSpace("default", n)
	value := n.Kids[0]
	if value.Kind.IsStatement() {
		w.statement(value)
		return
	}
	w.exportStart = len(w.flat)
	w.expression(value, precedenceAssign)
	w.text(";")
}
