package decode

import (
	"iter"
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// catalog is what is known of V8's versions. Tests hide one minor in it, to meet
// that version as a stranger.
type catalog struct {
	hidden      string
	own, others []string // profiles' names
}

func minorOf(profileName string) string {
	minor, _, _ := strings.Cut(profileName, "-")
	return minor
}

// sortProfiles finds the profiles of the build's own minor, and orders the others by nearness.
func (c *Cache) sortProfiles() {
	c.catalog.own, c.catalog.others = nil, nil
	for _, name := range versions.Nearest(c.Build.Version) {
		switch minor := minorOf(name); {
		case minor == c.catalog.hidden:
		case c.Build.Identified && minor == c.Build.Version.MinorString():
			c.catalog.own = append(c.catalog.own, name)
		default:
			c.catalog.others = append(c.catalog.others, name)
		}
	}
}

// ownProfiles yields the profiles of the build's minor, the likeliest first. Those for
// the other slot size are loaded only if they are reached.
func (c *Cache) ownProfiles() iter.Seq[*versions.Profile] {
	return func(yield func(*versions.Profile) bool) {
		for _, compressed := range []bool{c.isCompressed(), !c.isCompressed()} {
			for _, p := range c.loadOwn(compressed) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (c *Cache) loadOwn(compressed bool) (profiles []*versions.Profile) {
	for _, name := range c.catalog.own {
		if strings.Contains(name, "-compressed") == compressed {
			profiles = append(profiles, versions.Load(name))
		}
	}
	likeness := func(p *versions.Profile) (score int) {
		if c.hasHeaderOf(p) {
			score += 2
		}
		if slices.ContainsFunc(p.Builds, func(b versions.Build) bool { return b.Version == c.Build.Version }) {
			score++
		}
		return score
	}
	slices.SortStableFunc(profiles, func(a, b *versions.Profile) int { return likeness(b) - likeness(a) })
	return profiles
}

// neighbourProfiles loads the n nearest profiles of other minors.
func (c *Cache) neighbourProfiles(n int) []*versions.Profile {
	var profiles []*versions.Profile
	for _, name := range c.catalog.others[:min(n, len(c.catalog.others))] {
		profiles = append(profiles, versions.Load(name))
	}
	return profiles
}

func (c *Cache) isCompressed() bool { return c.Build.SlotSize < c.Build.PointerSize }

// isBuildOf reports whether the header is that of a build the profile was read from,
// and of no other profile's: a backport can add a root and leave the header alone.
func (c *Cache) isBuildOf(p *versions.Profile) bool {
	return c.hasHeaderOf(p) && !slices.ContainsFunc(c.loadOwn(p.Compressed), func(other *versions.Profile) bool {
		return other != p && c.hasHeaderOf(other)
	})
}

func (c *Cache) hasHeaderOf(p *versions.Profile) bool {
	return p.Compressed == c.isCompressed() && slices.ContainsFunc(p.Builds, func(b versions.Build) bool {
		return b.Version == c.Build.Version && b.Magic == c.Header.Magic
	})
}
