package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// guard is a test of whether one value is null or undefined.
type guard struct {
	// subject is a variable, `this`, a member or `t = …`.
	subject *ast.Node
	// size is 2 for `x === null || x === undefined`, and 1 for `x == null`.
	size int
}

// guardAt reads the guard that ends a list of operands: of `||` if it holds for nullish values, and else of `&&`.
func guardAt(list []*ast.Node, op ast.Op) (g guard, isThere bool) {
	strict, loose := ast.StrictEqual, ast.Equal
	if op == ast.And {
		strict, loose = ast.StrictNotEqual, ast.NotEqual
	}
	if subject := comparedWith(last(list), loose, isNull); subject != nil {
		return guard{subject, 1}, true
	}
	first := comparedWith(nth(list, len(list)-2), strict, isNull)
	second := comparedWith(last(list), strict, isUndefined)
	return guard{first, 2}, first != nil && isSame(heldBy(first), second)
}

// isNullishMark reports whether a `?:` is `?.` or `??` as tsc, Babel and swc spell it, or has esbuild's temporary.
func isNullishMark(n *ast.Node) bool {
	test := n.Test()
	if !test.Is(ast.Binary) {
		return false
	}
	pair := []*ast.Node{test}
	if test.Op.IsLogical() {
		pair = test.Parts()
	}
	if g, isThere := guardAt(pair, ast.Or); isThere && isUndefined(n.Then()) {
		return (g.size == 2 || g.subject.Is(ast.Assign)) && linkAbove(n.Else(), heldBy(g.subject)) != nil
	}
	g, isThere := guardAt(pair, ast.And)
	return isThere && g.size == 2 && g.subject.Is(ast.Assign) && isSame(heldBy(g.subject), n.Then())
}

// isLoweredGuard holds for any guard where `?.` was lowered, and elsewhere for those that authors do not write.
func (j *job) isLoweredGuard(g guard) bool {
	held := heldBy(g.subject)
	return (held.Is(ast.Identifier) || held.Is(ast.This)) && (!j.kept.nullish || g.size == 2)
}

func (j *job) nullishOperators() {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch n.Kind {
		case ast.Conditional:
			if chain := j.nullishConditional(n); chain != nil {
				return asValue(chain, at)
			}
			return j.inTest(n, n.FirstRef())
		case ast.If:
			if statement := j.nullishStatement(n); statement != nil {
				if at.Part == ast.ElsePart {
					return block(n, statement)
				}
				return statement
			}
			return j.inTest(n, n.FirstRef())
		case ast.For, ast.DoWhile:
			return j.inTest(n, n.Ref(ast.TestPart))
		case ast.Unary:
			if n.Op == ast.Not {
				return j.inTest(n, n.FirstRef())
			}
		case ast.Binary:
			return j.logicalAssignment(n)
		}
		return nil
	})
}

// linkAbove finds the member or call in a chain whose head is a variable or `this`.
func linkAbove(chain, head *ast.Node) *ast.Node {
	if chain.Is(ast.Chain) {
		chain = chain.Operand()
	}
	for ; chain.Is(ast.Member) || chain.Is(ast.Call); chain = chain.Head() {
		if isSame(chain.Head(), head) {
			return chain
		}
	}
	return nil
}

// takeGuards makes optional links in a chain for the guards that end a list of operands, and returns the other
// operands. The chain is nil if there is no such guard.
func (j *job) takeGuards(list []*ast.Node, op ast.Op, value *ast.Node) (rest []*ast.Node, chain *ast.Node) {
	for {
		g, isThere := guardAt(list, op)
		if !isThere || !j.isLoweredGuard(g) || linkAbove(value, heldBy(g.subject)) == nil {
			return list, chain
		}
		link := linkAbove(value, heldBy(g.subject))
		head := j.subjectOf(g)
		if head.Is(ast.Chain) {
			head = head.Operand()
		}
		if link.Is(ast.Call) && head.Is(ast.Member) {
			head = asValue(g.subject.Value(), ast.Place{Parent: link, Part: ast.CalleePart})
		}
		link.SetHead(head)
		link.Flags |= ast.Optional
		if !value.Is(ast.Chain) {
			value = ast.Make(ast.Chain, value).From(value)
		}
		for ref := value.FirstRef(); (*ref).Is(ast.Member) || (*ref).Is(ast.Call); ref = (*ref).FirstRef() {
			if (*ref).Callee() == link && link.HasKey("call") {
				if call := j.methodCall(*ref, nil); call != nil {
					*ref = call
				}
				break
			}
		}
		list, chain = list[:len(list)-g.size], value
	}
}

// subjectOf is what stands for a guard's reads and for one more. A temporary goes if it has no other.
func (j *job) subjectOf(g guard) *ast.Node {
	held := heldBy(g.subject)
	for range g.size {
		j.forget(held)
	}
	if held != g.subject && j.reads(held.Var()) == 0 {
		return g.subject.Value()
	}
	return g.subject
}

// asOperands gives a test as operands of `||` or of `&&`; nil if it is not a guard's kind.
func asOperands(test *ast.Node) (list []*ast.Node, op ast.Op) {
	isNegated := test.IsOp(ast.Unary, ast.Not)
	if isNegated {
		test = test.Operand()
	}
	op = ast.Or
	if test.IsOp(ast.Binary, ast.And) || test.IsOp(ast.Binary, ast.NotEqual) {
		op = ast.And
	}
	if list = operands(test, op); !isNegated {
		return list, op
	}
	for index, operand := range list {
		list[index] = not(operand)
	}
	return list, ast.And + ast.Or - op
}

