package server

import (
	"context"
	"errors"
	"os"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/cache/readonly"
	"github.com/jscls/jscls/internal/cache/source"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

func (l *linker) setRuntime(_ context.Context, rest arguments) (any, error) {
	var path string
	if err := rest.parse(1, &path); err != nil {
		return nil, err
	}
	if l.ref.lost != "" {
		return nil, l.Failure
	}
	if path != "" {
		if _, _, err := readonly.OpenRuntime(path, l.ref.Path); err != nil {
			return nil, err
		}
	}
	l.caches.Choose(l.ref.Ref, func(c *workspace.Choices) { c.Runtime = path })
	return nil, nil
}

func (l *linker) setSource(_ context.Context, rest arguments) (any, error) {
	var given *string
	if err := rest.parse(1, &given); err != nil {
		return nil, err
	}
	var path string
	switch {
	case given == nil:
	case *given == "":
		path = explore.NoSource
	default:
		path = *given
		if _, err := source.Open(l.Doc.Cache.Cache, path); err != nil {
			return nil, err
		}
	}
	l.caches.Choose(l.ref.Ref, func(c *workspace.Choices) { c.Source = path })
	return nil, nil
}

func (s *server) moved(ctx context.Context, u uri.URI, rest arguments) (any, error) {
	var file uri.URI
	if err := rest.parse(1, &file); err != nil {
		return nil, err
	}
	if !file.IsFile() {
		return nil, invalidParams("%q is no file", file)
	}
	ref, err := s.parsePage(u)
	if err != nil {
		return nil, err
	}
	if err := s.caches.Move(ref.Path, file.FsPath()); err != nil {
		s.warn(err.Error())
	}
	ref.Path, ref.file = file.FsPath(), file
	// An entry that could not be found at the old path may be at the new one.
	l, err := s.open(ctx, ref.virtualURI())
	if err != nil {
		return nil, err
	}
	if ref.module.id != "" {
		return protocol.Location{URI: l.ref.virtualURI()}, nil
	}
	return l.location(explore.Location{Page: ref.Page}), nil
}

func (s *server) fromSource(ctx context.Context, u uri.URI, rest arguments) (any, error) {
	var position protocol.Position
	var unsaved *string
	if err := rest.parse(1, &position, &unsaved); err != nil {
		return nil, err
	}
	l, file, err := s.compiledFrom(ctx, u.FsPath())
	if err != nil {
		return nil, err
	}
	var at explore.Location
	var ok bool
	if place := (source.Position{Line: int(position.Line), Column: int(position.Character)}); unsaved != nil {
		at, ok = l.Doc.FromEditedSource(file, *unsaved, place)
	} else {
		at, ok = l.Doc.FromSource(file, place)
	}
	if ok {
		return l.location(at), nil
	}
	return l.location(explore.Location{Page: explore.Page{View: listing.CodeView}}), nil
}

// compiledFrom finds the cache that a source is linked to.
func (s *server) compiledFrom(ctx context.Context, path string) (*linker, *source.File, error) {
	wanted, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	candidates := slices.Concat(s.caches.Opened(), s.caches.Linked())
	for _, beside := range source.CachesBeside(path) {
		if _, err := os.Stat(beside); err == nil {
			candidates = append(candidates, workspace.Ref{Path: beside})
		}
	}
	reason := errors.New("no open cache, and none beside this file, was compiled from it")
	for _, ref := range candidates {
		l, err := s.openPage(ctx, firstPageOf(ref), s.caches.Visit)
		if err != nil {
			return nil, nil, err
		}
		if l.Doc == nil {
			continue
		}
		file, refusal := l.Doc.Source()
		if file == nil {
			if refusal != nil && (slices.Contains(source.Beside(ref.Path), path) || s.caches.Choices(ref).Source == path) {
				reason = refusal
			}
			continue
		}
		if linked, err := os.Stat(file.Path); err == nil && os.SameFile(linked, wanted) {
			return l, file, nil
		}
	}
	return nil, nil, reason
}
