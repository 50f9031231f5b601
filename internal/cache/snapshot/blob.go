// Package snapshot reads V8 startup snapshots, out of executables or files of
// their own, far enough to list the read-only heap. It never runs a runtime.
package snapshot

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/jscls/jscls/versions"
)

const (
	versionFieldSize = 64
	maxContexts      = 16
	// Limits far above real use: a read-only heap is under 2 MiB, and a runtime
	// has at most three snapshots.
	maxSectionSize = 8 << 20
	maxCandidates  = 16
	// MaxFileSize is the largest runtime file that is searched.
	MaxFileSize = 2 << 30
)

// Blob is one startup snapshot.
type Blob struct {
	File        string // where Open found it
	Offset      int64  // in that file
	Version     versions.Version
	Embedder    string // such as "-node.37"
	Contexts    int
	Magic       uint32 // the same word begins every cache of this build
	Checksum    uint32 // of the read-only snapshot, as a cache's header repeats it
	HasChecksum bool
	section     []byte // the read-only snapshot, with its own header
	heap        func() (*Heap, error)
}

// versionText admits three numbers, since V8 leaves out a patch level of 0.
var versionText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,2})\.(\d{1,2})\.(\d{1,8})(?:\.(\d{1,4}))?([ -~]*)\x00+$`)
})

// Scan finds the snapshots in a file. Executables are searched by content, so
// ELF, PE and Mach-O need no code of their own.
func Scan(r io.ReaderAt, size int64) ([]Blob, error) {
	if size > MaxFileSize {
		return nil, fmt.Errorf("larger than the limit of %d GiB for a runtime", MaxFileSize>>30)
	}
	const chunk, overlap = 1 << 20, 2 * versionFieldSize
	var blobs []Blob
	buf := make([]byte, min(chunk+overlap, size))
	candidates := 0
	for base := int64(0); base < size; base += chunk {
		n, err := r.ReadAt(buf, base)
		if err != nil && !errors.Is(err, io.EOF) {
			return blobs, err
		}
		for _, at := range versionFields(buf[:n]) {
			if base > 0 && at < versionFieldSize || at >= chunk+versionFieldSize {
				continue // a neighbouring chunk sees it with its header
			}
			for checksumWords := 1; checksumWords <= 2; checksumWords++ {
				blob, ok := parseHeader(buf[:n], at, checksumWords)
				if !ok {
					continue
				}
				if candidates++; candidates > maxCandidates {
					return blobs, fmt.Errorf("more than %d snapshot headers", maxCandidates)
				}
				blob.Offset += base
				if blob.load(r, size, base+int64(at+versionFieldSize), checksumWords) {
					blob.heap = sync.OnceValues(blob.readHeap)
					blobs = append(blobs, blob)
					break
				}
			}
		}
	}
	return blobs, nil
}

// versionFields returns where a zero-padded version string may begin. Its
// padding is long enough that looking at one word in sixteen bytes finds it.
func versionFields(data []byte) []int {
	var found []int
	for i := 16; i+8 <= len(data); i += 16 {
		if binary.LittleEndian.Uint64(data[i:]) != 0 || binary.LittleEndian.Uint64(data[i-16:]) == 0 {
			continue
		}
		end := i
		for data[end-1] == 0 {
			end--
		}
		start := end
		for start > 0 && end-start < versionFieldSize && data[start-1]-' ' < 0x5f {
			start--
		}
		if bytes.Count(data[start:end], []byte{'.'}) < 2 {
			continue
		}
		// The checksum before the field may itself look like text.
		for at := start; at < end && at+versionFieldSize <= len(data); at++ {
			if data[at]-'0' < 10 && versionText().Match(data[at:at+versionFieldSize]) {
				found = append(found, at)
			}
		}
	}
	return found
}

// parseHeader reads the words before a version field: the context count,
// rehashability, and one or two checksum words.
func parseHeader(data []byte, field, checksumWords int) (Blob, bool) {
	start := field - 8 - 4*checksumWords
	if start < 0 {
		return Blob{}, false
	}
	contexts := binary.LittleEndian.Uint32(data[start:])
	if contexts == 0 || contexts > maxContexts || binary.LittleEndian.Uint32(data[start+4:]) > 1 {
		return Blob{}, false
	}
	m := versionText().FindSubmatch(data[field : field+versionFieldSize])
	var n [4]int
	for i := range n {
		n[i], _ = strconv.Atoi(string(m[i+1])) // digits, or nothing for 0
	}
	return Blob{
		Offset:   int64(start),
		Version:  versions.Version{Major: n[0], Minor: n[1], Build: n[2], Patch: n[3]},
		Embedder: string(m[5]),
		Contexts: int(contexts),
		Checksum: binary.LittleEndian.Uint32(data[field-4:]),
	}, true
}

// load reads the read-only section. The table of offsets begins with the
// second section's, and the read-only one is the second or, since V8 15, the
// first.
func (b *Blob) load(r io.ReaderAt, size, table int64, checksumWords int) bool {
	var words [4 * (maxContexts + 4)]byte
	n, _ := r.ReadAt(words[:], table) // a short read leaves zeros, which fail below
	second := b.Offset + int64(binary.LittleEndian.Uint32(words[:]))
	third := b.Offset + int64(binary.LittleEndian.Uint32(words[4:]))
	if n < 8 || second <= table || third <= second || third > size {
		return false
	}
	b.section = readSection(r, second, third)
	if b.section == nil {
		return false
	}
	b.Magic = binary.LittleEndian.Uint32(b.section)
	// Older snapshots have two checksum words too, but they also have reservations.
	b.HasChecksum = checksumWords == 2 && !hasReservations(b.section)
	if !b.HasChecksum {
		b.Checksum = 0
		return true
	}
	if !isImage(b.section) {
		tableEnd := table + int64(4*(2+b.Contexts))
		for _, first := range []int64{tableEnd, tableEnd + 4} { // it may be aligned
			if s := readSection(r, first, second); isImage(s) {
				b.section = s
			}
		}
	}
	return true
}

// readSection returns a section's bytes, inflated if need be, or nil if they
// do not begin with V8's magic.
func readSection(r io.ReaderAt, start, end int64) []byte {
	if end-start < 12 || end-start > maxSectionSize {
		return nil
	}
	data := make([]byte, end-start)
	if _, err := r.ReadAt(data, start); err != nil {
		return nil
	}
	if !hasMagic(data) {
		var err error
		data, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data[4:])), maxSectionSize+1))
		if err != nil || len(data) > maxSectionSize || !hasMagic(data) {
			return nil
		}
	}
	return data
}

func hasMagic(section []byte) bool {
	return len(section) >= 12 && binary.LittleEndian.Uint16(section[2:]) == 0xc0de
}

// hasReservations tells V8 8.7's section header (magic, reservation count,
// payload length) from the later one (magic, payload length).
func hasReservations(section []byte) bool {
	count := uint64(binary.LittleEndian.Uint32(section[4:]))
	length := uint64(binary.LittleEndian.Uint32(section[8:]))
	rest := uint64(len(section)) - 12 - 4*count - length
	return rest < 8
}

// payload returns a section without its header.
func payload(section []byte) []byte {
	if hasReservations(section) {
		return section[len(section)-int(binary.LittleEndian.Uint32(section[8:])):]
	}
	return section[8:]
}

// isImage reports whether a section begins by allocating page 0, as the
// read-only image does and a tag stream does not.
func isImage(section []byte) bool {
	return section != nil && section[8] <= 1 && section[9] == 0
}
