package names

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// place is an anonymous function or class, and the node that it is a kid of.
type place struct{ value, parent *ast.Node }

// declaration is a function declaration, and the block that it is a statement of.
type declaration struct {
	statement, block *ast.Node
	isHoisted        bool
}

func isAnonymous(n *ast.Node) bool {
	return n.Is(ast.Closure) && n.Func.Self == nil || n.Is(ast.Class) && n.Var == nil && n.Func != nil
}

func (n *namer) notePlace(value, parent *ast.Node) {
	isMethod := parent.Is(ast.Property) && parent.Op != ast.Init && parent.Op != ast.Field && parent.Kid(1) == value
	if isAnonymous(value) && !isMethod {
		n.places = append(n.places, place{value, parent})
	}
}

// name is what the place calls its function. It is "", as in the cache, if a computed key gives it.
func (p place) name() string {
	parent := p.parent
	if parent.Is(ast.ExportDefault) {
		return "default"
	}
	if parent == nil || parent.Kid(1) != p.value {
		return ""
	}
	switch target := parent.Kids[0]; parent.Kind {
	case ast.Declare, ast.Default, ast.Assign:
		if target.Is(ast.Identifier) && (parent.Kind != ast.Assign || parent.Op == ast.NoOp || parent.Op.IsLogical()) {
			return target.Var.Name
		}
	case ast.Property:
		switch {
		case parent.Has(ast.Computed):
			return ""
		case target.Is(ast.PrivateName):
			return target.Var.Name
		case !target.Is(ast.String):
			return target.String()
		case target.Text != "__proto__" || parent.Op == ast.Field:
			return target.Text
		}
	}
	return ""
}

func (n *namer) keepFunctionNames() {
	for _, p := range n.places {
		if p.name() != p.value.Func.Name {
			inner := *p.value
			*p.value = *named(&inner)
		}
	}
	for _, d := range n.declarations {
		if f := d.statement.Func; d.statement.Var != nil && f.Name != "" && d.statement.Var.Name != f.Name {
			d.makeVariable()
		}
	}
	for _, statement := range n.declaredClasses {
		if statement.Func != nil && statement.Func.Name != "" && statement.Var.Name != statement.Func.Name {
			makeClassVariable(statement)
		}
	}
}

// makeClassVariable keeps a class's name where its variable cannot have it. What is inside
// the class gets a binding of its own, since it can run before the variable is set.
func makeClassVariable(statement *ast.Node) {
	class, outer := *statement, statement.Var
	class.Kind, class.Var, class.Flags = ast.Class, nil, 0
	inner := &ast.Variable{Name: class.Func.Name, Origin: ast.FromCache, Key: ast.Key{Kind: ast.OwnName, Function: int32(class.Func.Index), Offset: ast.NoOffset}}
	var uses []*ast.Node
	captures := !ast.IsIdentifier(inner.Name) || ast.IsReserved(inner.Name)
	isInside := map[int32]bool{}
	ast.Walk(&class, func(n *ast.Node) bool {
		if n.Func != nil {
			isInside[int32(n.Func.Index)] = true
		}
		if n.Var == outer {
			uses = append(uses, n)
		} else if n.Var != nil && n.Var.Name == inner.Name && (n.Var.Origin == ast.MadeUp || n.Var.Key.Kind == ast.Global || !isInside[n.Var.Key.Function]) {
			captures = true
		}
		return true
	})
	value := &class
	if captures {
		value = named(value)
	} else {
		class.Var = inner
		for _, use := range uses {
			use.Var = inner
		}
	}
	target := &ast.Node{Kind: ast.Identifier, At: class.At, Var: outer}
	*statement = ast.Node{Kind: ast.Declare, Op: ast.Let, Flags: statement.Flags, At: class.At, Kids: []*ast.Node{target, value}}
}

// named gives an expression in which an anonymous function or class gets its own name, wherever that stands.
func named(value *ast.Node) *ast.Node {
	node := func(kind ast.Kind, kids ...*ast.Node) *ast.Node {
		return &ast.Node{Kind: kind, At: ast.NoOffset, Kids: kids}
	}
	if value.Func.Name == "" {
		return node(ast.Sequence, node(ast.Number), value)
	}
	key := func() *ast.Node { return &ast.Node{Kind: ast.String, At: ast.NoOffset, Text: value.Func.Name} }
	property := node(ast.Property, key(), value)
	property.Op = ast.Init
	if value.Func.Name == "__proto__" {
		property.Flags = ast.Computed
	}
	return node(ast.Member, node(ast.Object, property), key())
}

// makeVariable turns a declaration, whose variable cannot have the function's name, into a
// variable that is set at the top of the block.
func (d declaration) makeVariable() {
	old := *d.statement
	*d.statement = ast.Node{Kind: ast.Declare, Op: ast.Let, Flags: old.Flags, At: old.At, Kids: []*ast.Node{
		{Kind: ast.Identifier, At: old.At, Var: old.Var},
		named(&ast.Node{Kind: ast.Closure, At: old.At, Func: old.Func}),
	}}
	if d.isHoisted {
		d.statement.Op = ast.Var
	}
	list := d.block.Kids
	copy(list[1:], list[:slices.Index(list, d.statement)])
	list[0] = d.statement
}
