package flow

import "github.com/jscls/jscls/internal/js/ast"

// code is a function, a class's constructor with its fields, or the body of a loop, as operations on slots. Each frame
// has a cell for each slot.
type code struct {
	unit     *Unit
	parent   *code
	depth    int32
	function *ast.Function // nil for a loop; that of the class for a constructor, which may be nil too
	node     *ast.Node
	pkg      string
	whole    *branch // that of its body
	caught   int32   // for the operations that are being compiled

	ops        []op
	slots      int32
	parameters int32 // not counting a rest parameter
	// size is the cost of a frame, with one for each function inside it.
	size int

	isLoop, isClass, hasOwnThis       bool
	usesThis, hasRest, usesArguments  bool
	throws, hasKey, mentionsESModules bool

	frames    []*Frame
	writers   [][]*op // of each slot, once a question needs them
	spent     int
	isInvoked bool
}

// The first slots of each code. Parameters follow.
const (
	thisSlot = iota
	resultSlot
	restSlot
	argumentsSlot
	firstParameter
)

// A ref is a slot of the code at a depth around the one that names it, or else a constant's cell.
type ref struct{ depth, index int32 }

const (
	constantDepth = -1
	// pendingDepth marks an index of compiler.reads, until the whole unit has been seen.
	pendingDepth = -2
)

var none = ref{constantDepth, 0}

type opKind uint8

const (
	copyOp      opKind = iota // to = a, as via says
	defaultOp                 // to = a, if b may be undefined
	loadOp                    // to = a[b]; if flag, a itself where it has no b, as for a default import
	storeOp                   // a[b] = list[0]
	deleteOp                  // delete a[b]
	defineOp                  // gives the new object a the slot b = list[0], of the kind in slot
	objectOp                  // to = {}, or [] if flag
	closureOp                 // to = code
	prototypeOp               // to = the prototype of the new function a, or its instances if flag
	joinOp                    // to = list, concatenated
	callOp                    // to = a(list), or b[a](list) if b is there
	getterOp                  // to = a.call(b)
	eachOp                    // calls the loop b with each element of a, or with each key if flag
	yieldOp                   // adds list[0] to the list a
	importOp                  // to = the module that a names
	bundledOp                 // runs the module code
	facadeOp                  // to = a, as seen from outside the package b
	testOp                    // a condition reads list
	throwOp                   // throws a
)

type callForm uint8

const (
	plainCall callForm = iota
	methodCall
	superMethodCall // a is the function, and b only gives `this`
	newCall
	superCall
)

type op struct {
	kind opKind
	via  Via
	slot slotKind
	form callForm
	// flag is, for a defineOp, that nothing can replace or show through the property; for a callOp, that the last of
	// list is an array of the arguments from its place on; for a joinOp, that it is a sum; for a storeOp, that it is in a branch.
	flag bool
	// caught is the slot of the catch around it in its own code, or 0.
	caught   int32
	to, a, b ref
	list     []ref
	node     *ast.Node
	code     *code
}

// callee is the slot before a method call's result, which holds the method.
func (o *op) callee() ref { return ref{o.to.depth, o.to.index - 1} }

// A position is a slot or constant, as some code names it.
type position struct {
	code *code
	ref  ref
}

// A variable gets its cell in the innermost code that holds all its uses.
type variable struct {
	position
	source *ast.Variable
	pkg    string // of its declaration

	writes    int
	lastWrite int // in the compiler's clock
	writer    *code
	// isShared says that several functions write it, so that no write is sure to be the last.
	isShared, isDeclared, isResolved bool

	latest definition
	facade ref
}

// A definition is a write that every later read sees, until the end of its branch.
type definition struct {
	value  ref
	code   *code
	branch *branch
	loops  int // how many were around it
}

type branch struct{ isOver bool }

// A read stands for a variable's cell, or for the value of the write before it if no other can come in between.
type read struct {
	variable *variable
	value    ref
	// before is the time by which all writes must have come: the start of the loop that the read is in and the write
	// is not. It is 0 if there is no such write.
	before int
	// reader is the package that it is in.
	reader  string
	isWrite bool
}

// owner is the function that a code is or lies in.
func (c *code) owner() *code {
	for c.isLoop {
		c = c.parent
	}
	return c
}

// receiver is the code whose `this` and `arguments` a code sees.
func (c *code) receiver() *code {
	for !c.hasOwnThis {
		c = c.parent
	}
	return c
}

func (c *code) newSlot() ref {
	c.slots++
	return ref{c.depth, c.slots - 1}
}

func (c *code) slot(index int32) ref { return ref{c.depth, index} }

func innermostAround(a, b *code) *code {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}
