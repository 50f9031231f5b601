package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
)

// Store reads and writes the notes of one cache. It is safe for concurrent use, also
// beside other processes.
type Store struct {
	c *load.Cache
	// path is the cache's own file, and builtIns the app's; they may be one.
	path, builtIns string
	functions      *identities

	tree      atomic.Pointer[Tree]
	surveying sync.Once
	landmarks *landmarks
	starts    statementStarts
	// isClassV1 has the keys of the tree's classesV1.
	isClassV1 map[Target]bool
}

// Open returns the store of a cache, and reads nothing yet. Folder is "" for beside the cache.
func Open(c *load.Cache, folder string) *Store {
	s := &Store{c: c, functions: newIdentities(heap.Of(c.Cache))}
	if c.Path != "" {
		s.path = Path(c.Path, folder)
		if s.builtIns = s.path; len(c.ReadOnlyRefs) > 0 {
			s.builtIns = builtInsPath(c, folder)
		}
	}
	return s
}

// Paths returns the files that the notes are in, the cache's own first. They need not exist.
func (s *Store) Paths() []string {
	if s.path == "" {
		return nil
	}
	return slices.Compact([]string{s.path, s.builtIns})
}

// Prepare does ahead of time the work that the first new note would wait for.
func (s *Store) Prepare() { s.functions.prepare() }

// Build identifies the cache's bytes.
func (s *Store) Build() string { return s.functions.build() }

// Placed is a note and what it is on in this cache.
type Placed struct {
	Note
	Target Target
	Number int32 // in its Set's Notes
	// Unplaced says why the note is on nothing here; "" if it is on Target.
	Unplaced string
}

// Set is the notes of a cache at one moment. It never changes.
type Set struct {
	Notes []*Placed
	// Elsewhere are those of a container's other entries.
	Elsewhere []*Placed
	// Problems say why a file could not be read.
	Problems []error

	c      *load.Cache
	placed map[slot]*Placed
	// otherBuiltIns are the names of those that only the app's other caches use.
	otherBuiltIns []string
	digest        string
}

// slot is what one note at most can fill.
type slot struct {
	Kind
	Target
}

// Find returns the note of a kind on a target, or nil.
func (s *Set) Find(kind Kind, target Target) *Placed { return s.placed[slot{kind, target}] }

// Text returns the text of the note of a kind on a target, or "".
func (s *Set) Text(kind Kind, target Target) string {
	if note := s.Find(kind, target); note != nil {
		return note.Text
	}
	return ""
}

// Equal reports whether two sets were read from the same bytes.
func (s *Set) Equal(other *Set) bool { return s.digest == other.digest }

// Read returns the notes as they are on disk.
func (s *Store) Read() *Set {
	set := &Set{c: s.c, placed: map[slot]*Placed{}}
	for _, path := range s.Paths() {
		if f, err := readFile(path); err != nil {
			set.Problems, set.digest = append(set.Problems, err), set.digest+err.Error()
		} else {
			s.place(f, set)
		}
	}
	return set
}

func (s *Store) place(f *file, set *Set) {
	set.digest += f.digest + " "
	builds := s.follow(f)
	for _, note := range f.Notes {
		p := &Placed{Note: note, Number: int32(len(set.Notes))}
		if !s.isOfEntry(&note) {
			p.Unplaced = "its entry is no longer in the container"
			set.Elsewhere = append(set.Elsewhere, p)
			continue
		}
		if p.Target, p.Unplaced = builds.targetOf(&note); p.Unplaced == ofOtherCache {
			set.otherBuiltIns = append(set.otherBuiltIns, note.Text)
		}
		if p.Unplaced == ofOtherCache || p.Unplaced == ofOtherHeap {
			continue
		}
		set.Notes = append(set.Notes, p)
		if p.Unplaced != "" {
			continue
		}
		// Of two on one thing, that which was made in this very build holds.
		winner, loser := set.Find(p.Kind, p.Target), p
		if winner == nil || p.On != OnBuiltIn && s.isOfThisBuild(&note) {
			winner, loser = p, winner
		}
		if set.placed[slot{p.Kind, p.Target}] = winner; loser != nil {
			loser.Unplaced = "another note is in its place"
		}
	}
}

