package parse

import (
	syntax "github.com/grafana/sobek/ast"

	"github.com/jscls/jscls/internal/js/ast"
)

// target converts what is assigned to or declared.
func (c *converter) target(e syntax.Expression) *ast.Node {
	var n *ast.Node
	var rest syntax.Expression
	switch e := e.(type) {
	case *syntax.ArrayPattern:
		n, rest = ast.Make(ast.ArrayPattern).At(c.at(e.LeftBracket)), e.Rest
		for _, element := range e.Elements {
			n.Append(c.element(element))
		}
	case *syntax.ObjectPattern:
		n, rest = ast.Make(ast.ObjectPattern).At(c.at(e.LeftBrace)), e.Rest
		for _, member := range e.Properties {
			n.Append(c.patternMember(member))
		}
	default:
		return c.expression(e)
	}
	if rest != nil {
		n.Append(c.rest(rest))
	}
	return n
}

func (c *converter) element(e syntax.Expression) *ast.Node {
	switch e := e.(type) {
	case nil:
		return ast.Make(ast.Hole)
	case *syntax.AssignExpression:
		return c.withDefault(c.target(e.Left), e.Right)
	}
	return c.target(e)
}

func (c *converter) patternMember(member syntax.Property) *ast.Node {
	if short, isShort := member.(*syntax.PropertyShort); isShort {
		return c.shorthand(short)
	}
	keyed := member.(*syntax.PropertyKeyed)
	n := c.property(ast.Init, keyed.Key, keyed.Computed)
	n.SetValue(c.element(keyed.Value))
	return n
}

func (c *converter) shorthand(member *syntax.PropertyShort) *ast.Node {
	key := c.string(member.Name.Name, member.Name.Idx)
	value := c.withDefault(c.identifier(member.Name.Name, member.Name.Idx), member.Initializer)
	return ast.Operation(ast.Property, ast.Init, key, value).From(key)
}

func (c *converter) withDefault(target *ast.Node, value syntax.Expression) *ast.Node {
	if value == nil {
		return target
	}
	return ast.Make(ast.Default, target, c.expression(value)).From(target)
}

func (c *converter) rest(e syntax.Expression) *ast.Node {
	target := c.target(e)
	return ast.Make(ast.Spread, target).From(target)
}
