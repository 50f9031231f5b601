package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
)

var (
	esbuildWords = vocabularyOf("exports Object keys getOwnPropertyNames")
	freshModule  = match.Expression("{ exports: {} }")
)

// lazyWrapper returns the function in `helper(function)` or `helper({ "path"() {} })`, and the path.
func lazyWrapper(call *ast.Node) (wrapper *ast.Node, path string) {
	if !call.Is(ast.Call) || len(call.Args()) != 1 || !call.Callee().Is(ast.Identifier) {
		return nil, ""
	}
	wrapper = call.Arg(0)
	if members := wrapper.Members(); wrapper.Is(ast.Object) && len(members) == 1 {
		wrapper, path = members[0].Value(), members[0].Key().Text()
	}
	if !wrapper.Is(ast.Closure) {
		return nil, ""
	}
	return wrapper, path
}

// isOnceHelper recognises __commonJS and __esm: each returns a function that calls its first
// parameter, and keeps the result in its second.
func (d *Draft) isOnceHelper(helper *ast.Node) bool {
	f := helper.Func()
	result := f.Body.First()
	if len(f.Params) < 2 || len(f.Body.Statements()) != 1 || !result.Is(ast.Return) || !result.Value().Is(ast.Closure) {
		return false
	}
	run, kept := parameter(f, 0), parameter(f, 1)
	callsIt := ast.Contains(result, func(n *ast.Node) bool { return n.Is(ast.Call) && mentions(n.Callee(), run) })
	keeps := ast.Contains(result, func(n *ast.Node) bool { return n.Is(ast.Assign) && n.Target().IsVariable(kept) })
	return callsIt && keeps && len(result.Value().Func().Params) == 0 && esbuildWords.covers(helper, func(v *ast.Variable) bool {
		return d.Scopes().Of(v).Value().HasKey("getOwnPropertyNames")
	})
}

// unwrapEsbuild also serves Rolldown and Bun, which have the same helpers.
func (d *Draft) unwrapEsbuild(body *ast.Function) (found bool) {
	commonJS, lazy := map[*ast.Variable]bool{}, map[*ast.Variable]bool{}
	for _, statement := range body.Body.Statements() {
		if v, helper := declaredFunction(statement); v != nil && d.isOnceHelper(helper) && d.isWrittenOnce(v) {
			commonJS[v] = ast.Contains(helper, func(n *ast.Node) bool { return freshModule.Match(n) != nil })
			lazy[v] = !commonJS[v]
		}
	}
	list := body.Body.Statements()
	for index, statement := range list {
		wrapper, path := lazyWrapper(statement.Value())
		if wrapper == nil || !statement.Is(ast.Declare) || !statement.Target().Is(ast.Identifier) {
			continue
		}
		helper, loader, f := statement.Value().Callee().Var(), statement.Target().Var(), wrapper.Func()
		switch {
		case lazy[helper] && path != "":
			found = true
			m := &Module{}
			d.pathKeys[statement.Value().Arg(0).First().Key()] = true
			m.setTruePath(path)
			d.Give(statement, m)
		case commonJS[helper] && isPlainFunction(wrapper) && len(f.Params) <= 2 && f.Self == nil && d.isWrittenOnce(loader):
			found = true
			m := d.newModule(f, loader, parameter(f, 0), parameter(f, 1))
			m.setTruePath(path)
			list[index] = d.definition(m, statement)
		}
	}
	if found {
		d.tool = "esbuild"
		body.Body.SetStatements(slices.DeleteFunc(list, func(statement *ast.Node) bool {
			v, _ := declaredFunction(statement)
			return commonJS[v] && !mentionsElsewhere(list, statement, v)
		}))
	}
	return found
}

func mentionsElsewhere(list []*ast.Node, except *ast.Node, v *ast.Variable) bool {
	return slices.ContainsFunc(list, func(other *ast.Node) bool { return other != except && mentions(other, v) })
}
