package lift

import (
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// class is what the instructions around DefineClass say of a class. Its fields are in
// functions of their own, and are put in when all functions are done.
type class struct {
	node                 *node
	constructor          int
	instance, static     int // the initializers, or -1
	name                 *ast.Variable
	members              []member
	hasHeritage          bool
	privateMethods       []member
	closure, constructed value
	scopeStart           value // where its own context is made, if it has its name in one
}

// member is a method or a field, with what is known of its place.
type member struct {
	node     *node
	function int           // of a method; -1 for a field
	key      *ast.Variable // where a field's computed key is kept
	computed int           // its number among the computed keys, from 1
	position int32         // in the source; -1 if it is not known
}

// classFinder gathers what V8 stores in a class's scope before and after it defines the class.
type classFinder struct {
	*builder
	byClosure map[value]*class
	byScope   map[*heap.Scope]*class
	methods   map[*heap.Scope][]member
	keys      map[value]*ast.Variable
}

func (b *builder) findClasses() {
	c := classFinder{builder: b}
	for i := range b.f.Length {
		switch in := b.at(i); in.Op {
		case ir.StoreSlot:
			c.findStore(i)
		case ir.LoadSlot:
			if in.Scope.Type == heap.ClassScope {
				b.findStaticBrandCheck(i)
			}
		case ir.Branch:
			if in.Mode == ir.AnyObject {
				b.findStaticBrandTest(i)
			}
		case ir.Binary:
			if in.Mode == ir.In && b.isBrand(in.Args[0]) {
				b.findBrandTest(i)
			}
		case ir.Get:
			if b.isBrand(in.Args[1]) {
				b.findPrivateAccess(i, in.Args[0], b.root(in.Args[1]).Scope, false)
			} else if b.isSymbol(in.Args[1]) && b.isKey(in.Args[1], "@class_fields_symbol") {
				b.dropInstanceSetup(i)
			}
		case ir.Define:
			if b.isBrand(in.Args[1]) {
				b.erase(i)
			}
		case ir.Set, ir.Call:
			c.findInitializer(i)
		case ir.CheckSuperNotCalled:
			b.erase(i)
		case ir.Runtime:
			c.findRuntimeCall(i)
		}
	}
	for scope, methods := range c.methods {
		if c.byScope[scope] == nil {
			b.giveUp("a private method belongs to no class")
		}
		c.byScope[scope].privateMethods = methods
	}
	for at, class := range b.classes {
		b.forward(class.closure, at)
	}
}

func (c *classFinder) findRuntimeCall(i value) {
	switch in := c.at(i); in.Name {
	case "DefineClass":
		c.findClass(i)
	case "LoadPrivateSetter":
		// `++` has checked the brand for its load.
		c.findPrivateStore(i, anything)
	case "AddPrivateBrand", "InstallClassNameAccessor", "InstallClassNameAccessorWithCheck":
		c.erase(i)
	case "SetFunctionName":
		// A class with a computed key as its name gets it before its static fields are set.
		if c.byClosure[c.f.Root(in.Args[0])] != nil {
			c.erase(i)
		}
	case "ThrowStaticPrototypeError":
		m := c.match(max(c.previous(c.previous(i)), 0))
		test := m.op(ir.Binary, ir.StrictEqual)
		m.require(c.isKey(m.arg(test, 1), "prototype"))
		passed := m.branch(ir.True, test, false)
		m.runtime(in.Name)
		m.label(passed)
		m.collapse()
	}
}

// closureOf returns the function that a value is a new closure of, or -1.
func (b *builder) closureOf(v value) int {
	if in := b.root(v); in.Op == ir.Closure {
		return b.cache.FunctionOf(b.code.Constant(in.A))
	}
	return -1
}

// claim takes the creation of a closure for a part of a class.
func (b *builder) claim(v value) int {
	function := b.closureOf(v)
	if function < 0 {
		b.giveUp("a part of a class is no function")
	}
	b.become(b.f.Root(v), opHidden)
	return function
}

func (c *classFinder) findStore(i value) {
	in := c.at(i)
	variable, _ := ir.VariableOf(in)
	stored := c.f.Root(in.Args[1])
	switch class := c.byClosure[stored]; {
	case c.isConstant(stored, ir.Hole):
		return
	case strings.HasPrefix(variable.Name.Text, ".class-field"):
		if c.keys == nil {
			c.keys = map[value]*ast.Variable{}
		}
		c.keys[stored] = c.slotVariable(in)
	case isPrivateMethod(variable):
		c.findPrivateMethod(in, stored, variable.Static)
	case class != nil && class.name == nil && c.isOwnName(class, in, variable):
		class.name = c.slotVariable(in)
		put(&c.classNames, class.name, true)
		class.scopeStart = c.f.Contexts[in.Context].Created
	default:
		return
	}
	c.erase(i)
}

// isOwnName tells the binding inside a class from the variable that the class is then given to.
func (c *classFinder) isOwnName(class *class, store *ir.Instruction, variable heap.Variable) bool {
	if c.byScope[store.Scope] != class || variable.Mode != heap.Const {
		return false
	}
	if store.Scope.Type == heap.ClassScope {
		return true
	}
	// Before classes had a type of scope, theirs was a block that ended with this store.
	after := store.Context
	for i := class.constructed; i < c.f.Length && c.at(i).Context == after; i++ {
		if c.at(i).Op == ir.PopContext {
			return c.previous(i) < c.f.Length && c.at(c.previous(i)) == store || c.at(c.previous(i)).Op == ir.Call || c.at(c.previous(i)).Op == ir.Set
		}
		if i > class.constructed+32 {
			break
		}
	}
	return false
}

func (c *classFinder) findPrivateMethod(store *ir.Instruction, stored value, static bool) {
	closures := []value{stored}
	if pair := c.at(stored); pair.Op == ir.Runtime && pair.Name == "CreatePrivateAccessors" {
		closures = pair.Args
		c.become(stored, opHidden)
	}
	for _, closure := range closures {
		if c.isConstant(closure, ir.Null) {
			continue
		}
		key := c.make(ast.PrivateName, c.offset(c.f.Root(closure)))
		key.SetVar(c.slotVariable(store))
		if c.methods == nil {
			c.methods = map[*heap.Scope][]member{}
		}
		c.methods[store.Scope] = append(c.methods[store.Scope], c.method(key, closure, static))
	}
}

func (b *builder) method(key *node, closure value, static bool) member {
	at := b.offset(b.f.Root(closure))
	function := b.claim(closure)
	n := b.property(methodKinds[b.infos[function].Form], key, b.closure(function, at), at)
	if static {
		n.Flags |= ast.Static
	}
	if info := b.infos[function]; n.Op == ast.NoOp && info.Form != heap.UnknownForm || info.Derived || !info.Strict {
		b.giveUp("a member of a class is no method")
	}
	// Only a computed key can give a member these names.
	if key.Is(ast.String) && key.Text() == map[bool]string{false: "constructor", true: "prototype"}[static] {
		n.Flags |= ast.Computed
	}
	return member{node: n, function: function, position: b.cache.Functions[function].Start}
}

var methodKinds = [heap.UnknownForm + 1]ast.Op{
	heap.Plain: ast.Method, heap.Method: ast.Method, heap.Getter: ast.Get, heap.Setter: ast.Set, heap.Constructor: ast.Method,
}

func (c *classFinder) findInitializer(i value) {
	in := c.at(i)
	switch {
	case c.byClosure == nil || len(in.Args) < 2:
	case in.Op == ir.Set && c.isSymbol(in.Args[1]) && c.isKey(in.Args[1], "@class_fields_symbol") && c.byClosure[c.f.Root(in.Args[0])] != nil:
		c.byClosure[c.f.Root(in.Args[0])].instance = c.claim(in.Args[2])
		c.erase(i)
	case in.Op == ir.Call && c.byClosure[c.f.Root(in.Args[1])] != nil && c.closureOf(in.Args[0]) >= 0:
		if form := c.infos[c.closureOf(in.Args[0])].Form; form == heap.StaticInitializer || form == heap.MemberInitializer {
			c.byClosure[c.f.Root(in.Args[1])].static = c.claim(in.Args[0])
			c.erase(i)
		}
	}
}

func (c *classFinder) findClass(i value) {
	args, context := c.at(i).Args, c.at(i).Context
	if c.f.Constant(args[0]).Kind != decode.ObjectRef {
		c.findClassWithoutTemplate(i)
		return
	}
	template, ok := c.heap.Class(c.f.Constant(args[0]))
	if !ok || template.Arguments != len(args) {
		c.giveUpAt(i, "the members of the class cannot be read")
	}
	class := c.newClass(i, args[1], args[2], context)
	operands := c.at(i).Args
	byArgument := map[int]heap.Member{}
	for _, m := range template.Members {
		byArgument[m.Argument] = m
	}
	for k := 3; k < len(args); k++ {
		var m member
		switch next, isMethod := byArgument[k+1]; {
		case c.keys[c.f.Root(args[k])] != nil:
			m = member{node: c.operator(ast.Property, ast.Field, c.offset(i), nil, nil), function: -1, key: c.keys[c.f.Root(args[k])], position: -1}
			operands = append(operands, args[k])
		case isMethod && next.Key.Kind == heap.Computed:
			m = c.method(nil, args[k+1], next.Static)
			operands = append(operands, args[k])
			k++
		default:
			class.members = append(class.members, c.namedMethod(byArgument, k, args[k]))
			continue
		}
		m.node.Flags |= ast.Computed
		m.computed = len(operands)
		class.members = append(class.members, m)
	}
	c.at(i).Args = operands
}

func (c *classFinder) newClass(i, constructor, heritage value, context int32) *class {
	class := &class{closure: c.f.Root(constructor), constructed: i, scopeStart: i, instance: -1, static: -1, hasHeritage: !c.isConstant(heritage, ir.Hole)}
	class.constructor = c.claim(constructor)
	if kept := c.at(class.closure + 1); kept.Op == ir.Move {
		c.noteTemporary(kept.Dest)
	}
	// In `class A extends A {}` the heritage is a variable that has no value yet.
	class.hasHeritage = class.hasHeritage || c.infos[class.constructor].Derived
	if info := c.infos[class.constructor]; info.Form != heap.Constructor || info.Derived != class.hasHeritage || !info.Strict {
		c.giveUpAt(i, "the constructor does not fit the class")
	}
	put(&c.classes, i, class)
	put(&c.byClosure, class.closure, class)
	// A class within the keys of another shares its context, but is defined before it.
	if context > 0 {
		put(&c.byScope, c.f.Contexts[context].Scope, class)
	}
	if c.become(i, opClass); class.hasHeritage {
		c.at(i).Args = []value{heritage}
	}
	return class
}

func (c *classFinder) namedMethod(byArgument map[int]heap.Member, k int, closure value) member {
	at := c.offset(c.f.Root(closure))
	if m, ok := byArgument[k]; ok {
		return c.method(c.constant(m.Key, at), closure, m.Static)
	}
	// A later member of the same name replaces it, so the template has no key for it.
	if c.closureOf(closure) < 0 {
		c.giveUp("a member of a class has no key")
	}
	info := c.infos[c.closureOf(closure)]
	key := c.constant(info.Name, at)
	if info.Form != heap.Method {
		key.SetText(key.Text()[min(len("get "), len(key.Text())):])
	}
	// It is static if what replaces it is; only newer versions say so themselves.
	static := info.Static
	for argument, m := range byArgument {
		if argument > k && m.Key.Kind == heap.String && m.Key.Text == key.Text() && !static {
			static = m.Static && !hasMember(byArgument, key.Text(), false)
		}
	}
	return c.method(key, closure, static)
}

func hasMember(byArgument map[int]heap.Member, key string, static bool) bool {
	for _, m := range byArgument {
		if m.Static == static && m.Key.Text == key {
			return true
		}
	}
	return false
}

// findClassWithoutTemplate reads the oldest form, in which each member is stored after the class is made.
func (c *classFinder) findClassWithoutTemplate(i value) {
	args := c.at(i).Args
	class := c.newClass(i, args[1], args[0], c.at(i).Context)
	last := i
	operands := c.at(i).Args
	for k := i + 1; k < c.f.Length && !strings.HasPrefix(c.at(k).Name, "InstallClassName"); k++ {
		in := c.at(k)
		isAccessor := in.Op == ir.Runtime && strings.HasSuffix(in.Name, "etterPropertyUnchecked")
		if in.Op != ir.Define && !isAccessor || !c.same(in.Args[0], i) && !c.same(in.Args[0], class.closure) {
			continue
		}
		var key *node
		if constant := c.f.Constant(in.Args[1]); constant.Kind != decode.NoValue {
			key = c.constant(c.heap.Constant(constant), c.offset(k))
		} else {
			operands = append(operands, in.Args[1])
		}
		m := c.method(key, in.Args[2], c.same(in.Args[0], class.closure))
		if key == nil {
			m.node.Flags |= ast.Computed
			m.computed = len(operands)
		}
		class.members, last = append(class.members, m), k
		c.erase(k)
	}
	delete(c.classes, i)
	c.become(i, opHidden)
	c.become(last, opClass, operands...)
	c.classes[last] = class
}
