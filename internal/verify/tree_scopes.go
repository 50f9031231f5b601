package verify

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// scope is one of the text. Names are resolved here by their spelling, as an engine would, so a name that
// another declaration captures shows. Once its function is translated it is only read.
type scope struct {
	parent   *scope
	last     *binding            // the newest, from which the others are linked
	byName   map[string]*binding // once there are many
	count    int
	privates map[string]*privateName
	isWith   bool
	// isSwitch says that control can get past a declaration without running it.
	isSwitch bool
}

type bindingKind uint8

const (
	variable bindingKind = iota
	parameter
	implicit // `arguments`
	hoistedFunction
	ownName // a function expression's for itself
	imported
	mutable
	constant
)

type binding struct {
	name     string
	variable *ast.Variable
	previous *binding
	slot     slot // if closures share it
	owner    int  // the function
	// register holds the value; for a shared variable in a switch, only whether it has one.
	register operand
	kind     bindingKind
	// isSettled says that the text so far has its initialization.
	isSettled, isInSwitch, isUsed bool
	// isApproximate says that the cache may keep it somewhere that is not known.
	isApproximate bool
}

func (b *binding) isShared() bool { return b.slot.scope != nil }

// take hands out values from chunks, since a large program has many.
func take[T any](spare *[]T) *T {
	if len(*spare) == 0 {
		*spare = make([]T, 64)
	}
	taken := &(*spare)[0]
	*spare = (*spare)[1:]
	return taken
}

// scopeMark is what to go back to at the end of a scope.
type scopeMark struct {
	scope *scope
	live  operand
}

func (t *tree) openScope() scopeMark {
	mark := scopeMark{t.scope, t.live}
	t.scope = take(&t.spareScopes)
	t.scope.parent = mark.scope
	return mark
}

func (t *tree) closeScope(mark scopeMark) { t.scope, t.live = mark.scope, mark.live }

func (s *scope) own(name string) *binding {
	if s.byName != nil {
		return s.byName[name]
	}
	b := s.last
	for b != nil && b.name != name {
		b = b.previous
	}
	return b
}

func (s *scope) add(b *binding) {
	const few = 8
	b.previous, s.last = s.last, b
	if s.count++; s.count == few {
		for b := s.last; b != nil; b = b.previous {
			put(&s.byName, b.name, b)
		}
	} else if s.count > few {
		s.byName[b.name] = b
	}
}

// resolve returns nil for a global, and counts the `with` statements on the way.
func (s *scope) resolve(name string) (b *binding, withs int) {
	for ; s != nil && b == nil; s = s.parent {
		if b = s.own(name); s.isWith {
			withs++
		}
	}
	return b, withs
}

// slotFor returns where the decompiler says that the cache keeps a variable of this function.
func (t *tree) slotFor(v *ast.Variable) slot {
	key, b := v.Key, t.bytecode
	if key.Kind != ast.Slot && key.Kind != ast.Cell || int(key.Function) != t.function.Index {
		return slot{}
	}
	s := slot{scope: b.info.Scope, index: key.Index, isCell: key.Kind == ast.Cell}
	if created := b.f.At(key.Offset); created != ir.None && created < b.f.Length {
		s.scope = b.at(created).Scope
	}
	if hasUnnamedException(s.scope) {
		return slot{}
	}
	return s
}

func (t *tree) declare(v *ast.Variable, kind bindingKind) *binding {
	b := t.declareIn(t.slotFor(v), v.Name, kind)
	b.variable = v
	return b
}

func (t *tree) declareIn(s slot, name string, kind bindingKind) *binding {
	b := take(&t.spareBindings)
	*b = binding{name: name, slot: s, owner: t.function.Index, kind: kind, isSettled: kind < mutable}
	if b.isInSwitch = t.scope.isSwitch && !b.isSettled; b.isInSwitch || !b.isShared() {
		b.register = t.temporary()
	}
	switch {
	case b.isInSwitch:
		t.set(b.register, holeValue)
	case kind == variable && !b.isShared():
		t.set(b.register, undefinedValue)
	}
	if b.isShared() {
		t.claim(b)
	}
	t.scope.add(b)
	return b
}

// claim checks that a variable of the text is of its slot's kind, and has that for itself.
func (t *tree) claim(b *binding) {
	cached := b.slot.variable()
	fits := true
	switch b.kind {
	case variable:
		fits = cached.Mode != heap.Const && (cached.Mode != heap.Let || !cached.NeedsInitialization)
	case mutable:
		fits = cached.Mode != heap.Var && cached.Mode != heap.Const
	case constant:
		fits = cached.Mode != heap.Var && cached.Mode != heap.Let
	}
	switch {
	case t.claimed[b.slot]:
		t.differs("the text has two variables %q where the cache has one", b.name)
	case !fits && cached.Mode != heap.NoMode:
		t.differs("%q is declared with another keyword than in the cache", b.name)
	}
	put(&t.claimed, b.slot, true)
}

