package match

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
)

// Pattern is a piece of JavaScript with holes. It is parsed when it is first used.
//
//   - `$name` stands for any expression or target, and `$name;` for any statement, or an expression
//     statement's value. A name that comes twice stands for Equal code. `$_` keeps nothing.
//   - `$$name` stands for any number of arguments, elements, parameters, statements or, after `...`,
//     members. A list may have one.
//   - A variable that the pattern declares stands for any one variable, and any other name for the
//     global. `undefined` also stands for `void 0`.
//   - A function without a name also stands for one that has a name.
type Pattern struct{ nodes func() []*ast.Node }

// Expression returns the pattern of an expression, which may await and yield.
func Expression(source string) Pattern {
	return Pattern{sync.OnceValue(func() []*ast.Node { return []*ast.Node{parsed("(" + source + ")")[0].Value()} })}
}

// Statements returns the pattern of one statement or several.
func Statements(source string) Pattern {
	return Pattern{sync.OnceValue(func() []*ast.Node { return parsed(source) })}
}

func parsed(source string) []*ast.Node {
	program, err := parse.Text("(async function* () { for (;;) {"+source+"\n} })", ast.Script)
	if err != nil {
		panic(fmt.Sprintf("the pattern %q: %v", source, err))
	}
	return program.Main.Body.First().Value().Func().Body.First().Body().Statements()
}

// Match compares a node with the pattern. It returns nil if they differ.
func (p Pattern) Match(n *ast.Node) *Captures {
	want := p.nodes()
	if _, isHole := holeIn(want[0]); n == nil || len(want) == 1 && !isHole && want[0].Kind != n.Kind && want[0].Kind != ast.Undefined {
		return nil // before anything is allocated, since most nodes differ
	}
	return p.MatchList([]*ast.Node{n})
}

// MatchList compares a whole list of statements with the pattern. End that with `$$_;` to match a
// list's beginning.
func (p Pattern) MatchList(list []*ast.Node) *Captures {
	m := matcher{isPattern: true}
	if !m.list(p.nodes(), list) {
		return nil
	}
	return &Captures{m.holes}
}

func isHoleName(name string) bool { return strings.HasPrefix(name, "$") }

func holeIn(n *ast.Node) (name string, isHole bool) {
	if n.Is(ast.Expression) {
		n = n.Value()
	}
	if !n.Is(ast.Identifier) {
		return "", false
	}
	return strings.CutPrefix(n.Var().Name, "$")
}

func listHoleIn(n *ast.Node) (name string, isList bool) {
	if n.Is(ast.Spread) {
		n = n.Operand()
	}
	name, isHole := holeIn(n)
	name, isList = strings.CutPrefix(name, "$")
	return name, isHole && isList
}

// Captures is what the holes of a pattern stand for. Names are without their `$`.
type Captures struct{ holes []hole }

type hole struct {
	name string
	node *ast.Node
	list []*ast.Node
}

func (c *Captures) find(name string) *hole {
	if index := slices.IndexFunc(c.holes, func(h hole) bool { return h.name == name }); index >= 0 {
		return &c.holes[index]
	}
	return nil
}

func (c *Captures) get(name string) *hole {
	found := c.find(name)
	if found == nil {
		panic("the pattern has no hole named " + name)
	}
	return found
}

// Node is what `$name` stands for, at its first place.
func (c *Captures) Node(name string) *ast.Node { return c.get(name).node }

// List is what `$$name` stands for.
func (c *Captures) List(name string) []*ast.Node { return c.get(name).list }

// Set fills a hole for Build, and returns the captures.
func (c *Captures) Set(name string, n *ast.Node) *Captures {
	c.holes = slices.Insert(c.holes, 0, hole{name: name, node: n})
	return c
}

func (c *Captures) capture(name string, n *ast.Node) bool {
	if old := c.find(name); old != nil {
		return Equal(old.node, n)
	}
	if name != "_" {
		c.holes = append(c.holes, hole{name: name, node: n})
	}
	return true
}

func (c *Captures) captureList(name string, list []*ast.Node) bool {
	if old := c.find(name); old != nil {
		return slices.EqualFunc(old.list, list, Equal)
	}
	if name != "_" {
		c.holes = append(c.holes, hole{name: name, list: list})
	}
	return true
}
