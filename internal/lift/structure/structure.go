// Package structure is the third stage of lifting. It goes through the instructions once, and builds
// expressions and statements on a stack, so that no effect changes places with another.
//
// It needs what the stages idioms and values have found. It leaves a draft.Tree that declares nothing
// but functions, whose jumps all name a label, and which may hold the kinds and flags of package draft.
package structure

import (
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/express"
	"github.com/jscls/jscls/internal/lift/idioms"
	"github.com/jscls/jscls/internal/lift/patterns"
	"github.com/jscls/jscls/internal/lift/unit"
	"github.com/jscls/jscls/internal/lift/values"
)

type (
	node  = ast.Node
	value = ir.Value
)

// Builder is the state of the stage.
type Builder struct {
	*unit.Function
	found    *idioms.Found
	values   *values.Analysis
	tree     draft.Tree
	express  express.Builder
	patterns patterns.Folder

	built []progress // by value
	stack []item
	loops []ir.Loop // those around the instruction being built
	cursor
}

// progress is what has become of a value, or of the instruction that makes it.
type progress struct {
	spilled bool // it is kept in a temporary, though it has one use
	inlined bool
	item    int32        // its place on the stack
	label   *draft.Label // of the jumps that lead here
}

// cursor is how far the builder has got in one function.
type cursor struct {
	now                     value // the instruction being built
	base                    int   // of the current region, in the stack
	regionFrom              value
	depth                   int
	nextRegion, nextHandler int
	loopStart               value // of the loop that is being shaped
	thisUntil               value // up to where super() is known to have been called
	looseStrict             value // the first strict instruction of sloppy code that no class has yet
	// sameAs maps the copies that V8 makes of a loop's variables to those.
	sameAs map[*ast.Variable]*ast.Variable
}

// Build makes a function's tree, which is good until it is called again.
func (b *Builder) Build(found *idioms.Found, known *values.Analysis) *draft.Tree {
	b.Function, b.found, b.values = known.Function, found, known
	b.tree.Reset(&b.Arena)
	b.express, b.patterns = express.NewBuilder(found, known, &b.tree), patterns.NewFolder(known, &b.tree)
	b.built, b.stack, b.loops = grow.Zeroed(b.built, len(known.Facts)), b.stack[:0], b.loops[:0]
	b.cursor = cursor{looseStrict: ir.None}
	b.buildBody()
	return &b.tree
}
