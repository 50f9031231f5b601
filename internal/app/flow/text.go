package flow

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/js/ast"
)

// Terms returns the operands of a chain of additions, in order.
func Terms(n *ast.Node) (terms []*ast.Node) {
	for ; n.Kind == ast.Binary && n.Op == ast.Add; n = n.Left() {
		terms = append(terms, n.Right())
	}
	terms = append(terms, n)
	slices.Reverse(terms)
	return terms
}

// sum is a text if it is sure to be one from its second term on.
func (a *Analysis) sum(n *ast.Node, frame *Frame) Values {
	terms := Terms(n)
	first, second := a.evaluate(terms[0], frame), a.evaluate(terms[1], frame)
	texts := unknown
	if first.Has(Text) || second.Has(Text) {
		texts = concatenate(first, second)
	}
	for _, term := range terms[2:] {
		if next := a.evaluate(term, frame); texts.Has(Text) || next.Has(Text) {
			texts = concatenate(texts, next)
		}
	}
	return texts
}

func (a *Analysis) joined(parts []*ast.Node, frame *Frame) Values {
	texts := Values{{Kind: Text}}
	for _, part := range parts {
		texts = concatenate(texts, a.evaluate(part, frame))
	}
	return texts
}

func concatenate(left, right Values) (texts Values) {
	const mostTexts, longest = 8, 4096
	left, right = orUnknown(left), orUnknown(right)
	if len(left)*len(right) > mostTexts && len(left) > 1 && len(right) > 1 {
		right = unknown
	}
	for _, l := range left {
		for _, r := range right {
			l, r := asText(l), asText(r)
			if len(l.Text)+len(r.Text) > longest {
				if r = asText(Value{}); len(l.Text) > longest {
					l = r
				}
			}
			if strings.HasSuffix(l.Text, Gap) && l.Partial && r.Partial {
				r.Text = strings.TrimPrefix(r.Text, Gap)
			}
			texts = texts.with(Value{Kind: Text, Text: l.Text + r.Text, Partial: l.Partial || r.Partial, Inferred: l.Inferred || r.Inferred})
		}
	}
	return texts
}

// orUnknown gives up on a choice that is not wholly known. Conditions usually guard such a part, as in
// "if it has no scheme, add one", and its known values would make texts that never occur.
func orUnknown(values Values) Values {
	if len(values) > 1 && slices.ContainsFunc(values, func(v Value) bool { return asText(v).Partial }) {
		return unknown
	}
	return values
}

func asText(v Value) Value {
	switch {
	case v.Kind == Text:
		return v
	case v.Node.Is(ast.Number) && v.Node.Num() == math.Trunc(v.Node.Num()) && math.Abs(v.Node.Num()) < 1e15 && !math.Signbit(v.Node.Num()):
		text, _ := plainKey(v.Node)
		return Value{Kind: Text, Text: text}
	}
	return Value{Kind: Text, Text: Gap, Partial: true}
}

// fromCodes does what String.fromCharCode or String.fromCodePoint would with constants.
func (a *Analysis) fromCodes(site Site, frame *Frame, arePoints bool) Values {
	var units []uint16
	add := func(n *ast.Node, frame *Frame) bool {
		if n.Kind != ast.Number {
			values := a.evaluate(n, frame)
			if len(values) != 1 || !values[0].Node.Is(ast.Number) {
				return false
			}
			n = values[0].Node
		}
		if n.Num() < 0 || n.Num() > unicode.MaxRune || n.Num() != math.Trunc(n.Num()) {
			return false
		}
		if arePoints && n.Num() > math.MaxUint16 {
			units = utf16.AppendRune(units, rune(n.Num()))
		} else {
			units = append(units, uint16(rune(n.Num())))
		}
		return true
	}
	for _, argument := range site.Call.Parts()[min(1+site.skip, len(site.Call.Parts())):] {
		codes, in := []*ast.Node{argument}, frame
		if argument.Kind == ast.Spread {
			list := a.evaluate(argument.Operand(), frame)
			if len(list) != 1 || !list[0].Node.Is(ast.Array) || a.isChanged(list[0]) {
				return unknown
			}
			codes, in = list[0].Node.Elements(), list[0].frame
		}
		for _, code := range codes {
			if !add(code, in) {
				return unknown
			}
		}
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, units) // a slice of fixed-size values cannot fail
	return Values{{Kind: Text, Text: string(decode.AppendChars(nil, raw, true)), Hidden: true}}
}
