package obfuscator

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/restore/transform"
)

// definition gives the variable that a statement declares or sets, and its value, which is the
// statement itself for a function's declaration.
func definition(statement *ast.Node) (*ast.Variable, *ast.Node) {
	if statement.Is(ast.DeclareFunction) {
		return statement.Var(), statement
	}
	if statement.Is(ast.Expression) && statement.Value().IsOp(ast.Assign, ast.NoOp) {
		statement = statement.Value()
	} else if !statement.Is(ast.Declare) {
		return nil, nil
	}
	if !statement.Target().Is(ast.Identifier) {
		return nil, nil
	}
	return statement.Target().Var(), statement.Value()
}

// onlyValue is the one value of a variable that the obfuscator may have added; nil if it has none.
// The author's own `eval`s and other scripts cannot know of such a variable.
func onlyValue(b *scope.Binding) *ast.Node {
	if !isPrivate(b) {
		return nil
	}
	return b.Value()
}

func isPrivate(b *scope.Binding) bool {
	return b != nil && b.Scope != nil && b.Keyword != scope.Parameter && !b.IsInWith() && !b.Node.Has(ast.Exported)
}

// isLoud reports whether a node itself does more than read and compute.
func isLoud(n *ast.Node) bool {
	switch n.Kind {
	case ast.Call, ast.New, ast.TaggedTemplate, ast.ImportCall, ast.Assign, ast.Update, ast.Await, ast.Yield, ast.Class:
		return true
	}
	return n.IsOp(ast.Unary, ast.Delete)
}

// isQuiet reports whether an expression only reads and computes. The obfuscator moves such code as if
// it had no getters, so moving it back gives the order of the source.
func isQuiet(n *ast.Node) bool { return !evaluates(n, isLoud) }

// evaluates is ast.Contains without the functions in the node.
func evaluates(n *ast.Node, test func(*ast.Node) bool) (found bool) {
	ast.Walk(n, func(n *ast.Node) bool {
		found = found || test(n)
		return !found && !n.SpellsFunction()
	})
	return found
}

// asCallee returns a value such that calling it gives it no `this`, nor a view of the variables.
func asCallee(value *ast.Node) *ast.Node {
	if value.Kind == ast.Member || value.Kind == ast.Chain || value.Kind == ast.Identifier && value.Var().Name == "eval" {
		return ast.Make(ast.Sequence, ast.NewNumber(0).From(value), value).From(value)
	}
	return value
}

// constantObjects finds the object literals that are only ever read, by keys that they have.
type constantObjects struct {
	c       *transform.Context
	written map[*ast.Node]bool
	known   map[*ast.Variable]map[string]*ast.Node
}

func newConstantObjects(c *transform.Context) *constantObjects {
	o := &constantObjects{c: c, written: map[*ast.Node]bool{}, known: map[*ast.Variable]map[string]*ast.Node{}}
	c.Main.Walk(func(n *ast.Node) bool {
		if n.IsOp(ast.Unary, ast.Delete) {
			o.written[n.Operand()], o.written[n.Operand().Operand()] = true, true
		} else if n.Kind != ast.Declare {
			ast.EachTarget(n.Target(), func(target *ast.Node) { o.written[target] = true })
		}
		return true
	})
	return o
}

// of returns the values of a variable's object by their keys; nil if it is no constant object.
func (o *constantObjects) of(v *ast.Variable) map[string]*ast.Node {
	values, isKnown := o.known[v]
	if !isKnown {
		values = o.find(o.c.Scopes().Of(v))
		o.known[v] = values
	}
	return values
}

func (o *constantObjects) find(b *scope.Binding) map[string]*ast.Node {
	object := onlyValue(b)
	if !object.Is(ast.Object) {
		return nil
	}
	values := map[string]*ast.Node{}
	for _, member := range object.Members() {
		key, isKnown := member.KeyName()
		if !isKnown || key == "__proto__" || member.Op != ast.Init && member.Op != ast.Method {
			return nil
		}
		values[key] = member.Value()
	}
	isSet := false
	for use := range b.Uses() {
		if isSet = isSet || use.Access&scope.Writes != 0; use.Access&scope.Reads == 0 {
			continue
		}
		key, isKnown := use.Parent.KeyName()
		isRead := use.Parent.Is(ast.Member) && use.Parent.Object() == use.Node && !o.written[use.Parent]
		if isEarly := !isSet && use.Scope.Function == b.Scope.Function; isEarly || !isRead || !isKnown || values[key] == nil {
			return nil
		}
	}
	return values
}
