package scope

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Visitor is told what Walk meets, in the order of the text. Any field may be nil. A variable can be
// used before it is declared.
type Visitor struct {
	Enter, Leave func(*Scope)
	Declare      func(Declaration)
	Use          func(Use)
	// Node is called for every node but an Identifier, before what is below it.
	Node func(n, parent *ast.Node, in *Scope)
}

// Walk goes through a function and all that is in it, and returns the scope of its parameters.
func Walk(f *ast.Function, visitor Visitor) *Scope {
	w := &walker{Visitor: visitor}
	return w.function(f)
}

type walker struct {
	Visitor
	current      *Scope
	scopes, uses int32
}

func (w *walker) open(kind Kind, n *ast.Node) *Scope {
	s := &Scope{Kind: kind, Node: n, Parent: w.current, Start: w.uses, Index: w.scopes, InWith: kind == With}
	if parent := w.current; parent != nil {
		s.Function, s.Depth, s.Strict = parent.Function, parent.Depth+1, parent.Strict || kind == Class
		s.InWith = s.InWith || parent.InWith
	}
	w.current, w.scopes = s, w.scopes+1
	return s
}

func (w *walker) enter(s *Scope) *Scope {
	if w.Enter != nil {
		w.Enter(s)
	}
	return s
}

func (w *walker) leave() {
	s := w.current
	s.End, w.current = w.uses, s.Parent
	if parent := s.Parent; parent != nil {
		parent.HasEval, parent.HasWith = parent.HasEval || s.HasEval, parent.HasWith || s.HasWith
	}
	if w.Leave != nil {
		w.Leave(s)
	}
}

func (w *walker) use(n, parent *ast.Node, access Access) {
	if w.Use != nil {
		w.Use(Use{Node: n, Parent: parent, Scope: w.current, Access: access})
	}
	w.uses++
}

func (w *walker) declare(v *ast.Variable, in *Scope, by *ast.Node, keyword Keyword) {
	if w.Declare != nil {
		w.Declare(Declaration{Variable: v, Scope: in, Node: by, Keyword: keyword})
	}
}

func (w *walker) declareTargets(pattern *ast.Node, in *Scope, by *ast.Node, keyword Keyword) {
	ast.EachTarget(pattern, func(target *ast.Node) {
		if target.Kind == ast.Identifier {
			w.declare(target.Var(), in, by, keyword)
		}
	})
}

// declareOwn declares the variable that a statement or a class expression has in its Var.
func (w *walker) declareOwn(n, parent *ast.Node, keyword Keyword) {
	if n.Var() != nil {
		w.declare(n.Var(), w.current, n, keyword)
		w.use(n, parent, Declares|Writes)
	}
}

func (w *walker) visit(n, parent *ast.Node) {
	if w.Node != nil {
		w.Node(n, parent, w.current)
	}
}

func (w *walker) function(f *ast.Function) *Scope {
	parameters := w.open(Parameters, nil)
	parameters.Function, parameters.Strict = f, f.Strict
	w.enter(parameters)
	for _, param := range f.Params {
		w.declareTargets(param, parameters, param, Parameter)
	}
	for _, param := range f.Params {
		w.target(param, nil, Declares|Writes)
	}
	if f.Body != nil {
		w.enter(w.open(Body, f.Body))
		w.statements(f.Body, nil)
		w.leave()
	}
	w.leave()
	return parameters
}

// statements goes through a Block whose scope, if it needs one, is open.
func (w *walker) statements(block, parent *ast.Node) {
	w.visit(block, parent)
	w.parts(block)
}

func (w *walker) parts(n *ast.Node) {
	for _, part := range n.Parts() {
		w.node(part, n)
	}
}

// IsLexical reports whether a statement declares something in the block that it stands in.
func IsLexical(statement *ast.Node) bool {
	isBlockScoped := statement.Is(ast.Declare) && statement.Op != ast.Var
	return isBlockScoped || statement.Is(ast.DeclareFunction) || statement.Is(ast.DeclareClass)
}

func (w *walker) node(n, parent *ast.Node) {
	switch {
	case n == nil:
		return
	case n.Kind == ast.Identifier:
		w.use(n, parent, Reads)
		return
	case n.Kind == ast.Block && slices.ContainsFunc(n.Statements(), IsLexical):
		w.enter(w.open(Block, n))
		w.statements(n, parent)
		w.leave()
		return
	}
	w.visit(n, parent)
	switch n.Kind {
	case ast.PrivateName, ast.Break, ast.Continue:
		if n.Var() != nil {
			w.use(n, parent, Reads)
		}
	case ast.Closure:
		w.closure(n, parent)
	case ast.DeclareFunction:
		w.declareOwn(n, parent, w.keywordOfFunction(n.Func()))
		w.function(n.Func())
	case ast.Class, ast.DeclareClass:
		w.class(n, parent)
	case ast.Declare:
		w.declaration(n, parent)
	case ast.Assign, ast.Update:
		access := Writes
		if n.Op != ast.NoOp {
			access |= Reads
		}
		w.target(n.Target(), n, access)
		w.node(n.Value(), n)
	case ast.Import:
		w.imports(n)
	case ast.For, ast.ForIn, ast.ForOf:
		w.loop(n)
	case ast.Switch:
		w.cases(n)
	case ast.Try:
		w.try(n)
	case ast.Labelled:
		w.enter(w.open(Label, n))
		w.declareOwn(n, parent, LabelName)
		w.parts(n)
		w.leave()
	case ast.With:
		w.node(n.Object(), n)
		w.enter(w.open(With, n)).HasWith = true
		w.node(n.Body(), n)
		w.leave()
	default:
		w.current.HasEval = w.current.HasEval || IsDirectEval(n)
		w.parts(n)
	}
}

