package parse

import (
	"slices"

	syntax "github.com/grafana/sobek/ast"

	"github.com/jscls/jscls/internal/js/ast"
)

func (c *converter) newFunction(start int32) *ast.Function {
	f := &ast.Function{Index: len(c.program.Functions), Parent: c.in, Strict: c.strict}
	c.program.Functions, c.program.Source.Starts = append(c.program.Functions, f), append(c.program.Source.Starts, start)
	return f
}

// within converts what belongs to a function.
func (c *converter) within(f *ast.Function, convert func()) {
	in, strict := c.in, c.strict
	c.in = f
	convert()
	c.in, c.strict = in, strict
}

// takeDirectives returns a body's statements without "use strict".
func (c *converter) takeDirectives(f *ast.Function, list []syntax.Statement) []syntax.Statement {
	for index, statement := range list {
		literal := directive(statement)
		if literal == nil {
			break
		}
		if literal.Literal[1:len(literal.Literal)-1] == "use strict" && !c.isInBrackets(literal) {
			f.UseStrict, f.Strict, c.strict = !f.Strict, true, true
			return slices.Concat(list[:index], list[index+1:])
		}
	}
	return list
}

func directive(statement syntax.Statement) *syntax.StringLiteral {
	if expression, isExpression := statement.(*syntax.ExpressionStatement); isExpression {
		literal, _ := expression.Expression.(*syntax.StringLiteral)
		return literal
	}
	return nil
}

// isInBrackets tells `("use strict")` from the directive, which the library's tree does not.
func (c *converter) isInBrackets(literal *syntax.StringLiteral) bool {
	end, text := int(c.offset(literal.Idx1())), c.program.Source.Text
	return end < len(text) && text[end] == ')'
}

func (c *converter) fill(f *ast.Function, parameters *syntax.ParameterList, body syntax.ConciseBody) *ast.Function {
	c.within(f, func() {
		var statements []syntax.Statement
		block, isBlock := body.(*syntax.BlockStatement)
		if isBlock {
			statements = c.takeDirectives(f, block.List)
		}
		for _, binding := range parameters.List {
			f.Params = append(f.Params, c.withDefault(c.target(binding.Target), binding.Initializer))
		}
		if parameters.Rest != nil {
			f.Params = append(f.Params, c.rest(parameters.Rest))
		}
		if isBlock {
			f.Body = ast.Make(ast.Block, c.statements(statements)...)
		} else {
			value := c.expression(body.(*syntax.ExpressionBody).Expression)
			f.Body = ast.Make(ast.Block, ast.Make(ast.Return, value).From(value))
		}
	})
	return f
}

func (c *converter) function(literal *syntax.FunctionLiteral) *ast.Function {
	f := c.newFunction(c.offset(literal.Idx0()))
	f.Async, f.Generator = literal.Async, literal.Generator
	if literal.Name != nil {
		f.Name = text(literal.Name.Name)
	}
	return c.fill(f, literal.ParameterList, literal.Body)
}

func (c *converter) closure(literal *syntax.FunctionLiteral) *ast.Node {
	f := c.function(literal)
	if literal.Name != nil {
		f.Self = c.variable(f.Name)
	}
	return ast.NewClosure(f).At(c.at(literal.Idx0()))
}

func (c *converter) arrow(literal *syntax.ArrowFunctionLiteral) *ast.Node {
	f := c.newFunction(c.offset(literal.Start))
	f.Arrow, f.Async = true, literal.Async
	return ast.NewClosure(c.fill(f, literal.ParameterList, literal.Body)).At(c.at(literal.Start))
}

var methodOps = map[syntax.PropertyKind]ast.Op{
	syntax.PropertyKindMethod: ast.Method, syntax.PropertyKindGet: ast.Get, syntax.PropertyKindSet: ast.Set,
}

// property makes a member without its value.
func (c *converter) property(op ast.Op, key syntax.Expression, isComputed bool) *ast.Node {
	converted := c.expression(key)
	if converted.Is(ast.BigInt) && !isComputed {
		converted = ast.NewString(converted.Text()).From(converted)
	}
	n := ast.Operation(ast.Property, op, converted, nil).From(converted)
	if isComputed {
		n.Flags |= ast.Computed
	}
	return n
}

func (c *converter) method(kind syntax.PropertyKind, key syntax.Expression, isComputed bool, body *syntax.FunctionLiteral) *ast.Node {
	n := c.property(methodOps[kind], key, isComputed)
	f := c.function(body)
	if name, isKnown := n.KeyName(); isKnown && !isComputed {
		if f.Name = name; n.Op != ast.Method {
			f.Name = n.Op.String() + " " + name
		}
	}
	n.SetValue(ast.NewClosure(f).From(n))
	return n
}

func (c *converter) class(kind ast.Kind, literal *syntax.ClassLiteral) *ast.Node {
	defer func(strict bool) { c.strict = strict }(c.strict)
	c.strict = true
	n := ast.Make(kind, c.expression(literal.SuperClass)).At(c.at(literal.Class))
	initializers := map[bool]*ast.Function{} // by whether they are static
	for _, element := range literal.Body {
		member := c.classMember(element, initializers)
		if member.Op == ast.Method && member.HasKey("constructor") && !member.Has(ast.Static|ast.Computed) {
			n.SetFunc(member.Value().Func())
		}
		n.Append(member)
	}
	if n.Func() == nil {
		n.SetFunc(c.newFunction(n.Origin.Offset))
	}
	if n.Func().Name = ""; literal.Name != nil {
		n.Func().Name = text(literal.Name.Name)
		n.SetVar(c.variable(n.Func().Name))
	}
	return n
}

func (c *converter) classMember(element syntax.ClassElement, initializers map[bool]*ast.Function) (n *ast.Node) {
	isStatic := true
	switch element := element.(type) {
	case *syntax.MethodDefinition:
		n, isStatic = c.method(element.Kind, element.Key, element.Computed, element.Body), element.Static
	case *syntax.FieldDefinition:
		n, isStatic = c.property(ast.Field, element.Key, element.Computed), element.Static
		if initializers[isStatic] == nil {
			initializers[isStatic] = c.newFunction(n.Origin.Offset)
		}
		n.SetFunc(initializers[isStatic])
		c.within(n.Func(), func() { n.SetValue(c.expression(element.Initializer)) })
	case *syntax.ClassStaticBlock:
		f := c.fill(c.newFunction(c.offset(element.Static)), &syntax.ParameterList{}, element.Block)
		n = ast.Operation(ast.Property, ast.StaticBlock, nil, ast.NewClosure(f)).At(c.at(element.Static))
	}
	if isStatic {
		n.Flags |= ast.Static
	}
	return n
}
