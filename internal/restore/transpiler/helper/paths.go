package helper

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// A definition's digest is that of every path through it, written as a list of events: what is read,
// written, called and tested, in order. Values are terms, and nothing is computed. So the digest does not
// depend on names, on temporaries, on whether a branch is `if`, `?:` or `&&`, or on whether a function was
// inlined, which is what minifiers and V8 change. Any change to what the code does changes it.
//
// A path takes each loop once, enters either a `try` or its handler, and either passes a closure by or
// ends inside it. A variable whose value those cuts hide is a cell: each write to it is an event.

// maxSteps bounds the work on one definition. The largest helper takes about a fifth of it.
const maxSteps = 4_000_000

// maxInlined is the size in nodes past which a path does not go through another definition.
const maxInlined = 250

// The ways in which a path ends early, by a panic.
type ending int

const (
	pathEnded ending = iota
	cellFound        // the paths so far lack the writes to a cell
	notExplored
)

// explorer lists the paths of one definition.
type explorer struct {
	finder *Finder
	root   *definition
	steps  int
	cells  map[*ast.Variable]bool
	// numbers names the cells, in the order in which paths meet them.
	numbers  map[*ast.Variable]int
	closures map[*ast.Function]meeting
	written  map[*ast.Node][]*ast.Variable
	choices  []bool // of this path; false is tried first

	path
}

// path is what is known on the path that is being followed.
type path struct {
	events    []byte
	count     int // of events
	clock     int // counts the events during which other code may run
	chosen    int
	decided   map[string]bool
	depth     int // how many closures it has entered
	loops     int
	frames    int
	outer     *frame
	frame     *frame
	entered   []*ast.Function
	needed    map[*definition]*value
	isSkipped bool // an optional chain has met a nullish value
}

// frame is one call of a function, or the outermost code.
type frame struct {
	parent          *frame // where the function was created
	function        *ast.Function
	name            string
	depth, clock    int
	loops           int
	this, arguments *value
	passed          []*value
	self            *value
	slots           map[*ast.Variable]slot
}

type slot struct {
	value *value // nil if it is hidden
	clock int
	// isVolatile says that other code may write to it.
	isVolatile bool
}

// meeting is where a function was first handed out.
type meeting struct {
	number int
	place  string
}

// costly keeps the digests that took long to find, for all programs: an app's files repeat the same helpers.
var (
	costly      sync.Map
	costlyCount atomic.Int32
)

const costlySteps, maxCostly = 5000, 1000

// digest returns "" for code that is too large, or that has what no helper has.
func (f *Finder) digest(d *definition) string {
	if digest, isKnown := f.digests[d.text]; isKnown {
		return digest
	}
	if digest, isKnown := costly.Load(d.text); isKnown {
		return digest.(string)
	}
	e := &explorer{finder: f, root: d, cells: map[*ast.Variable]bool{}, written: map[*ast.Node][]*ast.Variable{}}
	digest := e.explore()
	if f.digests[d.text] = digest; digest != "" && e.steps > costlySteps && costlyCount.Add(1) <= maxCostly {
		costly.Store(d.text, digest)
	}
	return digest
}

func (e *explorer) explore() string {
	sum := sha256.New()
	e.numbers, e.closures = map[*ast.Variable]int{}, map[*ast.Function]meeting{}
	for {
		switch e.follow() {
		case notExplored:
			return ""
		case cellFound:
			sum.Reset()
			clear(e.numbers)
			clear(e.closures)
			e.choices = nil
			continue
		}
		sum.Write(append(e.events, 0))
		for len(e.choices) > 0 && e.choices[len(e.choices)-1] {
			e.choices = e.choices[:len(e.choices)-1]
		}
		if len(e.choices) == 0 {
			return hex.EncodeToString(sum.Sum(nil)[:16])
		}
		e.choices[len(e.choices)-1] = true
	}
}

