package printer

import "github.com/jscls/jscls/internal/js/ast"

// chain writes a run of members and calls. The role is that of its last key.
func (w *writer) chain(n *ast.Node, role Role) {
	base, head := len(w.links), n
	for ; head.Is(ast.Member) || head.Is(ast.Call); head = head.Head() {
		w.links = append(w.links, head)
		w.startExpression(head)
	}
	top := len(w.links) - 1
	firstBreak, calls := w.planChain(head, w.links[base:])
	if firstBreak == none {
		w.chainHead(head)
		for i := top; i > base; i-- {
			w.link(w.links[i], Reads)
		}
		w.link(n, role)
		w.links = w.links[:base]
		return
	}
	g := w.open()
	w.chainHead(head)
	forcedBeforeLast, isAfterCall := false, false
	for i := top; i >= base; i-- {
		link := w.links[i]
		if i == base+firstBreak {
			w.indent()
		}
		if i == base+firstBreak || i < base+firstBreak && isAfterCall && isDotted(link) {
			w.softLine()
			isAfterCall, forcedBeforeLast = false, w.forced != g.forced
		}
		isAfterCall = isAfterCall || link.Kind == ast.Call
		w.link(link, Reads)
	}
	switch {
	case calls > 2 && hasFunctionArgument(w.links[base:]):
		w.forced++
	case !forcedBeforeLast && w.forced != g.forced && w.hugPoint > g.start:
		w.hold(g, w.hugPoint)
	}
	w.close(g)
	w.links = w.links[:base]
}

// planChain finds the first link, of those given last first, that starts a line when the chain is
// broken. That is none for a chain that is too short to break.
func (w *writer) planChain(head *ast.Node, links []*ast.Node) (firstBreak, calls int) {
	if len(links) < 4 || links[0].Kind != ast.Call || w.inTemplate {
		return none, 0
	}
	i := len(links) - 1
	for i >= 0 && !isDotted(links[i]) {
		i--
	}
	if i == len(links)-1 {
		for i > 0 && links[i].Kind == ast.Member && links[i-1].Kind == ast.Member {
			i--
		}
	}
	if i == len(links)-1 && isShortHead(head, len(w.flat) == w.statementStart) {
		for i--; i >= 0 && !isDotted(links[i]); {
			i--
		}
	}
	lines := 0
	for j, link := range links {
		if link.Kind == ast.Call {
			calls++
			if j < i && links[j+1].Kind == ast.Member {
				lines++
			}
		}
	}
	if lines < 2 && (lines == 0 || calls <= 2) {
		return none, 0
	}
	return i, calls
}

// isShortHead is true of a start that would look lost on a line of its own.
func isShortHead(head *ast.Node, startsStatement bool) bool {
	if !head.Is(ast.Identifier) || head.Var().Name == "" {
		return head.Is(ast.This)
	}
	name := head.Var().Name
	return 'A' <= name[0] && name[0] <= 'Z' || name == "$" || name == "_" || startsStatement && len(name) <= 2
}

func hasFunctionArgument(links []*ast.Node) bool {
	for _, link := range links {
		for _, argument := range link.Args() {
			if argument.Is(ast.Closure) {
				return true
			}
		}
	}
	return false
}

func isDotted(n *ast.Node) bool {
	if n.Kind != ast.Member {
		return false
	}
	key := n.Key()
	return key.Is(ast.PrivateName) || key.Is(ast.String) && ast.IsPlainName(key.Text())
}

func (w *writer) chainHead(n *ast.Node) {
	switch {
	case n.Is(ast.Binary):
		w.bracketedOperands(n)
	case n.Is(ast.Number), n.Is(ast.Closure), n.Is(ast.Class):
		w.bracketed(n)
	default:
		w.expression(n, precedenceMember)
	}
}

func (w *writer) link(n *ast.Node, role Role) {
	isDot := isDotted(n)
	if n.Has(ast.Optional) {
		w.token("?.", OperatorToken, n)
	} else if isDot {
		w.token(".", PunctuationToken, n)
	}
	switch {
	case n.Kind == ast.Call:
		w.arguments(n)
	case !isDot:
		w.token("[", PunctuationToken, n)
		w.expression(n.Key(), precedenceLowest)
		w.text("]")
	case n.Key().Kind == ast.String:
		start := len(w.flat)
		w.text(n.Key().Text())
		w.endToken(start, Token{Node: n.Key(), Class: PropertyToken, Role: role})
	default:
		w.key(n.Key(), role)
	}
	w.endExpression(n)
}

