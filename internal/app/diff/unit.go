package diff

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
)

// A unit is a function's own code: its inner functions count only for being there.
type unit struct {
	f        *ast.Function
	holder   *ast.Node // the Closure, DeclareFunction or method; nil for the top level
	parent   *unit
	children []*unit // in the order of the text
	// hoisted is for a declaration in its parent's body, whose place there has no meaning.
	hoisted bool
	tokens  []token
	// shape hashes the tokens, and whole also the inner functions'.
	shape, whole uint64
	match        *unit
	// doubt says why it may not be what the cache does.
	doubt string
	// name and label owe nothing to a minifier or to made-up names; they are "" if nothing else tells.
	name, label string
	// statements are those of its body. If part names a package, they are the ones of that package in its parent's body.
	statements []*ast.Node
	part       string
}

// A token is a node, or the end of one. Its hash leaves out the names that can be changed at will.
type token struct {
	hash     uint64
	v        *ast.Variable // if its name is such a one
	child    *unit
	declares bool
	// unnamed is for a built-in name that is not known, and isName for all that it could be.
	unnamed, isName bool
}

// A version is one side of a comparison.
type version struct {
	Side
	names place.Names
	units []*unit // the top level first
	// packages has the package of each statement that is one's.
	packages map[*ast.Node]string
	// class is the telling name of the one that is being read.
	class string

	// named has the functions and classes that have their name from the program, by the variable that gives it.
	named                map[*ast.Variable]*ast.Node
	namesRead            map[*ast.Node]bool
	readsConstructorName bool
}

var seed = maphash.MakeSeed()

func hash[T comparable](value T) uint64 { return maphash.Comparable(seed, value) }

func read(side Side) *version {
	v := &version{Side: side}
	if side.Program == nil {
		return v
	}
	v.names, v.packages, v.named = place.NamesOf(side.Program), statementsOfPackages(side.Bundle), map[*ast.Variable]*ast.Node{}
	v.add(side.Program.Main, nil, nil)
	v.placeDoubts()
	return v
}

// placeDoubts gives the top level the doubts about functions that restoring has taken away.
func (v *version) placeDoubts() {
	isPlaced := map[int]bool{}
	for _, u := range v.units {
		if u.part == "" {
			u.doubt, isPlaced[u.f.Index] = v.Doubts[u.f.Index].Reason, true
		}
	}
	for _, function := range slices.Sorted(maps.Keys(v.Doubts)) {
		if !isPlaced[function] && v.units[0].doubt == "" {
			v.units[0].doubt = v.Doubts[function].Reason
		}
	}
}

func (v *version) add(f *ast.Function, holder *ast.Node, parent *unit) *unit {
	u := &unit{f: f, holder: holder, parent: parent}
	v.units = append(v.units, u)
	type heading struct {
		arrow, async, generator, useStrict, exported bool
		parameters                                   int
		form                                         ast.ProgramForm
	}
	h := heading{arrow: f.Arrow, async: f.Async, generator: f.Generator, useStrict: f.UseStrict, parameters: len(f.Params)}
	if holder == nil {
		h.form = v.Program.Form
	} else {
		h.exported = holder.Has(ast.Exported)
	}
	u.tokens = append(u.tokens, token{hash: hash(h)})
	if holder.Is(ast.DeclareFunction) && holder.Var() != nil {
		v.addVariable(u, holder.Var(), true)
	}
	for _, parameter := range f.Params {
		v.addNode(u, parameter, nil, true)
	}
	parts := map[string]*unit{}
	for _, statement := range withoutFinalReturn(f.Body.Statements()) {
		v.addStatement(v.unitFor(statement, u, parts), statement)
	}
	for _, part := range parts {
		part.digest()
	}
	u.digest()
	return u
}

func (v *version) addStatement(u *unit, statement *ast.Node) {
	if statement.Kind != ast.Comment || u.f.Failure != "" {
		u.statements = append(u.statements, statement)
	}
	if statement.Kind == ast.DeclareFunction {
		v.addFunction(u, statement, nil).hoisted = true
	} else {
		v.addNode(u, statement, nil, false)
	}
}

func (v *version) addFunction(u *unit, n, above *ast.Node) *unit {
	holder := n
	if above.Is(ast.Property) && above.Op != ast.Init && above.Op != ast.Field && above.Value() == n {
		holder = above
	}
	child := v.add(n.Func(), holder, u)
	child.name, child.label = v.nameAndLabel(n, above)
	u.children = append(u.children, child)
	v.noteNamed(n, above)
	return child
}

func (v *version) noteNamed(n, above *ast.Node) {
	if holder := holderOf(n, above); isFromProgram(holder) && !holder.Fixed {
		v.named[holder] = n
	}
}

