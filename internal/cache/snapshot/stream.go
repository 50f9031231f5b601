package snapshot

import (
	"errors"
	"slices"

	"github.com/jscls/jscls/versions"
)

const (
	maxDepth    = 2000
	maxHeapSize = 2 << 20
	maxObjects  = 1 << 14
	hotRingSize = 8
	noObject    = -1
	// undefinedRoot ends the object cache. It has this index in every stream.
	undefinedRoot = 4
)

// streamObject is an object being replayed. Its body is filled from raw data
// only, since maps, strings and numbers are all that is read.
type streamObject struct {
	offset, size int
	filler       int // reserved with it, to align it
	mapIndex     int
	isRoot       bool
}

// replay repeats the allocations of V8's deserializer for a read-only
// snapshot from before V8 11.8, which is a tag stream like a cache's.
type replay struct {
	cursor
	tags    *streamTags
	slot    int
	memory  []byte
	objects []streamObject
	roots   []int
	hot     [hotRingSize]int
	nextHot int
	depth   int
	// Streams with reservations refer back by chunk and offset.
	chunkStarts []int
	alignNext   bool
}

// readStream tries each tag numbering and slot size. A wrong one derails within
// a few objects, and cannot end where the payload does.
func readStream(v versions.Version, section []byte) (*Heap, error) {
	furthest := &cursor{pos: -1, err: errors.New("read-only snapshot: no known tag numbering")}
	for _, tags := range streamTagSets(v, hasReservations(section)) {
		for _, slot := range []int{8, 4} {
			r := &replay{cursor: cursor{data: payload(section)}, tags: tags, slot: slot,
				chunkStarts: []int{0}}
			r.run()
			if r.err == nil {
				if heap := r.heap(); r.err == nil {
					return heap, nil
				}
			}
			if r.pos > furthest.pos {
				furthest = &r.cursor
			}
		}
	}
	return nil, furthest.err
}

func (r *replay) peek() tagKind {
	if r.err != nil || r.pos >= len(r.data) {
		return tagUnknown
	}
	return r.tags.kinds[r.data[r.pos]]
}

// run reads the roots, the object cache, the deferred objects and the padding.
func (r *replay) run() {
	for r.err == nil && r.peek() != tagSynchronize {
		root := r.reference()
		if root != noObject {
			r.objects[root].isRoot = true
		}
		r.roots = append(r.roots, root)
	}
	r.byte()
	undefined := r.root(undefinedRoot)
	for r.err == nil && r.reference() != undefined {
	}
	for r.err == nil && r.peek() != tagSynchronize {
		r.deferred()
	}
	r.byte()
	for r.err == nil && r.pos < len(r.data) {
		if r.peek() != tagNop {
			r.fail("data after the last object")
		}
		r.byte()
	}
}

func (r *replay) deferred() {
	if r.tags.mapFirst {
		r.reference()
		return
	}
	// The object was allocated when it was first met; its body comes now.
	if r.peek() == tagAlignmentPrefix {
		r.byte()
	}
	if r.peek() != tagNewObject {
		r.fail("not a deferred object")
	}
	r.byte()
	index := r.backref()
	if size := r.uint30() * r.slot; r.err == nil && size != r.objects[index].size {
		r.fail("a deferred object has changed its size")
	}
	r.body(index)
}

// reference reads tags until one yields an object.
func (r *replay) reference() int {
	for r.err == nil {
		tag := r.byte()
		switch r.tags.kinds[tag] {
		case tagNewObject:
			return r.newObject()
		case tagNewMetaMap:
			return r.metaMap()
		case tagBackref:
			return r.backref()
		case tagRootArray:
			return r.heat(r.root(r.uint30()))
		case tagRootConstant:
			return r.root(int(tag & 0x1f))
		case tagHotObject:
			return r.existing(r.hot[tag%hotRingSize])
		case tagNextChunk:
			r.nextChunk()
		case tagAlignmentPrefix:
			r.alignNext = true
		case tagWeakPrefix, tagNop:
		case tagNoObject:
			return noObject
		default:
			r.fail("unexpected tag %#x", tag)
		}
	}
	return noObject
}

func (r *replay) existing(index int) int {
	if index < 0 || index >= len(r.objects) {
		r.fail("a reference to an object that does not exist")
	}
	if r.err != nil {
		return noObject
	}
	return index
}

func (r *replay) root(index int) int {
	if index >= len(r.roots) {
		return r.existing(noObject)
	}
	return r.existing(r.roots[index])
}

func (r *replay) heat(index int) int {
	r.hot[r.nextHot%hotRingSize] = index
	r.nextHot++
	return index
}

func (r *replay) backref() int {
	index := r.uint30()
	r.alignNext = false
	if r.tags.reservations {
		chunk, offset := index, r.uint30()
		index = noObject
		if chunk < len(r.chunkStarts) {
			if i, ok := slices.BinarySearchFunc(r.objects, r.chunkStarts[chunk]+offset,
				func(o streamObject, at int) int { return o.offset - at }); ok {
				index = i
			}
		}
	}
	return r.heat(r.existing(index))
}

