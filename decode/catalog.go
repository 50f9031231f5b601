package decode

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/versions"
)

// catalog is what is known of V8's versions. Tests hide one minor in it, to meet
// that version as a stranger.
type catalog struct{ hidden string }

func minorOf(profileName string) string {
	minor, _, _ := strings.Cut(profileName, "-")
	return minor
}

// profileNames returns the profiles of the build's own minor, and the others by nearness.
func (c *Cache) profileNames() (own, others []string) {
	for _, name := range versions.Nearest(c.Build.Version) {
		switch minor := minorOf(name); {
		case minor == c.catalog.hidden:
		case c.Build.Identified && minor == c.Build.Version.MinorString():
			own = append(own, name)
		default:
			others = append(others, name)
		}
	}
	return own, others
}

// ownProfiles loads the profiles of the build's minor, the likeliest first.
func (c *Cache) ownProfiles() []*versions.Profile {
	own, _ := c.profileNames()
	profiles := make([]*versions.Profile, len(own))
	for i, name := range own {
		profiles[i] = versions.Load(name)
	}
	likeness := func(p *versions.Profile) (score int) {
		if c.hasHeaderOf(p) {
			score += 4
		}
		if p.Compressed == c.isCompressed() {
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
	_, others := c.profileNames()
	var profiles []*versions.Profile
	for _, name := range others[:min(n, len(others))] {
		profiles = append(profiles, versions.Load(name))
	}
	return profiles
}

func (c *Cache) isCompressed() bool { return c.Build.SlotSize < c.Build.PointerSize }

// isBuildOf reports whether the header is that of a build the profile was read from,
// and of no other profile's: a backport can add a root and leave the header alone.
func (c *Cache) isBuildOf(p *versions.Profile) bool {
	own, _ := c.profileNames()
	return c.hasHeaderOf(p) && !slices.ContainsFunc(own, func(name string) bool {
		return name != p.Name && c.hasHeaderOf(versions.Load(name))
	})
}

func (c *Cache) hasHeaderOf(p *versions.Profile) bool {
	return p.Compressed == c.isCompressed() && slices.ContainsFunc(p.Builds, func(b versions.Build) bool {
		return b.Version == c.Build.Version && b.Magic == c.Header.Magic
	})
}
