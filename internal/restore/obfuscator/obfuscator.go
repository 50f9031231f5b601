// Package obfuscator undoes javascript-obfuscator, and other ways to hide text.
package obfuscator

import (
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/evaluate"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Tool is what the comment at the top calls it.
const Tool = "javascript-obfuscator"

// Obfuscator holds what its transforms learn about one program.
type Obfuscator struct {
	budget evaluate.Budget
	// credited has the string tables whose size has been added to the budget.
	credited       map[*ast.Variable]bool
	rotationCredit int
	// failures keep a table from being evaluated again while its code stays the same.
	failures map[attempt]error
	// passed has the variables whose values were taken for a decoder's arguments.
	passed map[*ast.Variable]bool
	// refusals says why each table of the last round was left.
	refusals []string
	// hasStorages says that an object of proxies was seen beyond doubt.
	hasStorages bool
}

// New returns an Obfuscator for one program.
func New() *Obfuscator {
	return &Obfuscator{
		credited: map[*ast.Variable]bool{}, failures: map[attempt]error{}, passed: map[*ast.Variable]bool{}, rotationCredit: mostRotationSteps,
	}
}

// Transforms are in the order that takes off one layer in one round. They need Context.Obfuscated.
func (o *Obfuscator) Transforms() []transform.Transform {
	return []transform.Transform{
		Constants, openedRotation, step("string tables", o.decodeStrings), step("string tables", o.dropPassed), UnreadArguments,
		Constants, Keys, joinedObjects, Objects,
		step("proxy objects", o.inlineProxies), circularDecoys, DeadCode, Flattening, Leftovers, openedOnce, Guards,
	}
}

func step(name string, run func(*transform.Context)) transform.Transform {
	return transform.Transform{Tool: Tool, Name: name, Run: func(c *transform.Context) {
		if c.Obfuscated {
			run(c)
		}
	}}
}

var orderOfCases = lazy.Regexp(`^\d+(\|\d+){4,}$`)

// IsMark reports whether a node is one that hardly anything but the obfuscator writes.
func IsMark(n *ast.Node) bool {
	switch n.Kind {
	case ast.Identifier:
		return minified.IsHexadecimal(n.Var().Name)
	case ast.DeclareFunction:
		return n.Var() != nil && (minified.IsHexadecimal(n.Var().Name) || tableIn(n) != nil)
	case ast.Unary:
		return n.Op == ast.Not && isEmptyArray(n.Operand())
	case ast.For:
		return isEmptyArray(n.Test())
	case ast.Property:
		return isScrambledKey(n.Key().Text()) && proxyOf(n.Value().Func()) != nil
	case ast.String: // of the guards, which may be all that a minifier leaves
		return n.IsString("(((.+)+)+)+$") || n.IsString("while (true) {}")
	case ast.Call:
		return n.Arg(0).IsString("|") && orderOfCases().MatchString(n.Callee().Object().Text())
	}
	return false
}

func isEmptyArray(n *ast.Node) bool { return n.Is(ast.Array) && len(n.Elements()) == 0 }

// isRandomKey reports whether a key could be one of the five random letters that the obfuscator uses.
func isRandomKey(key string) bool {
	return len(key) == 5 && strings.IndexFunc(key, func(char rune) bool { return char|0x20 < 'a' || char|0x20 > 'z' }) < 0
}

// isScrambledKey reports whether a key is random, and is not written as words are.
func isScrambledKey(key string) bool { return isRandomKey(key) && !wordsInCamelCase().MatchString(key) }

var wordsInCamelCase = lazy.Regexp(`^([A-Z]+|[A-Z]?[a-z]+([A-Z][a-z]+)*[A-Z]?)$`)
