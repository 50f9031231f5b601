package decode

import (
	"slices"

	"github.com/jscls/jscls/versions"
)

// contextUse is what an opcode has to do with contexts.
type contextUse uint8

const (
	noContextUse contextUse = iota
	createsContext
	pushesContext
	popsContext
	usesCurrentSlot // operands: slot
	usesSlot        // operands: context register, slot, depth
	usesModuleCell  // operands: cell, depth
)

var contextUses = map[string]contextUse{
	"new_context": createsContext, "push_context": pushesContext, "pop_context": popsContext,
	"load_slot": usesSlot, "store_slot": usesSlot, "load_cell": usesModuleCell, "store_cell": usesModuleCell,
	"get_private": usesSlot, "set_private": usesSlot,
}

func contextUseOf(meaning versions.Meaning) contextUse {
	use := contextUses[meaning.Operation]
	if use == usesSlot && meaning.Terms[0] == "context" {
		return usesCurrentSlot
	}
	return use
}

// Variable is a context slot or module cell whose name is certain.
type Variable struct {
	Scope int32 // the ScopeInfo object that declares it
	Slot  int32
	Name  Value // no value for an instruction that uses no such variable
}

// contextState is the chain of contexts that a function has pushed, innermost first.
// Two places in the code have the same contexts if they have the same pointer.
type contextState struct {
	scope    *Scope // nil if it is not known
	savedIn  int32  // the register that holds the context before it
	previous *contextState
}

// lostContext stands for contexts that are not certain.
var lostContext = &contextState{}

// maxContextSteps bounds each walk along a chain of contexts or scopes, which a
// hostile file can make endless.
const maxContextSteps = 200

// Variables returns, for each instruction, the variable that it loads or stores.
// It follows the contexts along every jump, and names nothing where paths disagree.
func (code *Code) Variables(variables []Variable) []Variable {
	variables = slices.Grow(variables[:0], len(code.Instructions))[:len(code.Instructions)]
	clear(variables)
	// An unknown V8 may number a context's slots in another way, and nothing would show it.
	if code.Problem != "" || len(code.Instructions) == 0 || code.c.Program().Opcodes != Known {
		return variables
	}
	t := contextTracker{Code: code, atLabel: make([]*contextState, len(code.Labels))}
	t.state = &contextState{scope: code.entryScope()}
	t.handlers = slices.SortedFunc(slices.Values(code.Handlers), func(a, b Handler) int { return int(a.Start - b.Start) })
	for i := range code.Instructions {
		if !t.step(i, &variables[i]) {
			clear(variables)
			break
		}
	}
	return variables
}

// entryScope is the scope of the context that the function starts in. A script's
// or module's own context is made before its code runs.
func (code *Code) entryScope() *Scope {
	own := code.c.scope(code.Function.Scope)
	if own == nil || own.Type == "SCRIPT" || own.Type == "MODULE" {
		return own
	}
	return code.c.scope(own.outer)
}

type contextTracker struct {
	*Code
	state    *contextState   // nil in code that the instruction before does not run into
	atLabel  []*contextState // by label
	label    int             // the next one ahead
	handlers []Handler       // those whose ranges are still ahead
}

// step returns false if a jump back proves an earlier answer uncertain.
func (t *contextTracker) step(i int, variable *Variable) bool {
	in := &t.Instructions[i]
	if t.label < len(t.Labels) && t.Labels[t.label] == in.Offset {
		t.state = mergeContexts(t.state, t.atLabel[t.label])
		t.atLabel[t.label] = t.state
		t.label++
	}
	if t.state == nil {
		t.state = lostContext
	}
	for len(t.handlers) > 0 && t.handlers[0].Start <= in.Offset {
		t.flowTo(t.handlers[0].Target, in.Offset)
		t.handlers = t.handlers[1:]
	}
	op := t.Opcode(in)
	if op.context != noContextUse {
		t.useContext(i, op, variable)
	}
	consistent := true
	if op.flow&jumps != 0 {
		consistent = t.flowTo(in.Target, in.Offset)
	}
	// A generator resumes in the context that it was suspended in, whichever
	// switches lead back there.
	if op.flow&switches != 0 && op.flow&resumes == 0 {
		for _, entry := range t.CasesOf(in) {
			consistent = consistent && (t.isResumePoint(entry.Target) || t.flowTo(entry.Target, in.Offset))
		}
	}
	if op.flow&neverFallsThrough != 0 {
		t.state = nil
	}
	return consistent
}

