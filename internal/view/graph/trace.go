package graph

import (
	"fmt"
	"strings"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/base/safetext"
)

// OfTrace draws some of a result's flows from their inputs to their sinks. Flows share nodes only for as long as they have
// gone the same way, so every path of the picture is a flow. Places has those of each node's title and lines.
func OfTrace(result *trace.Result, flows []trace.Flow) (g *Graph, places [][]modules.Place) {
	type key struct {
		before int
		title  string
		step   trace.Step
	}
	g = &Graph{Title: "Flows from outside input", Nodes: []Node{}, Edges: []Edge{}}
	if len(result.Unfollowed)+len(result.Unread) > 0 {
		g.Omitted = fmt.Sprintf("There may be more flows. Places where input is not followed: %d. Parts not read: %d.", len(result.Unfollowed), len(result.Unread))
	}
	numbers := map[key]int{}
	for drawn, flow := range flows {
		if len(g.Nodes)+len(flow.Steps) > MostNodes {
			g.Omitted = strings.TrimSpace(fmt.Sprintf("Only the first %d of %d flows are drawn. %s", drawn, len(flows), g.Omitted))
			break
		}
		before := -1
		for i, step := range flow.Steps {
			node, at := stepNode(flow, i)
			number, isDrawn := numbers[key{before, node.Title, step}]
			if !isDrawn {
				number = len(g.Nodes)
				numbers[key{before, node.Title, step}], g.Nodes, places = number, append(g.Nodes, node), append(places, at)
				if before >= 0 {
					g.Edges = append(g.Edges, Edge{From: before, To: number, Kind: Always})
				}
			}
			before = number
		}
	}
	return g, places
}

func stepNode(flow trace.Flow, index int) (node Node, places []modules.Place) {
	step := flow.Steps[index]
	node, places = Node{Title: step.What, Kind: Plain}, []modules.Place{step.At}
	addLine := func(text string, at modules.Place) {
		node.Lines, places = append(node.Lines, Shortened(safetext.Line(text))), append(places, at)
	}
	addLine(step.Text, step.At)
	addLine("in "+strings.TrimPrefix(step.At.Label+", ", ", ")+step.At.File.Name, step.At)
	switch index {
	case 0:
		node.Title, node.Kind = flow.SourceKind+" "+flow.Source, Entry
	case len(flow.Steps) - 1:
		if node.Title, node.Kind = flow.Sink+": "+flow.Detail, Sink; flow.Inferred {
			node.Title += " (inferred)"
		}
		for _, check := range flow.Checks {
			addLine("after the check "+check.Text, check.At)
		}
	}
	node.Title = Shortened(safetext.Line(node.Title))
	return node, places
}
