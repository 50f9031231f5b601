package program

import (
	"context"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/restore"
)

// Restore turns the program into what its author wrote. Restore a Clone to keep both forms. After an
// error, which means that ctx has ended, the program is of no use.
func (p *Program) Restore(ctx context.Context, options Options) (err error) {
	names.Forget(p.Program)
	options.Restore.SourceSize = p.sourceSize
	if p.Restored, err = restore.Program(ctx, p.Program, options.Restore); err == nil {
		names.Assign(p.Program, names.Restored)
	}
	return err
}

// DecompileAndRestore gives the restored form alone.
func DecompileAndRestore(ctx context.Context, h *heap.Heap, options Options) (*Program, error) {
	p, err := Decompile(ctx, h, options)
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
