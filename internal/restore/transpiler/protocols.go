package transpiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// A lowered `for…of` is a loop in a `try` that closes its iterator. All of that but the author's body is spelt in one
// way, whatever a minifier made of it, and must then be one of these. `a` is the iterator and `b` its last result.
type protocol struct {
	spelling string
	// marksBody is the flag that the body clears once it has its value, and startsTrue one that must be set before.
	marksBody, startsTrue string
	isAwaited             bool
}

var protocols = []protocol{
	{spelling: "forOf; a.s() | b=a.n(); !b.done |  | catch c; a.e(c) | a.f()"},
	{spelling: "values; b=a.next() | !b.done | b=a.next() | catch c; d={error:c} | b && !b.done && close a; d && throw d.error"},
	{
		spelling:   "iterator | b=a.next(); c=b.done; !c | c=true | catch d; e=true; f=d | !c && close a; e && throw f",
		startsTrue: "c",
	},
	{
		spelling:  "asyncIterator | b=await a.next(); c=!b.done; c | c=false | catch d; e=true; f=d | c && await close a; e && throw f",
		isAwaited: true,
	},
	{
		spelling:  "asyncIterator | b=await a.next(); c=!b.done; c | c=false | catch d; e=[d] | c && await close a; e && throw e[0]",
		isAwaited: true,
	},
	{
		spelling: "asyncIterator | b=await a.next(); c=b.done; !c | d=true | catch e; f={error:e} | " +
			"!d && !c && await close a; f && throw f.error",
		marksBody: "d", startsTrue: "d", isAwaited: true,
	},
}

// speller writes code with its variables lettered in their order, and nested assignments first.
type speller struct {
	*job
	variables []*ast.Variable
	clauses   []string
	// holders are variables that only keep the iterator's `return` for its call.
	holders []*ast.Variable
}

func (s *speller) letter(v *ast.Variable) string {
	if !slices.Contains(s.variables, v) {
		s.variables = append(s.variables, v)
	}
	return string(rune('a' + slices.Index(s.variables, v)))
}

func (s *speller) variable(letter string) *ast.Variable {
	if index := int(letter[0] - 'a'); index < len(s.variables) {
		return s.variables[index]
	}
	return nil
}

// expression gives "?" for what no protocol has. Of what it spells, only the first operand can hold an assignment.
func (s *speller) expression(n *ast.Node) string {
	switch v, value := assignedVariable(n); {
	case v != nil:
		spelt := s.expression(value)
		s.clauses = append(s.clauses, s.letter(v)+"="+spelt)
		return s.letter(v)
	case n.Is(ast.Identifier):
		return s.letter(n.Var())
	case n.Is(ast.True), n.Is(ast.False):
		return strings.ToLower(n.Kind.String())
	case n.IsOp(ast.Unary, ast.Not):
		return "!" + s.expression(n.Operand())
	case n.Is(ast.Await):
		return "await " + s.expression(n.Operand())
	case n.Has(ast.Optional):
	case n.Is(ast.Member) && n.Key().IsNumber(0):
		return s.expression(n.Object()) + "[0]"
	case n.Is(ast.Member) && ast.IsPlainName(n.Key().Text()) && isKnownString(n.Key()):
		return s.expression(n.Object()) + "." + n.Key().Text()
	case n.Is(ast.Call) && len(n.Args()) == 0:
		return s.expression(n.Callee()) + "()"
	case n.Is(ast.Call) && len(n.Args()) == 1 && n.Arg(0).Is(ast.Identifier):
		return s.expression(n.Callee()) + "(" + s.expression(n.Arg(0)) + ")"
	case n.Is(ast.Array) && len(n.Elements()) == 1 && n.First().Is(ast.Identifier):
		return "[" + s.expression(n.First()) + "]"
	case n.Is(ast.Object) && len(n.Members()) == 1 && n.First().HasKey("error") && n.First().Value().Is(ast.Identifier):
		return "{error:" + s.expression(n.First().Value()) + "}"
	}
	return "?"
}

