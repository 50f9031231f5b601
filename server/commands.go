package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/readonly"
	"github.com/jscls/jscls/internal/safetext"
	"github.com/jscls/jscls/internal/source"
)

// command takes the URI that every command begins with, and the argument after it.
type command func(s *server, ctx context.Context, u uri.URI, argument protocol.LSPAny) (any, error)

var commands = map[string]command{
	"jscls.locate":     onCacheWith((*linker).locate),
	"jscls.view":       onPageWith((*linker).view),
	"jscls.switchView": onCacheWith((*linker).switchView),
	"jscls.page":       onCacheWith((*linker).page),
	"jscls.info":       onPageWith((*linker).info),
	"jscls.functions":  onCacheWith((*linker).functions),
	"jscls.strings":    onCacheWith((*linker).strings),
	"jscls.sizes":      onCacheWith((*linker).sizes),
	"jscls.search":     onCacheWith((*linker).search),
	"jscls.setRuntime": onPageWith((*linker).setRuntime),
	"jscls.setSource":  onCacheWith((*linker).setSource),
	"jscls.fromSource": (*server).fromSource,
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
	var argument protocol.LSPAny
	if len(params.Arguments) > 1 {
		argument = params.Arguments[1]
	}
	return run(s, ctx, u, argument)
}

// none is the argument of a command that has no second one.
type none struct{}

func parseArgument[A any](raw protocol.LSPAny) (argument A, err error) {
	if _, unused := any(argument).(none); unused {
		return argument, nil
	}
	if err := protocol.Unmarshal(raw, &argument); err != nil {
		return argument, invalidParams("the second argument: %v", err)
	}
	return argument, nil
}

func onPageWith[A any](run func(*linker, context.Context, A) (any, error)) command {
	return func(s *server, ctx context.Context, u uri.URI, raw protocol.LSPAny) (any, error) {
		argument, err := parseArgument[A](raw)
		if err != nil {
			return nil, err
		}
		l, err := s.open(ctx, u)
		if err != nil {
			return nil, err
		}
		return run(l, ctx, argument)
	}
}

func onCacheWith[A any](run func(*linker, context.Context, A) (any, error)) command {
	return onPageWith(func(l *linker, ctx context.Context, argument A) (any, error) {
		switch {
		case l.doc != nil:
			return run(l, ctx, argument)
		case l.index != nil:
			return nil, errors.New("this is a container's index: open one of its entries first")
		}
		return nil, l.failure
	})
}

func (l *linker) locate(_ context.Context, offset int) (any, error) {
	if offset < 0 || offset >= len(l.doc.Data) {
		return nil, invalidParams("offset %d is outside the cache, which has %d bytes", offset, len(l.doc.Data))
	}
	return l.location(l.doc.Locate(offset)), nil
}

func (l *linker) view(_ context.Context, name string) (any, error) {
	view, ok := listing.ParseView(name)
	if !ok {
		return nil, invalidParams("the views are stream, code and plain, not %q", name)
	}
	return l.location(explore.Location{Page: explore.Page{View: view}}), nil
}

func (l *linker) switchView(_ context.Context, position protocol.Position) (any, error) {
	return l.location(l.doc.Counterpart(l.ref.Page, fromPosition(position))), nil
}

func (l *linker) page(_ context.Context, which any) (any, error) {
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
	if page.Number < 0 || page.Number >= l.doc.PageCount(page.View) {
		return nil, nil
	}
	return l.location(explore.Location{Page: page}), nil
}

// object is a JSON object.
type object = map[string]any

