// Package program is the one way from a cache or a script to its JavaScript: lift or parse, name,
// verify, restore, and name again. The user's notes are laid over the result by package notes.
package program

import (
	"context"
	"path"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/names"
	"github.com/jscls/jscls/internal/names/lengths"
	"github.com/jscls/jscls/internal/restore"
	"github.com/jscls/jscls/internal/verify"
)

// Program is the JavaScript of a cache or a script, in one of its two forms.
type Program struct {
	*ast.Program
	// GivenUp lists the functions whose bodies only throw, and Marked those that may be wrong. Both are
	// of the decompiled form, and restoring takes out only the guards that it has removed.
	GivenUp, Marked []*ast.Function
	// Verdicts are about the decompiled form, which the restored one is made from; nil for a script.
	Verdicts verify.Verdicts
	// Restored is nil for the form that is decompiled or parsed.
	Restored *restore.Result

	sourceSizes []int32 // of the cache's functions
}

// Options are those of the stages.
type Options struct {
	Lift    lift.Options
	Restore restore.Options
}

// Decompile gives what V8 runs. It fails only if the cache has no functions, or if ctx ends.
func Decompile(ctx context.Context, h *heap.Heap, options Options) (*Program, error) {
	return decompile(ctx, h, options, names.Decompiled)
}

func decompile(ctx context.Context, h *heap.Heap, options Options, form names.Form) (*Program, error) {
	lifted, err := liftAndVerify(ctx, h, options.Lift, form)
	if err != nil {
		return nil, err
	}
	tree := lifted.tree
	return &Program{Program: tree.Program, GivenUp: tree.GivenUp, Marked: tree.Marked(), Verdicts: lifted.verdicts, sourceSizes: sourceSizes(h)}, nil
}

func liftAndName(ctx context.Context, h *heap.Heap, options lift.Options, form names.Form) (*lift.Program, error) {
	lifted, err := lift.Cache(ctx, h, options)
	if err != nil {
		return nil, err
	}
	lifted.SourceSize = max(h.Cache.Header.SourceLength, 0)
	lengths.Measure(lifted.Program, placesIn(h))
	misread := names.Assign(lifted.Program, form)
	if len(misread) == 0 || options.Misread != nil {
		return lifted, nil
	}
	// This shows only once the tree is whole, and is too rare to mend the tree for.
	options.Misread, options.Progress, options.Passes = misread, nil, nil
	return liftAndName(ctx, h, options, form)
}

// Parse gives a plain script's tree. The file's name can say whether it is a module.
func Parse(name string, data []byte) (*Program, error) {
	parsed, err := parse.File(name, data)
	if err != nil {
		return nil, err
	}
	return &Program{Program: parsed}, nil
}

// ParseInDoubt is Parse for a file that a page may load. Its top-level names are then globals, which restoring keeps.
func ParseInDoubt(name string, data []byte) (*Program, error) {
	if path.Ext(name) == ".js" {
		if parsed, err := parse.Text(string(data), ast.Script); err == nil {
			return &Program{Program: parsed}, nil
		}
	}
	return Parse(name, data)
}
