package diff

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/jscls/jscls/internal/js/ast"
)

// A comparison pairs the functions of two versions, and then their variables. A bad pairing can
// show more changes than there are, but never fewer: a function counts as the same only if it
// is so token for token, under one renaming of the whole program.
type comparison struct {
	old, new *version
	// newOf and oldOf pair the variables.
	newOf, oldOf map[*ast.Variable]*ast.Variable
	// renamed has the old variables whose new name the program can tell.
	renamed map[*ast.Variable]bool
}

func (c *comparison) matchFunctions() {
	if len(c.old.units) == 0 || len(c.new.units) == 0 {
		return
	}
	c.pair(c.old.units[0], c.new.units[0])
	// What is left may have moved to another function.
	const fewestTokens = 12
	pairUnique(c, c.old.units, c.new.units, func(u *unit) (uint64, bool) { return u.whole, len(u.tokens) >= fewestTokens })
	pairUnique(c, c.old.units, c.new.units, func(u *unit) (string, bool) { return u.name, u.hoisted && u.name != "" })
}

func (c *comparison) pair(a, b *unit) {
	if a.match != nil || b.match != nil || a.part != b.part {
		return
	}
	a.match, b.match = b, a
	if a.shape == b.shape {
		eachAligned(a, b, c.pairChildren)
	}
	if len(unmatched(a.children)) == 0 || len(unmatched(b.children)) == 0 {
		return
	}
	type namedCode struct {
		name string
		code uint64
	}
	pairUnique(c, a.children, b.children, func(u *unit) (namedCode, bool) { return namedCode{u.name, u.whole}, u.name != "" })
	pairUnique(c, a.children, b.children, func(u *unit) (string, bool) { return u.label, u.label != "" })
	pairUnique(c, a.children, b.children, func(u *unit) (uint64, bool) { return u.whole, true })
	c.pairInOrder(a.children, b.children)
	c.pairAlike(unmatched(a.children), unmatched(b.children))
	if a.shape != b.shape && len(unmatched(a.children)) > 0 && len(unmatched(b.children)) > 0 {
		eachAligned(a, b, c.pairChildren)
	}
	pairUnique(c, a.children, b.children, func(u *unit) (string, bool) { return u.name, u.name != "" })
	if left, right := unmatched(a.children), unmatched(b.children); len(left) == 1 && len(right) == 1 && mayBeSame(left[0], right[0]) {
		c.pair(left[0], right[0])
	}
}

func (c *comparison) pairChildren(a, b token) {
	if a.child != nil && b.child != nil && (a.child.parent.shape == b.child.parent.shape || mayBeSame(a.child, b.child)) {
		c.pair(a.child, b.child)
	}
}

// mayBeSame is false for two functions that their authors gave different names.
func mayBeSame(a, b *unit) bool { return a.name == b.name || a.name == "" || b.name == "" }

func unmatched(units []*unit) (left []*unit) {
	for _, u := range units {
		if u.match == nil {
			left = append(left, u)
		}
	}
	return left
}

// pairUnique pairs the unmatched units whose key is found once on each side.
func pairUnique[K comparable](c *comparison, olds, news []*unit, key func(*unit) (K, bool)) {
	index := func(units []*unit) map[K][]*unit {
		byKey := map[K][]*unit{}
		for _, u := range unmatched(units) {
			if k, ok := key(u); ok {
				byKey[k] = append(byKey[k], u)
			}
		}
		return byKey
	}
	left, right := index(olds), index(news)
	for _, u := range unmatched(olds) {
		if k, ok := key(u); ok && len(left[k]) == 1 && len(right[k]) == 1 {
			c.pair(u, right[k][0])
		}
	}
}

// pairInOrder pairs functions that look like several others by their neighbours.
func (c *comparison) pairInOrder(olds, news []*unit) {
	codes := func(units []*unit) (all []uint64) {
		for _, u := range units {
			all = append(all, u.whole)
		}
		return all
	}
	eachCommonRun(codes(olds), codes(news), func(i, j, length int) {
		for k := range length {
			c.pair(olds[i+k], news[j+k])
		}
	})
	waiting := map[uint64][]*unit{}
	for _, u := range unmatched(news) {
		waiting[u.whole] = append(waiting[u.whole], u)
	}
	for _, u := range unmatched(olds) {
		if same := waiting[u.whole]; len(same) > 0 {
			c.pair(u, same[0])
			waiting[u.whole] = same[1:]
		}
	}
}

// pairAlike pairs the functions that share most of their code, looking only so far from each one's place.
func (c *comparison) pairAlike(olds, news []*unit) {
	const reach, enough, enoughDespiteName, fewestDespiteName = 50, 0.5, 0.85, 40
	type candidate struct {
		a, b     *unit
		likeness float64
	}
	var candidates []candidate
	features := make([][]uint64, len(news))
	for j, b := range news {
		features[j] = featuresOf(b)
	}
	for i, a := range olds {
		own, middle := featuresOf(a), i*len(news)/len(olds)
		for j := max(0, middle-reach); j < min(len(news), middle+reach); j++ {
			likeness := likenessOf(own, features[j])
			if likeness >= enough && mayBeSame(a, news[j]) || likeness >= enoughDespiteName && len(own) >= fewestDespiteName {
				candidates = append(candidates, candidate{a, news[j], likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.likeness, x.likeness) })
	for _, best := range candidates {
		c.pair(best.a, best.b)
	}
}

// featuresOf is the sorted set of a unit's pairs of tokens, and of its inner functions.
func featuresOf(u *unit) (features []uint64) {
	for i := 1; i < len(u.tokens); i++ {
		features = append(features, u.tokens[i-1].hash*3+u.tokens[i].hash)
	}
	for _, child := range u.children {
		features = append(features, child.shape)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

func likenessOf(a, b []uint64) float64 {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+2
		}
	}
	return float64(shared) / float64(max(total, 1))
}

// eachAligned visits the tokens that two units have in common.
func eachAligned(a, b *unit, visit func(a, b token)) {
	hashes := func(u *unit) []uint64 {
		all := make([]uint64, len(u.tokens))
		for i, t := range u.tokens {
			all[i] = t.hash
		}
		return all
	}
	// Shorter runs agree by chance.
	const shortest = 3
	run := func(i, j, length int) {
		for k := 0; k < length && (length >= shortest || a.shape == b.shape); k++ {
			visit(a.tokens[i+k], b.tokens[j+k])
		}
	}
	if a.shape == b.shape {
		run(0, 0, min(len(a.tokens), len(b.tokens)))
	} else {
		eachCommonRun(hashes(a), hashes(b), run)
	}
}

// eachCommonRun visits the stretches that two lists share, in order.
func eachCommonRun(a, b []uint64, visit func(i, j, length int)) {
	ids := map[uint64]rune{}
	runes := func(hashes []uint64) []rune {
		all := make([]rune, len(hashes))
		for i, h := range hashes {
			if ids[h] == 0 {
				ids[h] = rune(len(ids) + 1)
			}
			all[i] = ids[h]
		}
		return all
	}
	i, j := 0, 0
	for _, d := range lcs.DiffRunes(runes(a), runes(b)) {
		visit(i, j, d.Start-i)
		i, j = d.End, d.ReplEnd
	}
	visit(i, j, len(a)-i)
}
