package explore

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
)

// valueIndex keeps what a reader asks of the value tracker, whose own state is many times as large.
type valueIndex struct {
	// callees has what each call reaches, and methodCalls the name that is all there is to go by for some.
	callees     map[*ast.Node][]callee
	methodCalls map[*ast.Node]string
	// methods has the functions that are stored under each property name, in any object.
	methods map[string][]*ast.Function
	// held has the functions that a variable may hold, and heldAt those that a property may, by the node of its key.
	held   map[*ast.Variable][]*ast.Function
	heldAt map[*ast.Node][]*ast.Function
	// loaded is heldAt by the instruction that reads the property.
	loaded map[ast.Origin][]*ast.Function
	// definers has the members and assignment targets that give a property its value, by the node of a key that reads it.
	definers map[*ast.Node][]*ast.Node
}

type callee struct {
	function  *ast.Function
	isCertain bool
}

// values follows a form's values when they are first needed.
func (d *Document) values(ctx context.Context, x *decompiled) (*valueIndex, error) {
	return x.values.get(ctx, func(ctx context.Context) (*valueIndex, error) {
		// A reader wants to go into packages too, which an overview keeps out of.
		unit := modules.UnitOf(x.Program, x.Bundle)
		clear(unit.Packages)
		for i := range unit.Bundled {
			unit.Bundled[i].Package = ""
		}
		analysis, err := flow.Analyse(ctx, []*flow.Unit{unit}, flow.Options{})
		if err != nil {
			return nil, err
		}
		index := indexValues(analysis, x)
		d.grown.Add(index.weight())
		return index, nil
	})
}

func (x *valueIndex) weight() int64 {
	const perEntry = 96
	return perEntry * int64(len(x.callees)+len(x.methodCalls)+len(x.held)+2*len(x.heldAt)+len(x.definers))
}

type valueIndexer struct {
	*valueIndex
	*flow.Analysis
	// properties has the writes to each object that is read from, while they are within the budget.
	properties       map[*flow.Value]map[string][]flow.Property
	propertiesListed int
	isMethod         map[method]bool
}

type method struct {
	name     string
	function *ast.Function
}

func indexValues(analysis *flow.Analysis, x *decompiled) *valueIndex {
	b := valueIndexer{Analysis: analysis, properties: map[*flow.Value]map[string][]flow.Property{}, isMethod: map[method]bool{}, valueIndex: &valueIndex{
		callees: map[*ast.Node][]callee{}, methodCalls: map[*ast.Node]string{}, methods: map[string][]*ast.Function{},
		held: map[*ast.Variable][]*ast.Function{}, heldAt: map[*ast.Node][]*ast.Function{},
		loaded: map[ast.Origin][]*ast.Function{}, definers: map[*ast.Node][]*ast.Node{},
	}}
	b.noteCalls()
	for use := range analysis.Uses() {
		if use.Mode == flow.Reads || use.Mode == flow.Writes || use.Mode == flow.Holds {
			b.noteProperty(use)
		}
	}
	for v := range x.Bindings {
		if functions := withFunctions(nil, analysis.Of(ast.NewIdentifier(v))); functions != nil {
			b.held[v] = functions
		}
	}
	return b.valueIndex
}

