package conduct

import "github.com/jscls/jscls/internal/js/ast"

// ending is how a statement ends. The path has the label or the result that goes with it.
type ending uint8

const (
	proceeds ending = iota
	breaks
	continues
	returns
)

func (p *path) call(f *ast.Function, arguments []symbol) symbol {
	if f.Async || f.Generator {
		panic(tooHard{})
	}
	for index, param := range f.Params {
		value := undefined
		if index < len(arguments) {
			value = arguments[index]
		}
		p.declare(param, value)
	}
	if f.Self != nil {
		p.variables[f.Self] = symbol{function: f}
	}
	if p.statement(f.Body) != returns {
		return undefined
	}
	return p.result
}

func (p *path) declare(target *ast.Node, value symbol) {
	if target.Kind != ast.Identifier {
		panic(tooHard{})
	}
	p.variables[target.Var()] = value
}

func (p *path) statement(n *ast.Node) ending {
	p.step()
	switch {
	case n == nil, n.Kind == ast.Comment, n.Kind == ast.DeclareFunction:
	case !n.Kind.IsStatement():
		p.expression(n)
	case n.Kind == ast.Expression:
		p.expression(n.Value())
	case n.Kind == ast.Declare && n.Op <= ast.Const:
		if n.Value() != nil || n.Op != ast.Var {
			p.declare(n.Target(), p.expression(n.Value()))
		}
	case n.Kind == ast.Debugger:
		p.event("debugger")
	default:
		return p.control(n)
	}
	return proceeds
}

func (p *path) control(n *ast.Node) ending {
	switch n.Kind {
	case ast.Block:
		return p.block(n.Statements())
	case ast.If:
		if p.holds(p.expression(n.Test())) {
			return p.statement(n.Then())
		}
		return p.statement(n.Else())
	case ast.Return:
		p.result = p.expression(n.Value())
		return returns
	case ast.Break:
		p.label = n.Var()
		return breaks
	case ast.Continue:
		if n.Var() == nil {
			return continues
		}
	case ast.Labelled:
		if how := p.statement(n.Body()); how != breaks || p.label != n.Var() {
			return how
		}
		return proceeds
	case ast.For:
		return p.loop(n)
	case ast.Try:
		if n.Finally() == nil {
			return p.try(n)
		}
	}
	panic(tooHard{})
}

func (p *path) block(statements []*ast.Node) ending {
	for _, statement := range statements {
		if statement.Kind == ast.DeclareFunction {
			p.variables[statement.Var()] = p.expression(statement)
		}
	}
	for _, statement := range statements {
		if how := p.statement(statement); how != proceeds {
			return how
		}
	}
	return proceeds
}

func (p *path) loop(n *ast.Node) ending {
	p.statement(n.Init())
	for turn := 0; n.Test() == nil || p.holds(p.expression(n.Test())); turn++ {
		if turn == mostTurns {
			panic(cut{})
		}
		if how := p.statement(n.Body()); how == breaks && p.label == nil {
			break
		} else if how == breaks || how == returns {
			return how
		}
		p.statement(n.Step())
	}
	return proceeds
}

// try has two ways: the body runs to its end, or it throws at once.
func (p *path) try(n *ast.Node) ending {
	throws := p.event("try")
	if !p.holds(throws) {
		return p.statement(n.Body())
	}
	if n.CatchParam() != nil {
		p.declare(n.CatchParam(), throws)
	}
	return p.statement(n.Catch())
}
