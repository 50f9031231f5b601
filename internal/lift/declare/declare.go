// Package declare is the fifth stage of lifting. It declares each variable where the source is likely to have.
//
// It needs a tidy tree. It leaves the function's unit.Result, with finished JavaScript: parameters and a
// body, or the fields of a class's initializer.
package declare

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

type node = ast.Node

// Stage is the state of the stage.
type Stage struct {
	*unit.Function
	tree *draft.Tree
	// positionAt gives the place in the source for an offset, by which a class's members are put in order.
	positionAt func(offset int32) int32
	locals     []*local // indexed like the function's
}

// local is what is known of a variable, with where it is used.
type local struct {
	*unit.Local
	placement
}

func (s *Stage) local(v *ast.Variable) *local {
	known := s.Local(v)
	for len(s.locals) <= known.Index {
		var added *local
		s.locals, added = grow.Reuse(s.locals)
		*added = local{}
	}
	s.locals[known.Index].Local = known
	return s.locals[known.Index]
}

// Declare finishes a function.
func (s *Stage) Declare(fn *unit.Function, tree *draft.Tree, positionAt func(offset int32) int32) {
	s.Function, s.tree, s.positionAt, s.locals = fn, tree, positionAt, s.locals[:0]
	s.keyScopes()
	if s.Info.Form == heap.MemberInitializer || s.Info.Form == heap.StaticInitializer {
		s.Result.Params = tree.Params
		s.splitFields()
		return
	}
	for _, param := range tree.Params {
		s.markDeclared(param)
	}
	for _, param := range tree.Params {
		s.containDefaults(param)
	}
	if s.Info.Scope != nil {
		grow.Put(&tree.Homes, tree.Body, append(tree.Homes[tree.Body], s.Info.Scope))
	}
	s.declareIn(tree.Body)
	s.Result.Params, s.Result.Body = tree.Params, tree.Body
}

// markDeclared is for the variables of a parameter or a catch clause.
func (s *Stage) markDeclared(binding *node) {
	ast.EachTarget(binding, func(target *node) { s.Local(target.Var()).IsDeclared, target.Flags = true, 0 })
}

// keyScopes says in each captured variable's key where it is declared.
func (s *Stage) keyScopes() {
	s.Result.Scopes = append(s.Result.Scopes, unit.OwnScope{Scope: s.Info.Scope, Created: ast.NoOffset})
	for _, context := range s.IR.Contexts[1:] {
		if context.Scope != s.Info.Scope {
			s.Result.Scopes = append(s.Result.Scopes, unit.OwnScope{Scope: context.Scope, Created: s.Offset(context.Created)})
		}
	}
}

// containDefaults keeps the temporaries of a parameter's default out of the body, which it cannot see.
func (s *Stage) containDefaults(n *node) {
	switch n.Kind {
	case ast.Default:
		n.SetValue(s.selfContained(nil, n.Value()))
		s.containDefaults(n.Target())
	case ast.Property:
		n.SetKey(s.selfContained(nil, n.Key()))
		s.containDefaults(n.Value())
	default:
		for _, kid := range n.Parts() {
			s.containDefaults(kid)
		}
	}
}

// selfContained is an expression, after some statements, for a place where nothing can be declared.
func (s *Stage) selfContained(before []*node, e *node) *node {
	needsVariables := draft.Contains(e, draft.Everything, func(n *node) bool {
		return n.Kind == ast.Identifier && draft.IsRegister(n.Var()) && !s.local(n.Var()).IsDeclared
	})
	if len(before) == 0 && !needsVariables {
		return e
	}
	arrow := s.Arrow(append(slices.Clone(before), s.Make(ast.Return, e.Origin.Offset, e)), e.Origin.Offset)
	s.declareIn(arrow.Func().Body)
	return s.Make(ast.Call, e.Origin.Offset, arrow)
}

func (s *Stage) declareIn(body *node) {
	d := declarer{Stage: s}
	d.block(body, false)
	if body == s.tree.Body {
		for _, v := range s.tree.Globals {
			d.use(s.local(v))
		}
	}
	for _, site := range d.sites {
		d.declareAt(site)
	}
	for _, l := range d.seen {
		if !l.IsDeclared && !l.IsGone {
			d.declareApart(l)
		}
	}
	for _, c := range d.all {
		d.finish(c)
	}
}
