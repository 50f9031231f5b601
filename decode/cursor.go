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

	// The tag last sought fills the object's bytes from from to to. If it is raw data, the
	// object's byte n is at base+n in the file, up to rawEnd.
	from, to     uint32
	base, rawEnd int
}

func (k *cursor) begin(c *Cache, object int32) {
	k.c, k.object, k.filled = c, object, c.Objects[object].Slots
	if len(c.stream.filled) > 0 {
		if filled, cut := c.stream.filled[object]; cut {
			k.filled = filled
		}
	}
	k.rewind()
}

func (k *cursor) isWhole() bool { return k.filled == k.c.Objects[k.object].Slots }

func (k *cursor) rewind() {
	object := &k.c.Objects[k.object]
	k.tag, k.next, k.end, k.to = -1, object.Tag+1, object.End, 0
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
	if k.next < k.end && k.c.Tags[k.next].Owner != k.object {
		k.next = k.c.Objects[k.c.Tags[k.next].Owner].End
	}
	if k.next >= k.end && k.nextRun.first != 0 {
		k.next, k.end, k.nextRun = k.nextRun.first, k.nextRun.end, tagRun{}
	}
	return true
}

// seek moves to the tag that fills a byte of the object. Tags that fill nothing come before it.
func (k *cursor) seek(at uint32) bool {
	slotShift := k.c.Build.SlotSize/4 + 1
	slot, tags := at>>slotShift, k.c.Tags
	if slot >= k.filled {
		return false
	}
	if k.tag >= 0 && tags[k.tag].Slot > slot {
		k.rewind()
	}
	for k.next < k.end && tags[k.next].Slot <= slot {
		k.step()
	}
	if k.tag < 0 {
		return false
	}
	tag, end := &tags[k.tag], k.filled
	if k.next < k.end {
		end = min(end, tags[k.next].Slot)
	}
	k.from, k.to, k.base, k.rawEnd = tag.Slot<<slotShift, end<<slotShift, 0, 0
	if start := tag.target.rawStart(); start != 0 {
		k.base, k.rawEnd = int(tag.Offset)+start-int(k.from), k.c.TagEnd(int(k.tag))
	}
	return true
}

// reach is seek, at no cost for another byte of the same tag.
func (k *cursor) reach(at uint32) bool { return k.from <= at && at < k.to || k.seek(at) }

// place returns where in the file the byte at an offset of the object is, and how
// many bytes of raw data run on from there; 0 if that byte is not raw data.
func (k *cursor) place(at uint32) (offset, available int) {
	if !k.reach(at) {
		return 0, 0
	}
	return k.base + int(at), max(k.rawEnd-k.base-int(at), 0)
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
	if !k.reach(at) {
		return Value{}
	}
	if offset := k.base + int(at); offset+k.c.Build.SlotSize <= k.rawEnd {
		return smiOf(k.c.Data[offset : offset+k.c.Build.SlotSize])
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
	if len(raw) == 4 {
		return uint64(binary.LittleEndian.Uint32(raw))
	}
	for i, b := range raw {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func signedOf(raw []byte) int64 {
	unused := 64 - 8*len(raw)
	return int64(unsignedOf(raw)) << unused >> unused
}
