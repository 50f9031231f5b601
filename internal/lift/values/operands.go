package values

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/idioms"
)

// Ref is an operand, followed through V8's temporaries to a variable or to the instruction that made it.
type Ref struct {
	Value value
	// A variable has the value just before instruction at. If it has lost it where the
	// text would read it, pinning via keeps the value.
	At, Via value
}

// IsLeaf reports whether a value can be written wherever it is used, having no effect of its own.
func (an *Analysis) IsLeaf(v value) bool {
	switch an.At(v).Op {
	case ir.Constant, ir.Entry, ir.Exception, ir.Arguments, ir.Rest, ir.TemplateObject, code.This, code.NewTarget, code.PrivateName, code.Namespace, code.Reread:
		return true
	}
	return an.HoldsVariable(v)
}

// resolveOperands finds what each instruction reads, and counts the uses of each value. A store
// stands for its value from then on, so that most values are left with one use.
func (an *Analysis) resolveOperands() {
	an.Refs, an.targets, an.skipped = an.Refs[:0], an.targets[:0], an.skipped[:0]
	var checkedUntil map[*ast.Variable]value
	nextRegion := 0
	for i := range an.IR.Length {
		isTarget := false
		for ; len(an.targets) > 0 && an.targets[len(an.targets)-1] <= i; an.targets = an.targets[:len(an.targets)-1] {
			isTarget = true
		}
		for len(an.skipped) > 0 && an.skipped[len(an.skipped)-1] <= i {
			an.skipped = an.skipped[:len(an.skipped)-1]
		}
		f, in := &an.Facts[i], an.At(i)
		if f.Phi != 0 {
			an.resolveJoin(i, isTarget)
		}
		if f.Horizon = an.IR.Length; len(an.targets) > 0 {
			f.Horizon = an.targets[len(an.targets)-1]
		}
		for ; nextRegion < len(an.found.Regions) && an.found.Regions[nextRegion].Start <= i; nextRegion++ {
			if r := an.found.Regions[nextRegion]; r.Kind != idioms.LoopRegion {
				an.leadsTo(r.Middle)
			}
		}
		if code.IsSilent(in.Op) && !f.Stored {
			an.noteSkip(i)
			continue
		}
		an.resolveInstruction(i)
		switch variable := an.accessed(i); {
		case variable == nil:
		case f.checked || in.Op == ir.CheckInitialized:
			grow.Put(&checkedUntil, variable, max(an.horizon(), checkedUntil[variable]))
		case in.Op != ir.LoadSlot && in.Op != ir.LoadCell:
			f.First = checkedUntil[variable] <= i || an.isOnlyStore(in)
		}
		an.noteSkip(i)
	}
}

// noteSkip keeps what is learnt in the part that `?.`, `??=` or a case may skip from holding after it.
func (an *Analysis) noteSkip(i value) {
	if op := an.At(i).Op; op != ir.Nop && op != code.Optional {
		return
	}
	if end := max(an.skipsTo[i], an.found.SkipsTo[i]); end > 0 {
		an.skipped = append(an.skipped, end+1)
	}
}

// isOnlyStore reports whether a store is to a variable that cannot be assigned to.
func (an *Analysis) isOnlyStore(store *ir.Instruction) bool {
	variable, _ := ir.VariableOf(store)
	return variable.Mode == heap.Const || code.Disposables[an.Root(store.Args[len(store.Args)-1]).Name] != ast.NoOp
}

// leadsTo notes a jump. The targets that are still ahead are kept with the nearest last.
func (an *Analysis) leadsTo(target value) {
	k := len(an.targets)
	if k > 0 && an.targets[k-1] < target {
		k, _ = slices.BinarySearchFunc(an.targets, target, func(x, target value) int { return cmp.Compare(target, x) })
	}
	if k == len(an.targets) && (k == 0 || an.targets[k-1] != target) || k < len(an.targets) && an.targets[k] != target {
		an.targets = slices.Insert(an.targets, k, target)
	}
}

// horizon is the nearest instruction that may be reached without the current one.
func (an *Analysis) horizon() value {
	nearest := an.IR.Length
	if len(an.targets) > 0 {
		nearest = an.targets[len(an.targets)-1]
	}
	if len(an.skipped) > 0 {
		nearest = min(nearest, an.skipped[len(an.skipped)-1])
	}
	return nearest
}

// resolveJoin finds what the instruction before gives the accumulator's Phi.
func (an *Analysis) resolveJoin(i value, isTarget bool) {
	f := &an.Facts[i]
	for input, from := range an.IR.Inputs(f.Phi) {
		if from >= i {
			an.GiveUpAt(i, "a value is carried around the loop")
		}
		if from != i-1 || !an.At(from).Op.FallsThrough() {
			continue
		}
		if !isTarget {
			an.Forward(f.Phi, input)
			f.Phi = 0
			return
		}
		an.addRef(input, i-1, i)
		f.Falls = int32(len(an.Refs))
		return
	}
}

