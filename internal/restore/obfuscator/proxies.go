package obfuscator

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// inlineProxies inlines the objects that hold a function's strings, operators and calls: `o.xYzAb(a, b)`.
func (o *Obfuscator) inlineProxies(c *transform.Context) {
	var candidates []*ast.Variable
	for _, b := range c.Scopes().Bindings {
		object := onlyValue(b)
		if !isStorage(object) {
			continue
		}
		if isCertain := slices.ContainsFunc(object.Members(), isUnmistakable); isCertain || b.Scope.Function != c.Main {
			candidates, o.hasStorages = append(candidates, b.Variable), o.hasStorages || isCertain
		}
	}
	// An author's `{ color: "red" }` looks like a small one, so at least one must be beyond doubt.
	if !o.hasStorages {
		return
	}
	objects, storages := newConstantObjects(c), helpers{}
	for _, v := range candidates {
		if objects.of(v) != nil {
			storages.add(v)
		}
	}
	entryOf := func(member *ast.Node) *ast.Node {
		if !member.Is(ast.Member) || objects.written[member] {
			return nil
		}
		if _, isStorage := storages[member.Object().Var()]; !isStorage {
			return onlyEntry(member)
		}
		return objects.of(member.Object().Var())[member.Key().Text()]
	}
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		var inlined *ast.Node
		if n.Is(ast.Block) && slices.ContainsFunc(n.Statements(), isUnusedStorage) {
			n.SetStatements(slices.DeleteFunc(n.Statements(), isUnusedStorage))
			c.Changed()
		} else if text := entryOf(n); text.Is(ast.String) && !at.IsCallee() {
			inlined = text.Shallow()
		} else if n.Kind == ast.Call {
			inlined = inlineProxy(proxyOf(entryOf(n.Callee()).Func()), n)
		}
		if inlined == nil {
			return n
		}
		c.Changed()
		// In place, since one storage's entry may be read from another.
		n.Become(inlined)
		return n
	})
	storages.sweep(c)
}

// isUnusedStorage is for one that only dead code used, so that V8 gave it no variable.
func isUnusedStorage(statement *ast.Node) bool {
	return statement.Is(ast.Expression) && isStorage(statement.Value())
}

// onlyEntry is for `{ xYzAb: "text" }.xYzAb`, which is left of a storage that was used once.
func onlyEntry(member *ast.Node) *ast.Node {
	if members := member.Object().Members(); len(members) == 1 && isStorage(member.Object()) && member.HasKey(members[0].Key().Text()) {
		return members[0].Value()
	}
	return nil
}

func isStorage(object *ast.Node) bool {
	if !object.Is(ast.Object) || len(object.Members()) == 0 {
		return false
	}
	isInOneCase := len(object.Members()) > 1
	for _, member := range object.Members() {
		key, value := member.Key().Text(), member.Value()
		isInOneCase = isInOneCase && (key == strings.ToLower(key) || key == strings.ToUpper(key))
		isForwarded := value.Is(ast.Member) && value.Object().Is(ast.Identifier) && isRandomKey(value.Key().Text())
		isData := member.Op == ast.Init || member.Op == ast.Method
		if !isData || !isRandomKey(key) || !value.Is(ast.String) && !isForwarded && !isOneReturn(value.Func()) {
			return false
		}
		// Through `this`, a function could change the other entries.
		if ast.Contains(value, func(n *ast.Node) bool { return n.Is(ast.This) || scope.IsDirectEval(n) }) {
			return false
		}
	}
	return !isInOneCase
}

func isUnmistakable(member *ast.Node) bool { return isScrambledKey(member.Key().Text()) }

func isOneReturn(f *ast.Function) bool {
	return f != nil && !f.Async && !f.Generator && len(f.Body.Statements()) == 1 && f.Body.First().Is(ast.Return)
}

// proxyOf returns the Binary, Call or Chain with which a function only passes on its parameters, in
// their order; nil if it does anything else.
func proxyOf(f *ast.Function) *ast.Node {
	if !isOneReturn(f) {
		return nil
	}
	result := f.Body.First().Value()
	operation := result
	if result.Is(ast.Chain) {
		operation = result.Operand()
	}
	isForwarded := func(param, operand *ast.Node) bool {
		if param.Kind == ast.Spread && operand.Is(ast.Spread) {
			param, operand = param.Operand(), operand.Operand()
		}
		return param.Kind == ast.Identifier && operand.IsVariable(param.Var())
	}
	if !operation.Is(ast.Binary) && !operation.Is(ast.Call) || !slices.EqualFunc(f.Params, operation.Parts(), isForwarded) {
		return nil
	}
	distinct := map[*ast.Variable]bool{}
	for _, param := range f.Params {
		distinct[param.Var()] = true
	}
	if len(distinct) < len(f.Params) {
		return nil
	}
	return result
}

func inlineProxy(proxy, call *ast.Node) *ast.Node {
	if proxy == nil {
		return nil
	}
	operation, args := proxy, slices.Clone(call.Args())
	if proxy.Kind == ast.Chain {
		operation = proxy.Operand()
	}
	fixed := len(operation.Parts())
	if operation.Parts()[fixed-1].Kind == ast.Spread {
		fixed--
	} else if len(args) > fixed {
		return nil
	}
	if len(args) < fixed || slices.ContainsFunc(args[:fixed], func(arg *ast.Node) bool { return arg.Kind == ast.Spread }) {
		return nil
	}
	maySkip := operation.Op.IsLogical() || proxy.Kind == ast.Chain
	if maySkip && slices.ContainsFunc(args[1:], func(arg *ast.Node) bool { return !isQuiet(arg) }) {
		return nil
	}
	if operation.Kind == ast.Call {
		args[0] = asCallee(args[0])
	}
	inlined := ast.Operation(operation.Kind, operation.Op, args...).With(operation.Flags & ast.Syntax).From(call)
	if proxy.Kind == ast.Chain {
		return ast.Make(ast.Chain, inlined).From(call)
	}
	return inlined
}