func (e *explorer) follow() (how ending) {
	defer func() {
		if thrown := recover(); thrown != nil {
			var isEnding bool
			if how, isEnding = thrown.(ending); !isEnding {
				panic(thrown)
			}
		}
	}()
	outer := &frame{slots: map[*ast.Variable]slot{}}
	e.path = path{events: e.events[:0], decided: map[string]bool{}, outer: outer, frame: outer, needed: map[*definition]*value{}}
	root := e.root
	result := e.evaluate(root.value)
	if e.needed[root] = result; root.isReplaced {
		e.write(root.own, result)
	}
	for _, assignment := range root.attached {
		e.evaluate(assignment)
	}
	e.event("is", result)
	return pathEnded
}

func (e *explorer) step() {
	if e.steps, e.finder.budget = e.steps+1, e.finder.budget-1; e.steps > maxSteps || e.finder.budget < 0 {
		panic(notExplored)
	}
}

// note records an event during which no other code runs, and returns its result.
func (e *explorer) note(what string, operands ...*value) *value {
	for _, operand := range operands {
		e.term(operand) // a closure's own event comes first
	}
	e.events = append(e.events, what...)
	for _, operand := range operands {
		e.events = append(append(e.events, ' '), operand.term...)
	}
	e.events, e.count = append(e.events, '\n'), e.count+1
	return &value{term: "#" + strconv.Itoa(e.count)}
}

func (e *explorer) event(what string, operands ...*value) *value {
	result := e.note(what, operands...)
	e.clock++
	return result
}

func (e *explorer) end(what string, operands ...*value) {
	e.note(what, operands...)
	panic(pathEnded)
}

// choose takes one way on this path, and the other on a later one.
func (e *explorer) choose() bool {
	if e.chosen == len(e.choices) {
		e.choices = append(e.choices, false)
	}
	e.chosen++
	e.events = strconv.AppendBool(e.events, e.choices[e.chosen-1])
	return e.choices[e.chosen-1]
}

// holder is the frame that has a variable; nil if it is another definition's.
func (e *explorer) holder(b *scope.Binding) *frame {
	v := b.Variable
	if e.root.private[v] || v == e.root.own && e.root.isReplaced {
		return e.outer
	}
	for at := e.frame; at.function != nil && b.Scope != nil; at = at.parent {
		if at.function == b.Scope.Function && b.Keyword != scope.Self || at.function.Self == v {
			return at
		}
	}
	return nil
}

func (e *explorer) read(v *ast.Variable) *value {
	b := e.finder.binding(v)
	in := e.holder(b)
	switch {
	case in == nil:
		return e.readOutside(b)
	case b.Keyword == scope.Self:
		return in.self
	}
	s, isSet := in.slots[v]
	if !isSet {
		s = e.firstSlot(b, in)
		in.slots[v] = s
	}
	if s.value != nil && (!s.isVolatile || s.clock == e.clock) {
		return s.value
	}
	if !e.isCell(b) {
		e.cells[v] = true
		panic(cellFound)
	}
	s.value, s.clock = &value{term: e.cell(b, in) + "@" + strconv.Itoa(e.clock)}, e.clock
	in.slots[v] = s
	return s.value
}

func (e *explorer) firstSlot(b *scope.Binding, in *frame) slot {
	switch isFunction := b.Node.Is(ast.DeclareFunction) && in != e.outer; {
	case b.Keyword == scope.BlockFunction, isFunction && b.Writes > 1 && !isReassigned(b):
		panic(notExplored)
	case isFunction && b.Writes > 1: // a cell, which run has set
		return slot{isVolatile: true}
	case isFunction:
		return slot{value: &value{closure: b.Node.Func(), made: in}}
	case b.Writes == 0:
		return slot{value: undefined}
	}
	return slot{value: undefined, clock: in.clock, isVolatile: b.Captured && (b.Writes > 1 || in.depth != e.depth)}
}

func (e *explorer) readOutside(b *scope.Binding) *value {
	v := b.Variable
	if b.Scope == nil {
		return e.readSupplied(v)
	}
	d := e.finder.definitionOf(v)
	if d == nil {
		panic(notExplored)
	}
	if e.needed[d] == nil {
		e.needed[d] = e.valueOfNeeded(d)
	}
	return e.needed[d]
}

