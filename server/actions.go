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
		add := func(title, view string) {
			if view != l.ref.View.String() {
				actions = append(actions, object{"title": title, "command": "jscls.show", "arguments": []any{u, params.Range.Start, view}})
			}
		}
		switch {
		case !l.ref.View.IsJavaScript():
			add("Go to JavaScript", "javascript")
		case l.ref.View == listing.RestoredView:
			add("Show as compiled", "js")
		case l.bestView(ctx) == listing.RestoredView:
			add("Show as restored", "restored")
		}
		add("Go to bytecode", "code")
		add("Go to stream", "stream")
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
