package listing

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
)

// A value is shown in so many characters at most, however often it is used, so that
// a listing stays in proportion to its cache. The plain view shows values whole.
const (
	previewChars = 80
	nameChars    = 120
	literalBytes = 160
	literalDepth = 4
)

// Describe returns the words that the stream view has for a value.
func (r *Renderer) Describe(v decode.Value) string {
	r.line.Reset()
	r.view = StreamView
	r.reference(v)
	return string(r.line.Text)
}

// Literal returns a value as the code view shows it.
func (r *Renderer) Literal(v decode.Value) string {
	r.line.Reset()
	r.view = CodeView
	r.constant(v)
	return string(r.line.Text)
}

// Name returns a function's name as the views show it.
func (r *Renderer) Name(function int) string {
	r.line.Reset()
	r.functionName(function, Subject{})
	return string(r.line.Text)
}

// reference shows a value by where it lives: an object's number and type, or a root's name.
func (r *Renderer) reference(v decode.Value) {
	l, subject := &r.line, ValueSubject(v)
	switch v.Kind {
	case decode.ObjectRef:
		l.numbered(Register, subject, "#", int64(v.N), "")
		l.Plain(" ")
		r.typeName(v)
		if function := r.c.FunctionOf(v); function >= 0 {
			l.Plain(" ")
			r.functionName(function, subject)
		} else if scopeType := r.c.ScopeType(v); scopeType != "" {
			l.Plain(" ")
			l.Put(Constant, subject, scopeType)
		} else {
			r.spacedScalar(v)
		}
	case decode.RootRef:
		root, certainty := r.c.Root(v)
		if certainty == decode.Unknown {
			r.unresolved(v)
			return
		}
		l.Put(Constant, subject, root.Name)
		if !r.spacedScalar(v) {
			r.certainty(certainty, subject)
		}
	case decode.AttachedRef:
		l.Put(Constant, subject, map[bool]string{true: "the source text", false: "an object that the loader supplies"}[v.N == 0])
	case decode.ReadOnlyHeap:
		if !r.scalar(v) {
			r.readOnlyObject(v)
		}
	default:
		if !r.scalar(v) {
			r.unresolved(v)
		}
	}
}

func (r *Renderer) typeName(v decode.Value) {
	name, certainty := r.c.Type(int(v.N))
	if certainty == decode.Unknown {
		r.line.Put(Doubtful, ValueSubject(v), "(unknown type)")
		return
	}
	r.line.Put(Type, ValueSubject(v), name)
	r.certainty(certainty, ValueSubject(v))
}

func (r *Renderer) certainty(certainty decode.Certainty, subject Subject) {
	if certainty == decode.Inferred {
		r.line.Plain(" ")
		r.line.Put(Doubtful, subject, "(inferred)")
	}
}

func (r *Renderer) readOnlyObject(v decode.Value) {
	object := r.c.ReadOnly(v)
	if object.Certainty == decode.Unknown && r.view == StreamView {
		ref := r.c.ReadOnlyRefs[v.N]
		r.line.Put(Doubtful, ValueSubject(v), "unknown, in the runtime at "+place(ref))
		return
	}
	if object.Certainty == decode.Unknown {
		r.unresolved(v)
		return
	}
	r.line.Put(Type, ValueSubject(v), safetext.Line(object.Type))
	r.certainty(object.Certainty, ValueSubject(v))
}

func place(ref decode.ReadOnlyRef) string {
	return "page " + strconv.Itoa(int(ref.Page)) + ", offset " + strconv.Itoa(int(ref.Offset))
}

// unresolved shows what little is known of a value that has no name.
func (r *Renderer) unresolved(v decode.Value) {
	text := "<unknown>"
	switch v.Kind {
	case decode.RootRef:
		text = "<unknown root " + strconv.Itoa(int(v.N)) + ">"
	case decode.ReadOnlyHeap:
		text = "<read-only " + place(r.c.ReadOnlyRefs[v.N]) + ">"
	case decode.RuntimeRef:
		text = "<in the runtime>"
	case decode.ClearedRef:
		text = "<cleared>"
	}
	r.line.Put(Doubtful, ValueSubject(v), text)
}

