package server

import (
	"context"
	"math"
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
		text, err := l.sheet(l.ref.Page).Text(ctx)
		if err != nil {
			return nil, err
		}
		s.afterReading(params.URI, l)
		return textResult(text), nil
	})
}

// textResult wraps a page in JSON. A page is valid UTF-8 with no control characters
// but line breaks, which makes this several times faster than a general encoder.
func textResult(text []byte) jsonrpc2.RawMessage {
	out := append(make([]byte, 0, len(text)+len(text)/16+16), `{"text":"`...)
	copied := 0
	for i, b := range text {
		if b != '\n' && b != '"' && b != '\\' {
			continue
		}
		if b == '\n' {
			b = 'n'
		}
		out, copied = append(append(out, text[copied:i]...), '\\', b), i+1
	}
	return append(append(out, text[copied:]...), `"}`...)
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

// tokenTypes has, for each listing.Style, a standard type that default themes colour.
var tokenTypes = [...]string{
	listing.Comment: "comment", listing.Keyword: "keyword", listing.Number: "number", listing.String: "string",
	listing.Type: "type", listing.Property: "property", listing.FunctionName: "function", listing.Constant: "enumMember",
	listing.Register: "variable", listing.Parameter: "parameter", listing.Label: "macro", listing.Doubtful: "regexp",
}

func (s *server) allTokens(ctx context.Context, params *protocol.SemanticTokensParams) (any, error) {
	l, err := s.open(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return s.heavily(ctx, func() (any, error) { return l.tokens(ctx, 0, math.MaxInt) })
}

func (s *server) tokensInRange(ctx context.Context, params *protocol.SemanticTokensRangeParams) (any, error) {
	l, err := s.open(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	first, end := rowsOf(params.Range)
	return l.tokens(ctx, first, end)
}

func rowsOf(r protocol.Range) (first, end int) {
	return int(r.Start.Line), int(r.End.Line) + int(min(r.End.Character, 1))
}

func (l *linker) tokens(ctx context.Context, first, end int) (any, error) {
	data := []uint32{}
	var previous explore.Range
	err := l.sheet(l.ref.Page).Spans(ctx, first, end, func(at explore.Range, span listing.Span) {
		if at.Row != previous.Row {
			previous.Start = 0
		}
		data = append(data, uint32(at.Row-previous.Row), uint32(at.Start-previous.Start), uint32(at.End-at.Start), uint32(span.Style), 0)
		previous = at
	})
	return &protocol.SemanticTokens{Data: data}, err
}

func (s *server) links(ctx context.Context, params *protocol.DocumentLinkParams) (any, error) {
	l, err := s.open(ctx, params.TextDocument.URI)
	// A link's target must exist, and writing every listing file for that would be waste.
	if err != nil || s.settings.Load().ListingFiles {
		return nil, err
	}
	return s.heavily(ctx, func() (any, error) {
		links := []protocol.DocumentLink{}
		err := l.sheet(l.ref.Page).Spans(ctx, 0, math.MaxInt, func(at explore.Range, span listing.Span) {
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
	})
}

func (l *linker) entryRef(index int) pageRef {
	return pageRef{cacheRef: cacheRef{l.ref.path, index + 1}, file: l.ref.file}
}
