package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// loopBodies opens the function that gives each turn of a loop its own variables.
func (j *job) loopBodies() {
	j.rewrite(func(loop *ast.Node, at ast.Place) *ast.Node {
		list := loop.Body().Statements()
		if !loop.Kind.IsLoop() || !j.isLoweredToES5(at.In) {
			return nil
		}
		call := expressionOf(last(list))
		closure := j.turnOf(call, at.In)
		if closure == nil {
			return nil
		}
		f, opened := closure.Func(), []*ast.Node{}
		for index, param := range f.Params {
			j.loose[param.Var()] = !hasAuthorsName(param.Var())
			opened = append(opened, declare(j.lexicalKeyword(param), param, call.Arg(index)))
		}
		for _, statement := range f.Body.Statements() {
			if statement.IsOp(ast.Declare, ast.Var) {
				if statement.Op = ast.Let; statement.Value() != nil {
					statement.Op = j.lexicalKeyword(statement.Target())
				}
			}
		}
		for _, exit := range returnsIn(f.Body, false) {
			exit.Become(ast.Make(ast.Continue).From(exit))
		}
		if holder := call.Callee().Var(); holder != nil {
			j.loose[holder] = true
			closure.Become(ast.Make(ast.Undefined).From(closure))
		}
		loop.Body().SetStatements(slices.Concat(list[:len(list)-1], opened, f.Body.Statements()))
		return loop
	})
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

// returnsIn lists those of a function's own code, or only those that are inside its loops.
func returnsIn(body *ast.Node, isInLoop bool) (found []*ast.Node) {
	walkOwn(body, func(n *ast.Node) bool {
		if isInLoop && n.Kind.IsLoop() {
			found = append(found, returnsIn(n, false)...)
			return false
		}
		if !isInLoop && n.Kind == ast.Return {
			found = append(found, n)
		}
		return n.Kind.IsStatement()
	})
	return found
}

// turnOf returns the function that only one call runs, if its statements can stand in the place of that.
func (j *job) turnOf(call *ast.Node, in *ast.Function) *ast.Node {
	closure := j.valueOf(call.Callee())
	f := closure.Func()
	if !call.Is(ast.Call) || !closure.Is(ast.Closure) || !isPlainFunction(f) || j.isHelperCode[f] || f.Strict != in.Strict {
		return nil
	}
	if b := j.local(call.Callee().Var()); b != nil {
		write := writeOf(b)
		if b.Reads != 1 || hasAuthorsName(b.Variable) || write.Scope.Function != in || !isVisibleFrom(write.Scope, b) {
			return nil
		}
	}
	isPassedEach := hasSimpleParams(f) && !hasRepeatedName(f.Params) && !hasSpread(call.Args()) && len(call.Args()) == len(f.Params)
	if !isPassedEach || f.Self != nil && j.reads(f.Self) != 0 || sameThisHas(dependsOnCall, f.Body) || len(returnsIn(f.Body, true)) > 0 {
		return nil
	}
	if slices.ContainsFunc(returnsIn(f.Body, false), func(n *ast.Node) bool { return n.Value() != nil && !n.Value().Kind.IsLiteral() }) {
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
				holds = holds && b != nil && (n.Op != ast.Var || b.Declarations == 1 && slices.Contains(f.Body.Statements(), n) && isDeclaredFirst(b))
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
