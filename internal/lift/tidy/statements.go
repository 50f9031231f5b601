package tidy

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

func (t *tidier) dropLastReturn(block *node) {
	end := draft.Last(block.Statements())
	switch {
	case end.Is(ast.Return) && (end.Value() == nil || t.Info.Derived && end.Value().Kind == ast.This):
		block.SetStatements(block.Statements()[:len(block.Statements())-1])
		if end = draft.Last(block.Statements()); end.Has(draft.Disposes) {
			block.SetStatements(append(block.Statements()[:len(block.Statements())-1], end.Statements()...))
		}
		t.dropLastReturn(block)
	case end.Is(ast.Block):
		t.dropLastReturn(end)
	}
}

func (t *tidier) statements(block *node) {
	if block == nil {
		return
	}
	if t.depth++; t.depth > draft.MaxDepth {
		unit.GiveUp("its statements are nested more than %d deep", draft.MaxDepth)
	}
	if len(t.tree.Homes[block]) > 0 && t.depth > 1 {
		t.placeDeclarations(block)
	} else if t.isInWith {
		t.restoreBlockFunctions(block)
	}
	list := block.Statements()
	if block.SetStatements(list[:0]); slices.ContainsFunc(list, func(n *node) bool { return n.Kind == ast.Labelled }) {
		block.SetStatements(nil)
	}
	for k := 0; k < len(list); k++ {
		n := list[k]
		switch {
		case n.Kind == ast.Labelled:
			if t.tree.SettleLabelled(n) {
				t.statements(n.Body())
				block.Append(n.Body().Statements()...)
				continue
			}
		case n.Kind == ast.Expression && n.Value().Has(draft.Checks) && k+1 < len(list) && beginsWith(list[k+1], n.Value()):
			continue
		case k+1 < len(list) && (t.inlineDiscriminant(n, list[k+1]) || t.foldCoercible(n, list[k+1])):
			continue
		}
		block.Append(t.statement(n))
	}
	t.depth--
}

// beginsWith reports whether a statement reads a variable, or `this`, before it does anything else.
func beginsWith(statement, leaf *node) bool {
	switch statement.Kind {
	case ast.Expression, ast.Return, ast.Throw, ast.If, ast.Switch:
		first := *draft.FirstEvaluated(statement.FirstRef())
		if first.Kind == ast.Update || first.Kind == ast.Assign {
			first = first.Target()
		}
		return draft.SameLeaf(leaf, first) || leaf.Kind == ast.This && first.Kind == ast.Super
	}
	return false
}

// foldCoercible makes a pattern of the load after a pattern's check, which then makes that itself.
func (t *tidier) foldCoercible(n, next *node) bool {
	a := draft.Assignment(next)
	if !n.Is(ast.Expression) || n.Value().Kind != draft.Coercible || !draft.IsOwnLeaf(n.Value().Operand()) || a == nil {
		return false
	}
	source := n.Value().Operand()
	target, ok := t.TargetOf(next, func(n *node) bool { return draft.SameLeaf(n, source) })
	if !ok || target.Kind != ast.ObjectPattern {
		return false
	}
	draft.KeepCheck(target)
	a.SetTarget(target)
	a.SetValue(source)
	return true
}

// inlineDiscriminant takes out the variable in which V8 keeps it outside a switch's scope.
func (t *tidier) inlineDiscriminant(n, next *node) bool {
	a := draft.Assignment(n)
	if next.Kind == ast.Block && len(next.Statements()) > 0 {
		next = draft.Last(next.Statements())
		if a == nil || draft.Contains(a.Value(), 64, func(n *node) bool {
			return n.Kind == ast.Closure || n.Kind == ast.Identifier && n.Var().Name == "eval"
		}) {
			return false
		}
	}
	if a == nil || next.Kind != ast.Switch || a.Target().Kind != ast.Identifier || !draft.IsRegister(a.Target().Var()) || a.Target().Has(draft.Initializes) {
		return false
	}
	if v := a.Target().Var(); t.Local(v).Uses == 0 && v.Key.Kind == ast.Register && draft.IsOwnLeaf(a.Value()) && draft.SameLeaf(a.Value(), next.Discriminant()) {
		return true
	}
	if v := a.Target().Var(); !next.Discriminant().IsVariable(v) || t.Local(v).Uses != 1 || v.Key.Kind == ast.Parameter {
		return false
	}
	next.SetDiscriminant(a.Value())
	return true
}

func (t *tidier) statement(n *node) *node {
	switch n.Kind {
	case ast.Expression:
		return t.expressionStatement(n)
	case ast.If:
		return t.ifStatement(n)
	case ast.Block:
		t.statements(n)
	case ast.Labelled:
		t.statements(n.Body())
	case ast.Return:
		n.SetValue(t.returned(n))
	case ast.Throw:
		n.SetValue(t.expression(n.Value()))
	case ast.With:
		n.SetObject(t.expression(n.Object()))
		outer := t.isInWith
		t.isInWith = true
		t.statements(n.Body())
		t.isInWith = outer
	case ast.Try:
		t.statements(n.Body())
		n.SetCatchParam(t.pattern(n.CatchParam()))
		t.statements(n.Catch())
		t.statements(n.Finally())
	case ast.Break, ast.Continue:
		n.Flags = 0
		if n.Kind == ast.Break && t.breakable != nil && t.breakable.Var() == n.Var() || n.Kind == ast.Continue && t.loop.Var() == n.Var() {
			n.SetVar(nil)
		} else {
			t.tree.LabelOf(n).IsNamed = true
		}
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf, ast.Switch:
		return t.breakableStatement(n)
	}
	return n
}

