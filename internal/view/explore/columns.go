package explore

import (
	"unicode/utf8"

	"github.com/jscls/jscls/internal/view/listing"
)

// columns converts rising byte offsets in one line to UTF-16 columns. All
// conversion between the two is here.
type columns struct {
	text       []byte
	at, column int
}

func (c *columns) of(offset int32) int {
	for ; c.at < int(offset); c.at++ {
		switch b := c.text[c.at]; {
		case b >= 0xf0:
			c.column += 2
		case utf8.RuneStart(b):
			c.column++
		}
	}
	return c.column
}

// byteOffset is the inverse. A column past the end of the line means its end.
func byteOffset(text []byte, column int) int {
	c := columns{text: text}
	for c.at < len(text) && (c.column < column || !utf8.RuneStart(text[c.at])) {
		c.of(int32(c.at + 1))
	}
	return c.at
}

func rangeOf(line *listing.Line, row int, span listing.Span) Range {
	c := columns{text: line.Text}
	return Range{row, c.of(span.Start), c.of(span.End)}
}

// width returns the columns that a text takes.
func width(text []byte) int { return (&columns{text: text}).of(int32(len(text))) }
