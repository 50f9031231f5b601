package minifier

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// nameReads follows what `.name` is read from back to functions and classes: through variables,
// literals, the parameters of functions that are called by name, and `constructor`.
type nameReads struct {
	*scope.Analysis
	read      map[*ast.Function]bool
	followed  map[*ast.Variable]bool
	holders   map[*ast.Function]*scope.Binding
	callbacks map[*ast.Function]*ast.Node // the array of `array.map(callback)`
	loops     map[*ast.Variable]*ast.Node // the array of `for (const variable of array)`
	searched  map[*scope.Scope]bool       // whether a scope, once searched, had constructors
}

func functionsWhoseNameIsRead(c *transform.Context) map[*ast.Function]bool {
	r := &nameReads{
		read: map[*ast.Function]bool{}, followed: map[*ast.Variable]bool{}, holders: map[*ast.Function]*scope.Binding{},
		callbacks: map[*ast.Function]*ast.Node{}, loops: map[*ast.Variable]*ast.Node{}, searched: map[*scope.Scope]bool{},
	}
	type read struct {
		from *ast.Node
		in   *scope.Scope
	}
	var reads []read
	r.Analysis = scope.AnalyzeWith(c.Main, func(n, parent *ast.Node, in *scope.Scope) {
		switch {
		case n.Kind == ast.Member && n.HasKey("name") && (!parent.IsOp(ast.Assign, ast.NoOp) || parent.Target() != n):
			reads = append(reads, read{n.Object(), in})
		case n.Kind == ast.Property && n.HasKey("name") && parent.Is(ast.ObjectPattern):
			reads = append(reads, read{parent, in})
		case n.Kind == ast.Call && n.Callee().Is(ast.Member) && n.Arg(0).Is(ast.Closure):
			r.callbacks[n.Arg(0).Func()] = n.Callee().Object()
		case n.Kind == ast.ForOf && n.Target().Is(ast.Declare):
			r.loops[n.Target().Target().Var()] = n.Object()
		}
	})
	patterns := map[*ast.Node]*ast.Node{}
	for _, b := range r.Bindings {
		if f := b.Value().Func(); f != nil {
			r.holders[f] = b
		} else if b.Node.Is(ast.Declare) && b.Node.Target().Is(ast.ObjectPattern) {
			patterns[b.Node.Target()] = b.Node.Value()
		}
	}
	for _, at := range reads {
		if at.from.Is(ast.ObjectPattern) {
			at.from = patterns[at.from]
		}
		r.follow(at.from, at.in)
	}
	return r.read
}

func (r *nameReads) follow(n *ast.Node, in *scope.Scope) {
	switch {
	case n == nil:
	case n.Func() != nil && n.Kind != ast.Property:
		r.read[n.Func()] = true
	case n.Kind == ast.Identifier:
		r.variable(n.Var())
	case n.Kind == ast.NewTarget, n.Kind == ast.Member && n.HasKey("constructor"):
		r.constructorsNear(in)
	case n.Kind == ast.This:
		r.staticThis(in)
	case n.Kind == ast.Member:
		r.follow(n.Object(), in)
	case n.Kind == ast.Assign, n.Kind == ast.Property:
		r.follow(n.Value(), in)
	case n.Kind == ast.Array, n.Kind == ast.Object, n.Kind == ast.Conditional, n.Kind == ast.Sequence,
		n.Kind == ast.Chain, n.Kind == ast.Binary && n.Op.IsLogical():
		for _, part := range n.Parts() {
			r.follow(part, in)
		}
	}
}

func (r *nameReads) variable(v *ast.Variable) {
	b := r.Of(v)
	if r.followed[v] || b.Scope == nil {
		return
	}
	r.followed[v] = true
	r.follow(r.loops[v], b.Scope)
	for use := range b.Uses() {
		if use.Access&scope.Writes != 0 && use.Node.Func() != nil {
			r.read[use.Node.Func()] = true
		} else if use.Parent != nil && use.Parent.Target() == use.Node {
			r.follow(use.Parent.Value(), use.Scope)
		}
	}
	if b.Keyword == scope.Parameter {
		r.arguments(b)
	}
}

func (r *nameReads) arguments(parameter *scope.Binding) {
	f := parameter.Scope.Function
	r.follow(r.callbacks[f], parameter.Scope)
	for index, param := range f.Params {
		if param != parameter.Node || r.holders[f] == nil {
			continue
		}
		for use := range r.holders[f].Uses() {
			if use.Parent.Callee() == use.Node {
				r.follow(use.Parent.Arg(index), use.Scope)
			}
		}
	}
}

// staticThis deals with `this.name` in a static member, where `this` may be a subclass too.
func (r *nameReads) staticThis(in *scope.Scope) {
	for ; in.Parent != nil && in.Kind != scope.Class; in = in.Parent {
		if in.Parent.Kind != scope.Class {
			continue
		}
		for _, member := range in.Parent.Node.Members() {
			if member.Has(ast.Static) && (member == in.Node || member.Value().Func() == in.Function) {
				r.constructorsNear(in.Parent)
			}
		}
	}
}

// constructorsNear takes an object to be made by any constructor of the nearest scope that has some.
func (r *nameReads) constructorsNear(in *scope.Scope) {
	for ; in != nil; in = in.Parent {
		if _, isDone := r.searched[in]; !isDone {
			r.searched[in] = false
			for _, b := range in.Bindings {
				if isConstructor(b) {
					r.read[b.Value().Func()] = true
					r.searched[in] = b.Keyword != scope.Self
				}
			}
		}
		if r.searched[in] {
			return
		}
	}
}

func isConstructor(b *scope.Binding) bool {
	value := b.Value()
	if !value.SpellsFunction() {
		return value.Func() != nil
	}
	for use := range b.Uses() {
		if use.Parent.Is(ast.New) && use.Parent.Callee() == use.Node {
			return true
		}
	}
	return false
}