func (t *contextTracker) isResumePoint(offset int32) bool {
	i := t.InstructionAt(offset)
	return i > 0 && t.Opcode(&t.Instructions[i-1]).Does == "suspend"
}

func mergeContexts(a, b *contextState) *contextState {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	}
	return lostContext
}

func (t *contextTracker) flowTo(target, from int32) (consistent bool) {
	label, found := slices.BinarySearch(t.Labels, target)
	if !found {
		return false
	}
	if target <= from {
		return t.atLabel[label] == t.state || t.atLabel[label] == lostContext || t.atLabel[label] == nil
	}
	t.atLabel[label] = mergeContexts(t.atLabel[label], t.state)
	return true
}

func (t *contextTracker) useContext(i int, op *Opcode, variable *Variable) {
	operands := &t.Instructions[i].Operands
	switch op.context {
	case pushesContext:
		t.state = &contextState{t.createdScope(i), operands[0], t.state}
	case popsContext:
		t.state = t.savedIn(operands[0])
	case usesCurrentSlot:
		*variable = t.state.scope.variable(operands[0])
	case usesSlot:
		*variable = t.outerScope(t.savedIn(operands[0]).scope, operands[2]).variable(operands[1])
	case usesModuleCell:
		if scope := t.outerScope(t.state.scope, operands[1]); scope != nil {
			*variable = Variable{scope.Object, operands[0], scope.module[operands[0]]}
		}
	}
}

// createdScope finds the scope of the context that instruction i pushes.
func (t *contextTracker) createdScope(i int) *Scope {
	// A catch block's context is kept in a register while the message is cleared.
	const furthestCreation = 8
	for j := i - 1; j >= max(0, i-furthestCreation); j-- {
		in := &t.Instructions[j]
		op := t.Opcode(in)
		if op.Roles[0] == RuntimeOperand && j == i-1 {
			switch name, _ := t.c.OperandName(RuntimeOperand, in.Operands[0]); name {
			case "NewFunctionContext", "NewScriptContext", "PushModuleContext":
				return t.c.scope(t.Function.Scope)
			}
		}
		if op.context == pushesContext {
			return nil
		}
		if op.context != createsContext {
			continue
		}
		for k := len(op.Operands) - 1; k >= 0; k-- {
			if op.Roles[k] == ConstantOperand {
				return t.c.scope(t.Constant(in.Operands[k]))
			}
		}
		return t.c.scope(t.Function.Scope)
	}
	return nil
}

// savedIn returns the contexts as they were when a register got its context.
func (t *contextTracker) savedIn(register int32) *contextState {
	if register == contextOperand {
		return t.state
	}
	state := t.state
	for range maxContextSteps {
		if state.previous == nil {
			break
		}
		if state.savedIn == register {
			return state.previous
		}
		state = state.previous
	}
	return lostContext
}

func (t *contextTracker) outerScope(scope *Scope, depth int32) *Scope {
	if uint32(depth) > maxContextSteps {
		return nil
	}
	for ; depth > 0 && scope != nil; depth-- {
		scope = t.c.scope(scope.outer)
	}
	return scope
}

func (s *Scope) variable(slot int32) Variable {
	if s == nil || uint32(slot) >= uint32(len(s.slots)) {
		return Variable{}
	}
	return Variable{s.Object, slot, s.slots[slot]}
}
