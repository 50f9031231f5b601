package structure

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
)

// buildInstruction builds instruction i, and returns the next one that is left to build.
func (b *Builder) buildInstruction(i, limit value) value {
	f, in := &b.values.Facts[i], b.At(i)
	switch {
	case code.IsSilent(in.Op) && !f.Stored || f.Done || b.values.IsLeaf(i) && !f.Stored:
		return i + 1
	case in.Op == ir.Jump:
		b.buildJump(i)
		return i + 1
	case b.isEmptyStore(i), b.isUnusedKey(i), in.Op == ir.Closure && f.Uses == 0 && b.buildReplacedMethod(i):
		return i + 1
	}
	b.keepOwnValues(i)
	operands, start := b.take(b.values.Operands(i))
	switch {
	case in.Op == code.Class && len(operands) > 0:
		start = b.absorbClassHead(i, &operands[0], start)
	case in.Op == code.Case && value(in.A) != ir.None:
		start = b.absorbSince(value(in.A), &operands[0], start)
	}
	b.noteStrictness(i)
	switch in.Op {
	case code.Scope:
		return b.buildScope(i, limit, operands, start)
	case code.Switch:
		return b.buildSwitch(i, limit, operands, start)
	case code.ForOf, code.ForIn:
		return b.buildForEach(i, operands, start)
	case code.Pattern:
		return b.buildArrayPattern(i, operands[0], start)
	case ir.Branch, code.CoalesceTest:
		b.buildBranch(i, operands, start)
	default:
		if !b.buildStatement(i, operands, start) {
			b.buildExpression(i, operands, start)
		}
	}
	return i + 1
}

func (b *Builder) buildExpression(i value, operands []*node, start value) {
	switch in := b.At(i); in.Op {
	case code.SuperCall:
		b.thisUntil = b.values.Facts[i].Horizon
	case code.Prefix, code.Postfix, code.Compound:
		if len(operands) > 0 && !b.isLoadInPlace(i, operands[0]) {
			b.RetryPlain(value(in.B))
		}
	}
	b.pushValue(i, b.express.Expression(i, operands), start)
}

// isLoadInPlace reports whether the load that an operator writes back has become its target, and nothing more.
func (b *Builder) isLoadInPlace(operator value, target *node) bool {
	load := b.values.Operands(operator)[0].Value
	return b.built[load].inlined && load == b.values.Direct(b.At(operator).Args[0]) && target.Kind != ast.Sequence
}

// isEmptyStore recognises the start of a variable's dead zone, and the setting up of `arguments`.
func (b *Builder) isEmptyStore(i value) bool {
	in := b.At(i)
	if in.Op != ir.Move && in.Op != ir.StoreSlot && in.Op != ir.StoreCell {
		return false
	}
	stored := in.Args[len(in.Args)-1]
	if in.Op == ir.Move && b.At(stored).Op == ir.Arguments && i == stored+1 {
		return true
	}
	return b.IsConstant(stored, ir.Hole) && !b.values.HoldsVariable(b.values.Direct(stored)) || in.Dest == b.IR.Receiver() && b.Root(stored).Op == code.This
}

// isUnusedKey recognises the conversion of `["a"]` that V8 makes for a rest element alone.
func (b *Builder) isUnusedKey(i value) bool {
	return b.Is(i, ir.Convert, ir.Name) && b.values.Facts[i].Uses == 0 && b.At(b.values.Operands(i)[0].Value).Op == ir.Constant
}

// keepOwnValues lets only a store take what a loop or a pattern hands out, so that it stays in its place.
func (b *Builder) keepOwnValues(i value) {
	f, in := &b.values.Facts[i], b.At(i)
	for k, r := range b.values.Operands(i) {
		isStored := k == int(f.RefsEnd-f.Refs)-1 && (in.Op == ir.Move || code.IsStore(in.Op) || in.Op == code.Pattern || in.Op == code.StoreConstant)
		switch made := b.At(r.Value); {
		case isStored:
		case made.Op == code.Each, made.Op == code.Element && !b.values.CarriesTested(i), made.Op == code.ObjectRest,
			made.Op == ir.Runtime && code.Disposables[made.Name] != ast.NoOp:
			b.built[r.Value].spilled = true
		}
	}
}

