package ast

import (
	"fmt"
	"strings"
)

// Kind is what a node is. In the comments, a part marked ? may be nil.
type Kind uint8

// Expressions and patterns.
const (
	Identifier  Kind = iota // Var
	PrivateName             // Var, whose name begins with #; a Key, or the Left of `in`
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
	RegExp         // Pattern, PatternFlags
	Template       // Elements: a String, then any number of an expression and a String
	TaggedTemplate // Callee, and a Template whose strings are raw
	Array          // Elements: expressions, Spread and Hole
	Hole
	Object // Members: Property and Spread
	// Property is a member of an object, a pattern or a class: Key?, Value?. Op is Init, Method,
	// Get, Set, Field or StaticBlock. Unless it is Computed, the Key is a String, a Number or a
	// PrivateName. The Value of a Method, Get, Set or StaticBlock is a Closure. A decompiled Field
	// has the Func of the initializer that it came from.
	Property
	Spread  // Operand; also a rest element or parameter
	Closure // Func
	// Class has its own name, if any, in Var and its constructor in Func: Heritage?, Members. A
	// constructor that the source spelt out is also the Method keyed "constructor".
	Class
	Member      // Object, Key. A String key that is a name is printed after a dot
	Call        // Callee, Args. A Member callee gives `this`; Super is a callee too
	New         // Callee, Args
	ImportCall  // Args. Op is NoOp, SourcePhase or DeferPhase
	Chain       // Operand: a Member or Call, up to which its Optional links skip
	Unary       // Op, Operand
	Update      // Target. Op is Add or Subtract
	Binary      // Left, Right. Op may be And, Or or Coalesce too
	Assign      // Target, which may be a pattern, and Value. Op is NoOp or a Binary's
	Conditional // Test, Then, Else
	Sequence    // Elements
	Await       // Operand
	Yield       // Operand?

	ArrayPattern  // Elements: targets, Default, Hole and a last Spread
	ObjectPattern // Members: Property whose Value is a target or a Default, and a last Spread
	Default       // Target, Value
)

// Statements. A Body, Then, Catch or Finally is a Block, but for that of a Labelled.
const (
	Block      Kind = iota + Default + 1 // Statements
	Expression                           // Value
	// Declare declares one Target, an Identifier or a pattern, with Value?. Op is Var, Let, Const,
	// Using or AwaitUsing.
	Declare
	DeclareFunction // Var, Func
	DeclareClass    // as Class; Var is the one binding for both inside and outside
	If              // Test, Then, Else?, which is a Block or an If
	// For has Init?, Test?, Step? and Body, and is printed as `while` if it has a Test alone or
	// nothing. Init is an expression, a Declare, or a Block of Declares with one Op.
	For
	DoWhile  // Body, Test
	ForIn    // Target, which may be a Declare, Object and Body
	ForOf    // likewise; may be Awaited
	Switch   // Discriminant, Cases
	Case     // Test? (nil for default), and Body, whose statements are in the Switch's scope
	Try      // Body, CatchParam?, Catch?, Finally?
	Return   // Value?
	Throw    // Value
	Break    // Var is the label, or nil
	Continue // likewise
	Labelled // Var is the label; Body is any statement
	With     // Object, Body
	Debugger
	Comment // Text, which may be hostile and have several lines
	Import  // Source (a String), Attributes? (an Object), Specifiers. Op is as for ImportCall
	Export  // Source?, Attributes?, Specifiers
	// Specifier has OldName and NewName. An import has a String and an Identifier; an export an
	// Identifier (a String if it has a Source) and a String. OldName is nil for `*`, and both are
	// for a bare `export *`.
	Specifier
	ExportDefault // Value: an expression, a DeclareFunction or a DeclareClass

	// FirstPrivateKind and those after it are for passes; none is left in a finished tree. They
	// have an Operand, or a Key and a Value.
	FirstPrivateKind
)

var kindNames = strings.Fields(`Identifier PrivateName This Super NewTarget ImportMeta Undefined Null True False Number
	BigInt String RegExp Template TaggedTemplate Array Hole Object Property Spread Closure Class Member Call New ImportCall
	Chain Unary Update Binary Assign Conditional Sequence Await Yield ArrayPattern ObjectPattern Default Block Expression
	Declare DeclareFunction DeclareClass If For DoWhile ForIn ForOf Switch Case Try Return Throw Break Continue Labelled
	With Debugger Comment Import Export Specifier ExportDefault`)

func (k Kind) String() string {
	if k >= FirstPrivateKind {
		return fmt.Sprint("private kind ", int(k-FirstPrivateKind))
	}
	return kindNames[k]
}

// IsStatement reports whether nodes of the kind are statements or parts of one.
func (k Kind) IsStatement() bool { return k >= Block && k < FirstPrivateKind }

// IsLiteral reports whether nodes of the kind are primitive constants.
func (k Kind) IsLiteral() bool { return k >= Undefined && k <= String }

// IsLoop reports whether `continue` can name a statement of the kind.
func (k Kind) IsLoop() bool { return k >= For && k <= ForOf }

// IsPattern reports whether nodes of the kind destructure.
func (k Kind) IsPattern() bool { return k == ArrayPattern || k == ObjectPattern }

// Flags qualify a node.
type Flags uint32

// The flags.
const (
	Computed   Flags = 1 << iota // a Property whose key is in brackets
	Static                       // a class's Property
	Optional                     // a Member or Call after `?.`
	Prefix                       // an Update
	Delegate                     // `yield*`
	Awaited                      // `for await`
	Exported                     // a Declare, DeclareFunction or DeclareClass after `export`
	ReadOnly                     // a String from the read-only heap: see ReadOnlyRef
	Inferred                     // a String or Number that follows from other builds
	Unresolved                   // a String whose Text is a placeholder
	ByUser                       // a String or Comment from the user's notes
	Decoded                      // a String that the program computes; its Origin is that of the call
	Multiline                    // a String that is printed as a template, line by line

	// FirstPrivateFlag and those after it are for passes; none is left in a finished tree.
	FirstPrivateFlag

	// Syntax are the flags that change what a node does. The others say how much is known of it.
	Syntax = Computed | Static | Optional | Prefix | Delegate | Awaited | Exported
)
