package guess

import (
	"path"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// describe notes that a variable is given a value.
func (g *Gatherer) describe(v *Variable, value *ast.Node, depth int) {
	const maxDepth = 4
	if v == nil || value == nil || depth > maxDepth {
		return
	}
	switch value.Kind {
	case ast.Identifier:
		g.note(v, isVariable, 0, g.termOf(value))
	case ast.Member:
		g.describeMember(v, value, depth)
	case ast.Call, ast.ImportCall:
		g.describeCall(v, value, depth)
	case ast.New:
		g.note(v, isInstance, 0, g.termOf(value.Callee()))
		g.describeArguments(v, value, Feature(value.Kind))
	case ast.Await:
		g.note(v, isKind, kindOf(value), nil)
		g.describe(v, value.Operand(), depth)
	case ast.Chain, ast.Assign, ast.Sequence:
		g.describe(v, value.Parts()[len(value.Parts())-1], depth+1)
	case ast.Conditional:
		g.note(v, isOperation, kindOf(value), g.termOf(value.Test()))
		for _, branch := range [...]*ast.Node{value.Then(), value.Else()} {
			if branch.Is(ast.String) {
				g.note(v, isFallback, kindOf(branch), g.termOf(branch))
			} else {
				g.describe(v, branch, depth+2)
			}
		}
	case ast.Binary, ast.Unary:
		g.describeOperation(v, value, depth)
	case ast.String:
		g.note(v, isText, kindOf(value), g.termOf(value))
	case ast.Template:
		g.describeText(v, value.Elements())
	case ast.RegExp:
		g.note(v, isKind, kindOf(value), nil)
	case ast.Object, ast.Array:
		g.describeLiteral(v, value)
	default:
		g.note(v, isKind, kindOf(value), nil)
	}
}

func (g *Gatherer) describeMember(v *Variable, value *ast.Node, depth int) {
	object, key := value.Object(), value.Key()
	switch {
	case key.IsString("default"):
		g.describe(v, object, depth+1)
	case isNamedKey(key):
		g.note(v, isKey, 0, g.termOf(key))
		if t := g.termOf(object); t != nil {
			g.note(v, isKeyOfObject, methodOf(value), t)
		}
	default:
		g.note(v, isElement, kindOf(key), g.termOf(object))
		if t := g.termOf(key); t != nil {
			g.note(v, isIndexedBy, 0, t)
		}
	}
}

func isRequire(call *ast.Node) bool {
	isLoader := call.Is(ast.ImportCall) || call.Callee().Is(ast.Identifier) && call.Callee().Var().Name == "require"
	return isLoader && call.Arg(0).Is(ast.String)
}

func (g *Gatherer) module(v *Variable, specifier *ast.Node) {
	name, isRelative := strings.TrimPrefix(specifier.Text(), "node:"), Feature(0)
	if strings.HasPrefix(name, ".") {
		name, isRelative = strings.TrimLeft(name, "./"), 1
		name = name[max(len(name)-longestWord, 0):]
	}
	g.note(v, isModule, isRelative, g.text(name))
}

func (g *Gatherer) describeCall(v *Variable, call *ast.Node, depth int) {
	callee := call.Callee()
	switch {
	case isRequire(call):
		g.module(v, call.Arg(0))
		return
	case isRequire(call.Arg(0)): // an interop helper
		g.module(v, call.Arg(0).Arg(0))
		return
	case callee.Is(ast.Sequence):
		callee = callee.Elements()[len(callee.Elements())-1]
	}
	method := methodOf(callee)
	if callee.Is(ast.Member) {
		g.note(v, isResult, 0, g.termOf(callee.Key()))
		g.note(v, isResultOnObject, method, g.termOf(callee.Object()))
		if made := originOf(callee); made.Is(ast.New) {
			g.note(v, isInstance, 1, g.termOf(made.Callee()))
		}
		if earlier := awaited(callee.Object()); earlier.Is(ast.Call) && depth == 0 {
			g.note(v, isResult, 1, g.termOf(earlier.Callee()))
			g.describeArguments(v, earlier, methodOf(earlier.Callee()))
		}
	} else {
		g.note(v, isResult, 0, g.termOf(callee))
	}
	g.describeArguments(v, call, method)
}

// originOf is what a chain of members and calls begins with.
func originOf(n *ast.Node) *ast.Node {
	for n.Is(ast.Member) || n.Is(ast.Call) {
		n = n.Head()
	}
	return n
}

func (g *Gatherer) describeArguments(v *Variable, call *ast.Node, method Feature) {
	var lastString *ast.Node
	for _, argument := range call.Args() {
		if argument.Is(ast.String) {
			lastString = argument
		}
	}
	if lastString != nil {
		detail := method
		if isFileName := path.Ext(lastString.Text()) != ""; isFileName {
			detail = detail.with(1)
		}
		g.note(v, isResultOfString, detail, g.termOf(lastString))
	}
	first := call.Arg(0)
	if first.Is(ast.Closure) && first.Func().Body.First().Is(ast.Return) {
		first, method = first.Func().Body.First().Value(), method.with(1)
	}
	if t := g.termOf(first); t != nil && !first.Is(ast.String) {
		g.note(v, isResultOfArgument, method, t)
	}
}

func (g *Gatherer) describeOperation(v *Variable, value *ast.Node, depth int) {
	left, right := value.First(), value.Right()
	switch {
	case value.Op == ast.And:
		g.note(v, isKind, kindOf(value), nil)
		g.describe(v, right, depth+1)
	case value.Op.IsLogical():
		g.describe(v, left, depth+1)
		g.note(v, isFallback, kindOf(right), g.termOf(right))
	case value.Op == ast.Add && (left.Is(ast.String) || right.Is(ast.String)):
		g.describeText(v, value.Parts())
	default:
		g.note(v, isOperation, kindOf(value), g.termOf(left))
		if right != nil {
			g.note(v, isOperation, kindOf(value).with(kindOf(right)), g.termOf(right))
		}
	}
}

func (g *Gatherer) describeText(v *Variable, parts []*ast.Node) {
	const mostParts = 3
	for _, part := range parts[:min(len(parts), mostParts)] {
		if !part.Is(ast.String) {
			g.note(v, isOperation, Feature(ast.Template), g.termOf(part))
		} else if text := strings.TrimSpace(part.Text()); text != "" {
			start, _, _ := strings.Cut(text, " ")
			g.note(v, isText, Feature(ast.Template), g.text(start))
		}
	}
}

func (g *Gatherer) describeLiteral(v *Variable, value *ast.Node) {
	const mostKeys = 4
	g.note(v, isKind, kindOf(value), nil)
	for _, part := range value.Parts()[:min(len(value.Parts()), mostKeys)] {
		switch {
		case part.Is(ast.Spread):
			g.note(v, isVariable, Feature(value.Kind), g.termOf(part))
		case part.Is(ast.Property):
			g.note(v, isObjectWithKey, 0, g.termOf(part.Key()))
		case part == value.First():
			g.note(v, isObjectWithKey, kindOf(part), g.termOf(part))
		}
	}
}
