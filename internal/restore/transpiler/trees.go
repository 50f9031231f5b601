package transpiler

import (
	"math"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
)

func use(v *ast.Variable, from *ast.Node) *ast.Node { return ast.NewIdentifier(v).From(from) }

func block(from *ast.Node, statements ...*ast.Node) *ast.Node {
	return ast.Make(ast.Block, slices.Clone(statements)...).From(from)
}

func assign(target, value *ast.Node) *ast.Node {
	return ast.Make(ast.Assign, target, value).From(value)
}

func declare(keyword ast.Op, target, value *ast.Node) *ast.Node {
	return ast.Operation(ast.Declare, keyword, target, value).From(target)
}

func spread(operand *ast.Node) *ast.Node { return ast.Make(ast.Spread, operand).From(operand) }

func one(statement *ast.Node) []*ast.Node { return []*ast.Node{statement} }

// nth is an element of a list; nil outside it.
func nth(list []*ast.Node, index int) *ast.Node {
	if index < 0 || index >= len(list) {
		return nil
	}
	return list[index]
}

func last(list []*ast.Node) *ast.Node { return nth(list, len(list)-1) }

// only is the statement of a block that has just one.
func only(n *ast.Node) *ast.Node {
	if len(n.Statements()) == 1 {
		return n.First()
	}
	return nil
}

// expressionOf is that of an expression statement.
func expressionOf(statement *ast.Node) *ast.Node {
	if statement.Is(ast.Expression) {
		return statement.Value()
	}
	return nil
}

// returned is the value of a return statement.
func returned(statement *ast.Node) *ast.Node {
	if statement.Is(ast.Return) {
		return statement.Value()
	}
	return nil
}

// assigned takes apart a declaration with a value, or a plain assignment, which may be a statement.
func assigned(n *ast.Node) (target, value *ast.Node) {
	if n.Is(ast.Expression) {
		n = n.Value()
	}
	if n.Is(ast.Declare) && n.Op <= ast.Const && n.Value() != nil || n.IsOp(ast.Assign, ast.NoOp) {
		return n.Target(), n.Value()
	}
	return nil, nil
}

// assignedVariable is assigned for a target that is a variable.
func assignedVariable(n *ast.Node) (*ast.Variable, *ast.Node) {
	if target, value := assigned(n); target.Is(ast.Identifier) {
		return target.Var(), value
	}
	return nil, nil
}

// lastAssigned is the value of `a = b = value`, and any other node itself.
func lastAssigned(n *ast.Node) *ast.Node {
	for n.IsOp(ast.Assign, ast.NoOp) {
		n = n.Value()
	}
	return n
}

func isBareDeclaration(n *ast.Node) bool { return n.Is(ast.Declare) && n.Value() == nil }

func withoutBareDeclarations(list []*ast.Node) []*ast.Node {
	return slices.DeleteFunc(slices.Clone(list), isBareDeclaration)
}

// headOf gives what a `for` begins with as statements.
func headOf(loop *ast.Node) []*ast.Node {
	switch init := loop.Init(); {
	case init == nil:
		return nil
	case init.Kind == ast.Block:
		return init.Statements()
	case init.Kind == ast.Declare:
		return one(init)
	case init.Kind == ast.Sequence:
		return asStatements(init.Elements())
	default:
		return one(ast.NewStatement(init))
	}
}

func isUndefined(n *ast.Node) bool {
	return n.Is(ast.Undefined) || n.IsOp(ast.Unary, ast.Void) && n.Operand().Kind.IsLiteral()
}

func isNothing(n *ast.Node) bool { return n == nil || n.Is(ast.Null) || isUndefined(n) }

func isArguments(n *ast.Node) bool {
	return n.Is(ast.Identifier) && n.Var().Name == "arguments" && !n.Var().Global
}

func hasSpread(list []*ast.Node) bool {
	return slices.ContainsFunc(list, func(n *ast.Node) bool { return n.Kind == ast.Spread })
}

