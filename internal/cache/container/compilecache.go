package container

import (
	"hash/crc32"
	"io"
)

// A file of Node's compile cache has the words: magic, source size, stored
// size, the CRC-32 of each, and with the second magic the cache's own size.
// The first releases with it, such as 22.1, wrote no magic.
const (
	compileCacheMagic     = 0x8adfdbb2
	compileCacheZstdMagic = 0x8adfdbb3
)

// compileCacheLayout returns where the four common words begin and where the
// header ends, or 0 and 0 for another kind of file.
func compileCacheLayout(head []byte) (words, end int64) {
	switch {
	case len(head) < 4:
		return 0, 0
	case le.Uint32(head) == compileCacheMagic:
		return 4, 20
	case le.Uint32(head) == compileCacheZstdMagic:
		return 4, 24
	case len(head) >= 40 && isCache(head[16:]) && le.Uint32(head[4:]) == 32+le.Uint32(head[36:]):
		return 0, 16 // the stored size agrees with the header of those releases' V8
	default:
		return 0, 0
	}
}

func isCompileCache(head []byte) bool {
	_, end := compileCacheLayout(head)
	return end > 0
}

func (s *scan) readCompileCache(whole region, head []byte) {
	s.file.Kind = CompileCache
	words, end := compileCacheLayout(head)
	if whole.size < end {
		s.problem("the file ends at offset %d, inside its header", whole.size)
		return
	}
	size := int64(le.Uint32(head[words+4:]))
	if usesDictionary(head[end:]) {
		s.problem("the cache is compressed with a Zstandard dictionary that only Node's own executable holds")
		return
	}
	stored := whole.slice(end, size)
	found := s.peel(stored, nil, stored.bytes(0, headSize)).found
	isStrippedSource := stored.size == size && (found == plainText || found == emptyFile)
	if isStrippedSource {
		s.note("it holds the text of a TypeScript module without its types, which Node keeps beside that module's cache")
	} else {
		s.add(whole, member{name: named(onlyEntry), offset: end, size: size, owner: CompileCache})
	}
	if stored.size == size && (len(s.file.Entries) > 0 || isStrippedSource) {
		s.checkCRC(stored, le.Uint32(head[words+12:]))
	}
	if end+size < whole.size {
		s.problem("the header does not account for the %d bytes from offset %d on", whole.size-end-size, end+size)
	}
}

// usesDictionary reads a Zstandard frame's descriptor (RFC 8878, section 3.1.1.1.1).
func usesDictionary(frame []byte) bool {
	return layerOf(frame) == zstdLayer && len(frame) > 4 && frame[4]&3 != 0
}

func (s *scan) checkCRC(stored region, want uint32) {
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, stored.reader()); err != nil {
		s.problem("the bytes at offset %d %v", stored.offset, unreadable(err))
	} else if sum.Sum32() != want {
		s.problem("the %d bytes at offset %d have the CRC-32 %08x, but %08x is recorded for them", stored.size, stored.offset, sum.Sum32(), want)
	}
}
