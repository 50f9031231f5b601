package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// temporaries drops the loose variables that nothing reads, and puts the value of one that the next statement
// reads in the place of that read.
func (j *job) temporaries() {
	if j.copies(); len(j.loose) == 0 {
		return
	}
	isUnread := func(n *ast.Node) bool { return n.Is(ast.Identifier) && j.loose[n.Var()] && j.reads(n.Var()) == 0 }
	dropped := map[*ast.Variable]int32{} // writes
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if target, value := assigned(n); n.Kind == ast.Assign && isUnread(target) {
			dropped[target.Var()]++
			return asValue(value, at)
		}
		return j.shortenSequence(n, at, dropped)
	})
	j.rewriteLists(func(list []*ast.Node, index int, _ ast.Place) (start, end int, with []*ast.Node) {
		switch n := list[index]; {
		case n.Kind == ast.Declare && n.Value() != nil && n.Op <= ast.Const && isUnread(n.Target()):
			if dropped[n.Target().Var()]++; j.local(n.Target().Var()).Writes > 1 {
				with = one(declare(n.Op, n.Target(), nil))
			}
			if !isInert(n.Value()) {
				with = append(with, ast.NewStatement(n.Value()))
			}
			return index, index + 1, with
		case n.Kind == ast.Expression && isInert(n.Value()):
			j.forget(n.Value())
			return index, index + 1, nil
		case n.Kind == ast.Expression && n.Value().Is(ast.Sequence):
			return index, index + 1, asStatements(n.Value().Elements())
		}
		return j.inlineBefore(list, index, dropped)
	})
	j.dropStatements(func(n *ast.Node) bool {
		return isBareDeclaration(n) && isUnread(n.Target()) && j.local(n.Target().Var()).Writes == dropped[n.Target().Var()]
	})
}

// copies reads the original in place of a loose variable that only copies one that never changes.
func (j *job) copies() {
	for _, b := range j.Scopes().Bindings {
		value := b.Value()
		if b.IsConstant() && j.isCopyOfFixture(b, value) {
			j.loose[b.Variable] = true
		}
		if !j.loose[b.Variable] || b.Reads == 0 || !b.IsConstant() || !j.isOriginalOf(b, value) {
			continue
		}
		for u := range b.Uses() {
			if u.Access == scope.Reads {
				u.Node.SetVar(value.Var())
				j.gone[b.Variable]++
				j.gone[value.Var()]--
				j.Changed()
			}
		}
	}
}

// isCopyOfFixture reports whether a variable without a name is given a helper, a class or the source of a rest.
// Tools make such copies to keep an order.
func (j *job) isCopyOfFixture(b *scope.Binding, value *ast.Node) bool {
	original := j.local(value.Var())
	if !value.Is(ast.Identifier) || hasAuthorsName(b.Variable) || b.Captured || !original.IsConstant() {
		return false
	}
	mayBeClass := original.Value().SpellsFunction() && j.has(helper.ClassCallCheck, helper.DefineMembers)
	return j.holdsHelper[value.Var()] || isClass(original.Value()) || mayBeClass || j.givesRest(b)
}

func (j *job) givesRest(b *scope.Binding) bool {
	for u := range b.Uses() {
		if j.calls(u.Parent, helper.Rest, 2, 2) {
			return true
		}
	}
	return false
}

// isOriginalOf reports whether a value is a variable that is set before its copy, and can be seen wherever that is read.
func (j *job) isOriginalOf(copied *scope.Binding, value *ast.Node) bool {
	if isArguments(value) {
		return !copied.Captured && writeOf(copied).Scope.Function == copied.Scope.Function
	}
	if !value.Is(ast.Identifier) || j.gone[copied.Variable] != 0 || j.gone[value.Var()] > 0 {
		return false
	}
	original := j.local(value.Var())
	if !original.IsConstant() || original.Keyword == scope.Var && !j.holdsHelper[value.Var()] || original.Keyword == scope.BlockFunction {
		return false
	}
	if original.Keyword == scope.Let && original.Node.Value() == nil || copied.Captured && original.Scope.Kind == scope.Block {
		return false
	}
	for u := range copied.Uses() {
		if u.Access == scope.Reads && (!isAfterWrite(copied, u) || !original.Scope.Contains(u.Scope)) {
			return false
		}
	}
	return true
}

