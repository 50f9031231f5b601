package explore

import (
	"context"
	"errors"

	"github.com/jscls/jscls/internal/view/graph"
	"github.com/jscls/jscls/internal/view/listing"
)

// Picture is a graph, and for each of its nodes the place of its title and then those of its lines.
type Picture struct {
	*graph.Graph
	Places [][]Location
	// Current is the node of the position that was asked about, or -1.
	Current int
}

// FlowGraph draws the function at a position. Its places are in that view, or for the stream in the code view.
func (d *Document) FlowGraph(ctx context.Context, page Page, position Position) (Picture, error) {
	d.wantLabels(ctx)
	q := d.beginIn(page.View)
	defer q.end()
	at := q.anchorAt(page, position)
	if at.function < 0 {
		return Picture{}, errors.New("put the cursor in a function first")
	}
	p := Picture{Graph: graph.Flow(q.r, at.function, q.label(at.function)), Current: -1}
	for i, node := range p.Nodes {
		if ctx.Err() != nil {
			return p, ctx.Err()
		}
		if len(at.offsets) > 0 && node.Offsets[0] <= at.offsets[0] {
			p.Current = i
		}
		var places []Location
		for _, offset := range append([]int32{node.Offsets[0]}, node.Offsets...) {
			one := anchor{function: at.function, offsets: []int32{offset}}
			found := q.view(callView(page.View)).show(one)
			if len(found) == 0 {
				found = q.view(listing.CodeView).show(one)
			}
			places = append(places, found[0])
		}
		p.Places = append(p.Places, places)
	}
	return p, nil
}
