package names

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// spelling is what is known about one name.
type spelling struct {
	name string
	// visible is the stack of the bindings with the name in the scopes that are open.
	visible []*binding
	// uses are the places, in namer.uses, of the names that were not made up.
	uses []int32
	// suffix is the last number that was put after the name in the scopes that are open.
	suffix suffix
}

type suffix struct {
	number int
	in     *ast.Function
}

type oldSuffix struct {
	spelling *spelling
	suffix   suffix
}

func (n *namer) spell(name string) *spelling {
	s := n.spellings[name]
	if s == nil {
		s = &spelling{name: name}
		n.spellings[name] = s
	}
	return s
}

func (s *spelling) innermost() *binding {
	for _, b := range slices.Backward(s.visible) {
		if b.spelling == s {
			return b
		}
	}
	return nil
}

// eachScope opens the scopes in order, and calls visit, if there is one, for each use.
// A binding that is shown is visible while its scope is open.
func (n *namer) eachScope(enter func(*region), visit func(int32)) {
	var open *scope.Scope
	next := int32(0)
	visitUpTo := func(end int32) {
		for ; visit != nil && next < end; next++ {
			visit(next)
		}
	}
	closeUpTo := func(parent *scope.Scope) {
		for ; open != parent; open = open.Parent {
			visitUpTo(open.End)
			n.scopes[open.Index].close()
		}
	}
	for index := range n.scopes {
		r := &n.scopes[index]
		closeUpTo(r.Parent)
		visitUpTo(r.Start)
		open = r.Scope
		enter(r)
	}
	closeUpTo(nil)
}

func (r *region) show(b *binding) {
	b.spelling.visible, r.shown = append(b.spelling.visible, b), append(r.shown, b.spelling)
}

func (r *region) close() {
	for _, s := range r.shown {
		s.visible = s.visible[:len(s.visible)-1]
	}
	for _, old := range slices.Backward(r.suffixes) {
		old.spelling.suffix = old.suffix
	}
	r.shown, r.suffixes = r.shown[:0], nil
}

// dropMisreadNames takes its name from each binding that clashes with or captures another.
func (n *namer) dropMisreadNames() {
	for _, b := range n.bindings {
		switch name := b.variable.Name; {
		case name == "" || b.keyword == scope.LabelName:
		case !b.isFixed() && !b.canKeepName():
			b.dropName()
		default:
			b.spelling = n.spell(name)
		}
	}
	n.eachScope(n.dropClashes, n.dropCaptures)
}

func (n *namer) dropClashes(r *region) {
	for _, b := range r.bindings {
		if b.spelling == nil {
			continue
		}
		if other := b.spelling.innermost(); other != nil {
			// A `var` or a function may have the name of a parameter, if neither can do without it.
			redeclaresParent := r.SharesNames() && other.scope == r.Parent && min(b.rank(), other.rank()) == 0
			if other.scope == r.Scope || redeclaresParent {
				giveWay(b, other)
			}
		}
		if b.spelling != nil {
			r.show(b)
		}
	}
}

func (n *namer) dropCaptures(use int32) {
	b := n.bindings[n.uses[use]]
	for b.spelling != nil {
		other := b.spelling.innermost()
		isHidden := other != nil && other != b && (b.scope == nil || other.scope.Depth > b.scope.Depth)
		if isHidden && giveWay(other, b) {
			continue
		}
		// A name that is looked up as the program runs may mean either, and a `var` starts as its parameter.
		if isHidden && b.scope != nil && !b.isPrivate() && (!other.scope.SharesNames() || other.scope.Parent != b.scope) {
			n.misread = append(n.misread, other.scope.Function.Index)
		}
		b.spelling.uses = append(b.spelling.uses, use)
		return
	}
}

func (b *binding) isPrivate() bool { return b.keyword == scope.PrivateName }

func (b *binding) isFixed() bool { return b.variable.Fixed || b.scope == nil || b.isPrivate() }

// rank says how much it would cost to change the name.
func (b *binding) rank() int {
	switch {
	case b.isFixed():
		return 2
	case b.namesFunction:
		return 1
	}
	return 0
}

func (b *binding) canKeepName() bool {
	name := b.variable.Name
	// A program's own name was allowed where it stood, and a function's name has to be exact.
	stoodHere := b.variable.Key.Kind == ast.Slot || b.variable.Key.Kind == ast.NoKey && !b.scope.Strict
	isAllowed := stoodHere || b.namesFunction && name != "arguments" && name != "eval" && !b.scope.Strict
	return ast.IsIdentifier(name) && (!ast.IsReserved(name) || isAllowed && name != "let")
}

// giveWay drops the name that matters less, or else the first, unless both are fixed.
func giveWay(first, second *binding) bool {
	if first.rank() > second.rank() {
		first = second
	}
	if first.isFixed() {
		return false
	}
	first.dropName()
	return true
}

func (b *binding) dropName() {
	b.dropped, b.spelling = b.variable.Name, nil
	b.variable.Name, b.variable.ReadOnly = "", 0
}
