package ast

// Walk visits n and then, if visit returns true, all that is below it in the order of
// the text, inner functions included.
func Walk(n *Node, visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	if n.Kind == Closure || n.Kind == DeclareFunction {
		n.Func.Walk(visit)
	}
	for _, kid := range n.Kids {
		Walk(kid, visit)
	}
}

// Walk visits a function's parameters and body.
func (f *Function) Walk(visit func(*Node) bool) {
	for _, param := range f.Params {
		Walk(param, visit)
	}
	Walk(f.Body, visit)
}

// EachTarget visits what a pattern, a parameter or a plain target assigns to.
func EachTarget(n *Node, visit func(*Node)) {
	switch {
	case n == nil || n.Kind == Hole:
	case n.Kind == ArrayPattern || n.Kind == ObjectPattern:
		for _, kid := range n.Kids {
			EachTarget(kid, visit)
		}
	case n.Kind == Property:
		EachTarget(n.Kids[1], visit)
	case n.Kind == Default || n.Kind == Spread:
		EachTarget(n.Kids[0], visit)
	default:
		visit(n)
	}
}
