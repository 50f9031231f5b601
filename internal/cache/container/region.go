package container

import (
	"bytes"
	"encoding/binary"
	"io"
)

var le = binary.LittleEndian

// A region is a stretch of a file. It never reaches past the file's end, so its
// size, unlike a declared one, is safe to allocate from.
type region struct {
	source       io.ReaderAt
	offset, size int64
}

// slice returns as much of the size bytes at offset as r holds.
func (r region) slice(offset, size int64) region {
	if offset < 0 || offset > r.size {
		offset = r.size
	}
	if size < 0 || size > r.size-offset {
		size = r.size - offset
	}
	return region{r.source, r.offset + offset, size}
}

func (r region) from(offset int64) region { return r.slice(offset, r.size) }

func (r region) reader() *io.SectionReader { return io.NewSectionReader(r.source, r.offset, r.size) }

// bytes returns as many of the size bytes at offset as can be read.
func (r region) bytes(offset, size int64) []byte {
	part := r.slice(offset, size)
	if part.size == 0 {
		return nil
	}
	data := make([]byte, part.size)
	n, _ := r.source.ReadAt(data, part.offset) // callers report a short result
	return data[:n]
}

// find calls visit with the offset of each occurrence of marker, for as long as
// visit returns true.
func (r region) find(marker string, visit func(offset int64) bool) {
	const step = 256 << 10
	buffer := make([]byte, min(r.size, step+int64(len(marker))-1))
	for start := int64(0); start < r.size; start += step {
		n, _ := r.reader().ReadAt(buffer, start) // the last block is short
		for at := 0; at < n; at++ {
			i := bytes.Index(buffer[at:n], []byte(marker))
			if i < 0 {
				break
			}
			at += i
			if !visit(start + int64(at)) {
				return
			}
		}
	}
}

func regionOf(data []byte) region {
	return region{source: bytes.NewReader(data), size: int64(len(data))}
}
