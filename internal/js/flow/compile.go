package flow

import (
	"math"

	"github.com/jscls/jscls/internal/js/ast"
)

// A compiler turns one unit into codes, in one walk.
type compiler struct {
	*Analysis
	unit *Unit
	code *code
	all  []*code
	pkg  string

	reads   []read
	used    []*variable
	clock   int
	branch  *branch
	loops   []int // when each loop around the walk began
	class   *class
	counted *countedLoop
	// this stands in for the code's own in a static field.
	this *ref
	// tested collects what the condition under way reads.
	tested *[]ref

	wrappers map[*ast.Function]*Bundled
	loaders  map[*ast.Variable]*Bundled
	bundled  map[*Bundled]*module
}

func (a *Analysis) compile(unit *Unit) *code {
	c := &compiler{
		Analysis: a, unit: unit, branch: &branch{}, bundled: map[*Bundled]*module{},
		wrappers: map[*ast.Function]*Bundled{}, loaders: map[*ast.Variable]*Bundled{},
	}
	for i := range unit.Bundled {
		module := &unit.Bundled[i]
		c.wrappers[module.Wrapper], c.loaders[module.Loader], c.bundled[module] = module, module, a.newModule()
	}
	main := unit.Program.Main
	top := c.within(&code{function: main, hasOwnThis: true}, func() {
		c.copy(c.code.slot(thisSlot), c.constant(unit.module.first), nil)
		for _, parameter := range main.Params {
			if parameter.Is(ast.Identifier) {
				c.declare(parameter.Var())
				c.write(parameter.Var(), c.commonJS(parameter.Var().Name), parameter)
			}
		}
		c.statement(main.Body)
	})
	c.finish(top)
	return top
}

// commonJS is the value of a parameter of the wrapper.
func (c *compiler) commonJS(name string) ref {
	switch name {
	case "exports":
		return c.constant(c.unit.module.first)
	case "module":
		return c.constant(c.unit.module.object)
	}
	return c.constant(c.step(c.global, "."+name))
}

// within compiles an inner code.
func (c *compiler) within(inner *code, body func()) *code {
	inner.unit, inner.parent, inner.pkg, inner.slots = c.unit, c.code, c.pkg, firstParameter+inner.parameters
	if c.code != nil {
		inner.depth = c.code.depth + 1
	}
	c.all = append(c.all, inner)
	outer, this, tested := c.code, c.this, c.tested
	if c.code, c.tested = inner, nil; inner.hasOwnThis {
		c.this = nil
	}
	c.conditionally(func() {
		inner.whole = c.branch
		body()
	})
	c.code, c.this, c.tested = outer, this, tested
	return inner
}

// conditionally compiles what may not run, or not to its end.
func (c *compiler) conditionally(body func()) {
	outer := c.branch
	c.branch = &branch{}
	body()
	c.branch.isOver, c.branch = true, outer
}

func (c *compiler) repeatedly(body func()) {
	c.clock++
	c.loops = append(c.loops, c.clock)
	c.conditionally(body)
	c.loops = c.loops[:len(c.loops)-1]
}

func (c *compiler) emit(o op) {
	o.caught = c.code.caught
	c.code.ops = append(c.code.ops, o)
}

// produce emits an operation with a new slot for its result.
func (c *compiler) produce(o op) ref {
	o.to = c.code.newSlot()
	c.emit(o)
	return o.to
}

func (c *compiler) copy(to, from ref, n *ast.Node) {
	c.emit(op{kind: copyOp, to: to, a: from, node: n})
}

func (c *compiler) constant(v *Value) ref { return ref{constantDepth, int32(c.cellOf(v))} }

func (c *compiler) key(name string) ref { return c.constant(c.text(name)) }

func (c *compiler) load(object, key ref, n *ast.Node) ref {
	return c.produce(op{kind: loadOp, a: object, b: key, node: n})
}

func (c *compiler) store(object, key, value ref, n *ast.Node) {
	c.emit(op{kind: storeOp, a: object, b: key, list: []ref{value}, flag: c.branch != c.code.owner().whole, node: n})
}

func (c *compiler) use(source *ast.Variable) *variable {
	v := c.variables[source]
	if v == nil || v.code.unit != c.unit {
		v = &variable{source: source, position: position{code: c.code}, facade: none}
		c.variables[source], c.used = v, append(c.used, v)
	}
	v.code = innermostAround(v.code, c.code)
	return v
}

func (c *compiler) declare(source *ast.Variable) {
	v := c.use(source)
	v.isDeclared, v.pkg = true, c.pkg
}

