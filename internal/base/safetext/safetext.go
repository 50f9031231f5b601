// Package safetext renders strings from a cache so that they stay text: they cannot
// break a line, steer a terminal, reorder what is around them or become a link.
//
// Input is UTF-8 in which lone surrogates may be encoded like other code points.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// decodeRune also reads a lone surrogate. A byte that is no UTF-8 reads as U+FFFD.
func decodeRune(text []byte) (rune, int) {
	if len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 {
		return 0xd000 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f), 3
	}
	return utf8.DecodeRune(text)
}

// isVisible is false for controls, and for characters that show as nothing or as a space.
func isVisible(char rune) bool {
	if char < utf8.RuneSelf {
		return ' ' <= char && char <= '~'
	}
	return unicode.IsPrint(char) && !unicode.In(char, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

var shortEscapes = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

// appendEscaped escapes what is not visible with the given function.
func appendEscaped(out, text []byte, escape func([]byte, rune) []byte) []byte {
	for len(text) > 0 {
		char, size := rune(text[0]), 1
		if char >= utf8.RuneSelf {
			char, size = decodeRune(text)
		}
		switch {
		case char < utf8.RuneSelf && shortEscapes[char] != 0:
			out = append(out, '\\', shortEscapes[char])
		case isVisible(char):
			out = utf8.AppendRune(out, char)
		default:
			out = escape(out, char)
		}
		text = text[size:]
	}
	return out
}

func escapeForJavaScript(out []byte, char rune) []byte {
	switch {
	case char < 0x100:
		return fmt.Appendf(out, `\x%02x`, char)
	case char < 0x10000:
		return fmt.Appendf(out, `\u%04x`, char)
	}
	return fmt.Appendf(out, `\u{%x}`, char)
}

func escapeForJSON(out []byte, char rune) []byte {
	if char >= 0x10000 {
		char -= 0x10000
		return fmt.Appendf(out, `\u%04x\u%04x`, 0xd800+char>>10, 0xdc00+char&0x3ff)
	}
	return fmt.Appendf(out, `\u%04x`, char)
}

// AppendQuoted appends text as a JavaScript string literal.
func AppendQuoted(out, text []byte) []byte {
	return append(appendEscaped(append(out, '"'), text, escapeForJavaScript), '"')
}

// AppendName appends a function's or variable's name: bare if it could be mistaken
// for nothing else, and otherwise quoted.
func AppendName(out, name []byte) []byte {
	rest := string(name)
	for _, accessor := range []string{"get ", "set "} {
		rest = strings.TrimPrefix(rest, accessor)
	}
	isBare := rest != "" && !strings.ContainsFunc(rest, func(char rune) bool {
		return !isVisible(char) || !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune("$_.#<>", char)
	})
	if isBare {
		return append(out, name...)
	}
	return AppendQuoted(out, name)
}

// InPlace is Line for text whose UTF-16 columns must stay. It has U+FFFD for an escape, and a space for a tab.
func InPlace(text string) string {
	var out strings.Builder
	for _, char := range text {
		switch {
		case char == '\t':
			out.WriteByte(' ')
		case isVisible(char):
			out.WriteRune(char)
		default:
			out.WriteString(strings.Repeat("\ufffd", utf16.RuneLen(char)))
		}
	}
	return out.String()
}

// Line makes text, such as a path or a line of source, safe to show without quotes.
func Line(text string) string {
	var out []byte
	for rest := []byte(text); len(rest) > 0; {
		char, size := decodeRune(rest)
		if isVisible(char) {
			out = utf8.AppendRune(out, char)
		} else {
			out = escapeForJavaScript(out, char)
		}
		rest = rest[size:]
	}
	return string(out)
}

// markdownEscaper leaves nothing that could end a code span or a table cell, or
// that a lax renderer could take for a link or a tag even inside one.
var markdownEscaper = strings.NewReplacer("`", `\x60`, "|", `\x7c`, "](", `]\x28`, "command:", `command\x3a`)

// Code makes a Markdown code span of one line of text.
func Code(text string) string { return "`" + markdownEscaper.Replace(Line(text)) + "`" }

// Block makes a fenced Markdown code block of lines of text.
func Block(language string, lines []string) string {
	var block strings.Builder
	block.WriteString("```" + language + "\n")
	for _, line := range lines {
		block.WriteString(strings.ReplaceAll(Line(strings.ReplaceAll(line, "\t", "    ")), "```", "``\\x60") + "\n")
	}
	return block.String() + "```"
}

// JSON is a string that keeps its lone surrogates when it is marshalled.
type JSON []byte

// MarshalJSON escapes whatever is not visible.
func (text JSON) MarshalJSON() ([]byte, error) {
	return append(appendEscaped([]byte{'"'}, text, escapeForJSON), '"'), nil
}
