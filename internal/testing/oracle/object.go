package oracle

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Object is a value as V8 describes it in one line.
type Object struct {
	// Address identifies an object within the bytecode, serializer and objects
	// recordings of a fixture, unless the collector moved it in between, as it
	// does with large programs. The deserializer ran in another process.
	Address uint64
	Brief   string // "<String[4]: #next>"
	// Kind is "String", "Smi", "HeapNumber", or else V8's word: "SharedFunctionInfo",
	// "FixedArray", "Map", "undefined", "FEEDBACK_METADATA_TYPE". It is empty if
	// V8 printed nothing.
	Kind   string
	Number float64 // of a Smi or HeapNumber; V8 rounds the latter to six digits

	Length int // of a String, in UTF-16 units; -1 if not printed
	// Value is a String's text if Exact is set. V8 prints long strings and many
	// characters above U+00FF ambiguously; Matches works for those too.
	Value string
	Exact bool

	printed  string
	spelling spelling
	isCut    bool // only the start was printed: it is long, or a garbled unit became a NUL
}

// spelling is one of the ways in which V8 escapes a string.
type spelling int

const (
	verbatim spelling = iota // printable ASCII, in old versions
	escaped                  // \n, \r, \\ and \x with two to four digits
	garbled                  // the same, but a unit above 0xff may appear as its low byte
	operand                  // \xNN and \uNNNN; a backslash stands for itself
)

var (
	stringBrief = regexp.MustCompile(`(?s)^<String\[#?(\d+)\](\\?): (.*)$`)
	longBrief   = regexp.MustCompile(`^<Very long string\[#?(\d+)\]>`)
	stringMark  = regexp.MustCompile(`^(u?)(#|[c>e]?")`)
	briefKind   = regexp.MustCompile(`^<(?:Other heap object \()?(\w+)`)
)

// parseObject reads "0x1234 <Brief>" or a Smi. Old versions put no mark before a
// string's text, and one that begins with # cannot be told from a mark.
func parseObject(text string, marksStrings bool) Object {
	if smi, err := strconv.Atoi(text); err == nil {
		return Object{Brief: text, Kind: "Smi", Number: float64(smi)}
	}
	o := Object{Brief: text}
	if address, brief, ok := strings.Cut(text, " "); ok && strings.HasPrefix(brief, "<") {
		o.Address, o.Brief = parseAddress(address), brief
	}
	if m := stringBrief.FindStringSubmatch(o.Brief); m != nil {
		o.readString(atoi(m[1]), m[2] != "", m[3], marksStrings)
	} else if m := longBrief.FindStringSubmatch(o.Brief); m != nil {
		o.Kind, o.Length, o.isCut = "String", atoi(m[1]), true
	} else if m := briefKind.FindStringSubmatch(o.Brief); m != nil {
		o.Kind = m[1]
	}
	if o.Kind == "Number" || o.Kind == "HeapNumber" {
		_, number, _ := strings.Cut(strings.TrimSuffix(o.Brief, ">"), " ")
		o.Kind = "HeapNumber"
		o.Number, _ = strconv.ParseFloat(number, 64)
	}
	return o
}

// marksStrings reports whether a recording writes <String[1]: #a>, as V8 8.6 and later do.
func marksStrings(recording string) bool {
	return regexp.MustCompile(`<String\[\d+\]: u?#[A-Za-z]`).MatchString(recording)
}

func (o *Object) readString(length int, hasEscapes bool, text string, isMarked bool) {
	o.Kind, o.Length = "String", length
	end := ">"
	if hasEscapes {
		o.spelling = escaped
	}
	if m := stringMark.FindStringSubmatch(text); isMarked && m != nil {
		text, o.spelling = text[len(m[0]):], escaped
		if m[1] == "u" {
			o.spelling = garbled
		}
		if m[2] != "#" {
			end = `">`
		}
	}
	const longest = 1024 // V8's kMaxShortPrintLength
	if length > longest {
		o.isCut = true
		return
	}
	var isClosed bool
	o.printed, isClosed = strings.CutSuffix(text, end)
	o.isCut = !isClosed
	if o.spelling == verbatim {
		o.Value, o.Exact = o.printed, isClosed
	} else if units := unescapeLatin1(o.printed); o.spelling == escaped && len(units) == length {
		o.Value, o.Exact = string(utf16.Decode(units)), true
	}
}

// unescapeLatin1 takes every \x to have two digits. If one had more, the result is too long.
func unescapeLatin1(text string) []uint16 {
	var units []uint16
	for text != "" {
		unit, size := uint16(text[0]), 1
		if unit == '\\' && len(text) > 1 {
			value, _, rest, _ := strconv.UnquoteChar(text, 0)
			unit, size = uint16(value), len(text)-len(rest)
		}
		units, text = append(units, unit), text[size:]
	}
	return units
}

// parseOperand reads a constant as V8 14.6 and later print it inside an instruction.
func parseOperand(text string) Object {
	if !strings.HasPrefix(text, `"`) {
		return parseObject(text, true)
	}
	o := Object{Brief: text, Kind: "String", Length: -1, spelling: operand, printed: text[1 : len(text)-1]}
	const shownOfLong = 1021
	if start, ok := strings.CutSuffix(o.printed, "..."); ok && len(start) >= shownOfLong {
		o.printed, o.isCut = start, true
	} else if !strings.Contains(o.printed, `\`) {
		o.Value, o.Exact, o.Length = o.printed, true, len(o.printed)
	}
	return o
}

// Matches reports whether V8 would print this String for the given text, in
// which lone surrogates take three bytes (WTF-8).
func (o Object) Matches(text string) bool {
	var units []uint16
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xed {
			units, size = append(units, 0xd000|uint16(text[1]&0x3f)<<6|uint16(text[2]&0x3f)), 3
		} else {
			units = utf16.AppendRune(units, r)
		}
		text = text[size:]
	}
	return o.MatchesUnits(units)
}

// MatchesUnits is Matches for UTF-16.
func (o Object) MatchesUnits(units []uint16) bool {
	if o.Kind != "String" || o.Length >= 0 && o.Length != len(units) {
		return false
	}
	rest := o.printed
	for _, unit := range units {
		if rest == "" {
			return o.isCut
		}
		after, ok := strings.CutPrefix(rest, o.spelling.of(unit))
		if !ok && o.spelling == garbled && unit > 0xff {
			after, ok = strings.CutPrefix(rest, string([]byte{byte(unit)}))
		}
		if !ok {
			return false
		}
		rest = after
	}
	return rest == ""
}

func (s spelling) of(unit uint16) string {
	hasNames := s == escaped || s == garbled
	switch {
	case hasNames && unit == '\n':
		return `\n`
	case hasNames && unit == '\r':
		return `\r`
	case hasNames && unit == '\\':
		return `\\`
	case unit >= ' ' && unit <= '~':
		return string(rune(unit))
	case s == operand && unit > 0xff:
		return fmt.Sprintf(`\u%04x`, unit)
	}
	return fmt.Sprintf(`\x%02x`, unit)
}

// atoi and parseAddress convert text that a pattern has already vetted.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func parseAddress(hex string) uint64 {
	address, _ := strconv.ParseUint(strings.TrimPrefix(hex, "0x"), 16, 64)
	return address
}
