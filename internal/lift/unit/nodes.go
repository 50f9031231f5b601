package unit

import (
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// Create notes that this function makes another, which only one place may do.
func (fn *Function) Create(function int) *ast.Function {
	if function < 0 || int(fn.Cache.Functions[function].Parent) != fn.Index || fn.created[function] {
		GiveUp("it creates a function that is not its own")
	}
	grow.Put(&fn.created, function, true)
	fn.Result.Children = append(fn.Result.Children, function)
	return fn.Functions[function]
}

// Closure makes the expression that creates one of the functions inside.
func (fn *Function) Closure(function int, at int32) *ast.Node {
	if function >= 0 && fn.Infos[function].Form > heap.Setter && fn.Infos[function].Form != heap.UnknownForm {
		GiveUp("it makes a function of a part of a class")
	}
	n := fn.Make(ast.Closure, at)
	n.SetFunc(fn.Create(function))
	return n
}

// Arrow makes a function that the cache does not have, for statements where only an expression can stand.
func (fn *Function) Arrow(statements []*ast.Node, at int32) *ast.Node {
	n := fn.Make(ast.Closure, at)
	n.SetFunc(&ast.Function{Index: fn.Index, Parent: fn.Functions[fn.Index], Arrow: true, Strict: fn.Info.Strict, Body: fn.Block(statements)})
	return n
}

// Builtin names a global, or a property of one.
func (fn *Function) Builtin(at int32, global string, properties ...string) *ast.Node {
	n := fn.Identifier(fn.Global(global), at)
	for _, property := range properties {
		n = fn.Member(n, fn.Text(property, at), at)
	}
	return n
}

// ThrowNew makes `throw new kind(message)`.
func (fn *Function) ThrowNew(kind, message string, at int32) *ast.Node {
	return fn.Make(ast.Throw, at, fn.Make(ast.New, at, fn.Builtin(at, kind), fn.Text(message, at)))
}
