package bundle

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// InferNames spells `exports` and `call` in a cache whose built-in names are not known. Every bundler's runtime uses
// those two in the same way, and is not recognised without them.
var InferNames = transform.Transform{Tool: Tool, Name: "the built-in names in its runtime, which are inferred", Run: func(c *transform.Context) {
	if !ast.Contains(c.Main.Body, func(n *ast.Node) bool { return unknownExportsKey(n) != "" }) {
		return
	}
	names := map[string]string{}
	c.Main.Walk(func(n *ast.Node) bool {
		if !n.SpellsFunction() {
			return true
		}
		if !isLarge(n) {
			noteLoaderNames(n, names)
		}
		// In Rollup's, `if (has) return holder.unknown; has = 1;` begins a module.
		if holes := rollupForms[0].MatchList(n.Func().Body.Statements()); holes != nil && holes.Node("result").Key().Has(ast.Unresolved) {
			names[holes.Node("result").Key().Text()] = "exports"
		}
		return true
	})
	if !isOneToOne(names) {
		return
	}
	c.Main.Walk(func(n *ast.Node) bool {
		if name := names[n.Text()]; name != "" && n.Has(ast.Unresolved) {
			n.SetText(name)
			n.Flags = n.Flags&^ast.Unresolved | ast.Inferred
			c.Changed()
		}
		return true
	})
}}

func isOneToOne(names map[string]string) bool {
	isTaken := map[string]bool{}
	for _, name := range names {
		if isTaken[name] {
			return false
		}
		isTaken[name] = true
	}
	return len(names) > 0
}

// unknownExportsKey returns the placeholder in `{ unknown: {} }`, which may have an id and a flag too.
func unknownExportsKey(n *ast.Node) string {
	const mostMembers = 3
	if !n.Is(ast.Object) || len(n.Members()) > mostMembers {
		return ""
	}
	for _, member := range n.Members() {
		if value := member.Value(); member.Key().Has(ast.Unresolved) && value.Is(ast.Object) && len(value.Members()) == 0 {
			return member.Key().Text()
		}
	}
	return ""
}

func isLarge(code *ast.Node) bool {
	const mostNodes = 250
	count := 0
	return ast.Contains(code, func(*ast.Node) bool {
		count++
		return count > mostNodes
	})
}

// noteLoaderNames takes a function that makes `{ unknown: {} }`, gives that member to a function from a table, and returns it.
func noteLoaderNames(function *ast.Node, names map[string]string) {
	var key string
	var load *ast.Node
	isExports := func(n *ast.Node) bool { return n.Is(ast.Member) && n.HasKey(key) }
	makes := ast.Contains(function, func(n *ast.Node) bool {
		key = unknownExportsKey(n)
		return key != ""
	})
	passes := makes && ast.Contains(function, func(n *ast.Node) bool {
		load = n
		return n.Is(ast.Call) && len(n.Args()) >= 2 && slices.ContainsFunc(n.Args(), isExports)
	})
	if !passes || !ast.Contains(function, func(n *ast.Node) bool { return n.Is(ast.Return) && ast.Contains(n, isExports) }) {
		return
	}
	names[key] = "exports"
	const withReceiver = 4 // arguments: the exports as `this`, and three parameters
	if method := load.Callee().Key(); method.Has(ast.Unresolved) && len(load.Args()) >= withReceiver && isExports(load.Arg(0)) {
		names[method.Text()] = "call"
	}
}
