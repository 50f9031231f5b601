package draft

import "github.com/jscls/jscls/internal/js/ast"

// Member makes `object[key]`.
func (a *Arena) Member(object, key *ast.Node, at int32) *ast.Node {
	n := a.Make(ast.Member, at, object, WithoutConversion(key))
	return a.Optional(n)
}

// Optional moves the mark of `?.` from an operand to the link that it begins.
func (a *Arena) Optional(link *ast.Node) *ast.Node {
	if link.Head().Kind == Optional {
		link.SetHead(link.Head().Operand())
		link.Flags |= ast.Optional
	}
	return link
}

// Arena hands out nodes from chunks, since a large program has millions.
type Arena struct {
	nodes    []ast.Node
	pointers []*ast.Node
	function int32 // the one whose bytecode the offsets are in
}

const chunkSize = 256

// Enter makes the offsets of later nodes those of a function's bytecode.
func (a *Arena) Enter(function int) { a.function = int32(function) }

// Make returns a node for the instruction at an offset, with parts in the order that its Kind lists them.
func (a *Arena) Make(kind ast.Kind, at int32, kids ...*ast.Node) *ast.Node {
	if len(a.nodes) == 0 {
		a.nodes = make([]ast.Node, chunkSize)
	}
	n := &a.nodes[0]
	a.nodes = a.nodes[1:]
	n.Kind, n.Origin = kind, ast.Origin{Function: a.function, Offset: at}
	if len(kids) > 0 {
		n.SetParts(a.List(len(kids)))
		copy(n.Parts(), kids)
	}
	if kind >= ast.FirstPrivateKind {
		n.SetText(privateKindNames[kind-ast.FirstPrivateKind])
	}
	return n
}

// List returns room for nodes, which appending does not share with any other.
func (a *Arena) List(length int) []*ast.Node {
	if length > len(a.pointers) {
		if length > chunkSize/4 {
			return make([]*ast.Node, length)
		}
		a.pointers = make([]*ast.Node, 2*chunkSize)
	}
	list := a.pointers[:length:length]
	a.pointers = a.pointers[length:]
	return list
}

// Operator is Make for a kind that has an Op.
func (a *Arena) Operator(kind ast.Kind, op ast.Op, at int32, kids ...*ast.Node) *ast.Node {
	n := a.Make(kind, at, kids...)
	n.Op = op
	return n
}

// Identifier makes a use of a variable.
func (a *Arena) Identifier(v *ast.Variable, at int32) *ast.Node {
	n := a.Make(ast.Identifier, at)
	n.SetVar(v)
	return n
}

// Text makes a string literal.
func (a *Arena) Text(text string, at int32) *ast.Node {
	n := a.Make(ast.String, at)
	n.SetText(text)
	return n
}

// Number makes a number literal.
func (a *Arena) Number(number float64, at int32) *ast.Node {
	n := a.Make(ast.Number, at)
	n.SetNum(number)
	return n
}

// Comment makes a statement that is only a comment.
func (a *Arena) Comment(text string) *ast.Node {
	n := a.Make(ast.Comment, ast.NoOffset)
	n.SetText(text)
	return n
}

// Statement makes one of an expression.
func (a *Arena) Statement(expression *ast.Node) *ast.Node {
	return a.Make(ast.Expression, expression.Origin.Offset, expression)
}

// Assign makes `target = value`.
func (a *Arena) Assign(target, value *ast.Node, at int32) *ast.Node {
	return a.Make(ast.Assign, at, target, value)
}

// Block makes one that has no scope of V8's, and so no offset.
func (a *Arena) Block(statements []*ast.Node) *ast.Node {
	n := a.Make(ast.Block, ast.NoOffset)
	n.SetStatements(statements)
	return n
}

// Property makes a member, whose key is in brackets if it has to be.
func (a *Arena) Property(op ast.Op, key, value *ast.Node, at int32) *ast.Node {
	computed := key.Is(Key)
	if computed {
		key = key.Operand()
	}
	n := a.Operator(ast.Property, op, at, key, value)
	if key != nil && (computed || key.Kind != ast.String && key.Kind != ast.PrivateName && (key.Kind != ast.Number || !isPlainNumber(key.Num()))) {
		n.Flags |= ast.Computed
	}
	return n
}

// isPlainNumber reports whether a number can be written without an operator or a global.
func isPlainNumber(n float64) bool { return n-n == 0 && (n > 0 || n == 0 && 1/n > 0) }

// Unbound keeps a callee from giving its `this`, and a function from being named by its place.
func (a *Arena) Unbound(n *ast.Node) *ast.Node {
	return a.Make(ast.Sequence, n.Origin.Offset, a.Number(0, n.Origin.Offset), n)
}

// BodyOf makes the Block of some statements, unless they are one.
func (a *Arena) BodyOf(list []*ast.Node) *ast.Node {
	if len(list) == 1 && list[0].Kind == ast.Block {
		return list[0]
	}
	return a.Block(list)
}
