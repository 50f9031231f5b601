// Package names names the variables and labels that a cache does not, and labels anonymous functions.
package names

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Form is which of the two trees of a program is named.
type Form uint8

// The forms.
const (
	// Decompiled keeps the `name` of every function, even if that is empty.
	Decompiled Form = iota
	// Restored lets a function whose Name is empty take any.
	Restored
)

// Forget takes back the names that Assign made up.
func Forget(program *ast.Program) {
	program.Main.Walk(func(n *ast.Node) bool {
		if v := n.Var(); v != nil && v.Source == ast.MadeUp && !v.Fixed {
			v.Name, v.Reason = "", ""
		}
		return true
	})
}

// Assign names every variable and label that has no name, and changes any other that is not
// Fixed and would be read as something else. It then wraps each anonymous function or class
// that would take the wrong name from its place. It uses Variable.Scratch.
//
// It returns the indexes of the functions in which one Fixed name hides another from its use.
func Assign(program *ast.Program, form Form) (misread []int) {
	if program.Form == ast.CommonJS {
		for i, parameter := range program.Main.Params[:min(len(program.Main.Params), len(ast.WrapperParameters))] {
			if parameter.Is(ast.Identifier) && parameter.Var().Name == "" {
				parameter.Var().Name, parameter.Var().Fixed = ast.WrapperParameters[i], true
				parameter.Var().Reason = "its place in Node's module wrapper"
			}
		}
	}
	n := &namer{form: form, spellings: map[string]*spelling{}, words: map[wordKey]string{}, properties: map[string]*property{}, ownerships: map[ownership]int{}}
	if n.shortest = shortest; isMinified(program) {
		n.shortest++
	}
	n.function(program.Main, nil)
	n.dropMisreadNames()
	n.followHints()
	n.makeUpNames()
	n.keepFunctionNames()
	return n.misread
}

// isMinified recognises a bundle so large that a minifier gives out names of three letters.
func isMinified(program *ast.Program) bool {
	const many = 100
	short := 0
	for _, f := range program.Functions {
		if f != nil && len(f.Name) == shortest && strings.ToLower(f.Name[1:]) != f.Name[1:] {
			short++
		}
	}
	return short > many
}

type namer struct {
	form      Form
	shortest  int        // of the names of variables, functions and classes that mean something
	bindings  []*binding // by Variable.Scratch
	spare     []binding
	scopes    []*scope   // outer first
	uses      []*binding // in the order of the text
	spellings map[string]*spelling
	words     map[wordKey]string

	current   *scope
	className string // of the class that `this` is an instance of
	labels    int    // how many enclose the place of the walk

	properties      map[string]*property
	ownerships      map[ownership]int
	accesses        []access
	flows           []flow
	calls           []*ast.Node
	places          []place
	declarations    []declaration
	declaredClasses []*ast.Node
	misread         []int
}

// spelling is what is known about one name.
type spelling struct {
	name string
	// visible is the stack of the bindings with the name in the scopes that are open.
	visible []*binding
	// uses are the places, in namer.uses, of the names that were not made up.
	uses []int32
	// suffix is the last number that was put after the name in the scopes that are open.
	suffix int
	// crowdedBy is the open function, if any, that has numbered it more than a few times.
	crowdedBy *scope
}

func (n *namer) spell(name string) *spelling {
	s := n.spellings[name]
	if s == nil {
		s = &spelling{name: name}
		n.spellings[name] = s
	}
	return s
}

// eachScope opens the scopes in order, and calls visit, if there is one, for each use.
// A scope's named bindings are visible while it is open.
func (n *namer) eachScope(enter func(*scope), visit func(int32)) {
	var open *scope
	next := int32(0)
	visitUpTo := func(end int32) {
		for ; visit != nil && next < end; next++ {
			visit(next)
		}
	}
	closeUpTo := func(parent *scope) {
		for ; open != parent; open = open.parent {
			visitUpTo(open.end)
			for _, s := range open.shown {
				s.visible = s.visible[:len(s.visible)-1]
			}
			for _, old := range slices.Backward(open.suffixes) {
				old.spelling.suffix, old.spelling.crowdedBy = old.suffix, old.crowdedBy
			}
			open.shown, open.suffixes = open.shown[:0], nil
		}
	}
	for _, s := range n.scopes {
		closeUpTo(s.parent)
		visitUpTo(s.start)
		open = s
		enter(s)
	}
	closeUpTo(nil)
}

func (b *binding) show() {
	b.spelling.visible = append(b.spelling.visible, b)
	b.scope.shown = append(b.scope.shown, b.spelling)
}

