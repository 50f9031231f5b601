package packages

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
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
var whatBundlersWrite = digestsOf(`freeze __proto__ create assign`, `require`)

func (r *recogniser) newComparison(one *release, pieces []*piece) *comparison {
	c := &comparison{
		recogniser: r, release: one, results: map[*fingerprint.Print]result{}, holders: map[fingerprint.Digest][]place{},
		isPresent: map[place]bool{},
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
				found.added = c.addedOutside(one, c.fileOf(p))
			} else {
				found.added = c.addedInside(one, found.options)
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

func (c *comparison) addedOutside(p *fingerprint.Print, home *reference) []fingerprint.Feature {
	sets := []fingerprint.Set{c.outside, plumbing, whatBundlersWrite}
	if home != nil {
		c.eachAllowed(place{home.index, 0}, func(set fingerprint.Set) { sets = append(sets, set) })
	}
	return c.added(p, sets)
}

func (c *comparison) addedInside(p *fingerprint.Print, options []place) (fewest []fingerprint.Feature) {
	if len(options) == 0 {
		return c.added(p, nil)
	}
	for index, at := range options {
		u := c.release.unit(at)
		added := c.added(p, []fingerprint.Set{u.Features, u.Optional})
		if len(added) > 0 {
			var sets []fingerprint.Set
			c.eachAllowed(at, func(set fingerprint.Set) { sets = append(sets, set) })
			added = c.added(p, sets)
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

// added returns the strings, keys and globals of a print that none of the sets has.
func (c *comparison) added(p *fingerprint.Print, sets []fingerprint.Set) (added []fingerprint.Feature) {
	has := func(d fingerprint.Digest) bool {
		return whatMinifiersWrite.Has(d) || slices.ContainsFunc(sets, func(set fingerprint.Set) bool { return set.Has(d) })
	}
	c.reader.Features(p, func(f fingerprint.Feature) {
		if f.Digest.Class() == fingerprint.Number || has(f.Digest) {
			return
		}
		isBuilt := c.aliases[f.Text] || c.draft.IsPathKey(f.Node) || f.Digest.Class() == fingerprint.Text && c.isJoined(f.Text, has)
		if !isBuilt {
			added = append(added, f)
		}
	})
	return added
}

// isJoined reports whether a text is made of allowed strings and numbers, which a minifier may have joined.
func (c *comparison) isJoined(text string, has func(fingerprint.Digest) bool) bool {
	// Each end is tried from each start that is reached, so the time is bounded by a count.
	budget := 20_000
	isReached := make([]bool, len(text)+1)
	isReached[0] = true
	isPart := func(part string) bool {
		digest := fingerprint.Of(fingerprint.Text, part)
		isNumber := '0' <= part[0] && part[0] <= '9' && has(digest|fingerprint.Digest(fingerprint.Number))
		return isNumber || has(digest) || part == c.stated
	}
	const longest = 2000
	for start := 0; start < len(text) && len(text) <= longest && !isReached[len(text)]; start++ {
		for end := start + 1; isReached[start] && end <= len(text) && budget > 0; end++ {
			budget--
			isReached[end] = isReached[end] || isPart(text[start:end])
		}
	}
	return isReached[len(text)]
}

// lacks reports whether a function lacks a string or a key that its unit has, and that is nowhere in the program.
func (c *comparison) lacks(p *fingerprint.Print, at place) bool {
	return slices.ContainsFunc(c.release.unit(at).Features, func(d fingerprint.Digest) bool {
		return d.Class() == fingerprint.Text && !p.Features.Has(d) && c.features[d] == nil
	})
}

// findExportAliases notes the names of one or two characters that webpack gives to exports.
func (r *recogniser) findExportAliases() {
	r.aliases, r.isMinified = map[string]bool{}, r.draft.Minified != nil || r.draft.Obfuscated
	if r.draft.Tool() != "webpack" {
		return
	}
	for _, b := range r.bodies {
		for _, statement := range b.Statements {
			ast.Walk(statement, func(n *ast.Node) bool {
				var name string
				if n.Is(ast.Call) && n.Callee().HasKey("defineProperty") {
					name = n.Arg(1).Text()
				} else if n.Is(ast.Assign) && b.whole != nil && n.Target().Object().IsVariable(b.Module.Exports) {
					name = n.Target().Key().Text()
				}
				if len(name) <= 2 && ast.IsPlainName(name) {
					r.aliases[name] = true
				}
				return n.Func() == nil
			})
		}
	}
}

// excuseInlined clears a function that is wholly another package's, which a minifier has moved to its only caller.
func (r *recogniser) excuseInlined(v *verified, all []*verified) {
	if v.best == nil || !r.isMinified || v.best.modified == 0 {
		return
	}
	for _, p := range v.pieces {
		for _, one := range p.prints[1:] {
			found := v.best.results[one]
			if len(found.added) == 0 || found.similarity >= 0.7 {
				continue
			}
			isOthers := func(other *verified) bool {
				if other.best == nil || other == v {
					return false
				}
				there := other.best.pair(one, nil)
				return there.similarity >= 0.8 && len(other.best.addedInside(one, there.options)) == 0
			}
			if slices.ContainsFunc(all, isOthers) {
				v.best.results[one] = result{}
				v.best.modified--
			}
		}
	}
}
