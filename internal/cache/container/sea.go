package container

import (
	"bytes"
	"math"
	"strings"

	"github.com/jscls/jscls/internal/cache/archive"
)

// The blob of a Node single executable is a magic, flags, up to two bytes that
// later releases added, and then strings with their lengths: the script's path,
// its source, its cache and the assets.
const (
	seaMagic = "\x20\xda\x43\x01"

	seaSnapshot  = 1 << 1
	seaCodeCache = 1 << 2
	seaAssets    = 1 << 3
	seaVFS       = 1 << 5

	// seaArchiveKey is the asset that holds a vfsArchive, whose files lie beside the script.
	seaArchiveKey = "node:sea:vfs.zip"
)

func isSEABlob(head []byte) bool { return bytes.HasPrefix(head, []byte(seaMagic)) }

func (s *scan) readSEABlob(whole region) {
	s.file.Kind, s.file.index, s.file.holdsApp = SingleBlob, true, s.nesting == 0
	if c, ok := openSEA(whole, 0); ok {
		s.readSEA(&c)
	} else {
		s.problem("no script path follows the flags at offset 4: it is damaged, or from before Node 20.6, which added caches")
	}
}

// readSEAExecutable searches for the blob, which serves for ELF notes, PE
// resources, Mach-O sections and universal binaries alike, and survives damage
// to their tables. Node's own code has the magic too, but no path after it.
func (s *scan) readSEAExecutable(whole region) {
	var markers int
	var end int64
	whole.find(seaMagic, func(offset int64) bool {
		if offset < end {
			return true
		}
		c, ok := openSEA(whole, offset)
		if markers++; !ok && markers <= maxMarkers {
			return true
		}
		if end == 0 {
			s.file.Kind, s.file.index, s.file.Problems = SingleExecutable, true, nil
		}
		if markers > maxMarkers {
			s.stop("it has more than the limit of %d places that look like a blob", maxMarkers)
			return false
		}
		s.readSEA(&c)
		end = c.offset
		return !s.stopped
	})
}

// A seaCursor stands in a blob. Once the file has ended, its strings are empty.
type seaCursor struct {
	file   region
	offset int64
	width  int64 // of a length: the build's size_t
	flags  uint32
	path   string
	ended  bool
}

// openSEA returns a cursor after the script's path. The blob names no version,
// but under a wrong layout the path is too long, is empty or has a NUL.
func openSEA(file region, start int64) (seaCursor, bool) {
	header := file.bytes(start, 8)
	if len(header) < 8 || le.Uint32(header[4:]) > math.MaxUint16 {
		return seaCursor{}, false
	}
	for _, width := range []int64{8, 4} {
		for added := range int64(3) {
			c := seaCursor{file: file, offset: start + 8 + added, width: width, flags: le.Uint32(header[4:])}
			offset, size := c.string()
			if c.ended || size == 0 || size > maxNameSize {
				continue
			}
			if path := file.bytes(offset, size); isText(path) {
				c.path = string(path)
				return c, true
			}
		}
	}
	return seaCursor{}, false
}

func (c *seaCursor) length() int64 {
	var word [8]byte
	if n := copy(word[:], c.file.bytes(c.offset, c.width)); int64(n) < c.width {
		c.offset, c.ended = c.file.size, true
		return 0
	}
	c.offset += c.width
	return int64(min(le.Uint64(word[:]), math.MaxInt64))
}

// string steps over a string, and returns its place and declared size.
func (c *seaCursor) string() (offset, size int64) {
	size = c.length()
	offset = c.offset
	held := c.file.slice(offset, size).size
	c.offset += held
	c.ended = c.ended || held < size
	return offset, size
}

func (c *seaCursor) assets() (assets []member) {
	if c.flags&seaAssets == 0 {
		return nil
	}
	for count := min(c.length(), maxMembers+1); count > 0 && !c.ended; count-- {
		keyOffset, keySize := c.string()
		offset, size := c.string()
		name := func() string { return string(c.file.bytes(keyOffset, min(keySize, maxNameSize+1))) }
		assets = append(assets, member{name: name, offset: offset, size: size})
	}
	return assets
}

func (s *scan) readSEA(c *seaCursor) {
	source := c.file.slice(c.string()) // or a snapshot
	var cache member
	if c.flags&seaCodeCache != 0 && c.flags&seaSnapshot == 0 {
		cache = member{name: named(c.path), owner: s.file.Kind, source: sourceAt(source, nil)}
		cache.offset, cache.size = c.string()
	}
	assets := c.assets()
	isPkg := s.readPkgAssets(c.file, assets)
	switch {
	case c.flags&seaSnapshot != 0:
		s.note("%s was built into a startup snapshot (useSnapshot), which is not a code cache", quote(c.path))
	case cache.size > 0:
		s.add(c.file, cache)
	case !isPkg: // there the script is pkg's own loader
		s.note("%s is stored as source only, since it was built without useCodeCache; --output DIR writes it", quote(c.path))
		if c.flags&seaVFS != 0 { // Node puts it at the top of the assets
			c.path = c.path[strings.LastIndexAny(c.path, `/\`)+1:]
		}
		s.keep(member{name: named(c.path)}, source)
	}
	for _, asset := range assets {
		switch {
		case s.stopped, isPkg && strings.HasPrefix(asset.name(), pkgAssetPrefix):
		case asset.name() == seaArchiveKey:
			s.readArchive(archive.Zip, c.file.slice(asset.offset, asset.size))
		default:
			s.add(c.file, asset)
		}
	}
	if c.ended {
		s.problem("the blob runs past the end of the file, at offset %d", c.file.size)
	}
}
