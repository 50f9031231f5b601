package server

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
)

const (
	// settleTime lets a writer finish before the file is read again.
	settleTime = 100 * time.Millisecond
	// mostWatched is more files than an editor has tabs; the oldest is then dropped.
	mostWatched = 500
)

// watcher remembers which pages of which files the client has, and tells when a file changes.
type watcher struct {
	log     *zap.Logger
	changed func(path string)

	mu     sync.Mutex
	events *fsnotify.Watcher // nil if the system has none to give
	files  map[string]*watched
	order  []string
}

type watched struct {
	pages     map[uri.URI]pageRef
	diagnosed map[uri.URI]bool // pages that were given diagnostics
	target    string           // the path with its links followed
	settling  *time.Timer
}

func newWatcher(log *zap.Logger, changed func(string)) *watcher {
	w := &watcher{log: log, changed: changed, files: map[string]*watched{}}
	var err error
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		log.Warn("files are not watched", zap.Error(err))
		return w
	}
	go w.run(w.events)
	return w
}

func (w *watcher) run(events *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			w.touch(filepath.Clean(event.Name))
		case err := <-events.Errors:
			w.log.Debug("watching", zap.Error(err))
		}
	}
}

func (w *watcher) touch(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, file := range w.files {
		switch {
		case name != file.target:
		case file.settling == nil:
			file.settling = time.AfterFunc(settleTime, func() { w.changed(path) })
		default:
			file.settling.Reset(settleTime)
		}
	}
}

// add notes that the client has a page under a URI.
func (w *watcher) add(u uri.URI, ref pageRef) {
	target, err := filepath.EvalSymlinks(ref.path)
	if err != nil {
		target = ref.path
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.files[ref.path] == nil {
		w.files[ref.path] = &watched{pages: map[uri.URI]pageRef{}, diagnosed: map[uri.URI]bool{}}
		if w.order = append(w.order, ref.path); len(w.order) > mostWatched {
			w.drop(w.order[0])
			w.order = w.order[1:]
		}
	}
	w.files[ref.path].pages[u], w.files[ref.path].target = ref, target
	// The folder is watched, since build tools replace a file rather than write to it.
	if w.events != nil {
		if err := w.events.Add(filepath.Dir(target)); err != nil {
			w.log.Debug("a folder is not watched", zap.Error(err))
		}
	}
}

func (w *watcher) drop(path string) {
	folder := filepath.Dir(w.files[path].target)
	delete(w.files, path)
	for _, file := range w.files {
		if filepath.Dir(file.target) == folder {
			return
		}
	}
	if w.events != nil {
		_ = w.events.Remove(folder) // it may never have been added
	}
}

func (w *watcher) paths() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.order)
}

func (w *watcher) pagesOf(path string) map[uri.URI]pageRef {
	w.mu.Lock()
	defer w.mu.Unlock()
	if file := w.files[path]; file != nil {
		return maps.Clone(file.pages)
	}
	return nil
}

// diagnosed notes that pages of a file were given diagnostics.
func (w *watcher) diagnosed(path string, u uri.URI) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if file := w.files[path]; file != nil {
		file.diagnosed[u] = true
	}
}

// takeDiagnosed returns those pages, and forgets them.
func (w *watcher) takeDiagnosed(path string) (uris []uri.URI) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if file := w.files[path]; file != nil {
		uris = slices.Collect(maps.Keys(file.diagnosed))
		clear(file.diagnosed)
	}
	return uris
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close() // nothing can be done about it on the way out
	}
}
