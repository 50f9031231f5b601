package container

import (
	"errors"
	"slices"
)

// isContainer reports whether a file that begins so may hold caches.
func isContainer(head []byte) bool {
	return isAsar(head) || isCompileCache(head) || isChromiumEntry(head) || isSEABlob(head) || executableFormat(head) != "" ||
		isArchive(head) || isSQLite(head)
}

// readCompressedContainer handles a file that is a container in layers.
func (s *scan) readCompressedContainer(stored region, p *probe) error {
	if p.refusal != nil {
		return p.refusal
	}
	whole := p.content.since(0)
	s.opened += whole.size
	err := s.readContainer(whole, whole.bytes(0, headSize))
	if s.nesting > 0 && !s.file.isFolder() {
		p.content.discard()
	}
	if p.damage != nil {
		s.problem("%v", p.damage)
	}
	s.file.Kind = p.wrapping() + ", " + s.file.Kind
	return err
}

// scanInner lists a member that is itself a container. Its files cannot have
// partners on disk.
func (s *scan) scanInner(stored region, p *probe, name func() string) *File {
	inner := &scan{budget: s.budget, file: &File{}, nesting: s.nesting + 1, outer: s, nameInOuter: name()}
	var err error
	switch s.searched += stored.size; {
	case inner.nesting > maxNesting:
		err = errTooDeep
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
		if slices.Contains(inner.Gaps, note) {
			s.gap("in %s: %s", quote(name), note)
		} else {
			s.note("in %s: %s", quote(name), note)
		}
	}
	s.file.holdsApp = s.file.holdsApp || inner.holdsApp
	for _, folder := range inner.resources[:min(len(inner.resources), max(0, mostApps-len(s.file.resources)))] {
		s.file.resources = append(s.file.resources, name+"/"+folder)
	}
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