// nextChunk starts a reservation. Those of one space lie end to end.
func (r *replay) nextChunk() {
	r.byte()
	r.chunkStarts = append(r.chunkStarts, len(r.memory))
}

func (r *replay) allocate(slots int) int {
	if slots == 0 || slots > pageSize/r.slot || len(r.memory)+slots*r.slot > maxHeapSize || len(r.objects) == maxObjects {
		r.fail("an object of %d slots does not fit the heap", slots)
	}
	if r.err != nil {
		return noObject
	}
	o := streamObject{offset: len(r.memory), size: slots * r.slot}
	if r.alignNext {
		// Which side the filler goes moves only this object, which is never a string.
		o.filler, r.alignNext = 4, false
	}
	r.objects = append(r.objects, o)
	r.memory = append(r.memory, make([]byte, o.size+o.filler)...)
	return len(r.objects) - 1
}

func (r *replay) newObject() int {
	if r.depth++; r.depth > maxDepth {
		r.fail("objects nest more than %d deep", maxDepth)
	}
	defer func() { r.depth-- }()
	slots := r.uint30()
	var index, mapIndex int
	if r.tags.mapFirst {
		mapIndex = r.existing(r.reference())
		if r.peek() == tagAlignmentPrefix {
			r.byte()
			r.alignNext = true
		}
		if r.peek() == tagNextChunk {
			r.byte()
			r.nextChunk()
		}
		index = r.allocate(slots)
	} else {
		index = r.allocate(slots)
		mapIndex = r.existing(r.reference())
	}
	if r.err != nil {
		return noObject
	}
	r.objects[index].mapIndex = mapIndex
	r.body(index)
	return index
}

func (r *replay) metaMap() int {
	// The tag has no size. A map is seven slots and twelve bytes, padded.
	slots := 7 + (12+r.slot-1)/r.slot
	if len(r.objects) > 0 {
		r.fail("a second meta map")
	}
	index := r.allocate(slots)
	r.body(index)
	return index
}

// body fills an object's slots after its map.
func (r *replay) body(index int) {
	if r.err != nil {
		return
	}
	o := r.objects[index]
	at, end := o.offset+r.slot, o.offset+o.size
	isCode := false
	raw := func(size int) {
		copy(r.memory[at:end], r.bytes(size))
		at += size
	}
	for at < end && r.err == nil {
		kind := r.peek()
		if kind < tagFixedRawData {
			r.reference()
			at += r.slot
			continue
		}
		switch tag := r.byte(); kind {
		case tagFixedRawData:
			raw((int(tag&0x1f) + 1) * r.slot)
		case tagVariableRawData:
			raw(r.uint30() * r.rawUnit())
		case tagFixedRepeat:
			at += (int(tag&0xf) + 2) * r.slot
			r.reference()
		case tagVariableRepeat:
			at += (r.uint30() + 18) * r.slot
			r.reference()
		case tagCodeBody:
			// The instructions come first, though they lie after the pointers.
			size := r.uint30() * r.rawUnit()
			r.bytes(size)
			end -= size
			isCode = true
		case tagResolveForwardRef:
			r.uint30()
		case tagDeferred:
			return
		}
	}
	if at > end {
		r.fail("an object's contents exceed its size")
	}
	if isCode {
		r.relocations()
	}
}

// rawUnit is the unit in which variable raw data is measured.
func (r *replay) rawUnit() int {
	if r.tags.reservations {
		return 1
	}
	return r.slot
}

// relocations skips what follows a builtin's trampoline, the only code that is
// read-only: an empty list of embedded objects, and its jump's target.
func (r *replay) relocations() {
	if !r.tags.reservations {
		if r.peek() != tagSynchronize {
			r.fail("code with embedded objects")
		}
		r.byte()
	}
	for r.peek() == tagOffHeapTarget {
		r.byte()
		r.uint30()
	}
}

func (r *replay) heap() *Heap {
	heap := &Heap{SlotSize: r.slot, Unplaced: true, Roots: r.roots, Objects: make([]Object, 0, len(r.objects))}
	bodyOf := func(o streamObject) []byte { return r.memory[o.offset+r.slot : o.offset+o.size] }
	for _, o := range r.objects {
		m := r.objects[o.mapIndex]
		if len(bodyOf(m)) < 8 {
			r.fail("a map is too small")
			return nil
		}
		object, ok := describe(readShape(bodyOf(m), r.slot, m.mapIndex == o.mapIndex), bodyOf(o), r.slot)
		if !ok || object.Kind == String && int(object.Size) != o.size {
			r.fail("the %v at %d disagrees with its size", object.Kind, o.offset)
			return nil
		}
		object.Offset, object.Size, object.IsRoot = uint32(o.offset), uint32(o.size+o.filler), o.isRoot
		if o.filler != 0 {
			object.Kind = HeapObject
		}
		heap.Objects = append(heap.Objects, object)
	}
	return heap
}
