package values

import (
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/lift/code"
)

// classifyRegisters tells the source's variables from V8's temporaries, which the cache does
// not say. A wrong guess only reads worse: a temporary that cannot be inlined gets a variable.
func (an *Analysis) classifyRegisters() {
	an.Facts, an.registers = grow.Zeroed(an.Facts, len(an.IR.Values)), grow.Zeroed(an.registers, int(an.IR.Accumulator())+1)
	an.readPositions()
	an.findParameterSlots()
	for i := range an.IR.Length {
		if in := an.At(i); !code.IsSilent(in.Op) {
			for _, arg := range in.Args {
				an.demand(arg, i)
			}
		}
	}
	for count := ir.Register(-1); count != an.variableCount; {
		count = an.variableCount
		an.weighStores()
		for i := range an.IR.Length {
			if in := an.At(i); in.Op == ir.Move && !an.Facts[i].Stored && (an.Pinned[i] || an.isVariableStore(i)) {
				an.Facts[i].Stored = true
				an.demand(in.Args[0], i)
			}
		}
	}
}

func (an *Analysis) readPositions() {
	positions := an.Positions
	an.Result.FirstPosition = -1
	if an.HasPositions() {
		an.Result.FirstPosition = positions[0].Position
	}
	position := int32(-1)
	an.statementStarts = an.statementStarts[:0]
	for i := range an.IR.Length {
		f := &an.Facts[i]
		for ; len(positions) > 0 && positions[0].Offset <= an.Bytecode.Instructions[i].Offset; positions = positions[1:] {
			if position = positions[0].Position; positions[0].IsStatement {
				f.Begins, an.statementStarts = true, append(an.statementStarts, position)
			}
		}
		if function := an.closureAt(i); !an.HasPositions() && function >= 0 && an.Infos[function].Syntax != heap.DeclarationSyntax {
			position = an.Cache.Functions[function].Start
		}
		f.Statements, f.Position = int32(len(an.statementStarts)), position
	}
}

func (an *Analysis) closureAt(i value) int {
	if an.At(i).Op != ir.Closure {
		return -1
	}
	return an.ClosureOf(i)
}

// findParameterSlots gives a captured parameter the one variable, and drops its copy to the context.
func (an *Analysis) findParameterSlots() {
	for i := an.Next(0); i < an.IR.Length; i = an.Next(i + 1) {
		in := an.At(i)
		if in.Op == ir.Arguments || in.Op == ir.Rest {
			continue
		}
		if in.Op != ir.StoreSlot {
			return
		}
		variable, _ := ir.VariableOf(in)
		own := an.IR.Receiver() + 1 + ir.Register(variable.Parameter)
		switch stored := an.Root(in.Args[1]); {
		case !an.IsOwnScope(in.Scope):
			return
		case stored.Op == ir.Arguments && variable.Name.Text == "arguments":
			an.Arguments = an.SlotVariable(in)
			an.Erase(i)
		case stored.Op == ir.Entry && stored.Dest == an.IR.Closure() && variable.Mode == heap.FunctionName:
			an.Erase(i)
		case stored.Op != ir.Entry || !an.Info.SimpleParameters || variable.Parameter < 0 || own >= an.IR.Closure():
		case stored.Dest == own:
			an.registers[own].variable = an.SlotVariable(in)
			an.Erase(i)
		case stored.Dest > an.IR.Receiver() && stored.Dest < own && an.registers[own].variable == nil:
			// A later parameter has the same name, and replaces it.
			an.Erase(i)
		}
	}
}

