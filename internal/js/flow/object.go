package flow

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

type slotKind uint8

const (
	namedSlot     slotKind = iota
	wildSlot               // its key is not known, or it is an element whose place is not
	copiedSlot             // all the properties of from
	elementsSlot           // all the elements of from, in any places
	prototypeSlot          // what is inherited
	hiddenSlot             // a named one that is not listed
	absentSlot             // says that the key may be deleted; any key, if it has none
)

// A slot is one write to an object.
type slot struct {
	kind slotKind
	// isWritten says that it is part of what made the object, and not a later store.
	isWritten bool
	// generation counts the lists that it has been mapped through.
	generation uint8
	key        *Value
	keyCell    Cell
	from       Cell
	at         site
}

type field struct {
	key  *Value // nil for the field that has all
	cell Cell
	// isFinal says that nothing inherited or copied shows through.
	isFinal bool
}

// object is the properties of an Object, a Function, or an External that has an identity.
type object struct {
	slots     []slot
	irregular []int32 // the slots that may hold any key
	fields    []field
	byKey     map[*Value]int
	readers   []func(slot)
	// inner has the entries of a Map, or the listeners of an emitter.
	inner *Value
	// instances is set for a prototype.
	instances Cell
	// overflow has the elements that are too many to have a slot each.
	overflow Cell
	// born is the number of cells when it was made; 0 for an External.
	born Cell
	// contents is its node in an Influence.
	contents Cell

	isList, isMap, isChanged bool
	// isHanded says that code which cannot be seen has it, and isExported that only its functions may be called from there.
	isHanded, isExported bool
}

const setterPrefix = "set "

func (a *Analysis) newObject(n *ast.Node, isList bool) *Value {
	v := &Value{Kind: Object, Node: n, object: &object{isList: isList, born: Cell(len(a.cells))}}
	a.objects = append(a.objects, v)
	a.steps += 2
	return v
}

func (a *Analysis) innerOf(v *Value) *Value {
	if v.inner == nil {
		v.inner = a.newObject(v.Node, false)
	}
	return v.inner
}

func (a *Analysis) prototypeOf(function *Value) *Value {
	k := function.closure
	if k.prototype == nil {
		k.prototype = a.newObject(function.Node, false)
		k.prototype.instances = a.newCell()
		a.define(function, slot{kind: hiddenSlot, key: a.text("prototype"), from: a.cellOf(k.prototype)}, true)
		a.define(k.prototype, slot{kind: hiddenSlot, key: a.text("constructor"), from: a.cellOf(function)}, true)
	}
	return k.prototype
}

func (a *Analysis) newInstance(class *Value, n *ast.Node, at site) *Value {
	instance, prototype := a.newObject(n, false), a.prototypeOf(class)
	a.put(instance, slot{kind: prototypeSlot, from: a.field(class, a.text("prototype"), false), at: at})
	a.noteInstance(prototype, instance)
	return instance
}

// noteInstance keeps a few instances, as `this` for the methods whose callers are not known.
func (a *Analysis) noteInstance(prototype, instance *Value) {
	if len(a.cells[prototype.instances].values) < a.width/4+1 {
		a.add(prototype.instances, instance)
	}
}

func (o *object) find(key *Value) int {
	if o.byKey != nil {
		if i, isThere := o.byKey[key]; isThere {
			return i
		}
		return -1
	}
	for i := range o.fields {
		if o.fields[i].key == key {
			return i
		}
	}
	return -1
}

// field is the cell of a property, or of all of them for the nil key.
func (a *Analysis) field(v *Value, key *Value, isFinal bool) Cell {
	const mostSearched = 12
	if i := v.find(key); i >= 0 {
		return v.fields[i].cell
	}
	f := field{key, a.newCell(), isFinal}
	if v.fields = append(v.fields, f); v.byKey != nil {
		v.byKey[key] = len(v.fields) - 1
	} else if len(v.fields) > mostSearched {
		v.byKey = map[*Value]int{}
		for i, f := range v.fields {
			v.byKey[f.key] = i
		}
	}
	if key == nil {
		a.cells[f.cell].isWide = true
		for _, s := range v.slots {
			a.link(v, s, f)
		}
	} else {
		for _, i := range v.irregular {
			a.link(v, v.slots[i], f)
		}
	}
	return f.cell
}

func isIndex(key *Value) bool { return key.Text != "" && strings.Trim(key.Text, "0123456789") == "" }

// link lets a slot of another key, or of none, give a field its values.
func (a *Analysis) link(v *Value, s slot, f field) {
	a.steps++
	isElement := f.key == nil || isIndex(f.key)
	switch {
	case s.kind == hiddenSlot || s.kind == absentSlot || v.isList && !isElement:
	case s.kind == namedSlot || s.kind == wildSlot:
		a.connect(s.from, f.cell, Stored, s.at)
	case s.kind == elementsSlot:
		a.loadKey(s.from, nil, f.cell, s.at)
	case !f.isFinal || s.kind == copiedSlot && !s.isWritten:
		a.loadKey(s.from, f.key, f.cell, s.at)
	}
}

