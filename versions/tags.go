package versions

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// TagSet numbers the serializer's tags for a stretch of V8 versions from 8.8 on.
type TagSet struct {
	Since Version
	// Spaces names the heap spaces by NewObject's low bits: "read_only", "old",
	// "code", "map" or "trusted".
	Spaces []string
	// Names gives V8's name without the k for each byte, and "" for an unused
	// one. All bytes of a range have the same name.
	Names [256]string
}

//go:embed data/tags.txt
var tagsText string

// allTagSets is in the order of versions.
var allTagSets = sync.OnceValue(func() []*TagSet {
	var sets []*TagSet
	for words := range dataLines(tagsText) {
		switch words[0] {
		case "since":
			sets = append(sets, &TagSet{Since: parseVersion(words[1])})
		case "spaces":
			sets[len(sets)-1].Spaces = words[1:]
		default:
			sets[len(sets)-1].define(words[0], words[1:])
		}
	}
	return sets
})

func (s *TagSet) define(bytes string, names []string) {
	from, to, isRange := strings.Cut(bytes, "-")
	if isRange {
		names = slices.Repeat(names, tagByte(to)-tagByte(from)+1)
	}
	copy(s.Names[tagByte(from):], names)
}

func tagByte(hex string) int {
	n, err := strconv.ParseUint(hex, 16, 8)
	if err != nil {
		panic(fmt.Errorf("embedded tags: %w", err))
	}
	return int(n)
}

// TagSets returns every tag set: the one for v first, then the others by their
// distance from v. All callers share the sets and must not change them.
func TagSets(v Version) []*TagSet {
	sets := slices.Clone(allTagSets())
	distances := make(map[*TagSet]int, len(sets))
	for i, set := range sets {
		last := math.MaxInt
		if i+1 < len(sets) {
			last = sets[i+1].Since.milestone() - 1
		}
		nearest := min(max(v.milestone(), set.Since.milestone()), last)
		distances[set] = minorDistance(v, Version{Major: nearest / 10, Minor: nearest % 10})
	}
	slices.SortFunc(sets, func(a, b *TagSet) int { return cmp.Compare(distances[a], distances[b]) })
	return sets
}
