package verify

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// A class's members are compared as one value: the sum of one of these for each.

// publicMember is known by the place of its function among the computed keys and the functions.
func publicMember(place int, key value, isStatic bool) value {
	return mix(mix(mix(30, value(place)), key), booleanValue(isStatic))
}

func privateMember(s slot, function int, isStatic bool) value {
	return mix(mix(mix(31, s.value()), value(function)), booleanValue(isStatic))
}

func instanceFields(initializer int) value { return mix(32, value(initializer)) }

// classExtras is what V8 gives a class outside the call that defines it.
type classExtras struct{ members value }

func (b *bytecode) extrasOf(constructor ir.Value) *classExtras {
	constructor = b.f.Root(constructor)
	if b.classes[constructor] == nil {
		put(&b.classes, constructor, &classExtras{})
	}
	return b.classes[constructor]
}

// findClass notes which class a scope belongs to. One in the keys of another may share that one's, but is defined first.
func (b *bytecode) findClass(in *ir.Instruction) {
	if in.Name == "DefineClass" && in.Context > 0 {
		put(&b.scopeOwners, b.f.Contexts[in.Context].Scope, b.f.Root(in.Args[1]))
	}
}

func (b *bytecode) findFieldInitializer(in *ir.Instruction) {
	if in.Op != ir.Set || !b.isInternalKey(in.Args[1]) || b.constantOf(b.at(in.Args[1])) != fieldsSymbol {
		return
	}
	if initializer := b.closureOf(in.Args[2]); !b.isEmptyInitializer(initializer) {
		b.extrasOf(in.Args[0]).members += instanceFields(initializer)
	}
}

func (b *bytecode) findPrivateMethod(in *ir.Instruction) {
	s := slotOf(in)
	if s.scope == nil || s.scope.Type != heap.ClassScope || !isPrivateMethod(s.variable()) {
		return
	}
	functions := in.Args[1:2]
	if pair := b.root(in.Args[1]); pair.Name == "CreatePrivateAccessors" {
		functions = pair.Args
	}
	for _, closure := range functions {
		if function := b.closureOf(closure); function >= 0 {
			put(&b.privateMethods, s.scope, b.privateMethods[s.scope]+privateMember(s, function, s.variable().Static))
		}
	}
}

func (b *bytecode) isBrand(key ir.Value) bool {
	in := b.root(key)
	return in.Op == ir.LoadSlot && slotOf(in).variable().Name.Text == ".brand"
}

func (b *bytecode) classRuntime(in *ir.Instruction) (isKnown bool) {
	dest, args := b.register(in.Dest), b.all(in.Args)
	switch in.Name {
	case "DefineClass":
		b.defineClass(in)
	case "CreatePrivateNameSymbol", "CreatePrivateBrandSymbol", "CreatePrivateAccessors", "AddPrivateBrand":
		b.set(dest, internalValue)
	case "SetFunctionName":
		b.move(dest, args[0])
	case "LoadPrivateGetter":
		b.derive(dest, getterOf, args[0], args[0])
	case "LoadPrivateSetter":
		b.derive(dest, setterOf, args[0], args[0])
	case "LoadFromSuper", "LoadKeyedFromSuper":
		b.act(dest, gettingSuper, args[2])
	case "StoreToSuper", "StoreKeyedToSuper":
		b.do(settingSuper, args[2], args[3])
		b.move(dest, args[3])
	default:
		return false
	}
	return true
}

// firstMemberArgument follows the template, the constructor and the parent.
const firstMemberArgument = 3

func (b *bytecode) defineClass(in *ir.Instruction) {
	template, ok := b.heap.Class(b.f.Constant(in.Args[0]))
	if !ok {
		b.cannotModel("the members of a class cannot be read")
		return
	}
	members := b.extrasOf(in.Args[1]).members
	if in.Context > 0 {
		if scope := b.f.Contexts[in.Context].Scope; b.scopeOwners[scope] == b.f.Root(in.Args[1]) {
			members += b.privateMethods[scope]
		}
	}
	for _, member := range template.Members {
		key := undefinedValue
		if member.Key.Kind != heap.Computed {
			key = b.valueOf(member.Key)
		}
		members += publicMember(member.Argument-firstMemberArgument, key, member.Static)
	}
	args := b.all(in.Args[1:])
	b.act(b.register(in.Dest), definingClass, b.constant(members.as(isSymbol)))
	b.more(args...)
}

// findNeedlessBrandCheck takes out the check before an access that a private member does not allow.
// Either throws a TypeError, and nothing can see the check.
func (b *bytecode) findNeedlessBrandCheck(i ir.Value, in *ir.Instruction) {
	if b.root(in.Args[1]).Op != ir.LoadSlot || !b.isBrand(in.Args[1]) {
		return
	}
	next := i + 1
	for next < b.f.Length && !b.at(next).Joins && (b.at(next).Op == ir.Move || b.at(next).Op == ir.Constant) {
		next++
	}
	if next+1 < b.f.Length && b.at(next).Name == "NewTypeError" && b.at(next+1).Op == ir.Throw {
		put(&b.skipped, i, true)
	}
}
