package explore

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/view/listing"
)

// callIndex knows what each variable and property name may hold, and so what each call may reach.
type callIndex struct {
	*listing.Script
	// values has the functions, classes, objects and other variables that are assigned to a variable,
	// and assigned counts all that is.
	values   map[*ast.Variable][]*ast.Node
	assigned map[*ast.Variable]int
	// members has the same for each property name, with the key that it is stored under.
	members map[string][]member
	// byText has the tokens of each string and property name.
	byText map[string][]int32
	// keyOf has the token of the property that a function is stored under.
	keyOf map[int32]int32
	// bound has the calls that reach each function through a binding, and named those of each method name.
	bound map[*ast.Function][]callSite
	named map[string][]int32
}

type member struct{ key, value *ast.Node }

// callSite is a call's span.
type callSite struct {
	span      int32
	isCertain bool
}

func newCallIndex(s *listing.Script) *callIndex {
	x := &callIndex{
		Script: s, values: map[*ast.Variable][]*ast.Node{}, assigned: map[*ast.Variable]int{}, members: map[string][]member{},
		byText: map[string][]int32{}, keyOf: map[int32]int32{}, bound: map[*ast.Function][]callSite{}, named: map[string][]int32{},
	}
	stored := map[*ast.Node]*ast.Function{}
	s.Program.Main.Walk(func(n *ast.Node) bool { x.noteStore(n, stored); return true })
	for i := range s.Tokens {
		switch token := &s.Tokens[i]; {
		case token.Node.Is(ast.String):
			x.byText[token.Node.Text()] = append(x.byText[token.Node.Text()], int32(i))
			if token.Role != printer.Reads && stored[token.Node] != nil {
				x.keyOf[int32(stored[token.Node].Index)] = int32(i)
			}
		case token.Shorthand:
			x.byText[token.Var.Name] = append(x.byText[token.Var.Name], int32(i))
		}
	}
	for i := range s.Spans {
		if callee := calleeOf(s.Spans[i].Node); callee != nil {
			functions, isCertain, name := x.reach(callee, s.Spans[i].Start)
			for _, f := range functions {
				x.bound[f] = append(x.bound[f], callSite{int32(i), isCertain})
			}
			if name != "" {
				x.named[name] = append(x.named[name], int32(i))
			}
		}
	}
	return x
}

func (x *callIndex) noteStore(n *ast.Node, stored map[*ast.Node]*ast.Function) {
	var key, value *ast.Node
	switch n.Kind {
	case ast.DeclareFunction, ast.DeclareClass, ast.Class:
		x.assign(n.Var(), n)
		return
	case ast.Closure:
		x.assign(n.Func().Self, n)
		return
	case ast.Declare, ast.Assign, ast.Property:
		if key, value = n.First(), resultOf(n.Value()); key == nil || value == nil || n.Has(ast.Computed) {
			return
		}
	default:
		return
	}
	if n.Kind == ast.Assign && key.Kind == ast.Member {
		if key = key.Key(); key.Kind != ast.String && key.Kind != ast.PrivateName {
			return
		}
	}
	switch {
	case key.Kind == ast.Identifier && n.Kind != ast.Property, key.Kind == ast.PrivateName:
		x.assign(key.Var(), value)
	case key.Kind == ast.String && (value.Func() != nil || value.Kind == ast.Identifier):
		x.members[key.Text()] = append(x.members[key.Text()], member{key, value})
		stored[key] = value.Func()
	}
}

func (x *callIndex) assign(v *ast.Variable, value *ast.Node) {
	if v == nil {
		return
	}
	if x.assigned[v]++; value.Func() != nil || value.Kind == ast.Identifier {
		x.values[v] = append(x.values[v], value)
	}
}

// resultOf looks through `a = b` and `(a, b)`.
func resultOf(n *ast.Node) *ast.Node {
	for n.Is(ast.Sequence) || n.Is(ast.Assign) && n.Op == ast.NoOp {
		n = n.Parts()[len(n.Parts())-1]
	}
	return n
}

func calleeOf(n *ast.Node) *ast.Node {
	if n.Kind != ast.Call && n.Kind != ast.New && n.Kind != ast.TaggedTemplate {
		return nil
	}
	callee := resultOf(n.Callee())
	if callee.Is(ast.Member) && callee.Key().Is(ast.String) && (callee.Key().Text() == "call" || callee.Key().Text() == "apply") {
		return resultOf(callee.Object())
	}
	return callee
}

