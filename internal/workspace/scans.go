package workspace

import (
	"os"
	"sync"

	"github.com/jscls/jscls/internal/container"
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
	weight int
}

type scan struct {
	info   os.FileInfo
	result func() (*container.File, error)
	weight int
}

func (s *scans) open(path string) (*container.File, error) {
	info := stat(path)
	s.mu.Lock()
	known := s.byPath[path]
	if known == nil || !unchanged(known.info, info) {
		known = s.begin(path, info)
	}
	s.mu.Unlock()
	return known.result()
}

func (s *scans) begin(path string, info os.FileInfo) *scan {
	const bytesPerFile, bytesPerEntry = 700, 400
	s.drop(path)
	if s.byPath == nil || s.weight > memoryBudget/4 {
		s.byPath, s.weight = map[string]*scan{}, 0
	}
	begun := &scan{info: info}
	begun.result = sync.OnceValues(func() (*container.File, error) {
		file, err := openContainer(path)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.byPath[path] == begun {
			if begun.weight = bytesPerFile; err == nil {
				begun.weight += bytesPerEntry * len(file.Entries)
			}
			s.weight += begun.weight
		}
		return file, err
	})
	s.byPath[path] = begun
	return begun
}

func (s *scans) drop(path string) {
	if known := s.byPath[path]; known != nil {
		s.weight -= known.weight
		delete(s.byPath, path)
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
