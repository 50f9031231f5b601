// Package flow works out what the expressions of a program may stand for: a text, a function,
// an object literal, or something that comes from another module. It follows variables,
// patterns, properties and calls, but not the order of statements, so a variable has every
// value that is ever stored in it.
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
	Text          // Text
	Literal       // Node is a number, a boolean, null or undefined
	External      // Module and Text
	Function      // Func
	Object        // Node is an object literal, an array literal or a class
	Instance      // Node is its class
	itself        // the variable that is being worked out; Unknown to everything else
)

// Gap stands for the computed parts of a Partial text.
const Gap = "${…}"

// Value is one thing that an expression may stand for.
type Value struct {
	Kind Kind
	// Partial says that the text has gaps, Hidden that it is spelt as character codes, and
	// Inferred that some of it follows from other builds.
	Partial, Hidden, Inferred bool
	// Module is the specifier that an External comes from, or "" for a global.
	Module string
	// Text is a text, or the steps that lead to an External: ".key" for a property, "()" for a
	// call and "=>0" for a callback's first parameter, such as ".ipcMain.on=>0.sender".
	Text  string
	Node  *ast.Node
	Func  *ast.Function
	frame *Frame // in which its contents are to be worked out
}

// Values are all that an expression may stand for. They must not be changed.
type Values []Value

var (
	unknown   = Values{{}}
	undefined = Value{Kind: Literal, Node: ast.Make(ast.Undefined)}
)

// mostValues bounds a set. Unknown stands for those that do not fit.
const mostValues = 64

func (vs Values) with(more ...Value) Values {
	for _, v := range more {
		if len(vs) >= mostValues && !slices.Contains(vs, v) {
			v = Value{}
		}
		if !slices.Contains(vs, v) {
			vs = append(vs, v)
		}
	}
	return vs
}

func (vs Values) each(step func(Value) Values) (all Values) {
	if len(vs) == 1 {
		return step(vs[0])
	}
	for _, v := range vs {
		all = all.with(step(v)...)
	}
	return all
}

// Has reports whether any value is of the kind.
func (vs Values) Has(kind Kind) bool {
	return slices.ContainsFunc(vs, func(v Value) bool { return v.Kind == kind })
}

// OneText returns the text, if that is the only value and has no gaps.
func (vs Values) OneText() (string, bool) {
	if len(vs) != 1 || vs[0].Kind != Text || vs[0].Partial {
		return "", false
	}
	return vs[0].Text, true
}

// Defined leaves out null and undefined.
func (vs Values) Defined() Values {
	return slices.DeleteFunc(slices.Clone(vs), func(v Value) bool { return v.IsUndefined() || v.Node.Is(ast.Null) })
}

// IsUndefined reports whether the value is undefined, as a missing property or argument is.
func (v Value) IsUndefined() bool { return v.Node.Is(ast.Undefined) }

// IsGlobal reports whether the value lies at those steps from the global object. CommonJS's
// require, module and exports count as globals.
func (v Value) IsGlobal(steps string) bool {
	return v.Kind == External && v.Module == "" && v.Text == steps
}

// IsRequire reports whether the value is a function that loads a module.
func (v Value) IsRequire() bool {
	return v.IsGlobal(".require") || v.IsGlobal(".process.getBuiltinModule") || v.Module == "electron" && v.Text == ".require"
}

func global(steps string) Value { return Value{Kind: External, Text: steps} }

// moduleNamed gives the modules that have several names one.
func moduleNamed(specifier string) Value {
	switch specifier = strings.TrimPrefix(specifier, "node:"); specifier {
	case "":
		return Value{}
	case "process":
		return global(".process")
	case "electron/main", "electron/renderer", "electron/common", "electron/utility", "@electron/remote":
		specifier = "electron"
	}
	return Value{Kind: External, Module: specifier}
}

// Other ways to reach the same thing.
var globalAliases = map[string]string{
	".globalThis": "", ".global": "", ".window": "", ".self": "",
	".module.exports": ".exports", ".module.require": ".require",
	".process.mainModule.require": ".require", ".require.main.require": ".require",
}

// step leads on from an External.
func (v Value) step(step string) Value {
	const longest = 300
	switch {
	case len(v.Text)+len(step) > longest:
		return Value{}
	case v.Text == "" && (step == ".default" && v.Module != "" || step == ".remote" && v.Module == "electron"):
		return v
	}
	v.Text += step
	if alias, ok := globalAliases[v.Text]; ok && v.Module == "" {
		v.Text = alias
	}
	return v
}

// identity is the same for an object however it was reached.
func (v Value) identity() Value {
	v.frame = nil
	return v
}
