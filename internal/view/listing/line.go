// Package listing lays a cache out as lines of text. One pass yields a line's text,
// its colours and what each part of it refers to, so that they cannot disagree.
// Lines are made on demand, by number, and never stored.
package listing

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/decode"
)

// Line is one line of a view, without its line break.
type Line struct {
	Text  []byte
	Spans []Span // in order, and never overlapping
}

// Span is a coloured part of a line. Start and End count bytes.
type Span struct {
	Start, End int32
	Style      Style
	Origin     Origin
	Subject    Subject
}

// Style is the colour of a span.
type Style uint8

// The styles.
const (
	Comment Style = iota
	Keyword
	Number
	String
	Type
	Property
	FunctionName
	Constant
	Register
	Parameter
	Label
	Doubtful // inferred, unknown or damaged

	// Uncoloured is for JavaScript that an editor's own grammar colours. Such a span is only a target.
	Uncoloured Style = 255
)

// Origin says whose word a name or a comment is.
type Origin uint8

// The origins.
const (
	Own      Origin = iota // the cache holds it
	MadeUp                 // the decompiler chose it
	Inferred               // from other builds of V8
	Users
)

// Subject is what a span is about.
type Subject struct {
	Kind    SubjectKind
	A, B, C int32
}

// SubjectKind says what a Subject's numbers mean.
type SubjectKind uint8

// The kinds of subject.
const (
	Nothing          SubjectKind = iota
	AboutHeader                  // A indexes the header's fields
	AboutTag                     // A is the tag
	AboutField                   // A is the tag; B is which of its raw fields, or -1 for the slot it fills
	AboutValue                   // A and B are a decode.Value; where it is cut, C is its heap.Place
	AboutFunction                // A is the function, on the line that declares it
	AboutBytecode                // A is the function whose bytecode this is
	AboutSource                  // A is the function; B is an instruction, or -1
	AboutInstruction             // A is the function, B the instruction
	AboutOperand                 // as before; C is the operand
	AboutLabel                   // A is the function, B the offset in its bytecode
	AboutVariable                // A is the ScopeInfo, B the slot
	AboutView                    // A is a View, B a page, or LastPage
	AboutEntry                   // A indexes a container's entries
	AboutToken                   // A indexes the tokens of the JavaScript view
	AboutNote                    // A indexes the notes
	AboutHandler                 // A is the function, B the row of its handler table
)

// ValueSubject returns the subject for a value.
func ValueSubject(v decode.Value) Subject { return Subject{Kind: AboutValue, A: int32(v.Kind), B: v.N} }

// Value returns the value that a subject of kind AboutValue is about.
func (s Subject) Value() decode.Value { return decode.Value{Kind: decode.ValueKind(s.A), N: s.B} }

// At returns the span that holds a byte of the line, or ends at it.
func (l *Line) At(column int) (Span, bool) {
	for i := len(l.Spans) - 1; i >= 0; i-- {
		if span := l.Spans[i]; int(span.Start) <= column && column <= int(span.End) && span.Subject.Kind != Nothing {
			return span, true
		}
	}
	return Span{}, false
}

// Reset empties the line, and keeps its memory.
func (l *Line) Reset() { l.Text, l.Spans = l.Text[:0], l.Spans[:0] }

// Plain appends text with no colour.
func (l *Line) Plain(text string) {
	// Most pieces are so short that a call to copy them would take most of the time.
	switch len(text) {
	case 0:
	case 1:
		l.Text = append(l.Text, text[0])
	case 2:
		l.Text = append(l.Text, text[0], text[1])
	default:
		l.Text = append(l.Text, text...)
	}
}

// Put appends a span.
func (l *Line) Put(style Style, subject Subject, text string) {
	start := len(l.Text)
	l.Text = append(l.Text, text...)
	l.mark(start, style, subject)
}

// mark makes a span of the text from start on.
func (l *Line) mark(start int, style Style, subject Subject) {
	if start < len(l.Text) {
		l.Spans = append(l.Spans, Span{int32(start), int32(len(l.Text)), style, Own, subject})
	}
}

func (l *Line) integer(n int64) {
	switch u := uint64(n); {
	case u < 10:
		l.Text = append(l.Text, '0'+byte(u))
	case u < 100:
		l.Text = append(l.Text, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		l.Text = append(l.Text, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	default:
		l.Text = strconv.AppendInt(l.Text, n, 10)
	}
}

// numbered appends a span of a number between two texts.
func (l *Line) numbered(style Style, subject Subject, before string, n int64, after string) {
	start := len(l.Text)
	l.Plain(before)
	l.integer(n)
	l.Plain(after)
	l.mark(start, style, subject)
}

// count appends "1 slot" or "2 slots".
func (l *Line) count(n int, noun string) {
	l.integer(int64(n))
	l.Text = append(append(l.Text, ' '), noun...)
	if n != 1 {
		l.Text = append(l.Text, 's')
	}
}

const spaces = "                                                                "

// padTo fills the line with spaces up to a column, which must have only ASCII before it.
func (l *Line) padTo(column int) { l.Plain(spaces[:min(max(column-len(l.Text), 0), len(spaces))]) }

const hexDigits = "0123456789abcdef"

func (l *Line) hex(bytes []byte, spaced bool) {
	for i, b := range bytes {
		if spaced && i > 0 {
			l.Text = append(l.Text, ' ')
		}
		l.Text = append(l.Text, hexDigits[b>>4], hexDigits[b&15])
	}
}

// bytesWidth is the width of the column of bytes.
const bytesWidth = 17

// bytesColumn shows as many bytes as fit, closer together if there are many.
func (l *Line) bytesColumn(bytes []byte, subject Subject) {
	start := len(l.Text)
	l.Plain(spaces[:bytesWidth+2])
	column, step, end := (*[bytesWidth + 2]byte)(l.Text[start:]), 2, 0
	if 3*len(bytes)-1 <= bytesWidth {
		step = 3
	}
	for i, b := range bytes[:min(len(bytes), bytesWidth/2)] {
		end = i*step + 2
		column[end-2], column[end-1] = hexDigits[b>>4], hexDigits[b&15]
	}
	if len(bytes) > bytesWidth/2 {
		column[end], end = '+', end+1
	}
	if end > 0 {
		l.Spans = append(l.Spans, Span{int32(start), int32(start + end), Comment, Own, subject})
	}
}

// PutFirst adds a piece before all the others.
func (l *Line) PutFirst(style Style, text string) {
	length := int32(len(text))
	for i := range l.Spans {
		l.Spans[i].Start += length
		l.Spans[i].End += length
	}
	l.Text, l.Spans = slices.Insert(l.Text, 0, []byte(text)...), slices.Insert(l.Spans, 0, Span{End: length, Style: style})
}
