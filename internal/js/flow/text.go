package flow

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

var gap = &Value{Kind: Text, Text: Gap, Partial: true}

// spellers are the functions whose results Texts works out, by module and steps.
var spellers map[string]func(a *Analysis, c *Call, depth int) Values

func init() {
	path := func(a *Analysis, c *Call, depth int) Values {
		parts, _ := a.arguments(c)
		return a.joined(parts, a.text("/"), depth)
	}
	spellers = map[string]func(*Analysis, *Call, int) Values{
		".String.fromCharCode()":  func(a *Analysis, c *Call, _ int) Values { return a.fromCodes(c, false) },
		".String.fromCodePoint()": func(a *Analysis, c *Call, _ int) Values { return a.fromCodes(c, true) },
		".String()":               func(a *Analysis, c *Call, depth int) Values { return a.joined([]Cell{c.Arg(0)}, nil, depth) },
		"path.join()":             path,
		"path.resolve()":          path,
	}
}

func (v *Value) maySpell() bool {
	isCandidate := v.Kind == External && v.Call != nil && (v.Module == "" || v.Module == "path")
	return v.Kind == Joined || isCandidate && spellers[v.Module+v.Text] != nil
}

// Texts is Values, with the sums, templates, joined arrays, paths and character codes spelt out.
func (a *Analysis) Texts(c Cell) Values { return a.textsAt(c, 0) }

func (a *Analysis) textsAt(c Cell, depth int) (texts Values) {
	values := a.Values(c)
	if !slices.ContainsFunc(values, (*Value).maySpell) {
		return values
	}
	for _, v := range values {
		texts = withTexts(texts, a.spell(v, depth)...)
	}
	return texts
}

func withTexts(all Values, more ...*Value) Values {
	const most = 256
	for _, v := range more {
		if len(all) >= most {
			v = gap
		}
		isSame := func(w *Value) bool { return v == w || v.Kind == Text && w.Kind == Text && v.Text == w.Text }
		if !slices.ContainsFunc(all, isSame) {
			all = append(all, v)
		}
	}
	return all
}

// spell works out each value once. One that is made from itself has a gap there.
func (a *Analysis) spell(v *Value, depth int) (texts Values) {
	const deepest = 200
	if !v.maySpell() {
		return Values{v}
	}
	if known, isKnown := a.spelt[v]; isKnown {
		return known
	}
	if depth == deepest {
		return Values{a.unknown}
	}
	a.spelt[v] = Values{a.unknown}
	switch {
	case v.Kind == External:
		texts = spellers[v.Module+v.Text](a, v.Call, depth+1)
	case v.Call != nil:
		texts = a.joinedList(v.Call, depth+1)
	case v.isSum:
		texts = a.sum(v.parts, depth+1)
	default:
		texts = a.joined(v.parts, nil, depth+1)
	}
	a.spelt[v] = texts
	return texts
}

// sum is a text from the first term on that may be one.
func (a *Analysis) sum(terms []Cell, depth int) Values {
	texts := a.textsAt(terms[0], depth)
	for _, term := range terms[1:] {
		if next := a.textsAt(term, depth); texts.Has(Text) || next.Has(Text) {
			texts = a.concatenate(texts, next)
		} else {
			texts = Values{a.unknown}
		}
	}
	return texts
}

func (a *Analysis) joined(parts []Cell, separator *Value, depth int) Values {
	texts := Values{a.text("")}
	for i, part := range parts {
		if i > 0 && separator != nil {
			texts = a.concatenate(texts, Values{separator})
		}
		texts = a.concatenate(texts, a.textsAt(part, depth))
	}
	return texts
}

func (a *Analysis) joinedList(join *Call, depth int) Values {
	separator := Values{a.text(",")}
	if len(join.Args) > 0 {
		separator = a.textsAt(join.Args[0], depth)
	}
	if len(separator) != 1 {
		return Values{a.unknown}
	}
	elements, _ := a.Elements(join.This)
	return a.joined(elements, separator[0], depth)
}

