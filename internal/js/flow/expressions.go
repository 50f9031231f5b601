package flow

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

// expression takes nil, which is undefined.
func (c *compiler) expression(n *ast.Node) ref {
	value := c.valueOf(n)
	if c.tested != nil && (n.Is(ast.Identifier) || n.Is(ast.Member)) {
		*c.tested = append(*c.tested, value)
	}
	return value
}

func (c *compiler) valueOf(n *ast.Node) ref {
	if n == nil || n.Kind == ast.Hole {
		return c.constant(c.undefined)
	}
	if n.Kind.IsLiteral() {
		if n.IsString("__esModule") || n.IsString("default") {
			c.code.owner().mentionsESModules = true
		}
		return c.constant(c.constantOf(n))
	}
	switch n.Kind {
	case ast.Identifier:
		return c.read(n.Var())
	case ast.This:
		return c.thisValue()
	case ast.Closure:
		return c.function(n)
	case ast.Class:
		return c.classValue(n)
	case ast.Object:
		return c.objectLiteral(n)
	case ast.Array:
		return c.listOf(n.Elements(), n)
	case ast.Member:
		if element, isElement := c.elementAt(n); isElement {
			return element
		}
		return c.load(c.objectOf(n), c.keyOf(n), n)
	case ast.Call, ast.New, ast.TaggedTemplate:
		return c.call(n)
	case ast.ImportCall:
		return c.produce(op{kind: importOp, a: c.expression(n.Arg(0)), node: n})
	case ast.Await:
		// A promise stands for its value.
		return c.expression(n.Operand())
	case ast.Chain:
		return c.optionally(n.Operand())
	case ast.Yield:
		return c.yield(n)
	case ast.Sequence:
		last := none
		for _, element := range n.Elements() {
			last = c.expression(element)
		}
		return last
	case ast.Conditional:
		c.condition(n.Test())
		return c.union(n, c.optionally(n.Then()), c.optionally(n.Else()))
	case ast.Template:
		return c.produce(op{kind: joinOp, list: c.expressions(n.Elements()), node: n})
	case ast.Assign:
		return c.assignment(n)
	case ast.Update:
		c.assign(n.Target(), c.constant(c.unknown))
	case ast.Unary:
		return c.unary(n)
	case ast.Binary:
		return c.binary(n)
	}
	return c.constant(c.unknown)
}

func (c *compiler) expressions(all []*ast.Node) []ref {
	values := make([]ref, len(all))
	for i, n := range all {
		values[i] = c.expression(n)
	}
	return values
}

func (c *compiler) optionally(n *ast.Node) (value ref) {
	c.conditionally(func() { value = c.expression(n) })
	return value
}

func (c *compiler) union(n *ast.Node, first, second ref) ref {
	both := c.produce(op{kind: copyOp, a: first, node: n})
	c.copy(both, second, n)
	return both
}

// either is a value, or else a default for it.
func (c *compiler) either(value ref, otherwise, n *ast.Node) ref {
	fallback := c.optionally(otherwise)
	both := c.produce(op{kind: copyOp, a: value, via: viaDefined, node: n})
	if n.Is(ast.Default) {
		c.emit(op{kind: defaultOp, to: both, a: fallback, b: value, node: n})
	} else {
		c.copy(both, fallback, n)
	}
	return both
}

func (c *compiler) thisValue() ref {
	if c.this != nil {
		return *c.this
	}
	function := c.code.receiver()
	function.usesThis = true
	return function.slot(thisSlot)
}

// yield gives its operand, as it does where a generator stands in for an async function.
func (c *compiler) yield(n *ast.Node) ref {
	value := c.expression(n.Operand())
	if n.Has(ast.Delegate) {
		value = c.load(value, c.constant(c.unknown), n)
	}
	c.result(value, n)
	return value
}

