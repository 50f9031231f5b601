package idioms

import (
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/unit"
)

// classFinder gathers what V8 stores in a class's scope before and after it defines the class.
type classFinder struct {
	*Finder
	byClosure map[value]*unit.Class
	byScope   map[*heap.Scope]*unit.Class
	methods   map[*heap.Scope][]unit.Member
	keys      map[value]*ast.Variable
}

func (fi *Finder) findClasses() {
	c := classFinder{Finder: fi}
	for i := range fi.IR.Length {
		switch in := fi.At(i); in.Op {
		case ir.StoreSlot:
			c.findStore(i)
		case ir.LoadSlot:
			if in.Scope.Type == heap.ClassScope {
				fi.findStaticBrandCheck(i)
			}
		case ir.Branch:
			if in.Mode == ir.AnyObject {
				fi.findStaticBrandTest(i)
			}
		case ir.Binary:
			if in.Mode == ir.In && fi.isBrand(in.Args[0]) {
				fi.findBrandTest(i)
			}
		case ir.Get:
			if fi.isBrand(in.Args[1]) {
				fi.findPrivateAccess(i, in.Args[0], fi.Root(in.Args[1]).Scope, false)
			} else if fi.isSymbol(in.Args[1]) && fi.isKey(in.Args[1], "@class_fields_symbol") {
				fi.dropInstanceSetup(i)
			}
		case ir.Define:
			if fi.isBrand(in.Args[1]) {
				fi.Erase(i)
			}
		case ir.Set, ir.Call:
			c.findInitializer(i)
		case ir.CheckSuperNotCalled:
			fi.Erase(i)
		case ir.Runtime:
			c.findRuntimeCall(i)
		}
	}
	for scope, methods := range c.methods {
		if c.byScope[scope] == nil {
			unit.GiveUp("a private method belongs to no class")
		}
		c.byScope[scope].PrivateMethods = methods
	}
	for at, class := range fi.found.Classes {
		fi.Forward(class.Closure, at)
	}
}

func (c *classFinder) findRuntimeCall(i value) {
	switch in := c.At(i); in.Name {
	case "DefineClass":
		c.findClass(i)
	case "LoadPrivateSetter":
		// `++` has checked the brand for its load.
		c.findPrivateStore(i, anything)
	case "AddPrivateBrand", "InstallClassNameAccessor", "InstallClassNameAccessorWithCheck":
		c.Erase(i)
	case "SetFunctionName":
		// A class with a computed key as its name gets it before its static fields are set.
		if class := c.byClosure[c.IR.Root(in.Args[0])]; class != nil {
			class.IsNamedByKey = true
			c.Erase(i)
		}
	case "ThrowStaticPrototypeError":
		m := c.match(max(c.Previous(c.Previous(i)), 0))
		test := m.op(ir.Binary, ir.StrictEqual)
		m.require(c.isKey(m.arg(test, 1), "prototype"))
		passed := m.branch(ir.True, test, false)
		m.runtime(in.Name)
		m.label(passed)
		m.collapse()
	}
}

// claim takes the creation of a closure for a part of a class.
func (fi *Finder) claim(v value) int {
	function := fi.ClosureOf(v)
	if function < 0 {
		unit.GiveUp("a part of a class is no function")
	}
	fi.Become(fi.IR.Root(v), code.Hidden)
	return function
}

func (c *classFinder) findStore(i value) {
	in := c.At(i)
	variable, _ := ir.VariableOf(in)
	stored := c.IR.Root(in.Args[1])
	switch class := c.byClosure[stored]; {
	case c.IsConstant(stored, ir.Hole):
		return
	case strings.HasPrefix(variable.Name.Text, ".class-field"):
		if c.keys == nil {
			c.keys = map[value]*ast.Variable{}
		}
		c.keys[stored] = c.SlotVariable(in)
	case isPrivateMethod(variable):
		c.findPrivateMethod(in, stored, variable.Static)
	case class != nil && class.Name == nil && c.isOwnName(class, in, variable):
		class.Name = c.SlotVariable(in)
		grow.Put(&c.ClassNames, class.Name, true)
		class.ScopeStart = c.IR.Contexts[in.Context].Created
	default:
		return
	}
	c.Erase(i)
}

