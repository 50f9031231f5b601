package evaluate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

type object struct {
	born       int
	properties map[string]value
	prototype  *object // one that the code made; nil for the built-in one

	isArray  bool
	elements []value

	code    *code
	closure *frame
	native  native

	// hidden counts the elements of an `arguments`, which may stand for the parameters.
	hidden  int
	pattern *pattern
	unspelt *ast.Node
}

// inherited are the keys that objects and functions have without being given them.
var inherited = strings.Fields(`constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString
	valueOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__
	apply arguments bind call callee caller length name`)

func (m *Machine) newObject(o object) value {
	m.allocate(4 + len(o.elements))
	o.born = m.epoch
	return value{kind: reference, object: &o}
}

func (m *Machine) newArray(elements []value) value {
	return m.newObject(object{isArray: true, elements: elements})
}

func (v value) isArray() bool { return v.kind == reference && v.object.isArray }

func (v value) isFunction() bool { return v.kind == reference && v.object.code != nil }

func (v value) asIndex() (index int, isIndex bool) {
	if v.kind == text && v.number > 0 && v.number < 10 && v.units()[0] <= '9' {
		name := v.goString()
		index, err := strconv.Atoi(name)
		return index, err == nil && index >= 0 && strconv.Itoa(index) == name
	}
	index = int(v.number)
	return index, v.kind == number && index >= 0 && float64(index) == v.number
}

func (m *Machine) get(from, key value) value {
	if index, isIndex := key.asIndex(); isIndex {
		switch {
		case from.isArray() && index < len(from.object.elements):
			return from.object.elements[index]
		case from.kind == text && index < int(from.number):
			return unitsValue(from.units()[index : index+1])
		case from.kind == text || from.isArray() || from.kind == reference && from.object.pattern != nil:
			return value{}
		}
	}
	return m.getNamed(from, m.keyName(key))
}

func (m *Machine) keyName(key value) string {
	key = key.toText()
	m.spend(int(key.number))
	return key.goString()
}

func (m *Machine) getNamed(from value, name string) value {
	switch {
	case name == "length" && from.kind == text:
		return numberValue(from.number)
	case name == "length" && from.isArray():
		return numberValue(float64(len(from.object.elements)))
	case from.kind == reference && from.object.isPlain():
		if found, isThere := m.lookUp(from.object, name); isThere {
			return found
		}
		if from.isFunction() && name == "prototype" && from.object.code.constructs {
			m.setNamed(from, name, m.newObject(object{}))
			return from.object.properties[name]
		}
		if !from.object.inherits(name) {
			return value{}
		}
	}
	method := methodOf(from, name)
	if method == nil {
		refuse("it reads the built-in property %q", name)
	}
	return value{kind: reference, object: method}
}

// isPlain reports whether an object can be given properties.
func (o *object) isPlain() bool { return !o.isArray && o.native == nil && o.pattern == nil }

func (o *object) inherits(name string) bool {
	if o.hidden > 0 {
		if index, err := strconv.Atoi(name); err == nil && index < o.hidden {
			return true
		}
	}
	return slices.Contains(inherited, name)
}

func (m *Machine) lookUp(o *object, name string) (found value, isThere bool) {
	for ; o != nil && !isThere; o = o.prototype {
		m.spend(1)
		if m.outlives(o.born) {
			m.noteRead(place{object: o, key: name})
		}
		found, isThere = o.properties[name]
	}
	return found, isThere
}

func (m *Machine) set(on, key, to value) {
	index, isIndex := key.asIndex()
	if !isIndex || !on.isArray() {
		m.setNamed(on, m.keyName(key), to)
		return
	}
	switch elements := m.changeable(on); {
	case index < len(*elements):
		(*elements)[index] = to
	case index == len(*elements):
		m.allocate(1)
		*elements = append(*elements, to)
	default:
		refuse("it leaves holes in an array")
	}
}

func (m *Machine) changeable(array value) *[]value {
	if m.outlives(array.object.born) {
		m.conflict = true
		refuse("it changes its table")
	}
	return &array.object.elements
}

func (m *Machine) setNamed(on value, name string, to value) {
	o := on.object
	if on.kind != reference || !o.isPlain() || o.inherits(name) {
		refuse("it sets the built-in property %q", name)
	}
	if o.properties == nil {
		o.properties = map[string]value{}
	}
	old, wasThere := o.properties[name]
	if !wasThere {
		m.allocate(4 + len(name)/8)
	}
	if m.outlives(o.born) && (!wasThere || !isSame(old, to)) {
		m.noteWrite(place{object: o, key: name}, func() {
			if o.properties[name] = old; !wasThere {
				delete(o.properties, name)
			}
		})
	}
	o.properties[name] = to
}
