package workspace

import (
	"context"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/view/listing"
)

// Contents lists the files that a folder, a container or a single cache stands for.
func (w *Workspace) Contents(ctx context.Context, of Ref) (*Contents, error) {
	found, err := w.Caches(ctx, of)
	if err != nil {
		return nil, err
	}
	var paths []string
	if of.Entry == "" {
		paths = []string{of.Path}
	}
	c := ContentsOf(ctx, found, paths)
	c.ReadCache = w.readCache
	return c, ctx.Err()
}

// App reads all the code that a folder, a container or a single cache stands for. Its trees are shared.
func (w *Workspace) App(ctx context.Context, of Ref) (*modules.App, error) {
	defer w.Trim()
	c, err := w.Contents(ctx, of)
	if err != nil {
		return nil, err
	}
	return c.App(ctx, true)
}

func (w *Workspace) readCache(ctx context.Context, f Found) (*modules.Code, error) {
	s, err := w.Visit(ctx, f.Ref)
	if err != nil {
		return nil, err
	}
	if s.Doc == nil {
		return nil, s.Failure
	}
	before := s.weight()
	defer func() { w.grown(s.weight() - before) }()
	return s.code(ctx, s.Doc.BestView(ctx))
}

func (s *Snapshot) code(ctx context.Context, view listing.View) (*modules.Code, error) {
	form, err := s.Doc.Form(ctx, view)
	return &modules.Code{File: &modules.File{Path: s.Ref().Path, Entry: s.Ref().Entry}, Program: form, Cache: s.Doc.Cache}, err
}
