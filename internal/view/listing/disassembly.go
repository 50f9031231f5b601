package listing

import (
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/bytecode/xref"
)

// keptInstructions is the size from which a function takes too long to disassemble for
// each hover. The listing keeps those few for all its renderers.
const keptInstructions = 2000

type keptCode struct {
	code      decode.Code
	variables []xref.Variable
	filled    filledArrays
}

// filledArrays has the indices that the bytecode fills in, by the instruction that makes the array.
type filledArrays struct {
	indices           map[ir.Value][]int32
	isRead, isCertain bool
}

func readFilled(flow *xref.Flow) filledArrays {
	indices, isCertain := flow.Filled()
	return filledArrays{indices, true, isCertain}
}

func (l *Listing) keptCode(function int) *keptCode {
	get, ok := l.kept.Load(function)
	if !ok {
		get, _ = l.kept.LoadOrStore(function, sync.OnceValue(func() *keptCode {
			kept, flow := &keptCode{}, &xref.Flow{}
			l.Cache.Disassemble(function, &kept.code)
			flow.Enter(l.Heap, &kept.code)
			kept.variables, kept.filled = flow.Variables(nil), readFilled(flow)
			return kept
		}))
	}
	return get.(func() *keptCode)()
}

// KeepLongFunctions disassembles them now, so that no hover has to wait for it.
func (l *Listing) KeepLongFunctions() {
	for function := range l.Cache.Functions {
		if l.Cache.CodeSize(function).Instructions >= keptInstructions {
			l.keptCode(function)
		}
	}
}

// Code returns a function's disassembly. It is valid until another function is rendered.
func (r *Renderer) Code(function int) *decode.Code {
	if function == r.function {
		return r.code
	}
	r.function, r.firstUses = function, nil
	if r.c.CodeSize(function).Instructions >= keptInstructions {
		kept := r.keptCode(function)
		r.code, r.variables, r.filled = &kept.code, kept.variables, kept.filled
	} else {
		r.c.Disassemble(function, &r.own.code)
		r.code, r.variables, r.filled = &r.own.code, nil, filledArrays{}
		r.flow.Enter(r.Heap, r.code)
	}
	return r.code
}

// Variable returns what an instruction of a function loads or stores.
func (r *Renderer) Variable(function, instruction int) xref.Variable {
	code := r.Code(function)
	if !code.Opcode(&code.Instructions[instruction]).UsesVariable() {
		return xref.Variable{}
	}
	if r.variables == nil {
		r.own.variables = r.flow.Variables(r.own.variables)
		r.variables = r.own.variables
	}
	return r.variables[instruction]
}
