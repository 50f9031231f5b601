package transpiler

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
)

// invocation is a call of a function, with `call`, `apply` or neither.
type invocation struct {
	callee, this *ast.Node
	// args is nil, an Array, or what `apply` is given.
	args *ast.Node
}

func invocationOf(call *ast.Node) (i invocation) {
	args := call.Args()
	switch {
	case !call.Is(ast.Call) || call.Has(ast.Optional):
		return i
	case receiverOf(call, "apply") != nil && len(args) == 2 && !hasSpread(args):
		return invocation{receiverOf(call, "apply"), args[0], args[1]}
	case receiverOf(call, "call") != nil && len(args) > 0 && !hasSpread(args[:1]):
		i.callee, i.this, args = receiverOf(call, "call"), args[0], args[1:]
	default:
		i.callee = call.Callee()
	}
	if len(args) > 0 {
		i.args = ast.Make(ast.Array, args...).From(call)
	}
	return i
}

// mergeWrapper makes a function that only calls an async function or a generator into that.
func (j *job) mergeWrapper(f *ast.Function, at ast.Place) bool {
	list := f.Body.Statements()
	end := slices.IndexFunc(list, func(n *ast.Node) bool { return n.Kind == ast.Return })
	call := invocationOf(returned(nth(list, end)))
	inner := call.callee.Func()
	if !call.callee.Is(ast.Closure) || !j.made[inner] || inner.Arrow || !isPlainFunction(f) || f.Arrow && inner.Generator {
		return false
	}
	if at.Parent.IsOp(ast.Property, ast.Get) || at.Parent.IsOp(ast.Property, ast.Set) || isConstructor(at.Parent) {
		return false
	}
	others := slices.Delete(slices.Clone(list), end, end+1)
	isUnreached := func(n *ast.Node) bool { return !isBareDeclaration(n) && !n.Is(ast.DeclareFunction) }
	if slices.ContainsFunc(others, func(n *ast.Node) bool { return !isPreamble(n) }) || slices.ContainsFunc(list[end+1:], isUnreached) {
		return false
	}
	if inner.Strict != f.Strict && (!hasSimpleParams(f) || !hasSimpleParams(inner)) || !j.canTakeThis(inner, call.this) {
		return false
	}
	if !j.takeArguments(f, inner, call.args, others) {
		return false
	}
	if !call.this.Is(ast.This) {
		this := cmp.Or(call.this, ast.Make(ast.Undefined))
		j.forget(this)
		for _, code := range append(slices.Clip(f.Params), inner.Body) {
			walkSameThis(code, func(n *ast.Node) {
				if n.Is(ast.This) && (code == inner.Body || len(inner.Params) > 0) {
					n.Become(this.Shallow().From(n))
					j.gone[this.Var()]--
				}
			})
		}
	}
	f.Async, f.Generator, f.Warning = inner.Async, inner.Generator, cmp.Or(f.Warning, inner.Warning)
	f.UseStrict, f.Strict = f.UseStrict && hasSimpleParams(f) || inner.Strict && !f.Strict, inner.Strict
	f.Body.SetStatements(append(others, inner.Body.Statements()...))
	j.made[f], j.rebuilt[f], j.fromES5[f] = true, j.rebuilt[inner], j.fromES5[inner]
	return true
}

// isPreamble reports whether nothing can tell if a statement runs at the call of a generator or at its first step.
func isPreamble(n *ast.Node) bool {
	if isBareDeclaration(n) || n.Is(ast.DeclareFunction) {
		return true
	}
	v, value := assignedVariable(n)
	isAlias := value.Is(ast.This) || isArguments(value) || value.Is(ast.Closure) || value.Is(ast.NewTarget) || isSuperMirror(value)
	return v != nil && !v.Global && (isAlias || effect.IsConstant(value))
}

// canTakeThis reports whether an expression can stand for each `this` of a function.
func (j *job) canTakeThis(f *ast.Function, this *ast.Node) bool {
	switch {
	case sameThisHas(func(n *ast.Node) bool { return n.Is(ast.NewTarget) || scope.IsDirectEval(n) }, codeOf(f)...):
		return false
	case this.Is(ast.This):
		return true
	case this.Is(ast.Identifier):
		b := j.local(this.Var())
		return b.IsConstant() || b != nil && holdsOnlyThis(b)
	}
	return isNothing(this) && (f.Strict || !sameThisHas(isThis, codeOf(f)...))
}

// takeArguments gives a wrapper the parameters of the function in it, if it passes its own arguments on.
func (j *job) takeArguments(f, inner *ast.Function, args *ast.Node, preamble []*ast.Node) bool {
	readsArguments := sameThisHas(isArguments, codeOf(inner)...)
	seesTheSame := args == nil && !readsArguments || isArguments(args) && (!readsArguments || f.Strict || len(f.Params) == 0)
	if len(inner.Params) == 0 && seesTheSame {
		renameArguments(inner, args)
		return true
	}
	passesAll := isArguments(args) && !f.Arrow && hasSimpleParams(f)
	passesEach := args.Is(ast.Array) && !readsArguments && slices.EqualFunc(f.Params, args.Elements(), func(param, arg *ast.Node) bool {
		return isSame(param, arg) || param.Is(ast.Spread) && arg.Is(ast.Spread) && isSame(param.Operand(), arg.Operand())
	})
	// Parameters that get no argument would now get the caller's.
	passesEach = passesEach && (hasSpread(f.Params) || len(inner.Params) == len(f.Params) && !hasSpread(inner.Params))
	if !passesAll && !passesEach || f.UseStrict && !hasSimpleParams(inner) {
		return false
	}
	for _, param := range f.Params {
		v := cmp.Or(param.Operand(), param).Var()
		isExposedAndUsed := j.local(v) == nil && countUses(v, inner.Body)+countUses(v, preamble...) > 0
		if isExposedAndUsed || j.reads(v) > 0 && (passesAll || j.reads(v) > 1) {
			return false
		}
	}
	if j.namesLocalsOf(f, inner.Params...) {
		return false
	}
	renameArguments(inner, args)
	f.Params = inner.Params
	return true
}