func (u *unit) digest() {
	for _, t := range u.tokens {
		u.shape = hash([2]uint64{u.shape, t.hash})
	}
	u.whole = u.shape
	for _, child := range u.children {
		u.whole = hash([2]uint64{u.whole, child.whole})
	}
}

// withoutFinalReturn drops a last `return;`, which only some versions of V8 tell from the end of the function.
func withoutFinalReturn(body []*ast.Node) []*ast.Node {
	if last := len(body) - 1; last >= 0 && body[last].Kind == ast.Return && body[last].Value() == nil {
		return body[:last]
	}
	return body
}

const meaningfulFlags = ast.Computed | ast.Static | ast.Optional | ast.Prefix | ast.Delegate | ast.Awaited | ast.Exported

type nodeFacts struct {
	kind   ast.Kind
	op     ast.Op
	flags  ast.Flags
	number uint64
	text   string
	// build tells placeholders apart, which mean the same only within one build.
	build uint64
}

var endToken, absentToken, variableHash = token{hash: hash("end")}, token{hash: hash("absent")}, hash("variable")

func (v *version) addNode(u *unit, n, above *ast.Node, declares bool) {
	switch {
	case n == nil:
		u.tokens = append(u.tokens, absentToken)
		return
	case n.Kind == ast.Comment:
		return
	case n.Kind == ast.Identifier:
		v.addVariable(u, n.Var(), declares)
		return
	}
	if isSum(n) {
		v.addSum(u, joinedTerms(n))
		return
	}
	facts := nodeFacts{kind: n.Kind, op: n.Op, flags: n.Flags & meaningfulFlags, text: n.Text()}
	if n.Kind == ast.Number && !math.IsNaN(n.Num()) {
		facts.number = math.Float64bits(n.Num())
	} else if n.Kind == ast.Number {
		facts.text = "NaN"
	}
	if n.Has(ast.Unresolved) {
		facts.build = v.build()
	}
	u.tokens = append(u.tokens, token{hash: hash(facts), unnamed: n.Has(ast.Unresolved), isName: n.Kind == ast.String})
	if n.Kind == ast.Closure || n.Kind == ast.DeclareFunction {
		u.tokens[len(u.tokens)-1].child = v.addFunction(u, n, above)
		return
	}
	if n.Kind == ast.Class || n.Kind == ast.DeclareClass {
		defer func(outer string) { v.class = outer }(v.class)
		v.class = tellingName(holderOf(n, above))
		v.noteNamed(n, above)
	}
	v.readsConstructorName = v.readsConstructorName || isConstructorName(n)
	if n.Var() != nil {
		v.addVariable(u, n.Var(), n.Kind != ast.PrivateName && n.Kind != ast.Break && n.Kind != ast.Continue)
	}
	for i, kid := range n.Parts() {
		v.addNode(u, kid, n, isDeclaring(n, i, declares))
	}
	if len(n.Parts()) > 0 || n.Kind > ast.RegExp {
		u.tokens = append(u.tokens, endToken)
	}
}

var sumToken = token{hash: hash("sum")}

func (v *version) addSum(u *unit, terms []*ast.Node) {
	if len(terms) == 1 {
		v.addNode(u, terms[0], nil, false)
		return
	}
	u.tokens = append(u.tokens, sumToken)
	for _, term := range terms {
		v.addNode(u, term, nil, false)
	}
	u.tokens = append(u.tokens, endToken)
}

// isDeclaring reports whether a kid's identifiers are declared there.
func isDeclaring(n *ast.Node, kid int, nDeclares bool) bool {
	switch n.Kind {
	case ast.Declare:
		return kid == 0
	case ast.Try:
		return kid == 1
	case ast.Import:
		return true
	case ast.Default:
		return nDeclares && kid == 0
	case ast.Property:
		return nDeclares && kid == 1
	}
	return nDeclares
}

func (v *version) addVariable(u *unit, variable *ast.Variable, declares bool) {
	switch {
	case !variable.Fixed && !variable.Global:
		u.tokens = append(u.tokens, token{hash: variableHash, v: variable, declares: declares})
	case variable.Source == ast.Placeholder:
		u.tokens = append(u.tokens, token{hash: hash(nodeFacts{text: variable.Name, build: v.build()}), unnamed: true, isName: true})
	default:
		u.tokens = append(u.tokens, token{hash: hash(nodeFacts{text: variable.Name}), isName: true})
	}
}

func (v *version) build() uint64 {
	if v.Cache == nil {
		return 0
	}
	return hash([3]uint32{v.Cache.Header.VersionHash, v.Cache.Header.ReadOnlyChecksum, v.Cache.Header.Magic})
}
