package decode

import (
	"context"
	"fmt"
	"slices"
)

// Limits on a stream, far above what V8 writes: it defers objects at a depth of
// about 32, and its largest array has fewer than 2^27 slots.
const (
	maxDepth       = 10_000
	maxObjectSlots = 1 << 27
	// Once repeats have filled this many slots, and eight more for each byte of the file,
	// any object that they fill is sparse: it is read only in runs, never slot by slot.
	baseRepeatSlots = 1 << 22
)

// tagsPerCheck is how many tags are read between looks at the context.
const tagsPerCheck = 1 << 16

// stream is the outcome of one walk over the tags.
type stream struct {
	*dialect
	tags         []Tag
	objects      []Object
	readOnlyRefs []ReadOnlyRef
	ringTags     []int32          // the tags that entered the hot object ring
	forward      map[int32]int32  // between forward references and their resolutions
	bodies       map[int32]tagRun // where the older stream fills deferred objects
	filled       map[int32]uint32 // slots read of objects that damage cut short
	sparse       map[int32]bool
	end          int
	problems     problemList
	fatal        Problem
	truncated    bool // the walk stopped because the bytes ran out
}

type tagRun struct{ first, end int32 }

func (s *stream) isWhole() bool { return s.fatal.Message == "" && len(s.problems) == 0 }

// frame is an object that is being filled.
type frame struct {
	object      int32 // -1 at the top level
	slot, slots uint32
}

type walker struct {
	stream
	data []byte // up to the end of the payload
	pos  int
	// strict stops at the first doubt, for trying a dialect that may be wrong.
	strict bool

	frame
	stack       []frame
	backrefs    []int32
	ring        [ringSize]packedValue
	pending     []int32 // forward reference tags by id; -1 once resolved
	unresolved  int
	repeat      uint32 // slots that the next reference fills, if not 1
	repeatSlots int    // the budget left
	readOnlyIDs map[ReadOnlyRef]packedValue
	ended       bool // Synchronize was read
	reservations
}

// walk reads data from start in the given dialect. It reuses the slices of spare.
func walk(ctx context.Context, data []byte, start int, d *dialect, strict bool, spare *stream) *stream {
	w := &walker{
		stream: stream{dialect: d, forward: map[int32]int32{}, sparse: map[int32]bool{}},
		data:   data, pos: start, strict: strict, frame: frame{object: -1},
		repeatSlots: baseRepeatSlots + 8*len(data), readOnlyIDs: map[ReadOnlyRef]packedValue{},
	}
	if spare != nil {
		w.tags, w.objects, w.ringTags = spare.tags[:0], spare.objects[:0], spare.ringTags[:0]
	}
	for checked := 0; w.pos < len(data) && w.fatal.Message == ""; {
		if len(w.tags)-checked >= tagsPerCheck {
			if checked = len(w.tags); ctx.Err() != nil {
				w.stop(w.pos, "cancelled")
				break
			}
		}
		if w.step(); !d.reserved && w.repeat == 0 && w.fatal.Message == "" {
			w.readOrdinaryTags()
		}
	}
	w.finish()
	return new(w.stream) // a copy, which lets go of the walker's own tables
}

func (w *walker) stop(offset int, format string, args ...any) {
	if w.fatal.Message == "" {
		w.fatal = Problem{offset, Damage, fmt.Sprintf(format, args...)}
	}
}

// doubt reports damage that leaves the rest of the stream readable.
func (w *walker) doubt(offset int, format string, args ...any) {
	if w.strict {
		w.stop(offset, format, args...)
	} else {
		w.problems.add(offset, Damage, format, args...)
	}
}

func (w *walker) ranOut(offset int) {
	w.truncated = w.truncated || w.fatal.Message == ""
	w.stop(offset, "the cache is cut short: its stream is unfinished at the end of the data")
}

func (w *walker) integer(tagAt int) uint32 {
	value, size := integerAt(w.data, w.pos)
	if size == 0 {
		w.ranOut(tagAt)
	}
	w.pos += size
	return value
}

func (w *walker) take(tagAt int, n uint64) []byte {
	if n > uint64(len(w.data)-w.pos) {
		w.ranOut(tagAt)
		return make([]byte, 4)
	}
	w.pos += int(n)
	return w.data[w.pos-int(n) : w.pos]
}

