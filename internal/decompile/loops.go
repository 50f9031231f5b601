package decompile

import (
	"slices"

	"github.com/jscls/jscls/internal/heap"
	"github.com/jscls/jscls/internal/ir"
	"github.com/jscls/jscls/internal/jsast"
)

func (b *builder) buildLoop(r region) {
	n := b.breakable(b.make(jsast.For, b.offset(r.start), nil, nil, nil, nil), r.end)
	b.loops = append(b.loops, ir.Loop{Head: r.start, Tail: r.middle})
	base, from := b.enter(r.start)
	if b.run(r.start, r.middle, false) != r.middle {
		b.giveUpAt(r.middle, "a statement reaches past the end of its loop")
	}
	isDo := false
	if r.end < b.f.Length && b.facts[r.end].label != nil && b.facts[r.end].phi == 0 {
		n.Kids[1], isDo = b.takeTest(b.facts[r.end].label, r.middle)
	}
	list := b.leave(base, from)
	b.loops = b.loops[:len(b.loops)-1]
	hasContinues := b.claimContinues(n, r.middle)
	if isDo {
		list, n.Kids[1] = b.takeTestStatements(n, list, n.Kids[1])
		n.Kind, n.Kids = jsast.DoWhile, []*node{b.bodyOf(list), n.Kids[1]}
		b.pushStatement(n, r.start)
		return
	}
	if !hasContinues {
		list = b.takeUpdate(n, list, r.middle)
	}
	n.Kids[3] = b.bodyOf(list)
	start := r.start
	b.loopStart, b.now = r.start, r.middle
	if !b.foldPerTurnBindings(n, &start) && n.Kids[2] != nil {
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
	return l != nil && continueAll(l.openFrom(loop.At), loop)
}

func continueAll(jumps []*node, loop *node) bool {
	for _, jump := range jumps {
		jump.Kind, jump.Var = jsast.Continue, loop.Var
	}
	return len(jumps) > 0
}

// continued finds the block that `continue` leaves, if only expressions follow it, and
// returns the statements without it and where those expressions begin.
func (b *builder) continued(loop *node, list []*node) ([]*node, int, bool) {
	k := len(list) - 1
	for ; k >= 0 && isExpressionStatement(list[k], 2); k-- {
	}
	if k < 0 || list[k].Kind != jsast.Labelled {
		return list, 0, false
	}
	inner := list[k].Kids[0].Kids
	continueAll(b.labels[list[k].Var.Scratch].openFrom(0), loop)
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
	loop.Kids[2] = b.expressionOf(list[k:])
	return list[:k]
}

func (b *builder) findUpdate(loop *node, list []*node, tail value) int {
	k := len(list)
	isStep := func(n *node) bool { return n.Is(jsast.Expression) && isExpressionLike(n.Kids[0]) }
	if !b.hasPositions || k == 1 {
		if end := last(list); isStep(end) && loop.Kids[1] != nil {
			e := end.Kids[0]
			if (e.Kind == jsast.Update || e.Kind == jsast.Assign) && e.Kids[0].Kind == jsast.Identifier && uses(loop.Kids[1], e.Kids[0].Var) && (k > 1 || e.Kind == jsast.Update) {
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
		if a == nil || a.Kids[0].Kind != jsast.Identifier || a.Kids[0].Has(initializes) || a.Kids[1].Kind == kindRest || !b.isLoopVariable(loop, a, init) {
			break
		}
		init, *start, b.stack = append(init, top.node), top.start, b.stack[:len(b.stack)-1]
	}
	if slices.Reverse(init); len(init) > 0 {
		loop.Kids[0] = b.block(init)
	}
}

func (b *builder) isLoopVariable(loop, a *node, later []*node) bool {
	v := a.Kids[0].Var
	if uses(loop.Kids[2], v) && (len(later) == 0 || isRegister(v)) {
		return len(later) == 0 || !b.hasPositions || b.isInHead(a, later[len(later)-1])
	}
	// What `for (const x = list; …)` walks is used in the test, and is near it in the source.
	return isRegister(v) && b.local(v).uses < 16 && b.hasPositions && uses(loop.Kids[1], v) && len(later) == 0 && b.isPrecededByCounter(loop)
}

func (b *builder) isInHead(a, next *node) bool {
	const near = 40
	distance := b.facts[max(b.f.At(next.At), 0)].position - b.facts[max(b.f.At(a.At), 0)].position
	return distance < near || a.Kids[1].Kind == jsast.Number
}

func (b *builder) isPrecededByCounter(loop *node) bool {
	if len(b.stack)-b.base < 2 || b.stack[len(b.stack)-2].kind != statementItem {
		return false
	}
	a := assignment(b.stack[len(b.stack)-2].node)
	return a != nil && a.Kids[0].Kind == jsast.Identifier && isRegister(a.Kids[0].Var) && uses(loop.Kids[2], a.Kids[0].Var)
}

func (b *builder) buildForEach(i value, operands []*node, start value) value {
	in := b.at(i)
	kind, end := jsast.ForOf, value(in.B)
	if in.Op == opForIn {
		kind = jsast.ForIn
	}
	n := b.breakable(b.make(kind, b.offset(i), nil, operands[0], nil), in.Target)
	if in.A != 0 {
		n.Flags |= jsast.Awaited
	}
	b.loops = append(b.loops, ir.Loop{Head: i + 1, Tail: end})
	list, reached := b.buildList(i+1, end, false)
	b.loops = b.loops[:len(b.loops)-1]
	switch {
	case end < in.Target:
		if b.claimContinues(n, end); last(list).Is(jsast.Labelled) {
			list, _, _ = b.continued(n, list)
		}
	case completes(list):
		// V8 leaves out the jump back if nothing leads to it, so the end of the body is a way out.
		exit := b.make(jsast.Break, b.offset(end-1))
		exit.Var, list = n.Var, append(list, exit)
	}
	if len(list) == 0 || reached != end {
		b.giveUpAt(i, "the loop is not as V8 writes one")
	}
	target, ok := b.targetOf(list[0], func(n *node) bool { return n.Kind == kindEach })
	if !ok || target.Kind == jsast.Default {
		b.giveUpAt(i, "the loop does not begin by storing its value")
	}
	n.Kids[2] = b.bodyOf(list[1:])
	scopes := b.homes[n.Kids[2]]
	if n.Kids[0] = b.absorbBinding(target, n.Kids[2], len(scopes) > 0 || b.isHiddenTarget(target, n.Kids[2])); len(scopes) > 0 && n.Kids[0] != target {
		b.moveHome(n.Kids[2], n)
	}
	b.pushStatement(n, start)
	return max(in.Target, end)
}

// isHiddenTarget reports whether a loop's variable is only V8's way to a pattern.
func (b *builder) isHiddenTarget(target, body *node) bool {
	return target.Kind == jsast.Identifier && isRegister(target.Var) && (b.local(target.Var).uses > 1 || len(body.Kids) > 1 ||
		len(body.Kids) == 1 && assignment(body.Kids[0]) != nil && isPattern(assignment(body.Kids[0]).Kids[0]))
}

// moveHome gives a loop the variables of its body's scope that its head declares.
func (b *builder) moveHome(body, loop *node) {
	b.homes[loop] = b.homes[body]
	delete(b.homes, body)
	body.At = jsast.NoOffset
	loop.Kids[len(loop.Kids)-1] = b.bodyOf(body.Kids)
}

// foldPerTurnBindings undoes the two loops with which V8 gives each turn of `for (let …)` its own
// variables. The outer one copies them into a new scope, and the inner one runs the body once:
//
//	x = copy; if (first == 1) first = 0; else update; flag = 1; if (!test) break;
//	for (; flag == 1; flag = 0, copy = x) body
//	if (flag == 1) break;
func (b *builder) foldPerTurnBindings(loop *node, start *value) bool {
	body := loop.Kids[3]
	list := body.Kids
	if loop.Kids[1] != nil || loop.Kids[2] != nil || len(b.homes[body]) == 0 || len(list) < 4 {
		return false
	}
	flag := flagOf(last(list))
	inner := list[len(list)-2]
	if flag == nil || !isExit(last(list).Kids[1]) || inner.Kind != jsast.For || flagIn(inner.Kids[1]) != flag {
		return false
	}
	var copies []*node
	for _, statement := range list {
		a := assignment(statement)
		if a == nil || a.Kids[0].Kind != jsast.Identifier || a.Kids[1].Kind != jsast.Identifier || !isRegister(a.Kids[1].Var) {
			break
		}
		copies = append(copies, a)
	}
	parts := b.withoutLabels(list[len(copies) : len(list)-2])
	list = slices.Concat(list[:len(copies)], parts, list[len(list)-2:])
	body.Kids = list
	var first *jsast.Variable
	var test, update *node
	if len(parts) > 0 && flagOf(parts[0]) != nil {
		if !isExpressionStatement(parts[0].Kids[2], 8) {
			return false
		}
		first = flagOf(parts[0])
	}
	rest := parts
	if first != nil {
		rest = parts[1:]
	}
	if len(copies) == 0 || len(rest) == 0 || !sets(rest[0], flag, 1) || !b.isPerTurnTest(rest[1:]) {
		return false
	}
	statements, ok := withoutCopiesBack(inner, flag, len(copies))
	if !ok {
		return false
	}
	init, ok := b.takePerTurnInit(copies, first, start)
	if !ok {
		return false
	}
	if first != nil && parts[0].Kids[2] != nil {
		update = b.expressionOf(parts[0].Kids[2].Kids)
	}
	if rest = rest[1:]; len(rest) > 0 {
		test = b.perTurnTest(rest)
	}
	last(last(list).Kids[1].Kids).Kind = kindGone
	b.homes[loop] = b.homes[body]
	loop.Var, loop.Kids = inner.Var, []*node{init, test, update, b.bodyOf(statements)}
	return true
}

// withoutLabels turns the jumps out of blocks into `if` and `else`, where that takes all of a block's.
func (b *builder) withoutLabels(list []*node) (plain []*node) {
	for _, n := range list {
		if n.Kind != jsast.Labelled || !b.settleLabelled(n) {
			plain = append(plain, n)
		} else {
			plain = append(plain, n.Kids[0].Kids...)
		}
	}
	return plain
}

func (b *builder) settleLabelled(n *node) bool {
	l, inner := b.labels[n.Var.Scratch], n.Kids[0]
	inner.Kids = b.settle(inner.Kids, l, true)
	return !l.hasOpenFrom(0)
}

func flagIn(test *node) *jsast.Variable {
	if isOperator(test, jsast.Binary, jsast.Equal) && test.Kids[0].Kind == jsast.Identifier && isRegister(test.Kids[0].Var) && isNumber(test.Kids[1], 1) {
		return test.Kids[0].Var
	}
	return nil
}

func flagOf(statement *node) *jsast.Variable {
	if !statement.Is(jsast.If) {
		return nil
	}
	return flagIn(statement.Kids[0])
}

func sets(statement *node, v *jsast.Variable, number float64) bool {
	a := assignment(statement)
	return a != nil && isVariable(a.Kids[0], v) && isNumber(a.Kids[1], number)
}

func isExit(block *node) bool {
	return block != nil && len(block.Kids) == 1 && block.Kids[0].Kind == jsast.Break
}

func (b *builder) isPerTurnTest(list []*node) bool {
	if len(list) == 0 {
		return true
	}
	test := last(list)
	return test.Kind == jsast.If && isExpressionStatement(b.block(list[:len(list)-1]), 8) &&
		(isExit(test.Kids[1]) && test.Kids[2] == nil || len(test.Kids[1].Kids) == 0 && isExit(test.Kids[2]))
}

func (b *builder) perTurnTest(list []*node) *node {
	test := last(list)
	exit := test.Kids[2]
	if exit == nil {
		exit = test.Kids[1]
	}
	exit.Kids[0].Kind = kindGone
	return b.joinExpressions(b.appendExpressions(nil, b.block(list[:len(list)-1])), b.condition(test.Kids[0], exit == test.Kids[1]))
}

// withoutCopiesBack returns the inner loop's body, less what ends its one turn.
func withoutCopiesBack(inner *node, flag *jsast.Variable, copies int) ([]*node, bool) {
	list, update := inner.Kids[3].Kids, inner.Kids[2]
	if inner.Kids[3].At != jsast.NoOffset {
		list = []*node{inner.Kids[3]}
	}
	moved := 0
	if update != nil {
		if moved = 1; update.Kind == jsast.Sequence {
			moved, update = len(update.Kids), update.Kids[0]
		}
	}
	end := len(list) - (copies + 1 - moved)
	switch {
	case moved == copies+1:
		return list, update.Kind == jsast.Assign && isVariable(update.Kids[0], flag)
	case end < 0 || moved > copies:
		return nil, false
	}
	return list[:end], sets(list[end], flag, 0)
}

// takePerTurnInit takes the declarations before the loop, and the copies of them that it starts from.
func (b *builder) takePerTurnInit(copies []*node, first *jsast.Variable, start *value) (*node, bool) {
	k := len(b.stack)
	previous := func() *node {
		if k == b.base || b.stack[k-1].kind != statementItem {
			return nil
		}
		return b.stack[k-1].node
	}
	if first != nil {
		if !sets(previous(), first, 1) {
			return nil, false
		}
		k--
	}
	sources := make([]*node, len(copies))
	for c := len(copies) - 1; c >= 0; c-- {
		// Where V8's optimizer has the value at hand, a declaration may stand between two copies.
		a := assignment(previous())
		if a == nil || !sameLeaf(a.Kids[0], copies[c].Kids[1]) {
			return nil, false
		}
		sources[c] = a.Kids[1]
		k--
	}
	init, declared := b.takeDeclarations(&k, sources)
	for c, source := range sources {
		target := copies[c].Kids[0]
		put(&b.sameAs, copies[c].Kids[1].Var, target.Var)
		if source.Kind == jsast.Identifier && declared[source.Var] {
			put(&b.sameAs, source.Var, target.Var)
			b.local(source.Var).isGone = true
		} else {
			init = append(init, b.statement(b.assign(target, source, target.At)))
		}
	}
	for _, statement := range init {
		b.renameIn(statement)
	}
	*start, b.stack = b.stack[k].start, b.stack[:k]
	return b.block(init), true
}

// takeDeclarations takes the statements before stack[*k] that initialize only the given variables.
func (b *builder) takeDeclarations(k *int, sources []*node) (init []*node, declared map[*jsast.Variable]bool) {
	declared = map[*jsast.Variable]bool{}
	for *k > b.base && b.stack[*k-1].kind == statementItem {
		a, fits := assignment(b.stack[*k-1].node), true
		if a == nil {
			break
		}
		jsast.EachTarget(a.Kids[0], func(target *node) {
			isOwn := target.Kind == jsast.Identifier && !declared[target.Var] && (target.Has(initializes) || b.isOnlyCopied(target.Var))
			fits = fits && isOwn && slices.ContainsFunc(sources, func(source *node) bool { return sameLeaf(source, target) })
		})
		if !fits || a.Kids[0].Has(initializes) && !b.isLoopScope(a.Kids[0].Var) {
			break
		}
		jsast.EachTarget(a.Kids[0], func(target *node) { declared[target.Var] = true })
		init = append(init, b.stack[*k-1].node)
		*k--
	}
	slices.Reverse(init)
	return init, declared
}

// isOnlyCopied reports whether a register is written once, and not read after the loop begins.
func (b *builder) isOnlyCopied(v *jsast.Variable) bool {
	return v.Key.Kind == jsast.Register && len(b.f.Writes(ir.Register(v.Key.Index))) == 1 && b.registers[v.Key.Index].lastUse < b.loopStart
}

// isLoopScope reports whether a variable is of the block that the current region is.
func (b *builder) isLoopScope(v *jsast.Variable) bool {
	if b.regionFrom == 0 || b.at(b.regionFrom-1).Op != opScope {
		return false
	}
	scope := b.at(b.regionFrom - 1).Scope
	return scope.Type == heap.BlockScope && slices.Contains(b.variablesOf(scope).slots, v) && b.at(b.regionFrom-1).Target <= b.next(b.now+2)
}

// renameIn applies sameAs now, and again to the functions inside when they are done.
func (b *builder) renameIn(statement *node) {
	contains(statement, 1<<30, func(n *node) bool {
		if to := b.sameAs[n.Var]; to != nil {
			if n.Var = to; n.Kind == jsast.Identifier {
				n.Flags &^= initializes
			}
		}
		return false
	})
	jsast.EachTarget(assignment(statement).Kids[0], func(target *node) {
		if !isRegister(target.Var) {
			target.Flags |= initializes
		}
	})
	b.result.renamed = append(b.result.renamed, renaming{statement, b.sameAs})
}
