package server

import (
	"bytes"
	"context"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

func (s *server) content(ctx context.Context, params *protocol.TextDocumentContentParams) (any, error) {
	ref, err := s.parsePage(params.URI)
	if err != nil {
		return nil, err
	}
	l, err := s.show(ctx, params.URI, ref)
	if err != nil {
		return nil, err
	}
	if ref.part != "" {
		if _, err := s.caches.Show(ctx, ref.old); err != nil {
			return nil, err
		}
		text, err := l.comparisonText(ctx)
		return object{"text": strings.ToValidUTF8(text, "\uFFFD")}, err
	}
	return s.heavily(ctx, func() (any, error) {
		text, err := l.pageText(ctx, l.ref.Page, `{"text":"`, appendAsJSON)
		if err != nil {
			return nil, err
		}
		s.afterReply(ctx, "diagnostics", func() { l.afterReading(params.URI) })
		return jsonrpc2.RawMessage(append(text, `"}`...)), nil
	})
}

// show opens a page that the client is about to get, and will then hear of changes to.
func (s *server) show(ctx context.Context, u uri.URI, ref pageRef) (*linker, error) {
	// The tab comes first, so that a change during a long load is not missed.
	before := s.opened(u, ref)
	l, err := s.openPage(ctx, ref, s.caches.Show)
	if err != nil {
		return nil, err
	}
	if l, err = l.readyOrFailed(ctx); err != nil {
		return nil, err
	}
	s.tabs.change(u, func(tab *tab) { tab.edition, tab.isRead = l.Edition(), true })
	if before.lacksTokens {
		s.afterReply(ctx, "refresh", s.refreshTokens)
	}
	return l, nil
}

// pageText builds a page's text from a start and its lines, in the form that add gives them.
func (l *linker) pageText(ctx context.Context, page explore.Page, start string, add func(text, line []byte) []byte) ([]byte, error) {
	if err := l.ready(ctx, page.View); err != nil {
		return nil, err
	}
	sheet := l.sheet(page)
	defer sheet.Close()
	return sheet.AppendLines(ctx, start, func(text, line []byte, row int) []byte {
		// At the end of a line, the notice moves nothing.
		if row == 0 && l.Missing != nil {
			line = append(bytes.Clone(line), "   ; "+l.missingMessage()...)
		}
		return add(text, line)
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
func (l *linker) afterReading(u uri.URI) {
	l = l.link(l.ctx, l.ref, l.Snapshot)
	l.publishDiagnostics(u)
	l.tellOfUnwatched()
	l.Prepare(l.ctx)
	l.caches.Trim()
}

func (s *server) links(ctx context.Context, params *protocol.DocumentLinkParams) (any, error) {
	l, err := s.openReady(ctx, params.TextDocument.URI)
	// A link's target must exist, and writing every listing file for that would be waste.
	if err != nil || s.settings.Load().ListingFiles {
		return nil, err
	}
	links := []protocol.DocumentLink{}
	link := func(at explore.Range, target uri.URI) {
		links = append(links, protocol.DocumentLink{Range: toRange(at), Target: &target})
	}
	if l.Doc != nil {
		err = l.Doc.Links(ctx, l.ref.Page, func(at explore.Range, page explore.Page) { link(at, l.pageURI(page)) })
		return links, err
	}
	err = l.sheet(l.ref.Page).Links(ctx, func(at explore.Range, span listing.Span) {
		if span.Subject.Kind == listing.AboutEntry {
			link(at, s.uriOf(l.ref.inside(l.Index.Entries[span.Subject.A].Name)))
		}
	})
	return links, err
}