// integer gives the value of a small whole number; -1 for all else.
func integer(n *ast.Node) int {
	if !n.Is(ast.Number) || n.Num() < 0 || n.Num() > math.MaxInt16 || n.Num() != math.Trunc(n.Num()) {
		return -1
	}
	return int(n.Num())
}

// isMember reports whether a node is `object.key`.
func isMember(n *ast.Node, key string) bool {
	return n.Is(ast.Member) && n.HasKey(key) && !n.Has(ast.Optional)
}

// receiverOf returns `object` for `object.method(…)`; nil for all else.
func receiverOf(n *ast.Node, method string) *ast.Node {
	if n.Is(ast.Call) && !n.Has(ast.Optional) && isMember(n.Callee(), method) {
		return n.Callee().Object()
	}
	return nil
}

// isSame reports whether two nodes are `this`, or one variable.
func isSame(a, b *ast.Node) bool {
	return a.Is(ast.This) && b.Is(ast.This) || a.Is(ast.Identifier) && b.IsVariable(a.Var())
}

// walkOwn is ast.Walk without the functions inside.
func walkOwn(n *ast.Node, visit func(*ast.Node) bool) {
	if n != nil && visit(n) {
		for _, part := range n.Parts() {
			walkOwn(part, visit)
		}
	}
}

// walkSameThis is ast.Walk without the code that has another `this`.
func walkSameThis(n *ast.Node, visit func(*ast.Node)) {
	ast.Walk(n, func(n *ast.Node) bool {
		if visit(n); n.Is(ast.Property) && n.Op == ast.Field {
			walkSameThis(n.Key(), visit)
			return false
		}
		return !n.SpellsFunction() || n.Func().Arrow
	})
}

// sameThisHas reports whether a test holds for a node of some code that has its `this`.
func sameThisHas(test func(*ast.Node) bool, code ...*ast.Node) (found bool) {
	for _, n := range code {
		walkSameThis(n, func(n *ast.Node) { found = found || test(n) })
	}
	return found
}

func codeOf(f *ast.Function) []*ast.Node { return append(slices.Clip(f.Params), f.Body) }

func isSuper(n *ast.Node) bool { return n.Is(ast.Super) }

func isThis(n *ast.Node) bool { return n.Is(ast.This) }

// dependsOnCall reports whether a node means something else in another function that is no arrow.
func dependsOnCall(n *ast.Node) bool {
	return n.Is(ast.This) || n.Is(ast.Super) || n.Is(ast.NewTarget) || isArguments(n)
}

func suspends(n *ast.Node) (found bool) {
	walkOwn(n, func(n *ast.Node) bool {
		found = found || n.Kind == ast.Await || n.Kind == ast.Yield
		return !found
	})
	return found
}

func countUses(v *ast.Variable, code ...*ast.Node) (count int) {
	for _, n := range code {
		ast.Walk(n, func(n *ast.Node) bool {
			if n.IsVariable(v) {
				count++
			}
			return true
		})
	}
	return count
}

func renameUses(from, to *ast.Variable, code ...*ast.Node) {
	for _, n := range code {
		ast.Walk(n, func(n *ast.Node) bool {
			if n.IsVariable(from) {
				n.SetVar(to)
			}
			return true
		})
	}
}

// hasAuthorsName reports whether a variable's name is worth keeping it for. Transpilers begin theirs with `_`.
func hasAuthorsName(v *ast.Variable) bool {
	isSpelt := v.Name != "" && v.Source != ast.MadeUp
	isTools := strings.HasPrefix(v.Name, "_") || len(v.Name) <= 2 || minified.IsHexadecimal(v.Name) || numberedName().MatchString(v.Name)
	return isSpelt && !isTools
}

var numberedName = lazy.Regexp(`_\d+$`)

var opposites = map[ast.Op]ast.Op{
	ast.Equal: ast.NotEqual, ast.NotEqual: ast.Equal, ast.StrictEqual: ast.StrictNotEqual, ast.StrictNotEqual: ast.StrictEqual,
}

