package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Tool is what the comment at the top calls them.
const Tool = "a bundler"

// Draft is a bundle between Unwrap and Finish, while its code is given to packages.
type Draft struct {
	*transform.Context

	tool     string
	entry    *Module
	wrapped  []*Module
	byLoader map[*ast.Variable]*Module
	// byWrapper has the same modules by their In.
	byWrapper map[*ast.Function]*Module
	// carved has the wrappers that were made of a part of another function, and so have its index.
	carved map[*ast.Function]bool
	// spine has the functions that hold the whole bundle, from Main inwards.
	spine []*ast.Function
	// home is the one of those that has the modules.
	home *ast.Function
	// flattened has the indexes of the functions whose statements now stand in the one around them.
	flattened map[int]bool
	pathKeys  map[*ast.Node]bool
	// owners has the hoisted statements that are not their scope's, and the same by what outlasts a rewrite.
	owners          map[*ast.Node]*Module
	ownerOfOrigin   map[ast.Origin]*Module
	ownerOfFunction map[int]*Module

	globals      map[string]*ast.Variable
	helpers      map[string]*ast.Variable // by their text
	helperCode   []*ast.Node
	hasPathsList bool // whether a module may read module.paths
}

// Unwrap gives a bundle's modules the one form, and removes the bundler's runtime. It changes
// nothing in a program that no bundler left a mark on.
func Unwrap(c *transform.Context) *Draft {
	d := &Draft{
		Context: c, entry: &Module{In: c.Main}, byLoader: map[*ast.Variable]*Module{}, helpers: map[string]*ast.Variable{},
		owners: map[*ast.Node]*Module{}, ownerOfOrigin: map[ast.Origin]*Module{}, ownerOfFunction: map[int]*Module{},
		flattened: map[int]bool{}, pathKeys: map[*ast.Node]bool{}, byWrapper: map[*ast.Function]*Module{}, carved: map[*ast.Function]bool{},
	}
	d.findSpine()
	for _, body := range d.spine {
		d.home = body
		if d.unwrapBrowserify(body) || !d.isGlobal(body) && (d.unwrapWebpack(body) || d.unwrapChunk(body) || d.unwrapEsbuild(body) || d.unwrapRollup(body)) {
			d.flatten(d.Main)
			d.declareHelpers()
			d.Changed()
			d.Reanalyze()
			d.findSpine()
			break
		}
	}
	return d
}

// isGlobal reports whether other scripts see what a function's body declares.
func (d *Draft) isGlobal(body *ast.Function) bool { return body == d.Main && d.Form == ast.Script }

// IsMark is a quick test for a node of a bundler's runtime, or for a wrapper of Rollup's.
func IsMark(n *ast.Node) bool {
	if !n.SpellsFunction() {
		return browserifyRows(n) != nil
	}
	const longestRuntime = 8 // statements
	f := n.Func()
	switch list := f.Body.Statements(); len(f.Params) {
	case 0:
		return len(list) > 2 && rollupForms[0].MatchList(list) != nil
	case 1:
		return len(list) <= longestRuntime && tableIn(f) != nil
	default:
		return len(list) == 1 && list[0].Value().Is(ast.Closure) && makesModule(list[0])
	}
}

// Scope is a function that runs once, and whose statements may come from several source files.
type Scope struct {
	In *ast.Function
	// Module has the statements that are given to no other.
	Module *Module
	// Statements leave out the definitions of wrapped modules, and what holds another Scope.
	Statements []*ast.Node
}

// Bodies returns the scopes of the entry, and then that of each wrapped module.
func (d *Draft) Bodies() (scopes []Scope) {
	add := func(in *ast.Function, module *Module) {
		statements := slices.DeleteFunc(slices.Clone(in.Body.Statements()), func(statement *ast.Node) bool {
			return d.definedBy(statement) != nil || d.isHelper(statement) || d.holdsSpine(statement) || statement.Is(ast.Comment)
		})
		scopes = append(scopes, Scope{in, module, statements})
	}
	for _, body := range d.spine {
		add(body, d.entry)
	}
	for _, module := range d.wrapped {
		add(module.In, module)
	}
	return scopes
}

// Tool is as in a Bundle.
func (d *Draft) Tool() string { return d.tool }

// IsMarked reports whether a bundler left its mark.
func (d *Draft) IsMarked() bool { return d.tool != "" }

// IsPathKey reports whether a node is the path by which esbuild names the function that begins an ES module.
func (d *Draft) IsPathKey(n *ast.Node) bool { return d.pathKeys[n] }

// IsLoad reports whether a call is that of a module's Loader.
func (d *Draft) IsLoad(call *ast.Node) bool {
	return call.Callee().Is(ast.Identifier) && d.byLoader[call.Callee().Var()] != nil
}

// LoadedBy returns the module whose Loader a variable is, or nil.
func (d *Draft) LoadedBy(v *ast.Variable) *Module { return d.byLoader[v] }

