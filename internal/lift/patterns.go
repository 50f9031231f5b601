package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

func (b *builder) buildArrayPattern(i value, source *node, start value) value {
	end := b.at(i).Target
	list, reached := b.buildList(i+1, end, true)
	pattern := b.make(ast.ArrayPattern, b.offset(i))
	for k := 0; k < len(list); k++ {
		var element *node
		statement := list[k]
		// What a member's object needs comes before the step, and stays with that object.
		for first := k; isExpressionStatement(statement, 4) && k+1 < len(list); {
			k++
			if a := assignment(list[k]); a != nil && a.Target().Kind == ast.Member && !isExpressionLike(a) {
				a.Target().SetObject(b.joinExpressions(b.appendExpressions(nil, b.block(list[first:k])), a.Target().Object()))
			} else if !isExpressionStatement(list[k], 4) {
				reached = ir.None
			}
			statement = list[k]
		}
		target, ok := b.targetOf(statement, func(n *node) bool {
			element = n
			return n.Kind == kindElement
		})
		switch {
		case !ok || reached != end || last(pattern.Elements()).Is(ast.Spread):
			b.retryPlain(i)
			return end
		case element.Has(isSkipped):
			target = b.make(ast.Hole, element.Origin.Offset)
		case element.Has(takesRest):
			target = b.make(ast.Spread, element.Origin.Offset, target)
		}
		pattern.Append(target)
	}
	b.pushValue(i, b.assign(pattern, source, pattern.Origin.Offset), start)
	return end
}

// targetOf reads a statement as the binding of a source: `x = source.a` binds it to `{a: x}`.
// It changes nothing in the statement.
func (b *builder) targetOf(statement *node, isSource func(*node) bool) (target *node, ok bool) {
	if !statement.Is(ast.Expression) {
		return nil, false
	}
	from := statement.Value()
	if a := assignment(statement); a != nil {
		target, from = a.Target(), a.Value()
	}
	for steps := 0; !isSource(from); steps++ {
		switch test := from.First(); {
		case from.Kind == kindCoercible && target == nil:
			target, from = b.make(ast.ObjectPattern, from.Origin.Offset), test
		case from.Kind == kindUsing:
			return nil, false
		case from.Kind == ast.Default && !target.Is(ast.Default):
			target, from = b.make(ast.Default, from.Origin.Offset, b.orUnused(target, from), from.Value()), test
		case from.Kind == ast.Conditional && !target.Is(ast.Default) && isDefaultTest(test, from.Else()):
			target, from = b.make(ast.Default, from.Origin.Offset, b.orUnused(target, from), from.Then()), from.Else()
		case from.Kind == kindRest && !from.Has(leavesOutKeys) && !isPattern(target):
			target, from = b.make(ast.ObjectPattern, from.Origin.Offset, b.make(ast.Spread, from.Origin.Offset, b.orUnused(target, from))), test
		case from.Kind == ast.Member && isPatternKey(from, target):
			property := b.property(ast.Init, from.Key(), b.orUnused(target, from), from.Origin.Offset)
			target, from = b.make(ast.ObjectPattern, from.Origin.Offset, property), test
		default:
			return nil, false
		}
	}
	if from.Has(isSkipped) {
		return nil, true
	}
	return b.orUnused(target, from), true
}

func isDefaultTest(test, otherwise *node) bool {
	return test.IsOp(ast.Binary, ast.StrictEqual) && test.Right().Kind == ast.Undefined &&
		otherwise.Kind == ast.Identifier && isRegister(otherwise.Var()) && sameLeaf(test.Left(), otherwise)
}

// isPatternKey refuses what a pattern would work out in another order: it takes the key before the target.
func isPatternKey(load, target *node) bool {
	for target.Is(ast.Default) {
		target = target.Target()
	}
	return load.Object().Kind != ast.Super && load.Key().Kind != ast.PrivateName && !load.Has(ast.Optional) &&
		(!target.Is(ast.Member) || (load.Key().Kind.IsLiteral() || isOwnLeaf(load.Key())) && (isOwnLeaf(load.Object()) || isOwnLeaf(target.Object()) && target.Key().Kind.IsLiteral()))
}

// isOwnLeaf reports whether reading a node has no effect, and nothing but this function can change it.
func isOwnLeaf(n *node) bool {
	return n.Kind == ast.This || n.Kind == ast.Identifier && isRegister(n.Var())
}

func (b *builder) orUnused(target, from *node) *node {
	if target != nil {
		return target
	}
	return b.identifier(b.newTemporary(b.f.At(from.Origin.Offset), 2), from.Origin.Offset)
}

// bindingOf reads the first statements as a pattern or a target that takes the place of a variable.
// That works if they hold all of its uses.
func (b *builder) bindingOf(v *ast.Variable, list []*node) (target *node, length int) {
	left := b.local(v).uses
	for ; left > 0 && length < len(list); length++ {
		part, ok := b.targetOf(list[length], func(n *node) bool { return n.IsVariable(v) })
		if !ok {
			return nil, 0
		}
		if left--; part.Kind == ast.Default && list[length].Value().Kind != ast.Default && b.readsTwice(list[length], v) {
			left--
		}
		switch {
		case target == nil:
			target = part
		case target.Kind != ast.ObjectPattern || part.Kind != ast.ObjectPattern || last(target.Members()).Is(ast.Spread) || len(target.Members()) > 0 && last(part.Members()).Is(ast.Spread):
			return nil, 0
		default:
			target = b.make(ast.ObjectPattern, target.Origin.Offset, slices.Concat(target.Members(), part.Members())...)
		}
	}
	if left != 0 {
		return nil, 0
	}
	return target, length
}

