package transpiler

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

// turn is the end of a loop's body: a call of the function that gives it its own variables, and what is done with the result.
type turn struct {
	start    int // the index of the call's statement
	call     *ast.Node
	yields   bool
	result   *ast.Variable
	handlers []*ast.Node
}

// loopBodies opens the function that gives each turn of a loop its own variables.
func (j *job) loopBodies() {
	j.rewrite(func(loop *ast.Node, at ast.Place) *ast.Node {
		list := loop.Body().Statements()
		if !loop.Kind.IsLoop() || len(list) == 0 || !j.isLoweredToES5(at.In) {
			return nil
		}
		list = withContinue(list)
		t := j.readTurn(list)
		closure := j.functionOfTurn(t, at.In)
		if closure == nil {
			return nil
		}
		f, opened := closure.Func(), []*ast.Node{}
		body := block(f.Body, splitReturns(f.Body.Statements())...)
		exits, isRead := t.exits(body)
		if !isRead {
			return nil
		}
		for exit, with := range exits {
			exit.Become(with)
		}
		for index, param := range f.Params {
			j.loose[param.Var()] = !hasAuthorsName(param.Var())
			opened = append(opened, declare(j.lexicalKeyword(param), param, t.call.Arg(index)).From(t.call))
		}
		for _, statement := range body.Statements() {
			if statement.IsOp(ast.Declare, ast.Var) {
				if statement.Op = ast.Let; statement.Value() != nil {
					statement.Op = j.lexicalKeyword(statement.Target())
				}
			}
		}
		if holder := t.call.Callee().Var(); holder != nil {
			j.loose[holder] = true
			closure.Become(ast.Make(ast.Undefined).From(closure))
		}
		j.loose[t.result] = t.result != nil
		loop.Body().SetStatements(slices.Concat(list[:t.start], opened, body.Statements()))
		return loop
	})
}

// withContinue opens the `if (result !== 0) {…}` that a minifier makes of a `continue`.
func withContinue(list []*ast.Node) []*ast.Node {
	n := last(list)
	skipsRest := n.Is(ast.If) && n.Else() == nil && n.Test().IsOp(ast.Binary, ast.StrictNotEqual)
	if !skipsRest || slices.ContainsFunc(n.Then().Statements(), scope.IsLexical) {
		return list
	}
	skip := ast.Make(ast.If, not(n.Test()), block(n, ast.Make(ast.Continue).From(n)), nil).From(n)
	return slices.Concat(list[:len(list)-1], one(skip), n.Then().Statements())
}

func (j *job) readTurn(list []*ast.Node) (t turn) {
	isHandler := func(n *ast.Node) bool {
		return n.Is(ast.If) && n.Else() == nil && !effect.Completes(only(n.Then())) && !only(n.Then()).Is(ast.Throw)
	}
	for t.start = len(list) - 1; t.start > 0 && isHandler(list[t.start]) && !isTurn(list[t.start].Test()); {
		t.start--
	}
	first := list[t.start]
	t.call, t.handlers = expressionOf(first), list[t.start+1:]
	if v, value := assignedVariable(first); v != nil && j.local(v).IsConstant() && j.reads(v) == countUses(v, t.handlers...) {
		t.call, t.result = value, v
	} else if isHandler(first) && len(t.handlers) == 0 {
		t.call, t.result = first.Test(), new(ast.Variable)
		t.handlers = one(ast.Make(ast.If, use(t.result, first), first.Then(), nil))
	} else if len(t.handlers) > 0 {
		return turn{}
	}
	if t.yields = t.call.Is(ast.Yield) && t.call.Has(ast.Delegate); t.yields {
		t.call = t.call.Operand()
	}
	return t
}

func isTurn(n *ast.Node) bool { return n.Is(ast.Call) || n.Is(ast.Yield) }

// exits gives the jump that each `return` of a turn's function stands for.
func (t turn) exits(body *ast.Node) (exits map[*ast.Node]*ast.Node, isRead bool) {
	exits, isRead = map[*ast.Node]*ast.Node{}, true
	var visit func(n *ast.Node, isInLoop, isInSwitch bool)
	visit = func(n *ast.Node, isInLoop, isInSwitch bool) {
		if n.Is(ast.Return) {
			jump := t.jumpFor(n)
			isCaught := jump != nil && jump.Var() == nil && (jump.Is(ast.Break) && isInSwitch || !jump.Is(ast.Return) && isInLoop)
			exits[n], isRead = jump, isRead && jump != nil && !isCaught
		} else if n != nil && n.Kind.IsStatement() {
			for _, part := range n.Parts() {
				visit(part, isInLoop || n.Kind.IsLoop(), isInSwitch || n.Is(ast.Switch))
			}
		}
	}
	visit(body, false, false)
	return exits, isRead && t.jumpFor(ast.Make(ast.Return)).Is(ast.Continue)
}

