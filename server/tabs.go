package server

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

// mostTabs is more pages than an editor has open. Beyond it, a client that never
// closes any stops hearing of the one that it read longest ago.
const mostTabs = 2000

// tabs are the pages that the client has read, by the URIs under which it has them.
type tabs struct {
	mu    sync.Mutex
	byURI map[uri.URI]*tab
	reads int
}

type tab struct {
	pageRef
	edition workspace.Edition
	isRead  bool // and so has an edition
	// isTold is set once the client has been asked to read the page again.
	isTold bool
	// lacksTokens is set if a request for them was refused since the last reading.
	lacksTokens bool
	readAt      int
}

func (t *tabs) get(u uri.URI) (tab, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if found := t.byURI[u]; found != nil {
		return *found, true
	}
	return tab{}, false
}

// open notes that the client reads a page. It returns the tab as it was, and any to close.
func (t *tabs) open(u uri.URI, ref pageRef) (before tab, oldest uri.URI) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byURI[u] != nil {
		before = *t.byURI[u]
	}
	t.reads++
	t.byURI[u] = &tab{pageRef: ref, readAt: t.reads}
	if len(t.byURI) > mostTabs {
		oldest = slices.MinFunc(slices.Collect(maps.Keys(t.byURI)), func(a, b uri.URI) int { return t.byURI[a].readAt - t.byURI[b].readAt })
	}
	return before, oldest
}

// compare reports whether the client has another edition of a page, which the caller
// then tells it unless the tab says that this was done.
func (t *tabs) compare(u uri.URI, edition workspace.Edition) (before tab, isStale bool) {
	t.change(u, func(tab *tab) {
		before, isStale = *tab, tab.isRead && tab.edition != edition
		tab.isTold = tab.isTold || isStale
	})
	return before, isStale
}

func (t *tabs) change(u uri.URI, change func(*tab)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tab := t.byURI[u]; tab != nil {
		change(tab)
	}
}

func (t *tabs) of(ref workspace.Ref) map[uri.URI]pageRef {
	t.mu.Lock()
	defer t.mu.Unlock()
	pages := map[uri.URI]pageRef{}
	for u, tab := range t.byURI {
		if tab.Ref == ref || tab.old == ref {
			pages[u] = tab.pageRef
		}
	}
	return pages
}

// last is the page that was read last. If there is none, it has only a view: the JavaScript.
func (t *tabs) last() pageRef {
	t.mu.Lock()
	defer t.mu.Unlock()
	ref, readAt := pageRef{Page: explore.Page{View: listing.JavaScriptView}}, 0
	for _, tab := range t.byURI {
		if tab.readAt > readAt && tab.part == "" {
			ref, readAt = tab.pageRef, tab.readAt
		}
	}
	return ref
}

func (t *tabs) showsFile(path string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tab := range t.byURI {
		if workspace.IsSamePath(tab.Path, path) {
			return true
		}
	}
	return false
}

func (t *tabs) remove(u uri.URI) (ref pageRef, wasOpen bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tab := t.byURI[u]
	if tab == nil {
		return ref, false
	}
	delete(t.byURI, u)
	return tab.pageRef, true
}

// opened notes that the client is given a page under a URI.
func (s *server) opened(u uri.URI, ref pageRef) tab {
	before, oldest := s.tabs.open(u, ref)
	if oldest != "" {
		s.closeTab(oldest)
	}
	if before.Path != "" && before.Ref != ref.Ref {
		s.release(before.Ref)
	}
	return before
}

func (s *server) closeTab(u uri.URI) {
	if ref, wasOpen := s.tabs.remove(u); wasOpen {
		s.clearDiagnostics(ref.Ref, func(page uri.URI) bool { return page == u })
		s.release(ref.Ref)
		if ref.part != "" {
			s.release(ref.old)
		}
	}
}

// release lets go of a cache if none of its pages is open.
func (s *server) release(ref workspace.Ref) {
	if len(s.tabs.of(ref)) == 0 {
		s.clearDiagnostics(ref, func(uri.URI) bool { return true })
		s.caches.Hide(ref)
	}
}

func (s *server) close(_ context.Context, u uri.URI, _ arguments) (any, error) {
	s.closeTab(u)
	return nil, nil
}

func (s *server) didClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) (any, error) {
	s.closeTab(params.TextDocument.URI)
	return nil, nil
}

// cacheChanged tells the client to read a cache's pages again.
func (s *server) cacheChanged(ref workspace.Ref) {
	if s.phase.Load() != running || s.ctx.Err() != nil {
		return
	}
	s.clearDiagnostics(ref, func(uri.URI) bool { return true })
	for u, page := range s.tabs.of(ref) {
		s.tabs.change(u, func(tab *tab) { tab.isTold = true })
		s.refresh(u, page)
	}
	s.refreshTokens()
	if s.client.Load().Workspace.InlayHint.RefreshSupport {
		s.call("workspace/inlayHint/refresh", nil)
	}
}

func (s *server) refresh(u uri.URI, ref pageRef) {
	if _, isListing := s.listings.pageOf(u); isListing {
		s.background("refresh", func() { s.showListing(ref, false) })
	} else {
		s.call("workspace/textDocumentContent/refresh", &protocol.TextDocumentContentRefreshParams{URI: u})
	}
}

func (s *server) refreshTokens() {
	if s.client.Load().Workspace.SemanticTokens.RefreshSupport {
		s.call("workspace/semanticTokens/refresh", nil)
	}
}

// unwatched is the first reason why changes may go unseen. The user hears of it once, with the next page.
type unwatched struct {
	reason atomic.Pointer[error]
	isTold atomic.Bool
}

func (s *server) notWatched(reason error) {
	s.Logger.Debug("watching", zap.Error(reason))
	// A folder that a build has just removed is watched again when it is back.
	if !errors.Is(reason, fs.ErrNotExist) {
		s.unwatched.reason.CompareAndSwap(nil, &reason)
	}
}

func (s *server) tellOfUnwatched() {
	if reason := s.unwatched.reason.Load(); reason != nil && !s.unwatched.isTold.Swap(true) {
		s.warn("A folder cannot be watched, so a page may show a rebuild only when you next hover or jump in it: " + (*reason).Error())
	}
}
