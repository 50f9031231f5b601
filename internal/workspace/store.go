package workspace

import (
	"container/list"
	"context"
	"os"

	"github.com/jscls/jscls/internal/view/explore"
)

// Snapshots are kept until they take this many bytes in all, beyond the two that a
// comparison needs. Others are loaded again when they are next used.
const (
	memoryBudget    = 192 << 20
	fewestSnapshots = 2
	// mostUsed bounds those that were asked for by name, as against met by a search.
	mostUsed = 64
)

// loading is a snapshot that is, or is being, made.
type loading struct {
	recipe
	info     os.FileInfo
	outdated bool // by a change that size and time may not show
	used     bool
	place    *list.Element
	ready    chan struct{}
	cancel   context.CancelFunc
	waiters  int
	// last is the cache that was there before, until result is set.
	last   *Snapshot
	result *Snapshot // set before ready is closed
}

// Get returns a snapshot of a cache as it is now. It fails only if ctx ends.
func (w *Workspace) Get(ctx context.Context, ref Ref) (*Snapshot, error) {
	return w.get(ctx, ref, true)
}

// Visit is Get for a search through many caches: it pushes out none that is in use.
func (w *Workspace) Visit(ctx context.Context, ref Ref) (*Snapshot, error) {
	return w.get(ctx, ref, false)
}

func (w *Workspace) get(ctx context.Context, ref Ref, use bool) (*Snapshot, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l := w.join(ref, stat(ref.Path), use)
	defer w.leave(l)
	select {
	case <-l.ready:
		if w.checkNotes(l.result, false) == explore.Reopen {
			return w.get(ctx, ref, use)
		}
		return l.result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (w *Workspace) join(ref Ref, info os.FileInfo, use bool) *loading {
	w.mu.Lock()
	defer w.mu.Unlock()
	l, wanted := w.loaded[ref], w.recipeOf(ref)
	if l == nil || l.outdated || l.recipe != wanted || !unchanged(l.info, info) || l.result != nil && !l.result.companions.hold() {
		ctx, cancel := context.WithCancel(w.ctx)
		next := &loading{recipe: wanted, info: info, ready: make(chan struct{}), cancel: cancel}
		if l != nil {
			if use, next.last = use || l.used, l.last; l.result != nil && l.result.Doc != nil {
				next.last = l.result
			}
			w.remove(l)
		}
		l, w.loaded[ref], next.place = next, next, w.order.PushBack(next)
		go w.load(ctx, l)
	}
	if l.waiters++; use {
		l.used = true
		w.order.MoveToFront(l.place)
	}
	return l
}

func (w *Workspace) remove(l *loading) {
	if w.loaded[l.Ref] == l {
		delete(w.loaded, l.Ref)
		w.order.Remove(l.place)
	}
}

// leave abandons a load that nobody waits for any more.
func (w *Workspace) leave(l *loading) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if l.waiters--; l.waiters == 0 && l.result == nil {
		l.cancel()
		w.remove(l)
	}
}

func (w *Workspace) load(ctx context.Context, l *loading) {
	defer l.cancel()
	result := &Snapshot{edition: Edition{recipe: l.recipe}}
	if l.info != nil {
		result.edition.size, result.edition.modified = l.info.Size(), l.info.ModTime().UnixNano()
	}
	func() {
		defer w.hooks.Recover("loading", &result.Failure)
		result.Failure = w.read(ctx, l.recipe, result)
	}()
	w.mu.Lock()
	defer w.mu.Unlock()
	if l.last != nil {
		result.redraws.Store(l.last.redraws.Load())
	}
	if l.last != nil && w.shown[l.Ref] != nil && isGone(result.Failure, l.info) {
		result.Doc, result.Missing, result.Failure = l.last.Doc, result.Failure, nil
		result.notes = stampsOf(result.Doc.NotesPaths())
	}
	l.result, l.last = result, nil
	close(l.ready)
	if w.unweighed += result.weight(); l.used || w.isTrimDue() {
		w.trim()
	}
}

// isTrimDue spares a search through many small caches from weighing all after each.
func (w *Workspace) isTrimDue() bool { return w.unweighed > w.budget/32 }

func (w *Workspace) grown(bytes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.unweighed += bytes; w.isTrimDue() {
		w.trim()
	}
}

// Trim drops what is over the budget. Call it after work that makes a snapshot grow.
func (w *Workspace) Trim() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trim()
}

func (w *Workspace) trim() {
	w.unweighed = 0
	bytes, used := w.scans.bytes(), 0
	for place := w.order.Front(); place != nil; {
		l := place.Value.(*loading)
		if place = place.Next(); l.result == nil {
			continue
		}
		if l.used {
			used++
		}
		weight := l.result.weight()
		if isNeeded := l.used && used <= fewestSnapshots; isNeeded || bytes+weight <= w.budget && (!l.used || used <= mostUsed) {
			bytes += weight
		} else {
			w.remove(l)
		}
	}
}

// Opened returns the caches that are shown or were asked for, the last used first.
func (w *Workspace) Opened() (refs []Ref) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for place := w.order.Front(); place != nil; place = place.Next() {
		if l := place.Value.(*loading); l.used {
			refs = append(refs, l.Ref)
		}
	}
	for _, ref := range sortedRefs(w.shown) {
		if l := w.loaded[ref]; l == nil || !l.used {
			refs = append(refs, ref)
		}
	}
	return refs
}
