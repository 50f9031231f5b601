package program

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/owntext"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/verify"
)

// Restore turns the program into what its author wrote. Restore a Clone to keep both forms. After an
// error, which means that ctx has ended, the program is of no use.
func (p *Program) Restore(ctx context.Context, options Options) (err error) {
	names.Forget(p.Program)
	options.Restore.SourceSize = p.sourceSize
	if p.Restored, err = restore.Program(ctx, p.Program, options.Restore); err == nil {
		names.Assign(p.Program, names.Restored)
		p.forgetGuards()
	}
	return err
}

// forgetGuards drops the warnings about code that tests its own text, where that code is gone. Restoring
// takes a guard or a decoder away only if it knows all of its body.
func (p *Program) forgetGuards() {
	isGone := func(f *ast.Function) bool { return f.Warning == owntext.Warning && p.Functions[f.Index] == nil }
	if !slices.ContainsFunc(p.Marked, isGone) {
		return
	}
	// The decompiled form shares both lists.
	p.Verdicts = slices.Clone(p.Verdicts)
	for _, f := range p.Marked {
		if isGone(f) {
			p.Verdicts[f.Index] = verify.Verdict{Status: verify.Absent, Offset: ast.NoOffset}
		}
	}
	p.Marked = slices.DeleteFunc(slices.Clone(p.Marked), isGone)
}

// DecompileAndRestore gives the restored form alone.
func DecompileAndRestore(ctx context.Context, h *heap.Heap, options Options) (*Program, error) {
	p, err := decompile(ctx, h, options, names.Unread)
	if err != nil {
		return nil, err
	}
	return p, p.Restore(ctx, options)
}

// BuiltWith names the tools that Restore would undo in a program that is not restored.
func (p *Program) BuiltWith() []string { return restore.Detect(p.Program) }

// Clone copies a program that is not restored.
func (p *Program) Clone() *Program {
	copied := *p
	copied.Program = p.Program.Clone()
	return &copied
}
