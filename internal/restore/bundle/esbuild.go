package bundle

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
)

var (
	esbuildWords = vocabularyOf("exports Object keys getOwnPropertyNames")
	freshModule  = match.Expression("{ exports: {} }")
)

func makesModule(code *ast.Node) bool {
	return ast.Contains(code, func(n *ast.Node) bool { return freshModule.Match(n) != nil })
}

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
		key := d.Scopes().Of(v).Value().Key()
		return key.IsString("getOwnPropertyNames") || key.Has(ast.Unresolved)
	})
}

// unwrapEsbuild also serves Rolldown and Bun, which have the same helpers.
func (d *Draft) unwrapEsbuild(body *ast.Function) (found bool) {
	commonJS, lazy := map[*ast.Variable]bool{}, map[*ast.Variable]bool{}
	for _, statement := range body.Body.Statements() {
		if v, helper := declaredFunction(statement); v != nil && d.isOnceHelper(helper) && d.isWrittenOnce(v) {
			commonJS[v] = makesModule(helper)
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
		list = withoutUnused(list, func(v *ast.Variable, _ *ast.Node) bool { return commonJS[v] })
		body.Body.SetStatements(withoutUnused(list, func(_ *ast.Variable, statement *ast.Node) bool {
			return statement.Value().HasKey("getOwnPropertyNames") && statement.Value().Object().IsGlobal("Object")
		}))
	}
	return found
}

// withoutUnused drops the chosen declarations that no other statement names.
func withoutUnused(list []*ast.Node, isChosen func(v *ast.Variable, statement *ast.Node) bool) []*ast.Node {
	unused := map[*ast.Variable]*ast.Node{}
	declared := func(statement *ast.Node) *ast.Variable { return cmp.Or(statement.Target().Var(), statement.Var()) }
	for _, statement := range list {
		if v := declared(statement); v != nil && !v.Fixed && isChosen(v, statement) {
			unused[v] = statement
		}
	}
	for _, statement := range list {
		ast.Walk(statement, func(n *ast.Node) bool {
			if own := unused[n.Var()]; own != nil && own != statement {
				delete(unused, n.Var())
			}
			return len(unused) > 0
		})
	}
	return slices.DeleteFunc(list, func(statement *ast.Node) bool { return unused[declared(statement)] == statement })
}
