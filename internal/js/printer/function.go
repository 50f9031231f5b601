package printer

import (
	"math"

	"github.com/jscls/jscls/internal/js/ast"
)

func (w *writer) closure(n *ast.Node, isLastArgument bool) {
	w.startSpan(n)
	if n.Func().Arrow {
		w.arrow(n, isLastArgument)
	} else {
		w.function(n, n.Func().Self)
	}
	w.endSpan()
}

func (w *writer) function(n *ast.Node, name *ast.Variable) {
	w.noteFunctionComment(n.Func(), n)
	if n.Func().Async {
		w.keywordAndSpace("async", n)
	}
	if n.Func().Generator {
		w.keywordAndSpace("function*", n)
	} else {
		w.keywordAndSpace("function", n)
	}
	if name != nil {
		w.variable(name, n, Declares)
	}
	w.parametersAndBody(n.Func())
}

func (w *writer) parametersAndBody(f *ast.Function) {
	outer := w.in
	w.in = f
	w.parameters(f.Params)
	w.text(" ")
	w.functionBody(f)
	w.in = outer
}

func (w *writer) parameters(list []*ast.Node) {
	if len(list) == 1 && (list[0].Is(ast.ObjectPattern) || list[0].Is(ast.Default) && list[0].Target().Is(ast.ObjectPattern)) {
		w.text("(")
		w.pattern(list[0], Declares)
		w.text(")")
		return
	}
	w.list("(", ")", list, listStyle{comma: !endsWithRest(list)}, func(n *ast.Node) { w.pattern(n, Declares) })
}

func (w *writer) functionBody(f *ast.Function) {
	w.hugPoint = len(w.marks)
	switch {
	case w.Elide != nil && w.Elide(f):
		w.text("{ ")
		w.token("/* … */", CommentToken, f.Body)
		w.text(" }")
	case f.Body == nil || len(f.Body.Statements()) == 0 && !f.UseStrict && f.Warning == "":
		w.text("{}")
		w.hugPoint = none
	default:
		w.body(part{node: f.Body, in: f, isBody: true})
		w.hasFunctionBody = true
	}
}

// arrowValue is the expression that can stand for an arrow function's body, if any can.
func arrowValue(f *ast.Function) *ast.Node {
	if !f.Arrow || f.UseStrict || f.Warning != "" || len(f.Body.Statements()) != 1 || !f.Body.Statements()[0].Is(ast.Return) {
		return nil
	}
	return f.Body.Statements()[0].Value()
}

func (w *writer) arrow(n *ast.Node, isLastArgument bool) {
	f, outer := n.Func(), w.in
	w.noteFunctionComment(f, n)
	if f.Async {
		w.keywordAndSpace("async", n)
	}
	w.in = f
	w.parameters(f.Params)
	w.text(" ")
	w.in = outer
	w.token("=>", OperatorToken, n)
	w.in = f
	value := arrowValue(f)
	if value == nil || w.Elide != nil && w.Elide(f) || w.StatementComment != nil && w.StatementComment(f.Body.Statements()[0], f) != "" {
		w.text(" ")
		w.functionBody(f)
	} else {
		w.arrowBody(f.Body.Statements()[0], isLastArgument)
	}
	w.in = outer
}

func (w *writer) arrowBody(statement *ast.Node, isLastArgument bool) {
	value := statement.Value()
	write := func() {
		w.arrowStart = len(w.flat)
		w.startSpan(statement)
		g := w.open()
		w.unindented(value, precedenceAssign)
		w.close(g)
		w.endSpan()
	}
	switch value.Kind {
	case ast.Object, ast.Array, ast.Template, ast.TaggedTemplate, ast.Closure, ast.Class, ast.Sequence:
		w.text(" ")
		w.hugPoint = none
		write()
		return
	}
	g := w.open()
	w.indent()
	w.line()
	write()
	if isLastArgument {
		w.dedent()
		w.breakable(mark{kind: hugEndMark, before: ','})
	}
	w.close(g)
	w.hugPoint = g.start
}

func (w *writer) class(n *ast.Node) {
	if !hasConstructor(n) {
		w.noteFunctionComment(n.Func(), n)
	}
	w.keywordAndSpace("class", n)
	if n.Var() != nil {
		w.variable(n.Var(), n, Declares)
		w.text(" ")
	}
	if heritage := n.Heritage(); heritage != nil {
		w.keywordAndSpace("extends", n)
		w.chainHead(heritage)
		w.text(" ")
	}
	w.hugPoint = none
	if len(n.Parts()) > 1 {
		w.hugPoint, w.hasFunctionBody = len(w.marks), true
	}
	w.members(n)
}

func hasConstructor(class *ast.Node) bool {
	for _, member := range class.Parts() {
		if member != nil && member.IsMethod() && member.Value().Func() == class.Func() {
			return true
		}
	}
	return false
}

