package listing

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
)

// zero shows an element of an array literal that is 0. V8 also writes that where the
// bytecode fills in a value. The instruction that makes the array is -1 if it is not known.
func (r *Renderer) zero(instruction, index int, subject Subject) {
	if instruction >= 0 && !r.filled.isRead {
		r.filled = readFilled(&r.flow)
	}
	if instruction < 0 || !r.filled.isCertain {
		r.line.Put(Doubtful, subject, "<0 or computed>")
	} else if _, isFilled := slices.BinarySearch(r.filled.indices[ir.Value(instruction)], int32(index)); isFilled {
		r.line.Put(Constant, subject, "<computed>")
	} else {
		r.line.Put(Number, subject, "0")
	}
}

// IsFinally tells a function's finally handlers from its catch handlers. The table does
// not; but only a finally begins by storing the exception, and then a token that says to rethrow it.
func (r *Renderer) IsFinally(function, handler int) bool {
	code := r.Code(function)
	at := code.InstructionAt(code.Handlers[handler].Target)
	if at < 0 || at+2 >= len(code.Instructions) {
		return false
	}
	stores := func(i int) bool {
		op := code.Opcode(&code.Instructions[i])
		return op.Does == "move" && op.Reads
	}
	return stores(at) && code.Opcode(&code.Instructions[at+1]).Does == "constant:integer" && stores(at+2)
}
