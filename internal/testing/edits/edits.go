// Package edits tests the verifier: it changes one node of a finished tree, runs the text to learn whether
// that matters, and asks the verifier whether it notices. Only tests and tools use it.
package edits

import (
	"math/rand/v2"
	"slices"

	"github.com/jscls/jscls/internal/js/ast"
)

// site is a node where it stands.
type site struct {
	*ast.Node
	ast.Place
}

// editor holds what an edit may choose from.
type editor struct {
	random    *rand.Rand
	sites     []site
	variables []*ast.Variable // once for each use, in the order of the text
}

// An edit changes a node, and reports whether it is one that it can change.
type edit struct {
	name  string
	apply func(*editor, site) bool
}

var all = []edit{
	{"operator", (*editor).changeOperator},
	{"keyword", (*editor).changeKeyword},
	{"constant", (*editor).changeConstant},
	{"variable", (*editor).changeVariable},
	{"flag", (*editor).toggleFlag},
	{"kind", (*editor).changeKind},
	{"header", (*editor).changeHeader},
	{"remove", (*editor).remove},
	{"repeat", (*editor).repeat},
	{"swap", (*editor).swap},
	{"unwrap", (*editor).unwrap},
	{"wrap", (*editor).wrap},
	{"move", (*editor).moveAcrossBlock},
}

// One makes a random edit in a program, and names its kind. The result need not parse.
func One(program *ast.Program, random *rand.Rand) (kind string, ok bool) {
	e := &editor{random: random}
	program.Main.Rewrite(func(n *ast.Node, at ast.Place) *ast.Node {
		if n.Kind == ast.Identifier {
			e.variables = append(e.variables, n.Var())
		}
		e.sites = append(e.sites, site{n, at})
		return n
	})
	chosen := pick(random, all)
	for _, index := range random.Perm(len(e.sites)) {
		if s := e.sites[index]; chosen.apply(e, s) {
			return chosen.name + " of " + s.Kind.String(), true
		}
	}
	return "", false
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// another picks from the group that a value is in, or reports that it is in none.
func another[T comparable](random *rand.Rand, value *T, groups ...[]T) bool {
	for _, group := range groups {
		if index := slices.Index(group, *value); index >= 0 {
			*value = group[(index+1+random.IntN(len(group)-1))%len(group)]
			return true
		}
	}
	return false
}

var operators = [][]ast.Op{
	{ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Remainder, ast.Power},
	{ast.BitOr, ast.BitXor, ast.BitAnd, ast.ShiftLeft, ast.ShiftRight, ast.ShiftRightUnsigned},
	{ast.And, ast.Or, ast.Coalesce},
	{ast.Equal, ast.NotEqual, ast.StrictEqual, ast.StrictNotEqual},
	{ast.Less, ast.Greater, ast.LessOrEqual, ast.GreaterOrEqual, ast.InstanceOf, ast.In},
	{ast.Not, ast.Negate, ast.Plus, ast.BitNot, ast.TypeOf, ast.Void, ast.Delete},
}

func (e *editor) changeOperator(s site) bool {
	switch s.Kind {
	case ast.Update:
		return another(e.random, &s.Op, []ast.Op{ast.Add, ast.Subtract})
	case ast.Assign:
		return another(e.random, &s.Op, []ast.Op{ast.NoOp, ast.Add, ast.Or, ast.Coalesce}) || another(e.random, &s.Op, operators...)
	}
	return another(e.random, &s.Op, operators...)
}

func (e *editor) changeKeyword(s site) bool {
	return another(e.random, &s.Op, []ast.Op{ast.Var, ast.Let, ast.Const}, []ast.Op{ast.Using, ast.AwaitUsing, ast.Const},
		[]ast.Op{ast.Get, ast.Set, ast.Method})
}

func (e *editor) changeConstant(s site) bool {
	switch s.Kind {
	case ast.Number:
		s.SetNum(pick(e.random, []float64{s.Num() + 1, s.Num() - 1, -s.Num()}))
	case ast.String, ast.BigInt:
		s.SetText(s.Text() + "1")
	default:
		return another(e.random, &s.Kind, []ast.Kind{ast.Undefined, ast.Null, ast.True, ast.False, ast.This, ast.NewTarget})
	}
	return true
}

// changeVariable takes one that is used nearby, and so is likely to be in scope.
func (e *editor) changeVariable(s site) bool {
	const reach = 12
	if s.Kind == ast.Break || s.Kind == ast.Continue {
		hadLabel := s.Var() != nil
		s.SetVar(nil)
		return hadLabel
	}
	if s.Var() == nil || s.Kind == ast.PrivateName || s.Kind == ast.Labelled {
		return false
	}
	first := max(slices.Index(e.variables, s.Var()), 0)
	other := pick(e.random, e.variables[max(first-reach, 0):min(first+reach, len(e.variables))])
	isOther := other.Name != s.Var().Name
	if isOther {
		s.SetVar(other)
	}
	return isOther
}

func (e *editor) toggleFlag(s site) bool {
	flag := map[ast.Kind]ast.Flags{ast.Update: ast.Prefix, ast.Yield: ast.Delegate, ast.ForOf: ast.Awaited}[s.Kind]
	switch {
	case s.Has(ast.Optional):
		flag = ast.Optional
	case s.Kind != ast.Property || s.Op == ast.StaticBlock:
	case s.Parent.Kind == ast.Class || s.Parent.Kind == ast.DeclareClass:
		flag = ast.Static
	case s.Key().Is(ast.String):
		flag = ast.Computed
	}
	s.Flags ^= flag
	return flag != 0
}

func (e *editor) changeKind(s site) bool {
	if s.Kind == ast.Return && s.Value() == nil || s.Callee().Is(ast.Super) || s.Has(ast.Optional|ast.Awaited) {
		return false
	}
	return another(e.random, &s.Kind, []ast.Kind{ast.Break, ast.Continue}, []ast.Kind{ast.Return, ast.Throw, ast.Expression},
		[]ast.Kind{ast.ForIn, ast.ForOf}, []ast.Kind{ast.Call, ast.New}, []ast.Kind{ast.Await, ast.Yield})
}

func (e *editor) changeHeader(s site) bool {
	if !s.SpellsFunction() {
		return false
	}
	f, isPlain := s.Func(), s.Kind == ast.Closure && !s.Parent.IsMethod()
	switch choice := e.random.IntN(6); {
	case choice == 0:
		f.Async = !f.Async
	case choice == 1 && !f.Arrow:
		f.Generator = !f.Generator
	case choice == 2 && isPlain && !f.Generator && f.Self == nil:
		f.Arrow = !f.Arrow
	case choice == 3:
		f.UseStrict = !f.UseStrict
	case choice == 4 && f.Self != nil:
		f.Self = nil
	case choice == 5 && len(f.Params) > 0:
		index := e.random.IntN(len(f.Params))
		f.Params = slices.Delete(f.Params, index, index+1)
	default:
		return false
	}
	return true
}
