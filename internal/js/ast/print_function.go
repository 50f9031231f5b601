package ast

import "math"

func (w *writer) closure(n *Node, isLastArgument bool) {
	w.startSpan(n)
	if n.Func.Arrow {
		w.arrow(n, isLastArgument)
	} else {
		w.function(n, n.Func.Self)
	}
	w.endSpan()
}

func (w *writer) function(n *Node, name *Variable) {
	w.noteFunctionComment(n.Func, n)
	if n.Func.Async {
		w.keywordAndSpace("async", n)
	}
	if n.Func.Generator {
		w.keywordAndSpace("function*", n)
	} else {
		w.keywordAndSpace("function", n)
	}
	if name != nil {
		w.variable(name, n, Declares)
	}
	w.parametersAndBody(n.Func)
}

func (w *writer) parametersAndBody(f *Function) {
	outer := w.in
	w.in = f
	w.parameters(f.Params)
	w.text(" ")
	w.functionBody(f)
	w.in = outer
}

func (w *writer) parameters(list []*Node) {
	if len(list) == 1 && (list[0].Is(ObjectPattern) || list[0].Is(Default) && list[0].Kids[0].Is(ObjectPattern)) {
		w.text("(")
		w.pattern(list[0], Declares)
		w.text(")")
		return
	}
	w.list("(", ")", list, listStyle{comma: !endsWithRest(list)}, func(n *Node) { w.pattern(n, Declares) })
}

func (w *writer) functionBody(f *Function) {
	w.hugPoint = len(w.marks)
	switch {
	case w.Elide != nil && w.Elide(f):
		w.text("{ ")
		w.token("/* … */", CommentToken, f.Body)
		w.text(" }")
	case f.Body == nil || len(f.Body.Kids) == 0 && !f.UseStrict:
		w.text("{}")
		w.hugPoint = none
	default:
		w.body(part{node: f.Body, in: f, isBody: true})
		w.hasFunctionBody = true
	}
}

// arrowValue is the expression that can stand for an arrow function's body, if any can.
func arrowValue(f *Function) *Node {
	if !f.Arrow || f.UseStrict || f.Body == nil || len(f.Body.Kids) != 1 || !f.Body.Kids[0].Is(Return) {
		return nil
	}
	return f.Body.Kids[0].Kid(0)
}

func (w *writer) arrow(n *Node, isLastArgument bool) {
	f, outer := n.Func, w.in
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
	if value == nil || w.Elide != nil && w.Elide(f) || w.StatementComment != nil && w.StatementComment(f.Body.Kids[0], f) != "" {
		w.text(" ")
		w.functionBody(f)
	} else {
		w.arrowBody(f.Body.Kids[0], isLastArgument)
	}
	w.in = outer
}

