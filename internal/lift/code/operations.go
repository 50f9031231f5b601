package code

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
)

// The operations that idioms become.
const (
	Hidden        = ir.FirstPrivateOp + iota // a value of V8's own, which JavaScript cannot name
	This                                     //
	NewTarget                                //
	PrivateName                              // slot A of Scope
	Await                                    // value
	Yield                                    // value; A is 1 for yield*
	FirstYield                               // where a generator's parameters end
	Iterator                                 // iterable; A is 1 if it is asynchronous
	ForOf                                    // iterable, A as above; the body ends at B, and the loop at Target
	ForIn                                    // object; likewise
	Each                                     // what the loop around it gives
	Pattern                                  // iterable; its elements end at Target
	Element                                  // of the pattern around it; Mode is Hole, Spread or Plain
	Coercible                                // value, which a pattern refuses if it is null or undefined
	ObjectRest                               // object; it leaves out A keys, the first of which instruction B makes
	Append                                   // array literal, value; Mode as for Element
	Prototype                                // object literal, value
	Accessors                                // object literal, key, getter, setter
	SpreadInto                               // object literal, value
	Apply                                    // callee, arguments; A is the receiver, and Mode says how the arguments come
	New                                      // constructor, arguments; Mode likewise
	SuperCall                                // arguments; Mode likewise
	SuperMember                              // key; A is the receiver
	SetSuper                                 // key, value
	Class                                    // heritage, computed keys
	Optional                                 // value, before `?.`
	Chain                                    // the end of a chain with A optional links, the first at B
	CoalesceTest                             // value; if it is not nullish, goes to Target if true and else to A
	Case                                     // the value that a case is compared with, after the table A or None
	Switch                                   // discriminant, cases; A as above
	Prefix                                   // the load that is written back by the store B; Mode is the step
	Postfix                                  // likewise
	Compound                                 // likewise, and the right side; A is the operator
	StoreConstant                            // value
	Discard                                  // value
	Namespace                                // number A of a module's namespace imports
	Reread                                   // the variable that instruction A loads, which is the same up to Target
	Scope                                    // begins the block, or with an object the `with`, of Scope; it ends at Target
)

// Names spells the operations above.
var Names = [...]string{
	"hidden", "this", "new.target", "private_name", "await", "yield", "first_yield", "iterator", "for_of", "for_in",
	"each", "pattern", "element", "coercible", "object_rest", "append", "prototype", "accessors", "spread_into",
	"apply", "new", "super_call", "super_member", "set_super", "class", "optional", "chain", "coalesce_test", "case",
	"switch_cases", "prefix", "postfix", "compound", "store_constant", "discard", "namespace", "reread", "scope",
}

// The modes that idioms give.
const (
	Listed     = ir.FirstPrivateMode + iota // a call gets its arguments in one array
	Awaited                                 // a Return of an async generator, which awaits its value
	Bypassed                                // a Move that no exit from a finally block passes any more
	Completion                              // a Discard of what would be a script's value
)

// What an Apply has for `this`.
const (
	NoReceiver = iota
	MethodReceiver
	GivenReceiver // as the argument after the callee
	DirectEval
)

// IsSilent reports whether an instruction only moves values or contexts about.
func IsSilent(op ir.Op) bool {
	switch op {
	case ir.Nop, ir.Move, ir.Constant, ir.NewContext, ir.PushContext, ir.PopContext, Hidden, This, NewTarget, PrivateName:
		return true
	}
	return false
}

// IsStore reports whether an operation assigns its last operand to a property, or to a variable that is in no register.
func IsStore(op ir.Op) bool {
	return op == ir.Set || op == SetSuper || op == ir.StoreSlot || op == ir.StoreCell || op == ir.StoreGlobal || op == ir.StoreLookup
}

var binaryOperators = [ir.FirstPrivateMode]ast.Op{
	ir.Plus: ast.Add, ir.Minus: ast.Subtract, ir.Times: ast.Multiply, ir.Divide: ast.Divide, ir.Remainder: ast.Remainder,
	ir.Power: ast.Power, ir.BitOr: ast.BitOr, ir.BitXor: ast.BitXor, ir.BitAnd: ast.BitAnd, ir.ShiftLeft: ast.ShiftLeft,
	ir.ShiftRight: ast.ShiftRight, ir.ShiftRightUnsigned: ast.ShiftRightUnsigned, ir.Equal: ast.Equal,
	ir.StrictEqual: ast.StrictEqual, ir.Same: ast.StrictEqual, ir.Less: ast.Less, ir.Greater: ast.Greater,
	ir.LessOrEqual: ast.LessOrEqual, ir.GreaterOrEqual: ast.GreaterOrEqual, ir.InstanceOf: ast.InstanceOf, ir.In: ast.In,
}

// LogicalOperator is the one that skips its right side when a branch is taken.
func LogicalOperator(test ir.Mode, not bool) ast.Op {
	switch {
	case test == ir.True && not:
		return ast.And
	case test == ir.True:
		return ast.Or
	case test == ir.Nullish && not:
		return ast.Coalesce
	}
	return ast.NoOp
}

// Disposables has the keyword for each runtime function that a `using` declaration calls.
var Disposables = map[string]ast.Op{"AddDisposableValue": ast.Using, "AddAsyncDisposableValue": ast.AwaitUsing}

// NameOf spells an operation, whether it is an instruction's or an idiom's.
func NameOf(op ir.Op) string {
	if op >= ir.FirstPrivateOp {
		return Names[op-ir.FirstPrivateOp]
	}
	return op.String()
}

// BinaryOperator is the one that an ir.Binary of a mode has; NoOp for any other mode.
func BinaryOperator(mode ir.Mode) ast.Op {
	if mode >= ir.FirstPrivateMode {
		return ast.NoOp
	}
	return binaryOperators[mode]
}
