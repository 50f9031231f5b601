package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// tidier gives each node the form that a person would write, and spells out what passes left for it.
type tidier struct {
	*builder
	breakable, loop *node // the innermost
	depth           int
	blockVars       map[string]*ast.Variable // the registers that are taken for the `var` of a block's function
	isInWith        bool
}

func (b *builder) tidyFunction() {
	t := tidier{builder: b}
	for k, param := range b.result.params {
		b.result.params[k] = t.pattern(param)
	}
	t.statements(b.body)
	b.dropLastReturn(b.body)
}

func (b *builder) dropLastReturn(block *node) {
	end := last(block.Statements())
	switch {
	case end.Is(ast.Return) && (end.Value() == nil || b.info.Derived && end.Value().Kind == ast.This):
		block.SetStatements(block.Statements()[:len(block.Statements())-1])
		if end = last(block.Statements()); end.Has(disposes) {
			block.SetStatements(append(block.Statements()[:len(block.Statements())-1], end.Statements()...))
		}
		b.dropLastReturn(block)
	case end.Is(ast.Block):
		b.dropLastReturn(end)
	}
}

func (t *tidier) statements(block *node) {
	if block == nil {
		return
	}
	if t.depth++; t.depth > maxDepth {
		t.giveUp("its statements are nested more than %d deep", maxDepth)
	}
	if len(t.homes[block]) > 0 && t.depth > 1 {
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
			if t.settleLabelled(n) {
				t.statements(n.Body())
				block.Append(n.Body().Statements()...)
				continue
			}
		case n.Kind == ast.Expression && n.Value().Has(checks) && k+1 < len(list) && beginsWith(list[k+1], n.Value()):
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
		first := *firstEvaluated(statement.FirstRef())
		if first.Kind == ast.Update || first.Kind == ast.Assign {
			first = first.Target()
		}
		return sameLeaf(leaf, first) || leaf.Kind == ast.This && first.Kind == ast.Super
	}
	return false
}

// foldCoercible makes a pattern of the load after a pattern's check, which then makes that itself.
func (t *tidier) foldCoercible(n, next *node) bool {
	a := assignment(next)
	if !n.Is(ast.Expression) || n.Value().Kind != kindCoercible || !isOwnLeaf(n.Value().Operand()) || a == nil {
		return false
	}
	source := n.Value().Operand()
	target, ok := t.targetOf(next, func(n *node) bool { return sameLeaf(n, source) })
	if !ok || target.Kind != ast.ObjectPattern {
		return false
	}
	a.SetTarget(target)
	a.SetValue(source)
	return true
}

// inlineDiscriminant takes out the variable in which V8 keeps it outside a switch's scope.
func (t *tidier) inlineDiscriminant(n, next *node) bool {
	a := assignment(n)
	if next.Kind == ast.Block && len(next.Statements()) > 0 {
		next = last(next.Statements())
		if a == nil || contains(a.Value(), 64, func(n *node) bool {
			return n.Kind == ast.Closure || n.Kind == ast.Identifier && n.Var().Name == "eval"
		}) {
			return false
		}
	}
	if a == nil || next.Kind != ast.Switch || a.Target().Kind != ast.Identifier || !isRegister(a.Target().Var()) || a.Target().Has(initializes) {
		return false
	}
	if v := a.Target().Var(); t.local(v).uses == 0 && v.Key.Kind == ast.Register && isOwnLeaf(a.Value()) && sameLeaf(a.Value(), next.Discriminant()) {
		return true
	}
	if v := a.Target().Var(); !next.Discriminant().IsVariable(v) || t.local(v).uses != 1 || v.Key.Kind == ast.Parameter {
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
			t.labelOf(n).isNamed = true
		}
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf, ast.Switch:
		return t.breakableStatement(n)
	}
	return n
}

func (t *tidier) returned(n *node) *node {
	result := n.Value()
	// Older versions spell out that a derived constructor returns `this` for undefined.
	if t.info.Derived && result.Kind == ast.Conditional && result.Then().Kind == ast.This && result.Test().IsOp(ast.Binary, ast.StrictEqual) &&
		result.Test().Right().Kind == ast.Undefined && sameLeaf(result.Test().Left(), result.Else()) {
		result = result.Else()
	}
	if result.Kind == ast.Undefined && !n.Has(awaitsValue) {
		return nil
	}
	n.Flags = 0
	return t.expression(result)
}

func (t *tidier) expressionStatement(n *node) *node {
	e := n.Value()
	switch {
	case e.Has(onlyThrows):
		return e.Callee().Func().Body.Statements()[0]
	case e.Kind == kindField && t.depth == 1:
		return t.field(n)
	case e.Kind == ast.Update:
		e.Flags &^= ast.Prefix
	case e.Kind == kindUsing:
		e = t.assign(t.orUnused(nil, e), e, e.Origin.Offset)
	}
	if e.Kind == ast.Assign && e.Value().Kind == kindUsing && e.Target().Kind == ast.Identifier {
		t.local(e.Target().Var()).keyword = e.Value().Op
		e.SetValue(t.expression(e.Value().Operand()))
		n.SetValue(e)
		return n
	}
	if e.Kind == ast.Assign && e.Op == ast.NoOp || e.Kind == ast.Default || e.Kind == kindCoercible {
		e = t.asPattern(n)
	}
	n.SetValue(t.expression(e))
	return n
}

func (t *tidier) field(statement *node) *node {
	field := statement.Value()
	field.SetKey(t.expression(field.Key()))
	if field.Value().Kind == ast.Class {
		field.Value().Flags |= isNamedByPlace
	}
	field.SetValue(t.expression(field.Value()))
	return statement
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
		} else if from.Kind == kindRest || from.Kind == kindCoercible || from.Kind == ast.Member && (needsObject || from.Has(destructures)) {
			source, needsObject = from.First(), false
		} else if from.Kind != ast.Member || source != nil && !from.Has(destructures) {
			break
		}
	}
	if source == nil {
		return e
	}
	target, ok := t.targetOf(statement, func(n *node) bool { return n == source })
	if !ok {
		return e
	}
	return t.assign(target, source, e.Origin.Offset)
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
		test = t.condition(test, negate)
		if chain == n && test.Kind == kindNullish && otherwise == nil && len(then.Statements()) > 0 && isExpressionStatement(then, 4) {
			chain.SetTest(test)
			chain.SetThen(then)
			chain.SetElse(nil)
			return t.builder.statement(t.expression(t.appendExpressions(nil, chain)[0]))
		}
		if len(t.homes[then]) == 0 && len(then.Statements()) == 1 && then.Statements()[0].Kind == ast.Block {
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
			if list := kid.Body().Statements(); len(list) == 2 && list[0].Kind == ast.Block && list[1].Kind == ast.Break && !isSwitchScope(list[0]) {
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
	if !t.labels[name.Scratch].isNamed {
		return n
	}
	labelled := t.make(ast.Labelled, n.Origin.Offset, n)
	labelled.SetVar(name)
	return labelled
}
