// Package names names the variables and labels that a cache does not, and labels anonymous functions.
package names

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/names/guess"
)

// Form is which of the two trees of a program is named.
type Form uint8

// The forms.
const (
	// Decompiled keeps the `name` of every function, even if that is empty.
	Decompiled Form = iota
	// Unread is Decompiled for a tree that is only verified and then restored. No time goes into good names.
	Unread
	// Restored lets a function whose Name is empty take any.
	Restored
)

// Forget takes back the names that Assign made up.
func Forget(program *ast.Program) {
	program.Main.Walk(func(n *ast.Node) bool {
		if v := n.Var(); v != nil && v.Source == ast.MadeUp && !v.Fixed {
			v.Name, v.Reason, v.Alternatives = "", "", nil
		}
		return true
	})
}

// Assign names every variable and label that has no name, and changes any other that is not
// Fixed and would be read as something else. It then wraps each anonymous function or class
// that would take the wrong name from its place. It uses Variable.Scratch.
//
// It returns the indexes of the functions in which one Fixed name hides another from its use.
func Assign(program *ast.Program, form Form) (misread []int) {
	nameWrapperParameters(program)
	n := survey(program, form)
	n.dropMisreadNames()
	n.guessNames(program)
	n.chooseNames()
	n.keepFunctionNames()
	return n.misread
}

func nameWrapperParameters(program *ast.Program) {
	if program.Form != ast.CommonJS {
		return
	}
	for i, parameter := range program.Main.Params[:min(len(program.Main.Params), len(ast.WrapperParameters))] {
		if v := parameter.Var(); parameter.Is(ast.Identifier) && v.Name == "" {
			v.Name, v.Fixed, v.Reason = ast.WrapperParameters[i], true, "its place in Node's module wrapper"
		}
	}
}

func (n *namer) guessNames(program *ast.Program) {
	tools, isAnyLost := n.findDestroyedNames(program), false
	for index, v := range n.gatherer.Variables {
		switch b := n.bindings[index]; {
		case b.variable.Name == "" && b.dropped == "":
			n.gatherer.Lose(v)
			if tools.isObfuscated || tools.isInMinified(b) {
				b.variable.Lengths = [2]ast.LengthClue{} // for good, as restoring removes what shows the tool
			}
			v.Lengths, isAnyLost = b.variable.Lengths, true
		case tools.saysNothing(b):
			n.gatherer.Tell(v, "")
		default:
			n.gatherer.Tell(v, withoutMark(b.variable.Name)+b.dropped)
		}
	}
	if isAnyLost && n.form != Unread {
		guess.NewSolver(guess.BuiltIn()).Solve(n.gatherer.Finish())
	}
}

// destroyedNames says where a tool has replaced the author's names, which are then no evidence.
type destroyedNames struct {
	minified     minified.Set
	isObfuscated bool
}

func (n *namer) findDestroyedNames(program *ast.Program) (d destroyedNames) {
	hasShort := false
	for _, b := range n.bindings {
		v := b.variable
		hasShort = hasShort || b.scope != nil && !v.Fixed && minified.IsShort(v.Name)
		d.isObfuscated = d.isObfuscated || minified.IsHexadecimal(v.Name)
	}
	if hasShort {
		d.minified = minified.Functions(program)
	}
	return d
}

func (d destroyedNames) isInMinified(b *binding) bool {
	return b.scope != nil && d.minified.Has(b.scope.Function)
}

func (d destroyedNames) saysNothing(b *binding) bool {
	const longestMinified = 3
	v := b.variable
	isMinified := len(v.Name) <= longestMinified && d.isInMinified(b)
	return v.Source == ast.Placeholder || isMinified || minified.IsHexadecimal(v.Name+b.dropped)
}

func withoutMark(name string) string {
	if name != "" && name[0] == '#' {
		return name[1:]
	}
	return name
}
