package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

// errEnough ends a search that has all the rows it may give.
var errEnough = errors.New("enough")

// findings are the rows of a search, and those that say where it could not look.
type findings struct{ hits, unread []object }

func (all *findings) add(more findings) error {
	all.hits, all.unread = append(all.hits, more.hits...), append(all.unread, more.unread...)
	if len(all.hits) >= explore.MostMatches {
		all.hits = all.hits[:explore.MostMatches]
		return errEnough
	}
	return nil
}

func (s *server) searchAll(ctx context.Context, found []workspace.Found, rest arguments) (any, error) {
	var text string
	var isWhole bool
	view := viewArgument{View: listing.CodeView}
	if err := rest.parse(1, &text, &view, &isWhole); err != nil {
		return nil, err
	}
	busyWith(ctx, "Searching an app's V8 code caches")
	all := findings{[]object{}, s.containerProblems(ctx, found)}
	err := workspace.Ask(ctx, s.caches, found, func(ctx context.Context, f workspace.Found, snapshot *workspace.Snapshot) (findings, error) {
		return s.link(ctx, firstPageOf(f.Ref), snapshot).searchCache(ctx, f, view, text)
	}, func(_ workspace.Found, more findings) error { return all.add(more) })
	if err == nil && isWhole && view.IsJavaScript() {
		err = s.searchPackedScripts(ctx, found, text, &all)
	}
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if isWhole {
		return append(all.hits, all.unread...), nil
	}
	return all.hits, nil
}

func (l *linker) searchCache(ctx context.Context, f workspace.Found, view viewArgument, text string) (own findings, err error) {
	searched := view.in(ctx, l)
	// A cache that cannot be decompiled is still searched.
	if l.ready(ctx, searched) != nil {
		searched = listing.CodeView
	}
	if problem := l.unsearched(ctx, searched); problem != "" {
		own.unread = append(own.unread, inApp(f, object{"problem": problem, "location": protocol.Location{URI: l.uriOf(l.ref)}}))
	}
	if l.Doc == nil {
		return own, nil
	}
	matches, err := l.Doc.Search(ctx, searched, text)
	for _, match := range matches {
		row := inApp(f, l.matchRow(match))
		row["edition"], own.hits = l.editionName(), append(own.hits, row)
	}
	return own, err
}

// searchPackedScripts looks where an editor's own search cannot: at the plain scripts in the caches' containers.
func (s *server) searchPackedScripts(ctx context.Context, found []workspace.Found, text string, all *findings) error {
	places := containersOf(found)
	files, _ := workspace.Files(ctx, slices.Sorted(maps.Keys(places))) // containerProblems has what is unread
	files = slices.DeleteFunc(files, func(f workspace.AppFile) bool { return !parse.IsScriptName(f.Entry) })
	inPackage := func(f workspace.AppFile) int { return min(strings.Count(f.Entry, "node_modules/"), 1) }
	slices.SortStableFunc(files, func(a, b workspace.AppFile) int { return inPackage(a) - inPackage(b) })
	for _, f := range files {
		name := f.NameInApp
		if f.Path != found[0].Root {
			name = path.Join(places[f.Path], f.Entry)
		}
		if err := errors.Join(ctx.Err(), all.add(s.searchScript(ctx, f, name, text))); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *server) searchScript(ctx context.Context, f workspace.AppFile, name, text string) (own findings) {
	inFile := func(row object) object {
		row["file"], row["entry"], row["path"] = uri.File(f.Path), f.Entry, safetext.Line(name)
		return row
	}
	script, err := f.Read()
	if err != nil {
		return findings{unread: []object{inFile(object{"problem": plainMessage(err), "location": nil})}}
	}
	l := s.link(ctx, firstPageOf(f.Ref), &workspace.Snapshot{Script: script})
	return findings{hits: convert(explore.SearchScript(script, text), func(match explore.Match) object { return inFile(l.matchRow(match)) })}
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
