package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
)

const (
	maxPages      = 64
	maxAttempts   = 16
	maxPageHeader = 16 << 10
)

// imageFormat is one way in which V8 has written the read-only heap as a copy
// of its memory. Nothing in a snapshot names the format, but only the right
// one parses to the end and leads from the first object to the meta map.
type imageFormat struct {
	slot        int
	staticRoots bool // pointers are final, so there is no relocation bitmap
	hasPageAt   bool // the record AllocatePageAt exists and shifts those after it
	parse       func(*image, *cursor)
}

var imageFormats = []imageFormat{
	{slot: 8, hasPageAt: true, parse: (*image).parseRecords},
	{slot: 8, parse: (*image).parseRecords},
	{slot: 4, hasPageAt: true, staticRoots: true, parse: (*image).parseRecords},
	{slot: 4, staticRoots: true, parse: (*image).parseRecords},
	{slot: 4, hasPageAt: true, parse: (*image).parseRecords},
	{slot: 4, parse: (*image).parseRecords},
	{slot: 4, staticRoots: true, parse: (*image).parseEarlyRecords},
	{slot: 4, parse: (*image).parseEarlyRecords},
	{slot: 4, staticRoots: true, parse: (*image).parseFirstRecords},
	{slot: 4, staticRoots: true, parse: (*image).parseWholePages},
}

type segment struct {
	page, start int // start counts from the end of the page's header
	data        []byte
	tagged      []byte // a bit for each slot that holds a pointer
}

type image struct {
	imageFormat
	pageBases []uint32 // with static roots
	segments  []segment
	roots     []byte
	pageBits  int // of a relocated pointer
	header    int
}

type address struct{ page, offset int }

func readImage(data []byte) (*Heap, error) {
	furthest := &cursor{pos: -1}
	for _, format := range imageFormats {
		c := &cursor{data: data}
		im := &image{imageFormat: format}
		format.parse(im, c)
		if c.err == nil {
			if heap := im.heap(); heap != nil {
				return heap, nil
			}
			c.err = errors.New("read-only snapshot: its first object does not lead to the meta map")
		}
		if c.pos > furthest.pos {
			furthest = c
		}
	}
	return nil, furthest.err
}

func (im *image) parseRecords(c *cursor) {
	allocate, segmentTag := byte(0), byte(1)
	if im.hasPageAt {
		segmentTag++
		if im.staticRoots {
			allocate++
		}
	}
	relocate, rootsTable := segmentTag+1, segmentTag+2
	for c.err == nil {
		switch tag := c.byte(); tag {
		case allocate:
			if index := c.uint30(); index != len(im.pageBases) || index >= maxPages {
				c.fail("page %d is out of order", index)
			}
			c.uint30()
			var base uint32
			if im.staticRoots {
				base = c.uint32()
			}
			im.pageBases = append(im.pageBases, base)
		case segmentTag:
			im.readSegment(c, c.uint30(), relocate)
		case rootsTable:
			if !im.staticRoots {
				im.roots = c.data[c.pos:]
			}
			return
		default:
			c.fail("unknown record %#x", tag)
		}
	}
}

// parseEarlyRecords reads V8 11.6 and 11.7, where segments follow their page.
func (im *image) parseEarlyRecords(c *cursor) { im.parsePages(c, 3) }

// parseFirstRecords reads V8 11.4, which has no record for relocation.
func (im *image) parseFirstRecords(c *cursor) { im.parsePages(c, 2) }

func (im *image) parsePages(c *cursor, endOfPage byte) {
	const page, segmentTag, relocate = 0, 1, 2
	for c.err == nil {
		switch tag := c.byte(); {
		case tag == page && len(im.pageBases) < maxPages:
			var base uint32
			if im.staticRoots {
				base = uint32(c.uint30())
			}
			im.pageBases = append(im.pageBases, base)
		case tag == segmentTag && len(im.pageBases) > 0:
			im.readSegment(c, len(im.pageBases)-1, relocate)
		case tag == endOfPage+1:
			return
		case tag != endOfPage:
			c.fail("unknown record %#x", tag)
		}
	}
}

func (im *image) readSegment(c *cursor, page int, relocate byte) {
	s := segment{page: page, start: c.uint30()}
	s.data = c.bytes(c.uint30())
	if !im.staticRoots {
		if c.byte() != relocate {
			c.fail("a segment has no relocation bitmap")
		}
		s.tagged = c.bytes((len(s.data)/im.slot + 7) / 8)
	}
	im.add(c, s)
}

// parseWholePages reads the first builds with static roots, which have no records.
func (im *image) parseWholePages(c *cursor) {
	count, base := c.uint30(), c.uint30()
	for page := 0; page < min(count, maxPages) && c.err == nil; page++ {
		im.pageBases = append(im.pageBases, uint32(base+page*pageSize))
		im.add(c, segment{page: page, data: c.bytes(c.uint30())})
	}
}

