package flow

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

// plainKey returns a key that is written out.
func plainKey(key *ast.Node) (string, bool) {
	switch {
	case key.Is(ast.String):
		return key.Text(), true
	case key.Is(ast.Number):
		return strconv.FormatFloat(key.Num(), 'f', -1, 64), true
	case key.Is(ast.PrivateName):
		return key.Var().Name, true
	}
	return "", false
}

func (a *Analysis) key(n *ast.Node, frame *Frame) (string, bool) {
	if key, isPlain := plainKey(n); isPlain {
		return key, true
	}
	values := a.evaluate(n, frame)
	if len(values) == 1 && values[0].Kind == Literal {
		return plainKey(values[0].Node)
	}
	return values.OneText()
}

// Key works out the key of a Member or a Property.
func (a *Analysis) Key(key *ast.Node, frame *Frame) (string, bool) {
	a.fuel = fuelPerFrame
	return a.key(key, frame)
}

func (a *Analysis) members(objects Values, keyNode *ast.Node, frame *Frame) Values {
	key, known := a.key(keyNode, frame)
	return objects.each(func(object Value) Values {
		if known {
			return a.member(object, key)
		}
		return a.element(object, anyElement)
	})
}

// memberOfVariable remembers the properties of a variable with many values, such as a namespace
// that each part of a bundle adds to. They are the same in every frame.
func (a *Analysis) memberOfVariable(n *ast.Node, objects Values) (Values, bool) {
	const several = 4
	key, isPlain := plainKey(n.Key())
	if !isPlain || n.Object().Kind != ast.Identifier || len(objects) < several {
		return nil, false
	}
	info := a.variable(n.Object().Var())
	if len(info.values) == 0 || &info.values[0] != &objects[0] {
		return nil, false
	}
	if info.members == nil {
		info.members = map[string]Values{}
	}
	if info.members[key] == nil {
		defer func(fuel int) { a.fuel = fuel }(a.fuel)
		info.members[key], a.fuel = unknown, fuelPerFrame
		if values := a.members(objects, n.Key(), nil); len(values) > 0 {
			info.members[key] = slices.Clip(values)
		}
	}
	return info.members[key], true
}

// Member works out a property of any of the objects.
func (a *Analysis) Member(objects Values, key string) Values {
	a.fuel = fuelPerFrame
	return settled(objects.each(func(object Value) Values { return a.member(object, key) }))
}

func (a *Analysis) member(object Value, key string) Values {
	if a.depth == mostDepth {
		return unknown
	}
	a.depth++
	defer func() { a.depth-- }()
	switch {
	case object.IsUndefined():
		return Values{undefined}
	case object.IsGlobal(".exports") || object.IsGlobal(""):
		if stored := a.stored(object, key).Defined(); len(stored) > 0 {
			return stored
		}
		fallthrough
	case object.Kind == External:
		return Values{object.step("." + key)}
	case object.Kind < Function || object.Kind == itself:
		return unknown
	}
	values := a.written(object, key)
	if stored := a.stored(object, key); len(stored) > 0 {
		return values.Defined().with(stored...)
	}
	if len(values) == 0 {
		return unknown
	}
	return values
}

// stored is what assignments put in a property.
func (a *Analysis) stored(object Value, key string) (values Values) {
	for _, s := range a.storesTo(object, a.stores[key]) {
		values = values.with(a.evaluate(s.value, nil)...)
	}
	for _, s := range a.storesTo(object, &a.wildStores) {
		if s.key == nil {
			values = values.with(a.copied(s.value, key, nil).Defined()...)
		} else if other, known := a.key(s.key, nil); !known {
			values = values.with(Value{})
		} else if other == key {
			values = values.with(a.evaluate(s.value, nil)...)
		}
	}
	return values
}

// copied is a property of an object that is spread into another. Objects that copy each other
// can nest without end, so this takes fuel.
func (a *Analysis) copied(from *ast.Node, key string, frame *Frame) Values {
	const cost = 10
	if a.fuel -= cost; a.fuel < 0 {
		return unknown
	}
	return a.evaluate(from, frame).each(func(v Value) Values { return a.member(v, key) })
}

func (a *Analysis) storesTo(object Value, list *storeList) []store {
	if list == nil {
		return nil
	}
	if list.byObject == nil {
		list.byObject = map[Value][]store{}
		for _, s := range list.all {
			for _, v := range a.evaluate(s.object, nil) {
				if v.Kind >= External {
					list.byObject[v.identity()] = append(list.byObject[v.identity()], s)
				}
			}
		}
	}
	stores := list.byObject[object.identity()]
	if a.fuel -= len(stores); len(stores) > mostValues || a.fuel < 0 && len(stores) > 0 {
		return []store{{}}
	}
	return stores
}

// An objectIndex finds the properties of a literal or a class.
type objectIndex struct {
	last      map[indexKey]int // in Members
	irregular []int            // spreads and computed keys
}

type indexKey struct {
	key        string
	ofInstance bool
}

func (a *Analysis) indexOf(n *ast.Node) *objectIndex {
	if index := a.objects[n]; index != nil {
		return index
	}
	index := &objectIndex{last: map[indexKey]int{}}
	a.objects[n] = index
	for i, kid := range n.Parts() {
		if kid.Is(ast.Property) && kid.Op != ast.StaticBlock {
			if key, isPlain := plainKey(kid.Key()); isPlain {
				index.last[indexKey{key, n.Kind != ast.Object && !kid.Has(ast.Static)}] = i
				continue
			}
		}
		if n.Kind == ast.Object {
			index.irregular = append(index.irregular, i)
		}
	}
	return index
}