func (s *speller) statements(list ...*ast.Node) {
	for _, n := range withoutBareDeclarations(list) {
		switch v, _ := assignedVariable(n); {
		case v != nil:
			s.expression(n)
		case n.Is(ast.Expression) && n.Value().Is(ast.Sequence):
			s.statements(asStatements(n.Value().Elements())...)
		default:
			s.add(s.expression(expressionOf(n)))
		}
	}
}

func (s *speller) add(clause string) { s.clauses = append(s.clauses, clause) }

// section returns what was added since the last one.
func (s *speller) section() string {
	defer func() { s.clauses = nil }()
	return strings.Join(s.clauses, "; ")
}

// conjuncts lists what must all hold for a test to hold.
func conjuncts(test *ast.Node) []*ast.Node {
	switch {
	case test.IsOp(ast.Binary, ast.And):
		return append(conjuncts(test.Left()), conjuncts(test.Right())...)
	case test.IsOp(ast.Unary, ast.Not) && test.Operand().IsOp(ast.Binary, ast.Or):
		return append(conjuncts(not(test.Operand().Left())), conjuncts(not(test.Operand().Right()))...)
	}
	return one(test)
}

// guarded takes apart a block that does one thing if some tests hold.
func guarded(body *ast.Node) (tests []*ast.Node, action *ast.Node) {
	list := withoutBareDeclarations(body.Statements())
	n := last(list)
	if !n.Is(ast.If) || n.Else() != nil {
		if len(list) != 1 {
			return nil, nil
		}
		if value := expressionOf(n); value.IsOp(ast.Binary, ast.And) {
			return conjuncts(value.Left()), ast.NewStatement(value.Right())
		}
		return nil, n
	}
	tests = conjuncts(n.Test())
	if v, _ := assignedVariable(list[0]); len(list) == 2 && tests[0].IsVariable(v) {
		tests[0] = list[0]
	} else if len(list) != 1 {
		return nil, nil
	}
	more, action := guarded(n.Then())
	return append(tests, more...), action
}

// closed returns the iterator whose `return` a test looks for, and a call then calls.
func (s *speller) closed(test, call *ast.Node) *ast.Node {
	if v, method := assignedVariable(test); isMember(method, "return") {
		if receiverOf(call, "call").IsVariable(v) && len(call.Args()) == 1 && isSame(call.Arg(0), method.Object()) {
			s.holders = append(s.holders, v)
			return call.Arg(0)
		}
	}
	method := comparedWith(test, ast.NotEqual, isNull)
	if isMember(method, "return") && isSame(receiverOf(call, "return"), method.Object()) && len(call.Args()) == 0 {
		return method.Object()
	}
	return nil
}

func (s *speller) cleanup(body *ast.Node) {
	if n := only(body); n.Is(ast.Try) && n.Catch() == nil {
		s.cleanup(n.Body())
		s.cleanup(n.Finally())
		return
	}
	tests, action := guarded(body)
	call, prefix := expressionOf(action), ""
	if call.Is(ast.Await) {
		call, prefix = call.Operand(), "await "
	}
	iterator := s.closed(last(tests), call)
	if iterator != nil {
		tests = tests[:len(tests)-1]
	}
	var parts []string
	for _, test := range tests {
		parts = append(parts, s.expression(test))
	}
	switch {
	case iterator != nil:
		parts = append(parts, prefix+"close "+s.expression(iterator))
	case action.Is(ast.Throw):
		parts = append(parts, "throw "+s.expression(action.Value()))
	default:
		parts = append(parts, s.expression(expressionOf(action)))
	}
	s.add(strings.Join(parts, " && "))
}

