package flow

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Property is a key that an object is given.
type Property struct {
	Key string
	// Computed says that the key is not known, or that the properties of something opaque are copied.
	Computed bool
	Site     // of the write
	Value    Cell
}

// IsHanded reports whether an object was given to code that cannot be seen, which may have changed it.
func (v *Value) IsHanded() bool { return v.Kind >= Function && v.isHanded }

// Properties lists the writes to an object: its own, those of the objects that are copied into it, and later stores.
func (a *Analysis) Properties(v *Value) (all []Property) {
	seen := map[*object]bool{}
	var list func(v *Value)
	list = func(v *Value) {
		seen[v.object] = true
		for _, s := range v.slots {
			switch {
			case s.kind == namedSlot && s.key.Kind == Text:
				all = append(all, Property{s.key.Text, false, a.siteAt(s), s.from})
			case s.kind == wildSlot:
				all = append(all, Property{"", true, a.siteAt(s), s.from})
			case s.kind == copiedSlot || s.kind == elementsSlot:
				for _, from := range a.Values(s.from).Defined() {
					if from.Kind == Unknown || from.Kind == External {
						all = append(all, Property{"", true, a.siteAt(s), s.from})
					} else if from.Kind >= Function && !seen[from.object] {
						list(from)
					}
				}
			}
		}
	}
	if v.Kind >= Function {
		list(v)
	}
	return slices.Compact(all)
}

func (a *Analysis) siteAt(s slot) Site {
	if s.at == (site{}) && s.isWritten {
		return Site{Frame: a.frames[0]}
	}
	return a.siteOf(s.at)
}

// Member is what a property of any of the objects may be, with Texts spelt out. Unlike a cell, it knows that the later
// of two keys in a literal wins, that a key may be missing or deleted, and that unseen code may change it.
func (a *Analysis) Member(objects Values, key string) (values Values) {
	l := lookup{a, a.text(key), map[*object]Values{}}
	for _, v := range objects {
		values = withTexts(values, l.in(v)...)
	}
	return values
}

type lookup struct {
	*Analysis
	key   *Value
	known map[*object]Values
}

func (l lookup) in(v *Value) Values {
	switch {
	case v.Kind == External:
		return Values{l.member(v, l.key)}
	case v.Kind == Literal:
		return Values{l.undefined}
	case v.Kind < Function:
		return Values{l.unknown}
	}
	if known, isKnown := l.known[v.object]; isKnown {
		return known
	}
	l.known[v.object] = nil
	values := Values{l.undefined}
	for _, s := range v.slots {
		given, isSure := l.given(s)
		if isSure && s.isWritten {
			values = nil
		}
		values = withTexts(values, given...)
	}
	if v.isHanded {
		values = withTexts(values, l.unknown)
	}
	l.known[v.object] = values
	return values
}

// given is what a slot may make of the key, and whether it is sure to set it.
func (l lookup) given(s slot) (values Values, isSure bool) {
	switch {
	case s.kind == absentSlot && (s.key == nil || s.key == l.key):
		return Values{l.undefined}, false
	case s.kind == namedSlot && s.key == l.key:
		return l.Texts(s.from), s.keyCell == 0 || len(l.Values(s.keyCell)) == 1
	case s.kind == wildSlot:
		return Values{l.unknown}, false
	case s.kind == copiedSlot || s.kind == prototypeSlot:
		isSure = true
		for _, from := range l.Values(s.from) {
			found := l.in(from)
			isSure = isSure && len(found) > 0 && !found.Has(Unknown) && from.Kind != External && !slices.Contains(found, l.undefined)
			values = withTexts(values, found.Defined()...)
		}
	}
	return values, isSure
}

// Watched is a value if it is a watched External, or those that it holds directly if it is an object.
func (a *Analysis) Watched(v *Value) Values {
	if v.isWatched {
		return Values{v}
	}
	if v.Kind != Object {
		return nil
	}
	held, isKnown := a.watched[v]
	if !isKnown {
		for _, s := range v.slots {
			for _, inner := range a.cells[s.from].values {
				if inner.isWatched {
					held = held.with(inner)
				}
			}
		}
		a.watched[v] = held
	}
	return held
}

// Frame is that of the unit's top level.
func (u *Unit) Frame() *Frame { return u.main.frames[0] }

// IsInstance reports whether an object was made by new.
func (v *Value) IsInstance() bool { return v.Kind == Object && v.Node.Is(ast.New) }

// isOfHost reports whether a value is a global, a module or a part of those.
func (v *Value) isOfHost() bool { return v.Kind == External && v.Call == nil }

// Keeps reports whether what a write stores can be found again.
func (a *Analysis) Keeps(write Use) bool {
	isNamed := !slices.ContainsFunc(a.Texts(write.Key), func(key *Value) bool { return a.keyFor(key) == nil })
	return slices.ContainsFunc(a.Values(write.Object), func(v *Value) bool { return v.object != nil && (isNamed || !v.isOfHost()) })
}

// Prototypes are what an object may inherit from.
func (a *Analysis) Prototypes(v *Value) (prototypes Values) {
	if v.Kind < Function {
		return nil
	}
	for _, i := range v.irregular {
		if s := v.slots[i]; s.kind == prototypeSlot {
			prototypes = prototypes.with(a.Values(s.from)...)
		}
	}
	return prototypes
}
