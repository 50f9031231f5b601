//go:build !windows

package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets a writer finish before the file is read again.
const settleTime = 100 * time.Millisecond

// watcher tells when a path comes to mean other bytes. It watches every folder on the way,
// since a build may replace the file, a folder above it, or a link that leads to either.
type watcher struct {
	changed func(path string)
	failed  func(error)

	mu      sync.Mutex
	events  *fsnotify.Watcher // nil if the system has none to give
	paths   map[string]*watchedPath
	folders map[string]*watchedFolder
}

type watchedPath struct {
	users    int
	steps    []step
	settling *time.Timer
}

// step is a name that is looked up on the way to a file. Its folder has no links in its path.
type step struct{ folder, name string }

type watchedFolder struct {
	users int
	info  os.FileInfo
}

func newWatcher(changed func(string), failed func(error)) *watcher {
	w := &watcher{changed: changed, failed: failed, paths: map[string]*watchedPath{}, folders: map[string]*watchedFolder{}}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		failed(err)
		return w
	}
	w.events = events
	go func() {
		for event := range events.Events {
			w.touch(event)
		}
	}()
	go func() {
		for err := range events.Errors {
			failed(err)
		}
	}()
	return w
}

func (w *watcher) touch(event fsnotify.Event) {
	folder, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, watched := range w.paths {
		for i, s := range watched.steps {
			// On macOS a folder is "written" whenever anything in it is.
			matters := i == len(watched.steps)-1 || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
			if !matters || !strings.EqualFold(s.name, name) || !strings.EqualFold(s.folder, folder) {
				continue
			}
			if watched.settling == nil {
				watched.settling = time.AfterFunc(settleTime, func() { w.settled(path) })
			}
			watched.settling.Reset(settleTime)
		}
	}
}

func (w *watcher) settled(path string) {
	w.mu.Lock()
	watched := w.paths[path]
	if watched != nil {
		old := watched.steps
		watched.steps = w.trace(path)
		w.release(old)
	}
	w.mu.Unlock()
	if watched != nil {
		w.changed(path)
	}
}

// replace stops watching the old paths, for one of their users, and starts on the new.
func (w *watcher) replace(old, paths []string) {
	if slices.Equal(old, paths) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if w.paths[path] == nil {
			w.paths[path] = &watchedPath{steps: w.trace(path)}
		}
		w.paths[path].users++
	}
	for _, path := range old {
		if w.paths[path].users--; w.paths[path].users == 0 {
			w.release(w.paths[path].steps)
			delete(w.paths, path)
		}
	}
}

// trace follows a path as far as it leads. Each folder is watched before it is looked
// into, so that nothing can appear there unseen.
func (w *watcher) trace(path string) (steps []step) {
	const mostLinks = 40
	links := 0
	var follow func(path string) (string, bool)
	follow = func(path string) (string, bool) {
		if filepath.Dir(path) == path {
			return path, true
		}
		folder, ok := follow(filepath.Dir(path))
		if !ok {
			return "", false
		}
		name := filepath.Base(path)
		if path = filepath.Join(folder, name); !isPermanent(path, folder) {
			steps = append(steps, step{folder, name})
			w.hold(folder)
		}
		target, err := os.Readlink(path)
		if err != nil {
			info, err := os.Lstat(path)
			return path, err == nil && info.IsDir()
		}
		if links++; links > mostLinks {
			return "", false
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		return follow(filepath.Clean(target))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		follow(absolute)
	}
	return steps
}

// isPermanent reports whether a path is a folder that no build replaces: the user's home
// or one above it. On macOS those in it count too, as watching them asks for consent.
func isPermanent(path, folder string) bool {
	home, err := os.UserHomeDir()
	if err != nil || !Contains(folder, home) {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && (Contains(path, home) || runtime.GOOS == "darwin")
}

func (w *watcher) hold(folder string) {
	if w.folders[folder] == nil {
		w.folders[folder] = &watchedFolder{}
	}
	held, info := w.folders[folder], stat(folder)
	held.users++
	if w.events == nil {
		return
	}
	// A watch stays with a folder that is renamed, not with its path.
	if held.info != nil && !os.SameFile(held.info, info) {
		_ = w.events.Remove(folder) // it may have ended with its folder
	}
	held.info = info
	if err := w.events.Add(folder); err != nil {
		w.failed(err)
	}
}

func (w *watcher) release(steps []step) {
	for _, s := range steps {
		if w.folders[s.folder].users--; w.folders[s.folder].users > 0 {
			continue
		}
		if delete(w.folders, s.folder); w.events != nil {
			_ = w.events.Remove(s.folder) // it may have ended with its folder
		}
	}
}

func (w *watcher) close() {
	w.mu.Lock()
	events := w.events
	w.events = nil
	w.mu.Unlock()
	if events != nil {
		_ = events.Close() // nothing can be done about it on the way out
	}
}
