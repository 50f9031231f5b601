package flow

import (
	"slices"

	"github.com/jscls/jscls/internal/jsast"
)

// Analysis answers questions about one program. It is not safe for concurrent use.
type Analysis struct {
	program   *jsast.Program
	variables map[*jsast.Variable]*variable
	functions map[*jsast.Function]*function
	receivers map[*jsast.Node]Value // of each `this` and `super`
	stores    map[string]*storeList // by key
	// wildStores have a computed key, or copy another object's properties.
	wildStores storeList
	allStores  storeList
	// arrayChanges are the stores to elements, and calls such as push and sort.
	arrayChanges storeList
	objects      map[*jsast.Node]*objectIndex
	results      map[*jsast.Node]Values // of calls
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
	value       *jsast.Node
	known       Value           // if there is no value and no parameterOf
	parameterOf *jsast.Function // with parameter
	parameter   int
	steps       *step // from the value to the variable, last first
}

type step struct {
	before   *step
	property *jsast.Node // of an object pattern; nil for an array's element
	element  int         // or anyElement
}

const anyElement = -1

type function struct {
	holder   *jsast.Node // the Closure or DeclareFunction
	calls    []Site
	passedTo *jsast.Node // the call that has it as an argument
	returns  []*jsast.Node
	escapes  bool // it may be called from where calls does not say

	looked, interop bool
	table           *jsast.Node // of modules, if it is a bundler's require
}

// Site is a call, and the function that it is in.
type Site struct {
	Call *jsast.Node
	In   *jsast.Function
	skip int // arguments that are not the callee's: 1 for f.call(this, …)
}

type store struct{ object, key, value *jsast.Node } // key is nil if value's properties are copied

type storeList struct {
	all      []store
	byObject map[Value][]store
}

// Walk visits each node of a program that visit does not cut off, with the node above it, if
// any, and the function whose bytecode its offset is in.
func Walk(program *jsast.Program, visit func(n, above *jsast.Node, in *jsast.Function) bool) {
	var walk func(n, above *jsast.Node, in *jsast.Function)
	enter := func(f *jsast.Function, above *jsast.Node) {
		for _, parameter := range f.Params {
			walk(parameter, above, f)
		}
		walk(f.Body, above, f)
	}
	walk = func(n, above *jsast.Node, in *jsast.Function) {
		if n == nil || !visit(n, above, in) {
			return
		}
		if n.Kind == jsast.Closure || n.Kind == jsast.DeclareFunction {
			enter(n.Func, n)
		}
		for i, kid := range n.Kids {
			if n.Kind == jsast.Property && n.Func != nil && i == 1 {
				in = n.Func
			}
			walk(kid, n, in)
		}
	}
	enter(program.Main, nil)
}

// Of reads through a program once.
func Of(program *jsast.Program) *Analysis {
	a := &Analysis{
		program: program, variables: map[*jsast.Variable]*variable{}, functions: map[*jsast.Function]*function{},
		receivers: map[*jsast.Node]Value{}, stores: map[string]*storeList{},
		objects: map[*jsast.Node]*objectIndex{}, results: map[*jsast.Node]Values{},
	}
	receivers := map[*jsast.Function]Value{}
	if program.Form == jsast.CommonJS {
		receivers[program.Main] = global(".exports")
	}
	for _, parameter := range program.Main.Params {
		if parameter.Kind == jsast.Identifier {
			a.define(parameter.Var, source{known: global("." + parameter.Var.Name)})
		}
	}
	Walk(program, func(n, _ *jsast.Node, in *jsast.Function) bool {
		a.noteReceivers(n, in, receivers)
		a.note(n, in)
		return true
	})
	for _, v := range a.variables {
		a.joinCalls(v)
	}
	return a
}

func (a *Analysis) variable(v *jsast.Variable) *variable {
	if a.variables[v] == nil {
		a.variables[v] = &variable{}
	}
	return a.variables[v]
}

func (a *Analysis) function(f *jsast.Function) *function {
	if a.functions[f] == nil {
		a.functions[f] = &function{escapes: true}
	}
	return a.functions[f]
}

func (a *Analysis) define(v *jsast.Variable, from source) {
	if v != nil {
		a.variable(v).sources = append(a.variable(v).sources, from)
	}
}

func (a *Analysis) noteReceivers(n *jsast.Node, in *jsast.Function, receivers map[*jsast.Function]Value) {
	switch n.Kind {
	case jsast.This, jsast.Super:
		a.receivers[n] = receivers[in]
	case jsast.Closure:
		if n.Func.Arrow {
			receivers[n.Func] = receivers[in]
		}
	case jsast.Class, jsast.DeclareClass, jsast.Object:
		for _, member := range n.Kids {
			if !member.Is(jsast.Property) {
				continue
			}
			receiver := Value{Kind: Instance, Node: n}
			if n.Kind == jsast.Object || member.Has(jsast.Static) || member.Op == jsast.StaticBlock {
				receiver.Kind = Object
			}
			if member.Func != nil {
				receivers[member.Func] = receiver
			} else if value := member.Kids[1]; value.Is(jsast.Closure) {
				receivers[value.Func] = receiver
			}
		}
	}
}

