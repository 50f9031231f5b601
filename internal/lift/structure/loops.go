package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/idioms"
)

func (b *Builder) buildLoop(r idioms.Region) {
	n := b.breakable(b.Make(ast.For, b.Offset(r.Start), nil, nil, nil, nil), r.End)
	b.loops = append(b.loops, ir.Loop{Head: r.Start, Tail: r.Middle})
	base, from := b.enter(r.Start)
	if b.run(r.Start, r.Middle, false) != r.Middle {
		b.GiveUpAt(r.Middle, "a statement reaches past the end of its loop")
	}
	isDo := false
	if r.End < b.IR.Length && b.built[r.End].label != nil && b.values.Facts[r.End].Phi == 0 {
		*n.Ref(ast.TestPart), isDo = b.takeTest(b.built[r.End].label, r.Middle)
	}
	list := b.leave(base, from)
	b.loops = b.loops[:len(b.loops)-1]
	hasContinues := b.claimContinues(n, r.Middle)
	if isDo {
		list, test := b.takeTestStatements(n, list, n.Test())
		n.Kind = ast.DoWhile
		n.SetParts([]*node{b.BodyOf(list), test})
		b.pushStatement(n, r.Start)
		return
	}
	if !hasContinues {
		list = b.takeUpdate(n, list, r.Middle)
	}
	n.SetBody(b.BodyOf(list))
	start := r.Start
	b.loopStart, b.now = r.Start, r.Middle
	if !b.foldPerTurnBindings(n, &start) && n.Step() != nil {
		b.takeInit(n, &start)
	}
	b.pushStatement(n, start)
}

// takeTest takes the branch that leaves a loop from its start or its end. Any other way out is a jump.
func (b *Builder) takeTest(exit *draft.Label, tail value) (test *node, isLast bool) {
	at := b.mergeAllTo(exit)
	if at < b.base {
		return nil, false
	}
	branch := b.stack[at]
	again := b.built[tail].label
	isLast = at == len(b.stack)-1 && at > b.base && (again == nil || !again.HasOpenFrom(0))
	if !isLast && slices.ContainsFunc(b.stack[b.base:at], func(it item) bool { return !b.isAbsorbable(&it) }) {
		return nil, false
	}
	branch.jump.Kind = draft.Gone
	if test = b.Condition(branch.node, true); isLast {
		b.stack = b.stack[:at]
		return test, true
	}
	test = b.sequence(b.base, at, test)
	b.stack = slices.Delete(b.stack, b.base, at+1)
	return test, false
}

