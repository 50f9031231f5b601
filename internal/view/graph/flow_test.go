package graph

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/view/listing"
)

func eachFlow(t *testing.T, visit func(build string, code *decode.Code, g *Graph)) {
	for _, build := range []string{"node-8.17.0", "node-16.20.2", "node-24.12.0", "chromium-15.0"} {
		data, err := os.ReadFile(filepath.Join("../../../testdata/caches", build, "classic.jsc"))
		if err != nil {
			t.Fatal(err)
		}
		c, err := decode.Decode(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		r := listing.New(c, nil).Renderer()
		for function := range c.Functions {
			g := Flow(r, function, r.Name(function))
			visit(build, r.Code(function), g)
		}
	}
}

// The opcodes' names, which are V8's, say how a block must end.
func TestBlocksEndAsTheirLastInstructionsSay(t *testing.T) {
	kinds := map[NodeKind]int{}
	eachFlow(t, func(build string, code *decode.Code, g *Graph) {
		out := make([][]EdgeKind, len(g.Nodes))
		for _, e := range g.Edges {
			if e.Kind != Exception {
				out[e.From] = append(out[e.From], e.Kind)
			}
			from := g.Nodes[e.From].Offsets
			jump := code.Instructions[code.InstructionAt(from[len(from)-1])]
			if (e.Kind == Back || e.Kind == Taken && e.Label == "") && jump.Target != g.Nodes[e.To].Offsets[0] {
				t.Errorf("%s %s: the jump at %d is drawn to %s", build, g.Title, jump.Offset, g.Nodes[e.To].Title)
			}
		}
		for i, n := range g.Nodes {
			kinds[n.Kind]++
			var want []EdgeKind
			switch name, _, _ := strings.Cut(strings.Fields(n.Lines[len(n.Lines)-1])[0], "."); {
			case name == "Return" || name == "Throw" || name == "ReThrow" || name == "Abort":
			case name == "JumpLoop":
				want = []EdgeKind{Back}
			case strings.HasPrefix(name, "JumpIf"):
				want = []EdgeKind{Taken, NotTaken}
			case name == "SuspendGenerator":
				want = []EdgeKind{Resume}
			case name == "SwitchOnSmiNoFeedback":
				want = append(slices.Repeat([]EdgeKind{Taken}, max(len(out[i])-1, 1)), NotTaken)
			default:
				want = []EdgeKind{Always}
			}
			if !slices.Equal(out[i], want) {
				t.Errorf("%s %s: %q has the edges %v", build, g.Title, n.Lines, out[i])
			}
		}
	})
	if kinds[Loop] == 0 || kinds[Handler] == 0 || kinds[Exit] == 0 {
		t.Errorf("the blocks are %v", kinds)
	}
}

func TestDOTKeepsStringsAsText(t *testing.T) {
	g := Graph{Title: `a"];x->y`, Nodes: []Node{{Title: `\N`, Lines: []string{`&lt;b\`}}}, Edges: []Edge{{Kind: Back}}}
	var text strings.Builder
	if err := g.WriteDOT(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`label="a\"];x->y\l"`, `n0 [label="\\N\l&amp;lt;b\\\l"]`, "n0 -> n0"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%s is not in\n%s", want, &text)
		}
	}
}
