package obfuscator

import (
	"errors"
	"maps"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/scope"
)

// table is an array of strings, with the code beside it that shuffles and reads it.
type table struct {
	*scope.Binding
	strings  []*ast.Node
	home     *home
	decoders []*scope.Binding
	// own has the indexes in home of its statements: itself, its decoders and its rotations.
	own       map[int]bool
	rotations []*ast.Node
	onlyRead  *bool // see isOnlyRead
}

// tableIn returns the array of a function that replaces itself by one that returns it, or nil.
func tableIn(declaration *ast.Node) *ast.Node {
	f := declaration.Func()
	const mostStatements = 4
	if len(f.Params) > 0 || len(f.Body.Statements()) > mostStatements {
		return nil
	}
	_, array := definition(f.Body.First())
	replacesItself := func(n *ast.Node) bool { return n.Kind == ast.Assign && n.Target().IsVariable(declaration.Var()) }
	if !isListOfStrings(array) || !evaluates(f.Body, replacesItself) {
		return nil
	}
	return array
}

func isListOfStrings(n *ast.Node) bool {
	isOther := func(n *ast.Node) bool { return n.Kind != ast.String }
	return n.Is(ast.Array) && len(n.Elements()) > 0 && !slices.ContainsFunc(n.Elements(), isOther)
}

// home is a list of statements, and says which of them some code is in.
type home struct {
	*scope.Scope
	statements []*ast.Node
	ofNode     map[*ast.Node]int
	ofFunction map[*ast.Function]int
}

func newHome(s *scope.Scope) *home {
	h := &home{Scope: s, statements: s.Node.Statements(), ofNode: map[*ast.Node]int{}, ofFunction: map[*ast.Function]int{}}
	for index, statement := range h.statements {
		ast.Walk(statement, func(n *ast.Node) bool {
			if n.Var() != nil {
				h.ofNode[n] = index
			}
			if n.SpellsFunction() {
				h.ofFunction[n.Func()] = index
			}
			return !n.SpellsFunction()
		})
	}
	return h
}

// indexOf is -1 for a use that is in none of the statements.
func (h *home) indexOf(use scope.Use) int {
	if index, isThere := h.ofNode[use.Node]; isThere {
		return index
	}
	for s := use.Scope; s != nil; s = s.Parent {
		if index, isThere := h.ofFunction[s.Function]; isThere {
			return index
		}
	}
	return -1
}

func findTables(scopes *scope.Analysis) (tables []*table) {
	homes := map[*scope.Scope]*home{}
	for _, b := range scopes.Bindings {
		if !isPrivate(b) || !b.Scope.Node.Is(ast.Block) {
			continue
		}
		array, isFunction := b.Value(), b.Node.Is(ast.DeclareFunction)
		if isFunction {
			array = tableIn(b.Node)
		}
		if !isListOfStrings(array) || !isFunction && !isIndexedByDecoder(b) {
			continue
		}
		if homes[b.Scope] == nil {
			homes[b.Scope] = newHome(b.Scope)
		}
		tables = append(tables, &table{Binding: b, strings: array.Elements(), home: homes[b.Scope], own: map[int]bool{}})
	}
	return tables
}

// isIndexedByDecoder tells the plain array of the early releases from an author's: the function that
// reads it begins with `index = index - 0x1a`.
func isIndexedByDecoder(array *scope.Binding) bool {
	for use := range array.Uses() {
		f := use.Scope.Function
		if f == array.Scope.Function || len(f.Params) == 0 || use.Parent.Object() != use.Node {
			continue
		}
		index := f.Params[0].Var()
		if evaluates(f.Body.First(), func(n *ast.Node) bool {
			return n.Op == ast.Subtract && n.Kind != ast.Update && n.First().IsVariable(index)
		}) {
			return true
		}
	}
	return false
}

