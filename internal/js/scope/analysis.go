package scope

import (
	"iter"
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/js/ast"
)

// Analysis is the scopes and variables of a function as it was when it was analysed. It does not
// change the tree, and may be read from several goroutines.
type Analysis struct {
	Root     *Scope
	Bindings []*Binding // in the order in which they are first met

	uses          []Use
	next          []int32 // for each use, the next of the same variable; 0 after the last
	bindings      map[*ast.Variable]*Binding
	spare         []Binding
	usesArguments map[*ast.Function]bool
}

// Binding is all that is known of one variable.
type Binding struct {
	// Declaration is the first. Its Scope and Node are nil if the code does not declare the variable.
	Declaration
	// Declarations, Reads and Writes count uses. A declaration that gives a value is a write, and so
	// is a parameter.
	Declarations, Reads, Writes int32
	// Captured says that it is used in another function than the one that declares it.
	Captured bool

	analysis                       *Analysis
	firstUse, lastUse, latestWrite int32
	isInWith, isExported           bool
}

// Analyze looks through a function, which is usually a program's Main, and all that is in it.
func Analyze(f *ast.Function) *Analysis { return AnalyzeWith(f, nil) }

// AnalyzeWith is Analyze for a caller that wants to see every node on the way: see Visitor.Node.
func AnalyzeWith(f *ast.Function, visit func(n, parent *ast.Node, in *Scope)) *Analysis {
	return Size{}.Analyze(f, visit)
}

// Size is how large an analysis was. The next one of about the same code is quicker for knowing it.
type Size struct{ uses, bindings int }

// Size leaves a little room to grow.
func (a *Analysis) Size() Size { return Size{len(a.uses) + len(a.uses)/32, len(a.Bindings)} }

// Analyze is AnalyzeWith for code of about this size.
func (s Size) Analyze(f *ast.Function, visit func(n, parent *ast.Node, in *Scope)) *Analysis {
	a := &Analysis{
		Bindings: make([]*Binding, 0, s.bindings), uses: make([]Use, 0, s.uses), next: make([]int32, 0, s.uses),
		bindings: make(map[*ast.Variable]*Binding, s.bindings), spare: make([]Binding, s.bindings), usesArguments: map[*ast.Function]bool{},
	}
	a.Root = Walk(f, Visitor{Declare: a.declare, Use: a.use, Node: visit})
	for _, b := range a.Bindings {
		b.finish()
	}
	return a
}

func (a *Analysis) bind(v *ast.Variable) *Binding {
	b := a.bindings[v]
	if b == nil {
		b = grow.Take(&a.spare, len(a.Bindings))
		*b = Binding{Declaration: Declaration{Variable: v}, analysis: a, firstUse: -1}
		a.bindings[v], a.Bindings = b, append(a.Bindings, b)
	}
	return b
}

func (a *Analysis) declare(d Declaration) {
	b := a.bind(d.Variable)
	if b.Declarations++; b.Declarations == 1 {
		b.Declaration = d
	}
	b.isExported = b.isExported || d.Node.Has(ast.Exported)
}

func (a *Analysis) use(u Use) {
	b, index := a.bind(u.Variable()), int32(len(a.uses))
	a.uses, a.next = append(a.uses, u), append(a.next, 0)
	if b.firstUse < 0 {
		b.firstUse = index
	} else {
		a.next[b.lastUse] = index
	}
	b.lastUse = index
	if u.Access&Reads != 0 {
		b.Reads++
	}
	if u.Access&Writes != 0 {
		b.Writes, b.latestWrite = b.Writes+1, index
	}
	if b.Variable.Name == "arguments" {
		a.usesArguments[ownerOfArguments(u.Scope).Function] = true
	}
}

func ownerOfArguments(s *Scope) *Scope {
	for s.Parent != nil && (s.Kind != Parameters || s.Function.Arrow) {
		s = s.Parent
	}
	return s
}

func (b *Binding) finish() {
	if b.Scope == nil {
		return
	}
	if isSeenOutside := b.firstUse < b.Scope.Start || b.lastUse >= b.Scope.End; isSeenOutside && b.Keyword == BlockFunction {
		b.Scope = b.Scope.Hoisting()
	}
	b.Scope.Bindings = append(b.Scope.Bindings, b)
	for u := range b.Uses() {
		b.Captured = b.Captured || u.Scope.Function != b.Scope.Function
		b.isInWith = b.isInWith || u.Scope.InWith && hasWithBetween(u.Scope, b.Scope)
	}
}

func hasWithBetween(inner, outer *Scope) bool {
	for ; inner != nil && inner != outer; inner = inner.Parent {
		if inner.Kind == With {
			return true
		}
	}
	return false
}

// Of returns a variable's binding; nil if the code does not name it.
func (a *Analysis) Of(v *ast.Variable) *Binding { return a.bindings[v] }

// UsesArguments reports whether a function, or an arrow in it, reads its `arguments`.
func (a *Analysis) UsesArguments(f *ast.Function) bool { return a.usesArguments[f] }

// UsesIn returns the uses in a scope, in the order of the text.
func (a *Analysis) UsesIn(s *Scope) []Use { return slices.Clip(a.uses[s.Start:s.End]) }

// Uses goes through the places that name the variable, in the order of the text.
func (b *Binding) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for index := range b.Positions() {
			if !yield(b.analysis.uses[index]) {
				return
			}
		}
	}
}

// Positions is Uses as numbers, which can be compared with a Scope's Start and End.
func (b *Binding) Positions() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for index := b.firstUse; index >= 0 && yield(index) && index != b.lastUse; {
			index = b.analysis.next[index]
		}
	}
}

// IsSeenByEval reports whether a direct eval can reach the variable by its name.
func (b *Binding) IsSeenByEval() bool { return b.Scope == nil || b.Scope.HasEval }

// IsInWith reports whether a property of a `with`'s object can take the variable's place at some use.
func (b *Binding) IsInWith() bool { return b.isInWith }

// IsExposed reports whether code that Uses does not list can read or write the variable.
func (b *Binding) IsExposed() bool {
	if b.IsSeenByEval() || b.isInWith || b.isExported {
		return true
	}
	isTopOfScript := b.Variable.Fixed && b.Scope.Depth == 1 && b.Scope.Kind == Body
	isInArguments := b.Keyword == Parameter && !b.Scope.Strict && b.analysis.usesArguments[b.Scope.Function]
	return b.Variable.Global || isTopOfScript || isInArguments
}

// IsConstant reports whether the variable is given a value in one place only. That place may run
// more than once, or after the variable is read.
func (b *Binding) IsConstant() bool { return b != nil && b.Writes == 1 && !b.IsExposed() }

// Value is what the only write in the code gives the variable: an expression, or the declaration of
// a function or class. It is nil for a parameter, a part of a pattern, or several writes. See also
// IsConstant and IsExposed.
func (b *Binding) Value() *ast.Node {
	if b == nil || b.Writes != 1 {
		return nil
	}
	write := b.analysis.uses[b.latestWrite]
	switch {
	case write.Node.Func() != nil:
		return write.Node
	case write.Parent.Is(ast.Declare), write.Parent.IsOp(ast.Assign, ast.NoOp):
		return write.Parent.Value()
	}
	return nil
}
