// Package transpiler undoes the lowering of tsc, Babel, swc and esbuild. docs/transpilers.md says what comes back.
//
// Each transform takes one small step, and relies on the driver to run them all until nothing changes.
package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// Tool is what the comment at the top calls them.
const Tool = "a transpiler"

// Undoer has what the transforms of one program find out.
type Undoer struct{ j *job }

// New looks for helpers and other marks of a transpiler, and returns nil if there is none.
func New(c *transform.Context) *Undoer {
	j := &job{
		Context: c, helpers: map[any]helper.Helper{}, isHelperCode: map[*ast.Function]bool{}, holdsHelper: map[*ast.Variable]bool{},
		loose: map[*ast.Variable]bool{}, made: map[*ast.Function]bool{}, rebuilt: map[*ast.Function]bool{},
		fromES5: map[*ast.Function]bool{}, madeNodes: map[*ast.Node]bool{}, sinks: map[*ast.Variable]bool{},
		madeClasses: map[*ast.Function]bool{},
	}
	if j.survey(); !j.isLowered {
		return nil
	}
	j.Relink()
	return &Undoer{j}
}

// step is a transform. One without a name only finishes what another began.
type step struct {
	name string
	run  func()
	// It has nothing to do unless a helper of one of the roles is there, or applies holds. With neither it always runs.
	applies func() bool
	roles   []helper.Role
}

func (j *job) steps() []step {
	type roles = []helper.Role
	hasES5 := func() bool { return j.hasES5Module || len(j.fromES5) > 0 }
	hasMade := func() bool { return len(j.made)+len(j.madeClasses) > 0 }
	ofClasses := roles{helper.ClassCallCheck, helper.CreateClass, helper.DefineMembers, helper.Extends}
	ofFields := slices.Concat(privateRoles, roles{helper.DefineProperty, helper.PublicField})
	return []step{
		{name: "", run: j.inlinedHelpers},
		{"", j.testedLists, nil, roles{helper.DefineMembers}},
		{"typeof, instanceof and **", j.operators, func() bool { return !j.kept.es2016 }, roles{helper.TypeOf, helper.InstanceOf, helper.Power}},
		{"async functions and generators", j.functions, nil, drivingRoles},
		{"", j.tidyRebuilt, func() bool { return len(j.rebuilt) > 0 }, nil},
		{"", j.loopBodies, hasES5, nil},
		{"for…of", j.loops, hasES5, roles{helper.ForOf, helper.Values, helper.AsyncIterator}},
		{name: "", run: j.temporaries},
		{"", j.declarations, func() bool { return len(j.rebuilt)+len(j.sinks) > 0 }, nil},
		{"destructuring", j.destructuring, hasES5, roles{helper.Rest, helper.Read, helper.ForOf, helper.Values, helper.AsyncIterator}},
		{"default and rest parameters", j.parameters, hasES5, nil},
		{name: "spread and computed keys", run: j.spreads},
		{"templates", j.templates, hasES5, roles{helper.TemplateObject}},
		{"enums", j.enums, func() bool { return j.mayHaveEnum }, nil},
		{"classes", j.classes, hasES5, ofClasses},
		{name: "arrow functions", run: j.arrows},
		{"super", j.superAccesses, hasMade, roles{helper.SuperGet, helper.SuperGetOf, helper.Get}},
		{"", j.classWrappers, hasMade, nil},
		{"", j.classNames, hasMade, ofFields},
		{"private members", j.privateMembers, nil, privateRoles},
		{"fields", j.fields, func() bool { return len(j.madeClasses) > 0 || j.hasTSCMark && !j.kept.nullish }, ofFields},
		{name: "?. and ??", run: j.nullishOperators},
		{name: "", run: j.shortForms},
		{name: "interop helpers", run: j.interop},
		{name: "unused helpers", run: j.unusedHelpers},
	}
}