func (w *writer) arrowBody(statement *Node, isLastArgument bool) {
	value := statement.Kids[0]
	write := func() {
		w.arrowStart = len(w.flat)
		w.startSpan(statement)
		g := w.open()
		w.unindented(value, precedenceAssign)
		w.close(g)
		w.endSpan()
	}
	switch value.Kind {
	case Object, Array, Template, TaggedTemplate, Closure, Class, Sequence:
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

func (w *writer) class(n *Node) {
	if !hasConstructor(n) {
		w.noteFunctionComment(n.Func, n)
	}
	w.keywordAndSpace("class", n)
	if n.Var != nil {
		w.variable(n.Var, n, Declares)
		w.text(" ")
	}
	if heritage := n.Kid(0); heritage != nil {
		w.keywordAndSpace("extends", n)
		w.chainHead(heritage)
		w.text(" ")
	}
	w.hugPoint = none
	if len(n.Kids) > 1 {
		w.hugPoint, w.hasFunctionBody = len(w.marks), true
	}
	w.members(n)
}

func hasConstructor(class *Node) bool {
	for _, member := range class.Kids {
		if member != nil && isMethod(member) && member.Kids[1].Func == class.Func {
			return true
		}
	}
	return false
}

func (w *writer) classMember(n *Node) {
	if n.Op == Init {
		w.objectMember(n)
		return
	}
	w.startSpan(n)
	if n.Has(Static) || n.Op == StaticBlock {
		w.keywordAndSpace("static", n)
	}
	outer := w.in
	switch {
	case n.Op == StaticBlock:
		w.in = n.Kids[1].Func
		w.functionBody(w.in)
	case isMethod(n):
		w.method(n)
	default:
		start := len(w.flat)
		w.propertyKey(n, Declares)
		if value := n.Kid(1); value != nil {
			if n.Func != nil {
				w.in = n.Func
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

func (w *writer) method(n *Node) {
	f := n.Kids[1].Func
	w.noteFunctionComment(f, n.Kids[1])
	if n.Op == Get || n.Op == Set {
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

func (w *writer) objectMember(n *Node) {
	if !n.Is(Property) {
		w.item(n)
		return
	}
	value := n.Kid(1)
	if value.Is(Closure) && w.FunctionComment != nil && !w.inTemplate && len(w.marks) > 0 && w.marks[len(w.marks)-1].kind == lineMark {
		if text := w.FunctionComment(value.Func); text != "" {
			w.inlineComment(text, UserCommentToken, value)
			w.softLine()
			w.commented = value.Func
		}
	}
	switch {
	case isMethod(n):
		w.startSpan(n)
		w.method(n)
		w.endSpan()
	case !n.Has(Computed) && isShorthand(n.Kids[0], value) && n.Kids[0].Text != "__proto__":
		token := len(w.tokens)
		w.variable(value.Var, value, Reads)
		w.markShorthand(token)
	default:
		start := len(w.flat)
		w.propertyKey(n, Declares)
		w.token(":", PunctuationToken, n)
		w.assigned(value, start, false)
	}
}

func isShorthand(key, value *Node) bool {
	return key.Is(String) && value.Is(Identifier) && key.Text == value.Var.Name && IsIdentifier(key.Text)
}

func (w *writer) propertyKey(n *Node, role Role) {
	key := n.Kids[0]
	switch {
	case n.Has(Computed), !key.Is(String) && !key.Is(PrivateName) && !isPlainNumber(key),
		n.Op == Field && key.Kind == String && (key.Text == "constructor" || key.Text == "prototype" && n.Has(Static)):
		w.text("[")
		w.item(key)
		w.text("]")
	default:
		w.key(key, role)
	}
}

func isPlainNumber(n *Node) bool {
	return n.Is(Number) && !math.Signbit(n.Num) && n.Num <= math.MaxFloat64
}

func (w *writer) key(n *Node, role Role) {
	switch {
	case n.Kind == PrivateName:
		w.variable(n.Var, n, role)
	case n.Kind != String:
		w.bare(n)
	case isPlainName(n.Text):
		start := len(w.flat)
		w.text(n.Text)
		w.endToken(start, Token{Node: n, Class: PropertyToken, Role: role})
	default:
		w.stringLiteral(n)
	}
}

// pattern writes what is declared or assigned to.
func (w *writer) pattern(n *Node, role Role) {
	if n == nil {
		w.item(n)
		return
	}
	if n.Kind != Member {
		w.startExpression(n)
		defer w.endExpression(n)
	}
	switch n.Kind {
	case Identifier:
		if w.wouldBeMisread(n) {
			w.bracketed(n)
		} else {
			w.variable(n.Var, n, role)
		}
	case Member:
		w.chain(n, Writes)
	case ArrayPattern:
		w.array(n, func(kid *Node) { w.pattern(kid, role) })
	case ObjectPattern:
		w.object(n, func(kid *Node) { w.pattern(kid, role) })
	case Property:
		target := n.Kids[1]
		if target.Is(Default) {
			target = target.Kids[0]
		}
		if n.Has(Computed) || !isShorthand(n.Kids[0], target) {
			w.propertyKey(n, Reads)
			w.token(":", PunctuationToken, n)
			w.text(" ")
		} else {
			defer w.markShorthand(len(w.tokens))
		}
		w.pattern(n.Kids[1], role)
	case Default:
		w.pattern(n.Kids[0], role)
		w.text(" ")
		w.token("=", OperatorToken, n)
		w.text(" ")
		w.item(n.Kids[1])
	case Spread:
		w.token("...", OperatorToken, n)
		w.pattern(n.Kids[0], role)
	default:
		w.expression(n, precedenceMember)
	}
}