// isOfEntry allows that a container's only entry may be opened without its name.
func (s *Store) isOfEntry(note *Note) bool {
	return note.Entry == s.c.Entry || note.Entry == "" || s.c.Entry == ""
}

func (f followed) targetOf(note *Note) (target Target, unplaced string) {
	switch {
	case note.Kind != Name && note.Kind != Comment || !slices.Contains(kindsOn(note.On), note.Kind):
		return target, "this release does not know such notes"
	case note.Text == "":
		return target, "it has no text"
	case note.On == OnBuiltIn:
		return f.builtInTarget(note)
	}
	if target = f.find(note); target.Function < 0 {
		return target, "its code has changed or is gone"
	}
	return target, ""
}

func kindsOn(on On) []Kind {
	switch {
	case on == OnFunction:
		return []Kind{Name, Comment}
	case on == OnInstruction:
		return []Kind{Comment}
	case on == OnBuiltIn || on != "" && slices.Contains(keyKinds[:], on):
		return []Kind{Name}
	}
	return nil
}

// Edit is a change of one note.
type Edit struct {
	Kind   Kind
	Target Target
	Text   string // "" removes the note
	// About and Code are the target in words, and its line. They still help when the note is unplaced.
	About, Code string
	// Replaces is the ID of a note that this one is made from, and that goes.
	Replaces string
	// Check, if set, can refuse the change. It sees the notes as they would be, other writers' included.
	Check func(*Set) error
}

const maxTextBytes = 64 << 10

// Write makes a change, and returns when it is safely on disk.
func (s *Store) Write(ctx context.Context, edit Edit) error {
	switch {
	case s.path == "":
		return errors.New("this cache is in no file, so there is no place for its notes")
	case len(edit.Text) > maxTextBytes || !utf8.ValidString(edit.Text):
		return errors.New("a note is text of at most 64 KiB")
	}
	note, path := Note{Kind: edit.Kind, On: edit.Target.On}, s.path
	if note.On == OnBuiltIn {
		ref := s.c.ReadOnlyRefs[edit.Target.Index]
		note.Heap, note.Index, note.Offset, path = heapOf(s.c.Cache), new(int32(ref.Page)), new(int32(ref.Offset)), s.builtIns
	} else {
		note.Index, note.Offset = optional(edit.Target.Index), optional(edit.Target.Offset)
		note.Entry, note.Function = s.c.Entry, s.functions.key(edit.Target.Function)
		note.Landmarks = s.landmarksOf(edit.Target)
	}
	note.Text, note.About, note.Code = edit.Text, strings.ToValidUTF8(edit.About, "?"), strings.ToValidUTF8(edit.Code, "?")
	return updateFile(ctx, path, func(f *file) (bool, error) {
		count, builds := len(f.Notes), s.follow(f)
		f.Notes = slices.DeleteFunc(f.Notes, func(old Note) bool {
			goes := old.ID() == edit.Replaces
			if !goes && old.Kind == edit.Kind && s.isOfEntry(&old) {
				target, _ := builds.targetOf(&old)
				goes = target == edit.Target
			}
			if goes {
				note.Unknown, note.Function.Unknown = old.Unknown, old.Function.Unknown
			}
			return goes
		})
		s.addLandmarks(f)
		if edit.Text != "" {
			f.Notes = append(f.Notes, note)
		} else if len(f.Notes) == count {
			return false, nil
		}
		if edit.Check == nil {
			return true, nil
		}
		set := &Set{c: s.c, placed: map[slot]*Placed{}}
		s.place(f, set)
		return true, edit.Check(set)
	})
}

// Remove deletes the note with an ID, placed or not.
func (s *Store) Remove(ctx context.Context, id string) error {
	has := func(note Note) bool { return note.ID() == id }
	var unread error
	for _, path := range s.Paths() {
		if f, err := readFile(path); err != nil {
			unread = err
		} else if slices.ContainsFunc(f.Notes, has) {
			return updateFile(ctx, path, func(f *file) (bool, error) {
				f.Notes = slices.DeleteFunc(f.Notes, has)
				return true, nil
			})
		}
	}
	if unread != nil {
		return unread
	}
	return fmt.Errorf("there is no note %q", id)
}
