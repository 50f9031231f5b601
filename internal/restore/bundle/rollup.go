package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

// The forms of a lazy module of Rollup's CommonJS plugin, as it writes one and as minifiers leave it.
var rollupForms = []match.Pattern{
	match.Statements("if ($has) { return $result; } $has = 1; $$body;"),
	match.Statements("if ($has) { return $result; } else { $has = 1; $$body; }"),
	match.Statements("if (!$has) { $has = 1; $$body; } return $result;"),
}

// rollupModule is a function in one of those forms.
type rollupModule struct {
	has, holder *ast.Variable
	result      *ast.Node // the holder, or its member `exports`
	// alias, if any, holds the first value of that member: it stands for the module's `this`.
	alias *ast.Variable
	body  []*ast.Node
}

// unwrapRollup also serves Vite. The modules that it hoists have no mark.
func (d *Draft) unwrapRollup(body *ast.Function) bool {
	dropped := map[*ast.Variable]bool{}
	var definitions []*ast.Node
	carved := d.carveInlined(body)
	convert := func(function *ast.Node, loader *ast.Variable, isResultUsed bool) *Module {
		lazy := d.asRollupModule(function, body, isResultUsed)
		if lazy == nil {
			return nil
		}
		dropped[lazy.has], dropped[lazy.holder], dropped[lazy.alias] = true, true, true
		m := d.convertRollup(lazy, function.Func(), loader)
		definitions = append(definitions, d.definition(m, function))
		return m
	}
	// Terser moves a function that is called once to its call.
	body.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case n.Is(ast.Call) && len(n.Args()) == 0 && n.Callee().Is(ast.Closure):
			m, original := convert(n.Callee(), nil, !at.Parent.Is(ast.Expression)), carved[n]
			if m == nil && original != nil {
				return original.putBack()
			}
			if m != nil {
				n.SetCallee(use(m.Loader, n))
			}
			if original != nil {
				d.carved[m.In] = true
			}
		case n.Is(ast.DeclareFunction) && at.Parent == body.Body:
			convert(n, n.Var(), true)
		}
		return n
	})
	if len(carved) > 0 {
		d.Reanalyze()
	}
	if len(definitions) == 0 {
		return false
	}
	delete(dropped, nil)
	// The functions were hoisted, so their definitions come first.
	body.Body.SetStatements(append(definitions, slices.DeleteFunc(body.Body.Statements(), func(s *ast.Node) bool {
		isIdleRead := s.Is(ast.Expression) && s.Value().HasKey("exports") && dropped[s.Value().Object().Var()]
		return isIdleRead || s.Is(ast.DeclareFunction) && d.byLoader[s.Var()] != nil || s.Is(ast.Declare) && dropped[s.Target().Var()]
	})...))
	d.tool = "rollup"
	d.sinkPrivateVariables(body)
	return true
}

func (d *Draft) asRollupModule(function *ast.Node, top *ast.Function, isResultUsed bool) *rollupModule {
	f := function.Func()
	if !isPlainFunction(function) || len(f.Params) > 0 || f.Self != nil {
		return nil
	}
	hoisted, list := hoistedAndRest(spelledOut(f.Body.Statements()))
	for _, form := range rollupForms {
		holes := form.MatchList(list)
		if holes == nil {
			continue
		}
		lazy := &rollupModule{has: holes.Node("has").Var(), result: holes.Node("result")}
		lazy.holder, lazy.body = lazy.result.Var(), slices.Concat(hoisted, holes.List("body"))
		if lazy.result.Is(ast.Member) && lazy.result.HasKey("exports") {
			lazy.holder = lazy.result.Object().Var()
		}
		isHoisted := function.Is(ast.DeclareFunction) && d.isWrittenOnce(function.Var())
		canMove := isHoisted || function.Is(ast.Closure) && f.Strict == top.Strict && d.seesOnly(function, top)
		if canMove && d.isPrivate(lazy.has, f, top) && d.ownsHolder(lazy, f, top) && d.isSound(lazy, list, isResultUsed) && !usesFrame(f.Body) {
			return lazy
		}
	}
	return nil
}

