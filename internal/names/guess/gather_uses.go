package guess

import (
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// Node is for scope.Visitor. It notes what a node says about the variables that are its parts.
func (g *Gatherer) Node(n, parent *ast.Node, _ *scope.Scope) {
	switch n.Kind {
	case ast.Declare, ast.Assign, ast.Default:
		g.assignment(n)
	case ast.Member:
		g.member(n, parent)
	case ast.Call, ast.New:
		g.call(n)
	case ast.Property:
		g.property(n, parent)
	case ast.Binary:
		g.binary(n)
	case ast.Template:
		for index := 1; index < len(n.Elements()); index += 2 {
			g.inText(g.subject(n.Elements()[index]), n.Elements()[index-1], n.Elements()[index+1])
		}
	case ast.Closure, ast.DeclareFunction:
		g.closure(n)
	case ast.Class, ast.DeclareClass:
		g.class(n)
	case ast.Return:
		g.note(g.subject(n.Value()), returnedBy, 0, g.in.name)
		g.returns(n.Value())
	case ast.Import:
		g.imports(n)
	case ast.Specifier:
		if parent.Kind == ast.Export {
			g.note(g.subject(n.OldName()), storedInMember, 0, g.termOf(n.NewName()))
		}
	case ast.Switch:
		if cases := n.Cases(); len(cases) > 0 {
			g.note(g.subject(n.Discriminant()), comparedWithString, Feature(n.Kind), g.termOf(cases[0].Test()))
		}
	case ast.Spread:
		g.note(g.subject(n.Operand()), usedAs, Feature(n.Kind).with(kindOf(parent)), nil)
	case ast.Unary, ast.Update, ast.Await, ast.Yield, ast.Throw, ast.If, ast.Conditional, ast.Array:
		g.note(g.subject(n.First()), usedAs, Feature(n.Kind).with(Feature(n.Op)), nil)
	}
}

// kindOf tells small numbers and empty literals apart, since they say much.
func kindOf(n *ast.Node) Feature {
	if n == nil {
		return 0
	}
	kind := Feature(n.Kind + 1)
	switch n.Kind {
	case ast.Number:
		return kind.with(Feature(int32(max(min(n.Num(), 1025), -2))))
	case ast.String:
		return kind.with(Feature(min(len(n.Text()), 1)))
	case ast.Array, ast.Object:
		return kind.with(Feature(min(len(n.Parts()), 1)))
	}
	return kind.with(Feature(n.Op))
}

func (g *Gatherer) assignment(n *ast.Node) {
	target, value := n.Target(), n.Value()
	if value == nil {
		return
	}
	if isCompound := n.Kind == ast.Assign && n.Op != ast.NoOp && !n.Op.IsLogical(); isCompound {
		g.note(g.subject(target), operandOf, Feature(n.Kind).with(Feature(n.Op)).with(kindOf(value)), g.termOf(value))
		return
	}
	stored := value
	if stored.IsOp(ast.Assign, ast.NoOp) || stored.Is(ast.Binary) && stored.Op.IsLogical() {
		stored = stored.First()
	}
	switch v := g.subject(target); {
	case target.Kind.IsPattern():
		g.pattern(target, value)
	case v != nil && n.Kind == ast.Default:
		g.note(v, isFallback, kindOf(value), g.termOf(value))
	case v != nil:
		g.describe(v, value, 0)
		g.holdFunction(value, v, &v.name)
		g.note(g.subject(stored), assignedTo, 0, &v.name)
	case target.HasKey("exports"):
		g.note(g.subject(stored), usedAs, hashText("exports"), nil)
	case target.Key().Is(ast.String):
		g.note(g.subject(stored), storedInMember, kindOf(target.Object()), g.termOf(target))
		g.store(target.Key(), value)
	case target.Is(ast.Member):
		g.note(g.subject(stored), storedInCollection, 0, g.termOf(target.Object()))
	}
}

func (g *Gatherer) pattern(pattern, source *ast.Node) {
	if pattern.Kind == ast.ObjectPattern {
		for _, member := range pattern.Members() {
			g.note(g.subject(source), hasProperty, 0, g.termOf(member.Key()))
		}
		return
	}
	for index, element := range pattern.Elements() {
		place := Feature(min(index, 4)).with(Feature(min(len(pattern.Elements()), 4)))
		g.note(g.subject(element), patternPlace, place.with(methodOf(source.Callee())), g.termOf(source))
		if index > 0 {
			g.note(g.subject(element), parameterAfter, 1, g.termOf(pattern.Elements()[index-1]))
		}
		if list := awaited(source).Arg(0); list.Is(ast.Array) && index < len(list.Elements()) {
			g.describe(g.subject(element), list.Elements()[index], 1) // Promise.all
		}
	}
}

func awaited(n *ast.Node) *ast.Node {
	if n.Is(ast.Await) {
		return n.Operand()
	}
	return n
}

func (g *Gatherer) member(n, parent *ast.Node) {
	v, key := g.subject(n.Object()), n.Key()
	switch {
	case !isNamedKey(key):
		g.note(v, isIndexed, kindOf(key), g.termOf(key))
		if index := g.subject(key); index != nil {
			g.note(index, isIndexOf, 0, g.termOf(n.Object()))
		}
	case v == nil:
	case parent.Callee() == n:
		g.note(v, hasMethod, 0, g.termOf(key))
		if first := parent.Arg(0); first != nil {
			g.note(v, hasMethodArgument, methodOf(n), g.termOf(first))
		}
	case parent.Target() == n:
		g.note(v, setsProperty, 0, g.termOf(key))
	default:
		g.note(v, hasProperty, 0, g.termOf(key))
	}
}

func (g *Gatherer) property(n, parent *ast.Node) {
	key, value := n.Key(), n.Value()
	switch {
	case key.Is(ast.PrivateName):
		v := g.subject(key)
		g.describe(v, value, 0)
		g.holdFunction(value, v, &v.name)
	case !key.Is(ast.String):
		g.note(g.subject(key), isIndexOf, 1, g.termOf(value))
	case parent.Kind == ast.ObjectPattern:
		g.note(g.subject(value), patternKey, 0, g.termOf(key))
	default:
		// A bundler exports a variable as `name: () => variable`.
		if f := value.Func(); value.Is(ast.Closure) && len(f.Params) == 0 && f.Body.First().Is(ast.Return) {
			g.note(g.subject(f.Body.First().Value()), storedUnderKey, 1, g.termOf(key))
		}
		g.note(g.subject(value), storedUnderKey, 0, g.termOf(key))
		g.store(key, value)
	}
}

func (g *Gatherer) binary(n *ast.Node) {
	left, right, op := n.Left(), n.Right(), n.Op
	switch op {
	case ast.Equal, ast.NotEqual, ast.StrictEqual, ast.StrictNotEqual:
		g.compare(left, right)
		g.compare(right, left)
		return
	case ast.Add:
		before := left
		if before.IsOp(ast.Binary, ast.Add) {
			before = before.Right()
		}
		if before.Is(ast.String) || right.Is(ast.String) {
			g.inText(g.subject(right), before, nil)
			g.inText(g.subject(left), nil, right)
			return
		}
	}
	if v := g.subject(left); v != nil {
		g.note(v, operandOf, Feature(op).with(kindOf(right)), g.termOf(right))
	}
	if v := g.subject(right); v != nil {
		g.note(v, operandOf, Feature(op).with(kindOf(left)).with(1), g.termOf(left))
	}
}

func (g *Gatherer) compare(n, other *ast.Node) {
	if n.IsOp(ast.Unary, ast.TypeOf) {
		g.note(g.subject(n.Operand()), comparedWithString, Feature(n.Kind), g.termOf(other))
	} else if v := g.subject(n); v != nil && other.Kind.IsLiteral() {
		g.note(v, comparedWithString, kindOf(other), g.termOf(other))
	} else if v != nil {
		g.note(v, comparedWith, 0, g.termOf(other))
	}
}

// inText notes a variable that is put between two strings, either of which may be missing.
func (g *Gatherer) inText(v *Variable, before, after *ast.Node) {
	if v == nil {
		return
	}
	head := strings.TrimRightFunc(before.Text(), isNoLetter)
	between, next := before.Text()[len(head):], after.Text()
	marks := hashText(between[max(len(between)-2, 0):]).with(hashText(next[:min(len(next), 1)]))
	g.note(v, usedAs, marks, nil)
	if last := head[strings.LastIndexFunc(head, isNoLetter)+1:]; last != "" {
		g.note(v, followsText, 0, g.text(lowerFirstWord(last)))
	}
}

func isNoLetter(char rune) bool { return char > unicode.MaxASCII || !unicode.IsLetter(char) }

func (g *Gatherer) loop(n *ast.Node, depth int) {
	target, collection := n.Target(), n.Object()
	if target.Is(ast.Declare) {
		target = target.Target()
	}
	switch {
	case n.Kind == ast.For:
		g.note(g.subject(n.Step().Target()), loopCounter, Feature(min(depth, 4)), nil)
	case n.Kind == ast.ForIn:
		g.note(g.subject(target), loopKey, 0, g.termOf(collection))
		g.note(g.subject(collection), usedAs, Feature(n.Kind), nil)
	case target.Kind.IsPattern():
		g.pattern(target, collection)
	default:
		g.note(g.subject(target), loopElement, methodOf(collection.Callee()), g.termOf(collection))
		g.note(g.subject(collection), iteratedAs, 0, g.termOf(target))
	}
}

func (g *Gatherer) imports(n *ast.Node) {
	for _, specifier := range n.Specifiers() {
		v, name := g.subject(specifier.NewName()), specifier.OldName()
		if name == nil || name.IsString("default") {
			g.module(v, n.Source())
		} else {
			g.note(v, patternKey, 0, g.termOf(name))
		}
	}
}
