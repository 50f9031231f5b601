package printer

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
)

func (w *writer) program(program *ast.Program) {
	w.noteFunctionComment(program.Main, nil)
	hasHeader := len(w.comments)+len(program.Header) > 0
	for _, comment := range program.Header {
		w.commentLines(comment.Text(), commentClass(comment), comment, w.in)
	}
	w.flushComments()
	if main := program.Main; main.Body != nil && (main.UseStrict || main.Warning != "" || len(main.Body.Statements()) > 0) {
		if hasHeader {
			w.blankLine()
		}
		w.contents(part{node: main.Body, in: main, isBody: true})
	}
}

// contents writes out what is between the braces of a block, switch or class.
func (w *writer) contents(p part) {
	if w.in = p.in; p.isBody {
		w.warning(p.in, p.node)
	}
	switch {
	case p.node.Kind != ast.Block:
		for _, f := range bodilessFunctions(p.node) {
			w.warning(f, p.node)
		}
		w.statements(p.node.List())
		return
	case p.isBody && p.in.UseStrict:
		u := w.startUnit()
		w.token(`"use strict"`, StringToken, nil)
		w.text(";")
		w.layOut(u)
		if len(p.node.Statements()) > 0 {
			w.blankLine()
		}
	}
	w.statements(p.node.Statements())
}

func (w *writer) warning(f *ast.Function, n *ast.Node) {
	if f.Warning != "" {
		w.commentLines("May be wrong: "+f.Warning+".", CommentToken, n, f)
	}
}

// bodilessFunctions are the initializers that a class's fields and static blocks come from.
func bodilessFunctions(class *ast.Node) (list []*ast.Function) {
	for _, member := range class.Members() {
		f := member.Func()
		if block := member.Value().Func(); member.Op == ast.StaticBlock && block.Parent != nil && block.Parent.Index == block.Index {
			f = block.Parent
		}
		if f != nil && f.Warning != "" && !slices.Contains(list, f) {
			list = append(list, f)
		}
	}
	return list
}

func (w *writer) statements(list []*ast.Node) {
	var previous *ast.Node
	previousStandsApart := false
	for _, n := range list {
		u := w.startUnit()
		w.statement(n)
		standsApart := isDefinition(n) || w.hasFunctionBody && (w.Indent == 0 || definesFunction(n))
		if previous != nil && previous.Kind != ast.Comment && (standsApart || previousStandsApart || startsParagraph(previous, n)) {
			w.blankLine()
		}
		w.flushComments()
		w.layOut(u)
		if n.Is(ast.Case) && !isCaseBraced(n) {
			w.Indent++
			w.statements(n.Body().Statements())
			w.Indent--
		}
		previous, previousStandsApart = n, standsApart
	}
}

func isDefinition(n *ast.Node) bool {
	return n.Is(ast.DeclareFunction) || n.Is(ast.DeclareClass) || n.Is(ast.ExportDefault) || n != nil && n.IsMethod()
}

func definesFunction(n *ast.Node) bool {
	if n.Is(ast.Expression) && n.Value().Is(ast.Assign) {
		n = n.Value()
	}
	return (n.Is(ast.Declare) || n.Is(ast.Assign) || n.Is(ast.Property)) && (n.Value().Is(ast.Closure) || n.Value().Is(ast.Class))
}

// startsParagraph is true after the imports, and where declarations follow a compound statement.
func startsParagraph(previous, n *ast.Node) bool {
	switch previous.Kind {
	case ast.If, ast.For, ast.ForIn, ast.ForOf, ast.DoWhile, ast.Switch, ast.Try, ast.Labelled:
		return n.Is(ast.Declare)
	}
	return isImport(previous) && !isImport(n)
}

func isImport(n *ast.Node) bool {
	if !n.Is(ast.Declare) {
		return n.Is(ast.Import)
	}
	value := n.Value()
	for value.Is(ast.Member) || value.Is(ast.Call) && len(value.Parts()) == 2 && !isRequire(value) {
		if value.Kind == ast.Call && value.Callee().Kind == ast.Identifier {
			value = value.Args()[0]
		} else {
			value = value.Head()
		}
	}
	return isRequire(value)
}

func isRequire(n *ast.Node) bool {
	return n.Is(ast.Call) && len(n.Parts()) == 2 && n.Callee().Is(ast.Identifier) && n.Callee().Var().Name == "require"
}