// Owner returns the module that a statement of a Scope was given to, or nil.
func (d *Draft) Owner(statement *ast.Node) *Module { return d.owners[statement] }

// Give says that a statement of a Scope is part of a hoisted module.
func (d *Draft) Give(statement *ast.Node, module *Module) {
	d.owners[statement] = module
	ast.Walk(statement, func(n *ast.Node) bool {
		if f := n.Func(); f != nil {
			d.ownerOfFunction[f.Index] = module
		}
		if n.Origin.IsKnown() {
			d.ownerOfOrigin[n.Origin] = module
		}
		return !n.SpellsFunction()
	})
}

func (d *Draft) definedBy(statement *ast.Node) *Module {
	if !statement.Is(ast.Declare) {
		return nil
	}
	return d.byLoader[statement.Target().Var()]
}

// newModule begins a module whose wrapper is to take the given variables, of which either may be nil.
func (d *Draft) newModule(wrapper *ast.Function, loader, exports, module *ast.Variable) *Module {
	named := func(v *ast.Variable, name string) *ast.Variable {
		if v == nil {
			v = &ast.Variable{}
		}
		if !v.Fixed && v.Name != name {
			v.Name, v.Source, v.Reason = name, ast.MadeUp, "its place in a module's wrapper"
		}
		return v
	}
	if loader == nil {
		loader = &ast.Variable{}
	}
	d.resolveEvals(wrapper)
	m := &Module{In: wrapper, Loader: loader, Exports: named(exports, "exports"), Module: named(module, "module")}
	d.wrapped, d.byLoader[loader], d.byWrapper[wrapper] = append(d.wrapped, m), m, m
	return m
}

const defineModuleText = `function defineModule(body) {
	let module;
	return () => {
		if (!module) {
			module = NEW_MODULE;
			try { body.call(module.exports, module.exports, module); } catch (error) { module = undefined; throw error; }
		}
		return module.exports;
	};
}`

// definition returns `var loader = defineModule(function (exports, module) { … })`.
func (d *Draft) definition(m *Module, from *ast.Node) *ast.Node {
	m.In.Name, m.In.Self = "", nil
	m.In.Params = []*ast.Node{use(m.Exports, from), use(m.Module, from)}
	call := ast.NewCall(d.helper(defineModuleText, from), ast.NewClosure(m.In).From(from))
	return declare(ast.Var, m.Loader, call)
}

func use(v *ast.Variable, from *ast.Node) *ast.Node { return ast.NewIdentifier(v).From(from) }

func declare(keyword ast.Op, v *ast.Variable, value *ast.Node) *ast.Node {
	return ast.Operation(ast.Declare, keyword, use(v, value), value).From(value)
}

// parameter returns a function's plain parameter, or nil if it has too few.
func parameter(f *ast.Function, index int) *ast.Variable {
	if index < len(f.Params) {
		return f.Params[index].Var()
	}
	return nil
}

// isPlainFunction reports whether a node spells a function that runs at once and has only plain parameters.
func isPlainFunction(n *ast.Node) bool {
	if !n.SpellsFunction() {
		return false
	}
	f := n.Func()
	hasPattern := slices.ContainsFunc(f.Params, func(param *ast.Node) bool { return !param.Is(ast.Identifier) })
	return !f.Async && !f.Generator && !hasPattern && f.Body != nil
}

// walkOwn visits a function's own code: with its arrows if withArrows, and never its other functions.
func walkOwn(n *ast.Node, withArrows bool, visit func(*ast.Node)) {
	ast.Walk(n, func(n *ast.Node) bool {
		visit(n)
		return !n.SpellsFunction() || withArrows && n.Func().Arrow
	})
}

// usesFrame reports whether code reads the `this`, `arguments` or `new.target` of the function around it.
func usesFrame(code *ast.Node) (found bool) {
	ast.Walk(code, func(n *ast.Node) bool {
		found = found || n.Is(ast.This) || n.Is(ast.NewTarget) || isArguments(n)
		hasOwnFrame := n.SpellsFunction() && !n.Func().Arrow || n.IsOp(ast.Property, ast.Field) && !n.Has(ast.Computed)
		return !found && !hasOwnFrame
	})
	return found
}

func isArguments(n *ast.Node) bool { return n.Is(ast.Identifier) && n.Var().Name == "arguments" }

func usesArguments(f *ast.Function) (found bool) {
	walkOwn(f.Body, true, func(n *ast.Node) { found = found || isArguments(n) })
	return found
}

func countReturns(code *ast.Node) (count int) {
	walkOwn(code, false, func(n *ast.Node) {
		if n.Is(ast.Return) {
			count++
		}
	})
	return count
}

// withoutReceiver keeps a member from becoming the `this` of a call, where a variable stood.
func withoutReceiver(value *ast.Node, at ast.Place) *ast.Node {
	if at.IsCallee() && value.Is(ast.Member) {
		return ast.Make(ast.Sequence, ast.NewNumber(0).From(value), value).From(value)
	}
	return value
}
