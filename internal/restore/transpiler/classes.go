package transpiler

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// draft is a lowered class that has been read. The tree stays as it is until it is made.
type draft struct {
	// site declares the constructor, or is the call that is given it.
	site     *ast.Node
	function *ast.Function
	// names are the variables that hold the constructor.
	names   []*ast.Variable
	base    *ast.Node
	members []*ast.Node
	// spent are the statements that go, and returning is one that is to return the class.
	spent     []*ast.Node
	returning *ast.Node
	// emptied are the lists of members that variables hold.
	emptied []*ast.Node
	// isChecked says that a helper shows it to be a class.
	isChecked bool
	body      *construction
	// caller holds the function by which Babel called the base before 7.23.
	caller *ast.Variable
	// isExposed says that an heir in another file may call it, as tsc's do.
	isExposed bool
	// holder is the variable that the function around it gives it to.
	holder *ast.Variable
}

func (d *draft) isNamedBy(n *ast.Node) bool {
	return n.Is(ast.Identifier) && slices.Contains(d.names, n.Var())
}

// classes makes classes of constructor functions and the statements that give them their members.
func (j *job) classes() {
	var drafts []*draft
	var bases []*ast.Node // of what may be ES5 heirs
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		switch {
		case n.Kind == ast.Block:
			drafts = append(drafts, j.draftsIn(n.Statements(), at)...)
		case j.mayInherit(n):
			bases = append(bases, n.Arg(1))
		case inheritedBy(n) != nil:
			bases = append(bases, inheritedBy(n))
		case j.called(n) == helper.CreateClass && n.Arg(0).Is(ast.Closure):
			d := &draft{site: n, function: n.Arg(0).Func(), names: []*ast.Variable{n.Arg(0).Func().Self}}
			if j.readCreation(d, n) && j.isWhole(d, at.In) {
				drafts = append(drafts, d)
			}
		}
		return nil
	})
	isSpent := map[*ast.Node]bool{}
	for _, d := range j.withoutCalledBases(drafts, bases) {
		j.makeClass(d)
		for _, statement := range d.spent {
			isSpent[statement] = true
		}
	}
	if len(isSpent) > 0 {
		j.dropStatements(func(n *ast.Node) bool { return isSpent[n] })
	}
}

