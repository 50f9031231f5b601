package ast

// Place is where a node stands.
type Place struct {
	Parent *Node // nil for a function's parameter or body
	Part   Part  // of Parent
	In     *Function
}

// IsCallee reports whether a member in the place would give a call its `this`.
func (p Place) IsCallee() bool {
	return p.Parent != nil && p.Part == CalleePart && p.Parent.Kind != New
}

// Rewrite replaces each node of a function, and of those in it, by what change returns for it. It
// goes from the leaves up and in the order of the text, and does not look into a replacement.
func (f *Function) Rewrite(change func(n *Node, at Place) *Node) {
	for index, param := range f.Params {
		f.Params[index] = Rewrite(param, Place{In: f}, change)
	}
	f.Body = Rewrite(f.Body, Place{In: f}, change)
}

// Rewrite is Function.Rewrite for a node that stands at a place. It returns the node's replacement.
func Rewrite(n *Node, at Place, change func(n *Node, at Place) *Node) *Node {
	if n == nil {
		return nil
	}
	if n.SpellsFunction() {
		n.Func().Rewrite(change)
	}
	for index, part := range n.parts {
		if part != nil {
			n.parts[index] = Rewrite(part, Place{Parent: n, Part: n.PartOf(index), In: at.In}, change)
		}
	}
	return change(n, at)
}

// RewriteStatements replaces each list of statements in a function, and in those in it, by what
// change returns for it. Inner lists come first. The declarations at the head of a `for` are no list.
func (f *Function) RewriteStatements(change func(list []*Node, at Place) []*Node) {
	f.Rewrite(func(n *Node, at Place) *Node {
		if isLoopHead := at.Parent != nil && at.Part == InitPart; n.Kind == Block && !isLoopHead {
			n.parts = change(n.parts, at)
		}
		return n
	})
}

// Become makes a node into another in place, for a pass that holds it but not its parent. The other
// must not be used again, nor hold the node: to wrap a node, wrap its Shallow copy.
func (n *Node) Become(other *Node) { *n = *other }

// Shallow returns a copy of a node that has the same parts.
func (n *Node) Shallow() *Node {
	copied := *n
	copied.parts = append([]*Node(nil), n.parts...)
	return &copied
}