func (b *Builder) buildStatement(i value, operands []*node, start value) bool {
	in, at := b.At(i), b.Offset(i)
	var n *node
	switch in.Op {
	case ir.Move:
		n = b.buildRegisterStore(i, operands[0])
	case ir.StoreSlot, ir.StoreCell:
		if b.values.Facts[i].Uses > 0 || !b.isFreshDeclaration(operands[0]) {
			return false
		}
		n = b.declareFunction(b.SlotVariable(in), operands[0])
	case ir.Return:
		if n = b.Make(ast.Return, at, operands[0]); in.Mode == code.Awaited {
			n.Flags |= draft.AwaitsValue
		}
	case ir.Throw:
		n = b.Make(ast.Throw, at, operands[0])
	case ir.Debugger:
		n = b.Make(ast.Debugger, at)
	case ir.CheckInitialized, ir.CheckSuperCalled:
		n = b.buildCheck(i, operands[0])
	case code.Discard:
		// A store to a variable gives a script's value without being a second statement.
		r := b.values.Operands(i)[0]
		isReadAgain := !b.values.HoldsVariable(r.Value) || r.Via != ir.None && b.At(r.Via).Op == ir.Move
		if !b.values.IsLeaf(r.Value) || in.Mode == code.Completion && r.At != r.Value+1 && isReadAgain {
			n = b.Statement(operands[0])
		}
	case ir.SetPrototypeProperties:
		b.buildPrototypeStores(i, operands[0], start)
	case ir.Switch:
		b.buildTable(i, operands[0], start)
	case ir.Abort:
		n = b.ThrowNew("Error", "V8 does not expect to get here", at)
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

func (b *Builder) isFreshDeclaration(stored *node) bool {
	return stored.Kind == ast.Closure && b.Infos[stored.Func().Index].Syntax == heap.DeclarationSyntax
}

func (b *Builder) declareFunction(v *ast.Variable, closure *node) *node {
	if draft.IsRegister(v) {
		b.SetName(v, b.Infos[closure.Func().Index].Name)
	}
	closure.Kind = ast.DeclareFunction
	closure.SetVar(v)
	return closure
}

func (b *Builder) buildRegisterStore(i value, stored *node) *node {
	at := b.Offset(i)
	switch {
	case b.At(i).Dest == b.IR.Receiver():
		return b.Statement(stored)
	case b.isFreshDeclaration(stored):
		return b.declareFunction(b.values.RegisterVariable(i), stored)
	}
	return b.Statement(b.Assign(b.express.Target(b.values.RegisterVariable(i), i), stored, at))
}

// buildCheck keeps a read that can only throw, unless the store after it makes the same check.
func (b *Builder) buildCheck(i value, checked *node) *node {
	if checked.Kind != ast.Identifier && checked.Kind != ast.This {
		return b.Statement(checked)
	}
	if checked.Kind == ast.This && (b.thisUntil > i || b.At(i).Op != ir.CheckSuperCalled) {
		return nil
	}
	next := b.Next(i + 1)
	for k := i + 1; k < next && checked.Kind == ast.Identifier; k++ {
		if b.values.Facts[k].Stored && b.At(k).Dest != b.IR.Receiver() && b.values.RegisterVariable(k) == checked.Var() {
			return nil
		}
	}
	if next < b.IR.Length && b.At(next).Op == code.StoreConstant && checked.Kind == ast.Identifier {
		b.express.NameConstant(next, checked.Var())
		return nil
	}
	checked.Flags |= draft.Checks
	return b.Statement(checked)
}

// buildTable spells out a jump table that belongs to no switch statement.
func (b *Builder) buildTable(i value, tested *node, start value) {
	if at := b.Offset(i); !draft.IsOwnLeaf(tested) {
		kept := b.NewTemporary(draft.KeepsResult, b.Offset(i))
		b.pushStatement(b.Statement(b.Assign(b.Identifier(kept, at), tested, at)), start)
		tested = b.Identifier(kept, at)
	}
	for number, target := range b.IR.Cases(i) {
		if b.values.Facts[target].Phi != 0 {
			b.GiveUpAt(i, "a jump table carries a value")
		}
		it, again := item{kind: branchItem, start: i}, *tested
		it.node = b.Operator(ast.Binary, ast.StrictEqual, tested.Origin.Offset, &again, b.Number(float64(number), tested.Origin.Offset))
		it.label, it.jump = b.jumpTo(target)
		b.push(it)
	}
}

func (b *Builder) buildRuntimeStatement(i, start value) bool {
	in := b.At(i)
	switch in.Name {
	case "DeclareGlobals", "DeclareGlobalsForInterpreter", "DeclareModuleExports":
		for _, declaration := range b.Heap.Declarations(b.Bytecode.Constant(in.A)) {
			b.buildDeclaration(declaration, i, start)
		}
		return true
	}
	return false
}

func (b *Builder) buildDeclaration(declaration heap.Declaration, i, start value) {
	var v *ast.Variable
	if b.Info.Form == heap.ModuleForm {
		v = b.VariablesOf(b.Info.Scope).Cells[declaration.Cell]
	} else {
		v = b.GlobalNamed(declaration.Name)
		if l := b.Local(v); !l.IsOwn {
			l.IsOwn, l.Keyword, b.tree.Globals = true, ast.Var, append(b.tree.Globals, v)
		}
	}
	if v == nil {
		b.GiveUpAt(i, "an export is declared that the module lacks")
	}
	if declaration.Function >= 0 {
		b.pushStatement(b.declareFunction(v, b.Closure(declaration.Function, b.Offset(i))), start)
	}
}