// isOwnName tells the binding inside a class from the variable that the class is then given to.
func (c *classFinder) isOwnName(class *unit.Class, store *ir.Instruction, variable heap.Variable) bool {
	if c.byScope[store.Scope] != class || variable.Mode != heap.Const {
		return false
	}
	if store.Scope.Type == heap.ClassScope {
		return true
	}
	// Before classes had a type of scope, theirs was a block that ended with this store.
	after := store.Context
	for i := class.Constructed; i < c.IR.Length && c.At(i).Context == after; i++ {
		if c.At(i).Op == ir.PopContext {
			return c.Previous(i) < c.IR.Length && c.At(c.Previous(i)) == store || c.At(c.Previous(i)).Op == ir.Call || c.At(c.Previous(i)).Op == ir.Set
		}
		if i > class.Constructed+32 {
			break
		}
	}
	return false
}

func (c *classFinder) findPrivateMethod(store *ir.Instruction, stored value, static bool) {
	closures := []value{stored}
	if pair := c.At(stored); pair.Op == ir.Runtime && pair.Name == "CreatePrivateAccessors" {
		closures = pair.Args
		c.Become(stored, code.Hidden)
	}
	for _, closure := range closures {
		if c.IsConstant(closure, ir.Null) {
			continue
		}
		key := c.Make(ast.PrivateName, c.Offset(c.IR.Root(closure)))
		key.SetVar(c.SlotVariable(store))
		if c.methods == nil {
			c.methods = map[*heap.Scope][]unit.Member{}
		}
		c.methods[store.Scope] = append(c.methods[store.Scope], c.method(key, closure, static))
	}
}

func (fi *Finder) method(key *node, closure value, static bool) unit.Member {
	at := fi.Offset(fi.IR.Root(closure))
	function := fi.claim(closure)
	n := fi.Property(unit.MethodKinds[fi.Infos[function].Form], key, fi.Closure(function, at), at)
	if static {
		n.Flags |= ast.Static
	}
	if info := fi.Infos[function]; n.Op == ast.NoOp && info.Form != heap.UnknownForm || info.Derived || !info.Strict {
		unit.GiveUp("a member of a class is no method")
	}
	// Only a computed key can give a member these names.
	if key.Is(ast.String) && key.Text() == map[bool]string{false: "constructor", true: "prototype"}[static] {
		n.Flags |= ast.Computed
	}
	return unit.Member{Node: n, Function: function, Position: fi.Cache.Functions[function].Start}
}

func (c *classFinder) findInitializer(i value) {
	in := c.At(i)
	switch {
	case c.byClosure == nil || len(in.Args) < 2:
	case in.Op == ir.Set && c.isSymbol(in.Args[1]) && c.isKey(in.Args[1], "@class_fields_symbol") && c.byClosure[c.IR.Root(in.Args[0])] != nil:
		c.byClosure[c.IR.Root(in.Args[0])].Instance = c.claim(in.Args[2])
		c.Erase(i)
	case in.Op == ir.Call && c.byClosure[c.IR.Root(in.Args[1])] != nil && c.ClosureOf(in.Args[0]) >= 0:
		if form := c.Infos[c.ClosureOf(in.Args[0])].Form; form == heap.StaticInitializer || form == heap.MemberInitializer {
			c.byClosure[c.IR.Root(in.Args[1])].Static = c.claim(in.Args[0])
			c.Erase(i)
		}
	}
}

