package ast

import (
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
)

func (w *writer) program(program *Program) {
	w.noteFunctionComment(program.Main, nil)
	hasHeader := len(w.comments)+len(program.Header) > 0
	for _, comment := range program.Header {
		w.commentLines(comment.Text, commentClass(comment), comment, w.in)
	}
	w.flushComments()
	if main := program.Main; main.Body != nil && (main.UseStrict || len(main.Body.Kids) > 0) {
		if hasHeader {
			w.blankLine()
		}
		w.contents(part{node: main.Body, in: main, isBody: true})
	}
}

// contents writes out what is between the braces of a block, switch or class.
func (w *writer) contents(p part) {
	w.in = p.in
	switch {
	case p.node.Kind != Block:
		w.statements(p.node.Kids[1:])
		return
	case p.isBody && p.in.UseStrict:
		u := w.startUnit()
		w.token(`"use strict"`, StringToken, nil)
		w.text(";")
		w.layOut(u)
		if len(p.node.Kids) > 0 {
			w.blankLine()
		}
	}
	w.statements(p.node.Kids)
}

func (w *writer) statements(list []*Node) {
	var previous *Node
	previousStandsApart := false
	for _, n := range list {
		u := w.startUnit()
		w.statement(n)
		standsApart := isDefinition(n) || w.hasFunctionBody && (w.Indent == 0 || definesFunction(n))
		if previous != nil && previous.Kind != Comment && (standsApart || previousStandsApart || startsParagraph(previous, n)) {
			w.blankLine()
		}
		w.flushComments()
		w.layOut(u)
		if n.Is(Case) && !isCaseBraced(n) {
			w.Indent++
			w.statements(n.Kids[1].Kids)
			w.Indent--
		}
		previous, previousStandsApart = n, standsApart
	}
}

func isDefinition(n *Node) bool {
	return n.Is(DeclareFunction) || n.Is(DeclareClass) || n.Is(ExportDefault) || n != nil && isMethod(n)
}

func definesFunction(n *Node) bool {
	if n.Is(Expression) && n.Kids[0].Is(Assign) {
		n = n.Kids[0]
	}
	return (n.Is(Declare) || n.Is(Assign) || n.Is(Property)) && (n.Kid(1).Is(Closure) || n.Kid(1).Is(Class))
}

// startsParagraph is true after the imports, and where declarations follow a compound statement.
func startsParagraph(previous, n *Node) bool {
	switch previous.Kind {
	case If, For, ForIn, ForOf, DoWhile, Switch, Try, Labelled:
		return n.Is(Declare)
	}
	return isImport(previous) && !isImport(n)
}

func isImport(n *Node) bool {
	if !n.Is(Declare) {
		return n.Is(Import)
	}
	value := n.Kid(1)
	for value.Is(Member) || value.Is(Call) && len(value.Kids) == 2 && !isRequire(value) {
		if value.Kind == Call && value.Kids[0].Kind == Identifier {
			value = value.Kids[1]
		} else {
			value = value.Kids[0]
		}
	}
	return isRequire(value)
}

func isRequire(n *Node) bool {
	return n.Is(Call) && len(n.Kids) == 2 && n.Kids[0].Is(Identifier) && n.Kids[0].Var.Name == "require"
}

func commentClass(n *Node) TokenClass {
	if n.Has(ByUser) {
		return UserCommentToken
	}
	return CommentToken
}

func (w *writer) noteComment(text string, n *Node) {
	if text != "" {
		w.comments = append(w.comments, pendingComment{text, n, w.in})
	}
}

func (w *writer) noteFunctionComment(f *Function, n *Node) {
	if w.FunctionComment != nil && f != nil && f != w.commented {
		w.noteComment(w.FunctionComment(f), n)
	}
}

func (w *writer) flushComments() {
	for _, comment := range w.comments {
		w.commentLines(comment.text, UserCommentToken, comment.node, comment.in)
	}
	w.comments = w.comments[:0]
}

func (w *writer) commentLines(text string, class TokenClass, n *Node, in *Function) {
	for line := range strings.Lines(text) {
		w.newLine(w.Indent)
		start := len(w.out.Text)
		w.out.Text = append(w.out.Text, commentLine(line, class)...)
		if w.Tokens {
			w.out.Tokens = append(w.out.Tokens, Token{Node: n, Func: in, Class: class, Start: int32(start), End: int32(len(w.out.Text))})
		}
	}
}

