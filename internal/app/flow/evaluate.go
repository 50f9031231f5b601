package flow

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// Limits that keep the work in proportion to the program. What lies beyond them is Unknown.
const (
	mostDepth    = 400
	mostFrames   = 4
	fuelPerFrame = 2000
)

// Frame is one call of a function, which gives its parameters their values. The nil Frame
// stands for all calls.
type Frame struct {
	Site
	function      *ast.Function
	caller, outer *Frame // outer is the one in which the function was made
	depth         int
	values        map[*ast.Variable]Values
}

// Values works out an expression.
func (a *Analysis) Values(n *ast.Node, frame *Frame) Values {
	a.fuel = fuelPerFrame
	return settled(a.evaluate(n, frame))
}

func settled(values Values) Values {
	if len(values) == 0 {
		return unknown
	}
	if !values.Has(itself) {
		return values
	}
	return withoutItself(values).with(Value{})
}

func withoutItself(values Values) Values {
	return slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return v.Kind == itself })
}

func (a *Analysis) evaluate(n *ast.Node, frame *Frame) Values {
	if frame != nil {
		a.fuel--
	}
	if n == nil || a.depth == mostDepth || frame != nil && a.fuel < 0 {
		return unknown
	}
	a.depth++
	defer func() { a.depth-- }()
	switch n.Kind {
	case ast.String:
		if !n.Has(ast.Unresolved) {
			return Values{{Kind: Text, Text: n.Text(), Inferred: n.Has(ast.Inferred)}}
		}
	case ast.Undefined, ast.Hole:
		return Values{undefined}
	case ast.Number, ast.True, ast.False, ast.Null:
		return Values{{Kind: Literal, Node: n}}
	case ast.Identifier:
		return a.valuesOf(n.Var(), frame)
	case ast.This:
		return Values{a.receivers[n]}
	case ast.Closure, ast.DeclareFunction:
		return Values{{Kind: Function, Func: n.Func(), frame: frame}}
	case ast.Object, ast.Array, ast.Class, ast.DeclareClass:
		return Values{{Kind: Object, Node: n, frame: frame}}
	case ast.Member:
		if object := a.evaluate(n.Object(), frame); len(object) != 1 || object[0].Kind != Unknown {
			if values, ok := a.memberOfVariable(n, object); ok {
				return values
			}
			return a.members(object, n.Key(), frame)
		}
	case ast.Call, ast.New:
		return a.result(n, frame)
	case ast.ImportCall:
		return a.required(n.Args()[0], frame)
	case ast.Chain, ast.Await:
		return a.evaluate(n.Operand(), frame)
	case ast.Sequence:
		return a.evaluate(n.Elements()[len(n.Elements())-1], frame)
	case ast.Conditional:
		return Values{}.with(a.evaluate(n.Then(), frame)...).with(a.evaluate(n.Else(), frame)...)
	case ast.Template:
		return a.joined(n.Elements(), frame)
	case ast.Assign, ast.Binary:
		return a.operation(n, frame)
	}
	return unknown
}

func (a *Analysis) operation(n *ast.Node, frame *Frame) Values {
	switch {
	case n.Op == ast.NoOp:
		return a.evaluate(n.Value(), frame)
	case n.Op == ast.Add && n.Kind == ast.Binary:
		return a.sum(n, frame)
	case n.Op == ast.And:
		left := slices.DeleteFunc(slices.Clone(a.evaluate(n.Left(), frame)), func(v Value) bool { return v.Kind > Literal })
		return left.with(a.evaluate(n.Right(), frame)...)
	case n.Op.IsLogical():
		return a.evaluate(n.Left(), frame).Defined().with(a.evaluate(n.Right(), frame)...)
	}
	return unknown
}

func (a *Analysis) valuesOf(v *ast.Variable, frame *Frame) Values {
	info := a.variable(v)
	if len(info.sources) == 0 {
		if v.Global && v.Source != ast.Placeholder {
			return Values{global("").step("." + v.Name)}
		}
		return unknown
	}
	for frame != nil && !a.isWithin(v, frame.function) {
		frame = frame.outer
	}
	remember := func(values Values) { info.values = values }
	known := info.values
	if frame != nil {
		if frame.values == nil {
			frame.values = map[*ast.Variable]Values{}
		}
		known, remember = frame.values[v], func(values Values) { frame.values[v] = values }
	} else {
		// What is remembered for good should not depend on what fuel the asker had left.
		defer func(fuel int) { a.fuel = fuel }(a.fuel)
		a.fuel = fuelPerFrame
	}
	if known != nil {
		return known
	}
	remember(Values{{Kind: itself}})
	var values Values
	for _, from := range info.sources {
		values = values.with(a.follow(from, from.steps, frame)...)
	}
	// A copy of a variable's own value adds nothing to it, and neither does its emptiness before the first store.
	if values = withoutItself(values); len(values) > 1 {
		values = values.Defined()
	}
	if len(values) == 0 {
		values = unknown
	}
	values = slices.Clip(values)
	remember(values)
	return values
}

