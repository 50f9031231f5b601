package lift

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/bytecode/ir"
)

// switchCase is a case, in the order of the source.
type switchCase struct {
	body    value
	operand int   // of the opSwitch; 0 for an entry of a table, and -1 for the default
	number  int32 // in a table
}

// findSwitches recognises a table, or a run of comparisons with one value, that ends in a jump.
func (b *builder) findSwitches() {
	var compares map[value][]value
	var tables map[value]value
	for i := range b.f.Length {
		switch in := b.at(i); {
		case in.Op == ir.Switch:
			if tag, ok := b.findTable(i); ok {
				if tables == nil {
					tables = map[value]value{}
				}
				tables[tag] = i
				b.findSwitch(tag, nil, i, tables)
			}
		case b.isCaseTest(i):
			if compares == nil {
				compares = map[value][]value{}
			}
			tag := b.f.Root(b.root(in.Args[0]).Args[0])
			compares[tag] = append(compares[tag], i)
			b.findSwitch(tag, compares[tag], i, tables)
		}
	}
}

func (b *builder) isCaseTest(i value) bool {
	in := b.at(i)
	return in.Op == ir.Branch && in.Mode == ir.True && !in.Not && b.is(b.f.Root(in.Args[0]), ir.Binary, ir.StrictEqual) &&
		b.previous(i) == b.f.Root(in.Args[0]) && b.at(in.Args[0]).Op != ir.Move
}

// findTable takes out the tests that a value is a small integer, and leaves the value as the table's operand.
func (b *builder) findTable(i value) (tag value, ok bool) {
	start := i
	for steps := 0; steps < 12 && start >= 0 && !b.is(start, ir.Test, ir.TypeOf); steps++ {
		start = b.previous(start)
	}
	m := b.match(max(start, 0))
	test := m.op(ir.Test, ir.TypeOf)
	tag = m.arg(test, 0)
	guard := func(test value) { m.require(b.next(m.branch(ir.True, test, false)) == b.next(i+1)) }
	guard(test)
	guard(m.op(ir.Binary, ir.GreaterOrEqual, tag))
	guard(m.op(ir.Binary, ir.LessOrEqual, tag))
	integer := m.op(ir.Binary, ir.BitOr, tag)
	guard(m.op(ir.Binary, ir.StrictEqual, tag, integer))
	m.require(m.op(ir.Switch, ir.Plain, integer) == i)
	if m.pos = i; !m.collapse() {
		return tag, false
	}
	b.at(i).Args[0] = tag
	return b.f.Root(tag), true
}

// findSwitch makes a switch of the tests up to last, if a jump follows it.
func (b *builder) findSwitch(tag value, compares []value, last value, tables map[value]value) {
	jump := last + 1
	for jump < b.f.Length && b.keepsDiscriminant(jump, tag) {
		jump++
	}
	if !b.is(jump, ir.Jump, ir.Plain) || b.plain[jump] || b.isPlainForm {
		return
	}
	first := len(compares)
	for limit := b.f.Length; first > 0; first-- {
		branch := b.at(compares[first-1])
		if branch.Op != ir.Branch || branch.Target <= jump || branch.Target > limit {
			break
		}
		limit = branch.Target
	}
	compares = compares[first:]
	var cases []switchCase
	var discriminant value
	table, hasTable := tables[tag]
	if hasTable = hasTable && b.leadsPast(table, jump); hasTable {
		compares = slices.DeleteFunc(slices.Clone(compares), func(branch value) bool { return branch < table })
		discriminant = b.at(table).Args[0]
		for number, target := range b.f.Cases(table) {
			if target > jump {
				cases = append(cases, switchCase{target, 0, number})
			}
		}
	} else if len(compares) == 0 || b.isPlainCondition(compares, jump) {
		return
	} else {
		discriminant = b.root(b.at(compares[0]).Args[0]).Args[0]
	}
	for k, branch := range compares {
		cases = append(cases, switchCase{b.at(branch).Target, k + 1, 0})
	}
	cases = append(cases, switchCase{b.at(jump).Target, -1, 0})
	slices.SortStableFunc(cases, func(x, y switchCase) int { return cmp.Compare(x.body, y.body) })
	if b.next(cases[0].body) != b.next(jump+1) {
		return
	}
	args := []value{discriminant}
	decided := ir.None
	if hasTable {
		decided = table
		b.erase(table)
	}
	for _, branch := range compares {
		test := b.f.Root(b.at(branch).Args[0])
		b.become(test, opCase, b.at(test).Args[1]).A = int32(decided)
		b.erase(branch)
		args = append(args, test)
	}
	if b.switches == nil {
		b.switches = map[value][]switchCase{}
	}
	b.switches[jump] = cases
	b.become(jump, opSwitch, args...).A = int32(decided)
}

// keepsDiscriminant recognises the moves with which V8 has the value ready for a case that never comes.
func (b *builder) keepsDiscriminant(i, tag value) bool {
	in := b.at(i)
	isTemporary := in.Dest >= b.firstTemporary && in.Dest < b.f.Locals
	return in.Op == ir.Move && (isTemporary || in.Dest == b.f.Accumulator() && b.same(i, tag))
}

// leadsPast reports whether a table's cases all come after a jump, so that both are of one switch.
func (b *builder) leadsPast(table, jump value) bool {
	if b.at(table).Op != ir.Switch {
		return false
	}
	for _, target := range b.f.Cases(table) {
		if isGap := target == table+1; target <= jump && !isGap {
			return false
		}
	}
	return true
}

// isPlainCondition tells `if (a !== 1) break` from a switch, for which V8 copies the discriminant.
func (b *builder) isPlainCondition(compares []value, jump value) bool {
	first, last := compares[0], compares[len(compares)-1]
	if b.at(last).Target != jump+1 {
		return false
	}
	test := b.f.Root(b.at(first).Args[0])
	for i := test + 1; i < first; i++ {
		if b.at(i).Op == ir.Move && b.same(i, b.at(test).Args[0]) {
			return false
		}
	}
	if len(compares) > 1 && b.lacksPosition(jump) {
		return false
	}
	return len(compares) == 1 || b.at(b.at(test).Args[0]).Dest < b.firstTemporary || b.at(b.at(test).Args[0]).Dest > b.f.Locals
}

// lacksPosition reports whether a jump is certainly no `break` or `continue` of the source's.
func (b *builder) lacksPosition(jump value) bool {
	positions := b.positions
	_, found := slices.BinarySearchFunc(positions, b.offset(jump), func(p decode.SourcePosition, offset int32) int { return cmp.Compare(p.Offset, offset) })
	return len(positions) > 0 && !found
}
