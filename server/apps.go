package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

// parseScope returns the folder, container or cache that a URI stands for.
func (s *server) parseScope(u uri.URI) (workspace.Ref, error) {
	ref, err := s.parsePage(u)
	if err == nil && ref.lost != "" {
		err = fmt.Errorf("%s %w the entry of this page", ref.Path, workspace.ErrNoEntry)
	}
	return ref.Ref, err
}

func onApp(run func(*server, context.Context, []workspace.Found, arguments) (any, error)) command {
	return func(s *server, ctx context.Context, u uri.URI, rest arguments) (any, error) {
		scope, err := s.parseScope(u)
		if err != nil {
			return nil, err
		}
		busyWith(ctx, "Reading an app's V8 code caches")
		found, err := s.caches.Caches(ctx, scope)
		if err != nil {
			return nil, err
		}
		return run(s, ctx, found, rest)
	}
}

// inApp adds the fields that say which cache a row is about.
func inApp(f workspace.Found, row object) object {
	row["file"], row["entry"], row["path"] = uri.File(f.Path), f.Entry, safetext.Line(f.NameInApp())
	return row
}

func (s *server) tree(_ context.Context, found []workspace.Found, _ arguments) (any, error) {
	found = slices.SortedStableFunc(slices.Values(found), func(a, b workspace.Found) int { return cmp.Compare(a.NameInApp(), b.NameInApp()) })
	versions := workspace.V8Names{}
	return convert(found, func(f workspace.Found) object {
		problem := strings.Join(f.EntryProblems(), "; ")
		if f.Err != nil {
			problem = f.Err.Error()
		}
		return inApp(f, object{
			"v8": versions.Of(f), "bytes": f.Size, "problem": safetext.Line(problem), "location": protocol.Location{URI: s.uriOf(firstPageOf(f.Ref))},
		})
	}), nil
}

// errEnough ends a search that has all the rows it may give.
var errEnough = errors.New("enough")

// gather collects the rows that a question about each cache gives, until there are most.
func (s *server) gather(ctx context.Context, found []workspace.Found, most int, ask func(context.Context, *linker) ([]object, error)) (any, error) {
	all := []object{}
	err := workspace.Ask(ctx, s.caches, found, func(ctx context.Context, f workspace.Found, snapshot *workspace.Snapshot) ([]object, error) {
		l := s.link(ctx, firstPageOf(f.Ref), snapshot)
		rows, err := ask(ctx, l)
		for _, row := range rows {
			row["edition"] = l.editionName()
		}
		return rows, err
	}, func(f workspace.Found, rows []object) error {
		for _, row := range rows {
			if all = append(all, inApp(f, row)); len(all) == most {
				return errEnough
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return all, err
}

func (s *server) searchAll(ctx context.Context, found []workspace.Found, rest arguments) (any, error) {
	var text string
	view := viewArgument{View: listing.CodeView}
	if err := rest.parse(1, &text, &view); err != nil {
		return nil, err
	}
	busyWith(ctx, "Searching an app's V8 code caches")
	return s.gather(ctx, found, explore.MostMatches, func(ctx context.Context, l *linker) ([]object, error) {
		if l.Doc == nil {
			return nil, nil
		}
		// A cache that cannot be decompiled is still searched.
		searched := view.in(ctx, l)
		if l.Doc.Ready(ctx, searched) != nil {
			searched = listing.CodeView
		}
		matches, err := l.Doc.Search(ctx, searched, text)
		return convert(matches, l.matchRow), err
	})
}

func (s *server) overview(ctx context.Context, u uri.URI, _ arguments) (any, error) {
	scope, err := s.parseScope(u)
	if err != nil {
		return nil, err
	}
	busyWith(ctx, "Reading an app's V8 code caches")
	app, err := s.caches.App(ctx, scope)
	if err != nil {
		return nil, err
	}
	facts, err := overview.Facts(ctx, app, overview.Options{})
	places := s.placeFinder()
	return convert(facts, func(fact overview.Fact) object {
		file := fact.At.File
		row := object{
			"kind": fact.Kind, "value": safetext.Line(fact.Value), "detail": safetext.Line(fact.Detail),
			"computed": fact.Computed, "inferred": fact.Inferred, "function": safetext.Line(fact.At.Label),
			"options": convert(fact.Options, func(option overview.Option) object {
				return object{"name": safetext.Line(option.Name), "value": safetext.Line(option.Value)}
			}),
			"handler": places.locate(ctx, fact.Handler), "location": places.locate(ctx, fact.At),
			"file": uri.File(file.Path), "entry": file.Entry, "path": safetext.Line(file.Name), "package": safetext.Line(fact.At.Package),
		}
		if l := places.open(ctx, fact.At); l != nil {
			if row["edition"] = l.editionName(); l.Doc != nil && fact.At.Function >= 0 {
				row["function"] = l.Doc.Label(fact.At.Function)
			}
		}
		return row
	}), cmp.Or(err, ctx.Err())
}

// A placeFinder turns the places of an app into locations, and opens each cache once.
type placeFinder struct {
	*server
	opened map[workspace.Ref]*linker
}

func (s *server) placeFinder() placeFinder { return placeFinder{s, map[workspace.Ref]*linker{}} }

// open returns nil unless a place is in a cache.
func (p placeFinder) open(ctx context.Context, at modules.Place) *linker {
	if at.File == nil || at.Function < 0 || at.File.IsScript {
		return nil
	}
	ref := workspace.Ref{Path: at.File.Path, Entry: at.File.Entry}
	if p.opened[ref] == nil {
		p.opened[ref], _ = p.openPage(ctx, firstPageOf(ref), p.caches.Visit) // it fails only if ctx ends
	}
	return p.opened[ref]
}

// locate leads to the container for a script inside one, and is nil for nowhere.
func (p placeFinder) locate(ctx context.Context, at modules.Place) *protocol.Location {
	switch l := p.open(ctx, at); {
	case l != nil:
		return l.javaScriptLocation(ctx, at.Function, int(at.Offset))
	case at.File == nil:
		return nil
	case at.File.IsScript && at.File.Entry == "":
		start := protocol.Position{Line: uint32(max(at.Line-1, 0)), Character: uint32(max(at.Column-1, 0))}
		return &protocol.Location{URI: uri.File(at.File.Path), Range: protocol.Range{Start: start, End: start}}
	case at.File.IsScript:
		return &protocol.Location{URI: p.uriOf(firstPageOf(workspace.Ref{Path: at.File.Path}))}
	}
	return &protocol.Location{URI: p.uriOf(firstPageOf(workspace.Ref{Path: at.File.Path, Entry: at.File.Entry}))}
}

// codeLocation returns where a view shows an instruction or, for offset -1, a function; nil if it does not.
func (l *linker) codeLocation(ctx context.Context, function, offset int, view listing.View) *protocol.Location {
	if l == nil || l.Doc == nil || function < 0 || function >= len(l.Doc.Functions) || l.ready(ctx, view) != nil {
		return nil
	}
	if at, ok := l.Doc.LocationOf(function, offset, view); ok {
		return l.location(at)
	}
	return nil
}

func (s *server) didChangeFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) (any, error) {
	s.changeFolders(params.Event.Added, params.Event.Removed)
	return nil, nil
}

func (s *server) changeFolders(added, removed []protocol.WorkspaceFolder) {
	paths := func(folders []protocol.WorkspaceFolder) (paths []string) {
		for _, folder := range folders {
			if folder.URI.IsFile() {
				paths = append(paths, folder.URI.FsPath())
			}
		}
		return paths
	}
	s.caches.ChangeFolders(paths(added), paths(removed))
}
