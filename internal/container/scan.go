package container

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits, as docs/containers.md states them.
const (
	maxCacheSize  = 1 << 30  // one cache, and all decompression in one file
	maxExpansion  = 256      // decompressed bytes per stored byte,
	freeExpansion = 64 << 20 // on top of this many for the whole file
	maxLayers     = 4        // compressions and prefixes around one cache
	maxEntries    = 100_000  // caches in one file
	maxIndexSize  = 64 << 20 // a container's table of contents
	maxNameSize   = 4096
	maxOverlap    = 4 // how many times over the entries may cover their file
	maxProblems   = 100
)

// onlyEntry names the cache of a format that has no names.
const onlyEntry = "cache"

// A scan is the state of one Open.
type scan struct {
	path string
	file *File

	inflated int64 // bytes decompressed so far
	slack    int64 // what is left of freeExpansion
	covered  int64 // bytes of the distinct entries looked at so far
	stopped  bool  // a limit was reached, so no more entries are looked at
	probed   map[region]probe
	names    map[string]int
	sniffer  brotliSniffer
}

func newScan(path string) *scan {
	return &scan{path: path, file: &File{}, slack: freeExpansion}
}

// run fills in s.file, or says why whole holds no cache.
func (s *scan) run(whole region) error {
	head := make([]byte, min(whole.size, 512))
	if _, err := io.ReadFull(whole.reader(), head); err != nil {
		return unreadable(err)
	}
	var err error
	switch {
	case isCache(head):
		err = s.readWrapped(whole, head)
	default:
		err = s.readWrapped(whole, head)
	}
	if err != nil || len(s.file.Entries) > 0 {
		return err
	}
	reasons := append(s.file.Problems, s.file.Notes...)
	if len(reasons) == 0 {
		return fmt.Errorf("this %s holds no V8 code cache", s.file.Kind)
	}
	return fmt.Errorf("no V8 code cache can be read from this %s: %s", s.file.Kind, strings.Join(reasons[:min(len(reasons), 3)], "; "))
}

// readWrapped handles a file that is one cache, bare or in layers.
func (s *scan) readWrapped(whole region, head []byte) error {
	p := s.unwrap(whole)
	if errors.Is(p.err, errNoCache) {
		return explain(whole, head, p)
	}
	if p.err != nil {
		return p.err
	}
	s.file.Kind = p.wrapping()
	s.file.Problems = p.damage
	s.file.Entries = []Entry{{Name: onlyEntry, Size: p.size, Wrapping: p.wrapping(), content: p.content}}
	return nil
}
