package workspace

import (
	"fmt"
	"os"
	"slices"

	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/explore"
)

func stampsOf(paths []string) (all stamps) {
	for _, path := range paths {
		all = append(all, stamp{path, stat(path)})
	}
	return all
}

// checkNotes reads a cache's notes again if their files have changed, or may have.
func (w *Workspace) checkNotes(s *Snapshot, mayHaveChanged bool) explore.Change {
	if s.Doc == nil {
		return explore.NoChange
	}
	change := explore.NoChange
	func() {
		s.noting.Lock()
		defer s.noting.Unlock()
		if mayHaveChanged || !s.notes.hold() {
			s.notes = stampsOf(s.Doc.NotesPaths())
			change = s.Doc.ReloadNotes()
		}
	}()
	w.NotesChanged(s, change)
	return change
}

// NotesChanged is told what writing a note has changed in its own cache. Others that
// share the file find out when they are next used, or from the watcher.
func (w *Workspace) NotesChanged(s *Snapshot, change explore.Change) {
	if change == explore.NoChange {
		return
	}
	s.redraws.Add(1)
	w.mu.Lock()
	if l := w.loaded[s.Ref()]; l != nil && change == explore.Reopen {
		l.outdated = true
		w.generation++
	}
	isShown := w.shown[s.Ref()] != nil
	w.mu.Unlock()
	if isShown {
		w.hooks.Changed(s.Ref())
	}
}

// holdsNotesIn reports whether a path is one of the files with a cache's notes.
func (s *Snapshot) holdsNotesIn(path string) bool {
	return s != nil && s.Doc != nil && slices.Contains(s.Doc.NotesPaths(), path)
}

// moveNotes takes them from no cache that is still there, and replaces no others.
func moveNotes(from, to, folder string) error {
	old, new := notes.Path(from, folder), notes.Path(to, folder)
	if stat(old) == nil || stat(from) != nil || stat(to) == nil {
		return nil
	}
	if stat(new) != nil {
		return fmt.Errorf("the notes stay in %s, since %s exists", old, new)
	}
	if err := os.Rename(old, new); err != nil {
		return fmt.Errorf("the notes stay where they were: %w", err)
	}
	return nil
}
