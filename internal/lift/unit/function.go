package unit

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
)

// Function is the one that a goroutine is lifting. It is used for one after another, and reuses its memory.
type Function struct {
	*Program
	code.Code
	draft.Arena
	Hints
	Index  int
	Info   heap.Function
	Result *Result
	// AfterPass is told the name of each pass that has run.
	AfterPass func(name string)

	// Arguments is nil unless the function uses `arguments`.
	Arguments *ast.Variable
	// ClassNames are the bindings inside classes, which those declare themselves.
	ClassNames map[*ast.Variable]bool
	locals     []*Local
	slotLocals map[*ast.Variable]*Local
	ownScopes  map[*heap.Scope]bool
	created    map[int]bool

	// These hold for all functions, and spare taking the Program's lock.
	globals map[decode.Value]*ast.Variable
	scopes  map[*heap.Scope]*ScopeVariables
	strings map[decode.Value]string
}

// NewFunction returns what one goroutine needs to lift functions.
func (p *Program) NewFunction() *Function {
	return &Function{
		Program: p, globals: map[decode.Value]*ast.Variable{}, scopes: map[*heap.Scope]*ScopeVariables{}, strings: map[decode.Value]string{},
	}
}

// Open turns to another function.
func (fn *Function) Open(index int) {
	fn.Index, fn.Info, fn.Result, fn.Hints = index, fn.Infos[index], &fn.Results[index], Hints{}
	fn.Enter(index)
}

// BeginAttempt forgets all that the passes have found out, but for their Hints.
func (fn *Function) BeginAttempt() {
	*fn.Result, fn.HasNewHints, fn.IsUnsettled = Result{}, false, false
	fn.Arguments, fn.ClassNames, fn.slotLocals, fn.ownScopes, fn.created = nil, nil, nil, nil, nil
	fn.locals = fn.locals[:0]
}

// Pass is one step of a stage whose state is an S.
type Pass[S any] struct {
	Name string
	Run  func(S)
}

// RunPasses takes a function through a stage.
func RunPasses[S any](fn *Function, stage S, passes []Pass[S]) {
	for _, pass := range passes {
		pass.Run(stage)
		fn.AfterPass(pass.Name)
	}
}
