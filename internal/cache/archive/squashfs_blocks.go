package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"weak"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"github.com/pierrec/lz4/v4"
)

const (
	metadataSize       = 8 << 10
	metadataStoredFlag = 1 << 15
	blockStoredFlag    = 1 << 24
	largestWindow      = 8 << 20
)

type blockReader struct {
	r           *io.SectionReader
	compression uint16
}

var idleXZ = sync.Pool{New: func() any {
	decoder, _ := xz.NewReader(nil, largestWindow) // fails only on input
	return decoder
}}

var zstdBlocks = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(largestWindow), zstd.WithDecodeAllCapLimit(true))
})

// block returns the content of a block, which fits in buffer.
func (b blockReader) block(buffer []byte, offset, length int64, isStored bool) ([]byte, error) {
	if length > int64(len(buffer)) {
		return nil, fmt.Errorf("the block at offset %d is too long", offset)
	}
	stored := read(b.r, offset, length)
	if int64(len(stored)) < length {
		return nil, fmt.Errorf("the block at offset %d lies past the end", offset)
	}
	if isStored {
		return stored, nil
	}
	n, err := b.decompress(buffer, stored)
	if err != nil {
		return nil, fmt.Errorf("the block at offset %d cannot be decompressed (%w)", offset, err)
	}
	return buffer[:n], nil
}

func (b blockReader) decompress(buffer, stored []byte) (int, error) {
	const withZlib, withLZO, withXZ, withLZ4, withZstd = 1, 3, 4, 5, 6
	switch b.compression {
	case withZlib:
		stream, err := zlib.NewReader(bytes.NewReader(stored))
		return fill(buffer, stream, err)
	case withLZO:
		return lzo.Decompress(stored, buffer)
	case withXZ:
		stream := idleXZ.Get().(*xz.Reader)
		defer idleXZ.Put(stream)
		return fill(buffer, stream, stream.Reset(bytes.NewReader(stored)))
	case withLZ4:
		return lz4.UncompressBlock(stored, buffer)
	case withZstd:
		decoder, err := zstdBlocks()
		if err == nil {
			buffer, err = decoder.DecodeAll(stored, buffer[:0:len(buffer)])
		}
		return len(buffer), err
	}
	return 0, fmt.Errorf("its compression, number %d, is not known; unpack it with unsquashfs first", b.compression)
}

// fill reads a stream to its end, where its checksum is.
func fill(buffer []byte, stream io.Reader, err error) (n int, _ error) {
	var beyond [1]byte
	for read := 0; err == nil; n += read {
		if n < len(buffer) {
			read, err = stream.Read(buffer[n:])
		} else if read, err = stream.Read(beyond[:]); read > 0 {
			return 0, errors.New("it is too long")
		}
	}
	if err == io.EOF {
		err = nil
	}
	return n, err
}

type metadataBlock struct {
	content []byte
	next    int64
}

// A metadataCursor reads a table across its blocks. After an error, it gives zeros.
type metadataCursor struct {
	image *squashImage
	next  int64
	skip  int
	rest  []byte
	err   error
}

func (s *squashImage) cursor(block int64, offset int) *metadataCursor {
	return &metadataCursor{image: s, next: block, skip: offset}
}

func (c *metadataCursor) advance() {
	s := c.image
	block, isKnown := s.metadata[c.next]
	if !isKnown {
		header := le.Uint16(append(read(s.r, c.next, 2), 0, 0))
		length := int64(header &^ metadataStoredFlag)
		block.content, c.err = s.tables.block(make([]byte, metadataSize), c.next+2, length, header&metadataStoredFlag != 0)
		block.next, s.spent = c.next+2+length, s.spent+metadataSize
		s.metadata[c.next] = block
	}
	if c.err == nil && c.skip > len(block.content) {
		c.err = fmt.Errorf("its table at offset %d is damaged", c.next)
	}
	if c.err == nil {
		c.rest, c.next, c.skip = block.content[c.skip:], block.next, 0
	}
}

func (c *metadataCursor) bytes(n int) (data []byte) {
	const longestNumber = 8
	for c.image.spent += int64(n); len(data) < n; {
		switch {
		case c.err != nil:
			return make([]byte, min(n, longestNumber))
		case c.image.spent > maxIndexSize:
			c.err = errIndexTooLarge
		case len(c.rest) == 0:
			c.advance()
		default:
			taken := min(n-len(data), len(c.rest))
			data, c.rest = append(data, c.rest[:taken]...), c.rest[taken:]
		}
	}
	return data
}

func (c *metadataCursor) uint16() uint16 { return le.Uint16(c.bytes(2)) }
func (c *metadataCursor) uint32() uint32 { return le.Uint32(c.bytes(4)) }
func (c *metadataCursor) int64() int64   { return int64(le.Uint64(c.bytes(8))) }

// A fragment is a block that holds the ends of several files. Those are read one
// after another, so its content need only last until the next collection.
type fragment struct {
	offset  int64
	length  uint32
	content weak.Pointer[[]byte]
}

// A squashFile reads a file's own blocks, and then its end from a fragment.
type squashFile struct {
	blocks     blockReader
	blockSize  int64
	lengths    []byte
	next, left int64
	tail       *fragment
	tailOffset int64

	buffer, ready []byte
}

func (f *squashFile) Read(p []byte) (n int, err error) {
	switch {
	case len(f.ready) > 0:
	case f.left == 0:
		return 0, io.EOF
	default:
		want := min(f.left, f.blockSize)
		if f.ready, err = f.nextBlock(want); err != nil {
			return 0, err
		} else if int64(len(f.ready)) < want {
			return 0, errors.New("one of its blocks is too short")
		}
		f.ready, f.left = f.ready[:want], f.left-want
	}
	n = copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

func (f *squashFile) nextBlock(size int64) ([]byte, error) {
	if len(f.lengths) == 0 {
		return f.end()
	}
	if f.buffer == nil {
		f.buffer = make([]byte, size) // the first block is the longest
	}
	header, offset := le.Uint32(f.lengths), f.next
	length := int64(header &^ blockStoredFlag)
	f.lengths, f.next = f.lengths[4:], f.next+length
	if isHole := length == 0; isHole {
		clear(f.buffer)
		return f.buffer, nil
	}
	return f.blocks.block(f.buffer, offset, length, header&blockStoredFlag != 0)
}

func (f *squashFile) end() ([]byte, error) {
	shared := f.tail.content.Value()
	if shared == nil {
		length := int64(f.tail.length &^ blockStoredFlag)
		content, err := f.blocks.block(make([]byte, f.blockSize), f.tail.offset, length, f.tail.length&blockStoredFlag != 0)
		if err != nil {
			return nil, err
		}
		shared, f.tail.content = &content, weak.Make(&content)
	}
	return (*shared)[min(f.tailOffset, int64(len(*shared))):], nil
}
