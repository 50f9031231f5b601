package names

import (
	"strconv"

	"github.com/jscls/jscls/internal/js/ast"
)

type scope struct {
	parent   *scope
	function *scope // the one with the parameters
	hoisted  *scope // the one that a `var` belongs to
	index    int    // of a function, in the cache
	bindings []*binding
	// start and end are its stretch of namer.uses.
	start, end, depth int32
	// sharesWithParent says that it may not declare its parent's names again.
	sharesWithParent bool
	// isDynamic says that a `with` or a direct `eval` may meet its names.
	isDynamic, isSeenByEval bool
	isStrict                bool

	// What to undo when it is closed.
	shown    []*spelling
	suffixes []oldSuffix
}

type oldSuffix struct {
	spelling  *spelling
	suffix    int
	crowdedBy *scope
}

type binding struct {
	variable *ast.Variable
	scope    *scope    // nil for a global
	spelling *spelling // nil while it has no name
	// firstUser is the function that it was first seen in.
	firstUser     *scope
	holds         *ast.Function
	telling       *property // of those that are used on it, the one that says most
	best, second  hint
	isDeclared    bool
	isCaptured    bool
	namesFunction bool
}

func (b *binding) isFixed() bool { return b.variable.Fixed || b.scope == nil }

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

func (n *namer) bindingOf(v *ast.Variable) *binding {
	if uint(v.Scratch) < uint(len(n.bindings)) && n.bindings[v.Scratch].variable == v {
		return n.bindings[v.Scratch]
	}
	if len(n.spare) == 0 {
		n.spare = make([]binding, min(16+len(n.bindings), 1024))
	}
	b := &n.spare[0]
	n.spare = n.spare[1:]
	b.variable, b.firstUser, v.Scratch = v, n.current.function, int32(len(n.bindings))
	n.bindings = append(n.bindings, b)
	return b
}

func (n *namer) use(v *ast.Variable) *binding {
	b := n.bindingOf(v)
	b.isCaptured = b.isCaptured || b.firstUser != n.current.function
	n.uses = append(n.uses, b)
	return b
}

func (n *namer) declare(v *ast.Variable, in *scope) *binding {
	b := n.bindingOf(v)
	if !b.isDeclared {
		b.isDeclared, b.scope = true, in
		in.bindings = append(in.bindings, b)
	}
	return b
}

func (n *namer) declareTargets(pattern *ast.Node, in *scope) {
	ast.EachTarget(pattern, func(target *ast.Node) {
		if target.Kind == ast.Identifier {
			n.declare(target.Var(), in)
		}
	})
}

func (n *namer) open() *scope {
	s := &scope{parent: n.current, start: int32(len(n.uses))}
	if parent := n.current; parent != nil {
		s.function, s.hoisted, s.depth, s.isStrict = parent.function, parent.hoisted, parent.depth+1, parent.isStrict
	}
	n.scopes, n.current = append(n.scopes, s), s
	return s
}

func (n *namer) close() {
	n.current.end = int32(len(n.uses))
	n.current = n.current.parent
}

// markDynamic marks the open scopes that are inside the given one, or all if that is nil.
func (n *namer) markDynamic(inside *scope) {
	for s := n.current; s != inside && !s.isSeenByEval && (inside == nil || !s.isDynamic); s = s.parent {
		s.isSeenByEval = inside == nil
		s.isDynamic = true
	}
}

func (n *namer) function(f *ast.Function, self *ast.Variable) {
	if self != nil {
		n.open()
		n.declareNamed(self, f)
		defer n.close()
	}
	labels, known := n.labels, len(n.bindings)
	n.labels = 0
	parameters := n.open()
	parameters.function, parameters.hoisted, parameters.isStrict, parameters.index = parameters, parameters, f.Strict, f.Index
	for _, parameter := range f.Params {
		n.declareTargets(parameter, parameters)
	}
	n.hintParameters(f.Params)
	n.nodes(f.Params)
	if f.Body != nil {
		body := n.open()
		body.hoisted, body.sharesWithParent = body, true
		n.statements(f.Body)
		n.close()
	}
	if parameters.parent == nil {
		n.adoptUndeclared(n.bindings[known:])
	}
	n.close()
	n.labels = labels
}

// adoptUndeclared gives a scope, and so a name, to each nameless variable that nothing declares.
func (n *namer) adoptUndeclared(bindings []*binding) {
	for _, b := range bindings {
		if !b.isDeclared && b.variable.Name == "" {
			n.declare(b.variable, n.current)
		}
	}
}

