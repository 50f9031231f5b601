package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

// exits says which jumps have a shorter spelling at some place.
type exits struct {
	// falls are the labels that a `break` of is the same as reaching the end of the list.
	falls []*ast.Variable
	// breaks are those that a plain `break` can stand for.
	breaks []*ast.Variable
	// loop is the label of the innermost loop. continues are the labels that a `break` of is its `continue`.
	loop      *ast.Variable
	continues []*ast.Variable
	// endsTurn says that the end of the list is that of the loop's body.
	endsTurn bool
}

func (e exits) inMiddle() exits {
	e.falls, e.endsTurn = nil, false
	return e
}

func (e exits) isFall(n *ast.Node) bool {
	return n.Is(ast.Break) && n.Var() != nil && slices.Contains(e.falls, n.Var()) ||
		e.endsTurn && n.Is(ast.Continue) && (n.Var() == nil || n.Var() == e.loop)
}

// simplify makes `if`, `switch`, `break` and `continue` of the labelled blocks of a structured machine.
func simplify(list []*ast.Node, e exits) []*ast.Node {
	return dropLabels(shorten(branches(list, nil), e))
}

// branches makes `if` and `switch` of the jumps to the ends of blocks, from the inside out.
func branches(list []*ast.Node, falls []*ast.Variable) (done []*ast.Node) {
	for index := 0; index < len(list); index++ {
		n := list[index]
		if chosen := asSwitch(n, list[index+1:]); chosen != nil {
			n, list = chosen, list[:index+1]
		}
		done = append(done, branchesIn(n)...)
	}
	return intoBranches(done, exits{falls: falls})
}

func branchesIn(n *ast.Node) []*ast.Node {
	if n.Kind == ast.Labelled && n.Body().Is(ast.Block) {
		body := branches(n.Body().Statements(), []*ast.Variable{n.Var()})
		if jumpsTo(n.Var(), body...) == 0 {
			return body
		}
		n.Body().SetStatements(body)
		return one(n)
	}
	for index, part := range n.Parts() {
		switch which := n.PartOf(index); {
		case part == nil || !part.Kind.IsStatement() || which == ast.InitPart || which == ast.TargetPart:
		case part.Kind == ast.Block:
			part.SetStatements(branches(part.Statements(), nil))
		default:
			branchesIn(part)
		}
	}
	return one(n)
}

// intoBranches drops the jumps that only skip the rest of a list, by making that an `else`.
func intoBranches(list []*ast.Node, e exits) []*ast.Node {
	if len(e.falls) == 0 {
		return list
	}
	list = dropFall(list, e)
	for index := len(list) - 2; index >= 0; index-- {
		n := list[index]
		if !n.Is(ast.If) || n.Else() != nil || effect.Completes(n.Then()) || !endsInFall(n.Then(), e) {
			continue
		}
		n.Then().SetStatements(intoBranches(n.Then().Statements(), e))
		n.SetElse(block(n, list[index+1:]...))
		list = append(list[:index], tidyIf(n)...)
	}
	return list
}

func endsInFall(n *ast.Node, e exits) bool {
	switch {
	case n.Is(ast.Block):
		return slices.ContainsFunc(n.Statements(), func(n *ast.Node) bool { return endsInFall(n, e) })
	case n.Is(ast.If):
		return endsInFall(n.Then(), e) || endsInFall(n.Else(), e)
	}
	return e.isFall(n)
}

// dropFall drops such a jump from each end of a list.
func dropFall(list []*ast.Node, e exits) []*ast.Node {
	n := last(list)
	inner := func(parts ...*ast.Node) {
		for _, part := range parts {
			if part.Is(ast.If) {
				part.Become(block(part, part.Shallow()))
			}
			if part != nil {
				part.SetStatements(intoBranches(part.Statements(), e))
			}
		}
	}
	switch {
	case e.isFall(n):
		return intoBranches(list[:len(list)-1], e)
	case n.Is(ast.If):
		inner(n.Then(), n.Else())
		return append(list[:len(list)-1], tidyIf(n)...)
	case n.Is(ast.Try):
		inner(n.Body(), n.Catch())
	case n.Is(ast.Labelled) && n.Body().Is(ast.Block):
		inner(n.Body())
	}
	return list
}

// tidyIf takes away an empty branch, and makes `else if`.
func tidyIf(n *ast.Node) []*ast.Node {
	if n.Else().Is(ast.Block) && len(n.Else().Statements()) == 0 {
		n.SetElse(nil)
	}
	isNegated := n.Test().IsOp(ast.Unary, ast.Not) && n.Else().Is(ast.Block) && !only(n.Else()).Is(ast.If)
	if otherwise := n.Else(); otherwise != nil && (len(n.Then().Statements()) == 0 || isNegated) {
		if otherwise.Is(ast.If) {
			otherwise = block(n, otherwise)
		}
		n.SetParts([]*ast.Node{not(n.Test()), otherwise, n.Then()})
		if len(n.Else().Statements()) == 0 {
			n.SetElse(nil)
		}
	}
	if lone := only(n.Else()); lone.Is(ast.If) {
		n.SetElse(lone)
	}
	return one(n)
}

func jumpsTo(label *ast.Variable, list ...*ast.Node) (count int) {
	for _, statement := range list {
		walkOwn(statement, func(n *ast.Node) bool {
			if (n.Kind == ast.Break || n.Kind == ast.Continue) && n.Var() == label {
				count++
			}
			return n.Kind.IsStatement()
		})
	}
	return count
}

