package names

import "github.com/jscls/jscls/internal/js/ast"

// property is what the program does with one key.
type property struct {
	// owner is the commonest name of the objects that it is used on.
	owner           string
	ownerUses, uses int
	// method is the only value that is stored under it, if that may be a function.
	method *ast.Node
	stores int
}

type ownership struct {
	property *property
	owner    *spelling
}

// access is the use of a key on a nameless variable.
type access struct {
	object   *binding
	property *property
}

func (n *namer) property(key string) *property {
	p := n.properties[key]
	if p == nil {
		p = &property{}
		n.properties[key] = p
	}
	return p
}

func (n *namer) noteProperty(object *ast.Node, nameless *binding, key string) {
	owner := ""
	switch {
	case nameless != nil && key == "length":
		nameless.suggest("list", shape, byUse)
	case nameless != nil:
		nameless.suggest("object", shape, byUse)
		nameless.suggest(owners[key], habit, byUse)
		n.accesses = append(n.accesses, access{nameless, n.property(key)})
	case object.Is(ast.This):
		owner = n.className
	case object.Is(ast.Identifier) && !object.Var().Global && object.Var().Source != ast.Placeholder:
		owner = object.Var().Name
	}
	if len(owner) < n.shortest || owner == "exports" || owner == "_this" || owner == "self" || owners[key] != "" {
		return
	}
	p := n.property(key)
	p.uses++
	vote := ownership{p, n.spell(owner)}
	if n.ownerships[vote]++; n.ownerships[vote] > p.ownerUses {
		p.owner, p.ownerUses = owner, n.ownerships[vote]
	}
}

// followProperties calls an object what the program calls the others that have its keys.
func (n *namer) followProperties() {
	for _, a := range n.accesses {
		if p, old := a.property, a.object.telling; p.ownerUses >= 2 && 4*p.ownerUses >= p.uses && (old == nil || p.ownerUses > old.ownerUses) {
			a.object.telling = p
		}
	}
	for _, b := range n.bindings {
		if b.telling != nil {
			b.suggest(b.telling.owner, habit, "the other variables whose properties it shares")
		}
	}
}

func (n *namer) noteMethod(key string, value *ast.Node) {
	if value.Is(ast.Closure) || value.Is(ast.Identifier) && value.Var().Name == key {
		p := n.property(key)
		p.method = value
		p.stores++
	}
}

// functionOf guesses which function is called.
func (n *namer) functionOf(callee *ast.Node) *ast.Function {
	if callee.Is(ast.Member) {
		key := keyOf(callee)
		p := n.properties[key]
		if p == nil || p.stores != 1 || owners[key] != "" || results[key] != "" {
			return nil
		}
		callee = p.method
	}
	if callee.Is(ast.Identifier) {
		return n.bindingOf(callee.Var()).holds
	}
	return callee.Func()
}
