package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// fields moves the definitions that begin a constructor, and those that follow a class, into the class.
func (j *job) fields() {
	j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		if isClass(n) && (j.instanceFields(n) || j.madeClasses[n.Func()] && dropDefaultConstructor(n)) {
			return n
		}
		return nil
	})
	j.rewriteLists(func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node) {
		class := list[index]
		if !class.Is(ast.DeclareClass) {
			return 0, 0, nil
		}
		with = one(class)
		for next := index + 1; next < len(list) && len(with) < maxSettings; next++ {
			if field := j.staticField(class, list[next], isWrapped(class, list, at)); field != nil {
				addField(class, field)
				start, end = index, next+1
			} else if isHoisted(list[next]) || isExportOf(class, list[next]) {
				with = append(with, list[next])
			} else {
				break
			}
		}
		return start, end, slices.DeleteFunc(with, func(n *ast.Node) bool { return end > 0 && slices.Index(list[index:end], n) < 0 })
	})
}

func isWrapped(class *ast.Node, list []*ast.Node, at ast.Place) bool {
	return at.Parent == nil && returned(last(list)).IsVariable(class.Var())
}

func isExportOf(class, statement *ast.Node) bool {
	target, value := assigned(statement)
	isOthers := target.Object().Is(ast.Identifier) && !target.Object().IsVariable(class.Var())
	return isOthers && isKnownString(target.Key()) && value.IsVariable(class.Var())
}

// newField makes one whose value runs in a function of its own, as it does in V8.
func newField(class, key, value *ast.Node, flags ast.Flags) *ast.Node {
	if isUndefined(value) {
		value = nil
	}
	initializer := &ast.Function{Index: class.Func().Index, Strict: true}
	return newProperty(ast.Field, key, value).With(flags).Holding(initializer)
}

// addField puts a field after the others, and before the methods that follow those.
func addField(class, field *ast.Node) {
	makeStrict(field)
	members := slices.Clone(class.Members())
	isSameField := func(n *ast.Node) bool { return n.Key().Is(ast.PrivateName) && n.Key().Var() == field.Key().Var() }
	keepsPlace := func(n *ast.Node) bool { return n.Op == ast.Field && (n.Value() != nil || !n.Key().Is(ast.PrivateName)) }
	if declared := slices.IndexFunc(members, isSameField); declared >= 0 {
		if !slices.ContainsFunc(members[declared:], keepsPlace) {
			class.Members()[declared] = field
			return
		}
		members = slices.Delete(members, declared, declared+1)
	}
	place := len(members)
	for place > 0 && members[place-1].IsMethod() && members[place-1].Op != ast.StaticBlock && !members[place-1].Has(ast.Computed) {
		place--
	}
	class.SetMembers(slices.Insert(members, place, field))
}

// definedField takes apart a statement that defines a property by a helper, or plainly assigns to one.
func (j *job) definedField(statement *ast.Node) (object, key, value *ast.Node, isDefined bool) {
	n := expressionOf(statement)
	switch target, assignedValue := assigned(n); {
	case j.calls(n, helper.DefineProperty, 3, 3), j.calls(n, helper.PublicField, 2, 3):
		object, key, value, isDefined = n.Arg(0), n.Arg(1), n.Arg(2), true
	case target.Is(ast.Member):
		object, key, value, isDefined = target.Object(), target.Key(), assignedValue, j.madeNodes[n]
	case receiverOf(n, "defineProperty").IsGlobal("Object") && len(n.Args()) == 3 && j.hasTSCMark:
		options := optionsOf(n.Arg(2), "enumerable", "configurable", "writable", "value")
		isOrdinary := options["enumerable"].Is(ast.True) && options["configurable"].Is(ast.True) && options["writable"].Is(ast.True)
		if isOrdinary && options["value"] != nil {
			object, key, value, isDefined = n.Arg(0), n.Arg(1), options["value"], true
		}
	}
	isPlain := key.Is(ast.PrivateName) || integer(key) >= 0 ||
		isKnownString(key) && !slices.Contains([]string{"constructor", "prototype", "__proto__"}, key.Text())
	if !isPlain || suspends(value) || ast.Contains(value, needsSloppyCode) {
		return nil, nil, nil, false
	}
	return object, key, value, isDefined
}

// staticField takes a plain assignment only inside the function that tsc puts around a class.
func (j *job) staticField(class, statement *ast.Node, isWrapped bool) *ast.Node {
	object, key, value, isDefined := j.definedField(statement)
	isTSCs := isWrapped && j.madeClasses[class.Func()] && !key.IsString("name") && !key.IsString("length")
	if !object.IsVariable(class.Var()) || !isDefined && !isTSCs || !canBeStaticValue(value) {
		return nil
	}
	return newField(class, key, value, ast.Static)
}

func canBeStaticValue(value *ast.Node) bool {
	return !suspends(value) && !sameThisHas(func(n *ast.Node) bool { return dependsOnCall(n) || scope.IsDirectEval(n) }, value)
}

// firstOwnStatement is the index of the statement that runs just after a constructor's fields; -1 if that is not clear.
func firstOwnStatement(class *ast.Node) int {
	f := class.Func()
	if f == nil || f.Body == nil || !slices.ContainsFunc(class.Members(), isConstructor) {
		return -1
	}
	if class.Heritage() == nil {
		return 0
	}
	calls := 0
	walkSameThis(f.Body, func(n *ast.Node) {
		if isSuperCall(n) {
			calls++
		}
	})
	index := slices.IndexFunc(f.Body.Statements(), func(n *ast.Node) bool { return isSuperCall(expressionOf(n)) })
	if calls != 1 || index < 0 {
		return -1
	}
	return index + 1
}

// instanceFields also takes plain assignments that come before a definition: tsc spells public fields so.
func (j *job) instanceFields(class *ast.Node) bool {
	f, start := class.Func(), firstOwnStatement(class)
	if start < 0 {
		return false
	}
	list := f.Body.Statements()
	var fields, kept []*ast.Node
	count, keptCount, end := 0, 0, start
	for index := start; index < len(list); index++ {
		if isHoisted(list[index]) || isAliasOfThis(list[index]) {
			kept = append(kept, list[index])
			continue
		}
		object, key, value, isDefined := j.definedField(list[index])
		if !object.Is(ast.This) || !j.canBeInstanceValue(f, value) || key.Is(ast.PrivateName) && !isDefined {
			break
		}
		if fields = append(fields, newField(class, key, value, 0)); isDefined {
			count, keptCount, end = len(fields), len(kept), index+1
		}
	}
	for _, field := range fields[:count] {
		addField(class, field)
	}
	if count == 0 {
		return false
	}
	f.Body.SetStatements(slices.Concat(list[:start], kept[:keptCount], list[end:]))
	dropDefaultConstructor(class)
	return true
}

// dropDefaultConstructor reports whether the class had one that does nothing.
func dropDefaultConstructor(class *ast.Node) bool {
	f := class.Func()
	if f.Body == nil || !isDefaultConstructor(f, class.Heritage() != nil) {
		return false
	}
	class.SetMembers(slices.DeleteFunc(class.Members(), isConstructor))
	f.Params, f.Body = nil, nil
	return true
}

func (j *job) canBeInstanceValue(constructor *ast.Function, value *ast.Node) bool {
	needsConstructor := func(n *ast.Node) bool { return isArguments(n) || n.Is(ast.NewTarget) || scope.IsDirectEval(n) }
	return !j.namesLocalsOf(constructor, value) && !sameThisHas(needsConstructor, value)
}
