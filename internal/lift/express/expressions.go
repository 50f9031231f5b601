package express

import (
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/values"
)

// Tested is the condition under which a branch is taken.
func (b *Builder) Tested(n *node, test ir.Mode, not bool, at int32) *node {
	switch test {
	case ir.True:
	case ir.Undefined:
		n = b.Operator(ast.Binary, ast.StrictEqual, at, n, b.Make(ast.Undefined, at))
	case ir.Null:
		n = b.Operator(ast.Binary, ast.StrictEqual, at, n, b.Make(ast.Null, at))
	case ir.Nullish:
		n = b.Make(draft.Nullish, at, n)
	case ir.AnyObject:
		n = b.isObject(n, at)
	default:
		b.GiveUpAt(b.IR.At(at), "a step of a for-in loop stands alone")
	}
	if not {
		return b.Not(n)
	}
	return n
}

var elementFlags = map[ir.Mode]ast.Flags{ir.Hole: draft.IsSkipped, ir.Spread: draft.TakesRest}

// Expression makes the node for instruction i.
func (b *Builder) Expression(i value, operands []*node) *node {
	in, at := b.At(i), b.Offset(i)
	switch in.Op {
	case ir.LoadSlot, ir.LoadCell:
		return b.Identifier(b.SlotVariable(in), at)
	case ir.LoadGlobal, ir.LoadLookup:
		return b.buildNamedLoad(i)
	case ir.StoreSlot, ir.StoreCell:
		return b.Assign(b.Target(b.SlotVariable(in), i), operands[0], at)
	case ir.StoreGlobal, ir.StoreLookup:
		return b.Assign(b.Identifier(b.NamedVariable(i, in.Args[0]), at), operands[0], at)
	case code.StoreConstant:
		return b.Assign(b.Identifier(b.assignedConstant(i), at), operands[0], at)
	case ir.Get:
		return b.buildGet(i, operands)
	case ir.Set:
		return b.Assign(b.Member(operands[0], operands[1], at), operands[2], at)
	case code.SuperMember:
		return b.Member(b.Make(ast.Super, at), operands[0], at)
	case code.SetSuper:
		return b.Assign(b.Member(b.Make(ast.Super, at), operands[0], at), operands[1], at)
	case ir.Delete:
		return b.Operator(ast.Unary, ast.Delete, at, b.Member(operands[0], operands[1], at))
	case ir.Binary:
		return b.buildBinary(code.BinaryOperator(in.Mode), operands, at)
	case ir.Unary, ir.Convert, ir.Test:
		return b.buildUnary(i, operands[0])
	case code.Prefix, code.Postfix, code.Compound:
		return b.buildUpdate(i, operands)
	case code.Apply, code.New, code.SuperCall:
		return b.buildCall(i, operands)
	case code.Optional:
		return b.Make(draft.Optional, at, operands[0])
	case code.Chain:
		return b.buildChain(i, operands[0])
	case code.Case:
		return operands[0]
	case code.Class:
		return b.buildClass(i, operands)
	case ir.Closure:
		return b.Closure(b.ClosureOf(i), at)
	case ir.Runtime:
		return b.buildRuntimeCall(i, operands)
	}
	return b.otherExpression(i, operands)
}

func (b *Builder) otherExpression(i value, operands []*node) *node {
	in, at := b.At(i), b.Offset(i)
	switch in.Op {
	case ir.RegExp, ir.Array, ir.Object:
		return b.buildLiteral(i, operands)
	case ir.Define, ir.DefineElement, code.Append, code.Prototype, code.Accessors, code.SpreadInto:
		return b.fillLiteral(i, operands)
	case code.Await:
		return b.Make(ast.Await, at, operands[0])
	case code.Yield:
		n := b.Make(ast.Yield, at, operands[0])
		if in.A != 0 {
			n.Flags |= ast.Delegate
		} else if operands[0].Kind == ast.Undefined {
			n.SetOperand(nil)
		}
		return n
	case code.FirstYield:
		return b.Make(draft.FirstYield, at)
	case code.Each:
		return b.Make(draft.Each, at)
	case code.Element:
		return b.Make(draft.Element, at).With(elementFlags[in.Mode])
	case code.Coercible:
		return b.Make(draft.Coercible, at, operands[0])
	case code.ObjectRest:
		if in.A > 0 {
			return b.Make(draft.Rest, at, operands[0]).With(draft.LeavesOutKeys)
		}
		return b.Make(draft.Rest, at, operands[0])
	case code.Iterator:
		if in.A == 0 {
			return b.Make(ast.Call, at, b.Member(operands[0], b.Builtin(at, "Symbol", "iterator"), at))
		}
	}
	b.GiveUpAt(i, "«"+code.NameOf(in.Op)+"» stands outside the idioms that are known")
	return nil
}

