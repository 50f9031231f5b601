package transpiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// evidence is what shows that a transpiler has been at work. Shapes that authors write too are undone only by it.
type evidence struct {
	isLowered bool
	roles     map[helper.Role]bool
	// These are of the whole program.
	hasTSCMark, hasES5Module, mayHaveEnum bool
	// modules has the functions that define a helper or mark an ES module. Those of a bundle may have had different tools.
	modules map[*ast.Function]*module
	// marked has the variables whose objects are marked as the exports of an ES module.
	marked map[*ast.Variable]bool
	// kept is the newer syntax that the program came with, and that its transpiler therefore did not lower.
	kept struct{ es2016, nullish bool }
	// hasES2015 has the functions that came with such syntax in them.
	hasES2015 map[*ast.Function]bool
}

// module is what one function's own statements tell of the tool that wrote it.
type module struct {
	// beginsAsTSCs also holds for Babel's, which only its helpers tell apart.
	beginsAsTSCs, hasTSCHelper, hasOtherHelper bool
	// iterates says that it keeps to the protocol of iterators, as tsc by default does not.
	iterates bool
}

func (e *evidence) moduleAt(f *ast.Function) *module {
	if e.modules[f] == nil {
		e.modules[f] = new(module)
	}
	return e.modules[f]
}

// moduleOf is the nearest around a function; nil if there is none.
func (e *evidence) moduleOf(f *ast.Function) *module {
	for depth := 0; f != nil && depth < maxLookBack; f, depth = f.Parent, depth+1 {
		if m := e.modules[f]; m != nil {
			return m
		}
	}
	return nil
}

func (j *job) isLoweredToES5(f *ast.Function) bool {
	for depth := 0; f != nil && depth < maxLookBack; f, depth = f.Parent, depth+1 {
		if j.fromES5[f] || j.modules[f] != nil && !j.hasES2015[f] {
			return true
		}
	}
	return false
}

// isLoweredByTSC reports whether a function's defaults and classes may have been lowered without a helper.
func (j *job) isLoweredByTSC(f *ast.Function) bool {
	m := j.moduleOf(f)
	return m != nil && (m.hasTSCHelper || m.beginsAsTSCs && !m.hasOtherHelper) && j.isLoweredToES5(f)
}

// indexesArrays reports whether a function's loops and patterns may have been lowered to plain indexing.
func (j *job) indexesArrays(f *ast.Function) bool {
	return j.isLoweredByTSC(f) && !j.moduleOf(f).iterates
}

const callOfClassMessage = "Cannot call a class as a function"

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
	index := slices.IndexFunc(list, func(n *ast.Node) bool {
		return marksModule(expressionOf(n)) || marksModule(expressionOf(n).First())
	})
	if commas := expressionOf(nth(list, index)); commas.Is(ast.Sequence) {
		list, index = asStatements(commas.Elements()), 0
	}
	next := index + 1
	for isHoisted(nth(list, next)) {
		next++
	}
	target, value := assigned(nth(list, next))
	value = lastAssigned(value)
	return index >= 0 && target.Is(ast.Member) && (isUndefined(value) || value.Is(ast.Identifier) || value.Is(ast.Closure))
}

func isES2015(n *ast.Node) bool {
	switch n.Kind {
	case ast.Closure, ast.DeclareFunction:
		return n.Func().Arrow || n.Func().Generator || n.Func().Async
	case ast.Class, ast.DeclareClass, ast.ForOf, ast.Spread, ast.Default:
		return true
	}
	return false
}

// surveyor goes through the program once.
type surveyor struct {
	*job
	callees []*ast.Node
	isTried map[*ast.Variable]bool
}

// survey finds the helpers that are called, and the other evidence. It changes nothing.
func (j *job) survey() {
	j.finder = helper.NewFinder(helper.IsWord)
	j.evidence = evidence{
		roles: map[helper.Role]bool{}, modules: map[*ast.Function]*module{},
		marked: map[*ast.Variable]bool{}, hasES2015: map[*ast.Function]bool{},
	}
	s := &surveyor{job: j, isTried: map[*ast.Variable]bool{}}
	s.function(j.Main)
	j.finder.Start(j.Scopes())
	// Most helpers name a global or the mark of a module, and most of a program's own closed code does not.
	var plain []*ast.Node
	for _, callee := range s.callees {
		if j.finder.HasTelltale(callee) {
			j.consider(callee)
		} else {
			plain = append(plain, callee)
		}
	}
	if len(j.helpers) > 0 {
		for _, callee := range plain {
			if j.finder.IsSmall(callee) {
				j.consider(callee)
			}
		}
	}
	if len(j.modules) == 0 {
		j.moduleAt(j.Main)
	}
	for f := range j.modules {
		j.hasES5Module = j.hasES5Module || !j.hasES2015[f]
	}
}

