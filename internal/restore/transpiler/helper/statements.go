package helper

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

// completion is how a statement ends: with a Return, Break or Continue, or else with the zero kind.
type completion struct {
	kind  ast.Kind
	label *ast.Variable
	value *value
}

func (c completion) isAbrupt() bool { return c.kind != 0 }

func (e *explorer) statements(list []*ast.Node) completion {
	for _, statement := range list {
		if result := e.statement(statement, nil); result.isAbrupt() {
			return result
		}
	}
	return completion{}
}

func (e *explorer) statement(n *ast.Node, labels []*ast.Variable) completion {
	if n == nil {
		return completion{}
	}
	e.step()
	switch n.Kind {
	case ast.Block:
		return e.statements(n.Statements())
	case ast.Expression:
		e.evaluate(n.Value())
	case ast.Declare:
		e.declaration(n)
	case ast.DeclareFunction, ast.Comment:
	case ast.If:
		if e.decide(e.evaluate(n.Test())) {
			return e.statement(n.Then(), nil)
		}
		return e.statement(n.Else(), nil)
	case ast.Return:
		if n.Value() == nil {
			return completion{kind: ast.Return, value: undefined}
		}
		return completion{kind: ast.Return, value: e.evaluate(n.Value())}
	case ast.Throw:
		e.end("throw", e.evaluate(n.Value()))
	case ast.Break, ast.Continue:
		return completion{kind: n.Kind, label: n.Var()}
	case ast.Labelled:
		if result := e.statement(n.Body(), append(labels, n.Var())); result.kind != ast.Break || result.label != n.Var() {
			return result
		}
	case ast.For, ast.DoWhile, ast.ForIn, ast.ForOf:
		return e.loop(n, labels)
	case ast.Switch:
		return e.cases(n)
	case ast.Try:
		return e.try(n)
	default:
		panic(notExplored)
	}
	return completion{}
}

func (e *explorer) declaration(n *ast.Node) {
	switch _, set := e.place(n.Target()); {
	case n.Op == ast.Using || n.Op == ast.AwaitUsing:
		panic(notExplored)
	case n.Value() != nil:
		set(e.evaluate(n.Value()))
	case n.Op == ast.Let && e.loops > e.frame.loops:
		set(undefined)
	}
}

func (e *explorer) loop(n *ast.Node, labels []*ast.Variable) completion {
	var listed *value
	if init := n.Init(); init != nil && init.Kind.IsStatement() {
		e.statement(init, nil)
	} else if init != nil {
		e.evaluate(init)
	} else if n.Object() != nil {
		listed = e.event(n.Kind.String(), e.evaluate(n.Object()))
	}
	again := "again " + e.note("loop").term
	for _, part := range []*ast.Node{n.Test(), n.Step(), n.Body()} {
		e.hide(part)
	}
	e.loops++
	defer func() { e.loops-- }()
	if listed != nil && !e.nextOfList(n, listed) || n.Kind == ast.For && n.Test() != nil && !e.decide(e.evaluate(n.Test())) {
		return completion{}
	}
	switch result := e.statement(n.Body(), nil); {
	case result.kind == ast.Break && result.label == nil:
		return completion{}
	case result.kind == ast.Continue && (result.label == nil || slices.Contains(labels, result.label)):
	case result.isAbrupt():
		return result
	}
	if n.Step() != nil {
		e.evaluate(n.Step())
	}
	if n.Kind != ast.DoWhile || e.decide(e.evaluate(n.Test())) {
		e.end(again)
	}
	return completion{}
}

func (e *explorer) nextOfList(loop *ast.Node, listed *value) bool {
	target := loop.Target()
	if target.Is(ast.Declare) {
		target = target.Target()
	}
	if target.Is(ast.Identifier) {
		e.hideVariable(target.Var())
	}
	next := e.event("next", listed)
	if !e.decide(next) {
		return false
	}
	_, set := e.place(target)
	set(e.pure("value", next, undefined))
	return true
}

func (e *explorer) cases(n *ast.Node) completion {
	discriminant, clauses := e.evaluate(n.Discriminant()), n.Cases()
	start := slices.IndexFunc(clauses, func(clause *ast.Node) bool {
		return clause.Test() != nil && e.decide(e.same(discriminant, e.evaluate(clause.Test())))
	})
	if start < 0 {
		start = slices.IndexFunc(clauses, func(clause *ast.Node) bool { return clause.Test() == nil })
	}
	for ; start >= 0 && start < len(clauses); start++ {
		if result := e.statement(clauses[start].Body(), nil); result.kind == ast.Break && result.label == nil {
			break
		} else if result.isAbrupt() {
			return result
		}
	}
	return completion{}
}

func (e *explorer) try(n *ast.Node) completion {
	if n.Finally() == nil {
		return e.tryAndCatch(n)
	}
	if e.note("finally"); e.choose() {
		e.hide(n.Body())
		e.hide(n.Catch())
		if result := e.statement(n.Finally(), nil); result.isAbrupt() {
			return result
		}
		e.end("throw again")
	}
	result := e.tryAndCatch(n)
	e.note("leave finally")
	if last := e.statement(n.Finally(), nil); last.isAbrupt() {
		return last
	}
	return result
}

func (e *explorer) tryAndCatch(n *ast.Node) completion {
	if n.Catch() == nil {
		return e.statement(n.Body(), nil)
	}
	if e.note("try"); e.choose() {
		e.hide(n.Body())
		if n.CatchParam() != nil {
			_, set := e.place(n.CatchParam())
			set(&value{term: "caught" + strconv.Itoa(e.count)})
		}
		return e.statement(n.Catch(), nil)
	}
	result := e.statement(n.Body(), nil)
	e.note("leave try")
	return result
}
