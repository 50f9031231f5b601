package guess

import "github.com/jscls/jscls/internal/js/ast"

// mostPlaces is how many places among arguments and parameters are told apart.
const mostPlaces = 4

func place(index int) Feature { return Feature(min(index, mostPlaces)) }

func (g *Gatherer) call(n *ast.Node) {
	callee, args := n.Callee(), n.Args()
	if callee.Is(ast.Sequence) {
		callee = callee.Elements()[len(callee.Elements())-1]
	}
	name, method := g.termOf(callee), methodOf(callee)
	if v := g.subject(callee); v != nil {
		v.calledAs = n.Kind
		g.note(v, usedAs, Feature(n.Kind).with(place(len(args))).with(kindOf(n.Arg(0))), nil)
		g.note(v, functionTakes, 1, g.termOf(n.Arg(0)))
	}
	const mostCalls = 3
	if g.in.holder != nil && g.in.described < mostCalls && name != nil {
		g.in.described++
		g.note(g.in.holder, functionCalls, 0, name)
	}
	if len(args) > 0 || method != 0 {
		g.calls = append(g.calls, n)
	}
	for index, argument := range args {
		if argument.Is(ast.Closure) {
			g.callback(n, index, name)
		}
		v := g.subject(argument)
		if v == nil {
			continue
		}
		g.note(v, passedTo, place(index), name)
		if object := g.termOf(callee.Object()); object != nil {
			g.note(v, passedToObject, method.with(place(index)), object)
		}
		if index > 0 && (args[index-1].Is(ast.String) || method != 0) {
			g.note(v, passedAfter, kindOf(args[index-1]), g.termOf(args[index-1]))
		}
	}
}

func (g *Gatherer) callback(call *ast.Node, argument int, name *term) {
	f, callee := call.Arg(argument).Func(), call.Callee()
	known, method := g.function(f), methodOf(callee)
	known.isCallback = true
	if first := call.Arg(0); first.Is(ast.String) {
		known.name = g.termOf(first)
		// Object.defineProperty(exports, "name", …) and __webpack_require__.d(exports, "name", …)
	} else if second := call.Arg(1); second.Is(ast.String) && len(f.Params) == 0 && f.Body.First().Is(ast.Return) {
		g.note(g.subject(f.Body.First().Value()), storedUnderKey, 1, g.termOf(second))
	}
	for index, param := range f.Params {
		if param.Kind == ast.ArrayPattern && index == 0 && callee.Is(ast.Member) {
			g.pattern(param, callee.Object())
		}
		v, where := g.subject(param), place(index).with(place(len(f.Params)))
		g.note(v, callbackOf, where.with(place(argument)), name)
		if object := callee.Object(); object != nil {
			g.note(v, callbackOnObject, method.with(place(index)).with(methodOf(object.Callee())), g.termOf(object))
			if index == 0 {
				g.note(g.subject(object), iteratedAs, method, g.termOf(param))
			}
		}
		if first := call.Arg(0); first.Is(ast.String) {
			g.note(v, callbackForString, method.with(place(index)), g.termOf(first))
		} else if argument > 0 {
			g.note(v, callbackAfter, method.with(place(index)), g.termOf(first))
		}
	}
}

func (g *Gatherer) parameters(list []*ast.Node) {
	for index, param := range list {
		v := g.subject(param)
		if param.Is(ast.Spread) {
			v = g.subject(param.Operand())
		}
		g.note(v, parameterPlace, place(index).with(place(len(list)-index)), nil)
		if g.in.name != nil && !g.in.isCallback {
			g.note(v, parameterOf, place(index), g.in.name)
		}
		if g.in.class != nil {
			g.note(v, memberOfClass, place(index), g.in.class)
		}
		if index > 0 {
			g.note(v, parameterAfter, 0, g.termOf(list[index-1]))
		} else {
			g.note(g.in.holder, functionTakes, 0, g.termOf(param))
		}
	}
}

