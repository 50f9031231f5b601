package parse

import (
	"fmt"
	"math/big"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	syntax "github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/token"
	"github.com/grafana/sobek/unistring"

	"github.com/jscls/jscls/internal/js/ast"
)

func (c *converter) offset(index file.Idx) int32 { return max(int32(index)+c.shift, 0) }

func (c *converter) at(index file.Idx) ast.Origin {
	return ast.Origin{Function: int32(c.in.Index), Offset: c.offset(index)}
}

func (c *converter) variable(name string) *ast.Variable {
	if c.names[name] == nil {
		c.names[name] = &ast.Variable{Name: name}
	}
	return c.names[name]
}

// text keeps lone surrogates, as the tree does.
func text(s unistring.String) string {
	units := s.AsUtf16()
	if units == nil {
		return string(s)
	}
	var out []byte
	for i := 1; i < len(units); i++ { // the first is a mark
		char := rune(units[i])
		if i+1 < len(units) && utf16.DecodeRune(char, rune(units[i+1])) != utf8.RuneError {
			char, i = utf16.DecodeRune(char, rune(units[i+1])), i+1
		}
		out = ast.AppendCodePoint(out, char)
	}
	return string(out)
}

func (c *converter) identifier(name unistring.String, index file.Idx) *ast.Node {
	return ast.NewIdentifier(c.variable(text(name))).At(c.at(index))
}

func (c *converter) string(s unistring.String, index file.Idx) *ast.Node {
	return ast.NewString(text(s)).At(c.at(index))
}

func (c *converter) expressions(list []syntax.Expression) []*ast.Node {
	nodes := make([]*ast.Node, len(list))
	for index, e := range list {
		if nodes[index] = c.expression(e); e == nil {
			nodes[index] = ast.Make(ast.Hole)
		}
	}
	return nodes
}

func (c *converter) expression(e syntax.Expression) *ast.Node {
	switch e := e.(type) {
	case nil:
		return nil
	case *syntax.Identifier:
		return c.identifier(e.Name, e.Idx)
	case *syntax.PrivateIdentifier:
		return ast.Make(ast.PrivateName).Named(c.variable("#" + text(e.Name))).At(c.at(e.Idx))
	case *syntax.ThisExpression:
		return ast.Make(ast.This).At(c.at(e.Idx))
	case *syntax.SuperExpression:
		return ast.Make(ast.Super).At(c.at(e.Idx))
	case *syntax.MetaProperty:
		if e.Property.Name == "target" {
			return ast.Make(ast.NewTarget).At(c.at(e.Idx))
		}
		return ast.Make(ast.ImportMeta).At(c.at(e.Idx))
	case *syntax.NullLiteral:
		return ast.Make(ast.Null).At(c.at(e.Idx))
	case *syntax.BooleanLiteral:
		return ast.NewBoolean(e.Value).At(c.at(e.Idx))
	case *syntax.NumberLiteral:
		return number(e).At(c.at(e.Idx))
	case *syntax.StringLiteral:
		return c.string(e.Value, e.Idx)
	case *syntax.RegExpLiteral:
		at := c.at(e.Idx)
		return ast.Make(ast.RegExp, ast.NewString(e.Pattern).At(at), ast.NewString(e.Flags).At(at)).At(at)
	case *syntax.TemplateLiteral:
		return c.template(e)
	case *syntax.ArrayLiteral:
		return ast.Make(ast.Array, c.expressions(e.Value)...).At(c.at(e.LeftBracket))
	case *syntax.ObjectLiteral:
		return c.object(e)
	case *syntax.SpreadElement:
		operand := c.expression(e.Expression)
		return ast.Make(ast.Spread, operand).From(operand)
	case *syntax.FunctionLiteral:
		return c.closure(e)
	case *syntax.ArrowFunctionLiteral:
		return c.arrow(e)
	case *syntax.ClassLiteral:
		return c.class(ast.Class, e)
	}
	return c.operation(e)
}