// demand marks a value that instruction i reads, and all that it is a copy of.
func (an *Analysis) demand(v, i value) {
	an.worklist = append(an.worklist[:0], v, i)
	for len(an.worklist) > 0 {
		end := len(an.worklist) - 2
		v, i, an.worklist = an.worklist[end], an.worklist[end+1], an.worklist[:end]
		f, in := &an.Facts[v], an.At(v)
		isInLaterStatement := v < an.IR.Length && i < an.IR.Length && an.Facts[i].Statements > f.Statements && an.Facts[i].Position > f.Position
		if isInLaterStatement && !an.enclosesComma(i, min(an.statementStarts[f.Statements], an.statementStarts[an.Facts[i].Statements-1])) {
			f.outlives = true
		}
		if f.demanded {
			continue
		}
		f.demanded = true
		switch in.Op {
		case ir.Move:
			an.worklist = append(an.worklist, in.Args[0], v)
		case ir.Entry:
			an.noteVariable(in.Dest)
		case ir.Phi:
			an.demandInputs(v)
		}
	}
}

// enclosesComma recognises the outer call of `f((0, g)())`. The comma begins a statement, but what
// it is an operand of has a position before that, which is at comma in the source.
func (an *Analysis) enclosesComma(i value, comma int32) bool {
	in, next := an.At(i), an.Next(i+1)
	switch {
	case in.Op == ir.Move && next < an.IR.Length && an.Facts[next].Statements == an.Facts[i].Statements && an.At(next).Op != ir.Binary:
		return slices.Contains(an.At(next).Args, i) && an.enclosesComma(next, comma)
	case in.Op == ir.Binary && an.Is(an.IR.Root(in.Args[1]), ir.Convert, ir.String):
		return true
	case in.Op == ir.Binary && next < an.IR.Length && code.IsStore(an.At(next).Op) && an.Facts[next].Statements == an.Facts[i].Statements:
		// The operator of `+=` has no position of its own.
		return min(an.Facts[i].Position, an.Facts[next].Position) < comma
	case in.Op == code.Apply, in.Op == code.New, in.Op == code.SuperCall, in.Op == ir.Binary, in.Op == ir.Set, an.isIndexing(i):
		return an.Facts[i].Position < comma
	}
	return false
}

// isIndexing recognises `a[i]`, which no pattern loads like.
func (an *Analysis) isIndexing(i value) bool {
	return an.At(i).Op == ir.Get && an.Root(an.At(i).Args[1]).Op != ir.Constant && !an.Is(an.IR.Root(an.At(i).Args[1]), ir.Convert, ir.Name)
}

func (an *Analysis) demandInputs(phi value) {
	in := an.At(phi)
	if in.Dest == an.IR.Accumulator() {
		an.Facts[in.Target].Phi = phi
	} else {
		an.noteVariable(in.Dest)
	}
	for input, from := range an.IR.Inputs(phi) {
		if in.Dest == an.IR.Accumulator() && !an.isEdge(from, in.Target) {
			if an.At(from).Op == code.Switch {
				an.RetryPlain(from) // it was an expression
			}
			continue
		}
		an.worklist = append(an.worklist, input, phi)
		switch op := an.At(input).Op; {
		case in.Dest == an.IR.Accumulator() || op == ir.Phi || op == ir.Entry:
		case op == ir.Move && input < an.IR.Length && an.At(input).Mode != code.Bypassed:
			an.Facts[input].Stored = true
		case op != code.NewTarget:
			an.GiveUpAt(input, "a value of V8's own is used as a variable's")
		}
	}
}

func (an *Analysis) isEdge(from, to value) bool {
	in := an.At(from)
	return from == to-1 && in.Op.FallsThrough() || (in.Op == ir.Jump || in.Op == ir.Branch) && in.Target == to
}

func (an *Analysis) noteVariable(r ir.Register) {
	if r >= 0 && r < an.FirstTemporary {
		an.variableCount = max(an.variableCount, r+1)
	}
}

