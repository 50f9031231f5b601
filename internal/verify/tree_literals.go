package verify

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

func (t *tree) array(elements []*ast.Node) operand {
	var array operand
	if len(elements) > 0 && isSpread(elements[0]) {
		// V8 has one instruction for this, whose operand comes first.
		source := t.expression(elements[0].Operand())
		array, elements = t.result(creatingArray), elements[1:]
		t.do(spreadingIntoArray, array, source)
	} else {
		array = t.result(creatingArray)
	}
	for _, element := range elements {
		switch element.Kind {
		case ast.Hole:
			t.do(appending, array, t.constant(holeValue))
		case ast.Spread:
			t.appendAll(array, t.iterate(t.expression(element.Operand()), false))
		default:
			t.do(appending, array, t.expression(element))
		}
		t.live = array + 1
	}
	return array
}

func isPrototype(property *ast.Node) bool {
	return property.IsOp(ast.Property, ast.Init) && !property.Has(ast.Computed) && property.HasKey("__proto__")
}

func isNullPrototype(property *ast.Node) bool {
	return isPrototype(property) && property.Value().Is(ast.Null)
}

func (t *tree) object(n *ast.Node) operand {
	members := n.Members()
	hasNoPrototype := slices.ContainsFunc(members, isNullPrototype)
	if hasNoPrototype {
		members = slices.DeleteFunc(slices.Clone(members), isNullPrototype)
	}
	var source operand
	startsWithSpread := len(members) > 0 && isSpread(members[0])
	if startsWithSpread {
		source, members = t.expression(members[0].Operand()), members[1:]
	}
	object := t.result(creatingObject, t.constant(booleanValue(hasNoPrototype)))
	if startsWithSpread {
		t.do(spreadingIntoObject, object, source)
	}
	t.repeatsKey = t.repeatsKey || hasReplacedValue(members)
	isLate := startsWithSpread
	for i := 0; i < len(members); i++ {
		member := members[i]
		isLate = isLate || isSpread(member) || member.Has(ast.Computed)
		// V8's template has the constants that follow a prototype, and nothing can see their order.
		for ; isPrototype(member) && !isLate && i+1 < len(members) && isInTemplate(members[i+1]); i++ {
			t.member(object, members[i+1])
		}
		t.member(object, member)
	}
	return object
}

// hasReplacedValue finds a value or method whose key an accessor takes, so that V8 never defines it.
func hasReplacedValue(members []*ast.Node) bool {
	isValue := func(member *ast.Node) bool { return member.Op == ast.Method || member.Op == ast.Init }
	for i := 1; i < len(members); i++ {
		if isAccessor := members[i].Op == ast.Get || members[i].Op == ast.Set; isAccessor && isValue(members[i-1]) {
			if key, isKnown := members[i].KeyName(); isKnown && members[i-1].HasKey(key) {
				return true
			}
		}
	}
	return false
}

func isInTemplate(member *ast.Node) bool {
	return member.Kind == ast.Property && !member.Has(ast.Computed) && !isPrototype(member) &&
		(member.Op == ast.Get || member.Op == ast.Set || isConstantLiteral(member.Value()))
}

func isConstantLiteral(n *ast.Node) bool {
	switch n.Kind {
	case ast.Array, ast.Object:
		return !slices.ContainsFunc(n.Parts(), func(part *ast.Node) bool { return !isConstantLiteral(part) })
	case ast.Property:
		return isNullPrototype(n) || n.Op == ast.Init && isInTemplate(n)
	}
	return n.Kind == ast.Hole || n.Kind.IsLiteral() && n.Kind != ast.Undefined
}

func (t *tree) member(object operand, member *ast.Node) {
	before := t.at(member)
	switch {
	case isSpread(member):
		t.do(spreadingIntoObject, object, t.expression(member.Operand()))
	case isPrototype(member):
		t.do(settingPrototype, object, t.expression(member.Value()))
	default:
		t.property(object, member)
	}
	t.live, t.source = object+1, before
}

func (t *tree) key(property *ast.Node) operand {
	if property.Has(ast.Computed) {
		return t.result(convertingToKey, t.expression(property.Key()))
	}
	return t.constant(literalValue(property.Key()))
}

var (
	methodForms  = map[ast.Op]heap.Form{ast.Method: heap.Method, ast.Get: heap.Getter, ast.Set: heap.Setter}
	namePrefixes = map[ast.Op]string{ast.Get: "get ", ast.Set: "set "}
)

// nameOfProperty returns the name that a member gives to an anonymous function.
func nameOfProperty(property *ast.Node) string {
	if name, isKnown := property.KeyName(); isKnown && !property.Has(ast.Computed) {
		return namePrefixes[property.Op] + name
	}
	return computedName
}

func (t *tree) method(property *ast.Node, name string) operand {
	return t.closure(property.Value().Func(), methodForms[property.Op], name)
}

func (t *tree) property(object operand, n *ast.Node) {
	key, name, held := t.key(n), nameOfProperty(n), n.Value()
	isAnonymous := held.Kind == ast.Closure && held.Func().Self == nil
	// V8 keeps no name for a function whose key was in brackets, even if that is a constant.
	if name != nameless && (isAnonymous || held.Kind == ast.Class) && t.infos[held.Func().Index].Name.Text == "" {
		name = computedName
	} else if isAnonymous && name == computedName && t.infos[held.Func().Index].Name.Text != "" {
		t.doubt("a key is in brackets only in the text")
		name, _ = n.KeyName()
	}
	if held.Kind == ast.Sequence && t.namesClassLate(n, held.Elements()[len(held.Elements())-1]) {
		t.differs("a class gets its name from its key only in the bytecode")
	}
	isNamedLate := t.constant(booleanValue(isAnonymous && name == computedName))
	switch n.Op {
	case ast.Init:
		t.do(definingInLiteral, object, key, t.named(held, name), isNamedLate)
	case ast.Method:
		t.do(definingInLiteral, object, key, t.method(n, name), isNamedLate)
	default:
		t.do(definingAccessor, object, key, t.method(n, name))
	}
}

// namesClassLate reports whether the bytecode gives a property's key to a class as its name: as it
// defines the property, or before the class's static fields are set.
func (t *tree) namesClassLate(property, class *ast.Node) bool {
	b := t.bytecode
	from, to := b.f.At(class.Origin.Offset), b.f.At(property.Origin.Offset)
	if class.Kind != ast.Class || from == ir.None || to == ir.None {
		return false
	}
	for i := from; i < to; i++ {
		if b.at(i).Name == "SetFunctionName" {
			return true
		}
	}
	return b.at(to).Op == ir.Define && b.at(to).Mode == ir.Late && b.at(to).A != 0
}
