package server

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/workspace"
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

var outlineKinds = [...]protocol.SymbolKind{
	explore.FunctionSymbol: protocol.SymbolKindFunction, explore.ClassSymbol: protocol.SymbolKindClass,
	explore.MethodSymbol: protocol.SymbolKindMethod, explore.ObjectSymbol: protocol.SymbolKindObject,
}

func toSymbols(symbols []*explore.Symbol, kinds symbolKinds) []protocol.DocumentSymbol {
	return convert(symbols, func(symbol *explore.Symbol) protocol.DocumentSymbol {
		kind, start := outlineKinds[symbol.Kind], toPosition(symbol.First, 0)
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

// symbolMatch is a match in one of many caches. It does not keep its cache loaded,
// unless the page may have to be written to a listing file.
type symbolMatch struct {
	explore.Match
	in *linker
}

type symbolParams struct {
	Query string `json:"query"`
	// View, which is no part of the protocol, is the one that the user is in.
	View viewArgument `json:"view"`
}

func (s *server) workspaceSymbols(ctx context.Context, params *symbolParams) (any, error) {
	busyWith(ctx, "Searching V8 code caches")
	found, err := s.caches.Everything(ctx)
	if err != nil {
		return nil, err
	}
	last := s.tabs.last()
	if !params.View.isGiven {
		params.View.View = last.View
	}
	isCurrent := func(f workspace.Found) bool { return f.Ref == last.Ref }
	var best []symbolMatch
	keepBest := func() {
		slices.SortStableFunc(best, func(a, b symbolMatch) int { return a.Score - b.Score })
		best = slices.Delete(best, min(len(best), explore.MostMatches), len(best))
	}
	err = workspace.Ask(ctx, s.caches, found, func(asking context.Context, f workspace.Found, snapshot *workspace.Snapshot) ([]symbolMatch, error) {
		if snapshot.Doc == nil {
			return nil, nil
		}
		l := s.link(ctx, firstPageOf(f.Ref), snapshot)
		matches, err := l.Doc.FindSymbols(asking, params.Query, l.Doc.SymbolView(asking, params.View.View, isCurrent(f)))
		if !s.settings.Load().ListingFiles {
			for _, match := range matches {
				l.pageURI(match.Page) // a module's page cannot be named without its cache
			}
			l.Snapshot = snapshot.Failed(errors.New("the cache was let go"))
		}
		return convert(matches, func(match explore.Match) symbolMatch { return symbolMatch{match, l} }), err
	}, func(_ workspace.Found, matches []symbolMatch) error {
		if best = append(best, matches...); len(best) > 2*explore.MostMatches {
			keepBest()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	keepBest()
	return convert(best, func(match symbolMatch) protocol.SymbolInformation {
		symbol := protocol.SymbolInformation{Location: *match.in.location(match.Location)}
		symbol.Name, symbol.Kind = match.Text, protocol.SymbolKindString
		symbol.ContainerName = new(safetext.Line(path.Join(filepath.Base(match.in.ref.Path), match.in.ref.Entry)))
		if match.IsFunction {
			symbol.Kind = protocol.SymbolKindFunction
		}
		return symbol
	}), ctx.Err()
}
