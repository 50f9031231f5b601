package notes

import (
	"math"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
)

// summary is the digest of some code, and whether it has a word of the program's own: a string, key, name or number.
type summary struct {
	landmark
	isTelling bool
}

// digester sums up code in a way that neither the version of V8 nor a minifier's choice of names changes.
type digester struct {
	isKnown    func(readOnlyRef int32) bool
	isMinified bool
	tree       *Tree
	deepSums   map[*ast.Function]landmark
}

func newDigester(tree *Tree, isKnown func(int32) bool) digester {
	return digester{isKnown, minified.Functions(tree.program) != nil, tree, map[*ast.Function]landmark{}}
}

// nameOf is "" for a name that the next build may lack.
func (d *digester) nameOf(v *ast.Variable) string {
	switch {
	case v.Source == ast.MadeUp, v.Source == ast.Placeholder, v.ReadOnly > 0 && !d.isKnown(v.ReadOnly-1):
		return ""
	case v.Key.Kind == ast.Register && d.tree.Holds(v) < 0:
		return "" // only some versions keep it
	case !v.Global && (minified.IsHexadecimal(v.Name) || minified.IsShort(v.Name) || d.isMinified && len(v.Name) <= 3):
		return ""
	}
	return v.Name
}

// isInHead reports whether a statement's part is no statement in the text.
func isInHead(statement *ast.Node, index int) bool {
	isLoopVariable := statement.Kind.IsLoop() && statement.Kind != ast.DoWhile && index == 0
	return isLoopVariable || !statement.Parts()[index].Kind.IsStatement() || statement.Kind == ast.Import || statement.Kind == ast.Export
}

// depth is how much of a statement a summary has.
type depth uint8

const (
	withoutMembers depth = iota // of objects, arrays and classes
	withoutFunctions
	withFunctions
)

// head sums up a statement without its bodies. That of a `try` is its first statement's.
func (d *digester) head(n *ast.Node) summary { return d.headTo(n, withoutFunctions) }

// outline is head without the members of its literals.
func (d *digester) outline(n *ast.Node) summary { return d.headTo(n, withoutMembers) }

func (d *digester) headTo(n *ast.Node, depth depth) (sum summary) {
	if first := n.Body().First(); n.Kind == ast.Try && first != nil {
		sum = d.headTo(first, depth)
	}
	d.addOwn(&sum, n)
	for i, part := range n.Parts() {
		if part != nil && isInHead(n, i) && (depth > withoutMembers || part.Kind != ast.Property) {
			d.add(&sum, part, depth)
		}
	}
	return sum
}

func (d *digester) summarize(n *ast.Node) (sum summary) {
	d.add(&sum, n, withoutFunctions)
	return sum
}

func (d *digester) add(sum *summary, n *ast.Node, depth depth) {
	if n == nil {
		return
	}
	d.addOwn(sum, n)
	if n.SpellsFunction() && depth == withFunctions {
		sum.landmark = sum.and(d.deep(n.Func()))
	}
	if depth == withoutMembers && (n.Kind == ast.Object || n.Kind == ast.Array || n.Kind == ast.Class) {
		return
	}
	for _, part := range n.Parts() {
		d.add(sum, part, depth)
	}
	sum.landmark = sum.with(uint64(len(n.Parts())))
}

func (d *digester) addOwn(sum *summary, n *ast.Node) {
	sum.landmark = sum.withText(n.Kind.String()).with(uint64(n.Flags & ast.Syntax))
	// Whether it was `let` or `const` is often a guess.
	if n.Kind != ast.Declare && n.Op != ast.NoOp {
		sum.landmark = sum.withText(n.Op.String())
	}
	word := ""
	switch {
	case n.Var() != nil:
		word = d.nameOf(n.Var())
	case n.Has(ast.Unresolved), n.Has(ast.ReadOnly) && !d.isKnown(n.ReadOnlyRef()):
	case n.Kind == ast.String || n.Kind == ast.BigInt:
		word = n.Text()
	case n.Kind == ast.Number:
		sum.landmark, sum.isTelling = sum.with(math.Float64bits(n.Num())), sum.isTelling || math.Abs(n.Num()) > 1
	}
	sum.landmark, sum.isTelling = sum.withText(word), sum.isTelling || word != ""
}

func (d *digester) code(f *ast.Function, depth depth) landmark {
	var sum summary
	for _, parameter := range f.Params {
		d.add(&sum, parameter, depth)
	}
	d.add(&sum, f.Body, depth)
	return sum.landmark
}

// shallow is of a function's code without that of the functions in it.
func (d *digester) shallow(f *ast.Function) landmark { return d.code(f, withoutFunctions) }

func (d *digester) deep(f *ast.Function) landmark {
	if _, done := d.deepSums[f]; !done {
		d.deepSums[f] = d.code(f, withFunctions)
	}
	return d.deepSums[f]
}