// Transforms are to be run in turn until none changes anything.
func (u *Undoer) Transforms() (list []transform.Transform) {
	j := u.j
	for _, s := range j.steps() {
		t := transform.Transform{Tool: Tool, Name: s.name, Run: func(c *transform.Context) {
			isNeeded := s.applies == nil && s.roles == nil || s.applies != nil && s.applies() || j.has(s.roles...)
			if !isNeeded {
				return
			}
			// The counts of uses are those from before the step, less what it forgets.
			j.Context, j.gone, j.sites, j.rewired = c, map[*ast.Variable]int32{}, nil, nil
			j.Scopes()
			s.run()
		}}
		if s.name == "" {
			t.Tool, t.Name = "", "tidying after a transpiler"
		}
		list = append(list, t)
	}
	return list
}

// job is what the transforms know of one program.
type job struct {
	*transform.Context
	evidence

	// helpers has a variable that holds one, or a function that a minifier put in the place of its call.
	helpers      map[any]helper.Helper
	isHelperCode map[*ast.Function]bool
	holdsHelper  map[*ast.Variable]bool
	finder       *helper.Finder // until the tree changes

	// loose has the variables that a transpiler made up, and that go once they are not needed.
	loose map[*ast.Variable]bool
	// made has the async functions, generators and constructors that were made from lowered ones.
	made map[*ast.Function]bool
	// rebuilt has the functions whose statements come from a state machine, and fromES5 also the methods of made classes.
	rebuilt, fromES5 map[*ast.Function]bool
	// madeNodes has the expressions that stand for a helper's result, which later steps may treat as the tool does.
	madeNodes map[*ast.Node]bool
	// madeClasses has the constructors of the classes that were functions.
	madeClasses map[*ast.Function]bool
	// sinks has variables that are to be declared where they get their value.
	sinks map[*ast.Variable]bool
	// privateCount numbers the private members whose names are lost.
	privateCount int
	object       *ast.Variable // the global

	// gone counts the reads of each variable that the running transform has taken out.
	gone map[*ast.Variable]int32
	// sites and rewired are found when the running transform first needs them.
	sites   map[*ast.Function]callSite
	rewired map[*ast.Variable]bool
}

// helperOf says which helper an expression is. Its Role is "" if it is none.
func (j *job) helperOf(n *ast.Node) helper.Helper {
	switch {
	case n.Is(ast.Identifier):
		return j.helpers[n.Var()]
	case n.Is(ast.Closure):
		return j.helpers[n.Func()]
	}
	return helper.Helper{}
}

func (j *job) roleOf(n *ast.Node) helper.Role { return j.helperOf(n).Role }

// called says which helper a node calls. Its arguments can then be taken by their places.
func (j *job) called(n *ast.Node) helper.Role {
	if !n.Is(ast.Call) && !n.Is(ast.New) {
		return ""
	}
	role := j.roleOf(n.Callee())
	if role == "" || n.Kind == ast.New && role != helper.Await || n.Has(ast.Optional) || hasSpread(n.Args()) {
		return ""
	}
	return role
}

// calls reports whether a node calls a helper with between least and most arguments.
func (j *job) calls(n *ast.Node, role helper.Role, least, most int) bool {
	return j.called(n) == role && len(n.Args()) >= least && len(n.Args()) <= most
}

func (j *job) has(roles ...helper.Role) bool {
	return slices.ContainsFunc(roles, func(role helper.Role) bool { return j.roles[role] })
}

// rewrite replaces each node outside the helpers for which change returns one, from the leaves up.
func (j *job) rewrite(change func(n *ast.Node, at ast.Place) *ast.Node) {
	j.rewriteFunction(j.Main, change)
}

func (j *job) rewriteFunction(f *ast.Function, change func(n *ast.Node, at ast.Place) *ast.Node) {
	for index := range f.Params {
		j.rewriteAt(&f.Params[index], ast.Place{In: f}, change)
	}
	if f.Body != nil {
		j.rewriteAt(&f.Body, ast.Place{In: f}, change)
	}
}

func (j *job) rewriteAt(ref **ast.Node, at ast.Place, change func(n *ast.Node, at ast.Place) *ast.Node) {
	n := *ref
	if n.SpellsFunction() {
		if j.isHelperCode[n.Func()] {
			return
		}
		j.rewriteFunction(n.Func(), change)
	}
	for index, part := range n.Parts() {
		if part != nil && part.Kind != ast.Identifier && !part.Kind.IsLiteral() {
			j.rewriteAt(&n.Parts()[index], ast.Place{Parent: n, Part: n.PartOf(index), In: at.In}, change)
		}
	}
	if changed := change(n, at); changed != nil {
		*ref = changed
		j.Changed()
	}
}

