package ast

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// NumberText gives what `String(number)` does.
func NumberText(number float64) string {
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return "NaN"
	case size == 0:
		return "0"
	case number < 0:
		return "-" + NumberText(size)
	case math.IsInf(size, 1):
		return "Infinity"
	case 1e-6 <= size && size < 1e21:
		return strconv.FormatFloat(size, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1)
}

// KeyName gives the key of a Member or Property that is a constant or a private name.
func (n *Node) KeyName() (name string, isKnown bool) {
	switch key := n.Key(); {
	case key.Is(String):
		return key.Text(), !key.Has(Unresolved)
	case key.Is(Number):
		return NumberText(key.Num()), true
	case key.Is(PrivateName):
		return key.Var().Name, true
	}
	return "", false
}

// HasKey reports whether a node is a Member or Property with a String key of that text.
func (n *Node) HasKey(name string) bool { return n.Key().IsString(name) }

// IsString reports whether a node is a String of that text.
func (n *Node) IsString(text string) bool { return n.Is(String) && n.Text() == text }

// IsNumber reports whether a node is a Number of that value.
func (n *Node) IsNumber(number float64) bool { return n.Is(Number) && n.Num() == number }

// IsVariable reports whether a node is a use of the variable.
func (n *Node) IsVariable(v *Variable) bool { return n.Is(Identifier) && n.Var() == v }

// IsGlobal reports whether a node is a use of the global of that name.
func (n *Node) IsGlobal(name string) bool {
	return n.Is(Identifier) && n.Var().Global && n.Var().Name == name
}

// AppendCodePoint appends a character as the Text of a String has it, even a lone surrogate.
func AppendCodePoint(text []byte, char rune) []byte {
	if utf16.IsSurrogate(char) {
		return append(text, 0xe0|byte(char>>12), 0x80|byte(char>>6)&0x3f, 0x80|byte(char)&0x3f)
	}
	return utf8.AppendRune(text, char)
}
