package container

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// v8-compile-cache writes a pair: NAME.BLOB is caches end to end, and NAME.MAP
// is JSON that gives each source path's hash, start and end.

// isBlobMap matches the start of {"path":["hash of 40 digits",0,
func isBlobMap(head []byte) bool {
	_, value, found := bytes.Cut(head, []byte(`":["`))
	const hashSize = 40
	return found && bytes.HasPrefix(head, []byte(`{"`)) && len(value) > hashSize &&
		isHex(value[:hashSize]) && bytes.HasPrefix(value[hashSize:], []byte(`",0,`))
}

func isHex(text []byte) bool { return len(bytes.Trim(text, "0123456789abcdefABCDEF")) == 0 }

// openPartner opens the other file of the pair, whose name has to for from.
func (s *scan) openPartner(from, to string) (region, error) {
	cut := len(s.path) - len(from)
	if cut < 0 || !strings.EqualFold(s.path[cut:], from) {
		return region{}, errors.New("cannot be found, since this file was renamed")
	}
	partner, err := s.open(s.path[:cut] + to)
	if errors.Is(err, fs.ErrNotExist) {
		return s.open(s.path[:cut] + strings.ToLower(to))
	}
	return partner, err
}

func (s *scan) readBlobMap(index region) error {
	blob, err := s.openPartner("MAP", "BLOB")
	if err != nil {
		return fmt.Errorf("this is the index of a %s, and the .BLOB file with its caches %w", BlobStore, err)
	}
	s.readBlobPair(index, blob)
	return nil
}

// readBlob reports whether a file that begins with a cache is a store of them.
func (s *scan) readBlob(blob region, head []byte) bool {
	if index, err := s.openPartner("BLOB", "MAP"); err == nil && isBlobMap(index.bytes(0, maxNameSize)) {
		s.readBlobPair(index, blob)
		return true
	}
	size := sizeBeforeNext(blob, head)
	if size == blob.size {
		return false
	}
	s.file.Kind, s.file.index = BlobStore, true
	s.note("no .MAP file is beside it, so its caches are named by their offsets")
	for rest := blob; rest.size > 0 && !s.stopped; rest = rest.from(size) {
		offset := rest.offset - blob.offset
		size = sizeBeforeNext(rest, rest.bytes(0, 64))
		s.add(blob, member{name: named(fmt.Sprintf("offset-%d", offset)), offset: offset, size: size, owner: BlobStore})
	}
	return true
}

func (s *scan) readBlobPair(index, blob region) {
	s.file.Kind, s.file.index = BlobStore, true
	if index.size > maxIndexSize {
		s.stop("its .MAP file has %d bytes, more than the limit of %d MiB", index.size, maxIndexSize>>20)
		return
	}
	j := newJSONReader(index)
	err := j.object(func(path string) error {
		var start, end int64
		place := [3]any{new(ignoredValue), &start, &end}
		if err := j.Decode(&place); err != nil {
			return err
		}
		if s.add(blob, member{name: named(path), offset: start, size: end - start, owner: BlobStore}); s.stopped {
			return errStopped
		}
		return nil
	})
	if err != nil && !s.stopped {
		s.problem("the .MAP file is damaged near offset %d: %v", j.offset(), err)
	}
}

// sizeBeforeNext returns the size of the cache that r begins with if another
// from the same build follows it, and otherwise r's own size. It needs no V8
// version: it tries each header layout, and takes the one that comes out right.
func sizeBeforeNext(r region, head []byte) int64 {
	if len(head) < 56 {
		return r.size
	}
	word := func(offset int) int64 { return int64(le.Uint32(head[offset:])) }
	aligned := func(size int64) int64 { return (size + 7) &^ 7 }
	sizes := [...]int64{
		32 + word(20),
		24 + word(16),
		56 + word(48),
		aligned(32+4*word(16)) + word(20), // with reservations
		aligned(40+4*word(20)+4*word(24)) + word(28), // and stub keys
	}
	for _, size := range sizes {
		if size == r.size {
			return size
		}
	}
	for _, size := range sizes {
		if size < r.size && bytes.Equal(r.bytes(size, 8), head[:8]) {
			return size
		}
	}
	return r.size
}
