package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/view/listing"
)

// mostLines keeps a long run of instructions, such as a table being filled, from dwarfing the other blocks.
const mostLines = 24

// Flow draws a function's instructions as basic blocks.
func Flow(r *listing.Renderer, function int, title string) *Graph {
	f := flow{Graph: &Graph{Title: title, Nodes: []Node{}, Edges: []Edge{}}, r: r, function: function, code: r.Code(function)}
	f.findBlocks()
	blocks := len(f.starts) - 1
	for block := range min(blocks, MostNodes) {
		f.addNode(block)
	}
	for block := range f.Nodes {
		f.addEdges(block)
	}
	f.addHandlers()
	switch {
	case f.code.Problem != "":
		f.Omitted = fmt.Sprintf("The bytecode is damaged at %d: %s", f.code.ProblemAt, f.code.Problem)
	case blocks == 0:
		f.Omitted = "The cache has no instructions for this function that can be read."
	case blocks > MostNodes:
		f.Omitted = fmt.Sprintf("Only the first %d of %d blocks are drawn.", MostNodes, blocks)
	}
	return f.Graph
}

type flow struct {
	*Graph
	r        *listing.Renderer
	function int
	code     *decode.Code
	starts   []int // each block's first instruction, and then their number
}

func (f *flow) operation(instruction int) string {
	operation, _, _ := strings.Cut(f.code.Opcode(&f.code.Instructions[instruction]).Does, ":")
	return operation
}

func leaves(operation string) bool {
	return operation == "return" || operation == "throw" || operation == "abort"
}

func (f *flow) findBlocks() {
	f.starts = []int{0, len(f.code.Instructions)}
	offsets := slices.Clone(f.code.Labels)
	for _, h := range f.code.Handlers {
		offsets = append(offsets, h.Start, h.End)
	}
	for _, offset := range offsets {
		f.starts = append(f.starts, max(f.code.InstructionAt(offset), 0))
	}
	for i := range f.code.Instructions {
		op, operation := f.code.Opcode(&f.code.Instructions[i]), f.operation(i)
		if op.IsJump() || op.IsSwitch() || leaves(operation) || operation == "suspend" {
			f.starts = append(f.starts, i+1)
		}
	}
	slices.Sort(f.starts)
	f.starts = slices.Compact(f.starts)
}

// blockAt returns the block that begins at an offset, if it is drawn.
func (f *flow) blockAt(offset int32) (int, bool) {
	block, found := slices.BinarySearch(f.starts, f.code.InstructionAt(offset))
	return block, found && block < len(f.Nodes)
}

func (f *flow) labelAt(offset int32) string {
	if label, found := slices.BinarySearch(f.code.Labels, offset); found {
		return "L" + strconv.Itoa(label+1)
	}
	return "offset " + strconv.Itoa(int(offset))
}

func (f *flow) addNode(block int) {
	first, end := f.starts[block], f.starts[block+1]
	n := Node{Title: f.labelAt(f.code.Instructions[first].Offset), Kind: Plain}
	for i := first; i < end; i++ {
		n.Offsets = append(n.Offsets, f.code.Instructions[i].Offset)
		if hidden := end - 1 - i; len(n.Lines) == mostLines-2 && hidden > 1 {
			n.Lines, i = append(n.Lines, fmt.Sprintf("… %d more", hidden)), end-2
		} else {
			n.Lines = append(n.Lines, Shortened(f.r.ExplainedInstruction(f.function, i)))
		}
	}
	if block == 0 {
		n.Title, n.Kind = "entry", Entry
	} else if leaves(f.operation(end - 1)) {
		n.Kind = Exit
	}
	f.Nodes = append(f.Nodes, n)
}

func (f *flow) connect(from int, offset int32, kind EdgeKind, label string) {
	if to, ok := f.blockAt(offset); ok {
		f.Edges = append(f.Edges, Edge{from, to, kind, label})
	}
}

func (f *flow) mark(offset int32, kind NodeKind, word string) {
	if block, ok := f.blockAt(offset); ok && f.Nodes[block].Kind != kind {
		f.Nodes[block].Kind = kind
		f.Nodes[block].Title += " · " + word
	}
}

func (f *flow) addEdges(block int) {
	last := f.starts[block+1] - 1
	in := &f.code.Instructions[last]
	next := in.Offset + int32(in.Size)
	switch operation := f.operation(last); {
	case leaves(operation):
	case operation == "loop":
		f.connect(block, in.Target, Back, "")
		f.mark(in.Target, Loop, "loop")
	case operation == "jump":
		f.connect(block, in.Target, Always, "")
	case operation == "suspend":
		f.connect(block, next, Resume, "resumed")
	case f.code.Opcode(in).IsJump():
		f.connect(block, in.Target, Taken, "")
		f.connect(block, next, NotTaken, "")
	case operation == "switch":
		f.addCases(block, in)
		f.connect(block, next, NotTaken, "otherwise")
	default:
		// A generator's dispatch leads to where its suspensions already do.
		f.connect(block, next, Always, "")
	}
}

// addCases gives the values that lead to one place a single edge.
func (f *flow) addCases(block int, in *decode.Instruction) {
	var targets []int32
	values := map[int32][]string{}
	for _, entry := range f.code.CasesOf(in) {
		if values[entry.Target] == nil {
			targets = append(targets, entry.Target)
		}
		values[entry.Target] = append(values[entry.Target], strconv.Itoa(int(entry.Value)))
	}
	for _, target := range targets {
		f.connect(block, target, Taken, Shortened(strings.Join(values[target], ", ")))
	}
}

// addHandlers draws one edge for a whole range, and names the innermost handler in each of its blocks.
func (f *flow) addHandlers() {
	innermost := map[int]int32{}
	for i, h := range f.code.Handlers[:min(len(f.code.Handlers), MostNodes)] {
		if f.r.IsFinally(f.function, i) {
			f.mark(h.Target, Handler, "finally")
		} else {
			f.mark(h.Target, Handler, "catch")
		}
		first, ok := f.blockAt(h.Start)
		if !ok {
			continue
		}
		f.connect(first, h.Target, Exception, "")
		for block := first; block < len(f.Nodes) && f.Nodes[block].Offsets[0] < h.End; block++ {
			innermost[block] = h.Target
		}
	}
	for block, target := range innermost {
		f.Nodes[block].Title += " · throws to " + f.labelAt(target)
	}
}