// Leaf is the node for an operand that is no expression of its own.
func (b *Builder) Leaf(r values.Ref, user value) *node {
	v, in := r.Value, b.At(r.Value)
	at := b.Offset(user)
	if r.Via != ir.None && r.Via < b.IR.Length && b.At(r.Via).Op == ir.Move {
		at = b.Offset(r.Via)
	}
	switch {
	case in.Op == code.This || in.Dest == b.IR.Receiver():
		return b.Make(ast.This, at)
	case b.values.HoldsVariable(v):
		return b.Identifier(b.values.RegisterVariable(v), at)
	case v < b.IR.Length:
		at = b.Offset(v)
	}
	switch in.Op {
	case code.Reread:
		return b.Identifier(b.SlotVariable(b.At(value(in.A))), at)
	case ir.Constant:
		return b.ConstantOperand(v, at)
	case code.NewTarget:
		return b.Make(ast.NewTarget, at)
	case code.PrivateName:
		n := b.Make(ast.PrivateName, at)
		n.SetVar(b.SlotVariable(in))
		b.Result.UsesPrivateNames = true
		if !strings.HasPrefix(n.Var().Name, "#") {
			b.GiveUpAt(user, "a class's brand is used as a key")
		}
		return n
	case ir.Arguments:
		return b.Identifier(b.values.ArgumentsVariable(), at)
	case code.Namespace:
		return b.Identifier(b.Result.Namespaces[in.A].Variable, at)
	case ir.Rest:
		return b.Identifier(b.values.RestVariable(v), at)
	case ir.TemplateObject:
		if in.Mode == ir.Pool {
			raw := b.Heap.Literal(b.Bytecode.Constant(in.A), true)
			raw.Kind = heap.Template
			return b.Constant(raw, at)
		}
		return b.Constant(b.Heap.Constant(b.Bytecode.Constant(in.A)), at)
	case ir.Entry:
		if in.Dest == b.IR.Closure() && b.Functions[b.Index].Self != nil {
			return b.Identifier(b.Functions[b.Index].Self, at)
		} else if in.Dest < b.IR.Locals {
			return b.Make(ast.Undefined, at)
		}
		fallthrough
	case ir.Nop, code.Hidden, code.Discard, ir.Part, ir.NewContext, ir.PushContext:
		b.GiveUpAt(user, "a value of V8's own is used")
	}
	return b.Identifier(b.values.Temporary(v), at)
}

func (b *Builder) buildNamedLoad(i value) *node {
	in := b.At(i)
	n := b.Identifier(b.NamedVariable(i, in.Args[0]), b.Offset(i))
	if in.Mode == ir.TypeOf {
		n.Flags |= draft.MayBeUndeclared
	}
	return n
}

func (b *Builder) buildGet(i value, operands []*node) *node {
	key, object := operands[1], b.values.Operands(i)[0].Value
	// A pattern converts a computed key by itself, and has any other before the object in the source.
	isConverted := b.Is(b.IR.Root(b.At(i).Args[1]), ir.Convert, ir.Name) && (key.Kind == draft.Key || key.Kind == ast.Sequence)
	isBeforeObject := object < b.IR.Length && !b.values.IsLeaf(object) && b.values.Facts[i].Position < b.values.Facts[object].Position
	n := b.Member(operands[0], key, b.Offset(i))
	if isConverted || key.Kind.IsLiteral() && isBeforeObject {
		n.Flags |= draft.Destructures
	}
	return n
}

func (b *Builder) buildChain(i value, end *node) *node {
	in, holder := b.At(i), &end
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
		b.RetryPlain(value(in.B))
	}
	*holder = b.Make(ast.Chain, b.Offset(i), *holder)
	return end
}

// buildBinary also puts a template together again, which V8 makes by adding strings.
func (b *Builder) buildBinary(op ast.Op, operands []*node, at int32) *node {
	left, right := operands[0], operands[1]
	isEmpty := func(n *node) bool { return n.Text() == "" && n.Flags == 0 }
	switch {
	case op != ast.Add:
	case left.Kind == ast.String && right.Kind == ast.Template && isEmpty(right.Elements()[0]):
		right.Elements()[0] = left
		return right
	case left.Kind == ast.Template && right.Kind == ast.String && isEmpty(draft.Last(left.Elements())):
		left.Elements()[len(left.Elements())-1] = right
		return left
	case left.Kind == ast.Template && right.Kind == ast.Template && isEmpty(right.Elements()[0]):
		left.Append(right.Elements()[1:]...)
		return left
	}
	n := b.Operator(ast.Binary, op, at)
	n.SetParts(operands)
	return n
}

