package assemble

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// privateNamesIn returns those that are used in some nodes and not declared there.
func privateNamesIn(nodes []*node) (names []*ast.Variable) {
	declared := map[*ast.Variable]bool{}
	for _, n := range nodes {
		ast.Walk(n, func(n *node) bool {
			if n.Kind == ast.Property && n.Key().Is(ast.PrivateName) {
				declared[n.Key().Var()] = true
			} else if _, seen := declared[n.Var()]; n.Kind == ast.PrivateName && !seen {
				names, declared[n.Var()] = append(names, n.Var()), false
			}
			return true
		})
	}
	if names = slices.DeleteFunc(names, func(v *ast.Variable) bool { return declared[v] }); len(names) == 0 {
		return nil
	}
	return names
}

// declarePrivateNames adds the fields that a class lacks because its initializer was given up.
func (as *assembler) declarePrivateNames(n *node, classes []*node) {
	ast.Walk(n, func(inner *node) bool {
		isClass := inner.Kind == ast.Class || inner.Kind == ast.DeclareClass
		switch {
		case isClass && inner != n:
			as.declarePrivateNames(inner, append(classes, inner))
			return false
		case isClass:
			for _, m := range inner.Members() {
				if key := m.Key(); !key.Is(ast.PrivateName) {
					continue
				} else if as.declaredPrivate[key.Var()] == inner && m.Op != ast.Get && m.Op != ast.Set {
					as.makeStray(key)
				} else {
					grow.Put(&as.declaredPrivate, key.Var(), inner)
				}
			}
		case inner.Kind != ast.PrivateName || slices.Contains(classes, as.declaredPrivate[inner.Var()]):
		case len(classes) == 0:
			as.makeStray(inner)
		default:
			class, key := draft.Last(classes), *inner
			class.Append(as.Property(ast.Field, &key, nil, nowhere))
			grow.Put(&as.declaredPrivate, inner.Var(), class)
			as.strayPrivateNames++
		}
		return true
	})
}

func (as *assembler) makeStray(name *node) {
	name.Kind = ast.String
	name.SetText(name.Var().Name)
	name.SetVar(nil)
	as.strayPrivateNames++
}
