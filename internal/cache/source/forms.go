package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/jscls/jscls/decode"
)

// form is a text that a tool may have made of a file before compiling it. Every
// form keeps the file's lines and columns.
type form struct {
	prefix, suffix string
	length         int // of the whole, in UTF-16 units
	// body is made only for a form whose length fits, as a source can be large.
	body func() string
}

const (
	byteOrderMark = "\ufeff"
	commonJSStart = "(function (exports, require, module, __filename, __dirname) { "
	commonJSEnd   = "\n});"
	// viteComment stands for the 32 hex digits that electron-vite 6 appends. Only its length can be known.
	viteComment = "\n/*00000000000000000000000000000000*/"
)

func compiledForms(text string) (forms []form) {
	text = strings.TrimPrefix(text, byteOrderMark)
	bare := withLineEndings(text)
	if end := strings.IndexAny(text, "\r\n"); strings.HasPrefix(text, "#!") && end >= 0 {
		bare = append(bare, withLineEndings(text[end:])...)
	}
	for _, mark := range []string{"", byteOrderMark} {
		for _, m := range bare {
			for _, tail := range []string{"", viteComment} {
				length := utf16Length(mark) + m.length + len(tail)
				forms = append(forms,
					form{commonJSStart + mark, tail + commonJSEnd, len(commonJSStart) + length + len(commonJSEnd), m.body}, form{mark, tail, length, m.body})
			}
		}
	}
	return forms
}

// withLineEndings allows for a checkout on another system.
func withLineEndings(text string) []form {
	length, lines, returns := utf16Length(text), strings.Count(text, "\n"), strings.Count(text, "\r\n")
	unix := func() string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return []form{
		{length: length, body: func() string { return text }},
		{length: length - returns, body: unix},
		{length: length - returns + lines, body: func() string { return strings.ReplaceAll(unix(), "\n", "\r\n") }},
	}
}

func (m form) file(path string) *File {
	start := utf16Length(m.prefix)
	f := &File{Path: path, text: m.body(), length: m.length, end: start}
	f.lineStarts = append(make([]int, 0, strings.Count(f.text, "\n")+1), start)
	for at, char := range f.text {
		if at >= len(f.marks)*bytesBetweenMarks {
			f.marks = append(f.marks, mark{f.end, at})
		}
		f.end += utf16.RuneLen(char)
		if char == '\n' || char == '\r' && !strings.HasPrefix(f.text[at:], "\r\n") {
			f.lineStarts = append(f.lineStarts, f.end)
		}
	}
	return f
}

func (m form) units() []uint16 {
	units := make([]uint16, 0, m.length)
	for _, part := range []string{m.prefix, m.body(), m.suffix} {
		for _, char := range part {
			units = utf16.AppendRune(units, char)
		}
	}
	return units
}

// digestMatches compares a script or module with the header's SHA-256. V8 hashes a
// byte of flags, the length, and the characters as it happened to store them.
func digestMatches(c *decode.Cache, units []uint16) bool {
	const isModule, isOneByte = 2, 1 << 31
	stored := [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(units)))}
	stored[0], _ = binary.Append(stored[0], binary.LittleEndian, units)
	if len(units) == 0 || slices.Max(units) <= 0xff {
		narrow := binary.LittleEndian.AppendUint32(nil, uint32(len(units))|isOneByte)
		for _, unit := range units {
			narrow = append(narrow, byte(unit))
		}
		stored = append(stored, narrow)
	}
	field, _ := c.Header.Field("source_hash")
	for _, flags := range []byte{0, isModule} {
		for _, content := range stored {
			digest := sha256.Sum256(slices.Concat([]byte{flags}, content))
			if bytes.Equal(digest[:], c.Data[field.Offset:field.Offset+field.Size]) {
				return true
			}
		}
	}
	return false
}
