package transpiler

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// classWrappers drops the function around a class once that holds nothing else.
func (j *job) classWrappers() {
	j.rewrite(func(call *ast.Node, _ ast.Place) *ast.Node {
		f := call.Callee().Func()
		if !call.Is(ast.Call) || !call.Callee().Is(ast.Closure) || !isPlainFunction(f) || f.Self != nil || hasSpread(call.Args()) {
			return nil
		}
		list := f.Body.Statements()
		class := returned(only(f.Body))
		if f.Arrow && class.Is(ast.Closure) && j.made[class.Func()] && len(f.Params)+len(call.Args()) == 0 {
			return class
		}
		if len(list) == 2 && list[0].Is(ast.DeclareClass) && returned(list[1]).IsVariable(list[0].Var()) {
			class = list[0]
		}
		if !isClass(class) || !j.madeClasses[class.Func()] || len(f.Params) != len(call.Args()) || len(f.Params) > 1 {
			return nil
		}
		if sameThisHas(dependsOnCall, class) && !f.Arrow {
			return nil
		}
		if len(f.Params) == 1 {
			if !isSame(class.Heritage(), f.Params[0]) || j.reads(f.Params[0].Var()) != 1 {
				return nil
			}
			class.SetHeritage(call.Arg(0))
		}
		if base := class.Heritage(); j.calls(base, helper.WrapNativeSuper, 1, 1) {
			class.SetHeritage(base.Arg(0))
		}
		class.Kind = ast.Class
		return class
	})
}

// classNames gives a class one variable, and declares it by that.
func (j *job) classNames() {
	redeclared := map[*ast.Variable]bool{}
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		if hoisted := j.hoistClass(list[index]); hoisted != nil {
			return index, index + 1, []*ast.Node{hoisted, list[index]}
		}
		if with = j.declaredClass(list[index], at, redeclared); with != nil {
			return index, index + 1, with
		}
		if j.dropsAlias(list, index) {
			return index, index + 1, nil
		}
		return 0, 0, nil
	})
	if len(redeclared) > 0 {
		j.dropStatements(func(n *ast.Node) bool { return isBareDeclaration(n) && redeclared[n.Target().Var()] })
	}
}

// hoistClass takes `C = class {}` out of the statement that gives it its first static field.
func (j *job) hoistClass(statement *ast.Node) *ast.Node {
	n := expressionOf(statement)
	first := cmp.Or(n.Arg(0), n.Target().Object())
	if _, class := assignedVariable(first); !class.Is(ast.Class) {
		return nil
	}
	return j.hoist(statement, func(n *ast.Node) bool { return n == first })
}

// declaredClass makes `class C {}; exports.C = C` of `const C = exports.C = class {}`.
func (j *job) declaredClass(statement *ast.Node, at ast.Place, redeclared map[*ast.Variable]bool) []*ast.Node {
	var targets []*ast.Node
	target, class := assigned(statement)
	for ; target != nil; target, class = assigned(class) {
		if targets = append(targets, target); !class.IsOp(ast.Assign, ast.NoOp) {
			break
		}
	}
	holder := slices.IndexFunc(targets, func(n *ast.Node) bool { return n.Is(ast.Identifier) })
	isExport := func(n *ast.Node) bool {
		return n.Is(ast.Identifier) || n.Object().Is(ast.Identifier) && isKnownString(n.Key())
	}
	if !class.Is(ast.Class) || holder < 0 || statement.Has(ast.Exported) || !every(targets, isExport) {
		return nil
	}
	v, own := targets[holder].Var(), class.Var()
	isLowered := j.madeClasses[class.Func()] || len(targets) > 1 || !hasAuthorsName(v) || own != nil && own.Name == v.Name
	if !isLowered || !j.canDeclareHere(v, statement, at) || own != nil && !j.local(own).IsConstant() {
		return nil
	}
	if own != nil {
		renameUses(own, v, class)
		takeName(v, own)
	}
	if class.Kind = ast.DeclareClass; own != nil && own.Name == "_"+v.Name { // which tools add to the author's name
		class.Func().Name = v.Name
	}
	with := one(class.Named(v))
	for index, target := range slices.Backward(targets) {
		switch {
		case index == holder:
		case index == 0 && statement.Is(ast.Declare):
			with = append(with, declare(statement.Op, target, use(v, class)))
		default:
			with = append(with, ast.NewStatement(assign(target, use(v, class))))
		}
	}
	if !statement.Is(ast.Declare) || holder > 0 {
		redeclared[v] = true
	}
	return with
}

// takeName gives a variable the name of another that goes, if that is the better one.
func takeName(v, from *ast.Variable) {
	if hasAuthorsName(from) && !hasAuthorsName(v) || v.Source == ast.MadeUp && from.Source != ast.MadeUp {
		v.Name, v.Source, v.Reason, v.ReadOnly = from.Name, from.Source, from.Reason, from.ReadOnly
	}
}

// canDeclareHere reports whether a variable that a statement sets can be lexical, and declared by it.
func (j *job) canDeclareHere(v *ast.Variable, statement *ast.Node, at ast.Place) bool {
	b := j.local(v)
	if !b.IsConstant() || b.Declarations != 1 || b.Scope.Function != at.In || b.Node != statement && !isBareDeclaration(b.Node) {
		return false
	}
	if b.Node == statement && b.Keyword != scope.Var {
		return true
	}
	for u := range b.Uses() {
		if u.Access&scope.Writes != 0 {
			break
		}
		if u.Access&scope.Reads != 0 && u.Scope.Function == at.In {
			return false
		}
	}
	return at.Parent == nil && b.Scope.Kind == scope.Body
}

// dropsAlias reads a class in place of a variable that is given it soon after its declaration.
func (j *job) dropsAlias(list []*ast.Node, index int) bool {
	alias, value := assignedVariable(list[index])
	if !value.Is(ast.Identifier) {
		return false
	}
	class, b := j.local(value.Var()), j.local(alias)
	if !class.IsConstant() || !b.IsConstant() || !class.Node.Is(ast.DeclareClass) || !slices.Contains(list[:index], class.Node) {
		return false
	}
	isAuthors := hasAuthorsName(alias) && class.Variable.Name != "_"+alias.Name
	if isAuthors || j.gone[alias] != 0 || !isVisibleFrom(class.Scope, b) || b.Keyword == scope.Parameter {
		return false
	}
	for u := range b.Uses() {
		if u.Access == scope.Reads {
			u.Node.SetVar(class.Variable)
		}
	}
	if j.gone[alias] = b.Reads; hasAuthorsName(alias) {
		takeName(class.Variable, alias)
		class.Node.Func().Name = alias.Name
	}
	j.loose[alias] = true
	return true
}
