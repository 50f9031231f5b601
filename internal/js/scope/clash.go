package scope

import "slices"

// Home is the scope in which no other variable can have this one's name; nil for one that is not declared.
func (b *Binding) Home() *Scope {
	home := b.Scope
	if b.Keyword == BlockFunction {
		home = home.Hoisting() // where it has a `var`, whether or not that is used
	}
	if home != nil && home.SharesNames() {
		return home.Parent
	}
	return home
}

// WouldClash reports whether giving two variables one name would be an error, or change what a use means.
func (b *Binding) WouldClash(other *Binding) bool {
	isLabel := b.Keyword == LabelName
	if b == other || isLabel != (other.Keyword == LabelName) {
		return false
	}
	outer, inner := b, other
	if !encloses(outer.Home(), inner.Home()) {
		outer, inner = inner, outer
	}
	switch {
	case outer.Home() == inner.Home():
		return true
	case !encloses(outer.Home(), inner.Home()):
		return false
	case isLabel:
		return outer.Scope.Function == inner.Scope.Function
	}
	return slices.ContainsFunc(b.analysis.UsesIn(inner.Home()), func(u Use) bool { return u.Variable() == outer.Variable })
}

// encloses takes nil for the scope around all others.
func encloses(outer, inner *Scope) bool { return outer == nil || outer.Contains(inner) }