// readsTwice tells `v === undefined ? d : v` from a default that reads v once.
func (b *builder) readsTwice(statement *node, v *ast.Variable) bool {
	from := statement.Value()
	if from.Kind == ast.Assign {
		from = from.Value()
	}
	for ; !from.IsVariable(v); from = from.First() {
		if from.Kind == ast.Conditional {
			return true
		}
	}
	return false
}

// absorbBinding lets the statements at the start of a body take the place of its variable.
func (b *builder) absorbBinding(variable, body *node, isHidden bool) *node {
	if !isHidden || variable.Kind != ast.Identifier || variable.Var().Key.Kind == ast.Register && len(b.f.Writes(ir.Register(variable.Var().Key.Index))) > 1 {
		return variable
	}
	holder := body
	if len(body.Statements()) == 1 && body.Statements()[0].Kind == ast.Block {
		holder = body.Statements()[0]
	}
	target, length := b.bindingOf(variable.Var(), holder.Statements())
	if length == 0 || target.Kind == ast.Default || variable.Var().Key.Kind == ast.Slot && !b.declaresParameters(target) {
		return variable
	}
	holder.SetStatements(holder.Statements()[length:])
	b.local(variable.Var()).isGone = true
	return target
}

// declaresOnly reports whether all that a pattern assigns to can be declared by it.
func (b *builder) declaresOnly(pattern *node) (all bool) {
	all = true
	ast.EachTarget(pattern, func(target *node) {
		all = all && target.Kind == ast.Identifier && (target.Has(initializes) || isRegister(target.Var()) && target.Var().Key.Kind != ast.Parameter && b.isFirstStore(target))
	})
	return all
}

// isFirstStore reports whether nothing has written a register before.
func (b *builder) isFirstStore(target *node) bool {
	if target.Var().Key.Kind != ast.Register {
		return true
	}
	for _, write := range b.f.Writes(ir.Register(target.Var().Key.Index)) {
		if !b.isConstant(write, ir.Hole) {
			return b.offset(write) >= target.Origin.Offset
		}
	}
	return true
}

// foldObjectPatterns gathers the loads that V8 makes of an object pattern.
func (b *builder) foldObjectPatterns(list []*node) []*node {
	end := len(list)
	for k := len(list) - 1; k >= 0; k-- {
		statement := list[k]
		if end < len(list) && b.foldKey(statement, list[end]) {
			continue
		}
		if a := assignment(statement); a != nil && a.Target().Kind == ast.Identifier && a.Target().Var().Key.Kind == ast.Temporary && b.local(a.Target().Var()).isSingle {
			if target, length := b.bindingOf(a.Target().Var(), list[end:]); length > 0 && target.Kind == ast.ObjectPattern {
				a.SetTarget(target)
				end = end + length
			}
		}
		end--
		list[end] = statement
	}
	return list[end:]
}

// foldKey makes `{[k]: o.a} = source` of a key that had to be kept while its target was worked out.
func (b *builder) foldKey(kept, load *node) bool {
	a := assignment(kept)
	if !a.Value().Is(kindKey) || a.Target().Kind != ast.Identifier || a.Target().Var().Key.Kind != ast.Temporary {
		return false
	}
	key := a.Target().Var()
	var source *node
	target, ok := b.targetOf(load, func(n *node) bool {
		source = n.Object()
		return n.Kind == ast.Member && n.Key().IsVariable(key)
	})
	if !ok || b.local(key).uses != 1 || !isOwnLeaf(source) {
		return false
	}
	at := a.Origin.Offset
	load.SetValue(b.assign(b.make(ast.ObjectPattern, at, b.property(ast.Init, a.Value(), target, at)), source, at))
	return true
}

// foldRest joins the rest element on top of the stack with the loads before it, whose keys it leaves out.
func (b *builder) foldRest(rest value) {
	firstKey := value(b.at(rest).B)
	first := len(b.stack) - 1
	for first > b.base && (b.stack[first-1].start > firstKey || b.stack[first].start > firstKey && !b.isLeaf(firstKey)) {
		first--
	}
	start, statement := b.stack[first].start, b.top().node
	b.stack = b.stack[:len(b.stack)-1]
	loads := b.statementsOf(b.stack[first:])
	b.stack = b.stack[:first]

	a := assignment(statement)
	source, pattern := a.Value().Operand(), b.make(ast.ObjectPattern, a.Origin.Offset)
	for _, load := range loads {
		part, ok := b.targetOf(load, func(n *node) bool { return sameLeaf(n, source) || source.Kind.IsLiteral() && n.Kind == source.Kind })
		if ok && part.Kind == ast.ObjectPattern {
			if pattern.Append(part.Members()...); source.Kind == ast.Identifier {
				b.local(source.Var()).uses--
			}
		} else if len(pattern.Members()) == 0 {
			b.pushStatement(load, start)
		} else {
			b.giveUpAt(rest, "the properties before a rest element are not together")
		}
	}
	if len(pattern.Members()) != int(b.at(rest).A) {
		b.giveUpAt(rest, "the properties before a rest element are not together")
	}
	pattern.Append(b.make(ast.Spread, a.Origin.Offset, a.Target()))
	a.SetTarget(pattern)
	a.SetValue(source)
	b.pushStatement(statement, start)
}

func (b *builder) loadsFrom(statement, source *node) bool {
	_, ok := b.targetOf(statement, func(n *node) bool { return sameLeaf(n, source) })
	return ok
}
