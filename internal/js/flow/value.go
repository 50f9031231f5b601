package flow

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// Kind is what is known of a value.
type Kind uint8

// The kinds.
const (
	Unknown  Kind = iota
	Literal       // a number, a boolean, null or undefined; Text is its spelling
	Text          // Text
	Joined        // a sum or a template, which Texts spells out
	External      // Module and Text
	Function      // a function or a class; Func is nil for one that is built in
	Object        // Node is what made it
)

// Gap stands for the computed parts of a Partial text.
const Gap = "${…}"

// AnyKey is the step to a property of an External whose key is not known.
const AnyKey = "[]"

// Value is one thing that an expression may stand for.
type Value struct {
	Kind Kind
	// Partial says that the text has gaps, Hidden that it is spelt as character codes, and
	// Inferred that some of it follows from other builds.
	Partial, Hidden, Inferred bool

	isNumber, isSum, isWatched, isCrowded bool
	steps                                 uint8
	cell                                  Cell // the constant that holds it alone, once one is needed

	// Module is the specifier that an External comes from, or "" for a global.
	Module string
	// Text is a text, or the steps that lead to an External: ".key" or AnyKey for a property, "()" for a call,
	// and "=>1" for a callback's second parameter, after the event's name if the call has one:
	// ".app.on<open-url>=>1".
	Text string
	Node *ast.Node
	// Call is the one that returned an External, or a Joined.
	Call *Call

	*object
	closure *closure
	binding *binding
	parts   []Cell // of a Joined
}

// Values are all that an expression may stand for. They must not be changed.
type Values []*Value

// Func is a Function's code, or a class's constructor.
func (v *Value) Func() *ast.Function {
	if v.closure == nil {
		return nil
	}
	return v.closure.code.function
}

// Unit is the file that a Function is written in.
func (v *Value) Unit() *Unit { return v.closure.code.unit }

// IsUndefined reports whether the value is undefined, as a missing property or argument is.
func (v *Value) IsUndefined() bool { return v.Kind == Literal && v.Text == "undefined" }

// Parts are those of a sum or a template.
func (v *Value) Parts() []Cell { return v.parts }

// IsNumber reports whether the value is a number.
func (v *Value) IsNumber() bool { return v.isNumber }

// IsList reports whether the value is an array, a Set or a Map.
func (v *Value) IsList() bool { return v.Kind == Object && v.isList }

// falsy is the spelling of what `a && b` gives in place of b.
const falsy = "a false value"

func (v *Value) isNothing() bool {
	return v.Kind == Literal && (v.Text == "undefined" || v.Text == "null" || v.Text == falsy)
}

// isOpaque reports whether the value's properties and elements are beyond the analysis.
func (v *Value) isOpaque() bool { return v.Kind < Function && !v.isNothing() }

// IsGlobal reports whether the value lies at those steps from the global object. CommonJS's require counts as a global.
func (v *Value) IsGlobal(steps string) bool {
	return v.Kind == External && v.Module == "" && v.Text == steps
}

func (v *Value) isURL() bool {
	return v.Kind == External && v.Call != nil && v.Text == ".URL()" && (v.Module == "" || v.Module == "url")
}

// IsRequire reports whether the value is a function that loads a module.
func (v *Value) IsRequire() bool {
	return v.IsGlobal(".require") || v.Kind == External && v.Module == "electron" && v.Text == ".require"
}

// Has reports whether any value is of the kind.
func (vs Values) Has(kind Kind) bool {
	return slices.ContainsFunc(vs, func(v *Value) bool { return v.Kind == kind })
}

// OneText returns the text, if that is the only value and has no gaps.
func (vs Values) OneText() (string, bool) {
	if vs = vs.Defined(); len(vs) != 1 || vs[0].Kind != Text || vs[0].Partial {
		return "", false
	}
	return vs[0].Text, true
}

// Defined leaves out null and undefined.
func (vs Values) Defined() Values {
	if !slices.ContainsFunc(vs, (*Value).isNothing) {
		return vs
	}
	return slices.DeleteFunc(slices.Clone(vs), (*Value).isNothing)
}

func (vs Values) with(more ...*Value) Values {
	for _, v := range more {
		if !slices.Contains(vs, v) {
			vs = append(vs, v)
		}
	}
	return vs
}

// constants are the values that are the same wherever they are written.
type constants struct {
	unknown, undefined, global *Value
	texts, inferredTexts       map[string]*Value
	literals                   map[string]*Value
	externals                  map[externalKey]*Value
	spelt                      map[*Value]Values
}

type externalKey struct{ module, steps string }

func (a *Analysis) prepare() {
	a.cells, a.edges, a.watchers = make([]cell, 1), make([]edge, 1), make([]watcher, 1)
	a.constants = constants{
		unknown: &Value{}, texts: map[string]*Value{}, inferredTexts: map[string]*Value{}, literals: map[string]*Value{},
		externals: map[externalKey]*Value{}, spelt: map[*Value]Values{},
	}
	a.width = widths[0]
	a.undefined, a.global = a.literal("undefined"), a.external("", "", 0)
}

func intern(all map[string]*Value, v Value) *Value {
	known := all[v.Text]
	if known == nil {
		known = new(v)
		all[v.Text] = known
	}
	return known
}

func (a *Analysis) text(text string) *Value { return intern(a.texts, Value{Kind: Text, Text: text}) }

func (a *Analysis) literal(spelling string) *Value {
	return intern(a.literals, Value{Kind: Literal, Text: spelling})
}

// constantOf is the value of a literal's node.
func (a *Analysis) constantOf(n *ast.Node) *Value {
	switch {
	case n.Kind == ast.Number:
		return intern(a.literals, Value{Kind: Literal, Text: ast.NumberText(n.Num()), isNumber: true})
	case n.Kind == ast.BigInt || n.Has(ast.Unresolved):
		return a.unknown
	case n.Kind == ast.String && n.Has(ast.Inferred):
		return intern(a.inferredTexts, Value{Kind: Text, Text: n.Text(), Inferred: true})
	case n.Kind == ast.String:
		return a.text(n.Text())
	}
	return a.literal(strings.ToLower(n.Kind.String()))
}
