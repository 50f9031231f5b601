package server

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

// actions give an editor without a plugin, which has only listing files, a menu of the other views.
func (s *server) actions(ctx context.Context, params *protocol.CodeActionParams) (any, error) {
	u := params.TextDocument.URI
	if _, isListing := s.listings.pageOf(u); !isListing {
		return nil, nil
	}
	return s.ask(ctx, u, func(l *linker) (any, error) {
		var actions []object
		for _, other := range []struct {
			view  listing.View
			title string
		}{{listing.JavaScriptView, "Go to JavaScript"}, {listing.CodeView, "Go to bytecode"}, {listing.StreamView, "Go to stream"}} {
			if other.view != l.ref.View {
				actions = append(actions, object{"title": other.title, "command": "jscls.show", "arguments": []any{u, params.Range.Start, other.view.String()}})
			}
		}
		return actions, nil
	})
}

// showView is switchView that also has the editor go there.
func (l *linker) showView(ctx context.Context, rest arguments) (any, error) {
	at, err := l.counterpart(ctx, rest)
	if err != nil {
		return nil, err
	}
	l.showDocument(l.pageURI(at.Page), at.Range)
	return nil, nil
}

func (s *server) showDocument(u uri.URI, at explore.Range) {
	s.call("window/showDocument", &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true), Selection: new(toRange(at))})
}
