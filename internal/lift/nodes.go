package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/effect"
)

// arena hands out nodes from chunks, since a large program has millions.
type arena struct {
	nodes    []node
	pointers []*node
	function int32 // the one whose bytecode the offsets are in
}

const chunkSize = 256

func (a *arena) make(kind ast.Kind, at int32, kids ...*node) *node {
	if len(a.nodes) == 0 {
		a.nodes = make([]node, chunkSize)
	}
	n := &a.nodes[0]
	a.nodes = a.nodes[1:]
	n.Kind, n.Origin = kind, ast.Origin{Function: a.function, Offset: at}
	if len(kids) > 0 {
		n.SetParts(a.list(len(kids)))
		copy(n.Parts(), kids)
	}
	if kind >= ast.FirstPrivateKind {
		n.SetText(privateKindNames[kind-ast.FirstPrivateKind])
	}
	return n
}

// list returns room for nodes, which appending does not share with any other.
func (a *arena) list(length int) []*node {
	if length > len(a.pointers) {
		if length > chunkSize/4 {
			return make([]*node, length)
		}
		a.pointers = make([]*node, 2*chunkSize)
	}
	list := a.pointers[:length:length]
	a.pointers = a.pointers[length:]
	return list
}

func (a *arena) operator(kind ast.Kind, op ast.Op, at int32, kids ...*node) *node {
	n := a.make(kind, at, kids...)
	n.Op = op
	return n
}

func (a *arena) identifier(v *ast.Variable, at int32) *node {
	n := a.make(ast.Identifier, at)
	n.SetVar(v)
	return n
}

func (a *arena) text(text string, at int32) *node {
	n := a.make(ast.String, at)
	n.SetText(text)
	return n
}

func (a *arena) number(number float64, at int32) *node {
	n := a.make(ast.Number, at)
	n.SetNum(number)
	return n
}

func (a *arena) comment(text string) *node {
	n := a.make(ast.Comment, ast.NoOffset)
	n.SetText(text)
	return n
}

func (a *arena) statement(expression *node) *node {
	return a.make(ast.Expression, expression.Origin.Offset, expression)
}

func (a *arena) assign(target, value *node, at int32) *node {
	return a.make(ast.Assign, at, target, value)
}

func (a *arena) block(statements []*node) *node {
	n := a.make(ast.Block, ast.NoOffset)
	n.SetStatements(statements)
	return n
}

func (a *arena) property(op ast.Op, key, value *node, at int32) *node {
	computed := key.Is(kindKey)
	if computed {
		key = key.Operand()
	}
	n := a.operator(ast.Property, op, at, key, value)
	if key != nil && (computed || key.Kind != ast.String && key.Kind != ast.PrivateName && (key.Kind != ast.Number || !isPlainNumber(key.Num()))) {
		n.Flags |= ast.Computed
	}
	return n
}

// isPlainNumber reports whether a number can be written without an operator or a global.
func isPlainNumber(n float64) bool { return n-n == 0 && (n > 0 || n == 0 && 1/n > 0) }

// unbound keeps a callee from giving its `this`, and a function from being named by its place.
func (a *arena) unbound(n *node) *node {
	return a.make(ast.Sequence, n.Origin.Offset, a.number(0, n.Origin.Offset), n)
}

// assignment returns the plain assignment that a statement is, or nil.
func assignment(statement *node) *node {
	if statement.Is(ast.Expression) && statement.Value().Kind == ast.Assign && statement.Value().Op == ast.NoOp {
		return statement.Value()
	}
	return nil
}

// sameLeaf reports whether two nodes are the same variable, or both `this`.
func sameLeaf(x, y *node) bool {
	return x.Kind == y.Kind && (x.Kind == ast.This || x.Kind == ast.Identifier && x.Var() == y.Var())
}

func last(list []*node) *node {
	if len(list) == 0 {
		return nil
	}
	return list[len(list)-1]
}

// everything is no limit, for contains.
const everything = 1 << 30

// contains looks through an expression, but not into its functions, for at most limit nodes.
// Beyond that it says yes.
func contains(n *node, limit int, test func(*node) bool) bool {
	var search func(n *node) bool
	search = func(n *node) bool {
		limit--
		return n != nil && (limit < 0 || test(n) || slices.ContainsFunc(n.Parts(), search))
	}
	return search(n)
}

func uses(n *node, v *ast.Variable) bool {
	const enough = 256
	return contains(n, enough, func(n *node) bool { return n.IsVariable(v) })
}

func isPattern(n *node) bool { return n != nil && n.Kind.IsPattern() }

// completes reports whether the statement after a list can follow it. It errs towards yes.
func completes(list []*node) bool { return len(list) == 0 || effect.Completes(last(list)) }
