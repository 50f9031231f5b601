package obfuscator

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/transform"
)

// noteDecoys finds the functions in which release 2 wraps dead code. A function's declaration leaves no trace of
// its block in a cache, so they stand beside the `if`; but they are made after its test. They go if nothing uses them.
func (d *deadCode) noteDecoys(list []*ast.Node, at int, isTrue bool) {
	test := list[at].Test().Origin
	for index, statement := range list {
		v, value := definition(statement)
		isMadeLater := value.SpellsFunction() && value.Origin.Function == test.Function && value.Origin.Offset > test.Offset
		if isMadeLater && d.Source == nil && (index < at || isTrue) && onlyValue(d.Scopes().Of(v)) == value {
			d.decoys.add(v)
		}
	}
}

// UnreadArguments drops the objects that kept the arguments of calls which V8 left out as unreachable.
var UnreadArguments = step("string tables", func(c *transform.Context) {
	unread := helpers{}
	for _, b := range c.Scopes().Bindings {
		if b.Reads == 0 && holdsArguments(onlyValue(b)) {
			unread.add(b.Variable)
		}
	}
	unread.sweep(c)
})

func holdsArguments(object *ast.Node) bool {
	if !object.Is(ast.Object) || len(object.Members()) == 0 {
		return false
	}
	for _, member := range object.Members() {
		if !minified.IsHexadecimal(member.Key().Text()) || member.Op != ast.Init || !member.Value().Kind.IsLiteral() {
			return false
		}
	}
	return true
}
