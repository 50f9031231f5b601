package container

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"path/filepath"
	"strings"
)

// An entry of Chromium's simple disk cache is a header, the key, the large
// stream, an end record, the small stream, the key's SHA-256 and an end record.
// In the Code Cache the small stream has a time and a size. By that size, the
// data follows there, or is the large stream, or is the large stream of a
// second entry whose key follows there.
const (
	simpleMagic      = "\x30\x5c\x72\xa7\x1b\x6d\xfb\xfc"
	simpleEndMagic   = "\xd8\x41\x0d\x97\x45\x6f\xfa\xf4"
	simpleHeaderSize = 24
	simpleEndSize    = 24
	simpleHasCRC     = 1
	simpleHasKeyHash = 2

	codeHeaderSize = 12
	inlineLimit    = 4096
	secondKeySize  = 64
)

func isChromiumEntry(head []byte) bool { return bytes.HasPrefix(head, []byte(simpleMagic)) }

type simpleEntry struct {
	key          string
	large, small region
}

func (s *scan) readChromiumEntry(whole region) {
	s.file.Kind = ChromiumEntry
	entry := s.readSimpleEntry(whole)
	data := entry.large
	if header := entry.small.bytes(0, codeHeaderSize); data.size == 0 && len(header) == codeHeaderSize {
		size := int64(le.Uint32(header[8:]))
		data = entry.small.slice(codeHeaderSize, size)
		if key := data.bytes(0, secondKeySize); size > inlineLimit && len(key) == secondKeySize && isHex(key) {
			data = s.readSecondEntry(key)
		}
	}
	// Blink's own header has had these sizes, with and without a tag and a source hash.
	for _, offset := range []int64{16, 56, 8, 44} {
		if isCache(data.bytes(offset, 4)) {
			s.add(data, member{name: named(scriptURL(entry.key)), offset: offset, size: data.size - offset, owner: ChromiumEntry})
			return
		}
	}
	if len(s.file.Problems) == 0 {
		s.note("its key is %s; Chromium stores only a time stamp until a script has been loaded again, and other caches use this format too", quote(entry.key))
	}
}

// scriptURL takes the script's address from a key that also has its origin's.
func scriptURL(key string) string {
	rest, ok := strings.CutPrefix(key, "_key")
	if !ok {
		return onlyEntry
	}
	url, _, _ := strings.Cut(rest, " \n")
	return url
}

// readSecondEntry finds the file as Chromium does, by a hash of the key, so
// that nothing in the first file is used as a path.
func (s *scan) readSecondEntry(key []byte) region {
	sum := sha1.Sum(key)
	name := fmt.Sprintf("%016x_0", le.Uint64(sum[:]))
	if s.path == "" {
		s.note("its cache is in a second file, %s", name)
		return regionOf(nil)
	}
	folder, _ := filepath.Split(s.path)
	second, err := s.open(folder + name)
	if err != nil {
		s.problem("the cache is in a second file beside it, %s, which %v", name, err)
		return regionOf(nil)
	}
	known := len(s.file.Problems)
	entry := s.readSimpleEntry(second)
	if entry.key != string(key) {
		s.problem("its key is not the one that the first file names")
		entry.large.size = 0
	}
	for i := known; i < len(s.file.Problems); i++ {
		s.file.Problems[i] = fmt.Sprintf("in the second file, %s: %s", name, s.file.Problems[i])
	}
	return entry.large
}

func (s *scan) readSimpleEntry(whole region) simpleEntry {
	header := whole.bytes(0, simpleHeaderSize)
	if len(header) < simpleHeaderSize || simpleHeaderSize+int64(le.Uint32(header[12:])) > whole.size {
		s.problem("the file ends at offset %d, inside its header or key", whole.size)
		return simpleEntry{large: whole.slice(0, 0), small: whole.slice(0, 0)}
	}
	keySize := int64(le.Uint32(header[12:]))
	entry := simpleEntry{key: string(whole.bytes(simpleHeaderSize, min(keySize, maxNameSize)))}
	streams := whole.from(simpleHeaderSize + keySize)

	if last, ok := endRecordAt(streams, streams.size-simpleEndSize); ok {
		smallStart := streams.size - simpleEndSize - last.size
		if last.flags&simpleHasKeyHash != 0 {
			smallStart -= 32
		}
		if first, ok := endRecordAt(streams, smallStart-simpleEndSize); ok {
			entry.large, entry.small = streams.slice(0, smallStart-simpleEndSize), streams.slice(smallStart, last.size)
			s.checkStream(entry.large, first)
			s.checkStream(entry.small, last)
			return entry
		}
	}
	s.problem("the entry is cut short or damaged: it does not close with a valid end record at offset %d", whole.size)
	entry.large = streams
	streams.find(simpleEndMagic, func(offset int64) bool {
		entry.large.size = offset
		return false
	})
	entry.small = streams.from(entry.large.size + simpleEndSize)
	return entry
}

type endRecord struct {
	flags, crc uint32
	size       int64 // of the small stream only
}

func endRecordAt(r region, offset int64) (endRecord, bool) {
	b := r.bytes(offset, simpleEndSize)
	if len(b) < simpleEndSize || !bytes.HasPrefix(b, []byte(simpleEndMagic)) {
		return endRecord{}, false
	}
	return endRecord{le.Uint32(b[8:]), le.Uint32(b[12:]), int64(le.Uint32(b[16:]))}, true
}

func (s *scan) checkStream(stream region, end endRecord) {
	if end.flags&simpleHasCRC != 0 && stream.size <= maxCacheSize {
		s.checkCRC(stream, end.crc)
	}
}