// jumpFor follows the handlers for what a `return` gives; nil if that cannot be told.
func (t turn) jumpFor(exit *ast.Node) *ast.Node {
	value := cmp.Or(exit.Value(), ast.Make(ast.Undefined))
	boxed := optionsOf(value, "value", "v")
	if !value.Kind.IsLiteral() && len(boxed) != 1 {
		return nil
	}
	for _, handler := range t.handlers {
		holds, isKnown := t.holds(handler.Test(), value)
		switch jump := only(handler.Then()); {
		case !isKnown:
			return nil
		case !holds:
		case jump.Value() == nil && len(boxed) == 0 && !jump.Is(ast.If) && !jump.Is(ast.Block):
			return jump.Shallow().From(exit)
		case jump.Is(ast.Return) && jump.Value().Object().IsVariable(t.result) && boxed[jump.Value().Key().Text()] != nil:
			return returnOf(boxed[jump.Value().Key().Text()], exit)[0]
		default:
			return nil
		}
	}
	if len(boxed) > 0 {
		return nil
	}
	return ast.Make(ast.Continue).From(exit)
}

func (t turn) holds(test, value *ast.Node) (holds, isKnown bool) {
	switch left, right := test.Left(), test.Right(); {
	case test.IsVariable(t.result):
		return effect.Truth(value)
	case !test.IsOp(ast.Binary, ast.StrictEqual):
	case left.IsVariable(t.result) && (isKnownString(right) || integer(right) >= 0):
		return match.Equal(value, right), !value.Has(ast.Unresolved)
	case left.IsOp(ast.Unary, ast.TypeOf) && left.Operand().IsVariable(t.result) && right.IsString("object"):
		return value.Is(ast.Object) || value.Is(ast.Null), true
	}
	return false, false
}

func (j *job) lexicalKeyword(target *ast.Node) ast.Op {
	keyword := ast.Const
	ast.EachTarget(target, func(n *ast.Node) {
		if !j.local(n.Var()).IsConstant() {
			keyword = ast.Let
		}
	})
	return keyword
}

// functionOfTurn returns the function that only one call runs, if its statements can stand in the place of that.
func (j *job) functionOfTurn(t turn, in *ast.Function) *ast.Node {
	call, closure := t.call, j.valueOf(t.call.Callee())
	f := closure.Func()
	if !call.Is(ast.Call) || !closure.Is(ast.Closure) || f.Failure != "" || j.isHelperCode[f] || f.Strict != in.Strict {
		return nil
	}
	if f.Async || f.Generator != t.yields || t.yields && in.Async {
		return nil
	}
	if b := j.local(call.Callee().Var()); b != nil {
		write := writeOf(b)
		if b.Reads != 1 || hasAuthorsName(b.Variable) || write.Scope.Function != in || !isVisibleFrom(write.Scope, b) {
			return nil
		}
	}
	isPassedEach := hasSimpleParams(f) && !hasRepeatedName(f.Params) && !hasSpread(call.Args()) && len(call.Args()) == len(f.Params)
	if !isPassedEach || f.Self != nil && j.reads(f.Self) != 0 || sameThisHas(dependsOnCall, f.Body) {
		return nil
	}
	if !j.canBeBlock(f) {
		return nil
	}
	return closure
}

// canBeBlock reports whether each `var` of a function can be a `let` where it stands, and a closure keeps a variable.
func (j *job) canBeBlock(f *ast.Function) bool {
	holds, keeps := !ast.Contains(f.Body, scope.IsDirectEval), false
	for _, param := range f.Params {
		b := j.local(param.Var())
		holds = holds && b != nil && b.Declarations == 1
		keeps = holds && (keeps || b.Captured)
	}
	walkOwn(f.Body, func(n *ast.Node) bool {
		holds = holds && !n.Is(ast.DeclareFunction)
		if n.Is(ast.Declare) {
			ast.EachTarget(n.Target(), func(target *ast.Node) {
				b := j.local(target.Var())
				holds = holds && b != nil &&
					(n.Op != ast.Var || b.Declarations == 1 && slices.Contains(f.Body.Statements(), n) && isDeclaredFirst(b))
				keeps = holds && (keeps || b.Captured)
			})
		}
		return holds && n.Kind.IsStatement()
	})
	return holds && keeps
}

// isDeclaredFirst reports whether the text declares a variable before any other use, and not with a value that reads it.
func isDeclaredFirst(b *scope.Binding) bool {
	for u := range b.Uses() {
		return u.Access&scope.Declares != 0 && countUses(b.Variable, b.Node.Value()) == 0
	}
	return false
}
