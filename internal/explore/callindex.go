package explore

import (
	"slices"

	"github.com/jscls/jscls/internal/jsast"
	"github.com/jscls/jscls/internal/listing"
)

// callIndex knows what each variable and property name may hold, and so what each call may reach.
type callIndex struct {
	*listing.Script
	// values has the functions, classes, objects and other variables that are assigned to a variable,
	// and assigned counts all that is.
	values   map[*jsast.Variable][]*jsast.Node
	assigned map[*jsast.Variable]int
	// members has the same for each property name, with the key that it is stored under.
	members map[string][]member
	// byText has the tokens of each string and property name.
	byText map[string][]int32
	// keyOf has the token of the property that a function is stored under.
	keyOf map[int32]int32
	// bound has the calls that reach each function through a binding, and named those of each method name.
	bound map[*jsast.Function][]callSite
	named map[string][]int32
}

type member struct{ key, value *jsast.Node }

// callSite is a call's span.
type callSite struct {
	span      int32
	isCertain bool
}

func newCallIndex(s *listing.Script) *callIndex {
	x := &callIndex{
		Script: s, values: map[*jsast.Variable][]*jsast.Node{}, assigned: map[*jsast.Variable]int{}, members: map[string][]member{},
		byText: map[string][]int32{}, keyOf: map[int32]int32{}, bound: map[*jsast.Function][]callSite{}, named: map[string][]int32{},
	}
	stored := map[*jsast.Node]*jsast.Function{}
	s.Program.Main.Walk(func(n *jsast.Node) bool { x.noteStore(n, stored); return true })
	for i := range s.Tokens {
		switch token := &s.Tokens[i]; {
		case token.Node.Is(jsast.String):
			x.byText[token.Node.Text] = append(x.byText[token.Node.Text], int32(i))
			if token.Role != jsast.Reads && stored[token.Node] != nil {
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

func (x *callIndex) noteStore(n *jsast.Node, stored map[*jsast.Node]*jsast.Function) {
	var key, value *jsast.Node
	switch n.Kind {
	case jsast.DeclareFunction, jsast.DeclareClass, jsast.Class:
		x.assign(n.Var, n)
		return
	case jsast.Closure:
		x.assign(n.Func.Self, n)
		return
	case jsast.Declare, jsast.Assign, jsast.Property:
		if key, value = n.Kid(0), resultOf(n.Kid(1)); key == nil || value == nil || n.Has(jsast.Computed) {
			return
		}
	default:
		return
	}
	if n.Kind == jsast.Assign && key.Kind == jsast.Member {
		if key = key.Kids[1]; key.Kind != jsast.String && key.Kind != jsast.PrivateName {
			return
		}
	}
	switch {
	case key.Kind == jsast.Identifier && n.Kind != jsast.Property, key.Kind == jsast.PrivateName:
		x.assign(key.Var, value)
	case key.Kind == jsast.String && (value.Func != nil || value.Kind == jsast.Identifier):
		x.members[key.Text] = append(x.members[key.Text], member{key, value})
		stored[key] = value.Func
	}
}

func (x *callIndex) assign(v *jsast.Variable, value *jsast.Node) {
	if v == nil {
		return
	}
	if x.assigned[v]++; value.Func != nil || value.Kind == jsast.Identifier {
		x.values[v] = append(x.values[v], value)
	}
}

// resultOf looks through `a = b` and `(a, b)`.
func resultOf(n *jsast.Node) *jsast.Node {
	for n.Is(jsast.Sequence) || n.Is(jsast.Assign) && n.Op == jsast.NoOp {
		n = n.Kids[len(n.Kids)-1]
	}
	return n
}

func calleeOf(n *jsast.Node) *jsast.Node {
	if n.Kind != jsast.Call && n.Kind != jsast.New && n.Kind != jsast.TaggedTemplate {
		return nil
	}
	callee := resultOf(n.Kids[0])
	if callee.Is(jsast.Member) && callee.Kids[1].Is(jsast.String) && (callee.Kids[1].Text == "call" || callee.Kids[1].Text == "apply") {
		return resultOf(callee.Kids[0])
	}
	return callee
}

// reach returns the functions that a callee is bound to, or else the method name that is all there is to go by.
func (x *callIndex) reach(callee *jsast.Node, at int32) (functions []*jsast.Function, isCertain bool, name string) {
	switch {
	case callee.Kind == jsast.Super:
		if class := x.classAround(at); class != nil && class.Kid(0) != nil {
			callee = class.Kids[0]
		}
	case callee.Kind == jsast.Member && callee.Kids[1].Is(jsast.String):
		return nil, false, callee.Kids[1].Text
	case callee.Kind == jsast.Member && callee.Kids[1].Is(jsast.PrivateName):
		callee = callee.Kids[1]
	}
	holders, isCertain := x.holders(callee)
	for _, n := range holders {
		functions = append(functions, n.Func)
	}
	return functions, isCertain, ""
}

// holders returns the functions and classes that an expression may be. That is certain if each
// variable on the way is given one value, and no one else can give it another.
func (x *callIndex) holders(n *jsast.Node) (found []*jsast.Node, isCertain bool) {
	const mostSteps = 32
	isCertain = true
	pending := []*jsast.Node{n}
	for step := 0; step < len(pending); step++ {
		switch n := pending[step]; {
		case n.Func != nil:
			if !slices.Contains(found, n) {
				found = append(found, n)
			}
		case n.Kind == jsast.Identifier || n.Kind == jsast.PrivateName:
			values := x.values[n.Var]
			isCertain = isCertain && x.hasOneValue(n.Var)
			pending = append(pending, values[:min(len(values), mostSteps-len(pending))]...)
		}
	}
	return found, isCertain && len(found) == 1
}

func (x *callIndex) hasOneValue(v *jsast.Variable) bool {
	b := x.Bindings[v]
	if b == nil || x.assigned[v] != 1 || b.Declaration < 0 || b.Style == listing.Parameter || b.Writes > 1 {
		return false
	}
	if b.Writes == 0 {
		return true
	}
	// The one write must be that value, after a declaration that gives none.
	span := x.SpanAt(x.Tokens[b.Declaration].Start)
	return span >= 0 && x.Spans[span].Node.Kind == jsast.Declare && x.Spans[span].Node.Kid(1) == nil
}

// methods returns the functions that are stored under a property name anywhere.
func (x *callIndex) methods(name string) (functions []*jsast.Function) {
	seen := map[*jsast.Function]bool{}
	for _, m := range x.members[name] {
		holders, _ := x.holders(m.value)
		for _, n := range holders {
			if !seen[n.Func] {
				seen[n.Func], functions = true, append(functions, n.Func)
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

func (x *callIndex) classAround(offset int32) *jsast.Node {
	if span := x.classSpanAround(offset); span >= 0 {
		return x.Spans[span].Node
	}
	return nil
}

func (x *callIndex) parentOf(class *jsast.Node) *jsast.Node {
	if heritage := class.Kid(0); heritage != nil {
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
	if token.Role == jsast.Declares || token.Node == nil {
		return []int32{use}
	}
	var class *jsast.Span
	if span := x.classSpanAround(token.Start); span >= 0 && x.Spans[x.SpanAt(token.Start)].Node.Kid(0).Is(jsast.This) {
		class = &x.Spans[span]
	}
	var inClass, writes []int32
	for _, i := range x.byText[token.Node.Text] {
		switch other := &x.Tokens[i]; {
		case other.Role == jsast.Reads && !other.Shorthand, other.Shorthand && other.Role != jsast.Reads:
		case class != nil && class.Start <= other.Start && other.End <= class.End && (other.Role == jsast.Writes || x.Spans[x.SpanAt(other.Start)].Node.Kind == jsast.Property):
			inClass = append(inClass, i)
		case other.Role == jsast.Writes && len(writes) < mostDefinitions:
			writes = append(writes, i)
		case other.Role != jsast.Writes && len(keys) < mostDefinitions:
			keys = append(keys, i)
		}
	}
	if len(inClass) > 0 {
		i := slices.IndexFunc(inClass, func(i int32) bool { return x.Tokens[i].Role == jsast.Declares })
		return inClass[max(i, 0):][:1]
	}
	return append(keys, writes...)
}