// step reads any one tag, whatever is wrong with it.
func (w *walker) step() {
	at := w.pos
	rule := &w.rules[w.data[at]]
	w.pos++
	if (w.object < 0 || w.repeat != 0 || rule.skips) && !w.prepare(at, rule) {
		return
	}
	switch rule.kind {
	case NewObject:
		w.newObject(at, rule)
	case RootArrayConstant:
		w.reference(at, pack(RootRef, uint32(rule.index)))
	case HotObject:
		if w.ring[rule.index] == 0 {
			w.doubt(at, "hot object %d is used before anything entered the ring there", rule.index)
		}
		w.reference(at, w.ring[rule.index])
	case Backref:
		w.hotReference(at, w.backref(at, rule))
	case RootArray:
		w.hotReference(at, w.numbered(at, RootRef))
	case ReadOnlyHeapRef:
		w.reference(at, w.readOnlyRef(ReadOnlyRef{w.integer(at), w.integer(at)}))
	case FixedRawData:
		w.rawData(at, uint64(rule.index+1)*uint64(w.slotSize), true)
	default:
		w.rareTag(at, rule)
	}
}

// prepare checks a tag that stands outside any object or after a repeat, and
// takes the skip that some older tags begin with.
func (w *walker) prepare(at int, rule *tagRule) bool {
	name := w.Names[w.data[at]]
	switch kind := rule.kind; {
	case kind == unusedTag:
	case w.object < 0 && w.ended && kind != Nop:
		w.stop(at, "%s follows the end of the stream", name)
	case w.object < 0 && kind != NewObject && kind != Synchronize && kind != Nop && kind != NextChunk && kind != AlignmentPrefix:
		w.stop(at, "%s stands outside any object", name)
	case w.repeat != 0 && kind > AttachedReference && kind != RuntimeReference && kind != Prefix:
		w.stop(at, "a repeat is followed by %s, which is no reference", name)
	case w.repeat != 0 && w.strict && kind != RootArray && kind != RootArrayConstant && kind != HotObject:
		w.stop(at, "a repeat is followed by %s, and V8 repeats only roots", name)
	case rule.skips:
		w.skip(at)
	}
	return w.fatal.Message == ""
}

// emit records a tag that fills n slots, unless reading it has failed.
func (w *walker) emit(at int, target packedValue, n uint32) bool {
	if n > w.slots-w.slot && w.object >= 0 {
		w.stop(at, "the tag fills %d slots, but object #%d has only %d left", n, w.object, w.slots-w.slot)
	}
	if len(w.tags) == cap(w.tags) {
		w.tags = grow(w.tags, w.pos, len(w.data))
		w.ringTags = slices.Grow(w.ringTags, cap(w.tags)/4)
	}
	if w.fatal.Message == "" {
		w.tags = append(w.tags, Tag{uint32(at), w.object, w.slot, target})
	}
	return w.fatal.Message == ""
}

// grow makes room for as many elements as the rest of the file is likely to need,
// going by the part read, so that a large file's slices are copied about once.
func grow[T any](s []T, done, total int) []T {
	const startingRoom, trustedSample = 64, 1 << 12
	room := max(2*len(s), startingRoom)
	if len(s) >= trustedSample {
		likely := int(int64(len(s)) * int64(total) / int64(done))
		room = max(likely+likely/8, len(s)+len(s)/4)
	}
	return append(makeLarge[T](room), s...)
}

// advance moves past n filled slots, and out of the objects that they complete.
func (w *walker) advance(n uint32) {
	if w.slot += n; w.slot >= w.slots {
		w.closeFullObjects()
	}
}

func (w *walker) closeFullObjects() {
	for w.slot >= w.slots && w.object >= 0 {
		w.closeObject()
	}
}

func (w *walker) closeObject() {
	object := &w.objects[w.object]
	if object.End == 0 {
		object.End = int32(len(w.tags))
	} else {
		w.bodies[w.object] = tagRun{w.bodies[w.object].first, int32(len(w.tags))}
	}
	w.frame, w.stack = w.stack[len(w.stack)-1], w.stack[:len(w.stack)-1]
	if w.object >= 0 && w.tags[object.Tag].Slot == 0 {
		// It was its owner's map, after which the owner gets its number.
		w.backrefs = append(w.backrefs, w.object)
	}
}

func (w *walker) takeRepeat() (n uint32) {
	n, w.repeat = max(w.repeat, 1), 0
	return n
}

func (w *walker) reference(at int, target packedValue) {
	n := w.takeRepeat()
	if !w.emit(at, target, n) {
		return
	}
	if w.slot == 0 {
		w.setMap(at, target.unpack())
	}
	w.advance(n)
}

