package draft

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// TargetOf reads a statement as the binding of a source: `x = source.a` binds it to `{a: x}`.
// It changes nothing in the statement.
func (a *Arena) TargetOf(statement *ast.Node, isSource func(*ast.Node) bool) (target *ast.Node, ok bool) {
	if !statement.Is(ast.Expression) {
		return nil, false
	}
	from := statement.Value()
	if store := Assignment(statement); store != nil {
		target, from = store.Target(), store.Value()
	}
	for steps := 0; !isSource(from); steps++ {
		switch test := from.First(); {
		case from.Kind == Coercible && target == nil:
			target, from = a.Make(ast.ObjectPattern, from.Origin.Offset), test
		case from.Kind == Using:
			return nil, false
		case from.Kind == ast.Default && !target.Is(ast.Default):
			target, from = a.Make(ast.Default, from.Origin.Offset, a.OrUnused(target, from), from.Value()), test
		case from.Kind == ast.Conditional && !target.Is(ast.Default) && isDefaultTest(test, from.Else()):
			target, from = a.Make(ast.Default, from.Origin.Offset, a.OrUnused(target, from), from.Then()), from.Else()
		case from.Kind == Rest && !from.Has(LeavesOutKeys) && !IsPattern(target):
			target, from = a.Make(ast.ObjectPattern, from.Origin.Offset, a.Make(ast.Spread, from.Origin.Offset, a.OrUnused(target, from))), test
		case from.Kind == ast.Member && isPatternKey(from, target):
			property := a.Property(ast.Init, from.Key(), a.OrUnused(target, from), from.Origin.Offset)
			target, from = a.Make(ast.ObjectPattern, from.Origin.Offset, property), test
		default:
			return nil, false
		}
	}
	if from.Has(IsSkipped) {
		return nil, true
	}
	return a.OrUnused(target, from), true
}

func isDefaultTest(test, otherwise *ast.Node) bool {
	return test.IsOp(ast.Binary, ast.StrictEqual) && test.Right().Kind == ast.Undefined &&
		otherwise.Kind == ast.Identifier && IsRegister(otherwise.Var()) && SameLeaf(test.Left(), otherwise)
}

// isPatternKey refuses what a pattern would work out in another order: it takes the key before the target.
func isPatternKey(load, target *ast.Node) bool {
	for target.Is(ast.Default) {
		target = target.Target()
	}
	// A pattern converts its key before it finds that there is no object, and a member access does not.
	isConverted := load.Key().Kind.IsLiteral() || load.Has(Destructures)
	switch {
	case !isConverted || load.Object().Kind == ast.Super || load.Has(ast.Optional):
		return false
	case !target.Is(ast.Member):
		return true
	}
	isInertTarget := IsOwnLeaf(target.Object()) && target.Key().Kind.IsLiteral()
	return (load.Key().Kind.IsLiteral() || IsOwnLeaf(load.Key())) && (IsOwnLeaf(load.Object()) || isInertTarget)
}

// OrUnused returns a target, or else a variable for the value that nothing takes.
func (a *Arena) OrUnused(target, from *ast.Node) *ast.Node {
	if target != nil {
		return target
	}
	return a.Identifier(a.NewTemporary(UnusedTarget, from.Origin.Offset), from.Origin.Offset)
}

// JoinPatterns returns the members of one object pattern and then another. V8 checks a pattern's source
// before its first key only if that is in brackets, and such a check alone reads as an empty pattern.
func JoinPatterns(first, second *ast.Node) []*ast.Node {
	if len(first.Members()) == 0 {
		KeepCheck(second)
	}
	return slices.Concat(first.Members(), second.Members())
}

// KeepCheck makes an object pattern check its source before all else.
func KeepCheck(pattern *ast.Node) {
	if members := pattern.Members(); len(members) > 0 && members[0].Kind == ast.Property {
		members[0].Flags |= ast.Computed
	}
}
