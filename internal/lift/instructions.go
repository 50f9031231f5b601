package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// buildInstruction builds instruction i, and returns the next one that is left to build.
func (b *builder) buildInstruction(i, limit value) value {
	f, in := &b.facts[i], b.at(i)
	switch {
	case isSilent(in.Op) && !f.stored || f.done || b.isLeaf(i) && !f.stored:
		return i + 1
	case in.Op == ir.Jump:
		b.buildJump(i)
		return i + 1
	case b.isEmptyStore(i), b.isUnusedKey(i), in.Op == ir.Closure && f.uses == 0 && b.buildReplacedMethod(i):
		return i + 1
	}
	b.keepOwnValues(i)
	operands, start := b.take(b.refs[f.refs:f.refsEnd])
	switch {
	case in.Op == opClass && len(operands) > 0:
		start = b.absorbClassHead(i, &operands[0], start)
	case in.Op == opCase && value(in.A) != ir.None:
		start = b.absorbSince(value(in.A), &operands[0], start)
	}
	b.noteStrictness(i)
	switch in.Op {
	case opScope:
		return b.buildScope(i, limit, operands, start)
	case opSwitch:
		return b.buildSwitch(i, limit, operands, start)
	case opForOf, opForIn:
		return b.buildForEach(i, operands, start)
	case opPattern:
		return b.buildArrayPattern(i, operands[0], start)
	case ir.Branch, opCoalesceTest:
		b.buildBranch(i, operands, start)
	default:
		if !b.buildStatement(i, operands, start) {
			b.pushValue(i, b.expression(i, operands), start)
		}
	}
	return i + 1
}

// isEmptyStore recognises the start of a variable's dead zone, and the setting up of `arguments`.
func (b *builder) isEmptyStore(i value) bool {
	in := b.at(i)
	if in.Op != ir.Move && in.Op != ir.StoreSlot && in.Op != ir.StoreCell {
		return false
	}
	stored := in.Args[len(in.Args)-1]
	if in.Op == ir.Move && b.at(stored).Op == ir.Arguments && i == stored+1 {
		return true
	}
	return b.isConstant(stored, ir.Hole) && !b.holdsVariable(b.direct(stored)) || in.Dest == b.f.Receiver() && b.root(stored).Op == opThis
}

// isUnusedKey recognises the conversion of `["a"]` that V8 makes for a rest element alone.
func (b *builder) isUnusedKey(i value) bool {
	return b.is(i, ir.Convert, ir.Name) && b.facts[i].uses == 0 && b.at(b.refs[b.facts[i].refs].value).Op == ir.Constant
}

// keepOwnValues lets only a store take what a loop or a pattern hands out, so that it stays in its place.
func (b *builder) keepOwnValues(i value) {
	f, in := &b.facts[i], b.at(i)
	for k, r := range b.refs[f.refs:f.refsEnd] {
		isStored := k == int(f.refsEnd-f.refs)-1 && (in.Op == ir.Move || isStore(in.Op) || in.Op == opPattern || in.Op == opStoreConstant)
		switch made := b.at(r.value); {
		case isStored:
		case made.Op == opEach, made.Op == opElement && !b.carriesTested(i), made.Op == opObjectRest,
			made.Op == ir.Runtime && disposables[made.Name] != ast.NoOp:
			b.facts[r.value].spilled = true
		}
	}
}

var disposables = map[string]ast.Op{"AddDisposableValue": ast.Using, "AddAsyncDisposableValue": ast.AwaitUsing}

