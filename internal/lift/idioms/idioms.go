// Package idioms is the first stage of lifting. It finds the fixed sequences that V8 writes for a
// construct, by their data flow, and makes one instruction of each.
//
// It needs a function's instructions as package ir lowers them. It leaves only instructions that
// JavaScript has a form for, with the operations of package code, and a Found.
package idioms

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/unit"
)

type (
	node  = ast.Node
	value = ir.Value
)

// Found is what the idioms say that no one instruction can hold.
type Found struct {
	// Regions are in the order of their starts, and then outermost first.
	Regions []Region
	// Switches has the cases of each code.Switch, and Classes the members of each code.Class.
	Switches map[value][]Case
	Classes  map[value]*unit.Class
	// SkipsTo has the end of the part that each `?.` may skip, and each test of a switch that was taken out.
	SkipsTo map[value]value
	// ContextEnd has, for each of the function's contexts, the instruction after the last that runs in it.
	ContextEnd []value
}

// Region is a stretch of instructions that becomes one statement, and has no instruction to begin it.
type Region struct {
	Kind RegionKind
	// A try's first block ends at Middle, and the second, if that is known, at End.
	Start, Middle, End value
	Exception          value
}

// RegionKind is the statement that a Region becomes.
type RegionKind uint8

// The kinds of region.
const (
	CatchRegion RegionKind = iota
	FinallyRegion
	UsingRegion
	LoopRegion
)

// Case is a case, in the order of the source.
type Case struct {
	Body    value
	Operand int   // of the code.Switch; 0 for an entry of a table, and -1 for the default
	Number  int32 // in a table
}

// Finder is the state of the stage.
type Finder struct {
	*unit.Function
	found     Found
	iterators map[value]*iterator
	nextPart  value
	keyTexts  map[decode.Value]string // holds for all functions
}

// NewFinder returns the stage for the functions that fn is turned to.
func NewFinder(fn *unit.Function) *Finder {
	return &Finder{Function: fn, keyTexts: map[decode.Value]string{}}
}

// Each pass sees what those before it have made: a `yield*` has awaits and an iterator in it.
var passes = []unit.Pass[*Finder]{
	{Name: "plumbing", Run: (*Finder).dropPlumbing},
	{Name: "awaits", Run: (*Finder).findAwaits},
	{Name: "returns", Run: (*Finder).findReturns},
	{Name: "iterators", Run: (*Finder).findIterators},
	{Name: "handlers", Run: (*Finder).findHandlers},
	{Name: "yields", Run: (*Finder).findYields},
	{Name: "steps", Run: (*Finder).findSteps},
	{Name: "classes", Run: (*Finder).findClasses},
	{Name: "calls", Run: (*Finder).findCalls},
	{Name: "chains", Run: (*Finder).findChains},
	{Name: "switches", Run: (*Finder).findSwitches},
	{Name: "scopes", Run: (*Finder).findScopes},
	{Name: "completion", Run: (*Finder).dropCompletionValue},
	{Name: "loops", Run: (*Finder).findLoops},
}

// Find rewrites the function's instructions. Its result is good until it is called again.
func (fi *Finder) Find() *Found {
	fi.found = Found{Regions: fi.found.Regions[:0], ContextEnd: fi.found.ContextEnd}
	fi.iterators, fi.nextPart = nil, 0
	unit.RunPasses(fi.Function, fi, passes)
	return &fi.found
}
