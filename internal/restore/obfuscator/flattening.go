package obfuscator

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

var (
	nextCase   = match.Expression(`$order[$counter++]`)
	splitOrder = match.Expression(`$text.split("|")`)
)

// Flattening puts the cases of `while (true) switch (order[i++])` in their order.
var Flattening = step("flattened control flow", func(c *transform.Context) {
	c.Scopes()
	unused := helpers{}
	c.Main.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		if !slices.ContainsFunc(list, func(n *ast.Node) bool { return dispatcherOf(n) != nil }) {
			return list
		}
		var done []*ast.Node
		for index, statement := range list {
			const farthest = 6 // that the decompiler puts other declarations between
			straight, isUndone := dispatcherOf(statement).undo(c, list[max(index-farthest, 0):index], unused)
			if !isUndone {
				straight = []*ast.Node{statement}
			}
			done = append(done, straight...)
		}
		return done
	})
	unused.sweep(c)
})

// jump is where a case goes.
type jump uint8

const (
	elsewhere jump = iota
	toNextCase
	outOfLoop
)

// dispatcher is an endless loop around a switch.
type dispatcher struct {
	loop, choice   *ast.Node
	label          *ast.Variable
	order, counter *ast.Variable
	afterSwitch    jump
}

func dispatcherOf(statement *ast.Node) *dispatcher {
	d := dispatcher{loop: statement, afterSwitch: toNextCase}
	if statement.Kind == ast.Labelled {
		d.label, d.loop = statement.Var(), statement.Body()
	}
	if d.loop.Kind != ast.For || d.loop.Test() != nil || d.loop.Step() != nil || !d.loop.Body().First().Is(ast.Switch) {
		return nil
	}
	body := d.loop.Body().Statements()
	if len(body) == 2 && body[1].Kind == ast.Break && (body[1].Var() == nil || body[1].Var() == d.label) {
		d.afterSwitch = outOfLoop
	} else if len(body) != 1 {
		return nil
	}
	found := nextCase.Match(body[0].Discriminant())
	if found == nil {
		return nil
	}
	d.choice, d.order, d.counter = body[0], found.Node("order").Var(), found.Node("counter").Var()
	return new(d)
}

// undo returns the statements that the loop comes to.
func (d *dispatcher) undo(c *transform.Context, before []*ast.Node, unused helpers) (straight []*ast.Node, isUndone bool) {
	if d == nil {
		return nil, false
	}
	if head := d.loop.Init(); head.Is(ast.Block) {
		straight = slices.Clone(head.Statements())
	} else if head.Is(ast.Declare) {
		straight = []*ast.Node{head}
	} else if head != nil {
		return nil, false
	}
	order, starts := d.readOrder(c.Scopes(), slices.Concat(before, straight)), d.starts()
	if order == nil || starts == nil {
		return nil, false
	}
	isTaken := map[*ast.Node]bool{}
	for index, label := range append(order, "") {
		start, isThere := starts[label]
		want := toNextCase
		if index == len(order) {
			want = outOfLoop
		} else if !isThere {
			return nil, false
		}
		statements, isStraight := d.straighten(d.from(start), want)
		if !isStraight || !takeAll(statements, isTaken) {
			return nil, false
		}
		if straight = append(straight, statements...); !effect.Completes(ast.Make(ast.Block, statements...)) {
			break
		}
	}
	if !d.hasAllDeclarations(isTaken) {
		return nil, false
	}
	unused.add(d.order)
	unused.add(d.counter)
	c.Changed()
	return straight, true
}

// readOrder needs both variables to be set just before the loop, and to be used by it alone.
func (d *dispatcher) readOrder(scopes *scope.Analysis, before []*ast.Node) (order []string) {
	list, counter := scopes.Of(d.order), scopes.Of(d.counter)
	if onlyValue(list) == nil || list.Reads != 1 || !isPrivate(counter) || counter.Reads != 1 || counter.Writes != 2 {
		return nil
	}
	startsAtZero := false
	for _, statement := range before {
		v, value := definition(statement)
		startsAtZero = startsAtZero || v == d.counter && value.IsNumber(0)
		if v != d.order {
			continue
		}
		if found := splitOrder.Match(value); found != nil && isText(found.Node("text")) {
			order = strings.Split(found.Node("text").Text(), "|")
		} else if isListOfTexts(value) {
			for _, element := range value.Elements() {
				order = append(order, element.Text())
			}
		}
	}
	if !startsAtZero || slices.Contains(order, "") {
		return nil
	}
	return order
}