func (c *compiler) pending(r read) ref {
	c.reads = append(c.reads, r)
	return ref{pendingDepth, int32(len(c.reads) - 1)}
}

func (c *compiler) read(source *ast.Variable) ref {
	if source.Key.Kind == ast.Arguments || source.Name == "arguments" && source.Fixed {
		function := c.code.receiver()
		function.usesArguments = true
		return function.slot(argumentsSlot)
	}
	v := c.use(source)
	r := read{variable: v, reader: c.pkg}
	if latest := v.latest; latest.branch != nil && !latest.branch.isOver && latest.code.owner() == c.code.owner() {
		if r.value, r.before = latest.value, math.MaxInt; len(c.loops) > latest.loops {
			r.before = c.loops[latest.loops]
		}
	}
	return c.pending(r)
}

func (c *compiler) write(source *ast.Variable, value ref, n *ast.Node) {
	v := c.use(source)
	c.clock++
	v.isShared = v.isShared || v.writer != nil && v.writer != c.code.owner()
	v.writes, v.lastWrite, v.writer = v.writes+1, c.clock, c.code.owner()
	v.latest = definition{value, c.code, c.branch, len(c.loops)}
	c.copy(c.pending(read{variable: v, isWrite: true}), value, n)
}

// finish gives each variable its place, now that all its uses are known.
func (c *compiler) finish(top *code) {
	c.code = top
	for _, v := range c.used {
		if v.source.Global && !v.isDeclared {
			c.linkGlobal(v)
		}
	}
	for _, v := range c.used {
		c.place(v)
	}
	resolved := make([]ref, len(c.reads))
	for i, r := range c.reads {
		resolved[i] = c.resolve(r, resolved)
	}
	patch := func(r *ref) {
		if r.depth == pendingDepth {
			*r = resolved[r.index]
		}
	}
	for i := len(c.all) - 1; i >= 0; i-- {
		code := c.all[i]
		kept := code.ops[:0]
		for _, o := range code.ops {
			patch(&o.to)
			patch(&o.a)
			patch(&o.b)
			for j := range o.list {
				patch(&o.list[j])
			}
			if o.kind != copyOp || o.to != none {
				kept = append(kept, o)
			}
		}
		code.ops = kept
		if code.size += len(kept) + firstParameter; code.parent != nil {
			code.parent.size += code.size
			code.parent.hasKey = code.parent.hasKey || code.hasKey
		}
	}
}

// linkGlobal makes a variable that nothing declares a property of the global object.
func (c *compiler) linkGlobal(v *variable) {
	global, name := c.constant(c.global), v.source.Name
	if v.writes > 0 {
		c.store(global, c.key(name), c.pending(read{variable: v}), nil)
	}
	switch {
	case v.source.Source == ast.Placeholder:
		c.write(v.source, c.constant(c.unknown), nil)
	case c.unit.Program.Form != ast.Module && (name == "exports" || name == "module"):
		c.write(v.source, c.commonJS(name), nil)
	default:
		c.write(v.source, c.load(global, c.key(name), nil), nil)
	}
	v.isShared = true
}

// hasOneValue reports whether the variable needs no cell, since all its uses can see what its one write writes.
func (v *variable) hasOneValue() bool { return v.writes == 1 && v.latest.code == v.code }

// place sets a variable's ref. One that is only another's name gets that one's.
func (c *compiler) place(v *variable) {
	if v.isResolved {
		return
	}
	v.isResolved, v.ref = true, c.constant(c.unknown)
	switch value := v.latest.value; {
	case v.writes == 0:
	case v.hasOneValue() && value.depth != pendingDepth:
		v.ref = value
	default:
		v.ref, v.writes = v.code.newSlot(), max(v.writes, 2)
	}
}

// resolve may look at the reads before r.
func (c *compiler) resolve(r read, earlier []ref) ref {
	v := r.variable
	switch {
	case r.isWrite && v.hasOneValue():
		return none
	case r.isWrite:
		return v.ref
	case v.pkg != "" && v.pkg != r.reader:
		if v.facade == none {
			v.facade = v.code.newSlot()
			v.code.ops = append(v.code.ops, op{kind: facadeOp, to: v.facade, a: v.ref, b: c.key(v.pkg)})
		}
		return v.facade
	case v.isShared || v.lastWrite >= r.before:
		return v.ref
	case r.value.depth == pendingDepth:
		return earlier[r.value.index]
	}
	return r.value
}