// declareNamed declares the variable from which a function or class has its name.
func (n *namer) declareNamed(v *ast.Variable, f *ast.Function) {
	b := n.declare(v, n.current)
	n.use(v)
	b.namesFunction, b.holds = true, f
	if v.Name == "" && f != nil && f.Name != "" {
		v.Name, v.Source = f.Name, ast.FromCache
	}
	b.suggest("fn", weak, neutral)
}

func (n *namer) nodes(list []*ast.Node) {
	for _, node := range list {
		n.node(node, nil)
	}
}

func (n *namer) statements(block *ast.Node) {
	for _, statement := range block.Statements() {
		if statement.Is(ast.DeclareFunction) {
			n.declarations = append(n.declarations, declaration{statement, block, n.current == n.current.hoisted})
		}
		n.node(statement, block)
	}
}

func (n *namer) kids(node *ast.Node) {
	for _, kid := range node.Parts() {
		if kid.Is(ast.Identifier) {
			n.use(kid.Var())
		} else {
			n.node(kid, node)
		}
	}
}

func declaresLexically(block *ast.Node) bool {
	for _, statement := range block.Statements() {
		if statement.Is(ast.Declare) && statement.Op != ast.Var || statement.Is(ast.DeclareFunction) || statement.Is(ast.DeclareClass) {
			return true
		}
	}
	return false
}

func (n *namer) node(node, parent *ast.Node) {
	if node == nil {
		return
	}
	n.gatherHints(node)
	switch node.Kind {
	case ast.Identifier:
		n.use(node.Var())
	case ast.Closure:
		n.notePlace(node, parent)
		n.function(node.Func(), node.Func().Self)
	case ast.DeclareFunction, ast.DeclareClass:
		if node.Var() != nil {
			n.declareNamed(node.Var(), node.Func())
		}
		if node.Kind == ast.DeclareFunction {
			n.function(node.Func(), nil)
		} else if n.class(node); node.Var() != nil {
			n.declaredClasses = append(n.declaredClasses, node)
		}
	case ast.Class:
		n.notePlace(node, parent)
		n.class(node)
	case ast.Block:
		if declaresLexically(node) {
			n.open()
			defer n.close()
		}
		n.statements(node)
	case ast.Declare:
		if node.Op == ast.Var {
			n.declareTargets(node.Target(), n.current.hoisted)
		} else {
			n.declareTargets(node.Target(), n.current)
		}
		n.kids(node)
	case ast.Import:
		for _, specifier := range node.Specifiers() {
			n.declareTargets(specifier.NewName(), n.current)
		}
		n.kids(node)
	case ast.For, ast.ForIn, ast.ForOf:
		n.open()
		if first := node.First(); first.Is(ast.Block) {
			n.kids(first)
		} else {
			n.node(first, node)
		}
		n.nodes(node.Parts()[1:])
		n.close()
	case ast.Switch:
		n.node(node.Discriminant(), node)
		n.open()
		for _, clause := range node.Cases() {
			n.node(clause.Test(), clause)
			n.statements(clause.Body())
		}
		n.close()
	case ast.Try:
		n.try(node)
	case ast.Labelled:
		n.labelled(node)
	case ast.With:
		n.markDynamic(n.current.function.parent)
		n.kids(node)
	case ast.Call:
		if callee := node.Callee(); callee.Is(ast.Identifier) && callee.Var().Name == "eval" {
			n.markDynamic(nil)
		}
		n.kids(node)
	default:
		n.kids(node)
	}
}

func (n *namer) class(node *ast.Node) {
	n.open().isStrict = true
	if node.Kind == ast.Class && node.Var() != nil {
		n.declareNamed(node.Var(), node.Func())
	}
	outer := n.className
	if n.className = ""; node.Func() != nil && len(node.Func().Name) >= n.shortest {
		n.className = n.word(node.Func().Name, asInstance)
	}
	n.kids(node)
	n.className = outer
	n.close()
}

func (n *namer) try(node *ast.Node) {
	n.node(node.Body(), node)
	if handler := node.Catch(); handler != nil {
		n.declareTargets(node.CatchParam(), n.open())
		n.node(node.CatchParam(), node)
		n.open().sharesWithParent = true
		n.statements(handler)
		n.close()
		n.close()
	}
	n.node(node.Finally(), node)
}

// labelled names a label by its depth, as only those around it could clash.
func (n *namer) labelled(node *ast.Node) {
	n.labels++
	if label := node.Var(); label.Name == "" {
		switch node.Body().Kind {
		case ast.For, ast.ForIn, ast.ForOf, ast.DoWhile:
			label.Name = "outer"
		default:
			label.Name = "block"
		}
		if n.labels > 1 {
			label.Name += strconv.Itoa(n.labels)
		}
		label.Reason = "a cache keeps no labels"
	}
	n.kids(node)
	n.labels--
}