// define adds a slot that is part of what makes an object.
func (a *Analysis) define(v *Value, s slot, isFinal bool) {
	s.isWritten = true
	if s.keyCell != 0 && a.fixed(s.keyCell) == nil {
		a.eachKey(s.keyCell, func(key *Value) { a.put(v, s.withKey(key)) })
		return
	}
	if s.keyCell != 0 {
		s = s.withKey(a.keyFor(a.fixed(s.keyCell)))
	}
	if s.key != nil && isFinal {
		a.field(v, s.key, true)
	}
	if given := a.cells[s.from].values; len(given) == 1 && s.kind != prototypeSlot && !v.isList {
		a.setHome(given[0], v)
	}
	a.put(v, s)
}

func (s slot) withKey(key *Value) slot {
	if s.key = key; key == nil && s.kind == namedSlot {
		s.kind = wildSlot
	}
	return s
}

func (a *Analysis) setHome(function, holder *Value) {
	if k := function.closure; k != nil && k.home == 0 && k.code.usesThis {
		if k.home = holder.instances; k.home == 0 {
			k.home = a.cellOf(holder)
		}
	}
}

func (a *Analysis) put(v *Value, s slot) {
	if a.steps += 2; a.isSpent() {
		return
	}
	if s.kind == wildSlot && len(v.irregular) >= mostElements && !s.isWritten {
		isFirst := v.overflow == 0
		if isFirst {
			v.overflow = a.newCell()
		}
		if a.connect(s.from, v.overflow, viaCopy, s.at); !isFirst {
			return
		}
		s = slot{kind: wildSlot, from: v.overflow, at: s.at, generation: mostGenerations}
	}
	if len(v.slots) == 0 && v.Kind != Object {
		a.objects = append(a.objects, v)
	}
	v.slots = append(v.slots, s)
	v.isChanged = v.isChanged || !s.isWritten
	switch {
	case s.kind == absentSlot:
	case s.key == nil:
		v.irregular = append(v.irregular, int32(len(v.slots)-1))
		for _, f := range v.fields {
			a.link(v, s, f)
		}
	default:
		all := v.find(nil)
		if a.connect(s.from, a.field(v, s.key, false), Stored, s.at); all >= 0 {
			a.link(v, s, v.fields[all])
		}
	}
	for _, read := range v.readers {
		read(s)
	}
}

// keyFor is the key that a value names, or nil if that is not known.
func (a *Analysis) keyFor(v *Value) *Value {
	switch {
	case v.Kind == Text && !v.Partial, v.Kind == Literal:
		return a.text(v.Text)
	case v.Kind == External && v.Module == "" && strings.HasPrefix(v.Text, ".Symbol"):
		return v
	}
	return nil
}

// eachKey calls use with each key that a cell may name, and once with nil if it may name others.
func (a *Analysis) eachKey(c Cell, use func(*Value)) {
	hasOthers := false
	a.eachText(c, func(v *Value) {
		if key := a.keyFor(v); key != nil && !v.isNothing() || key == nil && !hasOthers {
			hasOthers = hasOthers || key == nil
			use(key)
		}
	})
}

// eachText watches a cell, and spells out what is joined once its parts have settled.
func (a *Analysis) eachText(c Cell, use func(*Value)) {
	a.watch(c, func(v *Value) {
		if !v.maySpell() {
			use(v)
			return
		}
		a.later(spelling, func() {
			for _, text := range a.spell(v, 0) {
				use(text)
			}
		})
	})
}

func (a *Analysis) load(from, key, to Cell, at site) {
	if name := a.fixed(key); name != nil && name.Kind == Text {
		a.loadKey(from, a.keyFor(name), to, at)
		return
	}
	a.cells[to].isWide = true
	a.eachKey(key, func(key *Value) { a.loadKey(from, key, to, at) })
}

// loaded is a new cell for a property.
func (a *Analysis) loaded(from Cell, key *Value, at site) Cell {
	to := a.newCell()
	a.loadKey(from, a.keyFor(key), to, at)
	return to
}

func (a *Analysis) loadKey(from Cell, key *Value, to Cell, at site) {
	if key != nil && key.Text == "length" {
		a.add(to, a.unknown)
		return
	}
	a.connect(from, to, viaPart, at)
	a.watch(from, func(v *Value) { a.loadFrom(v, key, to, at) })
}

