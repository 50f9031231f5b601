package listing

import (
	"github.com/jscls/jscls/decode"
)

func (r *Renderer) tagLine(tag int) {
	c, l := r.c, &r.line
	t, kind, subject := c.Tags[tag], c.TagKind(tag), Subject{Kind: AboutTag, A: int32(tag)}
	end := c.TagEnd(tag)
	if start, raw := c.RawData(tag); raw != nil {
		end = start
	}
	r.margin(int(t.Offset), end, subject)
	r.guides(tag)
	if t.Owner >= 0 && c.FillsWithReference(tag) {
		r.fieldName(r.shapes.of(t.Owner).FieldOfSlot(int(t.Slot)), Subject{Kind: AboutField, A: int32(tag), B: -1})
	}
	l.Put(Keyword, subject, c.TagName(tag))

	r.operands = c.AppendOperands(r.operands[:0], tag)
	switch value := t.Value(); kind {
	case decode.NewObject, decode.NewMetaMap:
		l.Plain(" ")
		r.reference(value)
		r.allocation(tag, int(value.N), subject)
	case decode.RootArray, decode.RootArrayConstant:
		l.Plain(" ")
		r.reference(value)
	case decode.Backref, decode.RegisterPendingForwardRef:
		l.Plain(" → ")
		r.reference(value)
	default:
		r.tagOperands(subject)
		if kind == decode.ReadOnlyHeapRef && c.ReadOnly(value).Certainty == decode.Unknown {
			l.Plain(" → ")
			l.Put(Doubtful, ValueSubject(value), "unknown, in the runtime")
		} else if kind != decode.ResolvePendingForwardRef && kind != decode.RuntimeReference && kind != decode.ClearedWeakReference &&
			kind != decode.InitializeSelfIndirectPointer && c.FillsWithReference(tag) {
			l.Plain(" → ")
			r.reference(value)
		}
	}
}

func (r *Renderer) tagOperands(subject Subject) {
	l := &r.line
	for i, operand := range r.operands {
		if operand.Role == "root" {
			continue
		}
		if i > 0 {
			l.Plain(",")
		}
		l.Plain(" ")
		start, number := len(l.Text), int64(operand.Value+operand.Bias)
		switch operand.Role {
		case "slots", "bytes":
			l.count(int(number), operand.Role[:len(operand.Role)-1])
		case "count":
			l.Plain("× ")
			l.integer(number)
		case "space":
			l.Plain(r.c.SpaceName(operand.Value))
		case "index", "operand":
			l.integer(number)
		default:
			l.Plain(operand.Role + " ")
			l.integer(number)
		}
		l.mark(start, Number, subject)
	}
}

func (r *Renderer) allocation(tag, object int, subject Subject) {
	l := &r.line
	l.Plain("   ")
	start := len(l.Text)
	l.Plain("; ")
	if r.c.IsDeferredBody(tag) {
		l.Plain("deferred body")
	} else {
		l.Plain(r.c.Space(object))
	}
	l.Plain(", ")
	l.count(int(r.c.Objects[object].Slots), "slot")
	if object > 0 && r.c.Objects[object].Depth == 0 {
		l.Plain(", deferred")
	}
	l.mark(start, Comment, subject)
}

func (r *Renderer) fieldName(field decode.Field, subject Subject) {
	l := &r.line
	start := len(l.Text)
	if field.Name == "" {
		l.Plain("slot ")
		l.integer(int64(field.At / r.c.Build.SlotSize))
	}
	l.Plain(field.Name)
	if field.Index >= 0 {
		l.Plain("[")
		l.integer(int64(field.Index))
		l.Plain("]")
	}
	l.mark(start, Property, subject)
	l.Plain(": ")
}
