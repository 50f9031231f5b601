package printer

import (
	"cmp"

	"github.com/jscls/jscls/internal/js/ast"
)

// A statement is first written on one line, with marks where it could be broken, and then
// copied out. What is between the braces of a block has no bearing on the layout around it, so
// it is left as one mark and written when the copy gets there. Thus any width is a subtraction,
// and only the statements that enclose the current one are held.

const (
	defaultWidth = 80
	// maxIndent keeps the text linear in the size of the tree, however deep that is.
	maxIndent = 60
	none      = -1
)

type markKind uint8

const (
	groupStart markKind = iota
	groupEnd
	indentMark // this and dedentMark count only if the innermost group is broken
	dedentMark
	spanStart
	spanEnd
	lineMark // this and those after it can end a line
	fillMark // a line that is broken only if the next item would not fit
	// hugEndMark is a line before a call's `)`, unless the call is broken and so has its own.
	hugEndMark
	rawLineMark
	bodyMark
)

type mark struct {
	kind markKind
	// A line's: whether it stands for the space at pos, and what it adds when it is broken.
	space         bool
	before, after byte
	forced        bool  // a group that cannot be on one line
	pos           int32 // in flat
	// link is a group's end in marks, or the index of a body or span in parts.
	link int32
	// hold is the mark up to which a group has to fit for its own lines to stay unbroken.
	hold int32
	next int32 // where in flat the next chance to end a line is
}

// part is a node that a mark refers to.
type part struct {
	node *ast.Node
	in   *ast.Function
	// isBody says that the node is the body of the function that it is in.
	isBody bool
}

type frame struct {
	isBroken bool
	indent   int
}

type writer struct {
	Options
	hidden hiddenGlobals
	out    Output
	// lineStart is where the last line of the output starts, and lineIndent its level.
	lineStart, lineIndent int

	// Stacks, with a stretch for each statement that is being copied out.
	flat      []byte
	marks     []mark
	parts     []part
	tokens    []Token
	frames    []frame
	openSpans []int
	links     []*ast.Node

	// The state of the statement that is being written on one line.
	in       *ast.Function
	forced   int // counts the line breaks that must be taken
	comments []pendingComment
	// Where in flat something starts that a `{`, `function` or `let` would be misread at.
	statementStart, arrowStart, exportStart, forStart int
	inForInit, inTemplate, hasFunctionBody            bool
	// hugPoint is the mark at which the last function, object or array opens.
	hugPoint int
	// commented is the function whose comment has been placed already.
	commented *ast.Function
}

type pendingComment struct {
	text string
	node *ast.Node
	in   *ast.Function
}

func (p *Printer) newWriter(in *ast.Function, options Options) *writer {
	options.Width = cmp.Or(options.Width, defaultWidth)
	return &writer{Options: options, hidden: p.hidden, in: in}
}

func (w *writer) finish() *Output {
	if len(w.out.Text) > 0 {
		w.out.Text = append(w.out.Text, '\n')
	}
	out := w.out
	return &out
}

func (w *writer) text(text string) { w.flat = append(w.flat, text...) }

// token writes text that leads back to a node.
func (w *writer) token(text string, class TokenClass, n *ast.Node) {
	start := len(w.flat)
	w.text(text)
	w.endToken(start, Token{Node: n, Class: class})
}

func (w *writer) keyword(text string, n *ast.Node) { w.token(text, KeywordToken, n) }

// keywordAndSpace writes a keyword that something follows.
func (w *writer) keywordAndSpace(text string, n *ast.Node) {
	w.keyword(text, n)
	w.text(" ")
}

func (w *writer) endToken(start int, token Token) {
	if w.Tokens && start < len(w.flat) {
		token.Start, token.End, token.Func = int32(start), int32(len(w.flat)), w.in
		w.tokens = append(w.tokens, token)
	}
}

func (w *writer) mark(m mark) {
	m.pos = int32(len(w.flat))
	w.marks = append(w.marks, m)
}

// group is a stretch whose own lines are all broken, or none.
type group struct{ start, forced int }