func (l *linker) info(context.Context, none) (any, error) {
	info := object{"file": l.ref.file, "entry": "", "page": l.ref.Number + 1, "pages": 1}
	switch {
	case l.index != nil:
		info["view"] = "index"
		info["summary"] = []listing.Fact{{Label: "container", Value: l.index.Kind}, {Label: "caches", Value: fmt.Sprint(len(l.index.Entries))}}
	case l.doc == nil:
		info["view"], info["summary"] = "error", []listing.Fact{{Label: "error", Value: plainMessage(l.failure)}}
	default:
		summary := l.doc.Summary()
		if file, refusal := l.doc.Source(); file != nil {
			summary = append(summary, listing.Fact{Label: "source", Value: safetext.Line(file.Path)})
		} else if refusal != nil {
			summary = append(summary, listing.Fact{Label: "source", Value: plainMessage(refusal)})
		}
		counts := l.doc.ReadOnly
		counts.Source = safetext.Line(counts.Source)
		info["entry"], info["view"], info["pages"] = l.doc.Entry, l.ref.View.String(), l.doc.PageCount(l.ref.View)
		info["v8"], info["readOnly"], info["summary"] = l.doc.V8(), counts, summary
	}
	return info, nil
}

func (l *linker) functions(context.Context, none) (any, error) {
	return convert(l.doc.FunctionRows(), func(row explore.Row) object {
		return object{"name": row.Name, "detail": row.Detail, "parent": row.Parent, "location": l.location(row.Location)}
	}), nil
}

func (l *linker) strings(context.Context, none) (any, error) {
	return convert(l.doc.StringRows(), func(row explore.Row) object {
		return object{"text": row.Name, "uses": row.Count, "location": l.location(row.Location)}
	}), nil
}

func (l *linker) sizes(context.Context, none) (any, error) {
	types, functions := l.doc.SizeRows()
	return object{
		"types": convert(types, func(row explore.Row) object {
			return object{"name": row.Name, "count": row.Count, "bytes": row.Bytes, "location": l.location(row.Location)}
		}),
		"functions": convert(functions, func(row explore.Row) object {
			return object{"name": row.Name, "bytes": row.Bytes, "location": l.location(row.Location)}
		}),
	}, nil
}

func (l *linker) search(ctx context.Context, text string) (any, error) {
	return l.heavily(ctx, func() (any, error) {
		matches, err := l.doc.Search(ctx, l.ref.View, text)
		return convert(matches, func(match explore.Match) object {
			return object{"text": match.Text, "location": l.location(match.Location)}
		}), err
	})
}

func (l *linker) setRuntime(_ context.Context, path string) (any, error) {
	if path != "" {
		if _, _, err := readonly.OpenRuntime(path, l.ref.path); err != nil {
			return nil, err
		}
	}
	l.store.choose(l.ref.cacheRef, func(c *choices) { c.runtime = path })
	l.fileChanged(l.ref.path)
	return nil, nil
}

func (l *linker) setSource(_ context.Context, path string) (any, error) {
	if path != "" {
		if _, err := source.Open(l.doc.Cache.Cache, path); err != nil {
			return nil, err
		}
	}
	l.store.choose(l.ref.cacheRef, func(c *choices) { c.source = path })
	l.fileChanged(l.ref.path)
	return nil, nil
}

func (s *server) fromSource(ctx context.Context, u uri.URI, raw protocol.LSPAny) (any, error) {
	position, err := parseArgument[protocol.Position](raw)
	if err != nil {
		return nil, err
	}
	wanted, err := os.Stat(u.FsPath())
	if err != nil {
		return nil, err
	}
	candidates := s.store.linkedOrOpened()
	for _, path := range source.CachesBeside(u.FsPath()) {
		if _, err := os.Stat(path); err == nil {
			candidates = append(candidates, pageRef{cacheRef: cacheRef{path: path}, file: uri.File(path)})
		}
	}
	reason := errors.New("no open cache, and none beside this file, was compiled from it")
	for _, ref := range candidates {
		l, err := s.openPage(ctx, ref)
		if err != nil {
			return nil, err
		}
		if l.doc == nil {
			continue
		}
		file, refusal := l.doc.Source()
		if file == nil {
			if refusal != nil && slices.Contains(source.Beside(ref.path), u.FsPath()) {
				reason = refusal
			}
			continue
		}
		if linked, err := os.Stat(file.Path); err != nil || !os.SameFile(linked, wanted) {
			continue
		}
		if at, ok := l.doc.FromSource(file, source.Position{Line: int(position.Line), Column: int(position.Character)}); ok {
			return l.location(at), nil
		}
		return l.location(explore.Location{Page: explore.Page{View: listing.CodeView}}), nil
	}
	return nil, reason
}
