package workspace

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
)

// stat returns nil for a file that cannot be seen; reading it will say why.
func stat(path string) os.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	// Windows reads a file's identity at the first comparison, when the path may mean another file.
	os.SameFile(info, info)
	return info
}

// unchanged reports whether two looks at a path saw the same file, or both none.
func unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

// scans remembers what each file holds until it changes, so that a container is read
// once for all its entries, and a folder's other files are not opened at every search.
type scans struct {
	mu     sync.Mutex
	byPath map[string]*scan
	pools  map[string]*load.Pool // of the bare caches, by folder
	weight int
}

type scan struct {
	// stamps has the file and its companions as they were. It grows when the scan is done.
	stamps stamps
	weight int
	done   func()
	file   *container.File // nil for a file that is something else
	pool   *load.Pool
	err    error
	// others has the files of a container that are no caches, which are listed when one is first wanted.
	others func() map[string]container.Other
}

// stamps are looks at files.
type stamps []stamp

type stamp struct {
	path string
	info os.FileInfo
}

func (s stamps) hold() bool {
	return !slices.ContainsFunc(s, func(s stamp) bool { return !unchanged(s.info, stat(s.path)) })
}

// get returns the scan of a file as it is now.
func (s *scans) get(path string) *scan {
	s.mu.Lock()
	known := s.byPath[path]
	s.mu.Unlock()
	if known != nil {
		if known.done(); known.stamps.hold() {
			return known
		}
	}
	s.mu.Lock()
	if s.byPath[path] == known || s.byPath[path] == nil {
		s.begin(path)
	}
	known = s.byPath[path]
	s.mu.Unlock()
	known.done()
	return known
}

// find is container.Find.
func (s *scans) find(path string) (*container.File, error) {
	known := s.get(path)
	return known.file, known.err
}

// open is container.Open.
func (s *scan) open() (*container.File, error) {
	if s.file == nil && s.err == nil {
		return container.Open(s.stamps[0].path)
	}
	return s.file, s.err
}

func othersOf(path string, file *container.File) map[string]container.Other {
	// The scan itself has told of a container that cannot be read.
	if file == nil {
		file, _ = container.FindAll(path)
	} else {
		file, _ = file.WithOthers(path)
	}
	if file == nil {
		return nil
	}
	others := map[string]container.Other{}
	for _, other := range file.Others {
		if other.Link == "" && !other.IsFolder {
			others[other.Name] = other
		}
	}
	return others
}

// other returns the entry of that name, unless it is a cache.
func (s *scan) other(name string) (other container.Other, isThere bool) {
	if name == "" {
		return other, false
	}
	if s.file != nil {
		if _, err := s.file.Entry(name); err == nil {
			return other, false
		}
	}
	other, isThere = s.others()[name]
	return other, isThere
}

// PlainEntries names the files of a container that are no caches.
func (w *Workspace) PlainEntries(path string) iter.Seq[string] {
	return maps.Keys(w.scans.get(path).others())
}

func (s *scans) begin(path string) {
	const bytesPerFile, bytesPerEntry = 700, 500
	s.drop(path)
	if s.byPath == nil || s.weight > memoryBudget/2 {
		s.byPath, s.pools, s.weight = map[string]*scan{}, map[string]*load.Pool{}, 0
	}
	begun := &scan{}
	begun.others = sync.OnceValue(func() map[string]container.Other { return othersOf(path, begun.file) })
	begun.done = sync.OnceFunc(func() {
		begun.stamps = stamps{{path, stat(path)}}
		weight := bytesPerFile
		if begun.file, begun.err = container.Find(path); begun.file != nil {
			for _, companion := range begun.file.Companions {
				begun.stamps = append(begun.stamps, stamp{companion, stat(companion)})
			}
			begun.pool = s.poolOf(path, begun.file)
			weight += bytesPerEntry*len(begun.file.Entries) + int(begun.file.Held)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.byPath[path] == begun {
			begun.weight, s.weight = weight, s.weight+weight
		}
	})
	s.byPath[path] = begun
}

func (s *scans) poolOf(path string, file *container.File) *load.Pool {
	if file.IsIndex() {
		return poolOf(path, file)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	folder := filepath.Dir(path)
	if s.pools[folder] == nil {
		s.pools[folder] = poolOf(path, file)
	}
	return s.pools[folder]
}

func (s *scans) drop(path string) {
	if known := s.byPath[path]; known != nil {
		s.weight -= known.weight
		delete(s.byPath, path)
		delete(s.pools, filepath.Dir(path))
	}
}

func (s *scans) forget(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(path)
}

func (s *scans) bytes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.weight
}