func isListOfTexts(n *ast.Node) bool {
	return n.Is(ast.Array) && !slices.ContainsFunc(n.Elements(), func(n *ast.Node) bool { return !isText(n) })
}

// starts has the index of the case for each label, and for "" that of the default.
func (d *dispatcher) starts() map[string]int {
	starts := map[string]int{"": len(d.choice.Cases())}
	for index, clause := range slices.Backward(d.choice.Cases()) {
		if test := clause.Test(); test != nil && (!isText(test) || test.Text() == "") {
			return nil
		}
		starts[clause.Test().Text()] = index
	}
	return starts
}

// from returns the statements of a case and of those that it falls into, with a jump at their end.
func (d *dispatcher) from(start int) (statements []*ast.Node) {
	for _, clause := range d.choice.Cases()[start:] {
		if statements = append(statements, clause.Body().Statements()...); !effect.Completes(clause.Body()) {
			return statements
		}
	}
	return append(statements, ast.Make(ast.Break))
}

func (d *dispatcher) jumpOf(n *ast.Node) jump {
	switch {
	case n.Is(ast.Continue) && (n.Var() == nil || n.Var() == d.label):
		return toNextCase
	case n.Is(ast.Break) && n.Var() == nil:
		return d.afterSwitch
	case n.Is(ast.Break) && n.Var() == d.label:
		return outOfLoop
	}
	return elsewhere
}

// straighten takes the wanted jumps out of statements that never complete. It changes no node.
func (d *dispatcher) straighten(list []*ast.Node, want jump) (straight []*ast.Node, isStraight bool) {
	for index, statement := range list {
		if d.jumpOf(statement) == want {
			return straight, true
		}
		if !d.jumpsOut(statement, false, false) {
			straight = append(straight, statement)
			continue
		}
		if statement.Kind != ast.If || effect.Completes(statement.Then()) && effect.Completes(statement.Else()) {
			return nil, false
		}
		var branches []*ast.Node
		for _, branch := range []*ast.Node{statement.Then(), statement.Else()} {
			statements := contents(branch)
			if effect.Completes(branch) {
				statements = slices.Concat(statements, list[index+1:])
			}
			if statements, isStraight = d.straighten(statements, want); !isStraight {
				return nil, false
			}
			branches = append(branches, ast.Make(ast.Block, statements...).From(statement))
		}
		return append(straight, ast.Make(ast.If, statement.Test(), branches[0], branches[1]).From(statement)), true
	}
	return straight, true
}

// jumpsOut reports whether a statement has a jump that names the switch or the loop.
func (d *dispatcher) jumpsOut(n *ast.Node, isInLoop, isInSwitch bool) bool {
	switch {
	case n == nil || !n.Kind.IsStatement():
		return false
	case (n.Kind == ast.Break || n.Kind == ast.Continue) && n.Var() != nil:
		return n.Var() == d.label
	case n.Kind == ast.Break || n.Kind == ast.Continue:
		return !isInLoop && (!isInSwitch || n.Kind == ast.Continue)
	}
	return slices.ContainsFunc(n.Parts(), func(part *ast.Node) bool {
		return d.jumpsOut(part, isInLoop || n.Kind.IsLoop(), isInSwitch || n.Kind == ast.Switch)
	})
}

// takeAll notes that statements are used. A minifier merges cases that are alike, so a plain one may
// come again, as a copy.
func takeAll(statements []*ast.Node, isTaken map[*ast.Node]bool) bool {
	for index, statement := range statements {
		isAgain, isPlain, size := false, true, 0
		ast.Walk(statement, func(n *ast.Node) bool {
			isAgain, isTaken[n], size = isAgain || isTaken[n], true, size+1
			isPlain = isPlain && n.Func() == nil && n.Kind != ast.Declare && n.Kind != ast.Labelled && n.Kind != ast.Try
			return !n.SpellsFunction()
		})
		const largestCopy = 40
		if isAgain && (!isPlain || size > largestCopy) || statement.Kind == ast.DeclareFunction {
			return false
		}
		if isAgain {
			statements[index] = ast.Clone(statement)
		}
	}
	return true
}

// hasAllDeclarations reports whether the cases that are never reached, if any, declare nothing.
func (d *dispatcher) hasAllDeclarations(isTaken map[*ast.Node]bool) bool {
	return !evaluates(d.choice, func(n *ast.Node) bool {
		return !isTaken[n] && (n.Kind == ast.Declare || scope.IsLexical(n))
	})
}
