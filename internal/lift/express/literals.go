package express

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// The flag of an object literal's instruction for `__proto__: null`.
const hasNullPrototype = 1 << 4

func (b *Builder) buildLiteral(i value, operands []*node) *node {
	in, at := b.At(i), b.Offset(i)
	if in.Op == ir.RegExp {
		return b.Make(ast.RegExp, at, b.Constant(b.Heap.Constant(b.Bytecode.Constant(in.A)), at), b.Text(b.regExpFlags(in.B), at))
	}
	n := b.Make(ast.Array, at)
	if in.Op == ir.Object {
		n.Kind = ast.Object
	}
	c := heap.Value{}
	switch in.Mode {
	case ir.Spread:
		n.SetParts([]*node{b.Make(ast.Spread, at, operands[0])})
		b.setFilled(n, 1)
	case ir.Plain:
		if c = b.Heap.Literal(b.Bytecode.Constant(in.A), in.Op == ir.Array); c.Kind != heap.Array && c.Kind != heap.Object {
			b.GiveUpAt(i, "a literal cannot be read")
		}
		n = b.Constant(c, at)
	}
	if in.Op == ir.Object && in.B&hasNullPrototype != 0 && !c.NullPrototype {
		n.SetMembers(append([]*node{b.PrototypeProperty(b.Make(ast.Null, at))}, n.Members()...))
	}
	return n
}

func (b *Builder) regExpFlags(bits int32) string {
	var flags []byte
	for _, flag := range [...]struct {
		letter byte
		bit    int32
	}{{'d', 128}, {'g', 1}, {'i', 2}, {'l', 64}, {'m', 4}, {'s', 32}, {'u', 16}, {'v', 256}, {'y', 8}} {
		if bits&flag.bit != 0 {
			flags, bits = append(flags, flag.letter), bits&^flag.bit
		}
	}
	if bits != 0 {
		unit.GiveUp("a regular expression has a flag that is not known")
	}
	return string(flags)
}

func (b *Builder) setFilled(literal *node, count int) { grow.Put(&b.filled, literal, count) }

// fillLiteral puts a value into the literal that is being made.
func (b *Builder) fillLiteral(i value, operands []*node) *node {
	in, at, literal := b.At(i), b.Offset(i), operands[0]
	isOpen := literal.Kind == ast.Array || literal.Kind == ast.Object
	switch {
	case in.Op == ir.Define && literal.Kind == ast.This && (b.Info.Form == heap.MemberInitializer || b.Info.Form == heap.StaticInitializer):
		return b.Make(draft.Field, at, operands[1], operands[2])
	case !isOpen:
		return b.fillTemporary(i, operands)
	case in.Op == ir.DefineElement:
		if index := operands[1]; index.Kind != ast.Number || int(index.Num()) >= len(literal.Elements()) || int(index.Num()) < b.filled[literal] {
			b.GiveUpAt(i, "an element does not fit its array literal")
		}
		literal.Elements()[int(operands[1].Num())] = operands[2]
		b.setFilled(literal, int(operands[1].Num()))
	case in.Op == code.Append && in.Mode == ir.Hole:
		literal.Append(b.Make(ast.Hole, at))
	case in.Op == code.Append && in.Mode == ir.Plain:
		literal.Append(operands[1])
	case in.Op == code.Append || in.Op == code.SpreadInto:
		literal.Append(b.Make(ast.Spread, at, operands[1]))
		b.setFilled(literal, len(literal.Parts()))
	case in.Op == code.Prototype:
		literal.SetMembers(slices.Insert(literal.Members(), b.filled[literal], b.PrototypeProperty(operands[1])))
		b.setFilled(literal, b.filled[literal]+1)
	default:
		replaced := b.takeReplacedValue(i, operands)
		properties := append(replaced, b.propertiesOf(i, operands)...)
		b.addProperties(literal, properties, in.Mode == ir.Late, in.Op == code.Accessors && replaced == nil)
	}
	return literal
}

// takeReplacedValue finds a place for the values that V8 works out and drops before a method or
// accessor, since later members have their keys. Under its key, it replaces them just as well.
func (b *Builder) takeReplacedValue(i value, operands []*node) []*node {
	var before []*node
	for k, operand := range operands[2:] {
		elements := operand.Elements()
		isMethod := draft.Last(elements).Is(ast.Closure) && b.Infos[draft.Last(elements).Func().Index].Form == heap.Method
		if operand.Kind == ast.Sequence && (isMethod || b.At(i).Op == code.Accessors) {
			before, operands[2+k] = append(before, elements[:len(elements)-1]...), draft.Last(elements)
		}
	}
	switch key := operands[1]; {
	case before == nil:
		return nil
	case b.At(i).Mode == ir.Late || !key.Kind.IsLiteral():
		operands[1] = b.Make(ast.Sequence, key.Origin.Offset, append(before, key)...)
		return nil
	default:
		return []*node{b.DataProperty(key.Shallow(), b.JoinExpressions(before[:len(before)-1], draft.Last(before)), b.Offset(i))}
	}
}

