package draft

import "github.com/jscls/jscls/internal/js/ast"

// ExpressionOf makes one expression of some statements; nil if they do nothing.
func (a *Arena) ExpressionOf(statements []*ast.Node) *ast.Node {
	expressions := a.AppendExpressions(nil, a.Block(statements))
	if len(expressions) == 0 {
		return nil
	}
	return a.JoinExpressions(expressions[:len(expressions)-1], Last(expressions))
}

// JoinExpressions makes `(before, e)`, or something shorter that does the same.
func (a *Arena) JoinExpressions(before []*ast.Node, e *ast.Node) *ast.Node {
	for len(before) > 0 && substitute(Last(before), &e) {
		before = before[:len(before)-1]
	}
	if len(before) == 0 {
		return e
	}
	if e.Kind == ast.Sequence {
		e.SetElements(append(before, e.Elements()...))
		return e
	}
	n := a.Make(ast.Sequence, e.Origin.Offset)
	n.SetElements(append(before, e))
	return n
}

// substitute makes `(x = 1, x + 2)` into `(x = 1) + 2`.
func substitute(before *ast.Node, e **ast.Node) bool {
	first := FirstEvaluated(e)
	leaf := *first
	isOwn := leaf.Kind == ast.Identifier && IsRegister(leaf.Var())
	switch {
	case before.Has(Checks):
		return SameLeaf(before, leaf) || before.Kind == ast.This && leaf.Kind == ast.Super
	case before.Kind == ast.Call && before.Callee().Kind == ast.Super && leaf.Kind == ast.This && first == e:
	case before.Kind == ast.Update && isOwn && SameLeaf(before.Target(), leaf):
		before.Flags |= ast.Prefix
	case before.Kind != ast.Assign:
		return false
	case isOwn && assignsInTurn(before, leaf):
	case (isOwn || leaf.Kind == ast.This) && passesOn(before, leaf):
	default:
		return false
	}
	*first = before
	return true
}

// passesOn reports whether an assignment's value is a leaf that its pattern does not change.
func passesOn(n, leaf *ast.Node) bool {
	mayChange := leaf.Kind == ast.Identifier && IsPattern(n.Target()) && Uses(n.Target(), leaf.Var())
	return n.Op == ast.NoOp && SameLeaf(n.Value(), leaf) && !mayChange
}

// assignsInTurn reports whether an assignment's value is what a variable then holds, as in `o.a = x = 1`.
func assignsInTurn(n, variable *ast.Node) bool {
	for n.Kind == ast.Assign && !SameLeaf(n.Target(), variable) {
		if n.Op != ast.NoOp || IsPattern(n.Target()) {
			return false
		}
		n = n.Value()
	}
	return n.Kind == ast.Assign
}

// FirstEvaluated finds the operand with which an expression begins.
func FirstEvaluated(e **ast.Node) **ast.Node {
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
			n.Kind == ast.New || n.Kind == ast.Sequence || n.Kind == ast.Chain || n.Kind == ast.Await || n.Kind == Nullish || n.Kind == Key:
			e = n.FirstRef()
		default:
			return e
		}
	}
}

// AppendExpressions adds the expressions that do what a statement does.
func (a *Arena) AppendExpressions(list []*ast.Node, statement *ast.Node) []*ast.Node {
	switch {
	case statement == nil:
		return list
	case statement.Kind == ast.Expression:
		return append(list, statement.Value())
	case statement.Kind == ast.Block:
		for _, kid := range statement.Statements() {
			list = a.AppendExpressions(list, kid)
		}
		return list
	}
	test, at := statement.Test(), statement.Origin.Offset
	then, otherwise := a.AppendExpressions(nil, statement.Then()), a.AppendExpressions(nil, statement.Else())
	if len(then) == 0 {
		test, then, otherwise = a.Condition(test, true), otherwise, nil
	}
	whole := func(list []*ast.Node) *ast.Node { return a.JoinExpressions(list[:len(list)-1], Last(list)) }
	switch {
	case len(then) == 0:
		return append(list, test)
	case len(otherwise) > 0:
		return append(list, a.Make(ast.Conditional, at, test, whole(then), whole(otherwise)))
	case test.Kind == Nullish:
		return append(list, a.Operator(ast.Binary, ast.Coalesce, at, test.Operand(), whole(then)))
	case test.IsOp(ast.Unary, ast.Not):
		return append(list, a.Operator(ast.Binary, ast.Or, at, test.Operand(), whole(then)))
	}
	return append(list, a.Operator(ast.Binary, ast.And, at, test, whole(then)))
}
