package obfuscator

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Keys takes the brackets off a key that is a plain string: `class { ["run"]() {} }`.
var Keys = step("keys in brackets", func(c *transform.Context) {
	c.Main.Walk(func(n *ast.Node) bool {
		meansMoreBare := n.HasKey("__proto__") || n.HasKey("constructor") || n.HasKey("prototype")
		if n.Kind == ast.Property && n.Has(ast.Computed) && isText(n.Key()) && !meansMoreBare {
			n.Flags &^= ast.Computed
			c.Changed()
		}
		return true
	})
})