func (a *Analysis) note(n *jsast.Node, in *jsast.Function) {
	switch n.Kind {
	case jsast.Identifier:
		a.variable(n.Var).uses++
	case jsast.Closure, jsast.DeclareFunction:
		a.noteFunction(n)
	case jsast.Class, jsast.DeclareClass:
		a.define(n.Var, source{value: n})
	case jsast.Declare:
		if n.Kids[0].Kind == jsast.Identifier && !n.Has(jsast.Exported) {
			a.variable(n.Kids[0].Var).uses--
		}
		if len(n.Kids) > 1 && n.Kids[1] != nil {
			a.assign(n.Kids[0], source{value: n.Kids[1]})
		}
	case jsast.Assign:
		if n.Op == jsast.NoOp || n.Op.IsLogical() {
			a.assign(n.Kids[0], source{value: n.Kids[1]})
		} else {
			a.assign(n.Kids[0], source{})
		}
	case jsast.Update:
		a.assign(n.Kids[0], source{})
	case jsast.ForOf:
		a.assign(n.Kids[0], source{value: n.Kids[1], steps: &step{element: anyElement}})
	case jsast.ForIn:
		a.assign(n.Kids[0], source{})
	case jsast.Try:
		a.assign(n.Kids[1], source{})
	case jsast.Return:
		a.function(in).returns = append(a.function(in).returns, n)
	case jsast.Call, jsast.New:
		a.noteCall(n, in)
	case jsast.Import:
		for _, specifier := range n.Kids[min(2, len(n.Kids)):] {
			from := moduleNamed(n.Kids[0].Text)
			if name := specifier.Kids[0]; name != nil && from.Kind == External {
				from = from.step("." + name.Text)
			}
			a.assign(specifier.Kids[1], source{known: from})
		}
	}
}

func (a *Analysis) noteFunction(n *jsast.Node) {
	f := a.function(n.Func)
	f.holder = n
	a.define(n.Var, source{value: n})
	a.define(n.Func.Self, source{known: Value{Kind: Function, Func: n.Func}})
	if n.Var != nil && n.Has(jsast.Exported) {
		a.variable(n.Var).uses++
	}
	for i, parameter := range n.Func.Params {
		a.assign(parameter, source{parameterOf: n.Func, parameter: i})
	}
}

func (a *Analysis) assign(target *jsast.Node, from source) {
	if target == nil {
		return
	}
	switch target.Kind {
	case jsast.Identifier:
		a.define(target.Var, from)
	case jsast.Declare:
		a.assign(target.Kids[0], from)
	case jsast.Default:
		a.assign(target.Kids[0], from)
		jsast.EachTarget(target.Kids[0], func(n *jsast.Node) {
			if n == target.Kids[0] {
				a.assign(n, source{value: target.Kids[1]})
			} else if len(target.Kids[1].Kids) > 0 {
				a.assign(n, source{})
			}
		})
	case jsast.Spread:
		a.assign(target.Kids[0], source{})
	case jsast.ArrayPattern, jsast.ObjectPattern:
		for i, kid := range target.Kids {
			inner := from
			if inner.steps = (&step{before: from.steps, element: i}); kid.Is(jsast.Property) {
				inner.steps.property, kid = kid, kid.Kids[1]
			}
			a.assign(kid, inner)
		}
	case jsast.Member:
		if from.steps != nil {
			from.value = nil
		}
		a.noteStore(store{target.Kids[0], target.Kids[1], from.value})
	}
}

func (a *Analysis) noteStore(s store) {
	if !s.key.Is(jsast.String) {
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

func (a *Analysis) noteCall(n *jsast.Node, in *jsast.Function) {
	site, callee := Site{Call: n, In: in}, n.Kids[0]
	if callee.Kind == jsast.Member {
		switch object, key := callee.Kids[0], callee.Kids[1].Text; {
		case key == "call":
			site.skip, callee = 1, object
		case slices.Contains(arrayChangers, key):
			a.arrayChanges.all = append(a.arrayChanges.all, store{object: object})
		case key == "assign" && object.Kind == jsast.Identifier && object.Var.Name == "Object":
			for _, copied := range n.Kids[min(2, len(n.Kids)):] {
				a.noteStore(store{object: n.Kids[1], value: copied})
			}
		}
	}
	switch callee.Kind {
	case jsast.Identifier:
		a.variable(callee.Var).calls = append(a.variable(callee.Var).calls, site)
	case jsast.Closure:
		f := a.function(callee.Func)
		f.calls, f.escapes = []Site{site}, callee.Func.Self != nil
	}
	for _, argument := range n.Kids[1:] {
		if argument.Is(jsast.Closure) {
			a.function(argument.Func).passedTo = n
		}
	}
}

// joinCalls gives a function, or a class's constructor, the calls of the variable that holds nothing else.
func (a *Analysis) joinCalls(v *variable) {
	if len(v.sources) != 1 || v.sources[0].steps != nil || len(v.calls) == 0 {
		return
	}
	holder := v.sources[0].value
	if holder == nil || holder.Func == nil || holder.Kind == jsast.Class && holder.Var != nil {
		return
	}
	f := a.function(holder.Func)
	f.calls, f.escapes = v.calls, v.uses > len(v.calls) || holder.Func.Self != nil || holder.Has(jsast.Exported)
}
