package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// operators undoes the helpers that stand for `typeof`, `instanceof` and `**`.
func (j *job) operators() {
	j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		switch {
		case j.calls(n, helper.TypeOf, 1, 1):
			return ast.Operation(ast.Unary, ast.TypeOf, n.Arg(0)).From(n)
		case j.calls(n, helper.InstanceOf, 2, 2):
			return binary(ast.InstanceOf, n.Arg(0), n.Arg(1)).From(n)
		case j.calls(n, helper.Power, 2, 2), !j.kept.es2016 && isPower(n):
			return binary(ast.Power, n.Arg(0), n.Arg(1)).From(n)
		case n.Is(ast.Conditional):
			return unguardedTypeOf(n)
		}
		return nil
	})
}

func isPower(n *ast.Node) bool {
	return receiverOf(n, "pow").IsGlobal("Math") && len(n.Args()) == 2 && !hasSpread(n.Args())
}

// unguardedTypeOf drops the test that keeps a missing global from the helper.
func unguardedTypeOf(n *ast.Node) *ast.Node {
	isUndefinedText := func(n *ast.Node) bool { return n.IsString("undefined") }
	tested, kind := comparedWith(n.Test(), ast.StrictEqual, isUndefinedText), n.Else()
	isOfOne := tested.IsOp(ast.Unary, ast.TypeOf) && kind.IsOp(ast.Unary, ast.TypeOf) && isSame(tested.Operand(), kind.Operand())
	if isOfOne && isUndefinedText(n.Then()) {
		return kind
	}
	return nil
}
