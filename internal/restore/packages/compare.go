package packages

import (
	"slices"

	"github.com/jscls/jscls/internal/js/fingerprint"
)

// comparison is how one copy of a package differs from one release.
type comparison struct {
	*recogniser
	release *release
	results map[*fingerprint.Print]result
	// holders has the functions of the release that have each feature.
	holders map[fingerprint.Digest][]place
	// isPresent has the units that are in the bundle, and so were not inlined; a file's first, if it is a module there.
	isPresent map[place]bool
	// modified counts the prints that add anything, and lacking the functions that lack anything.
	modified, lacking int
	// absent counts the functions of the wrapped modules' files that the bundle lacks.
	absent int
	// outside is what code outside any function may have, from the files that are no modules of the bundle.
	outside fingerprint.Set
	// allowed keeps what eachAllowed finds, for the units that were asked about.
	allowed map[place]fingerprint.Set
	// stated is the version that the code gives itself, which is therefore no addition.
	stated string
}

// result is how one function differs.
type result struct {
	// options are the units that it is most like, the best first.
	options    []place
	similarity float32
	isUnique   bool
	added      []fingerprint.Feature
}

// whatMinifiersWrite is found in code that has none of it in its source.
var whatMinifiersWrite = digestsOf(`default exports production development function object undefined`, `globalThis`)

// whatBundlersWrite is likewise, but only outside functions.
var whatBundlersWrite = digestsOf(`freeze __proto__ create assign module.exports`, `require`)

func (r *recogniser) newComparison(one *release, pieces []*piece) *comparison {
	c := &comparison{
		recogniser: r, release: one, results: map[*fingerprint.Print]result{}, holders: map[fingerprint.Digest][]place{},
		isPresent: map[place]bool{}, allowed: map[place]fingerprint.Set{},
	}
	for fileIndex, f := range one.Files {
		for unitIndex, u := range f.Units {
			for _, d := range u.Features {
				if unitIndex > 0 && !u.IsConstant && r.features[d] != nil {
					c.holders[d] = append(c.holders[d], place{int32(fileIndex), int32(unitIndex)})
				}
			}
		}
	}
	for _, p := range pieces {
		home := c.fileOf(p)
		if home != nil && p.statement == nil {
			c.isPresent[place{home.index, 0}] = true
		}
		for _, one := range p.prints[1:] {
			found := c.pair(one, home)
			if c.results[one] = found; found.similarity >= 0.9 && len(found.options) > 0 && found.isUnique {
				c.isPresent[found.options[0]] = true
			}
		}
	}
	var outside []fingerprint.Digest
	for index := range one.Files {
		if top := (place{int32(index), 0}); !c.isPresent[top] {
			c.eachAllowed(top, func(set fingerprint.Set) { outside = append(outside, set...) })
		}
	}
	c.outside = fingerprint.NewSet(outside)
	return c
}

// fileOf returns a piece's file in this release, or nil.
func (c *comparison) fileOf(p *piece) *reference {
	if p.match == nil {
		return nil
	}
	return c.paths[c.release][p.match.Path]
}

// pair finds the units that a function is most like: in its file if it can be, or else anywhere in the release.
func (c *comparison) pair(p *fingerprint.Print, home *reference) result {
	if len(p.Features) == 0 {
		return result{similarity: 1}
	}
	type option struct {
		place
		similarity, rank float32
	}
	var options []option
	consider := func(at place) {
		u := c.release.unit(at)
		o := option{place: at, similarity: similarity(p.Features, u.Features)}
		if o.similarity == 0 || u.IsConstant {
			return
		}
		o.rank = o.similarity + bonus(home != nil && at.File == home.index, 0.1) + bonus(u.Shape == p.Shape, 0.02) + bonus(u.Deep == shortDeep(p), 0.04)
		options = append(options, o)
	}
	isFound := func() bool { return slices.ContainsFunc(options, func(o option) bool { return o.similarity >= 0.9 }) }
	if home != nil && len(home.Units) <= smallFile {
		for index := range home.Units[1:] {
			consider(place{home.index, int32(index + 1)})
		}
	}
	if !isFound() {
		options = options[:0]
		for _, at := range c.holdersOfRarest(p.Features) {
			consider(at)
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return int(1000 * (b.rank - a.rank)) })
	var found result
	const most = 6
	for index, o := range options[:min(len(options), most)] {
		if index == 0 {
			found.similarity, found.isUnique = o.similarity, true
		} else if o.rank < 0.6*options[0].rank {
			break
		} else if o.rank > options[0].rank-0.01 && c.release.unit(o.place).Name != c.release.unit(options[0].place).Name {
			found.isUnique = false
		}
		found.options = append(found.options, o.place)
	}
	return found
}

