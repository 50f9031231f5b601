package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/container"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

// Snapshot is what a file or an entry held at one time: a cache, a container, or neither.
type Snapshot struct {
	Doc     *explore.Document
	Index   *container.File
	Failure error
	// Script is the text of an entry that is a plain file. Its Failure says that it is no cache.
	Script []byte
	// Missing says why Doc is only what was last there.
	Missing error

	// companions are the other files that the cache is read from.
	companions stamps
	edition    Edition
	redraws    atomic.Int64

	noting  sync.Mutex
	notes   stamps // the files with its notes, as they were last read
	linking sync.Mutex
	links   [listing.ViewCount]*module
}

// Ref names the cache.
func (s *Snapshot) Ref() Ref { return s.edition.Ref }

// Edition is equal for two snapshots of a cache that have the same text.
type Edition struct {
	recipe
	size, modified, redraws int64
}

// HasBytesOf reports whether two editions are of one build, whatever their notes and settings.
func (e Edition) HasBytesOf(other Edition) bool {
	return e.size == other.size && e.modified == other.modified
}

// Build is equal for editions with the same bytes.
func (e Edition) Build() string { return fmt.Sprintf("%x-%x", e.size, e.modified) }

// Edition changes with the notes, and with nothing else in a snapshot's life.
func (s *Snapshot) Edition() Edition {
	edition := s.edition
	edition.redraws = s.redraws.Load()
	return edition
}

// Failed returns a snapshot of the same edition that has only a failure to show.
func (s *Snapshot) Failed(failure error) *Snapshot {
	failed := &Snapshot{Failure: failure, edition: s.edition}
	failed.redraws.Store(s.redraws.Load())
	return failed
}

// recipe is all, besides the files, that a snapshot depends on.
type recipe struct {
	Ref
	Options
	source   string
	pageSize int
	packages string
}

// ErrNoEntry is in the failure of an entry that its container no longer has.
var ErrNoEntry = errors.New("no longer holds")

func (w *Workspace) read(ctx context.Context, r recipe, into *Snapshot) error {
	scanned := w.scans.get(r.Path)
	file, err := scanned.open()
	if script, isThere := scanned.other(r.Entry); isThere {
		if into.Script, err = script.Read(); err != nil {
			return err
		}
		return fmt.Errorf("%q is a plain file, and no code cache", r.Entry)
	}
	if err != nil {
		return err
	}
	if r.Entry == "" && file.IsIndex() {
		into.Index = file
		return nil
	}
	entry, err := file.Entry(r.Entry)
	if err != nil {
		return fmt.Errorf("%s %w %q", r.Path, ErrNoEntry, r.Entry)
	}
	into.depend(scanned.stamps[1:], entry)
	c, err := load.FromFile(ctx, file, r.request(r.Ref, scanned.pool))
	if err != nil {
		return err
	}
	into.Doc = explore.OpenWith(c, explore.Options{
		PageSize: r.pageSize, Source: r.source, NotesFolder: r.NotesFolder,
		Program: program.Options{Restore: restore.Options{References: w.referencesOf(r)}},
	})
	// Notes that exist are read once more at the first use, since they may have changed before this look.
	for _, path := range into.Doc.NotesPaths() {
		into.notes = append(into.notes, stamp{path: path})
	}
	return nil
}

// depend notes which of a container's companions an entry needs: of an archive's many
// unpacked files only its own, and any other kind.
func (s *Snapshot) depend(companions stamps, entry container.Entry) {
	for _, companion := range companions {
		path := filepath.ToSlash(companion.path)
		if companion.info != nil && (!strings.Contains(path, ".unpacked/") || strings.HasSuffix(path, "/"+entry.Name)) {
			s.companions = append(s.companions, companion)
			s.edition.size += companion.info.Size()
			s.edition.modified ^= companion.info.ModTime().UnixNano()
		}
	}
}

// isGone reports whether a failure is one that a build passes through: no file, no
// entry, or an empty file.
func isGone(failure error, info fs.FileInfo) bool {
	return failure != nil && (info == nil || info.Mode().IsRegular() && info.Size() == 0 || errors.Is(failure, ErrNoEntry))
}

func (s *Snapshot) weight() int {
	const least = 16 << 10
	if s == nil || s.Doc == nil {
		return least
	}
	return least + s.Doc.Weight()
}