// isAfterWrite holds unless a use is the first of its variable, declarations without a value aside.
func isAfterWrite(b *scope.Binding, u scope.Use) bool {
	for first := range b.Uses() {
		if first.Access != scope.Declares {
			return first.Node != u.Node
		}
	}
	return true
}

// asValue keeps a member that takes the place of a callee from giving the call its `this`.
func asValue(value *ast.Node, at ast.Place) *ast.Node {
	if at.IsCallee() && (value.Is(ast.Member) || value.Is(ast.Chain) || value.IsGlobal("eval")) {
		return ast.Make(ast.Sequence, ast.NewNumber(0).From(value), value).From(value)
	}
	return value
}

// shortenSequence does for the elements of a comma expression what is done for statements.
func (j *job) shortenSequence(n *ast.Node, at ast.Place, dropped map[*ast.Variable]int32) *ast.Node {
	if !n.Is(ast.Sequence) || len(n.Elements()) > maxLookBack {
		return nil
	}
	list, elements := asStatements(n.Elements()), slices.Clone(n.Elements())
	for index := len(list) - 1; index > 0; index-- {
		if start, end, _ := j.inlineBefore(list, index, dropped); end > 0 {
			elements, index = slices.Delete(elements, start, end-1), start
		}
	}
	isLeftOver := func(element *ast.Node) bool {
		return element != last(n.Elements()) && (element.Is(ast.Identifier) || element.Is(ast.This) || element.Is(ast.Undefined)) &&
			isInert(element)
	}
	if elements = slices.DeleteFunc(elements, isLeftOver); len(elements) == len(n.Elements()) {
		return nil
	}
	if len(elements) == 1 {
		return asValue(elements[0], at)
	}
	n.SetElements(elements)
	return n
}

// isInert reports whether an expression is a value that was only there to be kept in a temporary.
func isInert(n *ast.Node) bool {
	return isCollection(n) || isSuperMirror(n) || n.Kind != ast.String && effect.IsPure(n)
}

// inlineBefore moves the values of the temporaries that are set just before a statement into it.
func (j *job) inlineBefore(list []*ast.Node, index int, dropped map[*ast.Variable]int32) (start, end int, with []*ast.Node) {
	var kept []*ast.Node
	start = index
	for before := index - 1; before >= 0 && index-before < maxLookBack; before-- {
		if isBareDeclaration(list[before]) {
			kept = append(one(list[before]), kept...)
			continue
		}
		v, value := assignedVariable(list[before])
		if !j.loose[v] || j.reads(v) != 1 || j.local(v).Writes != 1 {
			break
		}
		read := j.firstRead(list[index], v, value)
		if read == nil {
			break
		}
		read.Become(value)
		j.madeNodes[read] = j.madeNodes[value]
		j.gone[v]++
		dropped[v]++
		start, with = before, kept
	}
	if start == index {
		return 0, 0, nil
	}
	return start, index + 1, append(with[:len(with):len(with)], list[index])
}

// maxLookBack bounds the statements that are searched for what belongs to a later one.
const maxLookBack = 64

// firstRead finds the read of a variable that a statement makes before it does anything that a value, if it were
// evaluated there instead, could notice or change.
func (j *job) firstRead(statement *ast.Node, v *ast.Variable, value *ast.Node) *ast.Node {
	var found *ast.Node
	j.inOrder(statement, value, func(n, parent *ast.Node) bool {
		if !n.IsVariable(v) {
			return false
		}
		// As a callee a member would give `this`, and under `typeof` an unknown global would not throw.
		changesMeaning := parent.Callee() == n && (value.Is(ast.Member) || value.Is(ast.Chain) || value.IsGlobal("eval")) ||
			parent.Is(ast.Unary) && (parent.Op == ast.Delete || parent.Op == ast.TypeOf && value.Is(ast.Identifier))
		if !changesMeaning {
			found = n
		}
		return true
	})
	return found
}

// inOrder offers a statement's expressions to stops in the order of evaluation, for as long as moved could be
// evaluated there as well as before the statement.
func (j *job) inOrder(statement, moved *ast.Node, stops func(n, parent *ast.Node) bool) {
	o := order{j, moved, stops}
	switch statement.Kind {
	case ast.Expression, ast.Declare, ast.Return, ast.Throw:
		o.passes(statement.Value(), statement)
	case ast.If, ast.Switch:
		o.passes(statement.First(), statement)
	case ast.ForOf, ast.ForIn:
		o.passes(statement.Object(), statement)
	}
}

type order struct {
	*job
	moved *ast.Node
	stops func(n, parent *ast.Node) bool
}

