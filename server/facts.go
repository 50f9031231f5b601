package server

import (
	"context"
	"fmt"
	"math"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/listing"
	"github.com/jscls/jscls/internal/workspace"
)

func (l *linker) info(ctx context.Context, _ arguments) (any, error) {
	chosen := l.caches.Choices(l.ref.Ref)
	info := object{
		"file": l.ref.file, "entry": l.ref.Entry, "page": l.ref.Number + 1, "pages": 1,
		"runtime": chosen.Runtime, "source": chosen.SourcePath(), "missing": l.Missing != nil, "empty": l.isEmptied(),
		"app": uri.File(l.caches.AppOf(l.ref.Ref)), "exportName": l.exportName(),
		"build": l.Edition().Build(), "edition": l.editionName(),
	}
	switch {
	case l.ref.part != "":
		info["view"], info["summary"] = "diff", []listing.Fact{{Label: "comparison", Value: comparisonTitle(l.ref.old, l.ref.Ref)}}
	case l.Index != nil:
		info["view"] = "index"
		info["summary"] = []listing.Fact{{Label: "container", Value: l.Index.Kind}, {Label: "caches", Value: fmt.Sprint(len(l.Index.Entries))}}
	case l.Script != nil:
		info["view"], info["summary"] = "script", []listing.Fact{{Label: "plain file", Value: safetext.Line(l.ref.Entry)}}
	case l.Doc == nil:
		info["view"], info["summary"] = "error", []listing.Fact{{Label: "error", Value: plainMessage(l.Failure)}}
	default:
		if err := l.ready(ctx, l.ref.View); ctx.Err() != nil {
			return nil, err
		}
		summary := convert(l.Doc.SummaryRows(), func(row explore.Row) object {
			return object{"label": row.Name, "value": row.Detail, "location": l.location(row.Location)}
		})
		counts := l.Doc.ReadOnly
		counts.Source = safetext.Line(counts.Source)
		info["view"], info["pages"] = l.ref.View.String(), l.Doc.PageCount(l.ref.View)
		info["isBundle"] = l.Doc.SectionOf(explore.Page{View: listing.RestoredView}).Module != nil
		info["v8"], info["readOnly"], info["summary"] = l.Doc.V8(), counts, summary
	}
	return info, nil
}

func (l *linker) functions(ctx context.Context, _ arguments) (any, error) {
	rows, err := l.Doc.FunctionRowsIn(ctx, l.ref.View)
	return convert(rows, func(row explore.Row) object {
		return object{"name": row.Name, "detail": row.Detail, "parent": row.Parent, "location": l.location(row.Location)}
	}), err
}

// stringRow is a type of its own because a cache may have millions, which maps would make slow and large.
type stringRow struct {
	Text     string             `json:"text"`
	Uses     int                `json:"uses"`
	Location *protocol.Location `json:"location"`
}

func (l *linker) strings(ctx context.Context, rest arguments) (any, error) {
	part := struct {
		Start  int    `json:"start"`
		Count  int    `json:"count"`
		Filter string `json:"filter"`
	}{Count: math.MaxInt32}
	isPart := len(rest) > 0 && rest[0].Kind() == '{'
	if isPart && (rest.parse(1, &part) != nil || min(part.Start, part.Count) < 0 || max(part.Start, part.Count) > math.MaxInt32) {
		return nil, invalidParams("start and count are numbers from 0, and filter is a text")
	}
	return l.heavily(ctx, func() (any, error) {
		found, total, err := l.Doc.Strings(ctx, part.Filter, part.Start, part.Count)
		rows := convert(found, func(row explore.Row) stringRow { return stringRow{row.Name, row.Count, l.location(row.Location)} })
		if isPart {
			return object{"total": total, "strings": rows}, err
		}
		return rows, err
	})
}

func (l *linker) sizes(ctx context.Context, _ arguments) (any, error) {
	types, functions, err := l.Doc.Sizes(ctx)
	if err != nil {
		return nil, err
	}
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
		return convert(matches, l.matchRow), err
	})
}

func (l *linker) matchRow(match explore.Match) object {
	return object{
		"text": match.Text, "excerpt": match.Excerpt, "hit": [2]int{match.HitStart, match.HitEnd},
		"function": match.Function, "location": l.location(match.Location),
	}
}

func (l *linker) referenceRows(ctx context.Context, rest arguments) (any, error) {
	var position protocol.Position
	if err := rest.parse(1, &position); err != nil {
		return nil, err
	}
	busyWith(ctx, "Finding references")
	found, err := l.caches.References(ctx, l.Snapshot, l.ref.Page, fromPosition(position), true)
	return convert(found, func(at workspace.Place) object {
		if ctx.Err() != nil {
			return nil
		}
		row := l.in(at.Snapshot).matchRow(at.Doc.RowAt(at.Location))
		row["file"], row["entry"] = l.in(at.Snapshot).ref.file, at.Ref().Entry
		return row
	}), err
}