// openedBy returns what an expression gets an iterator of, and how.
func (j *job) openedBy(n *ast.Node) (object *ast.Node, how string) {
	if role := j.called(n); len(n.Args()) == 1 && (role == helper.ForOf || role == helper.Values || role == helper.AsyncIterator) {
		return n.Arg(0), string(role)
	}
	key := n.Callee().Key()
	if n.Is(ast.Call) && len(n.Args()) == 0 && isMember(key, "iterator") && key.Object().IsGlobal("Symbol") {
		return n.Callee().Object(), "iterator"
	}
	return nil, ""
}

// lowering is a `try` taken apart, and the assignments before it.
type lowering struct {
	speller
	try, loop, object *ast.Node
	set               *settings
	body              []*ast.Node
	// plumbing is all the code that goes.
	plumbing []*ast.Node
}

func (j *job) iteratorLoop(list []*ast.Node, index int) (start, end int, with []*ast.Node) {
	try := list[index]
	inside := try.Body().Statements()
	loop := unlabelled(last(inside))
	hasEveryPart := try.Is(ast.Try) && try.Finally() != nil && try.CatchParam().Is(ast.Identifier)
	if !hasEveryPart || !loop.Is(ast.For) || len(inside) > maxSettings {
		return 0, 0, nil
	}
	l := &lowering{speller: speller{job: j}, try: try, loop: loop, set: settingsOf(list, index), body: loop.Body().Statements()}
	declarations, spelling := l.spell(slices.Concat(inside[:len(inside)-1], headOf(loop)))
	known := slices.IndexFunc(protocols, func(p protocol) bool { return p.spelling == spelling })
	if known < 0 || !l.startsAs(protocols[known]) {
		return 0, 0, nil
	}
	read := l.valueRead(protocols[known])
	for _, statement := range l.set.isTaken {
		l.plumbing = append(l.plumbing, statement)
	}
	all := slices.Concat(l.variables, l.holders)
	if slices.ContainsFunc(all, func(v *ast.Variable) bool { return !j.isUsedOnlyIn(v, append(l.plumbing, read)) }) {
		return 0, 0, nil
	}
	for _, v := range all {
		j.loose[v] = true
	}
	if j.becomeLoopOver(loop, ast.ForOf, l.object, read, l.body); protocols[known].isAwaited {
		loop.Flags |= ast.Awaited
	}
	return l.set.start, index + 1, slices.Concat(l.set.others(), declarations, one(last(inside)))
}

// spell takes the statements between the `try` and the loop's first test. It also returns those that stay.
func (l *lowering) spell(setup []*ast.Node) (declarations []*ast.Node, spelling string) {
	var working []*ast.Node
	for _, n := range withoutLeadingCommas(setup) {
		switch v, value := assignedVariable(n); {
		case isBareDeclaration(n):
			declarations = append(declarations, n)
		case v != nil && effect.IsConstant(value):
			l.set.statements = append(l.set.statements, n)
		default:
			working = append(working, n)
		}
	}
	opening := nth(working, 0)
	if _, value := assignedVariable(opening); value != nil {
		working, l.set.statements = working[1:], append(l.set.statements, opening)
	} else {
		opening = l.set.statementOf(receiverOf(expressionOf(opening), "s"))
	}
	iterator, value := assigned(opening)
	object, how := l.openedBy(value)
	if object == nil || l.set.take(iterator) != value || !l.set.isLast(iterator) {
		return nil, ""
	}
	l.object, l.plumbing = object, slices.Concat(working, []*ast.Node{l.loop.Step(), l.try.CatchParam(), l.try.Catch(), l.try.Finally()})
	l.letter(iterator.Var())
	l.add(how)
	l.statements(working...)
	sections := []string{l.section(), l.test(), l.step(how != string(helper.ForOf))}
	l.add("catch " + l.letter(l.try.CatchParam().Var()))
	l.statements(l.try.Catch().Statements()...)
	sections = append(sections, l.section())
	l.cleanup(l.try.Finally())
	return declarations, fmt.Sprint(strings.Join(sections, " | "), " | ", l.section())
}

