package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// foldParameters moves defaults and patterns from the start of the body to the parameter list.
func (b *builder) foldParameters() {
	list := b.body.Statements()
	var params []*node
	folds := !b.info.SimpleParameters
	add := func(v *ast.Variable) *node {
		param := b.identifier(v, ast.NoOffset)
		if !folds || b.local(v).uses == 0 {
			return param
		}
		target, length := b.bindingOf(v, list)
		if length == 0 || !b.declaresParameters(target) {
			// Later ones can still be folded if this one is used as it came.
			folds = len(list) == 0 || !uses(list[0], v) || !b.loadsFrom(list[0], param)
			return param
		}
		list, b.local(v).isGone = list[length:], true
		return target
	}
	for r := b.f.Receiver() + 1; r < b.f.Closure(); r++ {
		params = append(params, add(b.variableIn(r)))
	}
	if rest := b.findRest(); rest != ir.None {
		params = append(params, b.make(ast.Spread, b.offset(rest), add(b.restVariable(rest))))
	}
	list = b.dropFirstYield(list)
	if end := last(list); end != nil && b.isDeclarationScope(end) || len(list) > 1 && b.isDeclarationScope(list[len(list)-2]) && last(list).Is(ast.Return) {
		k := slices.IndexFunc(list, b.isDeclarationScope)
		if b.info.Form != heap.StaticInitializer {
			b.homes[b.body] = b.homes[list[k]]
			list = b.dropFirstYield(slices.Concat(list[:k], list[k].Statements(), list[k+1:]))
		}
	}
	b.body.SetStatements(list)
	b.result.params = b.keepLength(params)
}

func (b *builder) findRest() value {
	for i := b.next(0); i < b.f.Length && (b.at(i).Op == ir.Rest || b.at(i).Op == ir.Arguments || b.at(i).Op == ir.StoreSlot); i = b.next(i + 1) {
		if b.at(i).Op == ir.Rest {
			return i
		}
	}
	return ir.None
}

// declaresParameters tells the parameters' own variables from those of the body.
func (b *builder) declaresParameters(target *node) bool {
	if !b.declaresOnly(target) {
		return false
	}
	return !contains(target, everything, func(n *node) bool { return n.Kind == ast.Yield || n.Kind == ast.Await })
}

// dropFirstYield checks that nothing is left to do before a generator is first suspended.
func (b *builder) dropFirstYield(list []*node) []*node {
	k := slices.IndexFunc(list, func(n *node) bool { return n.Is(ast.Expression) && n.Value().Kind == kindFirstYield })
	if k < 0 {
		if len(list) > 0 && list[0].Kind == ast.Block {
			list[0].SetStatements(b.dropFirstYield(list[0].Statements()))
		}
		return list
	}
	for _, statement := range list[:k] {
		a := assignment(statement)
		if !isFunctionDeclaration(statement) && (a == nil || a.Target().Kind != ast.Identifier || a.Value().Kind != ast.Identifier && !a.Value().Kind.IsLiteral()) {
			b.giveUp("what it does before it is first suspended does not fit its parameters")
		}
	}
	return slices.Delete(list, k, k+1)
}

// keepLength makes the list say what the cache does: where the optional parameters begin,
// and whether `arguments` follows them.
func (b *builder) keepLength(params []*node) []*node {
	isOptional := func(n *node) bool { return n.Kind == ast.Default || n.Kind == ast.Spread }
	switch length := b.info.Length; {
	case length < 0 || length > len(params) || b.info.Syntax == heap.Wrapped:
	case slices.ContainsFunc(params[:length], isOptional):
		b.giveUp("its parameters do not fit its length")
	case length < len(params) && !isOptional(params[length]):
		params[length] = b.make(ast.Default, ast.NoOffset, params[length], b.make(ast.Undefined, ast.NoOffset))
	}
	isSimple := !slices.ContainsFunc(params, func(n *node) bool { return n.Kind != ast.Identifier })
	if isSimple && !b.info.SimpleParameters && !b.info.Strict && b.arguments != nil && len(params) > 0 {
		params = append(params, b.make(ast.Spread, ast.NoOffset, b.identifier(b.newTemporary(0, 3), ast.NoOffset)))
	}
	return params
}
