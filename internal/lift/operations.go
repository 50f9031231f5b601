package lift

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
)

// The operations that idioms become.
const (
	opHidden        = ir.FirstPrivateOp + iota // a value of V8's own, which JavaScript cannot name
	opThis                                     //
	opNewTarget                                //
	opPrivateName                              // slot A of Scope
	opAwait                                    // value
	opYield                                    // value; A is 1 for yield*
	opFirstYield                               // where a generator's parameters end
	opIterator                                 // iterable; A is 1 if it is asynchronous
	opForOf                                    // iterable, A as above; the body ends at B, and the loop at Target
	opForIn                                    // object; likewise
	opEach                                     // what the loop around it gives
	opPattern                                  // iterable; its elements end at Target
	opElement                                  // of the pattern around it; Mode is Hole, Spread or Plain
	opCoercible                                // value, which a pattern refuses if it is null or undefined
	opObjectRest                               // object; it leaves out A keys, the first of which instruction B makes
	opAppend                                   // array literal, value; Mode as for opElement
	opPrototype                                // object literal, value
	opAccessors                                // object literal, key, getter, setter
	opSpreadInto                               // object literal, value
	opApply                                    // callee, arguments; A is the receiver, and Mode says how the arguments come
	opNew                                      // constructor, arguments; Mode likewise
	opSuperCall                                // arguments; Mode likewise
	opSuperMember                              // key; A is the receiver
	opSetSuper                                 // key, value
	opClass                                    // heritage, computed keys
	opOptional                                 // value, before `?.`
	opChain                                    // the end of a chain with A optional links, the first at B
	opCoalesceTest                             // value; if it is not nullish, goes to Target if true and else to A
	opCase                                     // the value that a case is compared with, after the table A or None
	opSwitch                                   // discriminant, cases; A as above
	opPrefix                                   // the load that is written back by the store B; Mode is the step
	opPostfix                                  // likewise
	opCompound                                 // likewise, and the right side; A is the operator
	opStoreConstant                            // value
	opDiscard                                  // value
	opNamespace                                // number A of a module's namespace imports
	opReread                                   // the variable that instruction A loads, which is the same up to Target
	opScope                                    // begins the block, or with an object the `with`, of Scope; it ends at Target
)

var privateOpNames = [...]string{
	"hidden", "this", "new.target", "private_name", "await", "yield", "first_yield", "iterator", "for_of", "for_in",
	"each", "pattern", "element", "coercible", "object_rest", "append", "prototype", "accessors", "spread_into",
	"apply", "new", "super_call", "super_member", "set_super", "class", "optional", "chain", "coalesce_test", "case",
	"switch_cases", "prefix", "postfix", "compound", "store_constant", "discard", "namespace", "reread", "scope",
}

// The modes that idioms give.
const (
	listed     = ir.FirstPrivateMode + iota // a call gets its arguments in one array
	awaited                                 // a Return of an async generator, which awaits its value
	bypassed                                // a Move that no exit from a finally block passes any more
	completion                              // an opDiscard of what would be a script's value
)

// What an opApply has for `this`.
const (
	noReceiver = iota
	methodReceiver
	givenReceiver // as the argument after the callee
	directEval
)
