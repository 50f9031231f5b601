// Package values is the second stage of lifting. It tells the source's variables from V8's temporaries,
// and finds what each instruction reads.
//
// It needs instructions whose idioms are found. It leaves a Fact for each value and a Ref for each
// operand, and makes one instruction of each load and store that are one operator.
package values

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/idioms"
	"github.com/jscls/jscls/internal/lift/unit"
)

type value = ir.Value

// Fact is what is known of a value, or of the instruction that makes it.
type Fact struct {
	Stored bool // a Move that becomes an assignment
	Done   bool // a store that another instruction's node makes
	First  bool // the store that initializes its variable
	// NeedsVariable says that its one user writes it more than once.
	NeedsVariable bool
	// Begins says that a statement begins here; Statements counts those up to here.
	Begins     bool
	Statements int32
	Position   int32 // in the source, of the nearest instruction before that has one

	Uses    int32
	Horizon value // the nearest place that a jump from before here leads to
	Phi     value // the accumulator's, if it is used
	// Refs and RefsEnd index the instruction's operands in Analysis.Refs. Carried and Falls are indices
	// there too, plus one: of what a jump, and what the instruction before, give a Phi.
	Refs, RefsEnd, Carried, Falls int32
	// Variable is the one that an update, or an assignment to a constant, is of.
	Variable *ast.Variable

	temporary    *ast.Variable
	alias, until value // what stands for it in later instructions, up to one that may not follow that
	demanded     bool  // something with an effect depends on it
	outlives     bool  // it is read in a later statement
	checked      bool  // a load or store that V8 checks for the temporal dead zone
	// claimed says that the last user of a load has been seen, and isReread that the others may load it again.
	claimed, isReread bool
}

// register is what is known of one.
type register struct {
	outliving, shortLived, uses int32
	lastRead                    value
	variable                    *ast.Variable
}

// Analysis is the state of the stage, and its result. Later stages only read it, and ask it for variables.
type Analysis struct {
	*unit.Function
	Facts []Fact // by value
	Refs  []Ref

	found     *idioms.Found
	registers []register
	// Registers below variableCount are variables.
	variableCount ir.Register
	rest          *ast.Variable
	// statementStarts has the place in the source of each statement, in the order of the instructions.
	statementStarts []int32
	// skipsTo has the end of the part that each logical assignment may skip.
	skipsTo map[value]value

	// These are kept for their memory alone.
	worklist, targets, skipped []value
	rings                      rings
}

var passes = []unit.Pass[*Analysis]{
	{Name: "registers", Run: (*Analysis).classifyRegisters},
	{Name: "copies", Run: (*Analysis).findCopies},
	{Name: "assignments", Run: (*Analysis).fuseAssignments},
	{Name: "operands", Run: (*Analysis).resolveOperands},
	{Name: "rereads", Run: (*Analysis).findRereads},
}

// Analyze replaces what is known of the last function by what is of this one.
func (an *Analysis) Analyze(found *idioms.Found) {
	an.found, an.variableCount, an.rest, an.skipsTo = found, 0, nil, nil
	unit.RunPasses(an.Function, an, passes)
	for r := range an.IR.Closure() {
		if an.registers[r].variable != nil {
			an.tellReads(r)
		}
	}
}

// Operands returns what an instruction reads.
func (an *Analysis) Operands(i value) []Ref { return an.Refs[an.Facts[i].Refs:an.Facts[i].RefsEnd] }

// PositionAt returns where in the source the instruction at an offset comes from; -1 if that is not known.
func (an *Analysis) PositionAt(offset int32) int32 {
	if i := an.IR.At(offset); i != ir.None {
		return an.Facts[i].Position
	}
	return -1
}