func (r *Renderer) spacedScalar(v decode.Value) bool {
	r.line.Plain(" ")
	if r.scalar(v) {
		return true
	}
	r.line.Text = r.line.Text[:len(r.line.Text)-1]
	return false
}

// scalar shows a string or a number, and reports whether the value is one.
func (r *Renderer) scalar(v decode.Value) bool {
	subject := ValueSubject(v)
	if v.Kind == decode.Smi {
		r.line.numbered(Number, Subject{}, "", int64(v.N), "")
	} else if r.c.IsString(v) {
		return r.string(v, previewChars, subject)
	} else if number, ok := r.c.Number(v); ok {
		r.double(number, false, subject)
		r.certainty(r.c.ReadOnly(v).Certainty, subject)
	} else {
		return r.c.TypeOf(v) == "BigInt" && r.bigInt(v)
	}
	return true
}

func (r *Renderer) bigInt(v decode.Value) bool {
	const decimalBits = 512 // decimal digits take more than linear time
	integer, subject := r.Heap.Constant(v).BigInt, ValueSubject(v)
	switch {
	case integer == nil:
		return false
	case integer.BitLen() <= decimalBits:
		r.line.Put(Number, subject, integer.String()+"n")
	case integer.BitLen()/4 <= r.room(0):
		r.line.Put(Number, subject, fmt.Sprintf("%#xn", integer))
	default:
		r.line.numbered(Comment, subject, "… (a BigInt of ", int64(integer.BitLen()), " bits)")
	}
	return true
}

func (r *Renderer) string(v decode.Value, limit int, subject Subject) bool {
	return r.showText(v, limit, true, String, subject)
}

func (r *Renderer) name(v decode.Value, style Style, subject Subject) {
	if !r.showText(v, nameChars, false, style, subject) {
		r.unresolved(v)
	}
}

func (r *Renderer) showText(v decode.Value, limit int, quoted bool, style Style, subject Subject) bool {
	l, start, shown := &r.line, len(r.line.Text), r.shown.entry(v)
	if shown.holds(v, quoted) {
		l.Text = append(l.Text, shown.spelled[:shown.length]...)
		l.mark(start, style, subject)
		return true
	}
	text := r.c.Text(r.text[:0], v, r.room(limit))
	if r.text = text.Bytes; text.Certainty == decode.Unknown {
		return false
	}
	if quoted {
		l.Text = safetext.AppendQuoted(l.Text, text.Bytes)
	} else {
		l.Text = safetext.AppendName(l.Text, text.Bytes)
	}
	l.mark(start, style, subject)
	if !text.Cut && text.Certainty == decode.Known {
		shown.keep(v, quoted, l.Text[start:])
	}
	if text.Cut {
		l.numbered(Comment, ValueSubject(v), "… (", int64(text.Length), " characters)")
	}
	if r.c.ReadOnly(v).ByUser {
		l.Spans[len(l.Spans)-1].Origin = Users
		l.Plain(" ")
		l.putNote(nil, "("+NoteMark+"yours)")
		return true
	}
	r.certainty(text.Certainty, subject)
	return true
}

func (r *Renderer) double(value float64, isHole bool, subject Subject) {
	if isHole {
		r.line.Put(Constant, subject, "<hole>")
	} else {
		r.line.Put(Number, subject, FormatNumber(value))
	}
}

// FormatNumber spells a double as JavaScript source would.
func FormatNumber(value float64) string {
	switch size := math.Abs(value); {
	case math.IsInf(value, 0):
		return map[bool]string{true: "Infinity", false: "-Infinity"}[value > 0]
	case size >= 1e21 || size > 0 && size < 1e-6:
		return strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (r *Renderer) functionName(function int, subject Subject) {
	f := &r.c.Functions[function]
	switch name, hasName := r.c.FunctionName(f); {
	case hasName:
		r.name(name, FunctionName, subject)
	case f.IsTopLevel():
		r.line.Put(FunctionName, subject, "(top level)")
	case f.Name.Kind == decode.NoValue && f.Scope.Kind == decode.NoValue:
		r.line.Put(Doubtful, subject, "<unknown>")
	default:
		r.line.Put(FunctionName, subject, "(anonymous)")
	}
}