// findOwnCode sorts the statements that use the table into decoders and rotations.
func (t *table) findOwnCode(scopes *scope.Analysis) error {
	for use := range t.Uses() {
		index := t.home.indexOf(use)
		if index < 0 {
			return errors.New("it is used outside its block")
		}
		if t.own[index] {
			continue
		}
		statement := t.home.statements[index]
		t.own[index] = true
		switch v, value := definition(statement); {
		case v == t.Variable:
		case value.SpellsFunction() && isPrivate(scopes.Of(v)):
			t.decoders = append(t.decoders, scopes.Of(v))
		case statement.Kind == ast.Expression && statement.Value().Callee().Is(ast.Closure):
			t.rotations = append(t.rotations, statement)
		default:
			return errors.New("other code uses it")
		}
	}
	// The decompiler may declare a variable apart from its value.
	for _, b := range append([]*scope.Binding{t.Binding}, t.decoders...) {
		for use := range b.Uses() {
			if index := t.home.indexOf(use); use.Access&scope.Declares != 0 && index >= 0 {
				t.own[index] = true
			}
		}
	}
	return nil
}

func (t *table) ownStatements() (statements []*ast.Node) {
	for _, index := range slices.Sorted(maps.Keys(t.own)) {
		statements = append(statements, t.home.statements[index])
	}
	return statements
}

// isOnlyRead reports whether the decoders do nothing with the array but read its elements, whatever they are given.
func (t *table) isOnlyRead(scopes *scope.Analysis) bool {
	if t.onlyRead == nil {
		t.onlyRead = new(!slices.ContainsFunc(t.decoders, func(decoder *scope.Binding) bool { return !t.onlyReads(decoder, scopes) }))
	}
	return *t.onlyRead
}

func (t *table) onlyReads(decoder *scope.Binding, scopes *scope.Analysis) bool {
	code := decoder.Node
	if !code.SpellsFunction() {
		code = decoder.Value()
	}
	arrays := map[*ast.Variable]bool{t.Variable: true}
	isOwn := func(v *ast.Variable) bool {
		b := scopes.Of(v)
		return b.Scope != nil && b.Scope != t.Scope && t.Scope.Contains(b.Scope)
	}
	// allowed has the uses of the array, and of the decoder itself, that the nodes around them account for.
	allowed := map[*ast.Node]bool{}
	return code != nil && !ast.Contains(code, func(n *ast.Node) bool {
		switch value := n.Value(); {
		case n.Is(ast.Declare) && n.Target().Is(ast.Identifier) && value.Callee().IsVariable(t.Variable):
			arrays[n.Target().Var()], allowed[n.Target()], allowed[value], allowed[value.Callee()] = true, true, true, true
		case n.Is(ast.Member):
			allowed[n.Object()] = true
		case n.Is(ast.Assign) && n.Target().IsVariable(decoder.Variable):
			allowed[n.Target()] = true
			return !value.Is(ast.Closure)
		case n.Is(ast.Assign):
			return !n.Target().Is(ast.Identifier)
		case n.Is(ast.Call) && n.Callee().IsVariable(decoder.Variable):
			allowed[n.Callee()] = true
		case n.Is(ast.Identifier):
			return !allowed[n] && (arrays[n.Var()] || !isOwn(n.Var()))
		case n.Is(ast.Spread), n.Kind.IsPattern(), n.Kind.IsLoop():
			return true
		default:
			return isLoud(n) && !allowed[n]
		}
		return false
	})
}

// isSetUpFirst reports whether nothing can call a decoder before the table's own code has run.
func (t *table) isSetUpFirst(scopes *scope.Analysis, isHelper func(*ast.Variable) bool) bool {
	last := -1
	for index := range t.own {
		if t.home.statements[index].Kind != ast.DeclareFunction {
			last = max(last, index)
		}
	}
	due, isSeen := slices.Clone(t.decoders), map[int]bool{}
	for ; len(due) > 0 && last >= 0; due = due[1:] {
		for use := range due[0].Uses() {
			index := t.home.indexOf(use)
			if index < 0 {
				return false
			}
			if t.own[index] || isSeen[index] {
				continue
			}
			isSeen[index] = true
			statement := t.home.statements[index]
			if v, _ := definition(statement); statement.Kind == ast.DeclareFunction || isHelper(v) {
				due = append(due, scopes.Of(v))
			} else if index < last {
				return false
			}
		}
	}
	return true
}
