package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Objects makes `f({ a: 1 })` of `const t = {}; t.a = 1; f(t)`.
var Objects = step("objects built key by key", func(c *transform.Context) {
	c.Scopes()
	c.Main.RewriteStatements(func(list []*ast.Node, _ ast.Place) []*ast.Node {
		b := &objectBuilder{Context: c, done: list[:0]}
		for _, statement := range list {
			if !b.merge(statement) {
				b.takeOverAlias(statement)
				b.inlineInto(statement)
				b.add(statement)
			}
		}
		return slices.DeleteFunc(b.done, func(statement *ast.Node) bool { return statement == nil })
	})
})

type objectBuilder struct {
	*transform.Context
	done []*ast.Node // with nil for those that were inlined
	// ordered has the indexes in done of all but functions, which the decompiler may put anywhere.
	ordered []int
	// reads is, for each object that took in assignments, how many of its reads are gone.
	reads map[*ast.Variable]int32
}

func (b *objectBuilder) add(statement *ast.Node) {
	if statement.Kind != ast.DeclareFunction {
		b.ordered = append(b.ordered, len(b.done))
	}
	b.done = append(b.done, statement)
}

// last returns the object that the statement before declares, if it does.
func (b *objectBuilder) last() (*ast.Variable, *ast.Node) {
	if len(b.ordered) == 0 {
		return nil, nil
	}
	statement := b.done[b.ordered[len(b.ordered)-1]]
	// A minifier may declare it elsewhere.
	if v, value := definition(statement); value.Is(ast.Object) && (statement.Is(ast.Declare) || onlyValue(b.Scopes().Of(v)) == value) {
		return v, value
	}
	return nil, nil
}

// takeOverAlias deals with `const x = t`, after which V8 goes on using the register of t for x.
func (b *objectBuilder) takeOverAlias(statement *ast.Node) {
	v, _ := b.last()
	alias, value := definition(statement)
	if b.reads[v] == 0 || !statement.Is(ast.Declare) || !value.IsVariable(v) {
		return
	}
	from, to := b.Scopes().Of(v), b.Scopes().Of(alias)
	if onlyValue(from) == nil || to.Writes != 1 || from.Captured || !to.Scope.Contains(from.Scope) {
		return
	}
	isAfter := false
	for use := range from.Uses() {
		if isAfter {
			use.Node.SetVar(alias)
			b.reads[v]++
		}
		isAfter = isAfter || use.Node == value
	}
}

func (b *objectBuilder) merge(statement *ast.Node) bool {
	v, object := b.last()
	assignment := statement.Value()
	if v == nil || !statement.Is(ast.Expression) || !assignment.IsOp(ast.Assign, ast.NoOp) {
		return false
	}
	target, value := assignment.Target(), assignment.Value()
	isPlainKey := isText(target.Key()) && !target.HasKey("__proto__") || target.Key().Is(ast.Number) && target.Key().Num() >= 0
	if !target.Object().IsVariable(v) || !isPlainKey || evaluates(value, func(n *ast.Node) bool { return isLoud(n) || n.IsVariable(v) }) {
		return false
	}
	if b.reads[v] == 0 && slices.ContainsFunc(object.Members(), mayHaveSetter) {
		return false
	}
	if b.reads == nil {
		b.reads = map[*ast.Variable]int32{}
	}
	b.reads[v]++
	object.Append(ast.Operation(ast.Property, ast.Init, target.Key(), value).From(assignment))
	b.Changed()
	return true
}

func mayHaveSetter(member *ast.Node) bool {
	return member.Op == ast.Get || member.Op == ast.Set || member.HasKey("__proto__") || member.Key().Has(ast.Unresolved)
}

// opening is where a statement reads a variable.
type opening struct {
	at          **ast.Node
	isAfterLoud bool
}

type openings map[*ast.Variable]opening

func (o openings) find(at **ast.Node, isAfterLoud bool) bool {
	n := *at
	switch {
	case n == nil:
		return isAfterLoud
	case n.Kind == ast.Identifier:
		o[n.Var()] = opening{at, isAfterLoud}
	case n.Kind != ast.Class:
		for index := range n.Parts() {
			isAfterLoud = o.find(&n.Parts()[index], isAfterLoud)
		}
	}
	return isAfterLoud || isLoud(n)
}

func (b *objectBuilder) inlineInto(statement *ast.Node) {
	if v, _ := b.last(); b.reads[v] == 0 {
		return
	}
	places := openings{}
	switch statement.Kind {
	case ast.Expression, ast.Declare, ast.Return, ast.Throw, ast.ExportDefault:
		places.find(statement.Ref(ast.ValuePart), false)
	case ast.If, ast.Switch:
		places.find(statement.FirstRef(), false)
	case ast.ForIn, ast.ForOf:
		places.find(statement.Ref(ast.ObjectPart), false)
	}
	for v, object := b.last(); b.reads[v] > 0; v, object = b.last() {
		place, binding := places[v], b.Scopes().Of(v)
		isUsedOnce := onlyValue(binding) != nil && binding.Reads == b.reads[v]+1
		if place.at == nil || !isUsedOnce || !isQuiet(object) || place.isAfterLoud && mayChange(b.Scopes(), object) {
			return
		}
		top := len(b.ordered) - 1
		*place.at, b.done[b.ordered[top]], b.ordered = object, nil, b.ordered[:top]
		places.find(place.at, place.isAfterLoud)
	}
}

// mayChange reports whether a quiet expression could come to something else after other code has run.
func mayChange(scopes *scope.Analysis, n *ast.Node) bool {
	return evaluates(n, func(n *ast.Node) bool {
		return n.Kind == ast.Member || n.Kind == ast.Spread || n.Kind == ast.Identifier && scopes.Of(n.Var()).Writes > 1
	})
}
