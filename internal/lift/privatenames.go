package lift

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

func (b *builder) slotOf(v value) heap.Variable {
	variable, _ := ir.VariableOf(b.root(v))
	return variable
}

func (b *builder) isBrand(v value) bool {
	return b.root(v).Op == opPrivateName && b.slotOf(v).Name.Text == ".brand"
}

// findStaticBrandCheck recognises the test that a static private method's receiver is its class.
func (b *builder) findStaticBrandCheck(i value) {
	m := b.match(i)
	load := m.op(ir.LoadSlot, ir.Plain)
	if m.peek(ir.CheckInitialized, ir.Plain) {
		m.op(ir.CheckInitialized, ir.Plain)
	}
	test := m.op(ir.Binary, ir.Same, anything, load)
	if m.ok && b.same(m.arg(test, 0), load) {
		m.start = test
	}
	passed := m.branch(ir.True, test, true)
	m.op(ir.Throw, ir.Plain, m.runtime("NewTypeError"))
	m.label(passed)
	if object, scope := m.arg(test, 0), b.at(load).Scope; m.collapse() {
		b.findPrivateAccess(m.pos-1, object, scope, true)
	}
}

// findPrivateAccess makes one instruction of a brand check at i and the use of the method or
// accessor after it.
func (b *builder) findPrivateAccess(i, object value, scope *heap.Scope, isStatic bool) {
	m := b.match(i + 1)
	switch {
	case m.peekRuntime("LoadPrivateGetter"):
		getter := m.op(ir.Runtime, ir.Plain)
		name := m.arg(getter, 0)
		if call := m.call(getter, object); m.collapse() {
			b.erase(i)
			b.become(call, ir.Get, object, name)
		}
		return
	case m.peekRuntime("LoadPrivateSetter"):
		if b.findPrivateStore(i+1, object) {
			b.erase(i)
		}
		return
	}
	for k := i + 1; k < b.next(i+1); k++ {
		if in := *b.at(k); in.Op == opPrivateName && b.slotOf(k).Mode == heap.PrivateMethod {
			in.Dest, in.Target = ir.NoRegister, k
			b.erase(i)
			b.become(k, ir.Get, object, b.f.Add(in))
			return
		}
	}
	// An assignment such as `+=` has loaded the method before the check.
	for k := i + 1; k < min(i+maxAbsorbed, b.f.Length) && b.at(k-1).Op != ir.Throw; k++ {
		in := b.at(k)
		if isOperator := in.Op == ir.Binary && in.Mode != ir.In || in.Op == ir.Branch; isOperator && b.root(in.Args[0]).Op == opPrivateName {
			name := b.f.Root(in.Args[0])
			copied := *b.at(name)
			copied.Dest, copied.Target = ir.NoRegister, i
			b.become(i, ir.Get, object, b.f.Add(copied))
			b.forward(name, i)
			return
		}
	}
	if m.peekRuntime("NewTypeError") {
		// The access is of a kind that the member lacks, and throws a TypeError as the check would.
		b.become(i, opDiscard, object)
		return
	}
	// V8 does not load a method that goes unused, and any other of the class checks the same.
	name := b.privateMember(scope, i, func(v heap.Variable) bool { return v.Mode == heap.PrivateMethod && v.Static == isStatic })
	b.become(i, ir.Get, object, name)
}

func (b *builder) findPrivateStore(from, object value) bool {
	m := b.match(from)
	setter := m.runtime("LoadPrivateSetter")
	name := m.arg(setter, 0)
	call := m.call(setter, object, anything)
	if receiver, stored := m.arg(call, 1), m.arg(call, 2); m.collapse() {
		b.become(call, ir.Set, receiver, name, stored)
	}
	return m.ok
}

// findStaticBrandTest recognises `#name in object` for a static method.
func (b *builder) findStaticBrandTest(i value) {
	m, object := b.match(i), b.at(i).Args[0]
	passed := m.branch(ir.AnyObject, object, true)
	failure := m.runtime("NewTypeError")
	name := b.heap.Constant(b.f.Constant(m.arg(failure, 1)))
	m.op(ir.Throw, ir.Plain, failure)
	m.label(passed)
	load := m.op(ir.LoadSlot, ir.Plain)
	if m.peek(ir.CheckInitialized, ir.Plain) {
		m.op(ir.CheckInitialized, ir.Plain)
	}
	test := m.op(ir.Binary, ir.Same, object, load)
	if !m.ok {
		return
	}
	key := b.privateMember(b.at(load).Scope, test, func(v heap.Variable) bool { return v.Name.Ref == name.Ref })
	m.collapse()
	b.become(test, ir.Binary, key, object).Mode = ir.In
}

// findBrandTest has only the brand to go by, which all of a class's private methods share.
func (b *builder) findBrandTest(i value) {
	key := b.privateMember(b.root(b.at(i).Args[0]).Scope, i, func(v heap.Variable) bool { return isPrivateMethod(v) && !v.Static })
	b.at(i).Args[0] = key
}

func isPrivateMethod(v heap.Variable) bool {
	return v.Mode >= heap.PrivateMethod && v.Mode <= heap.PrivateAccessors
}

// privateMember finds one of a class that the classes inside it, around an instruction, do not hide.
func (b *builder) privateMember(scope *heap.Scope, at value, fits func(heap.Variable) bool) value {
	isHidden := func(name decode.Value) bool {
		for inner := b.scopeAt(at); inner != nil && inner != scope; inner = inner.Outer {
			if b.variablesOf(inner).byName()[name] != nil {
				return true
			}
		}
		return false
	}
	for slot, variable := range scope.Slots {
		if fits(variable) && !isHidden(variable.Name.Ref) {
			return b.f.Add(ir.Instruction{Op: opPrivateName, A: int32(slot), Scope: scope, Dest: ir.NoRegister, Target: at, Acc: ir.None})
		}
	}
	b.giveUpAt(at, "a private name that its class lacks is tested for")
	return ir.None
}

// dropInstanceSetup takes out the call of the field initializer, which JavaScript makes unasked.
func (b *builder) dropInstanceSetup(i value) {
	m := b.match(i)
	initializer := m.get(anything, "@class_fields_symbol")
	none := ir.None
	if m.peek(ir.Branch, ir.Undefined) {
		none = m.branch(ir.Undefined, initializer, true)
	}
	m.call(initializer, anything)
	if none != ir.None {
		m.label(none)
	}
	m.collapse()
}
