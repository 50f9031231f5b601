package verify

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

func (t *tree) statements(list []*ast.Node) {
	for _, statement := range list {
		t.statement(statement, nil)
	}
}

// body runs all the statements of a scope.
func (t *tree) body(list []*ast.Node) { t.disposing(list, func() { t.statements(list) }) }

// statement takes the labels that stand straight before it.
func (t *tree) statement(n *ast.Node, names []string) {
	live, before := t.live, t.at(n)
	switch n.Kind {
	case ast.Block:
		t.block(n)
	case ast.Expression:
		t.expression(n.Value())
	case ast.Declare:
		t.declaration(n)
	case ast.DeclareFunction:
		t.copyFunction(n)
	case ast.DeclareClass:
		b, _ := t.scope.resolve(n.Var().Name)
		t.initialize(b, t.class(n, nameless))
	case ast.If:
		t.ifStatement(n)
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf:
		t.loop(n, exit{names: names, isBreakable: true, isLoop: true, end: t.newLabel(), next: t.newLabel()})
	case ast.Switch:
		t.switchStatement(n)
	case ast.Try:
		t.tryStatement(n)
	case ast.Return:
		t.returnStatement(n)
	case ast.Throw:
		t.throw(t.expression(n.Value()))
	case ast.Break, ast.Continue:
		t.breakOrContinue(n)
	case ast.Labelled:
		e := exit{names: append(names, n.Var().Name), end: t.newLabel()}
		t.within(e, func() { t.statement(n.Body(), e.names) })
		t.bind(e.end)
	case ast.With:
		t.do(convertingToObject, t.expression(n.Object()))
		mark := t.openScope()
		t.scope.isWith = true
		t.block(n.Body())
		t.closeScope(mark)
	case ast.Debugger:
		t.do(debugging)
	case ast.ExportDefault:
		t.exportDefault(n.Value())
	case ast.Comment, ast.Import, ast.Export:
	default:
		t.differs("the text has a %v where a statement must be", n.Kind)
	}
	t.live, t.source = live, before
}

func (t *tree) block(n *ast.Node) {
	statements := n.Statements()
	if !hasLexical(statements) {
		t.statements(statements)
		return
	}
	mark := t.openScope()
	t.declareLexical(statements, false)
	t.hoistFunctions(statements)
	t.body(statements)
	t.closeScope(mark)
}

func (t *tree) declaration(n *ast.Node) {
	if n.Value() == nil {
		if n.Op != ast.Var {
			t.element(n.Target(), initializing, func() operand { return t.constant(undefinedValue) })
		}
		return
	}
	given := t.resource(n, t.named(n.Value(), nameFrom(n.Target())))
	t.element(n.Target(), n.Op != ast.Var, func() operand { return given })
}

// copyFunction gives a function in a sloppy block to the `var` that it also is.
func (t *tree) copyFunction(n *ast.Node) {
	outer, isCopied := t.copied[n]
	if !isCopied {
		return
	}
	if function, _ := t.readName(n.Var(), forValue); outer != nil {
		t.writeBinding(outer, function)
	} else {
		t.do(storingGlobal, t.constant(nameOf(n.Var())), function, t.strictness())
	}
}

func (t *tree) ifStatement(n *ast.Node) {
	end := t.newLabel()
	for ; n.Is(ast.If); n = n.Else() {
		t.at(n)
		otherwise := t.newLabel()
		t.jumpIf(n.Test(), false, otherwise)
		if t.statement(n.Then(), nil); n.Else() != nil {
			t.jump(end)
		}
		t.bind(otherwise)
	}
	if n != nil {
		t.statement(n, nil)
	}
	t.bind(end)
}

func (t *tree) returnStatement(n *ast.Node) {
	switch {
	case t.form == heap.Constructor && t.isDerived && t.region != 0 && t.has(checksThisInTry):
		returned, given := t.temporary(), t.newLabel()
		if n.Value() != nil {
			t.into(returned, n.Value(), nameless)
			t.branch(returned, ^isUndefined, given)
		}
		t.move(returned, t.this())
		t.bind(given)
		t.returnValue(returned)
	case n.Value() == nil:
		t.returnValue(t.constant(undefinedValue))
	case t.isAsyncGenerator():
		t.returnValue(t.await(t.expression(n.Value())))
	default:
		t.returnValue(t.expression(n.Value()))
	}
}

func (t *tree) switchStatement(n *ast.Node) {
	tested, statements := t.expression(n.Discriminant()), statementsOfCases(n)
	mark := t.openScope()
	t.scope.isSwitch = true
	t.declareLexical(statements, false)
	t.hoistFunctions(statements)
	e := exit{isBreakable: true, end: t.newLabel()}
	otherwise, starts, live := e.end, make([]label, len(n.Cases())), t.live
	for i, clause := range n.Cases() {
		if starts[i] = t.newLabel(); clause.Test() == nil {
			otherwise = starts[i]
		} else {
			t.branchIfEqual(tested, t.expression(clause.Test()), starts[i])
		}
		t.live = live
	}
	t.jump(otherwise)
	t.within(e, func() {
		for i, clause := range n.Cases() {
			t.bind(starts[i])
			t.statements(clause.Body().Statements())
		}
	})
	t.bind(e.end)
	t.closeScope(mark)
}

func (t *tree) tryStatement(n *ast.Node) {
	body := func() { t.block(n.Body()) }
	if n.Catch() != nil {
		tried := body
		body = func() { t.tryCatch(tried, func(exception operand) { t.catchClause(n, exception) }) }
	}
	if n.Finally() == nil {
		body()
	} else {
		t.tryFinally(body, func(*finally) { t.block(n.Finally()) })
	}
}

