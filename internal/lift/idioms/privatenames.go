package idioms

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
)

func (fi *Finder) slotOf(v value) heap.Variable {
	variable, _ := ir.VariableOf(fi.Root(v))
	return variable
}

func (fi *Finder) isBrand(v value) bool {
	return fi.Root(v).Op == code.PrivateName && fi.slotOf(v).Name.Text == ".brand"
}

// findStaticBrandCheck recognises the test that a static private method's receiver is its class.
func (fi *Finder) findStaticBrandCheck(i value) {
	m := fi.match(i)
	load := m.op(ir.LoadSlot, ir.Plain)
	if m.peek(ir.CheckInitialized, ir.Plain) {
		m.op(ir.CheckInitialized, ir.Plain)
	}
	test := m.op(ir.Binary, ir.Same, anything, load)
	if m.ok && fi.Same(m.arg(test, 0), load) {
		m.start = test
	}
	passed := m.branch(ir.True, test, true)
	m.op(ir.Throw, ir.Plain, m.runtime("NewTypeError"))
	m.label(passed)
	if object, scope := m.arg(test, 0), fi.At(load).Scope; m.collapse() {
		fi.findPrivateAccess(m.pos-1, object, scope, true)
	}
}

// findPrivateAccess makes one instruction of a brand check at i and the use of the method or
// accessor after it.
func (fi *Finder) findPrivateAccess(i, object value, scope *heap.Scope, isStatic bool) {
	m := fi.match(i + 1)
	switch {
	case m.peekRuntime("LoadPrivateGetter"):
		getter := m.op(ir.Runtime, ir.Plain)
		name := m.arg(getter, 0)
		if call := m.call(getter, object); m.collapse() {
			fi.Erase(i)
			fi.Become(call, ir.Get, object, name)
		}
		return
	case m.peekRuntime("LoadPrivateSetter"):
		if fi.findPrivateStore(i+1, object) {
			fi.Erase(i)
		}
		return
	}
	for k := i + 1; k < fi.Next(i+1); k++ {
		if in := *fi.At(k); in.Op == code.PrivateName && fi.slotOf(k).Mode == heap.PrivateMethod {
			in.Dest, in.Target = ir.NoRegister, k
			fi.Erase(i)
			fi.Become(k, ir.Get, object, fi.IR.Add(in))
			return
		}
	}
	// An assignment such as `+=` has loaded the method before the check.
	for k := i + 1; k < min(i+draft.MaxAbsorbed, fi.IR.Length) && fi.At(k-1).Op != ir.Throw; k++ {
		in := fi.At(k)
		if isOperator := in.Op == ir.Binary && in.Mode != ir.In || in.Op == ir.Branch; isOperator && fi.Root(in.Args[0]).Op == code.PrivateName {
			name := fi.IR.Root(in.Args[0])
			copied := *fi.At(name)
			copied.Dest, copied.Target = ir.NoRegister, i
			fi.Become(i, ir.Get, object, fi.IR.Add(copied))
			fi.Forward(name, i)
			return
		}
	}
	if m.peekRuntime("NewTypeError") {
		// The access is of a kind that the member lacks, and throws a TypeError as the check would.
		fi.Become(i, code.Discard, object)
		return
	}
	// V8 does not load a method that goes unused, and any other of the class checks the same.
	name := fi.privateMember(scope, i, func(v heap.Variable) bool { return v.Mode == heap.PrivateMethod && v.Static == isStatic })
	fi.Become(i, ir.Get, object, name)
}

func (fi *Finder) findPrivateStore(from, object value) bool {
	m := fi.match(from)
	setter := m.runtime("LoadPrivateSetter")
	name := m.arg(setter, 0)
	call := m.call(setter, object, anything)
	if receiver, stored := m.arg(call, 1), m.arg(call, 2); m.collapse() {
		fi.Become(call, ir.Set, receiver, name, stored)
	}
	return m.ok
}

// findStaticBrandTest recognises `#name in object` for a static method.
func (fi *Finder) findStaticBrandTest(i value) {
	m, object := fi.match(i), fi.At(i).Args[0]
	passed := m.branch(ir.AnyObject, object, true)
	failure := m.runtime("NewTypeError")
	name := fi.Heap.Constant(fi.IR.Constant(m.arg(failure, 1)))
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
	key := fi.privateMember(fi.At(load).Scope, test, func(v heap.Variable) bool { return v.Name.Ref == name.Ref })
	m.collapse()
	fi.Become(test, ir.Binary, key, object).Mode = ir.In
}

// findBrandTest has only the brand to go by, which all of a class's private methods share.
func (fi *Finder) findBrandTest(i value) {
	key := fi.privateMember(fi.Root(fi.At(i).Args[0]).Scope, i, func(v heap.Variable) bool { return isPrivateMethod(v) && !v.Static })
	fi.At(i).Args[0] = key
}

func isPrivateMethod(v heap.Variable) bool {
	return v.Mode >= heap.PrivateMethod && v.Mode <= heap.PrivateAccessors
}

// privateMember finds one of a class that the classes inside it, around an instruction, do not hide.
func (fi *Finder) privateMember(scope *heap.Scope, at value, fits func(heap.Variable) bool) value {
	isHidden := func(name decode.Value) bool {
		for inner := fi.ScopeAt(at); inner != nil && inner != scope; inner = inner.Outer {
			if fi.VariablesOf(inner).ByName()[name] != nil {
				return true
			}
		}
		return false
	}
	for slot, variable := range scope.Slots {
		if fits(variable) && !isHidden(variable.Name.Ref) {
			return fi.IR.Add(ir.Instruction{Op: code.PrivateName, A: int32(slot), Scope: scope, Dest: ir.NoRegister, Target: at, Acc: ir.None})
		}
	}
	fi.GiveUpAt(at, "a private name that its class lacks is tested for")
	return ir.None
}

// dropInstanceSetup takes out the call of the field initializer, which JavaScript makes unasked.
func (fi *Finder) dropInstanceSetup(i value) {
	m := fi.match(i)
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
