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
type form struct{ prefix, body, suffix string }

const (
	byteOrderMark = "\ufeff"
	commonJSStart = "(function (exports, require, module, __filename, __dirname) { "
	commonJSEnd   = "\n});"
)

func compiledForms(text string) (forms []form) {
	text = strings.TrimPrefix(text, byteOrderMark)
	// A checkout on another system changes the line endings.
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	bodies := slices.Compact([]string{text, unix, strings.ReplaceAll(unix, "\n", "\r\n")})
	for _, body := range bodies {
		if end := strings.IndexAny(body, "\r\n"); strings.HasPrefix(body, "#!") && end >= 0 {
			bodies = append(bodies, body[end:])
		}
	}
	for _, mark := range []string{"", byteOrderMark} {
		for _, body := range bodies {
			forms = append(forms, form{commonJSStart + mark, body, commonJSEnd}, form{mark, body, ""})
		}
	}
	return forms
}

func (m form) file(path string) *File {
	start := utf16Length(m.prefix)
	f := &File{Path: path, lineStarts: []int{start}, end: start + utf16Length(m.body)}
	for _, part := range []string{m.prefix, m.body, m.suffix} {
		for _, char := range part {
			f.units = utf16.AppendRune(f.units, char)
		}
	}
	for at := start; at < f.end; at++ {
		if f.units[at] == '\n' || f.units[at] == '\r' && (at+1 == f.end || f.units[at+1] != '\n') {
			f.lineStarts = append(f.lineStarts, at+1)
		}
	}
	return f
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
