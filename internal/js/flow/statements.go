package flow

import (
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

func (c *compiler) statement(n *ast.Node) {
	if n == nil {
		return
	}
	if pkg, isListed := c.unit.Packages[n]; isListed {
		defer func(outer string) { c.pkg = outer }(c.pkg)
		c.pkg = pkg
	}
	switch n.Kind {
	case ast.Block:
		c.block(n.Statements())
	case ast.Declare:
		c.declaration(n)
	case ast.DeclareFunction, ast.DeclareClass:
		c.named(n)
	case ast.If:
		c.condition(n.Test())
		c.maybe(n.Then())
		c.maybe(n.Else())
	case ast.For, ast.DoWhile:
		c.loop(n)
	case ast.ForIn, ast.ForOf:
		c.each(n, c.expression(n.Object()), func(element ref) { c.assign(n.Target(), element) })
	case ast.Switch:
		c.condition(n.Discriminant())
		for _, choice := range n.Cases() {
			c.conditionally(func() {
				c.expression(choice.Test())
				c.statement(choice.Body())
			})
		}
	case ast.Try:
		c.try(n)
	case ast.Labelled, ast.With:
		c.expression(n.Object())
		c.maybe(n.Body())
	case ast.Return:
		c.result(c.expression(n.Value()), n)
	case ast.Throw:
		c.code.owner().throws = true
		c.emit(op{kind: throwOp, a: c.expression(n.Value()), node: n.Value()})
	case ast.Expression:
		c.expression(n.Value())
	case ast.Import, ast.Export, ast.ExportDefault:
		c.moduleStatement(n)
	default:
		if !n.Kind.IsStatement() {
			c.expression(n)
		}
	}
}

func (c *compiler) try(n *ast.Node) {
	outer, thrown := c.code.caught, none
	if n.Catch() != nil {
		thrown = c.produce(op{kind: copyOp, a: c.constant(c.unknown)})
		c.code.caught = thrown.index
	}
	c.maybe(n.Body())
	c.code.caught = outer
	c.conditionally(func() {
		c.assign(n.CatchParam(), thrown)
		c.statement(n.Catch())
	})
	c.maybe(n.Finally())
}

func (c *compiler) maybe(n *ast.Node) {
	if n != nil {
		c.conditionally(func() { c.statement(n) })
	}
}

// block compiles function declarations first, since they are there from the block's start.
func (c *compiler) block(statements []*ast.Node) {
	for _, hoisted := range []bool{true, false} {
		for _, statement := range statements {
			if statement.Is(ast.DeclareFunction) == hoisted {
				c.statement(statement)
			}
		}
	}
}

func (c *compiler) declaration(n *ast.Node) {
	c.declareAll(n.Target())
	switch {
	case n.Value() != nil:
		c.assign(n.Target(), c.expression(n.Value()))
	case n.Op == ast.Var:
		// It may come after a write, and then does nothing.
		c.conditionally(func() { c.assign(n.Target(), c.constant(c.undefined)) })
	default:
		c.assign(n.Target(), c.constant(c.undefined))
	}
	if n.Has(ast.Exported) {
		ast.EachTarget(n.Target(), func(name *ast.Node) { c.exportAs(name.Var().Name, c.live(name.Var()), name) })
	}
}

func (c *compiler) declareAll(target *ast.Node) {
	ast.EachTarget(target, func(name *ast.Node) {
		if name.Is(ast.Identifier) {
			c.declare(name.Var())
		}
	})
}

// live reads all that a variable ever holds.
func (c *compiler) live(source *ast.Variable) ref {
	return c.pending(read{variable: c.use(source), reader: c.pkg})
}

// named compiles the declaration of a function or a class.
func (c *compiler) named(n *ast.Node) (value ref) {
	if n.Kind == ast.DeclareClass {
		value = c.classValue(n)
	} else if value = c.function(n); n.Var() != nil {
		c.declare(n.Var())
		c.write(n.Var(), value, n)
	}
	if n.Has(ast.Exported) {
		c.exportAs(n.Var().Name, c.live(n.Var()), n)
	}
	return value
}

func (c *compiler) result(value ref, n *ast.Node) {
	function := c.code.owner()
	if function.function != nil && function.function.Generator {
		c.emit(op{kind: yieldOp, a: function.slot(resultSlot), list: []ref{value}, node: n})
	} else {
		c.emit(op{kind: copyOp, to: function.slot(resultSlot), a: value, node: n})
	}
}

// condition compiles an expression, and notes what it reads.
func (c *compiler) condition(n *ast.Node) ref {
	if n == nil || c.tested != nil {
		return c.expression(n)
	}
	var tested []ref
	c.tested = &tested
	value := c.expression(n)
	if c.tested = nil; len(tested) > 0 && c.options.Watch != nil {
		c.emit(op{kind: testOp, list: tested, node: n})
	}
	return value
}

func (c *compiler) loop(n *ast.Node) {
	c.statement(n.Init())
	index, list := n.Test().Left(), n.Test().Right()
	isOverList := n.Kind == ast.For && n.Test().IsOp(ast.Binary, ast.Less) && index.Is(ast.Identifier) &&
		list.Is(ast.Member) && list.HasKey("length") && n.Step().Is(ast.Update) && n.Step().Target().IsVariable(index.Var())
	if isOverList {
		outer := c.counted
		c.each(n, c.expression(list.Object()), func(key ref) {
			c.write(index.Var(), key, index)
			c.counted = &countedLoop{list.Object(), index.Var(), c.code, c.clock, outer}
		})
		c.counted = outer
		c.expression(n.Step())
		return
	}
	c.repeatedly(func() {
		// A `continue` or `break` can skip any part.
		c.conditionally(func() {
			if n.Kind == ast.For {
				c.condition(n.Test())
			}
			c.statement(n.Body())
		})
		if c.expression(n.Step()); n.Kind == ast.DoWhile {
			c.condition(n.Test())
		}
	})
}

// A countedLoop is one that counts through a list.
type countedLoop struct {
	list  *ast.Node
	index *ast.Variable
	body  *code
	began int
	outer *countedLoop
}

// elementAt is the element of a loop's turn, if a Member spells that. Its key would not tell elements apart whose
// places are not known.
func (c *compiler) elementAt(n *ast.Node) (element ref, isElement bool) {
	for loop := c.counted; loop != nil && loop.body.owner() == c.code.owner(); loop = loop.outer {
		list := loop.list.Var()
		if loop.list.Is(ast.Identifier) && n.Object().IsVariable(list) && n.Key().IsVariable(loop.index) {
			return loop.body.slot(firstParameter + 1), max(c.use(list).lastWrite, c.use(loop.index).lastWrite) <= loop.began
		}
	}
	return none, false
}

// each compiles a loop's body as a function of the element, or of its key and the element.
func (c *compiler) each(n *ast.Node, over ref, bind func(ref)) {
	var body *code
	c.repeatedly(func() {
		body = c.within(&code{isLoop: true, node: n, parameters: 2}, func() {
			bind(c.code.slot(firstParameter))
			c.statement(n.Body())
		})
	})
	c.emit(op{kind: eachOp, a: over, b: c.produce(op{kind: closureOp, code: body}), flag: n.Kind != ast.ForOf, node: n})
}

// assign compiles a write to a target or a pattern.
func (c *compiler) assign(target *ast.Node, value ref) {
	if target == nil {
		return
	}
	switch target.Kind {
	case ast.Identifier:
		c.write(target.Var(), value, target)
	case ast.Declare:
		c.declareAll(target.Target())
		c.assign(target.Target(), value)
	case ast.Member:
		c.storeMember(target, c.objectOf(target), c.keyOf(target), value)
	case ast.Default:
		c.assign(target.Target(), c.either(value, target.Value(), target))
	case ast.ArrayPattern:
		for i, element := range target.Elements() {
			if element.Is(ast.Spread) {
				c.assign(element.Operand(), c.wrap(value, elementsSlot, element))
			} else if !element.Is(ast.Hole) {
				c.assign(element, c.load(value, c.key(strconv.Itoa(i)), element))
			}
		}
	case ast.ObjectPattern:
		c.objectPattern(target, value)
	default:
		c.expression(target)
	}
}

func (c *compiler) objectPattern(pattern *ast.Node, value ref) {
	var taken []ref
	for _, member := range pattern.Members() {
		if !member.Is(ast.Spread) {
			key := c.keyOf(member)
			taken = append(taken, key)
			c.assign(member.Value(), c.load(value, key, member))
			continue
		}
		rest := c.wrap(value, copiedSlot, member)
		for _, key := range taken {
			c.define(rest, absentSlot, key, c.constant(c.undefined), member, true)
		}
		c.assign(member.Operand(), rest)
	}
}

// wrap makes a list of a value's elements, or an object of its properties.
func (c *compiler) wrap(value ref, kind slotKind, n *ast.Node) ref {
	made := c.produce(op{kind: objectOp, flag: kind == elementsSlot, node: n})
	c.define(made, kind, none, value, n, false)
	return made
}

func (c *compiler) exportAs(name string, value ref, n *ast.Node) {
	c.store(c.constant(c.unit.module.first), c.key(name), value, n)
}

func (c *compiler) moduleStatement(n *ast.Node) {
	if n.Kind == ast.ExportDefault {
		if value := n.Value(); value.Kind.IsStatement() {
			c.exportAs("default", c.named(value), n)
		} else {
			c.exportAs("default", c.expression(value), n)
		}
		return
	}
	source := none
	if n.Source() != nil {
		source = c.produce(op{kind: importOp, a: c.expression(n.Source()), node: n})
	}
	for _, specifier := range n.Specifiers() {
		old, new, value := specifier.OldName(), specifier.NewName(), source
		switch {
		case old.Is(ast.Identifier):
			value = c.live(old.Var())
		case old.IsString("default"):
			value = c.produce(op{kind: loadOp, a: source, b: c.key("default"), flag: true, node: specifier})
		case old != nil:
			value = c.load(source, c.key(old.Text()), specifier)
		}
		switch {
		case n.Kind == ast.Import:
			c.declareAll(new)
			c.assign(new, value)
		case new == nil:
			c.define(c.constant(c.unit.module.first), copiedSlot, none, value, specifier, false)
		default:
			c.exportAs(new.Text(), value, specifier)
		}
	}
}
