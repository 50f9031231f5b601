package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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

// containerProblems has a row for each part of a container that could not be read, and so may hold more caches.
func (s *server) containerProblems(ctx context.Context, found []workspace.Found) (rows []object) {
	holders := map[string]workspace.Found{}
	for _, f := range found {
		if f.Err == nil && f.Entry != "" {
			holders[f.Path] = f
		}
	}
	readable := slices.DeleteFunc(slices.Clone(found), func(f workspace.Found) bool { return f.Err != nil || f.Entry == "" })
	for _, unread := range workspace.ContentsOf(ctx, readable, nil).Unread {
		holder := holders[unread.At.File.Path]
		rows = append(rows, object{
			"file": uri.File(holder.Path), "entry": "", "path": safetext.Line(path.Clean(strings.TrimSuffix(holder.Name, strings.TrimPrefix(holder.Entry, "/")))),
			"v8": "", "bytes": 0, "problem": safetext.Line(unread.Reason), "isContainer": true,
			"location": protocol.Location{URI: s.uriOf(firstPageOf(workspace.Ref{Path: holder.Path}))},
		})
	}
	return rows
}

// errEnough ends a search that has all the rows it may give.
var errEnough = errors.New("enough")

func (s *server) searchAll(ctx context.Context, found []workspace.Found, rest arguments) (any, error) {
	var text string
	var withUnread bool
	view := viewArgument{View: listing.CodeView}
	if err := rest.parse(1, &text, &view, &withUnread); err != nil {
		return nil, err
	}
	busyWith(ctx, "Searching an app's V8 code caches")
	type answer struct{ hits, unread []object }
	all := answer{[]object{}, s.containerProblems(ctx, found)}
	err := workspace.Ask(ctx, s.caches, found, func(ctx context.Context, f workspace.Found, snapshot *workspace.Snapshot) (a answer, err error) {
		l := s.link(ctx, firstPageOf(f.Ref), snapshot)
		searched := view.in(ctx, l)
		// A cache that cannot be decompiled is still searched.
		if l.ready(ctx, searched) != nil {
			searched = listing.CodeView
		}
		if problem := l.unsearched(ctx, searched); problem != "" {
			a.unread = append(a.unread, inApp(f, object{"problem": problem, "location": protocol.Location{URI: s.uriOf(l.ref)}}))
		}
		if l.Doc == nil {
			return a, nil
		}
		matches, err := l.Doc.Search(ctx, searched, text)
		for _, match := range matches {
			row := inApp(f, l.matchRow(match))
			row["edition"], a.hits = l.editionName(), append(a.hits, row)
		}
		return a, err
	}, func(_ workspace.Found, a answer) error {
		all.hits, all.unread = append(all.hits, a.hits...), append(all.unread, a.unread...)
		if len(all.hits) >= explore.MostMatches {
			all.hits = all.hits[:explore.MostMatches]
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if withUnread {
		return append(all.hits, all.unread...), nil
	}
	return all.hits, nil
}

// unsearched says what of a cache a view lacks; "" if nothing.
func (l *linker) unsearched(ctx context.Context, view listing.View) string {
	if err := l.requireCache(); err != nil {
		return plainMessage(err)
	}
	if len(l.Doc.Problems()) > 0 {
		return "it is damaged, or only partly decoded"
	}
	if !view.IsJavaScript() {
		return ""
	}
	switch form, err := l.Doc.Form(ctx, view); {
	case err != nil:
		return plainMessage(err)
	case len(form.GivenUp) > 0:
		return fmt.Sprintf("functions that could not be decompiled: %d", len(form.GivenUp))
	case form.Restored != nil && len(form.Restored.Remains) > 0:
		return safetext.Line("not undone: " + strings.Join(form.Restored.Remains, ", "))
	}
	return ""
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
