package server

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/safetext"
)

// onCache answers a question about a page of a cache; any other page has no answer.
func (s *server) onCache(ctx context.Context, u uri.URI, answer func(l *linker) (any, error)) (any, error) {
	l, err := s.open(ctx, u)
	if err != nil || l.doc == nil || l.ref.Number >= l.doc.PageCount(l.ref.View) {
		return nil, err
	}
	return answer(l)
}

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		markdown, at := l.doc.Hover(l.ref.Page, fromPosition(params.Position))
		if markdown == "" {
			return nil, nil
		}
		return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}, Range: new(toRange(at))}, nil
	})
}

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) (any, error) {
	l, err := s.open(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	position := fromPosition(params.Position)
	if l.doc != nil {
		if at, ok := l.doc.Definition(l.ref.Page, position); ok {
			return []*protocol.Location{l.location(at)}, nil
		}
	} else if entry, ok := l.sheet(l.ref.Page).EntryAt(position); ok {
		inside, err := s.openPage(ctx, l.entryRef(entry))
		if err != nil {
			return nil, err
		}
		return []*protocol.Location{inside.location(explore.Location{})}, nil
	}
	return nil, nil
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}

func (s *server) references(ctx context.Context, params *protocol.ReferenceParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		found, err := l.doc.References(ctx, l.ref.Page, fromPosition(params.Position), params.Context.IncludeDeclaration)
		return convert(found, l.location), err
	})
}

func (s *server) highlights(ctx context.Context, params *protocol.DocumentHighlightParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		found, err := l.doc.Highlights(ctx, l.ref.Page, fromPosition(params.Position))
		return convert(found, func(at explore.Location) protocol.DocumentHighlight {
			return protocol.DocumentHighlight{Range: toRange(at.Range), Kind: protocol.DocumentHighlightKindText}
		}), err
	})
}

func (s *server) folds(ctx context.Context, params *protocol.FoldingRangeParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		return convert(l.doc.Folds(l.ref.Page), func(block explore.Block) protocol.FoldingRange {
			return protocol.FoldingRange{StartLine: uint32(block.First), EndLine: uint32(block.Last)}
		}), nil
	})
}

func (s *server) outline(ctx context.Context, params *protocol.DocumentSymbolParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		return convert(l.doc.Outline(l.ref.Page), toSymbol), nil
	})
}

func toSymbol(symbol *explore.Symbol) protocol.DocumentSymbol {
	kind, start := protocol.SymbolKindObject, toPosition(symbol.First, 0)
	if symbol.IsFunction {
		kind = protocol.SymbolKindFunction
	}
	return protocol.DocumentSymbol{
		Name: symbol.Name, Detail: &symbol.Detail, Kind: kind, Children: convert(symbol.Children, toSymbol),
		Range: protocol.Range{Start: start, End: toPosition(symbol.Last+1, 0)}, SelectionRange: protocol.Range{Start: start, End: start},
	}
}

func (s *server) hints(ctx context.Context, params *protocol.InlayHintParams) (any, error) {
	return s.onCache(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		hints := l.doc.Hints(l.ref.Page, int(params.Range.Start.Line), int(params.Range.End.Line)+1)
		return convert(hints, func(hint explore.Hint) protocol.InlayHint {
			return protocol.InlayHint{Position: toPosition(hint.Row, hint.Column), Label: protocol.String(hint.Text), PaddingLeft: new(true)}
		}), nil
	})
}

func (s *server) workspaceSymbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols := []protocol.SymbolInformation{}
	for _, ref := range s.store.opened() {
		l, err := s.openPage(ctx, ref)
		if err != nil {
			return nil, err
		}
		if l.doc == nil {
			continue
		}
		container := safetext.Line(filepath.Join(filepath.Base(ref.path), l.doc.Entry))
		for _, match := range l.doc.Symbols(params.Query) {
			symbol := protocol.SymbolInformation{Location: *l.location(match.Location)}
			symbol.Name, symbol.Kind, symbol.ContainerName = match.Text, protocol.SymbolKindString, &container
			if match.IsFunction {
				symbol.Kind = protocol.SymbolKindFunction
			}
			symbols = append(symbols, symbol)
		}
	}
	return symbols, nil
}
