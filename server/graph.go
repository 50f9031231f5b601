package server

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/jscls/jscls/internal/view/explore"
	"github.com/jscls/jscls/internal/view/graph"
	"github.com/jscls/jscls/internal/workspace"
)

// picture is a graph for an editor. Each node has the location of its title, and then those of any lines that have their own.
type picture struct {
	*graph.Graph
	Locations [][]*protocol.Location `json:"locations"`
	Current   int                    `json:"current"`
}

func (l *linker) flowGraph(ctx context.Context, rest arguments) (any, error) {
	var position protocol.Position
	if err := rest.parse(1, &position); err != nil {
		return nil, err
	}
	drawn, err := l.Doc.FlowGraph(ctx, l.ref.Page, fromPosition(position))
	locations := convert(drawn.Places, func(places []explore.Location) []*protocol.Location { return convert(places, l.location) })
	return picture{drawn.Graph, locations, drawn.Current}, err
}

// callGraph draws all that the function at a position calls, directly or not, nearest first.
func (l *linker) callGraph(ctx context.Context, rest arguments) (any, error) {
	const mostFunctions = 500
	var position protocol.Position
	if err := rest.parse(1, &position); err != nil {
		return nil, err
	}
	busyWith(ctx, "Finding calls")
	root, ok, err := l.Doc.CallItemAt(ctx, l.ref.Page, fromPosition(position))
	if !ok {
		return nil, errors.Join(err, errors.New("put the cursor in a function first"))
	}
	type key struct {
		workspace.Ref
		function int
	}
	p := picture{Graph: &graph.Graph{Title: "What " + root.Name + " calls", Edges: []graph.Edge{}}}
	var pending []workspace.Call
	numbers := map[key]int{}
	numberOf := func(call workspace.Call, kind graph.NodeKind) (number int, isDrawn bool) {
		id := key{call.Ref(), call.Function}
		if _, known := numbers[id]; !known && len(pending) < mostFunctions {
			item := l.callItem(workspace.Call{Snapshot: call.Snapshot, Call: explore.Call{CallItem: call.CallItem}})
			numbers[id], pending = len(pending), append(pending, call)
			p.Nodes = append(p.Nodes, graph.Node{Title: graph.Shortened(item.Name), Lines: []string{graph.Shortened(*item.Detail)}, Kind: kind})
			p.Locations = append(p.Locations, []*protocol.Location{{URI: item.URI, Range: item.SelectionRange}})
		}
		number, isDrawn = numbers[id]
		return number, isDrawn
	}
	numberOf(workspace.Call{Snapshot: l.Snapshot, Call: explore.Call{CallItem: root}}, graph.Entry)
	for from := 0; from < len(pending); from++ {
		calls, err := l.calleesOf(ctx, pending[from])
		if err != nil {
			return nil, err
		}
		for _, call := range calls {
			switch to, isDrawn := numberOf(call, graph.Plain); {
			case !isDrawn:
				p.Omitted = fmt.Sprintf("Only the nearest %d functions are drawn.", mostFunctions)
			case call.Possible:
				p.Edges = append(p.Edges, graph.Edge{From: from, To: to, Kind: graph.Possible})
			default:
				p.Edges = append(p.Edges, graph.Edge{From: from, To: to, Kind: graph.Always})
			}
		}
	}
	return p, nil
}

func (l *linker) calleesOf(ctx context.Context, caller workspace.Call) ([]workspace.Call, error) {
	own, err := caller.Doc.Outgoing(ctx, caller.View, caller.Function)
	calls := convert(own, func(call explore.Call) workspace.Call { return workspace.Call{Snapshot: caller.Snapshot, Call: call} })
	if err != nil || !caller.View.IsJavaScript() {
		return calls, err
	}
	others, err := l.caches.Outgoing(ctx, caller.Snapshot, caller.View, caller.Function)
	return append(calls, others...), err
}
