package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/match"
	"github.com/jscls/jscls/internal/js/scope"
)

// unwrapNested takes `cw(function (module, exports) { … })`, a CommonJS module among concatenated ones.
func (w *webpack) unwrapNested() {
	externals := map[*ast.Variable]*ast.Node{}
	w.body.RewriteStatements(func(list []*ast.Node, at ast.Place) []*ast.Node {
		for index, statement := range list {
			call := statement.Value()
			isNested := statement.Is(ast.Declare) && call.Is(ast.Call) && w.member(call.Callee()) == "cw" && isPlainFunction(call.Arg(0))
			if !isNested || at.Parent != nil || !w.isWrittenOnce(statement.Target().Var()) {
				continue
			}
			f, loader := call.Arg(0).Func(), statement.Target().Var()
			if name := w.externalIn(f); name != nil && isOnlyCalled(w.Scopes().Of(loader)) {
				externals[loader], list[index], w.hasNested = name, nil, true
			} else if len(f.Params) <= 2 && f.Self == nil && !usesArguments(f) {
				list[index], w.hasNested = w.definition(w.newModule(f, loader, parameter(f, 1), parameter(f, 0)), statement), true
			}
		}
		return slices.DeleteFunc(list, func(statement *ast.Node) bool { return statement == nil })
	})
	if len(externals) == 0 {
		return
	}
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if name := externals[n.Callee().Var()]; name != nil && n.Is(ast.Call) {
			return ast.NewCall(w.outer("require", n), copyAt(name, n))
		}
		return n
	})
}

// isOnlyCalled reports whether each read of a variable is a call with no arguments.
func isOnlyCalled(b *scope.Binding) bool {
	for u := range b.Uses() {
		if u.Access&scope.Reads != 0 && (!u.IsCall() || len(u.Parent.Args()) > 0) {
			return false
		}
	}
	return !b.Variable.Fixed
}

var lazyInterop = match.Statements("return $self.c || ($self.c = $make($load));")

// inlineLazyDefaults replaces the calls of `function f() { return f.c || (f.c = n(load)); }`. A module gives the
// same exports each time, so nothing has to be kept.
func (w *webpack) inlineLazyDefaults() {
	getters := map[*ast.Variable]*ast.Node{}
	for _, b := range w.Scopes().Bindings {
		if !b.Node.Is(ast.DeclareFunction) || b.Writes != 1 || b.Variable.Fixed {
			continue
		}
		holes := lazyInterop.MatchList(b.Node.Func().Body.Statements())
		if holes == nil || !holes.Node("self").IsVariable(b.Variable) || w.member(holes.Node("make")) != "n" || !isPlainLoad(holes.Node("load")) {
			continue
		}
		isOdd := func(u scope.Use) bool {
			isOutside := u.Access&scope.Reads != 0 && u.Scope.Function != b.Node.Func()
			return isOutside && (!u.IsCall() || len(u.Parent.Args()) > 0)
		}
		if !slices.ContainsFunc(slices.Collect(b.Uses()), isOdd) {
			getters[b.Variable] = ast.NewCall(holes.Node("make"), holes.Node("load"))
		}
	}
	if len(getters) == 0 {
		return
	}
	w.body.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		return slices.DeleteFunc(list, func(s *ast.Node) bool { return s.Is(ast.DeclareFunction) && getters[s.Var()] != nil })
	})
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if getter := getters[n.Callee().Var()]; getter != nil && n.Is(ast.Call) {
			return copyAt(getter, n)
		}
		return n
	})
	w.Reanalyze()
}

// isPlainLoad recognises `load()` and `require(id)`.
func isPlainLoad(n *ast.Node) bool {
	return n.Is(ast.Call) && n.Callee().Is(ast.Identifier) && (len(n.Args()) == 0 || len(n.Args()) == 1 && n.Arg(0).Kind.IsLiteral())
}

// copyAt gives a copy the origin of its place, so that it counts as that module's code.
func copyAt(code, place *ast.Node) *ast.Node {
	return ast.Rewrite(ast.Clone(code), ast.Place{}, func(part *ast.Node, _ ast.Place) *ast.Node { return part.From(place) })
}

