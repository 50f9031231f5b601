package ast

// IsAnonymous reports whether a node is a function or class that takes its `name` from its place.
func (n *Node) IsAnonymous() bool {
	return n.Is(Closure) && n.Func().Self == nil || n.Is(Class) && n.Var() == nil && n.Func() != nil
}

// NameFromPlace is the `name` that an anonymous function or class gets as a part of parent. It is
// "", as in a cache, if a computed key gives it.
func NameFromPlace(value, parent *Node) string {
	if parent.Value() != value {
		return ""
	}
	switch parent.Kind {
	case ExportDefault:
		return "default"
	case Declare, Default, Assign:
		isPlain := parent.Kind != Assign || parent.Op == NoOp || parent.Op.IsLogical()
		if isPlain && parent.Target().Is(Identifier) {
			return parent.Target().Var().Name
		}
	case Property:
		setsPrototype := parent.Op == Init && parent.HasKey("__proto__")
		if !parent.Has(Computed) && !setsPrototype {
			name, _ := parent.KeyName()
			return name
		}
	}
	return ""
}
