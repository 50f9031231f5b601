package verify

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// privateName is what a class declares by a name that begins with #.
type privateName struct {
	slot                 slot
	op                   ast.Op // Field, Method, or for accessors Get or Set
	isStatic             bool
	hasGetter, hasSetter bool
}

// field is a field or a static block.
type field struct {
	node *ast.Node
	key  value // the variable that keeps its computed key
}

func isConstructor(member *ast.Node) bool {
	return member.Op == ast.Method && !member.Has(ast.Static|ast.Computed) && member.HasKey("constructor")
}

func isField(member *ast.Node) bool { return member.Op == ast.Field || member.Op == ast.StaticBlock }

func (t *tree) class(n *ast.Node, name string) operand {
	mark, wasStrict := t.openScope(), t.isStrict
	t.isStrict = true
	var own *binding
	if n.Var() != nil {
		name = n.Var().Name
		own = t.declareIn(t.ownNameSlot(n), name, constant)
		own.variable = n.Var()
	}
	t.declarePrivateNames(n)
	operands := []operand{0, t.constructor(n, name), t.constant(holeValue)}
	if n.Heritage() != nil {
		operands[2] = t.expression(n.Heritage())
	}
	c := classMembers{tree: t, operands: operands, public: map[publicKey]value{}}
	for _, member := range n.Members() {
		before := t.at(member)
		c.add(member)
		t.source = before
	}
	if initializer := t.fieldInitializer(c.instance, heap.MemberInitializer); initializer >= 0 {
		c.sum += instanceFields(initializer)
	}
	c.operands[0] = t.constant(c.sum.as(isSymbol))
	t.do(definingClass, c.operands...)
	if own != nil {
		own.isSettled = true
	}
	if initializer := t.fieldInitializer(c.static, heap.StaticInitializer); initializer >= 0 {
		t.callMethod(t.constant(closureValue(initializer)), operands[1])
	}
	t.closeScope(mark)
	t.isStrict = wasStrict
	return operands[1]
}

// ownNameSlot finds the variable by which a class's members see it.
func (t *tree) ownNameSlot(class *ast.Node) slot {
	scope := t.cachedScopeAt(class)
	// Naming may make an expression of a declaration, with a name that leads to no slot.
	wasDeclared := class.Var().Key.Kind == ast.OwnName && scope != nil && scope.Type == heap.ClassScope
	if class.Kind == ast.Class && !wasDeclared {
		return t.slotFor(class.Var())
	}
	if s := t.slotNamed(scope, t.infos[class.Func().Index].Name.Text); s.variable().Mode == heap.Const && !t.claimed[s] {
		return s
	}
	return slot{}
}

func (t *tree) constructor(class *ast.Node, name string) operand {
	job := task{function: class.Func(), form: heap.Constructor, isDerived: class.Heritage() != nil}
	index := slices.IndexFunc(class.Members(), isConstructor)
	if index >= 0 {
		job.function = class.Members()[index].Value().Func()
	}
	if info := &t.infos[job.function.Index]; info.DefaultConstructor != (index < 0) || info.Derived != job.isDerived {
		t.differs("a class has another constructor in the text than in the cache")
	}
	return t.innerFunction(job, name)
}

func (t *tree) declarePrivateNames(class *ast.Node) {
	for _, member := range class.Members() {
		key := member.Key()
		if !key.Is(ast.PrivateName) {
			continue
		}
		p := t.scope.privates[key.Var().Name]
		if p == nil {
			p = &privateName{slot: t.slotFor(key.Var()), op: member.Op, isStatic: member.Has(ast.Static)}
			put(&t.scope.privates, key.Var().Name, p)
		}
		p.hasGetter, p.hasSetter = p.hasGetter || member.Op == ast.Get, p.hasSetter || member.Op == ast.Set
	}
}

// classMembers gathers what defines a class.
type classMembers struct {
	*tree
	operands         []operand
	sum              value
	public           map[publicKey]value // what each has added to the sum
	instance, static []field
	computedFields   int
}

type publicKey struct {
	key      value
	op       ast.Op
	isStatic bool
}

func (c *classMembers) add(member *ast.Node) {
	if isConstructor(member) {
		return
	}
	isStatic, f := member.Has(ast.Static) || member.Op == ast.StaticBlock, field{node: member}
	if member.Has(ast.Computed) {
		key := c.key(member)
		if c.operands = append(c.operands, key); isStatic {
			c.equal(unusedRegister, key, c.constant(prototypeKey))
			c.throwIf(unusedRegister, isTrue, typeError)
		}
		if member.Op == ast.Field {
			c.computedFields++
			f.key = fieldKey(strconv.Itoa(c.computedFields))
			c.store(f.key, key)
		}
	}
	switch {
	case isField(member) && isStatic:
		c.static = append(c.static, f)
	case isField(member):
		c.instance = append(c.instance, f)
	case member.Key().Is(ast.PrivateName):
		c.method(member, nameOfProperty(member))
		c.sum += privateMember(c.privateName(member.Key()).slot, member.Value().Func().Index, isStatic)
	default:
		c.addPublic(member, isStatic)
	}
}

