package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
)

// An NSIS installer is a program, a first header at a multiple of 512 bytes, and then blocks that each
// follow their length: the script and the files. Either each block is compressed, or all are together.
const (
	nsisMagic          = "\xef\xbe\xad\xdeNullsoftInst"
	nsisHeaderSize     = 28
	nsisCompressedFlag = 1 << 31
)

func nsisStart(stub []byte) int64 {
	for at := 0; at+nsisHeaderSize <= len(stub); at += 512 {
		if bytes.HasPrefix(stub[at+4:], []byte(nsisMagic)) {
			return int64(at)
		}
	}
	return -1
}

type decompressor func(*io.SectionReader) (io.Reader, error)

// nsisMethod tells the compression from a stream's first bytes, as nothing records it.
func nsisMethod(start []byte) decompressor {
	const largestBzip2Level = 14
	switch {
	case bytes.HasPrefix(start, []byte("\x5d\x00\x00")):
		return func(r *io.SectionReader) (io.Reader, error) {
			// Each small file would otherwise have a dictionary of megabytes made for it.
			const bestRatio = 8 << 10
			properties := read(r, 0, lzmaPropertiesSize)
			if len(properties) == lzmaPropertiesSize {
				le.PutUint32(properties[1:], uint32(min(int64(le.Uint32(properties[1:])), bestRatio*r.Size())))
			}
			return openLZMA(properties, UnknownSize, from(r, lzmaPropertiesSize))
		}
	case len(start) > 1 && start[0] == '1' && start[1] < largestBzip2Level:
		return func(*io.SectionReader) (io.Reader, error) {
			return nil, errors.New("it is compressed with NSIS's own variant of bzip2; unpack it with 7-Zip first")
		}
	default:
		return func(r *io.SectionReader) (io.Reader, error) {
			return flate.NewReader(bufio.NewReaderSize(r, 64<<10)), nil
		}
	}
}

func listNSIS(r *io.SectionReader, expand Expander) ([]Member, error) {
	const noChecksumFlag, lookedAt = 4, 8
	header := read(r, 0, nsisHeaderSize+lookedAt)
	if len(header) < nsisHeaderSize+lookedAt {
		return nil, errors.New("it is cut short in its header")
	}
	scriptSize, size, start := int64(le.Uint32(header[20:])), int64(le.Uint32(header[24:])), header[nsisHeaderSize:]
	if scriptSize > maxIndexSize {
		return nil, errIndexTooLarge
	}
	var damage error
	if r.Size() < size {
		damage = fmt.Errorf("it ends after %d of its %d bytes", r.Size(), size)
	}
	if le.Uint32(header)&noChecksumFlag == 0 {
		size -= 4
	}
	blocks := nsisBlocks{data: section(r, nsisHeaderSize, size-nsisHeaderSize), method: nsisMethod(start[4:])}
	isSolid := int64(le.Uint32(start)) != scriptSize && (start[3] != 0x80 || bytes.HasPrefix(start, []byte("\x5d\x00\x00\x80\x00\x00")))
	if isSolid {
		stream, err := nsisMethod(start)(blocks.data)
		if err != nil {
			return nil, err
		}
		if blocks.data, err = expand(stream); damage == nil {
			damage = err
		}
	}
	members, err := blocks.list(scriptSize)
	if damage != nil {
		err = damage
	}
	return members, err
}

type nsisBlocks struct {
	data   *io.SectionReader
	method decompressor
}

// at returns the block at an offset as a member without a name, and where it ends.
func (b nsisBlocks) at(offset int64) (m Member, end int64) {
	length := int64(le.Uint32(append(read(b.data, offset, 4), 0xff, 0xff, 0xff, 0x7f))) // past the end, it is too long
	size := length &^ nsisCompressedFlag
	stored := section(b.data, offset+4, size)
	if length == size {
		return Member{Size: size, Stored: stored}, offset + 4 + size
	}
	open := func() (io.ReadCloser, error) {
		content, err := b.method(from(stored, 0))
		return io.NopCloser(content), err
	}
	return Member{Size: UnknownSize, Open: open}, offset + 4 + size
}

func (b nsisBlocks) list(scriptSize int64) ([]Member, error) {
	first, filesStart := b.at(0)
	var content io.Reader = first.Stored
	var err error
	if first.Stored == nil {
		if content, err = first.Open(); err != nil {
			return nil, err
		}
	}
	script, err := io.ReadAll(io.LimitReader(content, scriptSize))
	if err != nil {
		return nil, fmt.Errorf("its script cannot be decompressed (%w)", err)
	}
	files, err := nsisFiles(script)
	members := make([]Member, len(files))
	covered := int64(0)
	for i, file := range files {
		var end int64
		if members[i], end = b.at(filesStart + file.offset); members[i].Stored == nil {
			covered += max(0, min(end, b.data.Size())-filesStart-file.offset)
		}
		if covered > maxOverlap*b.data.Size() {
			return members[:i], errOverlap
		}
		members[i].Name, members[i].Block = file.name, i
	}
	return members, err
}
