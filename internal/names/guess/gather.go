package guess

import (
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// Gatherer makes a puzzle of what scope.Walk tells it. It uses Variable.Scratch, which is afterwards
// the index in Puzzle.Variables.
type Gatherer struct {
	Puzzle
	// Of has the tree's variable for each of the puzzle's.
	Of []*ast.Variable
	// Everything keeps the clues of variables that have a name too, for training.
	Everything bool

	spare     []Variable
	main      *ast.Function
	functions map[*ast.Function]*function
	in        *function
	loopDepth map[*scope.Scope]int
	methods   map[*word]*ast.Node // the only function that is stored under a key; nil if there are several
	calls     []*ast.Node
}

// function is what is known of one while its code is gathered.
type function struct {
	name, class *term
	holder      *Variable
	isCallback  bool
	described   int // how many of its calls are clues for its holder
}

// NewGatherer returns one for a program.
func NewGatherer(program *ast.Program) *Gatherer {
	return &Gatherer{
		Puzzle: Puzzle{lexicon: newLexicon()},
		main:   program.Main, functions: map[*ast.Function]*function{}, loopDepth: map[*scope.Scope]int{},
		methods: map[*word]*ast.Node{},
	}
}

// Index returns the place of a variable in Variables and Of, to which it is added if it is new.
func (g *Gatherer) Index(v *ast.Variable) int32 {
	if uint(v.Scratch) < uint(len(g.Of)) && g.Of[v.Scratch] == v {
		return v.Scratch
	}
	added := grow.Take(&g.spare, len(g.Of))
	added.IsLost = v.Name == ""
	v.Scratch, g.Of, g.Variables = int32(len(g.Of)), append(g.Of, v), append(g.Variables, added)
	return v.Scratch
}

func (g *Gatherer) variable(v *ast.Variable) *Variable { return g.Variables[g.Index(v)] }

// subject is the variable that a node is, or declares, or gives a default; nil if it is none or a global.
func (g *Gatherer) subject(n *ast.Node) *Variable {
	if n.Is(ast.Declare) || n.Is(ast.Default) {
		n = n.Target()
	}
	if n.Is(ast.Member) && n.Key().Is(ast.PrivateName) {
		n = n.Key()
	}
	if !n.Is(ast.Identifier) && !n.Is(ast.PrivateName) || n.Var().Global {
		return nil
	}
	return g.variable(n.Var())
}

func (g *Gatherer) note(v *Variable, role Role, detail Feature, t *term) {
	if v != nil && (v.IsLost || g.Everything || roles[role].hasPeers) {
		g.add(v, role, detail, t)
	}
}

func (g *Gatherer) text(text string) *term {
	if w := g.word(text); w != nil {
		w.isMentioned = true
		return &w.term
	}
	return nil
}

// termOf is the word that says most about an expression: a variable's name, or the last key.
func (g *Gatherer) termOf(n *ast.Node) *term {
	const patience = 6
	for range patience {
		switch {
		case n == nil || n.Has(ast.Unresolved):
			return nil
		case n.Kind == ast.Identifier || n.Kind == ast.PrivateName:
			return &g.variable(n.Var()).name
		case n.Kind == ast.String:
			return g.text(n.Text())
		case n.Kind == ast.Member && isNamedKey(n.Key()) && !n.HasKey("default"):
			n = n.Key()
		case n.Kind == ast.Call:
			n = tellingPartOf(n)
		case n.Kind == ast.Sequence:
			n = n.Elements()[len(n.Elements())-1]
		case isTransparent(n):
			n = n.First()
		default:
			return nil
		}
	}
	return nil
}

func isNamedKey(key *ast.Node) bool { return key.Is(ast.String) || key.Is(ast.PrivateName) }

func isTransparent(n *ast.Node) bool {
	switch n.Kind {
	case ast.Await, ast.Chain, ast.Spread, ast.Default, ast.Declare, ast.New:
		return true
	}
	return n.HasKey("default") || n.Kind == ast.Binary && n.Op.IsLogical()
}

// tellingPartOf is `users` in `users.filter(…)` and in `Object.values(users)`, and otherwise the callee.
func tellingPartOf(call *ast.Node) *ast.Node {
	object, first := call.Callee().Object(), call.Arg(0)
	switch {
	case object.IsGlobal("Object") || object.IsGlobal("Array") || object.IsGlobal("Promise"):
		return first
	case object != nil && (first.Is(ast.Number) || first.Is(ast.Closure) && len(first.Func().Params) > 0 && isListMethod(call.Callee())):
		return object
	case call.Callee().HasKey("values") || call.Callee().HasKey("entries"):
		return object
	}
	return call.Callee()
}

func isListMethod(callee *ast.Node) bool { return callee.HasKey("filter") || callee.HasKey("sort") }

// methodOf is the hash of a callee's key; 0 for a callee that is no method.
func methodOf(callee *ast.Node) Feature {
	if callee.Key().Is(ast.String) {
		return hashText(callee.Key().Text())
	}
	return 0
}

func (g *Gatherer) function(f *ast.Function) *function {
	known := g.functions[f]
	if known == nil {
		known = &function{}
		g.functions[f] = known
	}
	return known
}

// Enter is for scope.Visitor.
func (g *Gatherer) Enter(s *scope.Scope) {
	if s.Node != nil && s.Node.Kind.IsLoop() {
		depth := 0
		for outer := s.Parent; outer != nil && outer.Function == s.Function && depth == 0; outer = outer.Parent {
			depth = g.loopDepth[outer]
		}
		if s.Node.Kind == ast.For {
			depth++
		}
		g.loopDepth[s] = depth
		g.loop(s.Node, depth)
	}
	if s.Kind == scope.Parameters || s.Kind == scope.Field {
		g.in = g.function(s.Function)
	}
	if s.Kind == scope.Parameters {
		g.parameters(s.Function.Params)
	}
}

// Leave is for scope.Visitor.
func (g *Gatherer) Leave(s *scope.Scope) {
	if (s.Kind == scope.Parameters || s.Kind == scope.Field) && s.Parent != nil {
		g.in = g.function(s.Parent.Function)
	}
	if s.Node != nil && s.Node.Kind.IsLoop() {
		delete(g.loopDepth, s)
	}
}

// Declare is for scope.Visitor.
func (g *Gatherer) Declare(d scope.Declaration) {
	v := g.variable(d.Variable)
	v.isTopLevel = d.Scope.Function == g.main
	switch d.Keyword {
	case scope.Parameter:
		if v.sort = sortParameter; g.in.isCallback {
			v.sort = sortCallbackParameter
		}
	case scope.Caught:
		v.sort = sortCaught
	case scope.PrivateName:
		v.sort = sortPrivateMember
	case scope.Var, scope.Let, scope.Const:
		if g.in.name != nil {
			g.note(v, localOf, 0, g.in.name)
		}
	}
	g.note(v, styleOfCode, Feature(v.sort).with(styleOf(d.Scope.Function)), nil)
}

// styleOf tells older code from newer, whose authors have other habits.
func styleOf(f *ast.Function) (style Feature) {
	for _, isSo := range [...]bool{f.Async, f.Arrow, f.Parent != nil && f.Parent.Async} {
		if style <<= 1; isSo {
			style++
		}
	}
	return style
}

// Use is for scope.Visitor.
func (g *Gatherer) Use(u scope.Use) {
	const many = 3
	v := g.variable(u.Variable())
	if u.Access&scope.Reads != 0 {
		v.reads = min(v.reads+1, many)
	}
	if u.Access&scope.Writes != 0 {
		v.writes = min(v.writes+1, many-1)
	}
}

// Finish adds what can be known only when all is seen, and returns the puzzle.
func (g *Gatherer) Finish() *Puzzle {
	for _, call := range g.calls {
		g.joinArguments(call)
	}
	for _, v := range g.Variables {
		if v.holds = nil; v.IsLost || g.Everything {
			v.clueCount = 0
			g.add(v, sortOfVariable, v.class().with(Feature(v.reads)).with(Feature(v.writes)), nil)
		}
	}
	puzzle := g.Puzzle
	return &puzzle
}

func (v *Variable) class() Feature {
	if v.isTopLevel {
		return Feature(v.sort)<<1 | 1
	}
	return Feature(v.sort) << 1
}
