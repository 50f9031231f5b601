package lift

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// matcher follows one of the fixed sequences that V8 writes for a construct. It sees only
// instructions with an effect, and follows operands through moves, since V8 delays and
// drops those. After the first misfit every step fails.
type matcher struct {
	b          *builder
	start, pos value
	ok         bool
}

// anything is an operand that a step does not check.
const anything = ir.None

func (b *builder) match(start value) matcher { return matcher{b, start, start, true} }

// isSilent reports whether an instruction only moves values or contexts about.
func isSilent(op ir.Op) bool {
	switch op {
	case ir.Nop, ir.Move, ir.Constant, ir.NewContext, ir.PushContext, ir.PopContext, opHidden, opThis, opNewTarget, opPrivateName:
		return true
	}
	return false
}

// next returns the first instruction with an effect from i on, or the function's length.
func (b *builder) next(i value) value {
	for i < b.f.Length && isSilent(b.at(i).Op) {
		i++
	}
	return i
}

// previous returns the last instruction with an effect before i, or None.
func (b *builder) previous(i value) value {
	for i--; i >= 0 && isSilent(b.at(i).Op); i-- {
	}
	return i
}

func (b *builder) is(i value, op ir.Op, mode ir.Mode) bool {
	return i >= 0 && i < b.f.Length && b.at(i).Op == op && b.at(i).Mode == mode
}

func (m *matcher) require(condition bool) { m.ok = m.ok && condition }

// peek reports whether the next instruction is of a kind.
func (m *matcher) peek(op ir.Op, mode ir.Mode) bool { return m.ok && m.b.is(m.b.next(m.pos), op, mode) }

// op takes the next instruction. A failed step returns the start, so that it can still be read.
func (m *matcher) op(op ir.Op, mode ir.Mode, args ...value) value {
	if m.require(m.peek(op, mode)); !m.ok {
		return m.start
	}
	i := m.b.next(m.pos)
	have := m.b.at(i).Args
	m.require(len(have) >= len(args))
	for k, arg := range args {
		m.require(m.ok && (arg == anything || m.b.same(have[k], arg)))
	}
	m.pos = i + 1
	return i
}

// arg returns an operand of a step.
func (m *matcher) arg(i value, k int) value {
	if m.require(k < len(m.b.at(i).Args)); !m.ok {
		return m.start
	}
	return m.b.at(i).Args[k]
}

func (m *matcher) peekRuntime(names ...string) bool {
	return m.peek(ir.Runtime, ir.Plain) && slices.Contains(names, m.b.at(m.b.next(m.pos)).Name)
}

func (m *matcher) runtime(names ...string) value {
	m.require(m.peekRuntime(names...))
	return m.op(ir.Runtime, ir.Plain)
}

// get takes the load of a named property, or one keyed by a symbol with that name among the roots.
func (m *matcher) get(object value, key string) value {
	i := m.op(ir.Get, ir.Plain, object)
	m.require(m.ok && m.b.isKey(m.arg(i, 1), key))
	return i
}

func (m *matcher) call(args ...value) value {
	i := m.op(ir.Call, ir.Plain, args...)
	m.require(len(m.b.at(i).Args) == len(args))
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
	m.require(m.b.at(i).Not != taken)
	return m.target(i)
}

func (m *matcher) jump() value { return m.target(m.op(ir.Jump, ir.Plain)) }

func (m *matcher) target(i value) value {
	if !m.ok {
		return m.start
	}
	return m.b.at(i).Target
}

// label requires that a jump's target comes next, and moves on to it.
func (m *matcher) label(target value) {
	if m.require(m.isAt(target)); m.ok {
		m.pos = max(m.pos, target)
	}
}

func (m *matcher) isAt(target value) bool { return m.ok && m.b.next(m.pos) == m.b.next(target) }

