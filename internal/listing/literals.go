package listing

import (
	"github.com/jscls/jscls/decode"
)

// oddballs are the roots that stand for JavaScript's own constants, and for the
// places in a literal that its bytecode fills in.
var oddballs = map[string]string{
	"undefined_value": "undefined", "null_value": "null", "true_value": "true", "false_value": "false",
	"the_hole_value": "<hole>", "uninitialized_value": "<computed>",
	"nan_value": "NaN", "infinity_value": "Infinity", "minus_infinity_value": "-Infinity", "minus_zero_value": "-0",
	"empty_fixed_array": "[]", "empty_array_boilerplate_description": "[]",
	"empty_object_boilerplate_description": "{}", "empty_boilerplate_description": "{}",
}

// constant shows a value the way it was written in the source.
func (r *Renderer) constant(v decode.Value) {
	(&literal{Renderer: r, end: len(r.line.Text) + literalBytes}).value(v)
}

// literal shows nested values until its room on the line is used up.
type literal struct {
	*Renderer
	end   int
	depth int
}

func (t *literal) value(v decode.Value) {
	c, l, subject := t.c, &t.line, ValueSubject(v)
	if t.scalar(v) {
		return
	}
	if root, certainty := c.Root(v); oddballs[root.Name] != "" {
		l.Put(Constant, subject, oddballs[root.Name])
		t.certainty(certainty, subject)
		return
	}
	if elements, isArray := c.ArrayLiteralElements(v); isArray {
		t.array(elements, subject)
		return
	}
	if strings, isTemplate := c.TemplateStrings(v); isTemplate {
		l.Put(Type, subject, "template")
		l.Plain(" ")
		t.array(strings, subject)
		return
	}
	switch c.TypeOf(v) {
	case "ObjectBoilerplateDescription":
		t.object(v)
	case "FixedArray", "FixedDoubleArray":
		t.array(v, subject)
	case "SharedFunctionInfo":
		l.Put(Keyword, subject, "function")
		l.Plain(" ")
		t.functionName(c.FunctionOf(v), subject)
		t.objectNumber(v)
	default:
		if v.Kind != decode.ObjectRef {
			t.reference(v)
			return
		}
		t.typeName(v)
		if scopeType := c.ScopeType(v); scopeType != "" {
			l.Plain(" ")
			l.Put(Constant, subject, scopeType)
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

// items shows as many of count items as there is room for, between brackets.
func (t *literal) items(brackets string, subject Subject, available, count int, item func(i int)) {
	l := &t.line
	l.Put(Type, subject, brackets[:1])
	t.depth++
	for i := range count {
		if i > 0 {
			l.Plain(", ")
		}
		if i >= available || len(l.Text) >= t.end || t.depth > literalDepth {
			l.numbered(Comment, subject, "… ", int64(count-i), " more")
			break
		}
		item(i)
	}
	t.depth--
	l.Put(Type, subject, brackets[1:])
}

func (t *literal) array(v decode.Value, subject Subject) {
	switch t.c.TypeOf(v) {
	case "FixedDoubleArray":
		doubles, count := t.c.Doubles(v, literalItems)
		t.items("[]", subject, len(doubles), count, func(i int) {
			if doubles[i] == nil {
				t.double(0, true, subject)
			} else {
				t.double(*doubles[i], false, subject)
			}
		})
	case "FixedArray":
		elements, count := t.c.AppendElements(nil, v, literalItems)
		t.items("[]", subject, len(elements), count, func(i int) { t.value(elements[i]) })
	default:
		if v.Kind == decode.ObjectRef {
			t.reference(v)
		} else {
			t.value(v)
		}
	}
}

func (t *literal) object(v decode.Value) {
	pairs, count := t.c.AppendElements(nil, v, 2*literalItems)
	t.items("{}", ValueSubject(v), len(pairs)/2, count/2, func(i int) {
		if key := pairs[2*i]; t.c.IsString(key) {
			t.name(key, Property, ValueSubject(key))
		} else {
			t.value(key)
		}
		t.line.Plain(": ")
		t.value(pairs[2*i+1])
	})
}
