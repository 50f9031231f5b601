package server

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/safetext"
)

func (s *server) outline(ctx context.Context, params *protocol.DocumentSymbolParams) (any, error) {
	return s.ask(ctx, params.TextDocument.URI, func(l *linker) (any, error) {
		client := s.client.Load()
		tree := toSymbols(l.Doc.Outline(l.ref.Page), client.outlineKinds())
		if client.readsSymbolTrees() {
			return tree, nil
		}
		return appendFlat([]protocol.SymbolInformation{}, params.TextDocument.URI, tree, nil), nil
	})
}

func toSymbols(symbols []*explore.Symbol, kinds symbolKinds) []protocol.DocumentSymbol {
	return convert(symbols, func(symbol *explore.Symbol) protocol.DocumentSymbol {
		kind, start := protocol.SymbolKindObject, toPosition(symbol.First, 0)
		if symbol.IsFunction {
			kind = protocol.SymbolKindFunction
		}
		return protocol.DocumentSymbol{
			Name: symbol.Name, Detail: &symbol.Detail, Kind: kinds.fit(kind), Children: toSymbols(symbol.Children, kinds),
			Range: protocol.Range{Start: start, End: toPosition(symbol.Last+1, 0)}, SelectionRange: protocol.Range{Start: start, End: start},
		}
	})
}

func appendFlat(flat []protocol.SymbolInformation, u uri.URI, tree []protocol.DocumentSymbol, parent *string) []protocol.SymbolInformation {
	for _, node := range tree {
		symbol := protocol.SymbolInformation{Location: protocol.Location{URI: u, Range: node.Range}}
		symbol.Name, symbol.Kind, symbol.ContainerName = node.Name, node.Kind, parent
		flat = appendFlat(append(flat, symbol), u, node.Children, &node.Name)
	}
	return flat
}

func (s *server) workspaceSymbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols := []protocol.SymbolInformation{}
	for _, ref := range s.caches.Opened() {
		l, err := s.openPage(ctx, firstPageOf(ref), s.caches.Visit)
		if err != nil {
			return nil, err
		}
		if l.Doc == nil {
			continue
		}
		container := safetext.Line(filepath.Join(filepath.Base(ref.Path), l.Doc.Entry))
		for _, match := range l.Doc.Symbols(params.Query) {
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
