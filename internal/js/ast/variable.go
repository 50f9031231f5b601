package ast

// Program is a whole cache as JavaScript.
type Program struct {
	Form ProgramForm
	// Main has the statements of the file. For CommonJS it is the wrapper, and its
	// parameters are in scope without being printed.
	Main *Function
	// Header is the comments at the top: what is unknown or inferred in the text.
	Header []*Node
	// Functions is indexed like Cache.Functions. It has nil for one that is not in the tree.
	Functions []*Function
}

// ProgramForm is how a program's text is to be loaded.
type ProgramForm uint8

// The forms.
const (
	Script ProgramForm = iota
	CommonJS
	Module
)

// Function is a function of the cache.
type Function struct {
	Index  int       // in Cache.Functions
	Parent *Function // the one whose text holds it
	Name   string    // its `name`, unless that is computed when it is created
	// Self is the name in a named function expression; nil otherwise.
	Self                    *Variable
	Arrow, Async, Generator bool
	Strict                  bool
	UseStrict               bool    // its body begins with the directive, which is not in Body
	Params                  []*Node // Identifier, pattern, Default or Spread
	Body                    *Node   // a Block; nil for a class's default constructor or field initializer
	// Failure says why it was given up. Body is then a Comment and a Throw.
	Failure string
}

// Variable is a binding, a global or a label. All uses of one share the pointer.
type Variable struct {
	Name   string // "" until one is made up
	Origin Origin
	Key    Key
	// Reason says where a name that is not the cache's own comes from.
	Reason string
	// Fixed says that the program depends on the name: a global, an export, a script's
	// top-level name, `arguments`, or one that `eval` or `with` can see.
	Fixed bool
	// ReadOnly is the name's index in Cache.ReadOnlyRefs, plus one; 0 if it is not from there.
	ReadOnly int32
	// Scratch is for the pass at work, which sets it before reading it.
	Scratch int32
}

// Origin is where a name comes from.
type Origin uint8

// The origins.
const (
	MadeUp       Origin = iota
	FromCache           // a scope's, a TDZ check's, or that of the function or class that it holds
	InferredName        // in the read-only heap, and inferred from other builds
	Placeholder         // in the read-only heap or the roots, and not known
	FromUser
)

// Key identifies a variable by facts of the cache alone.
type Key struct {
	Kind     KeyKind
	Function int32 // the function that declares it, in Cache.Functions; -1 for a global
	Index    int32 // of the parameter, register, context slot or module cell
	// Offset is that of the first write of a register or temporary, or of the instruction
	// that creates a slot's context; NoOffset for the function's own context and all else.
	Offset int32
}

// KeyKind is where a variable lives.
type KeyKind uint8

// The kinds of key.
const (
	Global KeyKind = iota
	Parameter
	Register
	Slot
	Cell
	Temporary // a value that V8 keeps in the accumulator
	OwnName   // a function expression's name for itself
	Arguments
	Label
)