func (c *classFinder) findClass(i value) {
	args, context := c.At(i).Args, c.At(i).Context
	if c.IR.Constant(args[0]).Kind != decode.ObjectRef {
		c.findClassWithoutTemplate(i)
		return
	}
	template, ok := c.Heap.Class(c.IR.Constant(args[0]))
	if !ok || template.Arguments != len(args) {
		c.GiveUpAt(i, "the members of the class cannot be read")
	}
	class := c.newClass(i, args[1], args[2], context)
	operands := c.At(i).Args
	byArgument := map[int]heap.Member{}
	for _, m := range template.Members {
		byArgument[m.Argument] = m
	}
	for k := 3; k < len(args); k++ {
		var m unit.Member
		switch next, isMethod := byArgument[k+1]; {
		case c.keys[c.IR.Root(args[k])] != nil:
			m = unit.Member{Node: c.Operator(ast.Property, ast.Field, c.Offset(i), nil, nil), Function: -1, Key: c.keys[c.IR.Root(args[k])], Position: -1}
			operands = append(operands, args[k])
		case isMethod && next.Key.Kind == heap.Computed:
			m = c.method(nil, args[k+1], next.Static)
			operands = append(operands, args[k])
			k++
		default:
			class.Members = append(class.Members, c.namedMethod(byArgument, k, args[k]))
			continue
		}
		m.Node.Flags |= ast.Computed
		m.Computed = len(operands)
		class.Members = append(class.Members, m)
	}
	c.At(i).Args = operands
}

func (c *classFinder) newClass(i, constructor, heritage value, context int32) *unit.Class {
	class := &unit.Class{Closure: c.IR.Root(constructor), Constructed: i, ScopeStart: i, Instance: -1, Static: -1, HasHeritage: !c.IsConstant(heritage, ir.Hole)}
	class.Constructor = c.claim(constructor)
	if kept := c.At(class.Closure + 1); kept.Op == ir.Move {
		c.NoteTemporary(kept.Dest)
	}
	// In `class A extends A {}` the heritage is a variable that has no value yet.
	class.HasHeritage = class.HasHeritage || c.Infos[class.Constructor].Derived
	if info := c.Infos[class.Constructor]; info.Form != heap.Constructor || info.Derived != class.HasHeritage || !info.Strict {
		c.GiveUpAt(i, "the constructor does not fit the class")
	}
	grow.Put(&c.found.Classes, i, class)
	grow.Put(&c.byClosure, class.Closure, class)
	// A class within the keys of another shares its context, but is defined before it.
	if context > 0 {
		grow.Put(&c.byScope, c.IR.Contexts[context].Scope, class)
	}
	if c.Become(i, code.Class); class.HasHeritage {
		c.At(i).Args = []value{heritage}
	}
	return class
}

func (c *classFinder) namedMethod(byArgument map[int]heap.Member, k int, closure value) unit.Member {
	at := c.Offset(c.IR.Root(closure))
	if m, ok := byArgument[k]; ok {
		return c.method(c.Constant(m.Key, at), closure, m.Static)
	}
	// A later member of the same name replaces it, so the template has no key for it.
	if c.ClosureOf(closure) < 0 {
		unit.GiveUp("a member of a class has no key")
	}
	info := c.Infos[c.ClosureOf(closure)]
	key := c.Constant(info.Name, at)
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
	args := c.At(i).Args
	class := c.newClass(i, args[1], args[0], c.At(i).Context)
	last := i
	operands := c.At(i).Args
	for k := i + 1; k < c.IR.Length && !strings.HasPrefix(c.At(k).Name, "InstallClassName"); k++ {
		in := c.At(k)
		isAccessor := in.Op == ir.Runtime && strings.HasSuffix(in.Name, "etterPropertyUnchecked")
		if in.Op != ir.Define && !isAccessor || !c.Same(in.Args[0], i) && !c.Same(in.Args[0], class.Closure) {
			continue
		}
		var key *node
		if constant := c.IR.Constant(in.Args[1]); constant.Kind != decode.NoValue {
			key = c.Constant(c.Heap.Constant(constant), c.Offset(k))
		} else {
			operands = append(operands, in.Args[1])
		}
		m := c.method(key, in.Args[2], c.Same(in.Args[0], class.Closure))
		if key == nil {
			m.Node.Flags |= ast.Computed
			m.Computed = len(operands)
		}
		class.Members, last = append(class.Members, m), k
		c.Erase(k)
	}
	delete(c.found.Classes, i)
	c.Become(i, code.Hidden)
	c.Become(last, code.Class, operands...)
	c.found.Classes[last] = class
}