func (o order) passes(n, parent *ast.Node) bool {
	if n == nil {
		return true
	}
	if o.stops(n, parent) {
		return false
	}
	switch n.Kind {
	case ast.Identifier:
		return o.isSteady(n.Var())
	case ast.This:
		return !sameThisHas(func(n *ast.Node) bool { return n.Is(ast.Super) }, o.moved)
	case ast.Closure, ast.Super, ast.PrivateName, ast.Hole:
		return true
	case ast.Conditional, ast.Chain:
		o.passes(n.First(), n)
		return false
	case ast.Assign:
		if target := n.Target(); target.Is(ast.Member) && (!o.all(target) || n.Op != ast.NoOp) {
			return false
		}
		if n.Op == ast.NoOp || !n.Op.IsLogical() && n.Target().Is(ast.Identifier) && o.isSteady(n.Target().Var()) {
			o.passes(n.Value(), n)
		}
		return false
	case ast.Update:
		if n.Target().Is(ast.Member) {
			o.all(n.Target())
		}
		return false
	case ast.Class, ast.TaggedTemplate:
		return false
	}
	if n.Has(ast.Optional) || n.Is(ast.Binary) && n.Op.IsLogical() {
		o.passes(n.First(), n)
		return false
	}
	if n.Is(ast.Template) {
		return o.passes(nth(n.Elements(), 1), n) && len(n.Elements()) == 1
	}
	return o.all(n) && (doesNothingItself(n, parent) || n.Is(ast.Member) && o.madeNodes[n])
}

func (o order) all(n *ast.Node) bool {
	for _, part := range n.Parts() {
		if !o.passes(part, n) {
			return false
		}
	}
	return true
}

// doesNothingItself also holds for the methods by which lowered code calls and joins, which the source does not have.
func doesNothingItself(n, parent *ast.Node) bool {
	switch n.Kind {
	case ast.Member:
		isPlumbing := n.HasKey("call") || n.HasKey("apply") || n.HasKey("bind") || n.HasKey("concat")
		return isPlumbing && (parent.Callee() == n || isMember(parent, "apply"))
	case ast.Property:
		return !n.Has(ast.Computed)
	}
	return n.Kind.IsLiteral() || n.Kind == ast.Array || n.Kind == ast.Object || n.Kind == ast.Sequence || n.Kind == ast.RegExp
}

// isSteady reports whether a variable has the same value before and after the moved code.
func (o order) isSteady(v *ast.Variable) bool {
	b := o.Scopes().Of(v)
	switch {
	case b == nil:
		return o.loose[v]
	case b.Scope == nil:
		return b.Writes == 0
	case b.IsExposed() || b.Captured && b.Writes > 1 && !o.holdsHelper[v]:
		return false
	}
	isWritten := false
	walkOwn(o.moved, func(n *ast.Node) bool {
		ast.EachTarget(n.Target(), func(target *ast.Node) { isWritten = isWritten || target.IsVariable(v) })
		return !isWritten
	})
	isSetElsewhere := b.Captured && b.Keyword != scope.Const && b.Writes == 1 && writeOf(b).Scope.Function != b.Scope.Function
	return !isWritten && !isSetElsewhere
}

// hoist takes the first expression that wanted accepts out of a statement, if nothing comes before it. An assignment
// leaves its variable behind, and anything else gets a new one.
func (j *job) hoist(statement *ast.Node, wanted func(*ast.Node) bool) (hoisted *ast.Node) {
	var candidate *ast.Node
	walkOwn(statement, func(n *ast.Node) bool {
		if candidate == nil && !n.Kind.IsStatement() && wanted(n) {
			candidate = n
		}
		return candidate == nil && n.Kind != ast.Block
	})
	_, value := assigned(statement)
	standsAlone := expressionOf(statement) == candidate || value == candidate && !value.Is(ast.Assign)
	if candidate == nil || standsAlone {
		return nil
	}
	j.inOrder(statement, candidate, func(n, _ *ast.Node) bool {
		switch v, _ := assignedVariable(n); {
		case n != candidate:
		case v != nil:
			hoisted = ast.NewStatement(n.Shallow())
			n.Become(n.Target().Shallow())
			j.gone[v]--
		default:
			hoisted = declare(ast.Const, use(new(ast.Variable), n), n.Shallow())
			n.Become(hoisted.Target().Shallow())
		}
		return hoisted != nil
	})
	return hoisted
}
