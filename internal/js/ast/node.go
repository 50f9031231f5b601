// Package ast is the JavaScript tree that the decompiler makes, and its printer.
// The tree holds no brackets and no layout: the printer alone decides those.
package ast

// Node is an expression, a pattern or a statement. Each Kind says what its fields hold.
type Node struct {
	Kind  Kind
	Op    Op
	Flags Flags
	// At is the offset, in the enclosing function's bytecode, of the instruction that
	// does the node's own work; NoOffset if there is none.
	At   int32
	Num  float64
	Text string // UTF-8, but a lone surrogate is encoded like any other code point
	Var  *Variable
	Func *Function
	Kids []*Node // in the order of the text; one marked ? below may be nil
}

// NoOffset is the At of a node that no instruction stands for.
const NoOffset = -1

// Kind is what a node is.
type Kind uint8

// Expressions.
const (
	Identifier  Kind = iota // Var
	PrivateName             // Var, whose name begins with #; a key, or the left side of `in`
	This
	Super
	NewTarget
	ImportMeta
	Undefined
	Null
	True
	False
	Number         // Num, which may be negative, infinite or NaN
	BigInt         // Text, in decimal, perhaps with a minus
	String         // Text
	RegExp         // Kids: the pattern and the flags, both String
	Template       // Kids: a String, then any number of an expression and a String
	TaggedTemplate // Kids: the tag, and a Template whose strings are raw
	Array          // Kids: expressions, Spread and Hole
	Hole
	Object // Kids: Property and Spread
	// Property is a member of an object, a pattern or a class. Op is Init, Method, Get, Set,
	// Field or StaticBlock. Kids: key?, value?. Unless it is Computed, the key is a String, a
	// Number or a PrivateName. The value of a Method, Get, Set or StaticBlock is a Closure.
	// A Field has the Func of the initializer whose bytecode its value's offsets are in.
	Property
	Spread  // Kids: the operand; also a rest element or parameter
	Closure // Func
	// Class has its own name, if any, in Var and its constructor in Func. Kids: heritage?, then
	// each Property. A constructor that the source spelt out is the Method keyed "constructor".
	Class
	Member      // Kids: object, key. A String key that is a name is printed after a dot
	Call        // Kids: callee, arguments. A Member callee gives `this`; Super is a callee too
	New         // Kids: constructor, arguments
	ImportCall  // Kids: specifier, and perhaps options. Text is the phase: "", "source" or "defer"
	Chain       // Kids: a Member or Call, up to which its Optional links skip
	Unary       // Op; Kids: operand
	Update      // Op is Add or Subtract; Kids: target
	Binary      // Op, also And, Or and Coalesce; Kids: left, right
	Assign      // Op is NoOp or a Binary's; Kids: target or pattern, value
	Conditional // Kids: test, then, else
	Sequence    // Kids
	Await       // Kids: operand
	Yield       // Kids: operand?

	ArrayPattern  // Kids: targets, Default, Hole and a last Spread
	ObjectPattern // Kids: Property whose value is a target or a Default, and a last Spread
	Default       // Kids: target, value
)

// Statements. A body is always a Block.
const (
	Block      Kind = iota + Default + 1 // Kids
	Expression                           // Kids: the expression
	// Declare has Op Var, Let, Const, Using or AwaitUsing. Kids: Identifier or pattern, value?
	Declare
	DeclareFunction // Var, Func
	DeclareClass    // as Class; Var is the one binding for both inside and outside
	If              // Kids: test, Block, and Block? or If?
	// For is printed as `while` if it has a test alone or nothing. Kids: init?, test?, update?,
	// Block. init is an expression, a Declare, or a Block of Declares with one Op.
	For
	DoWhile  // Kids: Block, test
	ForIn    // Kids: target or Declare, object, Block
	ForOf    // likewise; may be Awaited
	Switch   // Kids: discriminant, then each Case
	Case     // Kids: test? (nil for default), Block, whose statements are in the Switch's scope
	Try      // Kids: Block, catch parameter?, catch Block?, finally Block?
	Return   // Kids: value?
	Throw    // Kids: value
	Break    // Var is the label, or nil
	Continue // likewise
	Labelled // Var is the label; Kids: statement
	With     // Kids: object, Block
	Debugger
	Comment // Text, which may be hostile and have several lines
	// Import has Kids: specifier (String), attributes? (Object), then each Specifier.
	// Text is the phase.
	Import
	// Export has Kids: specifier?, attributes?, then each Specifier.
	Export
	// Specifier has Kids: the name in the module that is read from, and the name that it gets. An
	// import has a String and an Identifier; an export an Identifier (a String if it has a
	// specifier) and a String. The first is nil for `*`, and both for a bare `export *`.
	Specifier
	ExportDefault // Kids: an expression, a DeclareFunction or a DeclareClass

	// FirstPrivateKind and those after it are for passes; none is left in a finished tree.
	FirstPrivateKind
)

// IsStatement reports whether nodes of the kind are statements or parts of one.
func (k Kind) IsStatement() bool { return k >= Block && k < FirstPrivateKind }

// Flags qualify a node.
type Flags uint16

// The flags.
const (
	Computed Flags = 1 << iota // a Property whose key is in brackets
	Static                     // a class's Property
	Optional                   // a Member or Call after `?.`
	Prefix                     // an Update
	Delegate                   // `yield*`
	Awaited                    // `for await`
	Exported                   // a Declare, DeclareFunction or DeclareClass after `export`
	// ReadOnly marks a String from the read-only heap, at Cache.ReadOnlyRefs[Num].
	ReadOnly
	Inferred   // a String or Number that follows from other builds
	Unresolved // a String whose Text is a placeholder
	ByUser     // a String or Comment from the user's notes

	// FirstPrivateFlag and those after it are for passes.
	FirstPrivateFlag
)

// Has reports whether a node has any of the flags.
func (n *Node) Has(flags Flags) bool { return n.Flags&flags != 0 }

// Is reports whether there is a node, and it is of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Op is an operator, or the keyword of a declaration or property.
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
)

var opTexts = [...]string{
	"", "+", "-", "*", "/", "%", "**", "|", "^", "&", "<<", ">>", ">>>", "&&", "||", "??",
	"==", "!=", "===", "!==", "<", ">", "<=", ">=", "instanceof", "in",
	"!", "-", "+", "~", "typeof", "void", "delete", "var", "let", "const", "using", "await using",
	"get", "set", "init", "method", "field", "static",
}

// String spells the operator as JavaScript does.
func (op Op) String() string { return opTexts[op] }

// IsLogical reports whether the operator may skip its right side.
func (op Op) IsLogical() bool { return op == And || op == Or || op == Coalesce }
