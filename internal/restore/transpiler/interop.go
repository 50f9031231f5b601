package transpiler

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// hostModules are those of Node and Electron, none of which has `__esModule` or `default`.
const hostModules = `assert async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns domain electron events fs http http2 https inspector module net original-fs os path perf_hooks
	process punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib`

func loadsHostModule(call *ast.Node) bool {
	name, _, _ := strings.Cut(call.Arg(0).Text(), "/")
	return isRequire(call) && (strings.HasPrefix(name, "node:") || slices.Contains(strings.Fields(hostModules), name))
}

func isRequire(call *ast.Node) bool {
	return call.Is(ast.Call) && call.Callee().Is(ast.Identifier) && call.Callee().Var().Name == "require" && isKnownString(call.Arg(0))
}

// interop undoes the helpers by which CommonJS stands for an ES module's imports and exports.
func (j *job) interop() {
	if j.has(helper.ImportDefault, helper.ImportStar, helper.ToESM) {
		j.imports()
	}
	if j.has(helper.ExportGetters, helper.ExportAccessors) {
		j.rewriteLists(j.exportGetters)
		j.rewriteLists(j.exportAccessors)
	}
}

// imports reads from a module itself, where that has what its wrapper would give.
func (j *job) imports() {
	isPlace := map[*ast.Node]bool{} // members that are changed, which a wrapper keeps from the module
	j.Main.Walk(func(n *ast.Node) bool {
		ast.EachTarget(n.Target(), func(target *ast.Node) {
			if target.Is(ast.Member) && j.isImport(j.valueOf(target.Object())) {
				isPlace[target] = true
			}
		})
		if n.IsOp(ast.Unary, ast.Delete) {
			isPlace[n.Operand()] = true
		}
		return true
	})
	for _, b := range j.Scopes().Bindings {
		call := b.Value()
		if !b.IsConstant() || !j.isImport(call) {
			continue
		}
		var defaults []*ast.Node
		holds := true
		for u := range b.Uses() {
			if u.Access&scope.Reads == 0 {
				continue
			}
			holds = holds && u.Parent.Object() == u.Node && !isPlace[u.Parent] && j.readsFromModule(u.Parent, call)
			if u.Parent.HasKey("default") {
				defaults = append(defaults, u.Parent)
			}
		}
		if !holds {
			continue
		}
		for _, member := range defaults {
			member.Become(member.Object().From(member))
		}
		call.Become(call.Arg(0))
		j.Changed()
	}
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if call := n.Object(); !n.Is(ast.Member) || !j.isImport(call) || isPlace[n] || !j.readsFromModule(n, call) {
			return nil
		} else if n.HasKey("default") {
			return call.Arg(0)
		}
		n.SetObject(n.Object().Arg(0))
		return n
	})
}

func (j *job) isImport(call *ast.Node) bool {
	role := j.called(call)
	isWrapper := role == helper.ImportDefault || role == helper.ImportStar || role == helper.ToESM
	isAsNode := role == helper.ToESM && len(call.Args()) == 2 && call.Arg(1).IsNumber(1)
	return isWrapper && isRequire(call.Arg(0)) && (len(call.Args()) == 1 || isAsNode)
}

// readsFromModule reports whether it is known what a member of a wrapped module is. Its `default` depends on a
// mark that only running it would show.
func (j *job) readsFromModule(member, call *ast.Node) bool {
	switch {
	case !member.Is(ast.Member) || !isKnownString(member.Key()) || member.HasKey("__esModule"):
		return false
	case member.HasKey("default"):
		return loadsHostModule(call.Arg(0)) || len(call.Args()) == 2
	}
	return j.called(call) != helper.ImportDefault
}

func (j *job) global(name string, from *ast.Node) *ast.Node {
	for _, b := range j.Scopes().Bindings {
		if b.Variable.Global && b.Variable.Name == name {
			return use(b.Variable, from)
		}
	}
	return nil
}

func (j *job) defineProperty(object, key *ast.Node, descriptor ...*ast.Node) *ast.Node {
	if j.object == nil {
		j.object = j.global("Object", key).Var() // which each of these helpers names
	}
	callee := ast.NewMember(use(j.object, key), "defineProperty")
	return ast.NewStatement(ast.NewCall(callee, object, key, ast.Make(ast.Object, descriptor...).From(key)))
}

func option(name string, value *ast.Node) *ast.Node {
	return newProperty(ast.Init, ast.NewString(name).From(value), value)
}

// isGetter reports whether a member's function takes nothing, and does the same for any `this`.
func isGetter(member *ast.Node) bool {
	f := member.Value().Func()
	return member.Value().Is(ast.Closure) && isKnownString(member.Key()) && isPlainFunction(f) && f.Self == nil && len(f.Params) == 0 &&
		!member.HasKey("__proto__") && !sameThisHas(dependsOnCall, f.Body)
}

// exportGetters undoes esbuild's `all = {}; export(all, {…}); module.exports = toCommonJS(all)`.
func (j *job) exportGetters(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	exports, result := assigned(list[index])
	if !exports.Is(ast.Member) || !exports.Object().Is(ast.Identifier) || !j.calls(result, helper.ToCommonJS, 1, 1) {
		return 0, 0, nil
	}
	start = index - 1
	for isHoisted(nth(list, start)) {
		start--
	}
	all, fill := result.Arg(0), expressionOf(nth(list, start))
	isOnlyForThis := isEmptyObject(j.valueOf(all)) && j.reads(all.Var()) == 2
	if !j.calls(fill, helper.ExportGetters, 2, 2) || !isSame(fill.Arg(0), all) || !isOnlyForThis {
		return 0, 0, nil
	}
	object := fill.Arg(1)
	if !object.Is(ast.Object) || !every(object.Members(), func(n *ast.Node) bool { return n.Op == ast.Init && isGetter(n) }) {
		return 0, 0, nil
	}
	for _, member := range object.Members() {
		member.Op, member.Value().Func().Arrow = ast.Get, false
	}
	j.loose[all.Var()] = true
	setValue(list[index], object)
	key, isTrue := ast.NewString("__esModule").From(result), ast.NewBoolean(true).From(result)
	mark := j.defineProperty(ast.Clone(exports), key, option("value", isTrue))
	return start, index + 1, slices.Concat([]*ast.Node{list[index], mark}, list[start+1:index])
}

// exportAccessors spells several of swc's exports as it spells a single one.
func (j *job) exportAccessors(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
	call := expressionOf(list[index])
	exports, object := call.Arg(0), call.Arg(1)
	if !j.calls(call, helper.ExportAccessors, 2, 2) || !exports.Is(ast.Identifier) || !object.Is(ast.Object) {
		return 0, 0, nil
	}
	if slices.ContainsFunc(object.Members(), func(n *ast.Node) bool { return n.Op != ast.Get || !isGetter(n) }) {
		return 0, 0, nil
	}
	for _, member := range object.Members() {
		f := member.Value().Func()
		f.Arrow, f.Name = true, ""
		enumerable := option("enumerable", ast.NewBoolean(true).From(member))
		with = append(with, j.defineProperty(exports.Shallow(), member.Key(), enumerable, option("get", member.Value())))
	}
	return index, index + 1, with
}
