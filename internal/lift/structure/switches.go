package structure

import (
	"slices"

	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/code"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/idioms"
)

func (b *Builder) buildSwitch(i, limit value, operands []*node, start value) value {
	cases := b.found.Switches[i]
	for _, r := range b.values.Operands(i)[1:] {
		if !b.built[r.Value].inlined {
			b.RetryPlain(i)
		}
	}
	if table := value(b.At(i).A); table != ir.None && b.top() != nil && b.top().start > table {
		// What comes after the table is not for the values that are in it.
		b.RetryPlain(i)
	}
	end := b.endOfSwitch(i, cases, min(limit, b.values.Facts[i].Horizon))
	n := b.Make(ast.Switch, b.Offset(i), operands[0])
	for k, c := range cases {
		var test *node
		switch {
		case c.Operand > 0:
			test = operands[c.Operand]
		case c.Operand == 0:
			test = b.Number(float64(c.Number), n.Origin.Offset)
		case c.Body == end:
			continue
		}
		next := end
		if k+1 < len(cases) {
			next = cases[k+1].Body
		}
		if next > end {
			b.RetryPlain(i)
			b.GiveUpAt(i, "the cases do not lie within the switch")
		}
		list, reached := b.buildList(c.Body, next, next < end)
		if k+1 == len(cases) {
			end = reached
		}
		if first := slices.IndexFunc(list, isUsing); first >= 0 {
			if slices.ContainsFunc(list[:first], draft.NeedsItsScope) {
				list = append(list[:first:first], b.Block(list[first:]))
			} else {
				list = []*node{b.Block(list)}
			}
		}
		if isIdle := test == nil && len(list) == 0 && k+1 == len(cases) && k > 0; !isIdle {
			n.Append(b.Make(ast.Case, b.Offset(c.Body), test, b.Block(list)))
		}
	}
	b.pushStatement(b.breakable(n, end), start)
	return end
}

// beginsScope reports whether a switch is all that a scope holds, but for the functions that it declares.
func (b *Builder) beginsScope(i value) bool {
	isOther := func(it item) bool { return it.kind != statementItem || !draft.IsFunctionDeclaration(it.node) }
	discriminant := b.values.Operands(i)[0].Value
	return b.regionFrom > 0 && b.At(b.regionFrom-1).Op == code.Scope && !slices.ContainsFunc(b.stack[b.base:], isOther) &&
		(discriminant < b.regionFrom || discriminant >= b.IR.Length || b.HasLongSwitches)
}

// endOfDeadZones goes on from end, past the last use of each register that a switch's cases declare and
// that V8 checks.
func (b *Builder) endOfDeadZones(start, end value) value {
	for i := start; i < end; i++ {
		if f, r := b.values.Facts[i], b.At(i).Dest; f.Stored && f.First && b.Local(b.values.VariableIn(r)).HasDeadZone {
			writes := b.IR.Writes(r)
			end = max(end, b.Local(b.values.VariableIn(r)).LastRead+1, writes[len(writes)-1]+1)
		}
	}
	for b.HasPositions() && end < b.IR.Length && !b.values.Facts[end].Begins && !b.At(end).Joins {
		end++
	}
	return end
}

func isUsing(statement *node) bool {
	a := draft.Assignment(statement)
	return a != nil && a.Value().Kind == draft.Using || statement.Is(ast.Expression) && statement.Value().Kind == draft.Using
}

// endOfSwitch goes by the breaks. Without any, what follows the last label is as well after the switch.
func (b *Builder) endOfSwitch(i value, cases []idioms.Case, limit value) value {
	final := cases[len(cases)-1]
	end, beforeFinal := limit+1, final.Body
	for _, c := range cases {
		if c.Body < final.Body {
			beforeFinal = c.Body
		}
	}
	for k := i + 1; k < final.Body; k++ {
		in := b.At(k)
		mayFallThrough := b.HasLongSwitches && in.Target == final.Body && k >= beforeFinal
		if in.Op == ir.Jump && in.Target >= final.Body && b.values.Facts[k].Carried == 0 && !mayFallThrough {
			end = min(end, in.Target)
		}
	}
	switch {
	case end <= limit:
		return end
	case b.beginsScope(i) && b.At(b.regionFrom-1).Target == limit:
		return limit
	case b.HasLongSwitches:
		return min(b.endOfDeadZones(i, final.Body), limit)
	case final.Operand < 0 && (len(cases) < 2 || cases[len(cases)-2].Body != final.Body):
		return min(final.Body, limit)
	}
	return b.endOfExit(final.Body, limit, shortExit)
}
