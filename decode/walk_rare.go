package decode

import "encoding/binary"

// rareTag reads the tags that the walk's inner loop leaves out.
func (w *walker) rareTag(at int, rule *tagRule) {
	switch rule.kind {
	case Prefix:
		for range rule.integers {
			w.integer(at)
		}
		w.emit(at, 0, 0)
	case Nop:
		if w.strict && !w.ended {
			w.stop(at, "padding comes before the end of the stream")
		}
		w.emit(at, 0, 0)
	case VariableRawData:
		size := uint64(w.integer(at))
		if !w.reserved {
			size *= uint64(w.slotSize)
		}
		w.rawData(at, size, !w.RawInPlace)
	case FixedRepeat:
		w.beginRepeat(at, rule, uint32(rule.index))
	case VariableRepeat:
		w.beginRepeat(at, rule, w.integer(at))
	case AttachedReference:
		w.reference(at, w.numbered(at, AttachedRef))
	case ClearedWeakReference:
		w.reference(at, pack(ClearedRef, 0))
	case InitializeSelfIndirectPointer:
		w.reference(at, pack(SelfRef, 0))
	case RegisterPendingForwardRef:
		w.pending = append(w.pending, int32(len(w.tags)))
		w.unresolved++
		w.reference(at, 0)
	case ResolvePendingForwardRef:
		w.resolveForward(at)
	case Synchronize:
		w.synchronize(at)
	case RuntimeReference:
		w.runtimeReference(at, rule)
	case NewMetaMap:
		w.newMetaMap(at)
	case BackingStore:
		w.backingStore(at, rule)
	case NextChunk, Deferred, AlignmentPrefix, Skip:
		w.reservationTag(at, rule.kind)
	case foreignTag:
		w.stop(at, "%s belongs in machine code or a snapshot, not among a code cache's objects", w.Names[w.data[at]])
	default:
		w.stop(at, "byte 0x%02x is no tag of this V8", w.data[at])
	}
}

func (w *walker) beginRepeat(at int, rule *tagRule, written uint32) {
	count := written + w.repeatBias(rule.kind)
	if count > maxObjectSlots || w.slot == 0 {
		w.stop(at, "a repeat of %d slots is beyond the limit of %d, or stands in place of a map", count, maxObjectSlots)
		return
	}
	if int(count) <= w.repeatSlots {
		w.repeatSlots -= int(count)
	} else if count > sparsePrefix {
		w.sparse[w.object] = true
	}
	switch {
	case rule.inline:
		root := w.take(at, 1)[0]
		// The roots with these indices are maps, which are never repeated.
		if kind := w.rules[root].kind; w.strict && (kind == RootArrayConstant || kind == HotObject) {
			w.stop(at, "a repeat is followed by a tag, not by a root's index")
		}
		w.repeat = count
		w.reference(at, pack(RootRef, uint32(root)))
	case w.RepeatPrevious:
		w.repeat = count
		w.reference(at, w.tags[len(w.tags)-1].target.reference())
	case w.emit(at, 0, count):
		w.repeat = count
	}
}

func (w *walker) resolveForward(at int) {
	id, self := w.integer(at), pack(ObjectRef, uint32(w.object))
	if int(id) >= len(w.pending) || w.pending[id] < 0 {
		w.doubt(at, "forward reference %d is not pending", id)
		w.emit(at, 0, 0)
		return
	}
	if !w.emit(at, self, 0) {
		return
	}
	pending, resolution := w.pending[id], int32(len(w.tags)-1)
	w.tags[pending].target = self
	w.forward[pending], w.forward[resolution] = resolution, pending
	w.pending[id] = -1
	if w.unresolved--; w.unresolved == 0 {
		w.pending = w.pending[:0]
	}
}

func (w *walker) synchronize(at int) {
	if w.object >= 0 || len(w.objects) == 0 {
		w.stop(at, "Synchronize ends the stream before its objects are complete")
	}
	for _, tag := range w.pending {
		if tag >= 0 && w.object < 0 {
			w.doubt(int(w.tags[tag].Offset), "this forward reference is never resolved")
		}
	}
	w.ended = w.emit(at, 0, 0)
}

// unusual refuses, when a dialect is on trial, a tag that V8 writes only in snapshots.
func (w *walker) unusual(at int) {
	if w.strict {
		w.stop(at, "%s is not expected in a code cache", w.Names[w.data[at]])
	}
}

func (w *walker) runtimeReference(at int, rule *tagRule) {
	// The oldest caches hold references to built-in code.
	if !w.reserved {
		w.unusual(at)
	}
	if rule.inline {
		w.take(at, uint64(w.pointerSize))
	}
	for range rule.integers {
		w.integer(at)
	}
	if rule.pointer {
		w.repeat = max(w.repeat, uint32(w.pointerSize/w.slotSize))
	}
	w.reference(at, pack(RuntimeRef, 0))
}

func (w *walker) newMetaMap(at int) {
	w.unusual(at)
	// A map is its own map word, six references, and 12 bytes rounded up to slots.
	if w.openObject(at, uint32(7+(12+w.slotSize-1)/w.slotSize)) {
		w.backrefs = append(w.backrefs, w.object)
		w.advance(1)
	}
}

func (w *walker) backingStore(at int, rule *tagRule) {
	w.unusual(at)
	var lengths [2]uint32
	for i := range rule.integers {
		if w.backingStoreWords {
			lengths[i] = binary.LittleEndian.Uint32(w.take(at, 4))
		} else {
			lengths[i] = w.integer(at)
		}
	}
	w.take(at, uint64(lengths[0]))
	w.emit(at, 0, 0)
}
