package draft

import "github.com/jscls/jscls/internal/js/ast"

// The nodes that passes leave for later ones.
const (
	Gone      = ast.FirstPrivateKind + iota // a jump that the structure now stands for
	Each                                    // see code.Each
	Element                                 // see code.Element
	Rest                                    // see code.ObjectRest
	Coercible                               // Operand
	Optional                                // Operand
	Nullish                                 // Operand: the value that is tested
	Key                                     // Operand: a value that is made a property key
	Using                                   // Op is Using or AwaitUsing; Operand
	FirstYield
	Field // in an initializer; Key, Value
)

var privateKindNames = [...]string{"gone", "each", "element", "rest", "coercible", "optional", "nullish", "key", "using", "firstYield", "field"}

// The flags that passes leave on nodes for later ones.
const (
	Initializes     = ast.FirstPrivateFlag << iota // an Identifier whose declaration this is
	Checks                                         // an Identifier or This that is read only to see that it has a value
	MayBeUndeclared                                // an Identifier that is loaded for `typeof`
	OnlyThrows                                     // the Call of an arrow that stands for a `throw`
	IsInSource                                     // a Break that the source spelt out
	Disposes                                       // a Block that ends by disposing of `using` variables
	IsToCome                                       // an Undefined that keeps the place of a value in a literal
	Destructures                                   // a Member that is a load of a pattern
	AwaitsTag                                      // a Template of raw strings alone, before its call is built
	AwaitsValue                                    // a Return that awaits, even if its value is undefined
	IsNamedByPlace                                 // a Class that needs no name of its own
	CopiesToVar                                    // a DeclareFunction in a sloppy block, where it sets the `var` of its name
	LeavesOutKeys                                  // a Rest that comes after other properties
	IsSkipped                                      // an Element that is a hole
	TakesRest                                      // an Element that is `...`

	PrivateFlags = ^(ast.FirstPrivateFlag - 1)
)
