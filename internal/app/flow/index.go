package flow

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Analysis answers questions about one program. It is not safe for concurrent use.
type Analysis struct {
	program   *ast.Program
	variables map[*ast.Variable]*variable
	functions map[*ast.Function]*function
	receivers map[*ast.Node]Value   // of each `this` and `super`
	stores    map[string]*storeList // by key
	// wildStores have a computed key, or copy another object's properties.
	wildStores storeList
	allStores  storeList
	// arrayChanges are the stores to elements, and calls such as push and sort.
	arrayChanges storeList
	objects      map[*ast.Node]*objectIndex
	results      map[*ast.Node]Values // of calls
	depth        int
	fuel         int // steps left for work inside frames, which is not remembered
}

type variable struct {
	sources []source
	uses    int
	calls   []Site
	values  Values
	members map[string]Values
}

// A source is one way in which a variable gets a value.
type source struct {
	value       *ast.Node
	known       Value         // if there is no value and no parameterOf
	parameterOf *ast.Function // with parameter
	parameter   int
	steps       *step // from the value to the variable, last first
}

type step struct {
	before   *step
	property *ast.Node // of an object pattern; nil for an array's element
	element  int       // or anyElement
}

const anyElement = -1

type function struct {
	holder   *ast.Node // the Closure or DeclareFunction
	calls    []Site
	passedTo *ast.Node // the call that has it as an argument
	returns  []*ast.Node
	escapes  bool // it may be called from where calls does not say

	looked, interop bool
	table           *ast.Node // of modules, if it is a bundler's require
}

// Site is a call, and the function that it is in.
type Site struct {
	Call *ast.Node
	In   *ast.Function
	skip int // arguments that are not the callee's: 1 for f.call(this, …)
}

type store struct{ object, key, value *ast.Node } // key is nil if value's properties are copied

type storeList struct {
	all      []store
	byObject map[Value][]store
}

// Walk visits each node of a program that visit does not cut off, with the node above it, if
// any, and the function whose bytecode its offset is in.
func Walk(program *ast.Program, visit func(n, above *ast.Node, in *ast.Function) bool) {
	var walk func(n, above *ast.Node, in *ast.Function)
	enter := func(f *ast.Function, above *ast.Node) {
		for _, parameter := range f.Params {
			walk(parameter, above, f)
		}
		walk(f.Body, above, f)
	}
	walk = func(n, above *ast.Node, in *ast.Function) {
		if n == nil || !visit(n, above, in) {
			return
		}
		if n.Kind == ast.Closure || n.Kind == ast.DeclareFunction {
			enter(n.Func(), n)
		}
		for i, kid := range n.Parts() {
			if n.Kind == ast.Property && n.Func() != nil && i == 1 {
				in = n.Func()
			}
			walk(kid, n, in)
		}
	}
	enter(program.Main, nil)
}

// Of reads through a program once.
func Of(program *ast.Program) *Analysis {
	a := &Analysis{
		program: program, variables: map[*ast.Variable]*variable{}, functions: map[*ast.Function]*function{},
		receivers: map[*ast.Node]Value{}, stores: map[string]*storeList{},
		objects: map[*ast.Node]*objectIndex{}, results: map[*ast.Node]Values{},
	}
	receivers := map[*ast.Function]Value{}
	if program.Form == ast.CommonJS {
		receivers[program.Main] = global(".exports")
	}
	for _, parameter := range program.Main.Params {
		if parameter.Kind == ast.Identifier {
			a.define(parameter.Var(), source{known: global("." + parameter.Var().Name)})
		}
	}
	Walk(program, func(n, _ *ast.Node, in *ast.Function) bool {
		a.noteReceivers(n, in, receivers)
		a.note(n, in)
		return true
	})
	for _, v := range a.variables {
		a.joinCalls(v)
	}
	return a
}

func (a *Analysis) variable(v *ast.Variable) *variable {
	if a.variables[v] == nil {
		a.variables[v] = &variable{}
	}
	return a.variables[v]
}

func (a *Analysis) function(f *ast.Function) *function {
	if a.functions[f] == nil {
		a.functions[f] = &function{escapes: true}
	}
	return a.functions[f]
}

func (a *Analysis) define(v *ast.Variable, from source) {
	if v != nil {
		a.variable(v).sources = append(a.variable(v).sources, from)
	}
}

func (a *Analysis) noteReceivers(n *ast.Node, in *ast.Function, receivers map[*ast.Function]Value) {
	switch n.Kind {
	case ast.This, ast.Super:
		a.receivers[n] = receivers[in]
	case ast.Closure:
		if n.Func().Arrow {
			receivers[n.Func()] = receivers[in]
		}
	case ast.Class, ast.DeclareClass, ast.Object:
		for _, member := range n.Parts() {
			if !member.Is(ast.Property) {
				continue
			}
			receiver := Value{Kind: Instance, Node: n}
			if n.Kind == ast.Object || member.Has(ast.Static) || member.Op == ast.StaticBlock {
				receiver.Kind = Object
			}
			if member.Func() != nil {
				receivers[member.Func()] = receiver
			} else if value := member.Value(); value.Is(ast.Closure) {
				receivers[value.Func()] = receiver
			}
		}
	}
}

