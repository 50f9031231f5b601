package evaluate

import "github.com/jscls/jscls/internal/js/ast"

// layout says where the variables of a function are kept.
type layout struct {
	outer    *layout
	function *ast.Function
	slots    map[*ast.Variable]slot
	initial  []value
	// arguments is the slot of `arguments`, plus one; 0 if it is not used.
	arguments int
}

type slot struct {
	index      int
	isConstant bool
}

// frame holds the variables of one call, those of all its blocks included.
type frame struct {
	outer  *frame
	born   int
	slots  []value
	this   value
	count  int   // of the arguments
	result value // what is being returned
	label  *ast.Variable
}

// code is a compiled function.
type code struct {
	layout     *layout
	params     []int
	body       statement
	size       int
	constructs bool
}

// compiler turns one function's nodes into Go functions, which run several times faster than a walk.
type compiler struct {
	m      *Machine
	layout *layout
	size   int // nodes so far
	loops  int // around the node at hand
}

func newLayout(outer *layout, f *ast.Function) *layout {
	l := &layout{outer: outer, function: f, slots: map[*ast.Variable]slot{}}
	declare := func(v *ast.Variable, initial kind, isConstant bool) {
		if _, isThere := l.slots[v]; v != nil && !isThere {
			l.slots[v], l.initial = slot{len(l.initial), isConstant}, append(l.initial, value{kind: initial})
		}
	}
	for _, param := range f.Params {
		declare(param.Var(), undefined, false)
	}
	declare(f.Self, undefined, true)
	ast.Walk(f.Body, func(n *ast.Node) bool {
		switch {
		case n.IsOp(ast.Declare, ast.Var):
			declare(n.Target().Var(), undefined, false)
		case n.Kind == ast.Declare:
			declare(n.Target().Var(), unusable, n.Op == ast.Const)
		case n.Kind == ast.DeclareFunction:
			declare(n.Var(), unusable, false)
		case n.Kind == ast.Try:
			declare(n.CatchParam().Var(), unusable, false)
		}
		return n.Kind.IsStatement() && n.Kind != ast.DeclareFunction
	})
	return l
}

func (m *Machine) newFrame(l *layout, outer *frame) *frame {
	m.allocate(len(l.initial) + 4)
	return &frame{outer: outer, born: m.epoch, slots: append([]value(nil), l.initial...), this: value{kind: unusable}}
}

// unknown compiles what the machine does not know. That is an error only if it is reached.
func (c *compiler) unknown(format string, args ...any) expression {
	c.m.isOpen = true
	return func(*frame) value {
		refuse(format, args...)
		return value{}
	}
}

func (c *compiler) closure(f *ast.Function) expression {
	if f.Async || f.Generator || f.Body == nil || f.Failure != "" || c.loops > 0 {
		return c.unknown("it makes a function that is not plain")
	}
	inner := &compiler{m: c.m, layout: newLayout(c.layout, f)}
	compiled := &code{layout: inner.layout, constructs: !f.Arrow}
	for _, param := range f.Params {
		if param.Kind != ast.Identifier {
			return c.unknown("a parameter is not plain")
		}
		compiled.params = append(compiled.params, inner.layout.slots[param.Var()].index)
	}
	compiled.body = inner.statement(f.Body)
	compiled.size = inner.size
	return func(at *frame) value { return c.m.newObject(object{code: compiled, closure: at}) }
}

func (m *Machine) call(callee, this value, args []value) value {
	if !callee.isFunction() {
		refuse("it calls what is not its own")
	}
	code := callee.object.code
	if m.depth++; m.depth > maxDepth {
		refuse("its calls go too deep")
	}
	m.spend(code.size)
	f := m.newFrame(code.layout, callee.object.closure)
	if f.count = len(args); this.kind == reference {
		f.this = this
	}
	if self := code.layout.function.Self; self != nil {
		f.slots[code.layout.slots[self].index] = callee
	}
	for index, slot := range code.params {
		f.slots[slot] = arguments(args).at(index)
	}
	code.body(f)
	m.depth--
	return f.result
}

func (m *Machine) construct(callee value, args []value) value {
	if !callee.isFunction() || !callee.object.code.constructs {
		refuse("it constructs what is not its own")
	}
	prototype := m.getNamed(callee, "prototype")
	if prototype.kind != reference || !prototype.object.isPlain() || prototype.isFunction() {
		refuse("a prototype is not plain")
	}
	this := m.newObject(object{prototype: prototype.object})
	if result := m.call(callee, this, args); result.kind >= reference {
		return result
	}
	return this
}
