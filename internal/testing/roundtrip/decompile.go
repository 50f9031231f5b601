package roundtrip

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime/debug"
	"sync/atomic"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/check"
	"github.com/jscls/jscls/internal/js/printer"
	"github.com/jscls/jscls/internal/lift"
	"github.com/jscls/jscls/internal/program"
)

// Result is a decompiled cache.
type Result struct {
	Heap    *heap.Heap
	Program *program.Program
	Text    string
}

// Decompile reads a bare cache. A panic is an error, so that a suite can go on.
func Decompile(cache []byte) (result *Result, err error) {
	loaded, err := load.FromBytes(context.Background(), cache, load.Request{})
	if err != nil {
		return nil, err
	}
	return decompile(loaded, lift.Options{})
}

// DecompileLoaded is Decompile for a cache that V8 wrote, whose tree must keep every invariant.
func DecompileLoaded(loaded *load.Cache) (*Result, error) {
	result, err := decompile(loaded, lift.Options{CheckInvariants: true})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(check.Program(result.Program.Program), checkOrigins(result)); err != nil {
		return nil, fmt.Errorf("the tree is broken: %w", err)
	}
	return result, nil
}

func decompile(loaded *load.Cache, options lift.Options) (result *Result, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	h := heap.Of(loaded.Cache)
	var fault atomic.Pointer[error]
	options.Fault = func(err error) { fault.CompareAndSwap(nil, &err) }
	js, err := program.Decompile(context.Background(), h, program.Options{Lift: options})
	if err != nil {
		return nil, err
	}
	if first := fault.Load(); first != nil {
		return nil, *first
	}
	return &Result{h, js, string(printer.Print(js.Program))}, nil
}

// Form is how the text is to be compiled.
func (r *Result) Form() Form {
	return map[ast.ProgramForm]Form{ast.Script: Script, ast.CommonJS: CommonJS, ast.Module: Module}[r.Program.Form]
}

// ErrDeclared is in the errors for what the product admits itself, with exit code 1.
var ErrDeclared = errors.New("gave up")

// GivenUp is an error if any function was given up or marked.
func (r *Result) GivenUp() error {
	for _, f := range r.Program.Functions {
		if f != nil && f.Failure+f.Warning != "" {
			return fmt.Errorf("%w: %s", ErrDeclared, f.Failure+f.Warning)
		}
	}
	return nil
}

// Through compiles a source and decompiles its cache.
func (n *Node) Through(source string, form Form) (*Result, error) {
	cache, err := n.Compile(source, form)
	if err != nil {
		return nil, fmt.Errorf("the source does not compile: %w", err)
	}
	return n.Decompile(cache)
}

// Recompile compiles a decompiled text, for comparing with the cache that it came from.
func (n *Node) Recompile(result *Result) (*heap.Heap, error) {
	cache, err := n.Compile(result.Text, result.Form())
	if err != nil {
		return nil, fmt.Errorf("does not parse: %w", err)
	}
	again, err := n.Load(cache)
	if err != nil {
		return nil, err
	}
	return heap.Of(again.Cache), nil
}

// ThereAndBack is Through and then Recompile. A function that is given up is an error.
func (n *Node) ThereAndBack(source string, form Form) (*Result, *heap.Heap, error) {
	result, err := n.Through(source, form)
	if err == nil {
		err = result.GivenUp()
	}
	if err != nil {
		return nil, nil, err
	}
	again, err := n.Recompile(result)
	return result, again, err
}

// Load reads a cache that this Node made. Built-in names that the tables lack are read from the executable.
func (n *Node) Load(cache []byte) (*load.Cache, error) {
	loaded, err := load.FromBytes(context.Background(), cache, load.Request{})
	if err == nil && loaded.ReadOnly.Named-loaded.ReadOnly.Inferred < loaded.ReadOnly.Total {
		path, _ := exec.LookPath(n.compiler.command[0])
		return load.FromBytes(context.Background(), cache, load.Request{Runtime: path})
	}
	return loaded, err
}

// Decompile reads a cache that this Node made.
func (n *Node) Decompile(cache []byte) (*Result, error) {
	loaded, err := n.Load(cache)
	if err != nil {
		return nil, err
	}
	return DecompileLoaded(loaded)
}

// Compare runs a source and its decompiled text, and returns the first difference as an error.
func (n *Node) Compare(original Request, result *Result) error {
	if err := result.GivenUp(); err != nil {
		return err
	}
	if _, err := n.Compile(result.Text, original.Form); err != nil {
		return fmt.Errorf("does not parse: %w", err)
	}
	want, err := n.Run(original)
	if err != nil {
		return fmt.Errorf("the source does not run: %w", err)
	}
	original.Source = result.Text
	got, err := n.Run(original)
	if err != nil {
		return err
	}
	want, got = append(want, "the end"), append(got, "the end")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Errorf("behaves differently\nline %d of the log is %.300s\ninstead of %.300s", i+1, got[i], want[i])
		}
	}
	return nil
}
