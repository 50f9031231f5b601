package draft

import (
	"slices"
	"sort"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// Label is a place that jumps lead to. Every jump is at first a `break` out of a block that
// ends there, which is always right; most then turn out to be an `if`, an operator or a loop's.
type Label struct {
	ast.Variable
	Target  ir.Value
	Jumps   []*ast.Node // Break nodes, in order; those that are settled stay until they are passed
	End     int32       // of the loop or switch that it names, as an offset
	IsNamed bool        // a jump has to name it
}

// NewLabel makes a label for the instruction at an offset.
func (t *Tree) NewLabel(target ir.Value, offset int32) *Label {
	l := &Label{Target: target}
	l.Key, l.Scratch = ast.Key{Kind: ast.Label, Function: t.arena.function, Offset: offset}, int32(len(t.Labels))
	t.Labels = append(t.Labels, l)
	return l
}

// LabelOf returns the label that a jump, a labelled block, a loop or a switch has.
func (t *Tree) LabelOf(n *ast.Node) *Label { return t.Labels[n.Var().Scratch] }

func (l *Label) isOpen(jump *ast.Node) bool {
	return jump.Kind == ast.Break && jump.Var() == &l.Variable
}

// OpenFrom returns the jumps from an offset on that are not settled.
func (l *Label) OpenFrom(offset int32) []*ast.Node {
	first := sort.Search(len(l.Jumps), func(k int) bool { return l.Jumps[k].Origin.Offset >= offset })
	open := slices.DeleteFunc(l.Jumps[first:], func(jump *ast.Node) bool { return !l.isOpen(jump) })
	l.Jumps = l.Jumps[:first+len(open)]
	return open
}

// HasOpenFrom is openFrom for asking often.
func (l *Label) HasOpenFrom(offset int32) bool {
	for len(l.Jumps) > 0 && !l.isOpen(Last(l.Jumps)) {
		l.Jumps = l.Jumps[:len(l.Jumps)-1]
	}
	return len(l.Jumps) > 0 && Last(l.Jumps).Origin.Offset >= offset
}

// Settle takes out the jumps to the end of a list that its structure can stand for. Unless
// forced, it keeps those that the source spelt out.
func (t *Tree) Settle(list []*ast.Node, l *Label, force bool) []*ast.Node {
	list = t.settleEnd(list, l, force)
	var hoisted []*ast.Node
	for k := len(list) - 2; k >= 0 && l.HasOpenFrom(0); k-- {
		n := list[k]
		if n.Kind != ast.If || n.Else() != nil {
			continue
		}
		then := n.Then()
		jump := Last(then.Statements())
		if jump == nil || !l.isOpen(jump) || jump.Has(IsInSource) && !force {
			continue
		}
		rest := list[k+1:]
		if slices.ContainsFunc(rest, NeedsItsScope) {
			break
		}
		rest, hoisted = takeHoisted(rest, hoisted, jump.Origin.Offset)
		list = list[: k+1 : k+1]
		then.SetStatements(t.Settle(then.Statements(), l, force))
		if len(then.Statements()) == 0 && then.Origin.Offset == ast.NoOffset {
			n.SetTest(t.arena.Condition(n.Test(), true))
			n.SetThen(t.arena.BodyOf(rest))
		} else {
			n.SetElse(t.arena.BodyOf(rest))
		}
	}
	if len(hoisted) > 0 {
		list = slices.Insert(list, len(list)-1, hoisted...)
	}
	return list
}

// settleEnd goes into the last statement, whose end is that of the list.
func (t *Tree) settleEnd(list []*ast.Node, l *Label, force bool) []*ast.Node {
	n := Last(list)
	into := func(blocks ...*ast.Node) {
		for _, block := range blocks {
			if block != nil {
				block.SetStatements(t.Settle(block.Statements(), l, force))
			}
		}
	}
	switch {
	case n == nil || !l.HasOpenFrom(n.Origin.Offset):
	case l.isOpen(n):
		n.Kind = Gone
		return t.settleEnd(list[:len(list)-1], l, force)
	case n.Kind == ast.If:
		wasEmpty := len(n.Then().Statements()) == 0
		if into(n.Else(), n.Then()); !wasEmpty && len(n.Then().Statements()) == 0 && n.Else() == nil {
			n.SetTest(t.arena.Condition(n.Test(), true))
		}
	case n.Kind == ast.Block:
		into(n)
	case n.Kind == ast.Labelled:
		into(n.Body())
	case n.Kind == ast.With:
		into(n.Body())
	case n.Kind == ast.Try:
		into(n.Catch(), n.Body())
	case n.Kind.IsLoop() || n.Kind == ast.Switch:
		for _, jump := range l.OpenFrom(n.Origin.Offset) {
			if jump.Origin.Offset < t.LabelOf(n).End {
				jump.SetVar(n.Var())
			}
		}
	}
	return list
}

// SettleLabelled takes out what jumps to a labelled block it can, and reports whether that was all of them.
func (t *Tree) SettleLabelled(n *ast.Node) bool {
	l, inner := t.LabelOf(n), n.Body()
	inner.SetStatements(t.Settle(inner.Statements(), l, true))
	return !l.HasOpenFrom(0)
}
