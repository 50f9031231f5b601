// Package restore turns the tree of a program that was built into the one that its author wrote.
package restore

import (
	"context"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/restore/bundle"
	"github.com/jscls/jscls/internal/restore/transform"
)

// Options say how to restore.
type Options struct {
	// After, if set, is called after each transform that changed the tree.
	After func(transform.Transform, *ast.Program)
}

// Result is what restoring found out.
type Result struct {
	// Changes counts those of each transform, by its name.
	Changes map[string]int
	// Bundle is nil unless the program is one.
	Bundle *bundle.Bundle
}

// transforms are run in this order, again and again until none changes anything.
var transforms []transform.Transform

// maxRounds is more than any stack of real tools needs, and bounds the time.
const maxRounds = 12

// Program restores a tree in place. It fails only if ctx ends.
func Program(ctx context.Context, program *ast.Program, options Options) (*Result, error) {
	result, c := &Result{Changes: map[string]int{}}, &transform.Context{Program: program}
	for round, again := 0, true; again && round < maxRounds; round++ {
		again = false
		for _, t := range transforms {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if changes := c.Apply(t); changes > 0 {
				result.Changes[t.Name], again = result.Changes[t.Name]+changes, true
				if options.After != nil {
					options.After(t, program)
				}
			}
		}
	}
	program.Relink()
	return result, nil
}
