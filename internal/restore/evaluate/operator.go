package evaluate

import (
	"math"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Operator gives the literal that a Unary or Binary of constants comes to, or nil.
func Operator(n *ast.Node) (literal *ast.Node) {
	var err error
	m := Machine{budget: &Budget{Steps: maxCells}}
	switch {
	case n.Kind == ast.Unary && IsConstant(n.Operand()) && n.Op != ast.Delete:
		defer m.recoverInto(&err)
		return unary(n.Op, valueOf(n.Operand())).literal()
	case n.Kind == ast.Binary && IsConstant(n.Left()) && IsConstant(n.Right()) && !n.Op.IsLogical():
		defer m.recoverInto(&err)
		return m.binary(n.Op, valueOf(n.Left()), valueOf(n.Right())).literal()
	}
	return nil
}

var typeNames = [...]string{undefined: "undefined", null: "object", boolean: "boolean", number: "number", text: "string"}

func unary(op ast.Op, v value) value {
	switch op {
	case ast.Not:
		return booleanValue(!v.isTruthy())
	case ast.Negate:
		return numberValue(-v.toNumber())
	case ast.Plus:
		return numberValue(v.toNumber())
	case ast.BitNot:
		return numberValue(float64(^v.toInt32()))
	case ast.Void:
		return value{}
	}
	if op != ast.TypeOf || v.kind > text {
		refuse("it uses %v", op)
	}
	return textValue(typeNames[v.kind])
}

func (m *Machine) binary(op ast.Op, a, b value) value {
	if a.kind == number && b.kind == number {
		return arithmetic(op, a, b)
	}
	if result, isSource := withSource(op, a, b); isSource {
		return result
	}
	a.mustBeKnown()
	b.mustBeKnown()
	if op == ast.Add && (a.kind == text || b.kind == text) {
		return m.concatenate(a.toText(), b.toText())
	}
	m.spend(a.size() + b.size())
	switch op {
	case ast.StrictEqual, ast.StrictNotEqual:
		return booleanValue(isSame(a, b) == (op == ast.StrictEqual))
	case ast.Equal, ast.NotEqual:
		return booleanValue(isLooselyEqual(a, b) == (op == ast.Equal))
	case ast.Less, ast.Greater, ast.LessOrEqual, ast.GreaterOrEqual:
		if a.kind == text && b.kind == text {
			return arithmetic(op, numberValue(float64(slices.Compare(a.units(), b.units()))), numberValue(0))
		}
	}
	return arithmetic(op, numberValue(a.toNumber()), numberValue(b.toNumber()))
}

// size is about the steps that it takes to read all of a value.
func (v value) size() int {
	switch {
	case v.kind == text:
		return int(v.number)
	case v.isArray():
		return len(v.object.elements)
	}
	return 0
}

func isLooselyEqual(a, b value) bool {
	switch {
	case a.kind == b.kind:
		return isSame(a, b)
	case a.kind <= null || b.kind <= null:
		return a.kind <= null && b.kind <= null
	}
	return a.toNumber() == b.toNumber()
}

func (m *Machine) concatenate(a, b value) value {
	if a.number == 0 {
		a.buffer = &buffer{}
	} else if len(a.buffer.units) != int(a.number) {
		m.allocate(int(a.number))
		a.buffer = &buffer{slices.Clone(a.units())}
	}
	m.allocate(int(b.number))
	a.buffer.units = append(a.buffer.units, b.units()...)
	a.number += b.number
	return a
}

func arithmetic(op ast.Op, a, b value) value {
	x, y := a.number, b.number
	switch op {
	case ast.Add:
		return numberValue(x + y)
	case ast.Subtract:
		return numberValue(x - y)
	case ast.Multiply:
		return numberValue(x * y)
	case ast.Divide:
		return numberValue(x / y)
	case ast.Remainder:
		if i, j := uint32(x), uint32(y); x > 0 && j > 0 && float64(i) == x && float64(j) == y {
			return numberValue(float64(i % j))
		}
		return numberValue(math.Mod(x, y))
	case ast.Less:
		return booleanValue(x < y)
	case ast.Greater:
		return booleanValue(x > y)
	case ast.LessOrEqual:
		return booleanValue(x <= y)
	case ast.GreaterOrEqual:
		return booleanValue(x >= y)
	case ast.Equal, ast.StrictEqual:
		return booleanValue(x == y)
	case ast.NotEqual, ast.StrictNotEqual:
		return booleanValue(x != y)
	}
	return numberValue(bitwise(op, a.toInt32(), b.toInt32()))
}

func bitwise(op ast.Op, x, y int32) float64 {
	switch op {
	case ast.BitOr:
		return float64(x | y)
	case ast.BitXor:
		return float64(x ^ y)
	case ast.BitAnd:
		return float64(x & y)
	case ast.ShiftLeft:
		return float64(x << (y & 31))
	case ast.ShiftRight:
		return float64(x >> (y & 31))
	case ast.ShiftRightUnsigned:
		return float64(uint32(x) >> (y & 31))
	}
	refuse("it uses %v", op) // `**` too, which engines round differently
	return 0
}
