package diff

import (
	"cmp"
	"context"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/flow"
	"github.com/jscls/jscls/internal/js/minified"
)

// tellingName is a variable's name if that is likely to be the same in the next version, and else "".
// What a minifier, an obfuscator or jscls chose is not.
func tellingName(v *ast.Variable) string {
	if !isFromProgram(v) || minified.IsShort(v.Name) || minified.IsHexadecimal(v.Name) {
		return ""
	}
	return v.Name
}

func isFromProgram(v *ast.Variable) bool {
	return v != nil && (v.Source != ast.MadeUp || v.Fixed) && v.Source != ast.Placeholder
}

// holderOf is the variable that names a function or a class: its own, or else the one that it is written into.
func holderOf(n, above *ast.Node) *ast.Variable {
	own := n.Var()
	if n.Kind == ast.Closure {
		own = n.Func().Self
	}
	if own == nil && above.Value() == n && above.Target().Is(ast.Identifier) {
		return above.Target().Var()
	}
	return own
}

// nameAndLabel are what a function is paired by. Its label also says where it is stored, or what it is given to.
func (v *version) nameAndLabel(n, above *ast.Node) (name, label string) {
	name = tellingName(holderOf(n, above))
	switch key, hasKey := above.KeyName(); {
	case above.Is(ast.Property) && hasKey:
		return cmp.Or(name, key), v.class + " " + above.Op.String() + " " + key
	case above.Is(ast.Assign) && above.Target().Is(ast.Member):
		return name, tellingPath(above.Target())
	case name == "" && above.Is(ast.Call) && above.Arg(0).Is(ast.String):
		return "", above.Callee().Key().Text() + "(" + above.Arg(0).Text()
	}
	return name, name
}

// tellingPath spells `a.b.c` without the variable, unless that has a telling name.
func tellingPath(n *ast.Node) string {
	if !n.Is(ast.Member) {
		return tellingName(n.Var())
	}
	key, _ := n.KeyName()
	return tellingPath(n.Object()) + "." + key
}

// findRenames notes the functions and classes that have another name now, where the program can tell.
func (c *comparison) findRenames(ctx context.Context) {
	c.renamed = map[*ast.Variable]bool{}
	for before, was := range c.old.named {
		after := c.newOf[before]
		is := c.new.named[after]
		if is == nil || before.Name == after.Name {
			continue
		}
		// A base class, or code that is given any instance, may be in another file.
		isByAuthor := tellingName(before) != "" && tellingName(after) != ""
		mayBeRead := is.Heritage() != nil || c.new.readsConstructorName && is.Kind != ast.Closure
		c.renamed[before] = isByAuthor && mayBeRead || c.new.readsNameOf(ctx, is) || c.old.readsNameOf(ctx, was)
	}
}

// readsNameOf reports whether the program reads `name` from a function or a class.
func (v *version) readsNameOf(ctx context.Context, n *ast.Node) bool {
	if v.namesRead != nil {
		return v.namesRead[n]
	}
	v.namesRead = map[*ast.Node]bool{}
	values, err := flow.Analyse(ctx, []*flow.Unit{modules.UnitOf(v.Program, v.Bundle)}, flow.Options{})
	if err != nil {
		return false // the comparison is cancelled
	}
	for use := range values.Uses() {
		if key, _ := values.Values(use.Key).OneText(); use.Mode == flow.Reads && key == "name" {
			for _, from := range values.Values(use.Object) {
				v.namesRead[from.Node] = v.namesRead[from.Node] || from.Kind == flow.Function
			}
		}
	}
	return v.namesRead[n]
}

func isConstructorName(n *ast.Node) bool {
	return n.Is(ast.Member) && n.HasKey("name") && (n.Object().Is(ast.NewTarget) || n.Object().HasKey("constructor"))
}
