package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// stateMachine makes a call of a generator function of a state machine. See mergeWrapper for the function around it.
func (j *job) stateMachine(n *ast.Node) *ast.Node {
	switch {
	case j.calls(n, helper.StateMachine, 2, 2):
		return j.generatorOf(n, n.Arg(1), n.Arg(0), &machine{dialect: tscDialect{}})
	case j.callsRegenerator(n, "w", "wrap") && len(n.Args()) <= 4 && isPlainValue(n.Arg(1)):
		m := &machine{dialect: regenerator}
		if n.Callee().HasKey("wrap") {
			m.dialect = oldRegenerator
		}
		if m.readTries(n.Arg(3)) {
			return j.generatorOf(n, n.Arg(0), n.Arg(2), m)
		}
	case j.callsRegenerator(n, "m", "mark") && len(n.Args()) == 1:
		if f := j.valueOf(n.Arg(0)).Func(); f != nil && f.Generator {
			return n.Arg(0)
		}
	}
	return nil
}

// callsRegenerator takes a method's name in Babel's present runtime, and in that before 7.27.
func (j *job) callsRegenerator(n *ast.Node, method, oldMethod string) bool {
	return j.calls(receiverOf(n, method), helper.Regenerator, 0, 0) || j.calls(receiverOf(n, oldMethod), helper.OldRegenerator, 0, 0)
}

func isPlainValue(n *ast.Node) bool {
	return n == nil || n.Kind.IsLiteral() || n.Is(ast.Identifier) || n.Is(ast.This)
}

// machine is a generator's body as numbered states. In their statements a jump is a Break with a state's label.
type machine struct {
	dialect
	*job
	context *ast.Variable // the parameter through which the states talk to the helper

	numbers []int // of the states, in their order
	states  [][]*ast.Node
	tries   []tryRange
	labels  map[*ast.Variable]int // the number of the state
	// received has, by a state's number, the variable for what the yield before it gives.
	received map[int]*ast.Variable

	// temporaries are the variables for those that were kept in the context, and keys has them by their names there.
	temporaries []*ast.Variable
	keys        map[string]*ast.Variable

	current  int // the number of the state that is being read
	isBroken bool
}

// tryRange has numbers of states; -1 for a part that it lacks or that is not given.
type tryRange struct{ start, catch, finally, end int }

// dialect is how one helper's machines are spelt.
type dialect interface {
	// dispatch returns the cases of a machine's body.
	dispatch(m *machine, body []*ast.Node) []*ast.Node
	// translate gives the statements for list[index], and how many it has used; 0 if it is an ordinary one.
	translate(m *machine, list []*ast.Node, index int, isNested bool) (with []*ast.Node, used int)
	// isReceived reports whether a node reads what was sent or thrown into the machine.
	isReceived(m *machine, n *ast.Node) bool
}

func (j *job) generatorOf(call, body, this *ast.Node, m *machine) *ast.Node {
	f := body.Func()
	if !body.Is(ast.Closure) || f.Arrow || f.Async || f.Generator || f.Failure != "" || len(f.Params) > 1 || !isPlainValue(this) {
		return nil
	}
	if sameThisHas(isArguments, f.Body) || f.Self != nil && j.reads(f.Self) != 0 {
		return nil
	}
	m.job, m.labels, m.received = j, map[*ast.Variable]int{}, map[int]*ast.Variable{}
	m.keys = map[string]*ast.Variable{}
	if len(f.Params) == 1 {
		if m.context = f.Params[0].Var(); j.local(m.context) == nil {
			return nil
		}
	}
	statements, commit := m.read(f.Body)
	if statements == nil {
		return nil
	}
	commit()
	if marked := call.Arg(1); marked != body {
		j.forget(marked)
	}
	f.Params, f.Self, f.Generator, f.Body = nil, nil, true, block(f.Body, statements...)
	j.made[f], j.rebuilt[f], j.fromES5[f] = true, true, true
	return callWith(body, this, nil).From(call)
}

// callWith calls a function with a `this`, which may be nil, and an array of arguments, which may be nil.
func callWith(closure, this, args *ast.Node) *ast.Node {
	if this == nil {
		this = ast.Make(ast.Undefined)
	}
	if isNothing(args) {
		return ast.NewCall(ast.NewMember(closure, "call"), this)
	}
	return ast.NewCall(ast.NewMember(closure, "apply"), this, args)
}

