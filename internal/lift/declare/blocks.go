package declare

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

func (d *declarer) finish(c *container) {
	n := c.node
	if n.Kind == ast.For && n.Init() != nil {
		if init := n.Init().Statements(); len(init) == 0 || init[0].Kind != ast.Declare {
			n.SetInit(d.ExpressionOf(init))
		} else if len(init) == 1 {
			n.SetInit(init[0])
		}
	}
	if n.Kind != ast.Block {
		return
	}
	n.Flags = 0
	if c.before != nil {
		list := make([]*node, 0, len(n.Statements())+len(c.before))
		for k, statement := range n.Statements() {
			if list = append(list, c.before[k]...); statement.Kind != draft.Gone {
				list = append(list, statement)
			}
		}
		n.SetStatements(append(list, c.before[len(n.Statements())]...))
	}
	n.SetStatements(d.mergeLoads(n.Statements()))
	if c.isCase && !c.sharesVariables && slices.ContainsFunc(n.Statements(), isLexical) && !draft.IsFunctionDeclaration(n.Statements()[0]) {
		n.SetStatements([]*node{d.Block(n.Statements())})
	}
	// The scope of a switch is the one between its braces.
	if end := draft.Last(n.Statements()); len(d.tree.Homes[n]) > 0 && c.parent != nil && draft.IsSwitchScope(n) {
		first := draft.LastSwitch(n).Cases()[0].Body()
		first.SetStatements(slices.Concat(n.Statements()[:len(n.Statements())-1], first.Statements()))
		n.SetStatements([]*node{end})
	}
	if len(c.neverInitialized) > 0 {
		d.leaveBefore(c)
	}
}

func isLexical(n *node) bool { return n.Kind == ast.Declare && n.Op != ast.Var }

// leaveBefore declares variables where execution never gets, since V8 never initializes them either.
func (d *declarer) leaveBefore(c *container) {
	n := c.node
	switch {
	case !draft.Completes(n.Statements()) || c.parent == nil && (d.Info.Form == heap.Script || d.Info.Form == heap.ModuleForm):
	case c.parent == nil && d.Info.Form != heap.StaticInitializer:
		n.Append(d.Make(ast.Return, ast.NoOffset, nil))
	default:
		exit, labelled := d.Make(ast.Break, ast.NoOffset), d.Make(ast.Labelled, ast.NoOffset, d.Block(nil))
		exit.SetVar(&d.tree.NewLabel(ir.None, ast.NoOffset).Variable)
		labelled.SetVar(exit.Var())
		labelled.Body().SetStatements(slices.Concat(n.Statements(), []*node{exit}, c.neverInitialized))
		n.SetStatements([]*node{labelled})
		return
	}
	n.Append(c.neverInitialized...)
}

// mergeLoads makes `const { a, b } = o` of two declarations, which have the same instructions.
func (d *declarer) mergeLoads(list []*node) []*node {
	merged := list[:0]
	for _, n := range list {
		previous := draft.Last(merged)
		if n.Kind != ast.Declare || !previous.Is(ast.Declare) || previous.Op != n.Op || n.Op == ast.Var {
			merged = append(merged, n)
			continue
		}
		first, source := d.loadOf(previous)
		second, other := d.loadOf(n)
		if first == nil || second == nil || !draft.SameLeaf(source, other) || draft.Last(first.Members()).Is(ast.Spread) || draft.Last(second.Members()).Is(ast.Spread) {
			merged = append(merged, n)
			continue
		}
		first.Append(second.Members()...)
		previous.SetTarget(first)
		previous.SetValue(source)
	}
	return merged
}

func (d *declarer) loadOf(declaration *node) (pattern, source *node) {
	target, value := declaration.Target(), declaration.Value()
	switch {
	case value == nil:
	case target.Kind == ast.ObjectPattern && draft.IsOwnLeaf(value):
		return target, value
	case target.Kind == ast.Identifier && value.Kind == ast.Member && draft.IsOwnLeaf(value.Object()) && value.Key().Kind == ast.String &&
		(target.Var().Name == "" || target.Var().Name == value.Key().Text()):
		return d.Make(ast.ObjectPattern, value.Origin.Offset, d.Property(ast.Init, value.Key(), target, value.Origin.Offset)), value.Object()
	}
	return nil, nil
}
