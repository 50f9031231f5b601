package parse

import (
	syntax "github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/jscls/jscls/internal/js/ast"
)

func (c *converter) statements(list []syntax.Statement) (nodes []*ast.Node) {
	for _, s := range list {
		switch s := s.(type) {
		case *syntax.EmptyStatement:
		case *syntax.VariableStatement:
			nodes = append(nodes, c.declarations(ast.Var, s.List)...)
		case *syntax.LexicalDeclaration:
			nodes = append(nodes, c.lexical(s)...)
		case *syntax.ExportDeclaration:
			nodes = append(nodes, c.exports(s)...)
		default:
			nodes = append(nodes, c.statement(s))
		}
	}
	return nodes
}

func (c *converter) lexical(s *syntax.LexicalDeclaration) []*ast.Node {
	return c.declarations(lexicalOp(s.Token == token.CONST), s.List)
}

func lexicalOp(isConst bool) ast.Op {
	if isConst {
		return ast.Const
	}
	return ast.Let
}

func (c *converter) declarations(op ast.Op, list []*syntax.Binding) (nodes []*ast.Node) {
	for _, binding := range list {
		target := c.target(binding.Target)
		nodes = append(nodes, ast.Operation(ast.Declare, op, target, c.expression(binding.Initializer)).From(target))
	}
	return nodes
}

// block makes a Block of any statement.
func (c *converter) block(s syntax.Statement) *ast.Node {
	list := []syntax.Statement{s}
	if block, isBlock := s.(*syntax.BlockStatement); isBlock {
		list = block.List
	}
	return ast.Make(ast.Block, c.statements(list)...)
}

func (c *converter) statement(s syntax.Statement) *ast.Node {
	switch s := s.(type) {
	case *syntax.ExpressionStatement:
		return ast.NewStatement(c.expression(s.Expression))
	case *syntax.FunctionDeclaration:
		f := c.function(s.Function)
		return ast.Make(ast.DeclareFunction).Named(c.variable(f.Name)).Holding(f).At(c.at(s.Function.Idx0()))
	case *syntax.ClassDeclaration:
		return c.class(ast.DeclareClass, s.Class)
	case *syntax.IfStatement:
		return c.ifStatement(s)
	case *syntax.SwitchStatement:
		n := ast.Make(ast.Switch, c.expression(s.Discriminant)).At(c.at(s.Switch))
		for _, clause := range s.Body {
			test := c.expression(clause.Test)
			n.Append(ast.Make(ast.Case, test, ast.Make(ast.Block, c.statements(clause.Consequent)...)).At(c.at(clause.Case)))
		}
		return n
	case *syntax.TryStatement:
		return c.try(s)
	case *syntax.ReturnStatement:
		return ast.Make(ast.Return, c.expression(s.Argument)).At(c.at(s.Return))
	case *syntax.ThrowStatement:
		return ast.Make(ast.Throw, c.expression(s.Argument)).At(c.at(s.Throw))
	case *syntax.BranchStatement:
		return c.jump(s)
	case *syntax.LabelledStatement:
		return c.labelled(s)
	case *syntax.WithStatement:
		return ast.Make(ast.With, c.expression(s.Object), c.block(s.Body)).At(c.at(s.With))
	case *syntax.DebuggerStatement:
		return ast.Make(ast.Debugger).At(c.at(s.Debugger))
	case *syntax.ImportDeclaration:
		return c.imports(s)
	case *syntax.BlockStatement:
		return c.block(s)
	}
	return c.loop(s)
}

func (c *converter) ifStatement(s *syntax.IfStatement) *ast.Node {
	test := c.expression(s.Test)
	n := ast.Make(ast.If, test, c.block(s.Consequent), nil).From(test)
	if next, isIf := s.Alternate.(*syntax.IfStatement); isIf {
		n.SetElse(c.ifStatement(next))
	} else if s.Alternate != nil {
		n.SetElse(c.block(s.Alternate))
	}
	return n
}

func (c *converter) try(s *syntax.TryStatement) *ast.Node {
	n := ast.Make(ast.Try, c.block(s.Body), nil, nil, nil).At(c.at(s.Try))
	if s.Catch != nil {
		if s.Catch.Parameter != nil {
			n.SetCatchParam(c.target(s.Catch.Parameter))
		}
		n.SetCatch(c.block(s.Catch.Body))
	}
	if s.Finally != nil {
		n.SetFinally(c.block(s.Finally))
	}
	return n
}

func (c *converter) jump(s *syntax.BranchStatement) *ast.Node {
	n := ast.Make(ast.Break).At(c.at(s.Idx))
	if s.Token == token.CONTINUE {
		n.Kind = ast.Continue
	}
	if s.Label != nil {
		n.SetVar(c.variable(text(s.Label.Name)))
	}
	return n
}

func (c *converter) labelled(s *syntax.LabelledStatement) *ast.Node {
	body := c.block(s.Statement)
	if _, isBlock := s.Statement.(*syntax.BlockStatement); !isBlock && len(body.Statements()) == 1 {
		if body = body.First(); body.Kind == ast.DeclareFunction {
			return body // nothing can jump to its label
		}
	}
	return ast.Make(ast.Labelled, body).Named(c.variable(text(s.Label.Name))).At(c.at(s.Label.Idx))
}

func (c *converter) loop(s syntax.Statement) *ast.Node {
	switch s := s.(type) {
	case *syntax.ForStatement:
		init := c.loopStart(s.Initializer)
		return ast.Make(ast.For, init, c.expression(s.Test), c.expression(s.Update), c.block(s.Body)).At(c.at(s.For))
	case *syntax.WhileStatement:
		return ast.Make(ast.For, nil, c.expression(s.Test), nil, c.block(s.Body)).At(c.at(s.While))
	case *syntax.DoWhileStatement:
		return ast.Make(ast.DoWhile, c.block(s.Body), c.expression(s.Test)).At(c.at(s.Do))
	case *syntax.ForInStatement:
		return ast.Make(ast.ForIn, c.loopTarget(s.Into), c.expression(s.Source), c.block(s.Body)).At(c.at(s.For))
	case *syntax.ForOfStatement:
		n := ast.Make(ast.ForOf, c.loopTarget(s.Into), c.expression(s.Source), c.block(s.Body))
		return n.With(flagIf(s.Await, ast.Awaited)).At(c.at(s.For))
	}
	c.failAt(c.offset(s.Idx0()), "this statement is not understood")
	return nil
}

func (c *converter) loopStart(init syntax.ForLoopInitializer) *ast.Node {
	var declarations []*ast.Node
	switch init := init.(type) {
	case nil:
		return nil
	case *syntax.ForLoopInitializerExpression:
		return c.expression(init.Expression)
	case *syntax.ForLoopInitializerVarDeclList:
		declarations = c.declarations(ast.Var, init.List)
	case *syntax.ForLoopInitializerLexicalDecl:
		declarations = c.lexical(&init.LexicalDeclaration)
	}
	if len(declarations) == 1 {
		return declarations[0]
	}
	return ast.Make(ast.Block, declarations...)
}

func (c *converter) loopTarget(into syntax.ForInto) *ast.Node {
	switch into := into.(type) {
	case *syntax.ForIntoVar:
		return c.declarations(ast.Var, []*syntax.Binding{into.Binding})[0]
	case *syntax.ForDeclaration:
		return c.declarations(lexicalOp(into.IsConst), []*syntax.Binding{{Target: into.Target}})[0]
	}
	return c.target(into.(*syntax.ForIntoExpression).Expression)
}
