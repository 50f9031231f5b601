package lift

import (
	"strings"
	"sync"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// scopeVariables are those of one scope, which all functions share. Only the function that
// declares one may change it.
type scopeVariables struct {
	slots  []*ast.Variable
	cells  map[int32]*ast.Variable
	byName func() map[decode.Value]*ast.Variable
}

// only returns the variable of a catch scope.
func (s *scopeVariables) only() *ast.Variable {
	for _, v := range s.slots {
		if v != nil {
			return v
		}
	}
	panic(refusal("a catch scope has no variable"))
}

// local is what one function knows of a variable.
type local struct {
	variable *ast.Variable
	uses     int32
	keyword  ast.Op // if the cache says how it was declared
	// isOwn says that the function is to declare it, and isGone that nothing is left to declare.
	isOwn, isGone              bool
	hasDeadZone, isInitialized bool
	isSingle                   bool // a temporary with one assignment
	placement
}

func isRegister(v *ast.Variable) bool {
	return v.Key.Kind == ast.Register || v.Key.Kind == ast.Parameter || v.Key.Kind == ast.Temporary
}

func (b *builder) local(v *ast.Variable) *local {
	if isRegister(v) && v.Scratch > 0 {
		return b.locals[v.Scratch-1]
	}
	l := b.slotLocals[v]
	if l == nil {
		l = &local{variable: v, isOwn: isRegister(v)}
		if b.locals = append(b.locals, l); isRegister(v) {
			v.Scratch = int32(len(b.locals))
		} else {
			put(&b.slotLocals, v, l)
		}
	}
	return l
}

// isDeclared reports whether a scope's variable stands for a declaration in the source.
func isDeclared(v heap.Variable) bool {
	name := v.Name.Text
	isInternal := strings.HasPrefix(name, "#") || name == "this" || name == "new.target" || strings.HasPrefix(name, ".class-field") ||
		name == ".brand" || name == ".this_function" || name == ".new.target" || name == ".generator_object" || strings.HasSuffix(name, "home_object")
	return v.Name.Ref.Kind != decode.NoValue && v.Mode != heap.FunctionName && !isInternal
}

func (p *program) sharedVariables(scope *heap.Scope) *scopeVariables {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if s := p.sharedScopes[scope]; s != nil {
		return s
	}
	s := &scopeVariables{slots: make([]*ast.Variable, len(scope.Slots))}
	variable := func(kind ast.KeyKind, index int32, from heap.Variable) *ast.Variable {
		v := &ast.Variable{Key: ast.Key{Kind: kind, Function: -1, Index: index, Offset: ast.NoOffset}, Fixed: scope.Type == heap.ScriptScope}
		if p.name(v, from.Name); from.Name.Text == "arguments" {
			v.Fixed = true
		}
		return v
	}
	for slot, from := range scope.Slots {
		if from.Name.Ref.Kind != decode.NoValue {
			s.slots[slot] = variable(ast.Slot, int32(slot), from)
		}
	}
	for cell, from := range scope.Cells {
		put(&s.cells, cell, variable(ast.Cell, cell, from))
	}
	s.byName = sync.OnceValue(func() map[decode.Value]*ast.Variable {
		byName := map[decode.Value]*ast.Variable{}
		for slot, v := range s.slots {
			if ref := scope.Slots[slot].Name.Ref; v != nil && byName[ref] == nil {
				byName[ref] = v
			}
		}
		for cell, v := range s.cells {
			byName[scope.Cells[cell].Name.Ref] = v
		}
		return byName
	})
	p.sharedScopes[scope] = s
	return s
}

func (b *builder) variablesOf(scope *heap.Scope) *scopeVariables {
	s := b.scopes[scope]
	if s == nil {
		s = b.sharedVariables(scope)
		b.scopes[scope] = s
	}
	return s
}

// name gives a variable the name that the cache has for it. V8's own begin with a character that no other can.
func (p *program) name(v *ast.Variable, name heap.Value) {
	text, origin := name.Text, ast.FromCache
	if name.Kind != heap.String {
		text, _ = placeholder(p.cache, name.Ref)
		origin = ast.Placeholder
	} else if name.Certainty == decode.Inferred {
		origin = ast.InferredName
	}
	if text == "" || text[0] == '.' || text[0] == '*' || v.Name != "" || isRegister(v) && (!ast.IsIdentifier(text) || text == "default") {
		return
	}
	if v.Name, v.Source = text, origin; name.Ref.Kind == decode.ReadOnlyHeap {
		v.ReadOnly = name.Ref.N + 1
	}
	if origin != ast.FromCache {
		p.doubtful.Store(name.Ref, true)
	}
}

func (b *builder) slotVariable(in *ir.Instruction) (v *ast.Variable) {
	s := b.variablesOf(in.Scope)
	if in.Op == ir.LoadCell || in.Op == ir.StoreCell {
		v = s.cells[in.A]
	} else if int(in.A) < len(s.slots) {
		v = s.slots[in.A]
	}
	if v == nil {
		b.giveUp("it uses a variable that its scope lacks")
	}
	return v
}

// ownsLexical reports whether a store is to a `let` or `const` of this function's own.
func (b *builder) ownsLexical(store *ir.Instruction) bool {
	variable, _ := ir.VariableOf(store)
	if variable.Mode == heap.Var || variable.Mode == heap.Temporary || variable.Mode == heap.FunctionName {
		return false
	}
	return b.isOwnScope(store.Scope)
}

func (b *builder) isOwnScope(scope *heap.Scope) bool {
	if b.ownScopes == nil {
		b.ownScopes = map[*heap.Scope]int32{b.info.Scope: ast.NoOffset}
		for _, context := range b.f.Contexts[1:] {
			if context.Scope != b.info.Scope {
				b.ownScopes[context.Scope] = b.offset(context.Created)
			}
		}
	}
	_, isOwn := b.ownScopes[scope]
	return isOwn
}

func (b *builder) newVariable(kind ast.KeyKind, index, offset int32) *ast.Variable {
	return &ast.Variable{Key: ast.Key{Kind: kind, Function: int32(b.index), Index: index, Offset: offset}}
}

// registerVariable returns the variable that holds a value.
func (b *builder) registerVariable(v value) *ast.Variable {
	if b.pinned[v] && !b.isVariableStore(v) {
		return b.temporary(v)
	}
	return b.variableIn(b.at(v).Dest)
}

func (b *builder) variableIn(r ir.Register) *ast.Variable {
	held := &b.registers[r]
	switch {
	case held.variable != nil:
		return held.variable
	case r > b.f.Receiver():
		held.variable = b.newVariable(ast.Parameter, int32(r-b.f.Receiver()-1), ast.NoOffset)
	default:
		first := ir.None
		if writes := b.f.Writes(r); len(writes) > 0 {
			first = writes[0]
		}
		if held.variable = b.newVariable(ast.Register, int32(r), b.offset(first)); first > 0 && b.at(first-1).Op == ir.Arguments && b.same(first, first-1) {
			held.variable = b.argumentsVariable()
		}
	}
	b.local(held.variable).uses = held.uses
	return held.variable
}

func (b *builder) temporary(v value) *ast.Variable {
	f := &b.facts[v]
	if f.variable == nil || f.variable.Key.Kind != ast.Temporary {
		f.variable = b.newTemporary(v, 0)
		if b.at(v).Op == ir.Phi {
			f.variable.Key.Index = 5
		}
		b.local(f.variable).uses = f.uses
	}
	return f.variable
}

// newTemporary makes a variable that the bytecode does without. Its number tells apart those of one instruction.
func (b *builder) newTemporary(v value, number int32) *ast.Variable {
	return b.newVariable(ast.Temporary, number, b.offset(max(v, 0)))
}

func (b *builder) argumentsVariable() *ast.Variable {
	if b.arguments == nil {
		b.arguments = b.newVariable(ast.Arguments, 0, ast.NoOffset)
		b.arguments.Name, b.arguments.Source, b.arguments.Fixed = "arguments", ast.FromCache, true
	}
	return b.arguments
}

func (b *builder) restVariable(v value) *ast.Variable {
	if b.rest == nil {
		b.rest = b.newVariable(ast.Parameter, int32(b.f.Parameters), ast.NoOffset)
		b.local(b.rest).uses = b.facts[v].uses
	}
	return b.rest
}

// assignedConstant is the target of an assignment that can only throw. V8 keeps no name
// for it, unless it also checks that it is initialized.
func (b *builder) assignedConstant(i value) *ast.Variable {
	if v := b.facts[i].variable; v != nil {
		b.local(v).keyword = ast.Const
		return v
	}
	if b.someConstant == nil {
		b.someConstant = b.newTemporary(i, 6)
		b.someConstant.Name, b.someConstant.Reason = "someConstant", "stands for a constant that is assigned to; the cache does not say which"
	}
	return b.someConstant
}

func (p *program) global(name string) *ast.Variable {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	v := p.sharedGlobals[name]
	if v == nil {
		v = ast.NewGlobal(name)
		p.sharedGlobals[name] = v
	}
	return v
}

func (b *builder) globalNamed(name heap.Value) *ast.Variable {
	v := b.globals[name.Ref]
	if v != nil {
		return v
	}
	named := ast.Variable{}
	if b.name(&named, name); !ast.IsIdentifier(named.Name) {
		b.giveUp("it uses a global whose name is no identifier")
	}
	v = b.global(named.Name)
	if named.Source != ast.FromCache || named.ReadOnly != 0 {
		b.mutex.Lock()
		v.Source, v.ReadOnly = named.Source, named.ReadOnly
		b.mutex.Unlock()
	}
	b.globals[name.Ref] = v
	return v
}

func (b *builder) namedVariable(i, name value) *ast.Variable {
	if op := b.at(i).Op; op == ir.LoadLookup || op == ir.StoreLookup {
		return b.lookUp(i, b.heap.Constant(b.f.Constant(name)))
	}
	if v := b.globals[b.f.Constant(name)]; v != nil {
		return v
	}
	return b.globalNamed(b.heap.Constant(b.f.Constant(name)))
}

// scopeAt returns the scope of the context that an instruction runs in; nil for the global one.
func (b *builder) scopeAt(i value) *heap.Scope {
	if b.at(i).Context == ir.LostContext {
		b.giveUpAt(i, "the scope cannot be told")
	}
	return b.f.Contexts[b.at(i).Context].Scope
}

// lookUp finds what a name means unless `with` or `eval` gives it another meaning.
func (b *builder) lookUp(i value, name heap.Value) *ast.Variable {
	for scope := b.scopeAt(i); scope != nil; scope = scope.Outer {
		if v := b.variablesOf(scope).byName()[name.Ref]; v != nil {
			b.result.fixed = append(b.result.fixed, v)
			return v
		}
	}
	return b.globalNamed(name)
}

func (b *builder) isLookupInWith(v value) bool {
	if b.root(v).Op != ir.LoadLookup {
		return false
	}
	for scope := b.scopeAt(b.f.Root(v)); scope != nil; scope = scope.Outer {
		if scope.Type == heap.WithScope {
			return true
		}
	}
	return false
}

// create notes that this function makes another, which only one place may do.
func (b *builder) create(function int) *ast.Function {
	if function < 0 || int(b.cache.Functions[function].Parent) != b.index || b.created[function] {
		b.giveUp("it creates a function that is not its own")
	}
	put(&b.created, function, true)
	b.result.children = append(b.result.children, function)
	return b.functions[function]
}

func (b *builder) closure(function int, at int32) *node {
	if function >= 0 && b.infos[function].Form > heap.Setter && b.infos[function].Form != heap.UnknownForm {
		b.giveUp("it makes a function of a part of a class")
	}
	n := b.make(ast.Closure, at)
	n.SetFunc(b.create(function))
	return n
}
