package transpiler

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// isEvidentArray reports whether an expression gives a new array, if it gives anything.
func isEvidentArray(n *ast.Node) bool {
	listsObject := slices.ContainsFunc([]string{"keys", "values", "entries"}, func(method string) bool {
		return receiverOf(n, method).IsGlobal("Object")
	})
	return n.Is(ast.Array) || listsObject
}

// iterated returns what a value has taken elements from, and how many; -1 for all.
func (d *destructurer) iterated(value *ast.Node, in *ast.Function) (source *ast.Node, count int) {
	switch {
	case d.calls(value, helper.Read, 2, 2) && integer(value.Arg(1)) >= 0 && integer(value.Arg(1)) <= maxLookBack:
		return value.Arg(0), integer(value.Arg(1))
	case d.calls(value, helper.Read, 1, 1), d.calls(value, helper.ToArray, 1, 1):
		return value.Arg(0), -1
	case value.Is(ast.Array) && len(value.Elements()) == 1 && value.First().Is(ast.Spread):
		return value.First().Operand(), -1
	case d.indexesArrays(in) && (receiverOf(value, "split") != nil || d.isEntry(value)):
		// tsc only indexes, as authors do with objects that cannot be iterated.
		return value, 0
	}
	return nil, 0
}

// isEntry reports whether a node is the variable of a loop over Object.entries.
func (d *destructurer) isEntry(n *ast.Node) bool {
	b := d.local(n.Var())
	if !n.Is(ast.Identifier) || !b.IsConstant() || !d.loose[n.Var()] {
		return false
	}
	for at := b.Scope; at != nil && at.Function == b.Scope.Function; at = at.Parent {
		if at.Node.Is(ast.ForOf) && at.Node.Target() == b.Node {
			return receiverOf(at.Node.Object(), "entries").IsGlobal("Object")
		}
	}
	return false
}

// elementReads are the places that read the elements of one array.
type elementReads struct {
	byIndex map[int][]*ast.Node
	rest    *ast.Node // `array.slice(…)`
	count   int
}

// findElements looks in some statements for as many reads of a variable as it has.
func (d *destructurer) findElements(v *ast.Variable, list []*ast.Node, wanted int) (reads elementReads) {
	reads.byIndex = map[int][]*ast.Node{}
	for _, statement := range list[:min(len(list), maxLookBack)] {
		isPlace := map[*ast.Node]bool{} // where a member is not just read
		walkOwn(statement, func(n *ast.Node) bool {
			ast.EachTarget(n.Target(), func(target *ast.Node) { isPlace[target] = true })
			if n.IsOp(ast.Unary, ast.Delete) || n.Is(ast.Call) || n.Is(ast.TaggedTemplate) {
				isPlace[n.First()] = true
			}
			sliced := receiverOf(n, "slice")
			if d.calls(sliced, helper.CopyArray, 1, 1) {
				sliced = sliced.Arg(0)
			}
			switch index := integer(n.Key()); {
			case n.Is(ast.Member) && n.Object().IsVariable(v) && index >= 0 && index < maxLookBack && !isPlace[n]:
				reads.byIndex[index], reads.count = append(reads.byIndex[index], n), reads.count+1
			case sliced.IsVariable(v) && len(n.Args()) == 1 && integer(n.Arg(0)) >= 0 && reads.rest == nil:
				reads.rest, reads.count = n, reads.count+1
			}
			return n.Kind != ast.Block
		})
		if reads.count == wanted {
			break
		}
	}
	return reads
}

// arrayPattern gives each element of a temporary array a variable, which the statements after it then read.
func (d *destructurer) arrayPattern(b *binding, after []*ast.Node, in *ast.Function) bool {
	v := b.target.Var()
	source, count := d.iterated(b.value, in)
	if source == nil || !b.target.Is(ast.Identifier) || !d.isTemporary(v) {
		return false
	}
	reads := d.findElements(v, after, d.reads(v))
	if reads.count != d.reads(v) {
		return false
	}
	isIndexed := source == b.value
	switch {
	case reads.rest != nil && (count < 0 || isIndexed):
		count = integer(reads.rest.Arg(0))
	case reads.rest != nil || count < 0 || isIndexed && !areTakenAtOnce(reads, after):
		return false
	case isIndexed:
		for index := range reads.byIndex {
			count = max(count, index+1)
		}
	}
	for index := range reads.byIndex {
		if index >= count {
			return false
		}
	}
	if count > maxLookBack {
		return false
	}
	pattern := ast.Make(ast.ArrayPattern).From(b.value)
	for index := range count {
		pattern.Append(d.leafFor(reads.byIndex[index], b.value))
	}
	if reads.rest != nil {
		pattern.Append(spread(d.leafFor(one(reads.rest), b.value)))
	}
	d.loose[v] = true
	*b = binding{ast.Const, pattern, source}
	return true
}

// areTakenAtOnce reports whether there are several reads, and the next statement keeps one, as after a pattern.
func areTakenAtOnce(reads elementReads, after []*ast.Node) bool {
	_, value := assignedVariable(nth(after, 0))
	return reads.count > 1 && slices.Contains(reads.byIndex[integer(value.Key())], value)
}

func (d *destructurer) leafFor(reads []*ast.Node, from *ast.Node) *ast.Node {
	if len(reads) == 0 {
		return ast.Make(ast.Hole).From(from)
	}
	v := new(ast.Variable)
	d.leaves[v] = len(reads)
	for _, read := range reads {
		read.Become(use(v, read))
	}
	return use(v, reads[0])
}