// setMap also gives the object its number for back references.
func (w *walker) setMap(at int, value Value) {
	w.backrefs = append(w.backrefs, w.object)
	if value.Kind == RootRef && value.N < maxRoots {
		w.objects[w.object].mapRoot = uint16(value.N) + 1
	} else if w.strict && value.Kind != ReadOnlyHeap {
		w.stop(at, "an object's map is no root")
	}
}

func (w *walker) enterRing(target packedValue) {
	w.ring[uint(len(w.ringTags))%ringSize] = target
	w.ringTags = append(w.ringTags, int32(len(w.tags)))
}

func (w *walker) hotReference(at int, target packedValue) {
	w.enterRing(target)
	w.reference(at, target)
}

// numbered reads a reference that is an index into a table of the runtime's.
func (w *walker) numbered(at int, kind ValueKind) packedValue {
	index := w.integer(at)
	if index >= maxRoots {
		w.doubt(at, "index %d is beyond any table of V8's", index)
		return 0
	}
	return pack(kind, index)
}

func (w *walker) backref(at int, rule *tagRule) packedValue {
	if w.reserved {
		return w.reservedBackref(at, rule.index)
	}
	index := w.integer(at)
	if int(index) >= len(w.backrefs) {
		w.doubt(at, "back reference to object #%d, but only %d exist so far", index, len(w.backrefs))
		return 0
	}
	return pack(ObjectRef, uint32(w.backrefs[index]))
}

func (w *walker) readOnlyRef(ref ReadOnlyRef) packedValue {
	id, ok := w.readOnlyIDs[ref]
	if !ok && w.fatal.Message == "" {
		id = pack(ReadOnlyHeap, uint32(len(w.readOnlyRefs)))
		w.readOnlyIDs[ref] = id
		w.readOnlyRefs = append(w.readOnlyRefs, ref)
	}
	return id
}

func (w *walker) rawData(at int, size uint64, advances bool) {
	slots := size >> (w.slotSize/4 + 1)
	if size&uint64(w.slotSize-1) != 0 || w.slot == 0 {
		w.stop(at, "raw data of %d bytes does not fit the slots of object #%d", size, w.object)
	}
	n := uint32(min(slots, 1<<31))
	if n <= w.slots-w.slot && size > uint64(len(w.data)-w.pos) {
		w.ranOut(at)
	}
	if !w.emit(at, packedValue(w.pos-at), n) {
		return
	}
	if w.pos += int(size); advances {
		w.advance(n)
	}
}

func (w *walker) newObject(at int, rule *tagRule) {
	if w.object < 0 && len(w.bodies) > 0 {
		w.deferredBody(at, rule.index)
		return
	}
	if w.openObject(at, w.integer(at)) && w.reserved {
		w.allocate(rule.index)
	}
}

func (w *walker) openObject(at int, slots uint32) bool {
	if slots == 0 || slots > maxObjectSlots {
		w.stop(at, "an object of %d slots is outside the limits (1 to %d)", slots, maxObjectSlots)
	}
	if len(w.stack) >= maxDepth {
		w.stop(at, "objects nest deeper than the limit of %d", maxDepth)
	}
	index, n := int32(len(w.objects)), w.takeRepeat()
	if !w.emit(at, pack(ObjectRef, uint32(index)), n) {
		return false
	}
	if len(w.objects) == cap(w.objects) {
		w.objects = grow(w.objects, w.pos, len(w.data))
		w.backrefs = slices.Grow(w.backrefs, cap(w.objects)-len(w.backrefs))
	}
	w.objects = append(w.objects, Object{Tag: int32(len(w.tags) - 1), Slots: slots, Depth: uint16(len(w.stack))})
	outer := frame{w.object, w.slot, w.slots}
	if outer.object >= 0 {
		outer.slot += n
	}
	w.stack = append(w.stack, outer)
	w.frame = frame{object: index, slots: slots}
	return true
}

// finish closes whatever the end of the walk left open.
func (w *walker) finish() {
	if !w.ended {
		w.ranOut(w.pos)
	}
	w.end = w.pos
	if w.fatal.Message != "" {
		w.end = w.fatal.Offset
	}
	w.filled = map[int32]uint32{}
	for w.object >= 0 {
		w.filled[w.object] = w.slot
		w.closeObject()
	}
	for object, body := range w.bodies {
		if body.first == 0 {
			w.filled[object] = 1
		}
	}
}
