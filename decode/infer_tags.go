package decode

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// cacheTags are the single-byte tags that code caches hold, in the order of V8's
// enum. Versions add and remove other tags between them, but keep this order.
var cacheTags = []string{
	"Backref", "ReadOnlyHeapRef", "RootArray", "AttachedReference", "Nop", "Synchronize", "VariableRepeat",
	"VariableRawData", "ClearedWeakReference", "WeakPrefix", "RegisterPendingForwardRef",
	"ResolvePendingForwardRef", "IndirectPointerPrefix", "InitializeSelfIndirectPointer", "ProtectedPointerPrefix",
}

// firstRangeTag is where the ranges begin that no version since 7.4 has moved.
const firstRangeTag = 0x40

// tagGuess gives a byte to some of cacheTags.
type tagGuess struct {
	spaces, slotSize int
	repeatsRoots     bool
	bytes            []int // by cacheTags' index; -1 if it has none yet
}

// inferTags looks for tag numbers under which the walk ends exactly at the end of
// the payload. It starts with none, and branches at each byte that has no meaning yet.
func (s *streamSearch) inferTags(nearest versions.ReservationTagSet) *stream {
	if s.Header.hasReservations() {
		return nil
	}
	repeatsRoots := slices.Contains(nearest.Names[:], "FixedRepeatRoot")
	for _, slotSize := range s.slotSizes() {
		for _, spaces := range []int{4, 3, 5} {
			for _, roots := range []bool{repeatsRoots, !repeatsRoots} {
				guess := tagGuess{spaces, slotSize, roots, slices.Repeat([]int{-1}, len(cacheTags))}
				guess.bytes[0] = spaces
				if whole := s.extend(nearest, guess); whole != nil {
					return whole
				}
			}
		}
	}
	return nil
}

func (s *streamSearch) extend(nearest versions.ReservationTagSet, guess tagGuess) *stream {
	set := guess.tagSet(nearest)
	trial := s.try(s.newDialect(set, guess.slotSize))
	if trial.isWhole() {
		return trial
	}
	if s.budget < 0 || trial.end >= len(s.payload) {
		return nil
	}
	b := int(s.payload[trial.end])
	if b >= firstRangeTag || set.Names[b] != "" {
		return nil
	}
	for _, tag := range guess.meanings(b, nearest) {
		guess.bytes[tag] = b
		if whole := s.extend(nearest, guess); whole != nil {
			return whole
		}
		guess.bytes[tag] = -1
	}
	return nil
}

func (g tagGuess) tagSet(nearest versions.ReservationTagSet) versions.ReservationTagSet {
	set := nearest
	if g.spaces != len(nearest.Spaces) {
		set.Spaces = slices.Repeat([]string{"unknown"}, g.spaces)
	}
	clear(set.Names[:firstRangeTag])
	for b := range g.spaces {
		set.Names[b] = "NewObject"
	}
	for tag, b := range g.bytes {
		if b >= 0 {
			set.Names[b] = cacheTags[tag]
		}
	}
	for b, name := range set.Names {
		switch name {
		case "FixedRepeat", "FixedRepeatRoot":
			set.Names[b] = "FixedRepeat"
			fallthrough
		case "VariableRepeat":
			if g.repeatsRoots {
				set.Names[b] += "Root"
			}
		}
	}
	return set
}

// meanings returns the tags that byte b can be without breaking the enum's order,
// those that have it or a byte near it in the nearest known version first.
func (g tagGuess) meanings(b int, nearest versions.ReservationTagSet) (tags []int) {
	for tag, taken := range g.bytes {
		fits := taken < 0
		for other, otherByte := range g.bytes {
			// Every tag between the two needs a byte of its own.
			if otherByte >= 0 && (other < tag && b-otherByte < tag-other || other > tag && otherByte-b < other-tag) {
				fits = false
			}
		}
		if fits {
			tags = append(tags, tag)
		}
	}
	distance := func(tag int) int {
		known := slices.IndexFunc(nearest.Names[:], func(name string) bool {
			return name == cacheTags[tag] || name == cacheTags[tag]+"Root"
		})
		if known < 0 {
			return firstRangeTag
		}
		return max(known-b, b-known)
	}
	slices.SortStableFunc(tags, func(x, y int) int { return distance(x) - distance(y) })
	return tags
}
