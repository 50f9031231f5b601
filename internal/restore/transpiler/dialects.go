package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

func (m *machine) isField(n *ast.Node, key string) bool {
	return m.context != nil && isMember(n, key) && n.Object().IsVariable(m.context)
}

// setsField returns the value of `context.key = value`.
func (m *machine) setsField(statement *ast.Node, key string) *ast.Node {
	if target, value := assigned(statement); m.isField(target, key) {
		return value
	}
	return nil
}

func (m *machine) readTry(n *ast.Node) bool {
	parts := [4]int{-1, -1, -1, -1}
	if !n.Is(ast.Array) || len(n.Elements()) > len(parts) {
		return false
	}
	for index, element := range n.Elements() {
		if parts[index] = integer(element); parts[index] < 0 && !element.Is(ast.Hole) && !isUndefined(element) {
			return false
		}
	}
	m.tries = append(m.tries, tryRange{parts[0], parts[1], parts[2], parts[3]})
	return true
}

func (m *machine) readTries(n *ast.Node) bool {
	return isNothing(n) || n.Is(ast.Array) && !slices.ContainsFunc(n.Elements(), func(n *ast.Node) bool { return !m.readTry(n) })
}

// leaveFinally ends the `finally` that the current state is in.
func (m *machine) leaveFinally(from *ast.Node) []*ast.Node {
	end := -1
	for _, t := range m.tries {
		if t.finally >= 0 && t.finally <= m.current && m.current < t.end && (end < 0 || t.end < end) {
			end = t.end
		}
	}
	return one(m.jumpTo(end, from))
}

func returnOf(value, from *ast.Node) []*ast.Node {
	if isUndefined(value) {
		value = nil
	}
	return one(ast.Make(ast.Return, value).From(from))
}

// casesOf also takes the `if`s that V8 and minifiers make of a switch with few cases.
func casesOf(list []*ast.Node, isDiscriminant func(*ast.Node) bool) []*ast.Node {
	n := nth(list, 0)
	isZero := func(n *ast.Node) bool { return n.IsNumber(0) }
	switch other := comparedWith(n.Test(), ast.StrictNotEqual, isZero); {
	case n.Is(ast.If) && n.Else() == nil && other != nil && isDiscriminant(other) && only(n.Then()).Is(ast.Continue):
		return one(ast.Make(ast.Case, ast.NewNumber(0), block(n, list[1:]...)))
	case len(list) != 1:
	case n.Is(ast.Switch) && isDiscriminant(n.Discriminant()):
		return n.Cases()
	case n.Is(ast.If) && n.Else() == nil:
		if other := comparedWith(n.Test(), ast.StrictEqual, isZero); other != nil && isDiscriminant(other) {
			return one(ast.Make(ast.Case, ast.NewNumber(0), n.Then()))
		}
	}
	return nil
}

// tscDialect is that of tsc and swc: a state returns an array that begins with an instruction.
type tscDialect struct{}

const (
	tscReturn       = 2
	tscJump         = 3
	tscYield        = 4
	tscYieldStar    = 5
	tscLeaveFinally = 7
)

func (tscDialect) dispatch(m *machine, body []*ast.Node) []*ast.Node {
	if cases := casesOf(body, func(n *ast.Node) bool { return m.isField(n, "label") }); cases != nil || len(body) == 0 {
		return cases
	}
	return one(ast.Make(ast.Case, ast.NewNumber(0), block(body[0], body...)))
}

func (tscDialect) isReceived(m *machine, n *ast.Node) bool {
	return n.Is(ast.Call) && m.isField(n.Callee(), "sent") && len(n.Args()) == 0
}

func (tscDialect) translate(m *machine, list []*ast.Node, index int, isNested bool) ([]*ast.Node, int) {
	n := list[index]
	if label := m.setsField(n, "label"); label != nil {
		m.require(integer(label) == m.next() && index == len(list)-1)
		return nil, 1
	}
	if call := expressionOf(n); m.isField(receiverOf(call, "push"), "trys") {
		m.require(index == 0 && len(call.Args()) == 1 && m.readTry(call.Arg(0)) && m.tries[len(m.tries)-1].start == m.current)
		return nil, 1
	}
	m.require(isNested || n.Kind != ast.Break || n.Var() != nil)
	if n.Kind != ast.Return {
		return nil, 0
	}
	parts := n.Value().Elements()
	operand := nth(parts, 1)
	m.require(n.Value().Is(ast.Array) && len(parts) <= 2 && !hasSpread(parts) && !operand.Is(ast.Hole))
	switch instruction := integer(nth(parts, 0)); {
	case instruction == tscReturn:
		return returnOf(operand, n), 1
	case instruction == tscJump:
		return one(m.jump(operand, n)), 1
	case instruction == tscYield:
		return m.yield(operand, n, 0), 1
	case instruction == tscYieldStar && operand != nil:
		return m.yield(operand, n, ast.Delegate), 1
	case instruction == tscLeaveFinally && operand == nil:
		return m.leaveFinally(n), 1
	}
	m.require(false)
	return nil, 1
}
