package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/program"
	"github.com/jscls/jscls/internal/program/notes"
	"github.com/jscls/jscls/internal/view/report"
)

// A Reading is the contents of an app, whose caches a Reader restores when they are asked for.
type Reading struct {
	*Contents
	// Sources says which caches are read as the source that is stored with them.
	Sources []string
	// Loading is the reader's at first.
	Loading Options
	// WithoutNotes is for a comparison, where the user's notes on one version would show as changes.
	WithoutNotes bool
	// EvenUndecompiled gives a cache that cannot be decompiled a Code without a Program.
	EvenUndecompiled bool
	// Tell words what is wrong with a cache, which has no JavaScript if that could not be made.
	Tell func(*report.Subject) []byte

	reader *Reader
	told   sync.Map // []byte by Ref
}

// ReadWhole fails if there is no cache and no script. If entry is not empty, only the files of that name count.
// With ownOnly, those of npm packages do not.
func (r *Reader) ReadWhole(ctx context.Context, s *Selection, entry string, ownOnly bool) (*Reading, error) {
	c := ContentsOf(ctx, s.All, s.Paths)
	isChosen := func(p Part) bool { return p.IsScript && (entry == "" || p.Entry == entry || p.Name == entry) }
	switch {
	case !slices.ContainsFunc(c.Parts, isChosen):
		if err := s.Choose(entry); err != nil {
			return nil, err
		}
		if entry != "" {
			c = ContentsOf(ctx, slices.Concat(s.Caches, s.Unusable), nil)
		}
	case entry != "":
		c.Parts = slices.DeleteFunc(c.Parts, func(p Part) bool { return !isChosen(p) })
	}
	if entry != "" {
		// A file that is missing from an archive is not the one that was asked for.
		c.Unread = slices.DeleteFunc(c.Unread, s.IsGap)
	}
	if ownOnly {
		c.Parts = slices.DeleteFunc(c.Parts, func(p Part) bool { return p.Package() != "" })
	}
	if err := r.FindReferences(ctx, s.Paths); err != nil {
		return nil, err
	}
	reading := &Reading{Contents: c, Sources: r.fillInFromSources(ctx, c.Parts), Loading: r.Options, reader: r}
	c.ReadCache, c.Options = reading.readCache, r.restoring()
	return reading, nil
}

func (r *Reading) readCache(ctx context.Context, found Found) (*modules.Code, error) {
	c, err := found.Load(ctx, r.Loading)
	if err != nil {
		return nil, err
	}
	if c.RuntimeError != nil {
		return nil, FatalError{Err: c.RuntimeError}
	}
	// The container's are told once, at the end.
	c.ContainerProblems = nil
	// Checking every object and function can go on while the JavaScript is made.
	go c.Problems()
	s := &report.Subject{Cache: c, Origin: found.Origin(true), Notes: &notes.Set{}}
	if !r.WithoutNotes {
		s = r.reader.Subject(c, s.Origin)
	}
	// The reader's references may be another app's by now.
	if err = r.reader.run(ctx, s, r.Options, program.DecompileAndRestore); r.EvenUndecompiled && ctx.Err() == nil {
		err = nil
	}
	r.told.Store(found.Ref, r.Tell(s))
	return &modules.Code{Program: s.JS, Cache: s.Cache, Notes: s.Notes}, err
}

// Told returns what Tell said of a file, and whether it was loaded as a cache.
func (r *Reading) Told(file *modules.File) (messages []byte, isLoaded bool) {
	told, isLoaded := r.told.Load(Ref{Path: file.Path, Entry: file.Entry})
	messages, _ = told.([]byte)
	return messages, isLoaded
}
