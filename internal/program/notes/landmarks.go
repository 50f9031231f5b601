package notes

import (
	"fmt"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// A landmark is a digest that finds a function, statement or variable in another build, even one of
// another V8. It is of the decompiled statement and of those around it, and never of a made-up name. Each
// thing has several, from the most general to the most particular. A note keeps those that only its own
// thing had, and goes to the one thing that has them in the next build.
type landmark uint64

func (l landmark) String() string { return fmt.Sprintf("%016x", uint64(l)) }

// with mixes in a number. What goes into a landmark is part of the file format.
func (l landmark) with(number uint64) landmark {
	mixed := (uint64(l) ^ number) * 0x9e3779b97f4a7c15
	return landmark(mixed ^ mixed>>29 + 1)
}

func (l landmark) and(other landmark) landmark { return l.with(uint64(other)) }

func (l landmark) withText(text string) landmark {
	const offsetBasis, prime = 0xcbf29ce484222325, 0x100000001b3
	sum := uint64(offsetBasis)
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * prime
	}
	return l.with(sum)
}

// marks are a thing's landmarks, with 0 for one that it lacks.
type marks [5]landmark

type marked struct {
	Target
	marks
}

// landmarks are those of a whole program. They keep nothing of its tree.
type landmarks struct {
	things []marked
	// isDeclared has the functions that stand by a name of their own, and not by their place in an expression.
	isDeclared map[int32]bool
}

// of returns the landmarks that only one thing has.
func (x *landmarks) of(target Target) (own []string) {
	i := slices.IndexFunc(x.things, func(thing marked) bool { return thing.Target == target })
	if i < 0 {
		return nil
	}
	wanted := x.things[i].marks
	for j := range x.things {
		for k, mark := range x.things[j].marks {
			if mark == wanted[k] && j != i {
				wanted[k] = 0
			}
		}
	}
	for _, mark := range wanted {
		if mark != 0 {
			own = append(own, mark.String())
		}
	}
	return own
}

// holders returns the things that have each of some landmarks; at most two, since that is no longer one.
func (x *landmarks) holders(wanted map[landmark]bool) map[landmark][]Target {
	found := map[landmark][]Target{}
	for i := range x.things {
		for _, mark := range x.things[i].marks {
			if mark != 0 && wanted[mark] && len(found[mark]) < 2 {
				found[mark] = append(found[mark], x.things[i].Target)
			}
		}
	}
	return found
}

// surveyor goes through a program in the order of the text.
type surveyor struct {
	landmarks
	digester
	tree    *Tree
	targets map[*ast.Node]Target
	seen    map[*ast.Variable]bool
	// function is the landmark of the one that it is in, and whole adds all of that one's code.
	function, whole landmark
	in              *ast.Function
	count           uint64 // of the function's statements so far
}

func survey(tree *Tree, isKnown func(readOnlyRef int32) bool) *landmarks {
	s := &surveyor{
		landmarks: landmarks{isDeclared: map[int32]bool{}}, digester: newDigester(tree, isKnown),
		tree: tree, targets: tree.statementTargets(), seen: map[*ast.Variable]bool{},
	}
	s.isDeclared[int32(tree.program.Main.Index)] = true
	s.enter(tree.program.Main, 1)
	return &landmarks{slices.Clip(s.things), s.isDeclared}
}

func (s *surveyor) enter(f *ast.Function, id landmark) {
	function, whole, in, count := s.function, s.whole, s.in, s.count
	s.function, s.whole, s.in, s.count = id, id.and(s.deep(f)), f, 0
	s.things = append(s.things, marked{FunctionTarget(f.Index), marks{id, s.whole}})
	for i, parameter := range f.Params {
		s.expression(parameter, site{id: id.with(uint64(i)), isTelling: true}, nil)
	}
	s.statements(f.Body.Statements(), id)
	// A parameter that none of the function's own statements use has its name to go by, or else the whole code.
	unused := &useSite{marks: marks{3: s.whole.withText("parameters")}}
	for _, parameter := range f.Params {
		ast.EachTarget(parameter, func(n *ast.Node) { s.variable(n.Var(), unused) })
	}
	s.function, s.whole, s.in, s.count = function, whole, in, count
}

func (s *surveyor) statements(list []*ast.Node, around landmark) {
	heads := make([]summary, len(list)+2)
	for i, n := range list {
		heads[i+1] = s.head(n)
	}
	for i, n := range list {
		s.count++
		head := around.and(heads[i+1].landmark)
		own := marks{head, head.with(1).and(heads[i].landmark), head.with(2).and(heads[i+2].landmark), s.whole.with(s.count)}
		if !heads[i+1].isTelling {
			own[0] = 0 // such as `return x`, which the next build may have for another reason
		}
		if target, ok := s.targets[n]; ok {
			s.things = append(s.things, marked{target, own})
		}
		s.statement(n, around, own)
	}
}

