// Package patterns reads the loads and tests that V8 makes of a pattern as that pattern again, where it
// takes the place of a variable: a parameter, a loop's or a catch clause's variable, or a temporary.
package patterns

import (
	"github.com/jscls/jscls/internal/bytecode/ir"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
	"github.com/jscls/jscls/internal/lift/values"
)

type (
	node  = ast.Node
	value = ir.Value
)

// Folder works on the statements of one function.
type Folder struct {
	*unit.Function
	values *values.Analysis
	tree   *draft.Tree
}

// NewFolder returns one for a function whose values are known.
func NewFolder(known *values.Analysis, tree *draft.Tree) Folder {
	return Folder{known.Function, known, tree}
}

// bindingOf reads the first statements as a pattern or a target that takes the place of a variable.
// That works if they hold all of its uses.
func (fo *Folder) bindingOf(v *ast.Variable, list []*node) (target *node, length int) {
	left := fo.Local(v).Uses
	for ; left > 0 && length < len(list); length++ {
		part, ok := fo.TargetOf(list[length], func(n *node) bool { return n.IsVariable(v) })
		if !ok {
			return nil, 0
		}
		if left--; part.Kind == ast.Default && list[length].Value().Kind != ast.Default && fo.readsTwice(list[length], v) {
			left--
		}
		switch {
		case target == nil:
			target = part
		case !canJoin(target, part):
			return nil, 0
		default:
			target = fo.Make(ast.ObjectPattern, target.Origin.Offset, draft.JoinPatterns(target, part)...)
		}
	}
	if left != 0 {
		return nil, 0
	}
	return target, length
}

// canJoin reports whether two targets can be one object pattern, whose rest would leave out no more keys.
func canJoin(first, second *node) bool {
	hasRest := func(pattern *node) bool { return draft.Last(pattern.Members()).Is(ast.Spread) }
	return first.Kind == ast.ObjectPattern && second.Kind == ast.ObjectPattern &&
		!hasRest(first) && (len(first.Members()) == 0 || !hasRest(second))
}

// readsTwice tells `v === undefined ? d : v` from a default that reads v once.
func (fo *Folder) readsTwice(statement *node, v *ast.Variable) bool {
	from := statement.Value()
	if from.Kind == ast.Assign {
		from = from.Value()
	}
	for ; !from.IsVariable(v); from = from.First() {
		if from.Kind == ast.Conditional {
			return true
		}
	}
	return false
}

// AbsorbBinding lets the statements at the start of a body take the place of its variable. What they
// assign to can be seen up to the instruction end.
func (fo *Folder) AbsorbBinding(variable, body *node, isHidden bool, end value) *node {
	if !isHidden || variable.Kind != ast.Identifier || variable.Var().Key.Kind == ast.Register && len(fo.IR.Writes(ir.Register(variable.Var().Key.Index))) > 1 {
		return variable
	}
	holder := body
	if len(body.Statements()) == 1 && body.Statements()[0].Kind == ast.Block {
		holder = body.Statements()[0]
	}
	target, length := fo.bindingOf(variable.Var(), holder.Statements())
	if length == 0 || target.Kind == ast.Default || variable.Var().Key.Kind == ast.Slot && !fo.declaresParameters(target) {
		return variable
	}
	if fo.isReadFrom(target, end) {
		return variable
	}
	holder.SetStatements(holder.Statements()[length:])
	fo.Local(variable.Var()).IsGone = true
	return target
}

// isReadFrom reports whether an instruction from one on reads a register that a pattern assigns to.
func (fo *Folder) isReadFrom(pattern *node, start value) (isRead bool) {
	ast.EachTarget(pattern, func(target *node) {
		isRead = isRead || target.Kind == ast.Identifier && draft.IsRegister(target.Var()) && fo.Local(target.Var()).LastRead >= start
	})
	return isRead
}

// declaresOnly reports whether all that a pattern assigns to can be declared by it.
func (fo *Folder) declaresOnly(pattern *node) (all bool) {
	all = true
	ast.EachTarget(pattern, func(target *node) {
		isLocal := target.Kind == ast.Identifier && draft.IsRegister(target.Var()) && target.Var().Key.Kind != ast.Parameter
		all = all && (target.Has(draft.Initializes) || isLocal && fo.isFirstStore(target))
	})
	return all
}

// isFirstStore reports whether nothing has written a register before.
func (fo *Folder) isFirstStore(target *node) bool {
	if target.Var().Key.Kind != ast.Register {
		return true
	}
	for _, write := range fo.IR.Writes(ir.Register(target.Var().Key.Index)) {
		if !fo.IsConstant(write, ir.Hole) {
			return fo.Offset(write) >= target.Origin.Offset
		}
	}
	return true
}

// FoldObjectPatterns gathers the loads that V8 makes of an object pattern.
func (fo *Folder) FoldObjectPatterns(list []*node) []*node {
	end := len(list)
	for k := len(list) - 1; k >= 0; k-- {
		statement := list[k]
		if end < len(list) && fo.foldKey(statement, list[end]) {
			continue
		}
		if a := draft.Assignment(statement); draft.IsTemporary(a.Target()) && fo.Local(a.Target().Var()).IsSingle {
			if target, length := fo.bindingOf(a.Target().Var(), list[end:]); length > 0 && target.Kind == ast.ObjectPattern {
				a.SetTarget(target)
				end = end + length
			}
		}
		end--
		list[end] = statement
	}
	return list[end:]
}

// foldKey makes `{[k]: o.a} = source` of a key that had to be kept while its target was worked out.
func (fo *Folder) foldKey(kept, load *node) bool {
	a := draft.Assignment(kept)
	if !a.Value().Is(draft.Key) || a.Target().Kind != ast.Identifier || a.Target().Var().Key.Kind != ast.Temporary {
		return false
	}
	key := a.Target().Var()
	var source *node
	target, ok := fo.TargetOf(load, func(n *node) bool {
		source = n.Object()
		return n.Kind == ast.Member && n.Key().IsVariable(key)
	})
	if !ok || fo.Local(key).Uses != 1 || !draft.IsOwnLeaf(source) {
		return false
	}
	at := a.Origin.Offset
	load.SetValue(fo.Assign(fo.Make(ast.ObjectPattern, at, fo.Property(ast.Init, a.Value(), target, at)), source, at))
	return true
}

func (fo *Folder) loadsFrom(statement, source *node) bool {
	_, ok := fo.TargetOf(statement, func(n *node) bool { return draft.SameLeaf(n, source) })
	return ok
}