// weighStores looks for stores that V8 makes only to variables.
func (an *Analysis) weighStores() {
	for r := an.variableCount; r < an.FirstTemporary; r++ {
		counts := &an.registers[r]
		counts.outliving, counts.shortLived = 0, 0
		for _, i := range an.IR.Writes(r) {
			in := an.At(i)
			if in.Op != ir.Move || in.Dest != r || an.isOwnCopy(i) {
				continue
			}
			source := an.At(in.Args[0])
			switch f := &an.Facts[i]; {
			case !f.demanded && !an.WasRead[i] && an.isDeadVariable(i),
				source.Op == code.Element && source.Mode != ir.Hole, source.Op == code.ObjectRest, an.IsConstant(i, ir.Hole), an.isDeclaration(i), an.stepsItself(i),
				an.Root(i).Op == code.Each && in.Args[0] == i-1 && source.Op == ir.Move && an.isOwnCopy(i-1):
				an.noteVariable(r)
			case f.outlives:
				counts.outliving++
			case f.demanded:
				counts.shortLived++
			}
		}
		if counts.outliving > 0 && counts.shortLived == 0 {
			an.noteVariable(r)
		}
	}
}

// isDeadVariable tells a store that nothing reads from the copies that V8 makes just in case.
func (an *Analysis) isDeadVariable(i value) bool {
	if after := an.Next(i + 1); after < an.IR.Length && an.Facts[after].Statements == an.Facts[i].Statements {
		in := an.At(after)
		if (in.Op == ir.Set || in.Op == ir.StoreGlobal || in.Op == ir.StoreLookup) && an.Same(in.Args[len(in.Args)-1], i) {
			return false
		}
	}
	source := an.At(an.At(i).Args[0])
	return source.Dest == an.IR.Accumulator() && source.Op != ir.Move || an.Root(i).Op == code.Class && an.IR.Root(i) < i
}

// stepsItself recognises the store of `x++`.
func (an *Analysis) stepsItself(store value) bool {
	step := an.At(store).Args[0]
	if !an.isStep(step) {
		return false
	}
	_, operand := an.stepped(step)
	writes := an.IR.Writes(an.At(store).Dest)
	k, _ := slices.BinarySearch(writes, store)
	return k > 0 && an.Same(writes[k-1], operand)
}

func (an *Analysis) isDeclaration(v value) bool {
	function := an.ClosureOf(v)
	return function >= 0 && an.Infos[function].Syntax == heap.DeclarationSyntax
}

// isOwnCopy recognises a move to one of the variables that V8 adds to the source's.
func (an *Analysis) isOwnCopy(i value) bool {
	v := an.IR.Root(i)
	switch in := an.At(v); in.Op {
	case code.Hidden, ir.Nop, ir.NewContext, ir.PushContext, code.PrivateName, ir.Exception:
		return true
	case ir.Entry:
		return in.Dest == an.IR.Closure()
	case code.Class:
		// Older versions keep a register for the name inside a class, and then store the one outside.
		after := an.Next(i + 1)
		return i > v && an.At(i).Dest != an.IR.Accumulator() && (an.Is(after, ir.StoreSlot, ir.Plain) || an.Is(after, ir.StoreCell, ir.Plain)) &&
			an.Same(an.At(after).Args[1], v)
	case ir.Rest, code.Namespace:
		return i == v+1
	case code.Each:
		// The value goes to the loop's variable by way of another.
		after := an.At(i + 1)
		return after.Op == ir.Move && after.Dest >= 0 && after.Dest < an.FirstTemporary && an.Same(i+1, v) && an.At(an.At(i).Args[0]).Dest >= an.FirstTemporary
	}
	return false
}

func (an *Analysis) isVariableStore(i value) bool {
	r := an.At(i).Dest
	isParameter := r >= an.IR.Receiver() && r < an.IR.Closure()
	return isParameter || r >= 0 && r < an.variableCount && !an.isOwnCopy(i)
}

// HoldsVariable reports whether reading a value is reading a variable in a register.
func (an *Analysis) HoldsVariable(v value) bool {
	switch in := an.At(v); in.Op {
	case ir.Phi:
		return in.Dest != an.IR.Accumulator()
	case ir.Entry:
		return in.Dest < an.variableCount || in.Dest > an.IR.Receiver() && in.Dest < an.IR.Closure()
	}
	return an.Facts[v].Stored
}
