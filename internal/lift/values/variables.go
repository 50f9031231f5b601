package values

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// RegisterVariable returns the variable that holds a value.
func (an *Analysis) RegisterVariable(v value) *ast.Variable {
	if an.Pinned[v] && !an.isVariableStore(v) {
		return an.Temporary(v)
	}
	return an.VariableIn(an.At(v).Dest)
}

// VariableIn returns the variable that a register holds.
func (an *Analysis) VariableIn(r ir.Register) *ast.Variable {
	held := &an.registers[r]
	switch {
	case held.variable != nil:
		return held.variable
	case r > an.IR.Receiver():
		held.variable = an.NewVariable(ast.Parameter, int32(r-an.IR.Receiver()-1), ast.NoOffset)
	default:
		first := ir.None
		if writes := an.IR.Writes(r); len(writes) > 0 {
			first = writes[0]
		}
		if held.variable = an.NewVariable(ast.Register, int32(r), an.Offset(first)); first > 0 && an.At(first-1).Op == ir.Arguments && an.Same(first, first-1) {
			held.variable = an.ArgumentsVariable()
		}
	}
	an.tellReads(r)
	return held.variable
}

// ArgumentsVariable returns the function's `arguments`.
func (an *Analysis) ArgumentsVariable() *ast.Variable {
	if an.Arguments == nil {
		an.Arguments = an.NewVariable(ast.Arguments, 0, ast.NoOffset)
		an.Arguments.Name, an.Arguments.Source, an.Arguments.Fixed = "arguments", ast.FromCache, true
	}
	return an.Arguments
}

// RestVariable returns the parameter that an ir.Rest fills.
func (an *Analysis) RestVariable(v value) *ast.Variable {
	if an.rest == nil {
		an.rest = an.NewVariable(ast.Parameter, int32(an.IR.Parameters), ast.NoOffset)
		an.Local(an.rest).Uses = an.Facts[v].Uses
	}
	return an.rest
}

// tellReads passes on to a register's variable what is known so far of its reads.
func (an *Analysis) tellReads(r ir.Register) {
	held := &an.registers[r]
	l := an.Local(held.variable)
	l.Uses, l.LastRead = held.uses, held.lastRead
}

// Temporary returns the variable that keeps a value which cannot be written where it is used.
func (an *Analysis) Temporary(v value) *ast.Variable {
	f := &an.Facts[v]
	if f.temporary == nil {
		purpose := draft.KeepsResult
		if an.At(v).Op == ir.Phi {
			purpose = draft.KeepsJoined
		}
		f.temporary = an.NewTemporary(purpose, an.Offset(v))
		an.Local(f.temporary).Uses = f.Uses
	}
	return f.temporary
}

// IsKeptIn reports whether a variable is a value's Temporary.
func (an *Analysis) IsKeptIn(v value, variable *ast.Variable) bool {
	return an.Facts[v].temporary == variable
}
