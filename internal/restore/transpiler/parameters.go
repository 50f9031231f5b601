package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

func isArgumentCount(n *ast.Node) bool { return isMember(n, "length") && isArguments(n.Object()) }

// argumentAt gives the index in `arguments[index]`; -1 for all else.
func argumentAt(n *ast.Node) int {
	if !n.Is(ast.Member) || !isArguments(n.Object()) {
		return -1
	}
	return integer(n.Key())
}

// exceeds takes apart `a > b` and `b < a`.
func exceeds(n *ast.Node) (greater, less *ast.Node) {
	switch {
	case n.IsOp(ast.Binary, ast.Greater):
		return n.Left(), n.Right()
	case n.IsOp(ast.Binary, ast.Less):
		return n.Right(), n.Left()
	}
	return nil, nil
}

// isOptionalArgument reports whether a node is `arguments.length > i && arguments[i] !== undefined ? arguments[i] : …`,
// or the shorter form for an argument without a default.
func isOptionalArgument(n *ast.Node) bool {
	test, index := n.Test(), argumentAt(n.Then())
	if !n.Is(ast.Conditional) || index < 0 || index > maxLookBack {
		return false
	}
	if test.IsOp(ast.Binary, ast.And) && argumentAt(comparedWith(test.Right(), ast.StrictNotEqual, isUndefined)) == index {
		test = test.Left()
	} else if !isUndefined(n.Else()) {
		return false
	}
	count, least := exceeds(test)
	return isArgumentCount(count) && integer(least) == index
}

func isDefaultMark(n *ast.Node) bool {
	return isOptionalArgument(n) && n.Test().IsOp(ast.Binary, ast.And)
}

// withDefault takes apart `v === undefined ? fallback : v`.
func withDefault(n *ast.Node) (tested, fallback *ast.Node) {
	if !n.Is(ast.Conditional) {
		return nil, nil
	}
	if tested := comparedWith(n.Test(), ast.StrictEqual, isUndefined); tested != nil && isSame(heldBy(tested), n.Else()) {
		return tested, n.Then()
	}
	if tested := comparedWith(n.Test(), ast.StrictNotEqual, isUndefined); tested != nil && isSame(heldBy(tested), n.Then()) {
		return tested, n.Else()
	}
	return nil, nil
}

func newDefault(target, fallback *ast.Node) *ast.Node {
	return ast.Make(ast.Default, target, fallback).From(fallback)
}

func (j *job) parameters() {
	j.eachFunction(func(f *ast.Function, at ast.Place) bool {
		isAccessor := at.Parent.IsOp(ast.Property, ast.Get) || at.Parent.IsOp(ast.Property, ast.Set)
		// A generator's parameters are evaluated before its first step.
		if f.Generator || isAccessor || hasSpread(f.Params) || !j.isLoweredToES5(f) {
			return false
		}
		s := &signature{job: j, function: f, params: slices.Clone(f.Params), body: f.Body.Statements(), moved: map[*ast.Variable]bool{}}
		for s.takeFirst() {
		}
		s.takeRest()
		isChanged := s.commit()
		return j.hoistArgument(f) || isChanged
	})
}

// hoistArgument gives a statement of its own to an optional argument that a minifier put where it is used.
func (j *job) hoistArgument(f *ast.Function) bool {
	list := f.Body.Statements()
	first := slices.IndexFunc(list, func(n *ast.Node) bool { return !isHoisted(n) })
	if first < 0 || f.Arrow {
		return false
	}
	hoisted := j.hoist(list[first], isOptionalArgument)
	if hoisted != nil {
		f.Body.SetStatements(slices.Insert(list, first, hoisted))
	}
	return hoisted != nil
}

func isHoisted(n *ast.Node) bool { return isBareDeclaration(n) || n.Is(ast.DeclareFunction) }

// signature is a function's parameters and statements as they are to become. The tree stays as it is until commit.
type signature struct {
	*job
	function     *ast.Function
	params, body []*ast.Node
	// moved has the variables of the body that are now parameters.
	moved     map[*ast.Variable]bool
	isChanged bool
}

// isPlainFrom reports whether no code runs for the parameters from an index on.
func (s *signature) isPlainFrom(index int) bool {
	return !slices.ContainsFunc(s.params[index:], func(n *ast.Node) bool { return !n.Is(ast.Identifier) })
}

