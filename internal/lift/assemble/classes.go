package assemble

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// dropDirectives leaves it to the class to make all in it strict.
func dropDirectives(class *node) {
	ast.Walk(class, func(n *node) bool {
		if n.Kind == ast.Closure {
			n.Func().UseStrict = false
		}
		return n.Kind != ast.Closure && (n.Kind != ast.Class || n == class)
	})
}

func rename(in *node, sameAs map[*ast.Variable]*ast.Variable) {
	ast.Walk(in, func(n *node) bool {
		if to := sameAs[n.Var()]; to != nil {
			n.SetVar(to)
		}
		return true
	})
}

// declareClass makes `class A {}` of `let A = class A {}`, unless the class uses the outer A.
func declareClass(declaration *node) {
	target, class := declaration.Target(), declaration.Value()
	isGuessed := target.Kind == ast.Identifier && draft.IsRegister(target.Var())
	hasItsName := target.Kind == ast.Identifier && target.Var().Name != "" && target.Var().Name == class.Func().Name
	mayBeLet := declaration.Op == ast.Let || isGuessed && declaration.Op == ast.Const
	if !hasItsName || !mayBeLet {
		return
	}
	usesOuter := false
	ast.Walk(class, func(n *node) bool {
		// An eval would find the name that a declaration gives the class for itself.
		isEval := class.Var() == nil && n.Kind == ast.Identifier && n.Var().Name == "eval"
		usesOuter = usesOuter || isEval || n.Var() == target.Var()
		return !usesOuter
	})
	if usesOuter {
		return
	}
	if class.Var() != nil {
		rename(class, map[*ast.Variable]*ast.Variable{class.Var(): target.Var()})
	}
	*declaration = *class
	declaration.Kind = ast.DeclareClass
	declaration.SetVar(target.Var())
}

// finishClass puts all members in order, now that the initializers are decompiled.
func (as *assembler) finishClass(class *unit.Class) {
	constructor := as.Infos[class.Constructor]
	lists := [][]unit.Member{nil, as.fields(class, class.Instance, false), as.fields(class, class.Static, true), nil, class.PrivateMethods}
	for _, m := range class.Members {
		if m.Function >= 0 {
			lists[3] = append(lists[3], m)
		}
	}
	if !constructor.DefaultConstructor {
		closure := as.Make(ast.Closure, class.Node.Origin.Offset)
		closure.SetFunc(as.Functions[class.Constructor])
		key := as.Text("constructor", class.Node.Origin.Offset)
		lists[0] = []unit.Member{{Node: as.Property(ast.Method, key, closure, class.Node.Origin.Offset), Position: as.constructorPosition(class)}}
	}
	slices.SortStableFunc(lists[4], func(x, y unit.Member) int { return int(x.Position - y.Position) })
	lists[0], lists[2] = lists[2], lists[0]
	class.Node.SetParts(append(class.Node.Parts()[:1:1], mergeMembers(lists)...))
}

// constructorPosition is that of its parameters. Some versions give it the class's range.
func (as *assembler) constructorPosition(class *unit.Class) int32 {
	return max(as.Cache.Functions[class.Constructor].Start, as.Results[class.Constructor].FirstPosition)
}

// mergeMembers goes by the positions in the source, as far as the order of computed keys allows.
func mergeMembers(lists [][]unit.Member) (merged []*node) {
	nextKey := func(list []unit.Member) int {
		for _, m := range list {
			if m.Computed > 0 {
				return m.Computed
			}
		}
		return 0
	}
	keys := make([]int, len(lists))
	for k, list := range lists {
		keys[k] = nextKey(list)
	}
	for {
		best := -1
		for k, list := range lists {
			isTooEarly := len(list) > 0 && list[0].Computed > 0 && slices.ContainsFunc(keys, func(key int) bool { return key > 0 && key < list[0].Computed })
			if len(list) > 0 && !isTooEarly && (best < 0 || list[0].Position < lists[best][0].Position) {
				best = k
			}
		}
		if best < 0 {
			return merged
		}
		m := lists[best][0]
		if merged, lists[best] = append(merged, m.Node), lists[best][1:]; m.Computed > 0 {
			keys[best] = nextKey(lists[best])
		}
	}
}

// fields takes the members from an initializer, and gives computed ones their keys.
func (as *assembler) fields(class *unit.Class, initializer int, static bool) (fields []unit.Member) {
	if initializer < 0 {
		return nil
	}
	fields = as.Results[initializer].Fields
	if failure := as.Results[initializer].Failure; failure != "" {
		fields = []unit.Member{as.failedField(initializer, failure, static)}
	}
	keys := map[*ast.Variable]unit.Member{}
	for _, m := range class.Members {
		keys[m.Key] = m
	}
	for k := range fields {
		field := &fields[k]
		if key, ok := keys[field.Key]; ok && field.Key != nil {
			field.Node.SetKey(key.Node.Key())
			field.Computed = key.Computed
		} else if field.Key != nil {
			field.Node.SetKey(as.Identifier(field.Key, nowhere))
		}
		if static {
			field.Node.Flags |= ast.Static
		}
	}
	return fields
}

// failedField stands for all the fields of an initializer that was given up.
func (as *assembler) failedField(initializer int, failure string, static bool) unit.Member {
	f := as.Functions[initializer]
	closure := as.Make(ast.Closure, ast.NoOffset)
	closure.SetFunc(&ast.Function{Index: initializer, Parent: f, Arrow: true, Strict: true, Body: as.failedBody(initializer, failure)})
	field := as.Property(ast.Field, as.Text("notDecompiled", ast.NoOffset), as.Make(ast.Call, ast.NoOffset, closure), ast.NoOffset)
	field.SetFunc(f)
	return unit.Member{Node: field, Function: -1, Position: -1}
}
