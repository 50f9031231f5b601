package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/jscls/jscls/internal/container"
	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/load"
)

// Snapshot is what a file or an entry held at one time: a cache, a container, or neither.
type Snapshot struct {
	Doc     *explore.Document
	Index   *container.File
	Failure error
	// Missing says why Doc is only what was last there.
	Missing error

	edition Edition
	redraws atomic.Int64
}

// Edition is equal for two snapshots of a cache that have the same text.
type Edition struct {
	recipe
	size, modified, redraws int64
}

// Edition changes with the notes, and with nothing else in a snapshot's life.
func (s *Snapshot) Edition() Edition {
	edition := s.edition
	edition.redraws = s.redraws.Load()
	return edition
}

// recipe is all, besides the files, that a snapshot depends on.
type recipe struct {
	Ref
	Options
	source   string
	pageSize int
}

// ErrNoEntry is in the failure of an entry that its container no longer has.
var ErrNoEntry = errors.New("no longer holds")

func (w *Workspace) read(ctx context.Context, r recipe, into *Snapshot) error {
	file, err := w.scans.open(r.Path)
	switch {
	case err != nil:
		return err
	case r.Entry == "" && file.IsIndex():
		into.Index = file
		return nil
	case r.Entry != "" && !slices.ContainsFunc(file.Entries, func(e container.Entry) bool { return e.Name == r.Entry }):
		return fmt.Errorf("%s %w %q", r.Path, ErrNoEntry, r.Entry)
	}
	c, err := load.Open(ctx, r.request(r.Ref))
	if err != nil {
		return err
	}
	into.Doc = explore.Open(c, r.pageSize, r.source)
	return nil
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
	return least + 6*len(s.Doc.Data)
}
