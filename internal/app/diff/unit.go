package diff

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"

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
	// isMinified says that short names tell nothing.
	isMinified bool
}

var seed = maphash.MakeSeed()

func hash[T comparable](value T) uint64 { return maphash.Comparable(seed, value) }

func read(side Side) *version {
	v := &version{Side: side}
	if side.Program == nil {
		return v
	}
	v.names = place.NamesOf(side.Program)
	v.add(side.Program.Main, nil, nil)
	v.placeDoubts()
	short, all := 0, 0
	for _, u := range v.units {
		for _, t := range u.tokens {
			if t.declares && t.v.Source == ast.FromCache {
				if all++; len(t.v.Name) <= 2 || strings.HasPrefix(t.v.Name, "_0x") {
					short++
				}
			}
		}
	}
	v.isMinified = 2*short > all
	return v
}

// placeDoubts gives the top level the doubts about functions that restoring has taken away.
func (v *version) placeDoubts() {
	isPlaced := map[int]bool{}
	for _, u := range v.units {
		if u.doubt, isPlaced[u.f.Index] = v.Doubts[u.f.Index], true; u.doubt == "" && u.f.Failure != "" {
			u.doubt = "it could not be decompiled: " + u.f.Failure
		}
	}
	for _, function := range slices.Sorted(maps.Keys(v.Doubts)) {
		if !isPlaced[function] && v.units[0].doubt == "" {
			v.units[0].doubt = v.Doubts[function]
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
	if holder.Is(ast.DeclareFunction) {
		v.addVariable(u, holder.Var(), true)
	}
	for _, parameter := range f.Params {
		v.addNode(u, parameter, nil, true)
	}
	if f.Body != nil {
		for _, statement := range withoutFinalReturn(f.Body.Statements()) {
			if statement.Kind == ast.DeclareFunction {
				child := v.add(statement.Func(), statement, u)
				child.hoisted, u.children = true, append(u.children, child)
			} else {
				v.addNode(u, statement, nil, false)
			}
		}
	}
	for _, t := range u.tokens {
		u.shape = hash([2]uint64{u.shape, t.hash})
	}
	u.whole = u.shape
	for _, child := range u.children {
		u.whole = hash([2]uint64{u.whole, child.whole})
	}
	return u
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
		if above.Is(ast.Property) && above.Op != ast.Init && above.Op != ast.Field && above.Value() == n {
			n, above = above, n
		} else {
			above = n
		}
		child := v.add(above.Func(), n, u)
		u.tokens[len(u.tokens)-1].child, u.children = child, append(u.children, child)
		return
	}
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
