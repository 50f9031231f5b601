package server

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/graph"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

func (s *server) readApp(ctx context.Context, u uri.URI) (*modules.App, error) {
	scope, err := s.parseScope(u)
	if err != nil {
		return nil, err
	}
	busyWith(ctx, "Reading an app's code")
	return s.caches.App(ctx, scope)
}

func (s *server) overview(ctx context.Context, u uri.URI, _ arguments) (any, error) {
	app, err := s.readApp(ctx, u)
	if err != nil {
		return nil, err
	}
	facts, err := overview.Facts(ctx, app, overview.Options{})
	places := s.placeFinder()
	return convert(facts, func(fact overview.Fact) object {
		return places.row(ctx, fact.At, places.handled(ctx, fact.Handler, object{
			"kind": fact.Kind, "value": safetext.Line(fact.Value), "detail": safetext.Line(fact.Detail),
			"computed": fact.Computed, "inferred": fact.Inferred,
			"options": convert(fact.Options, func(option overview.Option) object {
				return object{"name": safetext.Line(option.Name), "value": safetext.Line(option.Value), "effective": option.Effective, "reason": safetext.Line(option.Reason)}
			}),
			"channels": convert(fact.Channels, func(channel overview.Channel) object {
				return places.handled(ctx, channel.Handler, object{"name": safetext.Line(channel.Name)})
			}),
		}))
	}), cmp.Or(err, ctx.Err())
}

func (s *server) traced(ctx context.Context, u uri.URI, rest arguments) (*trace.Result, error) {
	var options trace.Options
	if err := rest.parse(0, &options.From); err != nil {
		return nil, err
	}
	app, err := s.readApp(ctx, u)
	if err != nil {
		return nil, err
	}
	return trace.Of(ctx, app, options)
}

func (s *server) trace(ctx context.Context, u uri.URI, rest arguments) (any, error) {
	result, err := s.traced(ctx, u, rest)
	if err != nil {
		return nil, err
	}
	places := s.placeFinder()
	stepRow := func(step trace.Step) object {
		return places.row(ctx, step.At, object{"what": safetext.Line(step.What), "text": safetext.Line(step.Text)})
	}
	return object{
		"sources": result.Sources,
		"flows": convert(result.Flows, func(f trace.Flow) object {
			return object{
				"source": safetext.Line(f.Source), "sourceKind": f.SourceKind, "sink": f.Sink, "detail": safetext.Line(f.Detail),
				"inferred": f.Inferred, "package": safetext.Line(f.Package), "steps": convert(f.Steps, stepRow), "checks": convert(f.Checks, stepRow),
			}
		}),
		"unfollowed": convert(result.Unfollowed, func(u trace.Unfollowed) object {
			row := stepRow(u.Step)
			row["sources"] = convert(u.Sources, safetext.Line)
			return row
		}),
		"unread": convert(result.Unread, func(u modules.Unread) object {
			return places.row(ctx, u.At, object{"problem": safetext.Line(u.Reason)})
		}),
	}, ctx.Err()
}

func (s *server) traceGraph(ctx context.Context, u uri.URI, rest arguments) (any, error) {
	var source string
	if err := rest.parse(0, &source); err != nil {
		return nil, err
	}
	result, err := s.traced(ctx, u, nil)
	if err != nil {
		return nil, err
	}
	// The client knows a source only as it was shown.
	flows := slices.DeleteFunc(result.Flows, func(f trace.Flow) bool { return source != "" && safetext.Line(f.Source) != source })
	if len(flows) == 0 {
		return nil, errors.New("no flow from outside input was found")
	}
	drawn, at := graph.OfTrace(result, flows)
	places := s.placeFinder()
	locate := func(at modules.Place) *protocol.Location { return places.locate(ctx, at) }
	locations := convert(at, func(ofNode []modules.Place) []*protocol.Location { return convert(ofNode, locate) })
	return picture{drawn, locations, -1}, ctx.Err()
}

// A placeFinder turns the places of an app into locations, and opens each file once.
type placeFinder struct {
	*server
	opened map[workspace.Ref]*linker
}

func (s *server) placeFinder() placeFinder { return placeFinder{s, map[workspace.Ref]*linker{}} }

// open returns nil unless a place is in a cache's code, or in a script inside a container.
func (p placeFinder) open(ctx context.Context, at modules.Place) *linker {
	if at.File == nil || at.File.IsScript && at.File.Entry == "" || !at.File.IsScript && at.Function < 0 {
		return nil
	}
	ref := workspace.Ref{Path: at.File.Path, Entry: at.File.Entry}
	if p.opened[ref] == nil {
		p.opened[ref], _ = p.openPage(ctx, firstPageOf(ref), p.caches.Visit) // it fails only if ctx ends
	}
	return p.opened[ref]
}

// row adds the fields that say where a row is.
func (p placeFinder) row(ctx context.Context, at modules.Place, row object) object {
	row["file"], row["entry"], row["path"] = uri.File(at.File.Path), at.File.Entry, safetext.Line(cmp.Or(at.File.Name, filepath.Base(at.File.Path)))
	row["function"], row["package"], row["location"] = safetext.Line(at.Label), safetext.Line(at.Package), p.locate(ctx, at)
	if l := p.open(ctx, at); l != nil {
		if row["edition"] = l.editionName(); l.Doc != nil {
			row["function"] = l.Doc.Label(at.Function)
		}
	}
	return row
}

// handled adds the fields that say where a row's handler is.
func (p placeFinder) handled(ctx context.Context, handler modules.Place, row object) object {
	row["handler"] = p.locate(ctx, handler)
	if l := p.open(ctx, handler); l != nil {
		row["handlerEdition"] = l.editionName()
	}
	return row
}

// locate is nil for nowhere.
func (p placeFinder) locate(ctx context.Context, at modules.Place) *protocol.Location {
	inScript := explore.Location{Page: explore.Page{View: listing.JavaScriptView}}
	inScript.Range = explore.Range{Row: max(at.Line-1, 0), Start: max(at.Column-1, 0), End: max(at.Column-1, 0)}
	switch l := p.open(ctx, at); {
	case at.File == nil:
		return nil
	case l != nil && at.File.IsScript:
		return l.location(inScript)
	case l != nil:
		return l.javaScriptLocation(ctx, at.Function, int(at.Offset))
	case at.File.IsScript:
		return &protocol.Location{URI: uri.File(at.File.Path), Range: toRange(inScript.Range)}
	}
	return p.topOf(workspace.Ref{Path: at.File.Path, Entry: at.File.Entry})
}

// topOf leads to a cache's first page, and for any other entry to its container's index.
func (p placeFinder) topOf(ref workspace.Ref) *protocol.Location {
	holder, err := p.caches.Container(ref.Path)
	if err != nil {
		return nil
	}
	if _, err := holder.Entry(ref.Entry); err != nil {
		ref.Entry = ""
	}
	return &protocol.Location{URI: p.uriOf(firstPageOf(ref))}
}
