package ast

// Walk visits n and then, if visit returns true, all that is below it in the order of
// the text, inner functions included.
func Walk(n *Node, visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	if n.SpellsFunction() {
		n.Func().Walk(visit)
	}
	for _, part := range n.parts {
		Walk(part, visit)
	}
}

// Walk visits a function's parameters and body.
func (f *Function) Walk(visit func(*Node) bool) {
	for _, param := range f.Params {
		Walk(param, visit)
	}
	Walk(f.Body, visit)
}

// Contains reports whether a test holds for n or anything below it, inner functions included.
func Contains(n *Node, test func(*Node) bool) (found bool) {
	Walk(n, func(n *Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// EachTarget visits what a pattern, a parameter or a plain target assigns to.
func EachTarget(n *Node, visit func(*Node)) {
	switch {
	case n == nil || n.Kind == Hole:
	case n.Kind.IsPattern():
		for _, part := range n.parts {
			EachTarget(part, visit)
		}
	case n.Kind == Property:
		EachTarget(n.Value(), visit)
	case n.Kind == Default:
		EachTarget(n.Target(), visit)
	case n.Kind == Spread:
		EachTarget(n.Operand(), visit)
	default:
		visit(n)
	}
}