// read returns a machine's statements, or nil. The tree stays as it is until commit is called.
func (m *machine) read(body *ast.Node) (statements []*ast.Node, commit func()) {
	var declarations, rest []*ast.Node
	for _, statement := range body.Statements() {
		// Such a variable would be new at each step, but a minifier's temporaries do not last that long.
		if isBareDeclaration(statement) {
			declarations = append(declarations, statement)
		} else {
			rest = append(rest, statement)
		}
	}
	cases := m.dispatch(m, rest)
	if !slices.IsSortedFunc(cases, byNumber) {
		cases = unmerged(cases)
	}
	for _, clause := range cases {
		number := integer(clause.Test())
		if number < 0 || len(m.numbers) == 0 && number != 0 || len(m.numbers) > 0 && number <= m.numbers[len(m.numbers)-1] {
			return nil, nil
		}
		m.numbers = append(m.numbers, number)
	}
	for index, clause := range cases {
		m.current = m.numbers[index]
		m.states = append(m.states, m.withYieldLast(m.statements(clause.Body().Statements(), false)))
	}
	if len(cases) == 0 || m.isBroken || effect.Completes(last(m.states[len(m.states)-1])) {
		return nil, nil
	}
	reads := m.findReceived()
	if statements = m.structure(); m.isBroken {
		return nil, nil
	}
	for _, number := range m.numbers {
		if v := m.received[number]; v != nil && !m.isCatch(number) {
			declarations = append(declarations, declare(ast.Var, use(v, body), nil))
		}
	}
	for _, v := range m.temporaries {
		declarations = append(declarations, declare(ast.Var, use(v, body), nil))
	}
	return append(declarations, statements...), func() {
		for _, v := range m.received {
			m.loose[v] = true
		}
		for n, v := range reads {
			n.Become(use(v, n))
		}
	}
}

func byNumber(a, b *ast.Node) int { return integer(a.Test()) - integer(b.Test()) }

// unmerged gives each state its own copy of the code that a minifier made several share, and sorts them.
func unmerged(cases []*ast.Node) []*ast.Node {
	sorted, follows := slices.Clone(cases), map[*ast.Node]*ast.Node{}
	for index := len(sorted) - 2; index >= 0; index-- {
		clause, next := sorted[index], sorted[index+1]
		isShared := len(clause.Body().Statements()) == 0 && !effect.Completes(next.Body()) &&
			!ast.Contains(next, func(n *ast.Node) bool {
				return n.Func() != nil || n.Is(ast.Declare) || n.Is(ast.Labelled) || n.Is(ast.Try)
			})
		if isShared {
			sorted[index] = ast.Make(ast.Case, clause.Test(), ast.Clone(next.Body()))
		} else if effect.Completes(clause.Body()) {
			follows[clause] = next
		}
	}
	slices.SortStableFunc(sorted, byNumber)
	for index, clause := range sorted {
		if next := follows[clause]; next != nil && next != nth(sorted, index+1) {
			return nil
		}
	}
	return sorted
}

func (m *machine) isCatch(number int) bool {
	return slices.ContainsFunc(m.tries, func(t tryRange) bool { return t.catch == number })
}

// findReceived returns the reads of what was sent or thrown. Any other use of the context breaks the machine.
func (m *machine) findReceived() map[*ast.Node]*ast.Variable {
	reads := map[*ast.Node]*ast.Variable{}
	for _, t := range m.tries {
		if t.catch >= 0 {
			m.require(m.received[t.catch] == nil)
			m.received[t.catch] = new(ast.Variable)
		}
	}
	for index, state := range m.states {
		v, count := m.received[m.numbers[index]], 0
		for _, statement := range state {
			ast.Walk(statement, func(n *ast.Node) bool {
				if m.isReceived(m, n) {
					reads[n], count = v, count+1
					return false
				}
				if key := n.Key().Text(); m.dialect == oldRegenerator && m.isField(n, key) && temporaryKey().MatchString(key) {
					reads[n] = m.kept(key)
					return false
				}
				m.require(m.context == nil || !n.IsVariable(m.context))
				return true
			})
		}
		// In tsc's machines it is that read which throws what is thrown in.
		_, mustRead := m.dialect.(tscDialect)
		m.require(v != nil && (count > 0 || !mustRead) || v == nil && count == 0)
	}
	m.require(m.context == nil || !m.local(m.context).Captured)
	return reads
}

func (m *machine) require(holds bool) { m.isBroken = m.isBroken || !holds }

// next is the number of the state after the current one.
func (m *machine) next() int {
	if index, _ := slices.BinarySearch(m.numbers, m.current+1); index < len(m.numbers) {
		return m.numbers[index]
	}
	return -1
}

func (m *machine) jump(to, from *ast.Node) *ast.Node {
	return m.jumpTo(integer(to), from)
}

func (m *machine) jumpTo(number int, from *ast.Node) *ast.Node {
	label := new(ast.Variable)
	m.labels[label] = number
	return ast.Make(ast.Break).Named(label).From(from)
}

// yield suspends, and goes on in the next state.
func (m *machine) yield(operand, from *ast.Node, flags ast.Flags) []*ast.Node {
	if isUndefined(operand) && flags == 0 {
		operand = nil
	}
	if flags == ast.Delegate && m.calls(operand, helper.Values, 1, 1) {
		operand = operand.Arg(0)
	}
	next := m.next()
	if m.received[next] == nil {
		m.received[next] = new(ast.Variable)
	}
	value := ast.Make(ast.Yield, operand).With(flags).From(from)
	return []*ast.Node{ast.NewStatement(assign(use(m.received[next], from), value)), m.jumpTo(next, from)}
}