// hoistedAndRest takes out the declarations that a minifier or the decompiler puts before a module's text, or after it.
func hoistedAndRest(list []*ast.Node) (hoisted, rest []*ast.Node) {
	const guardLength = 2 // the test of the flag, and its assignment
	isOver := false
	for _, statement := range list {
		isEmpty := statement.Is(ast.Declare) && statement.Value() == nil
		if isBefore := len(rest) < guardLength; isBefore && isEmpty || (isBefore || isOver) && statement.Is(ast.DeclareFunction) {
			hoisted = append(hoisted, statement)
		} else {
			rest, isOver = append(rest, statement), statement.Is(ast.Return)
		}
	}
	return hoisted, rest
}

// ownsHolder is isPrivate, but lets the top level read `holder.exports`: for nothing, or into the module's alias.
func (d *Draft) ownsHolder(lazy *rollupModule, f, top *ast.Function) bool {
	if !lazy.result.Is(ast.Member) {
		return d.isPrivate(lazy.holder, f, top)
	}
	return d.isPrivateBut(lazy.holder, f, top, func(u scope.Use) bool {
		if u.Scope.Function != top || !u.Parent.HasKey("exports") {
			return false
		}
		list := top.Body.Statements()
		at := slices.IndexFunc(list, func(s *ast.Node) bool { return s.Value() == u.Parent })
		if at < 0 || list[at].Is(ast.Expression) {
			return at >= 0
		}
		alias := list[at].Target().Var()
		if !list[at].Is(ast.Declare) || lazy.alias != nil || !d.isPrivate(alias, f, top) || !d.isWrittenOnce(alias) {
			return false
		}
		lazy.alias = alias
		return true
	})
}

func isBareVariable(statement *ast.Node) bool {
	return statement.IsOp(ast.Declare, ast.Var) && statement.Value() == nil
}

// seesOnly reports whether a function uses no variable of a function that is inside top.
func (d *Draft) seesOnly(function *ast.Node, top *ast.Function) bool {
	for v := range freeVariables(function) {
		if b := d.Scopes().Of(v); b != nil && b.Scope != nil {
			isTopLevel := b.Scope.Kind == scope.Body || b.Scope.Kind == scope.Parameters
			if !isTopLevel || b.Scope.Function != top && b.Scope.Function != d.Main {
				return false
			}
		}
	}
	return true
}

// isPrivate reports whether top declares a variable that only one function uses.
func (d *Draft) isPrivate(v *ast.Variable, user, top *ast.Function) bool {
	return d.isPrivateBut(v, user, top, func(scope.Use) bool { return false })
}

func (d *Draft) isPrivateBut(v *ast.Variable, user, top *ast.Function, isAllowed func(scope.Use) bool) bool {
	b := d.Scopes().Of(v)
	if b == nil || b.Scope == nil || b.Scope.Node != top.Body || b.Declarations != 1 || !b.Node.Target().IsVariable(v) {
		return false
	}
	for u := range b.Uses() {
		in := u.Scope
		for in != nil && in.Function != user {
			in = in.Parent
		}
		if in == nil && u.Access&scope.Declares == 0 && !isAllowed(u) {
			return false
		}
	}
	return true
}

// isSound checks that every call gives what the holder has, and that it begins as a module's exports do.
func (d *Draft) isSound(lazy *rollupModule, list []*ast.Node, isResultUsed bool) bool {
	has, holder := d.Scopes().Of(lazy.has), d.Scopes().Of(lazy.holder)
	first := holder.Node.Value()
	beginsRight := first == nil || first.Is(ast.Object) && len(first.Members()) == 0
	if lazy.result.Is(ast.Member) {
		beginsRight = freshModule.Match(first) != nil && holder.Writes == 1
	}
	last := list[len(list)-1]
	if last.Is(ast.If) && last.Else().Is(ast.Block) && len(lazy.body) > 0 {
		last = lazy.body[len(lazy.body)-1]
	}
	isSound := beginsRight && has.Node.Value() == nil && has.Writes == 1 && has.Reads == 1 && (last.Is(ast.Return) || !isResultUsed)
	walkOwn(ast.Make(ast.Block, list...), false, func(n *ast.Node) {
		for index, statement := range n.Statements() {
			if statement.Is(ast.Return) && !lazy.givesResult(statement.Value(), n.Statements()[:index]) {
				isSound = false
			}
		}
	})
	return isSound
}