// IsDirectEval reports whether a node is a call that can see the variables around it.
func IsDirectEval(n *ast.Node) bool {
	return n.Kind == ast.Call && !n.Has(ast.Optional) && n.Callee().Is(ast.Identifier) && n.Callee().Var().Name == "eval"
}

func (w *walker) keywordOfFunction(f *ast.Function) Keyword {
	if w.current.Strict || w.current.Kind == Body || f.Async || f.Generator {
		return Function
	}
	return BlockFunction
}

// target goes through what is assigned to.
func (w *walker) target(n, parent *ast.Node, access Access) {
	switch {
	case n == nil:
	case n.Kind == ast.Identifier:
		w.use(n, parent, access)
	case n.Kind.IsPattern() || n.Kind == ast.Spread:
		w.visit(n, parent)
		for _, part := range n.Parts() {
			w.target(part, n, access)
		}
	case n.Kind == ast.Property:
		w.visit(n, parent)
		w.node(n.Key(), n)
		w.target(n.Value(), n, access)
	case n.Kind == ast.Default:
		w.visit(n, parent)
		w.target(n.Target(), n, access)
		w.node(n.Value(), n)
	default:
		w.node(n, parent)
	}
}

func (w *walker) declaration(n, parent *ast.Node) {
	in, keyword := w.current, Const
	switch n.Op {
	case ast.Var:
		in, keyword = w.current.Hoisting(), Var
	case ast.Let:
		keyword = Let
	}
	w.declareTargets(n.Target(), in, n, keyword)
	access := Declares
	if n.Value() != nil || parent.Target() == n {
		access |= Writes
	}
	w.target(n.Target(), n, access)
	w.node(n.Value(), n)
}

func (w *walker) closure(n, parent *ast.Node) {
	if self := n.Func().Self; self != nil {
		w.declare(self, w.enter(w.open(OwnName, n)), n, Self)
		w.use(n, parent, Declares|Writes)
		defer w.leave()
	}
	w.function(n.Func())
}

func (w *walker) class(n, parent *ast.Node) {
	if n.Kind == ast.DeclareClass {
		w.declareOwn(n, parent, ClassName)
	}
	class := w.enter(w.open(Class, n))
	if n.Kind == ast.Class {
		w.declareOwn(n, parent, Self)
	}
	w.node(n.Heritage(), n)
	for _, member := range n.Members() {
		w.visit(member, n)
		if key := member.Key(); key.Is(ast.PrivateName) {
			w.declare(key.Var(), class, member, PrivateName)
			w.use(key, member, Declares)
		} else {
			w.node(key, member)
		}
		if member.Op == ast.Field && member.Value() != nil {
			field := w.open(Field, member)
			field.Function = cmp.Or(member.Func(), field.Function)
			w.enter(field)
			w.node(member.Value(), member)
			w.leave()
		} else {
			w.node(member.Value(), member)
		}
	}
	w.leave()
}

func (w *walker) imports(n *ast.Node) {
	w.node(n.Source(), n)
	w.node(n.Attributes(), n)
	for _, specifier := range n.Specifiers() {
		w.visit(specifier, n)
		w.node(specifier.OldName(), specifier)
		w.declareTargets(specifier.NewName(), w.current, n, Imported)
		w.target(specifier.NewName(), specifier, Declares|Writes)
	}
}

func (w *walker) loop(n *ast.Node) {
	w.enter(w.open(Block, n))
	switch head := n.First(); {
	case head.Is(ast.Block):
		w.statements(head, n)
	case n.Kind == ast.For:
		w.node(head, n)
	default:
		w.target(head, n, Writes)
	}
	for _, part := range n.Parts()[1:] {
		w.node(part, n)
	}
	w.leave()
}

func (w *walker) cases(n *ast.Node) {
	w.node(n.Discriminant(), n)
	w.enter(w.open(Block, n))
	for _, clause := range n.Cases() {
		w.visit(clause, n)
		w.node(clause.Test(), clause)
		w.statements(clause.Body(), clause)
	}
	w.leave()
}

func (w *walker) try(n *ast.Node) {
	w.node(n.Body(), n)
	if handler := n.Catch(); handler != nil {
		w.declareTargets(n.CatchParam(), w.enter(w.open(CatchParam, n)), n, Caught)
		w.target(n.CatchParam(), n, Declares|Writes)
		w.enter(w.open(CatchBody, handler))
		w.statements(handler, n)
		w.leave()
		w.leave()
	}
	w.node(n.Finally(), n)
}
