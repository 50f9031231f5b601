package unit

import (
	"strings"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

// Local is what one function knows of a variable.
type Local struct {
	Variable *ast.Variable
	Index    int // among the function's
	// Uses counts its reads, and LastRead is the instruction that makes the last of a register's.
	Uses     int32
	LastRead ir.Value
	Keyword  ast.Op // if the cache says how it was declared
	// IsOwn says that the function is to declare it, and IsGone that nothing is left to declare.
	IsOwn, IsGone, IsDeclared  bool
	HasDeadZone, IsInitialized bool
	IsSingle                   bool // a temporary with one assignment
}

// Local returns what the function knows of a variable.
func (fn *Function) Local(v *ast.Variable) *Local {
	isRegister := draft.IsRegister(v)
	if isRegister && v.Scratch > 0 {
		return fn.locals[v.Scratch-1]
	}
	l := fn.slotLocals[v]
	if l == nil {
		fn.locals, l = grow.Reuse(fn.locals)
		if *l = (Local{Variable: v, Index: len(fn.locals) - 1, IsOwn: isRegister}); isRegister {
			v.Scratch = int32(len(fn.locals))
		} else {
			grow.Put(&fn.slotLocals, v, l)
		}
	}
	return l
}

// IsToDeclare reports whether a variable is the function's own, and has no declaration yet.
func (fn *Function) IsToDeclare(v *ast.Variable) bool {
	if !draft.IsRegister(v) && fn.slotLocals[v] == nil {
		return false
	}
	return fn.Local(v).IsOwn && !fn.Local(v).IsDeclared
}

// IsOwnScope reports whether a scope is the function's, or that of one of its blocks.
func (fn *Function) IsOwnScope(scope *heap.Scope) bool {
	if scope == fn.Info.Scope {
		return true
	}
	if fn.ownScopes == nil {
		for _, context := range fn.IR.Contexts[1:] {
			grow.Put(&fn.ownScopes, context.Scope, true)
		}
	}
	return fn.ownScopes[scope]
}

// IsDeclaredInSource reports whether a scope's variable stands for a declaration in the source.
func IsDeclaredInSource(v heap.Variable) bool {
	name := v.Name.Text
	isInternal := strings.HasPrefix(name, "#") || name == "this" || name == "new.target" || strings.HasPrefix(name, ".class-field") ||
		name == ".brand" || name == ".this_function" || name == ".new.target" || name == ".generator_object" || strings.HasSuffix(name, "home_object")
	return v.Name.Ref.Kind != decode.NoValue && v.Mode != heap.FunctionName && !isInternal
}

// VariablesOf is SharedVariables, without a lock for a scope that was seen before.
func (fn *Function) VariablesOf(scope *heap.Scope) *ScopeVariables {
	s := fn.scopes[scope]
	if s == nil {
		s = fn.SharedVariables(scope)
		fn.scopes[scope] = s
	}
	return s
}

// SlotVariable returns the variable in the slot or cell that an instruction names.
func (fn *Function) SlotVariable(in *ir.Instruction) (v *ast.Variable) {
	if in.Scope == nil {
		GiveUp("it uses a variable of a scope that cannot be read")
	}
	s := fn.VariablesOf(in.Scope)
	if in.Op == ir.LoadCell || in.Op == ir.StoreCell {
		v = s.Cells[in.A]
	} else if int(in.A) < len(s.Slots) {
		v = s.Slots[in.A]
	}
	if v == nil {
		GiveUp("it uses a variable that its scope lacks")
	}
	return v
}

// GlobalNamed returns the global for a name of the cache.
func (fn *Function) GlobalNamed(name heap.Value) *ast.Variable {
	v := fn.globals[name.Ref]
	if v != nil {
		return v
	}
	named := ast.Variable{}
	if fn.SetName(&named, name); !ast.IsIdentifier(named.Name) {
		GiveUp("it uses a global whose name is no identifier")
	}
	v = fn.Global(named.Name)
	if named.Source != ast.FromCache || named.ReadOnly != 0 {
		fn.mutex.Lock()
		v.Source, v.ReadOnly = named.Source, named.ReadOnly
		fn.mutex.Unlock()
	}
	fn.globals[name.Ref] = v
	return v
}

// ScopeAt returns the scope of the context that an instruction runs in; nil for the global one.
func (fn *Function) ScopeAt(i ir.Value) *heap.Scope {
	if fn.At(i).Context == ir.LostContext {
		fn.GiveUpAt(i, "the scope cannot be told")
	}
	return fn.IR.Contexts[fn.At(i).Context].Scope
}

// NamedVariable returns the variable that instruction i finds by its name.
func (fn *Function) NamedVariable(i, name ir.Value) *ast.Variable {
	if op := fn.At(i).Op; op == ir.LoadLookup || op == ir.StoreLookup {
		return fn.LookUp(i, fn.Heap.Constant(fn.IR.Constant(name)))
	}
	if v := fn.globals[fn.IR.Constant(name)]; v != nil {
		return v
	}
	return fn.GlobalNamed(fn.Heap.Constant(fn.IR.Constant(name)))
}

// LookUp finds what a name means unless `with` or `eval` gives it another meaning.
func (fn *Function) LookUp(i ir.Value, name heap.Value) *ast.Variable {
	for scope := fn.ScopeAt(i); scope != nil; scope = scope.Outer {
		if v := fn.VariablesOf(scope).ByName()[name.Ref]; v != nil {
			fn.Result.Fixed = append(fn.Result.Fixed, v)
			return v
		}
	}
	return fn.GlobalNamed(name)
}
