package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/jscls/jscls/internal/restore/packages"
)

// listed is a folder's caches. Looking at each file of a large folder takes a while even
// when none has changed, so the list is kept for some times as long as it took to make.
type listed struct {
	found []Found
	until time.Time
}

// ChangeFolders adds to, and takes from, the folders that the user works in.
func (w *Workspace) ChangeFolders(added, removed []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders = slices.DeleteFunc(append(w.folders, added...), func(folder string) bool { return slices.Contains(removed, folder) })
}

// AppOf returns the path of the app that a cache belongs to: its container, else the
// innermost of the user's folders that holds it, else its own.
func (w *Workspace) AppOf(ref Ref) string {
	if file, err := w.Container(ref.Path); err == nil && file.IsIndex() {
		return ref.Path
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	app := ""
	for _, folder := range w.folders {
		if Contains(folder, ref.Path) && len(folder) > len(app) {
			app = folder
		}
	}
	if app == "" {
		return ref.Path
	}
	return app
}

type referenceKey struct{ app, folders string }

// referencesOf gives all the caches of an app the same references, so that its packages are read once.
func (w *Workspace) referencesOf(r recipe) []*packages.Source {
	key := referenceKey{w.AppOf(r.Ref), r.packages}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.references[key] == nil {
		folders := slices.DeleteFunc(filepath.SplitList(r.packages), func(folder string) bool { return CheckPackagesFolder(folder) != nil })
		w.references[key], _ = References(w.ctx, []string{key.app}, folders) // whoever set the folders has heard of the bad ones
	}
	return w.references[key]
}

// Caches lists what a folder, a container or a single cache stands for. The list is shared.
func (w *Workspace) Caches(ctx context.Context, of Ref) ([]Found, error) {
	if info := stat(of.Path); info == nil || !info.IsDir() {
		file, err := w.Container(of.Path)
		found := cachesOf(Found{Ref: Ref{Path: of.Path}, Root: of.Path, Name: filepath.Base(of.Path), Err: err, file: file}, nil)
		return slices.DeleteFunc(found, func(f Found) bool { return of.Entry != "" && f.Err == nil && f.Entry != of.Entry }), nil
	}
	const keptFor, worthKeeping = 10, 100 * time.Millisecond
	w.mu.Lock()
	known, began := w.listed[of.Path], time.Now()
	w.mu.Unlock()
	if began.Before(known.until) {
		return known.found, nil
	}
	found, err := findUnder(ctx, of.Path, w.scans.find)
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.listed, of.Path); err == nil && time.Since(began) > worthKeeping {
		w.listed[of.Path] = listed{found, time.Now().Add(min(keptFor*time.Since(began), 10*time.Second))}
	}
	return found, err
}

// Everything lists the open caches, and then the others of their containers and of the user's folders.
func (w *Workspace) Everything(ctx context.Context) ([]Found, error) {
	opened := w.Opened()
	w.mu.Lock()
	apps := slices.Clone(w.folders)
	w.mu.Unlock()
	rank := map[Ref]int{}
	for i, ref := range opened {
		if rank[ref.key()] = i - len(opened); !slices.Contains(apps, ref.Path) {
			if info := stat(ref.Path); info != nil && !info.IsDir() {
				apps = append(apps, ref.Path)
			}
		}
	}
	all, err := w.cachesOfAll(ctx, apps)
	slices.SortStableFunc(all, func(a, b Found) int { return rank[a.key()] - rank[b.key()] })
	return all, err
}

// cachesOfAll lists each cache that can be read once.
func (w *Workspace) cachesOfAll(ctx context.Context, apps []string) (all []Found, err error) {
	seen := map[Ref]bool{}
	for _, app := range apps {
		found, err := w.Caches(ctx, Ref{Path: app})
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			if f.Err == nil && !seen[f.key()] {
				seen[f.key()], all = true, append(all, f)
			}
		}
	}
	return all, nil
}

// Ask puts a question to each of some caches, on all cores, and hands the answers to take
// in order. The snapshot of one that cannot be read has a failure and no document.
func Ask[T any](ctx context.Context, w *Workspace, found []Found, ask func(context.Context, Found, *Snapshot) (T, error), take func(Found, T) error) error {
	type answer struct {
		value T
		err   error
	}
	defer w.Trim()
	return Each(ctx, found, func(ctx context.Context, f Found) (a answer) {
		snapshot := &Snapshot{Failure: f.Err}
		if f.Err == nil {
			if snapshot, a.err = w.Visit(ctx, f.Ref); a.err != nil {
				return a
			}
		}
		before := snapshot.weight()
		a.value, a.err = ask(ctx, f, snapshot)
		w.grown(snapshot.weight() - before)
		return a
	}, func(f Found, a answer) error {
		if a.err != nil {
			return a.err
		}
		return take(f, a.value)
	})
}
