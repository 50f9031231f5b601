package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// foldPerTurnBindings undoes the two loops with which V8 gives each turn of `for (let …)` its own
// variables. The outer one copies them into a new scope, and the inner one runs the body once:
//
//	x = copy; if (first == 1) first = 0; else update; flag = 1; if (!test) break;
//	for (; flag == 1; flag = 0, copy = x) body
//	if (flag == 1) break;
func (b *Builder) foldPerTurnBindings(loop *node, start *value) bool {
	body := loop.Body()
	list := body.Statements()
	if loop.Test() != nil || loop.Step() != nil || len(list) < 4 {
		return false
	}
	flag := flagOf(draft.Last(list))
	inner := list[len(list)-2]
	if flag == nil || !isExit(draft.Last(list).Then()) || inner.Kind != ast.For || flagIn(inner.Test()) != flag {
		return false
	}
	var copies []*node
	for _, statement := range list {
		a := draft.Assignment(statement)
		if a == nil || a.Target().Kind != ast.Identifier || a.Value().Kind != ast.Identifier || !draft.IsRegister(a.Value().Var()) {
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
		if !draft.IsExpressionStatement(parts[0].Else(), 8) {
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
	if len(b.tree.Homes[body]) == 0 && (!b.isUsedAs(flag, 2, 2) || first != nil && !b.isUsedAs(first, 1, 2) ||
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
		update = b.ExpressionOf(parts[0].Else().Statements())
	}
	if rest = rest[1:]; len(rest) > 0 {
		test = b.perTurnTest(rest)
	}
	draft.Last(draft.Last(list).Then().Statements()).Kind = draft.Gone
	grow.Put(&b.tree.Homes, loop, b.tree.Homes[body])
	loop.SetVar(inner.Var())
	loop.SetParts([]*node{init, test, update, b.BodyOf(statements)})
	return true
}

// isUsedAs reports whether a register has no more than these reads and writes.
func (b *Builder) isUsedAs(v *ast.Variable, reads int32, writes int) bool {
	return v.Key.Kind == ast.Register && b.Local(v).Uses <= reads && len(b.IR.Writes(ir.Register(v.Key.Index))) <= writes
}

// copiesBack reports whether the inner loop's turn ends by undoing each of the copies.
func copiesBack(inner *node, copies []*node) bool {
	var ending []*node
	for _, statement := range inner.Body().Statements()[max(len(inner.Body().Statements())-len(copies), 0):] {
		ending = append(ending, draft.Assignment(statement))
	}
	if update := inner.Step(); update.Is(ast.Sequence) {
		ending = append(ending, update.Elements()...)
	} else if update != nil {
		ending = append(ending, update)
	}
	return len(ending) >= len(copies) && slices.EqualFunc(ending[len(ending)-len(copies):], copies, func(back, a *node) bool {
		return back.IsOp(ast.Assign, ast.NoOp) && draft.SameLeaf(back.Target(), a.Value()) && draft.SameLeaf(back.Value(), a.Target())
	})
}

// withoutLabels turns the jumps out of blocks into `if` and `else`, where that takes all of a block's.
func (b *Builder) withoutLabels(list []*node) (plain []*node) {
	for _, n := range list {
		if n.Kind != ast.Labelled || !b.tree.SettleLabelled(n) {
			plain = append(plain, n)
		} else {
			plain = append(plain, n.Body().Statements()...)
		}
	}
	return plain
}

func flagIn(test *node) *ast.Variable {
	if test.IsOp(ast.Binary, ast.Equal) && test.Left().Kind == ast.Identifier && draft.IsRegister(test.Left().Var()) && test.Right().IsNumber(1) {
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
	a := draft.Assignment(statement)
	return a != nil && a.Target().IsVariable(v) && a.Value().IsNumber(number)
}

func isExit(block *node) bool {
	return block != nil && len(block.Statements()) == 1 && block.Statements()[0].Kind == ast.Break
}

func (b *Builder) isPerTurnTest(list []*node) bool {
	if len(list) == 0 {
		return true
	}
	test := draft.Last(list)
	return test.Kind == ast.If && draft.IsExpressionStatement(b.Block(list[:len(list)-1]), 8) &&
		(isExit(test.Then()) && test.Else() == nil || len(test.Then().Statements()) == 0 && isExit(test.Else()))
}

func (b *Builder) perTurnTest(list []*node) *node {
	test := draft.Last(list)
	exit := test.Else()
	if exit == nil {
		exit = test.Then()
	}
	exit.Statements()[0].Kind = draft.Gone
	return b.JoinExpressions(b.AppendExpressions(nil, b.Block(list[:len(list)-1])), b.Condition(test.Test(), exit == test.Then()))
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
func (b *Builder) takePerTurnInit(copies []*node, first *ast.Variable, start *value) (*node, bool) {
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
		a := draft.Assignment(previous())
		if a == nil || !draft.SameLeaf(a.Target(), copies[c].Value()) {
			return nil, false
		}
		sources[c] = a.Value()
		k--
	}
	init, declared := b.takeDeclarations(&k, sources)
	for c, source := range sources {
		target := copies[c].Target()
		grow.Put(&b.sameAs, copies[c].Value().Var(), target.Var())
		if source.Kind == ast.Identifier && declared[source.Var()] {
			grow.Put(&b.sameAs, source.Var(), target.Var())
			b.Local(source.Var()).IsGone = true
			if !draft.IsRegister(source.Var()) && draft.IsRegister(target.Var()) {
				// A closure in the head sees it, and may assign to it.
				target.Var().Name, target.Var().Source, target.Var().ReadOnly = source.Var().Name, source.Var().Source, source.Var().ReadOnly
				b.Local(target.Var()).Keyword = ast.Let
				b.Result.CapturedInHeads = append(b.Result.CapturedInHeads, target.Var())
			}
		} else {
			init = append(init, b.Statement(b.Assign(target, source, target.Origin.Offset)))
		}
	}
	for _, statement := range init {
		b.renameIn(statement)
	}
	*start, b.stack = b.stack[k].start, b.stack[:k]
	return b.Block(init), true
}

// takeDeclarations takes the statements before stack[*k] that initialize only the given variables.
func (b *Builder) takeDeclarations(k *int, sources []*node) (init []*node, declared map[*ast.Variable]bool) {
	declared = map[*ast.Variable]bool{}
	isCaptured := false
	for ; *k > b.base && b.stack[*k-1].kind == statementItem; *k-- {
		statement := b.stack[*k-1].node
		a := draft.Assignment(statement)
		fits := a != nil && (!a.Target().Has(draft.Initializes) || b.isLoopScope(a.Target().Var()))
		if fits {
			ast.EachTarget(a.Target(), func(target *node) {
				isOwn := target.Kind == ast.Identifier && !declared[target.Var()] && (target.Has(draft.Initializes) || b.isOnlyCopied(target.Var()))
				fits = fits && isOwn && slices.ContainsFunc(sources, func(source *node) bool { return draft.SameLeaf(source, target) })
			})
		}
		if fits {
			ast.EachTarget(a.Target(), func(target *node) {
				declared[target.Var()], isCaptured = true, isCaptured || !draft.IsRegister(target.Var())
			})
			init = append(init, statement)
		} else if isCaptured {
			b.putBeforeValue(statement, draft.Assignment(draft.Last(init)))
		} else {
			break
		}
	}
	slices.Reverse(init)
	return init, declared
}

// putBeforeValue makes `a = (statement, value)`. All that is in the scope of a loop's head has to stay
// in the head, as a closure or an eval there sees the variables.
func (b *Builder) putBeforeValue(statement, declaration *node) {
	value := declaration.Value()
	if !draft.IsExpressionStatement(statement, 8) || value.Kind == ast.Default || value.Kind == draft.Rest {
		unit.GiveUp("the head of a loop has more than its declarations")
	}
	declaration.SetValue(b.JoinExpressions(b.AppendExpressions(nil, statement), value))
}

// isOnlyCopied reports whether a register is written once, and not read after the loop begins.
func (b *Builder) isOnlyCopied(v *ast.Variable) bool {
	return v.Key.Kind == ast.Register && len(b.IR.Writes(ir.Register(v.Key.Index))) == 1 && b.Local(v).LastRead < b.loopStart
}

// isLoopScope reports whether a variable is of the block that the current region is.
func (b *Builder) isLoopScope(v *ast.Variable) bool {
	if b.regionFrom == 0 || b.At(b.regionFrom-1).Op != code.Scope {
		return false
	}
	scope := b.At(b.regionFrom - 1).Scope
	return scope.Type == heap.BlockScope && slices.Contains(b.VariablesOf(scope).Slots, v) && b.At(b.regionFrom-1).Target <= b.Next(b.now+2)
}

// renameIn applies sameAs now, and again to the functions inside when they are done.
func (b *Builder) renameIn(statement *node) {
	draft.Contains(statement, draft.Everything, func(n *node) bool {
		if to := b.sameAs[n.Var()]; to != nil {
			if n.SetVar(to); n.Kind == ast.Identifier {
				n.Flags &^= draft.Initializes
			}
		}
		return false
	})
	ast.EachTarget(draft.Assignment(statement).Target(), func(target *node) {
		if !draft.IsRegister(target.Var()) {
			target.Flags |= draft.Initializes
		}
	})
	b.Result.Renamed = append(b.Result.Renamed, unit.Renaming{In: statement, SameAs: b.sameAs})
}