// withoutLeadingCommas makes statements of `v = (a, b)`.
func withoutLeadingCommas(list []*ast.Node) (split []*ast.Node) {
	for _, n := range list {
		if target, value := assigned(n); target.Is(ast.Identifier) && value.Is(ast.Sequence) {
			parts, b := value.Elements(), bindingOf(n)
			split, b.value = append(split, asStatements(parts[:len(parts)-1])...), last(parts)
			n = b.statement(n)
		}
		split = append(split, n)
	}
	return split
}

// test is the loop's own, or the statements up to the `break` that a state machine has for it.
func (l *lowering) test() string {
	test := l.loop.Test()
	exit := slices.IndexFunc(l.body, func(n *ast.Node) bool { return leavesLoop(n) != nil })
	if test == nil && exit >= 0 && exit < maxSettings {
		l.statements(l.body[:exit]...)
		l.plumbing = append(l.plumbing, l.body[:exit]...)
		test, l.body = not(leavesLoop(l.body[exit])), l.body[exit+1:]
	}
	if all := conjuncts(test); len(all) > 1 { // a minifier has joined the body's first `break` to it
		var exits []*ast.Node
		for _, more := range all[1:] {
			exits = append(exits, ast.Make(ast.If, notOfLast(more), block(more, ast.Make(ast.Break).From(more)), nil).From(more))
		}
		test, l.body = all[0], append(splitReturns(exits), l.body...)
	}
	if l.plumbing = append(l.plumbing, test); test.Is(ast.Sequence) {
		l.statements(asStatements(test.Elements()[:len(test.Elements())-1])...)
		test = last(test.Elements())
	}
	l.add(l.expression(test))
	return l.section()
}

// notOfLast is not, and keeps commas outermost.
func notOfLast(test *ast.Node) *ast.Node {
	if parts := test.Elements(); test.Is(ast.Sequence) {
		return ast.Make(ast.Sequence, append(slices.Clone(parts[:len(parts)-1]), not(last(parts)))...).From(test)
	}
	return not(test)
}

func (l *lowering) step(isExpected bool) string {
	if step := l.loop.Step(); step != nil {
		l.statements(ast.NewStatement(step))
	} else if isExpected && len(l.body) > 0 && !continues(l.loop.Body()) {
		l.statements(last(l.body))
		l.body, l.plumbing = l.body[:len(l.body)-1], append(l.plumbing, last(l.body))
	}
	return l.section()
}

// startsAs takes the first values of a protocol's flags. All but one are false or not set.
func (l *lowering) startsAs(p protocol) bool {
	for _, v := range l.variables[1:] {
		value := l.set.take(use(v, l.loop))
		isTrue, isKnown := effect.Truth(value)
		if value != nil && (!isKnown || !effect.IsConstant(value)) || isTrue != (l.letter(v) == p.startsTrue) {
			return false
		}
	}
	return true
}

// valueRead finds `b.value` in the body's first statement; nil if it is not there.
func (l *lowering) valueRead(p protocol) (read *ast.Node) {
	if p.marksBody != "" {
		mark := slices.IndexFunc(l.body, func(n *ast.Node) bool {
			v, value := assignedVariable(n)
			return v == l.variable(p.marksBody) && value.Is(ast.False)
		})
		if mark >= 0 {
			l.plumbing, l.body = append(l.plumbing, l.body[mark]), slices.Delete(slices.Clone(l.body), mark, mark+1)
		}
	}
	isPlace := map[*ast.Node]bool{}
	walkOwn(nth(withoutBareDeclarations(l.body), 0), func(n *ast.Node) bool {
		ast.EachTarget(n.Target(), func(target *ast.Node) { isPlace[target] = true })
		if isMember(n, "value") && n.Object().IsVariable(l.variable("b")) && !isPlace[n] {
			read = n
		}
		return read == nil && n.Kind != ast.Block
	})
	return read
}
