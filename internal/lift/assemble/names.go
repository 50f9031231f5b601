package assemble

import (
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

// hideFromEval takes the names from a function's registers. V8 keeps all that an eval can see in
// contexts, so these are of blocks that it was outside of, and that may have been merged since.
func (as *assembler) hideFromEval(f *ast.Function) {
	hide := func(n *node) bool {
		if v := n.Var(); v != nil && v.Key.Kind == ast.Register && v.Source != ast.MadeUp && !v.Fixed {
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
