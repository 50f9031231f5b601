package lift

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// fact is what the passes find out about a value or an instruction.
type fact struct {
	demanded bool // something with an effect depends on it
	outlives bool // it is read in a later statement
	stored   bool // a Move that becomes an assignment
	done     bool // a store that another instruction's node makes
	checked  bool // a load or store that V8 checks for the temporal dead zone
	first    bool // the store that initializes its variable
	spilled  bool // it is kept in a temporary, though it has one use
	inlined  bool
	// claimed says that the last user of a load has been seen, and isReread that the others may load it again.
	claimed, isReread bool
	// begins says that a statement begins here; statements counts those up to here.
	begins         bool
	statements     int32
	statementStart int32 // in the source
	position       int32 // in the source, of the nearest instruction before that has one

	uses           int32
	alias, until   value // what stands for it in later instructions, up to one that may not follow that
	horizon        value // the nearest place that a jump from before here leads to
	phi            value // the accumulator's, if it is used
	refs, refsEnd  int32
	carried, falls int32 // indices of refs, plus one, for what a jump and the instruction before give a Phi
	item           int32
	label          *label
	variable       *ast.Variable
}

// register is what is known of one.
type register struct {
	outliving, shortLived, uses int32
	lastUse                     value
	variable                    *ast.Variable
}

func (b *builder) noteReads() {
	b.read = zeroed(b.read, len(b.f.Values))
	for i := range b.f.Length {
		for _, arg := range b.at(i).Args {
			b.read[arg] = true
		}
	}
}