func (t *tree) catchClause(n *ast.Node, exception operand) {
	mark := t.openScope()
	if param := n.CatchParam(); param != nil {
		ast.EachTarget(param, func(target *ast.Node) { t.declare(target.Var(), parameter).isSettled = false })
		t.element(param, initializing, func() operand { return exception })
	}
	t.block(n.Catch())
	t.closeScope(mark)
}

func (t *tree) loop(n *ast.Node, e exit) {
	mark, again := t.openScope(), t.newLabel()
	switch n.Kind {
	case ast.For:
		t.disposing(headOf(n), func() { t.forLoop(n, e, again) })
	case ast.DoWhile:
		t.bind(again)
		t.loopBody(n, e)
		t.jumpIf(n.Test(), true, again)
		t.bind(e.end)
	case ast.ForIn:
		t.forIn(n, e, again)
	default:
		t.forOf(n, e, again)
	}
	t.closeScope(mark)
}

func (t *tree) loopBody(n *ast.Node, e exit) {
	t.within(e, func() { t.statement(n.Body(), nil) })
	t.bind(e.next)
}

func (t *tree) forLoop(n *ast.Node, e exit, again label) {
	head := headOf(n)
	if head == nil && n.Init() != nil {
		t.effect(n.Init())
	}
	shared := t.forHead(n, head)
	t.bind(again)
	if n.Test() != nil {
		t.jumpIf(n.Test(), false, e.end)
	}
	t.loopBody(n, e)
	for _, b := range shared {
		t.initialize(b, t.readBinding(b))
	}
	if n.Step() != nil {
		t.effect(n.Step())
	}
	t.jump(again)
	t.bind(e.end)
}

// forHead runs the declarations of a `for`, and copies their variables into the scope of the first turn.
// It returns those that closures share, of which each turn has its own.
func (t *tree) forHead(loop *ast.Node, head []*ast.Node) (shared []*binding) {
	var first []*binding
	for _, declaration := range head {
		if declaration.Op == ast.Var {
			continue
		}
		ast.EachTarget(declaration.Target(), func(target *ast.Node) {
			b := t.declareIn(t.headSlot(loop, target), target.Var().Name, lexicalKind(declaration))
			b.variable, b.isApproximate, first = target.Var(), true, append(first, b)
		})
	}
	t.statements(head)
	t.openScope()
	for _, original := range first {
		if original.slot == t.slotFor(original.variable) {
			t.scope.add(t.alias(original))
			continue
		}
		b := t.declare(original.variable, original.kind)
		if t.initialize(b, t.readBinding(original)); b.isShared() {
			shared = append(shared, b)
		}
	}
	return shared
}

// headSlot returns where the bytecode keeps a variable of a `for` before the first turn.
func (t *tree) headSlot(loop, target *ast.Node) slot {
	store := t.instructionOf(target)
	if store.Op != ir.StoreSlot {
		return slot{}
	}
	// One slot may serve all turns only if no closure could tell.
	if slotOf(store) == t.slotFor(target.Var()) && ast.Contains(loop, mayCapture) {
		return slot{}
	}
	return slotOf(store)
}

func mayCapture(n *ast.Node) bool {
	return n.Func() != nil || n.Kind == ast.Identifier && n.Var().Name == "eval"
}

// subject evaluates what a loop goes through, for which the loop's variables are in their dead zone.
func (t *tree) subject(n *ast.Node) operand {
	var cached *heap.Scope
	ast.Walk(n.Object(), func(inner *ast.Node) bool {
		needsContext := inner.Kind == ast.Closure || inner.Kind == ast.Call && mayCapture(inner.Callee()) || t.instructionOf(inner).Op == ir.LoadSlot
		if cached == nil && needsContext {
			cached = t.cachedScopeAt(inner)
		}
		return inner.Kind != ast.Closure
	})
	for _, declaration := range headOf(n) {
		eachLexical(declaration, func(v *ast.Variable, _ bindingKind) {
			s := t.slotNamed(cached, v.Name)
			if t.claimed[s] || !t.bytecode.makes(cached) {
				s = slot{}
			}
			t.declareIn(s, v.Name, mutable).isApproximate = true
		})
	}
	subject := t.expression(n.Object())
	t.scope = t.scope.parent
	return subject
}

// turn gives a for…in or for…of its next value, and runs its body.
func (t *tree) turn(n *ast.Node, e exit, given operand) {
	target, mode := n.Target(), assigning
	mark := t.openScope()
	if target.Kind == ast.Declare {
		t.declareLexical(headOf(n), false)
		target, mode = target.Target(), target.Op != ast.Var
	}
	t.disposing(headOf(n), func() {
		t.element(target, mode, func() operand { return t.resource(n.Target(), given) })
		t.loopBody(n, e)
	})
	t.closeScope(mark)
}

func (t *tree) forIn(n *ast.Node, e exit, again label) {
	subject := t.subject(n)
	t.branch(subject, isNullish, e.end)
	object := t.result(convertingToObject, subject)
	keys := t.result(listingKeys, object)
	t.bind(again)
	t.branch(t.result(askingForKey, keys), isFalse, e.end)
	key := t.result(takingKey, object)
	// A key that was deleted meanwhile is left out.
	t.branch(key, isUndefined, again)
	t.turn(n, e, key)
	t.jump(again)
	t.bind(e.end)
}

func (t *tree) forOf(n *ast.Node, e exit, again label) {
	it := t.iterate(t.subject(n), n.Has(ast.Awaited))
	t.closing(it, func() {
		t.bind(again)
		t.turn(n, e, t.nextValue(it, e.end))
		t.jump(again)
		t.bind(e.end)
	})
}
