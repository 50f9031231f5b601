package decode

import (
	"sort"
	"strings"

	"github.com/jscls/jscls/versions"
)

// Tag is one instruction of the stream. Its bytes run to the next tag's offset.
type Tag struct {
	Offset uint32
	Owner  int32  // the object whose slots it fills, or -1
	Slot   uint32 // the first slot that it fills, or that is filled next
	target packedValue
}

// Value returns what the tag puts in its slots, or the object it makes.
func (t Tag) Value() Value { return t.target.unpack() }

// Object is something that the stream allocates. Its index is its number in back references.
type Object struct {
	Tag, End int32 // its NewObject tag, and the first tag after its contents
	Slots    uint32
	Depth    uint16 // how many objects enclose it
	mapRoot  uint16 // the root index of its map plus one; 0 if its map is no root
}

// TagKind is what a tag does. Several of V8's names can share one.
type TagKind uint8

// The kinds of tag.
const (
	unusedTag TagKind = iota
	NewObject
	Backref
	ReadOnlyHeapRef
	RootArray
	RootArrayConstant
	HotObject
	AttachedReference
	FixedRawData
	VariableRawData
	FixedRepeat
	VariableRepeat
	Prefix // qualifies the next reference
	RegisterPendingForwardRef
	ResolvePendingForwardRef
	ClearedWeakReference
	InitializeSelfIndirectPointer
	Nop
	Synchronize
	RuntimeReference // to something in the runtime that the cache only numbers
	NewMetaMap
	BackingStore
	NextChunk
	Deferred
	AlignmentPrefix
	Skip
	foreignTag // in V8's enum, but only valid in machine code or a snapshot's sections
)

// tagRule is how one tag byte is read.
type tagRule struct {
	kind     TagKind
	index    uint8 // the byte's place in its range
	skips    bool  // a distance to skip comes first
	integers uint8 // operands that need no interpreting
	pointer  bool  // it fills a whole pointer, which may be two slots
	inline   bool  // a repeat's root, or an external address, follows as plain bytes
}

var tagRules = map[string]tagRule{
	"NewObject": {kind: NewObject}, "Backref": {kind: Backref}, "ReadOnlyHeapRef": {kind: ReadOnlyHeapRef},
	"RootArray": {kind: RootArray}, "RootArrayConstant": {kind: RootArrayConstant}, "HotObject": {kind: HotObject},
	"AttachedReference": {kind: AttachedReference},
	"FixedRawData":      {kind: FixedRawData}, "VariableRawData": {kind: VariableRawData},
	"FixedRepeat": {kind: FixedRepeat}, "FixedRepeatRoot": {kind: FixedRepeat, inline: true},
	"VariableRepeat": {kind: VariableRepeat}, "VariableRepeatRoot": {kind: VariableRepeat, inline: true},
	"WeakPrefix": {kind: Prefix}, "ProtectedPointerPrefix": {kind: Prefix}, "IndirectPointerPrefix": {kind: Prefix},
	"AllocateJSDispatchEntry":   {kind: Prefix, integers: 1},
	"RegisterPendingForwardRef": {kind: RegisterPendingForwardRef}, "ResolvePendingForwardRef": {kind: ResolvePendingForwardRef},
	"ClearedWeakReference":          {kind: ClearedWeakReference},
	"InitializeSelfIndirectPointer": {kind: InitializeSelfIndirectPointer},
	"Nop":                           {kind: Nop}, "Synchronize": {kind: Synchronize},

	"StartupObjectCache":            {kind: RuntimeReference, integers: 1},
	"PartialSnapshotCache":          {kind: RuntimeReference, integers: 1},
	"ReadOnlyObjectCache":           {kind: RuntimeReference, integers: 1},
	"SharedHeapObjectCache":         {kind: RuntimeReference, integers: 1},
	"Builtin":                       {kind: RuntimeReference, integers: 1},
	"JSDispatchEntry":               {kind: RuntimeReference, integers: 1},
	"ApiReference":                  {kind: RuntimeReference, integers: 1, pointer: true},
	"ExternalReference":             {kind: RuntimeReference, integers: 1, pointer: true},
	"RawExternalReference":          {kind: RuntimeReference, inline: true, pointer: true},
	"SandboxedApiReference":         {kind: RuntimeReference, integers: 2},
	"SandboxedExternalReference":    {kind: RuntimeReference, integers: 2},
	"SandboxedRawExternalReference": {kind: RuntimeReference, integers: 1, inline: true},

	"NewMetaMap": {kind: NewMetaMap}, "NewContextlessMetaMap": {kind: NewMetaMap}, "NewContextfulMetaMap": {kind: NewMetaMap},
	"OffHeapBackingStore": {kind: BackingStore, integers: 1}, "OffHeapResizableBackingStore": {kind: BackingStore, integers: 2},
	"NextChunk": {kind: NextChunk}, "Deferred": {kind: Deferred}, "AlignmentPrefix": {kind: AlignmentPrefix}, "Skip": {kind: Skip},
}

