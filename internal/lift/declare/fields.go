package declare

import (
	"slices"

	"github.com/jscls/jscls/internal/cache/heap"
	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/lift/draft"
	"github.com/jscls/jscls/internal/lift/unit"
)

// splitFields turns an initializer's statements into fields and static blocks.
func (s *Stage) splitFields() {
	var pending []*node
	for _, statement := range s.tree.Body.Statements() {
		if !statement.Is(ast.Expression) || statement.Value().Kind != draft.Field {
			pending = append(pending, statement)
			continue
		}
		field := statement.Value()
		key, initial := field.Key(), field.Value()
		// Statements before a field are a static block, unless they work out its value.
		own := len(pending)
		for own > 0 && (s.Info.Form != heap.StaticInitializer || s.feedsTemporary(pending[own-1])) {
			own--
		}
		own = firstFeeding(pending, own, initial)
		s.addStaticBlocks(pending[:own])
		m := unit.Member{Function: -1, Position: s.positionAt(field.Origin.Offset)}
		if key.Kind == ast.Identifier && !draft.IsRegister(key.Var()) {
			m.Key, key = key.Var(), nil
		} else if !key.Kind.IsLiteral() && key.Kind != ast.PrivateName {
			unit.GiveUp("a field's key is worked out for each instance")
		}
		if initial = s.selfContained(pending[own:], initial); initial.Kind == ast.Undefined {
			initial = nil
		}
		m.Node, pending = s.Property(ast.Field, key, initial, field.Origin.Offset), nil
		if m.Node.SetFunc(s.Functions[s.Index]); m.Key != nil {
			m.Node.Flags |= ast.Computed
		}
		s.Result.Fields = append(s.Result.Fields, m)
	}
	if len(pending) > 0 && s.Info.Form != heap.StaticInitializer {
		unit.GiveUp("a field initializer does more than set fields")
	}
	s.addStaticBlocks(pending)
}

func (s *Stage) feedsTemporary(statement *node) bool {
	a := draft.Assignment(statement)
	return a != nil && a.Target().Kind == ast.Identifier && a.Target().Var().Key.Kind == ast.Temporary
}

// firstFeeding goes back from list[own] to the first statement with a register that a field's value needs.
func firstFeeding(list []*node, own int, initial *node) int {
	needed := map[*ast.Variable]bool{}
	need := func(n *node) bool {
		if n.Kind == ast.Identifier && draft.IsRegister(n.Var()) {
			needed[n.Var()] = true
		}
		return false
	}
	draft.Contains(initial, draft.Everything, need)
	for k, noted := len(list)-1, len(list); k >= 0; k-- {
		if k >= own || draft.Contains(list[k], draft.Everything, func(n *node) bool { return needed[n.Var()] }) {
			for own = min(own, k); noted > k; noted-- {
				draft.Contains(list[noted-1], draft.Everything, need)
			}
		}
	}
	return own
}

// addStaticBlocks gives each block with a scope of its own a member, since its `var`s are its own too.
func (s *Stage) addStaticBlocks(statements []*node) {
	for len(statements) > 0 {
		length := max(slices.IndexFunc(statements, s.tree.IsDeclarationScope), 0)
		if length == 0 && s.tree.IsDeclarationScope(statements[0]) {
			length = 1
		} else if length == 0 {
			length = len(statements)
		}
		block := &ast.Function{Index: s.Index, Parent: s.Functions[s.Index], Strict: true, Body: s.BodyOf(statements[:length:length])}
		position := s.positionAt(draft.FirstOffset(block.Body))
		s.declareIn(block.Body)
		closure := s.Make(ast.Closure, ast.NoOffset)
		closure.SetFunc(block)
		m := unit.Member{Node: s.Operator(ast.Property, ast.StaticBlock, ast.NoOffset, nil, closure), Function: -1, Position: position}
		s.Result.Fields, statements = append(s.Result.Fields, m), statements[length:]
	}
}
