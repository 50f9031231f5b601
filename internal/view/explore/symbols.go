package explore

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/bytecode/xref"
	"github.com/jscls/jscls/internal/view/listing"
)

// nameIndex has the whole text, in lower case, of a cache's strings and of its functions' names.
type nameIndex struct {
	strings                      []xref.String
	lowerStrings, lowerFunctions textList
}

// textList is many texts in one.
type textList struct {
	all  string
	ends []int32
}

func (l *textList) at(i int) string {
	if i == 0 {
		return l.all[:l.ends[0]]
	}
	return l.all[l.ends[i-1]:l.ends[i]]
}

// lowerTexts reads count strings. Together they have room for more than a cache can hold
// unless its strings share their parts, and beyond that room only their starts are read.
func (d *Document) lowerTexts(ctx context.Context, count int, value func(i int) decode.Value) (textList, error) {
	const start = 400
	var all strings.Builder
	var buffer []byte
	ends := make([]int32, count)
	for i := range ends {
		if isCancelled(ctx, i) {
			return textList{}, ctx.Err()
		}
		buffer = d.Text(buffer[:0], value(i), max(start, min(4*len(d.Data), 1<<29)-all.Len())).Bytes
		if all.Len() < 1<<30 {
			all.Write(bytes.ToLower(buffer))
		}
		ends[i] = int32(all.Len())
	}
	return textList{all.String(), ends}, nil
}

func (d *Document) nameIndex(ctx context.Context) (*nameIndex, error) {
	return d.names.get(ctx, func(ctx context.Context) (x *nameIndex, err error) {
		x = &nameIndex{strings: d.index.Strings()}
		if x.lowerStrings, err = d.lowerTexts(ctx, len(x.strings), func(i int) decode.Value { return x.strings[i].Value }); err != nil {
			return nil, err
		}
		x.lowerFunctions, err = d.lowerTexts(ctx, len(d.Functions), func(i int) decode.Value {
			name, _ := d.FunctionName(&d.Functions[i])
			return name
		})
		if err == nil {
			const perString = 24 + 4
			d.grown.Add(int64(perString*len(x.strings) + len(x.lowerStrings.all) + len(x.lowerFunctions.all)))
		}
		return x, err
	})
}

// The ways in which a name can fit, the best first. Within one, the shorter name is the better.
const (
	fitsWhole = iota << 20
	fitsStart
	fitsInside
	fitsLoosely
	fitsNot
)

// longestLooseName keeps prose, in which any few letters can be found, out of loose matches.
const longestLooseName = 64

func fit(lower, query string) int {
	length := min(len(lower), fitsStart-1)
	switch at := strings.Index(lower, query); {
	case lower == "":
		return fitsNot
	case lower == query:
		return fitsWhole
	case at == 0:
		return fitsStart + length
	case at > 0:
		return fitsInside + length
	case len(lower) > longestLooseName:
		return fitsNot
	}
	for _, char := range query {
		at := strings.IndexRune(lower, char)
		if at < 0 {
			return fitsNot
		}
		lower = lower[at+len(string(char)):]
	}
	return fitsLoosely + length
}

// unquoted takes the quotes off a query, which may still lack the second.
func unquoted(query string) (text string, wasQuoted bool) {
	if len(query) < 2 || !strings.ContainsAny(query[:1], "\"'`") {
		return query, false
	}
	text = strings.TrimSuffix(query[1:], query[:1])
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil {
		text = plain
	}
	return text, true
}

type candidate struct {
	score      int
	index      int // of a function, a string or, in restored code, a token
	isFunction bool
}

// SymbolView returns the view to find symbols in for a user who is in a view of this cache, or of another.
// The JavaScript of another is the one that reads best, if that is quickly made.
func (d *Document) SymbolView(ctx context.Context, view listing.View, isOfThis bool) listing.View {
	switch {
	case !view.IsJavaScript() || isOfThis && d.IsReady(view):
		return view
	case len(d.Data) <= quicklyDecompiled || d.IsReady(listing.RestoredView):
		return d.BestView(ctx)
	}
	return listing.JavaScriptView
}

