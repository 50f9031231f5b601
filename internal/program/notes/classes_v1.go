package notes

import "github.com/jscls/jscls/internal/js/ast"

// The first release took the offset of a field's key, which is in the class's initializer, for one in the function around
// the class. So its comments on such classes name an instruction that has nothing to do with them.

// classesV1 gives the class that such an instruction stood for.
type classesV1 map[Target]*ast.Node

// isOfFirstRelease goes by the two fields that came later.
func (n *Note) isOfFirstRelease() bool { return n.Code == "" && len(n.Landmarks) == 0 }

// noteFieldKey adds the entry that the first release had for a key.
func (x statementIndex) noteFieldKey(class, key, statement *ast.Node) {
	if key == nil || statement == nil || !key.Origin.IsKnown() || !class.Origin.IsKnown() {
		return
	}
	if around := class.Origin.Function; key.Origin.Function != around && int(around) < len(x) {
		x[around] = append(x[around], statementAt{offset: key.Origin.Offset, statement: statement, isFieldKey: true})
	}
}

// collect keeps the keys that came first at their offsets in a function's sorted list, as those were the ones to count.
func (classes classesV1) collect(function int, list []statementAt) {
	for i, at := range list {
		if at.isFieldKey && (i == 0 || list[i-1].offset != at.offset) {
			classes[InstructionTarget(function, at.offset)] = at.statement
		}
	}
}

// statementOf returns the statement that a note on an instruction stands above, or nil.
func (t *Tree) statementOf(note *Placed) *ast.Node {
	if class := t.classesV1[note.Target]; class != nil && note.isOfFirstRelease() {
		return class
	}
	return t.Statement(int(note.Target.Function), note.Target.Offset)
}