func commentLine(line string, class TokenClass) string {
	opening := "// "
	if class == UserCommentToken {
		opening = "// ✎ "
	}
	return strings.TrimRight(opening+safetext.Line(strings.TrimRight(line, "\r\n")), " ")
}

// inlineComment writes a comment inside a group, which it breaks. It leaves the last line open.
func (w *writer) inlineComment(text string, class TokenClass, n *Node) {
	w.forced++
	for i, line := range strings.Split(strings.TrimRight(text, "\n"), "\n") {
		if i > 0 {
			w.softLine()
		}
		w.token(commentLine(line, class), class, n)
	}
}

func (w *writer) statement(n *Node) {
	switch {
	case n.Is(Property):
		w.classMember(n)
		return
	case n == nil || !n.Kind.IsStatement():
		w.expression(n, precedenceLowest)
		return
	case w.StatementComment != nil && n.Kind != Comment:
		w.noteComment(w.StatementComment(n, w.in), n)
	}
	w.startSpan(n)
	if n.Has(Exported) {
		w.keywordAndSpace("export", n)
	}
	switch n.Kind {
	case Block:
		w.block(n)
	case Expression:
		w.expressionStatement(n.Kids[0])
	case Declare:
		w.declaration(n)
		w.text(";")
	case DeclareFunction:
		w.function(n, n.Var)
	case DeclareClass:
		w.class(n)
	case If:
		w.ifStatement(n)
	case For:
		w.forLoop(n)
	case DoWhile:
		w.keywordAndSpace("do", n)
		w.block(n.Kids[0])
		w.text(" ")
		w.head("while", n, n.Kids[1])
		w.text(";")
	case ForIn, ForOf:
		w.forEachLoop(n)
	case Switch:
		w.head("switch", n, n.Kids[0])
		w.text(" ")
		w.members(n)
	case Case:
		w.caseLabel(n)
	case Try:
		w.tryStatement(n)
	case Return:
		w.exit("return", n)
	case Throw:
		w.exit("throw", n)
	case Break:
		w.jump("break", n)
	case Continue:
		w.jump("continue", n)
	case Labelled:
		w.variable(n.Var, n, Declares)
		w.text(": ")
		w.statement(n.Kids[0])
	case With:
		w.head("with", n, n.Kids[0])
		w.text(" ")
		w.block(n.Kids[1])
	case Debugger:
		w.keyword("debugger", n)
		w.text(";")
	case Comment:
		g := w.open()
		w.inlineComment(n.Text, commentClass(n), n)
		w.close(g)
	case Import, Export:
		w.importOrExport(n)
	case Specifier:
		w.specifier(n, Export)
	case ExportDefault:
		w.exportDefault(n)
	}
	w.endSpan()
}

func (w *writer) block(n *Node) {
	switch {
	case !n.Is(Block):
		w.body(part{node: &Node{Kind: Block, Kids: []*Node{n}}, in: w.in})
	case len(n.Kids) == 0:
		w.text("{}")
	default:
		w.body(part{node: n, in: w.in})
	}
}

// members writes the braces of a switch or class, whose first kid stands before them.
func (w *writer) members(n *Node) {
	if len(n.Kids) <= 1 {
		w.text("{}")
		return
	}
	w.body(part{node: n, in: w.in})
}

func (w *writer) expressionStatement(n *Node) {
	w.statementStart = len(w.flat)
	if n.Is(String) || n.Is(Assign) && n.Kids[0].Is(ObjectPattern) {
		w.bracketed(n)
	} else {
		w.effect(n)
	}
	w.text(";")
}

func (w *writer) declaration(n *Node) {
	w.keywordAndSpace(n.Op.String(), n)
	w.declarator(n)
}

func (w *writer) declarator(n *Node) {
	start := len(w.flat)
	w.pattern(n.Kids[0], Declares)
	if value := n.Kid(1); value != nil {
		w.text(" ")
		w.token("=", OperatorToken, n)
		w.assigned(value, start, n.Kids[0].Is(ObjectPattern) || n.Kids[0].Is(ArrayPattern))
	}
}

// head writes a keyword and the expression in brackets after it.
func (w *writer) head(keyword string, n, test *Node) {
	w.keyword(keyword, n)
	w.text(" ")
	w.inBrackets(func() { w.unindented(test, precedenceLowest) })
}