// site is a place in an expression, by the way that leads there from its statement.
type site struct {
	id landmark
	// isTelling is false if the way says too little, so that a function there is known by its code instead.
	isTelling bool
}

// useSite is the statement that variables are met in.
type useSite struct {
	marks
	count uint64
}

func (s *surveyor) statement(n *ast.Node, around landmark, own marks) {
	outline, uses := s.outline(n), &useSite{marks: own}
	at := site{around.and(outline.landmark).withText("site"), outline.isTelling || callsAtOnce(n)}
	if s.variable(n.Var(), uses); n.Kind == ast.DeclareFunction {
		s.isDeclared[int32(n.Func().Index)] = true
		s.closure(n.Func(), at)
	}
	if n.Kind == ast.DeclareClass {
		s.class(n, at, uses)
		return
	}
	inside := around.and(s.head(n).landmark)
	if n.Kind == ast.Try {
		inside = around.with(uint64(ast.Try)) // its head is its first statement, which may change
	}
	var list []*ast.Node
	for i, part := range n.Parts() {
		switch {
		case part == nil:
		case isInHead(n, i):
			s.expression(part, site{at.id.with(uint64(i)), at.isTelling}, uses)
		case part.Kind == ast.Block && n.Kind == ast.Try && i > 0:
			s.statements(part.Statements(), around.and(s.head(n).landmark).with(uint64(i)))
		case part.Kind == ast.Block:
			s.statements(part.Statements(), inside.with(uint64(i)))
		default:
			list = append(list, part)
		}
	}
	s.statements(list, inside)
}

// callsAtOnce recognises `(function () { … })()`, which is a bundle's wrapper more often than not.
func callsAtOnce(statement *ast.Node) bool {
	call := statement.Value()
	if call.Is(ast.Unary) {
		call = call.Operand()
	}
	return statement.Kind == ast.Expression && call.Callee().Is(ast.Closure)
}

func (s *surveyor) expression(n *ast.Node, at site, uses *useSite) {
	if n == nil {
		return
	}
	s.variable(n.Var(), uses)
	switch n.Kind {
	case ast.Closure:
		s.closure(n.Func(), at)
		s.variable(n.Func().Self, uses)
		return
	case ast.Class:
		s.class(n, at, uses)
		return
	case ast.Object:
		// Its first string tells `register({ name: "a", run() {} })` from the next such call.
		if i := slices.IndexFunc(n.Members(), func(member *ast.Node) bool { return member.Value().Is(ast.String) }); i >= 0 {
			at.id = at.id.and(s.summarize(n.Members()[i]).landmark)
		}
	case ast.Property:
		// A bundler numbers its modules anew for each build.
		key := s.summarize(n.Key())
		at = site{at.id.and(key.landmark).with(uint64(n.Op)).with(uint64(n.Flags & ast.Static)), at.isTelling && !n.Key().Is(ast.Number)}
	}
	for i, part := range n.Parts() {
		switch n.Kind {
		case ast.Object:
			s.expression(part, at, uses)
		case ast.Array:
			s.expression(part, site{id: at.id}, uses)
		default:
			s.expression(part, site{at.id.with(uint64(i)), at.isTelling}, uses)
		}
	}
}

func (s *surveyor) class(n *ast.Node, at site, uses *useSite) {
	s.expression(n.Heritage(), at, uses)
	isSpelt := false
	for _, member := range n.Members() {
		if f := member.Value().Func(); f != nil {
			s.isDeclared[int32(f.Index)], isSpelt = n.Kind == ast.DeclareClass, isSpelt || f == n.Func()
		}
		s.expression(member, at, uses)
	}
	if f := n.Func(); f != nil && !isSpelt {
		if !at.isTelling {
			at.id = at.id.and(s.head(n).landmark)
		}
		s.things = append(s.things, marked{FunctionTarget(f.Index), marks{at.id}})
	}
}

func (s *surveyor) closure(f *ast.Function, at site) {
	if !at.isTelling {
		at.id = at.id.and(s.shallow(f))
	}
	s.enter(f, at.id)
}

// variable marks one by its own name, and by the statement of its function in which it is first met.
func (s *surveyor) variable(v *ast.Variable, uses *useSite) {
	if v == nil || uses == nil {
		return
	}
	if uses.count++; s.seen[v] || int(v.Key.Function) != s.in.Index {
		return
	}
	s.seen[v] = true
	target, ok := keyTarget(v.Key)
	if !ok {
		return
	}
	var own marks
	for i, mark := range uses.marks {
		if mark != 0 {
			own[i] = mark.with(uses.count).withText("variable")
		}
	}
	if name := s.nameOf(v); name != "" {
		own[len(own)-1] = s.function.withText(name)
	}
	s.things = append(s.things, marked{target, own})
}
