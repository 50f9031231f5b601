package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// dropCompletionValue takes out the register in which a script keeps its last statement's value.
func (b *builder) dropCompletionValue() {
	isInitializer := b.info.Form == heap.MemberInitializer || b.info.Form == heap.StaticInitializer
	if exit := b.previous(b.f.Length); isInitializer && b.is(exit, ir.Return, ir.Plain) {
		b.erase(exit)
	}
	if b.info.Form != heap.Script && b.info.Form != heap.ModuleForm {
		return
	}
	result := ir.NoRegister
	for i := range b.f.Length {
		if in := b.at(i); in.Op == ir.Return {
			// The value may still be in the accumulator from when it was stored.
			if b.f.Locals > 0 && (b.info.Form == heap.Script || !b.isConstant(in.Args[0], ir.Undefined)) {
				result = b.completionRegister(i)
			}
			if result == ir.NoRegister && !b.isConstant(in.Args[0], ir.Undefined) {
				b.become(i, opDiscard, in.Args[0])
			} else {
				b.erase(i)
			}
		}
	}
	if result == ir.NoRegister {
		return
	}
	for _, i := range b.f.Writes(result) {
		in := b.at(i)
		if in.Op != ir.Move {
			continue
		}
		if root := b.root(i); b.isConstant(i, ir.Undefined) || root.Dest == result || b.passesThrough(in.Args[0], result) {
			in.Dest = ir.NoRegister
		} else {
			*in = ir.Instruction{Op: opDiscard, Mode: completion, Args: in.Args, Dest: ir.NoRegister, Target: ir.None, Context: in.Context, Joins: in.Joins}
		}
	}
	// V8 may read the register in place of another that has the same value.
	for i := range b.f.Length {
		for k, arg := range b.at(i).Args {
			if b.is(arg, opDiscard, completion) {
				b.at(i).Args[k] = b.at(arg).Args[0]
			}
		}
	}
}

func (b *builder) completionRegister(exit value) ir.Register {
	result := b.at(exit).Args[0]
	if in := b.at(result); in.Op == ir.Move && in.Dest == b.f.Accumulator() {
		result = in.Args[0]
	}
	for i := exit - 1; i >= 0 && isSilent(b.at(i).Op); i-- {
		if in := b.at(i); in.Op == ir.Move && in.Dest < b.f.Locals && b.same(i, result) {
			return in.Dest
		}
	}
	if r := b.at(result).Dest; r < b.f.Locals {
		return r
	}
	return ir.NoRegister
}

// passesThrough recognises the copy that a finally block keeps of a register.
func (b *builder) passesThrough(v value, r ir.Register) bool {
	for ; b.at(v).Op == ir.Move && b.at(v).Dest != ir.NoRegister; v = b.at(v).Args[0] {
	}
	in := b.at(v)
	return in.Dest == r || in.Op == ir.Move || in.Op == opDiscard
}