func (w *writer) ifStatement(n *Node) {
	w.head("if", n, n.Kids[0])
	w.text(" ")
	w.block(n.Kids[1])
	otherwise := n.Kid(2)
	if otherwise == nil {
		return
	}
	w.text(" ")
	w.keywordAndSpace("else", n)
	if otherwise.Kind == Block && len(otherwise.Kids) == 1 && otherwise.Kids[0].Is(If) {
		otherwise = otherwise.Kids[0]
	}
	// A comment needs a line of its own before the `if`.
	if otherwise.Kind == If && (w.StatementComment == nil || w.StatementComment(otherwise, w.in) == "") {
		w.statement(otherwise)
	} else {
		w.block(otherwise)
	}
}

func (w *writer) forLoop(n *Node) {
	init, test, update := n.Kids[0], n.Kids[1], n.Kids[2]
	if init.Is(Block) && len(init.Kids) == 0 {
		init = nil
	}
	if init == nil && update == nil {
		if test == nil {
			test = &Node{Kind: True, At: n.At}
		}
		w.head("while", n, test)
	} else {
		w.keyword("for", n)
		w.text(" ")
		w.inBrackets(func() {
			w.forInit(init)
			w.text(";")
			w.line()
			if test != nil {
				w.expression(test, precedenceLowest)
			}
			w.text(";")
			if update != nil {
				w.line()
				w.effect(update)
			}
		})
	}
	w.text(" ")
	w.block(n.Kids[3])
}

func (w *writer) forInit(n *Node) {
	w.inForInit, w.forStart = true, len(w.flat)
	switch {
	case n == nil:
	case n.Kind == Declare:
		w.declaration(n)
	case n.Kind == Block:
		g := w.open()
		w.declaration(n.Kids[0])
		w.indent()
		for _, declare := range n.Kids[1:] {
			w.text(",")
			w.line()
			w.declarator(declare)
		}
		w.close(g)
	default:
		w.effect(n)
	}
	w.inForInit = false
}

func (w *writer) forEachLoop(n *Node) {
	w.keywordAndSpace("for", n)
	if n.Has(Awaited) {
		w.keywordAndSpace("await", n)
	}
	w.text("(")
	w.forStart = len(w.flat)
	if target := n.Kids[0]; target.Is(Declare) {
		w.declaration(target)
	} else {
		w.pattern(target, Writes)
	}
	w.text(" ")
	if n.Kind == ForIn {
		w.keywordAndSpace("in", n)
	} else {
		w.keywordAndSpace("of", n)
	}
	w.expression(n.Kids[1], precedenceAssign)
	w.text(") ")
	w.block(n.Kids[2])
}

func isCaseBraced(n *Node) bool {
	body := n.Kids[1].Kids
	return len(body) == 1 && body[0].Is(Block)
}

func (w *writer) caseLabel(n *Node) {
	if n.Kids[0] == nil {
		w.keyword("default", n)
	} else {
		w.keywordAndSpace("case", n)
		w.expression(n.Kids[0], precedenceLowest)
	}
	w.text(":")
	if isCaseBraced(n) {
		w.text(" ")
		w.block(n.Kids[1].Kids[0])
	}
}

func (w *writer) tryStatement(n *Node) {
	w.keywordAndSpace("try", n)
	w.block(n.Kids[0])
	if handler := n.Kid(2); handler != nil {
		w.text(" ")
		w.keywordAndSpace("catch", n)
		if parameter := n.Kids[1]; parameter != nil {
			w.text("(")
			w.pattern(parameter, Declares)
			w.text(") ")
		}
		w.block(handler)
	}
	if finalizer := n.Kid(3); finalizer != nil {
		w.text(" ")
		w.keywordAndSpace("finally", n)
		w.block(finalizer)
	}
}

func (w *writer) exit(keyword string, n *Node) {
	w.keyword(keyword, n)
	if value := n.Kid(0); value != nil {
		w.text(" ")
		if value.Kind == Binary && !endsWithLiteralBody(value) || value.Kind == Sequence {
			g := w.open()
			w.indent()
			w.breakable(mark{kind: lineMark, before: '('})
			w.unindented(value, precedenceLowest)
			w.dedent()
			w.breakable(mark{kind: lineMark, after: ')'})
			w.close(g)
		} else {
			w.expression(value, precedenceLowest)
		}
	}
	w.text(";")
}

func (w *writer) jump(keyword string, n *Node) {
	w.keyword(keyword, n)
	if n.Var != nil {
		w.text(" ")
		w.variable(n.Var, n, Reads)
	}
	w.text(";")
}