func (c *compiler) unary(n *ast.Node) ref {
	switch operand := n.Operand(); {
	case n.Op == ast.Delete && operand.Is(ast.Chain):
		return c.unary(ast.Operation(ast.Unary, ast.Delete, operand.Operand()))
	case n.Op == ast.Delete && operand.Is(ast.Member):
		c.emit(op{kind: deleteOp, a: c.objectOf(operand), b: c.keyOf(operand), node: operand})
	case n.Op == ast.Not && operand.Is(ast.Number):
		return c.constant(c.literal(strconv.FormatBool(operand.Num() == 0)))
	case n.Op == ast.Void:
		c.expression(operand)
		return c.constant(c.undefined)
	default:
		c.expression(operand)
	}
	return c.constant(c.unknown)
}

// Terms returns the operands of a chain of additions, in order.
func Terms(n *ast.Node) (terms []*ast.Node) {
	for ; n.IsOp(ast.Binary, ast.Add); n = n.Left() {
		terms = append(terms, n.Right())
	}
	terms = append(terms, n)
	slices.Reverse(terms)
	return terms
}

func (c *compiler) binary(n *ast.Node) ref {
	switch n.Op {
	case ast.Add:
		return c.produce(op{kind: joinOp, list: c.expressions(Terms(n)), flag: true, node: n})
	case ast.And:
		c.condition(n.Left())
		return c.union(n, c.optionally(n.Right()), c.constant(c.literal(falsy)))
	case ast.Or, ast.Coalesce:
		return c.either(c.expression(n.Left()), n.Right(), n)
	}
	if left, right := c.expression(n.Left()), c.expression(n.Right()); n.Op == ast.In {
		c.emit(op{kind: loadOp, to: none, a: right, b: left, node: n})
	}
	return c.constant(c.unknown)
}

func (c *compiler) assignment(n *ast.Node) ref {
	target := n.Target()
	old, put := func() ref { return c.expression(target) }, func(value ref) { c.assign(target, value) }
	if target.Is(ast.Member) {
		object, key := c.objectOf(target), c.keyOf(target)
		old = func() ref { return c.load(object, key, target) }
		put = func(value ref) { c.storeMember(target, object, key, value) }
	}
	value := c.constant(c.unknown)
	switch {
	case n.Op == ast.NoOp:
		value = c.expression(n.Value())
	case n.Op == ast.Add:
		value = c.produce(op{kind: joinOp, list: []ref{old(), c.expression(n.Value())}, flag: true, node: n})
	case n.Op.IsLogical():
		value = c.either(old(), n.Value(), n)
	default:
		c.expression(n.Value())
	}
	if put(value); c.class != nil && target.Object().Is(ast.This) && !n.Value().Callee().HasKey("bind") && n.Op == ast.NoOp {
		c.class.noteOwn(target)
	}
	return value
}

func (c *compiler) storeMember(target *ast.Node, object, key, value ref) {
	if target.Object().Is(ast.Super) {
		object = c.thisValue()
	}
	c.store(object, key, value, target)
}

func (c *compiler) objectOf(member *ast.Node) ref {
	switch {
	case !member.Object().Is(ast.Super):
		return c.expression(member.Object())
	case c.class == nil:
		return c.constant(c.unknown)
	case c.class.isStatic:
		return c.class.heritage
	}
	return c.class.inherited
}

func (c *compiler) keyOf(n *ast.Node) ref {
	if name, isKnown := n.KeyName(); isKnown {
		if name == "__esModule" {
			c.code.owner().mentionsESModules = true
		}
		return c.key(name)
	}
	return c.expression(n.Key())
}

func (c *compiler) define(object ref, kind slotKind, key, value ref, n *ast.Node, isFinal bool) {
	c.emit(op{kind: defineOp, a: object, slot: kind, b: key, list: []ref{value}, flag: isFinal, node: n})
}

