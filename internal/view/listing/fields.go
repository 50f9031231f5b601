package listing

import (
	"strconv"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/versions"
)

// Field returns the nth field of a raw data tag with its offset in the cache or,
// for n of -1, the field that a reference fills.
func (r *Renderer) Field(tag, n int) (field decode.Field, offset int) {
	t := r.c.Tags[tag]
	shape := r.shapes.of(t.Owner)
	if n < 0 {
		return shape.FieldOfSlot(int(t.Slot)), int(t.Offset)
	}
	start, _ := r.c.RawData(tag)
	from, to := rawRange(r.c, tag)
	field = shape.NthField(from, to, n)
	return field, start + field.At - from
}

func (r *Renderer) fieldLine(tag, n int) {
	field, offset := r.Field(tag, n)
	subject := Subject{Kind: AboutField, A: int32(tag), B: int32(n)}
	r.margin(offset, offset+field.Size, subject)
	r.guides(tag)
	r.line.Plain("  ")
	r.fieldName(field, subject)
	r.fieldValue(field, r.c.Data[offset:offset+field.Size], r.c.Tags[tag].Owner, subject)
}

// FieldValue returns what a raw field's line shows after its name.
func (r *Renderer) FieldValue(tag, n int) string {
	field, offset := r.Field(tag, n)
	r.line.Reset()
	r.fieldValue(field, r.c.Data[offset:offset+field.Size], r.c.Tags[tag].Owner, Subject{})
	return string(r.line.Text)
}

// charsShown is how much of a string its own field shows; `jscls strings` has it all.
const charsShown = 2000

func (r *Renderer) fieldValue(field decode.Field, raw []byte, owner int32, subject Subject) {
	l := &r.line
	start := len(l.Text)
	number, isNumber := field.Integer(raw)
	switch {
	case field.Name == "":
		// With no layout, bits that look like a Smi may as well be untagged data.
		l.Plain("0x")
		for i := len(raw) - 1; i >= 0; i-- {
			l.hex(raw[i:i+1], false)
		}
		l.mark(start, Number, subject)
	case isNumber && field.Bits != nil:
		r.bitFields(field, number, subject)
	case isNumber && field.Kind == versions.UnsignedField:
		l.Text = strconv.AppendUint(l.Text, uint64(number), 10)
		l.mark(start, Number, subject)
	case isNumber:
		l.numbered(Number, subject, "", number, "")
	case field.Kind == versions.FloatField:
		value, isHole := field.Float(raw)
		r.double(value, isHole, subject)
	case field.Kind == versions.Latin1Field || field.Kind == versions.UTF16Field:
		r.string(decode.ObjectValue(int(owner)), charsShown, ValueSubject(decode.ObjectValue(int(owner))))
	default:
		l.count(len(raw), "byte")
		l.mark(start, Comment, subject)
		if function := r.c.FunctionOf(decode.ObjectValue(int(owner))); function >= 0 && field.Kind == versions.CodeField {
			l.Plain(" → ")
			l.Put(Label, Subject{Kind: AboutBytecode, A: int32(function)}, "code view")
		}
	}
}

// bitFields spells out the flags that are set and the parts that are not zero.
func (r *Renderer) bitFields(field decode.Field, number int64, subject Subject) {
	l := &r.line
	start := len(l.Text)
	l.Text = strconv.AppendUint(append(l.Text, "0x"...), uint64(uint32(number)), 16)
	l.mark(start, Number, subject)
	unnamed := uint64(uint32(number))
	for _, bits := range field.Bits {
		unnamed &^= (1<<bits.Width - 1) << bits.Shift
		value := bits.Of(number)
		name := r.c.BitsValueName(bits, value)
		if value == 0 && (name == "" || name == "NONE") {
			continue
		}
		l.Plain(" ")
		start = len(l.Text)
		l.Plain(bits.Name)
		switch {
		case name != "":
			l.Plain("=")
			l.Plain(name)
		case bits.Width > 1:
			l.Plain("=")
			l.integer(value)
		}
		l.mark(start, Constant, subject)
	}
	if unnamed != 0 {
		l.Plain(" ")
		l.Put(Doubtful, subject, "other=0x"+strconv.FormatUint(unnamed, 16))
	}
}
