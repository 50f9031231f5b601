package assemble

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// fixNames marks the variables that the program finds by name as it runs.
func (as *assembler) fixNames(order []int) {
	seen, isHidden := map[*heap.Scope]bool{}, map[*ast.Function]bool{}
	for _, index := range order {
		for _, v := range as.Results[index].Fixed {
			v.Fixed = true
		}
		if len(as.Results[index].Evals) > 0 {
			for f := as.Functions[index]; f != nil && !isHidden[f]; f = f.Parent {
				isHidden[f] = true
				as.hideFromEval(f)
			}
		}
		for _, scope := range as.Results[index].Evals {
			for ; scope != nil && !seen[scope]; scope = scope.Outer {
				seen[scope] = true
				for _, v := range as.SharedVariables(scope).ByName() {
					v.Fixed = v.Name != ""
				}
			}
		}
	}
}

// hideFromEval takes the names from those of a function's registers that an eval would see in the text. V8 keeps
// all that an eval can see in contexts, so these are of blocks that it was outside of, and that were merged since.
func (as *assembler) hideFromEval(f *ast.Function) {
	for _, v := range as.Results[f.Index].CapturedInHeads {
		v.Fixed = true
	}
	unseen := map[*ast.Variable]bool{}
	findUnseen(f.Body, f.Index, unseen)
	for _, field := range as.Results[f.Index].Fields {
		findUnseen(field.Node, f.Index, unseen)
	}
	hide := func(n *node) bool {
		v := n.Var()
		if isLocal := v != nil && (v.Key.Kind == ast.Register || v.Key.Kind == ast.Temporary); isLocal && v.Source != ast.MadeUp && !v.Fixed && !unseen[v] {
			v.Name, v.Source, v.ReadOnly = v.Name+"_$", ast.MadeUp, 0
			v.Reason = "the cache's name for it, which an eval here must not see"
		}
		return !n.SpellsFunction() || n.Func().Index == f.Index
	}
	f.Walk(hide)
	for _, field := range as.Results[f.Index].Fields {
		ast.Walk(field.Node, hide)
	}
}

// findUnseen adds the functions and classes that are declared in a switch without an eval. A switch has
// no other way to make a function for all its cases, so that must keep its name.
func findUnseen(body *node, function int, unseen map[*ast.Variable]bool) {
	isEval := func(n *node) bool { return n.Kind == ast.Identifier && n.Var().Name == "eval" }
	isOwn := func(n *node) bool { return !n.SpellsFunction() || n.Func().Index == function }
	ast.Walk(body, func(n *node) bool {
		if n.Kind != ast.Switch || slices.ContainsFunc(n.Cases(), func(c *node) bool { return ast.Contains(c, isEval) }) {
			return isOwn(n)
		}
		ast.Walk(n, func(inner *node) bool {
			if inner.Kind == ast.DeclareFunction || inner.Kind == ast.DeclareClass {
				unseen[inner.Var()] = true
			}
			return isOwn(inner)
		})
		return false
	})
}
