package structure

import (
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// buildReplacedMethod is for a method that V8 creates and drops, since a later member has its key.
// Just before the first member with that key, it changes nothing.
func (b *Builder) buildReplacedMethod(i value) bool {
	function, at := b.ClosureOf(i), b.Offset(i)
	if function < 0 || b.Infos[function].Form != heap.Method {
		return false
	}
	name := b.Constant(b.Infos[function].Name, at)
	method := b.Property(ast.Method, name, b.Closure(function, at), at)
	for k := len(b.stack) - 1; k >= max(b.base, len(b.stack)-draft.MaxAbsorbed); k-- {
		if literal := b.stack[k].node; b.stack[k].kind == valueItem && literal.Is(ast.Object) && b.isPending(b.stack[k].value) {
			if b.express.AddReplacedMethod(literal, method) {
				return true
			}
			break
		}
	}
	b.pushStatement(b.Statement(b.Make(ast.Object, at, method)), i)
	return true
}

// buildPrototypeStores undoes the fusing of `A.prototype.x = …` statements.
func (b *Builder) buildPrototypeStores(i value, constructor *node, start value) {
	at := b.Offset(i)
	c := b.Heap.Literal(b.Bytecode.Constant(b.At(i).A), false)
	if c.Kind != heap.Object || constructor.Kind != ast.Identifier {
		b.GiveUpAt(i, "the properties of a prototype cannot be read")
	}
	// The source named the variable in each statement.
	top := b.top()
	isJustLoaded := top != nil && top.kind == valueItem && top.node.Kind == ast.Identifier
	if isJustLoaded && b.values.Facts[top.value].Uses == 1 && b.values.IsKeptIn(top.value, constructor.Var()) {
		constructor, start, b.stack = top.node, top.start, b.stack[:len(b.stack)-1]
	}
	for pairs := c.Elements; len(pairs) >= 2; pairs = pairs[2:] {
		prototype := b.Member(b.Identifier(constructor.Var(), at), b.Text("prototype", at), at)
		b.pushStatement(b.Statement(b.Assign(b.Member(prototype, b.Constant(pairs[0], at), at), b.Constant(pairs[1], at), at)), start)
	}
}
