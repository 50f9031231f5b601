package diff

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
)

// Apps is how two apps differ.
type Apps struct {
	// Changes has the app's own first, and then those of each package.
	Changes []AppChange
	// Packages are those that have a change, by name.
	Packages []PackageChange
	// Facts are those of the overview of the app's own code that were added or removed.
	Facts []FactChange
	// Unread is what could not be compared, and so may hold any change.
	Unread []modules.Unread
}

// AppChange is a function or a whole file that differs. Its Old and New are -1 unless they are a cache's functions.
type AppChange struct {
	Change
	// Path is the file's place in its app, or "" if two single files are compared.
	Path string
	// OldAt and NewAt have no File on the side that lacks it.
	OldAt, NewAt modules.Place
	IsFile       bool
}

// CountPackages keeps one entry for each package that has changes.
func (c *Apps) CountPackages() {
	versions := map[string]PackageChange{}
	for _, p := range c.Packages {
		if known, isKnown := versions[p.Name]; !isKnown || slices.Equal(known.Old, known.New) {
			versions[p.Name] = p
		}
	}
	c.Packages = nil
	for _, change := range c.Changes {
		if change.Package == "" {
			continue
		}
		if len(c.Packages) == 0 || c.Packages[len(c.Packages)-1].Name != change.Package {
			p := versions[change.Package]
			p.Name = change.Package
			c.Packages = append(c.Packages, p)
		}
		c.Packages[len(c.Packages)-1].Changes++
	}
}

// Mask hides the passwords in the URLs of the changes.
func (c *Apps) Mask() {
	for i := range c.Changes {
		change := &c.Changes[i]
		differs := change.Before != change.After
		change.Before, change.After = overview.Masked(change.Before), overview.Masked(change.After)
		if differs && change.Before == change.After && change.Reason == "" {
			change.Reason = "only in the password of a URL"
		}
	}
}

// PackageChange is a package that differs. Its texts are hostile.
type PackageChange struct {
	Name string
	// Old and New are the releases that fit; none on a side that lacks the package.
	Old, New []string
	// Changes counts its functions and files that differ.
	Changes int
}

// UnknownVersion stands for a release that is not known.
const UnknownVersion = "?"

// String is such as "axios 1.7.7 → 1.8.4".
func (p PackageChange) String() string {
	old, new := strings.Join(p.Old, " or "), strings.Join(p.New, " or ")
	switch {
	case old == new:
		return strings.TrimSpace(p.Name + " " + strings.TrimSuffix(old, UnknownVersion))
	case old == "":
		return p.Name + " " + new + " (added)"
	case new == "":
		return p.Name + " " + old + " (removed)"
	}
	return p.Name + " " + old + " → " + new
}

// Packages gives the releases of each package that either of two bundles holds. Either may be nil.
func Packages(old, new *modules.Code) (all []PackageChange) {
	for side, code := range []*modules.Code{old, new} {
		if code == nil || code.Bundle() == nil {
			continue
		}
		for _, p := range code.Bundle().Packages {
			i := slices.IndexFunc(all, func(known PackageChange) bool { return known.Name == p.Name })
			if i < 0 {
				i, all = len(all), append(all, PackageChange{Name: p.Name})
			}
			versions := []*[]string{&all[i].Old, &all[i].New}[side]
			if *versions = append(*versions, p.Versions...); len(p.Versions) == 0 {
				*versions = append(*versions, UnknownVersion)
			}
		}
	}
	return all
}

// FactChange is a fact of the overview that only one version has.
type FactChange struct {
	Change string // Added or Removed
	overview.Fact
}

// Facts compares two overviews. It leaves out what they could not read, and does not count how often a fact is found.
func Facts(old, new []overview.Fact) (changes []FactChange) {
	only := func(change string, facts, others []overview.Fact) {
		known := map[string]bool{}
		for _, fact := range others {
			known[fact.Identity()] = true
		}
		for _, fact := range facts {
			if fact.Kind != overview.Unread && !known[fact.Identity()] {
				known[fact.Identity()], changes = true, append(changes, FactChange{change, fact})
			}
		}
	}
	only(Added, new, old)
	only(Removed, old, new)
	return changes
}
