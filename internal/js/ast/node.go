// Package ast is the tree of a JavaScript program, whether that was decompiled, restored or parsed.
// The tree holds no brackets and no layout: the printer alone decides those.
package ast

// Node is an expression, a pattern or a statement. Each Kind says which parts it has.
//
// The methods that read a node take nil, and give a zero value for what the node does not have,
// so `n.Callee().Key().Text()` is safe on any node. Those that change one do not take nil.
type Node struct {
	Kind   Kind
	Op     Op
	Flags  Flags
	Origin Origin
	parts  []*Node // in the order of the text
	held   any     // a *Variable, *Function, string or float64, or *details if it holds several
}

// Origin is where a node comes from. It stays with the node when that moves to another function.
type Origin struct {
	// Function is an index in Program.Functions.
	Function int32
	// Offset is that of the instruction that does the node's own work, in that function's
	// bytecode. In a parsed program it is an offset in Program.Source.
	Offset int32
}

// NoOffset is the Offset of a node that no instruction stands for.
const NoOffset = -1

// Nowhere is the origin of a node that was made up.
var Nowhere = Origin{Function: -1, Offset: NoOffset}

// IsKnown reports whether the origin leads to an instruction, or to a place in a source.
func (o Origin) IsKnown() bool { return o.Function >= 0 && o.Offset >= 0 }

// Is reports whether there is a node, and it is of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsOp reports whether there is a node, and it is of the kind and has the operator.
func (n *Node) IsOp(kind Kind, op Op) bool { return n.Is(kind) && n.Op == op }

// Has reports whether there is a node, and it has any of the flags.
func (n *Node) Has(flags Flags) bool { return n != nil && n.Flags&flags != 0 }

// details is never changed, since copies of a node share it.
type details struct {
	variable *Variable
	function *Function
	text     string
	number   float64
	hasText  bool
	hasNum   bool
}

func (n *Node) details() details {
	switch held := n.held.(type) {
	case *Variable:
		return details{variable: held}
	case *Function:
		return details{function: held}
	case string:
		return details{text: held, hasText: true}
	case float64:
		return details{number: held, hasNum: true}
	case *details:
		return *held
	}
	return details{}
}

// hold keeps one thing without a wrapper, since a large program has millions of nodes.
func (n *Node) hold(d details) {
	count := 0
	n.held = nil
	if d.variable != nil {
		n.held, count = d.variable, count+1
	}
	if d.function != nil {
		n.held, count = d.function, count+1
	}
	if d.hasText {
		n.held, count = d.text, count+1
	}
	if d.hasNum {
		n.held, count = d.number, count+1
	}
	if count > 1 {
		several := d
		n.held = &several
	}
}

// Var is the variable, label or private name that a node names.
func (n *Node) Var() *Variable {
	if n == nil {
		return nil
	}
	switch held := n.held.(type) {
	case *Variable:
		return held
	case *details:
		return held.variable
	}
	return nil
}

// Func is the function that a node spells, or a class's constructor.
func (n *Node) Func() *Function {
	if n == nil {
		return nil
	}
	switch held := n.held.(type) {
	case *Function:
		return held
	case *details:
		return held.function
	}
	return nil
}

// Text is that of a String, BigInt or Comment. It is UTF-8, but a lone surrogate is encoded like
// any other code point.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	switch held := n.held.(type) {
	case string:
		return held
	case *details:
		return held.text
	}
	return ""
}

// Num is the value of a Number.
func (n *Node) Num() float64 {
	if n == nil {
		return 0
	}
	switch held := n.held.(type) {
	case float64:
		return held
	case *details:
		return held.number
	}
	return 0
}

// ReadOnlyRef is the index in the cache's ReadOnlyRefs of a String that has the flag ReadOnly.
func (n *Node) ReadOnlyRef() int32 { return int32(n.Num()) }

// SetVar changes Var.
func (n *Node) SetVar(v *Variable) {
	d := n.details()
	d.variable = v
	n.hold(d)
}

// SetFunc changes Func.
func (n *Node) SetFunc(f *Function) {
	d := n.details()
	d.function = f
	n.hold(d)
}

// SetText changes Text.
func (n *Node) SetText(text string) {
	d := n.details()
	d.text, d.hasText = text, text != ""
	n.hold(d)
}

// SetNum changes Num.
func (n *Node) SetNum(number float64) {
	d := n.details()
	d.number, d.hasNum = number, true
	n.hold(d)
}

// SetReadOnlyRef says that a String comes from the read-only heap.
func (n *Node) SetReadOnlyRef(index int32) {
	n.Flags |= ReadOnly
	n.SetNum(float64(index))
}
