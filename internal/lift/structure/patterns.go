package structure

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
)

func (b *Builder) buildArrayPattern(i value, source *node, start value) value {
	end := b.At(i).Target
	list, reached := b.buildList(i+1, end, true)
	pattern := b.Make(ast.ArrayPattern, b.Offset(i))
	for k := 0; k < len(list); k++ {
		var element *node
		statement := list[k]
		// What a member's object needs comes before the step, and stays with that object.
		for first := k; draft.IsExpressionStatement(statement, 4) && k+1 < len(list); {
			k++
			if a := draft.Assignment(list[k]); a != nil && a.Target().Kind == ast.Member && !draft.IsExpressionLike(a) {
				a.Target().SetObject(b.JoinExpressions(b.AppendExpressions(nil, b.Block(list[first:k])), a.Target().Object()))
			} else if !draft.IsExpressionStatement(list[k], 4) {
				reached = ir.None
			}
			statement = list[k]
		}
		target, ok := b.TargetOf(statement, func(n *node) bool {
			element = n
			return n.Kind == draft.Element
		})
		switch {
		case !ok || reached != end || draft.Last(pattern.Elements()).Is(ast.Spread):
			b.RetryPlain(i)
			return end
		case element.Has(draft.IsSkipped):
			target = b.Make(ast.Hole, element.Origin.Offset)
		case element.Has(draft.TakesRest):
			target = b.Make(ast.Spread, element.Origin.Offset, target)
		}
		pattern.Append(target)
	}
	b.pushValue(i, b.Assign(pattern, source, pattern.Origin.Offset), start)
	return end
}

// foldRest joins the rest element on top of the stack with the loads before it, whose keys it leaves out.
func (b *Builder) foldRest(rest value) {
	firstKey := value(b.At(rest).B)
	first := len(b.stack) - 1
	for first > b.base && (b.stack[first-1].start > firstKey || b.stack[first].start > firstKey && !b.values.IsLeaf(firstKey)) {
		first--
	}
	start, statement := b.stack[first].start, b.top().node
	b.stack = b.stack[:len(b.stack)-1]
	loads := b.statementsOf(b.stack[first:])
	b.stack = b.stack[:first]

	a := draft.Assignment(statement)
	source, pattern := a.Value().Operand(), b.Make(ast.ObjectPattern, a.Origin.Offset)
	isChecked := false
	for _, load := range loads {
		part, ok := b.TargetOf(load, func(n *node) bool {
			return draft.SameLeaf(n, source) || source.Kind.IsLiteral() && n.Kind == source.Kind
		})
		if ok && part.Kind == ast.ObjectPattern {
			isChecked = isChecked || len(part.Members()) == 0
			if pattern.Append(part.Members()...); source.Kind == ast.Identifier {
				b.Local(source.Var()).Uses--
			}
		} else if len(pattern.Members()) == 0 {
			b.pushStatement(load, start)
		} else {
			b.GiveUpAt(rest, "the properties before a rest element are not together")
		}
	}
	if len(pattern.Members()) != int(b.At(rest).A) {
		b.GiveUpAt(rest, "the properties before a rest element are not together")
	}
	if isChecked {
		draft.KeepCheck(pattern)
	}
	pattern.Append(b.Make(ast.Spread, a.Origin.Offset, a.Target()))
	a.SetTarget(pattern)
	a.SetValue(source)
	b.pushStatement(statement, start)
}
