package transpiler

import (
	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
)

// regeneratorDialect is Babel's: a state says which is next, and then breaks to jump or returns to yield. It has
// the names of the context's members, which are short since 7.27.
type regeneratorDialect struct{ next, place, sent, abrupt, finish, delegate string }

var (
	regenerator    = regeneratorDialect{"n", "p", "v", "a", "f", "d"}
	oldRegenerator = regeneratorDialect{"next", "prev", "sent", "abrupt", "finish", "delegateYield"}
)

const (
	regeneratorReturn = 2
	regeneratorJump   = 3
)

// temporaryKey is how the old runtime names the temporaries that it keeps in the context.
var temporaryKey = lazy.Regexp(`^t\d+$`)

func (d regeneratorDialect) dispatch(m *machine, body []*ast.Node) (cases []*ast.Node) {
	loop := nth(body, 0)
	isEndless := loop.Is(ast.For) && loop.Init() == nil && loop.Step() == nil &&
		(loop.Test() == nil || loop.Test().Is(ast.True) || loop.Test().IsNumber(1))
	if len(body) != 1 || !isEndless {
		return nil
	}
	clauses := casesOf(loop.Body().Statements(), func(n *ast.Node) bool {
		return m.isField(m.setsField(n, d.place), d.next) || len(m.tries) == 0 && m.isField(n, d.next)
	})
	for index, clause := range clauses {
		test, list := clause.Test(), splitReturns(clause.Body().Statements())
		if isEnd := d == oldRegenerator && test.IsString("end") && index == len(clauses)-1 && index > 0; isEnd {
			// The runtime goes there to return, so it must do nothing else.
			m.require(len(list) == 1 && d.stops(m, returned(list[0])))
			last(cases).Body().Append(list...)
			break
		}
		// A state that nothing jumps to has no case, and begins where its number is noted.
		start := 0
		for index, n := range list {
			if place := m.setsField(n, d.place); integer(place) > integer(test) {
				cases = append(cases, ast.Make(ast.Case, test, block(clause, list[start:index]...)))
				test, start = place, index
			}
		}
		cases = append(cases, ast.Make(ast.Case, test, block(clause, list[start:]...)))
	}
	return cases
}

func (d regeneratorDialect) stops(m *machine, call *ast.Node) bool {
	return d == oldRegenerator && call.Is(ast.Call) && m.isField(call.Callee(), "stop") && len(call.Args()) == 0
}

func (d regeneratorDialect) isReceived(m *machine, n *ast.Node) bool {
	catches := d == oldRegenerator && n.Is(ast.Call) && m.isField(n.Callee(), "catch") && len(n.Args()) == 1 && n.Arg(0).Is(ast.Number)
	return catches || m.isField(n, d.sent)
}

func (d regeneratorDialect) translate(m *machine, list []*ast.Node, index int, isNested bool) ([]*ast.Node, int) {
	n, after := list[index], nth(list, index+1)
	if place := m.setsField(n, d.place); place != nil {
		m.require(integer(place) == m.current)
		return nil, 1
	}
	if to := m.setsField(n, d.next); to != nil {
		switch isPlainJump := (after.Is(ast.Break) || after.Is(ast.Continue)) && after.Var() == nil; {
		case isPlainJump && !isNested:
			return d.jumps(m, to, n), 2
		case after.Is(ast.Return) && integer(to) == m.next():
			return m.yield(after.Value(), after, 0), 2
		}
		m.require(false)
		return nil, 1
	}
	m.require(isNested || n.Kind != ast.Break && n.Kind != ast.Continue || n.Var() != nil)
	if n.Kind != ast.Return {
		return nil, 0
	}
	return d.exit(m, n), 1
}

// exit translates a `return` of a call of the context.
func (d regeneratorDialect) exit(m *machine, n *ast.Node) []*ast.Node {
	call := n.Value()
	method, first, count := call.Callee(), call.Arg(0), len(call.Args())
	m.require(call.Is(ast.Call) && !hasSpread(call.Args()))
	isReturn, isJump := first.IsNumber(regeneratorReturn), first.IsNumber(regeneratorJump)
	if d == oldRegenerator {
		isReturn, isJump = first.IsString("return"), first.IsString("break") || first.IsString("continue")
	}
	switch {
	case d.stops(m, call), m.isField(method, d.abrupt) && isReturn && count <= 2:
		return returnOf(call.Arg(1), n)
	case m.isField(method, d.abrupt) && isJump && count == 2:
		return one(m.jump(call.Arg(1), n))
	case m.isField(method, d.finish) && count == 1 && first.Is(ast.Number):
		return m.leaveFinally(n)
	case !m.isField(method, d.delegate) || integer(last(call.Args())) != m.next():
	case d == regenerator && count == 2:
		return m.yield(first, n, ast.Delegate)
	case d == oldRegenerator && count == 3 && temporaryKey().MatchString(call.Arg(1).Text()):
		with := m.yield(first, n, ast.Delegate)
		kept := assign(use(m.kept(call.Arg(1).Text()), n), use(m.received[m.next()], n))
		return []*ast.Node{with[0], ast.NewStatement(kept), with[1]}
	}
	m.require(false)
	return nil
}

// jumps takes apart the `?:` by which a switch chooses its case.
func (d regeneratorDialect) jumps(m *machine, to, from *ast.Node) []*ast.Node {
	if !to.Is(ast.Conditional) {
		return one(m.jump(to, from))
	}
	var list []*ast.Node
	tests := one(to.Test())
	if to.Then().Is(ast.Number) {
		tests = operands(to.Test(), ast.Or)
	}
	for _, test := range tests {
		list = append(list, ast.Make(ast.If, test, block(from, d.jumps(m, to.Then(), from)...), nil).From(to))
	}
	return append(list, d.jumps(m, to.Else(), from)...)
}

// kept is the variable for a temporary of the old runtime's.
func (m *machine) kept(key string) *ast.Variable {
	if m.keys[key] == nil {
		m.keys[key] = new(ast.Variable)
		m.temporaries = append(m.temporaries, m.keys[key])
	}
	return m.keys[key]
}
