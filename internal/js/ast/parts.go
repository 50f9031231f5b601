package ast

import (
	"fmt"
	"slices"
)

// Part names a place in a node. Each has a method of its name, which is the usual way to reach it.
type Part uint8

// places has, for each kind and part, its index in Node.parts plus one; 0 if the kind lacks it.
var places = func() (table [256][partCount]uint8) {
	for kind, shape := range shapes {
		for index, part := range shape {
			table[kind][part] = uint8(index + 1)
		}
	}
	for kind := int(FirstPrivateKind); kind < len(table); kind++ {
		table[kind][OperandPart], table[kind][KeyPart], table[kind][ValuePart] = 1, 1, 2
	}
	return table
}()

// Part returns one of a node's parts, or nil.
func (n *Node) Part(part Part) *Node {
	if n != nil {
		if index := uint(places[n.Kind][part]) - 1; index < uint(len(n.parts)) {
			return n.parts[index]
		}
	}
	return nil
}

// Ref returns where a part is kept, for a pass that replaces it.
func (n *Node) Ref(part Part) **Node {
	index := n.placeOf(part)
	for len(n.parts) <= index {
		n.parts = append(slices.Clip(n.parts), nil)
	}
	return &n.parts[index]
}

func (n *Node) placeOf(part Part) int {
	if places[n.Kind][part] == 0 {
		panic(fmt.Sprintf("a %v has no part %d", n.Kind, part))
	}
	return int(places[n.Kind][part]) - 1
}

func (n *Node) list(part Part) []*Node {
	if n != nil {
		if index := uint(places[n.Kind][part]) - 1; index <= uint(len(n.parts)) {
			return n.parts[index:]
		}
	}
	return nil
}

func (n *Node) setList(part Part, to []*Node) {
	if index := n.placeOf(part); index > 0 {
		before := make([]*Node, index, index+len(to))
		copy(before, n.parts)
		to = append(before, to...)
	}
	n.parts = to
}

// Parts are all of a node's parts in the order of the text, with nil for one that is left out.
// A function's parameters and body are not among them. The slice is the node's own.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	return n.parts
}

// SetParts replaces all of a node's parts.
func (n *Node) SetParts(to []*Node) { n.parts = to }

// Append adds to the list that a node ends with.
func (n *Node) Append(more ...*Node) { n.parts = append(n.parts, more...) }

// Arg is one of a call's arguments, or nil if it has too few.
func (n *Node) Arg(index int) *Node {
	if args := n.Args(); index < len(args) {
		return args[index]
	}
	return nil
}

// Head is the link before this one in a chain of members and calls: an Object or a Callee.
func (n *Node) Head() *Node {
	if n.Is(Member) {
		return n.Object()
	}
	return n.Callee()
}

// SetHead changes Head.
func (n *Node) SetHead(to *Node) {
	if n.Kind == Member {
		n.SetObject(to)
	} else {
		n.SetCallee(to)
	}
}

// PartOf says which of a node's parts the one at an index of Parts is, or is in.
func (n *Node) PartOf(index int) Part {
	shape := shapes[n.Kind]
	return shape[min(index, len(shape)-1)]
}

// First is the part that comes first in the text, for code that treats several kinds alike.
func (n *Node) First() *Node {
	if n == nil || len(n.parts) == 0 {
		return nil
	}
	return n.parts[0]
}

// FirstRef returns where First is kept.
func (n *Node) FirstRef() **Node { return &n.parts[0] }

// List is the list that a node ends with, whichever that is; nil if it has none.
func (n *Node) List() []*Node {
	if shape := shapes[n.Kind]; len(shape) > 0 && shape[len(shape)-1].IsList() {
		return n.list(shape[len(shape)-1])
	}
	return nil
}

// PartsOf returns the parts that nodes of a kind have, in the order of the text.
func PartsOf(kind Kind) []Part { return shapes[kind] }

// IsList reports whether the part is any number of nodes.
func (p Part) IsList() bool { return p >= firstList }
