package evaluate

import "github.com/jscls/jscls/internal/js/ast"

// find says how many functions out a variable is, and where in that one.
func (c *compiler) find(v *ast.Variable) (s slot, depth int, isOwn bool) {
	for l := c.layout; l != nil; l, depth = l.outer, depth+1 {
		if s, isOwn = l.slots[v]; isOwn {
			break
		}
	}
	return s, depth, isOwn
}

func (f *frame) out(depth int) *frame {
	for range depth {
		f = f.outer
	}
	return f
}

func (c *compiler) read(v *ast.Variable) expression {
	m := c.m
	s, depth, isOwn := c.find(v)
	switch {
	case !isOwn && v.Name == "arguments" && !c.layout.function.Arrow:
		return c.argumentsObject()
	case !isOwn:
		return c.unknown("it uses %s", v)
	case depth == 0:
		return func(f *frame) value { return usable(f.slots[s.index]) }
	}
	return func(f *frame) value {
		if f = f.out(depth); m.outlives(f.born) {
			m.noteRead(place{slot: &f.slots[s.index]})
		}
		return usable(f.slots[s.index])
	}
}

func usable(v value) value {
	if v.kind == unusable {
		refuse("it reads a variable that is not known")
	}
	return v
}

// argumentsObject compiles `arguments`, which decoders use only as a fresh object.
func (c *compiler) argumentsObject() expression {
	l := c.layout
	if l.arguments == 0 {
		l.initial = append(l.initial, value{})
		l.arguments = len(l.initial)
	}
	return func(f *frame) value {
		held := &f.slots[l.arguments-1]
		if held.kind == undefined {
			*held = c.m.newObject(object{hidden: f.count})
		}
		return *held
	}
}

func (c *compiler) write(v *ast.Variable, isDeclaration bool) func(*frame, value) {
	m := c.m
	s, depth, isOwn := c.find(v)
	if !isOwn || s.isConstant && !isDeclaration {
		fail := c.unknown("it assigns to %s", v)
		return func(f *frame, _ value) { fail(f) }
	}
	return func(f *frame, to value) {
		f = f.out(depth)
		held := &f.slots[s.index]
		if !isDeclaration {
			usable(*held)
		}
		if depth > 0 {
			if old := *held; m.outlives(f.born) && !isSame(old, to) {
				m.noteWrite(place{slot: held}, func() { *held = old })
			}
		}
		*held = to
	}
}

// change gives what an Assign or Update stores, and what it comes to, from what was there before.
type change func(f *frame, old value) (stored, result value)

func (c *compiler) change(n *ast.Node) change {
	m, op := c.m, n.Op
	if n.Kind == ast.Update {
		isPrefix := n.Has(ast.Prefix)
		return func(_ *frame, old value) (stored, result value) {
			result = numberValue(old.toNumber())
			if stored = arithmetic(op, result, numberValue(1)); isPrefix {
				result = stored
			}
			return stored, result
		}
	}
	operand := c.expression(n.Value())
	return func(f *frame, old value) (stored, result value) {
		if result = operand(f); op != ast.NoOp {
			result = m.binary(op, old, result)
		}
		return result, result
	}
}

func (c *compiler) assignment(n *ast.Node) expression {
	m, target, change, readsFirst := c.m, n.Target(), c.change(n), n.Op != ast.NoOp
	switch {
	case n.Op.IsLogical():
	case target.Kind == ast.Identifier:
		read, write := c.read(target.Var()), c.write(target.Var(), false)
		return func(f *frame) (old value) {
			if readsFirst {
				old = read(f)
			}
			stored, result := change(f, old)
			write(f, stored)
			return result
		}
	case target.Kind == ast.Member && !isEscape(target):
		object, key := c.expression(target.Object()), c.expression(target.Key())
		return func(f *frame) (old value) {
			on, name := object(f), key(f)
			if readsFirst {
				old = m.get(on, name)
			}
			stored, result := change(f, old)
			m.set(on, name, stored)
			return result
		}
	}
	return c.unknown("it has an assignment that is not plain")
}
