package workspace

import (
	"maps"
	"os"
	"sync"
	"time"
)

const pollInterval = 200 * time.Millisecond

// watcher tells when a path comes to mean other bytes. It looks at the paths in turn,
// because Windows will not delete a folder that is watched, nor rename one above it,
// so that an open tab would make a build fail.
type watcher struct {
	mu    sync.Mutex
	paths map[string]*watchedPath
	close func()
}

type watchedPath struct {
	users      int
	info       os.FileInfo
	isSettling bool
}

func newWatcher(changed func(string), _ func(error)) *watcher {
	done := make(chan struct{})
	w := &watcher{paths: map[string]*watchedPath{}, close: sync.OnceFunc(func() { close(done) })}
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(pollInterval):
				for _, path := range w.settled() {
					changed(path)
				}
			}
		}
	}()
	return w
}

// settled returns the paths that had changed at the last look, and have not since.
func (w *watcher) settled() (paths []string) {
	w.mu.Lock()
	all := maps.Clone(w.paths)
	w.mu.Unlock()
	for path, watched := range all {
		info := stat(path)
		isSame := unchanged(watched.info, info)
		if isSame && watched.isSettling {
			paths = append(paths, path)
		}
		watched.info, watched.isSettling = info, !isSame
	}
	return paths
}

// replace stops watching the old paths, for one of their users, and starts on the new.
func (w *watcher) replace(old, paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if w.paths[path] == nil {
			w.paths[path] = &watchedPath{info: stat(path)}
		}
		w.paths[path].users++
	}
	for _, path := range old {
		if w.paths[path].users--; w.paths[path].users == 0 {
			delete(w.paths, path)
		}
	}
}
