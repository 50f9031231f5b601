package transpiler

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// evidence is what shows that a transpiler has been at work. Shapes that authors write too are undone only by it.
type evidence struct {
	isLowered  bool
	roles      map[helper.Role]bool
	hasTSCMark bool
	// iterates says that the transpiler keeps to the protocol of iterators, as tsc by default does not.
	iterates bool
	// marked has the variables whose objects are marked as the exports of an ES module.
	marked map[*ast.Variable]bool
	// kept is the newer syntax that the program came with, and that its transpiler therefore did not lower.
	kept struct{ es2015, es2016, nullish bool }
}

// isLoweredToES5 is asked of each function, since the modules of a bundle may have had different tools.
func (j *job) isLoweredToES5(f *ast.Function) bool {
	for depth := 0; f != nil && depth < maxLookBack && j.kept.es2015; f, depth = f.Parent, depth+1 {
		if j.fromES5[f] {
			return true
		}
	}
	return !j.kept.es2015
}

// indexesArrays reports whether a function's loops, patterns and spread may have been lowered to plain indexing.
func (j *job) indexesArrays(f *ast.Function) bool {
	return j.hasTSCMark && !j.iterates && j.isLoweredToES5(f)
}

const callOfClassMessage = "Cannot call a class as a function"

var es5Roles = []helper.Role{
	helper.StateMachine, helper.Regenerator, helper.Extends, helper.ClassCallCheck, helper.CreateClass, helper.SpreadArray,
	helper.Read, helper.ToArray, helper.ForOf, helper.TypeOf,
}

// IsMark reports whether a node is one that only a transpiler writes.
func IsMark(n *ast.Node) bool {
	switch n.Kind {
	case ast.Conditional:
		return isNullishMark(n) || isDefaultMark(n)
	case ast.Binary:
		return helper.IsShared(n)
	case ast.Call:
		drivesGenerator := last(n.Args()).Is(ast.Closure) && last(n.Args()).Func().Generator && n.Arg(0).Is(ast.This)
		return drivesGenerator || isObjectSpreadMark(n) || receiverOf(n, "concat").IsString("")
	case ast.Assign:
		return isNumberedMember(n)
	case ast.String:
		return n.Text() == callOfClassMessage
	}
	return false
}

// marksModule reports whether a node says that an ES module was made into CommonJS.
func marksModule(n *ast.Node) bool {
	return n.Is(ast.Call) && len(n.Args()) == 3 && n.Arg(1).IsString("__esModule") ||
		n.IsOp(ast.Assign, ast.NoOp) && isMember(n.Target(), "__esModule")
}

// beginsAsTSCModule reports whether a list marks a module and at once sets an export, before that has its value.
func beginsAsTSCModule(list []*ast.Node) bool {
	index := slices.IndexFunc(list, func(n *ast.Node) bool { return marksModule(expressionOf(n)) || marksModule(expressionOf(n).First()) })
	if commas := expressionOf(nth(list, index)); commas.Is(ast.Sequence) {
		list, index = asStatements(commas.Elements()), 0
	}
	target, value := assigned(nth(list, index+1))
	for value.Is(ast.Assign) {
		value = value.Value()
	}
	return index >= 0 && target.Is(ast.Member) && (isUndefined(value) || value.Is(ast.Identifier) || value.Is(ast.Closure))
}

func (e *evidence) noteSyntax(n *ast.Node) {
	switch n.Kind {
	case ast.Closure, ast.DeclareFunction:
		e.kept.es2015 = e.kept.es2015 || n.Func().Arrow || n.Func().Generator || n.Func().Async
		e.kept.es2016 = e.kept.es2016 || n.Func().Async
	case ast.Class, ast.DeclareClass, ast.ForOf, ast.Spread, ast.Default:
		e.kept.es2015 = true
	case ast.Chain, ast.Binary:
		e.kept.nullish = e.kept.nullish || n.Kind == ast.Chain || n.Op == ast.Coalesce
		e.kept.es2016 = e.kept.es2016 || e.kept.nullish || n.Op == ast.Power
	case ast.Block:
		e.hasTSCMark = e.hasTSCMark || beginsAsTSCModule(n.Statements())
	}
}

// survey finds the helpers that are called, and the other evidence. It changes nothing.
func (j *job) survey() {
	finder := helper.NewFinder(helper.IsWord)
	var callees []*ast.Node
	j.marked = map[*ast.Variable]bool{}
	j.Main.Walk(func(n *ast.Node) bool {
		if n.Kind == ast.Identifier {
			return false
		}
		finder.Note(n)
		j.noteSyntax(n)
		// A state machine keeps a callee in a variable, or applies it, if an argument yields.
		if callee := n.Callee(); callee.Is(ast.Identifier) || callee.Is(ast.Closure) {
			callees = append(callees, callee)
		} else if applied := receiverOf(n, "apply"); applied.Is(ast.Identifier) {
			callees = append(callees, applied)
		} else if v, kept := assignedVariable(n); v != nil && kept.Is(ast.Identifier) && !hasAuthorsName(v) {
			callees = append(callees, kept)
		}
		j.isLowered = j.isLowered || IsMark(n) || marksModule(n)
		if marksModule(n) {
			j.marked[cmp.Or(n.Arg(0), n.Target().Object()).Var()] = true
		}
		return true
	})
	finder.Start(j.Scopes())
	j.finder = finder
	isTried := map[*ast.Variable]bool{}
	for _, callee := range callees {
		if v := callee.Var(); v == nil || !isTried[v] {
			isTried[v] = true
			j.consider(finder, callee)
		}
	}
}

func (j *job) consider(finder *helper.Finder, callee *ast.Node) {
	found := finder.Find(callee)
	if found.Role == "" || found.Role == helper.Power && !j.isLowered {
		return
	}
	// A function of the author's that only passes its arguments to a helper does the same as that.
	if f := found.Code[0].Func(); f != nil {
		if inner := returned(only(f.Body)).Callee(); inner != nil && finder.Find(inner).Digest == found.Digest {
			return
		}
	}
	if callee.Is(ast.Identifier) {
		j.helpers[callee.Var()] = found.Helper
	} else {
		j.helpers[callee.Func()] = found.Helper
	}
	j.keep(found)
}

// keep notes a helper's code, which no transform touches and which goes when nothing uses it.
func (j *job) keep(found helper.Found) {
	if j.roles == nil {
		j.roles = map[helper.Role]bool{}
	}
	j.roles[found.Role], j.isLowered = true, true
	isOthers := !strings.Contains(found.Tools, "tsc") && slices.Contains(es5Roles, found.Role)
	j.hasTSCMark = j.hasTSCMark || found.Tools == "tsc"
	j.iterates = j.iterates || isOthers || found.Role == helper.Read
	for _, v := range found.Variables {
		j.holdsHelper[v] = true
	}
	for _, code := range found.Code {
		walkOwn(code, func(n *ast.Node) bool {
			if n.SpellsFunction() {
				j.isHelperCode[n.Func()] = true
			}
			return true
		})
	}
}

// Remains names the helpers that are still called, for the comment at the top.
func (u *Undoer) Remains() []string {
	if u == nil || len(u.j.helpers) == 0 {
		return nil
	}
	remaining := map[string]bool{}
	u.j.rewrite(func(n *ast.Node, _ ast.Place) *ast.Node {
		if role := u.j.roleOf(n.Callee()); role != "" {
			remaining[string(role)] = true
		}
		return nil
	})
	if len(remaining) == 0 {
		return nil
	}
	return []string{"calls of a transpiler's helpers (" + strings.Join(slices.Sorted(maps.Keys(remaining)), ", ") + ")"}
}
