package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/view/listing"
)

// CallItem is a function in a call hierarchy.
type CallItem struct {
	Function     int // in Cache.Functions
	Name, Detail string
	Location     // of its name
	Block        // its rows on that page
}

// Call is a caller or a callee, and where the calls are.
type Call struct {
	CallItem
	// Possible says that it is a callback, one of several functions that a call may run, or matched by a method's name alone.
	Possible bool
	Sites    []Location // in the caller
}

// callView is the view in which a hierarchy that was asked for in a view is shown.
func callView(view listing.View) listing.View {
	if view.IsJavaScript() {
		return view
	}
	return listing.CodeView
}

func (q *query) callItem(view listing.View, function int) CallItem {
	item := CallItem{Function: function, Name: q.name(function), Detail: q.functionDetail(function)}
	js, isJavaScript := q.view(view).(javaScriptView)
	if isJavaScript {
		if t, ok := js.functionName(function); ok {
			start, end := q.js.Extent(function)
			item.Location = q.locate(t)
			item.Block, _ = q.block(item.Page, min(q.js.LineOf(start), t.line), max(q.js.LineOf(max(end-1, 0)), t.line)+1)
			return item
		}
	}
	item.Location = q.locate(q.functionTarget(listing.CodeView, function))
	item.Block, _ = codeView{q, listing.CodeView}.functionBlock(item.Page, function)
	return item
}

// CallItemOf returns a function as an item of a hierarchy that was asked for in a view.
func (d *Document) CallItemOf(view listing.View, function int) (CallItem, bool) {
	if function < 0 || function >= len(d.Functions) {
		return CallItem{}, false
	}
	q := d.beginIn(view)
	defer q.end()
	return q.callItem(callView(view), function), true
}

// CallItemAt returns the function that is named at a position or else, if none is, the one around it.
func (d *Document) CallItemAt(ctx context.Context, page Page, position Position) (CallItem, bool, error) {
	_, values, err := d.formAndValues(ctx, page.View)
	if err != nil {
		return CallItem{}, false, err
	}
	q := d.beginIn(page.View)
	defer q.end()
	s, _ := q.spotAt(page, position)
	if s.line < 0 {
		return CallItem{}, false, nil
	}
	function := q.functionNamed(ctx, values, s)
	if function < 0 {
		function = q.view(page.View).functionOn(s.line)
	}
	if function < 0 {
		return CallItem{}, false, nil
	}
	return q.callItem(callView(page.View), function), true, nil
}

func (d *Document) formAndValues(ctx context.Context, view listing.View) (*decompiled, *valueIndex, error) {
	x, err := d.formFor(ctx, view)
	if err != nil {
		return nil, nil, err
	}
	values, err := d.values(ctx, x)
	return x, values, err
}

// functionNamed returns the first function that a spot may stand for, or -1.
func (q *query) functionNamed(ctx context.Context, values *valueIndex, s spot) int {
	var held []*ast.Function
	switch s.Kind {
	case listing.AboutValue:
		if function := q.FunctionOf(s.Value()); function >= 0 || !q.IsString(s.Value()) {
			return function
		}
		return append(codeView{q, listing.CodeView}.methodsLoaded(ctx, s.Value(), s.line), -1)[0]
	case listing.AboutVariable:
		held = values.held[q.slotVariable(s.A, s.B)]
	case listing.AboutToken:
		if written := (javaScriptView{q}).functionWritten(s.A); written != nil {
			return written.Index
		}
		if token := &q.js.Tokens[s.A]; token.Var != nil {
			held = values.held[token.Var]
		} else {
			held = values.heldAt[token.Node]
		}
	}
	if len(held) > 0 {
		return held[0].Index
	}
	return -1
}

// edge is one call, seen from the function that was asked about.
type edge struct {
	other     int
	span      int32
	isCertain bool
}

// Incoming returns the functions that call one, the certain ones first.
func (d *Document) Incoming(ctx context.Context, view listing.View, function int) ([]Call, error) {
	return d.calls(ctx, view, function, func(x *decompiled, values *valueIndex, f *ast.Function) (edges []edge) {
		names := values.namesOf(f)
		for i, span := range x.Spans {
			if calleeOf(span.Node) == nil {
				continue
			}
			if isReached, isCertain := values.reaches(span.Node, f, names); isReached {
				edges = append(edges, edge{span.Func.Index, int32(i), isCertain})
			}
		}
		return edges
	})
}

// Outgoing returns the functions that one calls, the certain ones first.
func (d *Document) Outgoing(ctx context.Context, view listing.View, function int) ([]Call, error) {
	return d.calls(ctx, view, function, func(x *decompiled, values *valueIndex, f *ast.Function) (edges []edge) {
		first, end := x.SpansOf(function)
		for i := first; i < end && len(edges) < mostReferences && ctx.Err() == nil; i++ {
			if x.Spans[i].Func != f {
				continue
			}
			for _, other := range values.reachedBy(x.Spans[i].Node) {
				edges = append(edges, edge{other.function.Index, i, other.isCertain})
			}
		}
		return edges
	})
}

type edgeFinder func(*decompiled, *valueIndex, *ast.Function) []edge

func (d *Document) calls(ctx context.Context, view listing.View, function int, find edgeFinder) (calls []Call, err error) {
	x, values, err := d.formAndValues(ctx, view)
	switch {
	case err != nil:
		return nil, err
	case function < 0 || function >= len(d.Functions):
		return nil, fmt.Errorf("this cache has no function %d", function)
	case x.Program.Functions[function] == nil:
		return nil, nil
	}
	// Restoring may have made a function that the cache does not have.
	edges := slices.DeleteFunc(find(x, values, x.Program.Functions[function]), func(e edge) bool { return e.other < 0 || e.other >= len(d.Functions) })
	doubt := map[bool]int{false: 1}
	slices.SortFunc(edges, func(a, b edge) int {
		return cmp.Or(doubt[a.isCertain]-doubt[b.isCertain], a.other-b.other, cmp.Compare(a.span, b.span))
	})
	q := d.beginIn(view)
	defer q.end()
	for i, e := range edges[:min(len(edges), mostReferences)] {
		if isCancelled(ctx, i) {
			break
		}
		if i == 0 || e.other != edges[i-1].other || e.isCertain != edges[i-1].isCertain {
			calls = append(calls, Call{CallItem: q.callItem(callView(view), e.other), Possible: !e.isCertain})
		}
		last := &calls[len(calls)-1]
		last.Sites = append(last.Sites, q.callLocation(callView(view), e.span))
	}
	return calls, ctx.Err()
}

// callLocation is the name that is called, or the instruction that calls.
func (q *query) callLocation(view listing.View, span int32) Location {
	call := &q.js.Spans[span]
	if !view.IsJavaScript() {
		return q.view(view).show(anchor{call.Func.Index, []int32{call.Node.Origin.Offset}})[0]
	}
	name := calleeOf(call.Node)
	if name.Kind == ast.Member {
		name = name.Key()
	}
	first := q.js.TokenFrom(call.Start)
	for i := first; int(i) < len(q.js.Tokens) && q.js.Tokens[i].Start < call.End; i++ {
		if n := q.js.Tokens[i].Node; n == name || n == call.Node && call.Node.Kind != ast.New {
			return q.locate(javaScriptView{q}.tokenTarget(i))
		}
	}
	return q.locate(javaScriptView{q}.tokenTarget(first))
}