func (c *converter) operation(e syntax.Expression) *ast.Node {
	switch e := e.(type) {
	case *syntax.DotExpression:
		return c.link(ast.Member, e.Left, e.Identifier.Idx, &syntax.StringLiteral{Idx: e.Identifier.Idx, Value: e.Identifier.Name})
	case *syntax.PrivateDotExpression:
		return c.link(ast.Member, e.Left, e.Identifier.Idx, &e.Identifier)
	case *syntax.BracketExpression:
		return c.link(ast.Member, e.Left, e.LeftBracket, e.Member)
	case *syntax.CallExpression:
		return c.call(e)
	case *syntax.NewExpression:
		return c.link(ast.New, e.Callee, e.New, e.ArgumentList...)
	case *syntax.OptionalChain:
		operand := c.expression(e.Expression)
		return ast.Make(ast.Chain, operand).From(operand)
	case *syntax.UnaryExpression:
		return c.unary(e)
	case *syntax.BinaryExpression:
		left := c.expression(e.Left)
		return ast.Operation(ast.Binary, binaryOps[e.Operator], left, c.expression(e.Right)).From(left)
	case *syntax.AssignExpression:
		target, value := c.target(e.Left), c.expression(e.Right)
		if e.ParenthesizedLeft && value.IsAnonymous() {
			value = ast.Make(ast.Sequence, ast.NewNumber(0), value).From(value)
		}
		return ast.Operation(ast.Assign, binaryOps[e.Operator], target, value).From(target)
	case *syntax.ConditionalExpression:
		test := c.expression(e.Test)
		return ast.Make(ast.Conditional, test, c.expression(e.Consequent), c.expression(e.Alternate)).From(test)
	case *syntax.SequenceExpression:
		elements := c.expressions(e.Sequence)
		return ast.Make(ast.Sequence, elements...).From(elements[0])
	case *syntax.AwaitExpression:
		return ast.Make(ast.Await, c.expression(e.Argument)).At(c.at(e.Await))
	case *syntax.YieldExpression:
		return ast.Make(ast.Yield, c.expression(e.Argument)).With(flagIf(e.Delegate, ast.Delegate)).At(c.at(e.Yield))
	}
	c.failAt(c.offset(e.Idx0()), fmt.Sprintf("a %s is not expected here", strings.TrimPrefix(fmt.Sprintf("%T", e), "*ast.")))
	return nil
}

func flagIf(condition bool, flag ast.Flags) ast.Flags {
	if condition {
		return flag
	}
	return 0
}

func number(literal *syntax.NumberLiteral) *ast.Node {
	switch value := literal.Value.(type) {
	case int64:
		return ast.NewNumber(float64(value))
	case *big.Int:
		n := ast.Make(ast.BigInt)
		n.SetText(value.String())
		return n
	}
	return ast.NewNumber(literal.Value.(float64))
}

// link makes a member or a call.
func (c *converter) link(kind ast.Kind, head syntax.Expression, index file.Idx, rest ...syntax.Expression) *ast.Node {
	optional, isOptional := head.(*syntax.Optional)
	if isOptional {
		head = optional.Expression
	}
	n := ast.Make(kind, c.expression(head)).With(flagIf(isOptional, ast.Optional)).At(c.at(index))
	n.Append(c.expressions(rest)...)
	return n
}

// call puts a call where a stack trace does: at the name that is called, if there is one.
func (c *converter) call(e *syntax.CallExpression) *ast.Node {
	if callee, isImport := e.Callee.(*syntax.DynamicImportExpression); isImport {
		return ast.Make(ast.ImportCall, c.expressions(e.ArgumentList)...).At(c.at(callee.Idx))
	}
	n := c.link(ast.Call, e.Callee, e.LeftParenthesis, e.ArgumentList...)
	if _, isDot := e.Callee.(*syntax.DotExpression); isDot || n.Callee().Is(ast.Identifier) {
		n.From(n.Callee())
	}
	return n
}

