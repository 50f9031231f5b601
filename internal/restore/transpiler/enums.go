package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// isNumberedMember reports whether a node is `E[E.name = 0] = "name"`.
func isNumberedMember(n *ast.Node) bool {
	target, name := assigned(n)
	member, _ := assigned(target.Key())
	return target.Is(ast.Member) && member.Is(ast.Member) && isKnownString(name) && member.HasKey(name.Text()) &&
		isSame(heldBy(target.Object()), member.Object())
}

// enumMember takes apart a statement that gives an object a constant. holder is how it names the object.
func enumMember(statement *ast.Node) (holder, key, value *ast.Node) {
	target, value := assigned(expressionOf(statement))
	holder = target.Object()
	if isNumberedMember(expressionOf(statement)) {
		if target, value = assigned(target.Key()); !value.Is(ast.Number) {
			return nil, nil, nil
		}
	} else if !isKnownString(value) {
		return nil, nil, nil
	}
	if !target.Is(ast.Member) || !isKnownString(target.Key()) || target.HasKey("__proto__") {
		return nil, nil, nil
	}
	return holder, target.Key(), value
}

// enumLiteral makes an object of the statements that begin a list and fill one variable, and counts them.
func enumLiteral(list []*ast.Node, v *ast.Variable) (object *ast.Node, count int) {
	var members, numbers []*ast.Node
	for ; count < len(list); count++ {
		holder, key, value := enumMember(list[count])
		if !holder.IsVariable(v) && (count > 0 || !heldBy(holder).IsVariable(v)) {
			break
		}
		members = append(members, newProperty(ast.Init, key, value))
		switch {
		case integer(value) >= 0: // whole numbers come first among the keys, wherever they stand
			numbers = append(numbers, newProperty(ast.Init, value.Shallow(), key.Shallow()))
		case value.Is(ast.Number):
			members = append(members, newProperty(ast.Init, ast.NewString(ast.NumberText(value.Num())).From(value), key.Shallow()))
		}
	}
	if count == 0 {
		return nil, 0
	}
	return ast.Make(ast.Object, append(members, numbers...)...).From(list[0]), count
}

// enums makes object literals of TypeScript's enums.
func (j *job) enums() {
	e := &enumFinder{job: j}
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		object, returns := filledBy(n)
		if object == nil || !returns {
			return nil
		}
		v, _ := assignedVariable(at.Parent)
		start := n.Arg(0)
		isFirst := isOwnOrEmpty(start, v) && e.isSetOnce(start.Left(), at.In)
		if !isFirst && !isEmptyObject(start) {
			return nil
		}
		return object
	})
	j.rewriteLists(e.statement)
}

func isEmptyObject(n *ast.Node) bool { return n.Is(ast.Object) && len(n.Members()) == 0 }

// isOwnOrEmpty reports whether a node is `v || {}`.
func isOwnOrEmpty(n *ast.Node, v *ast.Variable) bool {
	return n.IsOp(ast.Binary, ast.Or) && n.Left().IsVariable(v) && isEmptyObject(n.Right())
}

// filledBy returns the members that a call of a function gives its argument, if it does nothing else but return that.
func filledBy(call *ast.Node) (object *ast.Node, returns bool) {
	f := call.Callee().Func()
	if !call.Is(ast.Call) || !isPlainFunction(f) || len(call.Args()) != 1 || len(f.Params) != 1 || !f.Params[0].Is(ast.Identifier) {
		return nil, false
	}
	list := splitReturns(f.Body.Statements())
	if holder, _, _ := enumMember(nth(list, 0)); !holder.Is(ast.Identifier) {
		return nil, false
	}
	object, count := enumLiteral(list, f.Params[0].Var())
	if returns = isSame(returned(nth(list, count)), f.Params[0]); returns {
		count++
	}
	if count != len(list) {
		return nil, false
	}
	return object, returns
}

type enumFinder struct {
	*job
	// stores counts the assignments to each key of any object, but for those of `undefined`.
	stores map[string]int
}

// isSetOnce reports whether a variable or an export is empty until the one assignment that is at hand.
func (e *enumFinder) isSetOnce(place *ast.Node, in *ast.Function) bool {
	if place.Is(ast.Identifier) {
		b := e.local(place.Var())
		return b.IsConstant() && b.Scope.Function == in && b.Keyword != scope.Parameter && !e.repeats(b)
	}
	if e.stores == nil {
		e.stores = map[string]int{}
		e.Main.Walk(func(n *ast.Node) bool {
			if n.Is(ast.Assign) && n.Target().Is(ast.Member) && !isUndefined(lastAssigned(n.Value())) {
				e.stores[n.Target().Key().Text()]++
			}
			return true
		})
	}
	holder := e.Scopes().Of(place.Object().Var())
	isExports := holder != nil && (holder.Variable.Name == "exports" || holder.Keyword == scope.Parameter && e.marked[holder.Variable])
	return place.Is(ast.Member) && isKnownString(place.Key()) && isExports && e.stores[place.Key().Text()] == 1
}

