package decode

import "encoding/binary"

// readOrdinaryTags is step for the tags that nearly all of a cache consists of, with the
// walk's state in registers. It stops before a tag that is rare or at all in doubt, or
// that needs more memory, so that step alone decides what is wrong with a stream.
func (w *walker) readOrdinaryTags() {
	const longestTag = 9
	data, pos, f := w.data, w.pos, w.frame
	tags, count := w.tags[:min(cap(w.tags), len(w.tags)+tagsPerCheck)], len(w.tags)
	slotShift := w.slotSize/4 + 1
read:
	for f.object >= 0 && count < len(tags) && pos+longestTag <= len(data) {
		rule := &w.rules[data[pos]]
		number, size := integerIn(binary.LittleEndian.Uint32(data[pos+1:]))
		target, filled := packedValue(0), uint32(1)
		switch rule.kind {
		case RootArrayConstant:
			target, size = pack(RootRef, uint32(rule.index)), 0
		case HotObject:
			target, size = w.ring[rule.index%ringSize], 0
		case RootArray:
			if number < maxRoots {
				target = pack(RootRef, number)
			}
		case Backref:
			if int(number) < len(w.backrefs) {
				target = pack(ObjectRef, uint32(w.backrefs[number]))
			}
		case ReadOnlyHeapRef:
			offset, offsetSize := integerIn(binary.LittleEndian.Uint32(data[pos+1+size:]))
			target, size = w.readOnlyIDs[ReadOnlyRef{number, offset}], size+offsetSize
		case FixedRawData:
			target, filled = 1, uint32(rule.index)+1
			if size = int(filled) << slotShift; filled > f.slots-f.slot || pos+1+size > len(data) {
				break read
			}
		case Prefix:
			if rule.integers == 0 {
				tags[count] = Tag{uint32(pos), f.object, f.slot, 0}
				count, pos = count+1, pos+1
				continue
			}
		case NewObject:
			if f.slot == 0 || number < 2 || number > maxObjectSlots || len(w.stack) >= maxDepth || len(w.objects) == cap(w.objects) {
				break read
			}
			index := int32(len(w.objects))
			tags[count] = Tag{uint32(pos), f.object, f.slot, pack(ObjectRef, uint32(index))}
			w.objects = append(w.objects, Object{Tag: int32(count), Slots: number, Depth: uint16(len(w.stack))})
			w.stack = append(w.stack, frame{f.object, f.slot + 1, f.slots})
			f, count, pos = frame{index, 0, number}, count+1, pos+1+size
			continue
		}
		if target == 0 {
			break
		}
		if f.slot == 0 {
			root := uint32(target - pack(RootRef, 0))
			if root >= maxRoots {
				break
			}
			w.backrefs, w.objects[f.object].mapRoot = append(w.backrefs, f.object), uint16(root)+1
		}
		if rule.kind == RootArray || rule.kind == Backref {
			w.ring[uint(len(w.ringTags))%ringSize] = target
			w.ringTags = append(w.ringTags, int32(count))
		}
		tags[count] = Tag{uint32(pos), f.object, f.slot, target}
		count, pos = count+1, pos+1+size
		if f.slot += filled; f.slot >= f.slots {
			w.frame, w.tags = f, tags[:count]
			w.closeFullObjects()
			f = w.frame
		}
	}
	w.pos, w.frame, w.tags = pos, f, tags[:count]
}
