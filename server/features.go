package server

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
)

// ask answers a question about a page of a cache; any other page has no answer.
func (s *server) ask(ctx context.Context, u uri.URI, answer func(l *linker) (any, error)) (any, error) {
	l, err := s.openReady(ctx, u)
	if err != nil || l.Doc == nil || !l.Doc.HasPage(l.ref.Page) {
		return nil, err
	}
	return answer(l)
}

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		markdown, at := l.Doc.Hover(l.ref.Page, fromPosition(params.Position))
		if markdown == "" {
			return nil, nil
		}
		contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}
		if !s.client.Load().readsMarkdown() {
			contents.Kind, contents.Value = protocol.MarkupKindPlainText, plainText(markdown)
		}
		return &protocol.Hover{Contents: contents, Range: new(toRange(at))}, nil
	})
}

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) (any, error) {
	l, err := s.openReady(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	position := fromPosition(params.Position)
	if l.Doc != nil {
		busyWith(ctx, "Finding a definition")
		if at, ok := s.caches.Definition(ctx, l.Snapshot, l.ref.Page, position); ok {
			return []*protocol.Location{l.place(at)}, nil
		}
		if found := l.Doc.Definitions(ctx, l.ref.Page, position); len(found) > 0 {
			return convert(found, l.location), nil
		}
	} else if entry, ok := l.sheet(l.ref.Page).EntryAt(position); ok {
		inside, err := s.openPage(ctx, l.ref.inside(l.Index.Entries[entry].Name), s.caches.Get)
		if err != nil {
			return nil, err
		}
		return []*protocol.Location{inside.location(explore.Location{})}, nil
	}
	return nil, nil
}

func (s *server) references(ctx context.Context, params *protocol.ReferenceParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		busyWith(ctx, "Finding references")
		found, err := s.caches.References(ctx, l.Snapshot, l.ref.Page, fromPosition(params.Position), params.Context.IncludeDeclaration)
		return convert(found, l.place), err
	})
}

func (s *server) highlights(ctx context.Context, params *protocol.DocumentHighlightParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		found, err := l.Doc.Highlights(ctx, l.ref.Page, fromPosition(params.Position))
		return convert(found, func(at explore.Location) protocol.DocumentHighlight {
			return protocol.DocumentHighlight{Range: toRange(at.Range), Kind: protocol.DocumentHighlightKindText}
		}), err
	})
}

func (s *server) folds(ctx context.Context, params *protocol.FoldingRangeParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		return convert(l.Doc.Folds(l.ref.Page), func(block explore.Block) protocol.FoldingRange {
			return protocol.FoldingRange{StartLine: uint32(block.First), EndLine: uint32(block.Last)}
		}), nil
	})
}

func (s *server) hints(ctx context.Context, params *protocol.InlayHintParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		hints := l.Doc.Hints(l.ref.Page, int(params.Range.Start.Line), int(params.Range.End.Line)+1)
		return convert(hints, func(hint explore.Hint) protocol.InlayHint {
			return protocol.InlayHint{Position: toPosition(hint.Row, hint.Column), Label: protocol.String(hint.Text), PaddingLeft: new(true)}
		}), nil
	})
}