func (an *Analysis) resolveInstruction(i value) {
	f, in := &an.Facts[i], an.At(i)
	f.Refs = int32(len(an.Refs))
	args := in.Args
	switch {
	case f.Done:
		an.standFor(an.Direct(args[0]), i)
		args = nil
	case in.Op == ir.LoadSlot || in.Op == ir.LoadCell || in.Op == ir.LoadGlobal || in.Op == ir.LoadLookup:
		args = nil
	case in.Op == ir.StoreSlot || in.Op == ir.StoreCell || in.Op == ir.StoreGlobal || in.Op == ir.StoreLookup:
		args = args[1:]
	case in.Op == ir.CheckInitialized:
		args = args[:1]
	}
	for _, arg := range args {
		an.addRef(arg, i, i)
	}
	f.RefsEnd = int32(len(an.Refs))
	if len(args) > 0 {
		an.noteAlias(i, args)
	}
	switch in.Op {
	case ir.Jump, ir.Branch:
		if an.leadsTo(in.Target); an.Facts[in.Target].Phi != 0 && (in.Op == ir.Jump || !an.CarriesTested(i)) {
			an.addRef(in.Acc, i, i)
			f.Carried = int32(len(an.Refs))
		}
	case code.CoalesceTest:
		an.leadsTo(in.Target)
		an.leadsTo(value(in.A))
	case code.ForOf, code.ForIn:
		an.leadsTo(in.Target)
	case code.Switch:
		for _, c := range slices.Backward(an.found.Switches[i]) {
			an.leadsTo(c.Body)
		}
	case ir.SetPrototypeProperties, ir.Switch:
		an.Facts[an.Refs[f.Refs].Value].NeedsVariable = true
	case ir.LoadSlot:
		if variable := an.SlotVariable(in); variable.Name == "" {
			an.Local(variable).Uses++
		}
	}
}

// CarriesTested reports whether a branch takes the value that it tests to its target, as `||` does.
func (an *Analysis) CarriesTested(i value) bool {
	in := an.At(i)
	return in.Op == ir.Branch && an.Facts[in.Target].Phi != 0 && len(in.Args) == 1 && an.Same(in.Acc, in.Args[0])
}

// noteAlias lets an instruction that gives back one of its operands stand for it.
func (an *Analysis) noteAlias(i value, args []value) {
	k, in := len(args)-1, an.At(i)
	switch in.Op {
	case ir.Move:
		if !an.HoldsVariable(args[0]) && (an.At(args[0]).Op != code.This || args[0] < an.IR.Length) {
			an.standFor(args[0], i)
		}
	case ir.StoreSlot, ir.StoreCell, ir.StoreGlobal, ir.StoreLookup, ir.Set, code.SetSuper, code.Pattern:
	case ir.Define, ir.DefineElement, code.Append, code.Prototype, code.Accessors, code.SpreadInto:
		k = 0
	default:
		return
	}
	v := an.Refs[an.Facts[i].Refs+int32(k)].Value
	isLoadedConstant := an.At(v).Op == ir.Constant && v < an.IR.Length && !an.IsConstant(v, ir.Hole)
	hasOwnName := an.HoldsVariable(v) || an.At(v).Op == code.This || an.At(v).Op == ir.Entry
	if !an.IsLeaf(v) || isLoadedConstant || in.Op == ir.Move && !hasOwnName {
		an.standFor(v, i)
		if origin := an.Direct(args[k]); !an.HoldsVariable(origin) {
			an.standFor(origin, i)
		}
	}
}

func (an *Analysis) standFor(v, i value) {
	if !an.Pinned[v] || an.At(v).Op == ir.Move {
		an.Facts[v].alias, an.Facts[v].until = i, an.horizon()
	}
}

// addRef resolves an operand of instruction i, which is read just before instruction at.
func (an *Analysis) addRef(v, i, at value) {
	r := Ref{At: at, Via: ir.None}
	for {
		f, in := &an.Facts[v], an.At(v)
		if i < f.until && f.alias <= i && f.alias != v && (f.alias < i || at > i) {
			r.At, r.Via, v = f.alias+1, v, f.alias
		} else if in.Op == ir.Move && !f.Stored {
			if v < an.IR.Length {
				r.At, r.Via = v, v
			}
			v = in.Args[0]
		} else {
			break
		}
	}
	r.Value = v
	an.Refs = append(an.Refs, r)
	if an.Facts[v].Uses++; an.HoldsVariable(v) && an.At(v).Dest != ir.NoRegister {
		an.registers[an.At(v).Dest].uses++
		an.registers[an.At(v).Dest].lastRead = i
	}
}

// accessed returns the variable that an instruction checks, loads with a check, or stores.
func (an *Analysis) accessed(i value) *ast.Variable {
	switch f, in := &an.Facts[i], an.At(i); {
	case in.Op == ir.StoreSlot || in.Op == ir.StoreCell:
		if !an.IsConstant(in.Args[1], ir.Hole) {
			return an.SlotVariable(in)
		}
	case in.Op == ir.LoadSlot || in.Op == ir.LoadCell:
		if f.checked {
			return an.SlotVariable(in)
		}
	case in.Op == ir.CheckInitialized:
		if v := an.Refs[f.Refs].Value; an.HoldsVariable(v) && an.At(v).Dest != an.IR.Receiver() {
			variable := an.RegisterVariable(v)
			an.Local(variable).HasDeadZone = true
			an.SetName(variable, an.Heap.Constant(an.IR.Constant(in.Args[1])))
			return variable
		}
	case in.Op == ir.Move && in.Dest != an.IR.Receiver() && !an.IsConstant(i, ir.Hole):
		return an.RegisterVariable(i)
	}
	return nil
}
