package draft

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

// WithoutConversion leaves it to the brackets around a key to make it one.
func WithoutConversion(key *ast.Node) *ast.Node {
	switch key.Kind {
	case ast.Sequence:
		key.Elements()[len(key.Elements())-1] = WithoutConversion(Last(key.Elements()))
	case Key:
		return key.Operand()
	}
	return key
}

// FirstOffset returns that of the first part of a node that has one.
func FirstOffset(n *ast.Node) (offset int32) {
	offset = ast.NoOffset
	Contains(n, 16, func(n *ast.Node) bool {
		offset = n.Origin.Offset
		return offset >= 0
	})
	return offset
}

// Assignment returns the plain assignment that a statement is, or nil.
func Assignment(statement *ast.Node) *ast.Node {
	if statement.Is(ast.Expression) && statement.Value().Kind == ast.Assign && statement.Value().Op == ast.NoOp {
		return statement.Value()
	}
	return nil
}

// SameLeaf reports whether two nodes are the same variable, or both `this`.
func SameLeaf(x, y *ast.Node) bool {
	return x.Kind == y.Kind && (x.Kind == ast.This || x.Kind == ast.Identifier && x.Var() == y.Var())
}

// Last returns nil for an empty list.
func Last(list []*ast.Node) *ast.Node {
	if len(list) == 0 {
		return nil
	}
	return list[len(list)-1]
}

// Everything is no limit, for contains.
const Everything = 1 << 30

// Contains looks through an expression, but not into its functions, for at most limit nodes.
// Beyond that it says yes.
func Contains(n *ast.Node, limit int, test func(*ast.Node) bool) bool {
	var search func(n *ast.Node) bool
	search = func(n *ast.Node) bool {
		limit--
		return n != nil && (limit < 0 || test(n) || slices.ContainsFunc(n.Parts(), search))
	}
	return search(n)
}

// Uses reports whether an expression may mention a variable.
func Uses(n *ast.Node, v *ast.Variable) bool {
	const enough = 256
	return Contains(n, enough, func(n *ast.Node) bool { return n.IsVariable(v) })
}

// IsPattern reports whether there is a node, and it destructures.
func IsPattern(n *ast.Node) bool { return n != nil && n.Kind.IsPattern() }

// Completes reports whether the statement after a list can follow it. It errs towards yes.
func Completes(list []*ast.Node) bool { return len(list) == 0 || effect.Completes(Last(list)) }

// IsOwnLeaf reports whether reading a node has no effect, and nothing but this function can change it.
func IsOwnLeaf(n *ast.Node) bool {
	return n.Kind == ast.This || n.Kind == ast.Identifier && IsRegister(n.Var())
}

// MaxAbsorbed bounds the statements that one operand can take in, and so the search for them.
const MaxAbsorbed = 200

// IsExpressionStatement reports whether AppendExpressions can take a statement, with at most depth levels of `if`.
func IsExpressionStatement(n *ast.Node, depth int) bool {
	switch {
	case n == nil:
	case n.Kind == ast.Expression:
		return IsExpressionLike(n.Value())
	case n.Kind == ast.If && depth > 0:
		return IsExpressionStatement(n.Then(), depth-1) && IsExpressionStatement(n.Else(), depth-1)
	case n.Kind == ast.Block && n.Origin.Offset == ast.NoOffset && len(n.Statements()) <= MaxAbsorbed:
		for _, statement := range n.Statements() {
			if !IsExpressionStatement(statement, depth) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// IsExpressionLike is false for a declaration, and for a part of a pattern that is still open.
func IsExpressionLike(n *ast.Node) bool {
	if n.Kind == ast.Assign {
		declares := false
		ast.EachTarget(n.Target(), func(target *ast.Node) { declares = declares || target.Has(Initializes) })
		if declares {
			return false
		}
		n = n.Value()
	}
	for n.Kind == ast.Default || n.Kind == ast.Member || n.Kind == Coercible || n.Kind == Rest {
		n = n.First()
	}
	return !n.Has(OnlyThrows) && n.Kind != Element && n.Kind != Each && n.Kind != Field && n.Kind != Using && n.Kind != FirstYield
}

// IsRegister reports whether a variable is in the function's frame, where no other function can reach it.
func IsRegister(v *ast.Variable) bool {
	return v.Key.Kind == ast.Register || v.Key.Kind == ast.Parameter || v.Key.Kind == ast.Temporary
}

// IsTemporary reports whether there is a node, and it is a variable that the bytecode does without.
func IsTemporary(n *ast.Node) bool { return n.Is(ast.Identifier) && n.Var().Key.Kind == ast.Temporary }
