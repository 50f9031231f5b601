// Package owntext marks code that tests the text of a function, as javascript-obfuscator's selfDefending
// does. A cache lacks that text, so such code cannot come back as it was, and only a warning is honest.
package owntext

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// Warning is that of such a function.
const Warning = "it tests the text of a function, which the cache lacks, so it may hang or fail when it is run from this text"

// textTests are the methods of a string whose answer depends on how code is laid out.
var textTests = []string{"search", "match", "indexOf", "includes", "charCodeAt", "charAt", "startsWith", "endsWith"}

// testedText returns the expression whose text a call tests, if it may be a function.
func testedText(call *ast.Node) *ast.Node {
	callee := call.Callee()
	switch {
	case !callee.Is(ast.Member):
		return nil
	case callee.HasKey("test") || callee.HasKey("exec"):
		if converted := convertedToText(call.Arg(0)); converted != nil {
			return mayBeFunction(converted)
		}
		// A function that is written just for the test, as in `/xyz/.test(function () { xyz; })`, keeps its words.
		if callee.Object().Kind == ast.RegExp && !call.Arg(0).Is(ast.Closure) {
			return mayBeFunction(call.Arg(0))
		}
	case callee.Key().Kind != ast.String || slices.Contains(textTests, callee.Key().Text()):
		return mayBeFunction(convertedToText(callee.Object()))
	}
	return nil
}

// convertedToText returns the x of `x.toString()`, `String(x)`, `"" + x` or a template of x.
func convertedToText(n *ast.Node) *ast.Node {
	switch {
	case n.Is(ast.Call) && n.Callee().HasKey("toString") && len(n.Args()) == 0:
		return n.Callee().Object()
	case n.Is(ast.Call) && n.Callee().IsGlobal("String"):
		return n.Arg(0)
	case n.IsOp(ast.Binary, ast.Add) && n.Left().Is(ast.String):
		return n.Right()
	case n.IsOp(ast.Binary, ast.Add) && n.Right().Is(ast.String):
		return n.Left()
	case n.Is(ast.Template) && len(n.Elements()) == 3:
		return n.Elements()[1]
	}
	return nil
}

// mayBeFunction returns a node, or nil if it is certainly none of the program's functions.
func mayBeFunction(n *ast.Node) *ast.Node {
	if n.Is(ast.Closure) || n.Is(ast.Identifier) || n.Is(ast.Member) && n.Object().Is(ast.This) {
		return n
	}
	return nil
}

// isGuard recognises `guard = once(this, function () {})`, the form in which obfuscators set up their checks.
func isGuard(value *ast.Node) bool {
	args := value.Args()
	return value.Is(ast.Call) && len(args) >= 2 && args[len(args)-2].Is(ast.This) && draft.Last(args).Is(ast.Closure)
}

// examinesItself reports whether a guard's function does more with the guard than call it or name one of
// its properties. The keys that it uses may be encoded, so they tell nothing.
func examinesItself(guard *ast.Variable, f *ast.Function) bool {
	return ast.Contains(f.Body, func(n *ast.Node) bool {
		if !n.Is(ast.Call) || !n.Callee().Is(ast.Member) {
			return false
		}
		isOpaque := func(member *ast.Node) bool { return member.Is(ast.Member) && !member.Key().Is(ast.String) }
		first := n.Callee().Object()
		isConverted := first.Is(ast.Call) && first.Callee().Object().IsVariable(guard) && len(first.Args()) == 0 &&
			(isOpaque(first.Callee()) || first.Callee().HasKey("toString"))
		isTested := len(n.Args()) == 1 && n.Arg(0).IsVariable(guard) && (isOpaque(n.Callee()) || n.Callee().HasKey("test"))
		return isConverted || isTested
	})
}

type marker struct {
	*unit.Program
	functionHolders map[*ast.Function]map[functionHolder]bool
}

// Mark warns of the uses that turn out to be of one of the program's own functions.
func Mark(p *unit.Program, functions []int) {
	m := marker{Program: p}
	for _, index := range functions {
		for _, use := range m.Results[index].TextUses {
			switch f := m.Functions[index]; {
			case use.Guard != nil && examinesItself(use.Subject.Var(), use.Guard):
				use.Guard.Warning = Warning
			case use.Guard == nil && m.isOwnFunction(use.Subject, f):
				f.Warning = Warning
			}
		}
	}
}

// isOwnFunction looks for a variable's function where that is declared, and for a property's in the
// functions around its use.
func (m *marker) isOwnFunction(subject *ast.Node, in *ast.Function) bool {
	if subject.Kind == ast.Closure {
		return true
	}
	for ; in != nil; in = in.Parent {
		if in.Self != nil && subject.IsVariable(in.Self) || m.holdersIn(in)[functionHolderOf(subject)] {
			return true
		}
	}
	return false
}

// functionHolder is a variable, or a property of `this`.
type functionHolder struct {
	variable *ast.Variable
	key      string
}

func functionHolderOf(target *ast.Node) functionHolder {
	return functionHolder{target.Var(), target.Key().Text()}
}

// holdersIn gives the variables that a function sets to functions, and the properties of `this` that
// the functions directly inside it do.
func (m *marker) holdersIn(f *ast.Function) map[functionHolder]bool {
	if holders, isKnown := m.functionHolders[f]; isKnown {
		return holders
	}
	holders := map[functionHolder]bool{}
	f.Walk(func(n *ast.Node) bool {
		switch target := n.Target(); {
		case n.Kind == ast.DeclareFunction:
			holders[functionHolder{variable: n.Var()}] = true
		case !n.Value().Is(ast.Closure):
		case target.Is(ast.Identifier), target.Object().Is(ast.This) && target.Key().Is(ast.String):
			holders[functionHolderOf(target)] = true
		}
		return !n.SpellsFunction() || n.Func().Parent == f && m.Results[n.Func().Index].SetsMethods
	})
	grow.Put(&m.functionHolders, f, holders)
	return holders
}

// Note keeps what Mark has to look at, when all functions are done.
func Note(result *unit.Result, n *ast.Node) {
	switch target, value := n.Target(), n.Value(); {
	case n.Kind == ast.Call:
		if subject := testedText(n); subject != nil {
			result.TextUses = append(result.TextUses, unit.TextUse{Subject: subject})
		}
	case target.Is(ast.Identifier) && isGuard(value):
		result.TextUses = append(result.TextUses, unit.TextUse{Subject: target, Guard: draft.Last(value.Args()).Func()})
	case value.Is(ast.Closure) && target.Object().Is(ast.This):
		result.SetsMethods = true
	}
}