// not returns a test for the opposite.
func not(test *ast.Node) *ast.Node {
	switch {
	case test.IsOp(ast.Unary, ast.Not):
		return test.Operand()
	case test.Is(ast.Binary) && opposites[test.Op] != ast.NoOp:
		return ast.Operation(ast.Binary, opposites[test.Op], test.Left(), test.Right()).From(test)
	}
	return ast.Operation(ast.Unary, ast.Not, test).From(test)
}

// comparedWith returns the other side of a comparison with a constant, on whichever side that is.
func comparedWith(n *ast.Node, op ast.Op, isConstant func(*ast.Node) bool) *ast.Node {
	switch {
	case !n.IsOp(ast.Binary, op):
	case isConstant(n.Right()):
		return n.Left()
	case isConstant(n.Left()):
		return n.Right()
	}
	return nil
}

// newProperty makes a member whose key is in brackets only if it must be.
func newProperty(op ast.Op, key, value *ast.Node) *ast.Node {
	n := ast.Operation(ast.Property, op, key, value).From(key)
	isPlain := key.Is(ast.String) && key.Text() != "__proto__" || integer(key) >= 0 || key.Is(ast.PrivateName)
	if !isPlain {
		n.Flags |= ast.Computed
	}
	return n
}

func asStatements(expressions []*ast.Node) (list []*ast.Node) {
	for _, expression := range expressions {
		list = append(list, ast.NewStatement(expression))
	}
	return list
}

func binary(op ast.Op, left, right *ast.Node) *ast.Node {
	return ast.Operation(ast.Binary, op, left, right).From(left)
}

func isNull(n *ast.Node) bool { return n.Is(ast.Null) }

// operands lists those of a chain of one operator, such as `a && b && c`.
func operands(n *ast.Node, op ast.Op) (list []*ast.Node) {
	var add func(n *ast.Node)
	add = func(n *ast.Node) {
		if !n.IsOp(ast.Binary, op) {
			list = append(list, n)
			return
		}
		add(n.Left())
		add(n.Right())
	}
	add(n)
	return list
}

func joined(op ast.Op, list []*ast.Node) *ast.Node {
	n := list[0]
	for _, next := range list[1:] {
		n = binary(op, n, next)
	}
	return n
}

// heldBy is the variable of `t = …`, which has the same value, and any other node itself.
func heldBy(n *ast.Node) *ast.Node {
	if n.IsOp(ast.Assign, ast.NoOp) && n.Target().Is(ast.Identifier) {
		return n.Target()
	}
	return n
}

// isPlainFunction reports whether a function is neither async nor a generator, and was lifted whole.
func isPlainFunction(f *ast.Function) bool {
	return f != nil && f.Body != nil && !f.Async && !f.Generator && f.Failure == ""
}

func hasSimpleParams(f *ast.Function) bool {
	return !slices.ContainsFunc(f.Params, func(n *ast.Node) bool { return !n.Is(ast.Identifier) })
}

func isConstructor(member *ast.Node) bool {
	return member.IsOp(ast.Property, ast.Method) && member.HasKey("constructor") && !member.Has(ast.Static|ast.Computed)
}

func isClass(n *ast.Node) bool { return n.Is(ast.Class) || n.Is(ast.DeclareClass) }

// every reports whether a test holds for each node of a list.
func every(list []*ast.Node, test func(*ast.Node) bool) bool {
	return !slices.ContainsFunc(list, func(n *ast.Node) bool { return !test(n) })
}

// anyContains is ast.Contains for a list.
func anyContains(list []*ast.Node, test func(*ast.Node) bool) bool {
	return slices.ContainsFunc(list, func(n *ast.Node) bool { return ast.Contains(n, test) })
}

// isElementOf reports whether a node is `array[index]`.
func isElementOf(n, array, index *ast.Node) bool {
	return n.Is(ast.Member) && isSame(n.Object(), array) && isSame(n.Key(), index)
}
