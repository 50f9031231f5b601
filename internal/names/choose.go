package names

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/names/guess"
)

// chooseNames gives each binding without a name the best of its guesses that is free.
func (n *namer) chooseNames() {
	var nameless []*binding
	n.eachScope(func(r *region) {
		nameless = nameless[:0]
		for _, b := range r.bindings {
			if b.spelling != nil {
				r.show(b)
			} else {
				nameless = append(nameless, b)
			}
		}
		// A name goes to the binding with the better claim to it.
		slices.SortStableFunc(nameless, func(a, b *binding) int { return cmp.Compare(n.claimOf(b), n.claimOf(a)) })
		for _, b := range nameless {
			n.chooseName(b, r)
		}
	}, nil)
}

// claimOf is coarse, so that of two that are about as sure the first in the text comes first.
func (n *namer) claimOf(b *binding) int {
	const steps = 5
	if b.dropped != "" {
		return steps
	}
	if guesses := n.gatherer.Variables[b.index].Guesses; len(guesses) > 0 && isBetterThanNeutral(guesses[0]) {
		return int(guesses[0].Chance * steps)
	}
	return 0
}

func (n *namer) chooseName(b *binding, r *region) {
	var room [10]guess.Guess
	wishes := n.wishesOf(b, room[:0])
	chosen := wishes[0]
	for _, wish := range wishes {
		if s := n.spellFor(b, r, wish.Name); n.isFree(b, s) {
			b.spelling, chosen = s, wish
			break
		}
	}
	if b.spelling == nil {
		b.spelling = n.numbered(b, r, n.spellFor(b, r, chosen.Name))
	}
	v := b.variable
	v.Name, v.Source, v.Reason, v.Alternatives = b.spelling.name, ast.MadeUp, chosen.Reason, nil
	for _, wish := range wishes {
		if wish.Name != chosen.Name && wish.Reason != guess.Neutral {
			v.Alternatives = append(slices.Grow(v.Alternatives, len(wishes)-1-len(v.Alternatives)), wish.Name)
		}
	}
	r.show(b)
}

func (n *namer) spellFor(b *binding, r *region, name string) *spelling {
	switch {
	case b.isPrivate():
		name = "#" + name
	case r.HasEval || r.meetsWith:
		name += "_$" // which no object of a `with` and no text of an `eval` is likely to have
	}
	return n.spell(name)
}

// numbered counts anew in each function, so that one in a bundle does not begin at `value111`.
func (n *namer) numbered(b *binding, r *region, base *spelling) *spelling {
	r.suffixes = append(r.suffixes, oldSuffix{base, base.suffix})
	if base.suffix.in != r.Function {
		base.suffix = suffix{number: 1, in: r.Function}
	}
	stem := base.name
	if strings.ContainsAny(stem[len(stem)-1:], "0123456789") {
		stem += "_"
	}
	for {
		base.suffix.number++
		if s := n.spell(stem + strconv.Itoa(base.suffix.number)); n.isFree(b, s) {
			return s
		}
	}
}

// isFree reports whether a binding can take a name without changing what any use means. As people do, it
// hides a variable of a function further out that is not used here, but none of its own function.
func (n *namer) isFree(b *binding, s *spelling) bool {
	if b.scope.Function.Name == s.name && b.keyword == scope.Parameter {
		return false // `function ping(ping)` would be allowed, but nobody writes it
	}
	if outer := s.innermost(); outer != nil && (isOfSameFunction(outer, b) || outer.isUsedIn(b.scope)) {
		return false
	}
	// Past this many in inner functions, the name is taken for lack of time to look.
	const patience = 50
	next, _ := slices.BinarySearch(s.uses, b.scope.Start)
	for tries := 0; next < len(s.uses) && s.uses[next] < b.scope.End; tries++ {
		inner := n.bindings[n.uses[s.uses[next]]]
		if inner.scope == nil || isOfSameFunction(inner, b) || b.isUsedIn(reachOf(inner)) || tries == patience {
			return false
		}
		next, _ = slices.BinarySearch(s.uses, max(inner.scope.End, s.uses[next]+1))
	}
	return true
}

func isOfSameFunction(a, b *binding) bool { return a.scope.Function == b.scope.Function }

// reachOf is the scope in which a binding's name hides others.
func reachOf(b *binding) *scope.Scope {
	if b.keyword == scope.BlockFunction {
		return b.scope.Hoisting()
	}
	return b.scope
}
