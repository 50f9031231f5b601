package ast

// chain writes a run of members and calls. The role is that of its last key.
func (w *writer) chain(n *Node, role Role) {
	base, head := len(w.links), n
	for ; head.Is(Member) || head.Is(Call); head = head.Kids[0] {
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
		isAfterCall = isAfterCall || link.Kind == Call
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
func (w *writer) planChain(head *Node, links []*Node) (firstBreak, calls int) {
	if len(links) < 4 || links[0].Kind != Call || w.inTemplate {
		return none, 0
	}
	i := len(links) - 1
	for i >= 0 && !isDotted(links[i]) {
		i--
	}
	if i == len(links)-1 {
		for i > 0 && links[i].Kind == Member && links[i-1].Kind == Member {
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
		if link.Kind == Call {
			calls++
			if j < i && links[j+1].Kind == Member {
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
func isShortHead(head *Node, startsStatement bool) bool {
	if !head.Is(Identifier) || head.Var.Name == "" {
		return head.Is(This)
	}
	name := head.Var.Name
	return 'A' <= name[0] && name[0] <= 'Z' || name == "$" || name == "_" || startsStatement && len(name) <= 2
}

func hasFunctionArgument(links []*Node) bool {
	for _, link := range links {
		for _, argument := range link.Kids[1:] {
			if argument.Is(Closure) {
				return true
			}
		}
	}
	return false
}

func isDotted(n *Node) bool {
	if n.Kind != Member {
		return false
	}
	key := n.Kids[1]
	return key.Is(PrivateName) || key.Is(String) && isPlainName(key.Text)
}

func (w *writer) chainHead(n *Node) {
	switch {
	case n.Is(Binary):
		w.bracketedOperands(n)
	case n.Is(Number), n.Is(Closure), n.Is(Class):
		w.bracketed(n)
	default:
		w.expression(n, precedenceMember)
	}
}

func (w *writer) link(n *Node, role Role) {
	isDot := isDotted(n)
	if n.Has(Optional) {
		w.token("?.", OperatorToken, n)
	} else if isDot {
		w.token(".", PunctuationToken, n)
	}
	switch {
	case n.Kind == Call:
		w.arguments(n)
	case !isDot:
		w.token("[", PunctuationToken, n)
		w.expression(n.Kids[1], precedenceLowest)
		w.text("]")
	case n.Kids[1].Kind == String:
		start := len(w.flat)
		w.text(n.Kids[1].Text)
		w.endToken(start, Token{Node: n.Kids[1], Class: PropertyToken, Role: role})
	default:
		w.key(n.Kids[1], role)
	}
	w.endExpression(n)
}

func (w *writer) construct(n *Node) {
	w.keywordAndSpace("new", n)
	callee := n.Kids[0]
	first := callee
	for first.Is(Member) || first.Is(TaggedTemplate) && isSpellable(first.Kids[1]) {
		first = first.Kids[0]
	}
	if first.Is(Call) || first.Is(ImportCall) || first.Is(TaggedTemplate) {
		w.bracketed(callee)
	} else {
		w.chainHead(callee)
	}
	w.arguments(n)
}

func (w *writer) arguments(n *Node) {
	list := n.Kids[1:]
	w.token("(", PunctuationToken, n)
	if len(list) == 0 || len(list) == 1 && (list[0].Is(Template) && hasManyLines(list[0]) || list[0].Is(String) && isRequire(n)) {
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
		if argument.Kind == Closure {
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
func huggedArgument(list []*Node) int {
	last := len(list) - 1
	switch {
	case isHuggable(list[last]) && (last == 0 || !list[last-1].Is(list[last].Kind)):
		return last
	case last == 1 && list[0].Is(Closure) && arrowValue(list[0].Func) == nil && list[1] != nil &&
		!list[1].Is(Closure) && (len(list[1].Kids) == 0 || list[1].Kind == Member):
		return 0
	}
	return none
}

func isHuggable(n *Node) bool {
	if !n.Is(Closure) {
		return (n.Is(Object) || n.Is(Array)) && len(n.Kids) > 0 || n.Is(Class)
	}
	value := arrowValue(n.Func)
	if value == nil {
		return true
	}
	switch value.Kind {
	case Object, Array, Closure, Call, Chain, Conditional, Template:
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

func (w *writer) list(opening, closing string, items []*Node, style listStyle, item func(*Node)) {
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
	if items[len(items)-1].Is(Hole) {
		w.text(",")
		style.comma = false
	}
	w.lastLine(style.spaced, style.comma)
	w.close(g)
	w.text(closing)
	w.hugPoint = g.start
}

// endsWithRest is true of a pattern or parameters after which no comma may follow.
func endsWithRest(items []*Node) bool { return len(items) > 0 && items[len(items)-1].Is(Spread) }

func (w *writer) array(n *Node, item func(*Node)) {
	isTable := len(n.Kids) > 1 && n.Kind == Array
	style := listStyle{comma: n.Kind == Array || !endsWithRest(n.Kids), filled: isTable, broken: isTable}
	for _, kid := range n.Kids {
		style.filled = style.filled && kid.Is(Number)
		style.broken = style.broken && (kid.Is(Object) || kid.Is(Array)) && len(kid.Kids) > 1 && kid.Kind == n.Kids[0].Kind
	}
	w.token("[", PunctuationToken, n)
	w.list("", "]", n.Kids, style, item)
}

func (w *writer) object(n *Node, item func(*Node)) {
	w.token("{", PunctuationToken, n)
	w.list("", "}", n.Kids, listStyle{spaced: true, comma: n.Kind == Object || !endsWithRest(n.Kids)}, item)
}
