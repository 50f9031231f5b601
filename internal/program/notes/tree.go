package notes

import (
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// Tree ties targets to the variables and statements of a program. It never changes, and neither
// may the program while it is in use.
type Tree struct {
	program  *ast.Program
	scopes   *scope.Analysis
	byName   map[string][]*scope.Binding
	byTarget map[Target]*ast.Variable // nil for a key that two variables have
	// holds has the function, or the constructor of the class, that a variable is declared as.
	holds      map[*ast.Variable]int
	statements statementIndex
	classesV1  classesV1
}

var keyKinds = [...]On{
	ast.Parameter: OnParameter, ast.Register: OnRegister, ast.Slot: OnSlot, ast.Cell: OnCell,
	ast.Temporary: OnTemporary, ast.OwnName: OnOwnName, ast.Label: OnLabel,
}

func keyTarget(key ast.Key) (Target, bool) {
	if int(key.Kind) >= len(keyKinds) || keyKinds[key.Kind] == "" || key.Function < 0 {
		return Target{}, false
	}
	target := Target{keyKinds[key.Kind], key.Function, max(key.Index, -1), max(key.Offset, -1)}
	switch key.Kind {
	case ast.Parameter:
		target.Offset = -1
	case ast.OwnName:
		target.Index, target.Offset = -1, -1
	case ast.Cell:
		// An import's cell is negative; an export cannot be renamed.
		target.Index, target.Offset = -key.Index, -1
		return target, key.Index < 0
	}
	return target, true
}

// NewTree looks through a finished program.
func NewTree(program *ast.Program) *Tree {
	t := &Tree{
		program: program, byName: map[string][]*scope.Binding{}, byTarget: map[Target]*ast.Variable{},
		holds: map[*ast.Variable]int{},
	}
	t.statements, t.classesV1 = indexStatements(program)
	t.scopes = scope.AnalyzeWith(program.Main, func(n, _ *ast.Node, _ *scope.Scope) { t.noteHolder(n) })
	for _, b := range t.scopes.Bindings {
		v := b.Variable
		t.byName[v.Name] = append(t.byName[v.Name], b)
		if target, ok := keyTarget(v.Key); ok {
			if _, isTaken := t.byTarget[target]; isTaken {
				v = nil
			}
			t.byTarget[target] = v
		}
	}
	return t
}

func (t *Tree) noteHolder(n *ast.Node) {
	switch n.Kind {
	case ast.Closure:
		t.hold(n.Func().Self, n.Func())
	case ast.DeclareFunction, ast.DeclareClass, ast.Class:
		t.hold(n.Var(), n.Func())
	case ast.Declare:
		if value := n.Value(); n.Target().Is(ast.Identifier) && (value.Is(ast.Closure) || value.Is(ast.Class)) {
			t.hold(n.Target().Var(), value.Func())
		}
	}
}

// hold makes a variable stand for a function, so that its name follows the function after a rebuild.
func (t *Tree) hold(v *ast.Variable, f *ast.Function) {
	if v != nil && f != nil && t.Holds(v) < 0 && t.byTarget[FunctionTarget(f.Index)] == nil {
		t.holds[v], t.byTarget[FunctionTarget(f.Index)] = f.Index, v
	}
}

// Variable returns the variable that a target is, or that holds the function that it is; nil if there is none.
func (t *Tree) Variable(target Target) *ast.Variable { return t.byTarget[target] }

func (t *Tree) binding(target Target) *scope.Binding { return t.scopes.Of(t.byTarget[target]) }

// Holds returns the function, or the constructor of the class, that a variable is declared as; or -1.
func (t *Tree) Holds(v *ast.Variable) int {
	if function, ok := t.holds[v]; ok {
		return function
	}
	return -1
}

// Binding says how the program declares and uses a variable; nil if it does neither.
func (t *Tree) Binding(v *ast.Variable) *scope.Binding { return t.scopes.Of(v) }
