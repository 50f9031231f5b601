// Package unit is what all stages of lifting share: the Program, with the variables that several
// functions see; the Function that is being lifted; and the Result that is kept of it.
package unit

import (
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/versions"
)

// Program is a cache whose functions are being lifted, by several goroutines at once.
type Program struct {
	Heap  *heap.Heap
	Cache *decode.Cache
	versions.Habits

	// These are indexed like the cache's functions. Only a function's own lifting writes its entry.
	Infos     []heap.Function
	Functions []*ast.Function
	Results   []Result
	// Doubtful has the decode.Value of each name that is inferred or unknown.
	Doubtful sync.Map

	mutex         sync.Mutex
	sharedScopes  map[*heap.Scope]*ScopeVariables
	sharedGlobals map[string]*ast.Variable
}

// NewProgram has room for a cache's functions. Describe each before any is lifted.
func NewProgram(h *heap.Heap) *Program {
	total := len(h.Cache.Functions)
	return &Program{
		Heap: h, Cache: h.Cache, Habits: versions.HabitsOf(h.Cache.Build.Version),
		Infos: make([]heap.Function, total), Functions: make([]*ast.Function, total), Results: make([]Result, total),
		sharedScopes: map[*heap.Scope]*ScopeVariables{}, sharedGlobals: map[string]*ast.Variable{},
	}
}

// Describe makes a function's node from what the cache says beside its bytecode.
func (p *Program) Describe(index int) {
	info := p.Heap.Function(index)
	p.Infos[index] = info
	f := &ast.Function{Index: index, Name: info.Name.Text, Arrow: info.Form == heap.Arrow, Async: info.Async, Generator: info.Generator, Strict: info.Strict}
	if info.Name.Kind == heap.Unknown {
		f.Name, _ = placeholder(p.Cache, info.Name.Ref)
	}
	if p.Functions[index] = f; info.Syntax != heap.NamedExpression || info.Form != heap.Plain {
		return
	}
	if info.Scope != nil {
		for slot, variable := range info.Scope.Slots {
			if variable.Mode == heap.FunctionName {
				f.Self = p.SharedVariables(info.Scope).Slots[slot]
				return
			}
		}
	}
	f.Self = &ast.Variable{Key: ast.Key{Kind: ast.OwnName, Function: int32(index), Offset: ast.NoOffset}}
	p.SetName(f.Self, info.Name)
}

// ScopeVariables are those of one scope, which all functions share. Only the function that
// declares one may change it.
type ScopeVariables struct {
	Slots  []*ast.Variable
	Cells  map[int32]*ast.Variable
	ByName func() map[decode.Value]*ast.Variable
}

// Only returns the variable of a catch scope.
func (s *ScopeVariables) Only() *ast.Variable {
	for _, v := range s.Slots {
		if v != nil {
			return v
		}
	}
	panic(Refusal("a catch scope has no variable"))
}

// SharedVariables returns a scope's variables, which are the same for all who ask.
func (p *Program) SharedVariables(scope *heap.Scope) *ScopeVariables {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if s := p.sharedScopes[scope]; s != nil {
		return s
	}
	s := &ScopeVariables{Slots: make([]*ast.Variable, len(scope.Slots))}
	variable := func(kind ast.KeyKind, index int32, from heap.Variable) *ast.Variable {
		v := &ast.Variable{Key: ast.Key{Kind: kind, Function: -1, Index: index, Offset: ast.NoOffset}, Fixed: scope.Type == heap.ScriptScope}
		if p.SetName(v, from.Name); from.Name.Text == "arguments" {
			v.Fixed = true
		}
		return v
	}
	for slot, from := range scope.Slots {
		if from.Name.Ref.Kind != decode.NoValue {
			s.Slots[slot] = variable(ast.Slot, int32(slot), from)
		}
	}
	for cell, from := range scope.Cells {
		grow.Put(&s.Cells, cell, variable(ast.Cell, cell, from))
	}
	s.ByName = sync.OnceValue(func() map[decode.Value]*ast.Variable {
		byName := map[decode.Value]*ast.Variable{}
		for slot, v := range s.Slots {
			if ref := scope.Slots[slot].Name.Ref; v != nil && byName[ref] == nil {
				byName[ref] = v
			}
		}
		for cell, v := range s.Cells {
			byName[scope.Cells[cell].Name.Ref] = v
		}
		return byName
	})
	p.sharedScopes[scope] = s
	return s
}

// SetName gives a variable the name that the cache has for it. V8's own begin with a character that no other can.
func (p *Program) SetName(v *ast.Variable, name heap.Value) {
	text, origin := name.Text, ast.FromCache
	if name.Kind != heap.String {
		text, _ = placeholder(p.Cache, name.Ref)
		origin = ast.Placeholder
	} else if name.Certainty == decode.Inferred {
		origin = ast.InferredName
	}
	if text == "" || text[0] == '.' || text[0] == '*' || v.Name != "" || draft.IsRegister(v) && (!ast.IsIdentifier(text) || text == "default") {
		return
	}
	if v.Name, v.Source = text, origin; name.Ref.Kind == decode.ReadOnlyHeap {
		v.ReadOnly = name.Ref.N + 1
	}
	if origin != ast.FromCache {
		p.Doubtful.Store(name.Ref, true)
	}
}

// Global returns the one variable for a global name.
func (p *Program) Global(name string) *ast.Variable {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	v := p.sharedGlobals[name]
	if v == nil {
		v = ast.NewGlobal(name)
		p.sharedGlobals[name] = v
	}
	return v
}
