package lift

import (
	"github.com/jscls/jscls/internal/js/ast"
)

// sequence puts the items stack[from:to] before an expression.
func (b *builder) sequence(from, to int, e *node) *node {
	if from == to {
		return e
	}
	var before []*node
	for _, statement := range b.statementsOf(b.stack[from:to]) {
		before = b.appendExpressions(before, statement)
	}
	return b.joinExpressions(before, e)
}

func (b *builder) joinExpressions(before []*node, e *node) *node {
	for len(before) > 0 && substitute(last(before), &e) {
		before = before[:len(before)-1]
	}
	if len(before) == 0 {
		return e
	}
	if e.Kind == ast.Sequence {
		e.SetElements(append(before, e.Elements()...))
		return e
	}
	n := b.make(ast.Sequence, e.Origin.Offset)
	n.SetElements(append(before, e))
	return n
}

// substitute makes `(x = 1, x + 2)` into `(x = 1) + 2`.
func substitute(before *node, e **node) bool {
	first := firstEvaluated(e)
	leaf := *first
	isOwn := leaf.Kind == ast.Identifier && isRegister(leaf.Var())
	switch {
	case before.Has(checks):
		return sameLeaf(before, leaf) || before.Kind == ast.This && leaf.Kind == ast.Super
	case before.Kind == ast.Call && before.Callee().Kind == ast.Super && leaf.Kind == ast.This && first == e:
	case before.Kind == ast.Update && isOwn && sameLeaf(before.Target(), leaf):
		before.Flags |= ast.Prefix
	case before.Kind != ast.Assign:
		return false
	case isOwn && assignsInTurn(before, leaf):
	case (isOwn || leaf.Kind == ast.This) && before.Op == ast.NoOp && sameLeaf(before.Value(), leaf) && (!isOwn || !isPattern(before.Target()) || !uses(before.Target(), leaf.Var())):
	default:
		return false
	}
	*first = before
	return true
}

// assignsInTurn reports whether an assignment's value is what a variable then holds, as in `o.a = x = 1`.
func assignsInTurn(n, variable *node) bool {
	for n.Kind == ast.Assign && !sameLeaf(n.Target(), variable) {
		if n.Op != ast.NoOp || isPattern(n.Target()) {
			return false
		}
		n = n.Value()
	}
	return n.Kind == ast.Assign
}

// firstEvaluated finds the operand with which an expression begins.
func firstEvaluated(e **node) **node {
	for {
		switch n := *e; {
		case n.Kind == ast.Assign && n.Op == ast.NoOp && n.Target().Kind != ast.Member:
			e = n.Ref(ast.ValuePart)
		case n.Kind == ast.Assign || n.Kind == ast.Update || n.IsOp(ast.Unary, ast.Delete):
			if n.First().Kind != ast.Member {
				return e
			}
			e = n.FirstRef()
		case n.Kind == ast.Call && n.Callee().Kind == ast.Super:
			return e
		case n.Kind == ast.Template && len(n.Elements()) > 1:
			e = &n.Elements()[1]
		case n.Kind == ast.Binary || n.Kind == ast.Member || n.Kind == ast.Conditional || n.Kind == ast.Unary || n.Kind == ast.Call ||
			n.Kind == ast.New || n.Kind == ast.Sequence || n.Kind == ast.Chain || n.Kind == ast.Await || n.Kind == kindNullish || n.Kind == kindKey:
			e = n.FirstRef()
		default:
			return e
		}
	}
}

// appendExpressions adds the expressions that do what a statement does.
func (b *builder) appendExpressions(list []*node, statement *node) []*node {
	switch {
	case statement == nil:
		return list
	case statement.Kind == ast.Expression:
		return append(list, statement.Value())
	case statement.Kind == ast.Block:
		for _, kid := range statement.Statements() {
			list = b.appendExpressions(list, kid)
		}
		return list
	}
	test, at := statement.Test(), statement.Origin.Offset
	then, otherwise := b.appendExpressions(nil, statement.Then()), b.appendExpressions(nil, statement.Else())
	if len(then) == 0 {
		test, then, otherwise = b.condition(test, true), otherwise, nil
	}
	whole := func(list []*node) *node { return b.joinExpressions(list[:len(list)-1], last(list)) }
	switch {
	case len(then) == 0:
		return append(list, test)
	case len(otherwise) > 0:
		return append(list, b.make(ast.Conditional, at, test, whole(then), whole(otherwise)))
	case test.Kind == kindNullish:
		return append(list, b.operator(ast.Binary, ast.Coalesce, at, test.Operand(), whole(then)))
	case test.IsOp(ast.Unary, ast.Not):
		return append(list, b.operator(ast.Binary, ast.Or, at, test.Operand(), whole(then)))
	}
	return append(list, b.operator(ast.Binary, ast.And, at, test, whole(then)))
}
