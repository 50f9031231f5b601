package notes

import (
	"cmp"
	"math"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Tree ties targets to the variables and statements of a program, and knows their scopes. It
// never changes, and neither may the program while it is in use.
type Tree struct {
	program  *ast.Program
	bindings map[*ast.Variable]*binding
	byName   map[string][]*binding
	byTarget map[Target]*binding // nil for a key that two variables have
	// statements has, for each function, the innermost statement of each offset, in order of offsets.
	statements [][]statementAt
	// evals and withs are the direct evals, and the bodies of `with`.
	evals []int32
	withs []extent
}

// extent is a run of nodes, numbered in the order of the text.
type extent struct{ first, last int32 }

func (e extent) holds(other extent) bool { return e.first <= other.first && other.last <= e.last }

func (e extent) holdsAny(sorted []int32) bool {
	i, _ := slices.BinarySearch(sorted, e.first)
	return i < len(sorted) && sorted[i] <= e.last
}

var everywhere = &extent{-1, math.MaxInt32}

type binding struct {
	*ast.Variable
	scope *extent
	uses  []int32 // in order, the declarations too
	// holds is the function or class that it is declared as, or -1.
	holds              int32
	isLabel, isPrivate bool
	// outside says why something outside the text depends on the name.
	outside string
}

var keyKinds = [...]On{
	ast.Parameter: OnParameter, ast.Register: OnRegister, ast.Slot: OnSlot, ast.Cell: OnCell,
	ast.Temporary: OnTemporary, ast.OwnName: OnOwnName, ast.Label: OnLabel,
}

func keyTarget(key ast.Key) (Target, bool) {
	if int(key.Kind) >= len(keyKinds) || keyKinds[key.Kind] == "" || key.Function < 0 {
		return Target{}, false
	}
	target := Target{keyKinds[key.Kind], key.Function, max(key.Index, -1), max(key.Offset, -1)}
	switch key.Kind {
	case ast.Parameter:
		target.Offset = -1
	case ast.OwnName:
		target.Index, target.Offset = -1, -1
	case ast.Cell:
		// An import's cell is negative; an export cannot be renamed.
		target.Index, target.Offset = -key.Index, -1
		return target, key.Index < 0
	}
	return target, true
}

// NewTree looks through a finished program once.
func NewTree(program *ast.Program) *Tree {
	t := &Tree{
		program: program, bindings: map[*ast.Variable]*binding{}, byName: map[string][]*binding{}, byTarget: map[Target]*binding{},
		statements: make([][]statementAt, len(program.Functions)),
	}
	w := treeWalk{Tree: t}
	w.function(program.Main, nil)
	for _, parameter := range program.Main.Params {
		if parameter.Var() != nil {
			w.bind(parameter.Var()).outside = "the loader supplies it under that name"
		}
	}
	for _, b := range w.order {
		t.byName[b.Name] = append(t.byName[b.Name], b)
		if target, ok := keyTarget(b.Key); ok {
			if _, taken := t.byTarget[target]; taken {
				b = nil
			}
			t.byTarget[target] = b
		}
	}
	for i, list := range t.statements {
		slices.SortStableFunc(list, func(a, b statementAt) int { return cmp.Compare(a.offset, b.offset) })
		t.statements[i] = slices.Clone(slices.CompactFunc(list, func(a, b statementAt) bool { return a.offset == b.offset }))
	}
	return t
}

type treeWalk struct {
	*Tree
	order []*binding
	count int32
	where
}

// where is the surroundings of a node.
type where struct {
	in              *ast.Function
	statement       *ast.Node
	block, hoisting *extent
}

func (w *treeWalk) bind(v *ast.Variable) *binding {
	b := w.bindings[v]
	if b == nil {
		b = &binding{Variable: v, scope: everywhere, holds: -1}
		w.bindings[v], w.order = b, append(w.order, b)
	}
	return b
}

func (w *treeWalk) use(v *ast.Variable) *binding {
	b := w.bind(v)
	b.uses = append(b.uses, w.count)
	return b
}

func (w *treeWalk) declare(v *ast.Variable, scope *extent) *binding {
	b := w.bind(v)
	if b.scope == everywhere && !v.Global {
		b.scope = scope
	}
	return b
}

func (w *treeWalk) declareAll(pattern *ast.Node, scope *extent, isExported bool) {
	ast.EachTarget(pattern, func(n *ast.Node) {
		if n.Kind == ast.Identifier {
			w.export(w.declare(n.Var(), scope), isExported)
		}
	})
}

func (w *treeWalk) export(b *binding, isExported bool) {
	if isExported {
		b.outside = "it is exported under that name"
	}
}

// hold makes a variable stand for a function, so that its name follows the function after a rebuild.
func (w *treeWalk) hold(b *binding, f *ast.Function) {
	if f != nil && b.holds < 0 && w.byTarget[FunctionTarget(f.Index)] == nil {
		b.holds, w.byTarget[FunctionTarget(f.Index)] = int32(f.Index), b
	}
}

// scoped visits what has a scope of its own.
func (w *treeWalk) scoped(visit func()) {
	outer := w.where
	w.count++
	w.block = &extent{first: w.count}
	scope := w.block
	visit()
	scope.last, w.where = w.count, outer
	w.count++
}

// function gives the parameters and the body one scope, since a name may not be in both.
func (w *treeWalk) function(f *ast.Function, self *ast.Variable) {
	w.scoped(func() {
		w.in, w.statement, w.hoisting = f, nil, w.block
		if self != nil {
			w.use(self)
			w.hold(w.declare(self, w.block), f)
		}
		for _, parameter := range f.Params {
			w.declareAll(parameter, w.block, false)
		}
		w.nodes(f.Params)
		if f.Body != nil {
			w.nodes(f.Body.Statements())
		}
	})
}

func (w *treeWalk) nodes(list []*ast.Node) {
	for _, n := range list {
		w.node(n)
	}
}

func isCommentable(n *ast.Node) bool {
	return n.Kind.IsStatement() && n.Kind != ast.Block && n.Kind != ast.Comment && n.Kind != ast.Specifier
}

func (w *treeWalk) node(n *ast.Node) {
	if n == nil {
		return
	}
	w.count++
	outer := w.statement
	if isCommentable(n) {
		w.statement = n
	}
	w.contents(n)
	w.noteOffset(n)
	w.statement = outer
}

// noteOffset comes after a node's kids, so that the innermost statement with an offset gets it.
func (w *treeWalk) noteOffset(n *ast.Node) {
	if at := n.Origin; at.IsKnown() && w.statement != nil && n.Kind != ast.Block && int(at.Function) < len(w.statements) {
		w.statements[at.Function] = append(w.statements[at.Function], statementAt{at.Offset, w.statement})
	}
}

// head visits the parts of a loop that are no statements in the text, though they are in the tree.
func (w *treeWalk) head(n *ast.Node) {
	switch {
	case n.Is(ast.Block):
		for _, declare := range n.Parts() {
			w.head(declare)
		}
	case n != nil:
		w.count++
		w.contents(n)
		w.noteOffset(n)
	}
}

func (w *treeWalk) contents(n *ast.Node) {
	switch n.Kind {
	case ast.Identifier:
		w.use(n.Var())
	case ast.PrivateName:
		w.use(n.Var()).isPrivate = true
	case ast.Break, ast.Continue:
		if n.Var() != nil {
			w.use(n.Var())
		}
	case ast.Closure:
		w.function(n.Func(), n.Func().Self)
	case ast.DeclareFunction:
		// In sloppy code a function in a block is a variable of the function around it as well.
		w.declareNamed(n, map[bool]*extent{true: w.block, false: w.hoisting}[w.in.Strict])
		w.function(n.Func(), nil)
	case ast.DeclareClass:
		w.declareNamed(n, w.block)
		w.scoped(func() { w.members(n) })
	case ast.Class:
		w.scoped(func() { w.declareNamed(n, w.block); w.members(n) })
	case ast.Declare:
		w.declaration(n)
	case ast.Labelled:
		label := &extent{first: w.count}
		w.declare(n.Var(), label).isLabel = true
		w.use(n.Var())
		w.nodes(n.Parts())
		label.last = w.count
	case ast.Block:
		w.scoped(func() { w.nodes(n.Statements()) })
	case ast.For, ast.ForIn, ast.ForOf:
		w.scoped(func() { w.head(n.First()); w.nodes(n.Parts()[1:]) })
	case ast.Switch:
		w.node(n.Discriminant())
		w.scoped(func() { w.nodes(n.Cases()) })
	case ast.Case:
		w.node(n.Test())
		w.nodes(n.Body().Parts())
	case ast.Try:
		w.try(n)
	case ast.With:
		w.node(n.Object())
		first := w.count + 1
		w.node(n.Body())
		w.withs = append(w.withs, extent{first, w.count})
	case ast.Import:
		for _, specifier := range n.Specifiers() {
			w.declareAll(specifier.NewName(), w.hoisting, false)
		}
		w.nodes(n.Parts())
	default:
		if callee := n.Callee(); n.Kind == ast.Call && callee.Is(ast.Identifier) && callee.Var().Name == "eval" {
			w.evals = append(w.evals, w.count)
		}
		w.nodes(n.Parts())
	}
}

func (w *treeWalk) declareNamed(n *ast.Node, scope *extent) {
	if n.Var() != nil {
		b := w.declare(n.Var(), scope)
		w.use(n.Var())
		w.hold(b, n.Func())
		w.export(b, n.Has(ast.Exported))
	}
}

func (w *treeWalk) declaration(n *ast.Node) {
	scope := w.block
	if n.Op == ast.Var {
		scope = w.hoisting
	}
	w.declareAll(n.Target(), scope, n.Has(ast.Exported))
	if value := n.Value(); n.Target().Is(ast.Identifier) && (value.Is(ast.Closure) || value.Is(ast.Class)) {
		w.hold(w.bind(n.Target().Var()), value.Func())
	}
	w.nodes(n.Parts())
}

func (w *treeWalk) members(class *ast.Node) {
	for _, member := range class.Parts() {
		if !member.Is(ast.Property) {
			w.node(member)
			continue
		}
		if key := member.Key(); key.Is(ast.PrivateName) {
			w.declare(key.Var(), w.block)
		}
		w.node(member.Key())
		outer := w.where
		if member.Op == ast.Field && member.Func() != nil {
			w.in, w.statement = member.Func(), nil
		}
		w.node(member.Value())
		w.where = outer
	}
}

func (w *treeWalk) try(n *ast.Node) {
	w.node(n.Body())
	if handler := n.Catch(); handler != nil {
		w.scoped(func() {
			w.declareAll(n.CatchParam(), w.block, false)
			w.node(n.CatchParam())
			w.nodes(handler.Parts())
		})
	}
	w.node(n.Finally())
}

// Variable returns the variable that a target is, or that holds the function that it is; nil if there is none.
func (t *Tree) Variable(target Target) *ast.Variable {
	if b := t.byTarget[target]; b != nil {
		return b.Variable
	}
	return nil
}

// Holds returns the function, or the constructor of the class, that a variable is declared as; or -1.
func (t *Tree) Holds(v *ast.Variable) int {
	if b := t.bindings[v]; b != nil {
		return int(b.holds)
	}
	return -1
}
