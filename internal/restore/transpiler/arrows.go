package transpiler

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

func holdsOnlyThis(b *scope.Binding) bool {
	for u := range b.Uses() {
		if _, value := assigned(u.Parent); u.Access&scope.Writes != 0 && !value.Is(ast.This) {
			return false
		}
	}
	return true
}

// arrows reads `this` in place of a variable that keeps it, and makes arrows of the functions in between.
func (j *job) arrows() {
	var aliases []*scope.Binding
	for _, b := range j.Scopes().Bindings {
		if b.Reads > 0 && b.IsConstant() && b.Value().Is(ast.This) && !hasAuthorsName(b.Variable) && isSetFirst(b) {
			aliases = append(aliases, b)
		}
	}
	if len(aliases) == 0 {
		return
	}
	canBeArrow := map[*ast.Function]bool{}
	j.eachFunction(func(f *ast.Function, at ast.Place) bool {
		canBeArrow[f] = f.Arrow || j.canBeArrow(f, at)
		return false
	})
	for _, b := range aliases {
		for u := range b.Uses() {
			if u.Access == scope.Reads && j.makeArrows(u.Scope, b.Scope.Function, canBeArrow) {
				u.Node.Become(ast.Make(ast.This).From(u.Node))
				j.loose[b.Variable] = true
				j.Changed()
			}
		}
	}
}

// isSetFirst reports whether a variable's one write is a statement of its function's body, and comes before its reads.
func isSetFirst(b *scope.Binding) bool {
	write := writeOf(b)
	if write.Scope.Kind != scope.Body || write.Scope.Function != b.Scope.Function {
		return false
	}
	for _, statement := range write.Scope.Node.Statements()[:min(len(write.Scope.Node.Statements()), maxLookBack)] {
		if statement == write.Parent || expressionOf(statement) == write.Parent {
			return !isAfterOtherUse(b, statement)
		}
	}
	return false
}

func (j *job) canBeArrow(f *ast.Function, at ast.Place) bool {
	if at.Parent == nil || at.Parent.Kind == ast.Block || at.Parent.IsMethod() || f.Generator || !j.made[f] && !j.isLoweredToES5(f) {
		return false
	}
	isConstructed := at.Parent.Is(ast.New) && at.Part == ast.CalleePart || at.Part == ast.HeritagePart
	if v, _ := assignedVariable(at.Parent); v != nil {
		isConstructed = j.local(v) == nil || isUsedAsConstructor(j.local(v))
	}
	dependsOnItself := func(n *ast.Node) bool { return dependsOnCall(n) || scope.IsDirectEval(n) }
	namesItself := f.Self != nil && j.reads(f.Self) != 0
	return !isConstructed && !namesItself && !hasRepeatedName(f.Params) && !sameThisHas(dependsOnItself, codeOf(f)...)
}

func isUsedAsConstructor(b *scope.Binding) bool {
	for u := range b.Uses() {
		isTested := u.Parent.IsOp(ast.Binary, ast.InstanceOf) && u.Parent.Right() == u.Node
		if u.Parent.Is(ast.New) && u.Parent.Callee() == u.Node || isMember(u.Parent, "prototype") || isTested {
			return true
		}
	}
	return false
}

// makeArrows gives a scope the `this` of a function around it, if it can.
func (j *job) makeArrows(from *scope.Scope, owner *ast.Function, canBeArrow map[*ast.Function]bool) bool {
	var between []*ast.Function
	for at := from; at.Function != owner || at.Kind == scope.Field; at = at.Parent {
		if !canBeArrow[at.Function] || at.Kind == scope.Field {
			return false
		}
		between = append(between, at.Function)
	}
	for _, f := range between {
		if f.Arrow = true; f.Self != nil {
			f.Self, f.Name = nil, ""
		}
	}
	return true
}