func (a *Analysis) note(n *ast.Node, in *ast.Function) {
	switch n.Kind {
	case ast.Identifier:
		a.variable(n.Var()).uses++
	case ast.Closure, ast.DeclareFunction:
		a.noteFunction(n)
	case ast.Class, ast.DeclareClass:
		a.define(n.Var(), source{value: n})
	case ast.Declare:
		if n.Target().Kind == ast.Identifier && !n.Has(ast.Exported) {
			a.variable(n.Target().Var()).uses--
		}
		if len(n.Parts()) > 1 && n.Value() != nil {
			a.assign(n.Target(), source{value: n.Value()})
		}
	case ast.Assign:
		if n.Op == ast.NoOp || n.Op.IsLogical() {
			a.assign(n.Target(), source{value: n.Value()})
		} else {
			a.assign(n.Target(), source{})
		}
	case ast.Update:
		a.assign(n.Target(), source{})
	case ast.ForOf:
		a.assign(n.Target(), source{value: n.Object(), steps: &step{element: anyElement}})
	case ast.ForIn:
		a.assign(n.Target(), source{})
	case ast.Try:
		a.assign(n.CatchParam(), source{})
	case ast.Return:
		a.function(in).returns = append(a.function(in).returns, n)
	case ast.Call, ast.New:
		a.noteCall(n, in)
	case ast.Import:
		for _, specifier := range n.Specifiers() {
			from := moduleNamed(n.Source().Text())
			if name := specifier.OldName(); name != nil && from.Kind == External {
				from = from.step("." + name.Text())
			}
			a.assign(specifier.NewName(), source{known: from})
		}
	}
}

func (a *Analysis) noteFunction(n *ast.Node) {
	f := a.function(n.Func())
	f.holder = n
	a.define(n.Var(), source{value: n})
	a.define(n.Func().Self, source{known: Value{Kind: Function, Func: n.Func()}})
	if n.Var() != nil && n.Has(ast.Exported) {
		a.variable(n.Var()).uses++
	}
	for i, parameter := range n.Func().Params {
		a.assign(parameter, source{parameterOf: n.Func(), parameter: i})
	}
}

func (a *Analysis) assign(target *ast.Node, from source) {
	if target == nil {
		return
	}
	switch target.Kind {
	case ast.Identifier:
		a.define(target.Var(), from)
	case ast.Declare:
		a.assign(target.Target(), from)
	case ast.Default:
		a.assign(target.Target(), from)
		ast.EachTarget(target.Target(), func(n *ast.Node) {
			if n == target.Target() {
				a.assign(n, source{value: target.Value()})
			} else if len(target.Value().Parts()) > 0 {
				a.assign(n, source{})
			}
		})
	case ast.Spread:
		a.assign(target.Operand(), source{})
	case ast.ArrayPattern, ast.ObjectPattern:
		for i, kid := range target.Parts() {
			inner := from
			if inner.steps = (&step{before: from.steps, element: i}); kid.Is(ast.Property) {
				inner.steps.property, kid = kid, kid.Value()
			}
			a.assign(kid, inner)
		}
	case ast.Member:
		if from.steps != nil {
			from.value = nil
		}
		a.noteStore(store{target.Object(), target.Key(), from.value})
	}
}

func (a *Analysis) noteStore(s store) {
	if !s.key.Is(ast.String) {
		a.arrayChanges.all = append(a.arrayChanges.all, s)
	}
	list := &a.wildStores
	if key, isPlain := plainKey(s.key); isPlain {
		if a.stores[key] == nil {
			a.stores[key] = &storeList{}
		}
		list = a.stores[key]
	}
	list.all, a.allStores.all = append(list.all, s), append(a.allStores.all, s)
}

var arrayChangers = []string{"push", "pop", "shift", "unshift", "splice", "reverse", "sort", "fill", "copyWithin"}

func (a *Analysis) noteCall(n *ast.Node, in *ast.Function) {
	site, callee := Site{Call: n, In: in}, n.Callee()
	if callee.Kind == ast.Member {
		switch object, key := callee.Object(), callee.Key().Text(); {
		case key == "call":
			site.skip, callee = 1, object
		case slices.Contains(arrayChangers, key):
			a.arrayChanges.all = append(a.arrayChanges.all, store{object: object})
		case key == "assign" && object.Kind == ast.Identifier && object.Var().Name == "Object":
			for _, copied := range n.Specifiers() {
				a.noteStore(store{object: n.Args()[0], value: copied})
			}
		}
	}
	switch callee.Kind {
	case ast.Identifier:
		a.variable(callee.Var()).calls = append(a.variable(callee.Var()).calls, site)
	case ast.Closure:
		f := a.function(callee.Func())
		f.calls, f.escapes = []Site{site}, callee.Func().Self != nil
	}
	for _, argument := range n.Args() {
		if argument.Is(ast.Closure) {
			a.function(argument.Func()).passedTo = n
		}
	}
}

// joinCalls gives a function, or a class's constructor, the calls of the variable that holds nothing else.
func (a *Analysis) joinCalls(v *variable) {
	if len(v.sources) != 1 || v.sources[0].steps != nil || len(v.calls) == 0 {
		return
	}
	holder := v.sources[0].value
	if holder == nil || holder.Func() == nil || holder.Kind == ast.Class && holder.Var() != nil {
		return
	}
	f := a.function(holder.Func())
	f.calls, f.escapes = v.calls, v.uses > len(v.calls) || holder.Func().Self != nil || holder.Has(ast.Exported)
}