func (j *job) nullishConditional(n *ast.Node) *ast.Node {
	list, op := asOperands(n.Test())
	ifNullish, otherwise := n.Then(), n.Else()
	if op == ast.And {
		ifNullish, otherwise = otherwise, ifNullish
	}
	if g, isThere := guardAt(list, op); isThere && g.size == len(list) && j.isLoweredGuard(g) && isSame(heldBy(g.subject), otherwise) {
		return j.withLogicalAssignment(binary(ast.Coalesce, j.subjectOf(g), ifNullish).From(n))
	}
	deletes := ifNullish.Is(ast.True) && otherwise.IsOp(ast.Unary, ast.Delete)
	if deletes {
		otherwise = otherwise.Operand()
	} else if !isUndefined(ifNullish) {
		return nil
	}
	rest, chain := j.takeGuards(list, op, otherwise)
	if chain != nil && deletes {
		chain = ast.Operation(ast.Unary, ast.Delete, chain).From(n)
	}
	switch {
	case chain == nil || len(rest) == 0:
		return chain
	case op == ast.And:
		return ast.Make(ast.Conditional, joined(op, rest), chain, ifNullish).From(n)
	}
	return ast.Make(ast.Conditional, joined(op, rest), ifNullish, chain).From(n)
}

// nullishStatement is for `a?.b()` and `a ??= b` whose value is not used.
func (j *job) nullishStatement(n *ast.Node) *ast.Node {
	test, value := n.Test(), expressionOf(only(n.Then()))
	if n.Else() != nil {
		if !n.Else().Is(ast.Block) || len(n.Then().Statements()) > 0 {
			return nil
		}
		test, value = not(test), expressionOf(only(n.Else()))
	}
	list, op := asOperands(test)
	if value.IsOp(ast.Assign, ast.NoOp) {
		return j.assignmentIfMissing(list, op, value)
	}
	if op != ast.And || !value.Is(ast.Call) && !value.Is(ast.Chain) {
		return nil
	}
	rest, chain := j.takeGuards(list, op, value)
	switch {
	case chain == nil:
		return nil
	case len(rest) == 0:
		return ast.NewStatement(chain).From(n)
	}
	return ast.Make(ast.If, joined(op, rest), block(n, ast.NewStatement(chain)), nil).From(n)
}

func (j *job) assignmentIfMissing(list []*ast.Node, op ast.Op, assignment *ast.Node) *ast.Node {
	target := assignment.Target()
	if first := list[0]; len(list) == 1 && first.IsOp(ast.Unary, ast.Not) && target.Is(ast.Member) && !j.kept.nullish {
		if j.isSamePlace(first.Operand(), target) {
			return ast.NewStatement(j.logicalAssignment(binary(ast.Or, first.Operand(), assignment)))
		}
	}
	g, isThere := guardAt(list, op)
	if !isThere || op != ast.Or || g.size != len(list) || j.kept.nullish && g.size == 1 {
		return nil
	}
	held, read := heldBy(g.subject), j.valueOf(g.subject)
	if held != g.subject {
		read = g.subject.Value()
	}
	isKeptFromTarget := j.isTemporary(held.Var()) && j.isSamePlace(read, target)
	if !j.isSamePlace(g.subject, target) && !isKeptFromTarget {
		return nil
	}
	j.gone[held.Var()]-- // there is no read for the value
	return ast.NewStatement(j.withLogicalAssignment(binary(ast.Coalesce, j.subjectOf(g), assignment)))
}

func (j *job) withLogicalAssignment(n *ast.Node) *ast.Node {
	if changed := j.logicalAssignment(n); changed != nil {
		return changed
	}
	return n
}

// logicalAssignment makes `a ||= b` of `a || (a = b)`.
func (j *job) logicalAssignment(n *ast.Node) *ast.Node {
	left, right := n.Left(), n.Right()
	if !n.Op.IsLogical() || !right.IsOp(ast.Assign, ast.NoOp) || !j.isSamePlace(left, right.Target()) {
		return nil
	}
	if n.Op != ast.Coalesce && (j.kept.nullish || !left.Is(ast.Member)) {
		return nil
	}
	j.forget(right.Target().Object(), right.Target().Key())
	return ast.Operation(ast.Assign, n.Op, left, right.Value()).From(n)
}

// inTest is for `a != null && a.b`, which is `a?.b` where only its truth counts. It returns n if that has changed.
func (j *job) inTest(n *ast.Node, test **ast.Node) *ast.Node {
	op := ast.And
	if (*test).IsOp(ast.Binary, ast.Or) {
		op = ast.Or
	}
	if !(*test).IsOp(ast.Binary, op) {
		return nil
	}
	var done []*ast.Node
	hasChanged := false
	list := operands(*test, op)
	if op == ast.And {
		list = conjuncts(*test)
	}
	for _, operand := range list {
		hasChanged = j.inTest(n, &operand) != nil || hasChanged
		value := operand
		if op == ast.Or {
			value = nil
			if operand.IsOp(ast.Unary, ast.Not) {
				value = operand.Operand()
			}
		}
		if rest, chain := j.takeGuards(done, op, value); chain != nil {
			if done, operand, hasChanged = rest, chain, true; op == ast.Or {
				operand = not(chain)
			}
		}
		done = append(done, operand)
	}
	if !hasChanged {
		return nil
	}
	*test = joined(op, slices.Clip(done))
	return n
}
