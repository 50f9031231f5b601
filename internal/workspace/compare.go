package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
)

// Comparison is how two caches, or two apps, differ.
type Comparison struct {
	*diff.Apps

	parts      []Part
	stamps     stamps
	generation int
}

// Compare compares two caches, containers or folders. Its last answer is kept, since
// an editor asks once for the list and again for each page.
func (w *Workspace) Compare(ctx context.Context, old, new Ref) (*Comparison, error) {
	before, oldFailure := w.Contents(ctx, old)
	after, newFailure := w.Contents(ctx, new)
	if err := errors.Join(oldFailure, newFailure); err != nil {
		return nil, err
	}
	if err := errors.Join(requireSome(old, before), requireSome(new, after)); err != nil {
		return nil, err
	}
	w.mu.Lock()
	last, generation := w.compared, w.generation
	w.mu.Unlock()
	parts := slices.Concat(before.Parts, []Part{{File: &modules.File{}}}, after.Parts)
	if last != nil && last.generation == generation && last.stamps.hold() && slices.EqualFunc(last.parts, parts, isSamePart) {
		return last, nil
	}
	var seen stamps
	for i, p := range parts {
		if p.Path != "" && (i == 0 || parts[i-1].Path != p.Path) {
			seen = append(seen, stamp{p.Path, stat(p.Path)})
		}
	}
	defer w.Trim()
	found, err := CompareApps(ctx, before, after, CompareOptions{})
	if err != nil {
		return nil, err
	}
	c := &Comparison{found, parts, seen, generation}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.compared = c
	return c, nil
}

// isSamePart relies on a file's scan being kept for as long as the file and its companions are unchanged.
func isSamePart(a, b Part) bool {
	return *a.File == *b.File && (a.cache == nil) == (b.cache == nil) && (a.cache == nil || a.cache.file == b.cache.file)
}

func requireSome(ref Ref, c *Contents) error {
	switch {
	case slices.ContainsFunc(c.Parts, Part.IsCode):
		return nil
	case len(c.Unread) == 1:
		return c.Unread[0]
	}
	return fmt.Errorf("found no V8 code cache to compare in %s", ref.Path)
}
