package naming

import (
	"slices"

	"github.com/jscls/jscls/internal/jsast"
)

// place is an anonymous function or class, and the node that it is a kid of.
type place struct{ value, parent *jsast.Node }

// declaration is a function declaration, and the block that it is a statement of.
type declaration struct {
	statement, block *jsast.Node
	isHoisted        bool
}

func isAnonymous(n *jsast.Node) bool {
	return n.Is(jsast.Closure) && n.Func.Self == nil || n.Is(jsast.Class) && n.Var == nil && n.Func != nil
}

func (n *namer) notePlace(value, parent *jsast.Node) {
	isMethod := parent.Is(jsast.Property) && parent.Op != jsast.Init && parent.Op != jsast.Field && parent.Kid(1) == value
	if isAnonymous(value) && !isMethod {
		n.places = append(n.places, place{value, parent})
	}
}

// name is what the place calls its function. It is "", as in the cache, if a computed key gives it.
func (p place) name() string {
	parent := p.parent
	if parent.Is(jsast.ExportDefault) {
		return "default"
	}
	if parent == nil || parent.Kid(1) != p.value {
		return ""
	}
	switch target := parent.Kids[0]; parent.Kind {
	case jsast.Declare, jsast.Default, jsast.Assign:
		if target.Is(jsast.Identifier) && (parent.Kind != jsast.Assign || parent.Op == jsast.NoOp || parent.Op.IsLogical()) {
			return target.Var.Name
		}
	case jsast.Property:
		switch {
		case parent.Has(jsast.Computed):
			return ""
		case target.Is(jsast.PrivateName):
			return target.Var.Name
		case !target.Is(jsast.String):
			return target.String()
		case target.Text != "__proto__" || parent.Op == jsast.Field:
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
func makeClassVariable(statement *jsast.Node) {
	class, outer := *statement, statement.Var
	class.Kind, class.Var, class.Flags = jsast.Class, nil, 0
	inner := &jsast.Variable{Name: class.Func.Name, Origin: jsast.FromCache, Key: jsast.Key{Kind: jsast.OwnName, Function: int32(class.Func.Index), Offset: jsast.NoOffset}}
	var uses []*jsast.Node
	captures := !jsast.IsIdentifier(inner.Name) || jsast.IsReserved(inner.Name)
	isInside := map[int32]bool{}
	jsast.Walk(&class, func(n *jsast.Node) bool {
		if n.Func != nil {
			isInside[int32(n.Func.Index)] = true
		}
		if n.Var == outer {
			uses = append(uses, n)
		} else if n.Var != nil && n.Var.Name == inner.Name && (n.Var.Origin == jsast.MadeUp || n.Var.Key.Kind == jsast.Global || !isInside[n.Var.Key.Function]) {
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
	target := &jsast.Node{Kind: jsast.Identifier, At: class.At, Var: outer}
	*statement = jsast.Node{Kind: jsast.Declare, Op: jsast.Let, Flags: statement.Flags, At: class.At, Kids: []*jsast.Node{target, value}}
}

// named gives an expression in which an anonymous function or class gets its own name, wherever that stands.
func named(value *jsast.Node) *jsast.Node {
	node := func(kind jsast.Kind, kids ...*jsast.Node) *jsast.Node {
		return &jsast.Node{Kind: kind, At: jsast.NoOffset, Kids: kids}
	}
	if value.Func.Name == "" {
		return node(jsast.Sequence, node(jsast.Number), value)
	}
	key := func() *jsast.Node { return &jsast.Node{Kind: jsast.String, At: jsast.NoOffset, Text: value.Func.Name} }
	property := node(jsast.Property, key(), value)
	property.Op = jsast.Init
	if value.Func.Name == "__proto__" {
		property.Flags = jsast.Computed
	}
	return node(jsast.Member, node(jsast.Object, property), key())
}

// makeVariable turns a declaration, whose variable cannot have the function's name, into a
// variable that is set at the top of the block.
func (d declaration) makeVariable() {
	old := *d.statement
	*d.statement = jsast.Node{Kind: jsast.Declare, Op: jsast.Let, Flags: old.Flags, At: old.At, Kids: []*jsast.Node{
		{Kind: jsast.Identifier, At: old.At, Var: old.Var},
		named(&jsast.Node{Kind: jsast.Closure, At: old.At, Func: old.Func}),
	}}
	if d.isHoisted {
		d.statement.Op = jsast.Var
	}
	list := d.block.Kids
	copy(list[1:], list[:slices.Index(list, d.statement)])
	list[0] = d.statement
}
