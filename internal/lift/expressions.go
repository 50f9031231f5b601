package lift

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

var binaryOperators = [completion + 1]ast.Op{
	ir.Plus: ast.Add, ir.Minus: ast.Subtract, ir.Times: ast.Multiply, ir.Divide: ast.Divide, ir.Remainder: ast.Remainder,
	ir.Power: ast.Power, ir.BitOr: ast.BitOr, ir.BitXor: ast.BitXor, ir.BitAnd: ast.BitAnd, ir.ShiftLeft: ast.ShiftLeft,
	ir.ShiftRight: ast.ShiftRight, ir.ShiftRightUnsigned: ast.ShiftRightUnsigned, ir.Equal: ast.Equal,
	ir.StrictEqual: ast.StrictEqual, ir.Same: ast.StrictEqual, ir.Less: ast.Less, ir.Greater: ast.Greater,
	ir.LessOrEqual: ast.LessOrEqual, ir.GreaterOrEqual: ast.GreaterOrEqual, ir.InstanceOf: ast.InstanceOf, ir.In: ast.In,
}

var elementFlags = map[ir.Mode]ast.Flags{ir.Hole: isSkipped, ir.Spread: takesRest}

func (b *builder) expression(i value, operands []*node) *node {
	in, at := b.at(i), b.offset(i)
	switch in.Op {
	case ir.LoadSlot, ir.LoadCell:
		return b.identifier(b.slotVariable(in), at)
	case ir.LoadGlobal, ir.LoadLookup:
		return b.buildNamedLoad(i)
	case ir.StoreSlot, ir.StoreCell:
		return b.assign(b.target(b.slotVariable(in), i), operands[0], at)
	case ir.StoreGlobal, ir.StoreLookup:
		return b.assign(b.identifier(b.namedVariable(i, in.Args[0]), at), operands[0], at)
	case opStoreConstant:
		return b.assign(b.identifier(b.assignedConstant(i), at), operands[0], at)
	case ir.Get:
		return b.buildGet(i, operands)
	case ir.Set:
		return b.assign(b.member(operands[0], operands[1], at), operands[2], at)
	case opSuperMember:
		return b.member(b.make(ast.Super, at), operands[0], at)
	case opSetSuper:
		return b.assign(b.member(b.make(ast.Super, at), operands[0], at), operands[1], at)
	case ir.Delete:
		return b.operator(ast.Unary, ast.Delete, at, b.member(operands[0], operands[1], at))
	case ir.Binary:
		return b.buildBinary(binaryOperators[in.Mode], operands, at)
	case ir.Unary, ir.Convert, ir.Test:
		return b.buildUnary(i, operands[0])
	case opPrefix, opPostfix, opCompound:
		return b.buildUpdate(i, operands)
	case opApply, opNew, opSuperCall:
		return b.buildCall(i, operands)
	case opOptional:
		return b.make(kindOptional, at, operands[0])
	case opChain:
		return b.buildChain(i, operands[0])
	case opCase:
		return operands[0]
	case opClass:
		return b.buildClass(i, operands)
	case ir.Closure:
		return b.closure(b.closureOf(i), at)
	case ir.Runtime:
		return b.buildRuntimeCall(i, operands)
	}
	return b.otherExpression(i, operands)
}

func (b *builder) otherExpression(i value, operands []*node) *node {
	in, at := b.at(i), b.offset(i)
	switch in.Op {
	case ir.RegExp, ir.Array, ir.Object:
		return b.buildLiteral(i, operands)
	case ir.Define, ir.DefineElement, opAppend, opPrototype, opAccessors, opSpreadInto:
		return b.fillLiteral(i, operands)
	case opAwait:
		return b.make(ast.Await, at, operands[0])
	case opYield:
		n := b.make(ast.Yield, at, operands[0])
		if in.A != 0 {
			n.Flags |= ast.Delegate
		} else if operands[0].Kind == ast.Undefined {
			n.SetOperand(nil)
		}
		return n
	case opFirstYield:
		return b.make(kindFirstYield, at)
	case opEach:
		return b.make(kindEach, at)
	case opElement:
		return b.make(kindElement, at).With(elementFlags[in.Mode])
	case opCoercible:
		return b.make(kindCoercible, at, operands[0])
	case opObjectRest:
		if in.A > 0 {
			return b.make(kindRest, at, operands[0]).With(leavesOutKeys)
		}
		return b.make(kindRest, at, operands[0])
	case opIterator:
		if in.A == 0 {
			return b.make(ast.Call, at, b.member(operands[0], b.builtin(at, "Symbol", "iterator"), at))
		}
	}
	name := in.Op.String()
	if in.Op >= ir.FirstPrivateOp {
		name = privateOpNames[in.Op-ir.FirstPrivateOp]
	}
	b.giveUpAt(i, "«"+name+"» stands outside the idioms that are known")
	return nil
}