func (lazy *rollupModule) givesResult(value *ast.Node, before []*ast.Node) bool {
	sets := func(n *ast.Node) bool { return n.IsOp(ast.Assign, ast.NoOp) && match.Equal(n.Target(), lazy.result) }
	switch {
	case value == nil:
		return false
	case value.Is(ast.Sequence):
		return lazy.givesResult(value.Elements()[len(value.Elements())-1], nil)
	case match.Equal(value, lazy.result) || sets(value):
		return true
	}
	isCopy := len(before) > 0 && before[len(before)-1].Is(ast.Expression) && sets(before[len(before)-1].Value())
	return isCopy && value.Is(ast.Identifier) && before[len(before)-1].Value().Value().IsVariable(value.Var())
}

func (d *Draft) convertRollup(lazy *rollupModule, f *ast.Function, loader *ast.Variable) *Module {
	holder := d.Scopes().Of(lazy.holder)
	m := d.newModule(f, loader, nil, nil)
	if last := len(lazy.body) - 1; last >= 0 && lazy.body[last].Is(ast.Return) {
		value := lazy.body[last].Value()
		if lazy.body = lazy.body[:last]; value.Is(ast.Assign) || value.Is(ast.Sequence) {
			lazy.body = append(lazy.body, ast.NewStatement(value))
		}
	}
	f.Body.SetStatements(lazy.body)
	f.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case n.IsVariable(lazy.alias):
			return use(m.Exports, n)
		case !n.IsVariable(lazy.holder):
			return n
		case lazy.result.Is(ast.Member):
			return use(m.Module, n)
		case holder.Writes == 1 && holder.Node.Value() != nil:
			return use(m.Exports, n)
		}
		return withoutReceiver(ast.NewMember(use(m.Module, n), "exports"), at)
	})
	d.openInnerWrapper(m)
	return m
}

// openInnerWrapper undoes `(function (module, exports) { … })(module, module.exports)` as a module's whole text.
func (d *Draft) openInnerWrapper(m *Module) {
	list := m.In.Body.Statements()
	if len(list) != 1 || !list[0].Is(ast.Expression) || immediateCall(list[0]) == nil || list[0].Value().Is(ast.Assign) {
		return
	}
	call := immediateCall(list[0])
	inner := call.Callee().Func()
	if len(inner.Params) != len(call.Args()) || inner.Self != nil || usesFrame(inner.Body) || ast.Contains(inner.Body, scope.IsDirectEval) {
		return
	}
	renamed := map[*ast.Variable]*ast.Variable{}
	for index, arg := range call.Args() {
		outer := m.Exports
		isExports := arg.IsVariable(m.Exports) || arg.HasKey("exports") && arg.Object().IsVariable(m.Module)
		if arg.IsVariable(m.Module) {
			outer = m.Module
		} else if !isExports {
			return
		}
		if mentions(inner.Body, outer) {
			return
		}
		renamed[parameter(inner, index)] = outer
	}
	ast.Walk(inner.Body, func(n *ast.Node) bool {
		if to := renamed[n.Var()]; to != nil {
			n.SetVar(to)
		}
		return true
	})
	if inner.Strict && !m.In.Strict {
		m.In.Strict, m.In.UseStrict = true, true
	}
	m.In.Body, d.flattened[inner.Index] = inner.Body, true
}

// sinkPrivateVariables moves into a module the state of those that a minifier has merged with it.
func (d *Draft) sinkPrivateVariables(top *ast.Function) {
	d.Reanalyze()
	top.Body.SetStatements(slices.DeleteFunc(top.Body.Statements(), func(statement *ast.Node) bool {
		value, v := statement.Value(), statement.Target().Var()
		isState := value == nil || value.Is(ast.Object) && len(value.Members()) == 0 || freshModule.Match(value) != nil
		if !statement.IsOp(ast.Declare, ast.Var) || v == nil || v.Fixed || !isState {
			return false
		}
		for u := range d.Scopes().Of(v).Uses() {
			if m := d.moduleAround(u); m != nil {
				isPrivate := d.isPrivate(v, m.In, top)
				if isPrivate {
					m.In.Body.SetStatements(slices.Insert(m.In.Body.Statements(), 0, statement))
				}
				return isPrivate
			}
		}
		return false
	}))
}
