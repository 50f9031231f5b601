package structure

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// orderDeclarations moves the functions that V8 makes first back to where the source has them.
func (b *Builder) orderDeclarations(items []item, isWhole bool) {
	isDeclaration := func(it item) bool { return it.kind == statementItem && draft.IsFunctionDeclaration(it.node) }
	first := slices.IndexFunc(items, isDeclaration)
	if first < 0 || !isWhole {
		return
	}
	var functions, others []item
	for _, it := range items[first:] {
		if isDeclaration(it) {
			functions = append(functions, it)
		} else {
			others = append(others, it)
		}
	}
	position := func(it item) int32 { return b.Cache.Functions[it.node.Func().Index].Start }
	slices.SortStableFunc(functions, func(x, y item) int { return cmp.Compare(position(x), position(y)) })
	items = items[:first]
	for k, it := range others {
		at := b.statementPosition(it.start)
		if made := madeFunction(it.node); made != nil {
			at = b.Cache.Functions[made.Index].Start
		}
		isEnd := k == len(others)-1 && it.node.Is(ast.Return) && it.node.Value().Is(ast.Undefined)
		continues := k > 0 && others[k-1].kind == valueItem && b.values.Facts[others[k-1].value].Uses > 0 && it.node.Kind != ast.Return
		for len(functions) > 0 && !continues && (position(functions[0]) < at || isEnd) {
			items, functions = append(items, functions[0]), functions[1:]
		}
		items = append(items, it)
	}
	_ = append(items, functions...)
}

// madeFunction returns the function or constructor that a statement only stores, which may have no position.
func madeFunction(statement *node) *ast.Function {
	if a := draft.Assignment(statement); a != nil && (a.Value().Kind == ast.Class || a.Value().Kind == ast.Closure) {
		return a.Value().Func()
	}
	return nil
}

// statementPosition looks ahead a little, since V8 gives a position only to what can throw or pause.
func (b *Builder) statementPosition(i value) int32 {
	const furthest = 3
	for k := i; k < min(i+furthest, b.IR.Length) && b.HasPositions(); k++ {
		if b.values.Facts[k].Begins || k > 0 && b.values.Facts[k].Position != b.values.Facts[k-1].Position {
			return b.values.Facts[k].Position
		}
	}
	return b.values.Facts[min(i, b.IR.Length-1)].Position
}