// leaf is the node for an operand that is no expression of its own.
func (b *builder) leaf(r ref) *node {
	v, in := r.value, b.at(r.value)
	at := b.offset(b.now)
	if r.via != ir.None && r.via < b.f.Length && b.at(r.via).Op == ir.Move {
		at = b.offset(r.via)
	}
	switch {
	case in.Op == opThis || in.Dest == b.f.Receiver():
		return b.make(ast.This, at)
	case b.holdsVariable(v):
		return b.identifier(b.registerVariable(v), at)
	case v < b.f.Length:
		at = b.offset(v)
	}
	switch in.Op {
	case opReread:
		return b.identifier(b.slotVariable(b.at(value(in.A))), at)
	case ir.Constant:
		return b.buildConstant(v, at)
	case opNewTarget:
		return b.make(ast.NewTarget, at)
	case opPrivateName:
		n := b.make(ast.PrivateName, at)
		n.SetVar(b.slotVariable(in))
		b.result.usesPrivateNames = true
		if !strings.HasPrefix(n.Var().Name, "#") {
			b.giveUpAt(b.now, "a class's brand is used as a key")
		}
		return n
	case ir.Arguments:
		return b.identifier(b.argumentsVariable(), at)
	case opNamespace:
		return b.identifier(b.result.namespaces[in.A].variable, at)
	case ir.Rest:
		return b.identifier(b.restVariable(v), at)
	case ir.TemplateObject:
		if in.Mode == ir.Pool {
			raw := b.heap.Literal(b.code.Constant(in.A), true)
			raw.Kind = heap.Template
			return b.constant(raw, at)
		}
		return b.constant(b.heap.Constant(b.code.Constant(in.A)), at)
	case ir.Entry:
		if in.Dest == b.f.Closure() && b.functions[b.index].Self != nil {
			return b.identifier(b.functions[b.index].Self, at)
		} else if in.Dest < b.f.Locals {
			return b.make(ast.Undefined, at)
		}
		fallthrough
	case ir.Nop, opHidden, opDiscard, ir.Part, ir.NewContext, ir.PushContext:
		b.giveUpAt(b.now, "a value of V8's own is used")
	}
	return b.identifier(b.temporary(v), at)
}

func (b *builder) buildNamedLoad(i value) *node {
	in := b.at(i)
	n := b.identifier(b.namedVariable(i, in.Args[0]), b.offset(i))
	if in.Mode == ir.TypeOf {
		n.Flags |= mayBeUndeclared
	}
	return n
}

func (b *builder) member(object, key *node, at int32) *node {
	n := b.make(ast.Member, at, object, withoutConversion(key))
	return b.optional(n)
}

// optional moves the mark of `?.` from an operand to the link that it begins.
func (b *builder) optional(link *node) *node {
	if link.Head().Kind == kindOptional {
		link.SetHead(link.Head().Operand())
		link.Flags |= ast.Optional
	}
	return link
}

func (b *builder) buildGet(i value, operands []*node) *node {
	key := operands[1]
	n := b.member(operands[0], operands[1], b.offset(i))
	// A pattern converts a computed key by itself, and has any other before the object in the source.
	if object := b.refs[b.facts[i].refs].value; key.Kind == kindKey || key.Kind.IsLiteral() && object < b.f.Length && !b.isLeaf(object) && b.facts[i].position < b.facts[object].position {
		n.Flags |= destructures
	}
	return n
}

func (b *builder) buildChain(i value, end *node) *node {
	in, holder := b.at(i), &end
	if end.IsOp(ast.Unary, ast.Delete) {
		holder = end.Ref(ast.OperandPart)
	}
	links := int32(0)
	for link := *holder; link.Kind == ast.Member || link.Kind == ast.Call; link = link.Head() {
		if link.Has(ast.Optional) {
			links++
		}
	}
	if links != in.A {
		b.retryPlain(value(in.B))
	}
	*holder = b.make(ast.Chain, b.offset(i), *holder)
	return end
}

