package explore

import (
	"cmp"
	"context"
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/bytecode/sizes"
	"github.com/jscls/jscls/internal/view/listing"
)

// isCancelled looks at ctx only now and then in the course of a loop.
func isCancelled(ctx context.Context, turn int) bool {
	const turnsBetweenChecks = 1024
	return turn%turnsBetweenChecks == 0 && ctx.Err() != nil
}

// Row is an entry in one of a cache's tables.
type Row struct {
	Name, Detail string
	Parent       int // of a function; -1 if it has none
	Count, Bytes int
	Location
}

// FunctionRowsIn lists the functions in source order, with their places in the JavaScript view if
// that is the view, and else in the code view.
func (d *Document) FunctionRowsIn(ctx context.Context, view listing.View) ([]Row, error) {
	if err := d.Ready(ctx, view); err != nil {
		return nil, err
	}
	d.wantLabels(ctx)
	q := d.beginIn(view)
	defer q.end()
	rows := make([]Row, len(q.Functions))
	for i := range rows {
		if isCancelled(ctx, i) {
			return nil, ctx.Err()
		}
		rows[i] = Row{Name: q.name(i), Detail: q.functionDetail(i), Parent: int(q.Functions[i].Parent), Location: q.functionStart(view, i)}
		if q.isRestored() && q.js.Program.Functions[i] == nil {
			rows[i].Detail += ", only as compiled"
		}
	}
	return rows, nil
}

// functionStart falls back on the code view, which has every function.
func (q *query) functionStart(view listing.View, function int) Location {
	if js, ok := q.view(view).(javaScriptView); ok {
		if t, ok := js.functionName(function); ok {
			return q.lineStart(view, t.line)
		}
	}
	return q.lineStart(listing.CodeView, q.listing.FunctionLine(function))
}

// Strings lists, with their use counts, at most count of the strings that hold a text in any case, from
// the first on. Total is how many hold it.
func (d *Document) Strings(ctx context.Context, filter string, first, count int) (rows []Row, total int, err error) {
	names, err := d.nameIndex(ctx)
	if err != nil {
		return nil, 0, err
	}
	q := d.begin()
	defer q.end()
	filter = strings.ToLower(filter)
	for i, found := range names.strings {
		if isCancelled(ctx, i) {
			return nil, 0, ctx.Err()
		}
		if !strings.Contains(names.lowerStrings.at(i), filter) {
			continue
		}
		if total++; total > first && len(rows) < count {
			rows = append(rows, Row{Name: q.r.Literal(found.Value), Count: found.Uses, Location: q.locate(q.tagTarget(found.Tag))})
		}
	}
	return rows, total, nil
}

// SummaryRows returns the summary with each row's own line, and then what is linked to the cache.
func (d *Document) SummaryRows() (rows []Row) {
	q := d.begin()
	defer q.end()
	for i, fact := range q.Summary() {
		line := len(q.Header.Fields) + 1 + i
		if fact.Offset > 0 {
			line = q.r.OffsetLine(fact.Offset)
		}
		rows = append(rows, Row{Name: fact.Label, Detail: fact.Value, Location: q.lineStart(listing.StreamView, line)})
	}
	if file, refusal := q.Source(); file != nil {
		rows = append(rows, Row{Name: "source", Detail: safetext.Line(file.Path), Location: Location{Path: file.Path}})
	} else if refusal != nil {
		rows = append(rows, Row{Name: "source", Detail: safetext.Line(refusal.Error()), Location: q.sourceHashLocation()})
	}
	if warning := q.SourceWarning(); warning != "" {
		rows = append(rows, Row{Name: "warning", Detail: warning, Location: q.sourceHashLocation()})
	}
	if len(q.notes.Notes) > 0 || len(q.notes.Problems) > 0 {
		path := q.store.Paths()[0]
		rows = append(rows, Row{Name: "notes", Detail: safetext.Line(path), Location: Location{Path: path}})
	}
	return rows
}

func (q *query) sourceHashLocation() Location {
	field, _ := q.Header.Field("source_hash")
	return q.lineStart(listing.StreamView, q.r.OffsetLine(field.Offset))
}

// Sizes shares the stream's bytes out by type and by function, largest first. A
// shared object counts for the function in which it is first written.
func (d *Document) Sizes(ctx context.Context) (types, functions []Row, err error) {
	d.wantLabels(ctx)
	q := d.begin()
	defer q.end()
	byType, byFunction := sizes.Of(q.Cache.Cache)
	for _, t := range byType {
		location := q.lineStart(listing.StreamView, q.listing.TagLine(int(q.Objects[t.First].Tag)))
		types = append(types, Row{Name: cmp.Or(safetext.Line(t.Name), "(unknown type)"), Count: t.Count, Bytes: t.Bytes, Location: location})
	}
	for i, f := range byFunction {
		if isCancelled(ctx, i) {
			return nil, nil, ctx.Err()
		}
		functions = append(functions, Row{Name: q.name(f.Index), Bytes: f.Bytes, Location: q.functionStart(listing.CodeView, f.Index)})
	}
	return types, functions, nil
}
