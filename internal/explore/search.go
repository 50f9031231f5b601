package explore

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/listing"
	"github.com/jscls/jscls/internal/safetext"
)

// Match is something found in a cache.
type Match struct {
	Text       string
	IsFunction bool
	Location
}

// MostMatches bounds the answer to a search.
const MostMatches = 1000

// Search finds the lines of a view that hold a text, in any case.
func (d *Document) Search(ctx context.Context, view listing.View, text string) (matches []Match, err error) {
	q := d.begin()
	defer q.end()
	wanted := []byte(strings.ToLower(text))
	for n, lines := 0, q.view(view).layout().LinesUpTo(math.MaxInt); n < lines && len(matches) < MostMatches; n++ {
		if n%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		line := q.line(view, n)
		lower := bytes.ToLower(line.Text)
		at := bytes.Index(lower, wanted)
		if at < 0 {
			continue
		}
		// Lower case keeps the columns, though not always the bytes.
		location, c := q.lineStart(view, n), columns{text: lower}
		location.Start, location.End = c.of(int32(at)), c.of(int32(at+len(wanted)))
		matches = append(matches, Match{Text: string(line.Text), Location: location})
	}
	return matches, nil
}

// symbol is a function or a string, by its name in lower case.
type symbol struct {
	lower    string
	function int // -1 for a string
	value    decode.Value
}

// collectSymbols puts the shortest first, so that a search can stop when it has enough.
func (d *Document) collectSymbols() []symbol {
	const searchedChars = 400
	var buffer []byte
	found := d.index.Strings()
	symbols := make([]symbol, 0, len(d.Functions)+len(found))
	add := func(function int, v decode.Value) {
		if buffer = d.Text(buffer[:0], v, searchedChars).Bytes; len(buffer) > 0 {
			symbols = append(symbols, symbol{strings.ToLower(string(buffer)), function, v})
		}
	}
	for i := range d.Functions {
		name, _ := d.FunctionName(&d.Functions[i])
		add(i, name)
	}
	for _, text := range found {
		add(-1, text.Value)
	}
	slices.SortFunc(symbols, func(a, b symbol) int {
		return cmp.Or(len(a.lower)-len(b.lower), cmp.Compare(uint(a.function), uint(b.function)), int(a.value.N-b.value.N))
	})
	return symbols
}

// Symbols finds functions and strings whose names hold the query, shortest first.
func (d *Document) Symbols(query string) (matches []Match) {
	query = strings.ToLower(query)
	q := d.begin()
	defer q.end()
	for _, s := range q.symbols() {
		if len(matches) == MostMatches {
			break
		}
		if !strings.Contains(s.lower, query) {
			continue
		}
		if s.function >= 0 {
			matches = append(matches, Match{q.r.Name(s.function), true, q.lineStart(listing.CodeView, q.listing.FunctionLine(s.function))})
		} else {
			matches = append(matches, Match{q.r.Literal(s.value), false, q.locate(q.tagTarget(q.index.Home(s.value)))})
		}
	}
	return matches
}

// Row is an entry in one of a cache's tables.
type Row struct {
	Name, Detail string
	Parent       int // of a function; -1 if it has none
	Count, Bytes int
	Location
}

// FunctionRows lists the functions in source order.
func (d *Document) FunctionRows() (rows []Row) {
	q := d.begin()
	defer q.end()
	for i := range q.Functions {
		location := q.lineStart(listing.CodeView, q.listing.FunctionLine(i))
		rows = append(rows, Row{Name: q.r.Name(i), Detail: q.functionDetail(i), Parent: int(q.Functions[i].Parent), Location: location})
	}
	return rows
}

// StringRows lists the strings with their use counts.
func (d *Document) StringRows() (rows []Row) {
	q := d.begin()
	defer q.end()
	for _, found := range q.index.Strings() {
		rows = append(rows, Row{Name: q.r.Literal(found.Value), Count: found.Uses, Location: q.locate(q.tagTarget(found.Tag))})
	}
	return rows
}

// SizeRows shares the stream's bytes out by type and by function, largest first. A
// shared object counts for the function in which it is first written.
func (d *Document) SizeRows() (types, functions []Row) {
	functions = d.FunctionRows()
	q := d.begin()
	defer q.end()
	typeRow, functionOf := map[string]int{}, make([]int, len(d.Objects))
	rowOf := make([]int, len(d.Objects))
	for i, object := range d.Objects {
		v := decode.ObjectValue(i)
		name := cmp.Or(safetext.Line(d.TypeOf(v)), "(unknown type)")
		if _, seen := typeRow[name]; !seen {
			typeRow[name] = len(types)
			types = append(types, Row{Name: name, Location: q.lineStart(listing.StreamView, d.listing.TagLine(int(object.Tag)))})
		}
		rowOf[i], functionOf[i] = typeRow[name], d.FunctionOf(v)
		types[rowOf[i]].Count++
		if owner := d.Tags[object.Tag].Owner; functionOf[i] < 0 && owner >= 0 && name != "Script" {
			functionOf[i] = functionOf[owner]
		}
	}
	for tag, t := range d.Tags {
		object, size := t.Owner, d.TagEnd(tag)-int(t.Offset)
		if d.TagKind(tag) == decode.NewObject {
			object = t.Value().N
		}
		if object < 0 {
			continue
		}
		types[rowOf[object]].Bytes += size
		if function := functionOf[object]; function >= 0 {
			functions[function].Bytes += size
		}
	}
	for _, rows := range [][]Row{types, functions} {
		slices.SortStableFunc(rows, func(a, b Row) int { return b.Bytes - a.Bytes })
	}
	return types, functions
}
