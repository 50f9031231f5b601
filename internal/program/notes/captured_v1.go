package notes

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/heap"
)

// contextState is the chain of contexts that a function has pushed, innermost first.
// Two places in the code have the same contexts if they have the same pointer.
type contextState struct {
	scope    *heap.Scope // nil if it is not known
	savedIn  int32       // the register that holds the context before it
	previous *contextState
}

// lostContext stands for contexts that are not certain.
var lostContext = &contextState{}

// maxContextSteps bounds each walk along a chain of contexts or scopes, which a
// hostile file can make endless.
const maxContextSteps = 200

// capturedNames returns, for each instruction, the name of the variable that it loads or stores.
// It follows the contexts along every jump, and names nothing where paths disagree.
//
// The digests in stored notes depend on exactly which names it finds, so it must never find more or
// fewer. Everything else asks package xref, which may improve.
func capturedNames(h *heap.Heap, code *decode.Code) []decode.Value {
	variables := make([]decode.Value, len(code.Instructions))
	// An unknown V8 may number a context's slots in another way, and nothing would show it.
	if code.Problem != "" || len(code.Instructions) == 0 || h.Cache.Program().Opcodes != decode.Known {
		return variables
	}
	t := contextTracker{Code: code, heap: h, atLabel: make([]*contextState, len(code.Labels))}
	t.state = &contextState{scope: t.entryScope()}
	t.handlers = slices.SortedFunc(slices.Values(code.Handlers), func(a, b decode.Handler) int { return int(a.Start - b.Start) })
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
func (t *contextTracker) entryScope() *heap.Scope {
	own := t.heap.Scope(t.Function.Scope)
	if own == nil || own.Type == heap.ScriptScope || own.Type == heap.ModuleScope {
		return own
	}
	return own.Outer
}

type contextTracker struct {
	*decode.Code
	heap     *heap.Heap
	state    *contextState    // nil in code that the instruction before does not run into
	atLabel  []*contextState  // by label
	label    int              // the next one ahead
	handlers []decode.Handler // those whose ranges are still ahead
}

// step returns false if a jump back proves an earlier answer uncertain.
func (t *contextTracker) step(i int, variable *decode.Value) bool {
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
	t.useContext(i, op, variable)
	consistent := true
	if op.IsJump() {
		consistent = t.flowTo(in.Target, in.Offset)
	}
	// A generator resumes in the context that it was suspended in, whichever
	// switches lead back there.
	if op.IsSwitch() && operationOf(op) != "dispatch" {
		for _, entry := range t.CasesOf(in) {
			consistent = consistent && (t.isResumePoint(entry.Target) || t.flowTo(entry.Target, in.Offset))
		}
	}
	if slices.Contains(endings, operationOf(op)) {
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

func (t *contextTracker) useContext(i int, op *decode.Opcode, variable *decode.Value) {
	operands := &t.Instructions[i].Operands
	switch operationOf(op) {
	case "push_context":
		t.state = &contextState{t.createdScope(i), operands[0], t.state}
	case "pop_context":
		t.state = t.savedIn(operands[0])
	case "load_slot", "store_slot", "get_private", "set_private":
		if meaning, _ := op.Meaning(); meaning.Terms[0] == "context" {
			*variable = nameInSlot(t.state.scope, operands[0])
		} else {
			*variable = nameInSlot(t.outerScope(t.savedIn(operands[0]).scope, operands[2]), operands[1])
		}
	case "load_cell", "store_cell":
		if scope := t.outerScope(t.state.scope, operands[1]); scope != nil {
			*variable = scope.Cells[operands[0]].Name.Ref
		}
	}
}

// createdScope finds the scope of the context that instruction i pushes.
func (t *contextTracker) createdScope(i int) *heap.Scope {
	// A catch block's context is kept in a register while the message is cleared.
	const furthestCreation = 8
	for j := i - 1; j >= max(0, i-furthestCreation); j-- {
		in := &t.Instructions[j]
		op := t.Opcode(in)
		if op.Roles[0] == decode.RuntimeOperand && j == i-1 {
			switch name, _ := t.heap.Cache.OperandName(decode.RuntimeOperand, in.Operands[0]); name {
			case "NewFunctionContext", "NewScriptContext", "PushModuleContext":
				return t.heap.Scope(t.Function.Scope)
			}
		}
		if operationOf(op) == "push_context" {
			return nil
		}
		if operationOf(op) != "new_context" {
			continue
		}
		for k := len(op.Operands) - 1; k >= 0; k-- {
			if op.Roles[k] == decode.ConstantOperand {
				return t.heap.Scope(t.Constant(in.Operands[k]))
			}
		}
		return t.heap.Scope(t.Function.Scope)
	}
	return nil
}

// savedIn returns the contexts as they were when a register got its context.
func (t *contextTracker) savedIn(register int32) *contextState {
	if t.Register(register).Kind == decode.ContextRegister {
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

func (t *contextTracker) outerScope(scope *heap.Scope, depth int32) *heap.Scope {
	if uint32(depth) > maxContextSteps {
		return nil
	}
	for ; depth > 0 && scope != nil; depth-- {
		scope = scope.Outer
	}
	return scope
}

func nameInSlot(scope *heap.Scope, slot int32) decode.Value {
	if scope == nil || uint32(slot) >= uint32(len(scope.Slots)) {
		return decode.Value{}
	}
	return scope.Slots[slot].Name.Ref
}

// endings are the operations that the next instruction does not follow.
var endings = []string{"loop", "jump", "return", "throw", "abort"}

func operationOf(op *decode.Opcode) string {
	operation, _, _ := strings.Cut(op.Does, ":")
	return operation
}