// repeats reports whether a variable's write is in a loop that its declaration is not in.
func (e *enumFinder) repeats(b *scope.Binding) bool {
	for at := writeOf(b).Scope; at != nil && at != b.Scope; at = at.Parent {
		if at.Node != nil && at.Node.Kind.IsLoop() {
			return true
		}
	}
	return false
}

// opened takes apart `E || (E = {})` and its forms for an export. It returns the chain of assignments that is left
// of it, and the empty object in that.
func (e *enumFinder) opened(n *ast.Node, in *ast.Function) (chain, empty *ast.Node) {
	if target, value := assigned(n); target.Is(ast.Identifier) {
		if chain, empty = e.opened(value, in); chain != nil {
			return assign(target, chain), empty
		}
		return nil, nil
	}
	tested := n.Left()
	if chain = n.Right(); n.IsOp(ast.Assign, ast.Or) {
		tested, chain = n.Target(), assign(n.Target(), n.Value())
	} else if !n.IsOp(ast.Binary, ast.Or) {
		return nil, nil
	}
	isSet := false
	for empty = chain; empty.IsOp(ast.Assign, ast.NoOp); empty = empty.Value() {
		isSet = isSet || e.isSamePlace(tested, empty.Target())
	}
	if !isSet || !isEmptyObject(empty) || !e.isSetOnce(tested, in) {
		return nil, nil
	}
	return chain, empty
}

func (e *enumFinder) statement(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
	call := expressionOf(list[index])
	object, _ := filledBy(call)
	opening, end := call.Arg(0), index+1
	if object == nil {
		if opening, object, end = e.inlined(list, index); object == nil {
			return 0, 0, nil
		}
	}
	chain, empty := e.opened(opening, at.In)
	if v, value := assignedVariable(opening); chain == nil && isEmptyObject(value) && isNumberedMember(expressionOf(list[end-1])) {
		chain, empty = assign(use(v, opening), value), value
	}
	if v, value := assignedVariable(opening); chain == nil && v != nil {
		kept, result := assignedVariable(nth(list, end))
		if isOwnOrEmpty(value, kept) && result.IsVariable(v) && e.isSetOnce(value.Left(), at.In) {
			chain, empty = assign(use(v, opening), value.Right()), value.Right()
		}
	}
	if chain == nil {
		return 0, 0, nil
	}
	empty.Become(object)
	if first := list[index]; first.Is(ast.Declare) {
		return index, end, one(declare(first.Op, first.Target(), chain.Value()))
	}
	return index, end, e.declaredFirst(chain)
}

// inlined reads an enum whose function a minifier has opened.
func (e *enumFinder) inlined(list []*ast.Node, index int) (opening, object *ast.Node, end int) {
	opening, _, _ = enumMember(list[index])
	first := index
	if !opening.Is(ast.Assign) {
		opening, first = list[index], index+1
	}
	v, value := assignedVariable(opening)
	if v == nil || !isEmptyObject(value) && value.Op != ast.Or && !value.Is(ast.Assign) {
		return nil, nil, 0
	}
	if holder, _, _ := enumMember(nth(list, first)); first > index && !holder.Is(ast.Identifier) {
		return nil, nil, 0
	}
	object, count := enumLiteral(list[first:], v)
	e.loose[v] = e.loose[v] || object != nil && !hasAuthorsName(v)
	return opening, object, first + count
}

// declaredFirst makes `E = {…}; exports.E = E` of `exports.E = E = {…}`, so that E can be declared there.
func (e *enumFinder) declaredFirst(chain *ast.Node) []*ast.Node {
	inner := chain
	for inner.Value().IsOp(ast.Assign, ast.NoOp) {
		inner = inner.Value()
	}
	if v := chain.Target().Var(); v != nil {
		e.sinks[v] = true
	}
	if inner == chain || !inner.Target().Is(ast.Identifier) {
		return one(ast.NewStatement(chain))
	}
	e.sinks[inner.Target().Var()] = true
	first := inner.Shallow()
	inner.Become(inner.Target().Shallow())
	return slices.Concat(one(ast.NewStatement(first)), one(ast.NewStatement(chain)))
}