func (a *Analysis) isWithin(v *ast.Variable, outer *ast.Function) bool {
	if v.Key.Function < 0 || int(v.Key.Function) >= len(a.program.Functions) {
		return false
	}
	f := a.program.Functions[v.Key.Function]
	for f != nil && f != outer {
		f = f.Parent
	}
	return f != nil
}

func (a *Analysis) follow(from source, last *step, frame *Frame) Values {
	switch {
	case last != nil && last.property != nil:
		return a.members(a.follow(from, last.before, frame), last.property.Key(), frame)
	case last != nil:
		return a.follow(from, last.before, frame).each(func(v Value) Values { return a.element(v, last.element) })
	case from.value != nil:
		return a.evaluate(from.value, frame)
	case from.parameterOf == nil:
		return Values{from.known}
	case frame != nil && frame.function == from.parameterOf:
		return a.argument(frame.Site, from.parameter, frame.caller)
	}
	f := a.function(from.parameterOf)
	var values Values
	if f.passedTo != nil {
		return a.callbackParameter(f.passedTo, from.parameter, frame)
	}
	for _, site := range f.calls[:min(len(f.calls), mostValues)] {
		values = values.with(a.argument(site, from.parameter, frame)...)
	}
	if f.escapes || len(f.calls) > mostValues {
		values = values.with(Value{})
	}
	return values
}

// Argument returns a call's argument, or nil if it has none there. It is not known after a spread.
func (s Site) Argument(index int) (n *ast.Node, known bool) {
	if s.Call == nil {
		return nil, false
	}
	for i, argument := range s.Call.Args() {
		if argument.Kind == ast.Spread {
			return argument, false
		}
		if i == index+s.skip {
			return argument, true
		}
	}
	return nil, true
}

func (a *Analysis) argument(site Site, index int, frame *Frame) Values {
	switch n, known := site.Argument(index); {
	case !known:
		return unknown
	case n == nil:
		return Values{undefined}
	default:
		return a.evaluate(n, frame)
	}
}

// Frames gives a frame for each call of the function whose parameter n is made from, so that
// a wrapper's calls can be told apart. A frame without a Call stands for those that cannot be seen.
func (a *Analysis) Frames(n *ast.Node) (frames []*Frame) {
	wrapper := a.parameterIn(n, 0)
	if wrapper == nil {
		return nil
	}
	f := a.function(wrapper)
	for _, site := range f.calls {
		frames = append(frames, &Frame{Site: site, function: wrapper})
	}
	if f.escapes {
		frames = append(frames, &Frame{function: wrapper})
	}
	return frames
}

// parameterIn returns a function with known calls whose parameter goes into n.
func (a *Analysis) parameterIn(n *ast.Node, depth int) (found *ast.Function) {
	const deepest, mostNodes = 2, 100
	visited := 0
	ast.Walk(n, func(n *ast.Node) bool {
		if visited++; found != nil || visited > mostNodes || n.Func() != nil {
			return false
		}
		if n.Kind != ast.Identifier || len(a.variable(n.Var()).sources) == 0 {
			return true
		}
		switch from := a.variable(n.Var()).sources[0]; {
		case from.parameterOf == nil && depth < deepest:
			found = a.parameterIn(from.value, depth+1)
		case from.parameterOf != nil && len(a.function(from.parameterOf).calls) > 0 && !a.isCalledAtOnce(from.parameterOf):
			found = from.parameterOf
		}
		return true
	})
	return found
}

func (a *Analysis) isCalledAtOnce(f *ast.Function) bool {
	info := a.function(f)
	callee := info.calls[0].Call.Callee()
	return callee == info.holder || callee.Kind == ast.Member && callee.Object() == info.holder
}

// Source is the expression that best shows where n's value comes from: the caller's argument
// for a parameter of the frame, the one value of a variable, or else n.
func (a *Analysis) Source(n *ast.Node, frame *Frame) *ast.Node {
	if !n.Is(ast.Identifier) || len(a.variable(n.Var()).sources) != 1 {
		return n
	}
	switch from := a.variable(n.Var()).sources[0]; {
	case from.steps != nil:
	case from.value != nil && from.value.Func() == nil:
		return from.value
	case frame != nil && from.parameterOf == frame.function:
		if argument, _ := frame.Argument(from.parameter); argument != nil {
			return argument
		}
	}
	return n
}

// IsParameter reports whether n is a parameter of a function whose calls are known, or spreads one.
func (a *Analysis) IsParameter(n *ast.Node) bool {
	if n.Kind == ast.Spread {
		n = n.Operand()
	}
	if n.Kind != ast.Identifier || len(a.variable(n.Var()).sources) != 1 {
		return false
	}
	f := a.variable(n.Var()).sources[0].parameterOf
	return f != nil && len(a.function(f).calls) > 0
}
