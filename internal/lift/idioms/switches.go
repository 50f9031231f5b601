package idioms

import (
	"cmp"
	"slices"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/base/grow"
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/lift/code"
)

// findSwitches recognises a table, or a run of comparisons with one value, that ends in a jump.
func (fi *Finder) findSwitches() {
	var compares map[value][]value
	var tables map[value]value
	for i := range fi.IR.Length {
		switch in := fi.At(i); {
		case in.Op == ir.Switch:
			if tag, ok := fi.findTable(i); ok {
				if tables == nil {
					tables = map[value]value{}
				}
				tables[tag] = i
				fi.findSwitch(tag, nil, i, tables)
			}
		case fi.isCaseTest(i):
			if compares == nil {
				compares = map[value][]value{}
			}
			tag := fi.IR.Root(fi.Root(in.Args[0]).Args[0])
			compares[tag] = append(compares[tag], i)
			fi.findSwitch(tag, compares[tag], i, tables)
		}
	}
}

func (fi *Finder) isCaseTest(i value) bool {
	in := fi.At(i)
	return in.Op == ir.Branch && in.Mode == ir.True && !in.Not && fi.Is(fi.IR.Root(in.Args[0]), ir.Binary, ir.StrictEqual) &&
		fi.Previous(i) == fi.IR.Root(in.Args[0]) && fi.At(in.Args[0]).Op != ir.Move
}

// findTable takes out the tests that a value is a small integer, and leaves the value as the table's operand.
func (fi *Finder) findTable(i value) (tag value, ok bool) {
	start := i
	for steps := 0; steps < 12 && start >= 0 && !fi.Is(start, ir.Test, ir.TypeOf); steps++ {
		start = fi.Previous(start)
	}
	m := fi.match(max(start, 0))
	test := m.op(ir.Test, ir.TypeOf)
	tag = m.arg(test, 0)
	guard := func(test value) { m.require(fi.Next(m.branch(ir.True, test, false)) == fi.Next(i+1)) }
	guard(test)
	guard(m.op(ir.Binary, ir.GreaterOrEqual, tag))
	guard(m.op(ir.Binary, ir.LessOrEqual, tag))
	integer := m.op(ir.Binary, ir.BitOr, tag)
	guard(m.op(ir.Binary, ir.StrictEqual, tag, integer))
	m.require(m.op(ir.Switch, ir.Plain, integer) == i)
	if m.pos = i; !m.collapse() {
		return tag, false
	}
	fi.At(i).Args[0] = tag
	return fi.IR.Root(tag), true
}

// findSwitch makes a switch of the tests up to last, if a jump follows it.
func (fi *Finder) findSwitch(tag value, compares []value, last value, tables map[value]value) {
	jump := last + 1
	for jump < fi.IR.Length && fi.keepsDiscriminant(jump, tag) {
		jump++
	}
	if !fi.Is(jump, ir.Jump, ir.Plain) || fi.Plain[jump] || fi.IsPlainForm {
		return
	}
	first := len(compares)
	for limit := fi.IR.Length; first > 0; first-- {
		branch := fi.At(compares[first-1])
		if branch.Op != ir.Branch || branch.Target <= jump || branch.Target > limit {
			break
		}
		limit = branch.Target
	}
	compares = compares[first:]
	var cases []Case
	var discriminant value
	table, hasTable := tables[tag]
	if hasTable = hasTable && fi.leadsPast(table, jump); hasTable {
		compares = slices.DeleteFunc(slices.Clone(compares), func(branch value) bool { return branch < table })
		discriminant = fi.At(table).Args[0]
		for number, target := range fi.IR.Cases(table) {
			if target > jump {
				cases = append(cases, Case{target, 0, number})
			}
		}
	} else if len(compares) == 0 || fi.isPlainCondition(compares, jump) {
		return
	} else {
		discriminant = fi.Root(fi.At(compares[0]).Args[0]).Args[0]
	}
	for k, branch := range compares {
		cases = append(cases, Case{fi.At(branch).Target, k + 1, 0})
	}
	cases = append(cases, Case{fi.At(jump).Target, -1, 0})
	slices.SortStableFunc(cases, func(x, y Case) int { return cmp.Compare(x.Body, y.Body) })
	if fi.Next(cases[0].Body) != fi.Next(jump+1) {
		return
	}
	args := []value{discriminant}
	decided := ir.None
	if hasTable {
		decided = table
		fi.Erase(table)
		grow.Put(&fi.found.SkipsTo, table, jump)
	}
	for _, branch := range compares {
		test := fi.IR.Root(fi.At(branch).Args[0])
		fi.Become(test, code.Case, fi.At(test).Args[1]).A = int32(decided)
		fi.Erase(branch)
		grow.Put(&fi.found.SkipsTo, branch, jump)
		args = append(args, test)
	}
	if fi.found.Switches == nil {
		fi.found.Switches = map[value][]Case{}
	}
	fi.found.Switches[jump] = cases
	fi.Become(jump, code.Switch, args...).A = int32(decided)
}

// keepsDiscriminant recognises the moves with which V8 has the value ready for a case that never comes.
func (fi *Finder) keepsDiscriminant(i, tag value) bool {
	in := fi.At(i)
	isTemporary := in.Dest >= fi.FirstTemporary && in.Dest < fi.IR.Locals
	return in.Op == ir.Move && (isTemporary || in.Dest == fi.IR.Accumulator() && fi.Same(i, tag))
}

// leadsPast reports whether a table's cases all come after a jump, so that both are of one switch.
func (fi *Finder) leadsPast(table, jump value) bool {
	if fi.At(table).Op != ir.Switch {
		return false
	}
	for _, target := range fi.IR.Cases(table) {
		if isGap := target == table+1; target <= jump && !isGap {
			return false
		}
	}
	return true
}

// isPlainCondition tells `if (a !== 1) break` from a switch, for which V8 copies the discriminant.
func (fi *Finder) isPlainCondition(compares []value, jump value) bool {
	first, last := compares[0], compares[len(compares)-1]
	if fi.At(last).Target != jump+1 {
		return false
	}
	test := fi.IR.Root(fi.At(first).Args[0])
	for i := test + 1; i < first; i++ {
		if fi.At(i).Op == ir.Move && fi.Same(i, fi.At(test).Args[0]) {
			return false
		}
	}
	if len(compares) > 1 && fi.lacksPosition(jump) {
		return false
	}
	return len(compares) == 1 || fi.At(fi.At(test).Args[0]).Dest < fi.FirstTemporary || fi.At(fi.At(test).Args[0]).Dest > fi.IR.Locals
}

// lacksPosition reports whether a jump is certainly no `break` or `continue` of the source's.
func (fi *Finder) lacksPosition(jump value) bool {
	positions := fi.Positions
	_, found := slices.BinarySearchFunc(positions, fi.Offset(jump), func(p decode.SourcePosition, offset int32) int { return cmp.Compare(p.Offset, offset) })
	return len(positions) > 0 && !found
}
