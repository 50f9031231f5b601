package lift

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
)

// ref is an operand, followed through V8's temporaries to a variable or to the instruction that made it.
type ref struct {
	value value
	// A variable has the value just before instruction at. If it has lost it where the
	// text would read it, pinning via keeps the value.
	at, via value
}

// isLeaf reports whether a value can be written wherever it is used, having no effect of its own.
func (b *builder) isLeaf(v value) bool {
	switch b.at(v).Op {
	case ir.Constant, ir.Entry, ir.Exception, ir.Arguments, ir.Rest, ir.TemplateObject, opThis, opNewTarget, opPrivateName, opNamespace, opReread:
		return true
	}
	return b.holdsVariable(v)
}

// resolveOperands finds what each instruction reads, and counts the uses of each value. A store
// stands for its value from then on, so that most values are left with one use.
func (b *builder) resolveOperands() {
	b.findLoops()
	b.refs, b.targets, b.skipped = b.refs[:0], b.targets[:0], b.skipped[:0]
	var checkedUntil map[*ast.Variable]value
	nextRegion := 0
	for i := range b.f.Length {
		isTarget := false
		for ; len(b.targets) > 0 && b.targets[len(b.targets)-1] <= i; b.targets = b.targets[:len(b.targets)-1] {
			isTarget = true
		}
		for len(b.skipped) > 0 && b.skipped[len(b.skipped)-1] <= i {
			b.skipped = b.skipped[:len(b.skipped)-1]
		}
		f, in := &b.facts[i], b.at(i)
		if f.phi != 0 {
			b.resolveJoin(i, isTarget)
		}
		if f.horizon = b.f.Length; len(b.targets) > 0 {
			f.horizon = b.targets[len(b.targets)-1]
		}
		for ; nextRegion < len(b.regions) && b.regions[nextRegion].start <= i; nextRegion++ {
			if r := b.regions[nextRegion]; r.kind != loopRegion {
				b.leadsTo(r.middle)
			}
		}
		if isSilent(in.Op) && !f.stored {
			b.noteSkip(i)
			continue
		}
		b.resolveInstruction(i)
		switch variable := b.accessed(i); {
		case variable == nil:
		case f.checked || in.Op == ir.CheckInitialized:
			put(&checkedUntil, variable, max(b.horizon(), checkedUntil[variable]))
		case in.Op != ir.LoadSlot && in.Op != ir.LoadCell:
			f.first = checkedUntil[variable] <= i || b.isOnlyStore(in)
		}
		b.noteSkip(i)
	}
}

// noteSkip keeps what is learnt in the part that `?.` or `??=` may skip from holding after it.
func (b *builder) noteSkip(i value) {
	if op := b.at(i).Op; op != ir.Nop && op != opOptional {
		return
	}
	if end, skips := b.skipsTo[i]; skips {
		b.skipped = append(b.skipped, end+1)
	}
}

