package verify

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

func (b *bytecode) control(i ir.Value, in *ir.Instruction) {
	switch in.Op {
	case ir.Jump, ir.JumpBack:
		b.jump(labelOf(in.Target))
	case ir.Branch:
		b.conditionalJump(in)
	case ir.Switch:
		tested, isGuarded := b.tables[i]
		if !isGuarded {
			tested = b.operand(in.Args[0])
		}
		for number, target := range b.f.Cases(i) {
			b.branchIfEqual(tested, b.integer(int(number)), labelOf(target))
		}
	case ir.Return:
		if b.info.Form == heap.Script || b.info.Form == heap.ModuleForm {
			// Nothing that loads the text sees the value of its last statement.
			b.do(returning, b.constant(undefinedValue))
		} else {
			b.do(returning, b.operand(in.Args[0]))
		}
	case ir.Throw:
		b.throw(b.operand(in.Args[0]))
	case ir.Suspend:
		b.suspend(in)
	case ir.Resume:
		b.move(b.register(in.Dest), b.sent)
	}
}

func (b *bytecode) conditionalJump(in *ir.Instruction) {
	if in.Mode == ir.KeysDone {
		b.act(b.scratch, askingForKey, b.operand(in.Args[1]))
		b.branch(b.scratch, isFalse, labelOf(in.Target))
		return
	}
	t := b.testedTypes(in)
	if in.Not {
		t = ^t
	}
	b.branch(b.operand(in.Args[0]), t, labelOf(in.Target))
}

func (b *bytecode) suspend(in *ir.Instruction) {
	b.doubtIfOld()
	switch {
	case b.isWaiting:
		b.isWaiting = false
	case !b.hasStarted:
		if b.hasStarted = true; b.info.Form != heap.ModuleForm {
			b.do(starting)
		}
		b.move(resumeRegister, b.integer(resumeNext))
	default:
		b.act(b.sent, yielding, b.operand(in.Args[0]))
	}
}

// findTableGuard recognises the tests by which a `switch` lets only small integers reach its jump table:
//
//	typeof x == "number" && x >= min && x <= max && x === (x | 0)
//
// With them, an entry is taken exactly if x is strictly equal to its number.
func (b *bytecode) findTableGuard(table ir.Value) {
	rounding := b.f.Root(b.at(table).Args[0])
	if in := b.at(rounding); in.Op != ir.Binary || in.Mode != ir.BitOr {
		return
	}
	var branches []ir.Value
	const guards, longest = 4, 32
	for i := table - 1; i >= max(table-longest, 0) && len(branches) < guards; i-- {
		if in := b.at(i); in.Op == ir.Branch && in.Not && in.Mode == ir.True && in.Target == table+1 {
			branches = append(branches, i)
		}
	}
	if len(branches) < guards {
		b.cannotModel("a jump table has tests before it that are not known")
		return
	}
	subject := b.f.Root(b.at(rounding).Args[0])
	for k, mode := range [guards]ir.Mode{ir.StrictEqual, ir.LessOrEqual, ir.GreaterOrEqual, ir.TypeOf} {
		test := b.f.Root(b.at(branches[k]).Args[0])
		if in := b.at(test); in.Mode != mode || b.f.Root(in.Args[0]) != subject {
			b.cannotModel("a jump table has tests before it that are not known")
			return
		}
		put(&b.skipped, test, true)
		put(&b.skipped, branches[k], true)
	}
	put(&b.skipped, rounding, true)
	put(&b.tables, table, b.operand(b.root(b.at(branches[0]).Args[0]).Args[0]))
}

// findResumeModes reads from a generator's table of resumptions how its V8 numbers them. The newest
// have a second number for simply going on, which moves the others up.
func (b *bytecode) findResumeModes(table ir.Value) {
	if b.root(b.at(table).Args[0]).Name != "GeneratorGetResumeMode" {
		return
	}
	var targets []ir.Value
	for _, target := range b.f.Cases(table) {
		targets = append(targets, target)
	}
	b.shiftsResumeModes = b.shiftsResumeModes || len(targets) > 2 && targets[0] == targets[1]
}

func (b *bytecode) resumeMode(dest operand) {
	b.move(dest, resumeRegister)
	if !b.shiftsResumeModes {
		return
	}
	end := b.newLabel()
	for _, mode := range [...]int{resumeReturn, resumeThrow} {
		b.move(dest, b.integer(mode+1))
		b.branchIfEqual(resumeRegister, b.integer(mode), end)
	}
	b.move(dest, resumeRegister)
	b.bind(end)
}

// findToken notes a register that several ways into a `finally` set, and that an instruction at its end tests.
// It only serves to keep those ways apart: where they lead is read from the instructions themselves.
func (b *bytecode) findToken(i ir.Value, test *ir.Instruction) {
	if joined := b.root(test.Args[0]); joined.Op == ir.Phi && joined.Dest < b.f.Locals {
		b.tokens = append(b.tokens, token{labelOf(joined.Target), labelOf(i), b.register(joined.Dest)})
	}
}
