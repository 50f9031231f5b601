package readonly

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/readonly/table"
)

// candidate is a layout that may be the cache's.
type candidate struct {
	layout table.Layout
	labels []string
}

// holds counts the strings that are in both the candidate and a set.
func (c candidate) holds(texts map[string]bool) (n int) {
	for _, e := range c.layout {
		if texts[e.Text] {
			n++
		}
	}
	return n
}

// Makers returns the known builds that can have written the cache.
func Makers(q Query) []string {
	return labels(newResolver(q).knownBuilds())
}

// knownBuilds returns the tables of the builds that write the cache's header.
// Without a checksum, builds with different heaps can share a header, so those
// that the references contradict are dropped.
func (r *resolver) knownBuilds() []candidate {
	var found []candidate
	for _, t := range r.family().Tables {
		var names []string
		for _, b := range t.Builds {
			if b.V8 == r.V8 && b.Magic == r.Magic && (b.Checksum == r.Checksum || !r.HasChecksum) {
				names = append(names, b.Label)
			}
		}
		if len(names) == 0 && r.HasChecksum && r.Checksum != 0 {
			// Releases of one V8 minor often share a heap.
			if i := slices.IndexFunc(t.Builds, func(b table.Build) bool { return b.Checksum == r.Checksum }); i >= 0 {
				names = []string{"a build with the heap of " + t.Builds[i].Label}
			}
		}
		if len(names) > 0 {
			found = append(found, candidate{t.Layout(), names})
		}
	}
	if r.HasChecksum {
		return found
	}
	return r.fitting(found)
}

// fitting keeps the candidates that have a name at every reference and, among
// them, those with the fewest strings that the cache had to bring itself.
func (r *resolver) fitting(candidates []candidate) []candidate {
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		return slices.ContainsFunc(r.Refs, func(ref Ref) bool {
			_, ok := c.layout.Find(ref.address())
			return !ok
		})
	})
	if len(candidates) < 2 {
		return candidates
	}
	own := r.ownStrings()
	var best []candidate
	fewest := 0
	for _, c := range candidates {
		held := c.holds(own)
		if best == nil || held < fewest {
			best, fewest = nil, held
		}
		if held == fewest {
			best = append(best, c)
		}
	}
	return best
}

func (r *resolver) ownStrings() map[string]bool {
	if r.own == nil && r.Strings != nil {
		r.own = map[string]bool{}
		for _, s := range r.Strings() {
			r.own[s] = s != "" // numbers have no text either
		}
	}
	return r.own
}

// agreed returns the object at ref if all candidates have the same one.
func agreed(candidates []candidate, ref Ref) (table.Entry, bool) {
	var first table.Entry
	for i, c := range candidates {
		e, ok := c.layout.Find(ref.address())
		if !ok || i > 0 && !e.Same(first) {
			return table.Entry{}, false
		}
		first = e
	}
	return first, len(candidates) > 0
}

func (r *resolver) fromTables() bool {
	candidates := r.knownBuilds()
	if len(candidates) == 0 {
		return false
	}
	for _, ref := range r.Refs {
		if e, ok := agreed(candidates, ref); ok {
			r.set(ref, e, false)
		}
	}
	if r.open() > 0 && len(candidates) > 1 {
		// The app's other caches may rule out some of the builds.
		if fewer := r.app().fitting(slices.Clone(candidates)); len(fewer) > 0 {
			candidates = fewer
			r.inferFrom(candidates)
		}
	}
	if r.open() > 0 && len(candidates) > 1 && r.Keys != nil {
		if fewer := withNamesAt(r.Keys(), candidates); len(fewer) > 0 {
			candidates = fewer
			r.inferFrom(candidates)
		}
	}
	r.names.Source = "built-in table of " + Summary(labels(candidates))
	return true
}

// withNamesAt drops the candidates in which a key would be one of V8's own texts, such as "Array.prototype.map".
func withNamesAt(keys []Ref, candidates []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		return slices.ContainsFunc(keys, func(key Ref) bool {
			e, _ := c.layout.Find(key.address())
			return len(e.Text) > 1 && strings.ContainsAny(e.Text, ". ")
		})
	})
}

func labels(candidates []candidate) []string {
	var all []string
	for _, c := range candidates {
		for _, label := range c.labels {
			if !slices.Contains(all, label) {
				all = append(all, label)
			}
		}
	}
	return all
}

// Summary shortens a list of builds for a sentence.
func Summary(builds []string) string {
	const shown = 2
	if len(builds) > shown+1 {
		return fmt.Sprintf("%s and %d more builds", strings.Join(builds[:shown], ", "), len(builds)-shown)
	}
	return strings.Join(builds, ", ")
}
