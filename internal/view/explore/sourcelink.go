package explore

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/cache/source"
)

// sourceLink remembers the verdict on each possible source until that file changes.
type sourceLink struct {
	chosen string
	mu     sync.Mutex
	tried  map[string]triedSource
	weight atomic.Int64
}

type triedSource struct {
	info os.FileInfo
	file *source.File
	err  error
}

func isUnchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

// Source returns the source that fits the cache. If there is none, the error says
// why a file that looked like it was refused; it is nil if there was no such file.
func (d *Document) Source() (file *source.File, refusal error) {
	link := &d.source
	link.mu.Lock()
	defer link.mu.Unlock()
	for _, path := range d.SourcePaths() {
		info, err := os.Stat(path)
		if link.chosen == "" && (err != nil || info.IsDir() || path == d.Path) {
			continue
		}
		tried, seen := link.tried[path]
		if !seen || !isUnchanged(tried.info, info) {
			tried.info = info
			tried.file, tried.err = source.Open(d.Cache.Cache, path)
			if link.tried == nil {
				link.tried = map[string]triedSource{}
			}
			link.tried[path] = tried
			link.weigh()
		}
		if tried.err == nil {
			return tried.file, nil
		}
		if refusal == nil {
			refusal = tried.err
		}
	}
	return nil, refusal
}

func (link *sourceLink) weigh() {
	size := 0
	for _, tried := range link.tried {
		if tried.file != nil {
			size += tried.file.Size()
		}
	}
	link.weight.Store(int64(size))
}

// SourcePaths returns the files that Source looks at. They need not exist.
func (d *Document) SourcePaths() []string {
	switch {
	case d.source.chosen == NoSource, d.source.chosen == "" && d.Path == "":
		return nil
	case d.source.chosen == "":
		return source.Beside(d.Path)
	}
	return []string{d.source.chosen}
}

// SourceWarning says why the linked source may be of another version of the program; "" if nothing suggests that.
func (d *Document) SourceWarning() string {
	if file, _ := d.Source(); file != nil {
		return safetext.Line(file.Warning())
	}
	return ""
}