func withOnce[T comparable](list []T, item T) []T {
	if len(list) >= mostDefinitions || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func withFunctions(functions []*ast.Function, values flow.Values) []*ast.Function {
	for _, v := range values {
		if v.Func() != nil {
			functions = withOnce(functions, v.Func())
		}
	}
	return functions
}

// noteCalls takes a call for certain if, in all the frames that make it, it runs one function and nothing unseen.
func (b *valueIndexer) noteCalls() {
	direct, handed, isOpen := map[*ast.Node][]*ast.Function{}, map[*ast.Node][]*ast.Function{}, map[*ast.Node]bool{}
	for c := range b.Calls() {
		if calleeOf(c.Node) == nil {
			continue
		}
		reached := handed
		if isDirect(c) {
			reached, isOpen[c.Node] = direct, isOpen[c.Node] || c.IsOpaque
		}
		for _, target := range c.Targets {
			reached[c.Node] = withOnce(reached[c.Node], target.Func())
		}
		if member := c.Node.Callee(); c.Parent == nil && c.Key != "" && member.Is(ast.Member) {
			b.noteProperty(flow.Use{Site: flow.Site{Frame: c.Frame, Node: member}, Mode: flow.Reads, Object: c.This, Value: c.Callee})
			if c.IsOpaque && b.Values(c.This).Has(flow.Unknown) {
				b.methodCalls[c.Node] = c.Key
			}
		}
	}
	for call, functions := range direct {
		for _, f := range functions {
			b.callees[call] = append(b.callees[call], callee{f, len(functions) == 1 && !isOpen[call] && !b.Exhausted})
		}
	}
	for call, functions := range handed {
		for _, f := range functions {
			if !slices.Contains(direct[call], f) {
				b.callees[call] = append(b.callees[call], callee{f, false})
			}
		}
	}
}

// isDirect is false for the call of a callback, which a built-in function or unseen code may make.
func isDirect(c *flow.Call) bool {
	return c.Parent == nil || c.Parent.Parent == nil && passesCallOn(c.Parent.Key) && !c.Parent.IsOpaque
}

func (b *valueIndexer) noteProperty(use flow.Use) {
	key := use.Node.Key()
	if !key.Is(ast.String) {
		return
	}
	functions := withFunctions(b.heldAt[key], b.Values(use.Value))
	if functions != nil {
		b.heldAt[key] = functions
	}
	if use.Mode != flow.Reads {
		for _, f := range functions {
			if m := (method{key.Text(), f}); !b.isMethod[m] {
				b.isMethod[m], b.methods[m.name] = true, append(b.methods[m.name], f)
			}
		}
		return
	}
	if functions != nil && use.Node.Origin.IsKnown() {
		b.loaded[use.Node.Origin] = functions
	}
	for _, definer := range b.definersOf(b.Values(use.Object), key.Text()) {
		b.definers[key] = withOnce(b.definers[key], definer)
	}
}

// definersOf gives the writes of a key to some objects or, for one that has none, to what it inherits from.
func (b *valueIndexer) definersOf(objects flow.Values, key string) (definers []*ast.Node) {
	const mostObjects = 64
	objects = slices.Clip(objects)
	for i := 0; i < min(len(objects), mostObjects); i++ {
		writes := b.propertiesOf(objects[i])[key]
		if len(writes) == 0 {
			objects = append(objects, b.Prototypes(objects[i])...)
		}
		for _, write := range writes[:min(len(writes), mostDefinitions)] {
			// TypeScript sets each export to undefined first.
			if values := b.Values(write.Value); len(writes) == 1 || len(values) > 1 || !values[0].IsUndefined() {
				definers = withOnce(definers, write.Node)
			}
		}
	}
	return definers
}

func (b *valueIndexer) propertiesOf(object *flow.Value) map[string][]flow.Property {
	// Many copies of one large object would each list all of it.
	const mostListed = 2_000_000
	byKey, isKnown := b.properties[object]
	if isKnown || object.Kind < flow.Function || b.propertiesListed > mostListed {
		return byKey
	}
	byKey = map[string][]flow.Property{}
	for _, property := range b.Properties(object) {
		if b.propertiesListed++; !property.Computed && property.Node.Key().Is(ast.String) {
			byKey[property.Key] = append(byKey[property.Key], property)
		}
	}
	b.properties[object] = byKey
	return byKey
}

// reachedBy returns what a call runs, and what it may run for all that is known.
func (x *valueIndex) reachedBy(call *ast.Node) []callee {
	reached := slices.Clip(x.callees[call])
	if name, goesByName := x.methodCalls[call]; goesByName {
		for _, f := range x.methods[name] {
			if !slices.Contains(x.callees[call], callee{f, false}) {
				reached = append(reached, callee{f, false})
			}
		}
	}
	return reached
}

// reaches is reachedBy for one function.
func (x *valueIndex) reaches(call *ast.Node, f *ast.Function, methodNames map[string]bool) (isReached, isCertain bool) {
	if i := slices.IndexFunc(x.callees[call], func(c callee) bool { return c.function == f }); i >= 0 {
		return true, x.callees[call][i].isCertain
	}
	name, goesByName := x.methodCalls[call]
	return goesByName && methodNames[name], false
}

// namesOf returns the property names that a function is stored under.
func (x *valueIndex) namesOf(f *ast.Function) map[string]bool {
	names := map[string]bool{}
	for name, functions := range x.methods {
		if slices.Contains(functions, f) {
			names[name] = true
		}
	}
	return names
}
