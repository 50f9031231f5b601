package versions

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data/reservation-tags.txt
var reservationTagsFile string

// ReservationTagSet is a numbering of the stream of V8 8.7 and older, whose back
// references are addresses in chunks that the header reserves.
type ReservationTagSet struct {
	TagSet
	PackedBackrefs   bool // chunk and offset share one integer
	RepeatPrevious   bool // a repeat copies the slot before it
	RawInPlace       bool // VariableRawData does not advance; a skip follows
	AllocateAfterMap bool
}

var reservationTagSets = sync.OnceValue(func() (sets []*ReservationTagSet) {
	var set *ReservationTagSet
	for words := range dataLines(reservationTagsFile) {
		switch words[0] {
		case "set":
			set = &ReservationTagSet{TagSet: TagSet{Since: parseVersion(words[1]), Spaces: words[2:]}}
			sets = append(sets, set)
		case "habits":
			set.PackedBackrefs = slices.Contains(words, "packed-backrefs")
			set.RepeatPrevious = slices.Contains(words, "repeat-previous")
			set.RawInPlace = slices.Contains(words, "raw-in-place")
			set.AllocateAfterMap = slices.Contains(words, "allocate-after-map")
		default:
			for _, word := range words {
				name, numbers, _ := strings.Cut(word, "=")
				firstText, countText, _ := strings.Cut(numbers, "*")
				first, _ := strconv.ParseUint(firstText, 16, 8)
				count, _ := strconv.ParseUint(countText, 16, 8)
				for i := range max(count, 1) {
					set.Names[first+i] = name
				}
			}
		}
	}
	return sets
})

// ReservationTagSets returns all numberings of the older stream: the one for v
// first, then the others by distance.
func ReservationTagSets(v Version) []*ReservationTagSet {
	all := reservationTagSets()
	spans := map[*ReservationTagSet]span{}
	for i, set := range all {
		s := span{set.Since.milestone(), always.to}
		if i+1 < len(all) {
			s.to = all[i+1].Since.milestone() - 1
		}
		spans[set] = s
	}
	sets := slices.Clone(all)
	slices.SortStableFunc(sets, func(a, b *ReservationTagSet) int { return spans[a].distance(v) - spans[b].distance(v) })
	return sets
}
