package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// construction is a lowered constructor that has been read.
type construction struct {
	*job
	*draft
	check *ast.Node // the statement that refuses a call
	// supers has the arguments of each expression that calls the base.
	supers map[*ast.Node][]*ast.Node
	// self keeps what the base gives, in place of `this`.
	self *ast.Variable
}

// callCheck finds the statement by which Babel and swc refuse a call without `new`.
func (j *job) callCheck(d *draft) *ast.Node {
	list := d.function.Body.Statements()
	for _, n := range list[:min(len(list), maxSettings)] {
		if call := expressionOf(n); j.calls(call, helper.ClassCallCheck, 2, 2) && call.Arg(0).Is(ast.This) && d.isNamedBy(call.Arg(1)) {
			return n
		}
	}
	return nil
}

func (j *job) checksCall(d *draft) bool { return j.callCheck(d) != nil }

// readConstructor returns nil if a constructor uses its `this` as that of a class cannot be.
func (j *job) readConstructor(d *draft) *construction {
	c := &construction{job: j, draft: d, check: j.callCheck(d), supers: map[*ast.Node][]*ast.Node{}}
	if d.base == nil {
		testsItself := func(n *ast.Node) bool {
			return n.IsOp(ast.Binary, ast.InstanceOf) && n.Left().Is(ast.This) && d.isNamedBy(n.Right())
		}
		if sameThisHas(testsItself, d.function.Body) {
			return nil
		}
		return c
	}
	writes, holds := int32(0), true
	var visit func(n *ast.Node) bool
	visit = func(n *ast.Node) bool {
		v, value := assignedVariable(n)
		if _, isSuper := c.superCall(value); isSuper && !n.Is(ast.Expression) {
			holds, c.self, writes = holds && (c.self == nil || c.self == v), v, writes+1
		}
		if args, isSuper := c.superCall(n); isSuper {
			c.supers[n] = args
			for _, arg := range args {
				walkOwn(arg, visit)
			}
			return false
		}
		if value.Is(ast.This) && !n.Is(ast.Expression) { // tsc's `var _this = this` before other statements
			holds, c.self, writes = holds && (c.self == nil || c.self == v), v, writes+1
			return false
		}
		holds = holds && !n.Is(ast.This) && (!n.Is(ast.Closure) || !n.Func().Arrow || !sameThisHas(isThis, n))
		return n != c.check
	}
	walkOwn(d.function.Body, visit)
	if d.caller != nil && j.reads(d.caller) != len(c.supers) {
		return nil
	}
	b := j.local(c.self)
	keepsOnlyThis := c.self == nil || b != nil && b.Writes == writes && b.Scope.Function == d.function
	if !holds || len(c.supers) == 0 || !keepsOnlyThis {
		return nil
	}
	return c
}

// superCall gives the arguments with which an expression calls the base.
func (c *construction) superCall(n *ast.Node) (args []*ast.Node, isCall bool) {
	if c.calls(n, helper.CallSuper, 2, 3) && n.Arg(0).Is(ast.This) && c.isNamedBy(n.Arg(1)) {
		if isNothing(n.Arg(2)) {
			return nil, true
		}
		return elementsOf(n.Arg(2)), true
	}
	var call *ast.Node
	switch {
	case n.IsOp(ast.Binary, ast.Or) && n.Right().Is(ast.This):
		if call = n.Left(); call.IsOp(ast.Binary, ast.And) && isSame(comparedWith(call.Left(), ast.StrictNotEqual, isNull), c.base) {
			call = call.Right()
		}
	case c.calls(n, helper.ConstructorReturn, 2, 2) && n.Arg(0).Is(ast.This):
		call = n.Arg(1)
	case c.caller != nil && n.Callee().Object().IsVariable(c.caller):
		call = n
	default:
		return nil, false
	}
	i := invocationOf(call)
	isBase := isSame(i.callee, c.base) && c.local(c.base.Var()).IsConstant() ||
		c.calls(i.callee, helper.GetPrototypeOf, 1, 1) && c.isNamedBy(i.callee.Arg(0)) || call == n
	if !isBase || !i.this.Is(ast.This) {
		return nil, false
	}
	if i.args == nil {
		return nil, true
	}
	return elementsOf(i.args), true
}