// dialect is all that the walk needs to know of a build.
type dialect struct {
	versions.ReservationTagSet
	rules                 [256]tagRule
	reserved              bool // the stream of V8 8.7 and older
	slotSize, pointerSize int
	backingStoreWords     bool
}

func (c *Cache) newDialect(set versions.ReservationTagSet, slotSize int) *dialect {
	d := &dialect{
		ReservationTagSet: set, reserved: c.Header.hasReservations(),
		slotSize: slotSize, pointerSize: c.Build.PointerSize, backingStoreWords: c.traits.BackingStoreWords,
	}
	for b, name := range set.Names {
		// Only the sandbox has indirect pointers, and it needs compressed ones. A
		// neighbour's numbering would otherwise pass with one prefix taken for another.
		if name == "" || slotSize == d.pointerSize && strings.Contains(name, "IndirectPointer") {
			continue
		}
		base, skips := strings.CutSuffix(name, "WithSkip")
		rule, ok := tagRules[base]
		if !ok {
			rule.kind = foreignTag
		}
		rule.skips = skips
		if b > 0 && set.Names[b-1] == name {
			rule.index = d.rules[b-1].index + 1
		}
		d.rules[b] = rule
	}
	return d
}

func (c *Cache) rule(tag int) tagRule { return c.stream.rules[c.Data[c.Tags[tag].Offset]] }

// TagKind returns what the tag with that index does.
func (c *Cache) TagKind(tag int) TagKind { return c.rule(tag).kind }

// TagName returns V8's name for a tag, without the k.
func (c *Cache) TagName(tag int) string { return c.stream.Names[c.Data[c.Tags[tag].Offset]] }

// TagEnd returns the offset after a tag's last byte.
func (c *Cache) TagEnd(tag int) int {
	if tag+1 < len(c.Tags) {
		return int(c.Tags[tag+1].Offset)
	}
	return c.End
}

// TagAt returns the tag that holds the byte at offset, or -1.
func (c *Cache) TagAt(offset int) int {
	if offset >= c.End {
		return -1
	}
	return sort.Search(len(c.Tags), func(i int) bool { return int(c.Tags[i].Offset) > offset }) - 1
}

// Space returns the heap space that an object is allocated in.
func (c *Cache) Space(object int) string {
	rule := c.rule(int(c.Objects[object].Tag))
	if rule.kind != NewObject || int(rule.index) >= len(c.stream.Spaces) {
		return "unknown"
	}
	return c.stream.Spaces[rule.index]
}

// RawData returns the offset and bytes of the slots that a raw data tag carries;
// nil for any other tag.
func (c *Cache) RawData(tag int) (int, []byte) {
	t := &c.Tags[tag]
	if t.target.rawStart() == 0 {
		return 0, nil
	}
	start := int(t.Offset) + t.target.rawStart()
	return start, c.Data[start:c.TagEnd(tag)]
}

// ringSize is how many hot objects V8 remembers.
const ringSize = 8

// Ring returns, for each entry of the hot object ring as it stands just before
// a tag, the tag that filled it; -1 for an empty one.
func (c *Cache) Ring(tag int) (ring [ringSize]int) {
	entered := c.stream.ringTags
	count := sort.Search(len(entered), func(i int) bool { return int(entered[i]) >= tag })
	for i := range ring {
		ring[i] = -1
	}
	for n := max(0, count-ringSize); n < count; n++ {
		ring[n%ringSize] = int(entered[n])
	}
	return ring
}

// RingIndex returns the entry of the ring that a HotObject tag names.
func (c *Cache) RingIndex(tag int) int { return int(c.rule(tag).index) % ringSize }

// DeferredBody returns the tag with which the older stream fills in a deferred object, or -1.
func (c *Cache) DeferredBody(object int) int { return int(c.stream.bodies[int32(object)].first) - 1 }

// ForwardPartner leads from a pending forward reference to the tag that resolves
// it, and back. It returns -1 if there is none.
func (c *Cache) ForwardPartner(tag int) int {
	if partner, ok := c.stream.forward[int32(tag)]; ok {
		return int(partner)
	}
	return -1
}

// FillsWithReference reports whether a tag itself puts a reference in its slots,
// rather than raw data, or nothing.
func (c *Cache) FillsWithReference(tag int) bool {
	switch rule := c.rule(tag); rule.kind {
	case FixedRepeat, VariableRepeat:
		return rule.inline || c.stream.RepeatPrevious
	case RegisterPendingForwardRef, ClearedWeakReference, InitializeSelfIndirectPointer, RuntimeReference, NewMetaMap:
		return true
	default:
		return rule.kind <= AttachedReference
	}
}
