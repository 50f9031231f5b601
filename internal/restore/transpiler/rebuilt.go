package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

// tidyRebuilt joins what a transpiler took apart so that each `yield` could end a state.
func (j *job) tidyRebuilt() {
	for _, b := range j.Scopes().Bindings {
		isLocal := b.Scope != nil && j.rebuilt[b.Scope.Function] && (b.Keyword == scope.Var || b.Keyword == scope.Let)
		if isLocal && !j.loose[b.Variable] && !hasAuthorsName(b.Variable) {
			j.loose[b.Variable] = true
			j.Changed()
		}
	}
	rules := []listChange{j.loopTest, j.caughtError, j.choice, j.savedOperand, j.grownArray, j.lastReturn}
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		for _, rule := range rules {
			if end == 0 && j.rebuilt[at.In] {
				start, end, with = rule(list, index, at)
			}
		}
		return start, end, with
	})
}

func (j *job) lastReturn(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
	if n := list[index]; at.Parent == nil && index == len(list)-1 && n.Is(ast.Return) && n.Value() == nil {
		return index, index + 1, nil
	}
	return 0, 0, nil
}

// leavesLoop returns the test of `if (test) break`.
func leavesLoop(n *ast.Node) *ast.Node {
	if jump := only(n.Then()); n.Is(ast.If) && n.Else() == nil && jump.Is(ast.Break) && jump.Var() == nil {
		return n.Test()
	}
	return nil
}

func unlabelled(n *ast.Node) *ast.Node {
	for n.Is(ast.Labelled) {
		n = n.Body()
	}
	return n
}

// continues reports whether a loop's body may have a `continue` of that loop.
func continues(body *ast.Node) (found bool) {
	own := map[*ast.Variable]bool{}
	var visit func(n *ast.Node, isNested bool)
	visit = func(n *ast.Node, isNested bool) {
		if n == nil || !n.Kind.IsStatement() {
			return
		}
		if n.Kind == ast.Labelled {
			own[n.Var()] = true
		}
		found = found || n.Kind == ast.Continue && (n.Var() == nil && !isNested || n.Var() != nil && !own[n.Var()])
		for _, part := range n.Parts() {
			visit(part, isNested || n.Kind.IsLoop())
		}
	}
	visit(body, false)
	return found
}

// loopTest gives an endless loop the test that it begins or ends with, and one that has a step its start.
func (j *job) loopTest(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	loop := unlabelled(list[index])
	if !loop.Is(ast.For) {
		return 0, 0, nil
	}
	body := loop.Body().Statements()
	declares := slices.ContainsFunc(body, scope.IsLexical)
	v, _ := assignedVariable(nth(list, index-1))
	switch first, final := leavesLoop(nth(body, 0)), leavesLoop(last(body)); {
	case loop.Test() == nil && first != nil && !namesDeclaredIn(body, first):
		loop.SetTest(not(first))
		loop.Body().SetStatements(body[1:])
	case loop.Test() == nil && loop.Step() == nil && loop.Init() == nil && final != nil && !declares && !continues(loop.Body()):
		loop.Become(ast.Make(ast.DoWhile, block(loop, body[:len(body)-1]...), not(final)).From(loop))
	case loop.Init() == nil && v != nil && loop.Test() != nil && countUses(v, loop.Step()) > 0 && list[index-1].Is(ast.Expression):
		loop.SetInit(list[index-1].Value())
		return index - 1, index + 1, one(list[index])
	default:
		return 0, 0, nil
	}
	return index, index + 1, one(list[index])
}

// namesDeclaredIn reports whether an expression uses a variable that a list declares for itself.
func namesDeclaredIn(list []*ast.Node, n *ast.Node) (found bool) {
	for _, statement := range list {
		if scope.IsLexical(statement) {
			found = found || statement.Var() != nil && countUses(statement.Var(), n) > 0
			ast.EachTarget(statement.Target(), func(target *ast.Node) { found = found || countUses(target.Var(), n) > 0 })
		}
	}
	return found
}

