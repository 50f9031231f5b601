package decode

// reservations replays the allocations of the stream of V8 8.7 and older, whose
// back references are addresses rather than numbers.
type reservations struct {
	next      [8]address // by space
	objectAt  map[address]int32
	last      address // of the newest object
	alignNext bool
}

type address struct {
	space         uint8
	chunk, offset uint32
}

// pageBits is the size of a heap page where chunk and offset share one integer.
const pageBits = 19

// isIndexedSpace reports whether a space's objects are numbered instead of placed in chunks.
func (d *dialect) isIndexedSpace(space uint8) bool {
	return d.Spaces[space] == "map" || d.Spaces[space] == "large"
}

// allocate gives the newest object its address.
func (w *walker) allocate(space uint8) {
	if w.objectAt == nil {
		w.objectAt = map[address]int32{}
	}
	next := &w.next[space]
	next.space = space
	w.last = *next
	w.objectAt[*next] = w.object
	switch {
	case w.isIndexedSpace(space):
		next.offset++
	case w.alignNext:
		next.offset += (w.slots + 1) * uint32(w.slotSize)
	default:
		next.offset += w.slots * uint32(w.slotSize)
	}
	w.alignNext = false
}

// reallocate places the newest object again, for the dialect in which a change of
// chunk or alignment comes between its map and its allocation.
func (w *walker) reallocate(change func()) {
	if !w.AllocateAfterMap || w.slot != 1 || int(w.object) != len(w.objects)-1 {
		change()
		return
	}
	delete(w.objectAt, w.last)
	w.next[w.last.space] = w.last
	change()
	w.allocate(w.last.space)
}

func (w *walker) reservedBackref(at int, space uint8) packedValue {
	place := address{space: space, offset: w.integer(at)}
	switch {
	case w.isIndexedSpace(space):
	case w.PackedBackrefs:
		slotsPerPage := uint32(1<<pageBits) / uint32(w.slotSize)
		place.chunk, place.offset = place.offset/slotsPerPage, place.offset%slotsPerPage*uint32(w.slotSize)
	default:
		place.chunk, place.offset = place.offset, w.integer(at)
	}
	w.alignNext = false
	if w.Spaces[space] == "read_only" {
		return w.readOnlyRef(ReadOnlyRef{place.chunk, place.offset})
	}
	object, ok := w.objectAt[place]
	if !ok {
		w.doubt(at, "no object starts at offset %d of chunk %d in %s space", place.offset, place.chunk, w.Spaces[space])
		return 0
	}
	return pack(ObjectRef, uint32(object))
}

func (w *walker) skip(at int) {
	distance := w.integer(at)
	slots := distance / uint32(w.slotSize)
	if distance%uint32(w.slotSize) != 0 || slots > w.slots-w.slot {
		w.stop(at, "a skip of %d bytes does not fit the slots of object #%d", distance, w.object)
		return
	}
	if w.fatal.Message == "" {
		w.slot += slots
	}
}

func (w *walker) reservationTag(at int, kind TagKind) {
	switch kind {
	case Skip:
		if w.skip(at); w.emit(at, 0, 0) {
			w.advance(0)
		}
	case AlignmentPrefix:
		w.reallocate(func() { w.alignNext = true })
		w.emit(at, 0, 0)
	case NextChunk:
		space := w.take(at, 1)[0]
		if int(space) >= len(w.Spaces) {
			w.stop(at, "there is no space %d", space)
		}
		if w.emit(at, 0, 0) {
			w.reallocate(func() { w.next[space] = address{space: space, chunk: w.next[space].chunk + 1} })
		}
	case Deferred:
		if _, again := w.bodies[w.object]; again || w.slot != 1 {
			w.stop(at, "an object can be deferred only once, straight after its map")
		}
		if w.emit(at, 0, 0) {
			if w.bodies == nil {
				w.bodies = map[int32]tagRun{}
			}
			w.bodies[w.object] = tagRun{}
			w.advance(w.slots - w.slot)
		}
	}
}

// deferredBody opens a deferred object again, to fill the slots after its map.
func (w *walker) deferredBody(at int, space uint8) {
	target := w.reservedBackref(at, space)
	slots, object := w.integer(at), target.unpack()
	body, deferred := w.bodies[object.N]
	if object.Kind != ObjectRef || !deferred || body.first != 0 || slots != w.objects[object.N].Slots {
		w.stop(at, "no deferred object of %d slots is waiting at this address", slots)
	}
	w.enterRing(target)
	if w.emit(at, target, 0) {
		w.bodies[object.N] = tagRun{first: int32(len(w.tags))}
		w.stack = append(w.stack, w.frame)
		w.frame = frame{object: object.N, slot: 1, slots: slots}
	}
}
