package effect

import "github.com/jscls/jscls/internal/js/ast"

// Type is what can be told of an expression's value from its text alone.
type Type uint8

// The types.
const (
	Unknown Type = iota
	Object       // or a function
	Undefined
	Null
	Boolean
	Number
	BigInt
	String
	Primitive // of several types
)

// IsPrimitive reports whether the value is known not to be an object.
func (t Type) IsPrimitive() bool { return t > Object }

// IsNullish reports whether the value is known to be null, or known to be undefined.
func (t Type) IsNullish() bool { return t == Undefined || t == Null }

// typeDepth keeps the cost of asking at every link of a long sum linear.
const typeDepth = 8

// TypeOf returns an expression's type.
func TypeOf(n *ast.Node) Type { return typeOf(n, typeDepth) }

var typesOfKinds = [256]Type{
	ast.Undefined: Undefined, ast.Null: Null, ast.True: Boolean, ast.False: Boolean, ast.Number: Number,
	ast.BigInt: BigInt, ast.String: String, ast.Template: String, ast.Update: Primitive,
	ast.RegExp: Object, ast.Array: Object, ast.Object: Object, ast.Closure: Object, ast.Class: Object, ast.New: Object,
}

func typeOf(n *ast.Node, depth int) Type {
	if n == nil || depth == 0 {
		return Unknown
	}
	depth--
	switch n.Kind {
	case ast.Unary:
		return typeOfUnary(n, depth)
	case ast.Binary:
		return typeOfBinary(n, depth)
	case ast.Conditional:
		return either(typeOf(n.Then(), depth), typeOf(n.Else(), depth))
	case ast.Sequence:
		return typeOf(n.Elements()[len(n.Elements())-1], depth)
	case ast.Assign:
		if n.Op == ast.NoOp {
			return typeOf(n.Value(), depth)
		}
	}
	return typesOfKinds[n.Kind]
}

func either(a, b Type) Type {
	switch {
	case a == b:
		return a
	case a.IsPrimitive() && b.IsPrimitive():
		return Primitive
	}
	return Unknown
}

func typeOfUnary(n *ast.Node, depth int) Type {
	switch n.Op {
	case ast.Not, ast.Delete:
		return Boolean
	case ast.Void:
		return Undefined
	case ast.TypeOf:
		return String
	case ast.Plus:
		return Number
	}
	if isNeverBigInt(typeOf(n.Operand(), depth)) {
		return Number
	}
	return Primitive
}

func isNeverBigInt(t Type) bool { return t.IsPrimitive() && t != BigInt && t != Primitive }

func typeOfBinary(n *ast.Node, depth int) Type {
	if n.Op >= ast.Equal && n.Op <= ast.In {
		return Boolean
	}
	left, right := typeOf(n.Left(), depth), typeOf(n.Right(), depth)
	switch {
	case n.Op.IsLogical():
		return either(left, right)
	case n.Op == ast.Add && (left == String || right == String):
		return String
	case n.Op == ast.Add && isNeverBigInt(left) && isNeverBigInt(right):
		return Number
	case n.Op != ast.Add && (isNeverBigInt(left) || isNeverBigInt(right)):
		return Number
	}
	return Primitive
}

// Truth says whether an expression counts as true, if its text tells. It may still have effects.
func Truth(n *ast.Node) (isTrue, isKnown bool) {
	switch {
	case n.IsOp(ast.Unary, ast.Not):
		isTrue, isKnown = Truth(n.Operand())
		return !isTrue && isKnown, isKnown
	case n.Is(ast.Number):
		return n.Num() < 0 || n.Num() > 0, true
	case n.Is(ast.String):
		return n.Text() != "", !n.Has(ast.Unresolved)
	case n.Is(ast.BigInt):
		return n.Text() != "0", true
	case n.Is(ast.True), n.Is(ast.False):
		return n.Kind == ast.True, true
	}
	kind := TypeOf(n)
	return kind == Object, kind == Object || kind.IsNullish()
}
