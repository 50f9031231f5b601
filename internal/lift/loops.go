package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

func (b *builder) buildLoop(r region) {
	n := b.breakable(b.make(ast.For, b.offset(r.start), nil, nil, nil, nil), r.end)
	b.loops = append(b.loops, ir.Loop{Head: r.start, Tail: r.middle})
	base, from := b.enter(r.start)
	if b.run(r.start, r.middle, false) != r.middle {
		b.giveUpAt(r.middle, "a statement reaches past the end of its loop")
	}
	isDo := false
	if r.end < b.f.Length && b.facts[r.end].label != nil && b.facts[r.end].phi == 0 {
		*n.Ref(ast.TestPart), isDo = b.takeTest(b.facts[r.end].label, r.middle)
	}
	list := b.leave(base, from)
	b.loops = b.loops[:len(b.loops)-1]
	hasContinues := b.claimContinues(n, r.middle)
	if isDo {
		list, test := b.takeTestStatements(n, list, n.Test())
		n.Kind = ast.DoWhile
		n.SetParts([]*node{b.bodyOf(list), test})
		b.pushStatement(n, r.start)
		return
	}
	if !hasContinues {
		list = b.takeUpdate(n, list, r.middle)
	}
	n.SetBody(b.bodyOf(list))
	start := r.start
	b.loopStart, b.now = r.start, r.middle
	if !b.foldPerTurnBindings(n, &start) && n.Step() != nil {
		b.takeInit(n, &start)
	}
	b.pushStatement(n, start)
}

// takeTest takes the branch that leaves a loop from its start or its end. Any other way out is a jump.
func (b *builder) takeTest(exit *label, tail value) (test *node, isLast bool) {
	at := b.mergeAllTo(exit)
	if at < b.base {
		return nil, false
	}
	branch := b.stack[at]
	again := b.facts[tail].label
	isLast = at == len(b.stack)-1 && at > b.base && (again == nil || !again.hasOpenFrom(0))
	if !isLast && slices.ContainsFunc(b.stack[b.base:at], func(it item) bool { return !b.isAbsorbable(&it) }) {
		return nil, false
	}
	branch.jump.Kind = kindGone
	if test = b.condition(branch.node, true); isLast {
		b.stack = b.stack[:at]
		return test, true
	}
	test = b.sequence(b.base, at, test)
	b.stack = slices.Delete(b.stack, b.base, at+1)
	return test, false
}

func (b *builder) claimContinues(loop *node, tail value) bool {
	l := b.facts[tail].label
	return l != nil && continueAll(l.openFrom(loop.Origin.Offset), loop)
}

func continueAll(jumps []*node, loop *node) bool {
	for _, jump := range jumps {
		jump.Kind = ast.Continue
		jump.SetVar(loop.Var())
	}
	return len(jumps) > 0
}

// continued finds the block that `continue` leaves, if only expressions follow it, and
// returns the statements without it and where those expressions begin.
func (b *builder) continued(loop *node, list []*node) ([]*node, int, bool) {
	k := len(list) - 1
	for ; k >= 0 && isExpressionStatement(list[k], 2); k-- {
	}
	if k < 0 || list[k].Kind != ast.Labelled {
		return list, 0, false
	}
	inner := list[k].Body().Statements()
	continueAll(b.labelOf(list[k]).openFrom(0), loop)
	return slices.Concat(list[:k], inner, list[k+1:]), k + len(inner), true
}

func (b *builder) expressionOf(statements []*node) *node {
	expressions := b.appendExpressions(nil, b.block(statements))
	if len(expressions) == 0 {
		return nil
	}
	return b.joinExpressions(expressions[:len(expressions)-1], last(expressions))
}

func (b *builder) takeTestStatements(loop *node, list []*node, test *node) ([]*node, *node) {
	list, k, ok := b.continued(loop, list)
	if !ok {
		return list, test
	}
	return list[:k], b.joinExpressions(b.appendExpressions(nil, b.block(list[k:])), test)
}

// takeUpdate moves the end of the body to the loop's head, if `continue` leads there or the source had it there.
func (b *builder) takeUpdate(loop *node, list []*node, tail value) []*node {
	list, k, ok := b.continued(loop, list)
	if !ok {
		k = b.findUpdate(loop, list, tail)
	}
	loop.SetStep(b.expressionOf(list[k:]))
	return list[:k]
}

func (b *builder) findUpdate(loop *node, list []*node, tail value) int {
	k := len(list)
	isStep := func(n *node) bool { return n.Is(ast.Expression) && isExpressionLike(n.Value()) }
	if !b.hasPositions || k == 1 {
		if end := last(list); isStep(end) && loop.Test() != nil {
			e := end.Value()
			if (e.Kind == ast.Update || e.Kind == ast.Assign) && e.Target().Kind == ast.Identifier && uses(loop.Test(), e.Target().Var()) && (k > 1 || e.Kind == ast.Update) {
				return k - 1
			}
		}
		return k
	}
	// The update comes before the body in the source, so the positions go back where it begins.
	position := func(n *node) int32 { return b.facts[max(b.f.At(firstOffset(n)), 0)].position }
	for ; k > 1 && isStep(list[k-1]); k-- {
		if position(list[k-1]) < position(list[0]) && b.facts[tail].position < position(list[0]) && (k == 2 || !isStep(list[k-2]) || position(list[k-2]) >= position(list[0])) {
			return k - 1
		}
	}
	return len(list)
}

