package ast

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/safetext"
)

// IsIdentifier reports whether a variable can have the name, at least in sloppy code.
func IsIdentifier(name string) bool { return IsPlainName(name) && !isKeyword(name) }

// IsReserved reports whether there is any code in which a variable cannot have the name.
func IsReserved(name string) bool {
	switch name {
	case "arguments", "await", "eval", "implements", "interface", "let", "package", "private", "protected", "public", "static", "yield":
		return true
	}
	return isKeyword(name)
}

func isKeyword(name string) bool {
	switch name {
	case "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do", "else", "enum",
		"export", "extends", "false", "finally", "for", "function", "if", "import", "in", "instanceof", "new", "null",
		"return", "super", "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with":
		return true
	}
	return false
}

var isASCIINamePart = func() (table [256]bool) {
	for char := range rune(utf8.RuneSelf) {
		table[char] = char == '$' || char == '_' || unicode.IsLetter(char) || unicode.IsDigit(char)
	}
	return table
}()

// IsPlainName reports whether text can follow a dot as it is, and be seen.
func IsPlainName(text string) bool {
	for i := range len(text) {
		if !isASCIINamePart[text[i]] {
			return text[i] >= utf8.RuneSelf && isUnicodeName(text)
		}
	}
	return text != "" && !isDigit(text[0])
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

func isUnicodeName(text string) bool {
	for i, char := range text {
		if !isNamePart(char, i == 0) {
			return false
		}
	}
	return isVisible(text)
}

func isVisible(text string) bool { return safetext.Line(text) == text }

func isNamePart(char rune, isFirst bool) bool {
	switch {
	case char < utf8.RuneSelf:
		return isASCIINamePart[char] && (!isFirst || !isDigit(byte(char)))
	case unicode.Is(unicode.Pattern_Syntax, char):
		return false
	case unicode.In(char, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return true
	}
	return !isFirst && (unicode.In(char, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue) ||
		unicode.Is(unicode.Join_Control, char))
}

// String spells the variable as the printer does.
func (v *Variable) String() string { return string(v.AppendName(nil)) }

// AppendName appends what String returns.
func (v *Variable) AppendName(out []byte) []byte {
	switch {
	case v == nil:
		return append(out, "%nil"...)
	case v.Name == "":
		return appendKey(out, v.Key)
	case IsIdentifier(v.Name):
		return append(out, v.Name...)
	}
	return appendOddName(out, v.Name)
}

// appendOddName escapes what cannot be seen, and spells in hex what no name can hold.
func appendOddName(out []byte, name string) []byte {
	if isKeyword(name) {
		return append(append(append(out, '$'), name...), '$')
	}
	for i, char := range name {
		switch {
		case !isNamePart(char, i == 0):
			out = fmt.Appendf(out, "$%x$", char)
		case isVisible(string(char)):
			out = utf8.AppendRune(out, char)
		default:
			out = fmt.Appendf(out, `\u{%x}`, char)
		}
	}
	return out
}
