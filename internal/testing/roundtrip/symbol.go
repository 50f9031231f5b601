package roundtrip

import (
	"hash/fnv"

	"github.com/jscls/jscls/internal/cache/heap"
)

// symbol stands for a value: a hash of how it came about, or one of the few that steer control.
type symbol uint64

const (
	undefined symbol = iota
	null
	isFalse
	isTrue
	hole
	zero symbol = 1 << 32 // integers lie around it
)

func (s symbol) isInteger() bool { return s > hole && s < 2*zero }
func (s symbol) isTruthy() bool  { return s > isFalse && s != zero && s != emptyString }

var emptyString = textOf("").symbol()

func boolean(is bool) symbol {
	if is {
		return isTrue
	}
	return isFalse
}

func named(text string) symbol {
	h := fnv.New64a()
	h.Write([]byte(text))
	return symbol(h.Sum64())
}

func number(n float64) symbol { return named(spell(heap.Value{Kind: heap.Number, Number: n})) }

func mix(s symbol, parts ...symbol) symbol {
	for _, part := range parts {
		s = (s ^ s>>29 + part + 1) * 0x9e3779b97f4a7c15
		s ^= s >> 32
	}
	return s
}

// text is a hash of a string that does not depend on the order in which its parts were joined.
type text struct{ hash, scale symbol }

const textBase = 0x100000001b3

func (t text) plus(u text) text { return text{t.hash*u.scale + u.hash, t.scale * u.scale} }

func (t text) symbol() symbol { return mix(t.hash, t.scale) }

func textOf(constant string) text {
	t := text{0, 1}
	for _, unit := range []byte(constant) {
		t = t.plus(text{symbol(unit) + 1, textBase})
	}
	return t
}
