package transpiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// moduleRoles are the helpers that CommonJS needs for some imports and exports, so that they are no fault where they stay.
var moduleRoles = []helper.Role{
	helper.ImportDefault, helper.ImportStar, helper.ToESM, helper.ToCommonJS, helper.ExportGetters, helper.ExportAccessors,
	helper.ExportStar, helper.ReExport,
}

// NameHelpers names the helpers that stay by what they do, once the names that a build destroyed are cleared.
func (u *Undoer) NameHelpers() {
	if u == nil {
		return
	}
	for holder, known := range u.j.helpers {
		if v, isVariable := holder.(*ast.Variable); isVariable && v.Name == "" {
			v.Name, v.Source = "__"+string(known.Role), ast.InferredName
			v.Reason = "its code is that of a helper of " + known.Tools
		}
	}
}

// Remains names the helpers that are still called, for the comment at the top.
func (u *Undoer) Remains() []string {
	if u == nil || len(u.j.helpers) == 0 {
		return nil
	}
	remaining := map[string]bool{}
	u.j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		if role := u.j.roleOf(n.Callee()); role != "" && !slices.Contains(moduleRoles, role) {
			remaining[string(role)] = true
		}
		return nil
	})
	if len(remaining) == 0 {
		return nil
	}
	return []string{"calls of a transpiler's helpers (" + strings.Join(slices.Sorted(maps.Keys(remaining)), ", ") + ")"}
}
