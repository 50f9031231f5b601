package lift

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/declare"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/grammar"
	"github.com/jscls/jscls/internal/lift/idioms"
	"github.com/jscls/jscls/internal/lift/patterns"
	"github.com/jscls/jscls/internal/lift/structure"
	"github.com/jscls/jscls/internal/lift/tidy"
	"github.com/jscls/jscls/internal/lift/unit"
	"github.com/jscls/jscls/internal/lift/values"
)

// maxAttempts is far more than real code needs: each round settles all the failures that it sees.
const maxAttempts = 16

// lifter takes one function after another through the stages, each of which reuses its memory.
type lifter struct {
	*unit.Function
	options *Options

	idioms    *idioms.Finder
	values    values.Analysis
	structure structure.Builder
	declare   declare.Stage

	// These are nil until the attempt has got so far.
	found *idioms.Found
	tree  *draft.Tree
}

func newLifter(p *unit.Program, options *Options) *lifter {
	fn := p.NewFunction()
	l := &lifter{Function: fn, options: options, idioms: idioms.NewFinder(fn), values: values.Analysis{Function: fn}}
	fn.AfterPass = l.afterPass
	return l
}

// runStages is the way from a function's instructions to its tree.
func (l *lifter) runStages() {
	l.AfterPass("instructions")
	l.found = l.idioms.Find()
	l.values.Analyze(l.found)
	if l.tree = l.structure.Build(l.found, &l.values); l.HasNewHints {
		return
	}
	l.AfterPass("statements")
	folder := patterns.NewFolder(&l.values, l.tree)
	folder.FoldParameters()
	l.AfterPass("parameters")
	tidy.Function(l.Function, l.tree)
	l.AfterPass("tidy")
	if l.declare.Declare(l.Function, l.tree, l.values.PositionAt); l.HasNewHints {
		return
	}
	l.AfterPass("declarations")
	grammar.Check(l.Function)
	l.AfterPass("grammar")
}

func (l *lifter) lift(index int) {
	if l.Open(index); l.Info.DefaultConstructor {
		return
	}
	l.IsPlainForm = slices.Contains(l.options.Plain, index)
	l.Read(l.Cache, index)
	failure := l.attempt()
	for attempts := 1; l.HasNewHints && attempts < maxAttempts; attempts++ {
		failure = l.attempt()
	}
	if failure == "" && (l.IsUnsettled || l.HasNewHints) {
		failure = "its instructions do not settle into expressions"
	}
	if failure != "" {
		*l.Result = unit.Result{Failure: failure}
	}
}

func (l *lifter) attempt() (failure string) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case unit.Refusal:
			failure = string(reason)
		default:
			failure = l.reportFault(reason)
		}
	}()
	l.BeginAttempt()
	l.found, l.tree = nil, nil
	switch {
	case l.Cache.Functions[l.Index].IsLazy:
		return "it was never compiled, so the cache does not hold its code"
	case l.Cache.Program().Opcodes == decode.Unknown:
		return "the instructions of this V8 are not known"
	case l.Info.Form == heap.UnknownForm:
		return "what kind of function it is cannot be read"
	}
	if err := l.Lower(l.Heap); err != nil {
		return err.Error()
	}
	l.runStages()
	return ""
}
