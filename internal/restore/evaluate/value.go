package evaluate

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
)

type kind uint8

const (
	undefined kind = iota
	null
	boolean
	number
	text
	reference
	// unusable is what may be held but not looked at: a caught error, or a variable before its declaration.
	unusable
	// sourceText and sourceUnit are a function's text and one of its code units: see source.go.
	sourceText
	sourceUnit
	// unspelt is a built-in name that the cache does not spell. It can be passed on.
	unspelt
)

type value struct {
	kind   kind
	number float64 // also a boolean's 0 or 1, and a text's length
	buffer *buffer
	object *object
}

// buffer holds UTF-16 texts that are prefixes of one another, so that `+=` copies nothing.
type buffer struct{ units []uint16 }

func numberValue(n float64) value { return value{kind: number, number: n} }

func booleanValue(b bool) value {
	if b {
		return value{kind: boolean, number: 1}
	}
	return value{kind: boolean}
}

func unitsValue(units []uint16) value {
	return value{kind: text, number: float64(len(units)), buffer: &buffer{slices.Clip(units)}}
}

// textValue reads a text as the tree keeps it, with lone surrogates in three bytes.
func textValue(s string) value {
	units := make([]uint16, 0, len(s))
	for len(s) > 0 {
		char, size := utf8.DecodeRuneInString(s)
		if isSurrogate := size == 1 && len(s) >= 3 && s[0] == 0xed; isSurrogate {
			units, size = append(units, 0xd000|uint16(s[1]&0x3f)<<6|uint16(s[2]&0x3f)), 3
		} else {
			units = utf16.AppendRune(units, char)
		}
		s = s[size:]
	}
	return unitsValue(units)
}

func (v value) units() []uint16 { return v.buffer.units[:int(v.number)] }

func (v value) goString() string {
	units := v.units()
	out := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		char := rune(units[i])
		if i+1 < len(units) && utf16.DecodeRune(char, rune(units[i+1])) != utf8.RuneError {
			char = utf16.DecodeRune(char, rune(units[i+1]))
			i++
		}
		if utf16.IsSurrogate(char) {
			out = append(out, 0xed, 0x80|byte(char>>6)&0x3f, 0x80|byte(char)&0x3f)
		} else {
			out = utf8.AppendRune(out, char)
		}
	}
	return string(out)
}

// IsConstant reports whether a node is a literal whose value the evaluator knows.
func IsConstant(n *ast.Node) bool {
	return n != nil && n.Kind.IsLiteral() && n.Kind != ast.BigInt && !n.Has(ast.Unresolved)
}

func valueOf(n *ast.Node) value {
	if n.Has(ast.Unresolved) {
		return value{kind: unspelt, object: &object{unspelt: n}}
	}
	if !IsConstant(n) {
		refuse("a constant is not known")
	}
	switch n.Kind {
	case ast.Null:
		return value{kind: null}
	case ast.True, ast.False:
		return booleanValue(n.Kind == ast.True)
	case ast.Number:
		return numberValue(n.Num())
	case ast.String:
		return textValue(n.Text())
	}
	return value{}
}

func (v value) literal() *ast.Node {
	switch v.kind {
	case undefined:
		return ast.Make(ast.Undefined)
	case null:
		return ast.Make(ast.Null)
	case boolean:
		return ast.NewBoolean(v.number != 0)
	case number:
		return ast.NewNumber(v.number)
	case text:
		return ast.NewString(v.goString())
	case unspelt:
		return v.object.unspelt.Shallow()
	}
	refuse("its result is no constant")
	return nil
}

func (v value) mustBeKnown() {
	if v.kind == unspelt {
		refuse("it uses a built-in name that is not known: try --runtime")
	}
	if v.kind >= unusable {
		refuse("it depends on a value that is not known")
	}
}

func (v value) isTruthy() bool {
	v.mustBeKnown()
	return v.kind == reference || v.number != 0 && !math.IsNaN(v.number)
}

func (v value) toNumber() float64 {
	switch v.kind {
	case number, boolean, null:
		return v.number
	case undefined:
		return math.NaN()
	case text:
		return parseNumber(v.goString())
	}
	v.mustBeKnown()
	refuse("it makes a number of an object")
	return 0
}

func (v value) toText() value {
	switch v.kind {
	case text:
		return v
	case undefined:
		return textValue("undefined")
	case null:
		return textValue("null")
	case boolean:
		return textValue(strconv.FormatBool(v.number != 0))
	case number:
		return textValue(ast.NumberText(v.number))
	}
	if v.isArray() && len(v.object.elements) == 0 {
		return textValue("")
	}
	v.mustBeKnown()
	refuse("it makes a text of an object")
	return v
}

func (v value) toInt32() int32 {
	n := v.toNumber()
	if math.Abs(n) < 1<<53 {
		return int32(int64(n))
	}
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return int32(int64(math.Mod(n, 1<<32)))
}

// toInteger is clamped to what a length can be.
func (v value) toInteger() int {
	if n := v.toNumber(); !math.IsNaN(n) {
		return int(min(max(n, -math.MaxInt32), math.MaxInt32))
	}
	return 0
}

func isSame(a, b value) bool {
	if a.kind == text && b.kind == text {
		return slices.Equal(a.units(), b.units())
	}
	return a.kind == b.kind && a.number == b.number && a.object == b.object
}

const spaces = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
	"\u2028\u2029\u202f\u205f\u3000\ufeff"

var (
	decimalNumber = lazy.Regexp(`^[-+]?(Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$`)
	radixNumber   = lazy.Regexp(`^0([xX][\da-fA-F]+|[oO][0-7]+|[bB][01]+)$`)
)

func parseNumber(s string) float64 {
	switch s = strings.Trim(s, spaces); {
	case s == "":
		return 0
	case radixNumber().MatchString(s):
		n, err := strconv.ParseUint(s, 0, 64)
		if err != nil {
			refuse("a number is too long")
		}
		return float64(n)
	case decimalNumber().MatchString(s):
		n, _ := strconv.ParseFloat(s, 64) // out of range gives the infinity that is wanted
		return n
	}
	return math.NaN()
}

// PairSurrogates mends a text that was joined between the two halves of a character.
func PairSurrogates(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return textValue(s).goString()
}
