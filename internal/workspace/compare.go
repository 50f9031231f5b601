package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/app/diff"
)

// Comparison is how two caches, or two apps, differ.
type Comparison struct {
	Changes []Change
	// Problems are the caches that could not be compared, and so may hold any change.
	Problems []error

	old, new   []Found
	generation int
}

// Change is a function that differs.
type Change struct {
	diff.Change
	// Path is the cache's place in its app, or "" if two single caches are compared.
	Path           string
	OldRef, NewRef Ref
}

// Compare compares two caches, containers or folders. Its last answer is kept, since
// an editor asks once for the list and again for each page.
func (w *Workspace) Compare(ctx context.Context, old, new Ref) (*Comparison, error) {
	c := &Comparison{}
	var oldFailure, newFailure error
	c.old, oldFailure = w.Caches(ctx, old)
	c.new, newFailure = w.Caches(ctx, new)
	if err := errors.Join(oldFailure, newFailure, requireSome(old, c.old), requireSome(new, c.new)); err != nil {
		return nil, err
	}
	w.mu.Lock()
	last := w.compared
	c.generation = w.generation
	w.mu.Unlock()
	// A file's scan is kept for as long as the file is unchanged.
	isSame := func(a, b Found) bool { return a.Ref == b.Ref && a.file == b.file && a.Name == b.Name }
	if last != nil && last.generation == c.generation && slices.EqualFunc(last.old, c.old, isSame) && slices.EqualFunc(last.new, c.new, isSame) {
		return last, nil
	}
	if err := w.compare(ctx, c); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.compared = c
	return c, nil
}

func requireSome(ref Ref, found []Found) error {
	switch {
	case len(found) == 0:
		return fmt.Errorf("found no V8 code cache to compare in %s", ref.Path)
	case len(found) == 1:
		return found[0].Err
	}
	return nil
}

func (w *Workspace) compare(ctx context.Context, c *Comparison) error {
	defer w.Trim()
	names := func(found []Found) (names []string) {
		for _, f := range found {
			names = append(names, f.NameInApp())
		}
		return names
	}
	var pairs [][2]Found
	for _, pair := range diff.Pairs(names(c.old), names(c.new)) {
		var both [2]Found
		if pair.Old >= 0 {
			both[0] = c.old[pair.Old]
		}
		if pair.New >= 0 {
			both[1] = c.new[pair.New]
		}
		pairs = append(pairs, both)
	}
	type outcome struct {
		changes []diff.Change
		err     error
	}
	size := func(both [2]Found) int64 { return both[0].Size + both[1].Size }
	return EachOf(ctx, pairs, size, func(ctx context.Context, both [2]Found) outcome {
		old, oldFailure := w.side(ctx, both[0])
		new, newFailure := w.side(ctx, both[1])
		if err := errors.Join(oldFailure, newFailure); err != nil {
			return outcome{err: err}
		}
		return outcome{changes: diff.Caches(old, new)}
	}, func(both [2]Found, o outcome) error {
		if o.err != nil {
			c.Problems = append(c.Problems, o.err)
		}
		path := both[1].NameInApp()
		if len(c.old) == 1 && len(c.new) == 1 {
			path = ""
		} else if path == "" {
			path = both[0].NameInApp()
		}
		for _, change := range o.changes {
			c.Changes = append(c.Changes, Change{change, path, both[0].Ref, both[1].Ref})
		}
		return nil
	})
}

func (w *Workspace) side(ctx context.Context, f Found) (diff.Side, error) {
	if f.Path == "" || f.Err != nil {
		return diff.Side{}, f.Err
	}
	s, err := w.Visit(ctx, f.Ref)
	if err != nil {
		return diff.Side{}, err
	}
	if s.Doc == nil {
		return diff.Side{}, s.Failure
	}
	before := s.weight()
	program, err := s.Doc.Program(ctx)
	if w.grown(s.weight() - before); err != nil {
		return diff.Side{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	return diff.Side{Cache: s.Doc.Cache.Cache, Program: program}, nil
}