func (j *job) draftsIn(list []*ast.Node, at ast.Place) (drafts []*draft) {
	for index, n := range list {
		d := &draft{site: n, function: n.Func(), names: []*ast.Variable{n.Var()}}
		if v, value := assignedVariable(n); value.Is(ast.Closure) {
			d.function, d.names = value.Func(), []*ast.Variable{v, value.Func().Self}
		} else if !n.Is(ast.DeclareFunction) {
			continue
		}
		if !isPlainFunction(d.function) || d.function.Arrow || j.isHelperCode[d.function] || !j.local(d.names[0]).IsConstant() {
			continue
		}
		j.readStatements(d, list, index)
		isWrapped := at.Parent == nil && at.In != j.Main && (d.returning != nil || d.isNamedBy(returned(last(list))))
		// tsc has no helper for a plain class, so only the function around it shows one.
		isTSCs := isWrapped && j.isLoweredByTSC(at.In) && (d.function.Strict || j.moduleOf(at.In).hasTSCHelper) && j.isCalledAtOnce(at.In)
		if (d.isChecked || isTSCs || j.checksCall(d)) && j.isWhole(d, at.In) {
			if isWrapped {
				d.holder = j.holderOfResult(at.In)
				d.isExposed = isTSCs && j.HasOtherFiles && j.mayBeExported(d.holder)
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func (j *job) readStatements(d *draft, list []*ast.Node, index int) {
	for before := index - 1; before >= 0 && index-before < maxSettings && d.site.Is(ast.DeclareFunction); before-- {
		if n := list[before]; j.readCaller(d, n) || j.readExtension(d, expressionOf(n)) {
			d.spent = append(d.spent, n)
		} else if !isHoisted(n) {
			break
		}
	}
	for _, n := range list[index+1:] {
		call := cmp.Or(expressionOf(n), returned(n))
		switch {
		case isBareDeclaration(n), isListOfMembers(n):
		case j.called(call) == helper.CreateClass && d.isNamedBy(call.Arg(0)) && j.readCreation(d, call):
			if n.Is(ast.Return) {
				d.returning = n
				return
			}
			d.spent = append(d.spent, n)
		case j.readCaller(d, n), n.Is(ast.Expression) && (len(d.members) == 0 && j.readExtension(d, call) || j.readMember(d, call)):
			d.spent = append(d.spent, n)
		default:
			return
		}
	}
}

func isListOfMembers(statement *ast.Node) bool {
	_, value := assignedVariable(statement)
	return value.Is(ast.Array) && value.First().First().HasKey("key") && effect.IsPure(value)
}

func (j *job) readCaller(d *draft, statement *ast.Node) bool {
	v, call := assignedVariable(statement)
	if d.caller != nil || !j.calls(call, helper.CreateSuper, 1, 1) || !d.isNamedBy(call.Arg(0)) || !j.local(v).IsConstant() {
		return false
	}
	d.caller, j.loose[v] = v, true
	return true
}

func (j *job) readExtension(d *draft, call *ast.Node) bool {
	if d.base != nil || !j.calls(call, helper.Extends, 2, 2) || !d.isNamedBy(call.Arg(0)) {
		return false
	}
	d.base, d.isChecked = call.Arg(1), true
	return true
}

// isWhole reports whether all that the program does with a constructor can be done with a class.
func (j *job) isWhole(d *draft, in *ast.Function) bool {
	code := slices.Concat(codeOf(d.function), d.members)
	if !d.function.Strict && anyContains(code, needsSloppyCode) || hasRepeatedName(d.function.Params) {
		return false
	}
	for _, member := range d.members {
		if member.Has(ast.Computed) && (ast.Contains(member.Key(), d.isNamedBy) || suspends(member.Key())) {
			return false
		}
	}
	for _, v := range d.names {
		if v != nil && (j.local(v) == nil || j.isUsedAsFunction(v) || ast.Contains(d.base, d.isNamedBy)) {
			return false
		}
	}
	if j.hasUnreadParts(d, in) || d.site.Is(ast.DeclareFunction) && !j.isUnusedBefore(d, in) {
		return false
	}
	d.body = j.readConstructor(d)
	return d.body != nil
}

// hasUnreadParts reports whether a helper, known or not, may still give a constructor a base or members.
func (j *job) hasUnreadParts(d *draft, in *ast.Function) bool {
	isRead := map[*ast.Node]bool{returned(d.returning): true}
	for _, statement := range d.spent {
		isRead[expressionOf(statement)] = true
	}
	for _, v := range d.names {
		if v == nil {
			continue
		}
		for u := range j.local(v).Uses() {
			role := j.called(u.Parent)
			isUnknown := role == "" && u.Parent.Is(ast.Call) && len(u.Parent.Args()) > 1 && u.Scope.Function == in
			isPart := role == helper.Extends || role == helper.CreateClass || role == helper.DefineMembers
			if u.Parent.Arg(0) == u.Node && u.Access == scope.Reads && !isRead[u.Parent] && (isPart || isUnknown) {
				return true
			}
		}
	}
	return false
}

func needsSloppyCode(n *ast.Node) bool {
	setsGlobal := n.Is(ast.Assign) && n.Target().Is(ast.Identifier) && n.Target().Var().Global
	return setsGlobal || n.Is(ast.With) || n.IsOp(ast.Unary, ast.Delete) && n.Operand().Is(ast.Identifier) || isMember(n, "callee")
}

// isUnusedBefore reports whether no code needs a declared function to be hoisted.
func (j *job) isUnusedBefore(d *draft, in *ast.Function) bool {
	for u := range j.local(d.names[0]).Uses() {
		if u.Node == d.site {
			return true
		}
		if u.Scope.Function == in && !anyContains(d.spent, func(n *ast.Node) bool { return n == u.Node }) {
			return false
		}
	}
	return false
}

func (j *job) makeClass(d *draft) {
	f, class := d.function, ast.Make(ast.Class, d.base).Holding(d.function).From(d.site)
	closure := ast.NewClosure(f).From(d.site)
	if isNeeded := d.body.commit(); isNeeded {
		class.Append(newProperty(ast.Method, ast.NewString("constructor").From(d.site), closure))
	} else {
		f.Params, f.Body = nil, nil
	}
	for _, member := range d.members {
		class.Append(j.asMethod(member))
	}
	for _, list := range d.emptied {
		list.Become(ast.Make(ast.Undefined).From(list))
	}
	class.SetVar(f.Self)
	f.Self = nil
	makeStrict(class)
	j.fromES5[f], j.madeClasses[f] = true, true
	switch {
	case d.site.Is(ast.DeclareFunction):
		class.Kind = ast.DeclareClass
		d.site.Become(class.Named(d.names[0]))
	case d.site.Is(ast.Call):
		d.site.Become(class)
	default:
		setValue(d.site, class)
	}
	if d.returning != nil {
		d.returning.SetValue(use(d.names[0], d.returning))
	}
	j.Changed()
}

func (j *job) asMethod(member *ast.Node) *ast.Node {
	f := member.Value().Func()
	f.Self, f.Name, j.fromES5[f] = nil, "", true
	if !member.Has(ast.Computed) {
		f.Name, _ = member.KeyName()
	}
	return member
}

// makeStrict is for code that has moved into a class.
func makeStrict(code *ast.Node) {
	ast.Walk(code, func(n *ast.Node) bool {
		if f := n.Func(); f != nil {
			f.Strict, f.UseStrict = true, false
		}
		return true
	})
}