func (t *tidier) returned(n *node) *node {
	result := n.Value()
	// Older versions spell out that a derived constructor returns `this` for undefined.
	if t.Info.Derived && result.Kind == ast.Conditional && result.Then().Kind == ast.This && result.Test().IsOp(ast.Binary, ast.StrictEqual) &&
		result.Test().Right().Kind == ast.Undefined && draft.SameLeaf(result.Test().Left(), result.Else()) {
		result = result.Else()
	}
	if result.Kind == ast.Undefined && !n.Has(draft.AwaitsValue) {
		return nil
	}
	n.Flags = 0
	return t.expression(result)
}

func (t *tidier) expressionStatement(n *node) *node {
	e := n.Value()
	switch {
	case e.Has(draft.OnlyThrows):
		return e.Callee().Func().Body.Statements()[0]
	case e.Kind == draft.Field && t.depth == 1:
		return t.field(n)
	case e.Kind == ast.Update:
		e.Flags &^= ast.Prefix
	case e.Kind == draft.Using:
		e = t.Assign(t.OrUnused(nil, e), e, e.Origin.Offset)
	}
	if e.Kind == ast.Assign && e.Value().Kind == draft.Using && e.Target().Kind == ast.Identifier {
		t.Local(e.Target().Var()).Keyword = e.Value().Op
		e.SetValue(t.expression(e.Value().Operand()))
		n.SetValue(e)
		return n
	}
	if mayBePartOfPattern(e) {
		e = t.asPattern(n)
	}
	n.SetValue(t.expression(e))
	return n
}

func (t *tidier) field(statement *node) *node {
	field := statement.Value()
	field.SetKey(t.expression(field.Key()))
	if field.Value().Kind == ast.Class {
		field.Value().Flags |= draft.IsNamedByPlace
	}
	field.SetValue(t.expression(field.Value()))
	return statement
}

func mayBePartOfPattern(e *node) bool {
	return e.IsOp(ast.Assign, ast.NoOp) || e.Kind == ast.Default || e.Kind == draft.Coercible
}

// asPattern makes `{a: x = 1} = o` of the loads and defaults in an assignment, as far as the source had a pattern.
func (t *tidier) asPattern(statement *node) *node {
	e := statement.Value()
	from, source := e, (*node)(nil)
	if e.Kind == ast.Assign {
		from = e.Value()
	}
	for needsObject := false; ; from = from.First() {
		if from.Kind == ast.Default {
			needsObject = true
		} else if from.Kind == draft.Rest || from.Kind == draft.Coercible || from.Kind == ast.Member && (needsObject || from.Has(draft.Destructures)) {
			source, needsObject = from.First(), false
		} else if from.Kind != ast.Member || source != nil && !from.Has(draft.Destructures) {
			break
		}
	}
	if source == nil {
		return e
	}
	target, ok := t.TargetOf(statement, func(n *node) bool { return n == source })
	if !ok {
		return e
	}
	return t.Assign(target, source, e.Origin.Offset)
}

func (t *tidier) ifStatement(n *node) *node {
	for chain := n; ; {
		test, then, otherwise := chain.Test(), chain.Then(), chain.Else()
		if otherwise != nil && len(otherwise.Statements()) == 0 {
			otherwise = nil
		}
		negate := len(then.Statements()) == 0 && otherwise != nil
		if negate {
			then, otherwise = otherwise, nil
		}
		test = t.Condition(test, negate)
		if chain == n && test.Kind == draft.Nullish && otherwise == nil && len(then.Statements()) > 0 && draft.IsExpressionStatement(then, 4) {
			chain.SetTest(test)
			chain.SetThen(then)
			chain.SetElse(nil)
			return t.Statement(t.expression(t.AppendExpressions(nil, chain)[0]))
		}
		if len(t.tree.Homes[then]) == 0 && len(then.Statements()) == 1 && then.Statements()[0].Kind == ast.Block {
			then = then.Statements()[0]
		}
		chain.SetTest(t.expression(test))
		chain.SetThen(then)
		chain.SetElse(otherwise)
		t.statements(then)
		if otherwise == nil {
			return n
		}
		if len(otherwise.Statements()) != 1 || otherwise.Statements()[0].Kind != ast.If || otherwise.Origin.Offset != ast.NoOffset {
			t.statements(otherwise)
			return n
		}
		chain.SetElse(otherwise.Statements()[0])
		chain = otherwise.Statements()[0]
	}
}

func (t *tidier) breakableStatement(n *node) *node {
	breakable, loop := t.breakable, t.loop
	if t.breakable = n; n.Kind.IsLoop() {
		t.loop = n
	}
	for k, kid := range n.Parts() {
		switch {
		case kid == nil:
		case kid.Kind == ast.Block:
			t.statements(kid)
		case kid.Kind == ast.Case:
			if kid.Test() != nil {
				kid.SetTest(t.expression(kid.Test()))
			}
			if list := kid.Body().Statements(); len(list) == 2 && list[0].Kind == ast.Block && list[1].Kind == ast.Break && !draft.IsSwitchScope(list[0]) {
				list[0].Append(list[1])
				kid.Body().SetStatements(list[:1])
			}
			t.statements(kid.Body())
		case k == 0 && (n.Kind == ast.ForIn || n.Kind == ast.ForOf):
			n.Parts()[k] = t.pattern(kid)
		default:
			n.Parts()[k] = t.expression(kid)
		}
	}
	t.breakable, t.loop = breakable, loop
	name := n.Var()
	n.SetVar(nil)
	if !t.tree.Labels[name.Scratch].IsNamed {
		return n
	}
	labelled := t.Make(ast.Labelled, n.Origin.Offset, n)
	labelled.SetVar(name)
	return labelled
}
