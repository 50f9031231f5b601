package explore

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/jsast"
	"github.com/jscls/jscls/internal/listing"
)

// registerUse is a register or parameter at one instruction or, for -1, in its function's declaration.
type registerUse struct {
	function, instruction int
	decode.Register
}

func (q codeView) registerAt(s spot) (registerUse, bool) {
	if s.Kind != listing.AboutOperand {
		return registerUse{}, false
	}
	code := q.r.Code(int(s.A))
	in := &code.Instructions[s.B]
	if code.Opcode(in).Roles[s.C] < decode.RegisterOperand {
		return registerUse{}, false
	}
	register := code.Register(in.Operands[s.C])
	return registerUse{int(s.A), int(s.B), register}, register.Kind == decode.LocalRegister || register.Kind == decode.ParameterRegister
}

func (q codeView) registerVariable(use registerUse) *jsast.Variable {
	if use.Kind == decode.ParameterRegister {
		return q.parameterVariable(use.function, use.Index)
	}
	return nil
}
