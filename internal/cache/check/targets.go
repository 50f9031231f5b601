package check

import (
	"path/filepath"
	"sync"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
)

// Runtimes opens each runtime once. It is safe for concurrent use.
type Runtimes struct{ byPath sync.Map }

// For returns the runtime that a cache was loaded with, or else the one that it lies in or beside.
func (r *Runtimes) For(c *load.Cache) (Target, error) {
	path := c.Runtime
	switch {
	case path != "":
	case c.Names.IsPackaged:
		return RuntimeOf(c)
	case c.Names.RuntimePath == "", isInExecutable(c) && filepath.Base(c.Names.RuntimePath) != filepath.Base(c.Path):
		return NoRuntime(), nil
	default:
		path = c.Names.RuntimePath
	}
	open, _ := r.byPath.LoadOrStore(path, sync.OnceValues(func() (Target, error) { return OpenRuntime(path) }))
	return open.(func() (Target, error))()
}

// isInExecutable reports whether only the executable around the cache would load it.
func isInExecutable(c *load.Cache) bool {
	return c.Stored.Owner == container.PkgExecutable || c.Stored.Owner == container.SingleExecutable
}