var binaryOps = map[token.Token]ast.Op{
	token.PLUS: ast.Add, token.MINUS: ast.Subtract, token.MULTIPLY: ast.Multiply, token.SLASH: ast.Divide,
	token.REMAINDER: ast.Remainder, token.EXPONENT: ast.Power, token.OR: ast.BitOr, token.EXCLUSIVE_OR: ast.BitXor,
	token.AND: ast.BitAnd, token.SHIFT_LEFT: ast.ShiftLeft, token.SHIFT_RIGHT: ast.ShiftRight,
	token.UNSIGNED_SHIFT_RIGHT: ast.ShiftRightUnsigned, token.LOGICAL_AND: ast.And, token.LOGICAL_OR: ast.Or,
	token.COALESCE: ast.Coalesce, token.EQUAL: ast.Equal, token.NOT_EQUAL: ast.NotEqual,
	token.STRICT_EQUAL: ast.StrictEqual, token.STRICT_NOT_EQUAL: ast.StrictNotEqual, token.LESS: ast.Less,
	token.GREATER: ast.Greater, token.LESS_OR_EQUAL: ast.LessOrEqual, token.GREATER_OR_EQUAL: ast.GreaterOrEqual,
	token.INSTANCEOF: ast.InstanceOf, token.IN: ast.In,
}

var unaryOps = map[token.Token]ast.Op{
	token.NOT: ast.Not, token.MINUS: ast.Negate, token.PLUS: ast.Plus, token.BITWISE_NOT: ast.BitNot,
	token.TYPEOF: ast.TypeOf, token.VOID: ast.Void, token.DELETE: ast.Delete,
}

var updateOps = map[token.Token]ast.Op{token.INCREMENT: ast.Add, token.DECREMENT: ast.Subtract}

func (c *converter) unary(e *syntax.UnaryExpression) *ast.Node {
	operand := c.expression(e.Operand)
	if op, isUpdate := updateOps[e.Operator]; isUpdate {
		return ast.Operation(ast.Update, op, operand).With(flagIf(!e.Postfix, ast.Prefix)).From(operand)
	}
	if e.Operator == token.MINUS && operand.Is(ast.Number) {
		return ast.NewNumber(-operand.Num()).At(c.at(e.Idx))
	}
	return ast.Operation(ast.Unary, unaryOps[e.Operator], operand).At(c.at(e.Idx))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (c *converter) template(e *syntax.TemplateLiteral) *ast.Node {
	tag, n := c.expression(e.Tag), ast.Make(ast.Template).At(c.at(e.OpenQuote))
	for index, element := range e.Elements {
		part := c.string(element.Parsed, element.Idx)
		if tag != nil {
			part.SetText(lineEnds.Replace(element.Literal))
		}
		if n.Append(part); index < len(e.Expressions) {
			n.Append(c.expression(e.Expressions[index]))
		}
	}
	switch {
	case tag != nil:
		return ast.Make(ast.TaggedTemplate, tag, n).From(n)
	case len(e.Expressions) == 0:
		return n.First().From(n)
	}
	return n
}

func (c *converter) object(e *syntax.ObjectLiteral) *ast.Node {
	n := ast.Make(ast.Object).At(c.at(e.LeftBrace))
	for _, member := range e.Value {
		switch member := member.(type) {
		case *syntax.PropertyShort:
			if member.Initializer != nil {
				c.failAt(c.offset(member.Idx0()), "only a pattern can have a default value")
			}
			property := c.shorthand(member)
			n.Append(property.With(flagIf(property.HasKey("__proto__"), ast.Computed)))
		case *syntax.PropertyKeyed:
			if member.Kind != syntax.PropertyKindValue {
				n.Append(c.method(member.Kind, member.Key, member.Computed, member.Value.(*syntax.FunctionLiteral)))
				continue
			}
			property := c.property(ast.Init, member.Key, member.Computed)
			property.SetValue(c.expression(member.Value))
			n.Append(property)
		default:
			n.Append(c.expression(member))
		}
	}
	return n
}
