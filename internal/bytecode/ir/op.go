package ir

// Op is what an instruction does. Its arguments are those of versions/data/meanings.txt.
type Op uint8

// The operations.
const (
	Nop Op = iota // also an instruction that nothing leads to
	Debugger
	Constant // A is the Integer, or the index in the Pool
	Move
	LoadGlobal
	StoreGlobal
	LoadLookup
	StoreLookup
	LoadSlot // A is the slot, and B the depth
	StoreSlot
	LoadCell
	StoreCell
	CheckInitialized
	CheckSuperCalled
	CheckSuperNotCalled
	NewContext
	PushContext // its result is the context before
	PopContext
	Get
	GetSuper
	GetPrivate // the key is in slot A of a context
	SetPrivate
	Set
	Define
	DefineElement
	SetPrototypeProperties
	Delete
	Binary
	Unary
	Convert
	Test
	Call
	Construct
	Runtime
	SuperConstructor
	FindConstructor
	CheckConstructor
	Closure // A indexes the pool, as for the literals, whose flags are B
	RegExp
	Array
	Object
	TemplateObject
	Arguments
	Rest
	Jump
	JumpBack
	Branch
	Switch
	Return
	Throw
	Abort
	SwapMessage
	ForIn
	GetIterator
	IteratorNext
	Destructure
	Dispatch
	Suspend
	Resume

	Entry     // what a register holds as the function begins
	Phi       // what it holds where paths join
	Part      // result A of an instruction that has several
	Exception // what a handler catches

	// FirstPrivateOp and those after it are for passes.
	FirstPrivateOp
)

var opNames = [...]string{
	"nop", "debugger", "constant", "move", "load_global", "store_global", "load_lookup", "store_lookup",
	"load_slot", "store_slot", "load_cell", "store_cell", "check_initialized", "check_super_called",
	"check_super_not_called", "new_context", "push_context", "pop_context", "get", "get_super", "get_private",
	"set_private", "set", "define", "define_element", "set_prototype_properties", "delete", "binary", "unary",
	"convert", "test", "call", "construct", "runtime", "super_constructor", "find_constructor",
	"check_constructor", "closure", "regexp", "array", "object", "template_object", "arguments", "rest",
	"jump", "loop", "branch", "switch", "return", "throw", "abort", "swap_message", "for_in", "get_iterator",
	"iterator_next", "destructure", "dispatch", "suspend", "resume", "entry", "phi", "part", "exception",
}

func (op Op) String() string {
	if op >= FirstPrivateOp {
		return "private"
	}
	return opNames[op]
}

// FallsThrough reports whether the next instruction can follow this one.
func (op Op) FallsThrough() bool {
	return op != Jump && op != JumpBack && op != Return && op != Throw && op != Abort
}

// Mode is the variant of an operation.
type Mode uint8

// The modes. Several serve more than one operation.
const (
	Plain Mode = iota
	Plus
	Minus
	Times
	Divide
	Remainder
	Power
	BitOr
	BitXor
	BitAnd
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	Equal
	StrictEqual
	Same // the very same object
	Less
	Greater
	LessOrEqual
	GreaterOrEqual
	InstanceOf
	In
	Increment
	Decrement
	BitNot
	LogicalNot
	TypeOf
	Integer
	Pool
	Undefined
	Null
	True // as a test, any value that counts as true
	False
	Hole
	Undetectable
	Nullish
	AnyObject
	KeysDone
	Boolean
	Number
	Numeric
	Name
	String
	Late // a property after a literal's first computed key
	Spread
	Forward
	Empty
	Again
	Enumerate
	Prepare
	Continue
	Next
	Step
	Method
	Registers
	State

	// FirstPrivateMode and those after it are for passes.
	FirstPrivateMode
)

var modeNames = [...]string{
	"", "+", "-", "*", "/", "%", "**", "|", "^", "&", "<<", ">>", ">>>", "==", "===", "same", "<", ">", "<=", ">=",
	"instanceof", "in", "++", "--", "~", "!", "typeof", "integer", "pool", "undefined", "null", "true", "false", "hole",
	"undetectable", "nullish", "object", "keys_done", "boolean", "number", "numeric", "name", "string", "late",
	"spread", "forward", "empty", "again", "enumerate", "prepare", "continue", "next", "step", "method", "registers", "state",
}

func (m Mode) String() string {
	if m >= FirstPrivateMode {
		return "private"
	}
	return modeNames[m]
}
