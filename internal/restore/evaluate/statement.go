package evaluate

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// ending is how a statement ends. A frame has the label or the result that goes with it.
type ending uint8

const (
	proceeds ending = iota
	breaks
	continues
	returns
)

type statement func(*frame) ending

func nothing(*frame) ending { return proceeds }

func discard(e expression) statement {
	return func(f *frame) ending {
		e(f)
		return proceeds
	}
}

func (c *compiler) statement(n *ast.Node) statement {
	if n == nil {
		return nothing
	}
	if !n.Kind.IsStatement() {
		return discard(c.expression(n))
	}
	c.size++
	switch n.Kind {
	case ast.Comment:
		return nothing
	case ast.Block:
		return c.block(n.Statements())
	case ast.Expression:
		return discard(c.expression(n.Value()))
	case ast.Declare, ast.DeclareFunction:
		return c.declaration(n)
	case ast.If:
		test, then, otherwise := c.expression(n.Test()), c.statement(n.Then()), c.statement(n.Else())
		return func(f *frame) ending {
			if test(f).isTruthy() {
				return then(f)
			}
			return otherwise(f)
		}
	case ast.For, ast.DoWhile:
		return c.loop(n, nil)
	case ast.Labelled:
		return c.labelled(n)
	case ast.Break, ast.Continue:
		label, how := n.Var(), breaks
		if n.Kind == ast.Continue {
			how = continues
		}
		return func(f *frame) ending {
			f.label = label
			return how
		}
	case ast.Return:
		result := c.optional(n.Value(), value{})
		return func(f *frame) ending {
			f.result = result(f)
			return returns
		}
	case ast.Try:
		if param := n.CatchParam(); n.Finally() == nil && (param == nil || param.Kind == ast.Identifier) {
			return c.try(n)
		}
	}
	return discard(c.unknown("it has syntax of the kind %v", n.Kind))
}

func (c *compiler) optional(n *ast.Node, otherwise value) expression {
	if n == nil {
		return constant(otherwise)
	}
	return c.expression(n)
}

func (c *compiler) block(nodes []*ast.Node) statement {
	var hoisted, others []statement
	for _, n := range nodes {
		if n.Kind == ast.DeclareFunction {
			hoisted = append(hoisted, c.statement(n))
		} else {
			others = append(others, c.statement(n))
		}
	}
	all := slices.Concat(hoisted, others)
	return func(f *frame) ending {
		for _, s := range all {
			if how := s(f); how != proceeds {
				return how
			}
		}
		return proceeds
	}
}

func (c *compiler) declaration(n *ast.Node) statement {
	var initial expression
	v := n.Var()
	switch {
	case n.Kind == ast.DeclareFunction:
		initial = c.closure(n.Func())
	case !n.Target().Is(ast.Identifier) || n.Op == ast.Using || n.Op == ast.AwaitUsing:
		return discard(c.unknown("it has a declaration that is not plain"))
	case n.Op == ast.Var && n.Value() == nil:
		return nothing
	default:
		v, initial = n.Target().Var(), c.optional(n.Value(), value{})
	}
	write := c.write(v, true)
	return func(f *frame) ending {
		write(f, initial(f))
		return proceeds
	}
}

func (c *compiler) loop(n *ast.Node, label *ast.Variable) statement {
	c.loops++
	before := c.size
	start, test := c.statement(n.Init()), c.optional(n.Test(), booleanValue(true))
	step, body := c.statement(n.Step()), c.statement(n.Body())
	c.loops--
	m, size, testsFirst := c.m, c.size-before, n.Kind == ast.For
	return func(f *frame) ending {
		start(f)
		for skipsTest := !testsFirst; skipsTest || test(f).isTruthy(); skipsTest = false {
			m.spend(size)
			switch how := body(f); {
			case how == breaks && f.label == nil:
				return proceeds
			case how != proceeds && (how != continues || f.label != nil && f.label != label):
				return how
			}
			step(f)
		}
		return proceeds
	}
}

func (c *compiler) labelled(n *ast.Node) statement {
	var body statement
	if n.Body().Is(ast.For) || n.Body().Is(ast.DoWhile) {
		body = c.loop(n.Body(), n.Var())
	} else {
		body = c.statement(n.Body())
	}
	return func(f *frame) ending {
		if how := body(f); how != breaks || f.label != n.Var() {
			return how
		}
		return proceeds
	}
}

// stepsOfThrow is about what a panic costs.
const stepsOfThrow = 1000

func (c *compiler) try(n *ast.Node) statement {
	m, body, handler := c.m, c.statement(n.Body()), c.statement(n.Catch())
	attempt := func(f *frame) (how ending, threw bool) {
		depth := m.depth
		defer func() {
			problem := recover()
			if _, threw = problem.(thrown); problem != nil && !threw {
				panic(problem)
			}
			m.depth = depth
		}()
		return body(f), false
	}
	return func(f *frame) ending {
		if how, threw := attempt(f); !threw {
			return how
		}
		m.spend(stepsOfThrow)
		return handler(f)
	}
}