// equals takes a comparison with a small integer, and returns it and the other operand.
func (m *matcher) equals(number int32) (test, other value) {
	mode := ir.Same
	if m.peek(ir.Binary, ir.StrictEqual) {
		mode = ir.StrictEqual
	}
	test = m.op(ir.Binary, mode)
	n, isInteger := m.b.f.Integer(m.arg(test, 1))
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
	m.require(m.b.same(m.arg(test, 0), v))
	not := m.op(ir.Unary, ir.LogicalNot, test)
	passed := m.branch(ir.True, not, false)
	m.runtime(thrower)
	m.label(passed)
}

// collapse removes what was matched, if it fitted.
func (m *matcher) collapse() bool {
	if m.ok {
		m.b.remove(m.start, m.pos)
	}
	return m.ok
}

// remove takes out the instructions of an idiom. Moves and constants stay for whatever
// reads them later, and show which registers are V8's own.
func (b *builder) remove(start, end value) {
	for i := start; i < end; i++ {
		if in := b.at(i); in.Op == ir.Move {
			b.noteTemporary(in.Dest)
		} else if !isSilent(in.Op) {
			b.erase(i)
		}
	}
}

func (b *builder) erase(i value) { b.become(i, ir.Nop) }

func (b *builder) become(i value, op ir.Op, args ...value) *ir.Instruction {
	in := b.at(i)
	b.noteTemporary(in.Dest)
	*in = ir.Instruction{Op: op, Args: args, Joins: in.Joins, Dest: in.Dest, Target: ir.None, Acc: in.Acc, Context: in.Context}
	return in
}

// forward makes all that read one value read another.
func (b *builder) forward(from, to value) {
	in := b.at(from)
	in.Op, in.Mode, in.Args = ir.Move, ir.Plain, []value{to}
	b.noteTemporary(in.Dest)
}

// noteTemporary records that V8 uses a register for its own ends. It numbers the variables first.
func (b *builder) noteTemporary(r ir.Register) {
	if r >= 0 && r < b.firstTemporary {
		b.firstTemporary = r
	}
}

// isKey reports whether a value is a constant string, or a symbol with that name among the roots.
func (b *builder) isKey(v value, key string) bool {
	constant := b.f.Constant(v)
	if constant.Kind == decode.NoValue || constant.Kind == decode.Smi {
		return false
	}
	text, known := b.keyTexts[constant]
	if !known {
		// The symbols of the language and of V8 are all roots, and so are the strings that it looks for.
		if root, _ := b.cache.Root(constant); root.Name != "" || b.cache.IsString(constant) || constant.Kind == decode.ReadOnlyHeap {
			c := b.heap.Constant(constant)
			if text = c.Text; c.Kind == heap.Symbol {
				text = "@" + text
			} else if len(text) > 0 && text[0] == '@' {
				text = ""
			}
		}
		b.keyTexts[constant] = text
	}
	return text == key
}

// isThis also holds for what super() has put in the receiver's register.
func (b *builder) isThis(v value) bool {
	for ; b.at(v).Op == ir.Move && b.at(v).Dest != b.f.Receiver(); v = b.at(v).Args[0] {
	}
	return b.at(v).Op == opThis || b.at(v).Dest == b.f.Receiver()
}

func (b *builder) isConstant(v value, mode ir.Mode) bool {
	in := b.root(v)
	return in.Op == ir.Constant && in.Mode == mode
}

func (b *builder) newConstant(mode ir.Mode) value {
	return b.f.Add(ir.Instruction{Op: ir.Constant, Mode: mode, Dest: ir.NoRegister, Target: ir.None, Acc: ir.None})
}

// writtenBefore finds the write of a register in the run of moves before an instruction.
func (b *builder) writtenBefore(i value, r ir.Register) value {
	for i--; i >= 0 && isSilent(b.at(i).Op); i-- {
		if b.at(i).Dest == r {
			return i
		}
	}
	return ir.None
}

// joined reports whether a value is one of those that flow into another.
func (b *builder) joined(phi, v value) bool {
	if phi = b.f.Root(phi); b.at(phi).Op != ir.Phi {
		return b.same(phi, v)
	}
	for input := range b.f.Inputs(phi) {
		if b.same(input, v) {
			return true
		}
	}
	return false
}
