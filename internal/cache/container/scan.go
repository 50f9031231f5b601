package container

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// onlyEntry names a cache for which its container has no name.
const onlyEntry = "cache"

// A budget is what a file has used of the limits, with all containers in it.
type budget struct {
	inflater inflater
	inflated int64 // bytes decompressed so far
	slack    int64 // what is left of freeExpansion
	held     int64 // bytes of decompressed containers that are kept

	opened    int64 // bytes of the files on disk and of decompressed containers
	searched  int64 // bytes of inner containers
	members   int
	nameBytes int

	keepOthers bool
}

// A scan is the state of listing one container.
type scan struct {
	*budget
	path     string // empty inside another container
	inFolder bool
	nesting  int
	file     *File
	handles  []*diskFile

	covered  int64 // bytes of the distinct members looked at so far
	stopped  bool  // a limit was reached, so no more members are looked at
	probed   map[region]*probe
	lastCopy map[string]int // for each name given out, the number of its last copy
}

func newScan(path string) *scan {
	return &scan{path: path, file: &File{}, budget: &budget{slack: freeExpansion}}
}

func (s *scan) openFile() (*File, error) {
	defer func() {
		s.inflater.release()
		for _, handle := range s.handles {
			handle.close()
		}
	}()
	whole, err := s.open(s.path)
	if err == nil {
		err = s.run(whole)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return s.file, nil
}

// open opens the file itself or its partner, until the scan ends.
func (s *scan) open(path string) (region, error) {
	file, err := openRegular("", path)
	if err != nil {
		return region{}, err
	}
	if s.handles = append(s.handles, file); path != s.path {
		s.file.Companions = append(s.file.Companions, path)
	}
	return file.whole(), nil
}

// run fills in s.file, or says why whole holds no cache.
func (s *scan) run(whole region) error {
	s.opened += whole.size
	head := make([]byte, min(whole.size, headSize))
	if _, err := io.ReadFull(whole.reader(), head); err != nil {
		return unreadable(err)
	}
	if err := s.readFormat(whole, head); err != nil {
		return err
	}
	if s.finish(); len(s.file.Entries) > 0 {
		return nil
	}
	err := fmt.Errorf("this %s holds no V8 code cache", s.file.Kind)
	if reasons := slices.Concat(s.file.Problems, s.file.Notes); len(reasons) > 0 {
		err = fmt.Errorf("found no V8 code cache in this %s: %s", s.file.Kind, strings.Join(reasons[:min(len(reasons), 3)], "; "))
	}
	if len(s.file.Problems) == 0 {
		return otherFile{err}
	}
	return err
}

func (s *scan) finish() {
	s.file.Held = s.held
	if !s.file.index && len(s.file.Entries) == 1 {
		s.file.Entries[0].Problems = s.file.Problems
	}
}

func (s *scan) readFormat(whole region, head []byte) error {
	if isCache(head) && s.readBlob(whole, head) {
		return nil
	}
	// Brotli has no magic, and may happen to begin with another format's.
	switch p := s.unwrap(whole, head); {
	case p.found == aCache:
		return s.readWrapped(whole, p)
	case p.isContainer && len(p.layers) > 0:
		return s.readCompressedContainer(whole, p)
	case isContainer(head):
		return s.readContainer(whole, head)
	case isBlobMap(head) && !s.inFolder: // there the .BLOB is met too
		return s.readBlobMap(whole)
	default:
		return otherFile{fmt.Errorf("not a V8 code cache: it is %s", p.describe())}
	}
}

func (s *scan) readContainer(whole region, head []byte) error {
	switch {
	case isCache(head):
		s.readBlob(whole, head)
	case isAsar(head):
		s.readAsar(whole, head)
	case isCompileCache(head):
		s.readCompileCache(whole, head)
	case isChromiumEntry(head):
		s.readChromiumEntry(whole)
	case isSEABlob(head):
		s.readSEABlob(whole)
	default:
		return s.readExecutable(whole, executableFormat(head))
	}
	return nil
}

func (s *scan) readExecutable(whole region, format string) error {
	// A single executable may quote pkg's prelude in its source.
	if s.readPkg(whole); len(s.file.Entries) == 0 {
		s.readSEAExecutable(whole)
	}
	if s.file.Kind == "" {
		return otherFile{fmt.Errorf("not a V8 code cache: it is %s executable, but neither one made by pkg nor a Node single executable with a cache", format)}
	}
	return nil
}

// readWrapped handles a file that is one cache, bare or in layers.
func (s *scan) readWrapped(whole region, p *probe) error {
	if p.refusal != nil {
		return p.refusal
	}
	s.file.Kind = p.wrapping()
	for _, flaw := range p.flaws() {
		s.problem("%v", flaw)
	}
	s.file.Entries = []Entry{p.entry(onlyEntry, whole)}
	return nil
}

func (s *scan) problem(format string, args ...any) {
	switch count := len(s.file.Problems); {
	case count < maxProblems:
		s.file.Problems = append(s.file.Problems, fmt.Sprintf(format, args...))
	case count == maxProblems:
		s.file.Problems = append(s.file.Problems, "further problems are not listed")
	}
}

func (s *scan) note(format string, args ...any) {
	if len(s.file.Notes) < maxProblems {
		s.file.Notes = append(s.file.Notes, fmt.Sprintf(format, args...))
	}
}

// limitReached puts its problem first, and tells it even past maxProblems.
func (s *scan) limitReached(format string, args ...any) {
	s.file.Problems = slices.Insert(s.file.Problems, 0, fmt.Sprintf(format, args...))
}

// stop ends the listing at a limit.
func (s *scan) stop(format string, args ...any) {
	if !s.stopped {
		s.stopped = true
		s.limitReached(format+"; the rest was not looked at", args...)
	}
}

// A member is a file of any kind inside a container, as the container declares it.
type member struct {
	name         func() string // called only when needed, as long names are costly to make
	offset, size int64
	owner        string // set if the container made it as a cache, and anything else is damage

	// These are for a member that turns out not to be a cache.
	executable, isSourceOfCache bool
	layers                      []layer // the container's own compression
}

func named(name string) func() string { return func() string { return name } }

// add lists m, a member of within, if it is a cache.
func (s *scan) add(within region, m member) {
	stored := within.slice(m.offset, m.size)
	p := s.probeOnce(within, stored)
	if p == nil {
		return
	}
	var own []string
	report := func(problem error) {
		own = append(own, problem.Error())
		if len(s.file.Problems) <= maxProblems {
			own[len(own)-1] = fmt.Sprintf("%s at offset %d: %v", quote(m.name()), stored.offset, problem)
			s.problem("%s", own[len(own)-1])
		}
	}
	switch {
	case m.offset < 0 || m.size < 0:
		report(errors.New("its declared position or size is negative"))
		return
	case stored.size < m.size:
		report(fmt.Errorf("the file ends after %d of its %d bytes", stored.size, m.size))
	case m.owner != "" && p.found != aCache:
		report(fmt.Errorf("it should be a V8 code cache, but is %s", p.describe()))
	}
	switch {
	case p.inner != nil && m.owner == "":
		if p.inner.isFolder() || len(p.inner.Problems)+len(p.inner.Notes) > 0 {
			s.adopt(m.name(), p.inner)
		}
		if !p.inner.isFolder() {
			s.keep(m, stored)
		}
	case p.refusal != nil:
		report(p.refusal)
	case p.found == aCache:
		for _, flaw := range p.flaws() {
			report(flaw)
		}
		e := p.entry(m.name(), stored)
		e.Owner, e.Problems = m.owner, own
		s.list(e)
	default:
		s.keep(m, stored)
	}
}

// probeOnce returns nil once a limit is reached. Archivers store equal files
// once, so members with the very same bytes do not count as overlapping.
func (s *scan) probeOnce(within, stored region) *probe {
	if s.members++; s.members > maxMembers {
		s.stop("it holds more than the limit of %d files", maxMembers)
	}
	if s.stopped {
		return nil
	}
	if p, ok := s.probed[stored]; ok {
		return p
	}
	if s.covered += stored.size; s.covered > maxOverlap*within.size {
		s.stop("at offset %d its files overlap so much that they cover it more than the limit of %d times", stored.offset, maxOverlap)
		return nil
	}
	hadAllowance := s.inflated < maxCacheSize
	head := stored.bytes(0, headSize)
	p := s.unwrap(stored, head)
	if p.refusal == nil && (p.isContainer || isCache(head) && sizeBeforeNext(stored, head) < stored.size) {
		p.inner = s.scanInner(stored, p)
	}
	if hadAllowance && s.inflated >= maxCacheSize {
		s.limitReached("at offset %d it passes the limit of 1 GiB after decompression; from there on only uncompressed caches are listed", stored.offset)
	}
	if s.probed == nil {
		s.probed = map[region]*probe{}
	}
	s.probed[stored] = p
	return p
}

// list appends e under a name that is unique and can be typed as an argument.
func (s *scan) list(e Entry) {
	s.nameBytes += len(e.Name)
	switch {
	case len(s.file.Entries) == maxEntries:
		s.stop("it holds more than the limit of %d caches", maxEntries)
		return
	case s.nameBytes > maxIndexSize:
		s.stop("its names take more than the limit of %d MiB", maxIndexSize>>20)
		return
	case e.Name == "":
		e.Name = onlyEntry
	case len(e.Name) > maxNameSize:
		e.Name = e.Name[:maxNameSize] + "…"
	}
	if s.lastCopy == nil {
		s.lastCopy, s.file.byName = map[string]int{}, map[string]int{}
	}
	name := strings.ReplaceAll(strings.ToValidUTF8(e.Name, "\uFFFD"), "\x00", "\uFFFD")
	for e.Name = name; s.lastCopy[e.Name] > 0; {
		s.lastCopy[name]++
		e.Name = fmt.Sprintf("%s (%d)", name, s.lastCopy[name])
	}
	s.lastCopy[e.Name], s.file.byName[e.Name] = 1, len(s.file.Entries)
	s.file.Entries = append(s.file.Entries, e)
}
