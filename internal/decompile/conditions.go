package decompile

import (
	"github.com/jscls/jscls/internal/ir"
	"github.com/jscls/jscls/internal/jsast"
)

func (b *builder) not(n *node) *node { return b.operator(jsast.Unary, jsast.Not, n.At, n) }

// tested is the condition under which a branch is taken.
func (b *builder) tested(n *node, test ir.Mode, not bool, at int32) *node {
	switch test {
	case ir.True:
	case ir.Undefined:
		n = b.operator(jsast.Binary, jsast.StrictEqual, at, n, b.make(jsast.Undefined, at))
	case ir.Null:
		n = b.operator(jsast.Binary, jsast.StrictEqual, at, n, b.make(jsast.Null, at))
	case ir.Nullish:
		n = b.make(kindNullish, at, n)
	case ir.AnyObject:
		n = b.isObject(n, at)
	default:
		b.giveUpAt(b.now, "a step of a for-in loop stands alone")
	}
	if not {
		return b.not(n)
	}
	return n
}

var opposites = map[jsast.Op]jsast.Op{
	jsast.Equal: jsast.NotEqual, jsast.NotEqual: jsast.Equal, jsast.StrictEqual: jsast.StrictNotEqual,
	jsast.StrictNotEqual: jsast.StrictEqual, jsast.And: jsast.Or, jsast.Or: jsast.And,
}

// condition moves the negations in a test down to its parts.
func (b *builder) condition(n *node, negate bool) *node {
	for isOperator(n, jsast.Unary, jsast.Not) {
		n, negate = n.Kids[0], !negate
	}
	switch {
	case n.Kind == jsast.Sequence:
		n.Kids[len(n.Kids)-1] = b.condition(last(n.Kids), negate)
	case n.Kind == jsast.Binary && (n.Op == jsast.And || n.Op == jsast.Or):
		if negate {
			n.Op = opposites[n.Op]
		}
		n.Kids[0], n.Kids[1] = b.condition(n.Kids[0], negate), b.condition(n.Kids[1], negate)
	case negate && n.Kind == jsast.Binary && n.Op >= jsast.Equal && n.Op <= jsast.StrictNotEqual:
		n.Op = opposites[n.Op]
	case negate:
		return b.not(n)
	}
	return n
}
