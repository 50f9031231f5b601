package idioms

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
)

// matcher follows one of the fixed sequences that V8 writes for a construct. It sees only
// instructions with an effect, and follows operands through moves, since V8 delays and
// drops those. After the first misfit every step fails.
type matcher struct {
	fi         *Finder
	start, pos value
	ok         bool
}

// anything is an operand that a step does not check.
const anything = ir.None

func (fi *Finder) match(start value) matcher { return matcher{fi, start, start, true} }

func (m *matcher) require(condition bool) { m.ok = m.ok && condition }

// peek reports whether the next instruction is of a kind.
func (m *matcher) peek(op ir.Op, mode ir.Mode) bool {
	return m.ok && m.fi.Is(m.fi.Next(m.pos), op, mode)
}

// op takes the next instruction. A failed step returns the start, so that it can still be read.
func (m *matcher) op(op ir.Op, mode ir.Mode, args ...value) value {
	if m.require(m.peek(op, mode)); !m.ok {
		return m.start
	}
	i := m.fi.Next(m.pos)
	have := m.fi.At(i).Args
	m.require(len(have) >= len(args))
	for k, arg := range args {
		m.require(m.ok && (arg == anything || m.fi.Same(have[k], arg)))
	}
	m.pos = i + 1
	return i
}

// arg returns an operand of a step.
func (m *matcher) arg(i value, k int) value {
	if m.require(k < len(m.fi.At(i).Args)); !m.ok {
		return m.start
	}
	return m.fi.At(i).Args[k]
}

func (m *matcher) peekRuntime(names ...string) bool {
	return m.peek(ir.Runtime, ir.Plain) && slices.Contains(names, m.fi.At(m.fi.Next(m.pos)).Name)
}

func (m *matcher) runtime(names ...string) value {
	m.require(m.peekRuntime(names...))
	return m.op(ir.Runtime, ir.Plain)
}

// get takes the load of a named property, or one keyed by a symbol with that name among the roots.
func (m *matcher) get(object value, key string) value {
	i := m.op(ir.Get, ir.Plain, object)
	m.require(m.ok && m.fi.isKey(m.arg(i, 1), key))
	return i
}

func (m *matcher) call(args ...value) value {
	i := m.op(ir.Call, ir.Plain, args...)
	m.require(len(m.fi.At(i).Args) == len(args))
	return i
}

// branch takes a conditional jump and returns its target.
func (m *matcher) branch(test ir.Mode, tested value, taken bool) value {
	// Before V8 had one test for both, it asked in turn.
	if test == ir.Nullish && taken && m.peek(ir.Branch, ir.Undefined) {
		target := m.branch(ir.Undefined, tested, true)
		m.require(m.branch(ir.Null, tested, true) == target)
		return target
	}
	i := m.op(ir.Branch, test, tested)
	m.require(m.fi.At(i).Not != taken)
	return m.target(i)
}

func (m *matcher) jump() value { return m.target(m.op(ir.Jump, ir.Plain)) }

func (m *matcher) target(i value) value {
	if !m.ok {
		return m.start
	}
	return m.fi.At(i).Target
}

// label requires that a jump's target comes next, and moves on to it.
func (m *matcher) label(target value) {
	if m.require(m.isAt(target)); m.ok {
		m.pos = max(m.pos, target)
	}
}

func (m *matcher) isAt(target value) bool { return m.ok && m.fi.Next(m.pos) == m.fi.Next(target) }

// equals takes a comparison with a small integer, and returns it and the other operand.
func (m *matcher) equals(number int32) (test, other value) {
	mode := ir.Same
	if m.peek(ir.Binary, ir.StrictEqual) {
		mode = ir.StrictEqual
	}
	test = m.op(ir.Binary, mode)
	n, isInteger := m.fi.IR.Integer(m.arg(test, 1))
	m.require(isInteger && n == number)
	return test, m.arg(test, 0)
}

// object takes the check that a value is an object, and the throw if it is not.
func (m *matcher) object(v value, thrower string) {
	if m.peekRuntime("IsJSReceiver") {
		m.negatedObjectTest(v, thrower)
		return
	}
	passed := m.branch(ir.AnyObject, v, true)
	m.runtime(thrower)
	m.label(passed)
}

// negatedObjectTest is the check as the parser of the oldest versions spelt it.
func (m *matcher) negatedObjectTest(v value, thrower string) {
	test := m.runtime("IsJSReceiver")
	m.require(m.fi.Same(m.arg(test, 0), v))
	not := m.op(ir.Unary, ir.LogicalNot, test)
	passed := m.branch(ir.True, not, false)
	m.runtime(thrower)
	m.label(passed)
}

// collapse removes what was matched, if it fitted.
func (m *matcher) collapse() bool {
	if m.ok {
		m.fi.Remove(m.start, m.pos)
	}
	return m.ok
}

// isKey reports whether a value is a constant string, or a symbol with that name among the roots.
func (fi *Finder) isKey(v value, key string) bool {
	constant := fi.IR.Constant(v)
	if constant.Kind == decode.NoValue || constant.Kind == decode.Smi {
		return false
	}
	text, known := fi.keyTexts[constant]
	if !known {
		// The symbols of the language and of V8 are all roots, and so are the strings that it looks for.
		if root, _ := fi.Cache.Root(constant); root.Name != "" || fi.Cache.IsString(constant) || constant.Kind == decode.ReadOnlyHeap {
			c := fi.Heap.Constant(constant)
			if text = c.Text; c.Kind == heap.Symbol {
				text = "@" + text
			} else if len(text) > 0 && text[0] == '@' {
				text = ""
			}
		}
		fi.keyTexts[constant] = text
	}
	return text == key
}

// isThis also holds for what super() has put in the receiver's register.
func (fi *Finder) isThis(v value) bool {
	for ; fi.At(v).Op == ir.Move && fi.At(v).Dest != fi.IR.Receiver(); v = fi.At(v).Args[0] {
	}
	return fi.At(v).Op == code.This || fi.At(v).Dest == fi.IR.Receiver()
}

// writtenBefore finds the write of a register in the run of moves before an instruction.
func (fi *Finder) writtenBefore(i value, r ir.Register) value {
	for i--; i >= 0 && code.IsSilent(fi.At(i).Op); i-- {
		if fi.At(i).Dest == r {
			return i
		}
	}
	return ir.None
}

// joined reports whether a value is one of those that flow into another.
func (fi *Finder) joined(phi, v value) bool {
	if phi = fi.IR.Root(phi); fi.At(phi).Op != ir.Phi {
		return fi.Same(phi, v)
	}
	for input := range fi.IR.Inputs(phi) {
		if fi.Same(input, v) {
			return true
		}
	}
	return false
}
