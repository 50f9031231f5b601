package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

// linker is one request's view of a page. It turns locations in that cache into LSP's.
type linker struct {
	*server
	*workspace.Snapshot
	ref  pageRef
	uris map[explore.Page]uri.URI
	// request ends the writing of listing files, which naming a page may start.
	request context.Context
	// isStale is set if the client has an older text of the page, and isRebuilt if that is of other bytes.
	isStale, isRebuilt bool
	// others are the linkers of the other caches that the request leads to.
	others map[*workspace.Snapshot]*linker
}

// getter is one of the workspace's ways to come by a snapshot.
type getter func(context.Context, workspace.Ref) (*workspace.Snapshot, error)

// open returns the cache behind a URI, loading it if need be.
func (s *server) open(ctx context.Context, u uri.URI) (*linker, error) {
	ref, err := s.parsePage(u)
	if err != nil {
		return nil, err
	}
	l, err := s.openPage(ctx, ref, s.caches.Get)
	if err != nil {
		return nil, err
	}
	// A request may see a change before the watcher does, or where nothing can be watched.
	if tab, isStale := s.tabs.compare(u, l.Edition()); isStale {
		if l.isStale, l.isRebuilt = true, !tab.edition.HasBytesOf(l.Edition()); !tab.isTold {
			s.refresh(u, ref)
		}
	}
	return l, nil
}

// openReady is open for a request about what is on the page.
func (s *server) openReady(ctx context.Context, u uri.URI) (*linker, error) {
	l, err := s.open(ctx, u)
	if err != nil {
		return nil, err
	}
	return l.readyOrFailed(ctx)
}

func (l *linker) busyDecompiling(ctx context.Context) {
	busyWith(ctx, "Decompiling "+safetext.Line(path.Base(cmp.Or(l.ref.Entry, l.ref.file.Path()))))
}

// ready prepares a view, which for JavaScript takes time. Only then is it known which page a module has.
func (l *linker) ready(ctx context.Context, view listing.View) error {
	if l.Doc == nil {
		return nil
	}
	if !l.Doc.IsReady(view) {
		l.busyDecompiling(ctx)
		defer l.caches.Trim()
		if err := l.Doc.Ready(ctx, view); err != nil {
			return err
		}
	}
	if wanted := l.ref.module; wanted.id != "" && view == l.ref.View {
		page, ok := l.Doc.PageOfSection(func(s listing.Section) bool { return s.Part == wanted.part && idOf(s.Module.Path) == wanted.id })
		if l.ref.Number = page.Number; !ok {
			l.ref.Number = -1
		}
	}
	return nil
}

// bestView is the view of the JavaScript to lead to: the restored one if the code was built.
func (l *linker) bestView(ctx context.Context) listing.View {
	if l.Doc == nil {
		return listing.JavaScriptView
	}
	l.busyDecompiling(ctx)
	defer l.caches.Trim()
	return l.Doc.BestView(ctx)
}

// viewShowing is bestView, unless restoring has removed an instruction's code.
func (l *linker) viewShowing(ctx context.Context, function, offset int) listing.View {
	view := l.bestView(ctx)
	if l.codeLocation(ctx, function, offset, view) == nil {
		return listing.JavaScriptView
	}
	return view
}

// javaScriptLocation returns where the JavaScript has an instruction or, for offset -1, a function; nil if nowhere.
func (l *linker) javaScriptLocation(ctx context.Context, function, offset int) *protocol.Location {
	if l == nil {
		return nil
	}
	return l.codeLocation(ctx, function, offset, l.viewShowing(ctx, function, offset))
}

// refAt names another page of the same cache.
func (l *linker) refAt(page explore.Page) pageRef {
	ref := l.ref
	ref.Page, ref.comparing, ref.module = page, comparing{}, moduleRef{}
	// The first page, which is the entry's, is named before anything is restored.
	if l.Doc != nil && page.Number > 0 {
		ref.module = moduleRefOf(l.Doc.SectionOf(page))
	}
	return ref
}