// smallFile is the most units that a function is compared with one by one.
const smallFile = 60

func bonus(isDue bool, amount float32) float32 {
	if isDue {
		return amount
	}
	return 0
}

// holdersOfRarest returns the functions that have any of those features that the fewest have.
func (c *comparison) holdersOfRarest(features fingerprint.Set) (found []place) {
	rarest := slices.DeleteFunc(slices.Clone(features), func(d fingerprint.Digest) bool { return len(c.holders[d]) == 0 })
	slices.SortStableFunc(rarest, func(a, b fingerprint.Digest) int { return len(c.holders[a]) - len(c.holders[b]) })
	const mostFeatures, plenty = 12, 60
	for _, d := range rarest[:min(len(rarest), mostFeatures)] {
		if len(found) > 0 && len(found)+len(c.holders[d]) > plenty*5 {
			break
		}
		found = append(found, c.holders[d]...)
	}
	slices.SortFunc(found, func(a, b place) int { return int(a.File-b.File)<<24 + int(a.Unit-b.Unit) })
	return slices.Compact(found)
}

// eachAllowed goes through what a unit has, and what a build could have moved into it.
func (c *comparison) eachAllowed(first place, visit func(fingerprint.Set)) {
	isSeen := map[place]bool{first: true}
	for queue := []place{first}; len(queue) > 0; queue = queue[1:] {
		u := c.release.unit(queue[0])
		visit(u.Features)
		visit(u.Optional)
		for _, at := range u.Inlines {
			canMove := c.release.unit(at).IsConstant || c.isMinified && !c.isPresent[at]
			if canMove && !isSeen[at] {
				isSeen[at], queue = true, append(queue, at)
			}
		}
	}
}

// findAdditions fills in what each print of some pieces adds.
func (c *comparison) findAdditions(pieces []*piece) {
	c.modified, c.lacking = 0, 0
	for _, p := range pieces {
		for _, one := range p.prints {
			found := c.results[one]
			if one.Node == nil {
				found.added = c.addedOutside(one, p)
			} else {
				if found.added = c.addedInside(one, found.options); len(found.added) > 0 && c.isExplained(one, p, found.added) {
					found.added = nil
				}
				if len(found.options) > 0 && c.lacks(one, found.options[0]) {
					c.lacking++
				}
			}
			if c.results[one] = found; len(found.added) > 0 {
				c.modified++
			}
		}
		if home := c.fileOf(p); home != nil && p.statement == nil && c.compare(p, home).recall < 0.9 {
			c.absent++
		}
	}
}

func (c *comparison) allowedAt(at place) fingerprint.Set {
	set, isKnown := c.allowed[at]
	if !isKnown {
		var all []fingerprint.Digest
		c.eachAllowed(at, func(one fingerprint.Set) { all = append(all, one...) })
		set = fingerprint.NewSet(all)
		c.allowed[at] = set
	}
	return set
}

func (c *comparison) addedOutside(one *fingerprint.Print, p *piece) []fingerprint.Feature {
	sets := []fingerprint.Set{c.outside, plumbing, whatBundlersWrite}
	if home := c.fileOf(p); home != nil {
		sets = append(sets, c.allowedAt(place{home.index, 0}))
	}
	// Rollup gathers the imports of all files at the top.
	if p.statement != nil && c.isImport(p) {
		for _, f := range c.release.Files {
			sets = append(sets, f.optional())
		}
	}
	return c.added(one, sets)
}

func (c *comparison) addedInside(p *fingerprint.Print, options []place) (fewest []fingerprint.Feature) {
	if len(options) == 0 {
		return c.added(p, nil)
	}
	for index, at := range options {
		u := c.release.unit(at)
		added := c.added(p, []fingerprint.Set{u.Features, u.Optional})
		if len(added) > 0 {
			added = c.added(p, []fingerprint.Set{c.allowedAt(at)})
		}
		if index == 0 || len(added) == 0 {
			fewest = added
		}
		if len(fewest) == 0 {
			break
		}
	}
	return fewest
}

// lacks reports whether a function lacks a string or a key that its unit has, and that is nowhere in the program.
func (c *comparison) lacks(p *fingerprint.Print, at place) bool {
	return slices.ContainsFunc(c.release.unit(at).Features, func(d fingerprint.Digest) bool {
		return d.Class() == fingerprint.Text && !p.Features.Has(d) && c.features[d] == nil
	})
}
