package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/view/graph"
)

type drawing struct {
	graph.Graph
	Locations [][]location
	Current   int
}

func (s *session) draw(command string, at object) (d drawing) {
	s.t.Helper()
	s.run(&d, command, uriOf(at), at["position"])
	return d
}

func TestFlowGraphLeadsBackToTheViewThatAsked(t *testing.T) {
	s := start(t, nil)
	code := s.draw("flowGraph", s.find(s.goTo("view", sampleURI, "code").URI, "CreateRegExpLiteral"))
	for i, node := range code.Nodes {
		for j, line := range node.Lines {
			if row := s.row(code.Locations[i][j+1]); !strings.Contains(row, " "+strings.Fields(line)[0]) {
				t.Errorf("%q leads to %q", line, row)
			}
		}
	}
	js := s.draw("flowGraph", s.find(s.goTo("view", sampleURI, "js").URI, "not a price"))
	if js.Title != "parsePrice" || len(js.Nodes) != len(code.Nodes) || js.Nodes[js.Current].Kind != graph.Handler {
		t.Fatalf("the graph is %+v", js)
	}
	if row := s.row(js.Locations[js.Current][len(js.Nodes[js.Current].Lines)]); !strings.Contains(row, "return 0") {
		t.Errorf("the end of the handler leads to %q", row)
	}
}

func TestCallGraphCrossesCaches(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		d := s.draw("callGraph", s.findAfter(s.js("main.jsc"), "function "))
		var edges []string
		for _, e := range d.Edges {
			edges = append(edges, fmt.Sprint(d.Nodes[e.From].Title, ">", d.Nodes[e.To].Title))
			if row := s.row(d.Locations[e.To][0]); !strings.Contains(row, d.Nodes[e.To].Title) {
				t.Errorf("%s leads to %q", d.Nodes[e.To].Title, row)
			}
		}
		if !slices.Contains(edges, "checkout>exports.net") || !slices.Contains(edges, "checkout>save") {
			t.Errorf("the calls are %v", edges)
		}
	})
}
