package ast

import "strconv"

// Variable is a binding, a global, a private name or a label. All uses of one share the pointer,
// so moving code never changes what it means, and names are chosen last. Package scope says where
// it is declared.
type Variable struct {
	Name string // "" until one is made up
	// Reason says where a name that is not the cache's own comes from.
	Reason string
	// Alternatives are the next best after a made-up name. They may clash with other names.
	Alternatives []string
	Key          Key
	// ReadOnly is the name's index in the cache's ReadOnlyRefs, plus one; 0 if it is not from there.
	ReadOnly int32
	// Scratch is for the pass at work, which sets it before reading it.
	Scratch int32
	// Lengths are the likeliest for the name that the cache has lost.
	Lengths [2]LengthClue
	Source  NameSource
	// Global says that it is found by name in the global scope, whether or not the script declares it.
	Global bool
	// Fixed says that the program depends on the name: a global, an export, a script's
	// top-level name, `arguments`, or one that `eval` or `with` can see.
	Fixed bool
}

// LengthClue is a length that a name may have had, and the chance of that.
type LengthClue struct{ Length, Percent uint8 }

// NewGlobal returns a variable for a global. A program has only one for each name.
func NewGlobal(name string) *Variable {
	return &Variable{Name: name, Source: FromCache, Global: true, Fixed: true, Key: Key{Function: -1, Offset: NoOffset}}
}

// NameSource is where a name comes from.
type NameSource uint8

// The sources of names.
const (
	MadeUp       NameSource = iota
	FromCache               // the program's own: a scope's, a TDZ check's, or that of the function that it holds
	InferredName            // in the read-only heap, and inferred from other builds
	Placeholder             // in the read-only heap or the roots, and not known
	FromUser
)

// Key identifies a variable for the user's notes, by facts of the cache alone. It stays the same
// when the declaration moves, so it says nothing about scope.
type Key struct {
	Kind     KeyKind
	Function int32 // the one whose bytecode declares it; -1 for a global
	Index    int32 // of the parameter, register, context slot or module cell
	// Offset is that of the first write of a register or temporary, or of the instruction
	// that creates a slot's context; NoOffset for the function's own context and all else.
	Offset int32
}

// KeyKind is where the cache keeps a variable.
type KeyKind uint8

// The kinds of key.
const (
	NoKey KeyKind = iota // a global, or a variable that was parsed or made by a transform
	Parameter
	Register
	Slot
	Cell
	Temporary // a value that V8 keeps in the accumulator
	OwnName   // a function expression's name for itself
	Arguments
	Label
)

var keyPrefixes = [...]string{
	NoKey: "unnamed", Parameter: "a", Register: "r", Slot: "slot", Cell: "cell", Temporary: "t",
	OwnName: "self", Arguments: "arguments", Label: "label",
}

// appendKey spells a variable that has no name yet.
func appendKey(out []byte, key Key) []byte {
	number := func(value int32) { out = strconv.AppendInt(out, int64(max(value, -value)), 10) }
	out = append(out, keyPrefixes[key.Kind]...)
	switch key.Kind {
	case Temporary, Label:
		number(key.Offset)
	case Register, Slot:
		if number(key.Index); key.Offset > 0 {
			out = append(out, '_')
			number(key.Offset)
		}
	default:
		number(key.Index)
	}
	return out
}
