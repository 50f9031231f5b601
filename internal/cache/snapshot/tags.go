package snapshot

import "github.com/jscls/jscls/versions"

// tagKind is what a tag does to the replay. Those before tagFixedRawData lead
// to one reference.
type tagKind uint8

const (
	tagUnknown tagKind = iota
	tagNewObject
	tagNewMetaMap
	tagBackref
	tagRootArray
	tagRootConstant
	tagHotObject
	tagNoObject // fills a slot with nothing that matters here
	tagNextChunk
	tagAlignmentPrefix
	tagWeakPrefix
	tagNop
	tagSynchronize
	tagOffHeapTarget
	tagFixedRawData
	tagVariableRawData
	tagFixedRepeat
	tagVariableRepeat
	tagResolveForwardRef
	tagDeferred
	tagCodeBody
)

type streamTags struct {
	kinds        [256]tagKind
	reservations bool
	mapFirst     bool // an object is allocated after its map is read
}

var tagKinds = map[string]tagKind{
	"NewObject":                 tagNewObject,
	"NewMetaMap":                tagNewMetaMap,
	"Backref":                   tagBackref,
	"RootArray":                 tagRootArray,
	"RootArrayConstant":         tagRootConstant,
	"HotObject":                 tagHotObject,
	"ClearedWeakReference":      tagNoObject,
	"RegisterPendingForwardRef": tagNoObject,
	"NextChunk":                 tagNextChunk,
	"AlignmentPrefix":           tagAlignmentPrefix,
	"WeakPrefix":                tagWeakPrefix,
	"Nop":                       tagNop,
	"Synchronize":               tagSynchronize,
	"OffHeapTarget":             tagOffHeapTarget,
	"FixedRawData":              tagFixedRawData,
	"VariableRawData":           tagVariableRawData,
	"FixedRepeat":               tagFixedRepeat,
	"VariableRepeat":            tagVariableRepeat,
	"ResolvePendingForwardRef":  tagResolveForwardRef,
	"Deferred":                  tagDeferred,
	"CodeBody":                  tagCodeBody,
	"VariableRawCode":           tagCodeBody,
}

// streamTagSets returns the numberings to try, the likeliest first.
func streamTagSets(v versions.Version, reservations bool) []*streamTags {
	var sets []*streamTags
	add := func(set *versions.TagSet, mapFirst bool) {
		tags := &streamTags{reservations: reservations, mapFirst: mapFirst}
		for b, name := range set.Names {
			tags.kinds[b] = tagKinds[name]
		}
		sets = append(sets, tags)
	}
	if !reservations {
		for _, set := range versions.TagSets(v) {
			add(set, true)
		}
		return sets
	}
	for _, set := range versions.ReservationTagSets(v) {
		// The versions that repeat the previous slot have no read-only snapshot.
		if !set.RepeatPrevious {
			add(&set.TagSet, set.AllocateAfterMap)
		}
	}
	return sets
}
