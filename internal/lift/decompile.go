// Package lift turns the functions of a cache into a JavaScript tree. The passes that
// one function goes through are listed in builder.go.
package lift

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/versions"
)

// Program is a decompiled cache.
type Program struct {
	*ast.Program
	// GivenUp lists the functions whose bodies only throw.
	GivenUp []*ast.Function
}

// Options are the ways to watch a decompilation.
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
}

// program is what the builders of all functions share.
type program struct {
	arena   // for the work after the builders are done
	heap    *heap.Heap
	cache   *decode.Cache
	options Options
	versions.Habits

	infos     []heap.Function
	functions []*ast.Function
	units     []unit
	doubtful  sync.Map // the decode.Value of each name that is inferred or unknown

	declaredPrivate   map[*ast.Variable]*node // by which class
	strayPrivateNames int
	functionHolders   map[*ast.Function]map[functionHolder]bool

	mutex         sync.Mutex
	sharedScopes  map[*heap.Scope]*scopeVariables
	sharedGlobals map[string]*ast.Variable
}

// unit is one function, decompiled without regard to those inside it.
type unit struct{ outcome }

type outcome struct {
	failure, warning string
	usesPrivateNames bool
	unsettled        bool
	params           []*node
	body             *node
	fields           []member
	firstPosition    int32
	constants        int

	// What is left to do when all functions are done.
	children        []int
	classes         []*class
	declaredClasses []*node
	renamed         []renaming
	scopes          []ownScope
	namespaces      []namespace
	evals           []*heap.Scope
	fixed           []*ast.Variable
	doubtful        []decode.Value
	textUses        []textUse
	setsMethods     bool // it gives `this` a function
}

type renaming struct {
	in     *node
	sameAs map[*ast.Variable]*ast.Variable
}

type ownScope struct {
	scope   *heap.Scope
	created int32
}

// Cache decompiles all of a cache, and leaves the variables that it has no name for without one. It
// fails only if that has no functions, or if ctx ends.
func Cache(ctx context.Context, h *heap.Heap, options Options) (*Program, error) {
	if len(h.Cache.Functions) == 0 {
		return nil, errors.New("no function can be read from this cache")
	}
	total := len(h.Cache.Functions)
	p := &program{
		heap: h, cache: h.Cache, options: options, Habits: versions.HabitsOf(h.Cache.Build.Version),
		infos: make([]heap.Function, total), functions: make([]*ast.Function, total), units: make([]unit, total),
		sharedScopes: map[*heap.Scope]*scopeVariables{}, sharedGlobals: map[string]*ast.Variable{},
	}
	p.inParallel(ctx, func() func(int) { return p.describe }, nil)
	p.inParallel(ctx, func() func(int) { return p.newBuilder().decompile }, options.Progress)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, index := range options.Misread {
		p.units[index].outcome = outcome{failure: "one of its variables would hide another, and both have to keep their name"}
	}
	return p.assemble(), nil
}

func (p *program) newBuilder() *builder {
	return &builder{
		program: p, globals: map[decode.Value]*ast.Variable{}, scopes: map[*heap.Scope]*scopeVariables{},
		keyTexts: map[decode.Value]string{}, strings: map[decode.Value]string{},
	}
}

// inParallel gives every function to one of the workers that start makes.
func (p *program) inParallel(ctx context.Context, start func() func(int), progress func(done, total int)) {
	const batch = 32
	total := len(p.functions)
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

// describe makes a function's node from what the cache says beside its bytecode.
func (p *program) describe(index int) {
	info := p.heap.Function(index)
	p.infos[index] = info
	f := &ast.Function{Index: index, Name: info.Name.Text, Arrow: info.Form == heap.Arrow, Async: info.Async, Generator: info.Generator, Strict: info.Strict}
	if info.Name.Kind == heap.Unknown {
		f.Name, _ = placeholder(p.cache, info.Name.Ref)
	}
	if p.functions[index] = f; info.Syntax != heap.NamedExpression || info.Form != heap.Plain {
		return
	}
	if info.Scope != nil {
		for slot, variable := range info.Scope.Slots {
			if variable.Mode == heap.FunctionName {
				f.Self = p.sharedVariables(info.Scope).slots[slot]
				return
			}
		}
	}
	f.Self = &ast.Variable{Key: ast.Key{Kind: ast.OwnName, Function: int32(index), Offset: ast.NoOffset}}
	p.name(f.Self, info.Name)
}