// holdFunction notes that a value, if it is a function or class, is known by a name and perhaps a variable.
func (g *Gatherer) holdFunction(value *ast.Node, holder *Variable, name *term) {
	f := value.Func()
	if f == nil || value.Kind == ast.Property {
		return
	}
	known := g.function(f)
	if known.name = name; holder == nil {
		return
	}
	known.holder, holder.holds = holder, f
	switch {
	case holder.sort == sortPrivateMember:
	case value.SpellsFunction():
		holder.sort = sortFunction
	default:
		holder.sort = sortClass
	}
}

func (g *Gatherer) closure(n *ast.Node) {
	f, own := n.Func(), n.Var()
	if own == nil {
		own = f.Self
	}
	known := g.function(f)
	if own != nil {
		v := g.variable(own)
		if known.name != nil {
			g.note(v, storedInMember, 0, known.name)
		}
		if v.sort, v.holds = sortFunction, f; known.name == nil || known.isCallback {
			g.holdFunction(n, v, &v.name)
		}
	}
	shape := place(len(f.Params))
	if f.Async {
		shape = shape.with(1)
	}
	g.note(known.holder, isKind, kindOf(n).with(shape), nil)
}

func (g *Gatherer) returns(value *ast.Node) {
	if g.in.holder != nil && value != nil {
		g.note(g.in.holder, functionReturns, kindOf(value), g.termOf(value))
	}
}

func (g *Gatherer) class(n *ast.Node) {
	if n.Func() == nil {
		return
	}
	if n.Var() != nil {
		v := g.variable(n.Var())
		g.holdFunction(n, v, &v.name)
	}
	known := *g.function(n.Func())
	g.note(known.holder, classExtends, 0, g.termOf(n.Heritage()))
	if base := g.subject(n.Heritage()); base != nil {
		base.calledAs = ast.New
		g.note(base, usedAs, Feature(ast.Class), nil)
	}
	const mostMembers = 6
	for index, member := range n.Members() {
		if index < mostMembers {
			g.note(known.holder, classHasMember, 0, g.termOf(member.Key()))
		}
		if member.IsMethod() {
			g.function(member.Value().Func()).class = known.name
		}
	}
}

// store notes what is put under a key, to find the functions that methods of that name call.
func (g *Gatherer) store(key, value *ast.Node) {
	w := g.word(key.Text())
	if w == nil || value.Func() == nil && !value.Is(ast.Identifier) {
		return
	}
	g.holdFunction(value, nil, &w.term)
	if old, isTaken := g.methods[w]; !isTaken {
		g.methods[w] = value
	} else if old.Var() == nil || old.Var() != value.Var() {
		g.methods[w] = nil
	}
}

// joinArguments lets names pass between the arguments of a call and the parameters that they are for.
func (g *Gatherer) joinArguments(call *ast.Node) {
	callee, certainty := call.Callee(), Feature(0)
	if callee.Is(ast.Sequence) {
		callee = callee.Elements()[len(callee.Elements())-1]
	}
	if callee.Key().Is(ast.String) {
		certainty = kindOf(callee.Object())
		callee = g.methods[g.words[callee.Key().Text()]]
	}
	f := callee.Func()
	if v := g.subject(callee); v != nil {
		f = v.holds
	}
	if f == nil {
		return
	}
	if class := g.function(f).class; class != nil {
		g.note(g.subject(call.Callee().Object()), hasMethodOfClass, 0, class)
	}
	for index, argument := range call.Args()[:min(len(call.Args()), len(f.Params))] {
		param := g.subject(f.Params[index])
		if param == nil {
			continue
		}
		if t := g.termOf(argument); t != nil || argument.Kind.IsLiteral() {
			g.note(param, givenArgument, certainty.with(Feature(argument.Kind)), t)
		}
		g.note(g.subject(argument), passedForParameter, certainty, &param.name)
	}
}
