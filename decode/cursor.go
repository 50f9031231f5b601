package decode

import "encoding/binary"

// cursor reads one object's slots by going through its own tags, passing over
// the objects nested in it. Reading in rising order takes linear time.
type cursor struct {
	c       *Cache
	object  int32
	filled  uint32 // the slots that were read from the stream
	tag     int32  // -1 before the first
	next    int32  // the own tag after tag
	end     int32
	nextRun tagRun // the deferred body, while it is still ahead
}

func (c *Cache) cursor(object int32) cursor {
	k := cursor{c: c, object: object, filled: c.Objects[object].Slots}
	if len(c.stream.filled) > 0 {
		if filled, cut := c.stream.filled[object]; cut {
			k.filled = filled
		}
	}
	k.rewind()
	return k
}

func (k *cursor) isWhole() bool { return k.filled == k.c.Objects[k.object].Slots }

func (k *cursor) rewind() {
	object := &k.c.Objects[k.object]
	k.tag, k.next, k.end = -1, object.Tag+1, object.End
	if k.c.stream.bodies != nil {
		k.nextRun = k.c.stream.bodies[k.object]
	}
}

// step moves to the next own tag, if there is one.
func (k *cursor) step() bool {
	if k.next >= k.end {
		return false
	}
	k.tag = k.next
	k.next++
	if target := k.c.Tags[k.tag].target.unpack(); target.Kind == ObjectRef && k.c.Objects[target.N].Tag == k.tag {
		k.next = k.c.Objects[target.N].End
	}
	if k.next >= k.end && k.nextRun.first != 0 {
		k.next, k.end, k.nextRun = k.nextRun.first, k.nextRun.end, tagRun{}
	}
	return true
}

// seek moves to the tag that fills a slot. Tags that fill nothing come before it.
func (k *cursor) seek(slot uint32) bool {
	if slot >= k.filled {
		return false
	}
	if k.tag >= 0 && k.c.Tags[k.tag].Slot > slot {
		k.rewind()
	}
	for k.next < k.end && k.c.Tags[k.next].Slot <= slot {
		k.step()
	}
	return k.tag >= 0
}

// endOfTag returns the slot after those that the tag last sought fills.
func (k *cursor) endOfTag() uint32 {
	if k.next < k.end {
		return k.c.Tags[k.next].Slot
	}
	return k.filled
}

// place returns where in the file the byte at an offset of the object is, and how
// many bytes of raw data run on from there; 0 if that byte is not raw data.
func (k *cursor) place(at uint32) (offset, available int) {
	slotShift := k.c.Build.SlotSize/4 + 1
	if !k.seek(at >> slotShift) {
		return 0, 0
	}
	start, raw := k.c.RawData(int(k.tag))
	skipped := int(at) - int(k.c.Tags[k.tag].Slot)<<slotShift
	return start + skipped, max(len(raw)-skipped, 0)
}

// bytes returns size bytes of raw data at an offset of the object.
func (k *cursor) bytes(at uint32, size int) ([]byte, bool) {
	if size == 0 {
		return nil, true
	}
	offset, available := k.place(at)
	if available < size {
		return nil, false
	}
	return k.c.Data[offset : offset+size], true
}

// value returns the Smi or reference at an offset of the object.
func (k *cursor) value(at uint32) Value {
	offset, available := k.place(at)
	switch {
	case available >= k.c.Build.SlotSize:
		return smiOf(k.c.Data[offset : offset+k.c.Build.SlotSize])
	case k.tag < 0 || at/uint32(k.c.Build.SlotSize) >= k.filled:
		return Value{}
	}
	return k.c.Tags[k.tag].Value()
}

// smiOf untags a slot of raw data: a Smi is the upper half of an 8-byte slot, or
// 31 bits above the tag bit of a 4-byte one.
func smiOf(slot []byte) Value {
	low := int32(binary.LittleEndian.Uint32(slot))
	switch {
	case len(slot) == 4 && low&1 == 0:
		return Value{Smi, low >> 1}
	case len(slot) == 8 && low == 0:
		return Value{Smi, int32(binary.LittleEndian.Uint32(slot[4:]))}
	}
	return Value{}
}

func unsignedOf(raw []byte) (value uint64) {
	for i, b := range raw {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func signedOf(raw []byte) int64 {
	unused := 64 - 8*len(raw)
	return int64(unsignedOf(raw)) << unused >> unused
}