func lexicalKind(declaration *ast.Node) bindingKind {
	switch {
	case declaration.Kind == ast.DeclareFunction:
		return hoistedFunction
	case declaration.Kind == ast.DeclareClass || declaration.Op == ast.Let:
		return mutable
	}
	return constant
}

// eachLexical visits the variables that a statement declares in its block.
func eachLexical(statement *ast.Node, visit func(*ast.Variable, bindingKind)) {
	switch {
	case statement.Kind == ast.ExportDefault:
		if statement.Value().Var() != nil && statement.Value().Kind.IsStatement() {
			eachLexical(statement.Value(), visit)
		}
	case statement.Kind == ast.DeclareFunction || statement.Kind == ast.DeclareClass:
		visit(statement.Var(), lexicalKind(statement))
	case statement.Kind == ast.Declare && statement.Op != ast.Var:
		ast.EachTarget(statement.Target(), func(target *ast.Node) { visit(target.Var(), lexicalKind(statement)) })
	}
}

func hasLexical(statements []*ast.Node) bool {
	return slices.ContainsFunc(statements, func(n *ast.Node) bool {
		return n.Kind == ast.DeclareFunction || n.Kind == ast.DeclareClass || n.Kind == ast.Declare && n.Op != ast.Var
	})
}

func declaresLexically(statements []*ast.Node, name string) (found bool) {
	for _, statement := range statements {
		eachLexical(statement, func(v *ast.Variable, _ bindingKind) { found = found || v.Name == name })
	}
	return found
}

// declareLexical gives the current scope the variables of some statements. At the top of a function,
// their functions are like a `var` instead.
func (t *tree) declareLexical(statements []*ast.Node, isTop bool) {
	for _, statement := range statements {
		eachLexical(statement, func(v *ast.Variable, kind bindingKind) {
			switch earlier := t.scope.own(v.Name); {
			case kind == hoistedFunction && isTop:
			case earlier == nil:
				t.declare(v, kind)
			case kind != hoistedFunction || earlier.kind != hoistedFunction || t.isStrict:
				t.differs("the text declares %q twice", v.Name)
			}
		})
	}
}

// hoistFunctions makes the functions that some statements declare.
func (t *tree) hoistFunctions(statements []*ast.Node) {
	for _, statement := range statements {
		n := statement
		if n.Kind == ast.ExportDefault {
			n = n.Value()
		}
		if n.Kind != ast.DeclareFunction {
			continue
		}
		before := t.at(n)
		if n.Var() == nil {
			t.store(t.defaultExport(), t.closure(n.Func(), heap.Plain, "default"))
		} else if made, b := t.closure(n.Func(), heap.Plain, n.Var().Name), t.scope.own(n.Var().Name); b != nil {
			t.initialize(b, made)
		} else {
			t.store(globalFunction(nameOf(n.Var())), made)
		}
		t.source = before
	}
}

// declareBody begins the body of a function or a static block. Unless it isApart, it has the parameters' scope.
func (t *tree) declareBody(statements []*ast.Node, isApart bool) {
	h := hoister{tree: t}
	if isApart {
		h.parameters = t.scope
		t.openScope()
	}
	if t.form == heap.ModuleForm {
		t.declareImports(statements)
	}
	t.declareLexical(statements, t.form != heap.ModuleForm)
	for _, statement := range statements {
		if statement.Kind == ast.DeclareFunction && t.form != heap.ModuleForm {
			h.declareVar(statement.Var(), hoistedFunction)
		} else {
			h.statement(statement)
		}
	}
	for _, declaration := range h.blockFunctions {
		h.copyBlockFunction(declaration)
	}
	t.hoistFunctions(statements)
}

// hoister finds the variables that belong to a function wherever they are declared.
type hoister struct {
	*tree
	parameters     *scope        // if they have one of their own
	around         [][]*ast.Node // the statements of the blocks around the one at hand
	blockFunctions []*ast.Node
}

func (h *hoister) declareVar(v *ast.Variable, kind bindingKind) {
	switch earlier := h.scope.own(v.Name); {
	case earlier != nil && earlier.kind >= imported:
		h.differs("the text declares %q twice", v.Name)
	case earlier != nil:
	case h.form == heap.Script:
		h.store(declaredGlobal(nameOf(v)), h.constant(trueValue))
	case h.parameters == nil || h.parameters.own(v.Name) == nil:
		h.declare(v, kind)
	case h.parameters.own(v.Name).variable != v:
		first := h.readBinding(h.parameters.own(v.Name))
		h.initialize(h.declare(v, kind), first)
	default:
		h.scope.add(h.alias(h.parameters.own(v.Name)))
	}
}

