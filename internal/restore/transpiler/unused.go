package transpiler

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// unusedHelpers drops the definitions of the helpers that no other code reaches.
func (j *job) unusedHelpers() {
	if len(j.holdsHelper) == 0 {
		return
	}
	needs := map[*ast.Variable][]*ast.Variable{} // by nil, what the program needs
	isDefined := false
	var visit func(n *ast.Node, in *ast.Variable)
	visit = func(n *ast.Node, in *ast.Variable) {
		ast.Walk(n, func(part *ast.Node) bool {
			if v := j.helperDefinedBy(part); v != nil && in == nil {
				isDefined = true
				visit(part, v)
				return false
			}
			if part.Kind == ast.Identifier && j.holdsHelper[part.Var()] {
				needs[in] = append(needs[in], part.Var())
			}
			return true
		})
	}
	if visit(j.Main.Body, nil); !isDefined {
		return
	}
	isNeeded := map[*ast.Variable]bool{}
	for queue := slices.Clone(needs[nil]); len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !isNeeded[v] {
			isNeeded[v], queue = true, append(queue, needs[v]...)
		}
	}
	j.dropStatements(func(n *ast.Node) bool {
		v := j.helperDefinedBy(n)
		return v != nil && !isNeeded[v]
	})
}

// helperDefinedBy returns the variable that a statement declares or fills, if that holds a helper.
func (j *job) helperDefinedBy(n *ast.Node) *ast.Variable {
	var v *ast.Variable
	switch n.Kind {
	case ast.DeclareFunction:
		v = n.Var()
	case ast.Declare:
		v = n.Target().Var()
	case ast.Expression:
		if v, _ = assignedVariable(n); v == nil {
			v = helper.AttachedTo(n.Value())
		}
	}
	// Other files can use an export, and a global that has no tool's name.
	if v == nil || !j.holdsHelper[v] || n.Has(ast.Exported) || v.Fixed && !isToolsGlobal(v.Name) {
		return nil
	}
	return v
}

// isToolsGlobal reports whether a script's helper has the name that its tool gave it, and so to each other script too.
func isToolsGlobal(name string) bool {
	others := []string{"asyncGeneratorStep", "ownKeys", "AsyncFromSyncIterator", "AsyncGenerator"}
	return strings.HasPrefix(name, "_") || slices.Contains(others, name)
}

// dropStatements takes statements out of every list, and out of the heads of loops.
func (j *job) dropStatements(goes func(*ast.Node) bool) {
	j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		switch init := n.Init(); {
		case n.Kind == ast.Block && slices.ContainsFunc(n.Statements(), goes):
			n.SetStatements(slices.DeleteFunc(n.Statements(), goes))
		case init.Is(ast.Declare) && goes(init), init.Is(ast.Block) && len(init.Statements()) == 0:
			n.SetInit(nil)
		default:
			return nil
		}
		return n
	})
}

// dropFunctions takes out the declarations of some functions.
func (j *job) dropFunctions(spent map[*ast.Variable]bool) {
	if len(spent) > 0 {
		j.dropStatements(func(n *ast.Node) bool { return n.Is(ast.DeclareFunction) && spent[n.Var()] })
	}
}

// writeOf returns the one use that writes to a variable.
func writeOf(b *scope.Binding) (write scope.Use) {
	for u := range b.Uses() {
		if u.Access&scope.Writes != 0 {
			return u
		}
	}
	return write
}
