package verify

import "math"

// value stands for a JavaScript value: a hash of how it came about, above the set of types that it may have.
// Two values that are equal are the same when the program runs. The zero value is no value.
type value uint64

// types is a set of types, divided so that every test of one value is a test of membership.
type types uint16

const (
	isUndefined types = 1 << iota
	isNull
	isFalse
	isTrue
	isZeroOrNaN
	isOtherNumber
	isZeroBigInt
	isOtherBigInt
	isEmptyString
	isOtherString
	isSymbol
	isPlainObject
	isFunction
	isHole // V8's mark of a variable that is not initialized

	isNullish   = isUndefined | isNull
	isBoolean   = isFalse | isTrue
	isNumber    = isZeroOrNaN | isOtherNumber
	isBigInt    = isZeroBigInt | isOtherBigInt
	isNumeric   = isNumber | isBigInt
	isString    = isEmptyString | isOtherString
	isObject    = isPlainObject | isFunction
	isAnything  = isHole - 1
	isPrimitive = isAnything &^ isObject
	isTruthy    = isTrue | isOtherNumber | isOtherBigInt | isOtherString | isSymbol | isObject
)

const (
	negatedBit  value = 1 << 16 // the opposite of a boolean, or of a number
	constantBit value = 1 << 17
	hashBits          = ^value(1<<18 - 1)
)

// The values that are the only ones of their type.
const (
	undefinedValue = value(isUndefined) | constantBit
	nullValue      = value(isNull) | constantBit
	falseValue     = value(isFalse) | constantBit
	trueValue      = value(isTrue) | constantBit
	holeValue      = value(isHole) | constantBit
	emptyString    = value(isEmptyString) | constantBit
)

// The values that a function has without working them out.
var (
	thisValue       = named("this", isAnything)
	newTargetValue  = named("new.target", isUndefined|isFunction)
	ownClosure      = named("own closure", isFunction)
	argumentsObject = named("arguments", isPlainObject)
	importMeta      = named("import.meta", isPlainObject)
	parentClass     = named("super", isAnything)
	// What the language throws by itself is known by its type alone.
	typeError      = named("TypeError", isPlainObject)
	referenceError = named("ReferenceError", isPlainObject)
	// internalValue is what V8 keeps for itself, such as a context.
	internalValue = named("internal", isPlainObject)

	iteratorSymbol      = symbolValue("iterator_symbol")
	asyncIteratorSymbol = symbolValue("async_iterator_symbol")
	zero, negativeZero  = numberValue(0), numberValue(math.Copysign(0, -1))
	notANumber          = numberValue(math.NaN())
)

// typeNames gives the types for which typeof has each answer.
var typeNames = map[value]types{
	stringValue("number"): isNumber, stringValue("string"): isString, stringValue("symbol"): isSymbol,
	stringValue("boolean"): isBoolean, stringValue("bigint"): isBigInt, stringValue("undefined"): isUndefined,
	stringValue("function"): isFunction, stringValue("object"): isPlainObject | isNull,
}

func (v value) types() types     { return types(v) }
func (v value) is(t types) bool  { return v.types()&^t == 0 }
func (v value) may(t types) bool { return v.types()&t != 0 }
func (v value) isConstant() bool { return v&constantBit != 0 }

// as makes a value of a hash.
func (v value) as(t types) value { return v&hashBits | value(t) }

// hasOneValue reports whether the types leave only one value.
func (t types) hasOneValue() bool {
	return t&(t-1) == 0 && t&(isNullish|isBoolean|isHole|isEmptyString) != 0
}

// widened rounds a union up, so that a loop's types settle in a few turns.
func (t types) widened() types {
	for _, class := range [...]types{isBoolean, isNumber, isNumeric, isString, isObject, isPrimitive} {
		if t&^class == 0 {
			return class
		}
	}
	return t | isAnything
}

func mix(a, b value) value {
	h := (a ^ a>>31 + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29 + b) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>32) * 0x94d049bb133111eb
	return h ^ h>>30
}

func hashOf(text string) value {
	h := value(len(text))
	for len(text) > 0 {
		var word value
		length := min(len(text), 8)
		for i := range length {
			word |= value(text[i]) << (8 * i)
		}
		h, text = mix(h, word), text[length:]
	}
	return h
}

func named(name string, t types) value { return mix(hashOf(name), 1).as(t) }

// numbered is one of a family of values, such as the parameters.
func numbered(family value, number int, t types) value { return mix(family, value(number)).as(t) }

var (
	parameters = hashOf("parameter")
	restArrays = hashOf("rest")
	closures   = hashOf("closure")
)

func closureValue(function int) value { return numbered(closures, function, isFunction) }

func booleanValue(is bool) value {
	if is {
		return trueValue
	}
	return falseValue
}

func stringValue(text string) value {
	if text == "" {
		return emptyString
	}
	return hashOf(text).as(isOtherString) | constantBit
}

func numberValue(n float64) value {
	t := isOtherNumber
	switch {
	case math.IsNaN(n):
		n, t = math.NaN(), isZeroOrNaN
	case n == 0:
		t = isZeroOrNaN
	}
	return mix(2, value(math.Float64bits(n))).as(t) | constantBit
}

func bigIntValue(decimal string) value {
	if decimal == "0" {
		return value(isZeroBigInt) | constantBit
	}
	return hashOf(decimal).as(isOtherBigInt) | constantBit
}

func symbolValue(name string) value { return hashOf(name).as(isSymbol) | constantBit }

// regExpValue takes the flags as V8's bits.
func regExpValue(pattern value, flags int32) value {
	return mix(mix(3, pattern), value(flags)).as(isPlainObject)
}

// templateValue is the array of a tagged template, after one more raw string. It starts from zero.
func templateValue(before, raw value) value { return mix(mix(4, before), raw).as(isPlainObject) }

func namespaceValue(specifier string) value { return mix(5, hashOf(specifier)).as(isPlainObject) }
