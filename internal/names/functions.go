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

func (n *namer) notePlace(value, parent *ast.Node) {
	isMethod := parent.Is(ast.Property) && parent.Op != ast.Init && parent.Op != ast.Field && parent.Value() == value
	if value.IsAnonymous() && !isMethod {
		n.places = append(n.places, place{value, parent})
	}
}

func (n *namer) keepFunctionNames() {
	for _, p := range n.places {
		f, given := p.value.Func(), ast.NameFromPlace(p.value, p.parent)
		if f.Name == "" && n.form == Restored {
			if holder := p.parent.Target().Var(); holder == nil || holder.Source != ast.MadeUp {
				f.Name = given
			}
		} else if given != f.Name {
			inner := *p.value
			*p.value = *named(&inner)
		}
	}
	for _, d := range n.declarations {
		if f := d.statement.Func(); d.statement.Var() != nil && f.Name != "" && d.statement.Var().Name != f.Name {
			d.makeVariable()
		}
	}
	for _, statement := range n.declaredClasses {
		if statement.Func() != nil && statement.Func().Name != "" && statement.Var().Name != statement.Func().Name {
			makeClassVariable(statement)
		}
	}
}

// makeClassVariable keeps a class's name where its variable cannot have it. What is inside
// the class gets a binding of its own, since it can run before the variable is set.
func makeClassVariable(statement *ast.Node) {
	class, outer := *statement, statement.Var()
	class.Kind = ast.Class
	class.SetVar(nil)
	class.Flags = 0
	inner := &ast.Variable{Name: class.Func().Name, Source: ast.FromCache, Key: ast.Key{Kind: ast.OwnName, Function: int32(class.Func().Index), Offset: ast.NoOffset}}
	var uses []*ast.Node
	captures := !ast.IsIdentifier(inner.Name) || ast.IsReserved(inner.Name)
	isInside := map[int32]bool{}
	ast.Walk(&class, func(n *ast.Node) bool {
		if n.Func() != nil {
			isInside[int32(n.Func().Index)] = true
		}
		if n.Var() == outer {
			uses = append(uses, n)
		} else if n.Var() != nil && n.Var().Name == inner.Name && (n.Var().Source == ast.MadeUp || n.Var().Global || !isInside[n.Var().Key.Function]) {
			captures = true
		}
		return true
	})
	value := &class
	if captures {
		value = named(value)
	} else {
		class.SetVar(inner)
		for _, use := range uses {
			use.SetVar(inner)
		}
	}
	target := ast.NewIdentifier(outer).From(&class)
	statement.Become(ast.Operation(ast.Declare, ast.Let, target, value).With(statement.Flags).From(&class))
}

// named gives an expression in which an anonymous function or class gets its own name, wherever that stands.
func named(value *ast.Node) *ast.Node {
	if value.Func().Name == "" {
		return ast.Make(ast.Sequence, ast.NewNumber(0), value)
	}
	key := func() *ast.Node { return ast.NewString(value.Func().Name) }
	property := ast.Operation(ast.Property, ast.Init, key(), value)
	if value.Func().Name == "__proto__" {
		property.Flags = ast.Computed
	}
	return ast.Make(ast.Member, ast.Make(ast.Object, property), key())
}

// makeVariable turns a declaration, whose variable cannot have the function's name, into a
// variable that is set at the top of the block.
func (d declaration) makeVariable() {
	old := *d.statement
	target, value := ast.NewIdentifier(old.Var()).From(&old), named(ast.NewClosure(old.Func()).From(&old))
	d.statement.Become(ast.Operation(ast.Declare, ast.Let, target, value).With(old.Flags).From(&old))
	if d.isHoisted {
		d.statement.Op = ast.Var
	}
	list := d.block.Statements()
	copy(list[1:], list[:slices.Index(list, d.statement)])
	list[0] = d.statement
}
