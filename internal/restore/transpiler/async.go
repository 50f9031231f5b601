package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

var drivingRoles = []helper.Role{
	helper.Awaiter, helper.Async, helper.AsyncToGenerator, helper.AsyncGenerator, helper.AwaitingGenerator,
	helper.WrapAsyncGenerator, helper.StateMachine, helper.Regenerator, helper.OldRegenerator,
}

// functions undoes state machines, the helpers that drive generators, and the functions around both. Those are
// nested in that order, so one pass from the leaves up does most of it.
func (j *job) functions() {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case n.SpellsFunction():
			if j.mergeWrapper(n.Func(), at) {
				return n
			}
		case n.Kind == ast.Call:
			for _, undo := range []func(*ast.Node) *ast.Node{j.stateMachine, j.asyncFunction, j.unwrapForwarder} {
				if changed := undo(n); changed != nil {
					return changed
				}
			}
		}
		return nil
	})
	j.forwarders()
}

// asyncFunction makes an async function of a generator that a helper drives.
func (j *job) asyncFunction(call *ast.Node) *ast.Node {
	role, closure := j.called(call), last(call.Args())
	this, args := call.Arg(0), call.Arg(1)
	if !closure.Is(ast.Closure) || !closure.Func().Generator || closure.Func().Async {
		return nil
	}
	f := closure.Func()
	if f.Failure != "" || f.Self != nil && j.reads(f.Self) != 0 {
		return nil
	}
	isDone, count := false, len(call.Args())
	switch {
	case role == helper.Awaiter && count == 4 && (isUndefined(call.Arg(2)) || call.Arg(2).IsGlobal("Promise")),
		role == helper.Async && count == 3, role == helper.AsyncToGenerator && count == 1:
		isDone = awaitInstead(f)
	case role == helper.AsyncGenerator && count == 3, role == helper.AwaitingGenerator && count == 3,
		role == helper.WrapAsyncGenerator && count == 1:
		isDone = j.makeAsyncGenerator(f)
	}
	if !isDone {
		return nil
	}
	f.Self, f.Name, j.made[f] = nil, "", true
	if count == 1 {
		return closure
	}
	return callWith(closure, this, args).From(call)
}

func yieldsOf(f *ast.Function) (yields []*ast.Node) {
	walkOwn(f.Body, func(n *ast.Node) bool {
		if n.Kind == ast.Yield {
			yields = append(yields, n)
		}
		return true
	})
	return yields
}

func becomeAwait(yield, operand *ast.Node) {
	if operand == nil {
		operand = ast.Make(ast.Undefined).From(yield)
	}
	yield.Become(ast.Make(ast.Await, operand).From(yield))
}

func awaitInstead(f *ast.Function) bool {
	yields := yieldsOf(f)
	for _, yield := range yields {
		if yield.Has(ast.Delegate) {
			return false
		}
	}
	for _, yield := range yields {
		becomeAwait(yield, yield.Operand())
	}
	f.Async, f.Generator = true, false
	return true
}

// delegatedTo returns what an async generator's `yield*` had in the source.
func (j *job) delegatedTo(operand *ast.Node) *ast.Node {
	switch {
	case j.calls(operand, helper.YieldStar, 1, 1):
		return operand.Arg(0)
	case j.calls(operand, helper.AsyncDelegate, 1, 2) && j.calls(operand.Arg(0), helper.AsyncIterator, 1, 1):
		return operand.Arg(0).Arg(0)
	}
	return nil
}

// makeAsyncGenerator needs each use of the helper that marks an `await` to be yielded at once.
func (j *job) makeAsyncGenerator(f *ast.Function) bool {
	yields, unexplained := yieldsOf(f), 0
	walkOwn(f.Body, func(n *ast.Node) bool {
		if j.roleOf(n) == helper.Await && !j.isDelegateArgument(n, yields) {
			unexplained++
		}
		return true
	})
	for _, yield := range yields {
		switch {
		case yield.Has(ast.Delegate) && j.delegatedTo(yield.Operand()) == nil:
			return false
		case j.calls(yield.Operand(), helper.Await, 1, 1):
			unexplained--
		}
	}
	if unexplained != 0 {
		return false
	}
	for _, yield := range yields {
		switch operand := yield.Operand(); {
		case yield.Has(ast.Delegate):
			yield.SetOperand(j.delegatedTo(operand))
		case j.calls(operand, helper.Await, 1, 1):
			becomeAwait(yield, operand.Arg(0))
			j.madeNodes[yield] = j.hasTSCMark
		}
	}
	f.Async = true
	return true
}

// isDelegateArgument reports whether a node is the second argument that older releases give their `yield*` helper.
func (j *job) isDelegateArgument(n *ast.Node, yields []*ast.Node) bool {
	if !j.has(helper.AsyncDelegate) || len(yields) > maxStates {
		return false
	}
	for _, yield := range yields {
		if yield.Has(ast.Delegate) && yield.Operand().Arg(1) == n {
			return true
		}
	}
	return false
}

// withoutSpeltAwait drops the `await` that tsc spells out where an async generator awaits by itself.
func (j *job) withoutSpeltAwait(n *ast.Node) *ast.Node {
	switch inner := n.First(); {
	case n.Is(ast.Await) && j.madeNodes[n] && inner.Is(ast.Yield) && inner.Has(ast.Delegate):
		return inner
	case (n.Is(ast.Yield) || n.Is(ast.Return)) && !n.Has(ast.Delegate) && inner.Is(ast.Await) && j.madeNodes[inner]:
		operand := inner.Operand()
		if delete(j.madeNodes, operand); isUndefined(operand) {
			operand = nil
		}
		*n.FirstRef() = operand
		return n
	}
	return nil
}
