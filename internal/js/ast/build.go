package ast

// Make returns a node with parts in the order that its Kind lists them. Like the functions
// below, it gives the origin Nowhere: follow it with At or From.
func Make(kind Kind, parts ...*Node) *Node { return &Node{Kind: kind, Origin: Nowhere, parts: parts} }

// Operation is Make for a kind that has an Op.
func Operation(kind Kind, op Op, parts ...*Node) *Node {
	return &Node{Kind: kind, Op: op, Origin: Nowhere, parts: parts}
}

// NewIdentifier returns a use of a variable.
func NewIdentifier(v *Variable) *Node { return &Node{Kind: Identifier, Origin: Nowhere, held: v} }

// NewString returns a string literal.
func NewString(text string) *Node { return &Node{Kind: String, Origin: Nowhere, held: text} }

// NewNumber returns a number literal.
func NewNumber(number float64) *Node { return &Node{Kind: Number, Origin: Nowhere, held: number} }

// NewBoolean returns `true` or `false`.
func NewBoolean(value bool) *Node {
	if value {
		return Make(True)
	}
	return Make(False)
}

// NewComment returns a comment, which is a statement.
func NewComment(text string) *Node { return &Node{Kind: Comment, Origin: Nowhere, held: text} }

// NewClosure returns a function expression.
func NewClosure(f *Function) *Node { return &Node{Kind: Closure, Origin: Nowhere, held: f} }

// NewMember returns `object.key`, at the object's origin.
func NewMember(object *Node, key string) *Node {
	return Make(Member, object, NewString(key)).From(object)
}

// NewCall returns `callee(args)`, at the callee's origin.
func NewCall(callee *Node, args ...*Node) *Node {
	return Make(Call, append([]*Node{callee}, args...)...).From(callee)
}

// NewStatement returns an expression as a statement, at its origin.
func NewStatement(expression *Node) *Node { return Make(Expression, expression).From(expression) }

// At sets a node's origin, and returns the node.
func (n *Node) At(origin Origin) *Node {
	n.Origin = origin
	return n
}

// From gives a node the origin of the one that it was made from, and returns it.
func (n *Node) From(other *Node) *Node { return n.At(other.Origin) }

// With adds flags to a node, and returns it.
func (n *Node) With(flags Flags) *Node {
	n.Flags |= flags
	return n
}

// Named sets a node's Var, and returns the node.
func (n *Node) Named(v *Variable) *Node {
	n.SetVar(v)
	return n
}

// Holding sets a node's Func, and returns the node.
func (n *Node) Holding(f *Function) *Node {
	n.SetFunc(f)
	return n
}
