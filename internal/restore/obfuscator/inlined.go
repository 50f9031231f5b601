package obfuscator

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// A minifier that runs after the obfuscator inlines its functions: `wrapper(7, 9)` becomes `(a = 7, b = 9, decoder(a - 5, b))`.

// passedLiterals returns the value of each read that comes just after the only assignment to its variable.
func passedLiterals(c *transform.Context) map[*ast.Node]*ast.Node {
	values := map[*ast.Node]*ast.Node{}
	c.Main.Walk(func(n *ast.Node) bool {
		if !n.Is(ast.Sequence) && !n.Is(ast.Block) {
			return true
		}
		var set map[*ast.Variable]*ast.Node
		for _, part := range n.Parts() {
			switch v, value := definitionIn(part); {
			case v != nil && value == nil:
			case v != nil && value.Kind.IsLiteral() && isPrivate(c.Scopes().Of(v)) && c.Scopes().Of(v).Writes == 1:
				if set == nil {
					set = map[*ast.Variable]*ast.Node{}
				}
				set[v] = value
			case set != nil:
				ast.Walk(part, func(read *ast.Node) bool {
					if value := set[read.Var()]; value != nil {
						values[read] = value
					}
					return read.Func() == nil
				})
				set = nil
			}
		}
		return true
	})
	return values
}

// placedCall is a call, and the function that makes it.
type placedCall struct {
	call *ast.Node
	in   *ast.Function
}

// immediateCalls finds the functions that are called where they stand, as a wrapper with one caller may be.
func immediateCalls(c *transform.Context) map[*ast.Function]placedCall {
	calls := map[*ast.Function]placedCall{}
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if callee := n.Callee(); n.Is(ast.Call) && callee.Is(ast.Closure) && callee.Func().Self == nil {
			calls[callee.Func()] = placedCall{n, at.In}
		}
		return n
	})
	return calls
}

// definitionIn is definition for an element of a sequence too.
func definitionIn(n *ast.Node) (*ast.Variable, *ast.Node) {
	if n.IsOp(ast.Assign, ast.NoOp) && n.Target().Is(ast.Identifier) {
		return n.Target().Var(), n.Value()
	}
	return definition(n)
}

// dropPassed removes the variables that only took literals to a decoder.
func (o *Obfuscator) dropPassed(c *transform.Context) {
	unread := helpers{}
	for v := range o.passed {
		if b := c.Scopes().Of(v); b != nil && b.Reads == 0 {
			unread.add(v)
		}
	}
	if clear(o.passed); len(unread) == 0 {
		return
	}
	c.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if !n.Is(ast.Sequence) {
			return n
		}
		last := n.Elements()[len(n.Elements())-1]
		kept := slices.DeleteFunc(slices.Clone(n.Elements()), func(element *ast.Node) bool {
			v, _ := definitionIn(element)
			_, isUnread := unread[v]
			return isUnread && element != last
		})
		if len(kept) == len(n.Elements()) {
			return n
		}
		if c.Changed(); len(kept) > 1 {
			return ast.Make(ast.Sequence, kept...).From(n)
		}
		if at.IsCallee() {
			return asCallee(last)
		}
		return last
	})
	unread.sweep(c)
}

// openedRotation puts back the function around a rotation: `var array = table(); while (true) try {…}`.
var openedRotation = step("string tables", func(c *transform.Context) {
	scopes := c.Scopes()
	for _, t := range findTables(scopes) {
		list := t.home.statements
		loop := slices.IndexFunc(list, func(n *ast.Node) bool { return n.Is(ast.For) && n.Body().First().Is(ast.Try) })
		start := slices.IndexFunc(list[:loop+1], func(n *ast.Node) bool { return !n.SpellsFunction() && readsOf(t.Variable, n) > 0 })
		if loop < 0 || start < 0 || !t.Node.Is(ast.DeclareFunction) {
			continue
		}
		if statement := closedOver(scopes, t.home, start, loop); statement != nil {
			hoisted := slices.DeleteFunc(slices.Clone(list[start:loop]), func(n *ast.Node) bool { return !n.Is(ast.DeclareFunction) })
			before := slices.DeleteFunc(slices.Clone(list[:start]), func(n *ast.Node) bool {
				return slices.Contains(statement.Value().Callee().Func().Body.Statements(), n)
			})
			t.home.Node.SetStatements(slices.Concat(before, hoisted, []*ast.Node{statement}, list[loop+1:]))
			c.Changed()
			return
		}
	}
})

// closedOver returns a call of a function that has some statements, and the variables that only those use. It returns
// nil if they would mean something else there.
func closedOver(scopes *scope.Analysis, h *home, first, last int) *ast.Node {
	isOnlyInside := func(v *ast.Variable) bool {
		for use := range scopes.Of(v).Uses() {
			if at := h.indexOf(use); (at < first || at > last || h.statements[at].Is(ast.DeclareFunction)) && use.Access != scope.Declares {
				return false
			}
		}
		return isPrivate(scopes.Of(v))
	}
	var body []*ast.Node
	for index, statement := range h.statements[:last+1] {
		v, value := definition(statement)
		isEmpty := v != nil && value == nil
		if index < first && isEmpty && isOnlyInside(v) || index >= first && !statement.Is(ast.DeclareFunction) {
			body = append(body, statement)
		}
	}
	code := ast.Make(ast.Block, body...).From(h.statements[last])
	needsItsPlace := evaluates(code, func(n *ast.Node) bool {
		switch n.Kind {
		case ast.Return, ast.Await, ast.Yield, ast.Class, ast.DeclareClass:
			return true
		case ast.Break, ast.Continue:
			return n.Var() != nil
		case ast.Declare:
			return !n.Target().Is(ast.Identifier) || !isOnlyInside(n.Target().Var())
		}
		return false
	})
	isPlain := func(n *ast.Node) bool { return n.Is(ast.Declare) || n.Is(ast.Expression) }
	if needsItsPlace || slices.ContainsFunc(body[:len(body)-1], func(n *ast.Node) bool { return !isPlain(n) }) {
		return nil
	}
	f := &ast.Function{Index: h.Function.Index, Parent: h.Function, Arrow: true, Strict: h.Function.Strict, Body: code}
	return ast.NewStatement(ast.NewCall(ast.NewClosure(f).From(code)))
}

// joinedObjects takes apart `(t = {}).a = 1`, which a minifier makes of an object's first two statements.
var joinedObjects = step("objects built key by key", func(c *transform.Context) {
	isJoined := func(statement *ast.Node) bool {
		made := statement.Value().Target().Object()
		v, value := definitionIn(made)
		return statement.Is(ast.Expression) && made.Is(ast.Assign) && value.Is(ast.Object) && isPrivate(c.Scopes().Of(v))
	}
	c.Scopes()
	c.Main.RewriteStatements(func(list []*ast.Node, _ ast.Place) (split []*ast.Node) {
		if !slices.ContainsFunc(list, isJoined) {
			return list
		}
		for _, statement := range list {
			if target := statement.Value().Target(); isJoined(statement) {
				split = append(split, ast.NewStatement(target.Object()))
				target.SetObject(target.Object().Target().Shallow())
				c.Changed()
			}
			split = append(split, statement)
		}
		return split
	})
})