func (a *Analysis) loadFrom(v, key *Value, to Cell, at site) {
	switch {
	case v.isNothing():
	case v.isURL() && key != nil && key.Text == "searchParams":
		// What is set there is part of the URL.
		a.add(to, v)
	case v.Kind == External:
		if a.add(to, a.member(v, key)); v.object != nil {
			a.connect(a.field(v, key, false), to, viaCopy, at)
		}
	case v.Kind < External:
		a.add(to, a.memberOfUnknown(key))
	case v.isList && key != nil && methods[key.Text] != nil:
		a.add(to, a.external("", arrayPrototype+key.Text, 3))
	default:
		if key != nil && key.Text == "prototype" && v.closure != nil {
			a.prototypeOf(v)
		}
		isNew := v.find(key) < 0
		from := a.field(v, key, false)
		if a.connect(from, to, viaCopy, at); isNew {
			a.later(missing, func() { a.fillIn(v, from) })
		}
	}
}

// fillIn gives a value to a property that nothing has set.
func (a *Analysis) fillIn(v *Value, property Cell) {
	switch {
	case len(a.cells[property].values) > 0:
	case v.isHanded || v.isList || v.Kind == Function:
		a.add(property, a.unknown)
	default:
		a.add(property, a.undefined)
	}
}

func (a *Analysis) store(object, key, from Cell, at site) {
	a.eachKey(key, func(name *Value) {
		s := slot{keyCell: key, from: from, at: at}.withKey(name)
		a.watch(object, func(v *Value) { a.storeIn(v, s) })
		if name != nil && a.setters[name.Text] {
			setter := a.loaded(object, a.text(setterPrefix+name.Text), at)
			a.watch(setter, func(v *Value) {
				if v.Kind == Function {
					a.inner(&Call{Site: a.siteOf(at), at: at}, Call{Callee: a.cellOf(v), This: object, Args: []Cell{from}})
				}
			})
		}
	})
}

func (a *Analysis) storeIn(v *Value, s slot) {
	if v.isOpaque() && a.options.Watch != nil {
		a.noteLosses(s.from, s.at, v)
	}
	// What a package patches in Node's modules is as unseen as if it had been left out of the bundle.
	if v.object == nil || v.isOfHost() && a.frames[s.at.frame].code.pkg != "" {
		return
	}
	// One write to process.env under a name that is not known would seem to set all of it.
	if v.isOfHost() && s.key == nil {
		return
	}
	if v.instances != 0 {
		a.watch(s.from, func(method *Value) { a.setHome(method, v) })
	}
	if s.key != nil && s.key.Text == "__proto__" {
		s.kind, s.key = prototypeSlot, nil
	} else if s.key != nil && s.key.Text == "prototype" && v.closure != nil {
		a.prototypeOf(v)
	}
	a.put(v, s)
}

func (a *Analysis) remove(object, key Cell, at site) {
	a.eachKey(key, func(name *Value) {
		a.watch(object, func(v *Value) {
			if v.object != nil {
				a.put(v, slot{kind: absentSlot, key: name, at: at})
			}
		})
	})
}

// keyCell holds a slot's key.
func (a *Analysis) keyCell(s slot) Cell {
	switch {
	case s.key != nil:
		return a.cellOf(s.key)
	case s.keyCell != 0:
		return s.keyCell
	}
	return a.cellOf(a.unknown)
}

// eachSlot calls use for each property or element that the values of a cell have or get, copied ones included.
// Those of an opaque value are one slot.
func (a *Analysis) eachSlot(from Cell, at site, use func(slot)) {
	seen, isOpaque := map[*object]bool{}, map[Cell]bool{}
	var visit func(from Cell, isShifted bool)
	visit = func(from Cell, isShifted bool) {
		read := func(s slot) {
			switch a.steps++; {
			case s.kind == copiedSlot || s.kind == elementsSlot:
				visit(s.from, isShifted || s.kind == elementsSlot)
			case s.kind == namedSlot && isShifted:
				use(slot{kind: wildSlot, from: s.from, at: s.at, generation: s.generation})
			case s.kind == namedSlot || s.kind == wildSlot:
				use(s)
			}
		}
		a.watch(from, func(v *Value) {
			switch {
			case v.isOpaque() && !isOpaque[from]:
				isOpaque[from] = true
				use(slot{kind: wildSlot, keyCell: a.madeFrom(from, at), from: a.loaded(from, a.unknown, at), at: at})
			case v.Kind >= Function && !seen[v.object]:
				seen[v.object] = true
				v.readers = append(v.readers, read)
				for _, s := range v.slots {
					read(s)
				}
			}
		})
	}
	visit(from, false)
}

// madeFrom is a new cell for something unknown that is part of a value.
func (a *Analysis) madeFrom(from Cell, at site) Cell {
	to := a.newCell()
	a.add(to, a.unknown)
	a.connect(from, to, viaPart, at)
	return to
}