// alias lets a `var` that the cache does not keep apart from its parameter stand for that.
func (t *tree) alias(of *binding) *binding {
	b := take(&t.spareBindings)
	*b = *of
	return b
}

func (h *hoister) statement(n *ast.Node) {
	switch n.Kind {
	case ast.Declare:
		if n.Op == ast.Var {
			ast.EachTarget(n.Target(), func(target *ast.Node) { h.declareVar(target.Var(), variable) })
		}
		return
	case ast.DeclareFunction:
		if len(h.around) > 0 && !h.isStrict && !n.Func().Async && !n.Func().Generator && !h.isShadowed(n.Var().Name) {
			h.blockFunctions = append(h.blockFunctions, n)
		}
		return
	case ast.Expression, ast.Return, ast.DeclareClass, ast.ExportDefault:
		return
	}
	outer := len(h.around)
	switch n.Kind {
	case ast.Block:
		h.around = append(h.around, n.Statements())
	case ast.For, ast.ForIn, ast.ForOf:
		h.around = append(h.around, headOf(n))
	case ast.Switch:
		h.around = append(h.around, statementsOfCases(n))
		for _, statement := range h.around[outer] {
			h.statement(statement)
		}
		h.around = h.around[:outer]
		return
	}
	for _, part := range n.Parts() {
		if part != nil && part.Kind.IsStatement() {
			h.statement(part)
		}
	}
	h.around = h.around[:outer]
}

// isShadowed reports whether a `var` in the innermost block would clash with one further out.
func (h *hoister) isShadowed(name string) bool {
	return slices.ContainsFunc(h.around[:len(h.around)-1], func(statements []*ast.Node) bool {
		return declaresLexically(statements, name)
	})
}

// copyBlockFunction gives a function in a sloppy block the `var` that it also is.
func (h *hoister) copyBlockFunction(declaration *ast.Node) {
	name := declaration.Var().Name
	b := h.scope.own(name)
	isParameter := b != nil && b.kind == parameter || h.parameters != nil && h.parameters.own(name) != nil
	switch {
	case isParameter || b != nil && b.kind >= mutable:
		return
	case h.form == heap.Script:
		h.store(declaredGlobal(nameOf(declaration.Var())), h.constant(trueValue))
	case b == nil:
		b = h.declareIn(h.varSlot(name), name, variable)
	}
	put(&h.copied, declaration, b)
}

// varSlot finds the slot of a `var` that no declaration of the text leads to.
func (t *tree) varSlot(name string) slot {
	for _, context := range t.bytecode.f.Contexts[1:] {
		if s := t.slotNamed(context.Scope, name); s.variable().Mode == heap.Var && context.Scope.Type != heap.CatchScope {
			return s
		}
	}
	return slot{}
}

// headOf returns the declarations at the head of a loop.
func headOf(loop *ast.Node) []*ast.Node {
	switch head := loop.First(); {
	case head.Is(ast.Block):
		return head.Statements()
	case head.Is(ast.Declare):
		return loop.Parts()[:1]
	}
	return nil
}

func statementsOfCases(n *ast.Node) (all []*ast.Node) {
	for _, clause := range n.Cases() {
		all = append(all, clause.Body().Statements()...)
	}
	return all
}

// cachedScopeAt returns the scope in which the bytecode does a node's work.
func (t *tree) cachedScopeAt(n *ast.Node) *heap.Scope {
	return t.bytecode.scopeAt(t.bytecode.f.At(n.Origin.Offset))
}

// compareViews checks that a direct eval finds the same variable by each name on both sides.
func (t *tree) compareViews(call *ast.Node) {
	if t.lastEval == t.scope {
		return
	}
	t.lastEval = t.scope
	cached := t.cachedScopeAt(call)
	compare := func(name string) {
		want, _ := t.lookUp(cached, name)
		if b, _ := t.scope.resolve(name); b == nil || b.slot != want || !b.isShared() && b.variable != nil && b.variable.Source != ast.MadeUp {
			t.differs("a direct eval finds another variable %q in the text than in the bytecode", name)
		}
	}
	for s := t.scope; s != nil; s = s.parent {
		for b := s.last; b != nil; b = b.previous {
			if b.variable != nil && b.variable.Source != ast.MadeUp {
				compare(b.name)
			}
		}
	}
	for s := cached; s != nil; s = s.Outer {
		for _, v := range s.Slots {
			if name := v.Name.Text; ast.IsIdentifier(name) && !strings.HasPrefix(name, ".") {
				compare(name)
			}
		}
	}
}
