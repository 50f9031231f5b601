package snapshot

import (
	"encoding/binary"
	"fmt"
)

// cursor reads a payload and keeps its first error, with the offset.
type cursor struct {
	data []byte
	pos  int
	err  error
}

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("read-only snapshot, offset %d: %s", c.pos, fmt.Sprintf(format, args...))
	}
}

func (c *cursor) bytes(n int) []byte {
	if c.err == nil && (n < 0 || n > len(c.data)-c.pos) {
		c.fail("%d bytes wanted, %d left", n, len(c.data)-c.pos)
	}
	if c.err != nil {
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos]
}

func (c *cursor) byte() byte {
	if b := c.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (c *cursor) uint32() uint32 {
	if b := c.bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// uint30 reads V8's variable-length integer.
func (c *cursor) uint30() int {
	first := c.byte()
	value := uint32(first)
	for i, b := range c.bytes(int(first & 3)) {
		value |= uint32(b) << (8 * (i + 1))
	}
	return int(value >> 2)
}