// written is what the text of a literal or class gives a property.
func (a *Analysis) written(object Value, key string) (values Values) {
	n := object.Node
	if n == nil {
		return nil
	}
	if n.Kind == ast.Array {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 {
			return a.element(object, i)
		}
		return unknown
	}
	index := a.indexOf(n)
	last, found := index.last[indexKey{key, object.Kind == Instance}]
	for _, i := range slices.Backward(index.irregular) {
		if found && i < last {
			break
		}
		if a.fuel--; a.fuel < 0 {
			return values.with(Value{})
		}
		if kid := n.Members()[i]; kid.Kind == ast.Spread {
			spread := a.copied(kid.Operand(), key, object.frame)
			if values = values.with(spread.Defined()...); !spread.Has(Unknown) && !spread.Has(External) && !slices.Contains(spread, undefined) {
				return values
			}
		} else if other, known := a.key(kid.Key(), object.frame); !known {
			values = values.with(Value{})
		} else if other == key {
			last, found = i, true
			break
		}
	}
	switch {
	case found:
		return values.with(a.propertyValue(n.Parts()[last], object.frame)...)
	case n.Kind == ast.Object:
		return values.with(undefined)
	case n.Heritage() == nil:
		return nil
	}
	return a.evaluate(n.Heritage(), object.frame).each(func(parent Value) Values {
		if object.Kind == Instance {
			parent = instanceOf(parent)
		}
		return a.member(parent, key)
	})
}

func instanceOf(class Value) Value {
	switch {
	case class.Kind == External:
		return class.step("()")
	case class.Node.Is(ast.Class) || class.Node.Is(ast.DeclareClass):
		return Value{Kind: Instance, Node: class.Node}
	}
	return Value{}
}

func (a *Analysis) propertyValue(property *ast.Node, frame *Frame) Values {
	switch value := property.Value(); {
	case value == nil:
		return Values{undefined}
	case property.Op == ast.Get:
		return a.returned(Value{Func: value.Func(), frame: frame}, Site{}, frame)
	case property.Op == ast.Set:
		return unknown
	default:
		return a.evaluate(value, frame)
	}
}

// element is an array literal's element, or all of them for anyElement.
func (a *Analysis) element(array Value, index int) (values Values) {
	if !array.Node.Is(ast.Array) {
		return unknown
	}
	kids := array.Node.Elements()
	switch {
	case index == anyElement && len(kids) <= mostValues:
	case index != anyElement && index < min(len(kids), mostValues) && !slices.ContainsFunc(kids[:index], isSpread):
		kids = kids[index : index+1]
	default:
		return unknown
	}
	for _, kid := range kids {
		values = values.with(a.evaluate(kid, array.frame)...)
	}
	if len(kids) == 0 || a.isChanged(array) {
		values = values.with(Value{})
	}
	return values
}

func isSpread(n *ast.Node) bool { return n.Is(ast.Spread) }

func (a *Analysis) isChanged(array Value) bool {
	return len(a.storesTo(array, &a.arrayChanges)) > 0
}

// Property is a key that an object is given.
type Property struct {
	Key      string
	Computed bool      // the key is not known; or Node is a spread of something that is not
	Node     *ast.Node // the Property, the Spread, or the value that is stored
}

// Properties lists the keys of an object literal: its own, those of the literals that are spread
// into it, and those that are stored in it afterwards.
func (a *Analysis) Properties(object Value) []Property {
	a.fuel = fuelPerFrame
	var all []Property
	seenKeys, seenObjects := map[string]bool{}, map[Value]bool{}
	add := func(key, n *ast.Node, frame *Frame) {
		if text, known := a.key(key, frame); !known || !seenKeys[text] {
			seenKeys[text] = seenKeys[text] || known
			all = append(all, Property{text, !known, n})
		}
	}
	var list func(object Value, from *ast.Node)
	spread := func(n, from *ast.Node, frame *Frame) {
		for _, v := range a.evaluate(n, frame).Defined() {
			list(v, from)
		}
	}
	list = func(object Value, from *ast.Node) {
		if object.Kind == Literal || seenObjects[object.identity()] {
			return
		}
		if object.Kind != Object && object.Kind != Function {
			all = append(all, Property{Computed: true, Node: from})
			return
		}
		seenObjects[object.identity()] = true
		var written []*ast.Node
		if object.Node.Is(ast.Object) {
			written = object.Node.Members()
		}
		for _, kid := range written {
			if kid.Kind == ast.Spread {
				spread(kid.Operand(), kid, object.frame)
			} else {
				add(kid.Key(), kid, object.frame)
			}
		}
		for _, s := range a.allStoresTo(object) {
			if s.key == nil {
				spread(s.value, s.value, nil)
			} else {
				add(s.key, s.value, nil)
			}
		}
	}
	list(object, object.Node)
	return slices.CompactFunc(all, func(a, b Property) bool { return a == b })
}

func (a *Analysis) allStoresTo(object Value) []store {
	if a.allStores.byObject == nil {
		a.storesTo(Value{}, &a.allStores)
	}
	return a.allStores.byObject[object.identity()]
}
