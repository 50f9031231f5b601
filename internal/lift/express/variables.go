package express

import (
	"cmp"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// Target is the variable that instruction i stores to.
func (b *Builder) Target(v *ast.Variable, i value) *node {
	n := b.Identifier(v, b.Offset(i))
	if !b.values.Facts[i].First || !draft.IsRegister(v) && !b.ownsLexical(b.At(i)) {
		return n
	}
	if l := b.Local(v); !l.IsInitialized && (l.HasDeadZone || !draft.IsRegister(v)) {
		l.IsInitialized, n.Flags = true, draft.Initializes
	}
	return n
}

// ownsLexical reports whether a store is to a `let` or `const` of this function's own.
func (b *Builder) ownsLexical(store *ir.Instruction) bool {
	variable, _ := ir.VariableOf(store)
	if variable.Mode == heap.Var || variable.Mode == heap.Temporary || variable.Mode == heap.FunctionName {
		return false
	}
	return b.IsOwnScope(store.Scope)
}

// assignedConstant is the target of an assignment that can only throw. V8 keeps no name
// for it, unless it also checks that it is initialized.
func (b *Builder) assignedConstant(i value) *ast.Variable {
	if v := cmp.Or(b.checkedConstants[i], b.values.Facts[i].Variable); v != nil {
		b.Local(v).Keyword = ast.Const
		return v
	}
	if b.tree.SomeConstant == nil {
		b.tree.SomeConstant = b.NewTemporary(draft.StandsForConstant, b.Offset(i))
		b.tree.SomeConstant.Name, b.tree.SomeConstant.Reason = "someConstant", "stands for a constant that is assigned to; the cache does not say which"
	}
	return b.tree.SomeConstant
}

func (b *Builder) isLookupInWith(v value) bool {
	if b.Root(v).Op != ir.LoadLookup {
		return false
	}
	for scope := b.ScopeAt(b.IR.Root(v)); scope != nil; scope = scope.Outer {
		if scope.Type == heap.WithScope {
			return true
		}
	}
	return false
}

// NameConstant says which constant the assignment at i is to.
func (b *Builder) NameConstant(i value, constant *ast.Variable) {
	grow.Put(&b.checkedConstants, i, constant)
}
