package versions

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
)

// Catalog has the profiles in the order in which they are tried on one cache.
type Catalog struct {
	target      Target
	magic       uint32
	own, others []string // profiles' names
}

// Familiarity is how much of a build's version may be relied on.
type Familiarity uint8

// The degrees of familiarity.
const (
	Identified Familiarity = iota
	Estimated              // the version only says which profiles are nearest
	Withheld               // its minor's profiles are left out, to test how a stranger is met
)

var nearestByMinor sync.Map

// CatalogFor returns the catalog for a cache whose header begins with magic.
func CatalogFor(target Target, magic uint32, familiarity Familiarity) *Catalog {
	c := &Catalog{target: target, magic: magic}
	own := target.Version.MinorString()
	names, ok := nearestByMinor.Load(own)
	if !ok {
		names, _ = nearestByMinor.LoadOrStore(own, Nearest(target.Version))
	}
	for _, name := range names.([]string) {
		switch minor, _, _ := strings.Cut(name, "-"); {
		case minor != own || familiarity == Estimated:
			c.others = append(c.others, name)
		case familiarity == Identified:
			c.own = append(c.own, name)
		}
	}
	return c
}

// OwnNames lists the profiles of the build's minor, without loading them.
func (c *Catalog) OwnNames() []string { return c.own }

// Own yields the profiles of the build's minor, the likeliest first. Those for the
// other slot size are loaded only if they are reached.
func (c *Catalog) Own() iter.Seq[*Profile] {
	return func(yield func(*Profile) bool) {
		for _, compressed := range []bool{c.isCompressed(), !c.isCompressed()} {
			for _, p := range c.loadOwn(compressed) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (c *Catalog) loadOwn(compressed bool) (profiles []*Profile) {
	for _, name := range c.own {
		if strings.Contains(name, "-compressed") == compressed {
			profiles = append(profiles, Load(name))
		}
	}
	likeness := func(p *Profile) (score int) {
		if c.hasHeaderOf(p) {
			score += 2
		}
		if slices.ContainsFunc(p.Builds, func(b Build) bool { return b.Version == c.target.Version }) {
			score++
		}
		return score
	}
	slices.SortStableFunc(profiles, func(a, b *Profile) int { return likeness(b) - likeness(a) })
	return profiles
}

// Neighbours loads the n nearest profiles of other minors.
func (c *Catalog) Neighbours(n int) (profiles []*Profile) {
	for _, name := range c.others[:min(n, len(c.others))] {
		profiles = append(profiles, Load(name))
	}
	return profiles
}

// Order is negative for a profile of an older minor than the build's, and positive for a newer.
func (c *Catalog) Order(p *Profile) int {
	return cmp.Compare(p.Version.milestone(), c.target.Version.milestone())
}

func (c *Catalog) isCompressed() bool { return c.target.SlotSize < c.target.PointerSize }

// IsBuildOf reports whether the header is that of a build the profile was read from,
// and of no other profile's: a backport can add a root and leave the header alone.
func (c *Catalog) IsBuildOf(p *Profile) bool {
	return c.hasHeaderOf(p) && !slices.ContainsFunc(c.loadOwn(p.Compressed), func(other *Profile) bool {
		return other != p && c.hasHeaderOf(other)
	})
}

func (c *Catalog) hasHeaderOf(p *Profile) bool {
	return p.Compressed == c.isCompressed() && slices.ContainsFunc(p.Builds, func(b Build) bool {
		return b.Version == c.target.Version && b.Magic == c.magic
	})
}
