package explore

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/safetext"
)

// finder finds a text in any case.
type finder struct {
	wanted  []byte // in lower case
	isASCII bool
	// rarest indexes the byte of it that the fewest lines are likely to have.
	rarest int
	cases  [2]byte // of that byte
}

const commonestFirst = " 0123456789efacdb:tsonril_mupghyvwkxjqz"

func newFinder(text string) *finder {
	f := &finder{wanted: []byte(strings.ToLower(text)), isASCII: !strings.ContainsFunc(text, func(char rune) bool { return char >= utf8.RuneSelf })}
	rarity := func(i int) uint { return uint(strings.IndexByte(commonestFirst, f.wanted[i])) }
	for i := range f.wanted {
		if rarity(i) > rarity(f.rarest) {
			f.rarest = i
		}
	}
	if f.isASCII && text != "" {
		f.cases = [2]byte{f.wanted[f.rarest], strings.ToUpper(text)[f.rarest]}
	}
	return f
}

// in returns the bytes of the first hit in a text.
func (f *finder) in(text []byte) (start, end int32, ok bool) {
	if len(f.wanted) == 0 {
		return 0, 0, true
	}
	if !f.isASCII {
		return f.inLowered(text)
	}
	const mostTries = 64
	first := len(text)
	for _, char := range f.cases {
		for at, tries := 0, 0; at+len(f.wanted) <= len(text) && at < first; at, tries = at+1, tries+1 {
			if tries == mostTries {
				return f.inLowered(text)
			}
			next := bytes.IndexByte(text[at+f.rarest:], char)
			if at += next; next < 0 || at+len(f.wanted) > len(text) {
				break
			}
			if bytes.EqualFold(text[at:at+len(f.wanted)], f.wanted) {
				first = min(first, at)
			}
		}
	}
	return int32(first), int32(first + len(f.wanted)), first < len(text)
}

func (f *finder) inLowered(text []byte) (start, end int32, ok bool) {
	// Lower case keeps the columns, though not always the bytes.
	lower := bytes.ToLower(text)
	at, c := bytes.Index(lower, f.wanted), columns{text: lower}
	if at < 0 {
		return 0, 0, false
	}
	return int32(byteOffset(text, c.of(int32(at)))), int32(byteOffset(text, c.of(int32(at+len(f.wanted))))), true
}

// finders find a text as it is, and as a string literal would spell it.
type finders []*finder

func findersOf(text string) (all finders) {
	quoted := string(safetext.AppendQuoted(nil, []byte(text)))
	inDoubleQuotes := quoted[1 : len(quoted)-1]
	inTemplate := strings.ReplaceAll(inDoubleQuotes, `\"`, `"`)
	spellings := []string{text, inDoubleQuotes, inTemplate, strings.ReplaceAll(inTemplate, "'", `\'`)}
	for i, spelling := range spellings {
		if !slices.Contains(spellings[:i], spelling) {
			all = append(all, newFinder(spelling))
		}
	}
	return all
}

func (all finders) in(text []byte) (start, end int32, ok bool) {
	for _, f := range all {
		if start, end, ok = f.in(text); ok {
			break
		}
	}
	return start, end, ok
}