func (b *Builder) propertiesOf(i value, operands []*node) (properties []*node) {
	in, at, key := b.At(i), b.Offset(i), operands[1]
	if key.Kind == ast.Sequence {
		key = b.Make(draft.Key, at, draft.WithoutConversion(key))
	}
	if in.Op == ir.Define {
		property := b.DataProperty(key, b.keepNamedByKey(i, operands[2]), at)
		if in.Mode == ir.Late && in.A == 0 && property.Has(ast.Computed) && property.Op == ast.Init && isAnonymous(operands[2]) {
			property.SetValue(b.Unbound(operands[2]))
		}
		// The cache has no name for a function that gets one from a key in brackets, even a constant one.
		if isNamedLate := in.Mode == ir.Late && in.A != 0; isNamedLate && (property.Op == ast.Init || key.IsString("")) {
			property.Flags |= ast.Computed
		}
		return []*node{property}
	}
	for k, op := range [...]ast.Op{ast.Get, ast.Set} {
		if accessor := operands[2+k]; accessor.Kind == ast.Closure {
			again := *key
			properties = append(properties, b.Property(op, &again, accessor, at))
		} else if accessor.Kind != ast.Null {
			b.GiveUpAt(i, "an accessor is split from its literal")
		}
	}
	return properties
}

// keepNamedByKey moves what precedes a class into its head, since after a comma it would not take its key's name.
func (b *Builder) keepNamedByKey(define value, defined *node) *node {
	in, n := b.At(define), draft.Last(defined.Elements())
	if defined.Kind != ast.Sequence || !n.Is(ast.Class) {
		return defined
	}
	class, before := b.found.Classes[b.IR.At(n.Origin.Offset)], defined.Elements()[:len(defined.Elements())-1]
	switch {
	case class == nil || !class.IsNamedByKey && (in.Mode != ir.Late || in.A == 0):
		return defined
	case n.Heritage() != nil:
		n.SetHeritage(b.JoinExpressions(before, n.Heritage()))
	case len(n.Members()) > 0:
		n.Members()[0].SetKey(b.JoinExpressions(before, n.Members()[0].Key()))
	default:
		return defined
	}
	return n
}

// AddReplacedMethod puts a method just before the first member of a literal that has its key, if one has.
func (b *Builder) AddReplacedMethod(literal, method *node) bool {
	place := slices.IndexFunc(literal.Members(), func(member *node) bool {
		key, _ := member.KeyName()
		return member.Kind == ast.Property && key == method.Key().Text()
	})
	if place < 0 {
		return false
	}
	literal.SetMembers(slices.Insert(literal.Members(), place, method))
	if place < b.filled[literal] {
		b.setFilled(literal, b.filled[literal]+1)
	}
	return true
}

func isAnonymous(n *node) bool {
	return n.Kind == ast.Closure && n.Func().Self == nil && n.Func().Name == ""
}

// addProperties fills the place that the template keeps for a key, if that keeps the order of effects.
func (b *Builder) addProperties(literal *node, properties []*node, isLate, isPure bool) {
	from := b.filled[literal]
	if isPure {
		from = 0
	}
	if key := properties[0].Key(); !isLate && (key.Kind == ast.String || key.Kind == ast.Number) {
		for k := from; k < len(literal.Members()); k++ {
			if p := literal.Members()[k]; p.Kind == ast.Property && p.Value().Has(draft.IsToCome) && unit.KeyOf(p.Key()) == unit.KeyOf(key) {
				literal.SetMembers(slices.Replace(literal.Members(), k, k+1, properties...))
				b.setFilled(literal, max(b.filled[literal]+len(properties)-1, k+len(properties)))
				return
			}
		}
	}
	literal.Append(properties...)
	b.setFilled(literal, len(literal.Members()))
}

// fillTemporary adds to a literal that had to be kept in a variable before it was whole.
func (b *Builder) fillTemporary(i value, operands []*node) *node {
	in, at, object := b.At(i), b.Offset(i), operands[0]
	call := func(method string, args ...*node) *node {
		return b.Make(ast.Call, at, append([]*node{b.Builtin(at, "Object", method)}, args...)...)
	}
	from := func(properties ...*node) *node {
		return call("defineProperties", object, call("getOwnPropertyDescriptors", b.Make(ast.Object, at, properties...)))
	}
	switch {
	case in.Op == code.SpreadInto:
		return from(b.Make(ast.Spread, at, operands[1]))
	case in.Op == ir.DefineElement:
		return from(b.DataProperty(operands[1], operands[2], at))
	case in.Op == code.Append && in.Mode != ir.Hole:
		element := operands[1]
		if in.Mode == ir.Spread {
			element = b.Make(ast.Spread, at, element)
		}
		again, push := *object, b.Make(ast.Call, at, b.Member(object, b.Text("push", at), at), element)
		if b.values.Facts[i].Uses == 0 {
			return push
		} else if object.Kind == ast.Identifier {
			return b.Make(ast.Sequence, at, push, &again)
		}
	case in.Op == ir.Define && operands[1].Kind != ast.PrivateName && operands[2].Kind != ast.Closure:
		return from(b.propertiesOf(i, operands)...)
	case in.Op == ir.Define && operands[2].Kind == ast.Closure && b.Infos[operands[2].Func().Index].Form != heap.Method:
		return from(b.propertiesOf(i, operands)...)
	}
	b.GiveUpAt(i, "a literal is split by statements")
	return nil
}
