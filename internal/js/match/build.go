package match

import "github.com/jscls/jscls/internal/js/ast"

// Build makes the code of a pattern that has one expression or statement, with its holes filled. The
// new nodes get the origin of from. A hole that comes again gets a Clone. The pattern may name no
// variable and spell no function: put those in holes.
func (p Pattern) Build(holes *Captures, from *ast.Node) *ast.Node {
	b := builder{holes: holes, origin: from.Origin, used: map[string]bool{}}
	return b.node(p.nodes()[0])
}

type builder struct {
	holes  *Captures
	origin ast.Origin
	used   map[string]bool
}

func (b *builder) take(name string, n *ast.Node) *ast.Node {
	if b.used[name] {
		return ast.Clone(n)
	}
	return n
}

func (b *builder) node(pattern *ast.Node) *ast.Node {
	if pattern == nil {
		return nil
	}
	if name, isHole := holeIn(pattern); isHole {
		if filling := b.holes.Node(name); pattern.Kind == ast.Identifier || filling.Kind.IsStatement() {
			defer func() { b.used[name] = true }()
			return b.take(name, filling)
		}
	}
	if pattern.Var() != nil || pattern.Func() != nil {
		panic("a pattern that is built names a variable or spells a function")
	}
	var parts []*ast.Node
	for _, part := range pattern.Parts() {
		if name, isList := listHoleIn(part); isList {
			for _, filling := range b.holes.List(name) {
				parts = append(parts, b.take(name, filling))
			}
			b.used[name] = true
		} else {
			parts = append(parts, b.node(part))
		}
	}
	n := new(*pattern).At(b.origin)
	n.SetParts(parts)
	return n
}