func (b *builder) buildStatement(i value, operands []*node, start value) bool {
	in, at := b.at(i), b.offset(i)
	var n *node
	switch in.Op {
	case ir.Move:
		n = b.buildRegisterStore(i, operands[0])
	case ir.StoreSlot, ir.StoreCell:
		if b.facts[i].uses > 0 || !b.isFreshDeclaration(operands[0]) {
			return false
		}
		n = b.declareFunction(b.slotVariable(in), operands[0])
	case ir.Return:
		if n = b.make(ast.Return, at, operands[0]); in.Mode == awaited {
			n.Flags |= awaitsValue
		}
	case ir.Throw:
		n = b.make(ast.Throw, at, operands[0])
	case ir.Debugger:
		n = b.make(ast.Debugger, at)
	case ir.CheckInitialized, ir.CheckSuperCalled:
		n = b.buildCheck(i, operands[0])
	case opDiscard:
		// A store to a variable gives a script's value without being a second statement.
		if r := b.refs[b.facts[i].refs]; !b.isLeaf(r.value) || in.Mode == completion && r.at != r.value+1 && (!b.holdsVariable(r.value) || r.via != ir.None && b.at(r.via).Op == ir.Move) {
			n = b.statement(operands[0])
		}
	case ir.SetPrototypeProperties:
		b.buildPrototypeStores(i, operands[0], start)
	case ir.Switch:
		b.buildTable(i, operands[0], start)
	case ir.Abort:
		n = b.failure("Error", "V8 does not expect to get here", at)
	case ir.Runtime:
		return b.buildRuntimeStatement(i, start)
	default:
		return false
	}
	if n != nil {
		b.pushStatement(n, start)
	}
	return true
}

func (b *builder) isFreshDeclaration(stored *node) bool {
	return stored.Kind == ast.Closure && b.infos[stored.Func().Index].Syntax == heap.DeclarationSyntax
}

func (b *builder) declareFunction(v *ast.Variable, closure *node) *node {
	if isRegister(v) {
		b.name(v, b.infos[closure.Func().Index].Name)
	}
	closure.Kind = ast.DeclareFunction
	closure.SetVar(v)
	return closure
}

func (b *builder) buildRegisterStore(i value, stored *node) *node {
	at := b.offset(i)
	switch {
	case b.at(i).Dest == b.f.Receiver():
		return b.statement(stored)
	case b.isFreshDeclaration(stored):
		return b.declareFunction(b.registerVariable(i), stored)
	}
	return b.statement(b.assign(b.target(b.registerVariable(i), i), stored, at))
}

// target is the variable that instruction i stores to.
func (b *builder) target(v *ast.Variable, i value) *node {
	n := b.identifier(v, b.offset(i))
	if !b.facts[i].first || !isRegister(v) && !b.ownsLexical(b.at(i)) {
		return n
	}
	if l := b.local(v); !l.isInitialized && (l.hasDeadZone || !isRegister(v)) {
		l.isInitialized, n.Flags = true, initializes
	}
	return n
}

// buildCheck keeps a read that can only throw, unless the store after it makes the same check.
func (b *builder) buildCheck(i value, checked *node) *node {
	if checked.Kind != ast.Identifier && checked.Kind != ast.This {
		return b.statement(checked)
	}
	if checked.Kind == ast.This && (b.thisUntil > i || b.at(i).Op != ir.CheckSuperCalled) {
		return nil
	}
	next := b.next(i + 1)
	for k := i + 1; k < next && checked.Kind == ast.Identifier; k++ {
		if b.facts[k].stored && b.at(k).Dest != b.f.Receiver() && b.registerVariable(k) == checked.Var() {
			return nil
		}
	}
	if next < b.f.Length && b.at(next).Op == opStoreConstant && checked.Kind == ast.Identifier {
		b.facts[next].variable = checked.Var()
		return nil
	}
	checked.Flags |= checks
	return b.statement(checked)
}

// buildTable spells out a jump table that belongs to no switch statement.
func (b *builder) buildTable(i value, tested *node, start value) {
	if at := b.offset(i); !isOwnLeaf(tested) {
		kept := b.newTemporary(i, 0)
		b.pushStatement(b.statement(b.assign(b.identifier(kept, at), tested, at)), start)
		tested = b.identifier(kept, at)
	}
	for number, target := range b.f.Cases(i) {
		if b.facts[target].phi != 0 {
			b.giveUpAt(i, "a jump table carries a value")
		}
		it, again := item{kind: branchItem, start: i}, *tested
		it.node = b.operator(ast.Binary, ast.StrictEqual, tested.Origin.Offset, &again, b.number(float64(number), tested.Origin.Offset))
		it.label, it.jump = b.jumpTo(target)
		b.push(it)
	}
}