// canSee reports whether code would mean the same in the parameter at an index.
func (s *signature) canSee(index int, code *ast.Node, own *ast.Node) bool {
	isLater := map[*ast.Variable]bool{}
	for _, param := range s.params[min(index, len(s.params)):] {
		ast.EachTarget(param, func(n *ast.Node) { isLater[n.Var()] = true })
	}
	isOwn := map[*ast.Variable]bool{}
	ast.EachTarget(own, func(n *ast.Node) { isOwn[n.Var()] = true })
	return !suspends(code) && !ast.Contains(code, func(n *ast.Node) bool {
		v := n.Var()
		if !n.Is(ast.Identifier) || isOwn[v] {
			return scope.IsDirectEval(n)
		}
		b := s.Scopes().Of(v)
		isInBody := b == nil ||
			b.Scope != nil && b.Scope.Function == s.function && b.Keyword != scope.Parameter && b.Keyword != scope.Self
		return isLater[v] || isInBody && !s.moved[v]
	})
}

// canMove reports whether the variables that a statement sets can be parameters.
func (s *signature) canMove(statement, target *ast.Node) bool {
	holds := true
	ast.EachTarget(target, func(n *ast.Node) {
		b := s.local(n.Var())
		holds = holds && n.Is(ast.Identifier) && b != nil && b.Scope.Function == s.function && b.Scope.Kind == scope.Body &&
			b.Declarations == 1 && !s.moved[b.Variable] && (b.Node == statement || isBareDeclaration(b.Node)) &&
			(b.Keyword != scope.Const || b.Writes == 1)
	})
	return holds
}

// put makes a parameter, and unused ones before it for those that a minifier dropped.
func (s *signature) put(index int, param *ast.Node) {
	for len(s.params) < index {
		unused := use(new(ast.Variable), param)
		if s.isPlainFrom(0) { // which keeps the function's length
			unused = newDefault(unused, ast.Make(ast.Undefined).From(param))
		}
		s.params = append(s.params, unused)
	}
	s.params = slices.Replace(s.params, index, min(index+1, len(s.params)), param)
	ast.EachTarget(param, func(n *ast.Node) { s.moved[n.Var()] = true })
	s.isChanged = true
}

func (s *signature) takeFirst() bool {
	first := slices.IndexFunc(s.body, func(n *ast.Node) bool { return !isHoisted(n) && !isAliasOfThis(n) })
	if first < 0 || !s.takeArgument(s.body[first]) && !s.takeDefault(s.body[first]) && !s.takePattern(s.body[first]) {
		return false
	}
	s.body = slices.Delete(slices.Clone(s.body), first, first+1)
	return true
}

func isAliasOfThis(statement *ast.Node) bool {
	_, value := assignedVariable(statement)
	return value.Is(ast.This)
}

// takeArgument is for the defaults of Babel and swc.
func (s *signature) takeArgument(statement *ast.Node) bool {
	target, value := assigned(statement)
	index := argumentAt(value.Then())
	if !isOptionalArgument(value) || s.function.Arrow || index < len(s.params) || !s.canMove(statement, target) {
		return false
	}
	if !s.canSee(index, value.Else(), nil) || !s.canSee(index, target, target) {
		return false
	}
	if isDefaultMark(value) || s.isPlainFrom(0) {
		target = newDefault(target, value.Else())
	}
	s.put(index, target)
	return true
}

// indexOf finds the parameter that is a variable, with or without a default.
func (s *signature) indexOf(n *ast.Node) int {
	return slices.IndexFunc(s.params, func(param *ast.Node) bool { return isSame(param, n) || isSame(param.Target(), n) })
}

// takeDefault is for tsc's `if (p === undefined) p = fallback`, which authors write too.
func (s *signature) takeDefault(statement *ast.Node) bool {
	tested := comparedWith(statement.Test(), ast.StrictEqual, isUndefined)
	v, fallback := soleAssignment(statement.Then())
	if !s.isLoweredByTSC(s.function) || !statement.Is(ast.If) || statement.Else() != nil || !tested.IsVariable(v) {
		return false
	}
	index := s.indexOf(tested)
	if index < 0 || !s.isPlainFrom(index) || !s.canSee(index, fallback, nil) {
		return false
	}
	s.put(index, newDefault(s.params[index], fallback))
	return true
}

// takePattern is for a parameter that is only destructured.
func (s *signature) takePattern(statement *ast.Node) bool {
	pattern, value := assigned(statement)
	tested, fallback := withDefault(value)
	reads := 1
	if tested != nil && s.isLoweredByTSC(s.function) {
		value, reads = tested, 2
	}
	index := s.indexOf(value)
	isOnlyForThis := s.reads(value.Var()) == reads && s.local(value.Var()).Writes == 1
	if index < 0 || !pattern.Kind.IsPattern() || !s.isPlainFrom(index+1) || !isOnlyForThis {
		return false
	}
	if old := s.params[index]; old.Is(ast.Default) && reads == 1 {
		fallback = old.Value()
	} else if old.Is(ast.Default) || !s.canSee(index, fallback, nil) {
		return false
	}
	if !s.canMove(statement, pattern) || !s.canSee(index, pattern, pattern) {
		return false
	}
	if fallback != nil {
		pattern = newDefault(pattern, fallback)
	}
	s.put(index, pattern)
	return true
}