// isOnlyStore reports whether a store is to a variable that cannot be assigned to.
func (b *builder) isOnlyStore(store *ir.Instruction) bool {
	variable, _ := ir.VariableOf(store)
	return variable.Mode == heap.Const || disposables[b.root(store.Args[len(store.Args)-1]).Name] != ast.NoOp
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (b *builder) findLoops() {
	for _, loop := range b.f.Loops {
		if b.at(loop.Tail).Op == ir.JumpBack {
			b.regions = append(b.regions, region{loopRegion, loop.Head, loop.Tail, loop.Tail + 1, ir.None})
		}
	}
	slices.SortStableFunc(b.regions, func(x, y region) int {
		return cmp.Or(cmp.Compare(x.start, y.start), cmp.Compare(y.middle, x.middle))
	})
}

// leadsTo notes a jump. The targets that are still ahead are kept with the nearest last.
func (b *builder) leadsTo(target value) {
	k := len(b.targets)
	if k > 0 && b.targets[k-1] < target {
		k, _ = slices.BinarySearchFunc(b.targets, target, func(x, target value) int { return cmp.Compare(target, x) })
	}
	if k == len(b.targets) && (k == 0 || b.targets[k-1] != target) || k < len(b.targets) && b.targets[k] != target {
		b.targets = slices.Insert(b.targets, k, target)
	}
}

// horizon is the nearest instruction that may be reached without the current one.
func (b *builder) horizon() value {
	nearest := b.f.Length
	if len(b.targets) > 0 {
		nearest = b.targets[len(b.targets)-1]
	}
	if len(b.skipped) > 0 {
		nearest = min(nearest, b.skipped[len(b.skipped)-1])
	}
	return nearest
}

// resolveJoin finds what the instruction before gives the accumulator's Phi.
func (b *builder) resolveJoin(i value, isTarget bool) {
	f := &b.facts[i]
	for input, from := range b.f.Inputs(f.phi) {
		if from >= i {
			b.giveUpAt(i, "a value is carried around the loop")
		}
		if from != i-1 || !b.at(from).Op.FallsThrough() {
			continue
		}
		if !isTarget {
			b.forward(f.phi, input)
			f.phi = 0
			return
		}
		b.addRef(input, i-1, i)
		f.falls = int32(len(b.refs))
		return
	}
}

func (b *builder) resolveInstruction(i value) {
	f, in := &b.facts[i], b.at(i)
	f.refs = int32(len(b.refs))
	args := in.Args
	switch {
	case f.done:
		b.standFor(b.direct(args[0]), i)
		args = nil
	case in.Op == ir.LoadSlot || in.Op == ir.LoadCell || in.Op == ir.LoadGlobal || in.Op == ir.LoadLookup:
		args = nil
	case in.Op == ir.StoreSlot || in.Op == ir.StoreCell || in.Op == ir.StoreGlobal || in.Op == ir.StoreLookup:
		args = args[1:]
	case in.Op == ir.CheckInitialized:
		args = args[:1]
	}
	for _, arg := range args {
		b.addRef(arg, i, i)
	}
	f.refsEnd = int32(len(b.refs))
	if len(args) > 0 {
		b.noteAlias(i, args)
	}
	switch in.Op {
	case ir.Jump, ir.Branch:
		if b.leadsTo(in.Target); b.facts[in.Target].phi != 0 && (in.Op == ir.Jump || !b.carriesTested(i)) {
			b.addRef(in.Acc, i, i)
			f.carried = int32(len(b.refs))
		}
	case opCoalesceTest:
		b.leadsTo(in.Target)
		b.leadsTo(value(in.A))
	case opForOf, opForIn:
		b.leadsTo(in.Target)
	case opSwitch:
		for _, c := range slices.Backward(b.switches[i]) {
			b.leadsTo(c.body)
		}
	case ir.SetPrototypeProperties, ir.Switch:
		b.facts[b.refs[f.refs].value].spilled = true
	case ir.LoadSlot:
		if variable := b.slotVariable(in); variable.Name == "" {
			b.local(variable).uses++
		}
	}
}

func (b *builder) carriesTested(i value) bool {
	in := b.at(i)
	return in.Op == ir.Branch && b.facts[in.Target].phi != 0 && len(in.Args) == 1 && b.same(in.Acc, in.Args[0])
}

// noteAlias lets an instruction that gives back one of its operands stand for it.
func (b *builder) noteAlias(i value, args []value) {
	k, in := len(args)-1, b.at(i)
	switch in.Op {
	case ir.Move:
		if !b.holdsVariable(args[0]) && (b.at(args[0]).Op != opThis || args[0] < b.f.Length) {
			b.standFor(args[0], i)
		}
	case ir.StoreSlot, ir.StoreCell, ir.StoreGlobal, ir.StoreLookup, ir.Set, opSetSuper, opPattern:
	case ir.Define, ir.DefineElement, opAppend, opPrototype, opAccessors, opSpreadInto:
		k = 0
	default:
		return
	}
	v := b.refs[b.facts[i].refs+int32(k)].value
	if !b.isLeaf(v) || b.at(v).Op == ir.Constant && v < b.f.Length && !b.isConstant(v, ir.Hole) || in.Op == ir.Move && !b.holdsVariable(v) && b.at(v).Op != opThis && b.at(v).Op != ir.Entry {
		b.standFor(v, i)
		if origin := b.direct(args[k]); !b.holdsVariable(origin) {
			b.standFor(origin, i)
		}
	}
}

func (b *builder) standFor(v, i value) {
	if !b.pinned[v] || b.at(v).Op == ir.Move {
		b.facts[v].alias, b.facts[v].until = i, b.horizon()
	}
}

// addRef resolves an operand of instruction i, which is read just before instruction at.
func (b *builder) addRef(v, i, at value) {
	r := ref{at: at, via: ir.None}
	for {
		f, in := &b.facts[v], b.at(v)
		if i < f.until && f.alias <= i && f.alias != v && (f.alias < i || at > i) {
			r.at, r.via, v = f.alias+1, v, f.alias
		} else if in.Op == ir.Move && !f.stored {
			if v < b.f.Length {
				r.at, r.via = v, v
			}
			v = in.Args[0]
		} else {
			break
		}
	}
	r.value = v
	b.refs = append(b.refs, r)
	if b.facts[v].uses++; b.holdsVariable(v) && b.at(v).Dest != ir.NoRegister {
		b.registers[b.at(v).Dest].uses++
		b.registers[b.at(v).Dest].lastUse = i
	}
}

// accessed returns the variable that an instruction checks, loads with a check, or stores.
func (b *builder) accessed(i value) *ast.Variable {
	switch f, in := &b.facts[i], b.at(i); {
	case in.Op == ir.StoreSlot || in.Op == ir.StoreCell:
		if !b.isConstant(in.Args[1], ir.Hole) {
			return b.slotVariable(in)
		}
	case in.Op == ir.LoadSlot || in.Op == ir.LoadCell:
		if f.checked {
			return b.slotVariable(in)
		}
	case in.Op == ir.CheckInitialized:
		if v := b.refs[f.refs].value; b.holdsVariable(v) && b.at(v).Dest != b.f.Receiver() {
			variable := b.registerVariable(v)
			b.local(variable).hasDeadZone = true
			b.name(variable, b.heap.Constant(b.f.Constant(in.Args[1])))
			return variable
		}
	case in.Op == ir.Move && in.Dest != b.f.Receiver() && !b.isConstant(i, ir.Hole):
		return b.registerVariable(i)
	}
	return nil
}
