// Package lift turns the functions of a cache into a JavaScript tree. Each function goes through the
// stages in function.go by itself, and package assemble then puts them together.
package lift

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/assemble"
	"github.com/jscls/jscls/internal/lift/unit"
)

// Program is a decompiled cache.
type Program struct {
	*ast.Program
	// GivenUp lists the functions whose bodies only throw.
	GivenUp []*ast.Function
}

// Options are the ways to steer and to watch a decompilation.
type Options struct {
	// Progress, if set, is called now and then, from any goroutine.
	Progress func(done, total int)
	// Passes, if set, receives the function PassesOf after each pass.
	Passes   io.Writer
	PassesOf int
	// Plain lists the functions to lift in plainer form, with fewer guesses at what the source had.
	Plain []int
	// Misread lists the functions to give up, because naming an earlier try found no names that fit.
	Misread []int
	// CheckInvariants tests after each pass what that must leave true of bytecode that V8 wrote.
	CheckInvariants bool
	// Fault, if set, is told of each panic and each broken invariant, from any goroutine. The function
	// is given up either way, with a reason that blames us.
	Fault func(error)
}

// Cache decompiles all of a cache, and leaves the variables that it has no name for without one. It
// fails only if that has no functions, or if ctx ends.
func Cache(ctx context.Context, h *heap.Heap, options Options) (*Program, error) {
	if len(h.Cache.Functions) == 0 {
		return nil, errors.New("no function can be read from this cache")
	}
	p := unit.NewProgram(h)
	inParallel(ctx, len(p.Functions), func() func(int) { return p.Describe }, nil)
	inParallel(ctx, len(p.Functions), func() func(int) { return newLifter(p, &options).lift }, options.Progress)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, index := range options.Misread {
		p.Results[index] = unit.Result{Failure: "one of its variables would hide another, and both have to keep their name"}
	}
	tree, givenUp := assemble.Program(p)
	return &Program{tree, givenUp}, nil
}

// inParallel gives every function to one of the workers that start makes.
func inParallel(ctx context.Context, total int, start func() func(int), progress func(done, total int)) {
	const batch = 32
	var next atomic.Int64
	run := func() {
		work := start()
		for end := int(next.Add(batch)); end-batch < total; end = int(next.Add(batch)) {
			for index := end - batch; index < min(end, total) && ctx.Err() == nil; index++ {
				work(index)
			}
			if progress != nil {
				progress(min(end, total), total)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), total/batch) - 1 {
		workers.Go(run)
	}
	run()
	workers.Wait()
}
