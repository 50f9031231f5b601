package flow

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// class is what the code inside a class can name of it.
type class struct {
	heritage, inherited ref // what it extends, and the prototype of that
	isStatic            bool
	// own are the properties that its code gives each instance.
	own []*ast.Node
}

func (k *class) noteOwn(n *ast.Node) {
	if _, isKnown := n.KeyName(); isKnown && !k.isStatic {
		k.own = append(k.own, n)
	}
}

func plainParameters(f *ast.Function) int32 {
	count := len(f.Params)
	if count > 0 && f.Params[count-1].Is(ast.Spread) {
		count--
	}
	return int32(count)
}

func (c *compiler) function(n *ast.Node) ref {
	f := n.Func()
	made := c.code.newSlot()
	if f.Self != nil {
		c.write(f.Self, made, n)
	}
	inner := &code{function: f, node: n, hasOwnThis: !f.Arrow, parameters: plainParameters(f)}
	module := c.wrappers[f]
	if module == nil {
		c.emit(op{kind: closureOp, to: made, code: c.within(inner, func() { c.body(f) }), node: n})
		return made
	}
	defer func(outer string) { c.pkg = outer }(c.pkg)
	c.pkg = module.Package
	c.within(inner, func() {
		held := c.bundled[module]
		c.copy(inner.slot(thisSlot), c.constant(held.first), n)
		for _, parameter := range f.Params {
			switch {
			case parameter.IsVariable(module.Exports):
				c.assign(parameter, c.constant(held.first))
			case parameter.IsVariable(module.Module):
				c.assign(parameter, c.constant(held.object))
			}
		}
		c.statement(f.Body)
	})
	c.emit(op{kind: bundledOp, code: inner, node: n})
	return c.constant(c.unknown)
}

func (c *compiler) body(f *ast.Function) {
	if f.Generator {
		c.emit(op{kind: objectOp, to: c.code.slot(resultSlot), flag: true, node: f.Body})
	}
	for i, parameter := range f.Params {
		if parameter.Is(ast.Spread) {
			c.code.hasRest = true
			c.assign(parameter.Operand(), c.code.slot(restSlot))
		} else {
			c.assign(parameter, c.code.slot(firstParameter+int32(i)))
		}
	}
	c.statement(f.Body)
	statements := f.Body.Statements()
	switch {
	case f.Failure != "":
		c.result(c.constant(c.unknown), f.Body)
	case f.Generator:
	case len(statements) == 0 || !slices.Contains([]ast.Kind{ast.Return, ast.Throw}, statements[len(statements)-1].Kind):
		c.result(c.constant(c.undefined), nil)
	}
}

func isConstructor(member *ast.Node) bool {
	return member.Op == ast.Method && member.HasKey("constructor") && !member.Has(ast.Static|ast.Computed)
}

func (c *compiler) classValue(n *ast.Node) ref {
	k, made := &class{heritage: none, inherited: none}, c.code.newSlot()
	if n.Heritage() != nil {
		k.heritage = c.expression(n.Heritage())
		k.inherited = c.load(k.heritage, c.key("prototype"), n.Heritage())
	}
	if n.Var() != nil {
		c.declare(n.Var())
		c.write(n.Var(), made, n)
	}
	defer func(outer *class, this *ref) { c.class, c.this = outer, this }(c.class, c.this)
	c.class = k
	c.emit(op{kind: closureOp, to: made, code: c.constructor(n), node: n})
	prototype, instances := c.produce(op{kind: prototypeOp, a: made}), c.produce(op{kind: prototypeOp, a: made, flag: true})
	if n.Heritage() != nil {
		c.define(made, prototypeSlot, none, k.heritage, n, false)
		c.define(prototype, prototypeSlot, none, k.inherited, n, false)
	}
	c.this = &made
	for _, member := range n.Members() {
		switch k.isStatic = member.Has(ast.Static) || member.Op == ast.StaticBlock; {
		case !member.Is(ast.Property) || isConstructor(member):
		case member.Op == ast.StaticBlock:
			c.produce(op{kind: getterOp, a: c.expression(member.Value()), b: made, node: member})
		case k.isStatic:
			c.property(made, made, member, true)
		case member.Op != ast.Field:
			c.property(prototype, instances, member, true)
		}
	}
	// What an instance is given is not inherited. Without this, a class that extends an External would seem to.
	for _, own := range k.own {
		if n.Heritage() != nil {
			c.define(prototype, hiddenSlot, c.keyOf(own), none, own, true)
		}
	}
	return made
}

func (c *compiler) constructor(n *ast.Node) *code {
	inner := &code{function: n.Func(), node: n, hasOwnThis: true, isClass: true, usesThis: true}
	var written *ast.Function
	if i := slices.IndexFunc(n.Members(), isConstructor); i >= 0 {
		written = n.Members()[i].Value().Func()
		inner.function, inner.parameters = written, plainParameters(written)
	}
	return c.within(inner, func() {
		for _, member := range n.Members() {
			if member.IsOp(ast.Property, ast.Field) && !member.Has(ast.Static) {
				c.class.noteOwn(member)
				c.store(c.thisValue(), c.keyOf(member), c.expression(member.Value()), member)
			}
		}
		if written != nil {
			c.body(written)
		} else if n.Heritage() != nil {
			inner.hasRest = true
			arguments := []ref{inner.slot(restSlot)}
			c.produce(op{kind: callOp, form: superCall, a: c.class.heritage, b: c.thisValue(), list: arguments, flag: true, node: n})
		}
	})
}