func (w *writer) open() group {
	w.mark(mark{kind: groupStart, hold: none})
	return group{len(w.marks) - 1, w.forced}
}

func (w *writer) close(g group) {
	start := &w.marks[g.start]
	start.link, start.forced = int32(len(w.marks)), w.forced != g.forced
	w.mark(mark{kind: groupEnd})
}

// hold lets a group stay unbroken if it fits up to the first chance to end a line from a mark on.
func (w *writer) hold(g group, upTo int) { w.marks[g.start].hold = int32(upTo) }

func (w *writer) indent() { w.mark(mark{kind: indentMark}) }
func (w *writer) dedent() { w.mark(mark{kind: dedentMark}) }

// line is a space or a line break; softLine is nothing or a line break.
func (w *writer) line()     { w.breakable(mark{kind: lineMark, space: true}) }
func (w *writer) softLine() { w.breakable(mark{kind: lineMark}) }

// lastLine ends a list: if broken, with a comma where the list allows one.
func (w *writer) lastLine(space, comma bool) {
	w.dedent()
	m := mark{kind: lineMark, space: space}
	if comma {
		m.before = ','
	}
	w.breakable(m)
}

// inBrackets writes round brackets around something that gets lines of its own if it does not fit.
func (w *writer) inBrackets(write func()) {
	w.text("(")
	g := w.open()
	w.indent()
	w.softLine()
	write()
	w.lastLine(false, false)
	w.close(g)
	w.text(")")
}

func (w *writer) breakable(m mark) {
	if !w.inTemplate {
		w.mark(m)
	}
	if m.space {
		w.text(" ")
	}
}

// body leaves the statements of a block, or the members of a class or switch, for later.
func (w *writer) body(p part) {
	w.text("{")
	w.mark(mark{kind: bodyMark, link: int32(len(w.parts))})
	w.parts = append(w.parts, p)
	w.forced++
	w.text("}")
}

func (w *writer) startSpan(n *ast.Node) {
	if w.Tokens {
		w.mark(mark{kind: spanStart, link: int32(len(w.parts))})
		w.parts = append(w.parts, part{node: n, in: w.in})
	}
}

func (w *writer) endSpan() {
	if w.Tokens {
		w.mark(mark{kind: spanEnd})
	}
}

// startExpression and endExpression are around what gets a span only on request.
func (w *writer) startExpression(n *ast.Node) {
	if w.ExpressionSpans && len(n.Parts()) > 0 {
		w.startSpan(n)
	}
}

func (w *writer) endExpression(n *ast.Node) {
	if w.ExpressionSpans && len(n.Parts()) > 0 {
		w.endSpan()
	}
}

// markShorthand says that the token at an index, if there is one, is also a key.
func (w *writer) markShorthand(index int) {
	if index < len(w.tokens) {
		w.tokens[index].Shorthand = true
	}
}

// newLine starts a line of the output.
func (w *writer) newLine(indent int) {
	const spaces = "                                                            "
	if len(w.out.Text) > 0 {
		w.out.Text = append(w.out.Text, '\n')
	}
	w.lineStart, w.lineIndent = len(w.out.Text), indent
	half := spaces[:min(indent, maxIndent)]
	w.out.Text = append(append(w.out.Text, half...), half...)
}

func (w *writer) blankLine() {
	if len(w.out.Text) > 0 {
		w.out.Text = append(w.out.Text, '\n')
	}
}

// unit is where a statement's stretch of each stack starts. Its flat and tokens move on as it
// is copied out.
type unit struct{ flat, marks, parts, tokens int }

func (w *writer) startUnit() unit {
	w.statementStart, w.arrowStart, w.exportStart, w.forStart = none, none, none, none
	w.hasFunctionBody, w.hugPoint = false, none
	return unit{len(w.flat), len(w.marks), len(w.parts), len(w.tokens)}
}

