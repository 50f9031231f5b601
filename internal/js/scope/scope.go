// Package scope says where the variables of a tree are declared and used. Walk has the language's
// rules; Analyze keeps what it finds, and Resolve ties names to variables by them.
package scope

import "github.com/jscls/jscls/internal/js/ast"

// Scope is a stretch of code that can declare names.
type Scope struct {
	Parent *Scope
	// Function is the one whose code it is; for a field's value, the class's initializer.
	Function *ast.Function
	// Node is the Block, loop, Switch, Try, With, Labelled, class, field or Closure that has it; nil
	// for a function's parameters.
	Node *ast.Node
	// Bindings are those that it declares. Only Analyze fills them in.
	Bindings []*Binding
	// Start and End are its stretch of the program's uses, which are numbered in the order of the text.
	Start, End int32
	// Index numbers the scopes in the order in which they open.
	Index, Depth int32
	Kind         Kind
	Strict       bool
	// HasEval and HasWith say that a direct eval, or a `with`, is in it or in a scope inside it.
	// They are final once it is left.
	HasEval, HasWith bool
	// InWith says that it is the body of a `with`, or inside one.
	InWith bool
}

// Kind is what has a scope.
type Kind uint8

// The kinds of scope.
const (
	Parameters Kind = iota
	Body            // of a function; it has the `var`s
	Block           // only one that declares something has a scope; also a loop's head and a Switch
	OwnName         // of a named function expression
	Class
	Field // a field's value
	CatchParam
	CatchBody
	With
	Label
)

// Contains reports whether inner is the scope or inside it.
func (s *Scope) Contains(inner *Scope) bool {
	for inner != nil && inner.Depth > s.Depth {
		inner = inner.Parent
	}
	return inner == s
}

// SharesNames reports whether the scope may not declare lexically what its parent declares.
func (s *Scope) SharesNames() bool { return s.Kind == Body || s.Kind == CatchBody }

// Hoisting is the scope that a `var` in this one belongs to.
func (s *Scope) Hoisting() *Scope {
	for s.Kind != Body && s.Kind != Parameters {
		s = s.Parent
	}
	return s
}

// Keyword is how a variable is declared.
type Keyword uint8

// The ways to declare a variable.
const (
	Undeclared Keyword = iota // a global, or `arguments`
	Var
	Let
	Const // or `using`
	Function
	// BlockFunction is a plain function in a block of sloppy code. It belongs to the block, and is
	// also copied to a `var` of its name, for which the tree has the same Variable.
	BlockFunction
	ClassName
	Parameter
	Caught
	Imported
	Self // the name of a function or class expression
	PrivateName
	LabelName
)

// Declaration is one place that declares a variable.
type Declaration struct {
	Variable *ast.Variable
	Scope    *Scope
	// Node is the statement, expression or member that declares it, or the whole parameter.
	Node    *ast.Node
	Keyword Keyword
}

// Access is what a use does with its variable.
type Access uint8

// The kinds of access, of which a use may have several.
const (
	Reads Access = 1 << iota
	Writes
	Declares
)

// Use is one place that names a variable.
type Use struct {
	// Node is an Identifier, a PrivateName, or a declaration, class, label or jump with a Var; or the
	// Closure of a named function expression.
	Node   *ast.Node
	Parent *ast.Node // nil for a plain parameter
	Scope  *Scope
	Access Access
}

// Variable is the one that is used.
func (u Use) Variable() *ast.Variable {
	if u.Node.Kind == ast.Closure {
		return u.Node.Func().Self
	}
	return u.Node.Var()
}

// IsCall reports whether the use is what a Call calls.
func (u Use) IsCall() bool { return u.Parent.Is(ast.Call) && u.Parent.Callee() == u.Node }