// dropMisreadNames takes its name from each binding that clashes with or captures another.
func (n *namer) dropMisreadNames() {
	for _, b := range n.bindings {
		switch name := b.variable.Name; {
		case name == "":
		case !b.isFixed() && !canKeep(b):
			b.dropName()
		default:
			b.spelling = n.spell(name)
		}
	}
	n.eachScope(func(s *scope) {
		for _, b := range s.bindings {
			if b.spelling == nil {
				continue
			}
			if other := b.spelling.innermost(); other != nil &&
				(other.scope == s || s.sharesWithParent && other.scope == s.parent && min(b.rank(), other.rank()) == 0) {
				giveWay(b, other)
			}
			if b.spelling != nil {
				b.show()
			}
		}
	}, func(index int32) {
		b := n.uses[index]
		for b.spelling != nil {
			other := b.spelling.innermost()
			isHidden := other != nil && other != b && (b.scope == nil || other.scope.depth > b.scope.depth)
			if isHidden && giveWay(other, b) {
				continue
			}
			// A name that is looked up as the program runs may mean either, and a `var` starts as its parameter.
			if isHidden && b.scope != nil && (!other.scope.sharesWithParent || other.scope.parent != b.scope) {
				n.misread = append(n.misread, other.scope.function.index)
			}
			b.spelling.uses = append(b.spelling.uses, index)
			break
		}
	})
}

func canKeep(b *binding) bool {
	name := b.variable.Name
	// A cache's own name was allowed where it stood, and a function's name has to be exact.
	isAllowed := b.variable.Key.Kind == ast.Slot || b.namesFunction && name != "arguments" && name != "eval" && !b.scope.isStrict
	return ast.IsIdentifier(name) && (!ast.IsReserved(name) || isAllowed && name != "let")
}

func (s *spelling) innermost() *binding {
	for _, b := range slices.Backward(s.visible) {
		if b.spelling == s {
			return b
		}
	}
	return nil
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
	b.best, b.second = hint{b.variable.Name, certain, "the cache's name for it, which would be misread here"}, hint{}
	b.variable.Name, b.variable.ReadOnly, b.spelling = "", 0, nil
}

func (n *namer) makeUpNames() {
	n.eachScope(func(s *scope) {
		for _, b := range s.bindings {
			if b.spelling != nil {
				b.show()
			}
		}
		// A name goes to the binding with the better claim to it, and otherwise to the first.
		for _, least := range [...]score{exact, likely, 0} {
			for _, b := range s.bindings {
				if b.spelling == nil && b.best.score >= least {
					n.makeUpName(b)
				}
			}
		}
	}, nil)
}

func (n *namer) makeUpName(b *binding) {
	if b.best.name == "" {
		b.best = hint{name: "value", reason: neutral}
	}
	chosen := b.best
	first := n.candidate(b, chosen.name)
	b.spelling = first
	if !n.isFree(b, first) {
		b.spelling = nil
		others := alternatives[chosen.name]
		if b.second.score >= likely && b.best.score < certain {
			if s := n.candidate(b, b.second.name); n.isFree(b, s) {
				b.spelling, chosen, others = s, b.second, nil
			}
		}
		for _, name := range others {
			if s := n.candidate(b, name); n.isFree(b, s) {
				b.spelling = s
				break
			}
		}
	}
	if b.spelling == nil {
		b.spelling = n.numbered(b, first)
	}
	b.variable.Name, b.variable.Source, b.variable.Reason = b.spelling.name, ast.MadeUp, chosen.reason
	b.show()
}

func (n *namer) candidate(b *binding, name string) *spelling {
	name = n.word(name, asIdentifier)
	if b.scope.isDynamic {
		name += "_$" // which no object of a `with` and no text of an `eval` is likely to have
	}
	return n.spell(name)
}

func (n *namer) numbered(b *binding, base *spelling) *spelling {
	// A function in a bundle would otherwise begin at `object111`, and change with all around it.
	const few, longestPrefix = 3, "___"
	for base.crowdedBy != nil && base.crowdedBy != b.scope.function && !strings.HasPrefix(base.name, longestPrefix) {
		if base = n.spell(cmp.Or(shortForms[base.name], "_"+base.name)); n.isFree(b, base) {
			return base
		}
	}
	b.scope.suffixes = append(b.scope.suffixes, oldSuffix{base, base.suffix, base.crowdedBy})
	if base.suffix >= few && base.crowdedBy == nil {
		base.crowdedBy = b.scope.function
	}
	stem := base.name
	if strings.ContainsAny(stem[len(stem)-1:], "0123456789") {
		stem += "_"
	}
	for {
		base.suffix = max(base.suffix+1, 2)
		if s := n.spell(stem + strconv.Itoa(base.suffix)); n.isFree(b, s) {
			return s
		}
	}
}

// isFree reports whether a binding can take a name without hiding or being hidden.
func (n *namer) isFree(b *binding, s *spelling) bool {
	// Past this many uses in inner functions, the name is taken for lack of time to look.
	const patience = 50
	if len(s.visible) > 0 {
		return false
	}
	i, _ := slices.BinarySearch(s.uses, b.scope.start)
	for tries := 0; i < len(s.uses) && s.uses[i] < b.scope.end; tries++ {
		other := n.uses[s.uses[i]]
		if b.isCaptured || other.scope == nil || other.scope.function == b.scope.function || tries == patience {
			return false
		}
		i, _ = slices.BinarySearch(s.uses, max(other.scope.end, s.uses[i]+1))
	}
	return true
}