func commentClass(n *ast.Node) TokenClass {
	if n.Has(ast.ByUser) {
		return UserCommentToken
	}
	return CommentToken
}

func (w *writer) noteComment(text string, n *ast.Node) {
	if text != "" {
		w.comments = append(w.comments, pendingComment{text, n, w.in})
	}
}

func (w *writer) noteFunctionComment(f *ast.Function, n *ast.Node) {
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

func (w *writer) commentLines(text string, class TokenClass, n *ast.Node, in *ast.Function) {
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
func (w *writer) inlineComment(text string, class TokenClass, n *ast.Node) {
	w.forced++
	for i, line := range strings.Split(strings.TrimRight(text, "\n"), "\n") {
		if i > 0 {
			w.softLine()
		}
		w.token(commentLine(line, class), class, n)
	}
}

func (w *writer) statement(n *ast.Node) {
	switch {
	case n.Is(ast.Property):
		w.classMember(n)
		return
	case n == nil || !n.Kind.IsStatement():
		w.expression(n, precedenceLowest)
		return
	case w.StatementComment != nil && n.Kind != ast.Comment:
		w.noteComment(w.StatementComment(n, w.in), n)
	}
	w.startSpan(n)
	if n.Has(ast.Exported) {
		w.keywordAndSpace("export", n)
	}
	switch n.Kind {
	case ast.Block:
		w.block(n)
	case ast.Expression:
		w.expressionStatement(n.Value())
	case ast.Declare:
		w.declaration(n)
		w.text(";")
	case ast.DeclareFunction:
		w.function(n, n.Var())
	case ast.DeclareClass:
		w.class(n)
	case ast.If:
		w.ifStatement(n)
	case ast.For:
		w.forLoop(n)
	case ast.DoWhile:
		w.keywordAndSpace("do", n)
		w.block(n.Body())
		w.text(" ")
		w.head("while", n, n.Test())
		w.text(";")
	case ast.ForIn, ast.ForOf:
		w.forEachLoop(n)
	case ast.Switch:
		w.head("switch", n, n.Discriminant())
		w.text(" ")
		w.members(n)
	case ast.Case:
		w.caseLabel(n)
	case ast.Try:
		w.tryStatement(n)
	case ast.Return:
		w.exit("return", n)
	case ast.Throw:
		w.exit("throw", n)
	case ast.Break:
		w.jump("break", n)
	case ast.Continue:
		w.jump("continue", n)
	case ast.Labelled:
		w.variable(n.Var(), n, Declares)
		w.text(": ")
		w.statement(n.Body())
	case ast.With:
		w.head("with", n, n.Object())
		w.text(" ")
		w.block(n.Body())
	case ast.Debugger:
		w.keyword("debugger", n)
		w.text(";")
	case ast.Comment:
		g := w.open()
		w.inlineComment(n.Text(), commentClass(n), n)
		w.close(g)
	case ast.Import, ast.Export:
		w.importOrExport(n)
	case ast.Specifier:
		w.specifier(n, ast.Export)
	case ast.ExportDefault:
		w.exportDefault(n)
	}
	w.endSpan()
}

func (w *writer) block(n *ast.Node) {
	switch {
	case !n.Is(ast.Block):
		w.body(part{node: ast.Make(ast.Block, n), in: w.in})
	case len(n.Statements()) == 0:
		w.text("{}")
	default:
		w.body(part{node: n, in: w.in})
	}
}

// members writes the braces of a switch or class, whose first kid stands before them.
func (w *writer) members(n *ast.Node) {
	if len(n.Parts()) <= 1 {
		w.text("{}")
		return
	}
	w.body(part{node: n, in: w.in})
}

func (w *writer) expressionStatement(n *ast.Node) {
	w.statementStart = len(w.flat)
	if n.Is(ast.String) || n.Is(ast.Assign) && n.Target().Is(ast.ObjectPattern) {
		w.bracketed(n)
	} else {
		w.effect(n)
	}
	w.text(";")
}

func (w *writer) declaration(n *ast.Node) {
	w.keywordAndSpace(n.Op.String(), n)
	w.declarator(n)
}

func (w *writer) declarator(n *ast.Node) {
	start := len(w.flat)
	w.pattern(n.First(), Declares)
	if value := n.Value(); value != nil {
		w.text(" ")
		w.token("=", OperatorToken, n)
		w.assigned(value, start, n.Target().Is(ast.ObjectPattern) || n.Target().Is(ast.ArrayPattern))
	}
}

// head writes a keyword and the expression in brackets after it.
func (w *writer) head(keyword string, n, test *ast.Node) {
	w.keyword(keyword, n)
	w.text(" ")
	w.inBrackets(func() { w.unindented(test, precedenceLowest) })
}

func (w *writer) ifStatement(n *ast.Node) {
	w.head("if", n, n.Test())
	w.text(" ")
	w.block(n.Then())
	otherwise := n.Else()
	if otherwise == nil {
		return
	}
	w.text(" ")
	w.keywordAndSpace("else", n)
	if otherwise.Kind == ast.Block && len(otherwise.Statements()) == 1 && otherwise.Statements()[0].Is(ast.If) {
		otherwise = otherwise.Statements()[0]
	}
	// A comment needs a line of its own before the `if`.
	if otherwise.Kind == ast.If && (w.StatementComment == nil || w.StatementComment(otherwise, w.in) == "") {
		w.statement(otherwise)
	} else {
		w.block(otherwise)
	}
}

func (w *writer) forLoop(n *ast.Node) {
	init, test, update := n.Init(), n.Test(), n.Step()
	if init.Is(ast.Block) && len(init.Statements()) == 0 {
		init = nil
	}
	if init == nil && update == nil {
		if test == nil {
			test = ast.Make(ast.True).From(n)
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
	w.block(n.Body())
}

func (w *writer) forInit(n *ast.Node) {
	w.inForInit, w.forStart = true, len(w.flat)
	switch {
	case n == nil:
	case n.Kind == ast.Declare:
		w.declaration(n)
	case n.Kind == ast.Block:
		g := w.open()
		w.declaration(n.Statements()[0])
		w.indent()
		for _, declare := range n.Statements()[1:] {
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

func (w *writer) forEachLoop(n *ast.Node) {
	w.keywordAndSpace("for", n)
	if n.Has(ast.Awaited) {
		w.keywordAndSpace("await", n)
	}
	w.text("(")
	w.forStart = len(w.flat)
	if target := n.Target(); target.Is(ast.Declare) {
		w.declaration(target)
	} else {
		w.pattern(target, Writes)
	}
	w.text(" ")
	if n.Kind == ast.ForIn {
		w.keywordAndSpace("in", n)
	} else {
		w.keywordAndSpace("of", n)
	}
	w.expression(n.Object(), precedenceAssign)
	w.text(") ")
	w.block(n.Body())
}

func isCaseBraced(n *ast.Node) bool {
	body := n.Body().Statements()
	return len(body) == 1 && body[0].Is(ast.Block)
}

func (w *writer) caseLabel(n *ast.Node) {
	if n.Test() == nil {
		w.keyword("default", n)
	} else {
		w.keywordAndSpace("case", n)
		w.expression(n.Test(), precedenceLowest)
	}
	w.text(":")
	if isCaseBraced(n) {
		w.text(" ")
		w.block(n.Body().Statements()[0])
	}
}

func (w *writer) tryStatement(n *ast.Node) {
	w.keywordAndSpace("try", n)
	w.block(n.Body())
	if handler := n.Catch(); handler != nil {
		w.text(" ")
		w.keywordAndSpace("catch", n)
		if parameter := n.CatchParam(); parameter != nil {
			w.text("(")
			w.pattern(parameter, Declares)
			w.text(") ")
		}
		w.block(handler)
	}
	if finalizer := n.Finally(); finalizer != nil {
		w.text(" ")
		w.keywordAndSpace("finally", n)
		w.block(finalizer)
	}
}

func (w *writer) exit(keyword string, n *ast.Node) {
	w.keyword(keyword, n)
	if value := n.Value(); value != nil {
		w.text(" ")
		if value.Kind == ast.Binary && !endsWithLiteralBody(value) || value.Kind == ast.Sequence {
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

func (w *writer) jump(keyword string, n *ast.Node) {
	w.keyword(keyword, n)
	if n.Var() != nil {
		w.text(" ")
		w.variable(n.Var(), n, Reads)
	}
	w.text(";")
}
