package workspace

import (
	"os"
	"path/filepath"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
)

// poolOf returns the pool for a file on its own: its entries, or else the caches beside it.
func poolOf(path string, file *container.File) *load.Pool {
	return load.NewPool(func() (entries []container.Entry) {
		if file.IsIndex() {
			return file.Entries
		}
		beside, _ := os.ReadDir(filepath.Dir(path)) // without them, the cache is on its own
		for _, other := range beside {
			if !isNamedLikeCache(other.Name()) {
				continue
			}
			if file, err := container.Open(filepath.Join(filepath.Dir(path), other.Name())); err == nil {
				entries = append(entries, file.Entries...)
			}
		}
		return entries
	})
}

// sharePool makes the caches of a folder one app.
func sharePool(found []Found) {
	var entries []container.Entry
	pool := load.NewPool(func() []container.Entry { return entries })
	for i := range found {
		if found[i].Err == nil {
			entries, found[i].pool = append(entries, found[i].entry), pool
		}
	}
}
