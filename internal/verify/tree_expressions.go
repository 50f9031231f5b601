package verify

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// expression returns a constant, or a register that nothing else changes. That is the only new one that stays in use.
func (t *tree) expression(n *ast.Node) operand { return t.named(n, nameless) }

// named is expression for a place that gives its name to an anonymous function.
func (t *tree) named(n *ast.Node, name string) operand {
	if n.Kind.IsLiteral() {
		return t.constant(literalValue(n))
	}
	live, before := t.live, t.at(n)
	result := t.evaluate(n, name)
	if t.live = live; result >= live {
		if kept := t.temporary(); kept != result {
			t.move(kept, result)
			result = kept
		}
	}
	t.source = before
	return result
}

// effect evaluates an expression whose value is not needed.
func (t *tree) effect(n *ast.Node) {
	live := t.live
	t.expression(n)
	t.live = live
}

func literalValue(n *ast.Node) value {
	switch {
	case n.Has(ast.Unresolved):
		return unknownName
	case n.Kind == ast.Number:
		return numberValue(n.Num())
	case n.Kind == ast.String:
		return stringValue(n.Text())
	case n.Kind == ast.BigInt:
		return bigIntValue(n.Text())
	case n.Kind == ast.Null:
		return nullValue
	case n.Kind == ast.Undefined:
		return undefinedValue
	}
	return booleanValue(n.Kind == ast.True)
}

func (t *tree) evaluate(n *ast.Node, name string) operand {
	if result, isStandIn := t.standIn(n); isStandIn {
		return result
	}
	switch n.Kind {
	case ast.Identifier:
		t.doubtBuiltIn(n)
		read, _ := t.readName(n.Var(), forValue)
		return read
	case ast.Member:
		return t.memberValue(n)
	case ast.This:
		return t.this()
	case ast.NewTarget:
		return t.newTarget()
	case ast.ImportMeta:
		return t.constant(importMeta)
	case ast.RegExp:
		return t.regExp(n)
	case ast.Template:
		return t.template(n)
	case ast.Array:
		return t.array(n.Elements())
	case ast.Object:
		return t.object(n)
	case ast.Closure:
		return t.closure(n.Func(), heap.Plain, name)
	case ast.Class:
		return t.class(n, name)
	case ast.Call, ast.TaggedTemplate:
		return t.call(n)
	case ast.New:
		return t.invoke(constructing, n.Args(), t.expression(n.Callee()))
	case ast.ImportCall:
		return t.importCall(n)
	case ast.Chain:
		return t.chain(undefinedValue, func() operand { return t.expression(n.Operand()) })
	case ast.Unary:
		return t.unary(n)
	case ast.Update:
		return t.update(n)
	case ast.Binary:
		return t.binary(n)
	case ast.Assign:
		return t.assignment(n)
	case ast.Conditional:
		return t.conditional(n)
	case ast.Sequence:
		last := len(n.Elements()) - 1
		for _, element := range n.Elements()[:last] {
			t.effect(element)
		}
		return t.expression(n.Elements()[last])
	case ast.Await:
		return t.await(t.expression(n.Operand()))
	case ast.Yield:
		return t.yield(n)
	}
	t.differs("the text has a %v where a value must be", n.Kind)
	return t.constant(undefinedValue)
}

func (t *tree) memberValue(n *ast.Node) operand {
	r := t.reference(n)
	// A read converts its key, which the bytecode of a pattern does in a step of its own.
	if r.key > 0 {
		if in := t.instructionOf(n); in.Op == ir.Get && t.bytecode.root(in.Args[1]).Mode == ir.Name {
			r.key = t.result(convertingToKey, r.key)
		}
	}
	return t.get(&r)
}

// into evaluates an expression into a register.
func (t *tree) into(dest operand, n *ast.Node, name string) {
	live := t.live
	t.move(dest, t.named(n, name))
	t.live = live
}

// jumpIf goes to a label if an expression counts as true, or else if it does not.
func (t *tree) jumpIf(n *ast.Node, truth bool, to label) {
	switch {
	case n.IsOp(ast.Unary, ast.Not):
		t.jumpIf(n.Operand(), !truth, to)
	case n.IsOp(ast.Binary, ast.Or) && truth, n.IsOp(ast.Binary, ast.And) && !truth:
		t.jumpIf(n.Left(), truth, to)
		t.jumpIf(n.Right(), truth, to)
	case n.IsOp(ast.Binary, ast.Or), n.IsOp(ast.Binary, ast.And):
		end := t.newLabel()
		t.jumpIf(n.Left(), !truth, end)
		t.jumpIf(n.Right(), truth, to)
		t.bind(end)
	default:
		live, taken := t.live, isTruthy
		if !truth {
			taken = ^isTruthy
		}
		t.branch(t.expression(n), taken, to)
		t.live = live
	}
}