func (b *Builder) claimContinues(loop *node, tail value) bool {
	l := b.built[tail].label
	return l != nil && continueAll(l.OpenFrom(loop.Origin.Offset), loop)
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
func (b *Builder) continued(loop *node, list []*node) ([]*node, int, bool) {
	k := len(list) - 1
	for ; k >= 0 && draft.IsExpressionStatement(list[k], 2); k-- {
	}
	if k < 0 || list[k].Kind != ast.Labelled {
		return list, 0, false
	}
	inner := list[k].Body().Statements()
	continueAll(b.tree.LabelOf(list[k]).OpenFrom(0), loop)
	return slices.Concat(list[:k], inner, list[k+1:]), k + len(inner), true
}

func (b *Builder) takeTestStatements(loop *node, list []*node, test *node) ([]*node, *node) {
	list, k, ok := b.continued(loop, list)
	if !ok {
		return list, test
	}
	return list[:k], b.JoinExpressions(b.AppendExpressions(nil, b.Block(list[k:])), test)
}

// takeUpdate moves the end of the body to the loop's head, if `continue` leads there or the source had it there.
func (b *Builder) takeUpdate(loop *node, list []*node, tail value) []*node {
	list, k, ok := b.continued(loop, list)
	if !ok {
		k = b.findUpdate(loop, list, tail)
	}
	loop.SetStep(b.ExpressionOf(list[k:]))
	return list[:k]
}

func (b *Builder) findUpdate(loop *node, list []*node, tail value) int {
	k := len(list)
	isStep := func(n *node) bool { return n.Is(ast.Expression) && draft.IsExpressionLike(n.Value()) }
	if !b.HasPositions() || k == 1 {
		if end := draft.Last(list); isStep(end) && loop.Test() != nil {
			e := end.Value()
			setsVariable := (e.Kind == ast.Update || e.Kind == ast.Assign) && e.Target().Kind == ast.Identifier
			if setsVariable && draft.Uses(loop.Test(), e.Target().Var()) && (k > 1 || e.Kind == ast.Update) {
				return k - 1
			}
		}
		return k
	}
	// The update comes before the body in the source, so the positions go back where it begins.
	position := func(n *node) int32 { return b.values.Facts[max(b.IR.At(draft.FirstOffset(n)), 0)].Position }
	for ; k > 1 && isStep(list[k-1]); k-- {
		isInHead := position(list[k-1]) < position(list[0]) && b.values.Facts[tail].Position < position(list[0])
		if isInHead && (k == 2 || !isStep(list[k-2]) || position(list[k-2]) >= position(list[0])) {
			return k - 1
		}
	}
	return len(list)
}

// takeInit moves the assignments of a loop's own variables into its head.
func (b *Builder) takeInit(loop *node, start *value) {
	var init []*node
	for top := b.top(); top != nil && top.kind == statementItem; top = b.top() {
		a := draft.Assignment(top.node)
		if a == nil || a.Target().Kind != ast.Identifier || a.Target().Has(draft.Initializes) || a.Value().Kind == draft.Rest || !b.isLoopVariable(loop, a, init) {
			break
		}
		init, *start, b.stack = append(init, top.node), top.start, b.stack[:len(b.stack)-1]
	}
	if slices.Reverse(init); len(init) > 0 {
		loop.SetInit(b.Block(init))
	}
}

func (b *Builder) isLoopVariable(loop, a *node, later []*node) bool {
	v := a.Target().Var()
	if slices.ContainsFunc(later, func(n *node) bool { return draft.Assignment(n).Target().IsVariable(v) }) {
		return false
	}
	if draft.Uses(loop.Step(), v) && (len(later) == 0 || draft.IsRegister(v)) {
		return len(later) == 0 || !b.HasPositions() || b.isInHead(a, later[len(later)-1])
	}
	// What `for (const x = list; …)` walks is used in the test, and is near it in the source.
	return draft.IsRegister(v) && b.Local(v).Uses < 16 && b.HasPositions() && draft.Uses(loop.Test(), v) && len(later) == 0 && b.isPrecededByCounter(loop)
}

func (b *Builder) isInHead(a, next *node) bool {
	const near = 40
	distance := b.values.Facts[max(b.IR.At(next.Origin.Offset), 0)].Position - b.values.Facts[max(b.IR.At(a.Origin.Offset), 0)].Position
	return distance < near || a.Value().Kind == ast.Number
}

func (b *Builder) isPrecededByCounter(loop *node) bool {
	if len(b.stack)-b.base < 2 || b.stack[len(b.stack)-2].kind != statementItem {
		return false
	}
	a := draft.Assignment(b.stack[len(b.stack)-2].node)
	return a != nil && a.Target().Kind == ast.Identifier && draft.IsRegister(a.Target().Var()) && draft.Uses(loop.Step(), a.Target().Var())
}

func (b *Builder) buildForEach(i value, operands []*node, start value) value {
	in := b.At(i)
	kind, end := ast.ForOf, value(in.B)
	if in.Op == code.ForIn {
		kind = ast.ForIn
	}
	n := b.breakable(b.Make(kind, b.Offset(i), nil, operands[0], nil), in.Target)
	if in.A != 0 {
		n.Flags |= ast.Awaited
	}
	b.loops = append(b.loops, ir.Loop{Head: i + 1, Tail: end})
	list, reached := b.buildList(i+1, end, false)
	b.loops = b.loops[:len(b.loops)-1]
	switch {
	case end < in.Target:
		if b.claimContinues(n, end); draft.Last(list).Is(ast.Labelled) {
			list, _, _ = b.continued(n, list)
		}
	case draft.Completes(list):
		// V8 leaves out the jump back if nothing leads to it, so the end of the body is a way out.
		exit := b.Make(ast.Break, b.Offset(end-1))
		exit.SetVar(n.Var())
		list = append(list, exit)
	}
	if len(list) == 0 || reached != end {
		b.GiveUpAt(i, "the loop is not as V8 writes one")
	}
	target, ok := b.TargetOf(list[0], func(n *node) bool { return n.Kind == draft.Each })
	if !ok || target.Kind == ast.Default {
		if each := b.Next(i + 1); b.At(each).Op == code.Each {
			b.RetryPinned(each)
		}
		b.GiveUpAt(i, "the loop does not begin by storing its value")
	}
	n.SetBody(b.BodyOf(list[1:]))
	scopes := b.tree.Homes[n.Body()]
	isHidden := len(scopes) > 0 || b.isHiddenTarget(target, n.Body())
	if n.SetTarget(b.patterns.AbsorbBinding(target, n.Body(), isHidden, b.IR.Length)); len(scopes) > 0 && n.Target() != target {
		b.moveHome(n.Body(), n)
	}
	b.pushStatement(n, start)
	return max(in.Target, end)
}

// isHiddenTarget reports whether a loop's variable is only V8's way to a pattern.
func (b *Builder) isHiddenTarget(target, body *node) bool {
	return target.Kind == ast.Identifier && draft.IsRegister(target.Var()) && (b.Local(target.Var()).Uses > 1 || len(body.Statements()) > 1 ||
		len(body.Statements()) == 1 && draft.Assignment(body.Statements()[0]) != nil && draft.IsPattern(draft.Assignment(body.Statements()[0]).Target()))
}

// moveHome gives a loop the variables of its body's scope that its head declares.
func (b *Builder) moveHome(body, loop *node) {
	b.tree.Homes[loop] = b.tree.Homes[body]
	delete(b.tree.Homes, body)
	body.Origin.Offset = ast.NoOffset
	loop.Parts()[len(loop.Parts())-1] = b.BodyOf(body.Statements())
}