func (c *classMembers) addPublic(member *ast.Node, isStatic bool) {
	place, key := len(c.operands)-firstMemberArgument, undefinedValue
	c.operands = append(c.operands, c.method(member, nameOfProperty(member)))
	if member.Has(ast.Computed) {
		c.sum += publicMember(place, key, isStatic)
		return
	}
	// The cache does not have the key of a member that a later one replaces.
	key = literalValue(member.Key())
	for _, op := range [...]ast.Op{ast.Method, ast.Get, ast.Set} {
		earlier := publicKey{key, op, isStatic}
		if isReplaced := op == member.Op || op == ast.Method || member.Op == ast.Method; isReplaced && key != unknownName {
			c.sum -= c.public[earlier]
			delete(c.public, earlier)
		}
	}
	c.public[publicKey{key, member.Op, isStatic}] = publicMember(place, key, isStatic)
	c.sum += publicMember(place, key, isStatic)
}

func initializerOf(member *ast.Node) *ast.Function {
	if member.Op == ast.StaticBlock {
		return member.Value().Func()
	}
	return member.Func()
}

// fieldInitializer returns the function of the cache that some fields came from, or -1 if there is nothing to run.
func (t *tree) fieldInitializer(fields []field, form heap.Form) int {
	if len(fields) == 0 {
		return -1
	}
	first := initializerOf(fields[0].node)
	if first == nil {
		t.differs("the text has a field that the cache lacks")
		return -1
	}
	t.innerFunction(task{function: t.program.Functions[first.Index], form: form, fields: fields}, computedName)
	if t.isEmptyInitializer(first.Index) {
		return -1
	}
	return first.Index
}

// initializer is the body of the function that gives an instance or a class its fields.
func (t *tree) initializer() {
	for _, f := range t.fields {
		member, mark := f.node, t.openScope()
		if t.at(member); member.Op == ast.StaticBlock {
			statements := member.Value().Func().Body.Statements()
			t.declareBody(statements, false)
			t.body(statements)
		} else {
			t.field(f)
		}
		t.closeScope(mark)
	}
}

func (t *tree) field(f field) {
	var key operand
	switch {
	case f.key != 0:
		key = t.temporary()
		t.load(key, f.key)
	case f.node.Key().Is(ast.PrivateName):
		key = t.constant(t.privateName(f.node.Key()).slot.value())
	default:
		key = t.key(f.node)
	}
	initial := t.constant(undefinedValue)
	if f.node.Value() != nil {
		initial = t.named(f.node.Value(), nameOfProperty(f.node))
	}
	t.do(definingField, t.constant(thisValue), key, initial)
}

func (t *tree) privateName(n *ast.Node) *privateName {
	for s := t.scope; s != nil; s = s.parent {
		if p := s.privates[n.Var().Name]; p != nil {
			return p
		}
	}
	t.differs("the text uses %q, which no class declares", n.Var().Name)
	return &privateName{op: ast.Field}
}

// classOf reads the class to which a static private method belongs.
func (t *tree) classOf(p *privateName) operand {
	class := slot{scope: p.slot.scope}
	if class.scope != nil {
		class.index = int32(slices.IndexFunc(class.scope.Slots, func(v heap.Variable) bool {
			name := v.Name.Text
			return v.Mode == heap.Const && (len(name) <= 1 || name[0] != '#' && name[0] != '.')
		}))
	}
	read := t.temporary()
	t.touch(class.value(), 0)
	t.load(read, class.value())
	return read
}

func (t *tree) checkBrand(r *reference) {
	switch {
	case r.isChecked:
	case r.private.isStatic:
		t.equal(unusedRegister, r.object, t.classOf(r.private))
		t.throwIf(unusedRegister, isFalse, typeError)
	default:
		t.do(getting, r.object, t.constant(brandOf(r.private.slot.scope)))
	}
	r.isChecked = true
}

// accessor gives the getter or setter of a private name, or throws if it has none.
func (t *tree) accessor(r *reference, half derivation, exists bool) operand {
	function, pair := t.temporary(), t.constant(privateMethod(r.private.slot))
	if exists {
		t.checkBrand(r)
	} else {
		t.doubt("it uses a private member in a way that can only throw")
		t.throw(t.constant(typeError))
	}
	t.derive(function, half, pair, pair)
	return function
}

func (t *tree) getPrivate(r *reference) operand {
	if r.private.op == ast.Method {
		t.checkBrand(r)
		return t.constant(privateMethod(r.private.slot))
	}
	return t.callMethod(t.accessor(r, getterOf, r.private.hasGetter), r.object)
}

func (t *tree) setPrivate(r *reference, from operand) {
	t.callMethod(t.accessor(r, setterOf, r.private.hasSetter), r.object, from)
}

func (t *tree) hasPrivate(name *ast.Node, object operand) operand {
	p := t.privateName(name)
	switch {
	case p.op == ast.Field:
		return t.operate(ast.In, t.constant(p.slot.value()), object)
	case !p.isStatic:
		return t.operate(ast.In, t.constant(brandOf(p.slot.scope)), object)
	}
	t.throwIf(object, ^isObject, typeError)
	return t.operate(ast.StrictEqual, object, t.classOf(p))
}
