// Package graph has the pictures that jscls draws, as nodes and edges. Laying them out is left to whoever shows them.
package graph

import (
	"fmt"
	"io"
	"strings"
)

// Graph is one picture. Its texts are safe to show, and have one line each.
type Graph struct {
	Title string `json:"title"`
	// Omitted says what the picture leaves out; "" if it is whole.
	Omitted string `json:"omitted"`
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`
}

// Node is a block of instructions, a function or a step of a trace.
type Node struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	Kind  NodeKind `json:"kind"`
	// Offsets are those of a block's lines in the bytecode.
	Offsets []int32 `json:"-"`
}

// NodeKind says what to mark a node as.
type NodeKind string

// The kinds of node.
const (
	Plain   NodeKind = "plain"
	Entry   NodeKind = "entry" // also the input of a trace
	Loop    NodeKind = "loop"  // its head
	Handler NodeKind = "handler"
	Exit    NodeKind = "exit"
	Sink    NodeKind = "sink"
)

// Edge joins two of the Nodes.
type Edge struct {
	From  int      `json:"from"`
	To    int      `json:"to"`
	Kind  EdgeKind `json:"kind"`
	Label string   `json:"label"`
}

// EdgeKind says how an edge is taken.
type EdgeKind string

// The kinds of edge.
const (
	Always    EdgeKind = "always"
	Taken     EdgeKind = "taken"
	NotTaken  EdgeKind = "notTaken"
	Back      EdgeKind = "back"
	Exception EdgeKind = "exception"
	Resume    EdgeKind = "resume"
	Possible  EdgeKind = "possible" // a call that is not certain
)

// MostNodes bounds a picture. No one reads a larger one, and its layout would take minutes.
const MostNodes = 2000

var (
	dotNodeLooks = map[NodeKind]string{
		Entry: ", penwidth=2", Loop: ", color=blue, penwidth=2", Handler: ", color=darkorange, penwidth=2",
		Exit: ", style=rounded", Sink: ", color=red, penwidth=2",
	}
	dotEdgeLooks = map[EdgeKind]string{
		Taken: ", color=darkgreen", NotTaken: ", color=red", Back: ", color=blue, penwidth=2",
		Exception: ", color=darkorange, style=dashed", Resume: ", style=dotted", Possible: ", style=dashed",
	}
	// Graphviz reads backslashes and HTML's entities even in a plain string.
	dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
)

// dotLabel sets lines flush left.
func dotLabel(lines ...string) string {
	var label strings.Builder
	for _, line := range lines {
		if line != "" {
			label.WriteString(dotEscaper.Replace(line) + `\l`)
		}
	}
	return `"` + label.String() + `"`
}

// WriteDOT writes the graph in the language of Graphviz.
func (g *Graph) WriteDOT(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph {\n  label=%s;\n  labelloc=t;\n", dotLabel(g.Title, g.Omitted))
	text.WriteString("  node [shape=box, fontname=monospace];\n")
	for i, n := range g.Nodes {
		fmt.Fprintf(&text, "  n%d [label=%s%s];\n", i, dotLabel(append([]string{n.Title}, n.Lines...)...), dotNodeLooks[n.Kind])
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&text, "  n%d -> n%d [label=%s%s];\n", e.From, e.To, dotLabel(e.Label), dotEdgeLooks[e.Kind])
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}

// Shortened keeps a line within the width of a node.
func Shortened(line string) string {
	const widest = 72
	if chars := []rune(line); len(chars) > widest {
		return string(chars[:widest-1]) + "…"
	}
	return line
}