// listChange may replace the statements of a list from start to end. It returns an end of 0 to leave them.
type listChange func(list []*ast.Node, index int, at ast.Place) (start, end int, with []*ast.Node)

// rewriteLists offers each statement to change, inner lists first. What is put in is not offered again. Of a long
// list, change sees only maxLookBack statements before the one at hand.
func (j *job) rewriteLists(change listChange) {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if n.Kind != ast.Block || at.Parent != nil && at.Part == ast.InitPart {
			return nil
		}
		w := window{buffer: n.Statements()}
		for index := 0; index < len(w.list()); index++ {
			index = w.advance(index)
			if start, end, with := change(w.list(), index, at); end > 0 {
				w.replace(start, end, with)
				index = start + len(with) - 1
			}
		}
		if !w.isCopied {
			return nil
		}
		n.SetStatements(append(w.done, w.list()...))
		return n
	})
}

// window is the part of a list that is being changed. A change moves only what is before it, so its cost does not
// grow with the list.
type window struct {
	done, buffer []*ast.Node
	start        int
	isCopied     bool
}

func (w *window) list() []*ast.Node { return w.buffer[w.start:] }

func (w *window) advance(index int) int {
	if index <= 2*maxLookBack {
		return index
	}
	w.done = append(w.done, w.list()[:index-maxLookBack]...)
	w.start += index - maxLookBack
	return maxLookBack
}

func (w *window) replace(start, end int, with []*ast.Node) {
	head, tail := slices.Concat(w.list()[:start], with), w.start+end
	if !w.isCopied || tail < len(head) {
		room := len(head) + len(w.buffer) - tail
		w.buffer, tail, w.isCopied = append(make([]*ast.Node, room), w.buffer[tail:]...), room, true
	}
	w.start = tail - len(head)
	copy(w.buffer[w.start:], head)
}

// eachFunction calls change for each function outside the helpers, inner ones first. It reports whether it changed it.
func (j *job) eachFunction(change func(f *ast.Function, at ast.Place) bool) {
	j.rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if n.SpellsFunction() && n.Func().Failure == "" && change(n.Func(), at) {
			return n
		}
		return nil
	})
}

// local returns the binding of a variable whose uses are all in sight; nil for any other.
func (j *job) local(v *ast.Variable) *scope.Binding {
	if b := j.Scopes().Of(v); b != nil && !b.IsExposed() {
		return b
	}
	return nil
}

// reads counts those of a local variable; -1 for any other.
func (j *job) reads(v *ast.Variable) int {
	if b := j.local(v); b != nil {
		return int(b.Reads - j.gone[v])
	}
	return -1
}

// forget says that some reads are taken out of the tree.
func (j *job) forget(nodes ...*ast.Node) {
	for _, n := range nodes {
		if n.Is(ast.Identifier) {
			j.gone[n.Var()]++
			j.loose[n.Var()] = j.loose[n.Var()] || !hasAuthorsName(n.Var())
		}
	}
}

// valueOf looks through a variable that is written once.
func (j *job) valueOf(n *ast.Node) *ast.Node {
	if !n.Is(ast.Identifier) {
		return n
	}
	if b := j.local(n.Var()); b.IsConstant() && b.Value() != nil {
		return b.Value()
	}
	return n
}

// isTemporary reports whether a variable is written once, and has no name that is worth keeping it for.
func (j *job) isTemporary(v *ast.Variable) bool {
	return v != nil && j.local(v).IsConstant() && !hasAuthorsName(v)
}

// temporary returns a new variable that goes once it is not needed.
func (j *job) temporary() *ast.Variable {
	v := new(ast.Variable)
	j.loose[v] = true
	return v
}

// note marks a node as made by a transform, and returns it.
func (j *job) note(n *ast.Node) *ast.Node {
	j.madeNodes[n] = true
	return n
}
