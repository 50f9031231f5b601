package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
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
	// Possible says that it is matched by a method's name alone, or through a variable that has several values.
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
	if _, err := d.formFor(ctx, page.View); err != nil {
		return CallItem{}, false, err
	}
	q := d.beginIn(page.View)
	defer q.end()
	s, _ := q.spotAt(page, position)
	if s.line < 0 {
		return CallItem{}, false, nil
	}
	function := q.functionNamed(s)
	if function < 0 {
		function = q.view(page.View).functionOn(s.line)
	}
	if function < 0 {
		return CallItem{}, false, nil
	}
	return q.callItem(callView(page.View), function), true, nil
}

func (q *query) functionNamed(s spot) int {
	calls := q.decompiled.calls
	var holders []*ast.Node
	switch s.Kind {
	case listing.AboutValue:
		if function := q.FunctionOf(s.Value()); function >= 0 || !q.IsString(s.Value()) {
			return function
		}
		if methods := calls.methods(q.listing.Heap.Constant(s.Value()).Text); len(methods) > 0 {
			return methods[0].Index
		}
	case listing.AboutVariable:
		if v := q.slotVariable(s.A, s.B); v != nil {
			holders, _ = calls.holders(ast.NewIdentifier(v))
		}
	case listing.AboutToken:
		js := javaScriptView{q}
		switch token := &q.js.Tokens[s.A]; {
		case js.functionWritten(s.A) != nil:
			return js.functionWritten(s.A).Index
		case token.Var != nil:
			holders, _ = calls.holders(ast.NewIdentifier(token.Var))
		case token.Class == printer.PropertyToken:
			return js.methodNamed(s.A)
		}
	}
	if len(holders) > 0 {
		return holders[0].Func().Index
	}
	return -1
}

// methodNamed returns the function that a property name most likely means, or -1.
func (q javaScriptView) methodNamed(token int32) int {
	calls := q.decompiled.calls
	methods, keys := calls.methods(q.js.Tokens[token].Node.Text()), calls.definitionsOf(token)
	if q.js.Tokens[token].Role == printer.Writes {
		keys = []int32{token}
	}
	for _, f := range methods {
		if key, ok := calls.keyOf[int32(f.Index)]; ok && len(keys) > 0 && key == keys[0] {
			return f.Index
		}
	}
	if len(methods) > 0 {
		return methods[0].Index
	}
	return -1
}

// edge is one call, seen from the function that was asked about.
type edge struct {
	other int
	callSite
}

// Incoming returns the functions that call one, the certain ones first.
func (d *Document) Incoming(ctx context.Context, view listing.View, function int) ([]Call, error) {
	return d.calls(ctx, view, function, func(x *callIndex, f *ast.Function) (edges []edge) {
		sites := slices.Clone(x.bound[f])
		for name, spans := range x.named {
			if slices.Contains(x.methods(name), f) {
				for _, span := range spans {
					sites = append(sites, callSite{span, false})
				}
			}
		}
		for _, site := range sites {
			edges = append(edges, edge{x.Spans[site.span].Func.Index, site})
		}
		return edges
	})
}

// Outgoing returns the functions that one calls, the certain ones first.
func (d *Document) Outgoing(ctx context.Context, view listing.View, function int) ([]Call, error) {
	return d.calls(ctx, view, function, func(x *callIndex, f *ast.Function) (edges []edge) {
		first, end := x.SpansOf(function)
		for i := first; i < end && len(edges) < mostReferences && ctx.Err() == nil; i++ {
			callee := calleeOf(x.Spans[i].Node)
			if callee == nil || x.Spans[i].Func != f {
				continue
			}
			functions, isCertain, name := x.reach(callee, x.Spans[i].Start)
			for _, other := range append(functions, x.methods(name)...) {
				edges = append(edges, edge{other.Index, callSite{i, isCertain}})
			}
		}
		return edges
	})
}

func (d *Document) calls(ctx context.Context, view listing.View, function int, find func(*callIndex, *ast.Function) []edge) (calls []Call, err error) {
	program, err := d.formFor(ctx, view)
	switch {
	case err != nil:
		return nil, err
	case function < 0 || function >= len(d.Functions):
		return nil, fmt.Errorf("this cache has no function %d", function)
	case program.Program.Functions[function] == nil:
		return nil, nil
	}
	edges := find(program.calls, program.Program.Functions[function])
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
