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
	end := last(block.Kids)
	switch {
	case end.Is(ast.Return) && (end.Kids[0] == nil || b.info.Derived && end.Kids[0].Kind == ast.This):
		block.Kids = block.Kids[:len(block.Kids)-1]
		if end = last(block.Kids); end.Is(ast.Block) && end.Has(explicit) {
			block.Kids = append(block.Kids[:len(block.Kids)-1], end.Kids...)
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
	}
	list := block.Kids
	if block.Kids = list[:0]; slices.ContainsFunc(list, func(n *node) bool { return n.Kind == ast.Labelled }) {
		block.Kids = nil
	}
	for k := 0; k < len(list); k++ {
		n := list[k]
		switch {
		case n.Kind == ast.Labelled:
			if t.settleLabelled(n) {
				t.statements(n.Kids[0])
				block.Kids = append(block.Kids, n.Kids[0].Kids...)
				continue
			}
		case n.Kind == ast.Expression && n.Kids[0].Has(checks) && k+1 < len(list) && beginsWith(list[k+1], n.Kids[0]):
			continue
		case k+1 < len(list) && (t.inlineDiscriminant(n, list[k+1]) || t.foldCoercible(n, list[k+1])):
			continue
		}
		block.Kids = append(block.Kids, t.statement(n))
	}
	t.depth--
}

// beginsWith reports whether a statement reads a variable, or `this`, before it does anything else.
func beginsWith(statement, leaf *node) bool {
	switch statement.Kind {
	case ast.Expression, ast.Return, ast.Throw, ast.If, ast.Switch:
		first := *firstEvaluated(&statement.Kids[0])
		if first.Kind == ast.Update || first.Kind == ast.Assign {
			first = first.Kids[0]
		}
		return leaf.Kind != ast.Call && (sameLeaf(leaf, first) || leaf.Kind == ast.This && first.Kind == ast.Super)
	}
	return false
}

// foldCoercible makes a pattern of the load after a pattern's check, which then makes that itself.
func (t *tidier) foldCoercible(n, next *node) bool {
	a := assignment(next)
	if !n.Is(ast.Expression) || n.Kids[0].Kind != kindCoercible || !isOwnLeaf(n.Kids[0].Kids[0]) || a == nil {
		return false
	}
	source := n.Kids[0].Kids[0]
	target, ok := t.targetOf(next, func(n *node) bool { return sameLeaf(n, source) })
	if !ok || target.Kind != ast.ObjectPattern {
		return false
	}
	a.Kids[0], a.Kids[1] = target, source
	return true
}

// inlineDiscriminant takes out the variable in which V8 keeps it outside a switch's scope.
func (t *tidier) inlineDiscriminant(n, next *node) bool {
	a := assignment(n)
	if next.Kind == ast.Block && len(next.Kids) > 0 {
		next = last(next.Kids)
		if a == nil || contains(a.Kids[1], 64, func(n *node) bool {
			return n.Kind == ast.Closure || n.Kind == ast.Identifier && n.Var.Name == "eval"
		}) {
			return false
		}
	}
	if a == nil || next.Kind != ast.Switch || a.Kids[0].Kind != ast.Identifier || !isRegister(a.Kids[0].Var) || a.Kids[0].Has(initializes) {
		return false
	}
	if v := a.Kids[0].Var; t.local(v).uses == 0 && v.Key.Kind == ast.Register && isOwnLeaf(a.Kids[1]) && sameLeaf(a.Kids[1], next.Kids[0]) {
		return true
	}
	if v := a.Kids[0].Var; !isVariable(next.Kids[0], v) || t.local(v).uses != 1 || v.Key.Kind == ast.Parameter {
		return false
	}
	next.Kids[0] = a.Kids[1]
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
		t.statements(n.Kids[0])
	case ast.Return:
		n.Kids[0] = t.returned(n)
	case ast.Throw:
		n.Kids[0] = t.expression(n.Kids[0])
	case ast.With:
		n.Kids[0] = t.expression(n.Kids[0])
		t.statements(n.Kids[1])
	case ast.Try:
		t.statements(n.Kids[0])
		n.Kids[1] = t.pattern(n.Kids[1])
		t.statements(n.Kids[2])
		t.statements(n.Kids[3])
	case ast.Break, ast.Continue:
		n.Flags = 0
		if n.Kind == ast.Break && t.breakable != nil && t.breakable.Var == n.Var || n.Kind == ast.Continue && t.loop.Var == n.Var {
			n.Var = nil
		} else {
			t.labels[n.Var.Scratch].isNamed = true
		}
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf, ast.Switch:
		return t.breakableStatement(n)
	}
	return n
}

func (t *tidier) returned(n *node) *node {
	result := n.Kids[0]
	// Older versions spell out that a derived constructor returns `this` for undefined.
	if t.info.Derived && result.Kind == ast.Conditional && result.Kids[1].Kind == ast.This && isOperator(result.Kids[0], ast.Binary, ast.StrictEqual) &&
		result.Kids[0].Kids[1].Kind == ast.Undefined && sameLeaf(result.Kids[0].Kids[0], result.Kids[2]) {
		result = result.Kids[2]
	}
	if result.Kind == ast.Undefined && !n.Has(explicit) {
		return nil
	}
	n.Flags = 0
	return t.expression(result)
}