func (e *explorer) valueOfNeeded(d *definition) *value {
	switch {
	case d.isFunction() && (d.nodes <= maxInlined || d == e.root):
		return &value{closure: d.value.Func(), made: e.outer}
	case d == e.root:
		return &value{term: "own"}
	case isBuiltIn(d.value) || d.value.Kind.IsLiteral():
		return e.evaluate(d.value)
	}
	digest := e.finder.digest(d)
	if digest == "" {
		panic(notExplored)
	}
	return &value{term: digest}
}

func (e *explorer) readSupplied(v *ast.Variable) *value {
	if isArguments(v) {
		in := e.ownerOfThis()
		if in.arguments == nil {
			in.arguments = e.note("arguments", in.passed...)
		}
		return in.arguments
	}
	if isStandard[v.Name] {
		return &value{term: v.Name, isBuiltIn: true}
	}
	return e.event("global " + v.Name)
}

func (e *explorer) ownerOfThis() *frame {
	at := e.frame
	for at.function != nil && at.function.Arrow {
		at = at.parent
	}
	if at.function == nil {
		panic(notExplored)
	}
	return at
}

func (e *explorer) write(v *ast.Variable, to *value) {
	b := e.finder.binding(v)
	in := e.holder(b)
	if in == nil || b.Keyword == scope.Self || b.Node.Is(ast.DeclareFunction) && in != e.outer && !isReassigned(b) {
		panic(notExplored)
	}
	if e.isCell(b) {
		e.note(e.cell(b, in)+" =", to)
	}
	isRepeated := b.Writes > 1 || in.depth != e.depth || b.Keyword == scope.Var && e.loops > in.loops
	in.slots[v] = slot{value: to, clock: e.clock, isVolatile: b.Captured && isRepeated}
}

// isReassigned reports whether a function's own declared function is a cell.
func isReassigned(b *scope.Binding) bool {
	return b.Node.Is(ast.DeclareFunction) && b.Scope.Kind == scope.Body && b.Declarations == 1 && b.Captured && b.Writes > 1
}

func (e *explorer) isCell(b *scope.Binding) bool {
	return b.Captured && b.Writes > 1 || e.cells[b.Variable]
}

// cell names a variable by when it was first met, and by what creates it anew: a call, or a turn of a loop.
func (e *explorer) cell(b *scope.Binding, in *frame) string {
	if e.numbers[b.Variable] == 0 {
		e.numbers[b.Variable] = len(e.numbers) + 1
	}
	name := "cell" + strconv.Itoa(e.numbers[b.Variable])
	if b.Captured {
		name += " of " + e.nameOf(in)
	}
	if b.Captured && b.Scope.Kind == scope.Block && in != e.outer {
		name += " in a block"
	}
	return name
}

func (e *explorer) nameOf(f *frame) string {
	if f.name == "" && f != e.outer {
		parent := e.nameOf(f.parent)
		e.frames++
		f.name = parent + "/" + strconv.Itoa(e.frames)
	}
	return f.name
}

// hide forgets the variables that a piece of code writes to, since a path skips or repeats that code.
func (e *explorer) hide(n *ast.Node) {
	if _, isKnown := e.written[n]; !isKnown {
		e.written[n] = writtenIn(n)
	}
	for _, v := range e.written[n] {
		e.hideVariable(v)
	}
	e.clock++
}

func (e *explorer) hideVariable(v *ast.Variable) {
	b := e.finder.binding(v)
	if in := e.holder(b); in != nil {
		in.slots[v] = slot{isVolatile: b.Captured}
	}
}

func writtenIn(n *ast.Node) (written []*ast.Variable) {
	ast.Walk(n, func(n *ast.Node) bool {
		if n.Kind != ast.Declare || n.Value() != nil {
			ast.EachTarget(n.Target(), func(target *ast.Node) {
				if target.Is(ast.Declare) {
					target = target.Target()
				}
				if target.Is(ast.Identifier) {
					written = append(written, target.Var())
				}
			})
		}
		return !n.SpellsFunction()
	})
	return written
}
