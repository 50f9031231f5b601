package names

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/names/guess"
)

// leastChances are those at which a guess is better than a name that says nothing.
var leastChances = [...]float32{guess.OnShape: 0.08, guess.OnWords: 0.02, guess.OwnWords: 0.01}

// harmless are names that cannot mislead much.
var harmless = []string{"arg", "args", "data", "entry", "fn", "input", "item", "items", "list", "obj", "result", "value", "values"}

func isBetterThanNeutral(g guess.Guess) bool {
	const leastOfLetter = 0.2 // which says nothing either
	switch {
	case len(g.Name) == 1:
		return g.Chance >= leastOfLetter
	case slices.Contains(harmless, g.Name):
		return g.Chance >= leastChances[guess.OwnWords]
	}
	return g.Chance >= leastChances[g.Basis]
}

// wishesOf appends the names that a binding would take, best first. There is at least one.
func (n *namer) wishesOf(b *binding, wishes []guess.Guess) []guess.Guess {
	if b.dropped != "" {
		return append(wishes, guess.Guess{Name: repaired(b.dropped), Reason: "the cache's name for it, which would be misread here"})
	}
	v := n.gatherer.Variables[b.index]
	for _, wish := range v.Guesses {
		if v.IsClass() {
			wish.Name = guess.Capitalized(wish.Name)
		}
		if isBetterThanNeutral(wish) && (!v.IsClass() || guess.CanName(wish.Name)) {
			wishes = append(wishes, wish)
		}
	}
	if len(wishes) > 0 && wishes[0].Basis != guess.OnShape {
		return wishes // its words are worth a number if they are taken
	}
	for _, name := range neutralNames(v) {
		wishes = append(wishes, guess.Guess{Name: name, Reason: guess.Neutral})
	}
	return wishes
}

func neutralNames(v *guess.Variable) []string {
	switch wasLetter := v.Lengths[0].Length == 1 && v.Lengths[0].Percent >= 50; {
	case v.IsClass():
		return []string{"Class"}
	case v.IsFunction():
		return []string{"fn"}
	case wasLetter:
		return []string{"a", "b", "c", "d"}
	}
	return []string{"value", "other"}
}

// repaired makes a name that any variable can have.
func repaired(name string) string {
	if !ast.IsIdentifier("_" + name) {
		name = guess.CamelCase(name)
	}
	if ast.IsReserved(name) || !ast.IsIdentifier(name) {
		return "_" + name
	}
	return name
}
