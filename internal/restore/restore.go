// Package restore turns the tree of a program that was built into the one that its author wrote.
package restore

import (
	"context"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/minified"
	"github.com/jscls/jscls/internal/restore/minifier"
	"github.com/jscls/jscls/internal/restore/obfuscator"
	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/restore/transform"
	"github.com/jscls/jscls/internal/restore/transpiler"
)

// Options say how to restore.
type Options struct {
	// After, if set, is called after each transform that changed the tree.
	After func(transform.Transform, *ast.Program)
	// References are the packages that a bundle is compared with, besides those that are built in.
	References []*packages.Source
	// HasOtherFiles is that of transform.Context.
	HasOtherFiles bool
	// SourceSize, if set, gives the length that a function had in the source, by its index.
	SourceSize func(function int) int
}

// maxRounds is more than any stack of real tools needs, and bounds the time.
const maxRounds = 12

// Program restores a tree in place, and adds a comment to its header. It fails only if ctx ends.
func Program(ctx context.Context, program *ast.Program, options Options) (*Result, error) {
	d := &driver{ctx: ctx, options: options, result: &Result{}}
	d.Context = &transform.Context{Program: program, Minified: minified.Functions(program), HasOtherFiles: options.HasOtherFiles}

	hidden := obfuscator.New()
	if d.Obfuscated = ast.Contains(program.Main.Body, obfuscator.IsMark); d.Obfuscated {
		d.result.detect(obfuscator.Tool)
		// The other tools' transforms would spend their time on decoys.
		d.settle(slices.Concat(minifier.Early, hidden.Transforms()))
	}
	d.apply(obfuscator.Spelt)
	d.settle(minifier.Early)
	bundled := d.unbundle()
	lowered := transpiler.New(d.Context)
	if lowered != nil {
		d.settle(slices.Concat(lowered.Transforms(), minifier.Early))
	}
	d.settle(slices.Concat(minifier.Late, minifier.Early))
	d.apply(minifier.Names)
	lowered.NameHelpers()
	d.apply(minifier.Lines)
	d.finishBundle(bundled)

	if err := ctx.Err(); err != nil {
		return nil, err
	}
	program.Relink()
	d.result.Remains = slices.Concat(hidden.Remains(d.Context), lowered.Remains(), d.Remains)
	program.Header = append(program.Header, d.result.comments()...)
	return d.result, nil
}

type driver struct {
	*transform.Context
	ctx     context.Context
	options Options
	result  *Result
}

// settle runs transforms in their order, again and again until each has seen the tree as it stays.
// That is how tools come off in whichever order they were stacked. It reports whether any changed it.
func (d *driver) settle(transforms []transform.Transform) (hasChanged bool) {
	for turn, idle := 0, 0; idle < len(transforms) && turn < maxRounds*len(transforms); turn++ {
		if idle++; d.apply(transforms[turn%len(transforms)]) {
			idle, hasChanged = 0, true
		}
	}
	return hasChanged
}

func (d *driver) apply(t transform.Transform) (hasChanged bool) {
	if d.ctx.Err() != nil {
		return false
	}
	changes := d.Apply(t)
	if changes == 0 {
		return false
	}
	if tool := d.toolOf(t); tool != "" {
		d.result.note(tool, t.Name, changes)
	}
	if d.options.After != nil {
		d.options.After(t, d.Program)
	}
	return true
}

// toolOf says whose work a transform undid; "" if that was only a way of writing.
func (d *driver) toolOf(t transform.Transform) string {
	switch {
	case t.Tool != minifier.Tool || d.Minified != nil:
		return t.Tool
	case d.Obfuscated:
		return obfuscator.Tool // which minifies too
	}
	return ""
}
