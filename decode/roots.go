package decode

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// rootTable names the build's roots. An entry with no name is not known.
type rootTable struct {
	entries []versions.Root
	profile *versions.Profile // if the entries are wholly one profile's
}

// Root names a value of kind RootRef.
func (c *Cache) Root(v Value) (versions.Root, Certainty) {
	if v.Kind != RootRef || int(v.N) >= len(c.roots.entries) || c.roots.entries[v.N].Name == "" {
		return versions.Root{}, Unknown
	}
	return c.roots.entries[v.N], c.Build.Roots
}

// chooseRoots takes the roots from a profile of the build's own minor if the file
// bears it out, and otherwise infers what it can.
func (c *Cache) chooseRoots() {
	byMap := c.sampleObjects()
	for p := range c.catalog.Own() {
		wrong, total := c.applyProfile(p, byMap)
		// The Script's map comes after all the strings among the roots, so if it is
		// in its place, then so are they.
		anchored := c.hasType("SharedFunctionInfo") && c.hasType("Script")
		_, cut := c.StreamEnd()
		if c.catalog.IsBuildOf(p) || anchored && 4*wrong <= total || cut && wrong == 0 {
			c.roots, c.Build.Profile, c.Build.Roots = rootTable{p.Roots, p}, p.Name, Known
			if p.Derived {
				c.Build.Roots = Inferred
			}
			return
		}
	}
	c.inferTypes(byMap)
	c.inferRoots()
}

func (c *Cache) hasType(name string) bool {
	return slices.ContainsFunc(c.types, func(t *objectType) bool { return t != nil && t.name == name && t.layout != nil })
}

// rootWitnesses is how many of the nearest profiles have a say in an unknown build's roots.
const rootWitnesses = 6

// rootVote is what the witnesses say of one root.
type rootVote struct {
	root               versions.Root
	older, newer, near bool // who spoke, and whether known maps are close on both sides
	disputed           bool
}

// inferRoots names the roots that lie between two maps whose types were inferred,
// where the nearest profiles have those maps the same distance apart and agree on
// what lies between them. In a long stretch, such as the strings, a root may have
// come and another gone, so there an older and a newer version must both say so.
func (c *Cache) inferRoots() {
	const shortStretch = 32
	votes := make([]rootVote, len(c.types))
	for _, p := range append(slices.Collect(c.catalog.Own()), c.catalog.Neighbours(rootWitnesses)...) {
		typeNames := make([]string, len(p.Roots))
		for i, root := range p.Roots {
			typeNames[i] = versions.TypeOfMap(root.Name)
		}
		order := c.catalog.Order(p)
		c.eachAlignedStretch(typeNames, func(first, last, shift int) {
			for root := first; root <= last; root++ {
				vote, named := &votes[root], p.Roots[root+shift]
				if vote.root.Name == "" {
					vote.root = named
				}
				vote.disputed = vote.disputed || !sameRoot(vote.root, named)
				vote.older, vote.newer = vote.older || order <= 0, vote.newer || order >= 0
				vote.near = vote.near || last-first <= shortStretch || root == last
			}
		})
	}
	entries := make([]versions.Root, len(votes))
	for root, vote := range votes {
		if !vote.disputed && (vote.near && vote.root.Text == "" || vote.older && vote.newer) {
			entries[root] = vote.root
		}
	}
	c.roots, c.Build.Roots = rootTable{entries: entries}, Inferred
}

// sameRoot allows for maps that V8 renamed.
func sameRoot(a, b versions.Root) bool {
	if a.Name == b.Name {
		return a.Text == b.Text || !a.IsString || !b.IsString
	}
	typeName := versions.TypeOfMap(a.Name)
	return typeName != "" && typeName == versions.TypeOfMap(b.Name)
}

// eachAlignedStretch visits the roots from one inferred map to the next, where a profile
// whose maps have the given types has both at the same distance.
func (c *Cache) eachAlignedStretch(typeNames []string, visit func(first, last, shift int)) {
	previous, previousShifts := -1, []int{0}
	for mapRoot, t := range c.types {
		if t == nil {
			continue
		}
		root := mapRoot - 1
		var shifts, common []int
		for i, name := range typeNames {
			if name == t.name {
				shifts = append(shifts, i-root)
				if slices.Contains(previousShifts, i-root) {
					common = append(common, i-root)
				}
			}
		}
		if len(common) == 1 {
			visit(max(previous, 0), root, common[0])
			shifts = common
		}
		previous, previousShifts = root, shifts
	}
}
