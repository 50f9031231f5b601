package conduct

import (
	"fmt"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

var undefined = constant(ast.Make(ast.Undefined))

// largestExact is above every number of a guard but its interval, which the user chooses.
const largestExact = 99

func constant(n *ast.Node) symbol {
	isTrue, isKnown := effect.Truth(n)
	number := n.Num()
	if n.Kind != ast.Number {
		number = 0
	}
	return symbol{name: fmt.Sprintf("%v %q %v", n.Kind, n.Text(), min(number, largestExact+1)), isTrue: isTrue, isKnown: isKnown}
}

func (p *path) list(nodes []*ast.Node) (values []symbol) {
	for _, n := range nodes {
		values = append(values, p.expression(n))
	}
	return values
}

func (p *path) expression(n *ast.Node) symbol {
	p.step()
	switch {
	case n == nil:
		return undefined
	case n.Has(ast.Optional | ast.Unresolved):
		panic(tooHard{})
	case n.Kind.IsLiteral():
		return constant(n)
	}
	switch n.Kind {
	case ast.Identifier:
		if value, isSet := p.variables[n.Var()]; isSet {
			return value
		}
		return undefined
	case ast.This:
		return symbol{name: "this"}
	case ast.Closure, ast.DeclareFunction:
		isInline := n.Kind == ast.Closure && n.Func().Self == nil
		return symbol{function: n.Func(), isInline: isInline, isTrue: true, isKnown: true}
	case ast.Member, ast.Array, ast.RegExp, ast.Object:
		return p.derive(n.Kind.String(), p.list(n.Parts())...)
	case ast.Call, ast.New:
		return p.invocation(n)
	case ast.Unary:
		return p.unary(n)
	case ast.Binary:
		return p.binary(n)
	case ast.Conditional:
		if p.holds(p.expression(n.Test())) {
			return p.expression(n.Then())
		}
		return p.expression(n.Else())
	case ast.Sequence:
		values := p.list(n.Elements())
		return values[len(values)-1]
	case ast.Assign, ast.Update:
		return p.assignment(n)
	}
	panic(tooHard{})
}

func (p *path) invocation(n *ast.Node) symbol {
	callee, arguments := p.expression(n.Callee()), p.list(n.Args())
	if n.Kind == ast.Call && callee.isInline {
		return p.call(callee.function, arguments)
	}
	what := n.Kind.String()
	if n.Callee().Is(ast.Member) {
		what += " of a method"
	}
	return p.event(what, append([]symbol{callee}, arguments...)...)
}

func (p *path) unary(n *ast.Node) symbol {
	operand := p.expression(n.Operand())
	switch {
	case n.Op == ast.Void:
		return undefined
	case n.Op == ast.Delete:
		return p.event("delete", operand)
	case n.Op != ast.Not:
		return p.derive(n.Op.String(), operand)
	case operand.isKnown:
		return constant(ast.NewBoolean(!operand.isTrue))
	}
	return symbol{name: operand.name, isNegated: !operand.isNegated}
}

func (p *path) binary(n *ast.Node) symbol {
	left := p.expression(n.Left())
	if n.Op == ast.And || n.Op == ast.Or {
		if p.holds(left) == (n.Op == ast.Or) {
			return left
		}
		return p.expression(n.Right())
	}
	right := p.expression(n.Right())
	switch n.Op {
	case ast.Coalesce:
		panic(tooHard{})
	case ast.Greater:
		return p.derive(ast.Less.String(), right, left)
	case ast.Equal, ast.StrictEqual, ast.NotEqual, ast.StrictNotEqual:
		// Minifiers drop the third sign where the types are known.
		if p.nameOf(left) > p.nameOf(right) {
			left, right = right, left
		}
		return symbol{name: p.derive("equal", left, right).name, isNegated: n.Op == ast.NotEqual || n.Op == ast.StrictNotEqual}
	}
	return p.derive(n.Op.String(), left, right)
}

func (p *path) assignment(n *ast.Node) symbol {
	target := n.Target()
	if n.Op.IsLogical() || target.Kind != ast.Identifier && target.Kind != ast.Member {
		panic(tooHard{})
	}
	old := p.expression(target)
	value := constant(ast.NewNumber(1))
	if n.Kind == ast.Assign {
		value = p.expression(n.Value())
	}
	if n.Op != ast.NoOp {
		value = p.derive(n.Op.String(), old, value)
	}
	if first, isShared := p.outer[target.Var()]; isShared {
		p.event("assign", first, value)
	} else if target.Kind == ast.Member {
		p.event("set", old, value)
	}
	if target.Kind == ast.Identifier {
		p.variables[target.Var()] = value
	}
	if n.Kind == ast.Update && !n.Has(ast.Prefix) {
		return old
	}
	return value
}
