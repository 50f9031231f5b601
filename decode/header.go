package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jscls/jscls/versions"
)

// Header is the part of a cache before its stream.
type Header struct {
	Fields []HeaderField // they tile the bytes before Size
	Size   int

	Magic, VersionHash, FlagHash, ReadOnlyChecksum uint32
	PayloadLength                                  int
	// SourceLength is in UTF-16 units; -1 if the header holds a digest instead.
	SourceLength        int
	IsModule, IsWrapped bool
}

// HeaderField is one item of a header: "magic", "version_hash", "source_hash",
// "cpu_features", "flag_hash", "read_only_checksum", "reservation_count",
// "stub_key_count", "payload_length", "checksum", "checksum_2", "reservation",
// "stub_key" or "padding".
type HeaderField struct {
	Name         string
	Offset, Size int
	Value        uint32 // of its first four bytes
}

// Field returns the first field of that name.
func (h *Header) Field(name string) (HeaderField, bool) {
	for _, field := range h.Fields {
		if field.Name == name {
			return field, true
		}
	}
	return HeaderField{}, false
}

func (h *Header) value(name string) uint32 {
	field, _ := h.Field(name)
	return field.Value
}

func (h *Header) hasReservations() bool {
	_, ok := h.Field("reservation_count")
	return ok
}

// MaxSize is the length of the largest cache that Decode reads.
const MaxSize = 1 << 30

// maxReservations bounds the header's lists; a 100 MB cache has about 40,000 entries.
const maxReservations = 1 << 20

// identify names the version and reads the header that goes with it.
func (c *Cache) identify() error {
	if len(c.Data) > MaxSize {
		return fmt.Errorf("the cache has %d bytes, more than the limit of 1 GiB", len(c.Data))
	}
	if len(c.Data) < 4 || binary.LittleEndian.Uint16(c.Data[2:]) != 0xC0DE {
		return errors.New("not a V8 code cache: it does not begin with V8's magic number")
	}
	if len(c.Data) >= 8 {
		c.Build.Identity, c.Build.Identified = identifyBuild(binary.LittleEndian.Uint32(c.Data[4:]))
	}
	if c.Build.Identified && c.Build.Version.IsTooOld() {
		return fmt.Errorf("V8 %v is not supported: it predates the bytecode of Node 8.16", c.Build.Version)
	}
	c.Build.PointerSize = 8
	if c.Build.Is32Bit {
		c.Build.PointerSize = 4
	}
	if !c.Build.Identified {
		c.Build.Version = versions.Newest()
	}
	c.traits = traitsOf(c.Build.Version)

	c.Header = c.readHeader(c.traits.Headers[0], c.Build.PointerSize)
	if c.traits.Checked && c.Build.Identified {
		return nil
	}
	pointerSizes := []int{c.Build.PointerSize}
	if !c.Build.Identified {
		pointerSizes = append(pointerSizes, 4)
	}
	for _, pointerSize := range pointerSizes {
		for _, layout := range c.traits.Headers {
			if header := c.readHeader(layout, pointerSize); header.Size+header.PayloadLength == len(c.Data) {
				c.Header, c.Build.PointerSize = header, pointerSize
				return nil
			}
		}
	}
	return nil
}

// readHeader reads the fields that the file has room for.
func (c *Cache) readHeader(layout []versions.HeaderField, pointerSize int) Header {
	var h Header
	add := func(name string, size int) {
		if h.Size+size <= len(c.Data) {
			h.Fields = append(h.Fields, HeaderField{name, h.Size, size, binary.LittleEndian.Uint32(c.Data[h.Size:])})
		}
		h.Size += size
	}
	align := func() {
		if h.Size%pointerSize != 0 {
			add("padding", 4)
		}
	}
	for _, field := range layout {
		add(field.Name, field.Size)
	}
	align()
	for _, list := range []string{"reservation", "stub_key"} {
		for range min(h.value(list+"_count"), maxReservations) {
			add(list, 4)
		}
	}
	align()

	h.Magic, h.VersionHash = h.value("magic"), h.value("version_hash")
	h.FlagHash, h.ReadOnlyChecksum = h.value("flag_hash"), h.value("read_only_checksum")
	h.PayloadLength = int(h.value("payload_length"))
	h.readSourceHash(c.Data)
	return h
}

func (h *Header) readSourceHash(data []byte) {
	h.SourceLength = -1
	field, ok := h.Field("source_hash")
	if !ok || slices.ContainsFunc(data[field.Offset+4:field.Offset+field.Size], func(b byte) bool { return b != 0 }) {
		return
	}
	// The flags lie at bits 29 and 30 since V8 told wrapped functions apart, and
	// a module's was the top bit before that.
	const lengthBits = 29
	h.SourceLength = int(field.Value & (1<<lengthBits - 1))
	h.IsWrapped = field.Value>>lengthBits&1 != 0
	h.IsModule = field.Value>>(lengthBits+1) != 0
}
