package idioms

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
)

// dropCompletionValue takes out the register in which a script keeps its last statement's value.
func (fi *Finder) dropCompletionValue() {
	isInitializer := fi.Info.Form == heap.MemberInitializer || fi.Info.Form == heap.StaticInitializer
	if exit := fi.Previous(fi.IR.Length); isInitializer && fi.Is(exit, ir.Return, ir.Plain) {
		fi.Erase(exit)
	}
	if fi.Info.Form != heap.Script && fi.Info.Form != heap.ModuleForm {
		return
	}
	result := ir.NoRegister
	for i := range fi.IR.Length {
		if in := fi.At(i); in.Op == ir.Return {
			// The value may still be in the accumulator from when it was stored.
			if fi.IR.Locals > 0 && (fi.Info.Form == heap.Script || !fi.IsConstant(in.Args[0], ir.Undefined)) {
				result = fi.completionRegister(i)
			}
			if result == ir.NoRegister && !fi.IsConstant(in.Args[0], ir.Undefined) {
				fi.Become(i, code.Discard, in.Args[0])
			} else {
				fi.Erase(i)
			}
		}
	}
	if result == ir.NoRegister {
		return
	}
	for _, i := range fi.IR.Writes(result) {
		in := fi.At(i)
		if in.Op != ir.Move {
			continue
		}
		if root := fi.Root(i); fi.IsConstant(i, ir.Undefined) || root.Dest == result || fi.passesThrough(in.Args[0], result) {
			in.Dest = ir.NoRegister
		} else {
			*in = ir.Instruction{Op: code.Discard, Mode: code.Completion, Args: in.Args, Dest: ir.NoRegister, Target: ir.None, Context: in.Context, Joins: in.Joins}
		}
	}
	// V8 may read the register in place of another that has the same value.
	for i := range fi.IR.Length {
		for k, arg := range fi.At(i).Args {
			if fi.Is(arg, code.Discard, code.Completion) {
				fi.At(i).Args[k] = fi.At(arg).Args[0]
			}
		}
	}
}

func (fi *Finder) completionRegister(exit value) ir.Register {
	result := fi.At(exit).Args[0]
	if in := fi.At(result); in.Op == ir.Move && in.Dest == fi.IR.Accumulator() {
		result = in.Args[0]
	}
	for i := exit - 1; i >= 0 && code.IsSilent(fi.At(i).Op); i-- {
		if in := fi.At(i); in.Op == ir.Move && in.Dest < fi.IR.Locals && fi.Same(i, result) {
			return in.Dest
		}
	}
	if r := fi.At(result).Dest; r < fi.IR.Locals {
		return r
	}
	return ir.NoRegister
}

// passesThrough recognises the copy that a finally block keeps of a register.
func (fi *Finder) passesThrough(v value, r ir.Register) bool {
	for ; fi.At(v).Op == ir.Move && fi.At(v).Dest != ir.NoRegister; v = fi.At(v).Args[0] {
	}
	in := fi.At(v)
	return in.Dest == r || in.Op == ir.Move || in.Op == code.Discard
}