// shorten takes the labels from the jumps that need none, and drops those that do nothing.
func shorten(list []*ast.Node, e exits) (done []*ast.Node) {
	for index, n := range list {
		here := e
		if next := nth(list, index+1); next != nil && !e.isFall(next) || index < len(list)-2 {
			if here = e.inMiddle(); next.Is(ast.Break) && next.Var() != nil {
				here.falls = []*ast.Variable{next.Var()}
			}
		}
		if here.isFall(n) {
			continue
		}
		done = append(done, shortenIn(n, here)...)
	}
	return done
}

func shortenIn(n *ast.Node, e exits) []*ast.Node {
	inside := func(part *ast.Node, e exits) {
		if part.Is(ast.Block) {
			part.SetStatements(shorten(part.Statements(), e))
		} else if part != nil {
			shortenIn(part, e)
		}
	}
	switch {
	case n.Kind == ast.Break && slices.Contains(e.breaks, n.Var()):
		n.SetVar(nil)
	case n.Kind == ast.Break && slices.Contains(e.continues, n.Var()), n.Kind == ast.Continue && n.Var() == e.loop:
		n.Kind = ast.Continue
		n.SetVar(nil)
	case n.Kind == ast.Labelled && n.Body().Kind.IsLoop():
		shortenLoop(n.Body(), n.Var(), e)
	case n.Kind.IsLoop():
		shortenLoop(n, nil, e)
	case n.Kind == ast.Labelled:
		if e.falls = append(slices.Clip(e.falls), n.Var()); e.endsTurn {
			e.continues = append(slices.Clip(e.continues), n.Var())
		}
		inside(n.Body(), e)
	case n.Kind == ast.Switch:
		for index, clause := range n.Cases() {
			within := e.inMiddle()
			if within.breaks = e.falls; index == len(n.Cases())-1 {
				within.falls = e.falls
			}
			inside(clause.Body(), within)
		}
	case n.Kind == ast.Try:
		inside(n.Body(), e)
		inside(n.Catch(), e)
		inside(n.Finally(), e.inMiddle())
	case n.Kind == ast.If:
		inside(n.Then(), e)
		inside(n.Else(), e)
		return tidyIf(n)
	case n.Kind == ast.Block:
		inside(n, e)
	}
	return one(n)
}

func shortenLoop(loop *ast.Node, label *ast.Variable, outer exits) {
	takeStep(loop, label)
	e := exits{breaks: outer.falls, loop: label, endsTurn: true}
	loop.Body().SetStatements(shorten(loop.Body().Statements(), e))
}

// takeStep moves what ends each turn of a machine's loop into its head, if a `continue` or a counter shows that
// it was there.
func takeStep(loop *ast.Node, label *ast.Variable) {
	list := loop.Body().Statements()
	end := len(list) - 1
	if label == nil || loop.Kind != ast.For || loop.Step() != nil || !last(list).Is(ast.Continue) || last(list).Var() != label {
		return
	}
	start := end
	for start > 0 && expressionOf(list[start-1]) != nil && !suspends(list[start-1]) {
		start--
	}
	if !nth(list, start-1).Is(ast.Labelled) {
		if start = end - 1; !expressionOf(nth(list, start)).Is(ast.Update) {
			return
		}
	}
	if start == end || jumpsTo(label, list...) != 1 || jumpsTo(nil, list...) != jumpsTo(nil, list[:start]...) {
		return
	}
	step := list[start].Value()
	if end-start > 1 {
		step = ast.Make(ast.Sequence).From(step)
		for _, statement := range list[start:end] {
			step.Append(statement.Value())
		}
	}
	loop.SetStep(step)
	loop.Body().SetStatements(list[:start])
	// A `break` of a block that now ends the turn is a `continue`, also from an inner loop.
	for inner := last(list[:start]); inner.Is(ast.Labelled) && inner.Body().Is(ast.Block); inner = last(inner.Body().Statements()) {
		walkOwn(inner.Body(), func(n *ast.Node) bool {
			if n.Kind == ast.Break && n.Var() == inner.Var() && !last(inner.Body().Statements()).Body().Is(ast.For) {
				n.Kind = ast.Continue
				n.SetVar(label)
			}
			return n.Kind.IsStatement()
		})
	}
}

// dropLabels takes away the labels that no jump names.
func dropLabels(list []*ast.Node) []*ast.Node {
	isNamed := map[*ast.Variable]bool{}
	holder := ast.Make(ast.Block, list...)
	walkOwn(holder, func(n *ast.Node) bool {
		if n.Kind == ast.Break || n.Kind == ast.Continue {
			isNamed[n.Var()] = true
		}
		return n.Kind.IsStatement()
	})
	var flatten func(list []*ast.Node) []*ast.Node
	flatten = func(list []*ast.Node) (done []*ast.Node) {
		for _, n := range list {
			switch lone := only(n.Body()); {
			case n.Kind == ast.Labelled && !isNamed[n.Var()] && n.Body().Is(ast.Block):
				done = append(done, flatten(n.Body().Statements())...)
			case n.Kind == ast.Labelled && !isNamed[n.Var()]:
				done = append(done, n.Body())
			case n.Kind == ast.Labelled && lone.Is(ast.Labelled) && lone.Body().Kind.IsLoop():
				joinLabels(n, lone)
				done = append(done, n)
			default:
				done = append(done, n)
			}
		}
		return done
	}
	walkOwn(holder, func(n *ast.Node) bool {
		if n.Kind == ast.Block {
			n.SetStatements(flatten(n.Statements()))
		}
		return n.Kind.IsStatement()
	})
	return holder.Statements()
}

// joinLabels makes one label of a block's and that of the loop which is all that it holds.
func joinLabels(outer, inner *ast.Node) {
	outer.SetBody(inner.Body())
	walkOwn(outer.Body(), func(n *ast.Node) bool {
		if n.Var() == inner.Var() {
			n.SetVar(outer.Var())
		}
		return n.Kind.IsStatement()
	})
}
