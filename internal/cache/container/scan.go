package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/archive"
)

// onlyEntry names a cache for which its container has no name.
const onlyEntry = "cache"

// A budget is what a file has used of the limits, with all containers in it.
type budget struct {
	inflater  inflater
	inflated  int64        // bytes decompressed so far
	slack     int64        // what is left of freeExpansion
	unpacked  int64        // the part of inflated that archives took
	outerSize int64        // of the files on disk
	held      atomic.Int64 // bytes of decompressed containers in memory
	spools    []*spool

	opened    int64 // bytes of the files on disk and of decompressed containers
	searched  int64 // bytes of inner containers
	members   int
	nameBytes int

	debianLayers int

	keepOthers bool
}

// A scan is the state of listing one container.
type scan struct {
	*budget
	path      string // empty inside another container
	inFolder  bool
	isOwnText bool // the file has OwnMark
	// lacksCache says that an archive names a cache which is not there.
	lacksCache bool
	nesting    int
	file       *File
	handles    []*diskFile

	// These lead an asar inside another container to its .unpacked folder.
	outer        *scan
	nameInOuter  string
	beside       map[string]*packedFile // of an archive, until an asar takes them
	resourceRoot string                 // or the folder that the members' names count from,
	claimed      map[string]bool        // and the files in it that an asar took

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
		err = s.runOnce(whole)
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

// runOnce is run, unless the file is a package that was just opened.
func (s *scan) runOnce(whole region) error {
	disk := s.handles[0]
	if known := recall(disk); known != nil {
		s.file = known
		return s.verdict()
	}
	isWanted := s.keepOthers && !s.inFolder
	err := s.run(whole)
	switch {
	case !s.file.isFolder() && !isWanted:
		s.discardSpools()
	case s.file.isPackage && len(s.file.Companions) == 0:
		remember(disk, s.file)
	}
	return err
}

func (b *budget) discardSpools() {
	for _, kept := range b.spools {
		kept.discard()
	}
}

// run fills in s.file, or says why whole holds no cache.
func (s *scan) run(whole region) error {
	s.opened, s.outerSize = whole.size, whole.size
	head := make([]byte, min(whole.size, headSize))
	if _, err := io.ReadFull(whole.reader(), head); err != nil {
		return unreadable(err)
	}
	s.isOwnText = bytes.Contains(head, []byte(OwnMark))
	if err := s.readFormat(whole, head); err != nil {
		return err
	}
	if s.finish(); s.file.isPackage {
		s.file.AppFolder = appFolderOf(s.file)
	}
	return s.verdict()
}

func (s *scan) verdict() error {
	if len(s.file.Entries) > 0 {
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
	s.file.Held = s.held.Load()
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
	case isDiskImage(whole):
		return otherFile{fmt.Errorf("not opened: it is %s", aDiskImage)}
	case p.found.isUnopenedPackage():
		return otherFile{fmt.Errorf("not opened: it is %s", p.describe())}
	default:
		return otherFile{fmt.Errorf("not a V8 code cache: it is %s%s", p.describe(), p.found.hintFor(s.path))}
	}
}

func (s *scan) readContainer(whole region, head []byte) error {
	switch format, isKnown := archive.ByHead(head); {
	case isKnown:
		s.readArchive(format, whole)
	case archive.IsDebian(head):
		return s.readDebian(whole)
	case isSQLite(head):
		return s.readDenoCache(whole)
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
	if installer, content := archive.Installer(whole.reader()); content != nil {
		s.readArchive(installer, regionOfSection(content))
		return nil
	}
	// A single executable may quote pkg's prelude in its source.
	if s.readPkg(whole); len(s.file.Entries) == 0 {
		s.readSEAExecutable(whole)
	}
	if s.file.Kind == "" {
		s.readNexe(whole)
	}
	if s.file.Kind != "" {
		// Inside an app, a program without caches stays the file that the app runs.
		s.file.holdsApp = s.nesting == 0
		s.attachOwnRuntime(whole)
		return nil
	}
	if s.nesting == 0 && !s.inFolder { // in a folder, the resources are met too
		s.readResources()
	}
	if s.file.Kind == "" {
		s.readEmbeddedZip(whole)
	}
	if s.file.Kind == "" {
		return otherFile{unknownExecutable(whole, format)}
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

func (s *scan) gap(format string, args ...any) {
	if s.note(format, args...); len(s.file.Gaps) < maxProblems {
		s.file.Gaps = append(s.file.Gaps, fmt.Sprintf(format, args...))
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
	source       *Other
	unpacked     bool
	damage       error // in the container's compression

	// These are for a member that turns out not to be a cache.
	executable bool
	layers     []layer // the container's own compression
}

func named(name string) func() string { return func() string { return name } }

// add lists m, a member of within, if it is a cache.
func (s *scan) add(within region, m member) {
	s.addContent(within.slice(m.offset, m.size), within.size, m)
}

// addContent is add for a member that has been found, in a container whose members have so much room.
func (s *scan) addContent(stored region, room int64, m member) {
	p := s.probeOnce(stored, room, m.name)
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
	case m.damage != nil:
		report(m.damage)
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
		e.Owner, e.Problems, e.Source, e.Unpacked = m.owner, own, m.source, m.unpacked
		s.list(e)
	default:
		if p.found.isUnopenedPackage() {
			s.gap("%s was not opened: it is %s", quote(m.name()), p.describe())
		}
		s.keep(m, stored)
	}
}

// probeOnce returns nil once a limit is reached. Archivers store equal files
// once, so members with the very same bytes do not count as overlapping.
func (s *scan) probeOnce(stored region, room int64, name func() string) *probe {
	if s.members++; s.members > maxMembers {
		s.stop("it holds more than the limit of %d files", maxMembers)
	}
	if s.stopped {
		return nil
	}
	if p, ok := s.probed[stored]; ok {
		return p
	}
	if s.covered += stored.size; s.covered > maxOverlap*room {
		s.stop("at offset %d its files overlap so much that they cover it more than the limit of %d times", stored.offset, maxOverlap)
		return nil
	}
	hadAllowance := s.inflated < maxCacheSize
	head := stored.bytes(0, headSize)
	p := s.unwrap(stored, head)
	if p.refusal == nil && (p.isContainer || isCache(head) && sizeBeforeNext(stored, head) < stored.size) {
		p.inner = s.scanInner(stored, p, name)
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