// takeRest looks for the loop that copies the last arguments, which Babel puts just before their first use.
func (s *signature) takeRest() {
	if s.function.Arrow || !s.Scopes().UsesArguments(s.function) {
		return
	}
	for index, loop := range s.body {
		target, value := assigned(only(loop.Body()))
		if !loop.Is(ast.For) || !value.Is(ast.Member) || !isArguments(value.Object()) || !target.Is(ast.Member) {
			continue
		}
		set := settingsOf(s.body, index)
		array, counter := target.Object(), value.Key()
		first := integer(set.take(counter))
		fits := first >= len(s.params) && first <= maxLookBack
		if !fits || !s.countsArguments(loop, counter, first, set) || !isLess(target.Key(), counter, first) {
			continue
		}
		statement := set.statementOf(array)
		if !s.isRestArray(set.take(array), first, set) || !s.canMove(statement, array) || !set.isPrivateTo(s.job, loop, array.Var()) {
			continue
		}
		if isAfterOtherUse(s.local(array.Var()), statement) {
			continue
		}
		s.put(first, spread(array))
		s.body = slices.Concat(s.body[:set.start], set.others(), s.body[index+1:])
		return
	}
}

// isAfterOtherUse reports whether a statement is not where the text first reads or writes a variable.
func isAfterOtherUse(b *scope.Binding, statement *ast.Node) bool {
	for u := range b.Uses() {
		if u.Access != scope.Declares {
			return u.Parent != statement && u.Parent != expressionOf(statement)
		}
	}
	return false
}

// isLess reports whether a node is `value - by`, or the value itself for 0.
func isLess(n, value *ast.Node, by int) bool {
	return by == 0 && isSame(n, value) || n.IsOp(ast.Binary, ast.Subtract) && isSame(n.Left(), value) && integer(n.Right()) == by
}

func (s *signature) countsArguments(loop, counter *ast.Node, first int, set *settings) bool {
	limit, counted := exceeds(loop.Test())
	isCount := isArgumentCount(limit) || isArgumentCount(set.take(limit))
	return first >= 0 && isCount && isSame(counted, counter) && isIncrement(loop.Step(), counter)
}

func isIncrement(n, counter *ast.Node) bool {
	return n.IsOp(ast.Update, ast.Add) && isSame(n.Target(), counter)
}

func (s *signature) isRestArray(n *ast.Node, first int, set *settings) bool {
	if n.Is(ast.Array) {
		return len(n.Elements()) == 0
	}
	size := n.Arg(0)
	if !n.Callee().IsGlobal("Array") || len(n.Args()) != 1 {
		return false
	}
	if first == 0 {
		return isArgumentCount(set.take(size))
	}
	count, least := exceeds(size.Test())
	return isArgumentCount(set.take(count)) && integer(least) == first && isLess(size.Then(), count, first) && size.Else().IsNumber(0)
}

// commit refuses where the new parameters would cut the tie between the old ones and `arguments`, or forbid a directive.
func (s *signature) commit() bool {
	f := s.function
	if !s.isChanged || !f.Strict && !f.Arrow && sameThisHas(isArguments, slices.Concat(s.params, s.body)...) {
		return false
	}
	if f.UseStrict && (f.Parent == nil || !f.Parent.Strict) || hasRepeatedName(f.Params) {
		return false
	}
	f.Params, f.UseStrict = s.params, false
	f.Body.SetStatements(s.body)
	dropDeclarations(f.Body, s.moved)
	return true
}

func hasRepeatedName(params []*ast.Node) bool {
	seen := map[*ast.Variable]bool{}
	return slices.ContainsFunc(params, func(n *ast.Node) bool {
		isRepeated := seen[n.Var()] && n.Is(ast.Identifier)
		seen[n.Var()] = true
		return isRepeated
	})
}

// dropDeclarations takes the bare declarations of some variables from a function's own code.
func dropDeclarations(body *ast.Node, of map[*ast.Variable]bool) {
	goes := func(n *ast.Node) bool { return isBareDeclaration(n) && of[n.Target().Var()] }
	walkOwn(body, func(n *ast.Node) bool {
		if n.Kind == ast.Block {
			n.SetStatements(slices.DeleteFunc(n.Statements(), goes))
		}
		if init := n.Init(); goes(init) || init.Is(ast.Block) && every(init.Statements(), goes) {
			n.SetInit(nil)
		}
		return n.Kind.IsStatement()
	})
}
