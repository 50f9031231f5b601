package verify

import (
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

func nameOf(v *ast.Variable) value {
	if v.Source == ast.Placeholder {
		return unknownName
	}
	return stringValue(v.Name)
}

func (t *tree) touch(variable value, certainty operand) {
	t.emit(step{operation: opTouch, action: checkingInitialized, dest: unusedRegister, a: t.constant(variable), b: certainty})
}

// checkBinding throws if a variable is in its dead zone.
func (t *tree) checkBinding(b *binding) {
	isOwn := b.owner == t.function.Index
	if isOwn && (!b.isSettled || b.isInSwitch) {
		initialized := t.newLabel()
		if b.isInSwitch {
			t.branch(b.register, ^isHole, initialized)
		}
		if b.isShared() {
			t.touch(b.slot.value(), inDeadZone)
		}
		t.throw(t.constant(referenceError))
		t.bind(initialized)
	}
	if b.isShared() && b.slot.variable().NeedsInitialization {
		t.touch(b.slot.value(), 0)
	}
}

// isReachable reports whether the bytecode could reach a variable from this function.
func (t *tree) isReachable(b *binding) bool {
	switch {
	case b.isShared() || b.owner == t.function.Index:
		return true
	case b.isApproximate:
		t.cannotModel("it uses a variable of a loop's head that cannot be found in the cache")
	default:
		t.differs("the text uses %q of a function around it, which the bytecode cannot see", b.name)
	}
	return false
}

func (t *tree) readBinding(b *binding) operand {
	dest := t.temporary()
	if !t.isReachable(b) {
		return dest
	}
	if b.isShared() {
		t.load(dest, b.slot.value())
	} else {
		b.isUsed = true
		t.move(dest, b.register)
	}
	t.checkBinding(b)
	return dest
}

func (t *tree) writeBinding(b *binding, from operand) {
	if b.isShared() {
		t.store(b.slot.value(), from)
	} else {
		t.move(b.register, from)
	}
}

func (t *tree) initialize(b *binding, from operand) {
	t.writeBinding(b, from)
	if b.isSettled = true; b.isInSwitch && b.isShared() {
		t.set(b.register, trueValue)
	}
}

func (t *tree) inWith(b *binding, withs int) operand {
	if b == nil {
		return t.constant(withValue(slot{}, withs))
	}
	// The look-up goes by name, so the text must not have changed that.
	if b.slot.variable().Name.Text != b.name {
		t.differs("%q is another variable in the text than in the bytecode", b.name)
	}
	return t.constant(withValue(b.slot, withs))
}

// readName returns whether the variable may be a property of the object of a `with`.
func (t *tree) readName(v *ast.Variable, purpose value) (read operand, isInWith bool) {
	switch b, withs := t.scope.resolve(v.Name); {
	case withs > 0:
		return t.result(loadingInWith, t.constant(nameOf(v)), t.inWith(b, withs), t.constant(purpose)), true
	case b != nil:
		return t.readBinding(b), false
	case v.Name == "undefined":
		return t.constant(undefinedValue), false
	}
	return t.result(loadingGlobal, t.constant(nameOf(v)), t.constant(booleanValue(purpose == forTypeOf))), false
}

func (t *tree) writeName(v *ast.Variable, from operand) {
	switch b, withs := t.scope.resolve(v.Name); {
	case withs > 0:
		t.do(storingInWith, t.constant(nameOf(v)), t.inWith(b, withs), from, t.strictness())
	case b == nil:
		t.do(storingGlobal, t.constant(nameOf(v)), from, t.strictness())
	case b.kind == ownName && !t.isStrict:
	case b.kind == ownName || b.kind == constant || b.kind == imported:
		t.checkBinding(b)
		t.throw(t.constant(typeError))
	case t.isReachable(b):
		t.checkBinding(b)
		t.writeBinding(b, from)
	}
}

func (t *tree) deleteName(v *ast.Variable) operand {
	b, withs := t.scope.resolve(v.Name)
	if b != nil && withs == 0 {
		return t.constant(falseValue)
	}
	return t.result(deletingName, t.constant(nameOf(v)), t.inWith(b, withs))
}

func (t *tree) this() operand {
	if t.isDerived {
		t.touch(thisValue, 0)
	}
	return t.constant(thisValue)
}

// reference is what can be read and assigned to, with its object and key worked out.
type reference struct {
	node        *ast.Node
	object, key operand
	private     *privateName
	// isChecked says that the object is known to have a private method's class.
	isChecked bool
}

func (t *tree) reference(n *ast.Node) reference {
	r := reference{node: n}
	if n.Kind != ast.Member {
		return r
	}
	if n.Object().Is(ast.Super) {
		r.object = t.this()
	} else {
		r.object = t.expression(n.Object())
	}
	if n.Has(ast.Optional) {
		t.branch(r.object, isNullish, t.chainEnd)
	}
	if !n.Key().Is(ast.PrivateName) {
		r.key = t.expression(n.Key())
	} else if r.private = t.privateName(n.Key()); r.private.op == ast.Field {
		r.key, r.private = t.constant(r.private.slot.value()), nil
	}
	return r
}

func (t *tree) get(r *reference) operand {
	switch {
	case r.node.Kind == ast.Identifier:
		read, _ := t.readName(r.node.Var(), forValue)
		return read
	case r.private != nil:
		return t.getPrivate(r)
	case r.node.Object().Is(ast.Super):
		return t.result(gettingSuper, r.key)
	}
	return t.result(getting, r.object, r.key)
}

func (t *tree) put(r *reference, from operand) {
	switch {
	case r.node.Kind == ast.Identifier:
		t.writeName(r.node.Var(), from)
	case r.node.Kind != ast.Member:
		t.differs("the text assigns to what is no variable or property")
	case r.private != nil:
		t.setPrivate(r, from)
	case r.node.Object().Is(ast.Super):
		t.do(settingSuper, r.key, from)
	default:
		t.do(setting, r.object, r.key, from, t.strictness())
	}
}

// nameFrom returns the name that a target gives to an anonymous function.
func nameFrom(target *ast.Node) string {
	if target.Is(ast.Identifier) {
		return target.Var().Name
	}
	return nameless
}

func (t *tree) assignment(n *ast.Node) operand {
	target := n.Target()
	if target.Kind.IsPattern() {
		assigned := t.expression(n.Value())
		t.pattern(target, assigning, assigned)
		return assigned
	}
	r := t.reference(target)
	if n.Op == ast.NoOp {
		assigned := t.named(n.Value(), nameFrom(target))
		t.put(&r, assigned)
		return assigned
	}
	assigned := t.temporary()
	t.move(assigned, t.get(&r))
	end := t.newLabel()
	if n.Op.IsLogical() {
		t.branch(assigned, settledBy[n.Op], end)
		t.move(assigned, t.named(n.Value(), nameFrom(target)))
	} else {
		t.move(assigned, t.operate(n.Op, assigned, t.expression(n.Value())))
	}
	r.isChecked = false
	t.put(&r, assigned)
	t.bind(end)
	return assigned
}

func (t *tree) update(n *ast.Node) operand {
	r, how := t.reference(n.Target()), incremented
	if n.Op == ast.Subtract {
		how = decremented
	}
	before := t.result(convertingToNumeric, t.get(&r))
	after := t.temporary()
	t.derive(after, how, before, before)
	if t.put(&r, after); n.Has(ast.Prefix) {
		return after
	}
	return before
}

func (t *tree) newTarget() operand {
	if f := t.function; (f.Async || f.Generator) && t.form != heap.Arrow {
		return t.constant(undefinedValue)
	}
	return t.constant(newTargetValue)
}
