package explore

import (
	"context"
	"slices"
	"sort"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/view/listing"
)

// streamView is the header and the tags.
type streamView struct{ *query }

func (q streamView) layout() listing.Layout { return q.annotated[listing.StreamView] }

// widen makes a field's name and a tag's value stand for the tag.
func (q streamView) widen(s spot) listing.Subject {
	switch s.Kind {
	case listing.AboutField:
		if s.B < 0 {
			return listing.Subject{Kind: listing.AboutTag, A: s.A}
		}
	case listing.AboutValue:
		if tag := q.listing.TagOnLine(s.line); q.listing.TagLine(tag) == s.line {
			return listing.Subject{Kind: listing.AboutTag, A: int32(tag)}
		}
	}
	return s.Subject
}

func (q streamView) definitions(_ context.Context, s spot) []target { return only(q.definition(s)) }

func (q streamView) definition(s spot) (target, bool) {
	switch subject := q.widen(s); subject.Kind {
	case listing.AboutTag:
		return q.tagDefinition(int(subject.A))
	case listing.AboutValue:
		return q.homeTarget(subject.Value())
	case listing.AboutBytecode:
		return q.functionTarget(listing.CodeView, int(subject.A)), true
	}
	return target{}, false
}

func (q streamView) tagDefinition(tag int) (target, bool) {
	value, kind := q.Tags[tag].Value(), q.TagKind(tag)
	switch function := q.FunctionOf(value); {
	case q.ForwardPartner(tag) >= 0:
		return q.tagTarget(q.ForwardPartner(tag)), true
	case function >= 0 && int(q.Objects[value.N].Tag) == tag:
		return q.functionTarget(listing.CodeView, function), true
	case value.Kind == decode.ObjectRef:
		return q.tagTarget(int(q.Objects[value.N].Tag)), true
	case kind == decode.HotObject:
		entry := q.Ring(tag)[q.RingIndex(tag)]
		return q.tagTarget(max(entry, 0)), entry >= 0
	}
	// Something in the runtime is defined nowhere in the file but where it is named.
	return q.tagTarget(tag), q.index.Home(value) >= 0
}

func (q streamView) uses(s spot, scope useScope) []target {
	u := useList{query: q.query, useScope: scope, code: listing.CodeView, withTags: true}
	u.collect(spot{Subject: q.widen(s)})
	return u.targets
}

func (q streamView) anchorAt(line int, _ spot) anchor { return anchor{function: q.functionOn(line)} }

func (q streamView) functionOn(line int) int { return q.functionAround(q.listing.TagOnLine(line)) }

// functionAround returns the innermost function that a tag makes or lies in, or -1.
func (q streamView) functionAround(tag int) int {
	if tag < 0 || tag >= len(q.Tags) {
		return -1
	}
	if function := q.FunctionOf(q.Tags[tag].Value()); function >= 0 {
		return function
	}
	for owner := q.Tags[tag].Owner; owner >= 0; owner = q.Tags[q.Objects[owner].Tag].Owner {
		if function := q.FunctionOf(decode.ObjectValue(int(owner))); function >= 0 {
			return function
		}
	}
	return -1
}

func (q streamView) show(a anchor) (found []Location) {
	for _, offset := range a.offsets {
		line := q.r.OffsetLine(q.r.Code(a.function).Offset + int(offset))
		found = append(found, q.locate(target{view: listing.StreamView, line: line}))
	}
	if found == nil {
		found = append(found, q.locate(q.functionTag(a.function)))
	}
	return slices.Compact(found)
}

func (q streamView) folds(page Page) []Block {
	first, end := q.objectsOn(page)
	return tallBlocks(page, first, end, q.objectBlock)
}

// outline has the header, the script and the deferred objects beside the functions.
func (q streamView) outline(page Page) []*Symbol {
	var tree outline
	if block, ok := q.block(page, 0, len(q.Header.Fields)); ok {
		tree.add(&Symbol{Name: "header", Detail: "V8 " + q.V8(), Kind: ObjectSymbol, Block: block}, nil)
	}
	for _, i := range q.objectsShownOn(page) {
		v := decode.ObjectValue(i)
		var symbol *Symbol
		switch kind := q.TypeOf(v); {
		case kind == "SharedFunctionInfo":
			symbol = q.functionSymbol(q.FunctionOf(v))
		case q.Objects[i].Depth == 0 || kind == "Script":
			symbol = &Symbol{Name: q.r.Describe(v), Kind: ObjectSymbol}
		default:
			continue
		}
		symbol.Block, _ = q.objectBlock(page, i)
		tree.add(symbol, func(open *Symbol) bool { return symbol.First <= open.Last })
	}
	return tree.roots
}

func (q streamView) objectBlock(page Page, object int) (Block, bool) {
	o := q.Objects[object]
	return q.block(page, q.listing.TagLine(int(o.Tag)), q.listing.TagLine(int(o.End)))
}

// objectsOn returns the range of the objects that start on a page of the stream view.
func (q streamView) objectsOn(page Page) (first, end int) {
	firstLine, endLine := q.pages(page.View).Span(page.Number)
	from := func(line int) int {
		return sort.Search(len(q.Objects), func(i int) bool { return q.listing.TagLine(int(q.Objects[i].Tag)) >= line })
	}
	return from(firstLine), from(endLine)
}

// objectsShownOn also has the objects that are still open when the page begins.
func (q streamView) objectsShownOn(page Page) (objects []int) {
	firstLine, _ := q.pages(page.View).Span(page.Number)
	if tag := q.listing.TagOnLine(firstLine); tag >= 0 && tag < len(q.Tags) {
		for owner := q.Tags[tag].Owner; owner >= 0 && int(q.Objects[owner].End) > tag; owner = q.Tags[q.Objects[owner].Tag].Owner {
			objects = append(objects, int(owner))
		}
		slices.Reverse(objects)
	}
	for i, end := q.objectsOn(page); i < end; i++ {
		objects = append(objects, i)
	}
	return objects
}

func (streamView) hints(Page, int, int) []Hint { return nil }