func renameArguments(f *ast.Function, to *ast.Node) {
	for _, code := range codeOf(f) {
		walkSameThis(code, func(n *ast.Node) {
			if isArguments(n) {
				n.SetVar(to.Var())
			}
		})
	}
}

// namesLocalsOf reports whether some code uses a variable that a function declares, apart from those of the code itself.
func (j *job) namesLocalsOf(f *ast.Function, code ...*ast.Node) bool {
	return slices.ContainsFunc(code, func(n *ast.Node) bool {
		return ast.Contains(n, func(n *ast.Node) bool {
			if !n.Is(ast.Identifier) {
				return false
			}
			b := j.Scopes().Of(n.Var())
			return b == nil || b.Scope != nil && b.Scope.Function == f && b.Keyword != scope.Self
		})
	})
}

// forwardedTo returns the callee of a function that ends in `return callee.apply(this, arguments)`, and what is before that.
func forwardedTo(f *ast.Function) (callee *ast.Node, before []*ast.Node) {
	if !isPlainFunction(f) || f.Arrow || len(f.Body.Statements()) > maxLookBack {
		return nil, nil
	}
	list := withoutBareDeclarations(f.Body.Statements())
	if call := invocationOf(returned(last(list))); call.this.Is(ast.This) && isArguments(call.args) {
		return call.callee, list[:len(list)-1]
	}
	return nil, nil
}

// forwarders puts the async function that Babel keeps in a variable into the one function that calls it.
func (j *job) forwarders() {
	taken := map[*ast.Variable]bool{}
	j.eachFunction(func(f *ast.Function, at ast.Place) bool {
		callee, before := forwardedTo(f)
		b := j.local(callee.Var())
		if !callee.Is(ast.Identifier) || len(before) > 0 || b == nil || taken[b.Variable] {
			return false
		}
		closure, isLazy := b.Value(), b.Node.Is(ast.DeclareFunction)
		if isLazy {
			closure = j.lazyClosure(b)
		} else if b.Reads != 1 || closure == nil || !isVisibleFrom(writeOf(b).Scope, b) {
			return false
		}
		if !closure.Is(ast.Closure) || !j.made[closure.Func()] || closure.Func().Arrow || closure.Func() == f || b.Node.Func() == f {
			return false
		}
		callee.Become(closure.Shallow())
		closure.Become(ast.Make(ast.Undefined).From(closure))
		j.loose[b.Variable], taken[b.Variable] = true, isLazy
		j.mergeWrapper(f, at)
		return true
	})
	j.dropFunctions(taken)
}

// isVisibleFrom reports whether each read of a variable is in a scope.
func isVisibleFrom(outer *scope.Scope, b *scope.Binding) bool {
	for u := range b.Uses() {
		if u.Access&scope.Reads != 0 && !outer.Contains(u.Scope) {
			return false
		}
	}
	return true
}

// lazyClosure returns the function that a declared function replaces itself with, and then calls.
func (j *job) lazyClosure(b *scope.Binding) *ast.Node {
	f := b.Node.Func()
	callee, before := forwardedTo(f)
	assignment, reads := callee, int32(1)
	if len(before) == 1 && callee.IsVariable(b.Variable) {
		assignment, reads = before[0], 2
	} else if len(before) > 0 {
		return nil
	}
	v, closure := assignedVariable(assignment)
	if v != b.Variable || b.Writes != 2 || b.Reads != reads || j.namesLocalsOf(f, closure) {
		return nil
	}
	return closure
}

// unwrapForwarder drops the function that Babel calls at once to get an async function.
func (j *job) unwrapForwarder(call *ast.Node) *ast.Node {
	outer := call.Callee().Func()
	if !call.Callee().Is(ast.Closure) || !isPlainFunction(outer) || len(call.Args())+len(outer.Params) > 0 || outer.Self != nil {
		return nil
	}
	list := outer.Body.Statements()
	closure, declared := returned(last(list)), (*ast.Variable)(nil)
	first := nth(list, 0)
	if len(list) == 2 && first.Is(ast.DeclareFunction) && closure.IsVariable(first.Var()) && j.reads(first.Var()) == 1 {
		closure, declared = ast.NewClosure(first.Func()).From(first), first.Var()
	} else if len(list) != 1 {
		return nil
	}
	if f := closure.Func(); !closure.Is(ast.Closure) || !j.made[f] || outer.UseStrict || sameThisHas(dependsOnCall, closure) {
		return nil
	}
	if declared != nil {
		closure.Func().Self = declared
	}
	return closure
}