// takeInit moves the assignments of a loop's own variables into its head.
func (b *builder) takeInit(loop *node, start *value) {
	var init []*node
	for top := b.top(); top != nil && top.kind == statementItem; top = b.top() {
		a := assignment(top.node)
		if a == nil || a.Target().Kind != ast.Identifier || a.Target().Has(initializes) || a.Value().Kind == kindRest || !b.isLoopVariable(loop, a, init) {
			break
		}
		init, *start, b.stack = append(init, top.node), top.start, b.stack[:len(b.stack)-1]
	}
	if slices.Reverse(init); len(init) > 0 {
		loop.SetInit(b.block(init))
	}
}

func (b *builder) isLoopVariable(loop, a *node, later []*node) bool {
	v := a.Target().Var()
	if slices.ContainsFunc(later, func(n *node) bool { return assignment(n).Target().IsVariable(v) }) {
		return false
	}
	if uses(loop.Step(), v) && (len(later) == 0 || isRegister(v)) {
		return len(later) == 0 || !b.hasPositions || b.isInHead(a, later[len(later)-1])
	}
	// What `for (const x = list; …)` walks is used in the test, and is near it in the source.
	return isRegister(v) && b.local(v).uses < 16 && b.hasPositions && uses(loop.Test(), v) && len(later) == 0 && b.isPrecededByCounter(loop)
}

func (b *builder) isInHead(a, next *node) bool {
	const near = 40
	distance := b.facts[max(b.f.At(next.Origin.Offset), 0)].position - b.facts[max(b.f.At(a.Origin.Offset), 0)].position
	return distance < near || a.Value().Kind == ast.Number
}

func (b *builder) isPrecededByCounter(loop *node) bool {
	if len(b.stack)-b.base < 2 || b.stack[len(b.stack)-2].kind != statementItem {
		return false
	}
	a := assignment(b.stack[len(b.stack)-2].node)
	return a != nil && a.Target().Kind == ast.Identifier && isRegister(a.Target().Var()) && uses(loop.Step(), a.Target().Var())
}

func (b *builder) buildForEach(i value, operands []*node, start value) value {
	in := b.at(i)
	kind, end := ast.ForOf, value(in.B)
	if in.Op == opForIn {
		kind = ast.ForIn
	}
	n := b.breakable(b.make(kind, b.offset(i), nil, operands[0], nil), in.Target)
	if in.A != 0 {
		n.Flags |= ast.Awaited
	}
	b.loops = append(b.loops, ir.Loop{Head: i + 1, Tail: end})
	list, reached := b.buildList(i+1, end, false)
	b.loops = b.loops[:len(b.loops)-1]
	switch {
	case end < in.Target:
		if b.claimContinues(n, end); last(list).Is(ast.Labelled) {
			list, _, _ = b.continued(n, list)
		}
	case completes(list):
		// V8 leaves out the jump back if nothing leads to it, so the end of the body is a way out.
		exit := b.make(ast.Break, b.offset(end-1))
		exit.SetVar(n.Var())
		list = append(list, exit)
	}
	if len(list) == 0 || reached != end {
		b.giveUpAt(i, "the loop is not as V8 writes one")
	}
	target, ok := b.targetOf(list[0], func(n *node) bool { return n.Kind == kindEach })
	if !ok || target.Kind == ast.Default {
		if each := b.next(i + 1); b.at(each).Op == opEach {
			b.retryPinned(each)
		}
		b.giveUpAt(i, "the loop does not begin by storing its value")
	}
	n.SetBody(b.bodyOf(list[1:]))
	scopes := b.homes[n.Body()]
	if n.SetTarget(b.absorbBinding(target, n.Body(), len(scopes) > 0 || b.isHiddenTarget(target, n.Body()))); len(scopes) > 0 && n.Target() != target {
		b.moveHome(n.Body(), n)
	}
	b.pushStatement(n, start)
	return max(in.Target, end)
}

// isHiddenTarget reports whether a loop's variable is only V8's way to a pattern.
func (b *builder) isHiddenTarget(target, body *node) bool {
	return target.Kind == ast.Identifier && isRegister(target.Var()) && (b.local(target.Var()).uses > 1 || len(body.Statements()) > 1 ||
		len(body.Statements()) == 1 && assignment(body.Statements()[0]) != nil && isPattern(assignment(body.Statements()[0]).Target()))
}

// moveHome gives a loop the variables of its body's scope that its head declares.
func (b *builder) moveHome(body, loop *node) {
	b.homes[loop] = b.homes[body]
	delete(b.homes, body)
	body.Origin.Offset = ast.NoOffset
	loop.Parts()[len(loop.Parts())-1] = b.bodyOf(body.Statements())
}
