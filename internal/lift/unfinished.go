package lift

import "github.com/jscls/jscls/internal/js/ast"

// The nodes that passes leave for later ones.
const (
	kindGone      = ast.FirstPrivateKind + iota // a jump that the structure now stands for
	kindEach                                    // see opEach
	kindElement                                 // see opElement
	kindRest                                    // see opObjectRest
	kindCoercible                               // Operand
	kindOptional                                // Operand
	kindNullish                                 // Operand: the value that is tested
	kindKey                                     // Operand: a value that is made a property key
	kindUsing                                   // Op is Using or AwaitUsing; Operand
	kindFirstYield
	kindField // in an initializer; Key, Value
)

var privateKindNames = [...]string{"gone", "each", "element", "rest", "coercible", "optional", "nullish", "key", "using", "firstYield", "field"}

// The flags that passes leave on nodes for later ones.
const (
	initializes     = ast.FirstPrivateFlag << iota // an Identifier whose declaration this is
	checks                                         // an Identifier or This that is read only to see that it has a value
	mayBeUndeclared                                // an Identifier that is loaded for `typeof`
	onlyThrows                                     // the Call of an arrow that stands for a `throw`
	isInSource                                     // a Break that the source spelt out
	disposes                                       // a Block that ends by disposing of `using` variables
	isToCome                                       // an Undefined that keeps the place of a value in a literal
	destructures                                   // a Member that is a load of a pattern
	awaitsTag                                      // a Template of raw strings alone, before its call is built
	awaitsValue                                    // a Return that awaits, even if its value is undefined
	isNamedByPlace                                 // a Class that needs no name of its own
	copiesToVar                                    // a DeclareFunction in a sloppy block, where it sets the `var` of its name
	leavesOutKeys                                  // a kindRest that comes after other properties
	isSkipped                                      // a kindElement that is a hole
	takesRest                                      // a kindElement that is `...`

	privateFlags = ^(ast.FirstPrivateFlag - 1)
)