func (a *Analysis) concatenate(left, right Values) (texts Values) {
	const mostTexts, longest = 16, 4096
	left, right = orUnknown(left), orUnknown(right)
	if len(left)*len(right) > mostTexts && len(right) > 1 {
		right = Values{gap}
	}
	for _, l := range left {
		for _, r := range right {
			l, r := asText(l), asText(r)
			if len(l.Text)+len(r.Text) > longest {
				if r = gap; len(l.Text) > longest {
					l = r
				}
			}
			end := r.Text
			if strings.HasSuffix(l.Text, Gap) && l.Partial && r.Partial {
				end = strings.TrimPrefix(end, Gap)
			}
			a.steps += 1 + len(l.Text)/64
			both := &Value{Kind: Text, Text: l.Text + end, Partial: l.Partial || r.Partial, Inferred: l.Inferred || r.Inferred}
			texts = withTexts(texts, both)
		}
	}
	return texts
}

// orUnknown gives up on a choice that is not wholly known. Conditions usually guard such a part, as in
// "if it has no scheme, add one", and its known values would make texts that never occur.
func orUnknown(values Values) Values {
	if len(values) > 1 {
		values = values.Defined()
	}
	isUnknown := func(v *Value) bool { return asText(v) == gap }
	if len(values) == 0 || len(values) > 1 && slices.ContainsFunc(values, isUnknown) {
		return Values{gap}
	}
	return values
}

func asText(v *Value) *Value {
	if v.Kind == Text || v.isNumber {
		return v
	}
	return gap
}

// Elements gives the cells of an array's elements in order. If they are not all known, the last is one of Unknown.
func (a *Analysis) Elements(list Cell) (elements []Cell, isWhole bool) {
	const most = 1 << 16
	var add func(list Cell, depth int) bool
	add = func(list Cell, depth int) bool {
		values := a.Values(list).Defined()
		if len(values) != 1 || !values[0].IsList() || values[0].isChanged || values[0].isHanded || depth > mostDepth {
			return false
		}
		for _, s := range values[0].slots {
			if a.steps++; s.kind == elementsSlot || s.kind == copiedSlot {
				if !add(s.from, depth+1) {
					return false
				}
			} else if elements = append(elements, s.from); len(elements) > most {
				return false
			}
		}
		return true
	}
	if isWhole = add(list, 0); !isWhole {
		elements = append(elements, a.cellOf(a.unknown))
	}
	return elements, isWhole
}

func (a *Analysis) arguments(c *Call) (cells []Cell, isWhole bool) {
	if c.Rest == 0 {
		return c.Args, true
	}
	rest, isWhole := a.Elements(c.Rest)
	return slices.Concat(c.Args, rest), isWhole
}

// fromCodes does what String.fromCharCode or String.fromCodePoint would with constants.
func (a *Analysis) fromCodes(c *Call, arePoints bool) Values {
	var units []uint16
	codes, _ := a.arguments(c)
	for _, cell := range codes {
		values := a.Values(cell)
		code, err := strconv.ParseUint(values[0].Text, 10, 31)
		switch {
		case len(values) != 1 || !values[0].isNumber || err != nil || code > unicode.MaxRune:
			return Values{a.unknown}
		case arePoints && code > 0xffff:
			units = utf16.AppendRune(units, rune(code))
		default:
			units = append(units, uint16(code))
		}
	}
	return Values{{Kind: Text, Text: fromUnits(units), Hidden: true}}
}

// fromUnits encodes a lone surrogate like any other code point, as the tree does.
func fromUnits(units []uint16) string {
	var text []byte
	for i := 0; i < len(units); i++ {
		unit := rune(units[i])
		switch {
		case !utf16.IsSurrogate(unit):
			text = utf8.AppendRune(text, unit)
		case i+1 < len(units) && utf16.DecodeRune(unit, rune(units[i+1])) != unicode.ReplacementChar:
			text = utf8.AppendRune(text, utf16.DecodeRune(unit, rune(units[i+1])))
			i++
		default:
			text = append(text, 0xe0|byte(unit>>12), 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
		}
	}
	return string(text)
}