func (t *tidier) expressionStatement(n *node) *node {
	e := n.Kids[0]
	switch {
	case e.Kind == ast.Call && e.Has(checks):
		return e.Kids[0].Func.Body.Kids[0]
	case e.Kind == kindField && t.depth == 1:
		return t.field(n)
	case e.Kind == ast.Update:
		e.Flags &^= ast.Prefix
	case e.Kind == kindUsing:
		e = t.assign(t.orUnused(nil, e), e, e.At)
	}
	if e.Kind == ast.Assign && e.Kids[1].Kind == kindUsing && e.Kids[0].Kind == ast.Identifier {
		t.local(e.Kids[0].Var).keyword = e.Kids[1].Op
		e.Kids[1] = t.expression(e.Kids[1].Kids[0])
		n.Kids[0] = e
		return n
	}
	if e.Kind == ast.Assign && e.Op == ast.NoOp || e.Kind == ast.Default || e.Kind == kindCoercible {
		e = t.asPattern(n)
	}
	n.Kids[0] = t.expression(e)
	return n
}

func (t *tidier) field(statement *node) *node {
	field := statement.Kids[0]
	field.Kids[0] = t.expression(field.Kids[0])
	if field.Kids[1].Kind == ast.Class {
		field.Kids[1].Flags |= explicit
	}
	field.Kids[1] = t.expression(field.Kids[1])
	return statement
}

// asPattern makes `{a: x = 1} = o` of the loads and defaults in an assignment, as far as the source had a pattern.
func (t *tidier) asPattern(statement *node) *node {
	e := statement.Kids[0]
	from, source := e, (*node)(nil)
	if e.Kind == ast.Assign {
		from = e.Kids[1]
	}
	for needsObject := false; ; from = from.Kids[0] {
		if from.Kind == ast.Default {
			needsObject = true
		} else if from.Kind == kindRest || from.Kind == kindCoercible || from.Kind == ast.Member && (needsObject || from.Has(explicit)) {
			source, needsObject = from.Kids[0], false
		} else if from.Kind != ast.Member || source != nil && !from.Has(explicit) {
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
	return t.assign(target, source, e.At)
}

func (t *tidier) ifStatement(n *node) *node {
	for chain := n; ; {
		test, then, otherwise := chain.Kids[0], chain.Kids[1], chain.Kids[2]
		if otherwise != nil && len(otherwise.Kids) == 0 {
			otherwise = nil
		}
		negate := len(then.Kids) == 0 && otherwise != nil
		if negate {
			then, otherwise = otherwise, nil
		}
		test = t.condition(test, negate)
		if chain == n && test.Kind == kindNullish && otherwise == nil && len(then.Kids) > 0 && isExpressionStatement(then, 4) {
			chain.Kids[0], chain.Kids[1], chain.Kids[2] = test, then, nil
			return t.builder.statement(t.expression(t.appendExpressions(nil, chain)[0]))
		}
		if len(t.homes[then]) == 0 && len(then.Kids) == 1 && then.Kids[0].Kind == ast.Block {
			then = then.Kids[0]
		}
		chain.Kids[0], chain.Kids[1], chain.Kids[2] = t.expression(test), then, otherwise
		t.statements(then)
		if otherwise == nil {
			return n
		}
		if len(otherwise.Kids) != 1 || otherwise.Kids[0].Kind != ast.If || otherwise.At != ast.NoOffset {
			t.statements(otherwise)
			return n
		}
		chain.Kids[2], chain = otherwise.Kids[0], otherwise.Kids[0]
	}
}

func (t *tidier) breakableStatement(n *node) *node {
	breakable, loop := t.breakable, t.loop
	if t.breakable = n; isLoop(n) {
		t.loop = n
	}
	for k, kid := range n.Kids {
		switch {
		case kid == nil:
		case kid.Kind == ast.Block:
			t.statements(kid)
		case kid.Kind == ast.Case:
			if kid.Kids[0] != nil {
				kid.Kids[0] = t.expression(kid.Kids[0])
			}
			if list := kid.Kids[1].Kids; len(list) == 2 && list[0].Kind == ast.Block && list[1].Kind == ast.Break && !isSwitchScope(list[0]) {
				list[0].Kids, kid.Kids[1].Kids = append(list[0].Kids, list[1]), list[:1]
			}
			t.statements(kid.Kids[1])
		case k == 0 && (n.Kind == ast.ForIn || n.Kind == ast.ForOf):
			n.Kids[k] = t.pattern(kid)
		default:
			n.Kids[k] = t.expression(kid)
		}
	}
	t.breakable, t.loop = breakable, loop
	name := n.Var
	if n.Var, n.Num = nil, 0; !t.labels[name.Scratch].isNamed {
		return n
	}
	labelled := t.make(ast.Labelled, n.At, n)
	labelled.Var = name
	return labelled
}