func zeroed[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// classifyRegisters tells the source's variables from V8's temporaries, which the cache does
// not say. A wrong guess only reads worse: a temporary that cannot be inlined gets a variable.
func (b *builder) classifyRegisters() {
	b.facts, b.registers = zeroed(b.facts, len(b.f.Values)), zeroed(b.registers, int(b.f.Accumulator())+1)
	b.readPositions()
	b.findScopes()
	b.dropCompletionValue()
	b.findParameterSlots()
	for i := range b.f.Length {
		if in := b.at(i); !isSilent(in.Op) {
			for _, arg := range in.Args {
				b.demand(arg, i)
			}
		}
	}
	for count := ir.Register(-1); count != b.variableCount; {
		count = b.variableCount
		b.weighStores()
		for i := range b.f.Length {
			if in := b.at(i); in.Op == ir.Move && !b.facts[i].stored && (b.pinned[i] || b.isVariableStore(i)) {
				b.facts[i].stored = true
				b.demand(in.Args[0], i)
			}
		}
	}
}

func (b *builder) readPositions() {
	positions := b.positions
	b.hasPositions, b.result.firstPosition = len(positions) > 0, -1
	if b.hasPositions {
		b.result.firstPosition = positions[0].Position
	}
	statements, position, start := int32(0), int32(-1), int32(-1)
	for i := range b.f.Length {
		f := &b.facts[i]
		for ; len(positions) > 0 && positions[0].Offset <= b.code.Instructions[i].Offset; positions = positions[1:] {
			if position = positions[0].Position; positions[0].IsStatement {
				f.begins, start = true, position
				statements++
			}
		}
		if function := b.closureAt(i); !b.hasPositions && function >= 0 && b.infos[function].Syntax != heap.DeclarationSyntax {
			position = b.cache.Functions[function].Start
		}
		f.statements, f.position, f.statementStart = statements, position, start
	}
}

func (b *builder) closureAt(i value) int {
	if b.at(i).Op != ir.Closure {
		return -1
	}
	return b.closureOf(i)
}

// findParameterSlots gives a captured parameter the one variable, and drops its copy to the context.
func (b *builder) findParameterSlots() {
	for i := b.next(0); i < b.f.Length; i = b.next(i + 1) {
		in := b.at(i)
		if in.Op == ir.Arguments || in.Op == ir.Rest {
			continue
		}
		if in.Op != ir.StoreSlot {
			return
		}
		variable, _ := ir.VariableOf(in)
		own := b.f.Receiver() + 1 + ir.Register(variable.Parameter)
		switch stored := b.root(in.Args[1]); {
		case !b.isOwnScope(in.Scope):
			return
		case stored.Op == ir.Arguments && variable.Name.Text == "arguments":
			b.arguments = b.slotVariable(in)
			b.erase(i)
		case stored.Op == ir.Entry && stored.Dest == b.f.Closure() && variable.Mode == heap.FunctionName:
			b.erase(i)
		case stored.Op != ir.Entry || !b.info.SimpleParameters || variable.Parameter < 0 || own >= b.f.Closure():
		case stored.Dest == own:
			b.registers[own].variable = b.slotVariable(in)
			b.erase(i)
		case stored.Dest > b.f.Receiver() && stored.Dest < own && b.registers[own].variable == nil:
			// A later parameter has the same name, and replaces it.
			b.erase(i)
		}
	}
}

// demand marks a value that instruction i reads, and all that it is a copy of.
func (b *builder) demand(v, i value) {
	b.worklist = append(b.worklist[:0], v, i)
	for len(b.worklist) > 0 {
		end := len(b.worklist) - 2
		v, i, b.worklist = b.worklist[end], b.worklist[end+1], b.worklist[:end]
		f, in := &b.facts[v], b.at(v)
		if v < b.f.Length && i < b.f.Length && b.facts[i].statements > f.statements && b.facts[i].position > f.position && !b.enclosesComma(i) {
			f.outlives = true
		}
		if f.demanded {
			continue
		}
		f.demanded = true
		switch in.Op {
		case ir.Move:
			b.worklist = append(b.worklist, in.Args[0], v)
		case ir.Entry:
			b.noteVariable(in.Dest)
		case ir.Phi:
			b.demandInputs(v)
		}
	}
}

// enclosesComma recognises the outer call of `f((0, g)())`. The comma begins a statement, but what
// it is an operand of has a position before that.
func (b *builder) enclosesComma(i value) bool {
	in, next := b.at(i), b.next(i+1)
	switch {
	case in.Op == ir.Move && next < b.f.Length && b.facts[next].statements == b.facts[i].statements && b.at(next).Op != ir.Binary:
		return slices.Contains(b.at(next).Args, i) && b.enclosesComma(next)
	case in.Op == ir.Binary && b.is(b.f.Root(in.Args[1]), ir.Convert, ir.String):
		return true
	case in.Op == ir.Binary && next < b.f.Length && isStore(b.at(next).Op) && b.facts[next].statements == b.facts[i].statements:
		// The operator of `+=` has no position of its own.
		return min(b.facts[i].position, b.facts[next].position) < b.facts[i].statementStart
	case in.Op == opApply, in.Op == opNew, in.Op == opSuperCall, in.Op == ir.Binary, in.Op == ir.Set, b.isIndexing(i):
		return b.facts[i].position < b.facts[i].statementStart
	}
	return false
}

func isStore(op ir.Op) bool {
	return op == ir.Set || op == opSetSuper || op == ir.StoreSlot || op == ir.StoreCell || op == ir.StoreGlobal || op == ir.StoreLookup
}

// isIndexing recognises `a[i]`, which no pattern loads like.
func (b *builder) isIndexing(i value) bool {
	return b.at(i).Op == ir.Get && b.root(b.at(i).Args[1]).Op != ir.Constant && !b.is(b.f.Root(b.at(i).Args[1]), ir.Convert, ir.Name)
}

func (b *builder) demandInputs(phi value) {
	in := b.at(phi)
	if in.Dest == b.f.Accumulator() {
		b.facts[in.Target].phi = phi
	} else {
		b.noteVariable(in.Dest)
	}
	for input, from := range b.f.Inputs(phi) {
		if in.Dest == b.f.Accumulator() && !b.isEdge(from, in.Target) {
			if b.at(from).Op == opSwitch {
				b.retryPlain(from) // it was an expression
			}
			continue
		}
		b.worklist = append(b.worklist, input, phi)
		switch op := b.at(input).Op; {
		case in.Dest == b.f.Accumulator() || op == ir.Phi || op == ir.Entry:
		case op == ir.Move && input < b.f.Length && b.at(input).Mode != bypassed:
			b.facts[input].stored = true
		case op != opNewTarget:
			b.giveUpAt(input, "a value of V8's own is used as a variable's")
		}
	}
}

func (b *builder) isEdge(from, to value) bool {
	in := b.at(from)
	return from == to-1 && in.Op.FallsThrough() || (in.Op == ir.Jump || in.Op == ir.Branch) && in.Target == to
}

func (b *builder) noteVariable(r ir.Register) {
	if r >= 0 && r < b.firstTemporary {
		b.variableCount = max(b.variableCount, r+1)
	}
}

// weighStores looks for stores that V8 makes only to variables.
func (b *builder) weighStores() {
	for r := b.variableCount; r < b.firstTemporary; r++ {
		counts := &b.registers[r]
		counts.outliving, counts.shortLived = 0, 0
		for _, i := range b.f.Writes(r) {
			in := b.at(i)
			if in.Op != ir.Move || in.Dest != r || b.isOwnCopy(i) {
				continue
			}
			source := b.at(in.Args[0])
			switch f := &b.facts[i]; {
			case !f.demanded && !b.read[i] && b.isDeadVariable(i),
				source.Op == opElement && source.Mode != ir.Hole, source.Op == opObjectRest, b.isConstant(i, ir.Hole), b.isDeclaration(i), b.stepsItself(i),
				b.root(i).Op == opEach && in.Args[0] == i-1 && source.Op == ir.Move && b.isOwnCopy(i-1):
				b.noteVariable(r)
			case f.outlives:
				counts.outliving++
			case f.demanded:
				counts.shortLived++
			}
		}
		if counts.outliving > 0 && counts.shortLived == 0 {
			b.noteVariable(r)
		}
	}
}

// isDeadVariable tells a store that nothing reads from the copies that V8 makes just in case.
func (b *builder) isDeadVariable(i value) bool {
	if after := b.next(i + 1); after < b.f.Length && b.facts[after].statements == b.facts[i].statements {
		in := b.at(after)
		if (in.Op == ir.Set || in.Op == ir.StoreGlobal || in.Op == ir.StoreLookup) && b.same(in.Args[len(in.Args)-1], i) {
			return false
		}
	}
	source := b.at(b.at(i).Args[0])
	return source.Dest == b.f.Accumulator() && source.Op != ir.Move || b.root(i).Op == opClass && b.f.Root(i) < i
}

// stepsItself recognises the store of `x++`.
func (b *builder) stepsItself(store value) bool {
	step := b.at(store).Args[0]
	if !b.isStep(step) {
		return false
	}
	_, operand := b.stepped(step)
	writes := b.f.Writes(b.at(store).Dest)
	k, _ := slices.BinarySearch(writes, store)
	return k > 0 && b.same(writes[k-1], operand)
}

func (b *builder) isDeclaration(v value) bool {
	function := b.closureOf(v)
	return function >= 0 && b.infos[function].Syntax == heap.DeclarationSyntax
}

// isOwnCopy recognises a move to one of the variables that V8 adds to the source's.
func (b *builder) isOwnCopy(i value) bool {
	v := b.f.Root(i)
	switch in := b.at(v); in.Op {
	case opHidden, ir.Nop, ir.NewContext, ir.PushContext, opPrivateName, ir.Exception:
		return true
	case ir.Entry:
		return in.Dest == b.f.Closure()
	case opClass:
		// Older versions keep a register for the name inside a class, and then store the one outside.
		after := b.next(i + 1)
		return i > v && b.at(i).Dest != b.f.Accumulator() && (b.is(after, ir.StoreSlot, ir.Plain) || b.is(after, ir.StoreCell, ir.Plain)) &&
			b.same(b.at(after).Args[1], v)
	case ir.Rest, opNamespace:
		return i == v+1
	case opEach:
		// The value goes to the loop's variable by way of another.
		after := b.at(i + 1)
		return after.Op == ir.Move && after.Dest >= 0 && after.Dest < b.firstTemporary && b.same(i+1, v) && b.at(b.at(i).Args[0]).Dest >= b.firstTemporary
	}
	return false
}

func (b *builder) isVariableStore(i value) bool {
	r := b.at(i).Dest
	isParameter := r >= b.f.Receiver() && r < b.f.Closure()
	return isParameter || r >= 0 && r < b.variableCount && !b.isOwnCopy(i)
}

// holdsVariable reports whether reading a value is reading a variable in a register.
func (b *builder) holdsVariable(v value) bool {
	switch in := b.at(v); in.Op {
	case ir.Phi:
		return in.Dest != b.f.Accumulator()
	case ir.Entry:
		return in.Dest < b.variableCount || in.Dest > b.f.Receiver() && in.Dest < b.f.Closure()
	}
	return b.facts[v].stored
}