// reach returns the functions that a callee is bound to, or else the method name that is all there is to go by.
func (x *callIndex) reach(callee *ast.Node, at int32) (functions []*ast.Function, isCertain bool, name string) {
	switch {
	case callee.Kind == ast.Super:
		if class := x.classAround(at); class != nil && class.Heritage() != nil {
			callee = class.Heritage()
		}
	case callee.Kind == ast.Member && callee.Key().Is(ast.String):
		return nil, false, callee.Key().Text()
	case callee.Kind == ast.Member && callee.Key().Is(ast.PrivateName):
		callee = callee.Key()
	}
	holders, isCertain := x.holders(callee)
	for _, n := range holders {
		functions = append(functions, n.Func())
	}
	return functions, isCertain, ""
}

// holders returns the functions and classes that an expression may be. That is certain if each
// variable on the way is given one value, and no one else can give it another.
func (x *callIndex) holders(n *ast.Node) (found []*ast.Node, isCertain bool) {
	const mostSteps = 32
	isCertain = true
	pending := []*ast.Node{n}
	for step := 0; step < len(pending); step++ {
		switch n := pending[step]; {
		case n.Func() != nil:
			if !slices.Contains(found, n) {
				found = append(found, n)
			}
		case n.Kind == ast.Identifier || n.Kind == ast.PrivateName:
			values := x.values[n.Var()]
			isCertain = isCertain && x.hasOneValue(n.Var())
			pending = append(pending, values[:min(len(values), mostSteps-len(pending))]...)
		}
	}
	return found, isCertain && len(found) == 1
}

func (x *callIndex) hasOneValue(v *ast.Variable) bool {
	b := x.Bindings[v]
	if b == nil || x.assigned[v] != 1 || b.Declaration < 0 || b.Style == listing.Parameter || b.Writes > 1 {
		return false
	}
	if b.Writes == 0 {
		return true
	}
	// The one write must be that value, after a declaration that gives none.
	span := x.SpanAt(x.Tokens[b.Declaration].Start)
	return span >= 0 && x.Spans[span].Node.Kind == ast.Declare && x.Spans[span].Node.Value() == nil
}

// methods returns the functions that are stored under a property name anywhere.
func (x *callIndex) methods(name string) (functions []*ast.Function) {
	seen := map[*ast.Function]bool{}
	for _, m := range x.members[name] {
		holders, _ := x.holders(m.value)
		for _, n := range holders {
			if !seen[n.Func()] {
				seen[n.Func()], functions = true, append(functions, n.Func())
			}
		}
	}
	return functions
}

func (x *callIndex) classSpanAround(offset int32) int32 {
	span := x.SpanAt(offset)
	for span >= 0 && !listing.IsClass(x.Spans[span].Node) {
		span = x.Parents[span]
	}
	return span
}

func (x *callIndex) classAround(offset int32) *ast.Node {
	if span := x.classSpanAround(offset); span >= 0 {
		return x.Spans[span].Node
	}
	return nil
}

func (x *callIndex) parentOf(class *ast.Node) *ast.Node {
	if heritage := class.Heritage(); heritage != nil {
		if holders, isCertain := x.holders(heritage); isCertain {
			return holders[0]
		}
	}
	return nil
}

// definitionsOf returns the keys that a property name is given a value under. After `this.`, a
// member of the class around it is the only one.
func (x *callIndex) definitionsOf(use int32) (keys []int32) {
	token := &x.Tokens[use]
	if token.Role == printer.Declares || token.Node == nil {
		return []int32{use}
	}
	var class *printer.Span
	if span := x.classSpanAround(token.Start); span >= 0 && x.Spans[x.SpanAt(token.Start)].Node.First().Is(ast.This) {
		class = &x.Spans[span]
	}
	var inClass, writes []int32
	for _, i := range x.byText[token.Node.Text()] {
		switch other := &x.Tokens[i]; {
		case other.Role == printer.Reads && !other.Shorthand, other.Shorthand && other.Role != printer.Reads:
		case class != nil && class.Start <= other.Start && other.End <= class.End && (other.Role == printer.Writes || x.Spans[x.SpanAt(other.Start)].Node.Kind == ast.Property):
			inClass = append(inClass, i)
		case other.Role == printer.Writes && len(writes) < mostDefinitions:
			writes = append(writes, i)
		case other.Role != printer.Writes && len(keys) < mostDefinitions:
			keys = append(keys, i)
		}
	}
	if len(inClass) > 0 {
		i := slices.IndexFunc(inClass, func(i int32) bool { return x.Tokens[i].Role == printer.Declares })
		return inClass[max(i, 0):][:1]
	}
	return append(keys, writes...)
}
