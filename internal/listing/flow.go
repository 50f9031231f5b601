package listing

import "strings"

// filledElements says which zeros of an array literal are places that the bytecode fills in.
type filledElements struct {
	r           *Renderer // nil if the array is not the operand of an instruction
	instruction int
}

func (f filledElements) mayHold(int) bool { return false }

func (f filledElements) show(l *Line, subject Subject) { l.Put(Constant, subject, "<computed>") }

// IsFinally tells a function's finally handlers from its catch handlers. The table does
// not; but only a finally begins by storing the exception, and then a token that says to rethrow it.
func (r *Renderer) IsFinally(function, handler int) bool {
	code := r.Code(function)
	at := code.InstructionAt(code.Handlers[handler].Target)
	if at < 0 || at+2 >= len(code.Instructions) {
		return false
	}
	name := func(i int) string { return code.Opcode(&code.Instructions[at+i]).Name }
	return strings.HasPrefix(name(0), "Star") && (name(1) == "LdaZero" || name(1) == "LdaSmi") && strings.HasPrefix(name(2), "Star")
}