func (s *surveyor) function(f *ast.Function) (hasES2015 bool) {
	for _, code := range f.Params {
		hasES2015 = s.node(code, f) || hasES2015
	}
	if hasES2015 = s.node(f.Body, f) || hasES2015; hasES2015 {
		s.hasES2015[f] = true
	}
	return hasES2015
}

func (s *surveyor) node(n *ast.Node, in *ast.Function) (hasES2015 bool) {
	if n == nil || n.Kind == ast.Identifier {
		return false
	}
	s.finder.Note(n)
	s.isLowered = s.isLowered || IsMark(n)
	switch n.Kind {
	case ast.Closure, ast.DeclareFunction:
		s.kept.es2016 = s.kept.es2016 || n.Func().Async
		hasES2015 = s.function(n.Func())
	case ast.Chain, ast.Binary:
		s.mayHaveEnum = s.mayHaveEnum || n.Op == ast.Or && isEmptyObject(lastAssigned(n.Right()))
		s.kept.nullish = s.kept.nullish || n.Kind == ast.Chain || n.Op == ast.Coalesce
		s.kept.es2016 = s.kept.es2016 || s.kept.nullish || n.Op == ast.Power
	case ast.Call, ast.New, ast.Assign, ast.Declare:
		s.noteCallee(n)
		s.mayHaveEnum = s.mayHaveEnum || isNumberedMember(n) || n.Callee().Is(ast.Closure) && len(n.Args()) == 1
		if marksModule(n) {
			s.marked[cmp.Or(n.Arg(0), n.Target().Object()).Var()], s.isLowered = true, true
			if s.modules[in] == nil && isAtTop(n, in) {
				s.moduleAt(in).beginsAsTSCs = beginsAsTSCModule(in.Body.Statements())
				s.hasTSCMark = s.hasTSCMark || s.moduleAt(in).beginsAsTSCs
			}
		}
	}
	for _, part := range n.Parts() {
		hasES2015 = s.node(part, in) || hasES2015
	}
	return hasES2015 || isES2015(n)
}

// isAtTop reports whether an expression is one of the first statements of a function, or begins one.
func isAtTop(n *ast.Node, in *ast.Function) bool {
	list := in.Body.Statements()
	return slices.ContainsFunc(list[:min(len(list), maxLookBack)], func(statement *ast.Node) bool {
		return expressionOf(statement) == n || expressionOf(statement).First() == n
	})
}

// noteCallee also takes what a state machine keeps in a variable, or applies, if an argument yields.
func (s *surveyor) noteCallee(n *ast.Node) {
	callee := cmp.Or(receiverOf(n, "apply"), n.Callee())
	if v, kept := assignedVariable(n); v != nil && kept.Is(ast.Identifier) && !hasAuthorsName(v) {
		callee = kept
	}
	if callee.Is(ast.Closure) || callee.Is(ast.Identifier) && !s.isTried[callee.Var()] {
		s.callees, s.isTried[callee.Var()] = append(s.callees, callee), true
	}
}

func (j *job) consider(callee *ast.Node) {
	found := j.finder.Find(callee)
	if found.Role == "" || found.Role == helper.Power && !j.isLowered {
		return
	}
	// A function of the author's that only passes its arguments to a helper does the same as that.
	if f := found.Code[0].Func(); f != nil {
		if inner := returned(only(f.Body)).Callee(); inner != nil && j.finder.Find(inner).Digest == found.Digest {
			return
		}
	}
	if callee.Is(ast.Identifier) {
		j.helpers[callee.Var()] = found.Helper
	} else {
		j.helpers[callee.Func()] = found.Helper
	}
	j.keep(found)
	b := j.Scopes().Of(callee.Var())
	if b == nil || b.Scope == nil { // a minifier has put it in some function of its module
		return
	}
	m := j.moduleAt(b.Scope.Function)
	m.hasTSCHelper = m.hasTSCHelper || found.Tools == "tsc"
	m.hasOtherHelper = m.hasOtherHelper || !strings.Contains(found.Tools, "tsc")
	m.iterates = m.iterates || found.Role == helper.Read
}

// keep notes a helper's code, which no transform touches and which goes when nothing uses it.
func (j *job) keep(found helper.Found) {
	j.roles[found.Role], j.isLowered = true, true
	j.hasTSCMark = j.hasTSCMark || found.Tools == "tsc"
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
