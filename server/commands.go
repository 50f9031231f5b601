package server

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
)

// command takes the URI that every command begins with, and the arguments after it.
type command func(s *server, ctx context.Context, u uri.URI, rest arguments) (any, error)

var commands = map[string]command{
	"jscls.locate":       onCache((*linker).locate),
	"jscls.view":         onPage((*linker).view),
	"jscls.switchView":   onView((*linker).switchView),
	"jscls.counterparts": onView((*linker).counterparts),
	"jscls.show":         onView((*linker).showView),
	"jscls.page":         onView((*linker).page),

	"jscls.info":       onPage((*linker).info),
	"jscls.functions":  onView((*linker).functions),
	"jscls.modules":    onCache((*linker).modules),
	"jscls.strings":    onCache((*linker).strings),
	"jscls.sizes":      onCache((*linker).sizes),
	"jscls.search":     onView((*linker).search),
	"jscls.references": onView((*linker).referenceRows),
	"jscls.export":     onView((*linker).export),
	"jscls.flowGraph":  onView((*linker).flowGraph),
	"jscls.callGraph":  onView((*linker).callGraph),
	"jscls.where":      onCache((*linker).where),

	"jscls.rename":         writeNote(nameNote),
	"jscls.comment":        writeNote(commentNote),
	"jscls.prepareName":    prepareNote(nameNote, wholeQuestion),
	"jscls.prepareComment": prepareNote(commentNote, wholeQuestion),
	"jscls.commentAt":      prepareNote(commentNote, func(q explore.Question) any { return q.Text }),
	"jscls.reattachNote":   onView((*linker).reattachNote),
	"jscls.notes":          onView((*linker).notes),
	"jscls.removeNote":     onCache((*linker).removeNote),

	"jscls.tree":       onApp((*server).tree),
	"jscls.overview":   (*server).overview,
	"jscls.searchAll":  onApp((*server).searchAll),
	"jscls.trace":      (*server).trace,
	"jscls.traceGraph": (*server).traceGraph,
	"jscls.diff":       (*server).diff,

	"jscls.setRuntime": onPage((*linker).setRuntime),
	"jscls.setSource":  onCache((*linker).setSource),
	"jscls.fromSource": (*server).fromSource,
	"jscls.moved":      (*server).moved,
	"jscls.close":      (*server).close,
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	run, known := commands[params.Command]
	if !known {
		return nil, invalidParams("no command %q", params.Command)
	}
	var u uri.URI
	if len(params.Arguments) == 0 || protocol.Unmarshal(params.Arguments[0], &u) != nil {
		return nil, invalidParams("the first argument of %s is a URI", params.Command)
	}
	return run(s, ctx, u, params.Arguments[1:])
}

// arguments are those of a command after its URI.
type arguments []protocol.LSPAny

// parse stores the arguments in order. Targets after the required ones may be left as they are.
func (a arguments) parse(required int, targets ...any) error {
	if len(a) < required {
		return invalidParams("argument %d is missing", len(a)+2)
	}
	for i, raw := range a[:min(len(a), len(targets))] {
		if i >= required && raw.Kind() == 'n' {
			continue
		}
		if err := protocol.Unmarshal(raw, targets[i]); err != nil {
			return invalidParams("argument %d: %v", i+2, err)
		}
	}
	return nil
}

// viewArgument is a view's name.
type viewArgument struct {
	listing.View
	isGiven bool
	// isBest is set for "javascript", which is the restored view for a built cache, and else the decompiled one.
	isBest bool
}

// in returns the view that is meant for a cache.
func (v viewArgument) in(ctx context.Context, l *linker) listing.View {
	if v.isBest {
		return l.bestView(ctx)
	}
	return v.View
}

func (v *viewArgument) UnmarshalText(name []byte) error {
	if string(name) == "javascript" {
		*v = viewArgument{listing.JavaScriptView, true, true}
	} else if v.View, v.isGiven = listing.ParseView(string(name)); !v.isGiven {
		return errors.New("the views are stream, code, js, restored, javascript and plain")
	}
	return nil
}

