package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// foldPerTurnBindings undoes the two loops with which V8 gives each turn of `for (let …)` its own
// variables. The outer one copies them into a new scope, and the inner one runs the body once:
//
//	x = copy; if (first == 1) first = 0; else update; flag = 1; if (!test) break;
//	for (; flag == 1; flag = 0, copy = x) body
//	if (flag == 1) break;
func (b *builder) foldPerTurnBindings(loop *node, start *value) bool {
	body := loop.Body()
	list := body.Statements()
	if loop.Test() != nil || loop.Step() != nil || len(list) < 4 {
		return false
	}
	flag := flagOf(last(list))
	inner := list[len(list)-2]
	if flag == nil || !isExit(last(list).Then()) || inner.Kind != ast.For || flagIn(inner.Test()) != flag {
		return false
	}
	var copies []*node
	for _, statement := range list {
		a := assignment(statement)
		if a == nil || a.Target().Kind != ast.Identifier || a.Value().Kind != ast.Identifier || !isRegister(a.Value().Var()) {
			break
		}
		copies = append(copies, a)
	}
	parts := b.withoutLabels(list[len(copies) : len(list)-2])
	list = slices.Concat(list[:len(copies)], parts, list[len(list)-2:])
	body.SetStatements(list)
	var first *ast.Variable
	var test, update *node
	if len(parts) > 0 && flagOf(parts[0]) != nil {
		if !isExpressionStatement(parts[0].Else(), 8) {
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
	// Where no variable is captured there is no scope to show that these are V8's own.
	if len(b.homes[body]) == 0 && (!b.isUsedAs(flag, 2, 2) || first != nil && !b.isUsedAs(first, 1, 2) ||
		slices.ContainsFunc(copies, func(a *node) bool { return !b.isUsedAs(a.Value().Var(), 1, 2) }) || !copiesBack(inner, copies)) {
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
	if first != nil && parts[0].Else() != nil {
		update = b.expressionOf(parts[0].Else().Statements())
	}
	if rest = rest[1:]; len(rest) > 0 {
		test = b.perTurnTest(rest)
	}
	last(last(list).Then().Statements()).Kind = kindGone
	put(&b.homes, loop, b.homes[body])
	loop.SetVar(inner.Var())
	loop.SetParts([]*node{init, test, update, b.bodyOf(statements)})
	return true
}

// isUsedAs reports whether a register has no more than these reads and writes.
func (b *builder) isUsedAs(v *ast.Variable, reads int32, writes int) bool {
	return v.Key.Kind == ast.Register && b.local(v).uses <= reads && len(b.f.Writes(ir.Register(v.Key.Index))) <= writes
}

// copiesBack reports whether the inner loop's turn ends by undoing each of the copies.
func copiesBack(inner *node, copies []*node) bool {
	var ending []*node
	for _, statement := range inner.Body().Statements()[max(len(inner.Body().Statements())-len(copies), 0):] {
		ending = append(ending, assignment(statement))
	}
	if update := inner.Step(); update.Is(ast.Sequence) {
		ending = append(ending, update.Elements()...)
	} else if update != nil {
		ending = append(ending, update)
	}
	return len(ending) >= len(copies) && slices.EqualFunc(ending[len(ending)-len(copies):], copies, func(back, a *node) bool {
		return back.IsOp(ast.Assign, ast.NoOp) && sameLeaf(back.Target(), a.Value()) && sameLeaf(back.Value(), a.Target())
	})
}

// withoutLabels turns the jumps out of blocks into `if` and `else`, where that takes all of a block's.
func (b *builder) withoutLabels(list []*node) (plain []*node) {
	for _, n := range list {
		if n.Kind != ast.Labelled || !b.settleLabelled(n) {
			plain = append(plain, n)
		} else {
			plain = append(plain, n.Body().Statements()...)
		}
	}
	return plain
}

func (b *builder) settleLabelled(n *node) bool {
	l, inner := b.labelOf(n), n.Body()
	inner.SetStatements(b.settle(inner.Statements(), l, true))
	return !l.hasOpenFrom(0)
}

func flagIn(test *node) *ast.Variable {
	if test.IsOp(ast.Binary, ast.Equal) && test.Left().Kind == ast.Identifier && isRegister(test.Left().Var()) && test.Right().IsNumber(1) {
		return test.Left().Var()
	}
	return nil
}

func flagOf(statement *node) *ast.Variable {
	if !statement.Is(ast.If) {
		return nil
	}
	return flagIn(statement.Test())
}

func sets(statement *node, v *ast.Variable, number float64) bool {
	a := assignment(statement)
	return a != nil && a.Target().IsVariable(v) && a.Value().IsNumber(number)
}

func isExit(block *node) bool {
	return block != nil && len(block.Statements()) == 1 && block.Statements()[0].Kind == ast.Break
}

func (b *builder) isPerTurnTest(list []*node) bool {
	if len(list) == 0 {
		return true
	}
	test := last(list)
	return test.Kind == ast.If && isExpressionStatement(b.block(list[:len(list)-1]), 8) &&
		(isExit(test.Then()) && test.Else() == nil || len(test.Then().Statements()) == 0 && isExit(test.Else()))
}

func (b *builder) perTurnTest(list []*node) *node {
	test := last(list)
	exit := test.Else()
	if exit == nil {
		exit = test.Then()
	}
	exit.Statements()[0].Kind = kindGone
	return b.joinExpressions(b.appendExpressions(nil, b.block(list[:len(list)-1])), b.condition(test.Test(), exit == test.Then()))
}

// withoutCopiesBack returns the inner loop's body, less what ends its one turn.
func withoutCopiesBack(inner *node, flag *ast.Variable, copies int) ([]*node, bool) {
	list, update := inner.Body().Statements(), inner.Step()
	if inner.Body().Origin.Offset != ast.NoOffset {
		list = []*node{inner.Body()}
	}
	moved := 0
	if update != nil {
		if moved = 1; update.Kind == ast.Sequence {
			moved, update = len(update.Elements()), update.Elements()[0]
		}
	}
	end := len(list) - (copies + 1 - moved)
	switch {
	case moved == copies+1:
		return list, update.Kind == ast.Assign && update.Target().IsVariable(flag)
	case end < 0 || moved > copies:
		return nil, false
	}
	return list[:end], sets(list[end], flag, 0)
}

// takePerTurnInit takes the declarations before the loop, and the copies of them that it starts from.
func (b *builder) takePerTurnInit(copies []*node, first *ast.Variable, start *value) (*node, bool) {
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
		if a == nil || !sameLeaf(a.Target(), copies[c].Value()) {
			return nil, false
		}
		sources[c] = a.Value()
		k--
	}
	init, declared := b.takeDeclarations(&k, sources)
	for c, source := range sources {
		target := copies[c].Target()
		put(&b.sameAs, copies[c].Value().Var(), target.Var())
		if source.Kind == ast.Identifier && declared[source.Var()] {
			put(&b.sameAs, source.Var(), target.Var())
			b.local(source.Var()).isGone = true
			if !isRegister(source.Var()) && isRegister(target.Var()) {
				// A closure in the head sees it, and may assign to it.
				target.Var().Name, target.Var().Source, target.Var().ReadOnly = source.Var().Name, source.Var().Source, source.Var().ReadOnly
				b.local(target.Var()).keyword = ast.Let
			}
		} else {
			init = append(init, b.statement(b.assign(target, source, target.Origin.Offset)))
		}
	}
	for _, statement := range init {
		b.renameIn(statement)
	}
	*start, b.stack = b.stack[k].start, b.stack[:k]
	return b.block(init), true
}

// takeDeclarations takes the statements before stack[*k] that initialize only the given variables.
func (b *builder) takeDeclarations(k *int, sources []*node) (init []*node, declared map[*ast.Variable]bool) {
	declared = map[*ast.Variable]bool{}
	isCaptured := false
	for ; *k > b.base && b.stack[*k-1].kind == statementItem; *k-- {
		statement := b.stack[*k-1].node
		a := assignment(statement)
		fits := a != nil && (!a.Target().Has(initializes) || b.isLoopScope(a.Target().Var()))
		if fits {
			ast.EachTarget(a.Target(), func(target *node) {
				isOwn := target.Kind == ast.Identifier && !declared[target.Var()] && (target.Has(initializes) || b.isOnlyCopied(target.Var()))
				fits = fits && isOwn && slices.ContainsFunc(sources, func(source *node) bool { return sameLeaf(source, target) })
			})
		}
		if fits {
			ast.EachTarget(a.Target(), func(target *node) {
				declared[target.Var()], isCaptured = true, isCaptured || !isRegister(target.Var())
			})
			init = append(init, statement)
		} else if isCaptured {
			b.putBeforeValue(statement, assignment(last(init)))
		} else {
			break
		}
	}
	slices.Reverse(init)
	return init, declared
}

// putBeforeValue makes `a = (statement, value)`. All that is in the scope of a loop's head has to stay
// in the head, as a closure or an eval there sees the variables.
func (b *builder) putBeforeValue(statement, declaration *node) {
	value := declaration.Value()
	if !isExpressionStatement(statement, 8) || value.Kind == ast.Default || value.Kind == kindRest {
		b.giveUp("the head of a loop has more than its declarations")
	}
	declaration.SetValue(b.joinExpressions(b.appendExpressions(nil, statement), value))
}

// isOnlyCopied reports whether a register is written once, and not read after the loop begins.
func (b *builder) isOnlyCopied(v *ast.Variable) bool {
	return v.Key.Kind == ast.Register && len(b.f.Writes(ir.Register(v.Key.Index))) == 1 && b.registers[v.Key.Index].lastUse < b.loopStart
}

// isLoopScope reports whether a variable is of the block that the current region is.
func (b *builder) isLoopScope(v *ast.Variable) bool {
	if b.regionFrom == 0 || b.at(b.regionFrom-1).Op != opScope {
		return false
	}
	scope := b.at(b.regionFrom - 1).Scope
	return scope.Type == heap.BlockScope && slices.Contains(b.variablesOf(scope).slots, v) && b.at(b.regionFrom-1).Target <= b.next(b.now+2)
}

// renameIn applies sameAs now, and again to the functions inside when they are done.
func (b *builder) renameIn(statement *node) {
	contains(statement, everything, func(n *node) bool {
		if to := b.sameAs[n.Var()]; to != nil {
			if n.SetVar(to); n.Kind == ast.Identifier {
				n.Flags &^= initializes
			}
		}
		return false
	})
	ast.EachTarget(assignment(statement).Target(), func(target *node) {
		if !isRegister(target.Var()) {
			target.Flags |= initializes
		}
	})
	b.result.renamed = append(b.result.renamed, renaming{statement, b.sameAs})
}
