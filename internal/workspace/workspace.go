package workspace

import (
	"cmp"
	"container/list"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/view/explore"
)

// Settings hold for every cache of a workspace.
type Settings struct {
	Options
	PageSize int
	// Packages are folders that bundles are compared with, joined as in PATH.
	Packages string
}

// Choices are what the user picked for one cache.
type Choices struct{ Runtime, Source string }

// SourcePath is Source, unless that says to link none.
func (c Choices) SourcePath() string {
	if c.Source == explore.NoSource {
		return ""
	}
	return c.Source
}

// Hooks connect a workspace to the program around it.
type Hooks struct {
	// Changed is called when a shown cache has to be read again.
	Changed func(Ref)
	// Recover is deferred by work that has its own goroutine. It may store a panic as a failure.
	Recover func(work string, failure *error)
	// NotWatched is told why some changes may go unseen.
	NotWatched func(error)
}

// Workspace holds the caches of a long-running program. It is safe for concurrent use.
type Workspace struct {
	ctx     context.Context
	hooks   Hooks
	watcher *watcher
	scans   scans
	budget  int

	mu         sync.Mutex
	settings   Settings
	choices    map[Ref]Choices
	loaded     map[Ref]*loading
	order      list.List // of *loading: the last used first, and then those only visited
	unweighed  int       // bytes loaded since the last trim
	shown      map[Ref]*shown
	folders    []string
	listed     map[string]listed
	compared   *Comparison
	references map[referenceKey][]*packages.Source
	// generation counts the changes to all but the caches' own files.
	generation int
}

// shown is a cache that someone looks at, and so wants to hear of changes to.
type shown struct {
	watched []string // its own file first
}

// New makes a workspace, which has to be closed. Its work stops when ctx ends.
func New(ctx context.Context, settings Settings, hooks Hooks) *Workspace {
	w := &Workspace{
		ctx: ctx, hooks: hooks, settings: settings, budget: memoryBudget,
		choices: map[Ref]Choices{}, loaded: map[Ref]*loading{}, shown: map[Ref]*shown{}, listed: map[string]listed{},
		references: map[referenceKey][]*packages.Source{},
	}
	w.watcher = newWatcher(w.fileChanged, hooks.NotWatched)
	return w
}

// Close ends the watching.
func (w *Workspace) Close() { w.watcher.close() }

func sortedRefs[V any](byRef map[Ref]V) []Ref {
	return slices.SortedFunc(maps.Keys(byRef), func(a, b Ref) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Entry, b.Entry))
	})
}

// Configure changes the settings.
func (w *Workspace) Configure(settings Settings) {
	w.mu.Lock()
	isSame, refs := w.settings == settings, sortedRefs(w.shown)
	w.settings = settings
	w.generation++
	w.mu.Unlock()
	if !isSame {
		w.announce(refs)
	}
}

func (w *Workspace) announce(refs []Ref) {
	for _, ref := range refs {
		w.hooks.Changed(ref)
	}
}

func (w *Workspace) recipeOf(ref Ref) recipe {
	chosen := w.choices[ref]
	r := recipe{ref, w.settings.Options, chosen.Source, w.settings.PageSize, w.settings.Packages}
	r.Runtime = cmp.Or(chosen.Runtime, r.Runtime)
	return r
}

// Choices returns what was chosen for a cache.
func (w *Workspace) Choices(ref Ref) Choices {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.choices[ref]
}

// Choose changes a cache's choices.
func (w *Workspace) Choose(ref Ref, change func(*Choices)) {
	w.mu.Lock()
	chosen := w.choices[ref]
	change(&chosen)
	w.generation++
	if w.choices[ref] = chosen; chosen == (Choices{}) {
		delete(w.choices, ref)
	}
	if l := w.loaded[ref]; l != nil {
		l.outdated = true // the same runtime may have been chosen again because it changed
	}
	w.mu.Unlock()
	w.hooks.Changed(ref)
}

// Move carries the choices and notes of a file's caches over to its new path.
func (w *Workspace) Move(from, to string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, ref := range sortedRefs(w.choices) {
		if chosen := w.choices[ref]; ref.Path == from {
			delete(w.choices, ref)
			w.choices[Ref{to, ref.Entry}] = chosen
		}
	}
	return moveNotes(from, to, w.settings.NotesFolder)
}

// Linked returns the caches whose source was chosen.
func (w *Workspace) Linked() []Ref {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(sortedRefs(w.choices), func(ref Ref) bool { return w.choices[ref].SourcePath() == "" })
}

// Container returns what a file holds, reading it only if it has changed.
func (w *Workspace) Container(path string) (*container.File, error) { return w.scans.get(path).open() }

// Show is Get for a cache that someone will look at. Its files are watched until Hide.
func (w *Workspace) Show(ctx context.Context, ref Ref) (*Snapshot, error) {
	w.mu.Lock()
	if w.shown[ref] == nil {
		w.shown[ref] = &shown{}
		w.watch(ref, nil)
	}
	w.mu.Unlock()
	snapshot, err := w.Get(ctx, ref)
	if err != nil || snapshot.Doc == nil {
		return snapshot, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	paths := slices.Concat(snapshot.Doc.SourcePaths(), snapshot.Doc.NotesPaths())
	for _, companion := range snapshot.companions {
		paths = append(paths, companion.path)
	}
	w.watch(ref, paths)
	return snapshot, nil
}

func (w *Workspace) watch(ref Ref, others []string) {
	if s := w.shown[ref]; s != nil {
		paths := slices.DeleteFunc(append([]string{ref.Path}, others...), func(p string) bool { return p == "" })
		w.watcher.replace(s.watched, paths)
		s.watched = paths
	}
}

// Hide undoes Show.
func (w *Workspace) Hide(ref Ref) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if s := w.shown[ref]; s != nil {
		w.watcher.replace(s.watched, nil)
		delete(w.shown, ref)
	}
	if l := w.loaded[ref]; l != nil && l.result != nil && l.result.Missing != nil {
		w.remove(l)
	}
}

func (w *Workspace) fileChanged(path string) {
	defer w.hooks.Recover("watching", nil)
	w.scans.forget(path)
	w.mu.Lock()
	clear(w.listed)
	clear(w.references)
	for ref, l := range w.loaded {
		l.outdated = l.outdated || ref.Path == path
	}
	var changed []Ref
	var annotated []*Snapshot
	for _, ref := range sortedRefs(w.shown) {
		if l := w.loaded[ref]; l != nil && l.result.holdsNotesIn(path) {
			annotated = append(annotated, l.result)
		} else if slices.Contains(w.shown[ref].watched, path) {
			changed = append(changed, ref)
		}
	}
	w.mu.Unlock()
	w.announce(changed)
	for _, snapshot := range annotated {
		w.checkNotes(snapshot, true)
	}
}