var thunkForms = []match.Pattern{
	match.Statements("return $load;"),
	match.Statements("return $_ ? $load : $kept || ($kept = $load);"),
	match.Statements("if ($_) { return $load; } return $kept || ($kept = $load);"),
	match.Statements("if ($_) { return $load; } else { return $kept || ($kept = $load); }"),
}

// inlineThunks replaces the calls of `() => require(id)`, by which concatenated modules reach the others.
func (w *webpack) inlineThunks() {
	loads, dropped := map[*ast.Variable]*ast.Node{}, map[*ast.Variable]bool{}
	for _, b := range w.Scopes().Bindings {
		if !b.Node.Is(ast.Declare) || b.Node.Value() != b.Value() || !isPlainFunction(b.Value()) || b.Variable.Fixed {
			continue
		}
		load, kept := w.thunkOf(b)
		isOdd := func(u scope.Use) bool {
			return u.Access&scope.Reads != 0 && (!u.IsCall() || len(u.Parent.Args()) > 1 || u.Parent.Arg(0) != nil && !u.Parent.Arg(0).Kind.IsLiteral())
		}
		if load != nil && !slices.ContainsFunc(slices.Collect(b.Uses()), isOdd) {
			loads[b.Variable], dropped[b.Variable], dropped[kept] = load, true, true
		}
	}
	delete(dropped, nil)
	if hasMemo := len(dropped) > len(loads); !hasMemo && !w.hasNested {
		return // this release writes none, so they are the author's
	}
	w.eachUser(func(n *ast.Node, _ ast.Place) *ast.Node {
		if load := loads[n.Callee().Var()]; load != nil && n.Is(ast.Call) && n.Callee().Is(ast.Identifier) {
			return copyAt(load, n)
		}
		return n
	})
	w.body.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		return slices.DeleteFunc(list, func(s *ast.Node) bool { return s.Is(ast.Declare) && dropped[s.Target().Var()] })
	})
}

func (w *webpack) thunkOf(thunk *scope.Binding) (load *ast.Node, kept *ast.Variable) {
	for index, form := range thunkForms {
		holes := form.MatchList(thunk.Value().Func().Body.Statements())
		if holes == nil {
			continue
		}
		load = holes.Node("load")
		if isLoad := load.Is(ast.Call) && w.byLoader[load.Callee().Var()] != nil || w.requiredName(load) != nil; !isLoad {
			continue
		}
		if index == 0 {
			return load, nil
		}
		if b := w.Scopes().Of(holes.Node("kept").Var()); b != nil && b.Reads == 1 && b.Writes == 1 && w.givesTheSame(load, thunk) {
			return load, b.Variable
		}
	}
	return nil, nil
}

func (d *Draft) moduleAround(u scope.Use) *Module {
	for in := u.Scope; in != nil; in = in.Parent {
		if m := d.byWrapper[in.Function]; m != nil {
			return m
		}
	}
	return nil
}

// isEntry reports whether a module is required in one place, which is in no module.
func (d *Draft) isEntry(m *Module) bool {
	loader := d.Scopes().Of(m.Loader)
	return loader.Reads == 1 && !slices.ContainsFunc(slices.Collect(loader.Uses()), func(u scope.Use) bool { return d.moduleAround(u) != nil })
}

// givesTheSame reports whether each call of a thunk would get the same exports. They could differ if a module called
// it in a cycle, or if the module replaces them after it has run.
func (w *webpack) givesTheSame(load *ast.Node, thunk *scope.Binding) bool {
	m := w.byLoader[load.Callee().Var()]
	if m == nil {
		return true
	}
	// A module of the table sees none of the entry's variables, and so cannot reach what is concatenated there.
	isInTable := slices.ContainsFunc(w.rows, func(row *webpackRow) bool { return row.module == m })
	for u := range thunk.Uses() {
		if user := w.moduleAround(u); user != nil && !w.isEntry(user) && (!isInTable || u.Access&scope.Declares != 0) {
			return false
		}
	}
	for u := range w.Scopes().Of(m.Module).Uses() {
		if u.Scope.Function != m.In {
			return false
		}
	}
	return true
}