// statements translates a list into new statements, which share only expressions with it. isNested says that a
// plain `break` there belongs to a loop or switch of the author's.
func (m *machine) statements(list []*ast.Node, isNested bool) (done []*ast.Node) {
	list = splitReturns(list)
	for index := 0; index < len(list) && effect.Completes(last(done)); {
		with, used := m.translate(m, list, index, isNested)
		if used == 0 {
			with, used = one(m.statement(list[index], isNested)), 1
		}
		done, index = append(done, with...), index+used
	}
	return withoutElse(done)
}

func (m *machine) statement(n *ast.Node, isNested bool) *ast.Node {
	if n.Kind == ast.Block {
		return block(n, m.statements(n.Statements(), isNested)...)
	}
	m.require(n.Kind != ast.DeclareFunction && n.Kind != ast.DeclareClass)
	copied := n.Shallow()
	for index, part := range copied.Parts() {
		if which := n.PartOf(index); part != nil && part.Kind.IsStatement() && which != ast.InitPart && which != ast.TargetPart {
			copied.Parts()[index] = m.statement(part, isNested || n.Kind.IsLoop() || n.Kind == ast.Switch)
		}
	}
	return copied
}

// splitReturns gives each way out of a state a statement of its own.
func splitReturns(list []*ast.Node) (split []*ast.Node) {
	for _, n := range list {
		value := n.Value()
		with := func(value *ast.Node) *ast.Node { return ast.Make(n.Kind, value).From(n) }
		switch isValue := n.Kind == ast.Return || n.Kind == ast.Expression; {
		case isValue && value.Is(ast.Sequence):
			for _, element := range value.Elements()[:len(value.Elements())-1] {
				split = append(split, splitReturns(one(ast.NewStatement(element)))...)
			}
			split = append(split, splitReturns(one(with(last(value.Elements()))))...)
		case n.Kind == ast.Return && value.IsOp(ast.Unary, ast.Void) && !isUndefined(value):
			split = append(split, splitReturns([]*ast.Node{ast.NewStatement(value.Operand()), with(nil)})...)
		case n.Kind == ast.Return && value.Is(ast.Conditional) && !followsAssignment(split):
			split = append(split, ast.Make(ast.If, value.Test(), block(n, with(value.Then())), nil).From(value))
			split = append(split, splitReturns(one(with(value.Else())))...)
		case n.Kind == ast.If && n.Test().Is(ast.Sequence):
			elements, copied := n.Test().Elements(), n.Shallow()
			copied.SetTest(last(elements))
			for _, element := range elements[:len(elements)-1] {
				split = append(split, ast.NewStatement(element))
			}
			split = append(split, copied)
		default:
			split = append(split, n)
		}
	}
	return split
}

// followsAssignment reports whether a list ends as regenerator's do before they return what is yielded.
func followsAssignment(list []*ast.Node) bool {
	target, value := assigned(last(list))
	return (isMember(target, regenerator.next) || isMember(target, oldRegenerator.next)) && value.Is(ast.Number)
}

// withYieldLast turns round the `if` by which a minifier has put a state's yield before its jump.
func (m *machine) withYieldLast(list []*ast.Node) []*ast.Node {
	n := nth(list, len(list)-2)
	if !n.Is(ast.If) {
		return list
	}
	then := m.withYieldLast(n.Then().Statements())
	if n.Else() != nil || len(then) < 2 || effect.Completes(last(list)) || last(list).Is(ast.If) {
		return list
	}
	if to, isJump := m.labels[last(then).Var()]; !isJump || to != m.next() || slices.ContainsFunc(then, scope.IsLexical) {
		return list
	}
	return slices.Concat(list[:len(list)-2], one(ast.Make(ast.If, not(n.Test()), block(n, last(list)), nil).From(n)), then)
}

// withoutElse puts what follows a branch that jumps after the `if`, so that a yield ends its state.
func withoutElse(list []*ast.Node) []*ast.Node {
	n := last(list)
	if !n.Is(ast.If) {
		return list
	}
	then, otherwise := n.Then().Statements(), n.Else().Statements()
	if n.Else().Is(ast.If) {
		otherwise = withoutElse(one(n.Else()))
	}
	if n.Else() == nil || effect.Completes(n.Then()) && effect.Completes(n.Else()) {
		return list
	}
	test := n.Test()
	if effect.Completes(n.Then()) {
		test, then, otherwise = not(test), otherwise, then
	}
	return slices.Concat(list[:len(list)-1], one(ast.Make(ast.If, test, block(n, then...), nil).From(n)), otherwise)
}
