package unit

import (
	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// Class is what the instructions around DefineClass say of a class. Its fields are in
// functions of their own, and are put in when all functions are done.
type Class struct {
	Node                 *ast.Node
	Constructor          int
	Instance, Static     int // the initializers, or -1
	Name                 *ast.Variable
	Members              []Member
	HasHeritage          bool
	IsNamedByKey         bool // a computed key names it before its static fields are set
	PrivateMethods       []Member
	Closure, Constructed ir.Value
	ScopeStart           ir.Value // where its own context is made, if it has its name in one
}

// Member is a method or a field, with what is known of its place.
type Member struct {
	Node     *ast.Node
	Function int           // of a method; -1 for a field
	Key      *ast.Variable // where a field's computed key is kept
	Computed int           // its number among the computed keys, from 1
	Position int32         // in the source; -1 if it is not known
}

// MethodKinds has the kind of member that each form of function can be.
var MethodKinds = [heap.UnknownForm + 1]ast.Op{
	heap.Plain: ast.Method, heap.Method: ast.Method, heap.Getter: ast.Get, heap.Setter: ast.Set, heap.Constructor: ast.Method,
}

// Result is one function, lifted without regard to those inside it.
type Result struct {
	Failure, Warning string
	UsesPrivateNames bool
	Params           []*ast.Node
	Body             *ast.Node
	Fields           []Member
	FirstPosition    int32
	constants        int

	// What is left to do when all functions are done.
	Children        []int
	Classes         []*Class
	DeclaredClasses []*ast.Node
	Renamed         []Renaming
	Scopes          []OwnScope
	Namespaces      []Namespace
	Evals           []*heap.Scope
	Fixed           []*ast.Variable
	// CapturedInHeads are the registers of loops whose heads keep the same variable in a context.
	CapturedInHeads []*ast.Variable
	Doubtful        []decode.Value
	TextUses        []TextUse
	SetsMethods     bool // it gives `this` a function
}

// Renaming asks for variables to be replaced in a node, and in the functions inside it.
type Renaming struct {
	In     *ast.Node
	SameAs map[*ast.Variable]*ast.Variable
}

// OwnScope is a scope that a function has, with the offset at which its context is made.
type OwnScope struct {
	Scope   *heap.Scope
	Created int32
}

// Namespace is the variable of an `import * as`.
type Namespace struct {
	Request  int
	Variable *ast.Variable
}

// TextUse is a place in a function that may depend on the text of another.
type TextUse struct {
	Subject *ast.Node // whose text is tested, or the variable of a guard
	Guard   *ast.Function
}
