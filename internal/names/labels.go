package names

import (
	"strconv"
	"strings"

	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/js/ast"
)

// Labels describes functions by their use: `exports.login`, `Command.parse` or
// `handle("window:close") callback`. The result is indexed like Program.Functions, and has "" for a
// function whose own name says as much. A label is one line of visible text.
func Labels(program *ast.Program) []string {
	l := labeller{labels: make([]string, len(program.Functions)), main: program.Main.Index}
	l.function(program.Main, "")
	return l.labels
}

type labeller struct {
	labels []string
	main   int
	// owner is what `this` is called, and enclosing the nearest function that has a label or name.
	owner, enclosing string
}

const longestLabel = 100

func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func (l *labeller) function(f *ast.Function, label string) {
	// A helper that restoring has added borrows the index of the top level.
	if label != f.Name && f.Index >= 0 && f.Index < len(l.labels) && f.Index != l.main {
		l.labels[f.Index] = safetext.Line(shortened(label, longestLabel))
	}
	owner, enclosing := l.owner, l.enclosing
	if f.Name != "" {
		l.enclosing = f.Name
	} else if label != "" && !strings.Contains(label, " ") {
		l.enclosing = label
	}
	if !f.Arrow && l.owner == "" && f.Name != "" && 'A' <= f.Name[0] && f.Name[0] <= 'Z' {
		l.owner = f.Name
	}
	for _, parameter := range f.Params {
		l.node(parameter, "")
	}
	l.node(f.Body, "")
	l.owner, l.enclosing = owner, enclosing
}

// path spells `a.b.c`, without `prototype`, or gives "".
func (l *labeller) path(n *ast.Node, depth int) string {
	const maxDepth = 4
	switch {
	case n.Is(ast.Identifier):
		return n.Var().Name
	case n.Is(ast.This):
		return l.owner
	case !n.Is(ast.Member) || depth == maxDepth:
		return ""
	}
	object, key := l.path(n.Object(), depth+1), keyOf(n)
	switch {
	case key == "prototype" && depth > 0:
		return object
	case key == "" && object != "":
		return object + "[…]"
	case object == "module" && key == "exports" && depth > 0:
		return key
	}
	return joined(object, key)
}

func joined(object, key string) string {
	if object == "" || key == "" || len(object) > longestLabel {
		return key
	}
	return object + "." + key
}

// node labels the functions in a node. The place is what the node's value is stored as.
func (l *labeller) node(n *ast.Node, place string) {
	if n == nil {
		return
	}
	// One whose name a minifier destroyed goes by the name that it is printed with.
	if (n.Kind == ast.DeclareFunction || n.Kind == ast.DeclareClass) && n.Var() != nil && n.Func() != nil && n.Func().Name == "" {
		place = n.Var().Name
	}
	switch n.Kind {
	case ast.Closure, ast.DeclareFunction:
		if n.Func().Name != "" && !strings.HasSuffix(place, "."+n.Func().Name) && !strings.HasSuffix(place, " "+n.Func().Name) {
			place = ""
		}
		l.function(n.Func(), place)
	case ast.Declare, ast.Assign, ast.Default:
		l.node(n.Target(), "")
		if value := n.Value(); value != nil && (len(value.Parts()) > 0 || value.Func() != nil) {
			l.node(value, l.path(n.Target(), 0))
		}
	case ast.Object, ast.Class, ast.DeclareClass:
		l.members(n, place)
	case ast.Call, ast.New:
		l.call(n, place)
	case ast.Return:
		if n.Value().Is(ast.Closure) && l.enclosing != "" {
			place = "result of " + l.enclosing
		}
		l.node(n.Value(), place)
	case ast.ExportDefault:
		l.node(n.Value(), "default")
	default:
		if n.Kind != ast.Conditional && n.Kind != ast.Sequence && (n.Kind != ast.Binary || !n.Op.IsLogical()) {
			place = ""
		}
		for _, kid := range n.Parts() {
			l.node(kid, place)
		}
	}
}

func (l *labeller) members(n *ast.Node, place string) {
	owner := l.owner
	if n.Kind != ast.Object && n.Func() != nil && n.Func().Name != "" {
		place = n.Func().Name
	}
	place = strings.TrimSuffix(place, ".prototype")
	if place == "module.exports" && n.Kind == ast.Object {
		place = "exports"
	}
	if n.Kind != ast.Object {
		l.owner = place
	}
	for _, member := range n.Parts() {
		if !member.Is(ast.Property) {
			l.node(member, "")
			continue
		}
		key, name := member.Key(), ""
		switch {
		case key.Is(ast.String):
			name = key.Text()
		case key.Is(ast.Number):
			name = ast.NumberText(key.Num())
		case key.Is(ast.PrivateName):
			name = key.Var().Name
		case l.path(key, 0) != "":
			name = "[" + l.path(key, 0) + "]"
		}
		if name = joined(place, name); member.Op == ast.Get || member.Op == ast.Set {
			name = member.Op.String() + " " + name
		}
		l.node(key, "")
		if value := member.Value(); value.Is(ast.Closure) && (member.Op == ast.Get || member.Op == ast.Set) {
			l.function(value.Func(), name)
		} else {
			l.node(value, name)
		}
	}
	l.owner = owner
}

func (l *labeller) call(n *ast.Node, place string) {
	const longestArgument = 40
	callee := n.Callee()
	if callee.Is(ast.Closure) && place != "" {
		l.node(callee, place+" initializer")
	} else {
		l.node(callee, "")
	}
	for i, argument := range n.Args() {
		label := ""
		switch name := keyOf(callee); {
		case name == "defineProperty" && i == 2 && n.Args()[1].Is(ast.String):
			label = joined(l.path(n.Args()[0], 1), n.Args()[1].Text())
		case name == "assign" && i > 0:
			label = l.path(n.Args()[0], 1)
		case !argument.Is(ast.Closure) || name == "":
		case n.Args()[0].Is(ast.String):
			label = name + "(" + strconv.Quote(shortened(n.Args()[0].Text(), longestArgument)) + ") callback"
		default:
			label = name + "() callback"
		}
		l.node(argument, label)
	}
}

// keyOf is the last word of `a.b` or `b`, or "".
func keyOf(n *ast.Node) string {
	switch {
	case n.Is(ast.Identifier), n.Is(ast.PrivateName):
		return n.Var().Name
	case n.Is(ast.Member) && n.Key().Is(ast.String):
		return n.Key().Text()
	case n.Is(ast.Member) && n.Key().Is(ast.PrivateName):
		return n.Key().Var().Name
	case n.Is(ast.Sequence) && len(n.Elements()) == 2:
		return keyOf(n.Elements()[1])
	}
	return ""
}