// FindSymbols finds the functions and strings that hold the query, or its letters in order, the best first.
// Their places are in the given view where that is ready and has them.
func (d *Document) FindSymbols(ctx context.Context, query string, view listing.View) ([]Match, error) {
	d.wantLabels(ctx)
	names, err := d.nameIndex(ctx)
	if err != nil {
		return nil, err
	}
	q := d.beginIn(view)
	defer q.end()
	text, wasQuoted := unquoted(query)
	lower, asTyped := strings.ToLower(text), strings.ToLower(query)
	var found []candidate
	for i := 0; i < len(q.Functions) && !isCancelled(ctx, i); i++ {
		score := min(fit(names.lowerFunctions.at(i), asTyped), fit(strings.ToLower(q.usersName(i)), asTyped))
		if q.decompiled != nil {
			score = min(score, fit(strings.ToLower(q.decompiled.labels[i]), asTyped))
		}
		if q.isRestored() {
			if score = min(score, fit(strings.ToLower(q.ownName(i)), asTyped)); q.js.Program.Functions[i] == nil {
				continue
			}
		}
		if score < fitsNot {
			found = append(found, candidate{score, i, true})
		}
	}
	addString := func(index int, lowered string) {
		score := fit(lowered, lower)
		if wasQuoted {
			score = min(score, fit(lowered, asTyped))
		}
		if score < fitsNot {
			found = append(found, candidate{score, index, false})
		}
	}
	if q.isRestored() {
		// The cache's own strings may be encoded, so the text's are taken.
		for text, tokens := range q.decompiled.words.byText {
			addString(int(tokens[0]), strings.ToLower(text))
		}
	} else {
		for i := 0; i < len(names.strings) && !isCancelled(ctx, i); i++ {
			addString(i, names.lowerStrings.at(i))
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	isString := map[bool]int{false: 1}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(a.score-b.score, isString[a.isFunction]-isString[b.isFunction], a.index-b.index)
	})
	matches := make([]Match, min(len(found), MostMatches))
	for i := range matches {
		matches[i] = q.symbolMatch(names, found[i], text)
		matches[i].Location = q.symbolLocation(names, found[i], view)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Score, b.Score) })
	return matches, nil
}

func (q *query) symbolLocation(names *nameIndex, c candidate, view listing.View) Location {
	at := anchor{function: c.index}
	if !c.isFunction && q.isRestored() {
		return q.locate(javaScriptView{q}.tokenTarget(int32(c.index)))
	}
	if !c.isFunction {
		found := names.strings[c.index]
		sites := q.index.Instructions(found.Value)
		if view == listing.StreamView || len(sites) == 0 {
			return q.locate(q.tagTarget(found.Tag))
		}
		at.function = int(sites[0].Function)
		at.offsets = []int32{q.r.Code(at.function).Instructions[sites[0].Instruction].Offset}
	}
	if places := q.view(view).show(at); len(places) > 0 {
		return places[0]
	}
	return q.view(listing.CodeView).show(at)[0]
}

func (q *query) symbolMatch(names *nameIndex, c candidate, query string) (m Match) {
	if c.isFunction {
		m = Match{Text: q.label(c.index), IsFunction: true}
		if name := q.name(c.index); fit(strings.ToLower(name), strings.ToLower(query)) == c.score {
			m.Text = name
		}
		if parent := q.Functions[c.index].Parent; parent >= 0 {
			m.Function = q.label(int(parent))
		}
	} else if q.isRestored() {
		token := q.js.TextOf(int32(c.index))
		start, end, _ := findersOf(query).in(token)
		m.Text = around(token, start, end).Excerpt
	} else {
		found := names.strings[c.index]
		m = Match{Text: q.r.Literal(found.Value)}
		// An editor drops a symbol whose name lacks what was typed, so a long string is shown where it has that.
		if f := newFinder(query); c.score < fitsLoosely && !strings.Contains(strings.ToLower(m.Text), string(f.wanted)) {
			whole := q.Text(nil, found.Value, len(q.Data)).Bytes
			if start, end, ok := f.in(whole); ok {
				m.Text = string(safetext.AppendQuoted(nil, []byte(around(whole, start, end).Excerpt)))
			}
		}
	}
	if m.Score, m.Excerpt = c.score, m.Text; c.score >= fitsLoosely {
		if loose := fuzzy.Find(query, []string{m.Text}); len(loose) > 0 {
			const middle = fitsStart / 2
			m.Score = fitsLoosely + min(max(middle-loose[0].Score, 0), fitsStart-1)
		} else {
			m.Score = fitsNot - 1
		}
	}
	return m
}