// commit changes the constructor, and reports whether the class needs to spell it.
func (c *construction) commit() (isNeeded bool) {
	f := c.function
	f.Body.SetStatements(slices.DeleteFunc(f.Body.Statements(), func(n *ast.Node) bool { return n == c.check }))
	if c.base != nil {
		c.callBase()
	}
	return !isDefaultConstructor(f, c.base != nil)
}

func isSuperCall(n *ast.Node) bool { return n.Is(ast.Call) && n.Callee().Is(ast.Super) }

func isDefaultConstructor(f *ast.Function, isDerived bool) bool {
	if !isDerived {
		return len(f.Params)+len(f.Body.Statements()) == 0
	}
	call := expressionOf(only(f.Body))
	if !isSuperCall(call) || len(call.Args()) != 1 || !call.Arg(0).Is(ast.Spread) {
		return false
	}
	passed := call.Arg(0).Operand()
	return len(f.Params) == 0 && isArguments(passed) || len(f.Params) == 1 && isSame(f.Params[0].Operand(), passed)
}

func (c *construction) callBase() {
	f := c.function
	for n, args := range c.supers {
		n.Become(ast.NewCall(ast.Make(ast.Super).From(n), args...))
	}
	isKept := false
	if c.self != nil {
		c.loose[c.self] = true
		for u := range c.local(c.self).Uses() {
			if isKept = isKept || u.Scope.Function != f; u.Access == scope.Reads && u.Scope.Function == f {
				u.Node.Become(ast.Make(ast.This).From(u.Node))
			}
		}
	}
	c.rewriteAt(&f.Body, ast.Place{In: f}, func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case c.calls(n, helper.AssertThis, 1, 1) && (n.Arg(0).Is(ast.This) || n.Arg(0).IsVariable(c.self)):
			return n.Arg(0)
		case at.In != f:
		case c.calls(n, helper.ConstructorReturn, 1, 2) && n.Arg(0).Is(ast.This):
			return last(n.Args())
		case n.Kind == ast.Block && at.Part != ast.InitPart || n == f.Body:
			n.SetStatements(c.plainStatements(n.Statements(), isKept))
		}
		return nil
	})
	if end := last(f.Body.Statements()); end.Is(ast.Return) && end.Value() == nil {
		f.Body.SetStatements(f.Body.Statements()[:len(f.Body.Statements())-1])
	}
}

// plainStatements gives the call of the base a statement of its own, and drops what is returned by itself.
func (c *construction) plainStatements(list []*ast.Node, isKept bool) (done []*ast.Node) {
	callsBase := func(n *ast.Node) bool { return isSuperCall(n) || n.Is(ast.Assign) && isSuperCall(n.Value()) }
	for _, n := range list {
		if hoisted := c.hoist(n, callsBase); hoisted != nil {
			v, call := assignedVariable(hoisted)
			if renameToThis(v, n); v != c.self { // a new variable
				hoisted = ast.NewStatement(call)
			}
			done = append(done, c.plainStatements(one(hoisted), isKept)...)
		}
		switch v, value := assignedVariable(n); {
		case v != nil && v == c.self && value.Is(ast.This):
			if n.Is(ast.Declare) {
				done = append(done, declare(ast.Var, n.Target(), nil))
			}
		case v != nil && v == c.self && isSuperCall(value):
			if done = append(done, ast.NewStatement(value)); isKept || n.Is(ast.Declare) {
				setValue(n, ast.Make(ast.This).From(value))
				done = append(done, n)
			}
		case isSuperCall(returned(n)):
			done = append(done, ast.NewStatement(n.Value()), ast.Make(ast.Return).From(n))
		case returned(n).Is(ast.This):
			done = append(done, ast.Make(ast.Return).From(n))
		default:
			done = append(done, n)
		}
	}
	return done
}

func renameToThis(v *ast.Variable, statement *ast.Node) {
	walkOwn(statement, func(n *ast.Node) bool {
		if n.IsVariable(v) {
			n.Become(ast.Make(ast.This).From(n))
		}
		return true
	})
}
