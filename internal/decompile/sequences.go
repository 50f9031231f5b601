package decompile

import (
	"github.com/jscls/jscls/internal/jsast"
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
	if e.Kind == jsast.Sequence {
		e.Kids = append(before, e.Kids...)
		return e
	}
	n := b.make(jsast.Sequence, e.At)
	n.Kids = append(before, e)
	return n
}

// substitute makes `(x = 1, x + 2)` into `(x = 1) + 2`.
func substitute(before *node, e **node) bool {
	first := firstEvaluated(e)
	leaf := *first
	isOwn := leaf.Kind == jsast.Identifier && isRegister(leaf.Var)
	switch {
	case before.Has(checks):
		return sameLeaf(before, leaf) || before.Kind == jsast.This && leaf.Kind == jsast.Super
	case before.Kind == jsast.Call && before.Kids[0].Kind == jsast.Super && leaf.Kind == jsast.This && first == e:
	case before.Kind == jsast.Update && isOwn && sameLeaf(before.Kids[0], leaf):
		before.Flags |= jsast.Prefix
	case before.Kind != jsast.Assign:
		return false
	case isOwn && assignsInTurn(before, leaf):
	case (isOwn || leaf.Kind == jsast.This) && before.Op == jsast.NoOp && sameLeaf(before.Kids[1], leaf) && (!isOwn || !isPattern(before.Kids[0]) || !uses(before.Kids[0], leaf.Var)):
	default:
		return false
	}
	*first = before
	return true
}

// assignsInTurn reports whether an assignment's value is what a variable then holds, as in `o.a = x = 1`.
func assignsInTurn(n, variable *node) bool {
	for n.Kind == jsast.Assign && !sameLeaf(n.Kids[0], variable) {
		if n.Op != jsast.NoOp || isPattern(n.Kids[0]) {
			return false
		}
		n = n.Kids[1]
	}
	return n.Kind == jsast.Assign
}

// firstEvaluated finds the operand with which an expression begins.
func firstEvaluated(e **node) **node {
	for {
		switch n := *e; {
		case n.Kind == jsast.Assign && n.Op == jsast.NoOp && n.Kids[0].Kind != jsast.Member:
			e = &n.Kids[1]
		case n.Kind == jsast.Assign || n.Kind == jsast.Update || isOperator(n, jsast.Unary, jsast.Delete):
			if n.Kids[0].Kind != jsast.Member {
				return e
			}
			e = &n.Kids[0]
		case n.Kind == jsast.Call && n.Kids[0].Kind == jsast.Super:
			return e
		case n.Kind == jsast.Template && len(n.Kids) > 1:
			e = &n.Kids[1]
		case n.Kind == jsast.Binary || n.Kind == jsast.Member || n.Kind == jsast.Conditional || n.Kind == jsast.Unary || n.Kind == jsast.Call ||
			n.Kind == jsast.New || n.Kind == jsast.Sequence || n.Kind == jsast.Chain || n.Kind == jsast.Await || n.Kind == kindNullish || n.Kind == kindKey:
			e = &n.Kids[0]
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
	case statement.Kind == jsast.Expression:
		return append(list, statement.Kids[0])
	case statement.Kind == jsast.Block:
		for _, kid := range statement.Kids {
			list = b.appendExpressions(list, kid)
		}
		return list
	}
	test, at := statement.Kids[0], statement.At
	then, otherwise := b.appendExpressions(nil, statement.Kids[1]), b.appendExpressions(nil, statement.Kids[2])
	if len(then) == 0 {
		test, then, otherwise = b.condition(test, true), otherwise, nil
	}
	whole := func(list []*node) *node { return b.joinExpressions(list[:len(list)-1], last(list)) }
	switch {
	case len(then) == 0:
		return append(list, test)
	case len(otherwise) > 0:
		return append(list, b.make(jsast.Conditional, at, test, whole(then), whole(otherwise)))
	case test.Kind == kindNullish:
		return append(list, b.operator(jsast.Binary, jsast.Coalesce, at, test.Kids[0], whole(then)))
	case isOperator(test, jsast.Unary, jsast.Not):
		return append(list, b.operator(jsast.Binary, jsast.Or, at, test.Kids[0], whole(then)))
	}
	return append(list, b.operator(jsast.Binary, jsast.And, at, test, whole(then)))
}
