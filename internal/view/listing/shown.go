package listing

import "github.com/jscls/jscls/decode"

// shownTexts remembers how short strings were spelt. A listing shows the same names over
// and over, and reading one from the stream costs more than the rest of its line.
type shownTexts struct {
	entries *[1 << 12]shownText
	misses  int
}

type shownText struct {
	value   decode.Value
	quoted  bool
	length  uint8 // 0 if the entry is empty
	spelled [54]byte
}

// entry returns the place for a string; nil until enough were asked for to pay for the table.
func (s *shownTexts) entry(v decode.Value) *shownText {
	if s.entries == nil {
		const worthwhile = 500
		if s.misses++; s.misses < worthwhile {
			return nil
		}
		s.entries = new([1 << 12]shownText)
	}
	return &s.entries[uint32(v.N)%uint32(len(s.entries))]
}

func (e *shownText) holds(v decode.Value, quoted bool) bool {
	return e != nil && e.value == v && e.quoted == quoted && e.length > 0
}

func (e *shownText) keep(v decode.Value, quoted bool, spelled []byte) {
	if e != nil && len(spelled) <= len(e.spelled) {
		e.value, e.quoted, e.length = v, quoted, uint8(copy(e.spelled[:], spelled))
	}
}
