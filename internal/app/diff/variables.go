package diff

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// How much each sign counts that two variables are one. A function's uses of an outer variable count once,
// so that no one function outvotes the rest.
const (
	sameShortName     = 1
	useInChanged      = 2
	declaredInChanged = 5
	useInSame         = 4
	declaredInSame    = 1 << 20
	sameTellingName   = 1 << 30
)

type variablePair struct{ old, new *ast.Variable }

type ballot struct {
	pairs  []variablePair // as they came up, so that ties fall the same way each time
	weight map[variablePair]int
}

func (b *ballot) vote(pair variablePair, weight int) {
	if b.weight[pair] == 0 {
		b.pairs = append(b.pairs, pair)
	}
	b.weight[pair] += weight
}

func (c *comparison) matchVariables() {
	votes := ballot{weight: map[variablePair]int{}}
	for _, a := range c.old.units {
		if a.match != nil {
			c.voteByCode(&votes, a, a.match)
			c.voteByName(&votes, a, a.match)
		}
	}
	slices.SortStableFunc(votes.pairs, func(x, y variablePair) int { return cmp.Compare(votes.weight[y], votes.weight[x]) })
	c.newOf, c.oldOf = map[*ast.Variable]*ast.Variable{}, map[*ast.Variable]*ast.Variable{}
	// Calling a function that was added in place of one that was removed is a change.
	alone := map[*ast.Variable]bool{}
	for _, u := range slices.Concat(unmatched(c.old.units), unmatched(c.new.units)) {
		if u.holder.Is(ast.DeclareFunction) {
			alone[u.holder.Var()] = true
		}
	}
	for _, pair := range votes.pairs {
		isReplaced := alone[pair.old] && alone[pair.new]
		if c.newOf[pair.old] == nil && c.oldOf[pair.new] == nil && !isReplaced {
			c.newOf[pair.old], c.oldOf[pair.new] = pair.new, pair.old
		}
	}
}

func (c *comparison) voteByCode(votes *ballot, a, b *unit) {
	if a.f.Self != nil && b.f.Self != nil {
		votes.vote(variablePair{a.f.Self, b.f.Self}, declaredInSame)
	}
	if a.holder.Is(ast.DeclareFunction) && b.holder.Is(ast.DeclareFunction) && a.holder.Var() != nil && b.holder.Var() != nil {
		votes.vote(variablePair{a.holder.Var(), b.holder.Var()}, declaredInSame)
	}
	use, declaration := useInChanged, declaredInChanged
	if a.shape == b.shape {
		use, declaration = useInSame, declaredInSame
	}
	said := map[variablePair]bool{}
	eachAligned(a, b, func(x, y token) {
		switch pair := (variablePair{x.v, y.v}); {
		case x.v == nil || y.v == nil:
		case x.declares && y.declares:
			votes.vote(pair, declaration)
		case !said[pair] || int(x.v.Key.Function) == a.f.Index:
			said[pair] = true
			votes.vote(pair, use)
		}
	})
}

func (c *comparison) voteByName(votes *ballot, a, b *unit) {
	declared := func(u *unit) map[string][]*ast.Variable {
		byName := map[string][]*ast.Variable{}
		for _, t := range u.tokens {
			if t.declares && isFromProgram(t.v) {
				byName[t.v.Name] = append(byName[t.v.Name], t.v)
			}
		}
		return byName
	}
	olds, news := declared(a), declared(b)
	for _, t := range a.tokens {
		if !t.declares || !isFromProgram(t.v) || len(olds[t.v.Name]) != 1 || len(news[t.v.Name]) != 1 {
			continue
		}
		weight, other := sameShortName, news[t.v.Name][0]
		if tellingName(t.v) != "" {
			weight = sameTellingName
		}
		votes.vote(variablePair{t.v, other}, weight)
	}
}

func isSameToken(x, y token) bool { return x.hash == y.hash }

// mayBeSameToken lets an unknown name stand for any other, unless both are of one build and so known to differ.
func (c *comparison) mayBeSameToken(x, y token) bool {
	return x.hash == y.hash || x.isName && y.isName && (x.unnamed || y.unnamed) && c.old.build() != c.new.build()
}

// isSame reports whether two paired functions have the same own code.
func (c *comparison) isSame(a, b *unit, sameToken func(x, y token) bool) bool {
	keepsOwnName := a.f.Self == nil || b.f.Self == nil || c.newOf[a.f.Self] == b.f.Self && !c.renamed[a.f.Self]
	return !hasMoved(a, b) && a.hoisted == b.hoisted && keepsOwnName && slices.EqualFunc(a.tokens, b.tokens, func(x, y token) bool {
		isRenamedHere := x.declares && c.renamed[x.v]
		isSameVariable := x.v == nil || c.newOf[x.v] == y.v && !isRenamedHere
		return sameToken(x, y) && isSameVariable && (x.child == nil || x.child.match == y.child)
	})
}

// hasMoved is needed as a declaration leaves no token in its parent, so that nothing else would show it.
func hasMoved(a, b *unit) bool {
	if a.parent == nil || b.parent == nil {
		return false
	}
	from, to := a.parent.function(), b.parent.function()
	return from.match != to && (from.match != nil && to.match != nil && a.hoisted || a.f.Strict != b.f.Strict)
}
