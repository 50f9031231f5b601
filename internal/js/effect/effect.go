// Package effect says what evaluating code can do, and so what may be dropped or moved. It errs
// towards "anything". It takes a read of a declared variable not to throw: ask package scope
// whether one can come before the declaration.
package effect

import "github.com/jscls/jscls/internal/js/ast"

// Set is some effects.
type Set uint8

// The effects.
const (
	ReadsVariables Set = 1 << iota
	WritesVariables
	Allocates // makes an object, so two evaluations differ
	Throws
	Jumps // returns, breaks, continues or suspends
	// RunsCode is for all that may call code which is not in sight, and so do anything: a call, a
	// getter or proxy, the conversion of an object, a global.
	RunsCode

	observable = WritesVariables | Throws | Jumps | RunsCode
)

// Of returns the effects of an expression or a statement. It takes time in proportion to its size,
// not counting the functions in it.
func Of(n *ast.Node) Set {
	if n == nil {
		return 0
	}
	if n.IsOp(ast.Unary, ast.TypeOf) && n.Operand().Is(ast.Identifier) {
		return ReadsVariables
	}
	effects := own(n)
	if n.Kind == ast.Property && n.Op == ast.Field && !n.Has(ast.Static) {
		return effects | Of(n.Key())
	}
	for _, part := range n.Parts() {
		if effects&RunsCode != 0 {
			break
		}
		effects |= Of(part)
	}
	return effects
}

// own returns the effects of a node apart from those of its parts.
func own(n *ast.Node) Set {
	switch n.Kind {
	case ast.Identifier:
		if v := n.Var(); v.Global && !isStandardGlobal[v.Name] {
			return RunsCode
		}
		return ReadsVariables
	case ast.This:
		return ReadsVariables // which super() sets
	case ast.RegExp, ast.Array, ast.Object, ast.Closure, ast.DeclareFunction:
		return Allocates
	case ast.Class, ast.DeclareClass:
		return ofClass(n)
	case ast.Property:
		return unless(n.Op != ast.StaticBlock && (!n.Has(ast.Computed) || TypeOf(n.Key()).IsPrimitive()))
	case ast.Template:
		return ofConversions(n.Elements()...)
	case ast.Unary:
		return ofUnary(n)
	case ast.Binary:
		return ofBinary(n)
	case ast.Assign:
		return WritesVariables | unless(n.Op == ast.NoOp || n.Op.IsLogical()) | ofWrite(n.Target())
	case ast.Declare:
		return WritesVariables | unless(n.Op != ast.Using && n.Op != ast.AwaitUsing)
	case ast.Throw:
		return Throws
	case ast.Return, ast.Break, ast.Continue:
		return Jumps
	case ast.Await, ast.Yield:
		return Jumps | RunsCode
	case ast.PrivateName, ast.NewTarget, ast.ImportMeta, ast.Hole, ast.Chain, ast.Conditional, ast.Sequence,
		ast.Block, ast.Expression, ast.If, ast.Switch, ast.Case, ast.Try, ast.Labelled, ast.Comment:
		return 0
	}
	return unless(n.Kind.IsLiteral()) // a loop counts too, since it may never end
}

func unless(isHarmless bool) Set {
	if isHarmless {
		return 0
	}
	return RunsCode
}

func ofWrite(target *ast.Node) Set { return unless(target.Is(ast.Identifier) && !target.Var().Global) }

func ofClass(n *ast.Node) Set {
	if n.Kind == ast.DeclareClass {
		return Allocates | WritesVariables | unless(n.Heritage() == nil)
	}
	return Allocates | unless(n.Heritage() == nil)
}

// ofConversions is for operands that become numbers or strings, which a BigInt may refuse to.
func ofConversions(operands ...*ast.Node) Set {
	for _, operand := range operands {
		if kind := TypeOf(operand); !kind.IsPrimitive() || kind == BigInt || kind == Primitive {
			return RunsCode
		}
	}
	return 0
}

func ofUnary(n *ast.Node) Set {
	switch n.Op {
	case ast.Not, ast.Void, ast.TypeOf:
		return 0
	case ast.Delete:
		return RunsCode
	}
	return ofConversions(n.Operand())
}

func ofBinary(n *ast.Node) Set {
	switch n.Op {
	case ast.And, ast.Or, ast.Coalesce, ast.StrictEqual, ast.StrictNotEqual:
		return 0
	case ast.In, ast.InstanceOf:
		return RunsCode
	case ast.Equal, ast.NotEqual:
		if TypeOf(n.Left()).IsNullish() || TypeOf(n.Right()).IsNullish() {
			return 0
		}
	}
	return ofConversions(n.Left(), n.Right())
}

// isStandardGlobal has those that every host has as plain data.
var isStandardGlobal = map[string]bool{
	"undefined": true, "NaN": true, "Infinity": true, "Array": true, "Boolean": true, "Date": true, "Error": true,
	"Function": true, "JSON": true, "Math": true, "Number": true, "Object": true, "RegExp": true, "String": true,
	"TypeError": true, "RangeError": true, "ReferenceError": true, "SyntaxError": true,
}

// IsPure reports whether nothing can tell that code was evaluated, so that it may go if its value is unused.
func IsPure(n *ast.Node) bool { return Of(n)&observable == 0 }

// IsConstant reports whether an expression always gives the same value and does nothing, so that
// it may be copied and moved anywhere.
func IsConstant(n *ast.Node) bool { return Of(n) == 0 && !ast.Contains(n, dependsOnFunction) }

func dependsOnFunction(n *ast.Node) bool { return n.Kind == ast.NewTarget }

// MayReorder reports whether two pieces of code can change places. isStable, which may be nil,
// says that a variable has its one value before either runs.
func MayReorder(a, b *ast.Node, isStable func(*ast.Variable) bool) bool {
	return commutes(a, Of(b), isStable) || commutes(b, Of(a), isStable)
}

func commutes(n *ast.Node, other Set, isStable func(*ast.Variable) bool) bool {
	if !IsPure(n) {
		return false
	}
	return other&(WritesVariables|RunsCode) == 0 || !readsUnstable(n, isStable)
}

func readsUnstable(n *ast.Node, isStable func(*ast.Variable) bool) (found bool) {
	ast.Walk(n, func(n *ast.Node) bool {
		found = found || n.Kind == ast.This || n.Kind == ast.Identifier && (isStable == nil || !isStable(n.Var()))
		return !found && !n.SpellsFunction()
	})
	return found
}

// Completes reports whether the statement after this one can follow it. It errs towards yes.
func Completes(statement *ast.Node) bool {
	switch {
	case statement == nil:
		return true
	case statement.Kind == ast.Block:
		list := statement.Statements()
		return len(list) == 0 || Completes(list[len(list)-1])
	case statement.Kind == ast.If:
		return Completes(statement.Then()) || Completes(statement.Else())
	}
	return own(statement)&(Throws|Jumps) == 0
}