// copyUpTo moves text, and the tokens in it, to the output.
func (w *writer) copyUpTo(u *unit, pos int32) {
	shift := int32(len(w.out.Text) - u.flat)
	for ; u.tokens < len(w.tokens) && w.tokens[u.tokens].Start < pos; u.tokens++ {
		token := w.tokens[u.tokens]
		token.Start += shift
		token.End += shift
		w.out.Tokens = append(w.out.Tokens, token)
	}
	w.out.Text = append(w.out.Text, w.flat[u.flat:pos]...)
	u.flat = int(pos)
}

// findLineEnds sets each mark's next.
func (w *writer) findLineEnds(u unit) {
	next := int32(len(w.flat))
	for i := len(w.marks) - 1; i >= u.marks; i-- {
		m := &w.marks[i]
		if m.kind >= lineMark {
			next = m.pos
			if m.before != 0 {
				next++
			}
		}
		m.next = next
	}
}

// layOut copies a statement to the output, on a new line, and takes it off the stacks.
func (w *writer) layOut(start unit) {
	w.findLineEnds(start)
	w.newLine(w.Indent)
	u, end := start, len(w.marks)
	current := frame{indent: w.Indent}
	flatUpTo := none // marks before this one end no line
	fits := func(pos int32) bool {
		// Deep inside, a few columns past the edge read better than a word a line.
		return len(w.out.Text)-w.lineStart+int(pos)-u.flat <= max(w.Width, 2*min(w.lineIndent, maxIndent)+w.Width/2)
	}
	for i := u.marks; i < end; i++ {
		m := w.marks[i]
		switch m.kind {
		case groupStart:
			w.frames = append(w.frames, current)
			current.isBroken = false
			switch {
			case !m.forced && int(m.link) < flatUpTo:
			case !m.forced && fits(w.marks[m.link].next):
				flatUpTo = max(flatUpTo, int(m.link))
			case m.hold != none && fits(w.marks[m.hold].next):
				flatUpTo = max(flatUpTo, int(m.hold))
			default:
				current.isBroken, flatUpTo = true, none
			}
		case groupEnd:
			current, w.frames = w.frames[len(w.frames)-1], w.frames[:len(w.frames)-1]
		case indentMark:
			if current.isBroken {
				current.indent++
			}
		case dedentMark:
			if current.isBroken {
				current.indent--
			}
		case lineMark, fillMark:
			if current.isBroken && (m.kind == lineMark || !fits(w.marks[i+1].next)) {
				w.breakLine(&u, m, current.indent)
			}
		case hugEndMark:
			if current.isBroken && !w.frames[len(w.frames)-1].isBroken {
				w.breakLine(&u, m, current.indent)
			}
		case rawLineMark:
			w.copyUpTo(&u, m.pos)
			w.newLine(0)
		case bodyMark:
			w.copyUpTo(&u, m.pos)
			outer, in := w.Indent, w.in
			w.Indent = current.indent + 1
			w.contents(w.parts[m.link])
			w.Indent, w.in = outer, in
			w.newLine(current.indent)
		case spanStart, spanEnd:
			w.copyUpTo(&u, m.pos)
			w.recordSpan(m)
		}
	}
	w.copyUpTo(&u, int32(len(w.flat)))
	w.flat, w.marks = w.flat[:start.flat], w.marks[:start.marks]
	w.parts, w.tokens = w.parts[:start.parts], w.tokens[:start.tokens]
}

func (w *writer) breakLine(u *unit, m mark, indent int) {
	w.copyUpTo(u, m.pos)
	if m.space {
		u.flat++
	}
	if m.before != 0 {
		w.out.Text = append(w.out.Text, m.before)
	}
	w.newLine(indent)
	if m.after != 0 {
		w.out.Text = append(w.out.Text, m.after)
	}
}

func (w *writer) recordSpan(m mark) {
	here := int32(len(w.out.Text))
	if m.kind == spanEnd {
		last := len(w.openSpans) - 1
		w.out.Spans[w.openSpans[last]].End, w.openSpans = here, w.openSpans[:last]
		return
	}
	p := w.parts[m.link]
	w.openSpans = append(w.openSpans, len(w.out.Spans))
	w.out.Spans = append(w.out.Spans, Span{Node: p.node, Func: p.in, Start: here, Indent: int32(w.lineIndent)})
}