func (im *image) add(c *cursor, s segment) {
	if s.page >= len(im.pageBases) || s.start+len(s.data) > pageSize {
		c.fail("a segment lies outside the pages")
	}
	if n := len(im.segments); n > 0 {
		last := im.segments[n-1]
		if cmp.Or(cmp.Compare(s.page, last.page), cmp.Compare(s.start, last.start+len(last.data))) < 0 {
			c.fail("segments overlap")
		}
	}
	if len(s.data) > 0 {
		im.segments = append(im.segments, s)
	}
}

// pointer decodes the slot at byte i of s.
func (im *image) pointer(s *segment, i int) (address, bool) {
	if i%im.slot != 0 || i+im.slot > len(s.data) {
		return address{}, false
	}
	word := binary.LittleEndian.Uint32(s.data[i:])
	if !im.staticRoots {
		n := i / im.slot
		return im.relocated(word), s.tagged[n/8]>>(n%8)&1 == 1
	}
	if word&3 == 1 {
		for page, base := range im.pageBases {
			if word-base < pageSize {
				return address{page, int(word - base - 1)}, true
			}
		}
	}
	return address{}, false
}

func (im *image) relocated(word uint32) address {
	return address{int(word & (1<<im.pageBits - 1)), int(word>>im.pageBits) * im.slot}
}

// mapOf returns the map of the object at a, and the bytes after its map word.
func (im *image) mapOf(a address) (address, []byte, bool) {
	at := a.offset - im.header
	i, _ := slices.BinarySearchFunc(im.segments, a, func(s segment, _ address) int {
		return cmp.Or(cmp.Compare(s.page, a.page), cmp.Compare(s.start+len(s.data), at+1))
	})
	if i == len(im.segments) || im.segments[i].page != a.page || at < im.segments[i].start {
		return address{}, nil, false
	}
	s := &im.segments[i]
	target, ok := im.pointer(s, at-s.start)
	if !ok {
		return address{}, nil, false
	}
	return target, s.data[at-s.start+im.slot:], true
}

// heap settles the pointer encoding and the size of a page's header, which
// pointers include and segments do not. With the right ones, the map of the
// first object's map is the meta map. Since maps lie side by side and begin
// alike, a header that is off by whole maps passes too, but finds no strings.
func (im *image) heap() *Heap {
	if len(im.segments) == 0 {
		return nil
	}
	attempts := 0
	for _, im.pageBits = range []int{14, 5} {
		for im.header = 0; im.header < maxPageHeader && attempts < maxAttempts; im.header += im.slot {
			first, ok := im.pointer(&im.segments[0], 0)
			meta, _, ok2 := im.mapOf(first)
			self, fields, ok3 := im.mapOf(meta)
			if !ok || !ok2 || !ok3 || self != meta || len(fields) < 8 || !im.describesMaps(fields) {
				continue
			}
			heap := im.objects(meta)
			if slices.ContainsFunc(heap.Objects, func(o Object) bool { return o.Text == "prototype" }) {
				return heap
			}
			attempts++
		}
	}
	return nil
}

// describesMaps reports whether a map can be the meta map. Its objects have a
// map's size or, since V8 14.9, a size that varies.
func (im *image) describesMaps(fields []byte) bool {
	s := readShape(fields, im.slot, true)
	slots := s.size / im.slot
	return slots >= 8 && slots <= 12 || slots == 0 && s.instanceType > 128
}

// objects lists every slot that points to a map and is not inside an object of
// known size. Sizing the other objects would need every layout of every V8.
func (im *image) objects(meta address) *Heap {
	heap := &Heap{SlotSize: im.slot}
	roots := map[address][]int{}
	for rest := im.roots; len(rest) >= 4; rest = rest[4:] {
		at := im.relocated(binary.LittleEndian.Uint32(rest))
		roots[at] = append(roots[at], len(heap.Roots))
		heap.Roots = append(heap.Roots, noObject)
	}
	for n := range im.segments {
		s := &im.segments[n]
		for i := 0; i < len(s.data); {
			o, ok := im.objectAt(s, i, meta)
			if ok {
				at := address{s.page, im.header + s.start + i}
				o.Page, o.Offset, o.IsRoot = uint32(at.page), uint32(at.offset), len(roots[at]) > 0
				for _, root := range roots[at] {
					heap.Roots[root] = len(heap.Objects)
				}
				heap.Objects = append(heap.Objects, o)
			}
			if ok && o.Kind != HeapObject {
				i += max(int(o.Size), im.slot)
			} else {
				i += im.slot
			}
		}
	}
	return heap
}

func (im *image) objectAt(s *segment, i int, meta address) (Object, bool) {
	mapAt, ok := im.pointer(s, i)
	if !ok {
		return Object{}, false
	}
	mapsMap, fields, ok := im.mapOf(mapAt)
	if !ok || mapsMap != meta || len(fields) < 8 {
		return Object{}, false
	}
	return describe(readShape(fields, im.slot, mapAt == meta), s.data[i+im.slot:], im.slot)
}
