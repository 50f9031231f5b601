package server

import (
	"context"
	"fmt"

	"github.com/jscls/jscls/internal/explore"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
)

func (l *linker) info(context.Context, arguments) (any, error) {
	chosen := l.caches.Choices(l.ref.Ref)
	info := object{
		"file": l.ref.file, "entry": l.ref.Entry, "page": l.ref.Number + 1, "pages": 1,
		"runtime": chosen.Runtime, "source": chosen.Source, "missing": l.Missing != nil,
	}
	switch {
	case l.Index != nil:
		info["view"] = "index"
		info["summary"] = []listing.Fact{{Label: "container", Value: l.Index.Kind}, {Label: "caches", Value: fmt.Sprint(len(l.Index.Entries))}}
	case l.Doc == nil:
		info["view"], info["summary"] = "error", []listing.Fact{{Label: "error", Value: plainMessage(l.Failure)}}
	default:
		summary := l.Doc.Summary()
		if file, refusal := l.Doc.Source(); file != nil {
			summary = append(summary, listing.Fact{Label: "source", Value: safetext.Line(file.Path)})
		} else if refusal != nil {
			summary = append(summary, listing.Fact{Label: "source", Value: plainMessage(refusal)})
		}
		counts := l.Doc.ReadOnly
		counts.Source = safetext.Line(counts.Source)
		info["view"], info["pages"] = l.ref.View.String(), l.Doc.PageCount(l.ref.View)
		info["v8"], info["readOnly"], info["summary"] = l.Doc.V8(), counts, summary
	}
	return info, nil
}

func (l *linker) functions(context.Context, arguments) (any, error) {
	return convert(l.Doc.FunctionRows(), func(row explore.Row) object {
		return object{"name": row.Name, "detail": row.Detail, "parent": row.Parent, "location": l.location(row.Location)}
	}), nil
}

func (l *linker) strings(context.Context, arguments) (any, error) {
	return convert(l.Doc.StringRows(), func(row explore.Row) object {
		return object{"text": row.Name, "uses": row.Count, "location": l.location(row.Location)}
	}), nil
}

func (l *linker) sizes(context.Context, arguments) (any, error) {
	types, functions := l.Doc.SizeRows()
	return object{
		"types": convert(types, func(row explore.Row) object {
			return object{"name": row.Name, "count": row.Count, "bytes": row.Bytes, "location": l.location(row.Location)}
		}),
		"functions": convert(functions, func(row explore.Row) object {
			return object{"name": row.Name, "bytes": row.Bytes, "location": l.location(row.Location)}
		}),
	}, nil
}

func (l *linker) search(ctx context.Context, rest arguments) (any, error) {
	var text string
	if err := rest.parse(1, &text); err != nil {
		return nil, err
	}
	busyWith(ctx, "Searching a V8 code cache")
	return l.heavily(ctx, func() (any, error) {
		matches, err := l.Doc.Search(ctx, l.ref.View, text)
		return convert(matches, func(match explore.Match) object {
			return object{"text": match.Text, "location": l.location(match.Location)}
		}), err
	})
}