func (c *compiler) listOf(elements []*ast.Node, n *ast.Node) ref {
	list, isInPlace := c.produce(op{kind: objectOp, flag: true, node: n}), true
	for i, element := range elements {
		switch {
		case element.Is(ast.Spread):
			isInPlace = false
			c.define(list, elementsSlot, none, c.expression(element.Operand()), element, false)
		case isInPlace:
			c.define(list, namedSlot, c.key(strconv.Itoa(i)), c.expression(element), element, false)
		default:
			c.define(list, wildSlot, none, c.expression(element), element, false)
		}
	}
	return list
}

func (c *compiler) objectLiteral(n *ast.Node) ref {
	object, members := c.produce(op{kind: objectOp, node: n}), n.Members()
	lastSpread := -1
	for i, member := range members {
		if member.Is(ast.Spread) {
			lastSpread = i
		}
	}
	outer := c.class
	for i, member := range members {
		if member.IsMethod() {
			c.class = nil
		}
		switch {
		case member.Is(ast.Spread):
			c.define(object, copiedSlot, none, c.expression(member.Operand()), member, false)
		case member.HasKey("__proto__") && member.Op == ast.Init && !member.Has(ast.Computed):
			c.define(object, prototypeSlot, none, c.expression(member.Value()), member, false)
		default:
			c.property(object, object, member, i > lastSpread)
		}
		c.class = outer
	}
	return object
}

// property gives an object that is being made a member. A getter is called on this.
func (c *compiler) property(object, this ref, n *ast.Node, isFinal bool) {
	key, value := c.keyOf(n), c.expression(n.Value())
	switch name, isKnown := n.KeyName(); {
	case n.Op == ast.Get:
		value = c.produce(op{kind: getterOp, a: value, b: this, node: n})
	case n.Op == ast.Set && isKnown:
		c.setters[name] = true
		c.define(object, hiddenSlot, c.key(setterPrefix+name), value, n, true)
		return
	}
	c.define(object, namedSlot, key, value, n, isFinal)
}

func (c *compiler) call(n *ast.Node) ref {
	callee, arguments := n.Callee(), n.Args()
	if module := c.loaders[callee.Var()]; module != nil && callee.Is(ast.Identifier) {
		if module.Package != "" && module.Package != c.pkg {
			return c.constant(c.moduleNamed(module.Package))
		}
		return ref{constantDepth, int32(c.bundled[module].exports)}
	}
	if callee.Is(ast.Chain) {
		callee = callee.Operand()
	}
	call := op{kind: callOp, b: none, node: n}
	switch {
	case n.Kind == ast.New:
		call.form, call.a = newCall, c.expression(callee)
	case callee.Is(ast.Super) && c.class != nil:
		call.form, call.a, call.b = superCall, c.class.heritage, c.thisValue()
	case callee.Object().Is(ast.Super):
		call.form, call.a, call.b = superMethodCall, c.expression(callee), c.thisValue()
	case callee.Is(ast.Member):
		call.form, call.b = methodCall, c.expression(callee.Object())
		call.a = c.keyOf(callee)
		c.code.hasKey = c.code.hasKey || c.options.Keys[callee.Key().Text()]
	default:
		call.a = c.expression(callee)
	}
	if n.Kind == ast.TaggedTemplate {
		call.list = c.tagArguments(n.Template())
	} else if spread := slices.IndexFunc(arguments, func(n *ast.Node) bool { return n.Is(ast.Spread) }); spread < 0 {
		call.list = c.expressions(arguments)
	} else if call.list, call.flag = c.expressions(arguments[:spread]), true; spread == len(arguments)-1 {
		call.list = append(call.list, c.expression(arguments[spread].Operand()))
	} else {
		call.list = append(call.list, c.listOf(arguments[spread:], n))
	}
	if call.form == methodCall {
		c.code.newSlot()
	}
	return c.produce(call)
}

func (c *compiler) tagArguments(template *ast.Node) []ref {
	var texts []*ast.Node
	arguments := []ref{none}
	for i, element := range template.Elements() {
		if i%2 == 0 {
			texts = append(texts, element)
		} else {
			arguments = append(arguments, c.expression(element))
		}
	}
	arguments[0] = c.listOf(texts, template)
	return arguments
}