// buildBinary also puts a template together again, which V8 makes by adding strings.
func (b *builder) buildBinary(op ast.Op, operands []*node, at int32) *node {
	left, right := operands[0], operands[1]
	isEmpty := func(n *node) bool { return n.Text() == "" && n.Flags == 0 }
	switch {
	case op != ast.Add:
	case left.Kind == ast.String && right.Kind == ast.Template && isEmpty(right.Elements()[0]):
		right.Elements()[0] = left
		return right
	case left.Kind == ast.Template && right.Kind == ast.String && isEmpty(last(left.Elements())):
		left.Elements()[len(left.Elements())-1] = right
		return left
	case left.Kind == ast.Template && right.Kind == ast.Template && isEmpty(right.Elements()[0]):
		left.Append(right.Elements()[1:]...)
		return left
	}
	n := b.operator(ast.Binary, op, at)
	n.SetParts(operands)
	return n
}

var typeNames = []string{"number", "string", "symbol", "boolean", "bigint", "undefined", "function", "object"}

func (b *builder) buildUnary(i value, operand *node) *node {
	in, at := b.at(i), b.offset(i)
	unary := func(op ast.Op) *node { return b.operator(ast.Unary, op, at, operand) }
	compare := func(op ast.Op, right ast.Kind) *node {
		return b.operator(ast.Binary, op, at, operand, b.make(right, at))
	}
	switch in.Mode {
	case ir.Minus:
		return unary(ast.Negate)
	case ir.BitNot:
		return unary(ast.BitNot)
	case ir.Number:
		return unary(ast.Plus)
	case ir.LogicalNot:
		if operand.Kind == ast.Binary && operand.Op >= ast.Equal && operand.Op <= ast.StrictNotEqual {
			return b.condition(operand, true)
		}
		return unary(ast.Not)
	case ir.Boolean:
		return b.not(unary(ast.Not))
	case ir.TypeOf:
		return b.buildTypeOf(i, operand)
	case ir.Undetectable:
		return compare(ast.Equal, ast.Null)
	case ir.Null:
		return compare(ast.StrictEqual, ast.Null)
	case ir.Undefined:
		return compare(ast.StrictEqual, ast.Undefined)
	case ir.String:
		return b.make(ast.Template, at, b.text("", at), operand, b.text("", at))
	case ir.Name:
		return b.make(kindKey, at, operand)
	case ir.Numeric:
		return b.operator(ast.Unary, ast.Negate, at, unary(ast.Negate))
	case ir.Increment, ir.Decrement:
		copied := b.newTemporary(i, 0)
		step := b.operator(ast.Update, stepOperator(in.Mode), at, b.identifier(copied, at))
		step.Flags |= ast.Prefix
		return b.make(ast.Sequence, at, b.assign(b.identifier(copied, at), operand, at), step)
	}
	b.giveUpAt(i, "a conversion stands outside the idioms that are known")
	return nil
}

func (b *builder) buildTypeOf(i value, operand *node) *node {
	in, at := b.at(i), b.offset(i)
	// Only straight after typeof is a name that does not exist no error.
	if operand.Kind == ast.Identifier && operand.Var().Global && !operand.Has(mayBeUndeclared) {
		operand = b.unbound(operand)
	}
	n := b.operator(ast.Unary, ast.TypeOf, at, operand)
	if in.Op != ir.Test {
		return n
	}
	number := int(in.A)
	if number >= 4 && !b.HasBigIntType {
		number++
	}
	if number >= len(typeNames) {
		b.giveUpAt(i, "typeof is compared with a type that is not known")
	}
	return b.operator(ast.Binary, ast.StrictEqual, at, n, b.text(typeNames[number], at))
}

func stepOperator(mode ir.Mode) ast.Op {
	if mode == ir.Increment {
		return ast.Add
	}
	return ast.Subtract
}

func (b *builder) buildUpdate(i value, operands []*node) *node {
	f, in, at := &b.facts[i], b.at(i), b.offset(i)
	if len(operands) == 0 {
		operands = []*node{b.identifier(f.variable, at)}
		f.variable = nil
	} else if load := b.refs[f.refs].value; !b.facts[load].inlined || load != b.direct(in.Args[0]) || operands[0].Kind == ast.Sequence {
		b.retryPlain(value(in.B))
	}
	if in.Op == opCompound {
		return b.operator(ast.Assign, ast.Op(in.A), at, operands...)
	}
	n := b.operator(ast.Update, stepOperator(in.Mode), at, operands[0])
	if in.Op == opPrefix && f.uses > 0 {
		n.Flags |= ast.Prefix
	}
	return n
}