// readyOrFailed makes a view that cannot be prepared a page that says why.
func (l *linker) readyOrFailed(ctx context.Context) (*linker, error) {
	if err := l.ready(ctx, l.ref.View); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		l.Snapshot = l.Failed(err)
	}
	return l, nil
}

func (s *server) openPage(ctx context.Context, ref pageRef, get getter) (*linker, error) {
	snapshot, err := get(ctx, ref.Ref)
	if err != nil {
		return nil, err
	}
	if ref.part != "" {
		snapshot = snapshot.Failed(errors.New("this page is a comparison: open one of the caches first"))
	} else if ref.lost != "" && snapshot.Failure == nil {
		snapshot = snapshot.Failed(fmt.Errorf("%s %w the entry of this page", ref.Path, workspace.ErrNoEntry))
	}
	return s.link(ctx, ref, snapshot), nil
}

func (s *server) link(ctx context.Context, ref pageRef, snapshot *workspace.Snapshot) *linker {
	return &linker{server: s, Snapshot: snapshot, ref: ref, uris: map[explore.Page]uri.URI{}, request: ctx}
}

// in returns the linker of a cache that the request has led to.
func (l *linker) in(snapshot *workspace.Snapshot) *linker {
	if snapshot.Ref() == l.Ref() {
		return l
	}
	if l.others == nil {
		l.others = map[*workspace.Snapshot]*linker{}
	}
	if l.others[snapshot] == nil {
		ref := firstPageOf(snapshot.Ref())
		if ref.Path == l.ref.Path {
			ref.file = l.ref.file
		}
		l.others[snapshot] = l.link(l.request, ref, snapshot)
	}
	return l.others[snapshot]
}

// editionName changes whenever the cache's pages may have, and so says whether a location still holds.
func (l *linker) editionName() string {
	digest := sha256.Sum256(fmt.Append(nil, l.Edition()))
	return hex.EncodeToString(digest[:8])
}

func (l *linker) place(at workspace.Place) *protocol.Location {
	return l.in(at.Snapshot).location(at.Location)
}

func (l *linker) sheet(page explore.Page) explore.Sheet {
	switch {
	case l.Doc != nil:
		return l.Doc.Sheet(page)
	case l.Index != nil:
		return explore.IndexSheet(l.Index)
	case l.Script != nil:
		return explore.ScriptSheet(l.Script)
	}
	return explore.MessageSheet(l.Failure.Error())
}

func (l *linker) pageURI(page explore.Page) uri.URI {
	if _, known := l.uris[page]; !known {
		if l.settings.Load().ListingFiles {
			l.uris[page] = l.listingFile(page)
		} else {
			l.uris[page] = l.uriOf(l.refAt(page))
		}
	}
	return l.uris[page]
}

// uriOf names a page without loading its cache.
func (s *server) uriOf(ref pageRef) uri.URI {
	if ref.Entry == "" && ref.lost == "" && ref.Page == (explore.Page{}) && !s.settings.Load().VirtualFirstPage {
		return ref.file
	}
	return ref.virtualURI()
}

func (l *linker) location(at explore.Location) *protocol.Location {
	if at.Path != "" {
		return &protocol.Location{URI: uri.File(at.Path), Range: toRange(at.Range)}
	}
	return &protocol.Location{URI: l.pageURI(at.Page), Range: toRange(at.Range)}
}

func toRange(r explore.Range) protocol.Range {
	return protocol.Range{Start: toPosition(r.Row, r.Start), End: toPosition(r.Row, r.End)}
}

func toPosition(row, column int) protocol.Position {
	return protocol.Position{Line: uint32(row), Character: uint32(column)}
}

func fromPosition(p protocol.Position) explore.Position {
	return explore.Position{Row: int(p.Line), Column: int(p.Character)}
}

func plainMessage(err error) string { return safetext.Line(err.Error()) }

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
