package ast

// Op is an operator, or the keyword of a declaration, property or import.
type Op uint8

// The operators and keywords.
const (
	NoOp Op = iota
	Add
	Subtract
	Multiply
	Divide
	Remainder
	Power
	BitOr
	BitXor
	BitAnd
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	And
	Or
	Coalesce
	Equal
	NotEqual
	StrictEqual
	StrictNotEqual
	Less
	Greater
	LessOrEqual
	GreaterOrEqual
	InstanceOf
	In
	Not
	Negate
	Plus
	BitNot
	TypeOf
	Void
	Delete
	Var
	Let
	Const
	Using
	AwaitUsing
	Get
	Set
	Init
	Method
	Field
	StaticBlock
	SourcePhase
	DeferPhase
)

var opTexts = [...]string{
	"", "+", "-", "*", "/", "%", "**", "|", "^", "&", "<<", ">>", ">>>", "&&", "||", "??",
	"==", "!=", "===", "!==", "<", ">", "<=", ">=", "instanceof", "in",
	"!", "-", "+", "~", "typeof", "void", "delete", "var", "let", "const", "using", "await using",
	"get", "set", "init", "method", "field", "static", "source", "defer",
}

// String spells the operator as JavaScript does.
func (op Op) String() string { return opTexts[op] }

// IsLogical reports whether the operator may skip its right side.
func (op Op) IsLogical() bool { return op == And || op == Or || op == Coalesce }
