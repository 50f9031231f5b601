package container

import (
	"errors"
	"fmt"
	"io"
)

// isContainer reports whether a file that begins so may hold caches.
func isContainer(head []byte) bool {
	return isAsar(head) || isCompileCache(head) || isChromiumEntry(head) || isSEABlob(head) || executableFormat(head) != ""
}

// inflateContainer holds a compressed container in memory, since its parts are
// read in any order. It has been measured.
func (s *scan) inflateContainer(stored region, p *probe) (region, error) {
	if s.held += p.size; s.held > maxHeld {
		s.held -= p.size
		return region{}, fmt.Errorf("the %s data holds %s, and decompressing it would pass the limit of %d MiB; decompress it first", p.wrapping(), p.found, maxHeld>>20)
	}
	s.inflater.allowance, s.inflater.peeking = maxCacheSize, false
	data := make([]byte, p.size)
	n, _ := io.ReadFull(s.inflater.open(stored, p.layers), data) // p.damage tells of a short one
	s.opened += int64(n)
	return regionOf(data[:n]), nil
}

// readCompressedContainer handles a file that is a container in layers.
func (s *scan) readCompressedContainer(stored region, p *probe) error {
	if p.refusal != nil {
		return p.refusal
	}
	whole, err := s.inflateContainer(stored, p)
	if err != nil {
		return err
	}
	err = s.readContainer(whole, whole.bytes(0, headSize))
	if len(s.file.Entries) == 0 {
		s.held -= p.size
	}
	if p.damage != nil {
		s.problem("%v", p.damage)
	}
	s.file.Kind = p.wrapping() + ", " + s.file.Kind
	return err
}

// scanInner lists a member that is itself a container. Its files cannot have
// partners on disk.
func (s *scan) scanInner(stored region, p *probe) *File {
	inner := &scan{budget: s.budget, file: &File{}, nesting: s.nesting + 1}
	var err error
	switch s.searched += stored.size; {
	case inner.nesting > maxNesting:
		err = fmt.Errorf("it lies in more than the limit of %d containers, and was not looked into", maxNesting)
	case s.searched > maxNesting*maxOverlap*s.opened:
		s.stop("at offset %d the containers in it overlap beyond the limit", stored.offset)
	case len(p.layers) > 0:
		err = inner.readCompressedContainer(stored, p)
	default:
		err = inner.readContainer(stored, stored.bytes(0, headSize))
	}
	if err != nil && !errors.Is(err, ErrNoCache) {
		inner.problem("%v", err)
	}
	inner.finish()
	return inner.file
}

// adopt lists what the member of that name holds. The member counts as a
// folder, as an asar does to Electron, unless its format has room for one cache.
func (s *scan) adopt(name string, inner *File) {
	for _, problem := range inner.Problems {
		if len(s.file.Problems) > maxProblems {
			break
		}
		s.problem("in %s: %s", quote(name), problem)
	}
	for _, note := range inner.Notes[:min(len(inner.Notes), maxProblems-len(s.file.Notes))] {
		s.note("in %s: %s", quote(name), note)
	}
	s.file.holdsApp = s.file.holdsApp || inner.holdsApp
	for _, e := range inner.Entries {
		if s.stopped {
			return
		}
		if inner.index {
			e.Name = name + "/" + e.Name
		} else {
			e.Name = name
		}
		s.list(e)
	}
	for _, o := range inner.Others {
		if s.stopped || !inner.isFolder() {
			return
		}
		if o.Name = name + "/" + o.Name; o.Link != "" {
			o.Link = name + "/" + o.Link
		}
		s.listOther(o)
	}
}