// caughtError makes `catch (error)` of `catch (t) { error = t; … }`.
func (j *job) caughtError(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	n := list[index]
	handler, param := n.Catch().Statements(), n.CatchParam()
	v, value := assignedVariable(nth(handler, 0))
	if !param.Is(ast.Identifier) || !value.IsVariable(param.Var()) || j.reads(param.Var()) != 1 || !handler[0].Is(ast.Expression) {
		return 0, 0, nil
	}
	b := j.local(v)
	if !b.IsConstant() || b.Keyword == scope.Parameter || countUses(v, n.Catch()) != j.reads(v)+1 {
		return 0, 0, nil
	}
	caught := new(*v) // the old one is left with a declaration that nothing needs
	j.loose[v], j.gone[v] = true, b.Reads
	renameUses(v, caught, n.Catch())
	param.SetVar(caught)
	n.Catch().SetStatements(handler[1:])
	return index, index + 1, one(n)
}

// soleAssignment takes apart a branch that only assigns to a variable.
func soleAssignment(branch *ast.Node) (*ast.Variable, *ast.Node) {
	if !only(branch).Is(ast.Expression) {
		return nil, nil
	}
	return assignedVariable(only(branch))
}

// choice makes `&&`, `||`, `??` and `?:` of the branches that set a temporary.
func (j *job) choice(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	n := list[index]
	v, then := soleAssignment(n.Then())
	if !n.Is(ast.If) || !j.loose[v] || j.local(v) == nil || j.local(v).Captured {
		return 0, 0, nil
	}
	if other, otherwise := soleAssignment(n.Else()); other == v {
		return index, index + 1, one(ast.NewStatement(assign(use(v, n), ast.Make(ast.Conditional, n.Test(), then, otherwise).From(n))))
	}
	before, first := assignedVariable(nth(list, index-1))
	op := ast.NoOp
	switch test := n.Test(); {
	case n.Else() != nil || before != v || countUses(v, then) > 0:
	case test.IsVariable(v):
		op = ast.And
	case test.IsOp(ast.Unary, ast.Not) && test.Operand().IsVariable(v):
		op = ast.Or
	}
	if op == ast.NoOp {
		return 0, 0, nil
	}
	setValue(list[index-1], binary(op, first, then))
	j.forget(use(v, n))
	return index, index + 1, nil
}

// setValue changes the value of a statement that assigned takes apart.
func setValue(statement, to *ast.Node) {
	if statement.Is(ast.Expression) {
		statement = statement.Value()
	}
	statement.SetValue(to)
}

// earlierWrite finds the statement before one that last set a variable, if none between them uses that.
func earlierWrite(list []*ast.Node, index int, v *ast.Variable) *ast.Node {
	for before := index - 1; before >= 0 && index-before < maxLookBack; before-- {
		written, _ := assignedVariable(list[before])
		if written == v {
			return list[before]
		}
		if written == nil || countUses(v, list[before]) > 0 {
			break
		}
	}
	return nil
}

// savedOperand undoes Babel's `t = x; … x = t += y`.
func (j *job) savedOperand(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	_, value := assigned(list[index])
	v := value.Target().Var()
	if !value.Is(ast.Assign) || value.Op == ast.NoOp || !j.loose[v] || j.reads(v) != 1 || earlierWrite(list, index, v) == nil {
		return 0, 0, nil
	}
	value.Become(binary(value.Op, value.Target(), value.Value()).From(value))
	return index, index + 1, one(list[index])
}

// grownArray gives `t = […]` a variable of its own if it is followed by `t = t.concat([…])`.
func (j *job) grownArray(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
	v, value := assignedVariable(list[index])
	if !j.loose[v] || !receiverOf(value, "concat").IsVariable(v) || countUses(v, value) != 1 || j.local(v) == nil || j.local(v).Captured {
		return 0, 0, nil
	}
	write := earlierWrite(list, index, v)
	if _, first := assigned(write); !first.Is(ast.Array) || at.Parent.Is(ast.Try) && !j.isUsedOnlyIn(v, list) {
		return 0, 0, nil
	}
	fresh := j.temporary()
	old := bindingOf(write)
	if old.keyword != ast.NoOp {
		list[index].Become(declare(old.keyword, old.target, value).From(list[index]))
	}
	write.Become(declare(ast.Var, use(fresh, write), old.value))
	receiverOf(value, "concat").SetVar(fresh)
	return index, index + 1, one(list[index])
}

// isUsedOnlyIn reports whether some code has all the reads and writes of a variable.
func (j *job) isUsedOnlyIn(v *ast.Variable, code []*ast.Node) bool {
	b := j.local(v)
	return b != nil && countUses(v, code...) >= usesOf(b)
}

