package server

import (
	"os"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/workspace"
)

// diagnosed remembers the pages that have diagnostics, so that they can be cleared.
// Its lock is held while sending, so that the client's last word on a page is the right one.
type diagnosed struct {
	mu    sync.Mutex
	pages map[workspace.Ref]map[uri.URI]bool
}

// publishDiagnostics gives each page its findings, and the one that was read, which
// the client knows as u, its own even if there are none.
func (l *linker) publishDiagnostics(u uri.URI) {
	edition := l.Edition()
	byPage := l.diagnostics(u)
	l.diagnosed.mu.Lock()
	defer l.diagnosed.mu.Unlock()
	if tab, isOpen := l.tabs.get(u); !isOpen || tab.edition != edition {
		return
	}
	for page, diagnostics := range byPage {
		if len(diagnostics) > 0 {
			if l.diagnosed.pages[l.ref.Ref] == nil {
				l.diagnosed.pages[l.ref.Ref] = map[uri.URI]bool{}
			}
			l.diagnosed.pages[l.ref.Ref][page] = true
		}
		l.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: page, Diagnostics: diagnostics})
	}
}

func (l *linker) diagnostics(u uri.URI) map[uri.URI][]protocol.Diagnostic {
	byPage := map[uri.URI][]protocol.Diagnostic{u: {}}
	add := func(page uri.URI, at explore.Range, isError bool, message string) {
		severity := protocol.DiagnosticSeverityWarning
		if isError {
			severity = protocol.DiagnosticSeverityError
		}
		byPage[page] = append(byPage[page], protocol.Diagnostic{
			Range: toRange(at), Severity: severity, Source: protocol.NewOptional("jscls"), Message: protocol.String(message),
		})
	}
	top := explore.Range{End: 1}
	switch {
	case l.Missing != nil:
		add(u, top, true, l.missingMessage())
	case l.Doc != nil:
		l.uris[l.ref.Page] = u
		for _, found := range l.Doc.Diagnostics(l.ref.View) {
			add(l.pageURI(found.Page), found.Range, found.IsError, found.Message)
		}
	case l.Index != nil:
		for _, problem := range l.Index.Problems {
			add(u, top, true, problem)
		}
	case l.Script == nil:
		add(u, top, true, plainMessage(l.Failure))
	}
	return byPage
}

func (l *linker) missingMessage() string {
	if l.isEmptied() {
		return "empty on disk, and shown as it last was"
	}
	return "gone from disk, and shown as it last was: " + plainMessage(l.Missing)
}

// isEmptied tells a file that a build has begun to write from one that is gone.
func (l *linker) isEmptied() bool {
	if l.Missing == nil {
		return false
	}
	info, err := os.Stat(l.ref.Path)
	return err == nil && info.Size() == 0
}

func (s *server) clearDiagnostics(ref workspace.Ref, which func(uri.URI) bool) {
	s.diagnosed.mu.Lock()
	defer s.diagnosed.mu.Unlock()
	pages := s.diagnosed.pages[ref]
	for page := range pages {
		if which(page) {
			delete(pages, page)
			s.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: page, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	if len(pages) == 0 {
		delete(s.diagnosed.pages, ref)
	}
}
