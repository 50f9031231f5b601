package xref

import (
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
)

// Flow answers what only the data flow of a function tells. It reuses its memory from
// one function to the next, and is not safe for concurrent use.
type Flow struct {
	heap     *heap.Heap
	code     *decode.Code
	function ir.Function
	built    bool
	err      error
}

// Enter turns to another function.
func (f *Flow) Enter(h *heap.Heap, code *decode.Code) { f.heap, f.code, f.built = h, code, false }

func (f *Flow) build() bool {
	if !f.built {
		f.built, f.err = true, f.function.Build(f.heap, f.code)
	}
	return f.err == nil
}

// Filled returns, for each instruction that makes an array literal, the indices at which
// the bytecode fills it in. It fails if the function cannot be followed.
func (f *Flow) Filled() (map[ir.Value][]int32, bool) {
	if !f.build() {
		return nil, false
	}
	filled := f.function.Filled()
	for _, indices := range filled {
		slices.Sort(indices)
	}
	return filled, true
}

// Variable is a context slot or module cell whose name is certain.
type Variable struct {
	Scope int32 // the ScopeInfo object that declares it
	Slot  int32
	Name  decode.Value // no value for an instruction that uses no such variable
}

// Variables returns, for each instruction, the variable that it loads or stores, if that is certain.
func (f *Flow) Variables(variables []Variable) []Variable {
	variables = slices.Grow(variables[:0], len(f.code.Instructions))[:len(f.code.Instructions)]
	clear(variables)
	// An unknown V8 may number a context's slots in another way, and nothing would show it.
	if f.code.Problem != "" || f.heap.Cache.Program().Opcodes != decode.Known || f.nameInOneContext(variables) {
		return variables
	}
	if clear(variables); !f.build() {
		return variables
	}
	for i := range variables {
		variables[i] = variableOf(&f.function.Values[i])
	}
	return variables
}

func variableOf(in *ir.Instruction) Variable {
	if in.Scope != nil && in.Op != ir.NewContext {
		if variable, ok := ir.VariableOf(in); ok {
			return Variable{Scope: in.Scope.Object, Slot: in.A, Name: variable.Name.Ref}
		}
	}
	return Variable{}
}

// nameInOneContext serves the many functions that stay in the context they start in, and
// so need no data flow, which would add half to the time of a listing. It fails for any other.
func (f *Flow) nameInOneContext(variables []Variable) bool {
	var chain [8]*heap.Scope
	for i := range f.code.Instructions {
		in := &f.code.Instructions[i]
		op := f.code.Opcode(in)
		if op.Does == "push_context" || op.Does == "pop_context" {
			return false
		}
		if !op.UsesVariable() {
			continue
		}
		slot, depth := in.Operands[0], int32(0)
		switch {
		case op.Does != "load_slot" && op.Does != "store_slot":
			return false
		case op.Roles[0] != decode.RegisterOperand:
		case f.code.Register(in.Operands[0]).Kind == decode.ContextRegister && uint32(in.Operands[2]) < uint32(len(chain)):
			slot, depth = in.Operands[1], in.Operands[2]
		default:
			return false
		}
		if chain[0] == nil {
			own := f.heap.Scope(f.code.Function.Scope)
			if own == nil || own.Type != heap.FunctionScope || own.Outer == nil {
				return false
			}
			for at, scope := 0, own.Outer; at < len(chain) && scope != nil; at, scope = at+1, scope.Outer {
				chain[at] = scope
			}
		}
		variables[i] = variableOf(&ir.Instruction{Op: ir.LoadSlot, A: slot, Scope: chain[depth]})
	}
	return true
}
