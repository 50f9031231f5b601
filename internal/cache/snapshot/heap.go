package snapshot

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
)

// Kind is the sort of a read-only object, as far as its map alone tells.
type Kind uint8

// The kinds, named as V8's classes are.
const (
	HeapObject Kind = iota
	String
	HeapNumber
	Symbol
	Oddball
	Map
)

func (k Kind) String() string {
	return [...]string{"HeapObject", "String", "HeapNumber", "Symbol", "Oddball", "Map"}[k]
}

// Object is one object of a read-only heap.
type Object struct {
	Page, Offset uint32
	Size         uint32 // 0 where an image does not say
	Kind         Kind
	IsRoot       bool // known to be a root, which a cache refers to by index instead
	Text         string
	Number       float64
	InstanceSize int // of a map's objects; 0 if it varies
}

// Heap lists a read-only heap in address order.
type Heap struct {
	SlotSize int
	Objects  []Object
	// Roots has the place in Objects of each read-only root, or -1. It is empty for
	// a build with static roots, whose snapshot has no such table.
	Roots []int
	// Unplaced is set for a tag stream, which does not say how large a page's
	// header is. Offsets then count from the first object; see Place.
	Unplaced bool
}

const pageSize = 256 << 10

// Heap returns the blob's read-only heap, which all copies of the blob share.
func (b *Blob) Heap() (*Heap, error) {
	if b.heap == nil {
		return nil, ErrNoSnapshot
	}
	return b.heap()
}

func (b *Blob) readHeap() (*Heap, error) {
	if b.HasChecksum {
		return readImage(payload(b.section))
	}
	heap, err := readStream(b.Version, b.section)
	if err != nil {
		if dump, dumpErr := readImage(payload(b.section)); dumpErr == nil {
			return dump, nil
		}
	}
	return heap, err
}

// Place lays an unplaced heap out as V8's allocator does, on pages whose
// objects begin at header. Some 32-bit builds align the value of a heap number.
func (h *Heap) Place(header uint32, alignNumbers bool) *Heap {
	placed := &Heap{SlotSize: h.SlotSize, Roots: h.Roots, Objects: make([]Object, len(h.Objects))}
	page, top := uint32(0), header
	for i, o := range h.Objects {
		if top+o.Size > pageSize {
			page, top = page+1, header
		}
		if alignNumbers && o.Kind == HeapNumber && top%8 == 0 {
			top += 4
		}
		o.Page, o.Offset = page, top
		top += o.Size
		placed.Objects[i] = o
	}
	return placed
}

// shape is what a map says of its objects.
type shape struct {
	instanceType uint16
	size         int // 0: it varies
	isMeta       bool
}

// readShape reads the fields that follow a map's own map word.
func readShape(fields []byte, slot int, isMeta bool) shape {
	return shape{binary.LittleEndian.Uint16(fields[4:]), int(fields[0]) * slot, isMeta}
}

// Instance types that have kept their numbers. The first type that is not a
// string is 64 or 128, and a symbol, BigInt, heap number and oddball follow it.
const (
	internalizedTwoByte = 0
	internalizedOneByte = 8
)

func (s shape) kind(slot int) Kind {
	afterStrings := -1
	if s.instanceType>>6 == 1 || s.instanceType>>6 == 2 {
		afterStrings = int(s.instanceType & 63)
	}
	switch {
	case s.isMeta:
		return Map
	case s.size == 0 && (s.instanceType == internalizedOneByte || s.instanceType == internalizedTwoByte):
		return String
	case s.size == 0:
		return HeapObject
	case afterStrings == 0:
		return Symbol
	case (afterStrings == 1 || afterStrings == 2) && s.size == slot+8:
		return HeapNumber
	case afterStrings == 3:
		return Oddball
	}
	return HeapObject
}

// describe reads an object from the bytes after its map word. It fails if
// they are too few.
func describe(s shape, body []byte, slot int) (Object, bool) {
	o := Object{Kind: s.kind(slot), Size: uint32(s.size)}
	if s.size-slot > len(body) {
		return o, false
	}
	switch o.Kind {
	case Map:
		if len(body) > 0 {
			o.InstanceSize = int(body[0]) * slot
		}
	case HeapNumber:
		o.Number = math.Float64frombits(binary.LittleEndian.Uint64(body))
	case String:
		if len(body) < 8 {
			return o, false
		}
		length := uint64(binary.LittleEndian.Uint32(body[4:]))
		if s.instanceType == internalizedTwoByte {
			length *= 2
		}
		if length > uint64(len(body)-8) {
			return o, false
		}
		o.Text = decodeText(body[8:8+length], s.instanceType == internalizedTwoByte)
		o.Size = uint32((slot + 8 + int(length) + slot - 1) / slot * slot)
	}
	return o, true
}

func decodeText(chars []byte, twoByte bool) string {
	if twoByte {
		units := make([]uint16, len(chars)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(chars[2*i:])
		}
		return string(utf16.Decode(units))
	}
	var text strings.Builder
	text.Grow(len(chars))
	for _, c := range chars {
		text.WriteRune(rune(c))
	}
	return text.String()
}