var typeNames = []string{"number", "string", "symbol", "boolean", "bigint", "undefined", "function", "object"}

func (b *Builder) buildUnary(i value, operand *node) *node {
	in, at := b.At(i), b.Offset(i)
	unary := func(op ast.Op) *node { return b.Operator(ast.Unary, op, at, operand) }
	compare := func(op ast.Op, right ast.Kind) *node {
		return b.Operator(ast.Binary, op, at, operand, b.Make(right, at))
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
			return b.Condition(operand, true)
		}
		return unary(ast.Not)
	case ir.Boolean:
		return b.Not(unary(ast.Not))
	case ir.TypeOf:
		return b.buildTypeOf(i, operand)
	case ir.Undetectable:
		return compare(ast.Equal, ast.Null)
	case ir.Null:
		return compare(ast.StrictEqual, ast.Null)
	case ir.Undefined:
		return compare(ast.StrictEqual, ast.Undefined)
	case ir.String:
		return b.Make(ast.Template, at, b.Text("", at), operand, b.Text("", at))
	case ir.Name:
		return b.Make(draft.Key, at, operand)
	case ir.Numeric:
		return b.Operator(ast.Unary, ast.Negate, at, unary(ast.Negate))
	case ir.Increment, ir.Decrement:
		copied := b.NewTemporary(draft.KeepsResult, b.Offset(i))
		step := b.Operator(ast.Update, stepOperator(in.Mode), at, b.Identifier(copied, at))
		step.Flags |= ast.Prefix
		return b.Make(ast.Sequence, at, b.Assign(b.Identifier(copied, at), operand, at), step)
	}
	b.GiveUpAt(i, "a conversion stands outside the idioms that are known")
	return nil
}

func (b *Builder) buildTypeOf(i value, operand *node) *node {
	in, at := b.At(i), b.Offset(i)
	// Only straight after typeof is a name that does not exist no error.
	if operand.Kind == ast.Identifier && operand.Var().Global && !operand.Has(draft.MayBeUndeclared) {
		operand = b.Unbound(operand)
	}
	n := b.Operator(ast.Unary, ast.TypeOf, at, operand)
	if in.Op != ir.Test {
		return n
	}
	number := int(in.A)
	if number >= 4 && !b.HasBigIntType {
		number++
	}
	if number >= len(typeNames) {
		b.GiveUpAt(i, "typeof is compared with a type that is not known")
	}
	return b.Operator(ast.Binary, ast.StrictEqual, at, n, b.Text(typeNames[number], at))
}

func stepOperator(mode ir.Mode) ast.Op {
	if mode == ir.Increment {
		return ast.Add
	}
	return ast.Subtract
}

func (b *Builder) buildUpdate(i value, operands []*node) *node {
	f, in, at := &b.values.Facts[i], b.At(i), b.Offset(i)
	if len(operands) == 0 {
		operands = []*node{b.Identifier(f.Variable, at)}
	}
	if in.Op == code.Compound {
		return b.Operator(ast.Assign, ast.Op(in.A), at, operands...)
	}
	n := b.Operator(ast.Update, stepOperator(in.Mode), at, operands[0])
	if in.Op == code.Prefix && f.Uses > 0 {
		n.Flags |= ast.Prefix
	}
	return n
}

// buildClass makes the class's node from its heritage and computed keys.
func (b *Builder) buildClass(i value, operands []*node) *node {
	class := b.found.Classes[i]
	n := b.Make(ast.Class, b.Offset(i), nil)
	if class.HasHeritage {
		n.SetHeritage(operands[0])
	}
	n.SetFunc(b.Create(class.Constructor))
	n.SetVar(class.Name)
	for k := range class.Members {
		if m := &class.Members[k]; m.Computed > 0 {
			m.Node.SetKey(draft.WithoutConversion(operands[m.Computed-1]))
			n.Append(m.Node)
		}
	}
	for _, initializer := range []int{class.Instance, class.Static} {
		if initializer >= 0 {
			b.Create(initializer)
		}
	}
	class.Node = n
	b.Result.Classes = append(b.Result.Classes, class)
	return n
}
