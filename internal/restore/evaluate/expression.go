package evaluate

import "github.com/jscls/jscls/internal/js/ast"

type expression func(*frame) value

func constant(v value) expression { return func(*frame) value { return v } }

func (c *compiler) expression(n *ast.Node) expression {
	c.size++
	switch {
	case n.Has(ast.Optional):
		return c.unknown("it uses ?.")
	case IsConstant(n), n.Has(ast.Unresolved):
		return constant(valueOf(n))
	}
	switch n.Kind {
	case ast.Identifier:
		return c.read(n.Var())
	case ast.This:
		if !c.layout.function.Arrow {
			return func(f *frame) value { return f.this }
		}
	case ast.Closure:
		return c.closure(n.Func())
	case ast.Array:
		elements := c.list(n.Elements())
		return func(f *frame) value { return c.m.newArray(elements(f)) }
	case ast.Object:
		return c.object(n.Members())
	case ast.RegExp:
		return c.regExp(n)
	case ast.Member:
		return c.member(n)
	case ast.Call, ast.New:
		return c.call(n)
	case ast.Unary:
		if op, operand := n.Op, c.expression(n.Operand()); op != ast.Delete {
			return func(f *frame) value { return unary(op, operand(f)) }
		}
	case ast.Binary:
		return c.binary(n)
	case ast.Assign, ast.Update:
		return c.assignment(n)
	case ast.Conditional:
		test, then, otherwise := c.expression(n.Test()), c.expression(n.Then()), c.expression(n.Else())
		return func(f *frame) value {
			if test(f).isTruthy() {
				return then(f)
			}
			return otherwise(f)
		}
	case ast.Sequence:
		elements := c.list(n.Elements())
		return func(f *frame) value {
			values := elements(f)
			return values[len(values)-1]
		}
	}
	return c.unknown("it has syntax of the kind %v", n.Kind)
}

func (c *compiler) list(nodes []*ast.Node) func(*frame) []value {
	parts, spreads := make([]expression, len(nodes)), make([]bool, len(nodes))
	for index, n := range nodes {
		if spreads[index] = n.Kind == ast.Spread; spreads[index] {
			n = n.Operand()
		}
		parts[index] = c.expression(n)
	}
	return func(f *frame) []value {
		values := make([]value, 0, len(parts))
		for index, part := range parts {
			switch v := part(f); {
			case !spreads[index]:
				values = append(values, v)
			case v.isArray():
				c.m.allocate(v.size())
				values = append(values, v.object.elements...)
			default:
				refuse("it spreads what is no array")
			}
		}
		return values
	}
}

func (c *compiler) object(members []*ast.Node) expression {
	keys, values := make([]string, len(members)), make([]expression, len(members))
	for index, member := range members {
		key, isKnown := member.KeyName()
		if !isKnown || member.Op != ast.Init {
			return c.unknown("it has an object that is not plain")
		}
		keys[index], values[index] = key, c.expression(member.Value())
	}
	return func(f *frame) value {
		made := c.m.newObject(object{})
		for index, key := range keys {
			c.m.setNamed(made, key, values[index](f))
		}
		return made
	}
}

func (c *compiler) binary(n *ast.Node) expression {
	m, op, left, right := c.m, n.Op, c.expression(n.Left()), c.expression(n.Right())
	switch op {
	case ast.And, ast.Or:
		return func(f *frame) value {
			if v := left(f); v.isTruthy() == (op == ast.Or) {
				return v
			}
			return right(f)
		}
	case ast.Coalesce, ast.In, ast.InstanceOf:
		return c.unknown("it uses %v", op)
	}
	return func(f *frame) value {
		a, b := left(f), right(f)
		if a.kind == number && b.kind == number {
			return arithmetic(op, a, b)
		}
		return m.binary(op, a, b)
	}
}

// isEscape reports whether a member leads from a value to the host, even in code that never runs.
func isEscape(n *ast.Node) bool { return n.HasKey("constructor") || n.HasKey("__proto__") }

func (c *compiler) member(n *ast.Node) expression {
	if isEscape(n) {
		return c.unknown("it reads %s", n.Key().Text())
	}
	from, get := c.expression(n.Object()), c.getter(n.Key())
	return func(f *frame) value {
		v := get(f, from(f))
		if v.kind == reference && v.object.native != nil {
			refuse("it takes a built-in method from its object")
		}
		return v
	}
}

func (c *compiler) getter(key *ast.Node) func(f *frame, from value) value {
	m := c.m
	if name := key.Text(); key.Is(ast.String) && IsConstant(key) && ast.IsPlainName(name) {
		return func(_ *frame, from value) value { return m.getNamed(from, name) }
	}
	computed := c.expression(key)
	return func(f *frame, from value) value { return m.get(from, computed(f)) }
}

// global gives the built-in function that a callee names, or nil.
func (c *compiler) global(callee *ast.Node) *object {
	root, path := callee, ""
	if callee.Is(ast.Member) && callee.Key().Is(ast.String) {
		root, path = callee.Object(), "."+callee.Key().Text()
	}
	if !root.Is(ast.Identifier) || !root.Var().Global {
		return nil
	}
	if _, _, isOwn := c.find(root.Var()); isOwn {
		return nil
	}
	return globals[root.Var().Name+path]
}

func (c *compiler) call(n *ast.Node) expression {
	m, args := c.m, c.list(n.Args())
	if global := c.global(n.Callee()); global != nil && (n.Kind == ast.Call || global == globals["RegExp"]) {
		return func(f *frame) value { return global.native(m, value{}, args(f)) }
	}
	if n.Kind == ast.Call && n.Callee().Is(ast.Member) && !isEscape(n.Callee()) && !n.Callee().Has(ast.Optional) {
		from, get := c.expression(n.Callee().Object()), c.getter(n.Callee().Key())
		return func(f *frame) value {
			this := from(f)
			method := get(f, this)
			if method.kind == reference && method.object.native != nil {
				return method.object.native(m, this, args(f))
			}
			return m.call(method, this, args(f))
		}
	}
	callee := c.expression(n.Callee())
	if n.Kind == ast.New {
		return func(f *frame) value { return m.construct(callee(f), args(f)) }
	}
	return func(f *frame) value { return m.call(callee(f), value{}, args(f)) }
}