func (w *writer) construct(n *ast.Node) {
	w.keywordAndSpace("new", n)
	callee := n.Callee()
	first := callee
	for first.Is(ast.Member) || first.Is(ast.TaggedTemplate) && isSpellable(first.Template()) {
		first = first.Head()
	}
	if first.Is(ast.Call) || first.Is(ast.ImportCall) || first.Is(ast.TaggedTemplate) {
		w.bracketed(callee)
	} else {
		w.chainHead(callee)
	}
	w.arguments(n)
}

func (w *writer) arguments(n *ast.Node) {
	list := n.Args()
	w.token("(", PunctuationToken, n)
	if len(list) == 0 || len(list) == 1 && (list[0].Is(ast.Template) && hasManyLines(list[0]) || list[0].Is(ast.String) && isRequire(n)) {
		for _, argument := range list {
			w.item(argument)
		}
		w.text(")")
		return
	}
	hugged := huggedArgument(list)
	g := w.open()
	w.indent()
	w.softLine()
	for i, argument := range list {
		if i > 0 {
			w.text(",")
			w.line()
		}
		if i != hugged || w.forced != g.forced {
			w.item(argument)
			continue
		}
		if argument.Kind == ast.Closure {
			w.closure(argument, i == len(list)-1)
		} else {
			w.item(argument)
		}
		if w.hugPoint > g.start {
			w.hold(g, w.hugPoint)
		}
	}
	w.lastLine(false, true)
	w.close(g)
	w.text(")")
}

// huggedArgument is the one that may be broken while the others stay on the call's lines.
func huggedArgument(list []*ast.Node) int {
	last := len(list) - 1
	switch {
	case isHuggable(list[last]) && (last == 0 || !list[last-1].Is(list[last].Kind)):
		return last
	case last == 1 && list[0].Is(ast.Closure) && arrowValue(list[0].Func()) == nil && list[1] != nil &&
		!list[1].Is(ast.Closure) && (len(list[1].Parts()) == 0 || list[1].Kind == ast.Member):
		return 0
	}
	return none
}

func isHuggable(n *ast.Node) bool {
	if !n.Is(ast.Closure) {
		return (n.Is(ast.Object) || n.Is(ast.Array)) && len(n.Parts()) > 0 || n.Is(ast.Class)
	}
	value := arrowValue(n.Func())
	if value == nil {
		return true
	}
	switch value.Kind {
	case ast.Object, ast.Array, ast.Closure, ast.Call, ast.Chain, ast.Conditional, ast.Template:
		return true
	}
	return false
}

type listStyle struct {
	spaced bool // inside its brackets
	comma  bool // may follow the last item
	filled bool // as many items on a line as fit
	broken bool
}

func (w *writer) list(opening, closing string, items []*ast.Node, style listStyle, item func(*ast.Node)) {
	w.text(opening)
	if len(items) == 0 {
		w.text(closing)
		return
	}
	g := w.open()
	if style.broken && !w.inTemplate {
		w.forced++
	}
	w.indent()
	w.breakable(mark{kind: lineMark, space: style.spaced})
	for i, n := range items {
		if i > 0 {
			w.text(",")
			if style.filled {
				w.breakable(mark{kind: fillMark, space: true})
			} else {
				w.line()
			}
		}
		item(n)
	}
	if items[len(items)-1].Is(ast.Hole) {
		w.text(",")
		style.comma = false
	}
	w.lastLine(style.spaced, style.comma)
	w.close(g)
	w.text(closing)
	w.hugPoint = g.start
}

// endsWithRest is true of a pattern or parameters after which no comma may follow.
func endsWithRest(items []*ast.Node) bool {
	return len(items) > 0 && items[len(items)-1].Is(ast.Spread)
}

func (w *writer) array(n *ast.Node, item func(*ast.Node)) {
	isTable := len(n.Elements()) > 1 && n.Kind == ast.Array
	style := listStyle{comma: n.Kind == ast.Array || !endsWithRest(n.Elements()), filled: isTable, broken: isTable}
	for _, kid := range n.Elements() {
		style.filled = style.filled && kid.Is(ast.Number)
		style.broken = style.broken && (kid.Is(ast.Object) || kid.Is(ast.Array)) && len(kid.Parts()) > 1 && kid.Kind == n.Elements()[0].Kind
	}
	w.token("[", PunctuationToken, n)
	w.list("", "]", n.Elements(), style, item)
}

func (w *writer) object(n *ast.Node, item func(*ast.Node)) {
	w.token("{", PunctuationToken, n)
	w.list("", "}", n.Members(), listStyle{spaced: true, comma: n.Kind == ast.Object || !endsWithRest(n.Members())}, item)
}
