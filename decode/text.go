package decode

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Text is the start of a string value.
type Text struct {
	// Bytes is UTF-8, except that a lone surrogate is encoded like any other code point.
	Bytes     []byte
	Length    int // of the whole string, in UTF-16 units
	Cut       bool
	Certainty Certainty // Unknown if the value is no string, or one that cannot be read
}

// Text reads at most limit UTF-16 units of a string in the cache, among the roots
// or in the read-only heap. It appends them to buffer, which may be nil.
func (c *Cache) Text(buffer []byte, v Value, limit int) Text {
	const stepsBeyondLimit = 64
	r := textReader{c: c, out: buffer, left: limit, steps: min(limit, len(c.Objects)) + stepsBeyondLimit, certainty: Known}
	length := r.read(v, 0, 0)
	if r.certainty == Unknown {
		return Text{Bytes: buffer}
	}
	return Text{r.out, length, limit-r.left < length, r.certainty}
}

// IsString reports whether a value is known or inferred to be a string.
func (c *Cache) IsString(v Value) bool {
	switch v.Kind {
	case RootRef:
		root, _ := c.Root(v)
		return root.IsString
	case ReadOnlyHeap:
		return c.ReadOnly(v).Type == "String"
	}
	switch c.TypeOf(v) {
	case "OneByteString", "TwoByteString", "ConsString", "ThinString", "SlicedString":
		return true
	}
	return false
}

type textReader struct {
	c         *Cache
	out       []byte
	left      int
	steps     int // bounds the work on ropes that are cyclic or share their parts
	certainty Certainty
}

// maxRopeDepth is far above the dotted names that are the only ropes in real caches.
const maxRopeDepth = 500

// read appends the string from unit skip on, and returns its whole length.
func (r *textReader) read(v Value, skip, depth int) int {
	if r.steps--; r.steps < 0 || depth > maxRopeDepth || !r.c.IsString(v) {
		r.certainty = Unknown
		return 0
	}
	switch v.Kind {
	case RootRef:
		root, certainty := r.c.Root(v)
		return r.readKnown(root.Text, certainty, skip)
	case ReadOnlyHeap:
		object := r.c.ReadOnly(v)
		return r.readKnown(object.Text, object.Certainty, skip)
	}
	var s Shape
	t := r.c.typeOf(v.N)
	r.c.shapeInto(&s, v.N, t.layout)
	length, ok := s.number(fieldLength)
	switch raw, _, isFlat := s.run(fieldContent); {
	case !ok || length < 0:
		r.certainty = Unknown
	case isFlat && t.name == "OneByteString":
		r.readLatin1(raw[min(skip, len(raw)):])
	case isFlat:
		r.readUTF16(raw[min(2*skip, len(raw)):])
	case t.name == "SlicedString":
		offset, _ := s.number(fieldStart)
		held := max(r.left-max(int(length)-skip, 0), 0)
		r.left -= held
		r.read(s.ref(fieldFirst), skip+max(int(offset), 0), depth+1)
		r.left += held
	default:
		first := r.read(s.ref(fieldFirst), skip, depth+1)
		if t.name == "ConsString" && r.left > 0 && r.certainty != Unknown {
			r.read(s.ref(fieldSecond), max(skip-first, 0), depth+1)
		}
	}
	return int(length)
}

func (r *textReader) readKnown(text string, certainty Certainty, skip int) (length int) {
	r.certainty = min(r.certainty, certainty)
	for _, char := range text {
		units := utf16.RuneLen(char)
		if length >= skip && r.left >= units {
			r.out, r.left = utf8.AppendRune(r.out, char), r.left-units
		}
		length += units
	}
	return length
}

func (r *textReader) readLatin1(raw []byte) {
	raw = raw[:min(len(raw), r.left)]
	r.left -= len(raw)
	r.out = AppendChars(r.out, raw, false)
}

func (r *textReader) readUTF16(raw []byte) {
	units := min(len(raw)/2, r.left)
	// A cut between the halves of a pair would show a lone surrogate that is not there.
	if units > 0 && 2*units < len(raw) && raw[2*units-1]&0xfc == 0xd8 {
		units--
		r.left--
	}
	r.left -= units
	r.out = AppendChars(r.out, raw[:2*units], true)
}

// AppendChars appends the characters of a flat string in the encoding of Text.Bytes.
func AppendChars(out, raw []byte, twoByte bool) []byte {
	if !twoByte {
		for _, b := range raw {
			out = utf8.AppendRune(out, rune(b))
		}
		return out
	}
	for ; len(raw) >= 2; raw = raw[2:] {
		unit := rune(unsignedOf(raw[:2]))
		if !utf16.IsSurrogate(unit) {
			out = utf8.AppendRune(out, unit)
			continue
		}
		if len(raw) >= 4 {
			if pair := utf16.DecodeRune(unit, rune(unsignedOf(raw[2:4]))); pair != utf8.RuneError {
				out, raw = utf8.AppendRune(out, pair), raw[2:]
				continue
			}
		}
		out = append(out, 0xe0|byte(unit>>12), 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
	}
	return out
}
