package draft

import "github.com/jscls/jscls/internal/js/ast"

// Purpose tells apart the temporaries of one instruction. The user's notes keep these numbers.
type Purpose int32

// The purposes.
const (
	KeepsResult Purpose = iota
	TestsForObject
	UnusedTarget
	UnusedRest
	TestsForDefault
	KeepsJoined
	StandsForConstant
)

// NewVariable makes a variable of the function's own.
func (a *Arena) NewVariable(kind ast.KeyKind, index, offset int32) *ast.Variable {
	return &ast.Variable{Key: ast.Key{Kind: kind, Function: a.function, Index: index, Offset: offset}}
}

// NewTemporary makes a variable that the bytecode does without, for the instruction at an offset.
func (a *Arena) NewTemporary(purpose Purpose, offset int32) *ast.Variable {
	return a.NewVariable(ast.Temporary, int32(purpose), max(offset, 0))
}
