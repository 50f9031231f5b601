package server

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/base/safetext"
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

func (s *server) tree(ctx context.Context, found []workspace.Found, _ arguments) (any, error) {
	found = slices.SortedStableFunc(slices.Values(found), func(a, b workspace.Found) int { return cmp.Compare(a.NameInApp(), b.NameInApp()) })
	versions := workspace.V8Names{}
	rows := convert(found, func(f workspace.Found) object {
		problem := strings.Join(f.EntryProblems(), "; ")
		if f.Err != nil {
			problem = f.Err.Error()
		}
		return inApp(f, object{
			"v8": versions.Of(f), "bytes": f.Size, "problem": safetext.Line(problem), "location": protocol.Location{URI: s.uriOf(firstPageOf(f.Ref))},
		})
	})
	return append(rows, s.containerProblems(ctx, found)...), nil
}

// containersOf gives the place in the app of each container that some caches are in, by its path.
func containersOf(found []workspace.Found) map[string]string {
	places := map[string]string{}
	for _, f := range found {
		if f.Err == nil && f.Entry != "" {
			places[f.Path] = path.Clean(strings.TrimSuffix(f.Name, strings.TrimPrefix(f.Entry, "/")))
		}
	}
	return places
}

// containerProblems has a row for each part of a container that could not be read, and so may hold more caches.
func (s *server) containerProblems(ctx context.Context, found []workspace.Found) (rows []object) {
	places := containersOf(found)
	readable := slices.DeleteFunc(slices.Clone(found), func(f workspace.Found) bool { return f.Err != nil || f.Entry == "" })
	for _, unread := range workspace.ContentsOf(ctx, readable, nil).Unread {
		holder := unread.At.File.Path
		rows = append(rows, object{
			"file": uri.File(holder), "entry": "", "path": safetext.Line(places[holder]),
			"v8": "", "bytes": 0, "problem": safetext.Line(unread.Reason), "isContainer": true,
			"location": protocol.Location{URI: s.uriOf(firstPageOf(workspace.Ref{Path: holder}))},
		})
	}
	return rows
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
