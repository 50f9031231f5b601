package names

import (
	"slices"
	"strconv"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/names/guess"
)

// namer has what one walk finds out about a program.
type namer struct {
	form      Form
	gatherer  *guess.Gatherer
	bindings  []*binding // like the gatherer's variables
	spare     []binding
	scopes    []region // by Scope.Index, and so outer first
	uses      []int32  // the binding of each, in the order of the text
	spellings map[string]*spelling

	places          []place
	declarations    []declaration
	declaredClasses []*ast.Node
	misread         []int
}

// region is a scope, and what naming needs of it.
type region struct {
	*scope.Scope
	bindings []*binding
	// meetsWith says that a `with` of its own function is in it.
	meetsWith bool

	// What to undo when it is closed.
	shown    []*spelling
	suffixes []oldSuffix
}

type binding struct {
	variable *ast.Variable
	scope    *scope.Scope // nil for a global
	spelling *spelling    // nil while it has no name
	// dropped is the name that it had, if that would have been misread.
	dropped       string
	uses          []int32 // its places in namer.uses
	index         int32
	keyword       scope.Keyword
	namesFunction bool
}

func survey(program *ast.Program, form Form) *namer {
	n := &namer{form: form, gatherer: guess.NewGatherer(program), spellings: map[string]*spelling{}}
	root := scope.Walk(program.Main, scope.Visitor{Enter: n.enter, Leave: n.gatherer.Leave, Declare: n.declare, Use: n.use, Node: n.node})
	for _, v := range n.gatherer.Of {
		// A variable that nothing declares still needs a name.
		if b := n.bindingOf(v); b.scope == nil && v.Name == "" {
			b.scope = root
		}
	}
	for _, b := range n.bindings {
		if b.keyword == scope.BlockFunction && b.variable.Name == "" {
			b.scope = b.scope.Hoisting() // where its name is declared too
		}
		if b.scope != nil && b.keyword != scope.LabelName {
			n.scopes[b.scope.Index].bindings = append(n.scopes[b.scope.Index].bindings, b)
		}
	}
	n.groupUses()
	return n
}

func (n *namer) groupUses() {
	counts, room := make([]int32, len(n.bindings)), make([]int32, len(n.uses))
	for _, index := range n.uses {
		counts[index]++
	}
	for index, b := range n.bindings {
		b.uses, room = room[:0:counts[index]], room[counts[index]:]
	}
	for place, index := range n.uses {
		n.bindings[index].uses = append(n.bindings[index].uses, int32(place))
	}
}

func (b *binding) isUsedIn(s *scope.Scope) bool {
	first, _ := slices.BinarySearch(b.uses, s.Start)
	return first < len(b.uses) && b.uses[first] < s.End
}

func (n *namer) bindingOf(v *ast.Variable) *binding {
	index := n.gatherer.Index(v)
	for len(n.bindings) <= int(index) {
		b := grow.Take(&n.spare, len(n.bindings))
		b.variable, b.index = n.gatherer.Of[len(n.bindings)], int32(len(n.bindings))
		n.bindings = append(n.bindings, b)
	}
	return n.bindings[index]
}

func (n *namer) enter(s *scope.Scope) {
	n.scopes = append(n.scopes, region{Scope: s})
	n.gatherer.Enter(s)
	if s.Kind != scope.With {
		return
	}
	for outer := s.Parent; outer != nil && outer.Function == s.Function && !n.scopes[outer.Index].meetsWith; outer = outer.Parent {
		n.scopes[outer.Index].meetsWith = true
	}
}

func (n *namer) use(u scope.Use) {
	n.gatherer.Use(u)
	n.uses = append(n.uses, u.Variable().Scratch)
}

func (n *namer) declare(d scope.Declaration) {
	switch d.Keyword {
	case scope.LabelName:
		nameLabel(d)
	case scope.Function, scope.BlockFunction, scope.ClassName, scope.Self:
		takeFunctionName(d.Variable, d.Node.Func())
		n.bindingOf(d.Variable).namesFunction = true
	}
	if b := n.bindingOf(d.Variable); b.scope == nil {
		b.scope, b.keyword = d.Scope, d.Keyword
	}
	n.gatherer.Declare(d)
}

func takeFunctionName(v *ast.Variable, f *ast.Function) {
	if v.Name == "" && f != nil && f.Name != "" {
		v.Name, v.Source = f.Name, ast.FromCache
	}
}

// nameLabel names a label by its depth, as only those around it could clash.
func nameLabel(d scope.Declaration) {
	label, depth := d.Variable, 0
	if label.Name != "" {
		return
	}
	label.Name, label.Reason = "block", "a cache keeps no labels"
	if d.Node.Body().Kind.IsLoop() {
		label.Name = "outer"
	}
	for s := d.Scope; s != nil && s.Function == d.Scope.Function; s = s.Parent {
		if s.Kind == scope.Label {
			depth++
		}
	}
	if depth > 1 {
		label.Name += strconv.Itoa(depth)
	}
}

func (n *namer) node(node, parent *ast.Node, in *scope.Scope) {
	switch node.Kind {
	case ast.Closure, ast.Class:
		n.notePlace(node, parent)
	case ast.DeclareFunction:
		if parent.Is(ast.Block) {
			n.declarations = append(n.declarations, declaration{node, parent, in.Kind == scope.Body})
		}
	case ast.DeclareClass:
		if node.Var() != nil {
			n.declaredClasses = append(n.declaredClasses, node)
		}
	case ast.Declare, ast.Assign, ast.Default:
		n.noteNamedValue(node)
	}
	if n.form != Unread {
		n.gatherer.Node(node, parent, in)
	}
}

// noteNamedValue gives a variable the name that the function in it has got from it.
func (n *namer) noteNamedValue(assignment *ast.Node) {
	target, value := assignment.Target(), assignment.Value()
	givesName := assignment.Kind != ast.Assign || assignment.Op == ast.NoOp || assignment.Op.IsLogical()
	if !givesName || !target.Is(ast.Identifier) || !value.IsAnonymous() || value.Func().Name == "" {
		return
	}
	if ast.IsIdentifier(value.Func().Name) {
		takeFunctionName(target.Var(), value.Func())
	}
	if target.Var().Name == value.Func().Name {
		n.bindingOf(target.Var()).namesFunction = true
	}
}
