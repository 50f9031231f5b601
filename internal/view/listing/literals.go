package listing

import (
	"math"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// IsCut reports whether a span stands for the part of a value that its line has no room for.
func (s Span) IsCut() bool { return s.Style == Comment && s.Subject.Kind == AboutValue }

// Whole returns all of the value that a subject of kind AboutValue is about, or about
// limit bytes if it has more.
func (r *Renderer) Whole(subject Subject, limit int) (text string, isCut bool) {
	v, place := subject.Value(), heap.Place(subject.C)
	if function, i := r.maker(v); i >= 0 {
		r.Code(function)
		return r.wholly(limit, func() { r.operandConstant(i, v) })
	}
	return r.wholly(limit, func() { r.literal().value(r.Heap.Outline(v, place)) })
}

// WholeConstant is Whole for an entry of a function's constant pool.
func (r *Renderer) WholeConstant(function, index, limit int) (text string, isCut bool) {
	code := r.Code(function)
	return r.wholly(limit, func() { r.operandConstant(r.firstUse(code.Constants[index]), code.Constants[index]) })
}

func (r *Renderer) wholly(limit int, render func()) (text string, isCut bool) {
	r.line.Reset()
	r.view, r.wholeUpTo = CodeView, max(limit, 1)
	render()
	r.wholeUpTo = 0
	return string(r.line.Text), slices.ContainsFunc(r.line.Spans, Span.IsCut)
}

// room returns how many characters a value may take, if it usually gets so many.
func (r *Renderer) room(usual int) int {
	if r.wholeUpTo == 0 {
		return usual
	}
	return max(usual, r.wholeUpTo-len(r.line.Text))
}

// constant shows a value the way it was written in the source.
func (r *Renderer) constant(v decode.Value) {
	if !r.scalar(v) {
		r.literal().value(r.Heap.Outline(v, heap.InPool))
	}
}

// literal shows nested values until its room on the line is used up.
type literal struct {
	*Renderer
	end   int
	depth int
	// madeBy is the instruction that makes the outermost array, or -1.
	madeBy int
}

func (r *Renderer) literal() *literal {
	return &literal{Renderer: r, end: len(r.line.Text) + r.room(literalBytes), madeBy: -1}
}

func (t *literal) value(o heap.Outline) {
	l, subject := &t.line, ValueSubject(o.Ref)
	word := func(text string) {
		l.Put(Constant, subject, text)
		t.certainty(o.Certainty, subject)
	}
	switch o.Kind {
	case heap.Undefined:
		word("undefined")
	case heap.Null:
		word("null")
	case heap.Bool:
		word(map[bool]string{true: "true", false: "false"}[o.Bool])
	case heap.Hole:
		word("<hole>")
	case heap.Computed:
		word("<computed>")
	case heap.Number:
		if !t.scalar(o.Ref) {
			l.Put(Number, subject, FormatNumber(o.Number))
			t.certainty(o.Certainty, subject)
		}
	case heap.Template:
		l.Put(Type, subject, "template")
		l.Plain(" ")
		t.elements(o)
	case heap.Array, heap.Object:
		t.elements(o)
	case heap.ClassValue:
		t.class(o.Ref, -1)
	case heap.FunctionValue:
		l.Put(Keyword, subject, "function")
		l.Plain(" ")
		t.functionName(t.c.FunctionOf(o.Ref), subject)
		t.objectNumber(o.Ref)
	default:
		t.other(o.Ref)
	}
}

func (t *literal) other(v decode.Value) {
	switch {
	case t.scalar(v):
	case v.Kind != decode.ObjectRef:
		t.reference(v)
	default:
		t.typeName(v)
		if scopeType := t.c.ScopeType(v); scopeType != "" {
			t.line.Plain(" ")
			t.line.Put(Constant, ValueSubject(v), scopeType)
		}
		t.objectNumber(v)
	}
}

func (r *Renderer) objectNumber(v decode.Value) {
	if r.view != PlainView {
		r.line.Plain(" ")
		r.line.numbered(Register, ValueSubject(v), "#", int64(v.N), "")
	}
}

// nextItem separates an item from the one before. If there is no room for it, it
// says how many are left instead.
func (t *literal) nextItem(isFirst bool, left int, of Subject) (hasRoom bool) {
	if !isFirst {
		t.line.Plain(", ")
	}
	if len(t.line.Text) < t.end && (t.depth <= literalDepth || t.wholeUpTo > literalBytes) {
		return true
	}
	t.line.numbered(Comment, of, "… ", int64(left), " more")
	return false
}

func (t *literal) elements(o heap.Outline) {
	l, subject, brackets := &t.line, ValueSubject(o.Ref), "[]"
	// Each element takes more than a byte, so those beyond the room are never reached.
	parts, count := t.Heap.Parts(o, min(t.end, math.MaxInt32))
	if count < 0 {
		t.other(o.Ref)
		return
	}
	if o.Kind == heap.Object {
		brackets = "{}"
	}
	l.Put(Type, subject, brackets[:1])
	if o.NullPrototype {
		l.Put(Property, subject, "__proto__")
		l.Plain(": ")
		l.Put(Constant, subject, "null")
	}
	rest := ValueSubject(o.Slot)
	rest.C = int32(o.Place)
	t.depth++
	at := 0
	for part, n := range parts {
		for n > 0 {
			shown := t.element(&o, part, at, n, count, rest)
			if n, at = n-shown, at+shown; shown == 0 {
				at = count
				break
			}
		}
		if at == count {
			break
		}
	}
	t.depth--
	l.Put(Type, subject, brackets[1:])
}

// element shows the part at an index of o, which stands there n times in a row. It
// returns how many of those it has shown; 0 if the room is used up.
func (t *literal) element(o *heap.Outline, part heap.Outline, at, n, count int, rest Subject) int {
	const longRun = 8
	switch {
	case o.Kind == heap.Object && at%2 == 1:
		t.line.Plain(": ")
		t.value(part)
	case o.Kind == heap.Object:
		if !t.nextItem(at == 0 && !o.NullPrototype, (count-at)/2, rest) {
			return 0
		}
		t.key(part)
	case !t.nextItem(at == 0, count-at, rest):
		return 0
	case o.MayBeFilled() && part.Kind == heap.Number && math.Float64bits(part.Number) == 0:
		t.zero(t.madeBy, at, ValueSubject(o.Ref))
	default:
		if t.value(part); n >= longRun {
			t.line.numbered(Comment, Subject{}, " × ", int64(n), "")
			return n
		}
	}
	return 1
}

func (t *literal) key(key heap.Outline) {
	if key.Kind == heap.String {
		t.name(key.Ref, Property, ValueSubject(key.Ref))
	} else {
		t.value(key)
	}
}

// class lists the members of a class's template. Its constructor, if known, has its name.
func (t *literal) class(v decode.Value, constructor int) {
	l, subject := &t.line, ValueSubject(v)
	class, ok := t.Heap.Class(v)
	if !ok {
		t.other(v)
		return
	}
	l.Put(Keyword, subject, "class")
	if constructor >= 0 {
		l.Plain(" ")
		t.functionName(constructor, subject)
	}
	l.Plain(" ")
	l.Put(Type, subject, "{")
	for i, member := range class.Members {
		if !t.nextItem(i == 0, len(class.Members)-i, subject) {
			break
		}
		if member.Static {
			l.Put(Keyword, subject, "static ")
		}
		l.Put(Keyword, subject, map[heap.Form]string{heap.Getter: "get ", heap.Setter: "set "}[member.Form])
		t.key(heap.Outline{Value: member.Key})
	}
	l.Put(Type, subject, "}")
	t.objectNumber(v)
}