func (t *tree) conditional(n *ast.Node) operand {
	result, otherwise, end := t.temporary(), t.newLabel(), t.newLabel()
	t.jumpIf(n.Test(), false, otherwise)
	t.into(result, n.Then(), nameless)
	t.jump(end)
	t.bind(otherwise)
	t.into(result, n.Else(), nameless)
	t.bind(end)
	return result
}

// settledBy has the types of the left side for which a logical operator skips its right.
var settledBy = [...]types{ast.And: ^isTruthy, ast.Or: isTruthy, ast.Coalesce: ^isNullish}

func (t *tree) binary(n *ast.Node) operand {
	switch {
	case n.Op.IsLogical():
		result, end := t.temporary(), t.newLabel()
		t.into(result, n.Left(), nameless)
		t.branch(result, settledBy[n.Op], end)
		t.into(result, n.Right(), nameless)
		t.bind(end)
		return result
	case n.Left().Is(ast.PrivateName):
		return t.hasPrivate(n.Left(), t.expression(n.Right()))
	}
	left := t.expression(n.Left())
	return t.operate(n.Op, left, t.expression(n.Right()))
}

func (t *tree) operate(op ast.Op, left, right operand) (result operand) {
	switch op {
	case ast.Add:
		return t.result(adding, left, right)
	case ast.Equal, ast.NotEqual:
		result = t.result(comparingLoosely, left, right)
	case ast.StrictEqual, ast.StrictNotEqual:
		result = t.temporary()
		t.equal(result, left, right)
	case ast.Less, ast.Greater, ast.LessOrEqual, ast.GreaterOrEqual, ast.InstanceOf, ast.In:
		return t.result(comparing, t.constant(operatorValue(op.String())), left, right)
	default:
		return t.result(calculating, t.constant(operatorValue(op.String())), left, right)
	}
	if op == ast.NotEqual || op == ast.StrictNotEqual {
		t.test(result, result, isFalse)
	}
	return result
}

func (t *tree) unary(n *ast.Node) operand {
	var from operand
	switch inner := n.Operand(); {
	case n.Op == ast.Delete:
		return t.delete(inner)
	case n.Op == ast.TypeOf && inner.Kind == ast.Identifier:
		from, _ = t.readName(inner.Var(), forTypeOf)
	default:
		from = t.expression(inner)
	}
	result := t.temporary()
	switch n.Op {
	case ast.Not:
		t.test(result, from, ^isTruthy)
	case ast.Negate:
		t.arithmetic(result, negated, from)
	case ast.BitNot:
		t.arithmetic(result, inverted, from)
	case ast.Plus:
		t.act(result, convertingToNumber, from)
	case ast.TypeOf:
		t.derive(result, typeOf, from, from)
	default:
		return t.constant(undefinedValue)
	}
	return result
}

func (t *tree) delete(n *ast.Node) operand {
	switch n.Kind {
	case ast.Identifier:
		return t.deleteName(n.Var())
	case ast.Chain:
		return t.chain(trueValue, func() operand { return t.delete(n.Operand()) })
	case ast.Member:
		r := t.reference(n)
		if n.Object().Is(ast.Super) {
			t.throw(t.constant(referenceError))
		}
		return t.result(deleting, r.object, r.key, t.strictness())
	}
	t.effect(n)
	return t.constant(trueValue)
}

// chain gives the value of some links, or skipped if one with `?.` meets nothing.
func (t *tree) chain(skipped value, links func() operand) operand {
	result, outer, end := t.temporary(), t.chainEnd, t.newLabel()
	t.chainEnd = t.newLabel()
	t.move(result, links())
	t.jump(end)
	t.bind(t.chainEnd)
	t.set(result, skipped)
	t.bind(end)
	t.chainEnd = outer
	return result
}

func (t *tree) template(n *ast.Node) operand {
	result := t.temporary()
	t.set(result, emptyString)
	for _, part := range n.Elements() {
		t.act(result, adding, result, t.result(convertingToString, t.expression(part)))
		t.live = result + 1
	}
	return result
}

// regExpFlags is in the order of V8's bits.
const regExpFlags = "gimyusldv"

func (t *tree) regExp(n *ast.Node) operand {
	var bits int32
	for _, flag := range n.PatternFlags().Text() {
		bits |= 1 << (strings.IndexRune(regExpFlags, flag) & 15)
	}
	return t.constant(regExpValue(literalValue(n.Pattern()), bits))
}

