package server

import (
	"bytes"
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/listing"
)

func (s *server) content(ctx context.Context, params *protocol.TextDocumentContentParams) (any, error) {
	l, err := s.open(ctx, params.URI)
	if err != nil {
		return nil, err
	}
	s.watcher.add(params.URI, l.ref)
	return s.heavily(ctx, func() (any, error) {
		text, err := l.sheet(l.ref.Page).AppendLines(ctx, `{"text":"`, appendAsJSON)
		if err != nil {
			return nil, err
		}
		s.afterReading(params.URI, l)
		return jsonrpc2.RawMessage(append(text, `"}`...)), nil
	})
}

// appendAsJSON adds a line to a JSON string. Lines are valid UTF-8 with no control
// characters, which makes this several times faster than a general encoder.
func appendAsJSON(out, line []byte) []byte {
	if bytes.IndexByte(line, '"') < 0 && bytes.IndexByte(line, '\\') < 0 {
		return append(append(out, line...), `\n`...)
	}
	for _, b := range line {
		if b == '"' || b == '\\' {
			out = append(out, '\\')
		}
		out = append(out, b)
	}
	return append(out, `\n`...)
}

// afterReading does the work that a page's first showing need not wait for.
func (s *server) afterReading(u uri.URI, l *linker) {
	s.background("diagnostics", func() {
		// The reply goes first, as it is what the user is waiting for.
		const headStart = 20 * time.Millisecond
		time.Sleep(headStart)
		l.publishDiagnostics(u)
		if l.doc != nil {
			l.doc.Prepare()
		}
	})
}

// publishDiagnostics gives each page its findings, and the one that was read, which
// the client knows as u, its own even if there are none.
func (l *linker) publishDiagnostics(u uri.URI) {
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
	switch {
	case l.doc != nil:
		l.uris[l.ref.Page] = u
		for _, found := range l.diagnostics() {
			add(l.pageURI(found.Page), found.Range, found.IsError, found.Message)
		}
	case l.index != nil:
		for _, problem := range l.index.Problems {
			add(u, explore.Range{End: 1}, true, problem)
		}
	default:
		add(u, explore.Range{End: 1}, true, plainMessage(l.failure))
	}
	for page, diagnostics := range byPage {
		if len(diagnostics) > 0 {
			l.watcher.diagnosed(l.ref.path, page)
		}
		l.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: page, Diagnostics: diagnostics})
	}
}

// fileChanged tells the client to read a file's pages again.
func (s *server) fileChanged(path string) {
	if s.phase.Load() != running || s.ctx.Err() != nil {
		return
	}
	s.store.forget(path)
	for _, u := range s.watcher.takeDiagnosed(path) {
		s.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}})
	}
	for u, ref := range s.watcher.pagesOf(path) {
		if s.settings.Load().ListingFiles {
			s.background("refresh", func() { s.showListing(ref, false) })
		} else {
			s.call("workspace/textDocumentContent/refresh", &protocol.TextDocumentContentRefreshParams{URI: u})
		}
	}
	abilities := s.client.Load().Workspace
	if abilities.SemanticTokens.RefreshSupport {
		s.call("workspace/semanticTokens/refresh", nil)
	}
	if abilities.InlayHint.RefreshSupport {
		s.call("workspace/inlayHint/refresh", nil)
	}
}

func (s *server) links(ctx context.Context, params *protocol.DocumentLinkParams) (any, error) {
	l, err := s.open(ctx, params.TextDocument.URI)
	// A link's target must exist, and writing every listing file for that would be waste.
	if err != nil || s.settings.Load().ListingFiles {
		return nil, err
	}
	links := []protocol.DocumentLink{}
	err = l.sheet(l.ref.Page).Links(ctx, func(at explore.Range, span listing.Span) {
		switch subject := span.Subject; subject.Kind {
		case listing.AboutView:
			target := l.pageURI(explore.Page{View: listing.View(subject.A), Number: int(subject.B)})
			links = append(links, protocol.DocumentLink{Range: toRange(at), Target: &target})
		case listing.AboutEntry:
			target := s.uriOf(l.entryRef(int(subject.A)), l.snapshot)
			links = append(links, protocol.DocumentLink{Range: toRange(at), Target: &target})
		}
	})
	return links, err
}

func (l *linker) entryRef(index int) pageRef {
	return pageRef{cacheRef: cacheRef{l.ref.path, index + 1}, file: l.ref.file}
}
