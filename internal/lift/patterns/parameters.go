package patterns

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// FoldParameters moves defaults and patterns from the start of the body to the parameter list.
func (fo *Folder) FoldParameters() {
	list := fo.tree.Body.Statements()
	var params []*node
	folds := !fo.Info.SimpleParameters
	add := func(v *ast.Variable) *node {
		param := fo.Identifier(v, ast.NoOffset)
		if !folds || fo.Local(v).Uses == 0 {
			return param
		}
		target, length := fo.bindingOf(v, list)
		if length == 0 || !fo.declaresParameters(target) {
			// Later ones can still be folded if this one is used as it came.
			folds = len(list) == 0 || !draft.Uses(list[0], v) || !fo.loadsFrom(list[0], param)
			return param
		}
		list, fo.Local(v).IsGone = list[length:], true
		return target
	}
	for r := fo.IR.Receiver() + 1; r < fo.IR.Closure(); r++ {
		params = append(params, add(fo.values.VariableIn(r)))
	}
	if rest := fo.findRest(); rest != ir.None {
		params = append(params, fo.Make(ast.Spread, fo.Offset(rest), add(fo.values.RestVariable(rest))))
	}
	list = fo.dropFirstYield(list)
	isBodyScope := func(k int) bool { return k >= 0 && fo.tree.IsDeclarationScope(list[k]) }
	if isBodyScope(len(list)-1) || isBodyScope(len(list)-2) && draft.Last(list).Is(ast.Return) {
		k := slices.IndexFunc(list, fo.tree.IsDeclarationScope)
		if fo.Info.Form != heap.StaticInitializer {
			fo.tree.Homes[fo.tree.Body] = fo.tree.Homes[list[k]]
			list = fo.dropFirstYield(slices.Concat(list[:k], list[k].Statements(), list[k+1:]))
		}
	}
	fo.tree.Body.SetStatements(list)
	fo.tree.Params = fo.keepLength(params)
}

func (fo *Folder) findRest() value {
	for i := fo.Next(0); i < fo.IR.Length && (fo.At(i).Op == ir.Rest || fo.At(i).Op == ir.Arguments || fo.At(i).Op == ir.StoreSlot); i = fo.Next(i + 1) {
		if fo.At(i).Op == ir.Rest {
			return i
		}
	}
	return ir.None
}

// declaresParameters tells the parameters' own variables from those of the body.
func (fo *Folder) declaresParameters(target *node) bool {
	if !fo.declaresOnly(target) {
		return false
	}
	return !draft.Contains(target, draft.Everything, func(n *node) bool { return n.Kind == ast.Yield || n.Kind == ast.Await })
}

// dropFirstYield checks that nothing is left to do before a generator is first suspended.
func (fo *Folder) dropFirstYield(list []*node) []*node {
	k := slices.IndexFunc(list, func(n *node) bool { return n.Is(ast.Expression) && n.Value().Kind == draft.FirstYield })
	if k < 0 {
		if len(list) > 0 && list[0].Kind == ast.Block {
			list[0].SetStatements(fo.dropFirstYield(list[0].Statements()))
		}
		return list
	}
	for _, statement := range list[:k] {
		a := draft.Assignment(statement)
		if !draft.IsFunctionDeclaration(statement) && (a == nil || a.Target().Kind != ast.Identifier || a.Value().Kind != ast.Identifier && !a.Value().Kind.IsLiteral()) {
			unit.GiveUp("what it does before it is first suspended does not fit its parameters")
		}
	}
	return slices.Delete(list, k, k+1)
}

// keepLength makes the list say what the cache does: where the optional parameters begin,
// and whether `arguments` follows them.
func (fo *Folder) keepLength(params []*node) []*node {
	isOptional := func(n *node) bool { return n.Kind == ast.Default || n.Kind == ast.Spread }
	switch length := fo.Info.Length; {
	case length < 0 || length > len(params) || fo.Info.Syntax == heap.Wrapped:
	case slices.ContainsFunc(params[:length], isOptional):
		unit.GiveUp("its parameters do not fit its length")
	case length < len(params) && !isOptional(params[length]):
		params[length] = fo.Make(ast.Default, ast.NoOffset, params[length], fo.Make(ast.Undefined, ast.NoOffset))
	}
	isSimple := !slices.ContainsFunc(params, func(n *node) bool { return n.Kind != ast.Identifier })
	if isSimple && !fo.Info.SimpleParameters && !fo.Info.Strict && fo.Arguments != nil && len(params) > 0 {
		params = append(params, fo.Make(ast.Spread, ast.NoOffset, fo.Identifier(fo.NewTemporary(draft.UnusedRest, 0), ast.NoOffset)))
	}
	return params
}
