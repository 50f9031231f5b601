package evaluate

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type arguments []value

func (args arguments) at(index int) value {
	if index < len(args) {
		return args[index]
	}
	return value{}
}

// native is a built-in function. A method is only ever called on what it was read from.
type native func(m *Machine, this value, args arguments) value

func natives(functions map[string]native) map[string]*object {
	objects := map[string]*object{}
	for name, function := range functions {
		objects[name] = &object{native: function}
	}
	return objects
}

// globals are the functions that closed code may call, by their path from the global object.
var globals = natives(map[string]native{
	"parseInt":            parseInt,
	"decodeURIComponent":  decodeURIComponent,
	"RegExp":              newRegExp,
	"String.fromCharCode": fromCharCode,
	"String":              toString,
	"Boolean":             func(_ *Machine, _ value, args arguments) value { return booleanValue(args.at(0).isTruthy()) },
	"Math.round":          withoutValue,
	"Math.random":         withoutValue,
})

// withoutValue stands for a function that has no effect, and whose result is not known.
func withoutValue(*Machine, value, arguments) value { return value{kind: unusable} }

// UsesBuiltIn reports whether results depend on a built-in function or method of that name.
func UsesBuiltIn(name string) bool {
	return globals[name] != nil || globals["String."+name] != nil ||
		textMethods[name] != nil || arrayMethods[name] != nil
}

func methodOf(v value, name string) *object {
	switch {
	case v.kind == text:
		return textMethods[name]
	case v.kind == number:
		return numberMethods[name]
	case v.kind == sourceText:
		return sourceMethods[name]
	case v.isArray():
		return arrayMethods[name]
	case v.isFunction():
		return functionMethods[name]
	case v.kind == reference && v.object.pattern != nil:
		return patternMethods[name]
	}
	return nil
}

func fromCharCode(m *Machine, _ value, args arguments) value {
	m.allocate(len(args))
	units := make([]uint16, len(args))
	for index, arg := range args {
		units[index] = uint16(arg.toInt32())
	}
	return unitsValue(units)
}

func toString(_ *Machine, _ value, args arguments) value {
	if len(args) == 0 {
		return textValue("")
	}
	return args[0].toText()
}

func parseInt(m *Machine, _ value, args arguments) value {
	if args.at(0).kind == unspelt {
		return numberValue(math.NaN()) // as for any name
	}
	s, radix, sign := strings.TrimLeft(m.keyName(args.at(0)), spaces), int(args.at(1).toInt32()), 1.0
	if strings.HasPrefix(s, "-") {
		s, sign = s[1:], -1
	} else {
		s = strings.TrimPrefix(s, "+")
	}
	if (radix == 0 || radix == 16) && (strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X")) {
		s, radix = s[2:], 16
	} else if radix == 0 {
		radix = 10
	}
	end := 0
	for ; end < len(s); end++ {
		if _, err := strconv.ParseUint(s[end:end+1], radix, 8); err != nil {
			break
		}
	}
	if end == 0 {
		return numberValue(math.NaN())
	}
	n, err := strconv.ParseUint(s[:end], radix, 53)
	if err != nil {
		refuse("a number is too long")
	}
	return numberValue(sign * float64(n))
}

func decodeURIComponent(m *Machine, _ value, args arguments) value {
	encoded := m.keyName(args.at(0))
	if !utf8.ValidString(encoded) {
		refuse("it decodes half a character")
	}
	decoded, err := url.PathUnescape(encoded)
	if err != nil || !utf8.ValidString(decoded) {
		panic(thrown{})
	}
	m.allocate(len(decoded))
	return textValue(decoded)
}

var numberMethods = natives(map[string]native{
	"toString": func(_ *Machine, this value, args arguments) value {
		if args.at(0).kind == undefined {
			return this.toText()
		}
		radix := args[0].toInteger()
		if radix < 2 || radix > 36 || this.number != float64(this.toInt32()) {
			refuse("it spells a fraction in another base")
		}
		return textValue(strconv.FormatInt(int64(this.number), radix))
	},
})

var textMethods = natives(map[string]native{
	"charAt": func(_ *Machine, this value, args arguments) value {
		if index := args.at(0).toInteger(); index >= 0 && index < int(this.number) {
			return unitsValue(this.units()[index : index+1])
		}
		return unitsValue(nil)
	},
	"charCodeAt": func(_ *Machine, this value, args arguments) value {
		if index := args.at(0).toInteger(); index >= 0 && index < int(this.number) {
			return numberValue(float64(this.buffer.units[index]))
		}
		return numberValue(math.NaN())
	},
	"indexOf": func(m *Machine, this value, args arguments) value {
		units, wanted := this.units(), args.at(0).toText().units()
		m.spend(len(units) * len(wanted) / 8)
		for index := min(max(args.at(1).toInteger(), 0), len(units)); index+len(wanted) <= len(units); index++ {
			if slices.Equal(units[index:index+len(wanted)], wanted) {
				return numberValue(float64(index))
			}
		}
		return numberValue(-1)
	},
	"replace": replace,
	"slice": func(_ *Machine, this value, args arguments) value {
		length := int(this.number)
		start, end := fromEitherEnd(args.at(0), length, 0), fromEitherEnd(args.at(1), length, length)
		return unitsValue(this.units()[start:max(start, end)])
	},
})

func fromEitherEnd(position value, length, otherwise int) int {
	if position.kind == undefined {
		return otherwise
	}
	index := position.toInteger()
	if index < 0 {
		index += length
	}
	return min(max(index, 0), length)
}

var arrayMethods = natives(map[string]native{
	"push": func(m *Machine, this value, args arguments) value {
		m.allocate(len(args))
		elements := m.changeable(this)
		*elements = append(*elements, args...)
		return numberValue(float64(len(*elements)))
	},
	"shift": func(m *Machine, this value, _ arguments) (first value) {
		if elements := m.changeable(this); len(*elements) > 0 {
			first, *elements = (*elements)[0], (*elements)[1:]
		}
		return first
	},
})