// usesOf counts the places that read or write a variable.
func usesOf(b *scope.Binding) (count int) {
	for u := range b.Uses() {
		if u.Access != scope.Declares {
			count++
		}
	}
	return count
}

// shortForms makes the small operators again that a transpiler spelt out.
func (j *job) shortForms() {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch n.Kind {
		case ast.Member, ast.Call:
			if head := n.Head(); n.Has(ast.Optional) && head.Is(ast.Chain) { // `(a?.b)?.c`
				n.SetHead(head.Operand())
				return n
			}
			if n.Kind == ast.Call {
				return j.methodCall(n, at.In)
			}
		case ast.Object:
			if j.rebuilt[at.In] {
				return withoutSpreadLiteral(n)
			}
		case ast.Await, ast.Yield, ast.Return:
			return j.withoutSpeltAwait(n)
		case ast.Assign:
			if n.Target().Key().Is(ast.PrivateName) || j.rebuilt[at.In] {
				return j.compoundAssignment(n, at)
			}
		}
		return nil
	})
}

// isSamePlace reports whether a target, and then another expression, name one variable or property.
func (j *job) isSamePlace(first, second *ast.Node) bool {
	if !first.Is(ast.Member) || !second.Is(ast.Member) {
		return first.Is(ast.Identifier) && isSame(first, second)
	}
	isSameKey := isSame(heldBy(first.Key()), second.Key()) ||
		(first.Key().Kind.IsLiteral() || first.Key().Is(ast.PrivateName)) && match.Equal(first.Key(), second.Key())
	return isSameKey && isSame(heldBy(first.Object()), second.Object()) && !first.Has(ast.Optional)
}

// forgetPlace is forget for the second of two that are the same.
func (j *job) forgetPlace(n *ast.Node) { j.forget(n, n.Object(), n.Key()) }

func (j *job) compoundAssignment(n *ast.Node, at ast.Place) *ast.Node {
	target, value := n.Target(), n.Value()
	switch {
	case n.Op != ast.NoOp:
	case value.Is(ast.Binary) && value.Op <= ast.ShiftRightUnsigned && j.isSamePlace(target, value.Left()):
		j.forget(value.Left().Object(), value.Left().Key())
		return ast.Operation(ast.Assign, value.Op, target, value.Right()).From(n)
	case value.Is(ast.Sequence):
		return j.update(n, at)
	}
	return nil
}

// update undoes `x.#n = (t = x.#n, t++, t)`, and the forms that keep the old value in a second temporary.
func (j *job) update(n *ast.Node, _ ast.Place) *ast.Node {
	parts := n.Value().Elements()
	v, old := assignedVariable(parts[0])
	step := parts[1]
	kept, inner := assignedVariable(step)
	if kept != nil {
		step = inner
	}
	isPrefix := len(parts) == 2 && kept == nil && step.Has(ast.Prefix)
	isPostfix := len(parts) == 3 && parts[2].IsVariable(v)
	if v == nil || !j.isSamePlace(n.Target(), old) || !step.Is(ast.Update) || !step.Target().IsVariable(v) || !isPrefix && !isPostfix {
		return nil
	}
	if j.reads(v) != len(parts)-1 || kept != nil && j.reads(kept) != 0 {
		return nil
	}
	j.loose[v], j.gone[v] = true, j.local(v).Reads
	if j.forgetPlace(old); kept != nil {
		j.loose[kept] = true
	}
	return j.note(ast.Operation(ast.Update, step.Op, n.Target()).With(ast.Prefix).From(n))
}

// methodCall makes `o.m(…)` of `o.m.call(o, …)`.
func (j *job) methodCall(n *ast.Node, in *ast.Function) *ast.Node {
	link, this := n.Callee(), n.Arg(0)
	method := link.Object()
	if !link.Is(ast.Member) || !link.HasKey("call") || n.Has(ast.Optional) || !method.Is(ast.Member) {
		return nil
	}
	object := method.Object()
	if !isSame(heldBy(object), this) && (!object.Is(ast.Super) || !this.Is(ast.This)) || method.Has(ast.Computed) {
		return nil
	}
	if v := this.Var(); v != nil && (j.local(v) == nil && !v.Global || countUses(v, method.Key()) > 0) {
		return nil
	}
	j.forget(this)
	// Babel reads the method after the arguments that await, and the source did before.
	j.madeNodes[method] = j.rebuilt[in]
	return ast.NewCall(method, n.Args()[1:]...).With(link.Flags & ast.Optional).From(n)
}
