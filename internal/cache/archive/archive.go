// Package archive lists the files in installers and archives, and decompresses them on request.
// It knows nothing of caches, and keeps no budget: its caller decides what is worth reading.
package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// The limits that a format's own numbers are held to.
const (
	// MaxDictionary is the largest LZMA dictionary, that of 7-Zip's highest level.
	MaxDictionary = 256 << 20
	maxMembers    = 1_000_000
	maxIndexSize  = 128 << 20
	maxDepth      = 256
	maxOverlap    = 16 // how many times over the compressed members may cover their file
	maxLinkSize   = 4096
)

var (
	le = binary.LittleEndian

	errTooManyMembers = fmt.Errorf("it holds more than the limit of %d files", maxMembers)
	errIndexTooLarge  = fmt.Errorf("its table of contents is larger than the limit of %d MiB", maxIndexSize>>20)
	errOverlap        = fmt.Errorf("its files overlap so much that they cover it more than the limit of %d times", maxOverlap)
	errEncrypted      = errors.New("it is encrypted; unpack it with its password first")
)

// UnknownSize is the Size of a member whose format does not record it.
const UnknownSize = -1

// A Member is a file, folder or link.
type Member struct {
	// Name is hostile text, with "/" between its parts.
	Name string
	Mode fs.FileMode
	// Size is as declared. The content of a link is its target.
	Size int64
	// Stored is the content, if it is not compressed. It is shorter than Size in a file that was cut.
	Stored *io.SectionReader
	// Open decompresses the content otherwise. Members with the same Block have to be read one at a
	// time and in order; different blocks can be read at once.
	Open  func() (io.ReadCloser, error)
	Block int
	// IsSolid says that reading it costs as much as reading all that precedes it in its block.
	IsSolid bool
}

// An Expander keeps a decompressed stream so that it can be read in any order. With an
// error, it still returns what came before that.
type Expander func(io.Reader) (*io.SectionReader, error)

// A Format is a kind of archive.
type Format struct {
	Name string
	list func(*io.SectionReader, Expander) ([]Member, error)
}

// List returns the members. With an error, it still returns those that came before it.
func (f Format) List(r *io.SectionReader, expand Expander) (members []Member, err error) {
	defer Recover(&err)
	return f.list(r, expand)
}

// Recover turns a library's panic on damaged data into an error. It has to be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged (%v)", cause)
	}
}

// The formats.
var (
	Zip      = Format{"zip archive", listZip}
	sevenZip = Format{"7z archive", listSevenZip}
	tarball  = Format{"tar archive", listTar}
	squashFS = Format{"SquashFS image", listSquashFS}
	appImage = Format{"AppImage", listSquashFS}
	nsis     = Format{"NSIS installer", listNSIS}
)

// ByHead tells a format from a file's first 512 bytes.
func ByHead(head []byte) (Format, bool) {
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return Zip, true
	case bytes.HasPrefix(head, []byte(sevenZipMagic)):
		return sevenZip, true
	case isSquashFS(head):
		return squashFS, true
	case len(head) >= 512 && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && bytes.IndexByte(head, 0) >= 0:
		return tarball, true
	}
	return Format{}, false
}

// Installer finds the archive that an executable consists of, apart from a small program to unpack it.
func Installer(executable *io.SectionReader) (Format, *io.SectionReader) {
	const longestStub = 4 << 20
	if image := appImageContent(executable); image != nil {
		return appImage, image
	}
	stub := read(executable, 0, longestStub)
	if at := nsisStart(stub); at >= 0 {
		return nsis, from(executable, at)
	}
	if at := sevenZipStart(stub); at >= 0 {
		return Format{"self-extracting 7z archive", listSevenZip}, from(executable, at)
	}
	return Format{}, nil
}

// section returns as much of the size bytes at offset as r holds. Its Outer is that of r.
func section(r *io.SectionReader, offset, size int64) *io.SectionReader {
	source, start, held := r.Outer()
	if offset < 0 || offset > held {
		offset = held
	}
	return io.NewSectionReader(source, start+offset, max(0, min(size, held-offset)))
}

func from(r *io.SectionReader, offset int64) *io.SectionReader { return section(r, offset, r.Size()) }

// read returns as many of the size bytes at offset as can be read.
func read(r *io.SectionReader, offset, size int64) []byte {
	part := section(r, offset, size)
	data := make([]byte, part.Size())
	n, _ := part.ReadAt(data, 0) // callers report a short result
	return data[:n]
}

func linkTo(name, target string) Member {
	content := io.NewSectionReader(bytes.NewReader([]byte(target)), 0, int64(len(target)))
	return Member{Name: name, Mode: fs.ModeSymlink, Size: content.Size(), Stored: content}
}