// object is a JSON object.
type object = map[string]any

func onPage(run func(*linker, context.Context, arguments) (any, error)) command {
	return func(s *server, ctx context.Context, u uri.URI, rest arguments) (any, error) {
		l, err := s.open(ctx, u)
		if err != nil {
			return nil, err
		}
		return run(l, ctx, rest)
	}
}

func onCache(run func(*linker, context.Context, arguments) (any, error)) command {
	return onPage(func(l *linker, ctx context.Context, rest arguments) (any, error) {
		if err := l.requireCache(); err != nil {
			return nil, err
		}
		return run(l, ctx, rest)
	})
}

// onView is for a command that needs the lines of its page's view.
func onView(run func(*linker, context.Context, arguments) (any, error)) command {
	return onCache(func(l *linker, ctx context.Context, rest arguments) (any, error) {
		if err := l.ready(ctx, l.ref.View); err != nil {
			return nil, err
		}
		return run(l, ctx, rest)
	})
}

func (l *linker) requireCache() error {
	if l.Index != nil {
		return errors.New("this is a container's index: open one of its entries first")
	}
	return l.Failure
}

func (l *linker) locate(_ context.Context, rest arguments) (any, error) {
	var offset int
	if err := rest.parse(1, &offset); err != nil {
		return nil, err
	}
	if offset < 0 || offset >= len(l.Doc.Data) {
		return nil, invalidParams("offset %d is outside the cache, which has %d bytes", offset, len(l.Doc.Data))
	}
	return l.location(l.Doc.Locate(offset)), nil
}

func (l *linker) view(ctx context.Context, rest arguments) (any, error) {
	var view viewArgument
	if err := rest.parse(1, &view); err != nil {
		return nil, err
	}
	return l.location(explore.Location{Page: explore.Page{View: view.in(ctx, l)}}), nil
}

func (l *linker) switchView(ctx context.Context, rest arguments) (any, error) {
	at, err := l.counterpart(ctx, rest)
	if err != nil {
		return nil, err
	}
	return l.location(at), nil
}

func (l *linker) counterpart(ctx context.Context, rest arguments) (explore.Location, error) {
	var position protocol.Position
	var view viewArgument
	if err := rest.parse(1, &position, &view); err != nil {
		return explore.Location{}, err
	}
	if !view.isGiven {
		return l.Doc.Counterpart(l.ref.Page, fromPosition(position)), nil
	}
	view.View = view.in(ctx, l)
	found, err := l.across(ctx, position, view.View)
	// With nothing that corresponds, the view's top will do.
	return append(found, explore.Location{Page: explore.Page{View: view.View}})[0], err
}

func (l *linker) counterparts(ctx context.Context, rest arguments) (any, error) {
	var position protocol.Position
	var view viewArgument
	if err := rest.parse(2, &position, &view); err != nil {
		return nil, err
	}
	found, err := l.across(ctx, position, view.in(ctx, l))
	return convert(found, l.location), err
}

func (l *linker) across(ctx context.Context, position protocol.Position, view listing.View) ([]explore.Location, error) {
	if err := l.ready(ctx, view); err != nil {
		return nil, err
	}
	return l.Doc.Across(ctx, l.ref.Page, fromPosition(position), view)
}

func (l *linker) page(_ context.Context, rest arguments) (any, error) {
	var which any
	if err := rest.parse(1, &which); err != nil {
		return nil, err
	}
	page := l.ref.Page
	number, isNumber := which.(float64)
	switch {
	case isNumber:
		page.Number = int(number) - 1
	case which == "next":
		page.Number++
	case which == "previous":
		page.Number--
	default:
		return nil, invalidParams(`a page is a number, "next" or "previous"`)
	}
	if page.Number < 0 || !l.Doc.HasPage(page) {
		return nil, nil
	}
	return l.location(explore.Location{Page: page}), nil
}
