package check

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// shape checks one node and what stands in its parts, and says whether to look below it.
func (c *checker) shape(n *ast.Node) bool {
	if !c.require(!c.seen[n], n, "it is in the tree twice") {
		return false
	}
	c.seen[n] = true
	isFinished := n.Kind < ast.FirstPrivateKind && n.Flags < ast.FirstPrivateFlag
	if !c.require(isFinished, n, "a pass left its own kind or flag") || !c.holdings(n) {
		return false
	}
	c.require(!n.Origin.IsKnown() || int(n.Origin.Function) < len(c.program.Functions), n, "its origin is no function")
	for index, part := range ast.PartsOf(n.Kind) {
		if !part.IsList() {
			c.require(index < len(n.Parts()) && n.Part(part) != nil || isOptional(n, part), n, "a part is missing")
		}
	}
	for index, part := range n.Parts() {
		if which := n.PartOf(index); part != nil {
			c.require(fits(n, which, part), n, "a "+part.Kind.String()+" stands where it cannot")
		} else {
			c.require(!which.IsList(), n, "its list has a nil")
		}
	}
	if n.Kind == ast.Declare && n.Value() == nil {
		c.require(n.Op >= ast.Var && n.Op <= ast.AwaitUsing, n, "it has no keyword")
	}
	return true
}

// holdings checks a node's variable and function.
func (c *checker) holdings(n *ast.Node) bool {
	switch n.Kind {
	case ast.Identifier, ast.PrivateName, ast.Labelled:
		return c.require(n.Var() != nil, n, "it has no variable")
	case ast.Closure, ast.DeclareFunction:
		f := n.Func()
		isWhole := c.require(f != nil && f.Body.Is(ast.Block), n, "it has no body") &&
			c.require(!c.spelt[f], n, "its function is in the tree twice")
		c.spelt[f] = true
		return isWhole && c.require(!slices.ContainsFunc(f.Params, isNoElement), n, "a parameter is no target")
	}
	return c.require(len(n.Parts()) == 0 || len(ast.PartsOf(n.Kind)) > 0, n, "it has parts, and its kind has none")
}

func isOptional(n *ast.Node, part ast.Part) bool {
	switch part {
	case ast.ElsePart:
		return n.Kind == ast.If
	case ast.OperandPart:
		return n.Kind == ast.Yield
	case ast.TestPart:
		return n.Kind == ast.For || n.Kind == ast.Case
	case ast.KeyPart:
		return n.Op == ast.StaticBlock
	case ast.ValuePart:
		return n.Kind == ast.Declare || n.Kind == ast.Return || n.Op == ast.Field
	case ast.SourcePart:
		return n.Kind == ast.Export
	case ast.CatchPart:
		return n.Finally() != nil
	case ast.InitPart, ast.StepPart, ast.CatchParamPart, ast.FinallyPart, ast.HeritagePart, ast.AttributesPart,
		ast.OldNamePart, ast.NewNamePart:
		return true
	}
	return false
}

// fits reports whether a node can be a given part of its parent.
func fits(parent *ast.Node, which ast.Part, n *ast.Node) bool {
	switch which {
	case ast.StatementsPart:
		return n.Kind.IsStatement() && n.Kind != ast.Case && n.Kind != ast.Specifier
	case ast.BodyPart, ast.CatchPart, ast.FinallyPart:
		return n.Kind == ast.Block || parent.Kind == ast.Labelled && n.Kind.IsStatement()
	case ast.ThenPart, ast.ElsePart:
		if parent.Kind == ast.If {
			return n.Kind == ast.Block || n.Kind == ast.If && which == ast.ElsePart
		}
	case ast.CasesPart:
		return n.Kind == ast.Case
	case ast.SpecifiersPart:
		return n.Kind == ast.Specifier
	case ast.MembersPart:
		return n.Kind == ast.Property || n.Kind == ast.Spread || n.Kind == ast.Comment
	case ast.InitPart:
		return n.Kind == ast.Declare || n.Kind == ast.Block || isExpression(n)
	case ast.TargetPart, ast.CatchParamPart:
		return isTarget(n) || n.Kind == ast.Declare && parent.Kind.IsLoop()
	case ast.ElementsPart, ast.ArgsPart:
		return fitsList(parent, n)
	case ast.KeyPart, ast.LeftPart:
		return isExpression(n) || n.Kind == ast.PrivateName
	case ast.CalleePart, ast.ObjectPart:
		return isExpression(n) || n.Kind == ast.Super
	case ast.ValuePart, ast.OperandPart:
		mayBePattern := parent.Kind == ast.Property || parent.Kind == ast.Spread
		return isExpression(n) || mayBePattern && !isNoElement(n) || parent.Kind == ast.ExportDefault && n.Func() != nil
	}
	return isExpression(n)
}

func fitsList(parent, n *ast.Node) bool {
	switch parent.Kind {
	case ast.ArrayPattern:
		return n.Kind == ast.Hole || !isNoElement(n)
	case ast.Sequence, ast.Template:
		return isExpression(n)
	}
	return isExpression(n) || n.Kind == ast.Spread || n.Kind == ast.Hole && parent.Kind == ast.Array
}

func isExpression(n *ast.Node) bool {
	switch n.Kind {
	case ast.PrivateName, ast.Super, ast.Hole, ast.Property, ast.Spread:
		return false
	}
	return n.Kind < ast.ArrayPattern
}

// isTarget allows a call, which old code may assign to and which then throws.
func isTarget(n *ast.Node) bool {
	return n.Is(ast.Identifier) || n.Is(ast.Member) || n.Is(ast.Call) || n != nil && n.Kind.IsPattern()
}

func isNoElement(n *ast.Node) bool { return !isTarget(n) && !n.Is(ast.Default) && !n.Is(ast.Spread) }
