package listing

import (
	"sync"

	"github.com/jscls/jscls/decode"
)

// keptInstructions is the size from which a function takes too long to disassemble for
// each hover. The listing keeps those few for all its renderers.
const keptInstructions = 2000

type keptCode struct {
	code      decode.Code
	variables []decode.Variable
}

func (l *Listing) keptCode(function int) *keptCode {
	get, ok := l.kept.Load(function)
	if !ok {
		get, _ = l.kept.LoadOrStore(function, sync.OnceValue(func() *keptCode {
			kept := &keptCode{}
			l.Cache.Disassemble(function, &kept.code)
			kept.variables = kept.code.Variables(nil)
			return kept
		}))
	}
	return get.(func() *keptCode)()
}

// Code returns a function's disassembly. It is valid until another function is rendered.
func (r *Renderer) Code(function int) *decode.Code {
	if function == r.function {
		return r.code
	}
	r.function, r.firstUses = function, nil
	if r.c.CodeSize(function).Instructions >= keptInstructions {
		kept := r.keptCode(function)
		r.code, r.variables = &kept.code, kept.variables
	} else {
		r.c.Disassemble(function, &r.own.code)
		r.code, r.variables = &r.own.code, nil
	}
	return r.code
}

// Variable returns what an instruction of a function loads or stores.
func (r *Renderer) Variable(function, instruction int) decode.Variable {
	code := r.Code(function)
	if !code.Opcode(&code.Instructions[instruction]).UsesVariable() {
		return decode.Variable{}
	}
	if r.variables == nil {
		r.own.variables = code.Variables(r.own.variables)
		r.variables = r.own.variables
	}
	return r.variables[instruction]
}