// callee gives the function that an expression calls, and its receiver.
func (t *tree) callee(n *ast.Node) (function, receiver operand) {
	switch {
	case n.Kind == ast.Member:
		before := t.at(n)
		r := t.reference(n)
		function, t.source = t.get(&r), before
		return function, r.object
	case n.Kind == ast.Chain && n.Operand().Is(ast.Member):
		receiver = t.temporary()
		t.set(receiver, undefinedValue)
		return t.chain(undefinedValue, func() operand {
			function, object := t.callee(n.Operand())
			t.move(receiver, object)
			return function
		}), receiver
	case n.Kind != ast.Identifier:
		return t.expression(n), t.constant(undefinedValue)
	}
	t.doubtBuiltIn(n)
	function, isInWith := t.readName(n.Var(), forCall)
	if !isInWith {
		return function, t.constant(undefinedValue)
	}
	receiver = t.temporary()
	t.derive(receiver, receiverInWith, function, function)
	return function, receiver
}

func isSpread(n *ast.Node) bool { return n.Kind == ast.Spread }

func (t *tree) call(n *ast.Node) operand {
	callee, args := n.Callee(), n.Args()
	if callee.Kind == ast.Super {
		return t.invoke(constructingParent, args)
	}
	if f := callee.Func(); callee.Kind == ast.Closure && f.Index == t.function.Index && f.Arrow && len(args)+len(f.Params) == 0 {
		return t.inPlace(f.Body.Statements())
	}
	function, receiver := t.callee(callee)
	switch {
	case n.Kind == ast.TaggedTemplate:
		var strings value
		for i, part := range n.Template().Elements() {
			if i%2 == 0 {
				strings = templateValue(strings, literalValue(part))
			} else {
				args = append(args, part)
			}
		}
		return t.invoke(calling, args, function, receiver, t.constant(strings))
	case n.Has(ast.Optional):
		t.branch(function, isNullish, t.chainEnd)
	case callee.Kind == ast.Identifier && callee.Var().Name == "eval" && len(args) > 0:
		function = t.directEval(n, function)
	}
	return t.invoke(calling, args, function, receiver)
}

// inPlace is the call of an arrow function that the cache lacks, which holds statements where only a value can stand.
func (t *tree) inPlace(statements []*ast.Node) operand {
	result, exits, last := t.temporary(), t.exits, len(statements)-1
	t.exits = append(slices.Clip(exits), exit{isFunction: true})
	mark := t.openScope()
	t.declareBody(statements, false)
	if last >= 0 && statements[last].Kind == ast.Return && statements[last].Value() != nil {
		t.statements(statements[:last])
		t.into(result, statements[last].Value(), nameless)
	} else {
		t.statements(statements)
		t.set(result, undefinedValue)
	}
	t.closeScope(mark)
	t.exits = exits
	return result
}

func (t *tree) directEval(call *ast.Node, function operand) operand {
	if t.compareViews(call); slices.ContainsFunc(call.Args(), isSpread) {
		t.doubt("it spreads the arguments of a direct eval")
	}
	mode, direct := 0, t.temporary()
	if t.isStrict {
		mode = 1
	}
	t.derive(direct, directEval, function, t.integer(mode))
	return direct
}

// invoke evaluates the arguments, and does a call or construction with them after some other operands.
func (t *tree) invoke(what action, args []*ast.Node, others ...operand) operand {
	form, start := plainArguments, len(t.list)
	t.list = append(t.list, others...)
	if first := slices.IndexFunc(args, isSpread); first >= 0 && first < len(args)-1 {
		array := t.array(args)
		form, args, t.list = inOneArray, nil, append(t.list, array)
	}
	for _, arg := range args {
		if isSpread(arg) {
			form, arg = lastIsSpread, arg.Operand()
		}
		evaluated := t.expression(arg)
		t.list = append(t.list, evaluated)
	}
	result := t.result(what, t.constant(form))
	t.more(t.list[start:]...)
	t.list = t.list[:start]
	return result
}

func (t *tree) importCall(n *ast.Node) operand {
	operands := []operand{t.constant(phaseOf(n))}
	for _, arg := range n.Args() {
		operands = append(operands, t.expression(arg))
	}
	return t.result(importing, operands...)
}

func phaseOf(n *ast.Node) value {
	switch n.Op {
	case ast.SourcePhase:
		return sourcePhase
	case ast.DeferPhase:
		return deferPhase
	}
	return evaluationPhase
}