func (w *writer) classMember(n *ast.Node) {
	if n.Op == ast.Init {
		w.objectMember(n)
		return
	}
	w.startSpan(n)
	if n.Has(ast.Static) || n.Op == ast.StaticBlock {
		w.keywordAndSpace("static", n)
	}
	outer := w.in
	switch {
	case n.Op == ast.StaticBlock:
		w.in = n.Value().Func()
		w.functionBody(w.in)
	case n.IsMethod():
		w.method(n)
	default:
		start := len(w.flat)
		w.propertyKey(n, Declares)
		if value := n.Value(); value != nil {
			if n.Func() != nil {
				w.in = n.Func()
			}
			w.text(" ")
			w.token("=", OperatorToken, n)
			w.assigned(value, start, false)
		}
		w.text(";")
	}
	w.in = outer
	w.endSpan()
}

func (w *writer) method(n *ast.Node) {
	f := n.Value().Func()
	w.noteFunctionComment(f, n.Value())
	if n.Op == ast.Get || n.Op == ast.Set {
		w.keywordAndSpace(n.Op.String(), n)
	}
	if f.Async {
		w.keywordAndSpace("async", n)
	}
	if f.Generator {
		w.token("*", OperatorToken, n)
	}
	w.propertyKey(n, Declares)
	w.parametersAndBody(f)
}

func (w *writer) objectMember(n *ast.Node) {
	if !n.Is(ast.Property) {
		w.item(n)
		return
	}
	value := n.Value()
	if value.Is(ast.Closure) && w.FunctionComment != nil && !w.inTemplate && len(w.marks) > 0 && w.marks[len(w.marks)-1].kind == lineMark {
		if text := w.FunctionComment(value.Func()); text != "" {
			w.inlineComment(text, UserCommentToken, value)
			w.softLine()
			w.commented = value.Func()
		}
	}
	switch {
	case n.IsMethod():
		w.startSpan(n)
		w.method(n)
		w.endSpan()
	case !n.Has(ast.Computed) && isShorthand(n.Key(), value) && n.Key().Text() != "__proto__":
		token := len(w.tokens)
		w.variable(value.Var(), value, Reads)
		w.markShorthand(token)
	default:
		start := len(w.flat)
		w.propertyKey(n, Declares)
		w.token(":", PunctuationToken, n)
		w.assigned(value, start, false)
	}
}

func isShorthand(key, value *ast.Node) bool {
	return key.Is(ast.String) && value.Is(ast.Identifier) && key.Text() == value.Var().Name && ast.IsIdentifier(key.Text())
}

func (w *writer) propertyKey(n *ast.Node, role Role) {
	key := n.Key()
	switch {
	case n.Has(ast.Computed), !key.Is(ast.String) && !key.Is(ast.PrivateName) && !isPlainNumber(key),
		n.Op == ast.Field && key.Kind == ast.String && (key.Text() == "constructor" || key.Text() == "prototype" && n.Has(ast.Static)):
		w.text("[")
		w.item(key)
		w.text("]")
	default:
		w.key(key, role)
	}
}

func isPlainNumber(n *ast.Node) bool {
	return n.Is(ast.Number) && !math.Signbit(n.Num()) && n.Num() <= math.MaxFloat64
}

func (w *writer) key(n *ast.Node, role Role) {
	switch {
	case n.Kind == ast.PrivateName:
		w.variable(n.Var(), n, role)
	case n.Kind != ast.String:
		w.bare(n)
	case ast.IsPlainName(n.Text()):
		start := len(w.flat)
		w.text(n.Text())
		w.endToken(start, Token{Node: n, Class: PropertyToken, Role: role})
	default:
		w.stringLiteral(n)
	}
}

// pattern writes what is declared or assigned to.
func (w *writer) pattern(n *ast.Node, role Role) {
	if n == nil {
		w.item(n)
		return
	}
	if n.Kind != ast.Member {
		w.startExpression(n)
		defer w.endExpression(n)
	}
	switch n.Kind {
	case ast.Identifier:
		if w.wouldBeMisread(n) {
			w.bracketed(n)
		} else {
			w.variable(n.Var(), n, role)
		}
	case ast.Member:
		w.chain(n, Writes)
	case ast.ArrayPattern:
		w.array(n, func(kid *ast.Node) { w.pattern(kid, role) })
	case ast.ObjectPattern:
		w.object(n, func(kid *ast.Node) { w.pattern(kid, role) })
	case ast.Property:
		target := n.Value()
		if target.Is(ast.Default) {
			target = target.Target()
		}
		if n.Has(ast.Computed) || !isShorthand(n.Key(), target) {
			w.propertyKey(n, Reads)
			w.token(":", PunctuationToken, n)
			w.text(" ")
		} else {
			defer w.markShorthand(len(w.tokens))
		}
		w.pattern(n.Value(), role)
	case ast.Default:
		w.pattern(n.Target(), role)
		w.text(" ")
		w.token("=", OperatorToken, n)
		w.text(" ")
		w.item(n.Value())
	case ast.Spread:
		w.token("...", OperatorToken, n)
		w.pattern(n.Operand(), role)
	default:
		w.expression(n, precedenceMember)
	}
}
